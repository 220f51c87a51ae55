// Package store keeps chunks and the manifest in Badger, behind a cache. No other package imports Badger.
//
// Invariants:
//  1. A chunk never changes, and its ID is never given to another chunk while anything refers to it.
//  2. Every read is verified against a checksum of our own, held by whoever refers to the chunk.
//  3. A chunk stays until a Sweep finds that neither a root nor an open Writer refers to it.
//  4. No Badger transaction outlives a call, since an open one keeps Badger from reclaiming space.
//
// A chunk is stored under 'c' | ID | part, in parts small enough for Badger's value log. The key 'm' holds a
// reference to the manifest, which is stored as a chunk is.
package store

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"

	"arcadedb/core/disk"
	"arcadedb/core/fault"
	"arcadedb/core/memory"
	"arcadedb/core/wire"
)

const (
	// partBytes is both the largest value and the size of a write: 4 MB transactions write at full speed.
	partBytes = 4 << 20
	// Badger maps its files, so running out of disk would be a SIGBUS. Each kind of write leaves a margin free. Those
	// that lead to space coming back may go further: a checkpoint than new data, and a deletion than either.
	dataMargin       = 40 << 20
	checkpointMargin = 20 << 20
	leastMargin      = 12 << 20
	// logFileBytes is the unit in which space is given back.
	logFileBytes = 32 << 20
)

var manifestKey = []byte{'m'}

// Store is an open chunk store.
type Store struct {
	dir      string
	readOnly bool
	cache    cache
	deleted  int // chunks, since the last Reclaim

	use     sync.RWMutex // read-held around every use of badger, which must not be closed under one
	badger  *badger.DB   // nil once closed
	writing sync.RWMutex // read-held around every write; Reclaim needs there to be none

	mu       sync.Mutex
	stored   map[int64]int // the size of each chunk, by ID
	nextID   int64
	manifest int64 // the ID of the current manifest
	writers  map[*Writer]struct{}
}

// Open opens or creates the store in dir. The caller must have locked the folder against writers, and for one that
// is not readOnly against readers too. A store opens read-only only if it IsSealed.
func Open(dir string, budget *memory.Budget, readOnly bool) *Store {
	sealed := IsSealed(dir)
	if sealed {
		checkSeal(dir)
	}
	if !readOnly {
		if err := disk.Require(filepath.Dir(dir), leastMargin); err != nil {
			fault.Raise(fault.Storage, "%v, or open the database read-only", err)
		}
		if removeEmptyLogs(dir); sealed {
			breakSeal(dir)
		}
	}
	s := &Store{dir: dir, readOnly: readOnly, stored: map[int64]int{}, nextID: 1, writers: map[*Writer]struct{}{}}
	s.cache.budget = budget
	budget.OnReserve(s.cache.shrink)
	s.openBadger()
	if err := fault.Try(s.listChunks); err != nil {
		fault.Check(errors.Join(err, s.badger.Close()))
	}
	return s
}

func (s *Store) openBadger() {
	db, err := badger.Open(badger.DefaultOptions(s.dir).WithLogger(nil).WithMetricsEnabled(false).
		WithSyncWrites(true).WithDetectConflicts(false).WithBypassLockGuard(true).WithReadOnly(s.readOnly).
		WithMemTableSize(4 << 20).WithNumMemtables(2).WithNumCompactors(2).
		WithBlockCacheSize(0).WithCompression(options.None).
		WithValueThreshold(1 << 10).WithValueLogFileSize(logFileBytes))
	if err != nil {
		fault.Raise(fault.Storage, "the files in %s cannot be opened: %v", s.dir, err)
	}
	s.badger = db
}

// removeEmptyLogs clears what a crash during the creation of a file leaves; Badger refuses to open over it.
func removeEmptyLogs(dir string) {
	entries, _ := os.ReadDir(dir) // a missing folder has none
	for _, entry := range entries {
		info, err := entry.Info()
		if ext := filepath.Ext(entry.Name()); err == nil && info.Size() == 0 && (ext == ".mem" || ext == ".vlog") {
			fault.Check(os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
}

func (s *Store) listChunks() {
	s.view(func(txn *badger.Txn) error {
		keys := txn.NewIterator(badger.IteratorOptions{Prefix: []byte{'c'}})
		defer keys.Close()
		for keys.Rewind(); keys.Valid(); keys.Next() {
			key := keys.Item().Key()
			id, part := int64(binary.BigEndian.Uint64(key[1:])), int(binary.BigEndian.Uint32(key[9:]))
			s.stored[id] = part*partBytes + min(max(int(keys.Item().ValueSize()), 1), partBytes)
			s.nextID = id + 1
		}
		return nil
	})
}

func partKey(id int64, part int) []byte {
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64([]byte{'c'}, uint64(id)), uint32(part))
}

func (s *Store) withBadger(fn func(db *badger.DB) error) {
	s.use.RLock()
	defer s.use.RUnlock()
	if s.badger == nil {
		fault.Raise(fault.Closed, "the database is closed")
	}
	fault.Check(fn(s.badger))
}

func (s *Store) view(fn func(txn *badger.Txn) error) {
	s.withBadger(func(db *badger.DB) error { return db.View(fn) })
}

// update commits one synced transaction, if the disk has the given room.
func (s *Store) update(room int, fn func(txn *badger.Txn) error) {
	s.writing.RLock()
	defer s.writing.RUnlock()
	s.withBadger(func(db *badger.DB) error {
		fault.Check(disk.Require(s.dir, int64(room)))
		fault.Check(disk.Point("store write"))
		fault.Check(db.Update(fn))
		return disk.Point("store written")
	})
}

func (s *Store) read(ref *Ref) []byte {
	data := memory.Touched(ref.size)
	s.view(func(txn *badger.Txn) error {
		for part := 0; part*partBytes < ref.size; part++ {
			item, err := txn.Get(partKey(ref.id, part))
			if err == nil {
				err = fault.Try(func() { // Badger may panic over a damaged entry
					fault.Check(item.Value(func(value []byte) error { data = append(data, value...); return nil }))
				})
			}
			if err != nil {
				return fault.New(fault.Corruption, "chunk %d in %s cannot be read: %.200v", ref.id, s.dir, err)
			}
		}
		return nil
	})
	if wire.Checksum(data) != ref.sum {
		fault.Raise(fault.Corruption, "chunk %d in %s is damaged: its checksum does not match", ref.id, s.dir)
	}
	return data
}

// Manifest returns what SetManifest last stored, or nil.
func (s *Store) Manifest() []byte {
	var pointer []byte
	s.view(func(txn *badger.Txn) error {
		item, err := txn.Get(manifestKey)
		if errors.Is(err, badger.ErrKeyNotFound) {
			return nil
		} else if err == nil {
			pointer, err = item.ValueCopy(nil)
		}
		return err
	})
	if pointer == nil {
		return nil
	}
	ref := s.ReadRef(&wire.Reader{Data: pointer})
	s.mu.Lock()
	s.manifest = ref.id
	s.mu.Unlock()
	return s.read(ref)
}

// SetManifest replaces the manifest, atomically and durably. Every chunk that it names must have been synced.
func (s *Store) SetManifest(data []byte) {
	w := s.NewCheckpointWriter()
	defer w.Close()
	ref := w.newRef(data)
	s.write([]*Ref{ref}, leastMargin, func(txn *badger.Txn) error { return txn.Set(manifestKey, ref.Append(nil)) })
	s.mu.Lock()
	s.manifest = ref.id
	s.mu.Unlock()
}

// write stores the chunks' data. The last transaction also runs finish.
func (s *Store) write(refs []*Ref, margin int, finish func(txn *badger.Txn) error) {
	var parts []*badger.Entry
	size := 0
	commit := func(finish func(txn *badger.Txn) error) {
		s.update(size+margin, func(txn *badger.Txn) error {
			for _, part := range parts {
				if err := txn.SetEntry(part); err != nil {
					return err
				}
			}
			if finish == nil {
				return nil
			}
			return finish(txn)
		})
		parts, size = nil, 0
	}
	const maxParts = 256 // small values stay in the memtable, and a transaction may fill only 15% of it
	for _, ref := range refs {
		for at := 0; at < ref.size; at += partBytes {
			if size >= 2*partBytes || len(parts) == maxParts {
				commit(nil)
			}
			part := ref.data[at:min(at+partBytes, ref.size)]
			parts, size = append(parts, badger.NewEntry(partKey(ref.id, at/partBytes), part)), size+len(part)
		}
	}
	commit(finish)
}

// Abandon ends the use of the store and writes nothing more. Badger cannot be closed so, and is left idle.
func (s *Store) Abandon() { s.detach() }

// detach returns Badger once the reads and writes under way have ended, and refuses any more.
func (s *Store) detach() *badger.DB {
	s.use.Lock()
	defer s.use.Unlock()
	db := s.badger
	s.badger = nil
	s.cache.clear()
	return db
}

// Close closes the store, and seals it.
func (s *Store) Close() error {
	db := s.detach()
	switch {
	case db == nil:
		return nil
	case s.readOnly:
		return db.Close()
	}
	// Closing writes a table through a mapping. With no room for it, Badger is left idle, as a crash would leave it.
	if err := disk.Require(s.dir, leastMargin/2); errors.Is(err, disk.ErrFull) {
		return nil
	}
	if err := db.Close(); err != nil {
		return err
	}
	return writeSeal(s.dir)
}
