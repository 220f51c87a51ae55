package exec

import (
	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/query/plan"
)

// writer is what a writing node does before its first batch, to each, and after the last. Any may be nil.
type writer struct {
	begin, finish func()
	write         func(n int)
}

// barrier writes for all its input before it gives a row, and then lets the rest of the plan see what it wrote.
type barrier struct {
	f      *frame
	input  operator
	writer writer
	// consume reads all the input, and calls keep with the rows to give.
	consume func()
	rows    buffer
	window  window
	done    bool
	memory  reservation
	spilled spool // the rows before those in the buffer
	batch   []column.Vector
}

func (f *frame) newBarrier(input operator, wanted plan.Slots, w writer) *barrier {
	o := &barrier{f: f, input: input, writer: w, rows: newBuffer(wanted)}
	o.consume = o.writeAll
	return o
}

func (o *barrier) open() {
	o.input.open()
	o.done, o.window.at = false, 0
}

func (o *barrier) fill() {
	o.rows.clear()
	o.spilled = spool{}
	o.consume()
	o.f.view, o.done = o.f.Tx.View(), true
}

func (o *barrier) writeAll() {
	if o.writer.begin != nil {
		o.writer.begin()
	}
	for n := o.input.next(); n > 0; n = o.input.next() {
		if o.writer.write != nil {
			o.writer.write(n)
		}
		o.keep(n)
	}
	if o.writer.finish != nil {
		o.writer.finish()
	}
}

// keep holds the frame's n rows.
func (o *barrier) keep(n int) {
	o.f.checkInterrupt()
	if o.rows.add(o.f, n); !o.f.tryCover(&o.memory, 2*o.rows.bytes) {
		o.spill()
	}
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
	n := o.window.next(o.f, &o.rows, sizes.Batch)
	if n == 0 && o.rows.rows > sizes.Batch { // the barriers after it have a use for the memory
		o.rows, o.window.at = newBuffer(o.rows.slots), 0
		o.f.uncover(&o.memory)
	}
	return n
}
