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
	// known is the number of groups before the batch, if every later one has a row in it, and otherwise -1.
	known int
}

// groupTable numbers distinct keys in order of first appearance. While there is one key, of one word kind, it goes
// by words; otherwise by the hash of all its keys.
type groupTable struct {
	keys  []column.Vector
	count int
	bytes int
	// unique is the key whose values, but null, are known to come once; or -1. Such rows need no look-up.
	unique int

	byWord  wordTable
	nullID  int32 // from 1
	byHash  []hashSlot
	shift   uint
	fetched uint32 // keeps the compiler from dropping fetch

	result groups
	ends   []int32
	heads  []int64
	hashes []uint64
	fresh  []int32
	taken  column.Vector
}

// hashSlot has a group's number plus one, and the high bits of its hash, which are enough to move it.
type hashSlot struct {
	hash uint32
	id   int32
}

func (t *groupTable) reset(keys, unique int) {
	t.unique = unique
	t.keys = resize(t.keys, keys)
	for i := range t.keys {
		t.keys[i].Clear()
	}
	t.count, t.bytes, t.nullID, t.byHash = 0, 0, 0, nil
	t.byWord.reset()
	if keys == 0 {
		t.count = 1
	}
}

// assign returns the groups of n rows, adding those that are new.
func (t *groupTable) assign(keys []*column.Vector, n int, allowRuns bool) *groups {
	g := &t.result
	g.ends, g.known = nil, t.count
	switch {
	case len(keys) == 0:
		g.ids, t.ends = append(g.ids[:0], 0), append(t.ends[:0], int32(n))
		g.ends = t.ends
	case t.unique >= 0 && len(keys[t.unique].States) == 0:
		t.assignNew(keys, n)
	case t.unique < 0 && len(keys) == 1 && t.byHash == nil && keys[0].Kind.IsWord() &&
		(keys[0].Kind == t.keys[0].Kind || keys[0].Kind == value.Absent || t.keys[0].Kind == value.Absent):
		t.assignWords(keys[0], allowRuns)
	default:
		t.assignHashes(keys, n)
	}
	return g
}

func (t *groupTable) assignNew(keys []*column.Vector, n int) {
	t.result.ids = resize(t.result.ids, n)
	for i := range t.result.ids {
		t.result.ids[i] = int32(t.count + i)
	}
	for i, v := range keys {
		t.keys[i].AppendRange(v, 0, n)
		t.bytes += 2 * v.Size(0, n)
	}
	t.count += n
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

func (t *groupTable) hash(keys []*column.Vector, n int) []uint64 {
	t.hashes = resize(t.hashes, n)
	clear(t.hashes)
	for _, v := range keys {
		v.Hash(t.hashes)
	}
	return t.hashes
}

// makeRoom grows the hash table to twice n slots or more. It is called with the table that went by words, too.
func (t *groupTable) makeRoom(n int) {
	if 2*n <= len(t.byHash) {
		return
	}
	old, size := t.byHash, bits.Len(uint(3*n))
	for i := 0; t.byHash == nil && t.unique < 0 && i < t.count; i++ {
		if i == 0 {
			t.hash([]*column.Vector{&t.keys[0]}, t.count)
		}
		old = append(old, hashSlot{uint32(t.hashes[i] >> 32), int32(i + 1)})
	}
	t.byHash, t.shift = make([]hashSlot, 1<<size), uint(32-size)
	for _, slot := range old {
		if slot.id != 0 {
			at := slot.hash >> t.shift
			for t.byHash[at].id != 0 {
				at = (at + 1) & uint32(len(t.byHash)-1)
			}
			t.byHash[at] = slot
		}
	}
}

// find calls fn with each row's hash, and whether the table has its keys. From then on the table goes by hashes.
func (t *groupTable) find(keys []*column.Vector, n int, fn func(row int, hash uint64, found bool)) {
	if t.byHash == nil {
		t.makeRoom(t.count + 1)
		t.byWord.reset()
	}
	for row, hash := range t.hash(keys, n) {
		fn(row, hash, t.probe(keys, row, uint32(hash>>32)).id != 0)
	}
}

// probe returns the slot of a row's keys, or the empty one where they belong.
func (t *groupTable) probe(keys []*column.Vector, row int, hash uint32) *hashSlot {
	for at := hash >> t.shift; ; at = (at + 1) & uint32(len(t.byHash)-1) {
		if slot := &t.byHash[at]; slot.id == 0 || slot.hash == hash && t.same(int(slot.id-1), keys, row) {
			return slot
		}
	}
}

func (t *groupTable) same(id int, keys []*column.Vector, row int) bool {
	for i, v := range keys {
		stored, at := &t.keys[i], id
		if id >= t.count {
			stored, at = v, int(t.fresh[id-t.count])
		}
		if !value.Equal(stored.At(at), v.At(row)) {
			return false
		}
	}
	return true
}

// fetch reads the slots of a batch in a loop that has no branch, so that their cache misses overlap.
func (t *groupTable) fetch(hashes []uint64) {
	const cached = 1 << 15
	if len(t.byHash) > cached {
		var sum uint32
		for _, hash := range hashes {
			sum += t.byHash[uint32(hash>>32)>>t.shift].hash
		}
		t.fetched = sum
	}
}

// assignHashes copies the keys of the new groups at the end, a column at a time; until then they are in the batch.
func (t *groupTable) assignHashes(keys []*column.Vector, n int) {
	t.makeRoom(t.count + n)
	ids := resize(t.result.ids, n)
	t.result.ids, t.fresh = ids, t.fresh[:0]
	hashes := t.hash(keys, n)
	t.fetch(hashes)
	for row, hash := range hashes {
		slot := t.probe(keys, row, uint32(hash>>32))
		if slot.id == 0 {
			t.fresh = append(t.fresh, int32(row))
			*slot = hashSlot{uint32(hash >> 32), int32(t.count + len(t.fresh))}
		}
		ids[row] = slot.id - 1
	}
	for i := 0; len(t.fresh) > 0 && i < len(keys); i++ {
		t.taken.Take(keys[i], t.fresh)
		t.keys[i].AppendRange(&t.taken, 0, len(t.fresh))
		t.bytes += 2 * t.taken.Size(0, len(t.fresh))
	}
	t.count, t.bytes = t.count+len(t.fresh), t.bytes+32*len(t.fresh)
}
