package core

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
)

func cell(name value.Name, n int) value.Row { return value.Row{{Name: name, Value: value.OfInt(n)}} }

func insertKey(tx *Tx, key int) value.RID {
	return tx.Insert(tx.Catalog().Named("V"), cell(keyName, key))
}

// appendKeys adds n vertices, with the keys from first on.
func appendKeys(tx *Tx, typeName string, first, n int) {
	var keys column.Vector
	column.FillSequence(keys.Reset(value.Int, n), int64(first), 1)
	appender := tx.Append(tx.Catalog().Named(typeName))
	appender.Add(&column.Batch{Rows: n, Names: []value.Name{keyName}, Columns: []*column.Vector{&keys}})
	appender.Finish()
}

func count(t testing.TB, db *DB, typeName string) (n int) {
	t.Helper()
	must(t, db.Read(func(view *View) { n = int(view.Count(view.Catalog().Named(typeName))) }))
	return n
}

// Each race runs two transactions from one snapshot, and commits them in both orders, each small and as a bulk write.
func TestConcurrentTransactions(t *testing.T) {
	var a, b value.RID
	type action = func(*Tx)
	set := func(rid *value.RID) action { return func(tx *Tx) { tx.Update(*rid, cell(noteName, 1)) } }
	remove := func(tx *Tx) { tx.Delete(a) }
	link := func(tx *Tx) { tx.InsertEdge(tx.Catalog().Named("E"), b, a, nil) }
	insert := func(typeName string, key int) action {
		return func(tx *Tx) { tx.Insert(tx.EnsureType(typeName, catalog.Vertex), cell(keyName, key)) }
	}
	indexW := func(tx *Tx) {
		tx.CreateIndex(tx.Catalog().Named("W"), catalog.IndexDef{Kind: catalog.Ordered, Unique: true, Properties: []string{"key"}})
	}
	declareW := func(tx *Tx) {
		tx.CreateProperty(tx.Catalog().Named("W"), catalog.Property{Name: "key", Type: value.TypeString})
	}
	races := []struct {
		name        string
		first, next action
		want        error
	}{
		{"lost update", set(&a), set(&a), fault.Conflict},
		{"update of a deleted record", set(&a), remove, fault.Conflict},
		{"two deletions", remove, remove, fault.Conflict},
		{"write skew is allowed", set(&a), set(&b), nil},
		{"edges to one vertex", link, link, nil},
		{"edge to an updated vertex", link, set(&a), nil},
		{"edge to a deleted vertex", link, remove, fault.Conflict},
		{"one key twice", insert("V", 7), insert("V", 7), fault.DuplicateKey},
		{"two keys", insert("V", 7), insert("V", 8), nil},
		{"one new type", insert("New", 1), insert("New", 2), nil},
		{"one name for two kinds", insert("New", 1), func(tx *Tx) { tx.CreateType("New", catalog.Edge) }, fault.Conflict},
		{"a new index absorbs a row", indexW, insert("W", 2), nil},
		{"a new index meets a duplicate", indexW, insert("W", 1), fault.DuplicateKey},
		{"a new property meets a row", declareW, insert("W", 2), fault.Conflict},
		{"a dropped type meets a row", func(tx *Tx) { tx.DropType(tx.Catalog().Named("W")) }, insert("W", 2), fault.Conflict},
		{"a dropped type meets an edge", func(tx *Tx) { tx.DropType(tx.Catalog().Named("V")) }, link, fault.Conflict},
	}
	for _, race := range races {
		t.Run(race.name, func(t *testing.T) {
			for variant := range 8 {
				db := newDB(t)
				update(t, db, func(tx *Tx) {
					a, b = insertKey(tx, 1), insertKey(tx, 2)
					insert("W", 1)(tx)
					tx.CreateType("Bulk", catalog.Vertex)
				})
				txs, actions := [2]*Tx{db.Begin(), db.Begin()}, [2]action{race.first, race.next}
				for i, tx := range txs {
					must(t, tx.Run(t.Context(), func() {
						if actions[(i+variant)%2](tx); variant>>(i+1)&1 != 0 {
							appendKeys(tx, "Bulk", 0, sizes.BulkRows)
						}
					}))
				}
				must(t, txs[0].Commit())
				if variant%3 == 0 {
					must(t, db.Checkpoint())
				}
				if err := txs[1].Commit(); !errors.Is(err, race.want) {
					t.Errorf("variant %d: the second commit gave %v, want %v", variant, err, race.want)
				}
			}
		})
	}
}

func TestAStatementMaySwapUniqueKeys(t *testing.T) {
	db := newDB(t)
	var a, b value.RID
	update(t, db, func(tx *Tx) { a, b = insertKey(tx, 1), insertKey(tx, 2) })
	update(t, db, func(tx *Tx) { tx.Update(a, cell(keyName, 2)); tx.Update(b, cell(keyName, 1)) })
	if err := db.Update(t.Context(), func(tx *Tx) { tx.Update(a, cell(keyName, 1)) }); !errors.Is(err, fault.DuplicateKey) {
		t.Fatalf("a key that stays taken twice gave %v", err)
	}
}

// Writers move amounts between accounts and add edges to one hub, while readers check that every snapshot adds up.
func TestWritersAndReadersTogether(t *testing.T) {
	const accounts, writers, moves = 8, 4, 150
	db := newDB(t)
	var rids [accounts]value.RID
	update(t, db, func(tx *Tx) {
		for i := range rids {
			rids[i] = tx.Insert(tx.Catalog().Named("W"), cell(noteName, 0))
		}
	})
	var writing, reading sync.WaitGroup
	var done atomic.Bool
	for w := range writers {
		writing.Go(func() {
			for i := 0; i < moves; i++ {
				err := db.Update(t.Context(), func(tx *Tx) {
					for j, rid := range []value.RID{rids[(w+i)%accounts], rids[(w+i+1+i%3)%accounts]} {
						tx.Update(rid, cell(noteName, int(tx.Live().Get(rid, noteName).Word())+1-2*j))
					}
					tx.InsertEdge(tx.Catalog().Named("E"), insertKey(tx, w*moves+i), rids[0], nil)
				})
				if errors.Is(err, fault.Conflict) {
					i--
				} else if err != nil {
					t.Error(err)
				}
			}
		})
	}
	reading.Go(func() {
		for !done.Load() {
			if err := errors.Join(db.Checkpoint(), db.Read(func(view *View) {
				total := int64(0)
				for _, rid := range rids {
					total += view.Get(rid, noteName).Word()
				}
				if view.Check(context.Background()); total != 0 || view.Count(view.Catalog().Named("V")) != view.Count(view.Catalog().Named("E")) {
					t.Error("a snapshot shows part of a transaction")
				}
			})); err != nil {
				t.Error(err)
			}
		}
	})
	writing.Wait()
	done.Store(true)
	if reading.Wait(); count(t, db, "E") != writers*moves {
		t.Fatalf("%d edges, want %d", count(t, db, "E"), writers*moves)
	}
}

func TestCommitsThatWaitTogetherShareASync(t *testing.T) {
	const threads = 8
	db := newDB(t)
	db.SetSync(true)
	var written, syncs atomic.Int32
	watch(t, func(point string) error {
		if point == "log write" {
			written.Add(1)
		} else if point == "log sync" && syncs.Add(1) == 1 {
			for written.Load() < threads { // the disk is slow, and the others queue up
				time.Sleep(time.Millisecond)
			}
		}
		return nil
	})
	var running sync.WaitGroup
	for i := range threads {
		running.Go(func() { update(t, db, func(tx *Tx) { insertKey(tx, i) }) })
	}
	if running.Wait(); syncs.Load() > 3 {
		t.Fatalf("%d commits took %d syncs", threads, syncs.Load())
	}
}

func TestALoneWriterLeavesNoHoles(t *testing.T) {
	db, next := newDB(t), int64(0)
	for _, n := range []int{1, 5, 2, 40} {
		update(t, db, func(tx *Tx) {
			for range n {
				if rid := insertKey(tx, int(next)); rid.Position() != next {
					t.Errorf("record number %d is %s", next, rid)
				}
				next++
			}
		})
	}
}

func TestAFailureUndoesOnlyWhatFollowsTheLastBatch(t *testing.T) {
	db := newDB(t)
	load := func(tx *Tx) {
		for batch, rows := range []int{1, sizes.BulkRows, 2} {
			appendKeys(tx, "V", batch<<20, rows)
			tx.CommitBatch()
		}
		insertKey(tx, -1)
		insertKey(tx, 0)
	}
	users := db.Begin()
	defer users.Rollback()
	if err := users.Run(t.Context(), func() { load(users) }); !errors.Is(err, fault.DuplicateKey) || count(t, db, "V") != 0 {
		t.Fatalf("a user's transaction was committed in part (%v)", err)
	}
	if err := db.Update(t.Context(), load); !errors.Is(err, fault.DuplicateKey) || count(t, db, "V") != sizes.BulkRows+3 {
		t.Fatalf("%d records are left (%v)", count(t, db, "V"), err)
	}
}
