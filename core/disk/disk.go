// Package disk holds the file system calls that differ between platforms or need care to be durable.
package disk

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"arcadedb/core/fault"
)

// Publish makes a file and its folder, durably, from what write writes. The file appears whole or not at all.
// Unless overwrite, one that is there already gives an error that is fs.ErrExist.
func Publish(path string, overwrite bool, write func(io.Writer)) error {
	exists := &fs.PathError{Op: "create", Path: path, Err: fs.ErrExist}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() || path == "" || os.IsPathSeparator(path[len(path)-1]) {
		return fault.New(fault.Argument, "%q is not the name of a file", path)
	} else if err == nil && !overwrite {
		return exists
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	draft, err := os.Create(filepath.Join(filepath.Dir(path), ".draft-"+rand.Text()))
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }() // which a rename has done already
	if err = fault.Try(func() { write(draft) }); err == nil {
		err = draft.Sync()
	}
	if err = errors.Join(err, draft.Close()); err != nil {
		return err
	}
	// A link, unlike a rename, cannot replace a file that has appeared meanwhile. Not every file system has them.
	if err = errors.ErrUnsupported; !overwrite {
		err = os.Link(draft.Name(), path)
	}
	if errors.Is(err, fs.ErrExist) {
		return exists
	} else if err != nil {
		err = os.Rename(draft.Name(), path)
	}
	return cmp.Or(err, SyncDir(filepath.Dir(path)))
}

// WriteFile replaces a file atomically and durably.
func WriteFile(path string, data []byte) error {
	return Publish(path, true, func(file io.Writer) {
		_, err := file.Write(data)
		fault.Check(err)
	})
}

// ErrFull is wrapped by the error of a write that was not begun, for lack of room.
var ErrFull = errors.New("is full; free some space and try again")

// Require returns an error unless the disk that holds path has room for size bytes.
func Require(path string, size int64) error {
	free, err := Free(path)
	if err == nil && (free < size || Point("full") != nil) {
		return fmt.Errorf("the disk that holds %s %w", path, ErrFull)
	}
	return err
}
