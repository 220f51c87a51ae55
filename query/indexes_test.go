package query

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
)

func (f *fixture) shows(text, want string) {
	f.t.Helper()
	if got := show(f.try(f.t.Context(), "sqlscript", text)); !strings.Contains(got, want) {
		f.t.Fatalf("%s\n---- got\n%.2000s\n---- want\n%s", text, got, want)
	}
}

func (f *fixture) declareTwins() {
	for _, name := range []string{"Indexed", "Plain"} {
		f.rows("sqlscript", strings.ReplaceAll(`CREATE DOCUMENT TYPE %; CREATE DOCUMENT TYPE %Sub EXTENDS %; CREATE PROPERTY %.a INTEGER;
			CREATE PROPERTY %.b DOUBLE; CREATE PROPERTY %.g INTEGER; CREATE PROPERTY %.s STRING; CREATE PROPERTY %.tags LIST OF STRING;
			CREATE PROPERTY %.m MAP`, "%", name))
	}
	for _, columns := range []string{"a", "s", "b, a", "g, a", "g, s", "tags BY ITEM", "m BY KEY", "m BY VALUE", "m.k1"} {
		f.rows("sql", "CREATE INDEX ON Indexed ("+columns+") NOTUNIQUE")
	}
}

// An index may change how fast a query is, and nothing else.
func TestIndexesChangeNoAnswer(t *testing.T) {
	for seed := range uint64(4) {
		f, r, made := newFixture(t, core.Options{}), rand.New(rand.NewPCG(seed, 7)), 0
		f.declareTwins()
		number := func() int { return r.IntN(2000) - 500 }
		word := func() string { return fmt.Sprintf("'%s%d'", []string{"", "a", "customer_"}[r.IntN(3)], r.IntN(300)) }
		cells := func() string {
			if seed%2 == 1 && r.IntN(20) == 0 {
				return "a: null, g: 1"
			}
			return fmt.Sprintf("a: %d, b: %d.5, g: %d, s: %s, tags: [%s, %s], m: {k%d: %s}", number(), number()/9, r.IntN(30), word(), word(), word(), r.IntN(90), word())
		}
		both := func(text string) {
			t.Helper()
			got, want := show(f.try(t.Context(), "sql", strings.Replace(text, "TYPE", "Indexed", 1))), show(f.try(t.Context(), "sql", strings.Replace(text, "TYPE", "Plain", 1)))
			if got != want || strings.Contains(got, "error") {
				t.Fatalf("seed %d: %.300s\n---- got\n%.600s\n---- want\n%.600s", seed, text, got, want)
			}
		}
		condition := func() string {
			return []string{
				fmt.Sprintf("a > %d AND a <= %d", number(), number()), fmt.Sprintf("g = %d AND a < %d", r.IntN(30), number()),
				fmt.Sprintf("g = %d AND s BETWEEN %s AND %s", r.IntN(30), word(), word()), "s >= " + word(), "s < " + word(),
				"s LIKE " + strings.TrimSuffix(word(), "'") + "%'", fmt.Sprintf("a = %d OR s = %s OR a < -490", number(), word()),
				"tags CONTAINS " + word(), "tags CONTAINSANY [" + word() + ", " + word() + "]", fmt.Sprintf("m CONTAINSKEY 'k%d'", r.IntN(90)),
				"m CONTAINSVALUE " + word(), "m.k1 = " + word(), fmt.Sprintf("n %% %d = 0", 1+r.IntN(400)), "a IS NOT NULL", "true",
			}[r.IntN(15)]
		}
		for range 12 {
			var records []string
			for range 250 {
				made, records = made+1, append(records, fmt.Sprintf("{n: %d, %s}", made, cells()))
			}
			both("INSERT INTO TYPE" + []string{"", "Sub"}[r.IntN(2)] + " CONTENT [" + strings.Join(records, ", ") + "] RETURN n")
			both(fmt.Sprintf("UPDATE TYPE MERGE {%s} WHERE n %% 37 = %d", cells(), r.IntN(37)))
			both(fmt.Sprintf("DELETE FROM TYPE WHERE a = %d OR n %% 101 = %d", number(), r.IntN(101)))
			f.perform([]string{"checkpoint", "reopen", "setup sql REBUILD INDEX *", "setup sql SELECT 1", "setup sql SELECT 1"}[r.IntN(5)])
			for range 30 {
				key := []string{"a", "s", "b", "g"}[r.IntN(4)]
				both("SELECT n FROM TYPE WHERE " + condition() + " ORDER BY n")
				both(fmt.Sprintf("SELECT n FROM TYPE WHERE %s ORDER BY %s %s SKIP %d LIMIT %d", condition(), key, []string{"ASC", "DESC"}[r.IntN(2)], r.IntN(3), r.IntN(40)))
				both(fmt.Sprintf("SELECT %s(%s) AS x FROM TYPE WHERE %s", []string{"min", "max"}[r.IntN(2)], key, condition()))
			}
		}
	}
}

func TestExplainNamesTheIndex(t *testing.T) {
	f := newFixture(t, core.Options{})
	f.declareTwins()
	for clause, want := range map[string]string{
		"WHERE s LIKE 'a%'": "[s]", "WHERE g = 1 AND s > 'a'": "[g,s]", "WHERE a = 1 OR s = 'x'": "[a] OR Indexed[s]", "WHERE tags = 'x'": "[tagsbyitem]",
		"WHERE tags CONTAINS 'x'": "[tagsbyitem]", "WHERE m CONTAINSKEY 'x'": "[mbykey]", "WHERE m.k1 = 'x'": "[m.k1]", "ORDER BY a DESC LIMIT 3": "[a] DESC",
	} {
		f.shows("EXPLAIN SELECT FROM Indexed "+clause, "FETCH FROM INDEX Indexed"+want)
	}
	f.shows("EXPLAIN SELECT min(s) FROM Indexed", "FETCH FROM INDEX Indexed[s] ASC")
	f.rows("cypher", "CREATE INDEX names FOR (n:V) ON (n.name)")
	if plan := show(f.try(t.Context(), "cypher", "EXPLAIN MATCH (n:V) WHERE n.name STARTS WITH 'a' RETURN n")); !strings.Contains(plan, "INDEX names") {
		t.Fatal(plan)
	}
}

// newChain returns a database with enough vertices, each with an edge to the next, for changes to go by columns.
func newChain(t *testing.T) (f *fixture, n int) {
	f, n = newFixture(t, core.Options{}), 3*sizes.BulkRows
	f.rows("cypher", fmt.Sprintf("UNWIND range(1, %d) AS i CREATE (:V {id: toString(i), n: i})-[:E {w: toString(i)}]->(:W {n: i})", n))
	f.rows("sqlscript", "CREATE PROPERTY V.id STRING; CREATE INDEX ON V (id) UNIQUE; CREATE PROPERTY E.w STRING; DELETE FROM V WHERE n % 7 = 0")
	return f, n - n/7
}

func TestManyRecordsAreConvertedAndRenamed(t *testing.T) {
	f, n := newChain(t)
	f.rows("sql", "INSERT INTO V SET id = 'x'")
	f.shows("ALTER PROPERTY V.id TYPE LONG", `the string "x" does not fit`)
	f.rows("sql", "UPDATE V SET id = '01' WHERE id = 'x'")
	f.shows("ALTER PROPERTY V.id TYPE LONG", "duplicate key id=1")
	f.rows("sql", "DELETE FROM V WHERE id = '01'")
	f.shows("ALTER PROPERTY V.id NAME n", "has a value for n already")
	older := NewEngine(f.DB()).NewSession()
	older.Begin()
	f.rows("sqlscript", "ALTER PROPERTY V.id TYPE LONG; ALTER PROPERTY V.id NAME key; ALTER PROPERTY E.w TYPE INTEGER")
	(&fixture{Session: older, t: t}).shows("SELECT id FROM V WHERE id = '8'", `{id: "8"}`)
	older.Close()
	for range 2 {
		f.shows("SELECT key, id, outE().w AS w FROM V WHERE key = 8", "{key: 8, id: null, w: [8]}")
		f.shows("SELECT count(*) AS n FROM E WHERE w = outV().key", fmt.Sprintf("{n: %d}", n))
		f.shows("INSERT INTO V SET key = 8", "V[key]")
		f.perform("reopen")
	}
}

func TestManyRecordsAreTruncated(t *testing.T) {
	f, n := newChain(t)
	f.Begin()
	f.rows("sqlscript", "INSERT INTO V SET id = 'new'; TRUNCATE TYPE V UNSAFE; INSERT INTO V SET id = '1'")
	f.shows("SELECT count(*) AS n FROM V WHERE id <> ''", "{n: 1}")
	f.Rollback()
	f.shows("SELECT count(*) AS n FROM E", fmt.Sprintf("{n: %d}", n))

	f.Begin()
	f.rows("sql", "TRUNCATE TYPE W UNSAFE")
	other := &fixture{Session: NewEngine(f.DB()).NewSession(), t: t}
	other.rows("sql", "CREATE EDGE E FROM (SELECT FROM V WHERE n = 1) TO (SELECT FROM W WHERE n = 2)")
	if err := f.Commit(); err == nil || fault.From(err).Kind != fault.Conflict {
		t.Fatalf("an edge was left without its vertex: %v", err)
	}

	f.rows("sql", "DROP TYPE W UNSAFE")
	f.perform("reopen")
	f.shows("SELECT count(*) AS n, sum(out().size()) AS edges FROM V", fmt.Sprintf("{n: %d, edges: 0}", n))
	f.shows("SELECT FROM E", "no rows")
}

func TestTheSchemaComesBackFromAnExport(t *testing.T) {
	t.Chdir(t.TempDir())
	f := newFixture(t, core.Options{})
	f.rows("sqlscript", `CREATE DOCUMENT TYPE Child BUCKET one, two CUSTOM k = [1]; CREATE DOCUMENT TYPE Base; CREATE DOCUMENT TYPE Log;
		ALTER TYPE Child SUPERTYPE +Base; ALTER TYPE Child ALIASES Kid; CREATE BUCKET spare; CREATE EDGE TYPE L LIGHTWEIGHT UNIQUE UNIDIRECTIONAL;
		CREATE PROPERTY Base.id STRING (default uuid(), hidden) CUSTOM unit = 'm'; CREATE PROPERTY Base.m MAP; CREATE PROPERTY Base.q STRING (default 'a"b');
		CREATE INDEX ON Base (id COLLATE CI) UNIQUE NULL_STRATEGY ERROR; CREATE INDEX inner ON Child (m.tags BY ITEM) NOTUNIQUE;
		CREATE PROPERTY Child.home EMBEDDED OF Log; INSERT INTO Child SET home = {a: 1}, m = {tags: ['x']};
		ALTER DATABASE dateFormat 'dd/MM/yyyy'; CREATE GRAPH ANALYTICAL VIEW g EDGE TYPES (L);
		CREATE TRIGGER noted AFTER CREATE ON TYPE Child EXECUTE SQL 'INSERT INTO Log SET n = 1'`)
	f.rows("sql", "EXPORT DATABASE file://all.jsonl")
	other := newFixture(t, core.Options{})
	other.rows("sqlscript", "CREATE DOCUMENT TYPE Gone; DROP TYPE Gone")
	other.rows("sql", "IMPORT DATABASE file://exports/all.jsonl")
	other.perform("reopen")
	for _, text := range []string{"SELECT FROM schema:types", "SELECT FROM schema:indexes", "SELECT name FROM schema:buckets", "SELECT FROM schema:triggers",
		"SELECT settings FROM schema:database", "SELECT FROM schema:graphAnalyticalViews", "SELECT id, home FROM Kid WHERE m.tags CONTAINS 'x'"} {
		other.shows(text, show(f.rows("sql", text), nil))
	}
	other.shows("INSERT INTO Kid SET id = 'A'; SELECT count(*) AS n FROM Log", "{n: 1}")
	other.shows("INSERT INTO Kid SET id = 'a'", "duplicate key")
}
