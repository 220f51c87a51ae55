package core

import (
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
	tx.spill() // what is in memory would hide the layers
	view, layers := tx.View(), map[int32]*table.Frozen{}
	for _, id := range t.Family {
		member := tx.Catalog().Type(id).Alone()
		for _, bucket := range member.Buckets {
			count := 0
			view.eachIn(bucket, member, func(rids []int64) {
				fault.Check(tx.ctx.Err())
				if rids = choose(rids); len(rids) > 0 {
					layers[bucket], count = layers[bucket].Deleting(rids), count+len(rids)
				}
			})
			if count > 0 {
				own := tx.edit(bucket)
				own.counts = own.counts.add(id, -int64(count))
				tx.counters.deleted(member, count)
			}
		}
	}
	for _, bucket := range t.Buckets {
		if layers[bucket] != nil {
			own := tx.edit(bucket)
			own.spilled, own.shadows = table.Stack(own.spilled, layers[bucket]), true
		}
	}
	return layers
}
