package exec

import (
	"math/bits"

	"arcadedb/core/column"
	"arcadedb/core/memory"
	"arcadedb/core/sizes"
)

// wordTable maps words to IDs: through an array while they are dense, as RIDs are, and otherwise by hashing.
// It stores each ID plus one, so that zeroed memory is empty.
type wordTable struct {
	base   int64
	dense  []int32
	slots  []wordSlot
	shift  uint
	count  int
	lo, hi int64
}

type wordSlot struct {
	word int64
	id   int32
}

// worthKeeping reports whether arrays that have held some keys cost less to clear than to grow again.
func worthKeeping(bytes, keys int) bool { return bytes <= min(512*keys, sizes.LeastOperatorBytes) }

func (t *wordTable) reset() {
	if !worthKeeping(t.size(), t.count) {
		*t = wordTable{}
	}
	clear(t.dense)
	clear(t.slots)
	t.count = 0
}

func (t *wordTable) size() int { return 4*len(t.dense) + 16*len(t.slots) }

func (t *wordTable) home(word int64) uint64 {
	return uint64(word^word>>32) * column.Fibonacci >> (t.shift & 63)
}

func (t *wordTable) slot(word int64) *wordSlot {
	for at := t.home(word); ; at = (at + 1) & uint64(len(t.slots)-1) {
		if s := &t.slots[at]; s.word == word || s.id == 0 {
			return s
		}
	}
}

// find returns a word's ID, or -1.
func (t *wordTable) find(word int64) int32 {
	if t.slots != nil {
		return t.slot(word).id - 1
	} else if at := uint64(word - t.base); at < uint64(len(t.dense)) {
		return t.dense[at] - 1
	}
	return -1
}

// findAll sets ids to what find would give, and reports whether all the words are known.
func (t *wordTable) findAll(ids []int32, words []int64) bool {
	var signs int32
	ids = ids[:len(words)]
	if t.slots != nil {
		if t.count > cachedKeys {
			for i, word := range words {
				ids[i] = int32(t.home(word))
			}
			memory.Prefetch(t.slots, ids)
		}
		for i, word := range words {
			id := t.slot(word).id - 1
			ids[i], signs = id, signs|id
		}
		return signs >= 0
	}
	base, dense := t.base, t.dense
	if len(dense) > 1<<20 {
		for i, word := range words {
			ids[i] = int32(min(uint64(word-base), uint64(len(dense)-1)))
		}
		memory.Prefetch(dense, ids)
	}
	for i, word := range words {
		id := int32(-1)
		if at := uint64(word - base); at < uint64(len(dense)) {
			id += dense[at]
		}
		ids[i], signs = id, signs|id
	}
	return signs >= 0
}

func (t *wordTable) add(word int64, id int32) {
	if t.count++; t.count == 1 {
		t.lo, t.hi = word, word
	}
	t.lo, t.hi = min(t.lo, word), max(t.hi, word)
	// A small table is kept nearly empty, so that a look-up rarely takes a second step and a wrong guess of the branch.
	crowded := t.count*2 > len(t.slots) || t.count*16 > len(t.slots) && len(t.slots) < 1<<10
	if t.slots != nil && crowded || t.slots == nil && uint64(word-t.base) >= uint64(len(t.dense)) {
		t.rebuild()
	}
	t.put(word, id+1)
}

func (t *wordTable) put(word int64, stored int32) {
	if t.slots != nil {
		*t.slot(word) = wordSlot{word, stored}
	} else {
		t.dense[word-t.base] = stored
	}
}

func (t *wordTable) rebuild() {
	old := *t
	t.dense, t.slots = nil, nil
	const farthest = 1 << 61 // so that the margins cannot overflow
	if span := uint64(t.hi - t.lo); span < uint64(min(256*t.count, 32*t.count+1<<21)) && -farthest < t.lo && t.hi < farthest {
		margin := span / 4
		if old.slots != nil && t.count > cachedKeys { // so many scattered words have shown their range
			margin /= 32
		}
		t.base, t.dense = t.lo-int64(margin), memory.Make[int32](int(span+4*margin+16))
	} else {
		size := bits.Len(uint(max(2*t.count, min(32*t.count, 1<<9))))
		t.slots, t.shift = memory.Make[wordSlot](1<<size), uint(64-size)
	}
	for at, stored := range old.dense {
		if stored != 0 {
			t.put(old.base+int64(at), stored)
		}
	}
	for _, s := range old.slots {
		if s.id != 0 {
			t.put(s.word, s.id)
		}
	}
}
