package query

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"arcadedb/core/value"
)

func (g *modelGraph) expect(language, text string, want map[string]int) {
	g.t.Helper()
	got := map[string]int{}
	for _, row := range g.rows(language, text) {
		if n := int(row.Get("n").Word()); n > 0 {
			got[row.Get("key").String()] += n
		}
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		g.t.Fatalf("%s\n---- got\n%v\n---- want\n%v", text, got, want)
	}
}

// Degrees and types are worked out for a batch at a time, from chunks, recent commits and a transaction's own rows alike.
func TestDegreesAndTypesAgreeWithAModel(t *testing.T) {
	forSeeds(t, func(t *testing.T, r *rand.Rand) {
		g := newModelGraph(t, r)
		for round := range 12 {
			if round == 8 {
				g.Begin()
			}
			g.change()
			degrees, types := map[string]int{}, map[string]int{}
			for _, e := range g.edges {
				if types[labelOf(e.from)+e.label+labelOf(e.to)]++; e.label == "R" {
					degrees[fmt.Sprint(e.from)]++
					degrees[fmt.Sprint(e.to)]++
				}
			}
			g.expect("sql", "SELECT id AS key, both('R').size() AS n FROM (SELECT expand(unionall((SELECT FROM A), (SELECT FROM B))))", degrees)
			g.expect("cypher", "MATCH (a)-[e]->(b) RETURN labels(a)[0] + type(e) + labels(b)[0] AS key, count(*) AS n", types)
			g.expect("sql", "SELECT @out.@type + @type + @in.@type AS key, count(*) AS n FROM (SELECT expand(unionall((SELECT FROM R), (SELECT FROM S)))) GROUP BY key", types)
		}
		must(t, g.Commit())
	})
}

// On a long ring with a few chords, trails are long and few.
func TestLongTrailsAndTheirEndsAgreeWithAModel(t *testing.T) {
	forSeeds(t, func(t *testing.T, r *rand.Rand) {
		g := newModelGraph(t, r)
		g.rows("cypher", "MATCH ()-[e]->() DELETE e")
		g.edges = nil
		g.add("R", 3)
		ring := min(g.vertices, 22)
		g.rows("cypher", "UNWIND range(0, $n - 1) AS i MATCH (a {id: i}), (b {id: (i + 1) % $n}) CREATE (a)-[:R {id: 1000 + i}]->(b)", mapOf("n", value.OfInt(ring)))
		for i := range ring {
			g.edges = append(g.edges, modelEdge{1000 + i, i, (i + 1) % ring, "R"})
		}
		all := g.edges
		for range 12 {
			h, without := modelHop{0, 1, "R", choose(r, 1, 0, -1), r.IntN(2), choose(r, 3, 18, 22, 30)}, choose(r, -1, 1000+r.IntN(ring))
			g.edges = slices.DeleteFunc(slices.Clone(all), func(e modelEdge) bool { return e.id == without })
			trails, ends := map[string]int{}, map[string]int{}
			for start := range g.vertices {
				seen := map[int]bool{}
				g.follow(h, start, nil, func(end int, _ []int) {
					seen[end] = true
					trails[fmt.Sprint(start)]++
					ends[fmt.Sprint(start)] = len(seen)
				})
			}
			match := "MATCH p = " + h.String()
			if without >= 0 {
				match += fmt.Sprintf(" WHERE all(e IN relationships(p) WHERE e.id <> %d)", without)
			}
			g.expect("cypher", match+" RETURN v0.id AS key, count(*) AS n", trails)
			g.expect("cypher", match+" RETURN v0.id AS key, count(DISTINCT v1) AS n", ends)
		}
	})
}
