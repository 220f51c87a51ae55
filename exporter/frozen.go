package exporter

import (
	"math"
	"slices"
	"strings"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	arrowmemory "github.com/apache/arrow-go/v18/arrow/memory"

	"arcadedb/core/column"
	"arcadedb/core/memory"
	"arcadedb/core/value"
)

// Cells are one column of one batch. The usual kinds are frozen: held as an Arrow array, which readers get with no copy.
type Cells struct {
	vector  *column.Vector // nil if they are frozen, or records
	records *records
	frozen  arrow.Array
	kind    value.Kind // of frozen ones
}

// Len returns the number of rows.
func (c *Cells) Len() int {
	if c.frozen != nil {
		return c.frozen.Len()
	}
	if c.records != nil {
		return c.records.rows
	}
	return c.vector.Len()
}

// Vector returns the cells, which it puts in v unless they are held as one.
func (c *Cells) Vector(v *column.Vector) *column.Vector {
	if c.vector != nil {
		return c.vector
	}
	if v.Clear(); c.records != nil {
		c.records.appendMaps(v, 0, c.records.rows)
		return v
	}
	if v.Extend(c.kind, c.frozen.Len()); c.kind == value.String {
		texts := c.frozen.(*array.String)
		data, offsets := strings.Clone(unsafe.String(unsafe.SliceData(texts.ValueBytes()), len(texts.ValueBytes()))), texts.ValueOffsets()
		for row := range v.Texts {
			v.Texts[row] = data[offsets[row]:offsets[row+1]]
		}
	} else {
		copy(v.Words, arrow.GetData[int64](c.frozen.Data().Buffers()[1].Bytes()))
	}
	for row := 0; c.frozen.NullN() > 0 && row < v.Len(); row++ {
		if c.frozen.IsNull(row) {
			v.EditStates()[row] = column.IsNull
		}
	}
	return v
}

// thaw holds the cells as a vector.
func (c *Cells) thaw() {
	v := c.Vector(&column.Vector{})
	c.release()
	*c = Cells{vector: v}
}

func (c *Cells) release() {
	if c.frozen != nil {
		c.frozen.Release()
		c.frozen = nil
	}
}

// IsPlain reports whether the column is of floats, texts or datetimes alone, or of integers with no null among them,
// and has a name that Arrow can hold.
func (c *Column) IsPlain() bool {
	isFrozen := func(cells Cells) bool { return cells.frozen != nil }
	hasNulls := func(cells Cells) bool { return cells.frozen == nil || cells.frozen.NullN() > 0 }
	return !isCut(c.Name) && slices.ContainsFunc(c.Parts, isFrozen) && (c.Type.ID() != arrow.INT64 || !slices.ContainsFunc(c.Parts, hasNulls))
}

// frozenLayout returns nil for a kind that is not frozen.
func frozenLayout(kind value.Kind) *Layout {
	switch kind {
	case value.Int:
		return &Layout{Type: arrow.PrimitiveTypes.Int64, Word: value.Value.Word}
	case value.Float, value.Float32:
		return &Layout{Type: arrow.PrimitiveTypes.Float64}
	case value.DateTime:
		return &Layout{Type: &arrow.TimestampType{Unit: arrow.Microsecond}, Word: value.Value.Word}
	case value.String:
		return &Layout{Type: arrow.BinaryTypes.String}
	}
	return nil
}

// freezer makes arrays. Texts lie apart from words, since pandas keeps the former and copies the latter.
type freezer struct{ words, texts slabs }

// freeze returns nil for cells that must stay a vector.
func (f *freezer) freeze(v *column.Vector) arrow.Array {
	layout, nulls := frozenLayout(v.Kind), len(v.States)-count(v, column.HasValue)
	if layout == nil || nulls == v.Len() {
		return nil
	}
	buffers, from := []*arrowmemory.Buffer{nil}, &f.words
	if v.Kind == value.String {
		if from, buffers = &f.texts, f.appendTexts(buffers, v); len(buffers) == 1 {
			return nil
		}
	} else {
		buffers = append(buffers, from.take(8*v.Len()))
		copy(arrow.GetData[int64](buffers[1].Bytes()), v.Words)
	}
	if nulls > 0 {
		buffers[0] = from.take(int(bitutil.BytesForBits(int64(v.Len()))))
		valid := buffers[0].Bytes()
		clear(valid)
		for row, state := range v.States {
			bitutil.SetBitTo(valid, row, state == column.HasValue)
		}
	}
	defer arrowmemory.ReleaseBuffers(buffers)
	data := array.NewData(layout.Type, v.Len(), buffers, nil, nulls, 0)
	defer data.Release()
	return array.MakeFromData(data)
}

// appendTexts adds the offsets and the bytes, or nothing if those are too many for 32 bits. A run may span
// neighbouring allocations, all of which the vector keeps alive.
//
//go:nocheckptr
func (f *freezer) appendTexts(buffers []*arrowmemory.Buffer, v *column.Vector) []*arrowmemory.Buffer {
	for row, state := range v.States {
		if state != column.HasValue {
			v.Texts[row] = ""
		}
	}
	size := 0
	for _, text := range v.Texts {
		size += len(text)
	}
	if size > math.MaxInt32 {
		return buffers
	}
	offsets, bytes := f.texts.take(4*(v.Len()+1)), f.texts.take(size)
	ends, data := arrow.GetData[int32](offsets.Bytes()), bytes.Bytes()
	ends[0] = 0
	// The texts of a scan follow each other in their chunk, so a run of them is copied at once.
	var run *byte
	start, end := 0, 0
	for row, text := range v.Texts {
		if at := unsafe.StringData(text); text != "" && address(at) != address(run)+uintptr(end-start) {
			copy(data[start:], unsafe.Slice(run, end-start))
			run, start = at, end
		}
		end += len(text)
		ends[row+1] = int32(end)
	}
	copy(data[start:], unsafe.Slice(run, end-start))
	return append(buffers, offsets, bytes)
}

func address(at *byte) uintptr { return uintptr(unsafe.Pointer(at)) }

// slabs cuts buffers from large blocks, which can have huge pages: a fault for each small one costs more than filling it.
// A block is freed with the last of its buffers.
type slabs struct {
	allocator   arrowmemory.Allocator
	block       *arrowmemory.Buffer
	used, total int
}

func (s *slabs) take(size int) *arrowmemory.Buffer {
	const alignment, small, large = 64, 1 << 20, 16 << 20
	if s.block == nil || s.used+size > s.block.Len() {
		s.release()
		if s.total+size < small {
			s.block = arrowmemory.NewBufferWithAllocator(s.allocator.Allocate(size+alignment), s.allocator)
		} else {
			s.block = arrowmemory.NewBufferWithAllocator(s.allocator.Allocate(max(size, min(4*s.total, large))+memory.HugePage), s.allocator)
			s.used = memory.AskForHugePages(s.block.Bytes())
		}
	}
	buffer := arrowmemory.SliceBuffer(s.block, s.used, size)
	s.used, s.total = s.used+(size+alignment-1)&^(alignment-1), s.total+size
	return buffer
}

func (s *slabs) release() {
	if s.used = 0; s.block != nil {
		s.block.Release()
		s.block = nil
	}
}
