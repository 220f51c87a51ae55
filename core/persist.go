package core

import (
	"math"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/redo"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/core/wire"
)

// The manifest is a root that has no tails:
//
//	commit | last type ID | last index ID | catalog as JSON | for each table: bucket, free position, counts, Frozen | 0
//
// A redo record is one commit:
//
//	for each table: bucket, count changes, then for each row: flags, position, cells | 0 | catalog changes as JSON
//
// A cell's name is a number into the names that the record has spelled out so far.

func (db *DB) manifest(r *root) []byte {
	db.ids.mu.Lock()
	defer db.ids.mu.Unlock()
	data := wire.AppendInt(wire.AppendInt(wire.AppendInt(nil, int64(r.commit)), db.ids.lastType), db.ids.lastIndex)
	data = wire.AppendText(data, r.catalog.Diff(catalog.New()))
	for bucket, state := range r.eachTable() {
		data = wire.AppendInt(wire.AppendInt(data, bucket), db.ids.positions[bucket])
		data = state.base.Append(state.counts.append(data))
	}
	return wire.AppendInt(data, 0)
}

func (db *DB) readManifest(data []byte) *root {
	in := wire.Reader{Data: data}
	r := &root{commit: uint64(in.Int()), path: db.path, budget: db.budget, writes: &writeSet{}}
	if !db.immutable {
		r.relieve = db.relieve
	}
	db.ids.lastType, db.ids.lastIndex = catalog.TypeID(in.Int()), index.ID(in.Int())
	db.ids.positions, db.ids.typeIDs = map[int32]int64{}, map[string]catalog.TypeID{}
	r.catalog = catalog.New().Patch(in.Bytes())
	for bucket := int32(in.Int()); bucket != 0; bucket = int32(in.Int()) {
		db.ids.positions[bucket] = in.Int()
		*r.edit(bucket) = tableState{counts: readCounts(&in), base: table.ReadFrozen(&in, db.chunks)}
	}
	return r
}

// recover reads the manifest and replays the log. It is safe to be killed at any point: the log is removed only
// after a checkpoint holds it.
func (db *DB) recover() {
	manifest := db.chunks.Manifest()
	if manifest == nil {
		fault.Raise(fault.Corruption, "the database at %s has lost its manifest", db.path)
	}
	db.durable = db.readManifest(manifest)
	db.head = db.durable
	redo.Replay(db.path, db.durable.commit, func(_ uint64, record []byte) { db.replay(record) })
	db.publish(db.head)
	if db.immutable {
		return
	}
	// The old files must be gone before new records are logged, or a torn one in them could hide those that follow.
	db.foldTails()
	db.log.DropThrough(math.MaxUint64)
	_ = fault.Try(db.cleanUp) // which can wait
}

const (
	rowFollows = 1 << iota
	rowIsFresh
	rowIsDeleted
)

func newRecord() []byte { return make([]byte, redo.HeaderBytes, 256) }

func appendRows(record []byte, tables []ownTable) []byte {
	var names value.Places
	for _, own := range tables {
		record = own.counts.append(wire.AppendInt(record, own.bucket))
		for version := range own.delta.Changes() {
			flags := byte(rowFollows)
			if version.Fresh {
				flags |= rowIsFresh
			}
			if version.Row == nil {
				flags |= rowIsDeleted
			}
			record = wire.AppendInt(wire.AppendInt(append(record, flags), version.Position), len(version.Row))
			for _, field := range version.Row {
				number, added := names.Of(field.Name)
				if record = wire.AppendInt(record, number); added {
					record = wire.AppendText(record, field.Name.String())
				}
				record = value.Append(record, field.Value)
			}
		}
		record = append(record, 0)
	}
	return wire.AppendInt(record, 0)
}

func (db *DB) replay(record []byte) {
	in := wire.Reader{Data: record}
	var names []value.Name
	var tables []ownTable
	for bucket := int32(in.Int()); bucket != 0; bucket = int32(in.Int()) {
		own := ownTable{bucket: bucket, counts: readCounts(&in), delta: &table.Tail{}}
		for flags := in.Byte(); flags != 0; flags = in.Byte() {
			position, row := in.Int(), make(value.Row, in.Count())
			for i := range row {
				number := int(in.Int())
				if number == len(names) {
					names = append(names, value.NameOf(in.String()))
				}
				row[i] = value.Field{Name: names[number], Value: value.Read(&in)}
			}
			if flags&rowIsDeleted != 0 {
				row = nil
			}
			own.delta.Put(position, row, flags&rowIsFresh != 0, 0)
			db.ids.positions[bucket] = max(db.ids.positions[bucket], position+1)
		}
		tables = append(tables, own)
	}
	db.applyToTails(db.head.catalog.Patch(in.Data), tables)
	if len(in.Data) > 0 {
		db.ids.cover(db.head.catalog)
	}
}
