package core

import (
	"bytes"
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/sizes"
	"arcadedb/core/table"
	"arcadedb/core/value"
)

// Appender adds records of one type a batch at a time. Many rows go straight to chunks, and their indexes are built
// once, by sorting; a few go through the log as any insert does.
//
// The rows become visible, and their unique keys and edge ends are checked, in Finish, which must be called within
// the same Tx.Run. An error about one row carries its RID in fault.Error.RID. Several appenders may be open at
// once; finish those of vertices before those of their edges, and do not change the type's schema in between.
type Appender struct {
	tx     *Tx
	t      *catalog.Type
	rows   int
	held   []heldBatch // until there are enough rows for a loader
	bytes  int
	loader *table.Loader
	// unfired has the batches whose triggers are still to run, without their columns.
	unfired []heldBatch

	batch     column.Batch
	converted []*column.Vector
}

type heldBatch struct {
	first value.RID
	batch column.Batch
}

// Append starts adding records of a type.
func (tx *Tx) Append(t *catalog.Type) *Appender {
	a := &Appender{tx: tx, t: tx.Catalog().Type(t.ID)}
	tx.loading = append(tx.loading, a)
	return a
}

// Add takes the rows of a batch and returns the RID of the first; the others follow it. Edges have their ends, as
// links, in value.OutColumn and value.InColumn. The caller may reuse the vectors, but not the bytes of their strings.
func (a *Appender) Add(batch *column.Batch) value.RID { return a.AddNoting(batch, func(value.RID) {}) }

// AddNoting is Add, but also passes the first RID to note before any row can fail.
func (a *Appender) AddNoting(batch *column.Batch, note func(first value.RID)) value.RID {
	fault.Check(a.tx.ctx.Err())
	first := a.tx.takePositions(a.t.ID, batch.Rows)
	if note(first); batch.Rows == 0 {
		return first
	}
	if a.conform(batch, first); a.tx.HasTriggers() {
		a.unfired = append(a.unfired, heldBatch{first, column.Batch{Rows: batch.Rows}})
	}
	a.rows += batch.Rows
	a.count()
	if a.loader == nil && a.rows < sizes.BulkRows && a.hold(first) {
		return first
	}
	if a.loader == nil {
		a.loader = a.tx.freezer(a.t.ID).NewLoader()
		for _, held := range a.held {
			a.loader.Add(held.first.Position(), &held.batch)
		}
		a.held = nil
	}
	a.loader.Add(first.Position(), &a.batch)
	return first
}

func (a *Appender) count() {
	properties := 0
	for i, vector := range a.batch.Columns {
		if !a.batch.Names[i].IsHidden() {
			properties += a.batch.Rows - bytes.Count(vector.States, []byte{column.IsAbsent})
		}
	}
	a.tx.counters.created(a.t, a.batch.Rows, properties)
}

// hold keeps a copy of the conformed batch, unless the rows held would be too large.
func (a *Appender) hold(first value.RID) bool {
	held := heldBatch{first, column.Batch{Rows: a.batch.Rows, Names: slices.Clone(a.batch.Names)}}
	for _, vector := range a.batch.Columns {
		clone := &column.Vector{}
		clone.AppendRange(vector, 0, vector.Len())
		held.batch.Columns, a.bytes = append(held.batch.Columns, clone), a.bytes+vector.Size(0, vector.Len())
	}
	if a.bytes > sizes.SegmentBytes {
		return false
	}
	a.held = append(a.held, held)
	return true
}

// conform sets a.batch to the batch as it is stored: with its type column, in declared types, and with defaults.
func (a *Appender) conform(batch *column.Batch, first value.RID) {
	a.batch = column.Batch{Rows: batch.Rows, Names: a.batch.Names[:0], Columns: a.batch.Columns[:0]}
	add := func(name value.Name, vector *column.Vector) {
		a.batch.Names, a.batch.Columns = append(a.batch.Names, name), append(a.batch.Columns, vector)
	}
	scratch := func() *column.Vector {
		for len(a.converted) <= len(a.batch.Columns) {
			a.converted = append(a.converted, &column.Vector{})
		}
		return a.converted[len(a.batch.Columns)]
	}
	types := scratch()
	types.Fill(value.OfInt(a.t.ID), batch.Rows)
	add(value.TypeColumn, types)
	ends := 0
	for i, name := range batch.Names {
		vector, rule := batch.Columns[i], a.t.Rule(name)
		switch {
		case a.t.Kind == catalog.Edge && (name == value.OutColumn || name == value.InColumn):
			if vector.DropEmptyStates(); vector.Kind == value.Link && len(vector.States) == 0 {
				ends++
			}
		case rule == nil && vector.Kind != column.Mixed && vector.Kind != value.Record:
			checkColumnName(name)
		case rule == nil || !conforms(rule, vector):
			checkColumnName(name)
			vector = a.convert(scratch(), vector, rule, first)
		}
		if add(name, vector); !name.IsHidden() {
			checkNotLightweight(a.t)
		}
	}
	if a.t.Kind == catalog.Edge && ends != 2 {
		fault.Raise(fault.Validation, "every edge of type %q needs both of its ends", a.t.Name)
	}
	for _, rule := range a.t.Rules {
		if (rule.Mandatory || rule.HasDefault()) && !slices.Contains(batch.Names, rule.Column) {
			var absent column.Vector
			absent.AppendMissing(column.IsAbsent, batch.Rows)
			add(rule.Column, a.convert(scratch(), &absent, rule, first))
		}
	}
}

func (a *Appender) convert(dst, src *column.Vector, rule *catalog.Rule, first value.RID) *column.Vector {
	err := fault.Try(func() { a.tx.fitAll(dst, src, rule, loading) })
	raiseAbout(first+value.RID(dst.Len()), err)
	return dst
}

func raiseAbout(rid value.RID, err error) {
	if err != nil {
		about := *fault.From(err)
		about.RID = int64(rid)
		panic(&about)
	}
}

// Finish makes the rows visible to the transaction, and returns how many there were.
func (a *Appender) Finish() int {
	a.finish()
	tx, t, unfired := a.tx, a.t, a.unfired
	a.abandon()
	for _, added := range unfired {
		tx.fireAppended(t, added.first, added.batch.Rows)
	}
	return a.rows
}

func (a *Appender) finish() {
	if a.loader == nil {
		a.insertHeld()
		return
	}
	tx, loaded := a.tx, a.loader.Finish()
	a.loader = nil
	own := tx.edit(a.t.ID) // the rows are new, so they may lie beneath the delta
	own.spilled = tx.freezer(a.t.ID).Compact(table.Stack(own.spilled, loaded), false)
	own.counts = own.counts.add(a.t.ID, int64(a.rows))
	for _, ix := range a.t.AllIndexes {
		if ix.Unique {
			tx.live.checkRuns(tx.ctx, ix, loaded.Runs(ix.ID), tx.live.Count(tx.Catalog().Type(ix.Owner)) == int64(a.rows))
		}
	}
	tx.watchLoaded(a.t, loaded)
	if a.t.Kind == catalog.Edge {
		a.checkEnds(loaded)
	}
}

// checkEnds looks up each vertex once, where the adjacency lists it.
func (a *Appender) checkEnds(loaded *table.Frozen) {
	tx := a.tx
	for _, spec := range tx.Catalog().SpecsOf(a.t.ID) {
		for i, runs := 0, loaded.Runs(spec.ID); spec.IsAdjacency() && i < len(runs); i++ {
			runs[i].EachKey(func(end index.Key, _ int) {
				fault.Check(tx.ctx.Err())
				tx.live.requireVertex(value.RID(end.Word))
			})
		}
	}
	if !a.t.OneWay {
		return
	}
	var targets column.Vector
	rows := new(table.Rows).AddFrozen(loaded)
	from, to := rows.Span()
	rows.Each(from, to, func(positions []int64) {
		fault.Check(tx.ctx.Err())
		targets.Clear()
		rows.Gather(&targets, positions, table.Consecutive(positions), value.InColumn)
		for _, target := range targets.Words {
			tx.live.requireVertex(value.RID(target))
		}
	})
}

func (a *Appender) insertHeld() {
	var rid value.RID
	err := fault.Try(func() {
		for _, held := range a.held {
			for i := range held.batch.Rows {
				rid = held.first + value.RID(i)
				a.insertRow(rid, held.batch.Row(make(value.Row, 0, len(held.batch.Names)), i))
			}
		}
	})
	a.held = nil
	raiseAbout(rid, err)
}

func (a *Appender) insertRow(rid value.RID, row value.Row) {
	for i := range row {
		row[i].Value = value.Storable(row[i].Value)
	}
	if a.t.Kind == catalog.Edge {
		a.tx.live.requireVertex(row.Get(value.OutColumn).RID())
		a.tx.live.requireVertex(row.Get(value.InColumn).RID())
	}
	a.tx.put(rid, row, 0)
	a.tx.watch(a.t, rid, row, nil)
}

func (a *Appender) abandon() {
	if a.loader != nil {
		a.loader.Close()
	}
	*a = Appender{rows: a.rows} // the transaction refers to it until the statement ends
}
