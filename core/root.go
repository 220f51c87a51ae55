package core

import (
	"iter"
	"slices"
	"sync/atomic"

	"arcadedb/core/catalog"
	"arcadedb/core/memory"
	"arcadedb/core/store"
	"arcadedb/core/table"
	"arcadedb/core/wire"
)

// root is one immutable state of the database. Holding one is holding a snapshot.
type root struct {
	sequence uint64 // rises with every new root, also those that a checkpoint makes
	commit   uint64
	path     string // of the database
	budget   *memory.Budget
	relieve  func() // nil if the database cannot be written
	catalog  *catalog.Catalog
	tables   []*tableState // by bucket
	writes   *writeSet     // the last so far; its successors are those committed since
}

// tableState is one bucket in a root.
type tableState struct {
	tail    *table.Tail
	sealing *table.Tail // taken by a checkpoint, and no longer written
	base    *table.Frozen
	counts  counts
	// changed and shadowed are the last commits that wrote any row, and that updated or deleted one.
	changed, shadowed uint64
}

var emptyTable tableState

func (r *root) table(bucket int32) *tableState {
	if uint(bucket) < uint(len(r.tables)) && r.tables[bucket] != nil {
		return r.tables[bucket]
	}
	return &emptyTable
}

func (r *root) eachTable() iter.Seq2[int32, *tableState] {
	return func(yield func(int32, *tableState) bool) {
		for bucket, state := range r.tables {
			if state != nil && !yield(int32(bucket), state) {
				return
			}
		}
	}
}

// successor returns a copy to change through edit.
func (r *root) successor() *root {
	next := *r
	next.sequence++
	next.tables = slices.Clone(r.tables)
	return &next
}

// edit returns a bucket's state in a root that is still being made.
func (r *root) edit(bucket int32) *tableState {
	state := *r.table(bucket)
	if missing := int(bucket) + 1 - len(r.tables); missing > 0 {
		r.tables = append(r.tables, make([]*tableState, missing)...)
	}
	r.tables[bucket] = &state
	return &state
}

// nextCommit returns a root for the commit after r, without the tables that its catalog has dropped.
func (r *root) nextCommit(c *catalog.Catalog) *root {
	next := r.successor()
	next.commit, next.catalog = r.commit+1, c
	for bucket := 0; c != r.catalog && bucket < len(next.tables); bucket++ {
		if next.tables[bucket] != nil && !c.HasBucket(int32(bucket)) {
			next.tables[bucket] = nil
		}
	}
	return next
}

// account notes a transaction's writes to a table, and returns its state for the caller to put the rows in.
func (r *root) account(own *ownTable) *tableState {
	state := r.edit(own.bucket)
	for _, c := range own.counts {
		state.counts = state.counts.add(c.typeID, c.rows)
	}
	if state.changed = r.commit; own.shadows {
		state.shadowed = r.commit
	}
	return state
}

func (r *root) strained() bool {
	return slices.ContainsFunc(r.tables, func(state *tableState) bool { return state != nil && state.base.Strained() })
}

func (r *root) mark(mark func(*store.Ref)) {
	for _, state := range r.eachTable() {
		state.base.Mark(mark)
	}
}

// writeSet is the stored records that one commit updated or deleted. Write sets are linked forward in time, so the
// collector frees each once no snapshot is older than it.
type writeSet struct {
	positions map[int32]iter.Seq[int64]
	next      atomic.Pointer[writeSet]
}

// counts is the rows of each type in a bucket. It is immutable.
type counts []typeCount

type typeCount struct {
	typeID catalog.TypeID
	rows   int64
}

func (c counts) add(typeID catalog.TypeID, rows int64) counts {
	next := make(counts, 0, len(c)+1)
	for _, count := range c {
		if count.typeID == typeID {
			rows += count.rows
		} else {
			next = append(next, count)
		}
	}
	if rows != 0 {
		next = append(next, typeCount{typeID, rows})
	}
	return next
}

func (c counts) append(dst []byte) []byte {
	dst = wire.AppendInt(dst, len(c))
	for _, count := range c {
		dst = wire.AppendInt(wire.AppendInt(dst, count.typeID), count.rows)
	}
	return dst
}

func readCounts(r *wire.Reader) (c counts) {
	for range r.Count() {
		c = append(c, typeCount{catalog.TypeID(r.Int()), r.Int()})
	}
	return c
}
