package disk

import "sync/atomic"

// Watcher sees each named point on the way to the disk, and may make it fail. Only tests set it.
var Watcher atomic.Pointer[func(point string) error]

// Point returns the error that the write or sync at a named point is to fail with, which outside tests is none.
func Point(name string) error {
	if watch := Watcher.Load(); watch != nil {
		return (*watch)(name)
	}
	return nil
}
