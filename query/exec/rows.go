package exec

import (
	"slices"

	"arcadedb/core/column"
	"arcadedb/query/plan"
)

// carrier passes some slots of a batch on, with rows repeated or left out.
type carrier struct {
	f      *frame
	slots  plan.Slots
	saved  []*column.Vector
	copies []column.Vector
}

func (f *frame) carry(slots plan.Slots) carrier {
	return carrier{f, slots, make([]*column.Vector, len(slots)), make([]column.Vector, len(slots))}
}

// save remembers the batch that the frame holds.
func (c *carrier) save() {
	for i, slot := range c.slots {
		c.saved[i] = c.f.vectors[slot]
	}
}

// restore puts the saved batch back.
func (c *carrier) restore() {
	for i, slot := range c.slots {
		c.f.vectors[slot] = c.saved[i]
	}
}

// take puts the given rows of the saved batch in the frame.
func (c *carrier) take(rows []int32) {
	for i, slot := range c.slots {
		c.copies[i].Take(c.saved[i], rows)
		c.f.vectors[slot] = &c.copies[i]
	}
}

// fanOut is the part of an operator that gives any number of rows for each input row.
type fanOut struct {
	carrier
	input   operator
	rows    int     // in the input batch
	row     int     // the one being expanded
	parents []int32 // for each row of the output so far, its input row
}

func (o *fanOut) open() {
	o.input.open()
	o.rows, o.row = 0, 0
}

// advance loads the next input batch if the last is used up. fresh says that it did; ok is false at the end.
func (o *fanOut) advance() (fresh, ok bool) {
	o.parents = o.parents[:0]
	if o.row < o.rows {
		return false, true
	}
	o.rows, o.row = o.input.next(), 0
	o.save()
	return true, o.rows > 0
}

// repeat notes n more output rows for the current input row.
func (o *fanOut) repeat(n int) {
	if len(o.slots) == 0 {
		return
	}
	from, row := len(o.parents), int32(o.row)
	o.parents = slices.Grow(o.parents, n)[:from+n]
	added := o.parents[from:]
	for i := range added {
		added[i] = row
	}
}

// emit carries the input's slots to the output rows.
func (o *fanOut) emit() { o.take(o.parents) }

// buffer holds some slots of any number of rows.
type buffer struct {
	slots   plan.Slots
	vectors []column.Vector
	rows    int
	bytes   int
}

func newBuffer(slots plan.Slots) buffer {
	return buffer{slots: slots, vectors: make([]column.Vector, len(slots))}
}

func (b *buffer) clear() {
	for i := range b.vectors {
		b.vectors[i].Clear()
	}
	b.rows, b.bytes = 0, 0
}

// add appends the n rows that a frame holds.
func (b *buffer) add(f *frame, n int) { b.addRange(f, 0, n) }

func (b *buffer) addRange(f *frame, lo, hi int) {
	for i, slot := range b.slots {
		b.vectors[i].AppendRange(f.vectors[slot], lo, hi)
		b.bytes += f.vectors[slot].Size(lo, hi)
	}
	b.rows += hi - lo
}

// dropFirst removes the first n rows.
func (b *buffer) dropFirst(n int) {
	if n == 0 {
		return
	}
	rest := newBuffer(b.slots)
	for i := range b.vectors {
		rest.vectors[i].AppendRange(&b.vectors[i], n, b.rows)
		rest.bytes += b.vectors[i].Size(n, b.rows)
	}
	rest.rows = b.rows - n
	*b = rest
}

// window shows a buffer's rows a batch at a time.
type window struct {
	at     int
	copies []column.Vector
}

// next puts up to limit more rows of a buffer in a frame.
func (w *window) next(f *frame, b *buffer, limit int) int {
	n := min(limit, b.rows-w.at)
	if w.copies == nil {
		w.copies = make([]column.Vector, len(b.slots))
	}
	for i := 0; n > 0 && i < len(b.slots); i++ {
		f.vectors[b.slots[i]] = &b.vectors[i]
		if n < b.rows {
			w.copies[i].Clear()
			w.copies[i].AppendRange(&b.vectors[i], w.at, w.at+n)
			w.copies[i].DropEmptyStates()
			f.vectors[b.slots[i]] = &w.copies[i]
		}
	}
	w.at += n
	return n
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// sequence returns 0, 1, … n-1 in s.
func sequence(s []int32, n int) []int32 {
	s = resize(s, n)
	for i := range s {
		s[i] = int32(i)
	}
	return s
}

func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}
