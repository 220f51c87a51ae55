package core

import (
	"testing"

	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/value"
)

// Every other test relies on Check, so it must be able to fail.
func TestCheckFindsEachKindOfDisagreement(t *testing.T) {
	db := newDB(t)
	var vertex value.RID
	update(t, db, func(tx *Tx) {
		vertex = insertKey(tx, 1)
		tx.InsertEdge(tx.Catalog().Named("E"), vertex, insertKey(tx, 2), nil)
	})
	must(t, db.Checkpoint())
	v, e := db.head.catalog.Named("V"), db.head.catalog.Named("E")
	for want, damage := range map[string]func(r *root){
		"is counted at 3":      func(r *root) { r.edit(v.ID).counts = counts{{v.ID, 3}} },
		"does not lead to":     func(r *root) { r.edit(v.ID).base = r.table(v.ID).base.WithRun(v.AllIndexes[0].ID, &index.Run{}) },
		"but lists 0":          func(r *root) { r.edit(e.ID).base = r.table(e.ID).base.WithRun(index.Incoming, &index.Run{}) },
		"which does not exist": func(r *root) { r.tables[v.ID] = nil },
	} {
		damaged := db.head.successor()
		damage(damaged)
		view := &View{root: damaged, catalog: damaged.catalog}
		wantError(t, fault.Try(func() { view.Check(t.Context()) }), fault.Corruption, want)
	}
}
