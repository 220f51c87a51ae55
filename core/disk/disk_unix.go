//go:build unix

package disk

import (
	"errors"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// SyncDir makes the creation, renaming and removal of a folder's files durable.
func SyncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// Free returns the bytes that can still be written to the disk that holds path.
func Free(path string) (int64, error) {
	var stat unix.Statfs_t
	err := unix.Statfs(path, &stat)
	return int64(stat.Bavail * uint64(stat.Bsize)), err
}

// Allocated returns the bytes of disk that a file takes, which for a sparse one is less than its size.
func Allocated(info os.FileInfo) int64 {
	return min(info.Sys().(*syscall.Stat_t).Blocks*512, info.Size())
}
