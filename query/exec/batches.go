package exec

import (
	"errors"
	"fmt"
	"time"

	"arcadedb/core"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/plan"
)

// batches runs its inner plan on some rows at a time, and commits after each run. The input keeps its snapshot.
type batches struct {
	*barrier
	node  *plan.Batches
	size  *expr
	inner *inner
	// pending has input rows, of which those before first are done.
	pending, results buffer
	first            int
	window           window
	held             reservation
	own              plan.Slots // those of the wanted that the inner plan defines
	nulls, status    column.Vector

	committed, number int
	broken            bool
}

func (f *frame) newBatches(n *plan.Batches, input operator, wanted plan.Slots) operator {
	results := wanted.Without(n.Status)
	o := &batches{barrier: f.newBarrier(input, wanted, writer{}), node: n, size: f.compile(n.Size),
		inner: f.newInner(n.Plan, results, 0, f.origin), results: newBuffer(results)}
	o.pending, o.own, o.consume = newBuffer(o.inner.outer.slots), results.Without(o.inner.outer.slots...), o.runAll
	return o.barrier
}

func (o *batches) runAll() {
	defer blame(o.node.At)
	f := o.f
	_, size := limitsOf(nil, o.size)
	if size == 0 {
		fault.Raise(fault.Query, "a batch must have at least one row")
	}
	o.pending.clear()
	o.first, o.committed, o.number, o.broken = 0, 0, 0, false
	var inputView *core.View
	for n := 1; n > 0; {
		if n = o.input.next(); n > 0 {
			o.pending.add(f, n)
			f.cover(&o.held, o.pending.bytes, "a batch of that many rows")
		}
		if inputView == nil {
			pin := f.Tx.Pin()
			defer pin.Release()
			if inputView = f.view; !f.Tx.CommitBatch() {
				fault.Raise(fault.Transaction, "a statement that commits in batches cannot run inside a transaction; run it outside, or without the batches")
			}
		}
		for left := o.pending.rows - o.first; int64(left) >= size || n == 0 && left > 0; left = o.pending.rows - o.first {
			o.runBatch(int(min(int64(left), size)))
		}
		o.pending.dropFirst(o.first)
		o.first, f.view = 0, inputView
	}
}

func (o *batches) runBatch(rows int) {
	end, started := o.first+rows, !o.broken
	var err error
	if o.number++; started {
		err = o.retrying(end)
	}
	if err != nil && (o.node.OnError == plan.Fail || !fault.IsAboutData(err)) {
		told := *fault.From(err)
		if o.committed > 0 {
			told.Message += fmt.Sprintf("; the batches before it, of %d rows, were committed and stay", o.committed)
		}
		panic(&told)
	} else if err != nil && o.node.Status == 0 {
		o.f.warn("a batch failed, and was undone: %v", err)
	}
	succeeded, given := started && err == nil, &o.pending
	if o.window.at = o.first; succeeded {
		o.committed, o.window.at, given, end = o.committed+rows, 0, &o.results, o.results.rows
	}
	o.first, o.broken = o.first+rows, o.broken || err != nil && o.node.OnError == plan.Break
	o.window.copies = nil
	for status := o.report(started, err); o.window.at < end; {
		n := o.window.next(o.f, given, min(sizes.Batch, end-o.window.at))
		o.nulls.Fill(value.Nil, n)
		for i := 0; !succeeded && i < len(o.own); i++ {
			o.f.vectors[o.own[i]] = &o.nulls
		}
		if o.node.Status != 0 {
			o.status.Fill(status, n)
			o.f.vectors[o.node.Status] = &o.status
		}
		o.keep(n)
	}
}

func (o *batches) retrying(end int) error {
	began := time.Now()
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		err := o.f.Tx.Run(o.f.ctx, func() { o.attempt(end) })
		if errors.Is(err, fault.Conflict) || errors.Is(err, fault.DuplicateKey) {
			o.f.Tx.CommitBatch() // of nothing, which moves on to what the other transaction has left
		}
		if !errors.Is(err, fault.Conflict) || time.Since(began).Seconds() >= o.node.Retry {
			return err
		}
		time.Sleep(pause)
	}
}

func (o *batches) attempt(end int) {
	f, feeding := o.f, window{at: o.first}
	whole := f.Tx.Savepoint() // so that a procedure cannot commit a part of the batch
	defer whole.Release()
	o.results.clear()
	o.inner.start.more = func() int { return feeding.next(f, &o.pending, min(sizes.Batch, end-feeding.at)) }
	f.view = f.Tx.View()
	o.inner.openOn(o.inner.start.more())
	for n := o.inner.next(); n > 0; n = o.inner.next() {
		o.results.add(f, n)
		f.cover(&o.held, o.pending.bytes+o.results.bytes, "a batch of that many rows")
	}
	f.checkInterrupt()
	whole.Release()
	f.Tx.CommitBatch()
}

func (o *batches) report(started bool, err error) value.Value {
	id, message := value.Nil, value.Nil
	if started {
		id = value.OfString(fmt.Sprint("batch-", o.number))
	}
	if err != nil {
		message = value.OfString(err.Error())
	}
	return value.OfMap([]value.Entry{{Key: "started", Value: value.OfBool(started)}, {Key: "committed", Value: value.OfBool(started && err == nil)},
		{Key: "transactionId", Value: id}, {Key: "errorMessage", Value: message}})
}
