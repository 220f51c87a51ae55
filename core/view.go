package core

import (
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/table"
	"arcadedb/core/value"
)

// View is the database as a transaction saw it at one moment. It is valid until the transaction ends or, if that is
// retained, until it is released.
type View struct {
	root    *root
	catalog *catalog.Catalog
	own     []ownTable
	stamp   uint64
}

// ownTable is a transaction's writes to one bucket.
type ownTable struct {
	bucket   int32
	shadows  bool // whether it has updated or deleted any row
	delta    *table.Tail
	versions int // of delta, when the view was taken
	spilled  *table.Frozen
	counts   counts // the changes to them
}

// EmptyView returns the view of a database that has nothing.
func EmptyView() *View {
	r := &root{catalog: catalog.New()}
	return &View{root: r, catalog: r.catalog}
}

// Catalog returns the schema.
func (v *View) Catalog() *catalog.Catalog { return v.catalog }

// Path returns that of the database.
func (v *View) Path() string { return v.root.path }

// Commits returns how many transactions had written to the database when the view's began.
func (v *View) Commits() int64 { return int64(v.root.commit) }

func (v *View) ownTable(bucket int32) *ownTable {
	for i := range v.own {
		if v.own[i].bucket == bucket {
			return &v.own[i]
		}
	}
	return nil
}

// Rows sets rows to a bucket's layers, and returns it.
func (v *View) Rows(rows *table.Rows, bucket int32) *table.Rows {
	rows.Reset(bucket).OnStrain(v.root.relieve)
	if v.catalog != v.root.catalog && !v.catalog.HasBucket(bucket) {
		return rows
	}
	if own := v.ownTable(bucket); own != nil {
		rows.AddTail(own.delta, v.stamp).AddFrozen(own.spilled)
	}
	state := v.root.table(bucket)
	return rows.AddTail(state.tail, v.root.commit).AddTail(state.sealing, v.root.commit).AddFrozen(state.base)
}

// CountIn returns how many of a bucket's records are of a type or its subtypes, and how many it has in all.
func (v *View) CountIn(bucket int32, t *catalog.Type) (ofType, all int64) {
	add := func(c counts) {
		for _, count := range c {
			if all += count.rows; t != nil && slices.Contains(t.Family, count.typeID) {
				ofType += count.rows
			}
		}
	}
	add(v.root.table(bucket).counts)
	if own := v.ownTable(bucket); own != nil {
		add(own.counts)
	}
	return ofType, all
}

// Count returns the number of records of a type and its subtypes.
func (v *View) Count(t *catalog.Type) (total int64) {
	for _, bucket := range t.Buckets {
		ofType, _ := v.CountIn(bucket, t)
		total += ofType
	}
	return total
}

// Exists reports whether there is a record with the RID.
func (v *View) Exists(rid value.RID) bool {
	var rows table.Rows
	return v.Rows(&rows, rid.Bucket()).Exists(int64(rid))
}

// Get returns one property, which is absent if the record is.
func (v *View) Get(rid value.RID, name value.Name) value.Value {
	var rows table.Rows
	return v.Rows(&rows, rid.Bucket()).Get(int64(rid), name)
}

// Row returns a copy of a record's cells, hidden ones included, or nil if there is no such record.
func (v *View) Row(rid value.RID) value.Row { return v.AppendRow(nil, rid) }

// AppendRow appends a record's cells, if there is one.
func (v *View) AppendRow(dst value.Row, rid value.RID) value.Row {
	var rows table.Rows
	return v.Rows(&rows, rid.Bucket()).AppendRow(dst, int64(rid))
}

// TypeOf returns a record's type, or nil if there is no such record.
func (v *View) TypeOf(rid value.RID) *catalog.Type {
	return v.catalog.Type(catalog.TypeID(v.Get(rid, value.TypeColumn).Word()))
}

// NotFound returns the error for a RID that no record has.
func NotFound(rid value.RID) *fault.Error {
	return fault.New(fault.NotFound, "record %s does not exist", rid)
}

// Gather appends to out the named property of each record. consecutive promises that the RIDs rise by one.
func (v *View) Gather(out *column.Vector, rids []int64, consecutive bool, name value.Name) {
	var rows table.Rows
	for len(rids) > 0 {
		rids = rids[v.Rows(&rows, value.RID(rids[0]).Bucket()).Gather(out, rids, consecutive, name):]
	}
}

// GatherVector appends to out the named property of each record in a vector, by what that promises.
func (v *View) GatherVector(out, records *column.Vector, name value.Name) {
	if records.Scanned && !records.Consecutive {
		var rows table.Rows
		v.Rows(&rows, value.RID(records.Words[0]).Bucket()).GatherScanned(out, records.Words, name)
	} else {
		v.Gather(out, records.Words, records.Consecutive, name)
	}
}

// Names appends the names of the cells that the records may have, hidden ones included, each once.
func (v *View) Names(names []value.Name, rids []int64) []value.Name {
	var places value.Places
	var rows table.Rows
	for len(rids) > 0 {
		rids = rids[v.Rows(&rows, value.RID(rids[0]).Bucket()).EachName(rids, func(name value.Name) {
			if _, added := places.Of(name); added {
				names = append(names, name)
			}
		}):]
	}
	return names
}

// KeepType removes, in place, the RIDs of a bucket's records that are not of a type or its subtypes.
func (v *View) KeepType(rids []int64, bucket int32, t *catalog.Type) []int64 {
	if ofType, all := v.CountIn(bucket, t); ofType == all {
		return rids
	}
	return slices.DeleteFunc(rids, func(rid int64) bool { return !slices.Contains(t.Family, v.TypeOf(value.RID(rid)).ID) })
}

// Each calls fn with the RIDs of a type's records, subtypes included, in order and a batch at a time.
// fn may not keep them.
func (v *View) Each(t *catalog.Type, fn func(rids []int64)) {
	for _, bucket := range t.Buckets {
		v.eachIn(bucket, t, fn)
	}
}

func (v *View) eachIn(bucket int32, t *catalog.Type, fn func(rids []int64)) {
	var rows table.Rows
	from, to := v.Rows(&rows, bucket).Span()
	rows.Each(from, to, func(rids []int64) {
		if rids = v.KeepType(rids, bucket, t); len(rids) > 0 {
			fn(rids)
		}
	})
}

// Candidates appends, in order, the RIDs of a type's records that an index has in a range.
// The caller checks that they have the values it wants.
func (v *View) Candidates(dst []int64, cursor *table.Cursor, t *catalog.Type, ix *catalog.Index, keys *index.Range) []int64 {
	for _, bucket := range t.Buckets {
		v.Rows(&cursor.Rows, bucket)
		if from := len(dst); cursor.Seek(&ix.Spec, keys) > 0 {
			dst = cursor.Candidates(dst)
			dst = dst[:from+len(v.KeepType(dst[from:], bucket, t))]
		}
	}
	return dst
}

// Edges appends the RIDs of all edges that start or end at a vertex. A loop is listed twice.
func (v *View) Edges(dst []int64, cursor *table.Cursor, vertex value.RID) []int64 {
	keys := index.Exactly(index.Key{Word: int64(vertex)})
	for _, bucket := range v.catalog.EdgeBuckets() {
		v.Rows(&cursor.Rows, bucket)
		for i := range index.Adjacency {
			cursor.Next(cursor.Seek(&index.Adjacency[i], &keys), &dst, nil)
		}
	}
	return dst
}
