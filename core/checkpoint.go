package core

import (
	"cmp"
	"context"
	"time"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/store"
	"arcadedb/core/table"
)

func (db *DB) freezer(ctx context.Context, writer *store.Writer, c *catalog.Catalog, bucket int32) *table.Freezer {
	return &table.Freezer{Context: ctx, Writer: writer, Budget: db.budget, Threads: db.threads, Indexes: c.SpecsOf(bucket)}
}

// fold returns a table's next base: the old one with the given layers on top, oldest first.
func fold(z *table.Freezer, base *table.Frozen, layers ...*table.Frozen) *table.Frozen {
	z.Tidy = base.Wants()
	for _, layer := range layers {
		base = table.Stack(base, layer)
	}
	return z.Compact(base, true)
}

// Checkpoint folds every commit so far into chunks, and empties the redo log. It also happens by itself.
func (db *DB) Checkpoint() error {
	db.checkpointing.Lock()
	defer db.checkpointing.Unlock()
	return fault.Try(func() {
		db.checkOpen()
		db.checkpoint()
	})
}

// checkpointSoon starts a checkpoint in the background unless one is under way. With wait, the caller runs one
// itself, which holds back writers that outpace the disk. A failure loses nothing: the log still has the commits.
func (db *DB) checkpointSoon(wait bool) {
	if wait {
		_ = db.Checkpoint()
	} else if db.checkpointing.TryLock() {
		go func() {
			defer db.checkpointing.Unlock()
			if started := time.Now(); !db.closed.Load() {
				_ = fault.Try(db.checkpoint)
				const restPerWork = 4
				rested := time.Now().Add(restPerWork * time.Since(started))
				db.rested.Store(&rested)
			}
		}()
	}
}

// relieve is a reader's request for a checkpoint. Those take at most a fifth of the time.
func (db *DB) relieve() {
	if rested := db.rested.Load(); rested == nil || time.Now().After(*rested) {
		db.checkpointSoon(false)
	}
}

// checkpoint runs with db.checkpointing held. Commits go on meanwhile, into new tails and a new log file.
func (db *DB) checkpoint() {
	if !db.immutable {
		db.foldTails()
		db.cleanUp()
	}
}

func (db *DB) foldTails() {
	if db.unfinished != nil {
		db.finishCheckpoint()
	}
	if db.beginCheckpoint(); db.unfinished != nil {
		db.finishCheckpoint()
	}
}

func (db *DB) beginCheckpoint() {
	db.committing.Lock()
	defer db.committing.Unlock()
	if db.head.commit == db.durable.commit && !db.head.strained() {
		return
	}
	db.log.Rotate()
	next := db.head.successor()
	for bucket, state := range next.eachTable() {
		if state.tail != nil || state.base.Strained() {
			state = next.edit(bucket)
			state.sealing, state.tail = cmp.Or(state.tail, &table.Tail{}), nil
		}
	}
	db.head, db.unfinished, db.sealingBytes, db.tailBytes = next, next, db.tailBytes, 0
	db.publish(next)
}

func (db *DB) finishCheckpoint() {
	writer := db.chunks.NewCheckpointWriter()
	defer writer.Close()
	durable := db.unfinished.successor()
	for bucket, state := range durable.eachTable() {
		if state.sealing != nil {
			state, z := durable.edit(bucket), db.freezer(context.Background(), writer, durable.catalog, bucket)
			state.base, state.sealing = fold(z, state.base, z.Seal(state.sealing)), nil
		}
	}
	writer.Sync()
	db.chunks.SetManifest(db.manifest(durable))

	db.committing.Lock()
	defer db.committing.Unlock()
	next := db.head.successor()
	for bucket, state := range next.eachTable() {
		if state.sealing != nil {
			state = next.edit(bucket)
			state.base, state.sealing = durable.table(bucket).base, nil
		}
	}
	db.budget.Release(int64(db.sealingBytes))
	db.head, db.durable, db.unfinished, db.sealingBytes = next, durable, nil, 0
	if next.commit > durable.commit {
		db.log.Sync(next.commit)
	}
	db.publish(next)
}

// cleanUp removes the log files and the chunks that nothing needs any more. It runs with db.checkpointing held, so
// no base changes meanwhile, and every root from visible to head has the bases that durable has.
func (db *DB) cleanUp() {
	db.log.DropThrough(db.durable.commit)
	db.chunks.Sweep(func(mark func(*store.Ref)) {
		roots := map[*root]bool{db.durable: true}
		db.mu.Lock()
		for tx := db.pinned; tx != nil && !db.closed.Load(); tx = tx.next {
			roots[tx.live.root] = true
		}
		db.mu.Unlock()
		for r := range roots {
			r.mark(mark)
		}
	})
	db.chunks.Reclaim(false)
}
