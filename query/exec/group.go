package exec

import (
	"math"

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
	bytes int // of the keys
	// unique is the key whose values, but null, are known to come once; or -1. Such rows need no look-up.
	unique int

	byWord    wordTable
	nullID    int32 // from 1
	byHash    []hashSlot
	shift     uint
	idleSlots []hashSlot // empty, from before the last reset
	// These remember the groups of a dictionary's codes, and of several keys that have few values.
	byCode codeMap
	combos *combinations

	result  groups
	ends    []int32
	heads   []int64
	hashes  []uint64
	fresh   []int32
	spare   []int32
	unknown []int32
	taken   column.Vector
}

func (t *groupTable) reset(keys, unique int) {
	t.unique = unique
	t.keys = resize(t.keys, keys)
	for i := range t.keys {
		t.keys[i].Clear()
	}
	if t.idleSlots = nil; worthKeeping(8*len(t.byHash), t.count) {
		t.idleSlots = t.byHash
		clear(t.idleSlots)
	}
	t.count, t.bytes, t.nullID, t.byHash = 0, 0, 0, nil
	t.byWord.reset()
	if t.byCode.dictionary, t.combos = nil, nil; keys == 0 {
		t.count = 1
	}
}

// size estimates the table's bytes, with the slack of arrays that double.
func (t *groupTable) size() int {
	return 2*t.bytes + 8*len(t.byHash) + t.byWord.size() + t.combos.size()
}

// assign returns the groups of n rows, adding those that are new. The keys need not be decoded.
func (t *groupTable) assign(keys []*column.Vector, n int, allowRuns bool) *groups {
	g := &t.result
	g.ends, g.known = nil, t.count
	switch {
	case len(keys) == 0:
		g.ids, t.ends = append(g.ids[:0], 0), append(t.ends[:0], int32(n))
		g.ends = t.ends
	case t.unique < 0 && len(keys) == 1 && t.byCode.suits(keys[0]):
		t.assignCodes(keys[0])
	case t.unique < 0 && len(keys) > 1 && n >= fewRows && t.assignCombinations(keys, n):
	default:
		t.assignValues(keys, n, allowRuns)
	}
	return g
}

func (t *groupTable) assignValues(keys []*column.Vector, n int, allowRuns bool) {
	for _, v := range keys {
		v.Decode()
	}
	switch {
	case t.unique >= 0 && len(keys[t.unique].States) == 0:
		t.assignNew(keys, n)
	case t.goesByWords(keys):
		t.assignWords(keys[0], allowRuns)
	default:
		t.assignHashes(keys, n)
	}
}

func (t *groupTable) goesByWords(keys []*column.Vector) bool {
	return t.unique < 0 && len(keys) == 1 && t.byHash == nil && keys[0].Kind.IsWord() &&
		(keys[0].Kind == t.keys[0].Kind || keys[0].Kind == value.Absent || t.keys[0].Kind == value.Absent)
}

func (t *groupTable) assignCodes(v *column.Vector) {
	t.byCode.use(v)
	t.assignThrough(&t.byCode, v.Codes, func(rows []int32) []*column.Vector { return []*column.Vector{t.byCode.valuesAt(v, rows)} })
}

// assignThrough looks up only the first row of each code, whose keys it asks for.
func (t *groupTable) assignThrough(m *codeMap, codes []int64, keysAt func(rows []int32) []*column.Vector) {
	ids := resize(t.spare, len(codes))
	translate(m, ids, codes, func(rows []int32) []int32 {
		t.assignValues(keysAt(rows), len(rows), false)
		return t.result.ids
	})
	t.result.ids, t.spare = ids, t.result.ids
}

// assignNew is for rows that are known to be new. The table will not find them.
func (t *groupTable) assignNew(keys []*column.Vector, n int) {
	t.result.ids = resize(t.result.ids, n)
	for i := range t.result.ids {
		t.result.ids[i] = int32(t.count + i)
	}
	for i, v := range keys {
		t.keys[i].AppendRange(v, 0, n)
		t.bytes += v.Size(0, n)
	}
	t.count += n
}

// lookUp sets ids to the groups of some rows, or to -1. It changes nothing but hashes, so threads may share the table.
// It reports whether each -1 is sure to be a key that the table lacks.
func (t *groupTable) lookUp(ids []int32, keys []*column.Vector, hashes *[]uint64) (sure bool) {
	switch v := keys[0]; {
	case t.byHash != nil:
		*hashes = hashOf(*hashes, keys, len(ids))
		t.findByHash(ids, keys, *hashes)
		return true
	case t.goesByWords(keys):
		t.byWord.findAll(ids, v.Words)
		t.findNulls(ids, v)
		return !v.Kind.IsFloat() // of which equal ones may differ in their bits
	}
	for i := range ids {
		ids[i] = -1
	}
	return false
}

func (t *groupTable) assignWords(v *column.Vector, allowRuns bool) {
	g, words := &t.result, v.Words
	if allowRuns && len(v.States) == 0 && t.findRuns(words) {
		words, g.ends = t.heads, t.ends
	}
	g.ids = resize(g.ids, len(words))
	if t.byWord.findAll(g.ids, words) && len(v.States) == 0 {
		return
	}
	t.findNulls(g.ids, v)
	if t.unknown = negativeRows(t.unknown, g.ids); len(v.States) == 0 && !v.Kind.IsFloat() {
		t.addWords(v.Kind, words)
		return
	}
	for _, row := range t.unknown {
		if !v.IsNull(int(row)) {
			g.ids[row] = t.idOfWord(v.Kind, words[row])
			continue
		} else if t.nullID == 0 {
			t.nullID = t.add(value.Nil) + 1
		}
		g.ids[row] = t.nullID - 1
	}
}

// addWords gives the unknown rows their groups, for a kind whose words differ if its values do.
func (t *groupTable) addWords(kind value.Kind, words []int64) {
	fresh, ids := t.taken.Reset(kind, len(t.unknown))[:0], t.result.ids
	for _, row := range t.unknown {
		if ids[row] = t.byWord.find(words[row]); ids[row] < 0 {
			ids[row], fresh = int32(t.count+len(fresh)), append(fresh, words[row])
			t.byWord.add(words[row], ids[row])
		}
	}
	t.keys[0].AppendRange(&t.taken, 0, len(fresh))
	t.count, t.bytes = t.count+len(fresh), t.bytes+8*len(fresh)
}

func (t *groupTable) findNulls(ids []int32, v *column.Vector) {
	for i, state := range v.States {
		if state != column.HasValue {
			ids[i] = t.nullID - 1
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
	t.bytes += 8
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
