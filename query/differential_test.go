package query

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"arcadedb/core"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

var seeds = flag.Int("seeds", 2, "how many seeds the random workloads run")

// canonical returns a row as text, without what a plan is free to choose: which of 1 and 1.0 stands for both,
// the order in which a list was collected, and the rounding that follows from that order.
func canonical(cells []value.Value) string {
	texts := make([]string, len(cells))
	for i, v := range cells {
		switch {
		case v.Kind() == value.List:
			texts[i] = "[" + canonical(slices.SortedFunc(slices.Values(v.List()), value.Order)) + "]"
		case v.Kind().IsNumber():
			texts[i] = fmt.Sprintf("%.10g", v.Float()+0) // -0 + 0 is 0
		default:
			texts[i] = v.Quoted()
		}
	}
	return strings.Join(texts, " | ")
}

func requireSame(t *testing.T, context string, got, want []string) {
	t.Helper()
	if slices.Equal(got, want) {
		return
	}
	at := 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	t.Fatalf("%s\ngot %d rows and want %d; from row %d\ngot  %.300q\nwant %.300q",
		context, len(got), len(want), at, got[at:min(at+3, len(got))], want[at:min(at+3, len(want))])
}

// TestRandomQueries compares the engine with nested loops: with and without indexes, on one thread and on four,
// with parameters and with literals.
func TestRandomQueries(t *testing.T) {
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			m := newModel(seed)
			var databases [2][2]*fixture
			for i, schema := range []string{modelSchema, modelSchema + ";" + modelIndexes} {
				for j, threads := range []int{1, 4} {
					databases[i][j] = newFixture(t, core.Options{Threads: threads})
					databases[i][j].rows("sqlscript", schema)
					for _, step := range m.history {
						step(databases[i][j])
					}
				}
			}
			for range 120 {
				checkRandomQuery(t, m, databases)
			}
		})
	}
}

func checkRandomQuery(t *testing.T, m *model, databases [2][2]*fixture) {
	g, language := &generator{model: m, language: functions.SQL}, "sql"
	if g.cypher = m.oneIn(2); g.cypher {
		g.language, language = functions.Cypher, "cypher"
	}
	text, table, ordered := g.query()
	// Groups that spill are promised no order, and with tiny sizes any may.
	sameOrder := ordered || !g.grouped || sizes.MostOperatorBytes > 1<<20
	var want []string
	for _, cells := range table {
		want = append(want, canonical(cells))
	}
	if !ordered {
		slices.Sort(want)
	}
	arguments := value.OfMap(g.arguments)
	answer := func(f *fixture, text string) (rows []string) {
		for _, row := range f.rows(language, text, arguments) {
			var cells []value.Value
			for _, entry := range row.Map() {
				cells = append(cells, entry.Value)
			}
			rows = append(rows, canonical(cells))
		}
		return rows
	}
	for indexed, pair := range databases {
		for _, text := range []string{text, g.inlined(text)} {
			context := fmt.Sprintf("%s\n%s, indexed: %d", text, literal(arguments), indexed)
			one, four := answer(pair[0], text), answer(pair[1], text)
			if sameOrder {
				requireSame(t, context+", four threads against one", four, one)
			}
			for _, got := range [][]string{one, four} {
				if !ordered {
					slices.Sort(got)
				}
				requireSame(t, context, got, want)
			}
		}
	}
}
