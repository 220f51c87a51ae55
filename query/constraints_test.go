package query

import (
	"errors"
	"testing"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
)

func (f *fixture) refuses(kind fault.Kind, text string) {
	f.t.Helper()
	if _, err := f.try(f.t.Context(), "cypher", text); !errors.Is(err, kind) {
		f.t.Errorf("%s gave %v, want an error of the kind %v", text, err, kind)
	}
}

func TestConstraintsComeBackFromAnExport(t *testing.T) {
	t.Chdir(t.TempDir())
	f := newFixture(t, core.Options{})
	for _, text := range []string{
		"CREATE CONSTRAINT pair FOR (n:N) REQUIRE (n.a, n.b) IS UNIQUE", "CREATE CONSTRAINT FOR (n:N) REQUIRE n.id IS KEY",
		"CREATE CONSTRAINT FOR (n:N) REQUIRE n.a :: INTEGER | LIST<STRING>", "CREATE TEXT INDEX FOR (n:N) ON (n.a)",
		"CREATE INDEX FOR (n:N) ON (n.a)", "CREATE (:N {id: 1, a: 1}), (:N {id: '1', a: 1}), (:N {id: 1.5, a: 1, b: 2})",
	} {
		f.rows("cypher", text)
	}
	for _, format := range []string{"jsonl", "parquet"} {
		path, restored := "copy-"+format, newFixture(t, core.Options{})
		f.rows("sql", "EXPORT DATABASE file://"+path+" WITH format = '"+format+"'")
		restored.rows("sql", "IMPORT DATABASE file://exports/"+path)
		for _, text := range []string{"SELECT FROM schema:indexes", "SELECT id, a, b FROM N"} {
			if got, want := show(restored.rows("sql", text), nil), show(f.rows("sql", text), nil); got != want {
				t.Errorf("%s: %s gave\n%s\nwant\n%s", format, text, got, want)
			}
		}
		restored.refuses(fault.Validation, "CREATE (:N {a: 1})")
		restored.refuses(fault.Validation, "CREATE (:N {id: 2, a: [1]})")
		restored.refuses(fault.DuplicateKey, "CREATE (:N {id: 2, a: 1, b: 2})")
	}
}

func TestABulkLoadHeedsConstraints(t *testing.T) {
	f := newFixture(t, core.Options{})
	f.rows("cypher", "CREATE CONSTRAINT FOR (n:N) REQUIRE n.a IS NOT NULL")
	f.rows("cypher", "CREATE CONSTRAINT FOR (n:N) REQUIRE n.a :: INTEGER")
	for _, rows := range []int{2, 2 * sizes.BulkRows} {
		for _, last := range []value.Value{value.OfInt(1), value.Nil, {}, value.OfString("1")} {
			var cells column.Vector
			cells.Fill(value.OfInt(1), rows-1)
			cells.Append(last)
			err := f.DB().Update(t.Context(), func(tx *core.Tx) {
				appender := tx.Append(tx.Catalog().Named("N"))
				appender.Add(&column.Batch{Rows: rows, Names: []value.Name{value.NameOf("a")}, Columns: []*column.Vector{&cells}})
				appender.Finish()
			})
			if errors.Is(err, fault.Validation) == (last.Kind() == value.Int) {
				t.Errorf("%d rows that end with %s gave %v", rows, last.Quoted(), err)
			}
		}
	}
}

func TestAConstraintConflictsWithAWriteThatNeverSawIt(t *testing.T) {
	for first := range 2 {
		f := newFixture(t, core.Options{})
		f.rows("cypher", "CREATE (:N {a: 1})")
		both := []*core.Tx{f.DB().Begin(), f.DB().Begin()}
		n := both[0].Catalog().Named("N")
		must(t, both[0].Run(t.Context(), func() { both[0].Insert(n, nil) }))
		must(t, both[1].Run(t.Context(), func() {
			both[1].CreateConstraint(n, catalog.Constraint{Name: "c", Kind: catalog.Exists, Properties: []string{"a"}})
		}))
		must(t, both[first].Commit())
		if err := both[1-first].Commit(); !errors.Is(err, fault.Conflict) {
			t.Errorf("the second commit gave %v", err)
		}
	}
}

func TestSchemaChangesAreCounted(t *testing.T) {
	f := newFixture(t, core.Options{})
	must(t, f.DB().Update(t.Context(), func(tx *core.Tx) {
		n, a := tx.EnsureType("N", catalog.Vertex), []string{"a"}
		tx.CreateIndex(n, catalog.IndexDef{Name: "i", Kind: catalog.Ordered, Properties: a})
		tx.CreateConstraint(n, catalog.Constraint{Name: "k", Kind: catalog.Key, Properties: a})
		tx.CreateConstraint(n, catalog.Constraint{Name: "e", Kind: catalog.Exists, Properties: a})
		tx.DropIndex("i")
		tx.DropConstraint("k")
		want := core.Counters{core.IndexesAdded: 1, core.IndexesRemoved: 1, core.ConstraintsAdded: 2, core.ConstraintsRemoved: 1}
		if tx.Counters() != want {
			t.Errorf("counted %v, want %v", tx.Counters(), want)
		}
	}))
}
