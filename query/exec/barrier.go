package exec

import (
	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/query/plan"
)

// writer is what a writing node does to each batch, and once after the last.
type writer struct {
	write  func(n int)
	finish func()
}

// barrier writes for all its input before it gives a row, and then lets the rest of the plan see what it wrote.
type barrier struct {
	f       *frame
	input   operator
	writer  writer
	rows    buffer
	window  window
	done    bool
	memory  reservation
	spilled spool // the rows before those in the buffer
	batch   []column.Vector
}

func (f *frame) newBarrier(input operator, wanted plan.Slots, w writer) *barrier {
	return &barrier{f: f, input: input, writer: w, rows: newBuffer(wanted)}
}

func (o *barrier) open() {
	o.input.open()
	o.done, o.window.at = false, 0
}

func (o *barrier) fill() {
	o.rows.clear()
	o.spilled = spool{}
	for n := o.input.next(); n > 0; n = o.input.next() {
		o.f.checkInterrupt()
		o.writer.write(n)
		o.rows.add(o.f, n)
		if !o.f.tryCover(&o.memory, 2*o.rows.bytes) {
			o.spill()
		}
	}
	if o.writer.finish != nil {
		o.writer.finish()
	}
	o.f.view, o.done = o.f.Tx.View(), true
}

func (o *barrier) spill() {
	o.batch = resize(o.batch, len(o.rows.slots))
	for lo := 0; lo < o.rows.rows; lo += sizes.Batch {
		hi := min(lo+sizes.Batch, o.rows.rows)
		for i := range o.batch {
			o.batch[i].Clear()
			o.batch[i].AppendRange(&o.rows.vectors[i], lo, hi)
		}
		o.spilled.write(o.f, o.batch, hi-lo)
	}
	o.rows.clear()
}

func (o *barrier) next() int {
	if !o.done {
		o.fill()
	}
	if n := o.spilled.read(o.f, o.batch); n > 0 {
		for i, slot := range o.rows.slots {
			o.f.vectors[slot] = &o.batch[i]
		}
		return n
	}
	return o.window.next(o.f, &o.rows, sizes.Batch)
}
