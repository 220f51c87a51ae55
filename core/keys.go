package core

import (
	"context"
	"sync"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/table"
	"arcadedb/core/value"
)

// keyMaps holds the maps by which properties without an index are looked up. They share a part of the budget, and are
// dropped when they outgrow it.
type keyMaps struct {
	mu    sync.Mutex
	maps  map[bucketColumn]*keyMap
	bytes int64
}

type bucketColumn struct {
	bucket int32
	name   value.Name
}

type keyMap struct {
	*table.KeyMap
	bytes int64
}

// keyMap returns the map for a column that has some rows, or nil if there is no room for it.
func (db *DB) keyMap(of bucketColumn, rows int64) *table.KeyMap {
	k := &db.keyMaps
	k.mu.Lock()
	defer k.mu.Unlock()
	drop := func(which bucketColumn) {
		db.budget.Release(k.maps[which].bytes)
		k.bytes -= k.maps[which].bytes
		delete(k.maps, which)
	}
	const slack = 1 << 16
	if m := k.maps[of]; m != nil && int64(m.Len()) > 2*rows+slack { // most of it is stale
		drop(of)
	}
	if k.maps == nil {
		k.maps = map[bucketColumn]*keyMap{}
	}
	m := k.maps[of]
	if m == nil {
		m = &keyMap{KeyMap: table.NewKeyMap(db.ids.indexID(), of.name)}
	}
	share, need := min(db.budget.Limit()/4, table.KeyBytes<<30), max(rows, int64(m.Len()))*table.KeyBytes
	if need > share {
		return nil
	}
	for other := range k.maps {
		if other != of && k.bytes-m.bytes+need > share {
			drop(other)
		}
	}
	if need > m.bytes {
		db.budget.Charge(need - m.bytes)
		k.bytes, m.bytes = k.bytes+need-m.bytes, need
	}
	k.maps[of] = m
	return m.KeyMap
}

// KeyIndex finds records by a property that has no index, in one view. It is for one goroutine at a time.
type KeyIndex struct {
	view    *View
	t       *catalog.Type
	buckets []int32
	maps    []*table.KeyMap
	cursor  table.Cursor
}

// Open prepares to search some buckets for the records of a type, or with nil for any. The first time that costs a pass
// over the property, and later only over what has been written since. It reports false if the memory limit has no room.
func (k *KeyIndex) Open(ctx context.Context, db *DB, view *View, t *catalog.Type, buckets []int32, name value.Name) bool {
	k.view, k.t, k.buckets, k.maps = view, t, buckets, k.maps[:0]
	for _, bucket := range buckets {
		_, rows := view.CountIn(bucket, nil)
		m := db.keyMap(bucketColumn{bucket, name}, rows)
		if m == nil {
			return false
		}
		m.Cover(view.Rows(&k.cursor.Rows, bucket), func() { fault.Check(ctx.Err()) })
		k.maps = append(k.maps, m)
	}
	return true
}

// Candidates appends, in order, the RIDs of the records that may have a value. The caller checks that they do.
// It reports false if a bucket has more than most.
func (k *KeyIndex) Candidates(dst []int64, v value.Value, most int) (_ []int64, ok bool) {
	for i, bucket := range k.buckets {
		from := len(dst)
		k.view.Rows(&k.cursor.Rows, bucket)
		if dst, ok = k.maps[i].Find(dst, &k.cursor, v, most); !ok {
			return dst, false
		} else if k.t != nil && len(dst) > from {
			dst = dst[:from+len(k.view.KeepType(dst[from:], bucket, k.t))]
		}
	}
	return dst, true
}

// KindOf returns the kind of a property's values in some buckets: Absent if there are none, and column.Mixed if they
// may differ. It reads no chunk.
func (v *View) KindOf(buckets []int32, name value.Name) (kind value.Kind) {
	v.EachKind(buckets, func(each value.Name, has value.Kind) {
		if each == name {
			kind = table.JoinKinds(kind, has)
		}
	})
	return kind
}

// EachKind is table.Rows.EachKind for some buckets.
func (v *View) EachKind(buckets []int32, fn func(value.Name, value.Kind)) {
	var rows table.Rows
	for _, bucket := range buckets {
		v.Rows(&rows, bucket).EachKind(fn)
	}
}
