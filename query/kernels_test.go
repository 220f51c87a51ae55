package query

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"arcadedb/core"
	"arcadedb/core/chrono"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// edgeValues returns lists of one kind each, as kernels need, with the values at which they tend to go wrong.
func edgeValues() [][]value.Value {
	return [][]value.Value{
		{value.OfInt(0), value.OfInt(-1), value.OfInt(2), value.OfInt(1<<53 + 1)},
		{value.OfInt(math.MaxInt64), value.OfInt(math.MinInt64), value.OfInt(86_400_000)},
		{value.OfFloat(4.1), value.OfFloat(math.NaN()), value.OfFloat(math.Copysign(0, -1)), value.OfFloat(1 << 53), value.OfFloat(math.Inf(-1))},
		{value.OfFloat32(4.1), value.OfFloat32(2), value.OfFloat32(float32(math.NaN()))},
		{value.OfString("2"), value.OfString("4.1"), value.OfString("true"), value.OfString("1970-01-02"), value.OfString("#1:0")},
		{value.OfBool(false), value.OfBool(true)},
		{value.OfWord(value.Date, 1), value.OfWord(value.Date, -1)},
		{value.OfWord(value.DateTime, 86_400_000_000), value.OfWord(value.DateTime, 1)},
		{value.OfZoned(1, 3600), value.OfMoment(chrono.OfInstant(0, 1001, chrono.Zone{})), value.OfWord(value.Date, 365e9)},
		{value.OfLink(value.NewRID(1, 0)), value.OfLink(value.NewRID(2, 5))},
		{value.OfInt(2), value.Nil, value.OfInt(3)},
		{value.OfInt(7), value.OfInt(-7), value.OfInt(1), value.OfInt(-1 << 32), value.OfInt(1 << 31)},
		{value.OfFloat(2), value.Nil, value.OfFloat(math.Copysign(0, -1)), value.OfFloat(-2.5)},
		{value.OfString("2%"), value.Nil, value.OfString("")},
	}
}

// TestKernels checks that an operator on a column and a constant, or on two columns, gives what its definition does.
// IN is compared with the definition called afresh for each value, which never hashes.
func TestKernels(t *testing.T) {
	f := newFixture(t, core.Options{})
	for name, language := range map[string]*functions.Language{"sql": functions.SQL, "cypher": functions.Cypher} {
		form := map[string]string{"sql": "SELECT %s AS r FROM (SELECT $xs AS x, $y AS y UNWIND x)", "cypher": "UNWIND $xs AS x WITH x, [$y, x][0] AS y RETURN %s AS r"}[name]
		for _, operator := range []string{"=", "<>", "<", "<=", ">", ">=", "+", "-", "*", "/", "%", "in", "like", "contains", "starts with"} {
			if language.Operators[operator] == nil {
				continue
			}
			others := slices.Concat(edgeValues()...)
			if operator == "in" {
				others = nil
				for _, list := range edgeValues() {
					others = append(others, value.OfList(list))
				}
			}
			for _, xs := range edgeValues() {
				xs = slices.Repeat(xs, 16) // enough for the kernels that build a table
				for _, y := range others {
					var want []string
					failure := fault.Try(func() {
						for _, x := range xs {
							want = append(want, literal(language.Operators[operator].Call(quietEnv, []value.Value{x, y})))
						}
					})
					arguments := value.OfMap([]value.Entry{{Key: "xs", Value: value.OfList(xs)}, {Key: "y", Value: y}})
					for _, operand := range []string{"$y", "y"} {
						text := fmt.Sprintf(form, "x "+operator+" "+operand)
						rows, err := f.try(t.Context(), name, text, arguments)
						var got []string
						for _, row := range rows {
							got = append(got, literal(row.Get("r")))
						}
						if (err == nil) != (failure == nil) || err == nil && !slices.Equal(got, want) {
							t.Fatalf("%s\n%s\ngot  %v, %v\nwant %v, %v", text, literal(arguments), got, err, want, failure)
						}
					}
				}
			}
		}
	}
}

// TestFunctionKernels does the same for functions of one column.
func TestFunctionKernels(t *testing.T) {
	f, cypher := newFixture(t, core.Options{}), functions.Cypher
	for text, fn := range map[string]*functions.Function{"-x": functions.Negate, "NOT x": functions.Not, "abs(x)": functions.Abs,
		"floor(x)": cypher.Functions["floor"], "round(x)": cypher.Functions["round"], "sqrt(x)": cypher.Functions["sqrt"],
		"toInteger(x)": cypher.Functions["tointeger"], "toFloat(x)": cypher.Functions["tofloat"]} {
		for _, xs := range edgeValues() {
			var want, got []string
			failure := fault.Try(func() {
				for _, x := range xs {
					want = append(want, literal(fn.Call(quietEnv, []value.Value{x})))
				}
			})
			rows, err := f.try(t.Context(), "cypher", "UNWIND $xs AS x RETURN "+text+" AS r", value.OfMap([]value.Entry{{Key: "xs", Value: value.OfList(xs)}}))
			for _, row := range rows {
				got = append(got, literal(row.Get("r")))
			}
			if (err == nil) != (failure == nil) || err == nil && !slices.Equal(got, want) {
				t.Fatalf("%s of %s\ngot  %v, %v\nwant %v, %v", text, literal(value.OfList(xs)), got, err, want, failure)
			}
		}
	}
}

// quietEnv is enough for the operators, which only warn.
var quietEnv = &functions.Env{Warn: func(string, ...any) {}}
