// Package column holds values a column at a time: decoded in a Vector, which is how data moves through the engine,
// and encoded in a Chunk, which is how it is stored.
package column

import (
	"bytes"
	"unsafe"

	"arcadedb/core/memory"
	"arcadedb/core/value"
)

// Mixed is the Kind of a vector or chunk whose values differ in kind, or are of a kind with no array of its own.
const Mixed value.Kind = 255

// State says whether a row has a value.
type State = uint8

// The three states of a property.
const (
	HasValue State = iota
	IsNull
	IsAbsent
)

// Vector is a column of values. Kind says which one array holds them. The zero Vector is empty.
type Vector struct {
	// Kind is Absent until a row has a value.
	Kind   value.Kind
	Words  []int64       // if Kind.IsWord()
	Texts  []string      // if Kind is String
	Values []value.Value // if Kind is Mixed
	// States is empty when every row has a value. Otherwise it has a state for each row, and the array holds
	// something meaningless for the rows without one.
	States []State
	// Consecutive promises that each word is one more than the last, and Uniform that all rows are the same.
	// Scanned promises that the words are what one Scan of a table gave. Any change clears them.
	Consecutive, Uniform, Scanned bool
	// Coding is the owner's choice, which Clear keeps. With any but NoCodes it must call Decode before rows are read.
	Coding  Coding
	encoded bool
	// Dictionary, if not nil, promises that row i is its row Codes[i]. Any change clears it.
	Dictionary *Vector
	Codes      []int64
	n          int
}

// Len returns the number of rows.
func (v *Vector) Len() int { return v.n }

// Floats views Words as floats.
func (v *Vector) Floats() []float64 {
	return unsafe.Slice((*float64)(unsafe.Pointer(unsafe.SliceData(v.Words))), len(v.Words))
}

// Clear empties the vector and keeps its memory.
func (v *Vector) Clear() {
	v.Kind, v.n, v.Consecutive, v.Uniform, v.Scanned = value.Absent, 0, false, false, false
	v.Dictionary, v.encoded = nil, false
	v.Words, v.Texts, v.Values, v.States = v.Words[:0], v.Texts[:0], v.Values[:0], v.States[:0]
}

// Truncate keeps the first n rows.
func (v *Vector) Truncate(n int) {
	v.dropCodes()
	v.Words, v.Texts, v.Values = v.Words[:min(n, len(v.Words))], v.Texts[:min(n, len(v.Texts))], v.Values[:min(n, len(v.Values))]
	v.States, v.n = v.States[:min(n, len(v.States))], min(n, v.n)
}

// Reset makes the vector n rows of a word kind and returns Words for the caller to fill.
func (v *Vector) Reset(kind value.Kind, n int) []int64 {
	v.Clear()
	v.Extend(kind, n)
	return v.Words
}

// Adopt makes the vector a view of words, which are all of one kind.
func (v *Vector) Adopt(kind value.Kind, words []int64) {
	v.Clear()
	v.Kind, v.Words, v.n = kind, words, len(words)
}

// IsNull reports whether row i is null or absent.
func (v *Vector) IsNull(i int) bool { return len(v.States) != 0 && v.States[i] != HasValue }

// At returns row i.
func (v *Vector) At(i int) value.Value {
	switch {
	case v.IsNull(i):
		return missing(v.States[i])
	case v.Kind.IsWord():
		return value.OfWord(v.Kind, v.Words[i])
	case v.Kind == value.String:
		return value.OfString(v.Texts[i])
	}
	return v.Values[i]
}

func missing(state State) value.Value {
	if state == IsNull {
		return value.Nil
	}
	return value.Value{}
}

// Extend adds n rows of a kind, for the caller to fill in that kind's array. If the vector holds another kind it
// adds nothing and returns false; the caller then uses Append.
func (v *Vector) Extend(kind value.Kind, n int) bool {
	if v.dropCodes(); kind != v.Kind && kind != value.Absent {
		if v.Kind != value.Absent {
			return false
		}
		v.retype(kind)
	}
	switch {
	case v.Kind.IsWord():
		v.Words = memory.Grow(v.Words, n)
	case v.Kind == value.String:
		v.Texts = memory.Grow(v.Texts, n)
	default:
		v.Values = memory.Grow(v.Values, n)
	}
	if len(v.States) != 0 {
		v.States = memory.Grow(v.States, n)
		clear(v.States[v.n:])
	}
	v.n += n
	v.Consecutive, v.Uniform, v.Scanned = false, false, false
	return true
}

// Reserve makes room for n more rows of the kind that the vector holds.
func (v *Vector) Reserve(n int) {
	switch {
	case v.Kind.IsWord():
		v.Words = memory.Grow(v.Words, n)[:v.n]
	case v.Kind == value.String:
		v.Texts = memory.Grow(v.Texts, n)[:v.n]
	}
}

// retype moves the rows to the array of kind, which is Mixed unless no row has a value yet.
func (v *Vector) retype(kind value.Kind) {
	switch kind {
	case Mixed:
		v.Values = memory.Grow(v.Values[:0], v.n)
		for i := range v.n {
			v.Values[i] = v.At(i)
		}
		v.Words, v.Texts = v.Words[:0], v.Texts[:0]
	case value.String:
		v.Texts, v.Words = memory.Grow(v.Texts[:0], v.n), v.Words[:0]
		clear(v.Texts)
	}
	v.Kind = kind
}

// EditStates returns a state for every row, for the caller to change.
func (v *Vector) EditStates() []State {
	v.dropCodes()
	if v.Uniform = false; len(v.States) == 0 {
		v.States = memory.Grow(v.States, v.n)
		clear(v.States)
	}
	return v.States
}

// AppendMissing adds n rows that are null or absent.
func (v *Vector) AppendMissing(state State, n int) {
	if n == 0 {
		return
	}
	from := v.n
	v.Extend(value.Absent, n)
	states := v.EditStates()
	for i := from; i < v.n; i++ {
		states[i] = state
	}
	switch {
	case v.Kind.IsWord():
		clear(v.Words[from:])
	case v.Kind == value.String:
		clear(v.Texts[from:])
	default:
		clear(v.Values[from:])
	}
}

// Append adds one row.
func (v *Vector) Append(x value.Value) {
	v.dropCodes()
	kind := x.Kind()
	switch {
	case kind == value.Null:
		v.AppendMissing(IsNull, 1)
		return
	case kind == value.Absent:
		v.AppendMissing(IsAbsent, 1)
		return
	case kind == v.Kind || v.Kind == Mixed:
	case v.Kind == value.Absent && kind <= value.String:
		v.retype(kind)
	default:
		v.retype(Mixed)
	}
	switch {
	case v.Kind.IsWord():
		v.Words = memory.Grow(v.Words, 1)
		v.Words[v.n] = x.Word()
	case v.Kind == value.String:
		v.Texts = append(v.Texts, x.Text())
	default:
		v.Values = append(v.Values, x)
	}
	if len(v.States) != 0 {
		v.States = append(v.States, HasValue)
	}
	v.n++
	v.Consecutive, v.Uniform, v.Scanned = false, false, false
}

// Fill makes the vector n copies of x.
func (v *Vector) Fill(x value.Value, n int) {
	v.Clear()
	if kind := x.Kind(); kind.IsWord() && !x.IsNull() {
		FillSequence(v.Reset(kind, n), x.Word(), 0)
		v.Uniform = true
		return
	}
	if x.Kind() == value.String {
		v.Extend(value.String, n)
		for i := range v.Texts {
			v.Texts[i] = x.Text()
		}
		return
	}
	for range n {
		v.Append(x)
	}
}

// AppendRange adds the rows of src from lo up to hi.
func (v *Vector) AppendRange(src *Vector, lo, hi int) {
	from := v.n
	if src.Decode(); hi > lo && v.Kind != value.Absent && src.Kind != v.Kind && src.Kind.IsWord() && len(src.States) == 0 {
		if v.dropCodes(); v.Kind != Mixed {
			v.retype(Mixed)
		}
		v.Extend(Mixed, hi-lo)
		for i, word := range src.Words[lo:hi] {
			v.Values[from+i] = value.OfWord(src.Kind, word)
		}
		return
	} else if src.Kind == value.Absent || !v.Extend(src.Kind, hi-lo) {
		for i := lo; i < hi; i++ {
			v.Append(src.At(i))
		}
		return
	}
	switch {
	case v.Kind.IsWord():
		copy(v.Words[from:], src.Words[lo:hi])
	case v.Kind == value.String:
		copy(v.Texts[from:], src.Texts[lo:hi])
	default:
		copy(v.Values[from:], src.Values[lo:hi])
	}
	if len(src.States) != 0 {
		copy(v.EditStates()[from:], src.States[lo:hi])
	}
}

// Take makes the vector the given rows of src, which is another vector.
func (v *Vector) Take(src *Vector, rows []int32) {
	if takeRows(v, src.Decode(), rows); src.Dictionary != nil {
		v.Dictionary, v.Codes = src.Dictionary, memory.Grow(v.Codes[:0], len(rows))
		take(v.Codes, src.Codes, rows)
	}
}

func takeRows[R int32 | int64](v, src *Vector, rows []R) {
	v.Clear()
	v.Extend(src.Kind, len(rows))
	switch {
	case v.Kind.IsWord():
		take(v.Words, src.Words, rows)
	case v.Kind == value.String:
		take(v.Texts, src.Texts, rows)
	default:
		take(v.Values, src.Values, rows)
	}
	if len(src.States) != 0 {
		take(v.EditStates(), src.States, rows)
		v.DropEmptyStates()
	}
}

func take[T any, R int32 | int64](dst, src []T, rows []R) {
	dst = dst[:len(rows)]
	for i, row := range rows {
		dst[i] = src[row]
	}
}

// DropEmptyStates empties States if every row has a value, which lets kernels take their fast paths.
func (v *Vector) DropEmptyStates() {
	if bytes.Count(v.States, []byte{HasValue}) == len(v.States) {
		v.States = v.States[:0]
	}
}

// Size estimates the bytes that the rows from lo up to hi take.
func (v *Vector) Size(lo, hi int) int {
	size := 8 * (hi - lo)
	switch v.Kind {
	case value.String:
		for _, text := range v.Texts[lo:hi] {
			size += 8 + len(text)
		}
	case Mixed:
		for _, x := range v.Values[lo:hi] {
			size += 16 + x.Size()
		}
	}
	return size
}

// Batch is some rows as named columns of equal length.
type Batch struct {
	Rows    int
	Names   []value.Name
	Columns []*Vector
}

// Row appends the cells of row i that are not absent.
func (b *Batch) Row(dst value.Row, i int) value.Row {
	for c, vector := range b.Columns {
		if x := vector.At(i); x.Kind() != value.Absent {
			dst = append(dst, value.Field{Name: b.Names[c], Value: x})
		}
	}
	return dst
}
