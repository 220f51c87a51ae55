package store

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/dgraph-io/badger/v4"

	"arcadedb/core/disk"
	"arcadedb/core/fault"
)

// Sweep deletes the chunks that no open Writer holds and that roots does not mark, which includes those left by a
// rollback or a crash. A chunk that moves from a writer to a root must be in the root before the writer closes.
// Calls of Sweep and Reclaim must not overlap.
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
		s.update(leastMargin, func(txn *badger.Txn) (err error) {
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
		s.deleted += len(ids)
	}
}

// Reclaim gives the space of deleted chunks back to the file system, if they take enough of it to be worth the work.
// Badger collects every file but the one that it is writing; closing says that the store may be reopened to end that.
func (s *Store) Reclaim(closing bool) {
	const worthwhile = 256 << 10
	live := s.liveBytes()
	slack := max(live/4, logFileBytes)
	if closing {
		slack = max(live/4, worthwhile)
	}
	if s.deleted == 0 && !closing || s.usedBytes()-live < slack {
		return
	}
	if closing {
		s.reopen()
	}
	// Badger frees only what a compaction has seen deleted. Dropping a key at each end of the key space forces one
	// over every table, and fails the writes that it meets.
	ends := [][]byte{{0x00}, {0xff}}
	s.update(leastMargin, func(txn *badger.Txn) error { return errors.Join(txn.Set(ends[0], nil), txn.Set(ends[1], nil)) })
	s.writing.Lock()
	defer s.writing.Unlock()
	s.withBadger(func(db *badger.DB) error {
		db.NewTransaction(false).Discard() // moves Badger's read mark past the deletions
		err := db.DropPrefix(ends...)
		for err == nil {
			fault.Check(disk.Point("collect"))
			free, _ := disk.Free(s.dir) // if that is unknown, only files that are all but dead are moved
			const largestFile = logFileBytes + 3*partBytes
			err = db.RunValueLogGC(min(max(0.2, 1-float64(free-leastMargin)/largestFile), 0.98))
		}
		if s.deleted = 0; errors.Is(err, badger.ErrNoRewrite) {
			return nil
		}
		return err
	})
}

func (s *Store) reopen() {
	fault.Check(disk.Require(s.dir, leastMargin))
	s.use.Lock()
	defer s.use.Unlock()
	db := s.badger
	s.badger = nil
	fault.Check(db.Close())
	s.openBadger()
}

func (s *Store) liveBytes() (total int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, size := range s.stored {
		total += int64(size)
	}
	return total
}

// usedBytes sums the tables and the value log. Its last file is sparse, so that counts by the blocks it has.
func (s *Store) usedBytes() (total int64) {
	entries, _ := os.ReadDir(s.dir) // unreadable means nothing to reclaim
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && (filepath.Ext(entry.Name()) == ".vlog" || filepath.Ext(entry.Name()) == ".sst") {
			total += disk.Allocated(info)
		}
	}
	return total
}
