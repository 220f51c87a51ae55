package core

import (
	"context"
	"errors"
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/disk"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/table"
)

// Commit makes the transaction's writes durable and visible, or else rolls it back and returns why.
//
// A small transaction appends one record to the redo log and its rows to the shared tails. One that has written
// chunks commits by a checkpoint that includes them, so the log never refers to a chunk.
func (tx *Tx) Commit() (err error) {
	defer tx.Rollback()
	defer fault.Catch(&err)
	tx.checkActive()
	tx.commit()
	return nil
}

func (tx *Tx) commit() {
	if len(tx.changes) == 0 && len(tx.live.own) == 0 {
		return
	}
	hasChunks := slices.ContainsFunc(tx.live.own, func(own ownTable) bool { return own.spilled != nil })
	if hasChunks || !tx.commitToLog() {
		tx.commitByCheckpoint()
	}
}

// AllowBatches lets CommitBatch commit. It is for a transaction that exists only to run one statement.
func (tx *Tx) AllowBatches() { tx.batches = true }

// IsImplicit reports whether the transaction exists only to run one statement.
func (tx *Tx) IsImplicit() bool { return tx.batches }

// CommitBatch commits what the running statement has written, and goes on from the database as it then is. A later
// failure undoes only what follows. It reports false, and does nothing, in a transaction that its user will commit.
// No Appender may be open, and earlier views must not be read again unless they have a Pin.
func (tx *Tx) CommitBatch() bool {
	if !tx.batches {
		return false
	}
	tx.checkActive()
	tx.checkSuspects()
	tx.commit()
	tx.endBatch()
	tx.deltaBytes, tx.changes, tx.view = 0, nil, nil
	tx.db.mu.Lock()
	tx.live = View{root: tx.db.visible, catalog: tx.db.visible.catalog, stamp: table.Latest}
	tx.db.mu.Unlock()
	tx.committed, tx.committedCounters = tx.View(), tx.counters
	return true
}

// SyncLater lets Commit return before the disk has the transaction, for a caller that will call DB.Sync.
func (tx *Tx) SyncLater() { tx.syncLater = true }

// Sync returns once every commit so far is on disk, unless SetSync has turned that off.
func (db *DB) Sync() error {
	return fault.Try(func() {
		if !db.noSync.Load() {
			db.log.SyncAll()
		}
	})
}

// commitToLog reports false, having done nothing, if an index must first be built over other transactions' rows.
func (tx *Tx) commitToLog() bool {
	db := tx.db
	next, tailBytes := tx.appendToLog(appendRows(newRecord(), tx.live.own))
	if next == nil {
		return false
	}
	if !db.noSync.Load() && !tx.syncLater {
		db.log.Sync(next.commit) // outside the lock, so that the commits that queue up meanwhile share the next sync
	}
	db.publish(next)
	threshold := int(min(sizes.TailBytes, db.budget.Limit()/16))
	if tailBytes > threshold {
		db.checkpointSoon(tailBytes > 4*threshold)
	}
	return true
}

func (tx *Tx) appendToLog(record []byte) (next *root, tailBytes int) {
	db := tx.db
	db.committing.Lock()
	defer db.committing.Unlock()
	head, merged := tx.catchUp()
	if len(tx.outdatedIndexes(head, merged, false)) > 0 {
		return nil, 0
	}
	tx.checkInvariants(head, &View{root: head, catalog: merged, own: tx.live.own, stamp: table.Latest})
	db.log.Append(head.commit+1, append(record, merged.Diff(head.catalog)...))
	db.applyToTails(merged, tx.live.own)
	return db.head, db.tailBytes
}

// catchUp starts a commit, under the commit lock. It returns the last commit, and the schema to follow it with.
func (tx *Tx) catchUp() (head *root, merged *catalog.Catalog) {
	tx.db.checkOpen()
	tx.db.log.Check()
	head = tx.db.head
	merged = tx.mergeSchema(head)
	tx.checkWrites(head)
	return head, merged
}

// applyToTails makes a logged commit the head. Recovery calls it too.
func (db *DB) applyToTails(c *catalog.Catalog, tables []ownTable) {
	next, grown := db.head.nextCommit(c), 0
	for i := range tables {
		own := &tables[i]
		state := next.account(own)
		if state.tail == nil {
			state.tail = &table.Tail{}
		}
		for version := range own.delta.Changes() {
			grown += state.tail.Put(version.Position, version.Row, version.Fresh, next.commit)
		}
	}
	next.noteWrites(tables)
	db.budget.Charge(int64(grown))
	db.head, db.tailBytes = next, db.tailBytes+grown
}

func (db *DB) publish(next *root) {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.visible == nil || next.sequence > db.visible.sequence {
		db.visible = next
	}
}

func (tx *Tx) commitByCheckpoint() {
	db := tx.db
	tx.spill()
	if tx.writer != nil {
		tx.writer.Sync()
	}
	db.checkpointing.Lock()
	defer db.checkpointing.Unlock()
	tx.foldAndCommit()
	tx.garbage = false
	_ = fault.Try(db.cleanUp) // the commit stands; the next checkpoint cleans up again
}

func (tx *Tx) foldAndCommit() {
	db := tx.db
	db.committing.Lock()
	defer db.committing.Unlock()
	head, merged := tx.catchUp()
	db.log.Rotate()
	db.publish(head)
	writer := db.chunks.NewCheckpointWriter()
	defer writer.Close()
	freezer := func(bucket int32) *table.Freezer { return db.freezer(context.Background(), writer, merged, bucket) }

	next := head.nextCommit(merged)
	for i := range tx.live.own {
		next.account(&tx.live.own[i])
	}
	for bucket, state := range next.eachTable() {
		var spilled *table.Frozen
		if own := tx.live.ownTable(bucket); own != nil {
			spilled = own.spilled
		}
		if spilled != nil || state.tail != nil || state.sealing != nil {
			state, z := next.edit(bucket), freezer(bucket)
			state.base = fold(z, state.base, z.Seal(state.sealing), z.Seal(state.tail), spilled)
			state.tail, state.sealing = nil, nil
		}
	}
	view := &View{root: next, catalog: merged}
	tx.rebuildIndexes(head, view, freezer)
	tx.checkInvariants(head, view)
	writer.Sync()
	if err := fault.Try(func() { db.chunks.SetManifest(db.manifest(next)) }); err != nil {
		if !errors.Is(err, disk.ErrFull) {
			db.log.Refuse(err) // the manifest may hold this commit's number, so no logged commit may take it
		}
		fault.Check(err)
	}
	next.noteWrites(tx.live.own)
	db.budget.Release(int64(db.tailBytes + db.sealingBytes))
	db.head, db.durable, db.unfinished, db.tailBytes, db.sealingBytes = next, next, nil, 0, 0
	db.publish(next)
}

// rebuildIndexes covers the rows that an index and a transaction, each new to the other, have missed.
func (tx *Tx) rebuildIndexes(head *root, view *View, freezer func(bucket int32) *table.Freezer) {
	outdated := tx.outdatedIndexes(head, view.catalog, true)
	var rows table.Rows
	for _, stale := range outdated {
		_, count := view.CountIn(stale.bucket, nil)
		run := freezer(stale.bucket).BuildRun(view.Rows(&rows, stale.bucket), &stale.index.Spec, int(count))
		state := view.root.edit(stale.bucket)
		state.base = state.base.WithRun(stale.index.ID, run)
	}
	for _, stale := range outdated {
		if stale.index.Unique {
			view.checkRuns(context.Background(), stale.index, view.root.table(stale.bucket).base.Runs(stale.index.ID), false)
		}
	}
}
