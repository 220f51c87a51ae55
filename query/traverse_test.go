package query

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"sync"
	"testing"

	"arcadedb/core"
	"arcadedb/core/value"
)

// randomGraph returns the targets of each vertex's edges, in the order of those.
func randomGraph(f *fixture, r *rand.Rand, vertices, edges int) [][]int {
	f.rows("sqlscript", "CREATE VERTEX TYPE V; CREATE EDGE TYPE E")
	f.rows("cypher", "UNWIND range(0, $n - 1) AS id CREATE (:V {id: id})", value.OfMap([]value.Entry{{Key: "n", Value: value.OfInt(vertices)}}))
	out := make([][]int, vertices)
	f.Begin()
	for range edges {
		from, to := r.IntN(vertices), r.IntN(vertices)
		out[from] = append(out[from], to)
		f.rows("sql", fmt.Sprintf("CREATE EDGE E FROM #1:%d TO #1:%d", from, to))
	}
	must(f.t, f.Commit())
	return out
}

// traversed returns "id@depth" for each vertex, in the order of a plain search that takes from a stack or a queue.
func traversed(out [][]int, stack bool, passes func(id, depth int) bool) (order []string) {
	type reached struct{ id, depth int }
	seen, waiting := map[int]bool{0: true}, []reached{{0, 0}}
	for len(waiting) > 0 {
		at := waiting[0]
		waiting, order = waiting[1:], append(order, fmt.Sprint(at.id, "@", at.depth))
		var children []reached
		for _, to := range out[at.id] {
			if !seen[to] && passes(to, at.depth+1) {
				seen[to], children = true, append(children, reached{to, at.depth + 1})
			}
		}
		if stack {
			waiting = append(children, waiting...)
		} else {
			waiting = append(waiting, children...)
		}
	}
	return order
}

func counts(texts []string) map[string]int {
	all := map[string]int{}
	for _, text := range texts {
		all[text]++
	}
	return all
}

func TestTraversalsAgreeWithAModel(t *testing.T) {
	for seed, size := range []int{5, 40, 300, 6000} {
		f := newFixture(t, core.Options{})
		out := randomGraph(f, rand.New(rand.NewPCG(uint64(seed), 1)), size, 3*size)
		run := func(text string) (rows []string) {
			for _, row := range f.rows("sql", text) {
				rows = append(rows, fmt.Sprint(row.Get("id").Word(), "@", row.Get("depth").Word()))
			}
			return rows
		}
		for clauses, want := range map[string][]string{
			"":                                  traversed(out, true, func(int, int) bool { return true }),
			"WHILE id % 5 <> 1":                 traversed(out, true, func(id, _ int) bool { return id%5 != 1 }),
			"STRATEGY BREADTH_FIRST":            traversed(out, false, func(int, int) bool { return true }),
			"MAXDEPTH 6 STRATEGY BREADTH_FIRST": traversed(out, false, func(_, depth int) bool { return depth <= 6 }),
		} {
			if got := run("SELECT id, $depth AS depth FROM (TRAVERSE out() FROM #1:0 " + clauses + ")"); fmt.Sprint(got) != fmt.Sprint(want) {
				t.Fatalf("%d vertices, %q: got %.200v, want %.200v", size, clauses, got, want)
			}
		}
		want := counts(traversed(out, false, func(id, depth int) bool { return depth < 8 && (id+depth)%7 != 1 }))
		if got := run("SELECT id, $depth AS depth FROM (TRAVERSE out() FROM #1:0 WHILE $depth < 8 AND (id + $depth) % 7 <> 1)"); !maps.Equal(counts(got), want) {
			t.Fatalf("%d vertices, bounded by a condition: got %d rows, want %d", size, len(got), len(want))
		}
		var walks []string
		var walk func(start, at, depth int)
		walk = func(start, at, depth int) {
			walks = append(walks, fmt.Sprint(start*size+at, "@", depth))
			for i := 0; depth < 3 && (at+start)%4 != 1 && i < len(out[at]); i++ {
				walk(start, out[at][i], depth+1)
			}
		}
		for start := range out {
			walk(start, start, 0)
		}
		got := run(fmt.Sprintf("MATCH {type: V, as: a}.out(){as: b, maxDepth: 3, while: ((id + $matched.a.id) %% 4 <> 1), pathAlias: p} "+
			"RETURN a.id * %d + b.id AS id, p.size() AS depth", size))
		if !maps.Equal(counts(got), counts(walks)) {
			t.Fatalf("%d vertices: got %d walks, want %d", size, len(got), len(walks))
		}
	}
}

func TestRetriedScriptsLoseNoUpdate(t *testing.T) {
	const threads, rounds = 4, 50
	for _, script := range []string{
		"BEGIN; UPDATE Tally SET n = ifnull(n, 0) + 1 UPSERT WHERE id = ?; SLEEP 0; COMMIT RETRY 10000",
		"BEGIN; LOCK TYPE Tally; UPDATE Tally SET n = ifnull(n, 0) + 1 UPSERT WHERE id = ?; SLEEP 0; COMMIT",
	} {
		f := newFixture(t, core.Options{})
		f.rows("sqlscript", "CREATE DOCUMENT TYPE Tally; CREATE PROPERTY Tally.id LONG; CREATE INDEX ON Tally (id) UNIQUE")
		var group sync.WaitGroup
		for range threads {
			group.Go(func() {
				own := &fixture{Session: f.engine.NewSession(), t: t}
				for round := range rounds {
					if _, err := own.try(context.Background(), "sqlscript", script, value.OfInt(round/10)); err != nil {
						t.Error(err)
					}
				}
			})
		}
		group.Wait()
		if got := f.rows("sql", "SELECT count(*) AS keys, sum(n) AS n FROM Tally")[0]; got.Get("keys").Word() != rounds/10 || got.Get("n").Word() != threads*rounds {
			t.Errorf("%s\ngot %s", script, got)
		}
	}
}
