package exporter

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"arcadedb/core/fault"
	"arcadedb/core/value"
)

// arrowReader makes each batch when it is asked for. It has its own hold on the frozen cells.
type arrowReader struct {
	columns   []Column
	schema    *arrow.Schema
	allocator memory.Allocator
	next      int
	batch     arrow.RecordBatch
	holders   int
	err       error
}

// Arrow returns a table's columns as Arrow batches. The reader is for one goroutine at a time.
func Arrow(columns []Column, allocator memory.Allocator) array.RecordReader {
	columns, fields := slices.Clone(columns), make([]arrow.Field, len(columns))
	for i, c := range columns {
		fields[i] = arrow.Field{Name: c.Name, Type: c.Type, Nullable: true}
		columns[i].Parts = slices.Clone(c.Parts)
		for _, cells := range c.Parts {
			if cells.frozen != nil {
				cells.frozen.Retain()
			}
		}
	}
	return &arrowReader{columns: columns, schema: arrow.NewSchema(fields, nil), allocator: allocator, holders: 1}
}

func (r *arrowReader) Schema() *arrow.Schema          { return r.schema }
func (r *arrowReader) RecordBatch() arrow.RecordBatch { return r.batch }
func (r *arrowReader) Record() arrow.RecordBatch      { return r.batch }
func (r *arrowReader) Err() error                     { return r.err }
func (r *arrowReader) Retain()                        { r.holders++ }

func (r *arrowReader) Release() {
	if r.holders--; r.holders == 0 {
		r.dropBatch()
		for _, c := range r.columns {
			for i := range c.Parts {
				c.Parts[i].release()
			}
		}
	}
}

func (r *arrowReader) dropBatch() {
	if r.batch != nil {
		r.batch.Release()
		r.batch = nil
	}
}

func (r *arrowReader) Next() bool {
	if r.dropBatch(); r.err != nil || len(r.columns) == 0 || r.next == len(r.columns[0].Parts) {
		return false
	}
	r.err = fault.Try(func() {
		arrays := make([]arrow.Array, len(r.columns))
		for i, c := range r.columns {
			cells := &c.Parts[r.next]
			if cells.frozen == nil {
				cells.frozen = c.build(r.allocator, cells)
			}
			defer cells.release()
			arrays[i] = cells.frozen
		}
		r.batch = array.NewRecordBatch(r.schema, arrays, int64(arrays[0].Len()))
	})
	r.next++
	return r.err == nil
}

func (l *Layout) build(allocator memory.Allocator, cells *Cells) arrow.Array {
	to := array.NewBuilder(allocator, l.Type)
	defer to.Release()
	to.Reserve(cells.Len())
	if cells.records != nil {
		cells.records.build(to.(*array.StructBuilder), l)
		return to.NewArray()
	}
	for row := range cells.Len() {
		l.append(to, cells.vector.At(row))
	}
	return to.NewArray()
}

func (l *Layout) append(to array.Builder, v value.Value) {
	if v.IsNull() {
		to.AppendNull()
		return
	}
	switch b := to.(type) {
	case *array.BooleanBuilder:
		b.Append(v.IsTrue())
	case *array.Int64Builder:
		b.Append(v.Word())
	case *array.Float64Builder:
		b.Append(v.Float())
	case *array.StringBuilder:
		b.Append(plainText(v))
	case *array.BinaryBuilder:
		b.AppendString(v.Text())
	case *array.Decimal128Builder:
		b.Append(decimal128.FromBigInt(v.Decimal().Shift(l.Type.(*arrow.Decimal128Type).Scale).BigInt()))
	case *array.Date32Builder:
		b.Append(arrow.Date32(v.Word()))
	case *array.TimestampBuilder:
		b.Append(arrow.Timestamp(l.Word(v)))
	case *array.Time64Builder:
		b.Append(arrow.Time64(l.Word(v)))
	case *array.DurationBuilder:
		b.Append(arrow.Duration(l.Word(v)))
	case *array.ListBuilder:
		b.Append(true)
		if doubles, is := b.ValueBuilder().(*array.Float64Builder); is && v.IsPacked() {
			floats, _ := v.Floats()
			doubles.Reserve(len(floats))
			for _, f := range floats {
				doubles.UnsafeAppend(float64(f))
			}
			return
		}
		for _, item := range v.List() {
			l.children[0].append(b.ValueBuilder(), item)
		}
	case *array.StructBuilder:
		b.Append(true)
		for i, child := range l.children {
			child.append(b.FieldBuilder(i), v.Get(l.keys[i]))
		}
	case *array.MapBuilder:
		b.Append(true)
		for _, entry := range v.Map() {
			b.KeyBuilder().(*array.StringBuilder).Append(entry.Key)
			l.children[0].append(b.ItemBuilder(), entry.Value)
		}
	}
}
