package table

import (
	"math/bits"
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
)

// Rows is a table as one reader sees it: a stack of layers, newest first. Its methods take and give RIDs, as words.
type Rows struct {
	origin  int64 // the RID of position 0
	layers  [5]layer
	depth   int
	relieve func()
}

// layer is a Tail up to a stamp, or a Frozen.
type layer struct {
	tail   *Tail
	stamp  uint64
	frozen *Frozen
}

// Reset makes r an empty stack for a bucket.
func (r *Rows) Reset(bucket int32) *Rows {
	r.origin, r.depth = int64(value.NewRID(bucket, 0)), 0
	return r
}

// AddTail puts a tail, if not nil, beneath the layers so far.
func (r *Rows) AddTail(t *Tail, stamp uint64) *Rows {
	if t != nil {
		r.layers[r.depth] = layer{tail: t, stamp: stamp}
		r.depth++
	}
	return r
}

// AddFrozen puts a Frozen, if not nil, beneath the layers so far.
func (r *Rows) AddFrozen(f *Frozen) *Rows {
	if f != nil {
		r.layers[r.depth] = layer{frozen: f}
		r.depth++
	}
	return r
}

// Span returns the RIDs that the rows lie between: the first, and one past the last.
func (r *Rows) Span() (from, to int64) {
	for _, l := range r.layers[:r.depth] {
		if l.tail != nil {
			to = max(to, l.tail.end.Load())
		} else {
			to = max(to, l.frozen.end())
		}
	}
	return r.origin, r.origin + to
}

// place is where a row is: in a tail's version, or in a segment of some layer. The zero place is no row.
type place struct {
	row     value.Row
	segment *segment
	at      int
	layer   int
}

func (r *Rows) locate(rid int64) place {
	position := rid - r.origin
	number, offset := groupOf(position), offsetOf(position)
	for i := range r.depth {
		l := &r.layers[i]
		if l.tail != nil {
			if v := l.tail.At(position, l.stamp); v != nil {
				return place{row: v.Row}
			}
			continue
		}
		g := l.frozen.group(number)
		for _, s := range g.segments {
			if at := s.row(offset); at >= 0 {
				return place{segment: s, at: at, layer: i}
			}
		}
		if g.shadow.has(offset) {
			break
		}
	}
	return place{}
}

// Exists reports whether there is a row with the RID.
func (r *Rows) Exists(rid int64) bool {
	p := r.locate(rid)
	return p.row != nil || p.segment != nil
}

// Get returns one cell, which is absent if the row is.
func (r *Rows) Get(rid int64, name value.Name) value.Value {
	p := r.locate(rid)
	return p.cell(name)
}

func (p *place) cell(name value.Name) value.Value {
	if p.segment == nil {
		return p.row.Get(name)
	}
	if c := p.segment.column(name); c != nil {
		return c.ref.Chunk().At(p.at)
	}
	return value.Value{}
}

// AppendRow appends a row's cells, if there is one.
func (r *Rows) AppendRow(row value.Row, rid int64) value.Row {
	p := r.locate(rid)
	if p.segment == nil {
		return append(row, p.row...)
	}
	row = slices.Grow(row, len(p.segment.columns))
	for _, c := range p.segment.columns {
		if v := c.ref.Chunk().At(p.at); v.Kind() != value.Absent {
			row = append(row, value.Field{Name: c.name, Value: v})
		}
	}
	return row
}

// EachName calls fn with every name that the rows may have, some more than once.
// It stops at the first RID of another bucket, and returns how many it took.
func (r *Rows) EachName(rids []int64, fn func(value.Name)) int {
	var lastSegment *segment
	var lastRow value.Row
	for i, rid := range rids {
		if uint64(rid-r.origin) > value.MaxPosition {
			return i
		}
		p := r.locate(rid)
		if p.segment != nil && p.segment != lastSegment {
			lastSegment = p.segment
			for _, c := range p.segment.columns {
				fn(c.name)
			}
		}
		for j, field := range p.row {
			if j >= len(lastRow) || lastRow[j].Name != field.Name {
				fn(field.Name)
			}
		}
		lastRow = p.row
	}
	return len(rids)
}

// Scan appends, in order, the RIDs of the rows from one RID up to another, both within one window of sizes.Batch
// positions. It may leave out rows that are outside bounds.
func (r *Rows) Scan(dst []int64, from, to int64, bounds []Bound) []int64 {
	var buffer [sizes.Batch / 64]uint64
	number, lo := groupOf(from-r.origin), offsetOf(from)
	hi, firstWord := lo+int(to-from), lo>>6
	live := buffer[:(hi+63)>>6-firstWord]
	r.overlay(live, number, firstWord, bounds)
	dst = slices.Grow(dst, hi-lo)
	if !slices.ContainsFunc(live, func(word uint64) bool { return word != ^uint64(0) }) {
		column.FillSequence(dst[len(dst):len(dst)+hi-lo], from, 1)
		return dst[:len(dst)+hi-lo]
	}
	for i, word := range live {
		if i == 0 || i == len(live)-1 {
			word &= spanWord(firstWord+i, lo, hi)
		}
		base, n := from&^63+int64(i)<<6, len(dst)
		dst = dst[:n+bits.OnesCount64(word)]
		if word == ^uint64(0) {
			column.FillSequence(dst[n:], base, 1)
			continue
		}
		fillOffsets(dst[n:], base, word)
	}
	return dst
}

// fillOffsets writes base plus the place of each bit that is set. dst has room for just those.
func fillOffsets(dst []int64, base int64, word uint64) {
	const dense = 24
	if len(dst) < dense {
		for i := range dst {
			dst[i], word = base+int64(bits.TrailingZeros64(word)), word&(word-1)
		}
		return
	}
	for n := 0; n < len(dst); base, word = base+1, word>>1 { // the next overwrites an offset that is not set
		dst[n] = base
		n += int(word & 1)
	}
}

// MayHold reports false only if the row group of a RID has no row within bounds.
func (r *Rows) MayHold(rid int64, bounds []Bound) bool {
	number := groupOf(rid - r.origin)
	for _, l := range r.layers[:r.depth] {
		if l.tail != nil && l.tail.group(number) != nil || l.frozen != nil &&
			slices.ContainsFunc(l.frozen.group(number).segments, func(s *segment) bool { return s.mayHold(bounds) }) {
			return true
		}
	}
	return false
}

// overlay sets the bits of a group's rows in some words of a bitmap, which are zero. It may leave out those outside bounds.
func (r *Rows) overlay(live []uint64, number, firstWord int, bounds []Bound) {
	for i := r.depth - 1; i >= 0; i-- {
		if l := &r.layers[i]; l.tail != nil {
			l.tail.group(number).overlay(live, firstWord, l.stamp)
		} else {
			l.frozen.group(number).overlay(live, firstWord, bounds)
		}
	}
}

func (g *group) overlay(live []uint64, firstWord int, bounds []Bound) {
	for i := 0; g.shadow != nil && i < len(live); i++ {
		live[i] &^= g.shadow.word(firstWord + i)
	}
	for _, s := range g.segments {
		if s.hi > firstWord<<6 && s.lo < (firstWord+len(live))<<6 && s.mayHold(bounds) {
			for i := range live {
				live[i] |= s.liveWord(firstWord + i)
			}
		}
	}
}

func (g *tailGroup) overlay(live []uint64, firstWord int, stamp uint64) {
	for i := 0; g != nil && i < len(live); i++ {
		page := g.page(firstWord + i)
		if page == nil {
			continue
		}
		for written := page.written.Load(); written != 0; written &= written - 1 {
			j := bits.TrailingZeros64(written)
			if v := page.visible(j, stamp); v != nil && v.Row != nil {
				live[i] |= 1 << j
			} else if v != nil {
				live[i] &^= 1 << j
			}
		}
	}
}

// Each calls fn with the RIDs of all rows from one RID up to another, a batch at a time. fn may not keep them.
func (r *Rows) Each(from, to int64, fn func(rids []int64)) {
	var rids []int64
	for from < to {
		if !r.MayHold(from, nil) {
			from = from | (sizes.GroupRows - 1) + 1
			continue
		}
		end := min(from|(sizes.Batch-1)+1, to)
		if rids = r.Scan(rids[:0], from, end, nil); len(rids) > 0 {
			fn(rids)
		}
		from = end
	}
}

// Consecutive reports whether RIDs that rise have no gap.
func Consecutive(rids []int64) bool {
	return len(rids) > 0 && rids[len(rids)-1]-rids[0] == int64(len(rids)-1)
}
