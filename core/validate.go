package core

import (
	"iter"
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/table"
	"arcadedb/core/value"
)

// A transaction has checked its writes against its snapshot. What follows checks them against the commits since,
// under the commit lock, and costs nothing where there were none.

func conflict(format string, args ...any) {
	fault.Raise(fault.Conflict, format+"; the transaction was rolled back, and can be run again", args...)
}

// mergeSchema returns the catalog with both the transaction's changes and those committed since it began.
func (tx *Tx) mergeSchema(head *root) *catalog.Catalog {
	began, mine, merged := tx.live.root.catalog, tx.live.catalog, head.catalog
	if head.catalog == began {
		merged = mine
	} else {
		for _, change := range tx.changes {
			if err := fault.Try(func() { merged = change(merged) }); err != nil {
				conflict("another transaction changed the schema meanwhile (%v)", err)
			}
		}
		for _, own := range tx.live.own {
			if !merged.HasBucket(own.bucket) || tightens(mine, merged, own.bucket) {
				conflict("another transaction dropped or redefined a type that this one wrote to")
			}
		}
	}
	for bucket := int32(0); merged != head.catalog && int(bucket) < len(head.tables); bucket++ {
		if tx.changedSince(head, bucket) && tightens(head.catalog, merged, bucket) {
			conflict("another transaction wrote to a type that this one dropped or redefined")
		}
	}
	return merged
}

// tightens reports whether rows written to a bucket under one catalog might not be valid under the next.
func tightens(old, next *catalog.Catalog, bucket int32) bool {
	for _, id := range old.TypesIn(bucket) {
		t := next.Type(id)
		if t == nil || slices.ContainsFunc(t.Rules, func(rule *catalog.Rule) bool {
			known := old.Type(id).Rule(rule.Column)
			return known == nil || !known.Same(rule.Property)
		}) || slices.ContainsFunc(t.Demands, func(demand catalog.Demand) bool {
			return !slices.ContainsFunc(old.Type(id).Demands, func(known catalog.Demand) bool { return known.Same(demand.Constraint) })
		}) {
			return true
		}
	}
	return false
}

func (tx *Tx) changedSince(head *root, buckets ...int32) bool {
	return slices.ContainsFunc(buckets, func(bucket int32) bool { return head.table(bucket).changed > tx.live.root.commit })
}

type bucketIndex struct {
	bucket int32
	index  *catalog.Index
}

// outdatedIndexes lists the transaction's new indexes on buckets that others have written since and, if it commits
// chunks, others' new indexes on buckets that it wrote. Rows that go to a tail are indexed there in any case.
func (tx *Tx) outdatedIndexes(head *root, merged *catalog.Catalog, chunks bool) (outdated []bucketIndex) {
	add := func(bucket int32, writtenUnder *catalog.Catalog) {
		for _, ix := range merged.IndexesOf(bucket) {
			if !slices.ContainsFunc(writtenUnder.IndexesOf(bucket), func(known *catalog.Index) bool { return known.ID == ix.ID }) {
				outdated = append(outdated, bucketIndex{bucket, ix})
			}
		}
	}
	for bucket := int32(0); merged != head.catalog && int(bucket) < len(head.tables); bucket++ {
		if tx.changedSince(head, bucket) {
			add(bucket, head.catalog)
		}
	}
	for i := 0; chunks && merged != tx.live.catalog && i < len(tx.live.own); i++ {
		add(tx.live.own[i].bucket, tx.live.catalog)
	}
	return outdated
}

// shadowed yields the positions of the stored rows that were updated or deleted.
func (own *ownTable) shadowed() iter.Seq[int64] {
	return func(yield func(int64) bool) {
		if own.shadows && own.delta != nil {
			for version := range own.delta.Changes() {
				if !version.Fresh && !yield(version.Position) {
					return
				}
			}
		}
		own.spilled.Shadowed()(yield)
	}
}

// noteWrites adds a commit's write set to the chain. It is the last step of a commit: it cannot be undone.
func (r *root) noteWrites(tables []ownTable) {
	var writes *writeSet
	for i := range tables {
		if !tables[i].shadows {
			continue
		}
		if writes == nil {
			writes = &writeSet{positions: map[int32]iter.Seq[int64]{}}
		}
		if own := &tables[i]; own.delta == nil { // bitmaps, which are smaller than a list
			writes.positions[own.bucket] = own.spilled.Shadowed()
		} else {
			writes.positions[own.bucket] = slices.Values(slices.Collect(own.shadowed()))
		}
	}
	if writes != nil {
		r.writes.next.Store(writes)
		r.writes = writes
	}
}

// checkWrites refuses a lost update: the first transaction to commit a change to a record wins.
func (tx *Tx) checkWrites(head *root) {
	for i := range tx.live.own {
		own := &tx.live.own[i]
		if !own.shadows || head.table(own.bucket).shadowed <= tx.live.root.commit {
			continue
		}
		var outdated []int64
		for writes := tx.live.root.writes.next.Load(); writes != nil; writes = writes.next.Load() {
			if writes.positions[own.bucket] == nil {
				continue
			}
			for position := range writes.positions[own.bucket] {
				if own.spilled.Shadows(position) || own.delta != nil && own.delta.At(position, table.Latest) != nil {
					conflict("another transaction changed record %s meanwhile", value.NewRID(own.bucket, position))
				} else if own.spilled.Carries(position) {
					outdated = append(outdated, position)
				}
			}
		}
		if len(outdated) > 0 {
			own.spilled = own.spilled.Yielding(outdated)
		}
	}
}

// eachKey calls fn with the keys that the transaction has added to an index, and perhaps with others.
func (own *ownTable) eachKey(spec *index.Spec, fn func(index.Key)) {
	for _, run := range own.spilled.Runs(spec.ID) {
		run.EachKey(func(key index.Key, _ int) { fn(key) })
	}
	if own.delta == nil {
		return
	}
	var buffer [1]index.Key
	for version := range own.delta.Changes() {
		for _, key := range spec.AppendKeys(buffer[:0], version.Row) {
			fn(key)
		}
	}
}

// checkInvariants checks unique keys and the ends of edges in after, the database as the commit would leave it.
func (tx *Tx) checkInvariants(head *root, after *View) {
	if head.commit == tx.live.root.commit {
		return
	}
	cursor := tx.scratchCursor()
	checkAttached := func(vertex value.RID) {
		if !after.Exists(vertex) && len(after.Edges(nil, cursor, vertex)) > 0 {
			conflict("vertex %s was deleted while another transaction attached an edge to it", vertex)
		}
	}
	for i := range tx.live.own {
		own := &tx.live.own[i]
		for _, ix := range after.catalog.IndexesOf(own.bucket) {
			if ix.Unique && (after.catalog != tx.live.catalog || tx.changedSince(head, after.catalog.Type(ix.Owner).Buckets...)) {
				own.eachKey(&ix.Spec, func(key index.Key) { fault.Check(after.duplicateOf(cursor, ix, key)) })
			}
		}
		switch kind := after.catalog.KindOf(own.bucket); {
		case kind == catalog.Edge && tx.verticesMayBeGone(head):
			for j := range index.Adjacency {
				own.eachKey(&index.Adjacency[j], func(end index.Key) { checkAttached(value.RID(end.Word)) })
			}
		case kind == catalog.Vertex && tx.changedSince(head, after.catalog.EdgeBuckets()...):
			for position := range own.shadowed() {
				checkAttached(value.NewRID(own.bucket, position))
			}
		}
	}
	if after.catalog != head.catalog && tx.changedSince(head, after.catalog.EdgeBuckets()...) {
		for bucket := range head.eachTable() {
			if head.catalog.KindOf(bucket) == catalog.Vertex && !after.catalog.HasBucket(bucket) {
				conflict("another transaction wrote edges while this one dropped a vertex type")
			}
		}
	}
}

func (tx *Tx) verticesMayBeGone(head *root) bool {
	for bucket, state := range head.eachTable() {
		if state.shadowed > tx.live.root.commit && head.catalog.KindOf(bucket) == catalog.Vertex {
			return true
		}
	}
	return head.catalog != tx.live.root.catalog
}
