package disk

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// SyncData makes a file's content durable, without the extra journal write that its times would cost.
func SyncData(file *os.File) error {
	for {
		if err := unix.Fdatasync(int(file.Fd())); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
