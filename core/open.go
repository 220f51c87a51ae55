package core

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"arcadedb/core/catalog"
	"arcadedb/core/disk"
	"arcadedb/core/fault"
	"arcadedb/core/memory"
	"arcadedb/core/redo"
	"arcadedb/core/store"
)

// opened lets a second Open of a folder share the engine, as when a notebook's cell is run again.
var opened = struct {
	mu     sync.Mutex
	byPath map[string]*engine
}{byPath: map[string]*engine{}}

// Create makes a database in a folder, which it creates if need be. It never overwrites one.
func Create(path string, options Options) (*DB, error) {
	options.ReadOnly = false
	return open(path, options, func(db *DB) { db.chunks.SetManifest(db.manifest(&root{catalog: catalog.New()})) })
}

// Open opens a database, recovering it if it was not closed. If this process has it open already, the handles share
// one engine, with the first one's memory limit and threads.
func Open(path string, options Options) (*DB, error) { return open(path, options, nil) }

// open creates the database if it is given a function that fills the new store.
func open(path string, options Options, fill func(*DB)) (_ *DB, err error) {
	defer fault.Catch(&err)
	opened.mu.Lock()
	defer opened.mu.Unlock()
	refuseJavaDatabase(path)
	if fill != nil {
		refuseExisting(path)
		fault.Check(os.MkdirAll(path, 0o755))
	} else {
		checkFormat(path)
	}
	path, err = filepath.Abs(path)
	fault.Check(err)
	path, err = filepath.EvalSymlinks(path)
	fault.Check(err)
	db := &DB{engine: opened.byPath[path], readOnly: options.ReadOnly}
	if db.engine != nil && !db.ownsFolder() {
		db.abandon()
		db.engine = nil
	}
	if db.engine == nil {
		db = start(path, options, fill)
		opened.byPath[path] = db.engine
	} else if db.immutable && !options.ReadOnly {
		fault.Raise(fault.Locked, "the database at %s is open read-only in this process (pid %d); close that first", path, os.Getpid())
	}
	db.handles++
	return db, nil
}

func refuseExisting(path string) {
	if Exists(path) {
		fault.Raise(fault.Storage, "a database already exists at %s; open it, or choose another folder", path)
	}
}

func start(path string, options Options, fill func(*DB)) *DB {
	if options.MemoryLimit <= 0 {
		options.MemoryLimit = memory.Available() / 4
	}
	if options.Threads <= 0 {
		options.Threads = runtime.GOMAXPROCS(0)
	}
	if options.ReadOnly && !closedCleanly(path) {
		recoverForReading(path, options)
	}
	db := &DB{readOnly: options.ReadOnly, engine: &engine{
		path: path, immutable: options.ReadOnly, threads: options.Threads, budget: memory.NewBudget(options.MemoryLimit),
		log: redo.New(path), lock: lockFolder(path, options.ReadOnly),
	}}
	err := fault.Try(func() {
		switch chunks := filepath.Join(path, chunksDir); {
		case fill != nil:
			db.initialize(fill)
		case !exists(chunks):
			fault.Raise(fault.Corruption, "the database at %s has lost its folder %s", path, chunksDir)
		case options.ReadOnly && !closedCleanly(path):
			fault.Raise(fault.Locked, "the database at %s was changed while it was being opened; try again", path)
		default:
			db.chunks = store.Open(chunks, db.budget, options.ReadOnly)
		}
		db.recover()
	})
	if err != nil {
		fault.Check(errors.Join(err, db.release()))
	}
	return db
}

func closedCleanly(path string) bool {
	return store.IsSealed(filepath.Join(path, chunksDir)) && redo.IsEmpty(path)
}

func recoverForReading(path string, options Options) {
	options.ReadOnly = false
	err := fault.Try(func() { fault.Check(start(path, options, nil).release()) })
	if errors.Is(err, fault.Storage) {
		fault.Raise(fault.Storage, "the database at %s was not closed cleanly, and cannot be recovered where it is (%v); "+
			"copy it to a folder that can be written, and open it there once", path, err)
	}
	fault.Check(err)
}

// initialize makes a new store. A marker stands until the format file does, so that a later attempt can tell what a
// crash has left from a folder of the user's, or from a database that has only lost that file.
func (db *DB) initialize(fill func(*DB)) {
	refuseExisting(db.path)
	chunks, marker := filepath.Join(db.path, chunksDir), filepath.Join(db.path, creatingFile)
	if (exists(chunks) || !redo.IsEmpty(db.path)) && !exists(marker) {
		fault.Raise(fault.Storage, "%s already has files named as a database's are (%s); choose another folder", db.path, chunksDir)
	}
	fault.Check(os.WriteFile(marker, nil, 0o644))
	fault.Check(os.RemoveAll(chunks))
	db.log.DropThrough(math.MaxUint64)
	err := fault.Try(func() {
		db.chunks = store.Open(chunks, db.budget, false)
		fill(db)
		writeFormat(db.path)
	})
	if err != nil {
		fault.Check(errors.Join(err, db.release(), removeFolder(db.path)))
	}
	fault.Check(os.Remove(marker))
}

func (db *DB) ownsFolder() bool {
	held, heldErr := db.lock.Stat()
	current, currentErr := os.Stat(db.lock.Path())
	return heldErr == nil && currentErr == nil && os.SameFile(held, current)
}

// abandon stops an engine whose folder was removed or replaced under it. It must not write there again, as closing
// the store would.
func (db *DB) abandon() {
	db.exclusively(func() { db.closed.Store(true) })
	db.chunks.Abandon()
	_ = errors.Join(db.log.Close(), db.lock.Close()) // their files are gone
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
	if !db.immutable && db.lock.Locked() {
		_ = os.Remove(filepath.Join(db.path, holderFile)) // it serves only a message
	}
	return errors.Join(err, db.lock.Close())
}

// Close gives up the handle. The last one folds the log into chunks and unlocks the folder; transactions that are
// still open are rolled back. If that fails, nothing is lost: the next Open recovers from the log.
func (db *DB) Close() error { return db.close(false) }

// Drop closes the database, for every handle, and deletes it.
func (db *DB) Drop() error {
	if db.readOnly {
		return errors.Join(fault.New(fault.Transaction, "the database was opened read-only, so it was closed and not dropped"), db.Close())
	}
	return db.close(true)
}

func (db *DB) close(drop bool) error {
	opened.mu.Lock()
	defer opened.mu.Unlock()
	if db.released || db.closed.Load() {
		return nil
	}
	if db.released, db.handles = true, db.handles-1; db.handles > 0 && !drop {
		return nil
	} else if !db.ownsFolder() {
		db.abandon()
		return nil
	}
	delete(opened.byPath, db.path)
	db.exclusively(func() { db.closed.Store(true) })
	db.checkpointing.Lock()
	defer db.checkpointing.Unlock()
	if drop {
		return errors.Join(db.release(), removeFolder(db.path))
	}
	return errors.Join(fault.Try(db.tidy), db.release())
}

// tidy leaves the folder as small, and as quick to open, as it can be. On a full disk it only makes the log durable.
func (db *DB) tidy() {
	if db.immutable {
		return
	}
	db.log.SyncAll()
	err := fault.Try(func() {
		db.checkpoint()
		db.log.DropThrough(math.MaxUint64)
		db.chunks.Reclaim(true)
	})
	if !errors.Is(err, disk.ErrFull) {
		fault.Check(err)
	}
}
