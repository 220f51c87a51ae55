package index

import (
	"slices"

	"github.com/zeebo/xxh3"
)

// Hit is one entry of a Tail. Other is the far end of an edge.
type Hit struct{ Position, Other int64 }

// Tail is the part of an index that covers rows not yet in chunks. It is not safe for concurrent use.
type Tail struct {
	newest  map[int64]int32 // by hash of the key: an entry's number, from 1
	entries []tailEntry
}

type tailEntry struct {
	key   Key
	hit   Hit
	older int32
}

func (k Key) hash() int64 {
	if k.Rest == "" {
		return k.Word
	}
	return k.Word ^ int64(xxh3.HashString(k.Rest))
}

// Add adds an entry.
func (t *Tail) Add(key Key, hit Hit) {
	if t.newest == nil {
		t.newest = map[int64]int32{}
	}
	hash := key.hash()
	t.entries = append(t.entries, tailEntry{key, hit, t.newest[hash]})
	t.newest[hash] = int32(len(t.entries))
}

// Find appends the entries in a range, oldest first. More than one key costs a pass over the tail.
func (t *Tail) Find(dst []Hit, r *Range) []Hit {
	if r.Open || r.Lo != r.Hi {
		for i := range t.entries {
			if r.holds(t.entries[i].key) {
				dst = append(dst, t.entries[i].hit)
			}
		}
		return dst
	}
	from := len(dst)
	for at := t.newest[r.Lo.hash()]; at != 0; at = t.entries[at-1].older {
		if t.entries[at-1].key == r.Lo {
			dst = append(dst, t.entries[at-1].hit)
		}
	}
	slices.Reverse(dst[from:])
	return dst
}
