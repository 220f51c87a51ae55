package disk

import (
	"os"

	"golang.org/x/sys/windows"
)

// SyncDir does nothing: NTFS journals changes to folders itself.
func SyncDir(string) error { return nil }

// Free returns the bytes that can still be written to the disk that holds path.
func Free(path string) (int64, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return 0, err
	}
	var free uint64
	err = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	return int64(free), err
}

// Allocated returns the bytes of disk that a file takes.
func Allocated(info os.FileInfo) int64 { return info.Size() }
