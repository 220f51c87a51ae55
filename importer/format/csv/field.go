package csv

import (
	"math"

	"arcadedb/core/column"
	"arcadedb/core/value"
	"arcadedb/importer/format"
)

// field gathers one column's values from a block, in arrays that are reused for the next.
type field struct {
	kind      value.Kind // which array is in use; column.Mixed for values
	inline    bool       // whether the tokenizer reads plain numbers into words itself
	plainText bool       // whether every cell is text as it stands
	hasNulls  bool
	largest   uint64 // of the integers that may be read inline
	words     []int64
	texts     []string
	values    []value.Value
	states    []column.State // all HasValue, unless hasNulls

	format.Column
	heading string
	empty   column.State // of an empty cell
	slot    int          // of its evidence, which columns of one key share
	vector  column.Vector
}

// cellBytes is what a cell takes in a field's arrays, at most.
const cellBytes = 8 + 16 + 24 + 1

func resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/8)
	}
	return s[:n]
}

func (f *field) start(rows int) {
	if f.hasNulls {
		clear(f.states)
	}
	f.states, f.hasNulls = resize(f.states, rows), false
}

// adapt chooses the kind, from the declared type or the evidence. inline says whether the dialect allows that.
func (f *field) adapt(known evidence, rows int, inline bool) {
	f.kind, f.plainText, f.largest = known.kind(), known&sawText != 0, math.MaxInt64
	if f.Rule != nil {
		f.kind, f.plainText, f.largest = f.Rule.Kind, f.Rule.Kind == value.String, uint64(f.Rule.Greatest)
	}
	f.inline = inline && !f.Omit && (f.kind == value.Int || f.kind.IsFloat())
	switch {
	case f.Omit:
	case f.kind == value.String:
		f.texts = resize(f.texts, rows)
	case f.kind.IsWord() && f.kind != value.DateTime: // a datetime may have an offset
		f.words = resize(f.words, rows)
	default:
		f.kind, f.values = column.Mixed, resize(f.values, rows)
	}
}

func (f *field) setNull(row int) { f.states[row], f.hasNulls = f.empty, true }

func (f *field) clearNull(row int) { f.states[row] = column.HasValue }

// finish returns the first rows as a vector that shares the field's arrays.
func (f *field) finish(rows int) *column.Vector {
	v := &f.vector
	v.Clear()
	switch f.kind {
	case column.Mixed:
		for row, x := range f.values[:rows] {
			if state := f.states[row]; state != column.HasValue {
				v.AppendMissing(state, 1)
			} else {
				v.Append(x)
			}
		}
		return v
	case value.String:
		v.Texts = f.texts[:0]
		v.Extend(value.String, rows)
	default:
		v.Adopt(f.kind, f.words[:rows])
	}
	if f.hasNulls {
		copy(v.EditStates(), f.states)
		for row, state := range v.States { // what an earlier block left there would count as its size
			if state != column.HasValue && f.kind == value.String {
				v.Texts[row] = ""
			}
		}
		v.DropEmptyStates()
	}
	return v
}
