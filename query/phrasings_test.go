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

// agree fails unless two statements give the same rows, and in the same order unless anyOrder.
func (g *modelGraph) agree(language, fast, plain string, anyOrder bool, args ...value.Value) {
	g.t.Helper()
	got, want := strings.Split(show(g.rows(language, fast, args...), nil), "\n"), strings.Split(show(g.rows(language, plain, args...), nil), "\n")
	if anyOrder {
		slices.Sort(got)
		slices.Sort(want)
	}
	if !slices.Equal(got, want) {
		g.t.Fatalf("%s\n%v\n%s\n---- got\n%v\n---- want\n%v", fast, args, show(g.rows(language, "EXPLAIN "+fast, args...), nil), got, want)
	}
}

// randomSteps returns a chain of SQL's graph functions, and whether one of its conditions is on a key.
func randomSteps(r *rand.Rand) (text string, keyed bool) {
	var steps []string
	for i, n := 0, 1+r.IntN(2); i < n; i++ {
		types := choose(r, "'R'", "'S'", "'R', 'S'", "'Missing'", "'R'")
		filter := choose(r, "", "", "[id % 3 > 0]", "[w > 1 AND id <> 4]", "[id = 3]", "[out('S').size() > 0]", "[in('R')[w = 2].size() > 0]")
		step := choose(r, "out(%s)%s", "in(%s)%s", "both(%s)%s", "outE(%s)%s.inV()", "inE(%s)%s.outV()", "outE(%s)%s.outV()", "bothE(%s)%s.inV()")
		if i == n-1 && r.IntN(4) == 0 {
			step, _, _ = strings.Cut(step, ".")
		}
		steps, keyed = append(steps, fmt.Sprintf(step, types, filter)), keyed || filter == "[id = 3]"
	}
	return strings.Join(steps, "."), keyed
}

// A graph function whose types are computed always makes its list, so it is the reference for one that is planned as a pattern.
func TestGraphFunctionsAgreeWithTheirLists(t *testing.T) {
	computed := strings.NewReplacer("'R'", "'R' + ''", "'S'", "'S' + ''", "'Missing'", "'Missing' + ''")
	forSeeds(t, func(t *testing.T, r *rand.Rand) {
		g := newModelGraph(t, r)
		g.rows("sql", "UPDATE A SET name = ['x', 'X', '2', null, 2.0, ['x']][id % 6]")
		g.rows("sql", "CREATE PROPERTY B.name STRING")
		g.rows("sql", "CREATE INDEX ON B (name COLLATE CI) NOTUNIQUE")
		g.rows("sql", "UPDATE B SET name = ['x', 'X'][id % 2]")
		for round := range 90 {
			if round%15 == 14 {
				g.change()
			}
			steps, keyed := randomSteps(r)
			text := strings.ReplaceAll(choose(r,
				"SELECT expand(STEPS) FROM A",
				"SELECT id FROM (SELECT expand(STEPS) FROM B WHERE id < 9) WHERE w > 2",
				"SELECT w, count(*) AS n, sum(id) AS ids FROM (SELECT expand(STEPS) FROM A) GROUP BY w ORDER BY w",
				"SELECT count(*) AS n FROM (SELECT expand($list) FROM A LET $list = STEPS)",
				"SELECT id, STEPS[id > 2].size() AS n FROM A",
				"SELECT id, $list.size() AS n, $list[0] AS first FROM A LET $list = STEPS",
				"SELECT id FROM A WHERE STEPS CONTAINS (w = 2 OR id = 1)",
				"SELECT id FROM B WHERE NOT (STEPS CONTAINS (w > 1))",
				"SELECT id FROM A WHERE STEPS.name CONTAINS "+choose(r, "'x'", "2", ":wanted", ":wanted"),
				"SELECT id, STEPS.w CONTAINS :wanted AS has FROM A",
				"MATCH {type: A, as: a}.out('S'){as: b, optional: true} RETURN a.id AS a, b.STEPS[w > 0].size() AS n, b.STEPS.w CONTAINS :wanted AS has",
			), "STEPS", steps)
			wanted := choose(r, value.OfInt(2), value.OfString("X"), value.OfString("2"), value.Nil, value.OfList([]value.Value{value.OfString("x")}))
			g.agree("sql", text, strings.Replace(text, steps, computed.Replace(steps), 2), keyed, mapOf("wanted", wanted))
		}
	})
}

func TestEdgesFoundByTheirEndsAgreeWithAScan(t *testing.T) {
	forSeeds(t, func(t *testing.T, r *rand.Rand) {
		g := newModelGraph(t, r)
		g.add("R", 3*g.vertices)
		g.rows("sql", "CREATE PROPERTY R.id LONG")
		g.rows("sql", "CREATE INDEX ON R (id) NOTUNIQUE")
		g.rows("sql", "CREATE EDGE TYPE Kin EXTENDS R")
		g.rows("sql", "CREATE EDGE TYPE Single UNIDIRECTIONAL")
		for _, label := range []string{"Kin", "Single"} {
			g.rows("sql", "CREATE EDGE "+label+" FROM (SELECT FROM A WHERE id < 7) TO (SELECT FROM B WHERE id < 9) SET id = 1")
		}
		for round := range 60 {
			if round == 30 {
				g.Begin()
				defer g.Rollback()
			} else if round%10 == 9 {
				g.change()
			}
			var conditions []string
			for range 1 + r.IntN(2) {
				conditions = append(conditions, strings.ReplaceAll(choose(r,
					"END = :rid", ":rid = END", "END = :text", "END.@rid = :rid", "END IN [:rid, :text, 7, null]", "END = null",
					"END IN (SELECT FROM A WHERE w = 2)", "END IN (SELECT @rid FROM B)", "END = (SELECT FROM A WHERE id = 1)", "END = @in",
					"END.id = :id", "END.id = '3'", "END.w IN [1, 4]", "END.id = id", "END.w > 2", "id % 2 = 0", "id = :id", "id > 0",
				), "END", choose(r, "@out", "@in", "outV()", "inV()")))
			}
			id := value.OfInt(r.IntN(9))
			rid := g.rows("cypher", "MATCH (v {id: $id}) RETURN elementId(v) AS rid", mapOf("id", id))[0].Get("rid")
			link, _ := rid.AsRID()
			start, where := "SELECT @rid FROM "+choose(r, "R", "R", "S", "Kin", "Single", "A")+" WHERE ", strings.Join(conditions, " AND ")
			g.agree("sql", start+where, start+"("+where+") = true", false, mapOf("id", id, "rid", value.OfLink(link), "text", rid))
		}
	})
}

func TestSizesOfCollectedListsAgreeWithTheLists(t *testing.T) {
	forSeeds(t, func(t *testing.T, r *rand.Rand) {
		g := newModelGraph(t, r)
		for range 40 {
			text := choose(r, "MATCH (a)-[:R]->(b)", "MATCH (a:A) OPTIONAL MATCH (a)-[:S]->(b)", "MATCH (a)-[:Missing]->(b)") +
				" WITH " + choose(r, "a.w", "a.id") + " AS key, collect(" + choose(r, "", "DISTINCT ") + choose(r, "b", "b.w", "[b.w]") + ") AS all " + choose(r,
				"RETURN key, size(LIST) AS n",
				"WHERE size(LIST) > 1 RETURN key, all[0] AS first",
				"RETURN size(LIST) AS n, count(*) AS keys",
				"WITH *, size(LIST) AS n RETURN key, COUNT { MATCH (v:B) WHERE v.id < n + size(all) } AS fewer",
				"CALL (all) { RETURN size(LIST) AS m } RETURN key, m + size(LIST) AS n",
				"UNWIND all AS item RETURN key, size(LIST) AS n")
			g.agree("cypher", strings.ReplaceAll(text, "LIST", "all"), strings.ReplaceAll(text, "LIST", "all + []"), true)
		}
	})
}

// No rule looks through a LIMIT, so one that lets every row pass gives the reference.
func TestLaterClausesAgreeWithThoseBehindALimit(t *testing.T) {
	forSeeds(t, func(t *testing.T, r *rand.Rand) {
		g := newModelGraph(t, r)
		g.rows("sql", "CREATE PROPERTY A.name STRING")
		g.rows("sql", "CREATE INDEX ON A (name COLLATE CI) NOTUNIQUE")
		g.rows("sql", "UPDATE A SET name = ['x', 'X', 'y', null][id % 4]")
		for _, question := range [][2]string{
			{"sql", "SELECT FROM (SELECT id, name AS n FROM A %s) WHERE n = 'x'"},
			{"sql", "SELECT FROM (SELECT id, name AS n FROM A %s) WHERE n <> 'x' AND id IN [1, 3, 4, 9]"},
			{"sql", "SELECT FROM (SELECT id AS w, w AS id FROM A %s) WHERE 2 < id AND w <= 20"},
			{"sql", "SELECT FROM (SELECT @out.id AS a, @in.id AS b FROM R %s) WHERE a = 1"},
			{"sql", "SELECT w, count(*) AS n, sum(i) AS s, set(i) AS ids FROM (SELECT @in.w AS w, id AS i FROM R %s) GROUP BY w ORDER BY w"},
			{"sql", "SELECT w, count(*) AS n FROM (SELECT expand(v) FROM (SELECT inV() AS v FROM R %s)) GROUP BY w ORDER BY w"},
			{"sql", "SELECT id FROM (SELECT FROM A ORDER BY w DESC %s) SKIP 2 LIMIT 3"},
			{"cypher", "MATCH (a)-[r:R]->(b) WITH a.id AS x, b.w AS w, r %s WITH * WHERE x IN [1, 2] AND w > 0 RETURN r.id AS id ORDER BY id"},
			{"cypher", "MATCH (a)-[r:R]->(b) WITH b.w AS w, r.id AS i %s RETURN w, avg(i) AS mean, count(DISTINCT w) AS n ORDER BY w"},
			{"cypher", "MATCH (a:A) WITH a ORDER BY a.w, a.id DESC %s RETURN a.id AS id LIMIT 4"},
			{"cypher", "MATCH (a:A) CALL (a) { MATCH (a)-[r]-() WITH r ORDER BY r.id %s RETURN r.id AS id LIMIT 2 } RETURN a.id AS a, id"},
			{"cypher", "MATCH p = (:A)-[:R*1..2]->() WITH p %s RETURN count(p) AS n"},
			{"cypher", "MATCH (a:A) OPTIONAL MATCH p = (a)-[:S]->() WITH p %s RETURN count(p) AS n, count(*) AS rows"},
		} {
			g.change()
			g.agree(question[0], fmt.Sprintf(question[1], ""), fmt.Sprintf(question[1], "LIMIT 100000000"), false)
		}
		for _, end := range []string{"@in", "outV()"} {
			g.agree("sql", "SELECT expand("+end+") FROM R", "SELECT expand(["+end+"]) FROM R", false)
			g.agree("sql", "SELECT expand("+end+") FROM A", "SELECT expand(["+end+"]) FROM A WHERE "+end+" IS NOT NULL", false)
		}
	})
}

func TestFloatsInAListAgreeWithEquality(t *testing.T) {
	g := &modelGraph{fixture: newFixture(t, core.Options{})}
	g.rows("cypher", "UNWIND range(0, 299) AS i CREATE (:F {x: [0.0, -0.0, 0.5, 2.0, 0.0 / 0.0, null, 9007199254740992.0][i % 7]})")
	for _, list := range []string{"0, 0.5", "-0.0", "2, null", "0.0 / 0.0", "9007199254740993, 2", "9007199254740992", "'2', 0.5"} {
		equalities := "x = " + strings.ReplaceAll(list, ", ", " OR x = ")
		g.agree("cypher", "MATCH (f:F) WITH f.x AS x RETURN x IN ["+list+"] AS found", "MATCH (f:F) WITH f.x AS x RETURN "+equalities+" AS found", false)
		g.agree("sql", "SELECT @rid FROM F WHERE x IN ["+list+"]", "SELECT @rid FROM F WHERE "+equalities, false)
	}
}
