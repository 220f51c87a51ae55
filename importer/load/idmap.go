package load

import (
	"arcadedb/core/column"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/pipeline"
)

// idMap maps keys to words other than 0. It holds no pointer for a key, so the collector never walks it.
// Any number of goroutines may read it while none writes.
type idMap struct {
	memory *pipeline.Memory
	count  int
	// dense is indexed by integers that are small for their number. One that was not when it came is in ints.
	dense []int64
	ints  hashTable
	// texts has the strings, and keys of any other kind in their encoded form.
	texts textMap
}

// hashTable is open addressing with linear probing, at most half full.
type hashTable struct {
	slots []slot
	used  int
	shift uint
}

type slot struct {
	key  int64
	word int64
}

const (
	idMapWork      = "mapping keys to vertices"
	firstTableBits = 4
)

func (t *hashTable) home(key int64) int { return int(uint64(key) * 0x9E3779B97F4A7C15 >> t.shift) }

func (t *hashTable) next(at int) int { return (at + 1) & (len(t.slots) - 1) }

// findInt returns the slot that has a key, or else the free one where it belongs.
func (m *idMap) findInt(key int64) *slot {
	t := &m.ints
	at := t.home(key)
	for t.slots[at].word != 0 && t.slots[at].key != key {
		at = t.next(at)
	}
	return &t.slots[at]
}

func (m *idMap) getInt(key int64) int64 {
	if uint64(key) < uint64(len(m.dense)) && m.dense[key] != 0 {
		return m.dense[key]
	}
	if m.ints.used == 0 {
		return 0
	}
	return m.findInt(key).word
}

// split returns a key as an integer, or else as text. Keys that are Equal come out the same.
func split(key value.Value) (n int64, text string, isInt bool) {
	if key.Kind() == value.String {
		return 0, key.Text(), false
	}
	if n, isInt = key.AsInt(); isInt {
		return n, "", true
	}
	return 0, format.Borrow(value.AppendKey([]byte{0xff}, key)), false // no string starts with that byte
}

// get returns 0 for an unknown key.
func (m *idMap) get(key value.Value) int64 {
	n, text, isInt := split(key)
	if isInt {
		return m.getInt(n)
	}
	return m.texts.get(text)
}

// getAll is get for each of some keys, none of them null.
func (m *idMap) getAll(words []int64, keys *column.Vector) {
	switch {
	case keys.Kind == value.Int:
		for i, key := range keys.Words {
			words[i] = m.getInt(key)
		}
	case keys.Kind == value.String && m.texts.used > 0:
		m.texts.getAll(words, keys.Texts)
	default:
		for i := range words {
			words[i] = m.get(keys.At(i))
		}
	}
}

// put sets a key's word, and returns the one it had.
func (m *idMap) put(key value.Value, word int64) (old int64) {
	if n, text, isInt := split(key); isInt {
		old = m.putInt(n, word)
	} else {
		old = m.texts.put(text, hashOf(text), word, m.memory)
	}
	if old == 0 {
		m.count++
	}
	return old
}

// swapAll is put for each of some keys, none of them null. It leaves in words the ones they had.
func (m *idMap) swapAll(words []int64, keys *column.Vector) {
	if keys.Kind == value.String {
		m.count -= m.texts.used
		m.texts.swapAll(words, keys.Texts, m.memory)
		m.count += m.texts.used
		return
	}
	for i, word := range words {
		words[i] = m.put(keys.At(i), word)
	}
}

func (m *idMap) putInt(key, word int64) (old int64) {
	const alwaysDense, slotsPerKey = 1 << 20, 4 // as much memory as hashing would take
	if key >= int64(len(m.dense)) && key < alwaysDense+slotsPerKey*int64(m.count) {
		size := max(int(key)+1, 2*len(m.dense))
		m.memory.Reserve(8*(size-len(m.dense)), idMapWork)
		m.dense = append(make([]int64, 0, size), m.dense...)[:size]
	}
	if old = m.getInt(key); uint64(key) < uint64(len(m.dense)) {
		m.dense[key] = word
		return old
	}
	m.makeRoom()
	if *m.findInt(key) = (slot{key, word}); old == 0 {
		m.ints.used++
	}
	return old
}

// bytes returns the memory that the map has reserved.
func (m *idMap) bytes() int {
	return 8*len(m.dense) + 16*len(m.ints.slots) + m.texts.bytes()
}

func (m *idMap) clear() {
	m.memory.Reserve(-m.bytes(), "")
	*m = idMap{memory: m.memory}
}

// makeRoom doubles the table of integers if one more would make it more than half full.
func (m *idMap) makeRoom() {
	t, old := &m.ints, m.ints.slots
	if 2*t.used < len(old) {
		return
	}
	if t.shift--; old == nil {
		t.shift = 64 - firstTableBits
	}
	size := 1 << (64 - t.shift)
	m.memory.Reserve(16*(size-len(old)), idMapWork)
	t.slots = make([]slot, size)
	for _, s := range old {
		if s.word != 0 {
			*m.findInt(s.key) = s
		}
	}
}
