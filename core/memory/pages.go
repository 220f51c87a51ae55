package memory

import "unsafe"

// HugePage is the size of the large pages that a system may have.
const HugePage = 2 << 20

// AskForHugePages does so for the part of a block that starts on one, and returns where that is. The block must be longer than one.
func AskForHugePages(block []byte) (start int) {
	start = int(-uintptr(unsafe.Pointer(&block[0])) % HugePage)
	adviseHuge(block[start:])
	return start
}

// NewTable returns n zero words that will be read at random. A large table asks for huge pages, without which
// nearly every lookup would also miss the TLB.
func NewTable(n int) []uint64 {
	const large = 32 << 20
	words := make([]uint64, n)
	if 8*n >= large {
		AskForHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), 8*n))
	}
	return words
}
