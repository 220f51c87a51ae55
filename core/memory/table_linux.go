package memory

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// NewTable returns n zero words that will be read at random. A large table asks for huge pages, without which
// nearly every lookup would also miss the TLB.
func NewTable(n int) []uint64 {
	const large = 32 << 20
	words := make([]uint64, n)
	if 8*n >= large {
		bytes := unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), 8*n)
		skip := -uintptr(unsafe.Pointer(&words[0])) % uintptr(os.Getpagesize())
		_ = unix.Madvise(bytes[skip:], unix.MADV_HUGEPAGE) // it is only advice
	}
	return words
}
