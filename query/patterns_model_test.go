package query

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"arcadedb/core"
	"arcadedb/core/value"
)

// modelGraph is a small multigraph. A vertex's label and its w follow from its number.
type modelGraph struct {
	*fixture
	r        *rand.Rand
	vertices int
	edges    []modelEdge
	made     int
}

type modelEdge struct {
	id, from, to int
	label        string
}

func labelOf(vertex int) string { return string("AAB"[vertex%3]) }

func newModelGraph(t *testing.T, r *rand.Rand) *modelGraph {
	g := &modelGraph{fixture: newFixture(t, core.Options{}), r: r, vertices: choose(r, 9, 40, 150)}
	for _, label := range []string{"A", "B"} {
		g.rows("cypher", fmt.Sprintf("UNWIND range(0, %d) AS i WITH i WHERE (i %% 3 = 2) = %t CREATE (:%s {id: i, w: CASE WHEN i %% 5 > 0 THEN i %% 5 END})",
			g.vertices-1, label == "B", label))
	}
	g.add("R", 3*g.vertices/2)
	g.add("S", g.vertices)
	must(t, g.DB().Checkpoint())
	return g
}

// add makes some edges, of which those of type S all lead to an A.
func (g *modelGraph) add(label string, n int) {
	added := make([]modelEdge, n)
	for i := range added {
		added[i] = modelEdge{g.made + i, g.r.IntN(g.vertices), g.r.IntN(choose(g.r, 6, g.vertices, g.vertices, g.vertices)), label}
		if label == "S" && labelOf(added[i].to) == "B" {
			added[i].to--
		}
	}
	if g.r.IntN(2) == 0 { // so that the adjacency leaves the far ends to the table
		slices.SortFunc(added, func(a, b modelEdge) int {
			return strings.Compare(labelOf(a.from), labelOf(b.from))*1000 + a.from - b.from
		})
	}
	var rows []value.Value
	for _, e := range added {
		rows = append(rows, mapOf("id", value.OfInt(e.id), "a", value.OfInt(e.from), "b", value.OfInt(e.to)))
	}
	g.rows("cypher", "UNWIND $rows AS e MATCH (a {id: e.a}), (b {id: e.b}) CREATE (a)-[:"+label+" {id: e.id}]->(b)", mapOf("rows", value.OfList(rows)))
	g.edges, g.made = append(g.edges, added...), g.made+n
}

func (g *modelGraph) change() {
	switch remainder := g.r.IntN(7); g.r.IntN(4) {
	case 0:
		g.add(choose(g.r, "R", "S"), g.vertices/4)
	case 1:
		g.rows("cypher", fmt.Sprintf("MATCH ()-[e]->() WHERE e.id %% 7 = %d DELETE e", remainder))
		g.edges = slices.DeleteFunc(g.edges, func(e modelEdge) bool { return e.id%7 == remainder })
	case 2:
		g.rows("cypher", fmt.Sprintf("MATCH ()-[e]->() WHERE e.id %% 7 = %d SET e.seen = true", remainder))
	default:
		must(g.t, g.DB().Checkpoint())
	}
}

// modelHop is a relationship of a pattern, between two of its variables.
type modelHop struct {
	from, to    int
	label       string
	arrow       int // 1, -1, or 0 for either way
	least, most int
}

func (g *modelGraph) randomHop(from, to int) modelHop {
	return modelHop{from, to, choose(g.r, "R", "R", "S", ""), choose(g.r, 1, 1, -1, -1, 0), 1, 1}
}

func (h modelHop) String() string {
	inside := strings.TrimSuffix(":"+h.label, ":")
	if h.most > 1 {
		inside += fmt.Sprintf("*%d..%d", h.least, h.most)
	}
	return fmt.Sprintf([...]string{"(v%d)<-[%s]-(v%d)", "(v%d)-[%s]-(v%d)", "(v%d)-[%s]->(v%d)"}[h.arrow+1], h.from, inside, h.to)
}

// follow calls then with the end of each trail from a vertex, and the edges that are used by then.
func (g *modelGraph) follow(h modelHop, vertex int, used []int, then func(end int, used []int)) {
	if h.least <= 0 {
		then(vertex, used)
	}
	h.least, h.most = h.least-1, h.most-1
	for i := 0; h.most >= 0 && i < len(g.edges); i++ {
		e := &g.edges[i]
		if (h.arrow >= 0 && e.from == vertex || h.arrow <= 0 && e.to == vertex) && (h.label == "" || h.label == e.label) && !slices.Contains(used, e.id) {
			g.follow(h, e.from+e.to-vertex, append(used, e.id), then)
		}
	}
}

func (g *modelGraph) matches(hops []modelHop, row, used []int, then func(row []int)) {
	if len(hops) == 0 {
		then(row)
		return
	}
	g.follow(hops[0], row[hops[0].from], used, func(end int, used []int) {
		if hops[0].to == len(row) {
			g.matches(hops[1:], append(row, end), used, then)
		} else if row[hops[0].to] == end {
			g.matches(hops[1:], row, used, then)
		}
	})
}

func (g *modelGraph) countFrom(h modelHop, row []int) (n int) {
	g.matches([]modelHop{h}, slices.Clip(row), nil, func([]int) { n++ })
	return n
}

// randomCondition returns a condition on some of so many variables, and the same in Go.
func (g *modelGraph) randomCondition(variables int) (string, func(row []int) bool) {
	a, b := g.r.IntN(variables), g.r.IntN(variables)
	switch g.r.IntN(7) {
	case 0:
		return fmt.Sprintf("v%d.w > 1", a), func(row []int) bool { return row[a]%5 > 1 }
	case 1:
		return fmt.Sprintf("v%d.id = %d", a, b), func(row []int) bool { return row[a] == b }
	case 2, 3:
		return fmt.Sprintf("v%d <> v%d", a, b), func(row []int) bool { return row[a] != row[b] }
	case 4:
		h := g.randomHop(a, variables)
		return fmt.Sprintf(choose(g.r, "COUNT { %s } > 1", "size([%s | 1]) > 1"), strings.Replace(h.String(), fmt.Sprint("v", variables), "", 1)),
			func(row []int) bool { return g.countFrom(h, row) > 1 }
	}
	h, negation := g.randomHop(a, b), choose(g.r, "NOT ", "NOT ", "")
	return negation + h.String(), func(row []int) bool { return g.countFrom(h, row) > 0 == (negation == "") }
}

// randomPattern returns a MATCH, and its rows.
func (g *modelGraph) randomPattern() (text string, variables int, rows [][]int) {
	var hops []modelHop
	var parts, conditions []string
	var tests []func(row []int) bool
	variables = 1
	for left := 1 + g.r.IntN(4); left > 0; left-- {
		h := g.randomHop(choose(g.r, variables-1, g.r.IntN(variables)), choose(g.r, variables, variables, variables, g.r.IntN(variables)))
		if g.r.IntN(5) == 0 && len(hops) < 2 {
			h.least, h.most, left = choose(g.r, 0, 1, 1, 2), 2+g.r.IntN(3-2*len(hops)), left-2
		}
		hops, parts, variables = append(hops, h), append(parts, h.String()), max(variables, h.to+1)
	}
	for v := range variables {
		if label := choose(g.r, "", "", "A", "A", "B"); label != "" {
			parts, tests = append(parts, fmt.Sprintf("(v%d:%s)", v, label)), append(tests, func(row []int) bool { return labelOf(row[v]) == label })
		}
	}
	for range g.r.IntN(3) {
		condition, test := g.randomCondition(variables)
		conditions, tests = append(conditions, condition), append(tests, test)
	}
	for start := range g.vertices {
		g.matches(hops, []int{start}, nil, func(row []int) {
			if !slices.ContainsFunc(tests, func(test func([]int) bool) bool { return !test(row) }) {
				rows = append(rows, slices.Clone(row))
			}
		})
	}
	return strings.TrimSuffix("MATCH "+strings.Join(parts, ", ")+" WHERE "+strings.Join(conditions, " AND "), " WHERE "), variables, rows
}

// withOptional adds an optional hop to a new variable, which is -1 for null.
func (g *modelGraph) withOptional(h modelHop, rows [][]int) (longer [][]int) {
	for _, row := range rows {
		before := len(longer)
		g.matches([]modelHop{h}, row, nil, func(row []int) { longer = append(longer, slices.Clone(row)) })
		if len(longer) == before {
			longer = append(longer, append(row, -1))
		}
	}
	return longer
}

// modelAggregates has, for aggregates of a variable, what each vertex adds. seen says that the group has had it before.
var modelAggregates = []struct {
	text string
	adds func(vertex int, seen bool) int
}{
	{"count(*)%.0s", func(int, bool) int { return 1 }},
	{"count(%s)", func(vertex int, _ bool) int { return min(vertex+1, 1) }},
	{"count(%s.w)", func(vertex int, _ bool) int { return min(max(vertex%5, 0), 1) }},
	{"sum(%s.w)", func(vertex int, _ bool) int { return max(vertex%5, 0) }},
	{"toInteger(round(coalesce(avg(%[1]s.w), 0) * count(%[1]s.w)))", func(vertex int, _ bool) int { return max(vertex%5, 0) }},
	{"count(DISTINCT %s)", func(vertex int, seen bool) int { return map[bool]int{false: min(vertex+1, 1)}[seen] }},
}

// However a pattern is counted, the result must be that of listing its matches one by one.
func TestAggregatedPatternsAgreeWithAModel(t *testing.T) {
	forSeeds(t, func(t *testing.T, r *rand.Rand) {
		g := newModelGraph(t, r)
		for round := range 120 {
			if round%15 == 14 {
				g.change()
			}
			text, variables, rows := g.randomPattern()
			if r.IntN(4) == 0 && len(rows) < 5000 {
				h := g.randomHop(r.IntN(variables), variables)
				text, variables, rows = text+choose(r, "", " WITH *")+" OPTIONAL MATCH "+h.String(), variables+1, g.withOptional(h, rows)
			}
			for range 3 {
				g.checkAggregate(text, variables, rows)
			}
		}
	})
}

func (g *modelGraph) checkAggregate(match string, variables int, rows [][]int) {
	aggregate, of, by := choose(g.r, modelAggregates...), g.r.IntN(variables), choose(g.r, -1, g.r.IntN(variables))
	want, got, seen := map[int]int{}, map[int]int{}, map[[2]int]bool{}
	text := match + " RETURN " + fmt.Sprintf(aggregate.text, fmt.Sprint("v", of)) + " AS n"
	if by < 0 {
		want[0] = 0
	} else {
		text += fmt.Sprintf(", coalesce(v%d.id, -1) AS key", by)
	}
	for _, row := range rows {
		key := 0
		if by >= 0 {
			key = row[by]
		}
		want[key] += aggregate.adds(row[of], seen[[2]int{key, row[of]}])
		seen[[2]int{key, row[of]}] = true
	}
	for _, row := range g.rows("cypher", text) {
		got[int(row.Get("key").Word())] = int(row.Get("n").Word())
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		g.t.Fatalf("%s\n%s\n---- got\n%v\n---- want\n%v", text, g.rows("cypher", "EXPLAIN "+text)[0].Map()[0].Value, got, want)
	}
}

// Rows that reach a vertex in many ways are combined, which must not change what they add up to.
func TestCombinedRowsAgreeWithListedOnes(t *testing.T) {
	forSeeds(t, func(t *testing.T, r *rand.Rand) {
		g := newModelGraph(t, r)
		g.add("R", 4*g.vertices)
		for _, question := range [][2]string{
			{"cypher", "MATCH (a:A {id: 1})-[:R]->()<-[:R]-()-[:R]->(m) WHERE NOT (a)-[:R]->(m) WITH m %s RETURN m.id AS id, count(*) AS n ORDER BY id"},
			{"cypher", "UNWIND [1, 1.0, 'x', null] AS x MATCH (a:A {id: 1})-[:R]-(b) MATCH (b)-[:R]-(c) MATCH (c)-[:R]-(m) WITH x, m %s " +
				"RETURN toString(x) AS y, m.id AS id, sum(m.w) AS n ORDER BY y, id"},
			{"sql", "SELECT a.id AS x, m.id AS y, count(*) AS n, avg(m.w) AS w FROM (MATCH {type: A, as: a, where: (id < 9)}.both('R'){}.both('R'){}.both('R'){as: m} " +
				"RETURN a, m %s) GROUP BY a.id, m.id ORDER BY x, y"},
		} {
			g.change()
			combined, listed := fmt.Sprintf(question[1], ""), fmt.Sprintf(question[1], "LIMIT 100000000")
			if got, want := show(g.rows(question[0], combined), nil), show(g.rows(question[0], listed), nil); got != want {
				t.Fatalf("%s\n---- got\n%s\n---- want\n%s", combined, got, want)
			}
		}
	})
}
