package core

import (
	"context"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"arcadedb/core/fault"
	"arcadedb/core/memory"
	"arcadedb/core/redo"
	"arcadedb/core/store"
)

// Options are the settings of an open database. Zero means the default.
type Options struct {
	// MemoryLimit is the budget in bytes. The default is a quarter of the machine's or container's memory.
	MemoryLimit int64
	// Threads bounds the goroutines of one statement or import. The default is one for each core.
	Threads int
	// ReadOnly refuses writes. Any number of processes can have a database open so, if none has it open to write.
	ReadOnly bool
}

// DB is a handle on an open database.
type DB struct {
	*engine
	triggers atomic.Pointer[TriggerRunner]
	readOnly bool
	released bool // guarded by opened.mu
}

// engine is what the handles on one folder share.
type engine struct {
	path      string
	immutable bool // it was opened read-only, and changes no file
	threads   int
	budget    *memory.Budget
	lock      *flock.Flock
	chunks    *store.Store
	log       *redo.Log
	ids       allocator
	keyMaps   keyMaps
	handles   int // guarded by opened.mu
	noSync    atomic.Bool
	closed    atomic.Bool

	checkpointing sync.Mutex
	durable       *root                     // what the manifest holds
	unfinished    *root                     // a checkpoint that was begun and failed
	rested        atomic.Pointer[time.Time] // when readers may next ask for one

	committing sync.Mutex
	head       *root // the last commit, perhaps not yet on disk
	// tailBytes and sealingBytes are the memory of the tails that take writes, and of those that a checkpoint has taken.
	tailBytes, sealingBytes int

	mu      sync.Mutex
	visible *root // what Begin sees
	pinned  *Tx   // a list of the transactions whose snapshots are in use
}

func (db *DB) checkOpen() {
	if db.closed.Load() {
		fault.Raise(fault.Closed, "the database is closed")
	}
}

// Path returns the database's folder, as an absolute path.
func (db *DB) Path() string { return db.path }

// ReadOnly reports whether the handle refuses writes.
func (db *DB) ReadOnly() bool { return db.readOnly }

// Threads returns how many goroutines one statement or import may use.
func (db *DB) Threads() int { return db.threads }

// Budget returns the memory budget, which everything that holds many rows must reserve from.
func (db *DB) Budget() *memory.Budget { return db.budget }

// ScratchDir returns where to put temporary files: beside the data if that may be, since /tmp is often in memory.
func (db *DB) ScratchDir() string {
	if db.immutable {
		return os.TempDir()
	}
	return db.path
}

// SetSync says whether a commit waits for the disk, as it does by default. One that does not still survives the end
// of the process, but not a loss of power.
func (db *DB) SetSync(sync bool) { db.noSync.Store(!sync) }

// Update runs fn in a transaction, which it commits unless fn raises an error.
func (db *DB) Update(ctx context.Context, fn func(tx *Tx)) error {
	tx := db.Begin()
	defer tx.Rollback()
	tx.AllowBatches()
	if err := tx.Run(ctx, func() { fn(tx) }); err != nil {
		return err
	}
	return tx.Commit()
}

// Read runs fn on a view of the last commit.
func (db *DB) Read(fn func(view *View)) error {
	tx := db.Begin()
	defer tx.Rollback()
	return tx.Run(context.Background(), func() { fn(tx.View()) })
}
