package functions

import (
	"math"
	"slices"
	"strings"
	"time"

	"arcadedb/core/value"
)

// Language is what one query language can call.
type Language struct {
	Operators, Functions, Methods Registry
	Aggregates                    map[string]*Aggregate
}

func sharedOperators() Registry {
	return Registry{}.with(Not, IsNull, IsNotNull, operator('*'), operator('%'), Unary("NEGATE", negate))
}

func sharedFunctions() Registry {
	return Registry{}.with(mathFunctions()...).with(textFunctions()...).with(Coalesce, Keys, Unary("last", lastItem))
}

func clock(name string, at func(time.Time) value.Value) *Function {
	return &Function{Name: name, Volatile: true, Call: func(*Env, []value.Value) value.Value { return at(time.Now()) }}
}

// SQL is ArcadeDB's SQL.
var SQL = &Language{
	Operators: sharedOperators().with(comparisons(true)...).with(
		NullAware("||", 2, 2, func(args []value.Value) value.Value {
			if args[0].IsNull() || args[1].IsNull() {
				return Coalesce.Call(nil, args)
			}
			return concatenate(args[0], args[1])
		}),
		sqlAdditive('+'), sqlAdditive('-'), Divide, SQLIn,
		textTest("LIKE", like), textTest("ILIKE", likeIgnoringCase), textTest("MATCHES", wholeMatch),
		textTest("CONTAINSTEXT", by(strings.Contains)),
		containment("CONTAINS", true), containment("CONTAINSALL", true), containment("CONTAINSANY", false),
		NullAware("<=>", 2, 2, func(args []value.Value) value.Value { return value.OfBool(value.Equal(args[0], args[1])) }),
		NullAware("IS DEFINED", 1, 1, func(args []value.Value) value.Value { return value.OfBool(args[0].Kind() != value.Absent) }),
		Strict("CONTAINSKEY", 2, 2, func(args []value.Value) value.Value {
			return value.OfBool(args[0].Get(args[1].String()).Kind() != value.Absent)
		}),
		Strict("CONTAINSVALUE", 2, 2, func(args []value.Value) value.Value {
			return value.OfBool(slices.ContainsFunc(args[0].Map(), func(e value.Entry) bool { return value.Equal(e.Value, args[1]) }))
		}),
	),
	Functions: sharedFunctions().with(
		MakeList, MakeMap, across(Min), across(Max), across(Sum), across(Average), Unary("first", firstItem),
		NullAware("ifnull", 2, 2, func(args []value.Value) value.Value { return Coalesce.Call(nil, args) }),
		NullAware("unionAll", 1, -1, func(args []value.Value) value.Value { return value.OfList(flattened(args)) }),
		conversion("date", value.TypeDateTime),
		Unary("sqrt", func(v value.Value) value.Value {
			if FloatOf(v) < 0 {
				return value.Nil
			}
			return value.OfFloat(math.Sqrt(v.Float()))
		}),
		clock("sysdate", func(now time.Time) value.Value { return value.OfWord(value.DateTime, now.UnixMicro()) }),
	),
	Methods: Registry{}.with(textFunctions()...).with(graphFunctions()...).with(
		Keys, upper.as("toUpperCase"), lower.as("toLowerCase"), substring(false), Size.as("length"),
		Unary("first", firstItem), Unary("last", lastItem),
		NullAware("size", 1, 1, func(args []value.Value) value.Value {
			if kind := args[0].Kind(); kind == value.String || kind == value.Map {
				return size(args[0])
			}
			return value.OfInt(len(Items(args[0])))
		}),
		Unary("sort", func(v value.Value) value.Value {
			return value.OfList(slices.SortedFunc(slices.Values(Items(v)), value.Order))
		}),
		Unary("asSet", func(v value.Value) value.Value { return value.OfList(Unique(Items(v))) }),
		Unary("asList", func(v value.Value) value.Value { return value.OfList(Items(v)) }),
		Unary("asString", func(v value.Value) value.Value { return value.OfString(v.String()) }),
		conversion("asInteger", value.TypeInteger), conversion("asLong", value.TypeLong),
		conversion("asFloat", value.TypeFloat), conversion("asDouble", value.TypeDouble),
		conversion("asDecimal", value.TypeDecimal), conversion("asBoolean", value.TypeBoolean),
		conversion("asDate", value.TypeDate), conversion("asDateTime", value.TypeDateTime),
	),
	Aggregates: map[string]*Aggregate{
		"count": Count, "sum": Sum, "avg": Average, "min": Min, "max": Max, "median": median, "stddev": deviation(1), "list": Collect,
		"set": {Name: "set", Reduce: func(values []value.Value) value.Value {
			return value.OfList(slices.SortedFunc(slices.Values(Unique(flattened(values))), value.Order))
		}},
	},
}

// Cypher is openCypher.
var Cypher = &Language{
	Operators: sharedOperators().with(comparisons(false)...).with(
		Strict("||", 2, 2, func(args []value.Value) value.Value { return concatenate(args[0], args[1]) }),
		cypherPlus(), operator('-'), operator('/'), power.as("^"), CypherIn,
		textTest("STARTS WITH", by(strings.HasPrefix)), textTest("ENDS WITH", by(strings.HasSuffix)),
		textTest("CONTAINS", by(strings.Contains)), textTest("=~", wholeMatch),
		Strict("XOR", 2, 2, func(args []value.Value) value.Value {
			return value.OfBool(Truth(args[0]).IsTrue() != Truth(args[1]).IsTrue())
		}).typed(Boolean, Boolean, Boolean),
	),
	Functions: sharedFunctions().with(
		Size, Range, upper, lower, substring(true), Source.as("startNode").typed(Node, Relationship), Target.as("endNode").typed(Node, Relationship),
		Unary("head", firstItem),
		Unary("tail", func(v value.Value) value.Value { return value.OfList(ListOf(v)[min(1, len(v.List())):]) }),
		ID, ElementID, ValueType,
		clock("timestamp", func(now time.Time) value.Value { return value.OfInt(now.UnixMilli()) }),
	).with(temporalFunctions()...).with(cypherFunctions()...),
	Aggregates: map[string]*Aggregate{
		"count": Count, "sum": Sum, "avg": Average, "min": Min, "max": Max, "collect": Collect, "stdev": deviation(1),
		"stdevp": deviation(0), "percentilecont": percentile("percentileCont", true), "percentiledisc": percentile("percentileDisc", false),
	},
}
