package query

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"arcadedb/core"
	"arcadedb/core/chrono"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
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

// TestBatchesGiveWhatSingleRowsDo is for the expressions that a batch works out for all its rows, and one row lazily.
func TestBatchesGiveWhatSingleRowsDo(t *testing.T) {
	f := newFixture(t, core.Options{})
	for _, text := range []string{"x < 2 OR y = 2 OR x IS NULL", "(x >= 0 AND x <= 2) OR y < x", "x > 0 AND (y > 0 OR 1 / y > 0)",
		"CASE WHEN x < 2 THEN 'a' WHEN y = x OR x IS NULL THEN 2 END", "CASE WHEN x > y THEN x WHEN x = y THEN 0 ELSE y END",
		"CASE WHEN x = x OR x IS NULL THEN 1 ELSE $absent END", "x.year", "x.hour", "datetime({epochMillis: x})", "datetime({epochSeconds: x}).day"} {
		answer := func(rows ...value.Value) (got []string, err error) {
			found, err := f.try(t.Context(), "cypher", "UNWIND $rows AS row WITH row.x AS x, row.y AS y RETURN "+text+" AS r",
				value.OfMap([]value.Entry{{Key: "rows", Value: value.OfList(rows)}}))
			for _, row := range found {
				got = append(got, literal(row.Get("r")))
			}
			return got, err
		}
		for _, xs := range edgeValues() {
			for _, ys := range edgeValues() {
				var rows []value.Value
				var want []string
				for _, x := range xs {
					for _, y := range ys {
						row := value.OfMap([]value.Entry{{Key: "x", Value: x}, {Key: "y", Value: y}})
						if one, err := answer(row); err == nil {
							rows, want = append(rows, row), append(want, one...)
						}
					}
				}
				if got, err := answer(slices.Repeat(rows, 16)...); err != nil || !slices.Equal(got, slices.Repeat(want, 16)) {
					t.Fatalf("%s of %s\ngot  %v, %v\nwant %v", text, literal(value.OfList(rows)), got, err, want)
				}
			}
		}
	}
}

func TestShortcutsOfFunctionsAgreeWithTheLongWay(t *testing.T) {
	f := newFixture(t, core.Options{})
	for _, text := range []string{
		"UNWIND range(-3000, 3000) AS i UNWIND [0, 1, 2, 5] AS places WITH i / 1000.0 AS near, i * 7919.005 AS far, places " +
			"UNWIND [near, far, near / 1e3, near + 1e-16, near - 1e-16] AS x WITH x, places WHERE toString(round(x, places)) <> toString(round(x, places, 'HALF_UP'))",
		"UNWIND [0, -1, 1, 999, -86400001, 1700000000123, 4611686018427, 4611686018427388, 99999999999999] AS x WITH x, {epochMillis: x} AS m, {epochSeconds: x} AS s " +
			"WHERE toString(datetime({epochMillis: x})) <> toString(datetime(m)) OR toString(datetime({epochSeconds: x})) <> toString(datetime(s))",
		"UNWIND range(-400, 400) AS i WITH datetime({epochMillis: i * 4000000123, timezone: '-09:30'}) AS d UNWIND [d, localdatetime(d), date(d)] AS x " +
			"WITH x WHERE [x.year, x.month, x.day] <> [part IN split(left(toString(x), 10), '-') | toInteger(part)]",
	} {
		if rows := f.rows("cypher", text+" RETURN x"); len(rows) > 0 {
			t.Errorf("%s\ndiffers for %s", text, literal(rows[0]))
		}
	}
}

// TestStatistics compares those that are computed as rows come, or by partial sorting, with their definitions.
func TestStatistics(t *testing.T) {
	f, random := newFixture(t, core.Options{Threads: 3}), rand.New(rand.NewPCG(5, 6))
	const groups = 5
	columns := map[string]func() value.Value{
		"few":    func() value.Value { return value.OfInt(random.IntN(4)) },
		"huge":   func() value.Value { return value.OfInt(int64(random.Uint64())) },
		"offset": func() value.Value { return value.OfFloat(1e9 + random.NormFloat64()) },
		"signed": func() value.Value {
			return []value.Value{value.Nil, value.OfFloat(random.NormFloat64())}[random.IntN(2)]
		},
		"mixed": func() value.Value {
			return []value.Value{value.OfInt(random.IntN(9)), value.OfFloat(random.Float64())}[random.IntN(2)]
		},
	}
	var rows []value.Value
	for i := range 3 * sizes.Batch {
		row := []value.Entry{{Key: "all", Value: value.OfInt(0)}, {Key: "spread", Value: value.OfInt(i % groups)}, {Key: "runs", Value: value.OfInt(i * groups / (3 * sizes.Batch))}}
		for _, name := range slices.Sorted(maps.Keys(columns)) {
			row = append(row, value.Entry{Key: name, Value: columns[name]()})
		}
		rows = append(rows, value.OfMap(row))
	}
	f.rows("cypher", "UNWIND $rows AS row CREATE (r:R) SET r = row", value.OfMap([]value.Entry{{Key: "rows", Value: value.OfList(rows)}}))
	for _, c := range []struct {
		language, name string
		share          float64
	}{{"sql", "stddev", -1}, {"sql", "variancep", -1}, {"sql", "median", -1}, {"sql", "percentile", 0.9}, {"cypher", "stdev", -1},
		{"cypher", "percentilecont", 0.25}, {"cypher", "percentiledisc", 1}, {"cypher", "percentiledisc", 0}} {
		definition, form, second := functions.SQL.Aggregates[c.name], "SELECT `%s` AS k, %s(%s%s) AS r FROM R GROUP BY k", ""
		if c.language == "cypher" {
			definition, form = functions.Cypher.Aggregates[c.name], "MATCH (r:R) RETURN r.`%s` AS k, %s(r.%s%s) AS r"
		}
		if c.share >= 0 {
			second = fmt.Sprintf(", %.2f", c.share)
		}
		for name := range columns {
			for _, key := range []string{"all", "spread", "runs"} {
				text := fmt.Sprintf(form, key, c.name, name, second)
				for _, found := range f.rows(c.language, text) {
					var values []value.Value
					for _, row := range rows {
						if v := row.Get(name); !v.IsNull() && value.Equal(row.Get(key), found.Get("k")) && c.share >= 0 {
							values = append(values, value.OfList([]value.Value{v, value.OfFloat(c.share)}))
						} else if !v.IsNull() && value.Equal(row.Get(key), found.Get("k")) {
							values = append(values, v)
						}
					}
					got, want := found.Get("r"), definition.Reduce(values)
					if literal(got) != literal(want) && (definition.OfSquares == nil || !(math.Abs(got.Float()/want.Float()-1) < 1e-6)) {
						t.Fatalf("%s gives %s, not %s", text, literal(got), literal(want))
					}
				}
			}
		}
	}
}

func TestGroupingTextsOfAnyLength(t *testing.T) {
	f := newFixture(t, core.Options{Threads: 3})
	short := []value.Value{value.OfString("a"), value.Nil, value.OfString(""), value.OfString("12345678"), value.OfString("12345679"), value.OfString("1234567")}
	for i, late := range []value.Value{value.OfString("b"), value.OfString("a\x00"), value.OfString("1234567\x07"), value.OfString("123456789"), value.OfInt(0)} {
		var keys []value.Value
		for n := range 3 * sizes.GroupRows { // too many for a dictionary
			keys = append(keys, value.OfString(fmt.Sprint("k", n%(2*sizes.GroupRows))))
		}
		given := value.OfMap([]value.Entry{{Key: "keys", Value: value.OfList(slices.Concat(short, keys, short, []value.Value{late, late}, short))}})
		f.rows("cypher", fmt.Sprintf("UNWIND $keys AS k CREATE (:T%d {k: k})", i), given)
		for _, source := range []string{"UNWIND $keys AS k", fmt.Sprintf("MATCH (t:T%d) WITH t.k AS k", i)} {
			got := show(f.try(t.Context(), "cypher", source+" WITH k, count(*) AS n RETURN n, count(*) AS keys ORDER BY n", given))
			want := show(f.try(t.Context(), "cypher", fmt.Sprintf("UNWIND [[1, %d], [2, %[1]d + 1], [3, 6]] AS row RETURN row[0] AS n, row[1] AS keys", sizes.GroupRows)))
			if got != want {
				t.Errorf("%s, with %s: got %s, not %s", source, literal(late), got, want)
			}
		}
	}
}
