package store

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/dgraph-io/badger/v4"
)

// Sweep deletes the chunks that no open Writer holds and that roots does not mark, which includes those left by a
// rollback or a crash. A chunk that moves from a writer to a root must be in the root before the writer closes.
func (s *Store) Sweep(roots func(mark func(*Ref))) {
	s.mu.Lock()
	dead := maps.Clone(s.stored)
	delete(dead, s.manifest)
	for w := range s.writers {
		for _, id := range w.ids {
			delete(dead, id)
		}
	}
	s.mu.Unlock()
	roots(func(ref *Ref) { delete(dead, ref.id) })
	s.cache.evictIf(func(ref *Ref) bool { return dead[ref.id] != 0 })

	const idsPerWrite = 1024
	for ids := range slices.Chunk(slices.Collect(maps.Keys(dead)), idsPerWrite) {
		s.update(0, func(txn *badger.Txn) (err error) {
			for _, id := range ids {
				for part := 0; part*partBytes < dead[id] && err == nil; part++ {
					err = txn.Delete(partKey(id, part))
				}
			}
			return err
		})
		s.mu.Lock()
		for _, id := range ids {
			delete(s.stored, id)
		}
		s.mu.Unlock()
	}
}

// Reclaim gives the space of deleted chunks back to the file system, if they take enough of it to be worth the work.
func (s *Store) Reclaim() {
	const worthwhile = 8 << 20
	if live := s.liveBytes(); s.logBytes()-live < max(live/2, worthwhile) {
		return
	}
	// Badger frees only what a compaction has seen deleted. Dropping a key at each end of the key space forces one
	// over every table, and fails the writes that it meets.
	ends := [][]byte{{0x00}, {0xff}}
	s.update(0, func(txn *badger.Txn) error { return errors.Join(txn.Set(ends[0], nil), txn.Set(ends[1], nil)) })
	s.writing.Lock()
	defer s.writing.Unlock()
	s.withBadger(func(db *badger.DB) error {
		db.NewTransaction(false).Discard() // moves Badger's read mark past the deletions
		err := db.DropPrefix(ends...)
		for err == nil {
			err = db.RunValueLogGC(0.3)
		}
		if errors.Is(err, badger.ErrNoRewrite) {
			return nil
		}
		return err
	})
}

func (s *Store) liveBytes() (total int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, size := range s.stored {
		total += int64(size)
	}
	return total
}

// logBytes sums the value log's files but the last, which is preallocated and cannot be collected.
func (s *Store) logBytes() (total int64) {
	entries, _ := os.ReadDir(s.dir) // unreadable means nothing to reclaim
	var last int64
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == ".vlog" {
			total, last = total+last, info.Size()
		}
	}
	return total
}
