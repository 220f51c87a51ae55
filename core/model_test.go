package core

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/table"
	"arcadedb/core/value"
)

var seeds = flag.Int("seeds", 6, "how many seeds the random workloads run")

var (
	keyName, noteName, mixedName = value.NameOf("key"), value.NameOf("note"), value.NameOf("mixed")
	errAbort                     = fault.New(fault.Query, "aborted by the test")
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newDB returns a database with the vertex types V and W, the edge type E, and a unique index on V.key.
// It is audited when the test ends.
func newDB(t testing.TB) *DB {
	db, err := Create(t.TempDir(), Options{})
	must(t, err)
	db.SetSync(false)
	update(t, db, func(tx *Tx) {
		v := tx.CreateType("V", catalog.Vertex)
		tx.CreateType("W", catalog.Vertex)
		e := tx.CreateType("E", catalog.Edge)
		tx.CreateProperty(v, catalog.Property{Name: "key", Type: value.TypeLong})
		tx.CreateIndex(v, catalog.IndexDef{Kind: catalog.Hash, Unique: true, Properties: []string{"key"}})
		tx.CreateIndex(e, catalog.IndexDef{Kind: catalog.Ordered, Properties: []string{"note", "mixed"}})
	})
	t.Cleanup(func() {
		if !db.closed.Load() {
			must(t, db.Read(func(view *View) { view.Check(context.Background()) }))
			must(t, db.Close())
		}
	})
	return db
}

func update(t testing.TB, db *DB, fn func(tx *Tx)) {
	t.Helper()
	must(t, db.Update(context.Background(), fn))
}

// crash opens a copy of the folder as it is now, which is what a killed process would leave.
func crash(t testing.TB, db *DB) *DB {
	dir := t.TempDir()
	db.exclusively(func() { must(t, os.CopyFS(dir, os.DirFS(db.path))) })
	recovered, err := Open(dir, Options{})
	must(t, err)
	return recovered
}

// model is what a database should hold: each record's cells, hidden ones included.
type model map[value.RID]value.Row

func (m model) pick(random *rand.Rand, wanted func(value.Row) bool) (rids []value.RID) {
	for _, rid := range slices.Sorted(maps.Keys(m)) {
		if wanted(m[rid]) {
			rids = append(rids, rid)
		}
	}
	random.Shuffle(len(rids), func(i, j int) { rids[i], rids[j] = rids[j], rids[i] })
	return rids
}

func isVertex(row value.Row) bool { return row.Get(value.OutColumn).IsNull() }

func (m model) compare(t *testing.T, view *View) {
	t.Helper()
	if records := view.Check(context.Background()); records != int64(len(m)) {
		t.Fatalf("the database has %d records, the model %d", records, len(m))
	}
	rids := slices.Sorted(maps.Keys(m))
	for _, rid := range rids {
		if len(view.Row(rid)) != len(m[rid]) {
			t.Fatalf("%s is %v, want %v", rid, view.Row(rid).Properties(), m[rid].Properties())
		}
	}
	for _, name := range []value.Name{keyName, noteName, mixedName, value.TypeColumn, value.OutColumn, value.InColumn} {
		m.compareCells(t, view, &column.Vector{Words: wordsOf(rids)}, name)
		for each := range view.Catalog().Types() {
			var rows table.Rows
			from, to := view.Rows(&rows, each.ID).Span()
			rows.Each(from, to, func(scanned []int64) { m.compareCells(t, view, &column.Vector{Words: scanned, Scanned: true}, name) })
		}
		if len(rids) > 0 { // with the holes between them
			run := make([]int64, 300)
			column.FillSequence(run, int64(rids[len(rids)/2]), 1)
			m.compareCells(t, view, &column.Vector{Words: run, Consecutive: true}, name)
		}
	}
}

func (m model) compareCells(t *testing.T, view *View, records *column.Vector, name value.Name) {
	t.Helper()
	var got column.Vector
	view.GatherVector(&got, records, name)
	for i, rid := range records.Words {
		if want := m[value.RID(rid)].Get(name); got.At(i).Kind() != want.Kind() || !value.Equal(got.At(i), want) {
			t.Fatalf("%s.%q is %v, want %v", value.RID(rid), name, got.At(i), want)
		}
	}
}

type workload struct {
	random  *rand.Rand
	tx      *Tx
	model   model
	lastKey *int64
}

func (w *workload) properties() value.Row {
	mixed := []value.Value{{}, value.Nil, value.OfInt(w.random.Int64()), value.OfFloat(float64(w.random.IntN(9)) / 2),
		value.OfString("x"), value.OfList([]value.Value{value.OfBool(true)})}[w.random.IntN(6)]
	*w.lastKey++
	return value.Row{{Name: keyName, Value: value.OfInt(*w.lastKey * 7919 % 1_000_003)},
		{Name: noteName, Value: value.OfString(fmt.Sprint("a common prefix ", w.random.IntN(20)))}, {Name: mixedName, Value: mixed}}
}

func (w *workload) record(rid value.RID, changes value.Row) {
	row := slices.Clone(w.model[rid])
	for _, field := range changes {
		row = row.With(field.Name, field.Value)
	}
	w.model[rid] = row
}

func typeCell(t *catalog.Type) value.Field {
	return value.Field{Name: value.TypeColumn, Value: value.OfInt(t.ID)}
}

func (w *workload) add(t *catalog.Type, n int, vertices []value.RID) {
	batch, appender, bulk := column.Batch{}, w.tx.Append(t), w.random.IntN(2) == 0
	var rows []value.Row
	for range n {
		row, rid := w.properties(), value.RID(0)
		if t.Kind == catalog.Edge {
			from, to := vertices[len(rows)*len(vertices)/n], vertices[w.random.IntN(len(vertices))]
			if !bulk {
				rid = w.tx.InsertEdge(t, from, to, row)
			}
			row = append(row, value.Field{Name: value.OutColumn, Value: value.OfLink(from)}, value.Field{Name: value.InColumn, Value: value.OfLink(to)})
		} else if !bulk {
			rid = w.tx.Insert(t, row)
		}
		if rows = append(rows, row); !bulk {
			w.record(rid, append(row, typeCell(t)))
			continue
		}
		for i, field := range row {
			if i == len(batch.Names) {
				batch.Names, batch.Columns = append(batch.Names, field.Name), append(batch.Columns, &column.Vector{})
			}
			batch.Columns[i].Append(field.Value)
		}
		batch.Rows++
	}
	first := appender.Add(&batch)
	appender.Finish()
	for i := range batch.Rows {
		w.record(first+value.RID(i), append(rows[i], typeCell(t)))
	}
}

func wordsOf(rids []value.RID) (words []int64) {
	for _, rid := range rids {
		words = append(words, int64(rid))
	}
	return words
}

// revise sets one or two properties of records, in the order given or in that of their RIDs.
func (w *workload) revise(rids []value.RID) {
	if w.random.IntN(2) == 0 {
		slices.Sort(rids)
	}
	names := []value.Name{noteName, mixedName}[w.random.IntN(2):]
	cells, same := []*column.Vector{{}, {}}[:len(names)], w.properties()
	uniform := w.random.IntN(2) == 0
	for _, rid := range rids {
		changes := same
		if !uniform {
			changes = w.properties()
		}
		for i, name := range names {
			cells[i].Append(changes.Get(name))
			w.record(rid, value.Row{{Name: name, Value: changes.Get(name)}})
		}
	}
	reviser := w.tx.Revise(names)
	if taken := reviser.Add(wordsOf(rids), cells); taken != len(rids) {
		panic(fmt.Sprint("the reviser took ", taken, " of ", len(rids)))
	}
	reviser.Flush()
}

func (w *workload) statement() {
	n := 1 + w.random.IntN([]int{2, 10, 150}[w.random.IntN(3)])
	vertices, all := w.model.pick(w.random, isVertex), w.model.pick(w.random, func(value.Row) bool { return true })
	vertexType := w.tx.Catalog().Named([]string{"V", "W"}[w.random.IntN(2)])
	switch action := w.random.IntN(8); {
	case action < 2 || len(vertices) == 0:
		w.add(vertexType, n, nil)
	case action < 4:
		w.add(w.tx.Catalog().Named("E"), n, slices.Sorted(slices.Values(vertices[:min(len(vertices), n)])))
	case action < 5:
		w.revise(all[:min(3*n, len(all))])
	case action < 6:
		for _, rid := range all[:min(n, len(all))] {
			changes := w.properties()[w.random.IntN(3):]
			w.tx.Update(rid, changes)
			w.record(rid, changes)
		}
	case action < 7:
		doomed, oneByOne := all[:min(n, len(all))], w.random.IntN(2) == 0
		if !oneByOne {
			w.tx.DeleteMany(wordsOf(slices.Concat(doomed, doomed[:1])))
		}
		for _, rid := range doomed {
			if oneByOne {
				w.tx.Delete(rid)
			}
			maps.DeleteFunc(w.model, func(other value.RID, row value.Row) bool {
				return other == rid || row.Get(value.OutColumn).RID() == rid || row.Get(value.InColumn).RID() == rid
			})
		}
	default:
		w.tx.SetType(vertices[0], vertexType)
		w.record(vertices[0], value.Row{typeCell(vertexType)})
	}
}

// transaction runs some statements, of which some fail, and checks that every view keeps showing its own moment.
func (w *workload) transaction(t *testing.T) {
	views, models := []*View{w.tx.View()}, []model{maps.Clone(w.model)}
	for range 1 + w.random.IntN(3) {
		before, abort := maps.Clone(w.model), w.random.IntN(5) == 0
		err := w.tx.Run(context.Background(), func() {
			if w.statement(); abort {
				panic(errAbort)
			}
		})
		if errors.Is(err, errAbort) {
			w.model, err = before, nil
		}
		must(t, err)
		views, models = append(views, w.tx.View()), append(models, maps.Clone(w.model))
	}
	for i, view := range views {
		models[i].compare(t, view)
	}
}

func TestRandomWorkloadMatchesAModel(t *testing.T) {
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			db, random, committed, lastKey := newDB(t), rand.New(rand.NewPCG(seed, 1)), model{}, int64(0)
			old, oldModel := db.Begin(), model{}
			for step := range 40 {
				if seed%3 == 2 && step == int(seed%5) {
					update(t, db, func(tx *Tx) { tx.MakeOneWay(tx.Catalog().Named("E")) })
				}
				w := &workload{random: random, tx: db.Begin(), model: maps.Clone(committed), lastKey: &lastKey}
				if w.transaction(t); random.IntN(6) == 0 {
					w.tx.Rollback()
				} else {
					must(t, w.tx.Commit())
					committed = w.model
				}
				switch random.IntN(10) {
				case 0:
					must(t, db.Checkpoint())
				case 1:
					recovered := crash(t, db)
					must(t, recovered.Read(func(view *View) { committed.compare(t, view) }))
					must(t, recovered.Close())
				}
				if step%10 == 9 {
					oldModel.compare(t, old.View())
					old.Rollback()
					old, oldModel = db.Begin(), committed
				}
			}
			must(t, db.Close())
			db, err := Open(db.path, Options{})
			must(t, err)
			must(t, db.Read(func(view *View) { committed.compare(t, view) }))
			must(t, db.Close())
		})
	}
}
