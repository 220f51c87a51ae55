package exec

import (
	"math"
	"math/bits"

	"arcadedb/core/column"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// These loops raise nothing. One that meets an overflow or a zero divisor reports false, and the definition decides.

func isPlainNumber(kind value.Kind) bool { return kind == value.Int || kind.IsFloat() }

//go:noinline
func (f *frame) arithmeticKernel(fn *functions.Function, left, right *expr) kernel {
	var converted [2][]float64
	return func(out *column.Vector, n int) bool {
		a, b := left.spread(n), right.spread(n)
		switch {
		case !isPlainNumber(a.Kind) || !isPlainNumber(b.Kind):
			return false
		case a.Kind != value.Int || b.Kind != value.Int:
			out.Reset(value.Float, n)
			calculateFloats(fn.Arithmetic, out.Floats(), asFloats(a, &converted[0]), asFloats(b, &converted[1]))
		case !calculateInts(fn.Arithmetic, out, a, b):
			return false
		}
		if fn.SkipsNull {
			return f.callWhereMissing(fn, out, a, b)
		}
		nullWhereMissing(out, a)
		nullWhereMissing(out, b)
		return true
	}
}

// callWhereMissing asks the definition about the rows that lack an operand. It reports false if one is of another kind.
func (f *frame) callWhereMissing(fn *functions.Function, out, a, b *column.Vector) bool {
	if len(a.States)+len(b.States) == 0 {
		return true
	}
	env, operands := f.environment(), make([]value.Value, 2)
	for i := range out.Words {
		if !a.IsNull(i) && !b.IsNull(i) {
			continue
		}
		operands[0], operands[1] = a.At(i), b.At(i)
		switch result := fn.Call(env, operands); result.Kind() {
		case out.Kind:
			out.Words[i] = result.Word()
		case value.Null:
			out.EditStates()[i] = column.IsNull
		default:
			return false
		}
	}
	return true
}

func calculateFloats(op byte, out, a, b []float64) {
	a, b = a[:len(out)], b[:len(out)]
	switch op {
	case '+':
		for i := range out {
			out[i] = a[i] + b[i]
		}
	case '-':
		for i := range out {
			out[i] = a[i] - b[i]
		}
	case '*':
		for i := range out {
			out[i] = a[i] * b[i]
		}
	case '/', functions.Exactly:
		for i := range out {
			out[i] = a[i] / b[i]
		}
	default:
		for i := range out {
			out[i] = functions.FloatArithmetic(op, a[i], b[i])
		}
	}
}

func calculateInts(op byte, out, left, right *column.Vector) bool {
	results := out.Reset(value.Int, left.Len())
	a, b := left.Words[:len(results)], right.Words[:len(results)]
	var wrapped int64 // negative once any has
	switch op {
	case '+':
		for i, x := range a {
			results[i] = x + b[i]
			wrapped |= (x ^ results[i]) & (b[i] ^ results[i])
		}
	case '-':
		for i, x := range a {
			results[i] = x - b[i]
			wrapped |= (x ^ b[i]) & (x ^ results[i])
		}
	case '*':
		for i, x := range a {
			high, low := bits.Mul64(uint64(x), uint64(b[i]))
			results[i] = int64(low)
			wrapped |= -bit(int64(high)-x>>63&b[i]-b[i]>>63&x != int64(low)>>63)
		}
	default:
		if op == '%' && right.Uniform && b[0] > 0 {
			remainders(results, a, uint64(b[0]))
			break
		} else if !divide(results, a, right) {
			return false
		} else if op == functions.Exactly {
			keepExact(out, a, b)
		}
		for i := 0; op == '%' && i < len(results); i++ {
			results[i] = a[i] - results[i]*b[i]
		}
	}
	return wrapped >= 0
}

// divide truncates. By a constant it multiplies with the reciprocal, which falls short by one at most.
func divide(out, a []int64, by *column.Vector) bool {
	out = out[:len(a)]
	if by.Uniform && by.Words[0] > 0 {
		divisor := uint64(by.Words[0])
		reciprocal := math.MaxUint64 / divisor
		for i, x := range a {
			sign := x >> 63
			magnitude := uint64(x ^ sign - sign)
			quotient, _ := bits.Mul64(magnitude, reciprocal)
			out[i] = (int64(quotient) + bit(magnitude-quotient*divisor >= divisor)) ^ sign - sign
		}
		return true
	}
	for i, divisor := range by.Words[:len(a)] {
		switch {
		case divisor != 0 && (divisor != -1 || a[i] != math.MinInt64):
			out[i] = a[i] / divisor
		case !by.IsNull(i):
			return false
		}
	}
	return true
}

// remainders is divide's way with a constant, for what is left.
func remainders(out, a []int64, divisor uint64) {
	out, reciprocal := out[:len(a)], math.MaxUint64/divisor
	for i, x := range a {
		sign := x >> 63
		magnitude := uint64(x ^ sign - sign)
		quotient, _ := bits.Mul64(magnitude, reciprocal)
		left := magnitude - quotient*divisor
		out[i] = int64(min(left, left-divisor)) ^ sign - sign
	}
}

// keepExact replaces the quotients that have lost a fraction with floats.
func keepExact(out *column.Vector, a, b []int64) {
	quotients, exact := out.Words, true
	for i, quotient := range quotients {
		exact = exact && quotient*b[i] == a[i]
	}
	if exact {
		return
	}
	out.Clear()
	out.Extend(column.Mixed, len(quotients))
	for i, quotient := range quotients {
		kind, word := value.Float, int64(math.Float64bits(float64(a[i])/float64(b[i])))
		if quotient*b[i] == a[i] {
			kind, word = value.Int, quotient
		}
		out.Values[i] = value.OfWord(kind, word)
	}
}

// asFloats returns a vector of integers or floats as floats, in scratch if they must be converted.
func asFloats(v *column.Vector, scratch *[]float64) []float64 {
	if v.Kind.IsFloat() {
		return v.Floats()
	}
	floats := resize(*scratch, len(v.Words))
	for i, word := range v.Words {
		floats[i] = float64(word)
	}
	*scratch = floats
	return floats
}

//go:noinline
func floatKernel(fn func(float64) float64, arg *expr) kernel {
	var converted []float64
	return func(out *column.Vector, n int) bool {
		v := arg.loaded
		if !isPlainNumber(v.Kind) {
			return false
		}
		out.Reset(value.Float, n)
		results := out.Floats()
		for i, x := range asFloats(v, &converted) {
			results[i] = fn(x)
		}
		nullWhereMissing(out, v)
		return true
	}
}

// signKernel negates every number, or only the negative ones.
//
//go:noinline
func signKernel(arg *expr, always bool) kernel {
	every := -bit(always)
	return func(out *column.Vector, n int) bool {
		v, wrapped := arg.loaded, false
		if !isPlainNumber(v.Kind) {
			return false
		}
		results := out.Reset(v.Kind, n)
		if v.Kind == value.Int {
			for i, x := range v.Words {
				flip := x>>63 | every
				results[i], wrapped = x^flip-flip, wrapped || x == math.MinInt64
			}
		} else {
			for i, x := range v.Floats() {
				results[i] = v.Words[i] ^ (bit(x < 0)|every)<<63
			}
		}
		nullWhereMissing(out, v)
		return !wrapped
	}
}

// castKernel takes numbers that are small enough to be either an integer or a float.
//
//go:noinline
func castKernel(arg *expr, to value.Kind) kernel {
	return func(out *column.Vector, n int) bool {
		v, fits := arg.loaded, true
		switch results := out.Reset(to, n); {
		case to == value.Int && v.Kind.IsFloat():
			for i, x := range v.Floats() {
				results[i], fits = int64(x), fits && math.Abs(x) < exactInts
			}
		case to == value.Float && v.Kind == value.Int && fitsFloats(v):
			floats := out.Floats()
			asFloats(v, &floats)
		default:
			return false
		}
		nullWhereMissing(out, v)
		return fits
	}
}
