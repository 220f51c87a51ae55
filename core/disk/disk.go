// Package disk holds the file system calls that differ between platforms or need care to be durable.
package disk

import (
	"errors"
	"os"
	"path/filepath"
)

// WriteFile replaces a file atomically and durably.
func WriteFile(path string, data []byte) error {
	draft := path + ".new"
	file, err := os.Create(draft)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return SyncDir(filepath.Dir(path))
}
