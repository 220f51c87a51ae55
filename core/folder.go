package core

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"arcadedb/core/disk"
	"arcadedb/core/fault"
)

// FormatVersion numbers the layout of everything in a database's folder.
const FormatVersion = 1

// The folder holds these and the redo log. The format file is written last, so it marks a database that is whole.
const (
	formatFile    = "FORMAT"
	formatPattern = "arcadedb-embedded-go format %d\n"
	lockFile      = "LOCK"
	holderFile    = "LOCK.pid"
	chunksDir     = "chunks"
)

// Exists reports whether a folder holds a database.
func Exists(path string) bool {
	_, err := os.Stat(filepath.Join(path, formatFile))
	return err == nil
}

func holdsJavaDatabase(path string) bool {
	_, err := os.Stat(filepath.Join(path, "schema.json"))
	return err == nil
}

func refuseJavaDatabase(path string) {
	if !Exists(path) && holdsJavaDatabase(path) {
		fault.Raise(fault.Storage, "%s holds a database in ArcadeDB's own disk format, which this package does not read; "+
			"export it as JSONL with ArcadeDB, and load that into a new database with IMPORT DATABASE", path)
	}
}

func checkFormat(path string) {
	text, err := os.ReadFile(filepath.Join(path, formatFile))
	if errors.Is(err, os.ErrNotExist) {
		fault.Raise(fault.Storage, "there is no database at %s; create_database makes one", path)
	}
	fault.Check(err)
	var version int
	if _, err := fmt.Sscanf(string(text), formatPattern, &version); err != nil {
		fault.Raise(fault.Corruption, "%s in %s is damaged", formatFile, path)
	}
	if version != FormatVersion {
		fault.Raise(fault.Storage, "the database at %s has format version %d, and this release reads version %d; "+
			"upgrade arcadedb-embedded-go", path, version, FormatVersion)
	}
}

func writeFormat(path string) {
	fault.Check(disk.WriteFile(filepath.Join(path, formatFile), fmt.Appendf(nil, formatPattern, FormatVersion)))
	fault.Check(disk.SyncDir(filepath.Dir(path)))
}

// lockFolder keeps other processes out until the lock is closed or this process ends.
func lockFolder(path string) *flock.Flock {
	lock := flock.New(filepath.Join(path, lockFile))
	held, err := lock.TryLock()
	fault.Check(err)
	if !held {
		holder, _ := os.ReadFile(filepath.Join(path, holderFile)) // only for the message
		fault.Raise(fault.Locked, "the database at %s is open in another process (pid %s); close it there first",
			path, strings.TrimSpace(string(holder)))
	}
	_ = os.WriteFile(filepath.Join(path, holderFile), []byte(strconv.Itoa(os.Getpid())), 0o644) // as above
	return lock
}

// removeFolder removes a closed database's own files, and the folder if nothing else is in it.
func removeFolder(path string) error {
	var err error
	for _, name := range []string{formatFile, chunksDir, holderFile, lockFile} {
		err = errors.Join(err, os.RemoveAll(filepath.Join(path, name)))
	}
	_ = os.Remove(path) // fails if the user keeps other files there
	return err
}
