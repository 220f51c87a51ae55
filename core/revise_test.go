package core

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/sizes"
	"arcadedb/core/store"
	"arcadedb/core/table"
	"arcadedb/core/value"
)

// filled returns a workload over committed chunks, and its records.
func filled(t *testing.T, db *DB, seed uint64, edges int) (*workload, []value.RID) {
	w := &workload{random: rand.New(rand.NewPCG(seed, 2)), model: model{}, lastKey: new(int64)}
	update(t, db, func(tx *Tx) {
		w.tx = tx
		if w.add(tx.Catalog().Named("V"), 2*sizes.BulkRows, nil); edges > 0 {
			w.add(tx.Catalog().Named("E"), edges, slices.Sorted(maps.Keys(w.model))[:8])
		}
	})
	must(t, db.Checkpoint())
	return w, slices.Sorted(maps.Keys(w.model))
}

// A reviser copies whole segments, which must neither undo nor refuse what others do to the rows between its own.
func TestRevisionsOfDifferentRowsAllCommit(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			db := newDB(t)
			w, rids := filled(t, db, seed, 0)
			var shares [4][]value.RID
			for i, rid := range rids {
				shares[i%4] = append(shares[i%4], rid)
			}
			works := []func(){
				func() { w.revise(shares[0]) },
				func() { w.revise(shares[1]) },
				func() {
					changes := w.properties()[1:]
					w.tx.Update(shares[2][0], changes)
					w.record(shares[2][0], changes)
				},
				func() {
					w.tx.DeleteMany(wordsOf(shares[3]))
					maps.DeleteFunc(w.model, func(rid value.RID, _ value.Row) bool { return (rid-rids[0])%4 == 3 })
				},
			}
			var open []*Tx
			for _, at := range w.random.Perm(len(works)) {
				w.tx = db.Begin()
				must(t, w.tx.Run(context.Background(), works[at]))
				open = append(open, w.tx)
			}
			loser := &workload{random: w.random, tx: db.Begin(), model: model{}, lastKey: w.lastKey}
			must(t, loser.tx.Run(context.Background(), func() { loser.revise(slices.Clone(shares[2])) }))
			for _, tx := range open {
				must(t, tx.Commit())
			}
			if err := loser.tx.Commit(); !errors.Is(err, fault.Conflict) {
				t.Fatalf("a revision of a row that another had updated gave %v", err)
			}
			recovered := crash(t, db)
			must(t, recovered.Read(func(view *View) { w.model.compare(t, view) }))
			must(t, recovered.Close())
		})
	}
}

func TestReadersGetADeletedEdgePurged(t *testing.T) {
	db := newDB(t)
	w, rids := filled(t, db, 1, 20*sizes.BulkRows/2)
	edge := rids[len(rids)-1]
	vertex, edges := w.model[edge].Get(value.OutColumn).Word(), 0
	for _, row := range w.model {
		if row.Get(value.OutColumn).Word() == vertex {
			edges++
		}
	}
	update(t, db, func(tx *Tx) { tx.Delete(edge) })
	must(t, db.Checkpoint())
	keys, listed := index.Exactly(index.Key{Word: vertex}), 0
	for round, deadline := 0, time.Now().Add(time.Minute); listed != edges-1; round++ {
		must(t, db.Read(func(view *View) {
			var cursor table.Cursor
			view.Rows(&cursor.Rows, edge.Bucket())
			if listed = cursor.Seek(&index.Adjacency[0], &keys); cursor.Degree() != edges-1 || round == 0 && listed != edges {
				t.Errorf("round %d lists %d of %d edges", round, listed, edges)
			}
		}))
		if t.Failed() || time.Now().After(deadline) {
			t.Fatal("the edge was never purged")
		}
	}
}

func TestScansGetScatteredChangesMerged(t *testing.T) {
	db := newDB(t)
	w, rids := filled(t, db, 1, 0)
	update(t, db, func(tx *Tx) {
		for i := 0; i < len(rids); i += 8 {
			changes := w.properties()[1:]
			tx.Update(rids[i], changes)
			w.record(rids[i], changes)
		}
	})
	must(t, db.Checkpoint())
	chunks := func() (n int) {
		must(t, db.Read(func(view *View) { view.root.mark(func(*store.Ref) { n++ }) }))
		return n
	}
	for before, deadline := chunks(), time.Now().Add(time.Minute); chunks() >= before; {
		must(t, db.Read(func(view *View) { w.model.compare(t, view) }))
		if time.Now().After(deadline) {
			t.Fatal("the segments were never merged")
		}
	}
	must(t, db.Read(func(view *View) { w.model.compare(t, view) }))
}
