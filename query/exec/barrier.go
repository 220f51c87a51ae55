package exec

import (
	"slices"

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
	done    bool

	// The rows are those that have spilled, then the full batches, then the last, which is reused from run to run.
	spilled spool
	full    []buffer
	last    buffer
	bytes   int // of full
	memory  reservation
	batch   []column.Vector
}

func (f *frame) newBarrier(input operator, wanted plan.Slots, w writer) *barrier {
	o := &barrier{f: f, input: input, writer: w, last: newBuffer(wanted)}
	o.consume = o.writeAll
	return o
}

func (o *barrier) open() {
	o.input.open()
	o.done = false
}

func (o *barrier) fill() {
	o.last.clear()
	o.spilled, o.full, o.bytes = spool{}, nil, 0
	o.consume()
	o.f.view, o.done = o.f.Tx.View(), true
}

func (o *barrier) writeAll() {
	if o.writer.begin != nil {
		o.writer.begin()
	}
	for n := o.input.next(); n > 0; n = o.input.next() {
		if o.f.vetoed = o.f.vetoed[:0]; o.writer.write != nil {
			o.writer.write(n)
		}
		if vetoed := o.f.vetoed; len(vetoed) > 0 {
			slices.Sort(vetoed)
			kept, rows := slices.DeleteFunc(sequence(nil, n), func(row int32) bool {
				_, found := slices.BinarySearch(vetoed, row)
				return found
			}), o.f.carry(o.last.slots)
			rows.save()
			rows.take(kept)
			n = len(kept)
		}
		o.keep(n)
	}
	if o.writer.finish != nil {
		o.writer.finish()
	}
}

// keep holds the frame's n rows.
func (o *barrier) keep(n int) {
	if o.f.checkInterrupt(); o.last.rows+n > sizes.Batch && o.last.rows > 0 {
		o.full, o.bytes, o.last = append(o.full, o.last), o.bytes+o.last.bytes, newBuffer(o.last.slots)
	}
	if o.last.add(o.f, n); o.f.tryCover(&o.memory, 2*(o.bytes+o.last.bytes)) {
		return
	}
	for _, batch := range append(o.full, o.last) {
		o.spilled.write(o.f, batch.vectors, batch.rows)
	}
	o.full, o.bytes = nil, 0
	o.last.clear()
}

func (o *barrier) next() (n int) {
	if !o.done {
		o.fill()
	}
	var vectors []column.Vector
	switch {
	case len(o.spilled.batches) > 0:
		o.batch = resize(o.batch, len(o.last.slots))
		vectors, n = o.batch, o.spilled.read(o.f, o.batch)
	case len(o.full) > 0:
		vectors, n = o.full[0].vectors, o.full[0].rows
		o.full[0], o.full = buffer{}, o.full[1:]
	default:
		vectors, n, o.last.rows = o.last.vectors, o.last.rows, 0
		if n == 0 {
			o.f.uncover(&o.memory) // the barriers after it have a use for the memory
		}
	}
	for i, slot := range o.last.slots {
		o.f.vectors[slot] = &vectors[i]
	}
	return n
}

// noteVeto leaves a row out of a writer's output if a trigger has stopped a change since it counted so many.
func (f *frame) noteVeto(row, before int) {
	if f.Tx.Vetoes() != before {
		f.vetoed = append(f.vetoed, int32(row))
	}
}
