package exporter

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"arcadedb/core/disk"
	"arcadedb/core/fault"
	"arcadedb/importer/format/dump/folder"
)

// writeFolder has fill write into a draft, which then takes the place of path.
func writeFolder(path string, overwrite bool, fill func(draft string)) {
	path = filepath.Clean(path)
	mayReplace(path, overwrite)
	draft := filepath.Join(filepath.Dir(path), ".draft-"+rand.Text())
	fault.Check(os.MkdirAll(draft, 0o755))
	defer func() { _ = os.RemoveAll(draft) }() // which a rename has done already
	fill(draft)
	if !mayReplace(path, overwrite) {
		fault.Check(os.Rename(draft, path))
		fault.Check(disk.SyncDir(filepath.Dir(path)))
		return
	}
	// No portable call swaps two folders. A crash between the renames leaves both whole, under these names.
	old := draft + "-replaced"
	fault.Check(os.Rename(path, old))
	if err := os.Rename(draft, path); err != nil {
		fault.Check(errors.Join(err, os.Rename(old, path)))
	}
	fault.Check(disk.SyncDir(filepath.Dir(path)))
	fault.Check(os.RemoveAll(old))
}

// mayReplace reports whether there is a folder at path, and raises an error if that must stay. Asking to overwrite an
// export is not asking to delete other files, so those are a reason.
func mayReplace(path string, overwrite bool) bool {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false
	}
	if fault.Check(err); !info.IsDir() {
		fault.Raise(fault.Argument, "%s is a file or a link, and a Parquet export is a folder", path)
	}
	entries, err := os.ReadDir(path)
	if fault.Check(err); len(entries) > 0 && !overwrite {
		panic(alreadyExists(path))
	}
	own := folder.Files(path)
	for _, entry := range entries {
		if !slices.Contains(own, entry.Name()) {
			fault.Raise(fault.Storage, "%s is not replaced, because %q in it is no part of an export", path, entry.Name())
		}
	}
	return true
}
