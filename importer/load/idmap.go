package load

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"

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
	texts hashTable
	pages [][]byte // each text with its length
}

// hashTable is open addressing with linear probing, at most half full.
type hashTable struct {
	slots  []slot
	places []uint64 // of each slot's text: the page and the offset; nil for integers
	used   int
	shift  uint
}

type slot struct {
	key  int64 // the integer, or the hash of the text
	word int64
}

const (
	idMapWork = "mapping keys to vertices"
	pageBytes = 64 << 10
)

func (t *hashTable) home(key int64) int { return int(uint64(key) * 0x9E3779B97F4A7C15 >> t.shift) }

func (t *hashTable) next(at int) int { return (at + 1) & (len(t.slots) - 1) }

// findInt returns the slot that has a key, or else the free one where it belongs. So does findText.
func (m *idMap) findInt(key int64) *slot {
	t := &m.ints
	at := t.home(key)
	for t.slots[at].word != 0 && t.slots[at].key != key {
		at = t.next(at)
	}
	return &t.slots[at]
}

func (m *idMap) findText(text string, hash int64) int {
	t := &m.texts
	at := t.home(hash)
	for t.slots[at].word != 0 && (t.slots[at].key != hash || m.textAt(t.places[at]) != text) {
		at = t.next(at)
	}
	return at
}

func (m *idMap) textAt(place uint64) string {
	stored := m.pages[place>>32][uint32(place):]
	return format.Borrow(stored[4:][:binary.LittleEndian.Uint32(stored)])
}

func hashOf(text string) int64 { return int64(xxh3.HashString(text)) }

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
	switch {
	case isInt:
		return m.getInt(n)
	case m.texts.used == 0:
		return 0
	}
	return m.texts.slots[m.findText(text, hashOf(text))].word
}

// getAll is get for each of some keys, none of them null.
func (m *idMap) getAll(words []int64, keys *column.Vector) {
	switch {
	case keys.Kind == value.Int:
		for i, key := range keys.Words {
			words[i] = m.getInt(key)
		}
	case keys.Kind == value.String && m.texts.used > 0:
		m.getTexts(words, keys.Texts)
	default:
		for i := range words {
			words[i] = m.get(keys.At(i))
		}
	}
}

// getTexts goes in steps over a few keys at a time, so that their cache misses overlap.
func (m *idMap) getTexts(words []int64, texts []string) {
	const step = 64
	t := &m.texts
	var hashes [step]int64
	var homes [step]slot
	var places [step]uint64
	var stored [step]string
	for ; len(texts) > 0; words, texts = words[min(step, len(texts)):], texts[min(step, len(texts)):] {
		some := texts[:min(step, len(texts))]
		for i, text := range some {
			hashes[i] = hashOf(text)
		}
		for i := range some {
			at := t.home(hashes[i])
			homes[i], places[i] = t.slots[at], t.places[at]
		}
		for i := range some {
			for at := t.home(hashes[i]); homes[i].word != 0 && homes[i].key != hashes[i]; {
				at = t.next(at)
				homes[i], places[i] = t.slots[at], t.places[at]
			}
		}
		for i := range some {
			stored[i] = m.textAt(places[i]) // a free slot has the first text's place
		}
		for i, text := range some {
			if words[i] = homes[i].word; words[i] != 0 && stored[i] != text {
				words[i] = t.slots[m.findText(text, hashes[i])].word
			}
		}
	}
}

// put sets a key's word, and returns the one it had.
func (m *idMap) put(key value.Value, word int64) (old int64) {
	if n, text, isInt := split(key); isInt {
		old = m.putInt(n, word)
	} else {
		old = m.putText(text, word)
	}
	if old == 0 {
		m.count++
	}
	return old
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
	m.makeRoom(&m.ints, false)
	if *m.findInt(key) = (slot{key, word}); old == 0 {
		m.ints.used++
	}
	return old
}

func (m *idMap) putText(text string, word int64) (old int64) {
	t, hash := &m.texts, hashOf(text)
	m.makeRoom(t, true)
	at := m.findText(text, hash)
	if old = t.slots[at].word; old == 0 {
		t.places[at] = m.keep(text)
		t.used++
	}
	t.slots[at] = slot{hash, word}
	return old
}

func (m *idMap) keep(text string) (place uint64) {
	last := len(m.pages) - 1
	if need := 4 + len(text); last < 0 || len(m.pages[last])+need > cap(m.pages[last]) {
		m.memory.Reserve(max(need, pageBytes), idMapWork)
		m.pages, last = append(m.pages, make([]byte, 0, max(need, pageBytes))), last+1
	}
	place = uint64(last)<<32 | uint64(len(m.pages[last]))
	m.pages[last] = append(binary.LittleEndian.AppendUint32(m.pages[last], uint32(len(text))), text...)
	return place
}

// bytes returns the memory that the map has reserved.
func (m *idMap) bytes() int {
	total := 8*len(m.dense) + 16*len(m.ints.slots) + 24*len(m.texts.slots)
	for _, page := range m.pages {
		total += cap(page)
	}
	return total
}

func (m *idMap) clear() {
	m.memory.Reserve(-m.bytes(), "")
	*m = idMap{memory: m.memory}
}

// makeRoom doubles a table that one more key would make more than half full.
func (m *idMap) makeRoom(t *hashTable, texts bool) {
	const firstBits = 4
	if 2*t.used < len(t.slots) {
		return
	}
	old := *t
	if t.shift--; old.slots == nil {
		t.shift = 64 - firstBits
	}
	size := 1 << (64 - t.shift)
	m.memory.Reserve(16*(size-len(old.slots)), idMapWork)
	if t.slots = make([]slot, size); texts {
		m.memory.Reserve(8*(size-len(old.slots)), idMapWork)
		t.places = make([]uint64, size)
	}
	for from, s := range old.slots {
		if s.word == 0 {
			continue
		}
		at := t.home(s.key)
		for t.slots[at].word != 0 {
			at = t.next(at)
		}
		if t.slots[at] = s; texts {
			t.places[at] = old.places[from]
		}
	}
}
