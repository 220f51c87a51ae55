package core

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"arcadedb/core/disk"
	"arcadedb/core/fault"
	"arcadedb/core/progress"
	"arcadedb/core/store"
)

// A backup is this line and then the store's archive.
const backupPattern = "arcadedb-embedded-go backup, format %d\n"

// Backup writes every commit so far to one new file, while other transactions go on. It leaves no file if it fails.
func (db *DB) Backup(ctx context.Context, path string) error {
	tx := db.Begin()
	defer tx.Rollback()
	return fault.Try(func() {
		manifest := db.pinCheckpoint(tx)
		fault.Check(disk.Publish(path, false, func(file io.Writer) {
			out := bufio.NewWriterSize(file, 1<<20)
			_, err := fmt.Fprintf(out, backupPattern, FormatVersion)
			fault.Check(err)
			stage := progress.Begin(ctx, "backing up", "chunks", 0)
			tx.live.root.mark(func(*store.Ref) { stage.Extend(1) })
			db.chunks.WriteArchive(out, manifest, func(add func(*store.Ref)) {
				tx.live.root.mark(func(ref *store.Ref) {
					fault.Check(ctx.Err())
					add(ref)
					stage.Advance(1)
				})
			})
			fault.Check(out.Flush())
		}))
	})
}

// pinCheckpoint makes a new checkpoint a transaction's snapshot, and returns its manifest.
func (db *DB) pinCheckpoint(tx *Tx) []byte {
	db.checkpointing.Lock()
	defer db.checkpointing.Unlock()
	db.checkOpen()
	db.checkpoint()
	db.mu.Lock()
	defer db.mu.Unlock()
	tx.live.root = db.durable
	return db.manifest(db.durable)
}

// Restore makes a database in a folder from a backup. It never overwrites one, and leaves none if it fails.
func Restore(backup, path string) error {
	file, err := os.Open(backup)
	if err != nil {
		return fault.From(err)
	}
	defer func() { _ = file.Close() }() // only read
	in := bufio.NewReaderSize(file, 1<<20)
	db, err := open(path, Options{}, func(db *DB) {
		var version int
		line, err := in.ReadSlice('\n')
		if _, unknown := fmt.Sscanf(string(line), backupPattern, &version); errors.Join(err, unknown) != nil {
			fault.Raise(fault.Corruption, "%s is not a backup made by BACKUP DATABASE, or is damaged", backup)
		}
		checkVersion(backup, version)
		db.chunks.ReadArchive(in)
	})
	if err != nil {
		return err
	}
	return db.Close()
}
