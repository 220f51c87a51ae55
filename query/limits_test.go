package query

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
)

// hangGuard is far more than any of these takes, and far less than a blow-up would.
const hangGuard = time.Minute

// guarded runs a statement. Parsing and planning cannot be interrupted, so a hang there ends the process.
func (f *fixture) guarded(ctx context.Context, language, text string) ([]value.Value, error) {
	defer time.AfterFunc(hangGuard, func() { panic(fmt.Sprintf("this hangs: %.200s", text)) }).Stop()
	return f.try(ctx, language, text)
}

func nested(before, middle, after string, depth int) string {
	return strings.Repeat(before, depth) + middle + strings.Repeat(after, depth)
}

// numbered repeats a text, with its number in place of each #.
func numbered(text, separator string, count int) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = strings.ReplaceAll(text, "#", fmt.Sprint(i))
	}
	return strings.Join(parts, separator)
}

const smallGraph = "CREATE (a:T {k: 1})-[:E]->(:T {k: 2})"

func TestLargeStatements(t *testing.T) {
	f := newFixture(t, core.Options{})
	f.rows("cypher", smallGraph)
	// want is the column n of the first row, or a part of the error.
	for _, c := range []struct{ name, language, text, want string }{
		{"brackets", "sql", "SELECT " + nested("(", "1", ")", 400) + " AS n", "1"},
		{"too many brackets", "sql", "SELECT " + nested("(", "1", ")", 100_000), "nested more than"},
		{"too many NOTs", "cypher", "RETURN " + nested("NOT ", "true", "", 100_000), "nested more than"},
		{"too many CASEs", "cypher", "RETURN " + nested("CASE WHEN true THEN ", "1", " END", 20_000), "nested more than"},
		{"sum", "sql", "SELECT count(*)" + nested("", "", " + 1", 1500) + " AS n FROM T", "1502"},
		{"too long a sum", "sql", "SELECT 1" + nested("", "", " + 1", 50_000), "chains more than"},
		{"sums through subqueries", "sql", "SELECT " + nested("(SELECT ", "1", strings.Repeat(" + 1", 1000)+")", 20), "chains more than"},
		{"targets", "sql", "SELECT count(*) AS n FROM " + nested("(SELECT FROM ", "T", " WHERE k > 0)", 300), "2"},
		{"selected subqueries", "sql", "SELECT " + nested("(SELECT ", "1", " AS n).size()", 100) + " AS n", "1"},
		{"IN subqueries", "sql", nested("SELECT k AS n FROM T WHERE k IN (", "SELECT 2", ")", 100), "2"},
		{"correlated subqueries", "sql", "SELECT k AS n FROM T WHERE k IN " +
			nested("(SELECT k FROM T WHERE k = $parent.$current.k AND k IN ", "[2]", ")", 60), "2"},
		{"EXISTS", "cypher", "MATCH (a) WHERE " + nested("EXISTS { (a)-->() WHERE ", "true", " }", 100) + " RETURN a.k AS n", "1"},
		{"BETWEENs", "sql", "SELECT " + nested("(", "1", " BETWEEN 0 AND 2)", 100), "repeats its operands"},
		{"CASE subjects", "cypher", "RETURN " + nested("CASE ", "1", " WHEN 1 THEN 1 WHEN 2 THEN 2 END", 100), "repeats its operands"},
		{"chained comparisons", "cypher", "RETURN " + nested("(0 < ", "1", " < 2)", 100), "repeats its operands"},
		{"ORs", "sql", "SELECT count(*) AS n FROM T WHERE " + numbered("k = -#", " OR ", 20_000), "0"},
		{"ANDs", "cypher", "MATCH (a)-->(b) WHERE " + numbered("a.k > -#", " AND ", 20_000) + " RETURN b.k AS n", "2"},
		{"IN list", "cypher", "UNWIND range(1, 100000) AS i WITH [i, null, 'x'][i % 3] AS x WHERE x IN [" +
			numbered("#", ", ", 50_000) + "] RETURN count(*) AS n", "16666"},
		{"IN a carried list", "cypher", "UNWIND range(1, 200000) AS i WITH collect(i) AS all " +
			"UNWIND range(100001, 300000) AS j WITH j, all WHERE j IN all RETURN count(*) AS n", "100000"},
		{"map", "cypher", "RETURN size({" + numbered("k#: 1", ", ", 50_000) + "}) AS n", "50000"},
		{"columns", "sql", "SELECT " + numbered("k + # AS c#", ", ", 2000) + ", count(*) AS n FROM T", "2"},
		{"too many columns", "cypher", "RETURN " + numbered("1 AS c#", ", ", 20_000), "columns are selected"},
		{"clauses", "cypher", "WITH 0 AS n " + nested("WITH n + 1 AS n WHERE n > 0 ", "RETURN n", "", 1000), "1000"},
		{"too many clauses", "cypher", "WITH 0 AS n " + nested("WITH n ", "RETURN n", "", 15_000), "split it"},
		{"path", "cypher", "MATCH ()" + nested("", "", "--()", 90) + " RETURN count(*) AS n", "0"},
		{"star", "cypher", "MATCH " + numbered("(a)-->(b#)", ", ", 50) + " RETURN count(*) AS n", "0"},
		{"too large a pattern", "cypher", "MATCH ()" + nested("", "", "--()", 2000) + " RETURN 1", "the pattern has more than"},
		{"too large a text", "cypher", "WITH '" + strings.Repeat("x", 20_000) + "' AS s RETURN replace(s, 'x', s)", "larger than the limit"},
	} {
		t.Run(c.name, func(t *testing.T) {
			rows, err := f.guarded(t.Context(), c.language, c.text)
			if err == nil && rows[0].Get("n").String() != c.want {
				t.Errorf("got %.200s, want %s", rows[0], c.want)
			} else if err != nil && (!strings.Contains(c.want, " ") || !strings.Contains(err.Error(), c.want)) {
				t.Errorf("got %.2000v, want %s", err, c.want)
			}
		})
	}
}

func FuzzSQL(f *testing.F) { fuzz(f, "sqlscript", "sql ") }

func FuzzCypher(f *testing.F) { fuzz(f, "cypher", "cypher ") }

// fuzz starts from the statements in testdata, and runs each text in a transaction that is rolled back.
func fuzz(f *testing.F, language, command string) {
	paths, err := filepath.Glob("testdata/*.txt")
	must(f, err)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		must(f, err)
		for _, rest := range strings.Split(string(text), "\n"+command)[1:] {
			statement, _, _ := strings.Cut(rest, "\n----")
			f.Add(statement)
		}
	}
	db := newFixture(f, core.Options{MemoryLimit: 256 << 20})
	db.rows("cypher", smallGraph+", (:P {id: 1, n: 1})-[:RATED]->(:Movie:User)")
	f.Fuzz(func(t *testing.T, text string) {
		if upper := strings.ToUpper(text); strings.Contains(upper, "DATABASE") || strings.Contains(upper, "COMMIT") {
			t.Skip("it could reach outside the transaction")
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		db.Begin()
		defer db.Close()
		if _, err := db.guarded(ctx, language, text); errors.Is(err, fault.Internal) {
			t.Fatal(err)
		}
	})
}
