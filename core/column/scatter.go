package column

import "arcadedb/core/value"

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
	v.Consecutive, v.Uniform = false, false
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
