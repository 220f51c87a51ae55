package importer_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/value"
	"arcadedb/importer"
)

// base is a database that is audited when its test ends.
type base struct {
	*core.DB
	t *testing.T
}

func newBase(t *testing.T) base { return newBaseWith(t, core.Options{Threads: 3}) }

func newBaseWith(t *testing.T, options core.Options) base {
	t.Helper()
	db, err := core.Create(t.TempDir(), options)
	must(t, err)
	db.SetSync(false)
	t.Cleanup(func() {
		must(t, db.Read(func(view *core.View) { view.Check(context.Background()) }))
		must(t, db.Close())
	})
	return base{db, t}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got  %.2000s\nwant %.2000s", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func mentions(t *testing.T, message any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(message), part) {
			t.Fatalf("%q is missing from: %v", part, message)
		}
	}
}

func write(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "data.csv")
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// shared returns the path of a sample that belongs to others, and so is kept outside the repository.
func shared(t *testing.T, name string) string {
	path := filepath.Join("..", "..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("the sample %s is not beside the repository", name)
	}
	return path
}

// settings takes names and values in turn.
func settings(pairs ...string) (entries []value.Entry) {
	for pair := range slices.Chunk(pairs, 2) {
		entries = append(entries, value.Entry{Key: pair[0], Value: value.OfString(pair[1])})
	}
	return entries
}

// repeat joins a line for each number from 1 to n.
func repeat(n int, line string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(line, "{n}", fmt.Sprint(i+1)))
	}
	return text.String()
}

func (b base) update(fn func(tx *core.Tx)) {
	b.t.Helper()
	must(b.t, b.Update(b.t.Context(), fn))
}

func (b base) declare(name string, kind catalog.Kind, properties ...catalog.Property) {
	b.update(func(tx *core.Tx) {
		for _, p := range properties {
			tx.CreateProperty(tx.EnsureType(name, kind), p)
		}
	})
}

// load commits even after a failure, to show that the import itself has left nothing behind.
func (b base) load(fn func(tx *core.Tx) *importer.Report) (report *importer.Report, err error) {
	tx := b.Begin()
	before := tx.Catalog()
	if err = tx.Run(b.t.Context(), func() { report = fn(tx) }); err != nil && tx.Catalog() != before {
		b.t.Error("a failed import changed the schema")
	}
	must(b.t, tx.Commit())
	return report, err
}

func (b base) documents(content string, pairs ...string) (*importer.Report, error) {
	return b.load(func(tx *core.Tx) *importer.Report {
		return importer.Documents(b.t.Context(), tx, write(b.t, content), "D", importer.ParseOptions(settings(pairs...)))
	})
}

func (b base) vertices(content, typeName, key string, pairs ...string) (*importer.Report, error) {
	return b.load(func(tx *core.Tx) *importer.Report {
		return importer.Vertices(b.t.Context(), tx, write(b.t, content), typeName, key, importer.ParseOptions(settings(pairs...)))
	})
}

func (b base) edges(content string, from, to importer.End, missing string) (*importer.Report, error) {
	return b.load(func(tx *core.Tx) *importer.Report {
		return importer.Edges(b.t.Context(), tx, write(b.t, content), "E", from, to, missing, importer.Options{})
	})
}

func (b base) database(url string, pairs ...string) (*importer.Report, error) {
	return b.load(func(tx *core.Tx) *importer.Report {
		return importer.Database(b.t.Context(), tx, url, settings(pairs...))
	})
}

func (b base) ok(report *importer.Report, err error) *importer.Report {
	b.t.Helper()
	must(b.t, err)
	return report
}

// records shows a type's records in order, as `a=1 b="x"; a=2 b=null`. An edge starts with its ends' properties.
func (b base) records(typeName string) string {
	var lines []string
	must(b.t, b.Read(func(view *core.View) {
		if t := view.Catalog().Find(typeName); t != nil {
			view.Each(t, func(rids []int64) {
				for _, rid := range rids {
					lines = append(lines, show(view, value.RID(rid)))
				}
			})
		}
	}))
	return strings.Join(lines, "; ")
}

func show(view *core.View, rid value.RID) string {
	var cells []string
	row := view.Row(rid)
	if from := row.Get(value.OutColumn); !from.IsNull() {
		cells = append(cells, "("+show(view, from.RID())+")->("+show(view, row.Get(value.InColumn).RID())+")")
	}
	for _, entry := range row.Properties() {
		cells = append(cells, entry.Key+"="+entry.Value.Quoted())
	}
	return strings.Join(cells, " ")
}
