package query

import (
	"errors"
	"testing"

	"arcadedb/core"
	"arcadedb/core/fault"
)

func TestTwoRefreshesOfAnEmptyViewDoNotBothFillIt(t *testing.T) {
	f := newFixture(t, core.Options{})
	f.rows("sqlscript", "CREATE DOCUMENT TYPE T; CREATE MATERIALIZED VIEW V AS SELECT FROM T; INSERT INTO T SET n = 1")
	first, second := f.engine.NewSession(), f.engine.NewSession()
	defer first.Close()
	defer second.Close()
	first.Begin()
	second.Begin()
	_, err := first.Command(t.Context(), "sql", "REFRESH MATERIALIZED VIEW V")
	must(t, err)
	_, err = second.Command(t.Context(), "sql", "REFRESH MATERIALIZED VIEW V")
	must(t, err)
	must(t, first.Commit())
	if err := second.Commit(); !errors.Is(err, fault.Conflict) {
		t.Errorf("the second commit gave %v", err)
	}
	if rows := f.rows("sql", "SELECT FROM V"); len(rows) != 1 {
		t.Errorf("the view has %d rows", len(rows))
	}
}
