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

// Make returns n zero items. A large array asks for huge pages, which spare it a fault for every few kilobytes that
// are written, and a miss of the TLB for nearly every item that is read at random.
func Make[T any](n int) []T {
	items := make([]T, n)
	if bytes := n * int(unsafe.Sizeof(items[0])); bytes >= 2*HugePage {
		AskForHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&items[0])), bytes))
	}
	return items
}

// Grow returns s with n more items, which may hold anything. It doubles, where append would grow a long slice by a
// quarter and so copy it five times over.
func Grow[T any](s []T, n int) []T {
	if cap(s)-len(s) < n {
		s = moved(s, len(s)+max(n, len(s)))
	}
	return s[:len(s)+n]
}

func moved[T any](s []T, room int) []T {
	const least = 4
	larger := Make[T](max(room, least))
	return larger[:copy(larger, s)]
}

// Touched returns an empty buffer for size bytes that are about to be written. Where its memory is fresh, the system
// provides it in one go, and not by a fault for each page.
func Touched(size int) []byte {
	const page, worthwhile = 4096, 32 << 10
	buffer := make([]byte, size)
	if size >= worthwhile {
		populate(buffer[-uintptr(unsafe.Pointer(&buffer[0]))%page:])
	}
	return buffer[:0]
}
