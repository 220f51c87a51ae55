package core

import (
	"context"
	"slices"
	"sync"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/table"
	"arcadedb/core/value"
)

// keyMaps holds the maps by which properties without an index are looked up. They share a part of the budget, and one
// that is too large for that lies in a file.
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
	bytes  int64
	inFile bool
}

func (db *DB) keyMapShare() int64 { return db.budget.Limit() / 8 }

// CanHash reports whether a KeyIndex of some records has room in memory, beside a few others.
func (db *DB) CanHash(records int64) bool { return records*table.KeyBytes < db.keyMapShare()/4 }

// HasHashed reports whether a KeyIndex has been opened on a property of some buckets, so that another costs little.
func (db *DB) HasHashed(buckets []int32, name value.Name) bool {
	db.keyMaps.mu.Lock()
	defer db.keyMaps.mu.Unlock()
	return slices.ContainsFunc(buckets, func(bucket int32) bool { return db.keyMaps.maps[bucketColumn{bucket, name}] != nil })
}

// keyMap returns the map for a column that has some rows.
func (db *DB) keyMap(of bucketColumn, rows int64) *table.KeyMap {
	k := &db.keyMaps
	k.mu.Lock()
	defer k.mu.Unlock()
	const slack = 1 << 16
	m, share, need := k.maps[of], db.keyMapShare(), rows*table.KeyBytes
	if m != nil {
		need = max(need, int64(m.Len())*table.KeyBytes)
	}
	if m != nil && (int64(m.Len()) > 2*rows+slack || k.bytes-m.bytes+need > share && !m.inFile) { // most of it is stale, or it is too large
		db.budget.Release(m.bytes)
		k.bytes, m, need = k.bytes-m.bytes, nil, rows*table.KeyBytes
	}
	if k.maps == nil {
		k.maps = map[bucketColumn]*keyMap{}
	}
	if m == nil {
		m = &keyMap{inFile: k.bytes+need > share}
		m.KeyMap = table.NewKeyMap(db.ids.indexID(), of.name, map[bool]string{true: db.ScratchDir()}[m.inFile])
	}
	if m.inFile {
		need = 0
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
// over the property, and later only over what has been written since.
func (k *KeyIndex) Open(ctx context.Context, db *DB, view *View, t *catalog.Type, buckets []int32, name value.Name) {
	k.view, k.t, k.buckets, k.maps = view, t, buckets, k.maps[:0]
	for _, bucket := range buckets {
		_, rows := view.CountIn(bucket, nil)
		m := db.keyMap(bucketColumn{bucket, name}, rows)
		m.Cover(view.Rows(&k.cursor.Rows, bucket), func() { fault.Check(ctx.Err()) })
		k.maps = append(k.maps, m)
	}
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
