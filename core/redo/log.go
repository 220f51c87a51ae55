// Package redo is the log that makes small commits durable between checkpoints.
//
// The log is a series of files, each named after the first commit that it may hold. A record is
//
//	checksum u32 | length u64 | commit u64 | payload
//
// where the checksum covers all that follows it. Files are filled with zeros ahead of the records, so that a sync
// has no metadata to write and a full disk shows before a record is begun.
//
// Invariants:
//  1. Commit numbers rise by one from record to record, so recovery can tell a gap from an end.
//  2. A file is synced before the next is created, so only the last can end in a torn record.
//  3. After a failed sync the log takes nothing more: what reached the disk is unknown until it is read again.
package redo

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"arcadedb/core/disk"
	"arcadedb/core/fault"
	"arcadedb/core/wire"
)

const (
	// HeaderBytes is the room that a record must leave before its payload.
	HeaderBytes = 20
	// diskMargin is left free, so that the database can still be closed and opened when its log has filled the disk.
	diskMargin  = 24 << 20
	namePattern = "redo-%016x.log"
)

var zeros [256 << 10]byte

// Log appends records. Append, Rotate and Close must not overlap; Sync may be called at any time.
type Log struct {
	dir               string
	offset, allocated int64
	written           atomic.Uint64
	broken            atomic.Pointer[fault.Error]

	syncing sync.Mutex
	file    *os.File // nil until the first record after a rotation
	synced  uint64
}

// New returns a log that starts its files in dir.
func New(dir string) *Log { return &Log{dir: dir} }

// Check raises the error that has ended the log, if one has.
func (l *Log) Check() {
	if broken := l.broken.Load(); broken != nil {
		panic(broken)
	}
}

// Append writes a record, whose first HeaderBytes it fills in. If it fails, the log is as it was.
func (l *Log) Append(commit uint64, record []byte) {
	l.Check()
	if l.file == nil {
		l.create(commit)
	}
	binary.LittleEndian.PutUint64(record[4:], uint64(len(record)-HeaderBytes))
	binary.LittleEndian.PutUint64(record[12:], commit)
	binary.LittleEndian.PutUint32(record, wire.Checksum(record[4:]))
	end := l.offset + int64(len(record))
	var err error
	if end > l.allocated {
		fault.Check(disk.Require(l.dir, int64(len(record))+diskMargin))
	}
	if end > l.allocated && len(record) < len(zeros)/8 { // a large record gains nothing from being written twice
		if _, err = l.file.WriteAt(zeros[:], l.offset); err == nil {
			l.allocated = l.offset + int64(len(zeros))
		}
	}
	if err == nil {
		_, err = l.file.WriteAt(record, l.offset)
		err = cmp.Or(err, disk.Point("log write"))
	}
	if err != nil {
		l.allocated = l.offset
		l.failIf(l.file.Truncate(l.offset))
		l.failIf(disk.SyncData(l.file)) // or a power cut could bring the record back
		fault.Raise(fault.Storage, "the commit could not be logged, and was rolled back: %v", err)
	}
	l.offset = end
	l.written.Store(commit)
}

func (l *Log) create(commit uint64) {
	file, err := os.Create(filepath.Join(l.dir, fmt.Sprintf(namePattern, commit)))
	fault.Check(err)
	if err := disk.SyncDir(l.dir); err != nil {
		fault.Check(errors.Join(err, file.Close()))
	}
	l.syncing.Lock()
	defer l.syncing.Unlock()
	l.file, l.offset, l.allocated = file, 0, 0
}

// Sync returns once the given commit is on disk. Callers that wait together share one sync.
func (l *Log) Sync(commit uint64) {
	l.syncing.Lock()
	defer l.syncing.Unlock()
	if l.synced >= commit {
		return
	}
	l.Check()
	written := l.written.Load()
	l.failIf(cmp.Or(disk.Point("log sync"), disk.SyncData(l.file)))
	l.synced = written
}

// SyncAll is Sync for every record so far.
func (l *Log) SyncAll() { l.Sync(l.written.Load()) }

func (l *Log) failIf(err error) {
	if err != nil {
		l.Refuse(err)
		panic(l.broken.Load())
	}
}

// Refuse makes the log take nothing more, because it is not known which commits are on disk.
func (l *Log) Refuse(cause error) {
	l.broken.CompareAndSwap(nil, fault.New(fault.Storage,
		"a write to %s failed and may or may not have been stored (%v); close the database and open it again", l.dir, cause))
}

// Rotate syncs and ends the current file. The next record starts another.
func (l *Log) Rotate() {
	l.Check()
	l.SyncAll()
	fault.Check(l.Close())
}

// Close closes the current file without syncing it.
func (l *Log) Close() error {
	l.syncing.Lock()
	defer l.syncing.Unlock()
	file := l.file
	if l.file = nil; file == nil {
		return nil
	}
	return file.Close()
}

// DropThrough removes the files that were rotated away at or before commit, which a checkpoint now holds.
func (l *Log) DropThrough(commit uint64) {
	for _, file := range listFiles(l.dir) {
		if file.first <= commit {
			fault.Check(disk.Point("log removal"))
			fault.Check(os.Remove(file.path))
		}
	}
}

type logFile struct {
	path  string
	first uint64
}

func listFiles(dir string) (files []logFile) {
	entries, err := os.ReadDir(dir) // sorted by name, and so by first commit
	fault.Check(err)
	for _, entry := range entries {
		var first uint64
		if _, err := fmt.Sscanf(entry.Name(), namePattern, &first); err == nil {
			files = append(files, logFile{filepath.Join(dir, entry.Name()), first})
		}
	}
	return files
}

// IsEmpty reports whether dir has no log to replay.
func IsEmpty(dir string) bool { return len(listFiles(dir)) == 0 }
