package arrow

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format/typed"
)

func (c *converter) nested(field arrow.Field, a arrow.Array) cells {
	switch a := a.(type) {
	case *array.Dictionary:
		cell := c.cells(field, a.Dictionary())
		return func(row int) value.Value { return cell(a.GetValueIndex(row)) }
	case *array.RunEndEncoded:
		cell := c.cells(field, a.Values())
		return func(row int) value.Value { return cell(a.GetPhysicalIndex(row)) }
	case *array.Map:
		return c.maps(a)
	case array.ListLike:
		return c.lists(a)
	case *array.Struct:
		return c.structs(a)
	case array.Union:
		return c.unions(a)
	}
	fault.Raise(fault.Unsupported, "the column %q has the Arrow type %s, which cannot be stored", field.Name, a.DataType())
	return nil
}

func (c *converter) lists(a array.ListLike) cells {
	cell := c.cells(a.DataType().(arrow.ListLikeType).ElemField(), a.ListValues())
	floats, _ := a.ListValues().(*array.Float32)
	return func(row int) value.Value {
		from, to := a.ValueOffsets(row)
		if floats != nil && !hasNulls(floats, int(from), int(to)) { // an embedding, which stays packed
			c.charge(4 * int(to-from))
			return value.OfFloats(slices.Clone(floats.Values()[from:to]))
		}
		c.charge(cellBytes * int(to-from))
		items := make([]value.Value, to-from)
		for i := range items {
			items[i] = cell(int(from) + i)
		}
		return value.OfList(items)
	}
}

func hasNulls(a *array.Float32, from, to int) bool {
	for i := from; i < to && len(a.NullBitmapBytes()) > 0; i++ {
		if a.IsNull(i) {
			return true
		}
	}
	return false
}

func (c *converter) maps(a *array.Map) cells {
	key, item := c.cells(arrow.Field{}, a.Keys()), c.cells(arrow.Field{}, a.Items())
	return func(row int) value.Value {
		from, to := a.ValueOffsets(row)
		c.charge(2 * entryBytes * int(to-from))
		return typed.Map(int(to-from), func(i int) (_, _ value.Value) { return key(int(from) + i), item(int(from) + i) })
	}
}

func (c *converter) structs(a *array.Struct) cells {
	fields := a.DataType().(*arrow.StructType).Fields()
	children := make([]cells, len(fields))
	for i, field := range fields {
		children[i] = c.cells(field, a.Field(i))
	}
	return func(row int) value.Value {
		c.charge(entryBytes * len(fields))
		entries := make([]value.Entry, 0, len(fields))
		for i, child := range children {
			entries = value.Put(entries, fields[i].Name, child(row))
		}
		return value.OfMap(entries)
	}
}

func (c *converter) unions(a array.Union) cells {
	var children []cells
	for i, field := range a.UnionType().Fields() {
		children = append(children, c.cells(field, a.Field(i)))
	}
	if dense, is := a.(*array.DenseUnion); is {
		return func(row int) value.Value { return children[a.ChildID(row)](int(dense.ValueOffset(row))) }
	}
	return func(row int) value.Value { return children[a.ChildID(row)](row) }
}
