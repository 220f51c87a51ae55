package functions

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"arcadedb/core/value"
)

func sqlOperators() []*Function {
	return slices.Concat(comparisons(true), bitOperators(), []*Function{
		Not, IsNull, IsNotNull, Negate, SQLIn,
		sqlAdditive('+'), sqlAdditive('-'), ofNumbers(operator('*')), ofNumbers(operator('%')), ofNumbers(Divide.as("/")),
		NullAware("||", 2, 2, func(args []value.Value) value.Value {
			if args[0].IsNull() && args[1].IsNull() {
				return value.Nil
			}
			return concatenate(value.OfList(contents(args[0])), value.OfList(contents(args[1])))
		}),
		patternTest("LIKE", like, true), patternTest("ILIKE", likeIgnoringCase, true), patternTest("MATCHES", wholeMatch, false),
		test("CONTAINSTEXT", func(text, part value.Value) bool {
			return text.Kind() == value.String && part.Kind() == value.String && strings.Contains(text.Text(), part.Text())
		}),
		test("CONTAINS", func(list, wanted value.Value) bool {
			return holds(list.List(), wanted) || len(wanted.List()) == 1 && holds(list.List(), wanted.List()[0])
		}),
		containment("CONTAINSALL", true), containment("CONTAINSANY", false),
		test("CONTAINSKEY", func(m, key value.Value) bool { return !key.IsNull() && m.Get(key.String()).Kind() != value.Absent }),
		test("CONTAINSVALUE", func(m, wanted value.Value) bool { return m.Kind() == value.Map && holds(contents(m), wanted) }),
		test("<=>", nullSafeEqual),
		NullAware("IS DEFINED", 1, 1, func(args []value.Value) value.Value { return value.OfBool(args[0].Kind() != value.Absent) }),
	})
}

// test defines a condition that is never null.
func test(name string, fn func(a, b value.Value) bool) *Function {
	return NullAware(name, 2, 2, func(args []value.Value) value.Value { return value.OfBool(fn(args[0], args[1])) })
}

func nullSafeEqual(a, b value.Value) bool {
	if a.IsNull() || b.IsNull() {
		return a.IsNull() == b.IsNull()
	} else if a.Kind() != b.Kind() {
		a, b = Coerce(a, b.Kind()), Coerce(b, a.Kind())
	}
	return equals(a, b, false).IsTrue()
}

func holds(items []value.Value, wanted value.Value) bool {
	return slices.ContainsFunc(items, func(item value.Value) bool { return nullSafeEqual(item, wanted) })
}

// containment defines CONTAINSALL or CONTAINSANY, by which of the wanted items the left list must have.
func containment(name string, all bool) *Function {
	return test(name, func(list, wanted value.Value) bool {
		if list.IsNull() || wanted.IsNull() {
			return holds(list.List(), wanted)
		}
		set := itemSet{items: Items(list), equal: coercingEqual}
		return all != slices.ContainsFunc(Items(wanted), func(item value.Value) bool {
			return all != (set.has(item).IsTrue() || item.IsNull() && holds(set.items, item))
		})
	})
}

// patternTest defines a test of a string, or of any in a list, which null fails. If converts, it tests any value's text.
func patternTest(name string, compile func(pattern string) func(string) bool, converts bool) *Function {
	f := Prepared(name, func(pattern value.Value) func(value.Value) value.Value {
		matches := compile(textOf(pattern))
		passes := func(v value.Value) bool {
			return (v.Kind() == value.String || converts && !v.IsNull()) && matches(textOf(v))
		}
		return func(v value.Value) value.Value {
			if v.Kind() == value.List {
				return value.OfBool(!pattern.IsNull() && slices.ContainsFunc(v.List(), passes))
			}
			return value.OfBool(!pattern.IsNull() && passes(v))
		}
	})
	f.Matcher = compile
	return f
}

// Functions that only SQL's binder and the optimizer call.
var (
	// IsPlain is true for a number or a string.
	IsPlain = NullAware("isPlain", 1, 1, func(args []value.Value) value.Value {
		return value.OfBool(args[0].Kind().IsNumber() || args[0].Kind() == value.String)
	})
	// Holds is true for true, and false for false and null.
	Holds = NullAware("holds", 1, 1, func(args []value.Value) value.Value { return value.OfBool(args[0].IsTrue()) })
	// OnlyLists is its argument if that is a list, and otherwise null.
	OnlyLists = Unary("onlyLists", func(v value.Value) value.Value {
		if v.Kind() != value.List {
			return value.Nil
		}
		return v
	})
	// Unwrapped is the item of a list of one, unless its second argument is a list too. Otherwise it is its first.
	Unwrapped = NullAware("unwrapped", 1, 2, func(args []value.Value) value.Value {
		if len(args[0].List()) == 1 && (len(args) == 1 || args[1].Kind() != value.List) {
			return args[0].List()[0]
		}
		return args[0]
	})
)

// ofNumbers makes an arithmetic operator null, with a warning, for what is neither a number nor a duration.
func ofNumbers(f *Function) *Function {
	call := f.Call
	f.Call = func(env *Env, args []value.Value) value.Value {
		for _, arg := range args {
			if kind := arg.Kind(); !kind.IsNumber() && kind != value.Duration && !arg.IsNull() {
				return env.noResult(f.Name+" takes numbers", arg)
			}
		}
		return call(env, args)
	}
	return f
}

// sqlAdditive is + or - as ArcadeDB has them: a null operand counts as nothing, and the left one says what is meant.
func sqlAdditive(op byte) *Function {
	arithmetic := ofNumbers(operator(op)).Call
	return &Function{Name: string(op), Least: 2, Most: 2, Arithmetic: op, SkipsNull: true, Call: func(env *Env, args []value.Value) value.Value {
		switch a, b := args[0], args[1]; {
		case b.IsNull():
			return a.OrNull()
		case a.IsNull() && op == '+':
			return b
		case a.IsNull():
			return negate(b)
		case a.Kind().IsNumber() && b.Kind().IsNumber():
			return calculate(op, a, b)
		case (a.Kind() == value.List || a.Kind() == value.Map) && op == '-':
			return removed(a, Items(b), false)
		case a.Kind() == value.List:
			return shapedLike(a, concatenate(a, b).List())
		case a.Kind() == value.Map:
			return Overlay.Call(env, []value.Value{a, value.OfMap(Entries(env, b))})
		case a.Kind().IsTemporal() && (op == '-' || b.Kind() != value.String) || b.Kind().IsTemporal() && a.Kind().IsNumber():
			return timeArithmetic(op, a, b)
		case op == '+':
			return concatenate(value.OfString(textOf(a)), value.OfString(textOf(b)))
		}
		return arithmetic(env, args)
	}}
}

func bitOperators() []*Function {
	define := func(name string, skipsNull bool, fn func(a, b int64) int64) *Function {
		return &Function{Name: name, Least: 2, Most: 2, Call: func(env *Env, args []value.Value) value.Value {
			for _, arg := range args {
				if !arg.IsNull() && arg.Kind() != value.Int {
					return env.noResult(name+" takes integers", arg)
				}
			}
			if !args[0].IsNull() && !args[1].IsNull() {
				return value.OfInt(fn(args[0].Word(), args[1].Word()))
			} else if skipsNull {
				return Coalesce.Call(env, args)
			}
			return value.Nil
		}}
	}
	return []*Function{
		define("&", false, func(a, b int64) int64 { return a & b }),
		define("|", true, func(a, b int64) int64 { return a | b }),
		define("^", true, func(a, b int64) int64 { return a ^ b }),
		define("<<", false, func(a, b int64) int64 { return a << (b & 63) }),
		define(">>", false, func(a, b int64) int64 { return a >> (b & 63) }),
		define(">>>", false, func(a, b int64) int64 {
			if a < 0 && a >= math.MinInt32 && b&63 != 0 { // ArcadeDB's INTEGER
				return int64(uint32(a) >> (b & 63))
			}
			return int64(uint64(a) >> (b & 63))
		}),
	}
}

// ofKindOf returns a result as an integer or a decimal if its operand is one, and that loses nothing.
func ofKindOf(operand value.Value, result float64) value.Value {
	v := value.OfFloat(result)
	if n, whole := v.AsInt(); whole && operand.Kind() == value.Int && math.Abs(result) < 1<<53 {
		return value.OfInt(n)
	} else if operand.Kind() == value.Decimal && v.IsFinite() {
		return value.OfDecimal(v.Decimal())
	}
	return v
}

func sqlPower(args []value.Value) value.Value {
	const mostDigits = 1000
	base, rough := args[0], math.Pow(FloatOf(args[0]), FloatOf(args[1]))
	times, whole := args[1].AsInt()
	if whole && times > 0 && times <= mostDigits && (base.Kind() == value.Int && math.Abs(rough) >= 1<<53 && math.Abs(rough) <= 1<<63 ||
		base.Kind() == value.Decimal && times*int64(max(base.Decimal().NumDigits(), -int(base.Decimal().Exponent()), int(base.Decimal().Exponent()))) <= mostDigits) {
		exact := value.OfDecimal(base.Decimal().Pow(decimal.NewFromInt(times)))
		if base.Kind() == value.Decimal {
			return exact
		} else if n, fits := exact.AsInt(); fits {
			return value.OfInt(n)
		}
	}
	return ofKindOf(base, rough)
}

func sqlMath() []*Function {
	random := Unary("randomInt", func(v value.Value) value.Value {
		bound := IntOf(Coerce(v, value.Int))
		if bound <= 0 {
			Mismatch("a bound above zero", v)
		}
		return value.OfInt(rand.Int64N(bound))
	})
	random.Volatile = true
	return []*Function{
		random, Strict("pow", 2, 2, sqlPower),
		Unary("sqrt", func(v value.Value) value.Value {
			if FloatOf(v) < 0 {
				return value.Nil
			}
			return ofKindOf(v, math.Sqrt(v.Float()))
		}),
	}
}
