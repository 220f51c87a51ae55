package core

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"arcadedb/core/disk"
	"arcadedb/core/fault"
	"arcadedb/core/redo"
	"arcadedb/core/store"
)

// FormatVersion numbers the layout of everything in a database's folder.
const FormatVersion = 1

// The folder holds these and the redo log. The format file is written last, so it marks a database that is whole.
const (
	formatFile    = "FORMAT"
	formatPattern = "arcadedb-embedded-go format %d\n"
	lockFile      = "LOCK"
	holderFile    = "LOCK.pid"
	creatingFile  = "CREATING"
	chunksDir     = "chunks"
)

// Exists reports whether a folder holds a database.
func Exists(path string) bool { return exists(filepath.Join(path, formatFile)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func refuseJavaDatabase(path string) {
	if !Exists(path) && exists(filepath.Join(path, "schema.json")) && exists(filepath.Join(path, "configuration.json")) {
		fault.Raise(fault.Storage, "%s holds a database in ArcadeDB's own disk format, which this package does not read; "+
			"export it as JSONL with ArcadeDB, and load that into a new database with IMPORT DATABASE", path)
	}
}

func checkFormat(path string) {
	text, err := os.ReadFile(filepath.Join(path, formatFile))
	if errors.Is(err, os.ErrNotExist) && store.IsSealed(filepath.Join(path, chunksDir)) && !exists(filepath.Join(path, creatingFile)) {
		fault.Raise(fault.Corruption, "the database at %s has lost its file %s", path, formatFile)
	} else if errors.Is(err, os.ErrNotExist) {
		fault.Raise(fault.Storage, "there is no database at %s; create_database makes one", path)
	}
	fault.Check(err)
	var version int
	if _, err := fmt.Sscanf(string(text), formatPattern, &version); err != nil || version < 1 || !bytes.HasSuffix(text, []byte{'\n'}) {
		fault.Raise(fault.Corruption, "%s in %s is damaged", formatFile, path)
	}
	checkVersion(path, version)
}

func checkVersion(path string, version int) {
	if version != FormatVersion {
		fault.Raise(fault.Storage, "%s has format version %d, and this release reads version %d; upgrade arcadedb-embedded-go",
			path, version, FormatVersion)
	}
}

func writeFormat(path string) {
	fault.Check(disk.WriteFile(filepath.Join(path, formatFile), fmt.Appendf(nil, formatPattern, FormatVersion)))
	fault.Check(disk.SyncDir(filepath.Dir(path)))
}

// lockFolder keeps other processes out, but readers if it is shared, until the lock is closed or this process ends.
func lockFolder(path string, shared bool) *flock.Flock {
	lock := flock.New(filepath.Join(path, lockFile), flock.SetPermissions(0o644))
	try := lock.TryLock
	if shared {
		try = lock.TryRLock
	}
	held, err := try()
	fault.Check(err)
	if !held {
		holder, _ := os.ReadFile(filepath.Join(path, holderFile)) // only for the message
		fault.Raise(fault.Locked, "the database at %s is open in another process (%s); close it there first",
			path, cmp.Or(string(holder), "read-only"))
	}
	if !shared {
		_ = os.WriteFile(filepath.Join(path, holderFile), fmt.Appendf(nil, "pid %d", os.Getpid()), 0o644) // as above
	}
	return lock
}

// removeFolder removes a closed database's own files, and the folder if nothing else is in it.
func removeFolder(path string) error {
	// With the marker in place of the format file, what a crash leaves here can be created over.
	err := os.Rename(filepath.Join(path, formatFile), filepath.Join(path, creatingFile))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	err = fault.Try(func() { redo.New(path).DropThrough(math.MaxUint64) })
	for _, name := range []string{chunksDir, creatingFile, holderFile, lockFile} {
		err = errors.Join(err, os.RemoveAll(filepath.Join(path, name)))
	}
	_ = os.Remove(path) // fails if the user keeps other files there
	return err
}
