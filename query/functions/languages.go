package functions

import (
	"maps"
	"math"
	"slices"
	"time"

	"arcadedb/core/value"
)

// Language is what one query language can call.
type Language struct {
	Operators, Functions, Methods Registry
	Aggregates                    map[string]*Aggregate
}

func sharedFunctions() Registry {
	return Registry{}.with(mathFunctions()...).with(textFunctions()...).with(Coalesce, Keys)
}

func clock(name string, at func(time.Time) value.Value) *Function {
	return &Function{Name: name, Volatile: true, Call: func(*Env, []value.Value) value.Value { return at(time.Now()) }}
}

// Version is the release of ArcadeDB whose SQL this is.
const Version = "26.10.2"

// SQL is ArcadeDB's SQL.
var SQL = func() *Language {
	aggregates := sqlAggregates()
	methods := Registry{}.with(slices.Concat(graphFunctions(), sqlTextMethods(), sqlCollectionMethods(), sqlConversions(), sqlTimeMethods())...)
	return &Language{
		Operators: Registry{}.with(sqlOperators()...), Methods: methods.with(transform(methods)), Aggregates: aggregates,
		Functions: sharedFunctions().with(slices.Concat(
			inlineForms(aggregates), sqlMath(), sqlTextFunctions(), sqlCollectionFunctions(), sqlTimeFunctions(), routeFunctions(),
		)...).with(
			randomUUID.as("uuid"), NullAware("version", 0, 0, func([]value.Value) value.Value { return value.OfString(Version) }),
			Unary("cypherRID", func(v value.Value) value.Value {
				if v = Coerce(v, value.Int); IntOf(v) < 0 {
					Mismatch("an id that is not negative", v)
				}
				return value.OfLink(value.RID(IntOf(v)))
			}),
		),
	}
}()

// borrowing adds the functions and aggregates of another language whose names this one lacks.
func (l *Language) borrowing(other *Language) *Language {
	lacks := func(name string) bool { return l.Functions[name] == nil && l.Aggregates[name] == nil }
	for _, name := range slices.Concat(slices.Collect(maps.Keys(other.Functions)), slices.Collect(maps.Keys(other.Aggregates))) {
		if !lacks(name) {
			continue
		}
		if f := other.Functions[name]; f != nil {
			l.Functions[name] = f
		}
		if a := other.Aggregates[name]; a != nil {
			l.Aggregates[name] = a
		}
	}
	return l
}

// Cypher is openCypher.
var Cypher = (&Language{
	Operators: Registry{}.with(comparisons(false)...).with(
		Not, IsNull, IsNotNull, operator('*'), operator('%'), Negate,
		Strict("||", 2, 2, func(args []value.Value) value.Value { return concatenate(args[0], args[1]) }),
		cypherPlus(), operator('-'), operator('/'), power.as("^"), CypherIn,
		textTest("STARTS WITH", startingWith), textTest("ENDS WITH", endingWith),
		textTest("CONTAINS", containing), textTest("=~", wholeMatch),
		Strict("XOR", 2, 2, func(args []value.Value) value.Value {
			return value.OfBool(Truth(args[0]).IsTrue() != Truth(args[1]).IsTrue())
		}).typed(Boolean, Boolean, Boolean),
	),
	Functions: sharedFunctions().with(
		Size, Range, upper, lower, substring, Source.as("startNode").typed(Node, Relationship), Target.as("endNode").typed(Node, Relationship),
		Unary("head", firstItem), Unary("last", lastItem),
		Unary("tail", func(v value.Value) value.Value { return value.OfList(ListOf(v)[min(1, len(v.List())):]) }),
		ID, ElementID, ValueType,
		clock("timestamp", func(now time.Time) value.Value { return value.OfInt(now.UnixMilli()) }),
	).with(temporalFunctions()...).with(cypherFunctions()...),
	Aggregates: map[string]*Aggregate{
		"count": Count, "sum": Sum, "avg": Average, "min": Min, "max": Max, "collect": Collect, "stdev": variance("stdev", 1, math.Sqrt),
		"stdevp": variance("stdev", 0, math.Sqrt), "percentilecont": percentile("percentileCont", true), "percentiledisc": percentile("percentileDisc", false),
	},
}).borrowing(SQL)
