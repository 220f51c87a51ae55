package functions

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/shopspring/decimal"

	"arcadedb/core/chrono"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/code"
)

// Overflow raises the error for an integer result that does not fit.
func Overflow() { fault.Raise(fault.Query, "the result does not fit a 64-bit integer") }

// IntArithmetic returns a op b for '+', '-' or '*', or raises an error if that overflows.
func IntArithmetic(op byte, a, b int64) (result int64) {
	var wrapped bool
	switch op {
	case '+':
		result = a + b
		wrapped = (a^result)&(b^result) < 0
	case '-':
		result = a - b
		wrapped = (a^b)&(a^result) < 0
	default:
		result = a * b
		wrapped = uint64(a|b) >= 1<<31 && a != 0 && (result/a != b || a == -1 && b == math.MinInt64)
	}
	if wrapped {
		Overflow()
	}
	return result
}

// FloatArithmetic returns a op b.
func FloatArithmetic(op byte, a, b float64) float64 {
	switch op {
	case '+':
		return a + b
	case '-':
		return a - b
	case '*':
		return a * b
	case '/':
		return a / b
	}
	return math.Mod(a, b)
}

// calculate works in integers if both numbers are, in decimals if either is, and otherwise in floats.
func calculate(op byte, a, b value.Value) value.Value {
	if a.Kind().IsTemporal() || b.Kind().IsTemporal() {
		return calculateInTime(op, a, b)
	}
	x, y := FloatOf(a), FloatOf(b)
	exact := (a.Kind() == value.Decimal || b.Kind() == value.Decimal) && a.IsFinite() && b.IsFinite()
	whole := a.Kind() == value.Int && b.Kind() == value.Int
	switch {
	case !exact && !whole:
		return value.OfFloat(FloatArithmetic(op, x, y))
	case (op == '/' || op == '%') && b.Decimal().IsZero():
		fault.Raise(fault.Query, "division by zero")
	case exact:
		return value.OfDecimal(decimalOperations[op](a.Decimal(), b.Decimal()))
	case op == '%':
		return value.OfInt(a.Word() % b.Word())
	case op == '/' && b.Word() == -1:
		return value.OfInt(IntArithmetic('-', 0, a.Word()))
	case op == '/':
		return value.OfInt(a.Word() / b.Word())
	}
	return value.OfInt(IntArithmetic(op, a.Word(), b.Word()))
}

var decimalOperations = map[byte]func(a, b decimal.Decimal) decimal.Decimal{
	'+': decimal.Decimal.Add, '-': decimal.Decimal.Sub, '*': decimal.Decimal.Mul, '/': quotient, '%': decimal.Decimal.Mod,
}

// quotient has 34 significant digits, as IEEE's decimal128 does, and no zeros at the end of its fraction.
func quotient(a, b decimal.Decimal) decimal.Decimal {
	const digits = 34
	magnitude := func(d decimal.Decimal) int32 { return int32(d.NumDigits()) + d.Exponent() }
	lead := magnitude(a) - magnitude(b)
	if a.Abs().Cmp(b.Abs().Shift(lead)) >= 0 {
		lead++
	}
	return decimal.RequireFromString(a.DivRound(b, max(digits-lead, 0)).String())
}

func operator(op byte) *Function {
	f := Strict(string(op), 2, 2, func(args []value.Value) value.Value { return calculate(op, args[0], args[1]) })
	f.Arithmetic = op
	return f
}

// Add is the step of a sum of numbers or of durations. Either starts from the number zero.
func Add(a, b value.Value) value.Value {
	if b.Kind() == value.Duration {
		a, b = b, a
	}
	if a.Kind() == value.Duration && b.Kind().IsNumber() && b.Float() == 0 {
		return a
	} else if a.Kind().Form() != 0 || b.Kind().Form() != 0 {
		code.InvalidArgumentType.Raise("a sum is of numbers or of durations, and not of dates or times")
	}
	return calculate('+', a, b)
}

// CheckSize refuses to build a value that is too large.
func CheckSize(bytes int) {
	if bytes > sizes.MaxValueBytes {
		fault.Raise(fault.Query, "the result is larger than the limit of %d MiB for a value", sizes.MaxValueBytes>>20)
	}
}

func concatenate(a, b value.Value) value.Value {
	CheckSize(a.Size() + b.Size())
	if a.Kind() == value.List || b.Kind() == value.List {
		return value.OfList(slices.Concat(Items(a), Items(b)))
	}
	return value.OfString(a.String() + b.String())
}

func plus(a, b value.Value) value.Value {
	if a.Kind() == value.List || b.Kind() == value.List || a.Kind() == value.String || b.Kind() == value.String {
		return concatenate(a, b)
	}
	return calculate('+', a, b)
}

func cypherPlus() *Function {
	f := Strict("+", 2, 2, func(args []value.Value) value.Value { return plus(args[0], args[1]) })
	f.Arithmetic = '+'
	return f
}

// Exactly is the sign of Divide.
const Exactly = ':'

// Divide is SQL's division, which gives an integer only where that is exact.
var Divide = func() *Function {
	f := Strict("/", 2, 2, func(args []value.Value) value.Value {
		a, b := args[0], args[1]
		if a.Kind() == value.Int && b.Kind() == value.Int && b.Word() != 0 && a.Word()%b.Word() != 0 {
			a = value.OfFloat(a.Float())
		}
		return calculate('/', a, b)
	})
	f.Arithmetic = Exactly
	return f
}()

func negate(v value.Value) value.Value {
	if v.Kind().IsFloat() {
		return value.OfWord(v.Kind(), v.Word()^math.MinInt64)
	} else if v.Kind() == value.Duration {
		return value.OfDuration(v.Duration().Negated())
	}
	negated := calculate('-', value.OfInt(0), v)
	if n, whole := negated.AsInt(); whole && n == math.MinInt64 { // a literal whose digits alone did not fit
		return value.OfInt(n)
	}
	return negated
}

// OnFloat defines a function from a number to a float.
func OnFloat(name string, fn func(float64) float64) *Function {
	f := Unary(name, func(v value.Value) value.Value { return value.OfFloat(fn(FloatOf(v))) })
	f.OnFloat = fn
	return f
}

// Negate and Abs keep the kind of a number or a duration.
var (
	Negate = Unary("NEGATE", negate)
	Abs    = Unary("abs", func(v value.Value) value.Value {
		if v.Kind() == value.Duration && v.Duration().Compare(chrono.Duration{}) < 0 || v.Kind() != value.Duration && FloatOf(v) < 0 {
			return negate(v)
		}
		return v
	})
)

var power = Strict("pow", 2, 2, func(args []value.Value) value.Value {
	return value.OfFloat(math.Pow(FloatOf(args[0]), FloatOf(args[1])))
})

func mathFunctions() []*Function {
	return []*Function{
		OnFloat("sqrt", math.Sqrt), OnFloat("exp", math.Exp), OnFloat("log", math.Log), OnFloat("log10", math.Log10),
		OnFloat("sin", math.Sin), OnFloat("cos", math.Cos), OnFloat("tan", math.Tan),
		OnFloat("floor", math.Floor), OnFloat("ceil", math.Ceil), power, Abs,
		Unary("sign", func(v value.Value) value.Value {
			return value.OfInt(value.Order(value.OfFloat(FloatOf(v)), value.OfInt(0)))
		}),
		rounding(2),
		{Name: "rand", Volatile: true, Call: func(*Env, []value.Value) value.Value { return value.OfFloat(rand.Float64()) }},
	}
}
