package query

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"arcadedb/core"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
)

func choose[T any](r *rand.Rand, among ...T) T { return among[r.IntN(len(among))] }

func forSeeds(t *testing.T, test func(t *testing.T, r *rand.Rand)) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) { test(t, rand.New(rand.NewPCG(uint64(seed), 6))) })
	}
}

func mapOf(pairs ...any) value.Value {
	var entries []value.Entry
	for i := 0; i < len(pairs); i += 2 {
		entries = append(entries, value.Entry{Key: pairs[i].(string), Value: pairs[i+1].(value.Value)})
	}
	return value.OfMap(entries)
}

// graph describes every node and relationship, without their identities.
func (f *fixture) graph() (lines []string) {
	const node = "[labels(%[1]s), %[1]s.id, %[1]s.x, %[1]s.y]"
	for _, text := range []string{"MATCH (a) RETURN " + fmt.Sprintf(node, "a"),
		"MATCH (a)-[r]->(b) RETURN " + fmt.Sprintf(node, "a") + ", type(r), r.x, r.y, " + fmt.Sprintf(node, "b")} {
		for _, row := range f.rows("cypher", text) {
			lines = append(lines, literal(row))
		}
	}
	slices.Sort(lines)
	return lines
}

// randomWrites returns clauses that read the map row, and whose outcome does not depend on the order of RIDs.
func randomWrites(r *rand.Rand) string {
	change := func(variable string) string {
		return fmt.Sprintf("SET %[1]s.%[2]s = "+choose(r, "row.c%.0[1]s", "coalesce(%[1]s.%[2]s, 0) + 1", "coalesce(%[1]s.x, 0) %% 7 + row.a"), variable, choose(r, "x", "y"))
	}
	merge := func(variable, pattern string) string {
		return "MERGE " + pattern + choose(r, "", "", " ON CREATE "+change(variable)) + choose(r, "", "", " ON MATCH "+change(variable)) +
			choose(r, "", "", " "+change(variable))
	}
	node := func(variable string) string {
		pattern := fmt.Sprintf("(%s:%s {id: row.%s})", variable, choose(r, "A", "B", "C"), variable)
		return choose(r, merge(variable, pattern), merge(variable, pattern), "WITH * MATCH "+pattern+choose(r, "", " "+change(variable)))
	}
	edge := fmt.Sprintf("(a)-[e:%s%s]->(b)", choose(r, "R", "S"), choose(r, "", " {y: row.c % 2}"))
	return strings.Join([]string{node("a"), node("b"), choose(r, merge("e", edge), "CREATE "+edge, "MERGE (a)-[:T]->(:D {id: row.c})", "MERGE (h:H) MERGE (h)-[:T]->(:A {id: row.b})",
		"SET a.y = b.x", "FOREACH (i IN range(1, row.c % 3) | MERGE (t:"+choose(r, "A", "D")+" {id: i}) MERGE (a)-[:S]->(t))")}, " ")
}

// A subquery must leave what its rows would, each as a statement of its own, however they are grouped to run.
func TestSubqueriesWriteRowByRow(t *testing.T) {
	forSeeds(t, func(t *testing.T, r *rand.Rand) {
		whole, single := newFixture(t, core.Options{}), newFixture(t, core.Options{})
		for round := range 30 {
			setup := ""
			if round%5 == 0 {
				setup = "MATCH (n) DETACH DELETE n"
			} else if round == 7 {
				setup = "CREATE INDEX FOR (n:A) ON (n.id)"
			} else if round == 21 {
				setup = "CREATE (:A:B {id: -1})"
			}
			for _, f := range []*fixture{whole, single} {
				if setup != "" {
					f.rows("cypher", setup)
				} else if round%3 == 0 {
					must(t, f.DB().Checkpoint())
				}
			}
			writes, rows, keys := randomWrites(r), make([]value.Value, r.IntN(300)), choose(r, 4, 40, 400)
			for i := range rows {
				rows[i] = mapOf("a", value.OfInt(r.IntN(keys)-1), "b", value.OfInt(r.IntN(keys)-1), "c", value.OfInt(r.IntN(9)))
				single.rows("cypher", "WITH $row AS row "+writes, mapOf("row", rows[i]))
			}
			text := "UNWIND $rows AS row " + fmt.Sprintf(choose(r, "CALL (row) { %s }", "CALL (row) { %s RETURN 1 AS one } RETURN count(*)",
				"CALL { WITH row %s } IN TRANSACTIONS OF 70 ROWS"), writes)
			whole.rows("cypher", text, mapOf("rows", value.OfList(rows)))
			if !slices.Equal(whole.graph(), single.graph()) {
				t.Fatalf("round %d: the graphs differ after\n%s", round, text)
			}
		}
	})
}

// Shortest paths must be the shortest of all the paths that a plain pattern lists.
func TestShortestPathsAgreeWithAllPaths(t *testing.T) {
	forSeeds(t, func(t *testing.T, r *rand.Rand) {
		f := newFixture(t, core.Options{})
		f.rows("cypher", "UNWIND range(0, 11) AS i CREATE (:N {id: i})")
		for range 18 {
			f.rows("cypher", fmt.Sprintf("MATCH (a {id: %d}), (b {id: %d}) CREATE (a)-[:R {w: %d}]->(b)", r.IntN(12), r.IntN(12), r.IntN(4)))
		}
		for range 12 {
			pattern := fmt.Sprintf("(a)-[*%s]-%s(b)", choose(r, "..5", "2..5", "..2"), choose(r, "", ">"))
			where := choose(r, "true", "all(e IN relationships(p) WHERE e.w > 0)", "none(n IN nodes(p) WHERE n.id = 3)", "length(p) > 2",
				"any(e IN relationships(p) WHERE e.w = a.id % 4)", "all(e IN relationships(p) WHERE e.w <> a.id % 4)")
			ends := choose(r, "MATCH (a), (b) WHERE a <> b WITH a, b ", "MATCH (b), (a) WHERE a <> b WITH a, b ORDER BY b.id ", "MATCH (a), (b) WHERE a <> b WITH a, b ORDER BY rand() ")
			const tail = " RETURN a.id, b.id, min(length(p)) AS length, %s AS paths ORDER BY a.id, b.id"
			want := show(f.rows("cypher", ends+"MATCH p = "+pattern+" WHERE "+where+" WITH a, b, collect(p) AS all, min(length(p)) AS least "+
				"UNWIND all AS p WITH * WHERE length(p) = least"+fmt.Sprintf(tail, "count(*)")), nil)
			text := ends + "MATCH p = allShortestPaths(" + pattern + ") WHERE " + where + fmt.Sprintf(tail, "count(DISTINCT p) * 2 - count(*)")
			if got := show(f.rows("cypher", text), nil); got != want {
				t.Fatalf("%s\n---- got\n%s\n---- want\n%s", text, got, want)
			}
		}
	})
}

// A key without an index must find what a scan does, through updates, deletions, checkpoints and rollbacks.
func TestKeysWithoutAnIndex(t *testing.T) {
	forSeeds(t, func(t *testing.T, r *rand.Rand) {
		f := newFixture(t, core.Options{})
		key := choose(r, "%s", "toString(%s)", "%s / 2.0")
		for range 25 {
			f.Begin()
			f.rows("cypher", fmt.Sprintf(choose(r, "UNWIND range(1, 200) AS i CREATE (:K {id: "+fmt.Sprintf(key, "(i * %d %% 500)")+"})",
				"MATCH (k:K) WHERE id(k) %% 5 = %d %% 5 SET k.id = "+fmt.Sprintf(key, "(id(k) %% 499)"), "MATCH (k:K) WHERE id(k) %% 9 = %d %% 9 DELETE k"), r.IntN(100)))
			const count = "UNWIND range(0, 500, 7) AS i WITH %s AS wanted MATCH (k%s) WHERE %s RETURN wanted, collect(id(k)) ORDER BY wanted"
			label, wanted := choose(r, ":K", ""), fmt.Sprintf(key, "i")
			got, want := f.rows("cypher", fmt.Sprintf(count, wanted, label, "k.id = wanted")), f.rows("cypher", fmt.Sprintf(count, wanted, label, "[k.id] = [wanted]"))
			if show(got, nil) != show(want, nil) {
				t.Fatalf("---- got\n%s\n---- want\n%s", show(got, nil), show(want, nil))
			}
			if r.IntN(4) == 0 {
				f.Rollback()
			} else if must(t, f.Commit()); r.IntN(2) == 0 {
				must(t, f.DB().Checkpoint())
			}
		}
	})
}

func TestKeysWithoutAnIndexBeyondTheMemoryLimit(t *testing.T) {
	if sizes.Batch < 1000 {
		t.Skip("the rows are too many for tiny chunks")
	}
	f := newFixture(t, core.Options{MemoryLimit: 16 << 20})
	for _, rows := range []int{150_000, 200_000} {
		f.rows("cypher", fmt.Sprintf("UNWIND range(1, 2 * %[1]d) AS i MERGE (:K {id: toString(i %% %[1]d)})", rows))
		if got := f.rows("cypher", "MATCH (k:K) RETURN count(*) AS n")[0].Get("n").Word(); got != int64(rows) {
			t.Fatalf("%d nodes for %d keys", got, rows)
		}
	}
}

// The far end of a vertex with many edges is found by its key, which must give what following all the edges does.
func TestKeyedEndsOfAHub(t *testing.T) {
	forSeeds(t, func(t *testing.T, r *rand.Rand) {
		f := newFixture(t, core.Options{})
		f.rows("cypher", "CREATE (h:H) WITH h UNWIND range(1, 900) AS i CREATE (n:N {id: i % 300, g: i % 2}) "+
			"FOREACH (j IN range(1, i % 3) | CREATE (h)-[:R]->(n)) FOREACH (j IN range(4, i % 5) | CREATE (n)-[:R]->(h))")
		for round := range 8 {
			if round == 4 {
				f.rows("cypher", "CREATE INDEX FOR (n:N) ON (n.id)")
			}
			text := "MATCH (h:H) UNWIND range(0, 320, 7) AS i MATCH (h)" + choose(r, "-[e]->", "<-[e]-", "-[e]-") + choose(r, "(n)", "(n:N)") +
				" WHERE %s RETURN i, id(n), id(e) ORDER BY i, id(n), id(e)"
			key := choose(r, "id", "g")
			if got, want := f.rows("cypher", fmt.Sprintf(text, "n."+key+" = i")), f.rows("cypher", fmt.Sprintf(text, "[n."+key+"] = [i]")); show(got, nil) != show(want, nil) || len(got) == 0 {
				t.Fatalf("%s: %d rows, and %d without the key %s", text, len(got), len(want), key)
			}
		}
	})
}
