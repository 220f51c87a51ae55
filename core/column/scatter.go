package column

import (
	"runtime"

	"arcadedb/core/sizes"
	"arcadedb/core/value"
)

// Scatter replaces the given rows with those of src, which has one for each.
func (v *Vector) Scatter(rows []int32, src *Vector) {
	if v.encoded && v.hasAlready(rows, src) { // as after an update of other properties, which so keeps the codes
		return
	}
	switch v.dropCodes(); {
	case src.Kind == v.Kind || src.Kind == value.Absent || v.Kind == Mixed:
	case v.Kind == value.Absent:
		v.retype(src.Kind)
	default:
		v.retype(Mixed)
	}
	switch {
	case v.Kind == Mixed:
		for i, row := range rows {
			v.Values[row] = src.At(i)
		}
	case v.Kind == value.String && src.Kind == value.Absent:
	case v.Kind == value.String:
		scatter(v.Texts, src.Texts, rows)
	default:
		scatter(v.Words, src.Words, rows)
	}
	if len(src.States) != 0 {
		scatter(v.EditStates(), src.States, rows)
	} else if len(v.States) != 0 {
		for _, row := range rows {
			v.States[row] = HasValue
		}
	}
	v.Consecutive, v.Uniform, v.Scanned = false, false, false
}

func (v *Vector) hasAlready(rows []int32, src *Vector) bool {
	for i, row := range rows {
		old, fresh := v.Dictionary.At(int(v.Codes[row])), src.At(i)
		if old.Kind() != fresh.Kind() || old.Word() != fresh.Word() || old.Text() != fresh.Text() {
			return false
		}
	}
	return true
}

func scatter[T any](dst, src []T, rows []int32) {
	src = src[:len(rows)]
	for i, row := range rows {
		dst[row] = src[i]
	}
}

// Drop removes the given rows, which rise.
func (v *Vector) Drop(rows []int32) {
	if !v.encoded {
		v.Dictionary = nil
	}
	switch {
	case v.encoded:
		v.Codes = drop(v.Codes, rows)
	case v.Kind.IsWord():
		v.Words = drop(v.Words, rows)
	case v.Kind == value.String:
		v.Texts = drop(v.Texts, rows)
	default:
		v.Values = drop(v.Values, rows)
	}
	if len(v.States) != 0 {
		v.States = drop(v.States, rows)
	}
	v.n, v.Consecutive, v.Scanned = v.n-len(rows), false, false
}

func drop[T any](items []T, rows []int32) []T {
	const shortStretch = 48 // whose copy costs less than a wrong guess of its length
	if len(items) <= sizes.Batch && shortStretch*len(rows) > len(items) {
		var gone [sizes.Batch]uint8
		for _, row := range rows {
			gone[row] = 1
		}
		n := 0
		for i, isGone := range gone[:len(items)] {
			items[n] = items[i]
			n += int(isGone ^ 1)
		}
		return items[:n]
	}
	for i, row := range rows {
		end := len(items)
		if i+1 < len(rows) {
			end = int(rows[i+1])
		}
		copy(items[int(row)-i:], items[row+1:end])
	}
	return items[:len(items)-len(rows)]
}

// Generate makes the vector n rows, which it asks for in order.
func (v *Vector) Generate(n int, row func(i int) value.Value) {
	v.Clear()
	for i := 0; i < n; i++ {
		x := row(i)
		if kind := x.Kind(); i == 0 && n > 1 && !x.IsNull() && kind <= value.String { // the rest are likely of that kind too
			v.Extend(kind, n)
			for x.Kind() == kind {
				if kind == value.String {
					v.Texts[i] = x.Text()
				} else {
					v.Words[i] = x.Word()
				}
				if i++; i == n {
					return
				}
				x = row(i)
			}
			v.Truncate(i)
		}
		v.Append(x)
	}
}

// Cell is a row of a chunk.
type Cell struct {
	Chunk *Chunk
	Row   int
}

// AppendCells adds cells that lie far apart. It first reads their bits in a loop that waits for none of them, so
// that the misses of the cache overlap.
func (v *Vector) AppendCells(cells []Cell) {
	var sum uint64
	for _, cell := range cells {
		p := &cell.Chunk.Items
		if cell.Chunk.dictionary != nil {
			p = &cell.Chunk.codes
		}
		if p.width != 0 && uint(cell.Row) < uint(p.n) {
			sum += load(p.data, uint(cell.Row)*p.width)
		}
	}
	runtime.KeepAlive(sum)
	for _, cell := range cells {
		v.Append(cell.Chunk.At(cell.Row))
	}
}
