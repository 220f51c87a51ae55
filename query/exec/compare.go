package exec

import (
	"math"
	"strings"

	"arcadedb/core/column"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// exactInts is the size up to which a float holds every integer.
const exactInts = 1 << 53

// fitsFloats reports whether a vector is of double-precision floats, or of integers that those hold exactly.
func fitsFloats(v *column.Vector) bool {
	if v.Kind != value.Int || v.Len() == 0 {
		return v.Kind == value.Float
	}
	lo, hi := column.Bounds(v.Words)
	return -exactInts <= lo && hi <= exactInts
}

// dayOf returns a moment at midnight as a date, which compares as a word, and any other value as it is.
func dayOf(v value.Value) value.Value {
	const day = 86_400_000_000
	if v.Kind() == value.DateTime && v.Word()%day == 0 {
		return value.OfWord(value.Date, v.Word()/day)
	}
	return v
}

//go:noinline
func comparisonKernel(fn *functions.Function, left, right *expr) kernel {
	var converted [2][]float64
	accepts := fn.Accepts
	if left.scalar != nil {
		left, right, accepts = right, left, accepts.Mirrored()
	}
	if right.scalar == nil {
		return func(out *column.Vector, n int) bool {
			a, b := left.loaded, right.loaded
			switch {
			case a.Kind != b.Kind && fitsFloats(a) && fitsFloats(b):
				comparePairs(out.Reset(value.Bool, n), asFloats(a, &converted[0]), asFloats(b, &converted[1]), accepts)
			case a.Kind != b.Kind || a.Kind == value.Record && accepts.Has(-1) != accepts.Has(1):
				return false
			case a.Kind.IsFloat():
				comparePairs(out.Reset(value.Bool, n), a.Floats(), b.Floats(), accepts)
			case a.Kind.IsWord():
				comparePairs(out.Reset(value.Bool, n), a.Words, b.Words, accepts)
			case a.Kind == value.String:
				for i := range out.Reset(value.Bool, n) {
					out.Words[i] = bit(accepts.Has(strings.Compare(a.Texts[i], b.Texts[i])))
				}
			default:
				return false
			}
			nullWhereMissing(out, a)
			nullWhereMissing(out, b)
			return true
		}
	}
	return func(out *column.Vector, n int) bool {
		v, c := left.loaded, right.value
		if v.Kind == column.Mixed {
			return false
		} else if fn.Coerces {
			c = functions.Coerce(c, v.Kind)
		}
		if v.Kind == value.Date {
			c = dayOf(c)
		}
		switch c = c.RoundedFor(v.Kind); {
		case v.Kind.IsFloat() && (c.Kind() == v.Kind || c.Kind() == value.Int && -exactInts <= c.Word() && c.Word() <= exactInts):
			compareNumbers(out.Reset(value.Bool, n), v.Floats(), c.Float(), accepts, column.CompareFloats)
		case v.Kind == value.Int && c.Kind().IsFloat() && math.Abs(c.Float()) < exactInts: // which rounding cannot cross
			compareNumbers(out.Reset(value.Bool, n), asFloats(v, &converted[0]), c.Float(), accepts, column.CompareFloats)
		case v.Kind == value.String && c.Kind() == value.String:
			compareAll(out.Reset(value.Bool, n), v.Texts, c.Text(), accepts)
		case v.Kind.IsWord() && !c.IsNull() && (c.Kind() == v.Kind || c.Kind().IsRID() && v.Kind.IsRID()):
			compareNumbers(out.Reset(value.Bool, n), v.Words, c.Word(), accepts, column.CompareInts)
		default:
			return false
		}
		nullWhereMissing(out, v)
		return true
	}
}

// resultsOf is by Outcomes. Only "not equal" holds for NaN.
var resultsOf = func() (all [8]column.Results) {
	for i := range all {
		accepts := functions.Outcomes(i)
		all[i] = column.Results{bit(accepts.Has(-1)), bit(accepts.Has(0)), bit(accepts.Has(1)), bit(accepts == functions.Less|functions.Greater)}
	}
	return all
}()

func compareNumbers[T int64 | float64](out []int64, values []T, c T, accepts functions.Outcomes, leading func([]int64, []T, T, *column.Results) int) {
	done := leading(out, values, c, &resultsOf[accepts])
	compareAll(out[done:], values[done:], c, accepts)
}

func compareAll[T int64 | float64 | string](out []int64, values []T, c T, accepts functions.Outcomes) {
	out = out[:len(values)]
	switch accepts {
	case functions.Same:
		for i, v := range values {
			out[i] = bit(v == c)
		}
	case functions.Less | functions.Greater:
		for i, v := range values {
			out[i] = bit(v != c)
		}
	case functions.Less:
		for i, v := range values {
			out[i] = bit(v < c)
		}
	case functions.Less | functions.Same:
		for i, v := range values {
			out[i] = bit(v <= c)
		}
	case functions.Greater:
		for i, v := range values {
			out[i] = bit(v > c)
		}
	default:
		for i, v := range values {
			out[i] = bit(v >= c)
		}
	}
}

func comparePairs[T int64 | float64](out []int64, a, b []T, accepts functions.Outcomes) {
	out, b = out[:len(a)], b[:len(a)]
	if accepts == functions.Less|functions.Greater { // which holds for NaN too
		for i, v := range a {
			out[i] = bit(v != b[i])
		}
		return
	}
	less, same, greater := bit(accepts.Has(-1)), bit(accepts.Has(0)), bit(accepts.Has(1))
	for i, v := range a {
		out[i] = bit(v < b[i])&less | bit(v == b[i])&same | bit(v > b[i])&greater
	}
}
