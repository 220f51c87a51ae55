package disk

import (
	"os"

	"github.com/dgraph-io/ristretto/v2/z"

	"arcadedb/core/fault"
)

// Scratch makes a temporary file that has room to grow by size. It has no name, where the system allows, so a crash
// leaves nothing behind. done closes and removes it.
func Scratch(dir string, size int64) (file *os.File, done func()) {
	RequireScratch(dir, size)
	file, err := os.CreateTemp(dir, "scratch-")
	fault.Check(err)
	_ = os.Remove(file.Name())
	return file, func() { _, _ = file.Close(), os.Remove(file.Name()) } // nothing in it is wanted, and it is usually gone already
}

// RequireScratch raises an error unless the disk has room for more temporary bytes.
func RequireScratch(dir string, size int64) {
	const margin = 48 << 20 // what the store needs, to go on writing
	fault.Check(Require(dir, size+margin))
}

// Mapped returns zeroed memory that is backed by a temporary file, so that the system can page it out.
func Mapped(dir string, size int) (data []byte, free func()) {
	file, done := Scratch(dir, int64(size))
	defer func() {
		if free == nil {
			done()
		}
	}()
	// Written out now, since a full disk is an error here and a SIGBUS later.
	for zeros, left := make([]byte, 1<<20), size; left > 0; left -= len(zeros) {
		_, err := file.Write(zeros[:min(left, len(zeros))])
		fault.Check(err)
	}
	data, err := z.Mmap(file, true, int64(size))
	fault.Check(err)
	return data, func() {
		_ = z.Munmap(data) // which fails only for memory that is not mapped
		done()
	}
}
