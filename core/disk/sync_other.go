//go:build !linux

package disk

import "os"

// SyncData makes a file's content durable.
func SyncData(file *os.File) error { return file.Sync() }
