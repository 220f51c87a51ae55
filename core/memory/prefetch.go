package memory

import "unsafe"

// A loop that works on what it reads has only a dozen misses of the cache under way at once. One that only asks for
// the lines has several times as many. So random reads of a large array are made in two passes.

// cachedBytes is the size up to which an array is taken to be in the cache.
const cachedBytes = 2 << 20

// Prefetch starts to bring some items into the cache. A row may be -1.
func Prefetch[T any](items []T, rows []int32) {
	if size := unsafe.Sizeof(items[0]); uintptr(len(items))*size > cachedBytes {
		prefetchRows(unsafe.Pointer(unsafe.SliceData(items)), size, rows)
	}
}

// PrefetchTexts is Prefetch for the bytes of short texts too.
func PrefetchTexts(texts []string, rows []int32) {
	if Prefetch(texts, rows); len(texts) > cachedBytes/128 {
		prefetchTexts(texts, rows)
	}
}
