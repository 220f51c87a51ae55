package core

import (
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/sizes"
	"arcadedb/core/table"
	"arcadedb/core/value"
)

// Truncate deletes the records of a type and its subtypes, and the edges of those that are vertices. No trigger fires.
func (tx *Tx) Truncate(t *catalog.Type) { tx.deleteAll(t, func(rids []int64) []int64 { return rids }) }

// deleteAll deletes those of a type's records that choose leaves in each batch. Many cost only a bit each, in a layer
// that hides them.
func (tx *Tx) deleteAll(t *catalog.Type, choose func(rids []int64) []int64) {
	tx.checkWritable()
	view := tx.View()
	if view.Count(t) < sizes.BulkRows {
		view.Each(t, func(rids []int64) {
			for _, rid := range choose(rids) {
				tx.remove(view.TypeOf(value.RID(rid)), value.RID(rid))
			}
		})
		return
	}
	layers := tx.erase(t, choose)
	if t.Kind != catalog.Vertex {
		return
	}
	var ends [2]column.Vector
	attached := func(rids []int64) (kept []int64) {
		for side := range ends {
			ends[side].Clear()
			view.Gather(&ends[side], rids, table.Consecutive(rids), index.Adjacency[side].Columns[0])
		}
		for i, rid := range rids {
			from, to := value.RID(ends[0].Words[i]), value.RID(ends[1].Words[i])
			if layers[from.Bucket()].Shadows(from.Position()) || layers[to.Bucket()].Shadows(to.Position()) {
				kept = append(kept, rid)
			}
		}
		return kept
	}
	for _, bucket := range tx.Catalog().EdgeBuckets() {
		tx.erase(tx.Catalog().Type(bucket).Alone(), attached)
	}
}

// erase returns, by bucket, the layers that it has added. It leaves the edges of vertices to its caller.
func (tx *Tx) erase(t *catalog.Type, choose func(rids []int64) []int64) map[int32]*table.Frozen {
	e := tx.newEraser()
	e.view.Each(t, func(rids []int64) { e.add(choose(rids)) })
	e.finish()
	return e.layers
}

// DeleteMany is Delete for each of some records, which may repeat and which it reorders.
func (tx *Tx) DeleteMany(rids []int64) {
	if len(rids) < sizes.BulkRows/4 || tx.HasTriggers() {
		for _, rid := range rids {
			tx.Delete(value.RID(rid))
		}
		return
	}
	if tx.checkWritable(); !slices.IsSorted(rids) {
		slices.Sort(rids)
	}
	const mostListed = sizes.SortEntries // edges, beyond those of one vertex
	var edges []int64
	e, attachable := tx.newEraser(), tx.live.HasEdges()
	for rids = slices.Compact(rids); len(rids) > 0; {
		bucket := value.RID(rids[0]).Bucket()
		n, _ := slices.BinarySearch(rids[:min(len(rids), sizes.Batch)], int64(value.NewRID(bucket, value.MaxPosition))+1)
		for i := 0; attachable && tx.Catalog().KindOf(bucket) == catalog.Vertex && i < n; i++ {
			if edges = e.view.Edges(edges, tx.scratchCursor(), value.RID(rids[i])); len(edges) >= mostListed {
				n = i + 1
			}
		}
		e.add(rids[:n])
		if rids = rids[n:]; len(edges) >= mostListed {
			e.finish()
			tx.DeleteMany(edges)
			e, edges = tx.newEraser(), edges[:0]
		}
	}
	e.finish()
	tx.DeleteMany(edges)
}

// HasEdges reports whether the database has any.
func (v *View) HasEdges() bool {
	return slices.ContainsFunc(v.catalog.EdgeBuckets(), func(bucket int32) bool {
		_, all := v.CountIn(bucket, nil)
		return all > 0
	})
}

// eraser deletes records at a bit each, in layers that hide them.
type eraser struct {
	tx     *Tx
	view   *View
	layers map[int32]*table.Frozen
	types  column.Vector
}

func (tx *Tx) newEraser() *eraser {
	tx.spill() // what is in memory would hide the layers
	return &eraser{tx: tx, view: tx.View(), layers: map[int32]*table.Frozen{}}
}

// add takes rising RIDs of one bucket, which it has not had before. Those of no record are passed over.
func (e *eraser) add(rids []int64) {
	fault.Check(e.tx.ctx.Err())
	e.types.Clear()
	e.view.Gather(&e.types, rids, table.Consecutive(rids), value.TypeColumn)
	for lo, hi := 0, 0; lo < len(rids); lo = hi {
		id, gone := e.types.Words[lo], e.types.IsNull(lo)
		for hi < len(rids) && e.types.Words[hi] == id && e.types.IsNull(hi) == gone {
			hi++
		}
		if bucket := value.RID(rids[lo]).Bucket(); !gone {
			own := e.tx.edit(bucket)
			own.counts, e.layers[bucket] = own.counts.add(catalog.TypeID(id), int64(lo-hi)), e.layers[bucket].Deleting(rids[lo:hi])
			e.tx.counters.deleted(e.view.catalog.Type(catalog.TypeID(id)), hi-lo)
		}
	}
}

func (e *eraser) finish() {
	for bucket, layer := range e.layers {
		own := e.tx.edit(bucket)
		own.spilled, own.shadows = table.Stack(own.spilled, layer), true
	}
}
