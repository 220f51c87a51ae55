package core

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"
	machine "github.com/pbnjay/memory"

	"arcadedb/core/catalog"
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
}

// DB is an open database.
type DB struct {
	path    string
	threads int
	budget  *memory.Budget
	lock    *flock.Flock
	chunks  *store.Store
	log     *redo.Log
	ids     allocator
	handles int // guarded by opened.mu
	noSync  atomic.Bool
	closed  atomic.Bool

	checkpointing sync.Mutex
	durable       *root // what the manifest holds
	unfinished    *root // a checkpoint that was begun and failed

	committing sync.Mutex
	head       *root // the last commit, perhaps not yet on disk
	// tailBytes and sealingBytes are the memory of the tails that take writes, and of those that a checkpoint has taken.
	tailBytes, sealingBytes int

	mu      sync.Mutex
	visible *root // what Begin sees
	pinned  *Tx   // a list of the transactions whose snapshots are in use
}

// opened lets a second Open of a folder share the engine, as when a notebook's cell is run again.
var opened = struct {
	mu     sync.Mutex
	byPath map[string]*DB
}{byPath: map[string]*DB{}}

// Create makes a database in a folder, which it creates if need be. It never overwrites one.
func Create(path string, options Options) (*DB, error) { return open(path, options, true) }

// Open opens a database, recovering it if it was not closed. Each Open needs its own Close.
func Open(path string, options Options) (*DB, error) { return open(path, options, false) }

func open(path string, options Options, create bool) (_ *DB, err error) {
	defer fault.Catch(&err)
	opened.mu.Lock()
	defer opened.mu.Unlock()
	refuseJavaDatabase(path)
	if create {
		refuseExisting(path, Exists(path))
		fault.Check(os.MkdirAll(path, 0o755))
	} else {
		checkFormat(path)
	}
	path, err = filepath.Abs(path)
	fault.Check(err)
	path, err = filepath.EvalSymlinks(path)
	fault.Check(err)
	db := opened.byPath[path]
	if db != nil && !db.ownsFolder() { // the folder was removed under a handle that was never closed
		db.abandon()
		db = nil
	}
	if db == nil {
		db = start(path, options, create)
		opened.byPath[path] = db
	}
	db.handles++
	return db, nil
}

func refuseExisting(path string, exists bool) {
	if exists {
		fault.Raise(fault.Storage, "a database already exists at %s; open it, or choose another folder", path)
	}
}

func start(path string, options Options, create bool) *DB {
	if options.MemoryLimit <= 0 {
		options.MemoryLimit = availableMemory() / 4
	}
	if options.Threads <= 0 {
		options.Threads = runtime.GOMAXPROCS(0)
	}
	db := &DB{path: path, threads: options.Threads, budget: memory.NewBudget(options.MemoryLimit), log: redo.New(path)}
	db.lock = lockFolder(path)
	err := fault.Try(func() {
		db.chunks = store.Open(filepath.Join(path, chunksDir), db.budget)
		if create {
			db.initialize()
		}
		db.recover()
	})
	if err != nil {
		fault.Check(errors.Join(err, db.release()))
	}
	return db
}

func (db *DB) initialize() {
	manifest := db.chunks.Manifest()
	refuseExisting(db.path, Exists(db.path) || manifest != nil && db.readManifest(manifest).commit > 0)
	db.chunks.SetManifest(db.manifest(&root{catalog: catalog.New(), writes: &writeSet{}}))
	writeFormat(db.path)
}

func availableMemory() int64 {
	total := int64(machine.TotalMemory())
	for _, file := range []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"} {
		text, _ := os.ReadFile(file) // absent outside a container
		if limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
			total = min(total, limit)
		}
	}
	return total
}

func (db *DB) ownsFolder() bool {
	held, heldErr := db.lock.Stat()
	current, currentErr := os.Stat(db.lock.Path())
	return heldErr == nil && currentErr == nil && os.SameFile(held, current)
}

// abandon stops an engine whose folder is gone, before a new one is made at the same path.
func (db *DB) abandon() {
	db.exclusively(func() {
		db.closed.Store(true)
		_ = db.release() // its files no longer exist
	})
	_ = os.RemoveAll(filepath.Join(db.path, chunksDir)) // nothing, unless closing wrote there again
	delete(opened.byPath, db.path)
}

func (db *DB) exclusively(fn func()) {
	db.checkpointing.Lock()
	defer db.checkpointing.Unlock()
	db.committing.Lock()
	defer db.committing.Unlock()
	fn()
}

func (db *DB) release() error {
	err := db.log.Close()
	if db.chunks != nil {
		err = errors.Join(err, db.chunks.Close())
	}
	return errors.Join(err, db.lock.Close())
}

// Close gives up one handle. The last one folds the log into chunks and unlocks the folder; transactions that are
// still open are rolled back. If that fails, nothing is lost: the next Open recovers from the log.
func (db *DB) Close() error { return db.close(false) }

// Drop closes the database, for every handle, and deletes it.
func (db *DB) Drop() error { return db.close(true) }

func (db *DB) close(drop bool) error {
	opened.mu.Lock()
	defer opened.mu.Unlock()
	if db.handles--; db.closed.Load() || db.handles > 0 && !drop {
		return nil
	}
	delete(opened.byPath, db.path)
	db.exclusively(func() { db.closed.Store(true) })
	db.checkpointing.Lock()
	defer db.checkpointing.Unlock()
	var err error
	if !drop && db.ownsFolder() {
		err = fault.Try(func() {
			db.checkpoint()
			db.chunks.Reclaim()
		})
	}
	if err = errors.Join(err, db.release()); !drop {
		return err
	}
	return errors.Join(err, fault.Try(func() { db.log.DropThrough(math.MaxUint64) }), removeFolder(db.path))
}

func (db *DB) checkOpen() {
	if db.closed.Load() {
		fault.Raise(fault.Closed, "the database is closed")
	}
}

// Path returns the database's folder, as an absolute path.
func (db *DB) Path() string { return db.path }

// Threads returns how many goroutines one statement or import may use.
func (db *DB) Threads() int { return db.threads }

// Budget returns the memory budget, which everything that holds many rows must reserve from.
func (db *DB) Budget() *memory.Budget { return db.budget }

// SetSync says whether a commit waits for the disk, as it does by default. One that does not still survives the end
// of the process, but not a loss of power.
func (db *DB) SetSync(sync bool) { db.noSync.Store(!sync) }

// Update runs fn in a transaction, which it commits unless fn raises an error.
func (db *DB) Update(ctx context.Context, fn func(tx *Tx)) error {
	tx := db.Begin()
	defer tx.Rollback()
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
