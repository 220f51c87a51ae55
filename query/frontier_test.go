package query

import (
	"fmt"
	"testing"

	"arcadedb/core"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
)

// A pattern from one vertex is split between threads at the step where it has grown large, however unevenly that is.
func TestPatternsFromOneVertexGiveTheSameRowsOnAnyThreads(t *testing.T) {
	const vertices = sizes.Batch / 2
	answers := map[string]string{}
	for _, threads := range []int{1, 2, 5} {
		f := newFixture(t, core.Options{Threads: threads})
		size := value.OfMap([]value.Entry{{Key: "n", Value: value.OfInt(vertices)}})
		f.rows("cypher", "CREATE CONSTRAINT FOR (v:V) REQUIRE v.id IS UNIQUE")
		f.rows("cypher", "UNWIND range(0, $n - 1) AS i CREATE (:V {id: i})", size)
		f.rows("cypher", "MATCH (a:V {id: 0}), (b:V) CREATE (a)-[:TO_ALL]->(b)")
		f.rows("cypher", "MATCH (a:V {id: 0}), (b:V) WHERE b.id < 4 CREATE (a)-[:TO_FEW]->(b)")
		f.rows("cypher", "MATCH (a:V) UNWIND range(1, CASE WHEN a.id = 2 THEN 30 * $n ELSE a.id % 7 END) AS i "+
			"MATCH (b:V {id: (a.id + i * i) % $n}) CREATE (a)-[:E {w: i}]->(b)", size)
		for round := range 2 { // the second with edges that are deleted, and some in memory
			for _, text := range []string{
				"-[:TO_ALL]->(b)-[e:E]->(c) RETURN c.id % 50 AS k, count(*) AS n, sum(e.w) AS w, collect(b.id)[..3] AS first",
				"-[:TO_FEW]->(b)-[e:E]->(c)-[f:E]->(d) WHERE e.w % 9 = 1 AND f.w < 5 RETURN d.id % 50 AS k, count(DISTINCT c) AS n",
				"-[:TO_FEW]->(b)-[:E]->(c)<-[:TO_ALL]-(d) RETURN DISTINCT c.id + d.id AS k",
				"-[:TO_ALL]->(b)-[:E]->(c) WITH c, count(*) AS w MATCH (c)-[:E]->(d) RETURN d.id % 50 AS k, sum(w) AS n",
				"-[:TO_ALL]->(b) WITH b ORDER BY b.id DESC SKIP 1 MATCH (b)-[:E]->(c) RETURN c.id % 50 AS k, collect(b.id)[0] AS first",
				" UNWIND [1, 2, 3] AS i CALL () { UNWIND [2, 5, 2] AS id MATCH (:V {id: id})-[:E]->(c) RETURN count(DISTINCT c) AS n } RETURN i, n",
				"-[:TO_ALL]->(b) UNWIND range(1, 300) AS i MATCH (b)<-[:TO_ALL]-(c) RETURN i % 3 + c.id AS k, max(b.id) AS n",
			} {
				got, key := show(f.try(t.Context(), "cypher", "MATCH (:V {id: 0})"+text)), fmt.Sprint(round, text)
				if threads == 1 {
					answers[key] = got
				}
				if len(f.rows("cypher", "MATCH (:V {id: 0})"+text)) < 3 || got != answers[key] {
					t.Errorf("%d threads, %s\ngot  %.500s\nwant %.500s", threads, key, got, answers[key])
				}
			}
			f.rows("cypher", "MATCH (a:V)-[e:E {w: 3}]->(b) WHERE a.id < 20 DELETE e CREATE (b)-[:E {w: 1}]->(a)")
		}
	}
}
