package parquet

import (
	"io"
	"sync"
	"sync/atomic"

	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/importer/format"
	"arcadedb/importer/format/typed"
)

// reading is what the workers of one Read share.
type reading struct {
	*Table
	job      *format.Job
	data     *io.SectionReader
	wanted   []typed.Wanted
	cutNanos atomic.Bool

	// These are for Take alone.
	current *group
	begun   int // row groups
	line    int64

	opening sync.Mutex
	open    map[*group]bool
}

func (r *reading) release() {
	for g := range r.open {
		g.memory.Release()
	}
}

type worker struct {
	*reading
	scratch
	sink           format.Sink
	group          *group
	rows           int
	firstLine      int64
	last           bool // whether the piece ends its group
	before, after  []chan struct{}
	vectors        []column.Vector
	batch          typed.Batcher
	used, reserved int
}

func (r *reading) newWorker() *worker {
	w := &worker{reading: r, sink: r.job.NewSink(), vectors: make([]column.Vector, len(r.wanted))}
	w.charge = func(bytes int) {
		if w.used += bytes; w.used > w.reserved {
			r.job.Memory.Reserve(w.used-w.reserved, readingWork)
			w.reserved = w.used
		}
	}
	return w
}

func (w *worker) Take() bool {
	for ; w.current == nil || w.current.left <= 0; w.begun++ {
		if w.begun == w.metadata.NumRowGroups() {
			return false
		}
		w.guard(func() { w.current = w.openGroup(w.begun) })
	}
	g := w.current
	w.group, w.rows, w.firstLine = g, int(min(g.left, int64(g.pieceRows))), w.line
	g.left, w.line = g.left-int64(w.rows), w.line+int64(w.rows)
	w.last, w.before, w.after = g.left == 0, g.turns, make([]chan struct{}, len(w.wanted))
	for i := range w.after {
		w.after[i] = make(chan struct{})
	}
	g.turns = w.after
	return true
}

func (w *worker) Work() {
	flaws := make([]*fault.Error, len(w.wanted))
	w.guard(func() { w.decode(flaws) })
	w.batch.Begin(w.rows)
	for i, c := range w.wanted {
		w.batch.Add(c, &w.vectors[i], flaws[i])
	}
	w.sink.Prepare(w.batch.End())
}

// decode reads the piece's rows of each field, in its turn.
func (w *worker) decode(flaws []*fault.Error) {
	done := 0
	await := func() {
		if w.before != nil {
			<-w.before[done]
		}
	}
	defer func() { // after a failure, later pieces must neither wait for ever nor overtake an earlier one
		for ; done < len(w.after); done++ {
			await()
			close(w.after[done])
		}
	}()
	w.used = 0
	w.charge(w.rows * len(w.wanted) * cellBytes)
	a := assembler{scratch: &w.scratch, leaves: w.group.leaves}
	for ; done < len(w.after); done++ {
		await()
		w.vectors[done].Clear()
		flaws[done] = a.read(w.fields[w.wanted[done].At], &w.vectors[done], w.rows)
		close(w.after[done])
	}
}

func (w *worker) Deliver() {
	w.batch.FirstLine = w.firstLine
	if w.sink.Store(&w.batch.Batch); w.last {
		w.opening.Lock()
		defer w.opening.Unlock()
		delete(w.open, w.group)
		w.group.memory.Release()
	}
}
