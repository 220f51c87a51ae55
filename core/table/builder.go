package table

import (
	"bytes"

	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/store"
	"arcadedb/core/value"
)

// segmentBuilder gathers rows of one group, in rising position, and encodes them as a segment.
type segmentBuilder struct {
	group   int
	segment segment
	names   []value.Name
	vectors []*column.Vector // shorter than the segment where the last rows lack the property
	places  value.Places
	spare   []*column.Vector
	encoder column.Encoder
}

// accepts reports whether a row at position can join the segment.
func (b *segmentBuilder) accepts(position int64) bool {
	s := &b.segment
	return s.rows == 0 || groupOf(position) == b.group && b.size() < sizes.SegmentBytes
}

// size counts every cell, present or not: rows with many different properties fill a segment sooner.
func (b *segmentBuilder) size() int { return max(b.segment.bytes, 4*b.segment.rows*len(b.names)) }

// claim adds n positions and returns the row of the first.
func (b *segmentBuilder) claim(position int64, n int) int {
	s, offset := &b.segment, offsetOf(position)
	switch {
	case s.rows == 0:
		b.group, s.lo = groupOf(position), offset
	case offset != s.hi && s.stored == nil:
		for i := s.lo; i < s.hi; i++ {
			s.stored.add(i)
		}
	}
	for i := offset; s.stored != nil && i < offset+n; i++ {
		s.stored.add(i)
	}
	s.hi, s.rows = offset+n, s.rows+n
	return s.rows - n
}

// vector returns the named column, filled up to the given row. Rows tend to have their cells in one order: guess is
// where to look first.
func (b *segmentBuilder) vector(name value.Name, guess, row int) *column.Vector {
	at, added := guess, false
	if guess >= len(b.names) || b.names[guess] != name {
		at, added = b.places.Of(name)
	}
	if added {
		if at == len(b.spare) {
			b.spare = append(b.spare, &column.Vector{})
		}
		b.names, b.vectors = append(b.names, name), b.spare[:at+1]
	}
	vector := b.vectors[at]
	vector.AppendMissing(column.IsAbsent, row-vector.Len())
	return vector
}

func (b *segmentBuilder) addRow(position int64, row value.Row) {
	at := b.claim(position, 1)
	for i := range row {
		b.vector(row[i].Name, i, at).Append(row[i].Value)
	}
	b.segment.bytes += row.Size() - 24*len(row)
}

// addBatch adds the batch's rows from lo up to hi, at consecutive positions.
func (b *segmentBuilder) addBatch(position int64, batch *column.Batch, lo, hi int) {
	at := b.claim(position, hi-lo)
	for i, src := range batch.Columns {
		b.vector(batch.Names[i], i, at).AppendRange(src, lo, hi)
		b.segment.bytes += src.Size(lo, hi)
	}
}

// finish encodes the rows and leaves the builder empty.
func (b *segmentBuilder) finish(w *store.Writer) *segment {
	s := b.segment
	for i, name := range b.names {
		vector := b.vector(name, i, s.rows)
		s.addColumn(name, vector, &b.encoder, w)
		vector.Clear()
	}
	b.segment, b.names, b.vectors = segment{}, b.names[:0], nil
	b.places = value.Places{}
	return s.derive()
}

func (s *segment) addColumn(name value.Name, vector *column.Vector, encoder *column.Encoder, w *store.Writer) {
	if vector.Kind == value.Absent && bytes.IndexByte(vector.States, column.IsNull) < 0 {
		return // no row has the property
	}
	data, stats := encoder.Encode(vector)
	s.columns = append(s.columns, segmentColumn{name, w.Put(data), stats})
}
