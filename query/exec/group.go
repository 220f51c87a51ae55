package exec

import (
	"math"
	"math/bits"

	"arcadedb/core/column"
	"arcadedb/core/value"
)

// groups says which group each row of a batch is in. If ends is not nil, rows come in runs of one group: ids has an
// item for each run, and ends the row after its last.
type groups struct {
	ids, ends []int32
}

// groupTable numbers distinct keys in order of first appearance. While there is one key, of one word kind, it goes
// by words; otherwise by the bytes of value.AppendKey.
type groupTable struct {
	keys  []column.Vector
	count int
	bytes int

	byWord  wordTable
	nullID  int32 // from 1
	byBytes map[string]int32

	result groups
	ends   []int32
	heads  []int64
	key    []byte
}

func (t *groupTable) reset(keys int) {
	t.keys = resize(t.keys, keys)
	for i := range t.keys {
		t.keys[i].Clear()
	}
	t.count, t.bytes, t.nullID, t.byBytes = 0, 0, 0, nil
	t.byWord.reset()
	if keys == 0 {
		t.count = 1
	}
}

// assign returns the groups of n rows, adding those that are new.
func (t *groupTable) assign(keys []*column.Vector, n int, allowRuns bool) *groups {
	g := &t.result
	g.ends = nil
	switch {
	case len(keys) == 0:
		g.ids, t.ends = append(g.ids[:0], 0), append(t.ends[:0], int32(n))
		g.ends = t.ends
	case len(keys) == 1 && t.byBytes == nil && keys[0].Kind.IsWord() &&
		(keys[0].Kind == t.keys[0].Kind || keys[0].Kind == value.Absent || t.keys[0].Kind == value.Absent):
		t.assignWords(keys[0], allowRuns)
	default:
		t.assignBytes(keys, n)
	}
	return g
}

func (t *groupTable) assignWords(v *column.Vector, allowRuns bool) {
	g, words := &t.result, v.Words
	if allowRuns && len(v.States) == 0 && t.findRuns(words) {
		words, g.ends = t.heads, t.ends
	}
	g.ids = resize(g.ids, len(words))
	if len(v.States) > 0 {
		for i, word := range words {
			if v.States[i] == column.HasValue {
				g.ids[i] = t.idOfWord(v.Kind, word)
			} else if g.ids[i] = t.nullID - 1; t.nullID == 0 {
				g.ids[i] = t.add(value.Nil)
				t.nullID = g.ids[i] + 1
			}
		}
		return
	}
	for at := 0; at < len(words); at++ {
		if at += t.byWord.findAll(g.ids[at:], words[at:]); at < len(words) {
			g.ids[at] = t.idOfWord(v.Kind, words[at])
		}
	}
}

// findRuns reports whether the words come in long runs, as they do for edges in the order of their source.
func (t *groupTable) findRuns(words []int64) bool {
	const sample, shortestRun = 64, 8
	changes := int64(0)
	for i := 1; i < min(len(words), sample); i++ {
		changes += bit(words[i] != words[i-1])
	}
	if len(words) < sample || changes > sample/shortestRun {
		return false
	}
	t.heads, t.ends = t.heads[:0], t.ends[:0]
	for i := 0; i < len(words); {
		head := words[i]
		for i+4 <= len(words) && (words[i]^head)|(words[i+1]^head)|(words[i+2]^head)|(words[i+3]^head) == 0 {
			i += 4
		}
		for i < len(words) && words[i] == head {
			i++
		}
		t.heads, t.ends = append(t.heads, head), append(t.ends, int32(i))
	}
	return true
}

func (t *groupTable) add(key value.Value) int32 {
	t.keys[0].Append(key)
	t.count++
	t.bytes += 40
	return int32(t.count - 1)
}

func (t *groupTable) idOfWord(kind value.Kind, word int64) int32 {
	id := t.byWord.find(word)
	if id >= 0 {
		return id
	}
	key := value.OfWord(kind, word)
	switch canonical := int64(math.Float64bits(math.NaN())); { // floats that are equal and differ in their bits
	case key.IsNaN() && word != canonical:
		id = t.idOfWord(kind, canonical)
	case kind.IsFloat() && word == math.MinInt64:
		id = t.idOfWord(kind, 0)
	default:
		id = t.add(key)
	}
	t.byWord.add(word, id)
	return id
}

func (t *groupTable) assignBytes(keys []*column.Vector, n int) {
	if t.byBytes == nil {
		t.byBytes = make(map[string]int32, t.count)
		for id := range t.count {
			t.byBytes[string(value.AppendKey(nil, t.keys[0].At(id)))] = int32(id)
		}
	}
	ids := resize(t.result.ids, n)
	t.result.ids = ids
	for row := range n {
		t.key = t.key[:0]
		for _, v := range keys {
			t.key = value.AppendKey(t.key, v.At(row))
		}
		id, known := t.byBytes[string(t.key)]
		if !known {
			id = int32(t.count)
			t.byBytes[string(t.key)] = id
			for i, v := range keys {
				t.keys[i].Append(v.At(row))
			}
			t.count, t.bytes = t.count+1, t.bytes+64+2*len(t.key)
		}
		ids[row] = id
	}
}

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

const fibonacci = 0x9E3779B97F4A7C15

func (t *wordTable) reset() { *t = wordTable{} }

func (t *wordTable) slot(word int64) *wordSlot {
	for at := uint64(word^word>>32) * fibonacci >> (t.shift & 63); ; at = (at + 1) & uint64(len(t.slots)-1) {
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

// findAll looks words up until one is unknown, and returns how many were not.
func (t *wordTable) findAll(ids []int32, words []int64) int {
	ids = ids[:len(words)]
	if t.slots != nil {
		for i, word := range words {
			if ids[i] = t.slot(word).id - 1; ids[i] < 0 {
				return i
			}
		}
		return len(words)
	}
	base, dense := t.base, t.dense
	for i, word := range words {
		at := uint64(word - base)
		if at >= uint64(len(dense)) || dense[at] == 0 {
			return i
		}
		ids[i] = dense[at] - 1
	}
	return len(words)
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
	if span := uint64(t.hi - t.lo); span < uint64(min(256*t.count, 8*t.count+1<<21)) && -farthest < t.lo && t.hi < farthest {
		t.base, t.dense = t.lo-int64(span/4), make([]int32, 2*span+16)
	} else {
		size := bits.Len(uint(max(2*t.count, min(32*t.count, 1<<9))))
		t.slots, t.shift = make([]wordSlot, 1<<size), uint(64-size)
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
