package functions

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"
	"golang.org/x/text/unicode/norm"

	"arcadedb/core/fault"
	"arcadedb/core/value"
)

// IsArithmetic reports whether a function is one of the operators on numbers.
func IsArithmetic(f *Function) bool {
	return len(f.Name) == 1 && strings.Contains("+-*/%^", f.Name) || f.Name == "NEGATE"
}

var randomUUID = &Function{Name: "randomUUID", Volatile: true, Gives: String, Call: func(*Env, []value.Value) value.Value {
	return value.OfString(uuid.NewString())
}}

func cypherFunctions() []*Function {
	return slices.Concat(cypherConversions(), cypherTextFunctions(), cypherMath(), []*Function{
		Labels, relationshipType, Properties, Nodes, Relationships, Relationships.as("rels"), Length,
		randomUUID,
		Unary("isEmpty", func(v value.Value) value.Value { return value.OfBool(size(v).Word() == 0) }),
		NullAware("nullIf", 2, 2, func(args []value.Value) value.Value {
			if Equal.Call(nil, args).IsTrue() {
				return value.Nil
			}
			return args[0].OrNull()
		}),
		Unary("reverse", func(v value.Value) value.Value {
			if v.Kind() == value.String {
				runes := []rune(v.Text())
				slices.Reverse(runes)
				return value.OfString(string(runes))
			}
			items := slices.Clone(ListOf(v))
			slices.Reverse(items)
			return value.OfList(items)
		}),
	})
}

// cypherConversions defines, for each target, the function that refuses other types, one that gives null for them, and
// one for a list.
func cypherConversions() (all []*Function) {
	add := func(name string, gives, from Type, convert func(value.Value) value.Value) {
		orNull := func(v value.Value) value.Value {
			if v.IsNull() || !from.Admits(TypeOfKind(v.Kind())) {
				return value.Nil
			}
			return convert(v)
		}
		refusing := Unary(name, convert)
		refusing.keeping(func(_ *Env, kind value.Kind) bool { return plainTypes[kind] == gives })
		refusing.Converts = map[Type]value.Kind{Integer: value.Int, Float: value.Float}[gives]
		all = append(all, checked(from, refusing).typed(gives), Unary(name+"OrNull", orNull).typed(gives),
			Unary(name+"List", func(list value.Value) value.Value { return Mapped(ListOf(list), orNull) }).typed(List, List))
	}
	toLong, toDouble := converting(value.TypeLong, true), converting(value.TypeDouble, true)
	add("toInteger", Integer, Number|String|Boolean|Temporal, func(v value.Value) value.Value {
		if v.Kind() == value.Bool {
			return value.OfInt(v.Word())
		} else if n, err := strconv.ParseInt(v.Text(), 10, 64); err == nil {
			return value.OfInt(n)
		}
		return toLong(v)
	})
	all = append(all, all[0].as("toInt")) // as before Neo4j 4
	add("toFloat", Float, Number|String, toDouble)
	add("toString", String, Number|String|Boolean|Temporal|Other, func(v value.Value) value.Value { return value.OfString(CypherText(v)) })
	add("toBoolean", Boolean, Boolean|String|Integer, func(v value.Value) value.Value {
		if v.Kind() != value.String {
			return value.OfBool(v.Word() != 0)
		} else if text := strings.ToLower(strings.TrimSpace(v.Text())); text == "true" || text == "false" {
			return value.OfBool(text == "true")
		}
		return value.Nil
	})
	return all
}

// CypherText is a value's text as openCypher has it: a time goes without seconds of zero, and has digits in threes.
func CypherText(v value.Value) string {
	text := v.String()
	colon := strings.IndexByte(text, ':')
	if !v.Kind().IsTemporal() || colon < 0 {
		return text
	}
	minutes, seconds, rest := text[:colon+3], text[colon+3:colon+6], text[colon+6:]
	if fraction, has := strings.CutPrefix(rest, "."); has {
		zone := strings.TrimLeft(fraction, "0123456789")
		digits := fraction[:len(fraction)-len(zone)]
		rest = "." + digits + "00"[:(9-len(digits))%3] + zone
	} else if seconds == ":00" {
		seconds = ""
	}
	return minutes + seconds + rest
}

func cypherTextFunctions() []*Function {
	trimmer := func(name string, trim func(string, func(rune) bool) string) *Function {
		return Strict(name, 1, 2, func(args []value.Value) value.Value {
			unwanted := unicode.IsSpace
			if len(args) == 2 {
				unwanted = func(r rune) bool { return strings.ContainsRune(TextOf(args[1]), r) }
			}
			return value.OfString(trim(TextOf(args[0]), unwanted))
		}).typed(String)
	}
	return []*Function{
		trimmer("ltrim", strings.TrimLeftFunc), trimmer("rtrim", strings.TrimRightFunc), trimmer("btrim", strings.TrimFunc),
		upper.as("upper"), lower.as("lower"), Size.as("char_length"), Size.as("character_length"),
		Strict("normalize", 1, 2, normalize),
	}
}

// normalForms are Unicode's, by name.
var normalForms = map[string]norm.Form{"NFC": norm.NFC, "NFD": norm.NFD, "NFKC": norm.NFKC, "NFKD": norm.NFKD}

// IsNormalized takes a value and a form's name. It is null for anything but text.
var IsNormalized = Strict("isNormalized", 2, 2, func(args []value.Value) value.Value {
	if args[0].Kind() != value.String {
		return value.Nil
	}
	return value.OfBool(normalize(args).Text() == args[0].Text())
}).typed(Boolean)

func normalize(args []value.Value) value.Value {
	form, known := norm.NFC, true
	if len(args) == 2 {
		form, known = normalForms[strings.ToUpper(TextOf(args[1]))]
	}
	if !known {
		Mismatch("NFC, NFD, NFKC or NFKD", args[1])
	}
	return value.OfString(form.String(TextOf(args[0])))
}

func cypherMath() []*Function {
	constant := func(name string, x float64) *Function {
		return NullAware(name, 0, 0, func([]value.Value) value.Value { return value.OfFloat(x) })
	}
	return []*Function{
		constant("pi", math.Pi), constant("e", math.E), OnFloat("ln", math.Log), OnFloat("ceiling", math.Ceil),
		OnFloat("asin", math.Asin), OnFloat("acos", math.Acos), OnFloat("atan", math.Atan),
		OnFloat("sinh", math.Sinh), OnFloat("cosh", math.Cosh), OnFloat("tanh", math.Tanh),
		OnFloat("coth", func(x float64) float64 { return 1 / math.Tanh(x) }),
		OnFloat("cot", func(x float64) float64 { return 1 / math.Tan(x) }),
		OnFloat("haversin", func(x float64) float64 { return (1 - math.Cos(x)) / 2 }),
		OnFloat("degrees", func(x float64) float64 { return x * 180 / math.Pi }),
		OnFloat("radians", func(x float64) float64 { return x / 180 * math.Pi }),
		Strict("atan2", 2, 2, func(args []value.Value) value.Value {
			return value.OfFloat(math.Atan2(FloatOf(args[0]), FloatOf(args[1])))
		}),
		Unary("isNaN", func(v value.Value) value.Value { return value.OfBool(math.IsNaN(FloatOf(v))) }),
		rounding(3),
	}
}

var roundings = map[string]func(d decimal.Decimal, places int32) decimal.Decimal{
	"HALF_UP": decimal.Decimal.Round, "HALF_EVEN": decimal.Decimal.RoundBank, "UP": decimal.Decimal.RoundUp,
	"DOWN": decimal.Decimal.RoundDown, "CEILING": decimal.Decimal.RoundCeil, "FLOOR": decimal.Decimal.RoundFloor,
	"HALF_DOWN": func(d decimal.Decimal, places int32) decimal.Decimal {
		if down := d.RoundDown(places); d.Sub(down).Abs().Equal(decimal.New(5, -places-1)) {
			return down
		}
		return d.Round(places)
	},
}

func rounding(mostArguments int) *Function {
	f := Strict("round", 1, mostArguments, round)
	f.OnFloat = nearestWhole
	return f
}

func nearestWhole(x float64) float64 { return math.Floor(x + 0.5) }

// roundPlainly rounds a number as it is written, half away from zero, and reports false if it has too many digits. A tie
// has so few that the float nearest to it is written as it, and all below and above that one lie on their own sides of it.
func roundPlainly(x float64, places int64) (float64, bool) {
	const mostPlaces, largest = 15, 1 << 36
	scale, size := math.Pow10(int(min(uint64(places), mostPlaces))), math.Abs(x)
	whole := math.Floor(size * scale)
	whole += float64(1 - int64(math.Float64bits(size-(whole+0.5)/scale)>>63)) // with no branch to guess
	if x < 0 && whole > 0 {
		whole = -whole
	}
	return whole / scale, uint64(places) <= mostPlaces && math.Abs(whole) < largest
}

// round takes a number, and perhaps the places to keep and the name of a way to round.
func round(args []value.Value) value.Value {
	if len(args) == 1 || !args[0].IsFinite() {
		return value.OfFloat(nearestWhole(FloatOf(args[0])))
	}
	if len(args) == 2 && args[0].Kind() == value.Float {
		if rounded, sure := roundPlainly(args[0].Float(), IntOf(args[1])); sure {
			return value.OfFloat(rounded)
		}
	}
	way := decimal.Decimal.Round
	if len(args) == 3 {
		if way = roundings[strings.ToUpper(TextOf(args[2]))]; way == nil {
			fault.Raise(fault.Query, "round() goes UP, DOWN, CEILING, FLOOR, HALF_UP, HALF_DOWN or HALF_EVEN, not %s", args[2].Quoted())
		}
	}
	const mostDigits = 400 // beyond those of any float
	return value.OfFloat(way(args[0].Decimal(), int32(max(-mostDigits, min(IntOf(args[1]), mostDigits)))).InexactFloat64())
}
