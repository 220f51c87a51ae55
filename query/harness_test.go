package query

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
)

var rewrite = flag.Bool("rewrite", false, "replace the expected output in testdata with the actual")

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fixture is a database and one session. The database is audited when the test ends.
type fixture struct {
	*Session
	t    testing.TB
	held *Result
}

func newFixture(t testing.TB, options core.Options) *fixture {
	f := &fixture{t: t}
	f.use(core.Create(t.TempDir(), options))
	t.Cleanup(func() {
		f.Close()
		f.rows("sql", "CHECK DATABASE")
		must(t, f.DB().Close())
	})
	return f
}

func (f *fixture) use(db *core.DB, err error) {
	must(f.t, err)
	db.SetSync(false)
	f.Session = NewEngine(db).NewSession()
}

func (f *fixture) try(ctx context.Context, language, text string, args ...value.Value) ([]value.Value, error) {
	result, err := f.Command(ctx, language, text, args...)
	if err != nil {
		return nil, err
	}
	return result.All(ctx)
}

func (f *fixture) rows(language, text string, args ...value.Value) []value.Value {
	f.t.Helper()
	rows, err := f.try(context.Background(), language, text, args...)
	if err != nil {
		f.t.Fatalf("%.500s\n%v", text, err)
	}
	return rows
}

// TestScripts runs the files in testdata. Cases are separated by blank lines; each is comments, a command, and
// after a line "----" its output, if it has any. The commands:
//
//	sql, sqlscript, cypher TEXT   run a statement. A last line "using X, Y" gives arguments, as Cypher expressions
//	setup LANGUAGE TEXT           the same, showing only an error
//	query LANGUAGE TEXT           the same, where writes are refused
//	hold LANGUAGE TEXT            start a statement, and leave its rows for resume to read
//	begin, commit, rollback, checkpoint, reopen
func TestScripts(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txt")
	must(t, err)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			must(t, err)
			f, line := newFixture(t, core.Options{}), 1
			cases := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n\n")
			for i, each := range cases {
				command, want, _ := strings.Cut(each, "\n----\n")
				got := f.perform(command)
				if got != want && !*rewrite {
					t.Errorf("%s:%d\n%s\n---- got\n%s\n---- want\n%s", path, line, command, got, want)
				}
				cases[i], line = strings.TrimSuffix(command+"\n----\n"+got, "\n----\n"), line+strings.Count(each, "\n")+2
			}
			if *rewrite {
				must(t, os.WriteFile(path, []byte(strings.Join(cases, "\n\n")+"\n"), 0o644))
			}
		})
	}
}

func (f *fixture) perform(command string) string {
	for strings.HasPrefix(command, "#") {
		_, command, _ = strings.Cut(command, "\n")
	}
	ctx := f.t.Context()
	var args []value.Value
	command, using, given := strings.Cut(command, "\nusing ")
	if given {
		args = f.rows("cypher", "RETURN ["+using+"] AS args")[0].Get("args").List()
	}
	verb, rest, _ := strings.Cut(command, " ")
	language, text, _ := strings.Cut(rest, " ")
	var err error
	switch verb {
	case "begin":
		f.Begin()
	case "commit":
		err = f.Commit()
	case "rollback":
		f.Rollback()
	case "checkpoint":
		err = f.DB().Checkpoint()
	case "reopen":
		f.Close()
		must(f.t, f.DB().Close())
		f.use(core.Open(f.DB().Path(), core.Options{}))
	case "setup":
		_, err = f.try(ctx, language, text, args...)
	case "hold", "query":
		if f.held, err = f.Query(ctx, language, text, args...); err == nil && verb == "query" {
			return show(f.held.All(ctx))
		}
	case "resume":
		return show(f.held.All(ctx))
	default:
		return f.runTwice(verb, rest, args)
	}
	if err != nil {
		return show(nil, err)
	}
	return ""
}

// runTwice repeats a statement that only reads, so that the operators cached by its first run are checked too.
func (f *fixture) runTwice(language, text string, args []value.Value) string {
	statement, err := f.Prepare(language, text)
	first := show(f.try(f.t.Context(), language, text, args...))
	if err == nil && !statement.writes {
		if second := show(f.try(f.t.Context(), language, text, args...)); second != first {
			f.t.Errorf("%s\n---- first\n%s\n---- second\n%s", text, first, second)
		}
	}
	return first
}

var kindNames = map[fault.Kind]string{
	fault.Syntax: "syntax", fault.Query: "query", fault.Type: "type", fault.Schema: "schema", fault.Validation: "validation",
	fault.DuplicateKey: "duplicate key", fault.NotFound: "not found", fault.Transaction: "transaction", fault.Timeout: "timeout", fault.Unsupported: "unsupported",
}

func show(rows []value.Value, err error) string {
	if err != nil {
		return fmt.Sprintf("%s error: %v", kindNames[fault.From(err).Kind], err)
	} else if len(rows) == 0 {
		return "no rows"
	} else if plan := rows[0].Get("executionPlanAsString"); !plan.IsNull() {
		return plan.Text()
	}
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = literal(row)
	}
	return strings.Join(lines, "\n")
}

// literal is Value.String with strings in quotes at every depth.
func literal(v value.Value) string {
	var parts []string
	for _, item := range v.List() {
		parts = append(parts, literal(item))
	}
	for _, entry := range v.Map() {
		parts = append(parts, entry.Key+": "+literal(entry.Value))
	}
	switch v.Kind() {
	case value.List:
		return "[" + strings.Join(parts, ", ") + "]"
	case value.Map:
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return v.Quoted()
}
