package index

import (
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"

	"arcadedb/core/column"
)

// Hit is one entry of a Tail. Other is the far end of an edge.
type Hit struct{ Position, Other int64 }

// Tail is the part of an index that covers rows not yet in chunks. It is not safe for concurrent use.
type Tail struct {
	entries []tailEntry
	newest  []int32 // for each bucket of the hash table: an entry's number, from 1
	shift   uint
	// lo and hi bound the words, which settles a look-up of the next of some rising keys without a cache miss.
	lo, hi int64
}

type tailEntry struct {
	key   Key
	hit   Hit
	older int32
}

func (t *Tail) bucket(key Key) *int32 {
	hash := uint64(key.Word)
	if key.Rest != "" {
		hash ^= xxh3.HashString(key.Rest)
	}
	return &t.newest[hash*column.Fibonacci>>t.shift]
}

// Add adds an entry.
func (t *Tail) Add(key Key, hit Hit) {
	if len(t.entries) == 0 {
		t.lo, t.hi = key.Word, key.Word
	}
	if len(t.entries) == len(t.newest) {
		size := max(bits.Len(uint(len(t.entries)))+1, 3)
		t.newest, t.shift, t.entries = make([]int32, 1<<size), uint(64-size), slices.Grow(t.entries, 1<<size-len(t.entries))
		for i := range t.entries {
			t.link(i)
		}
	}
	t.entries, t.lo, t.hi = append(t.entries, tailEntry{key: key, hit: hit}), min(t.lo, key.Word), max(t.hi, key.Word)
	t.link(len(t.entries) - 1)
}

func (t *Tail) link(i int) {
	newest := t.bucket(t.entries[i].key)
	t.entries[i].older, *newest = *newest, int32(i+1)
}

// Find appends the entries in a range, oldest first. More than one key costs a pass over the tail.
// It may stop once dst has more than most.
func (t *Tail) Find(dst []Hit, r *Range, most int) []Hit {
	if len(t.entries) == 0 || r.Hi.Word < t.lo || r.Lo.Word > t.hi {
		return dst
	}
	if r.Open || r.short || r.Lo != r.Hi {
		for i := range t.entries {
			if r.Holds(t.entries[i].key) {
				dst = append(dst, t.entries[i].hit)
			}
		}
		return dst
	}
	from := len(dst)
	for at := *t.bucket(r.Lo); at != 0 && len(dst) <= most; at = t.entries[at-1].older {
		if t.entries[at-1].key == r.Lo {
			dst = append(dst, t.entries[at-1].hit)
		}
	}
	slices.Reverse(dst[from:])
	return dst
}
