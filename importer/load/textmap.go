package load

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"arcadedb/core/fault"
	"arcadedb/core/memory"
	"arcadedb/importer/format"
	"arcadedb/importer/pipeline"
)

// textMap is the part of an idMap for texts: open addressing with linear probing, at most three quarters full.
//
// A slot is 0, or 32 bits of a text's hash above the place of its entry. The hash's top bits are the slot's home,
// so growing reads no entry and writes in order. An entry is the word, the text's length and the text.
type textMap struct {
	slots     []uint64
	used      int
	shift     uint
	pages     [][]byte
	readAhead uint64 // only so that the compiler keeps those reads
}

const (
	pageBytes  = 64 << 10
	entryAlign = 8
	pagePlaces = pageBytes / entryAlign
	hashMask   = 1<<64 - 1<<32
	step       = 64
)

func hashOf(text string) uint64 { return xxh3.HashString(text)&hashMask | 1<<32 }

func (m *textMap) entry(slot uint64) []byte {
	return m.pages[uint32(slot)/pagePlaces][slot%pagePlaces*entryAlign:]
}

func wordOf(entry []byte) int64 { return int64(binary.LittleEndian.Uint64(entry)) }

func holds(entry []byte, text string) bool {
	length, n := binary.Uvarint(entry[8:])
	return format.Borrow(entry[8+n:][:length]) == text
}

// probe returns the first slot from at that is free or has a hash.
func (m *textMap) probe(at, hash uint64) uint64 {
	for ; ; at++ {
		if at &= uint64(len(m.slots) - 1); m.slots[at] == 0 || m.slots[at]&hashMask == hash {
			return at
		}
	}
}

// find returns the slot that has a text, or else the free one where it belongs.
func (m *textMap) find(text string, hash uint64) *uint64 {
	at := m.probe(hash>>m.shift, hash)
	for m.slots[at] != 0 && !holds(m.entry(m.slots[at]), text) {
		at = m.probe(at+1, hash)
	}
	return &m.slots[at]
}

func (m *textMap) get(text string) int64 {
	if m.used == 0 {
		return 0
	}
	if slot := *m.find(text, hashOf(text)); slot != 0 {
		return wordOf(m.entry(slot))
	}
	return 0
}

// getAll goes in steps over a few texts at a time, so that their cache misses overlap. The map must not be empty.
func (m *textMap) getAll(words []int64, texts []string) {
	var hashes, slots [step]uint64
	for ; len(texts) > 0; words, texts = words[min(step, len(texts)):], texts[min(step, len(texts)):] {
		some := texts[:min(step, len(texts))]
		for i, text := range some {
			hashes[i] = hashOf(text)
		}
		for i := range some {
			slots[i] = m.slots[hashes[i]>>m.shift]
		}
		for i := range some {
			if slots[i]&hashMask != hashes[i] {
				slots[i] = m.slots[m.probe(hashes[i]>>m.shift, hashes[i])]
			}
		}
		for i := range some {
			words[i] = wordOf(m.entry(slots[i])) // a free slot has the first entry's place
		}
		for i, text := range some {
			if !holds(m.entry(slots[i]), text) {
				words[i] = m.get(text)
			}
		}
	}
}

// swapAll sets each text's word, and leaves in words the ones they had. It reads ahead as getAll does.
func (m *textMap) swapAll(words []int64, texts []string, held *pipeline.Memory) {
	var hashes [step]uint64
	for ; len(texts) > 0; words, texts = words[min(step, len(texts)):], texts[min(step, len(texts)):] {
		some := texts[:min(step, len(texts))]
		for i, text := range some {
			hashes[i] = hashOf(text)
		}
		for i := 0; i < len(some) && m.used > 0; i++ {
			m.readAhead += m.slots[hashes[i]>>m.shift]
		}
		for i, text := range some {
			words[i] = m.put(text, hashes[i], words[i], held)
		}
	}
}

func (m *textMap) put(text string, hash uint64, word int64, held *pipeline.Memory) (old int64) {
	if 4*m.used >= 3*len(m.slots) {
		m.grow(held)
	}
	slot := m.find(text, hash)
	if *slot == 0 {
		*slot = hash | m.newEntry(text, held)
		m.used++
	}
	entry := m.entry(*slot)
	old = wordOf(entry)
	binary.LittleEndian.PutUint64(entry, uint64(word))
	return old
}

func (m *textMap) newEntry(text string, held *pipeline.Memory) (place uint64) {
	last, need := len(m.pages)-1, 8+binary.MaxVarintLen32+len(text)+entryAlign
	if last < 0 || len(m.pages[last])+need > pageBytes {
		if last++; last == 1<<32/pagePlaces {
			fault.Raise(fault.Import, "the keys of one import take more than 32 GiB; load the files in parts")
		}
		held.Reserve(max(need, pageBytes), idMapWork)
		m.pages = append(m.pages, make([]byte, 0, max(need, pageBytes)))
	}
	page := m.pages[last]
	place = uint64(last*pagePlaces + len(page)/entryAlign)
	page = append(binary.AppendUvarint(page[:len(page)+8], uint64(len(text))), text...)
	m.pages[last] = page[:(len(page)+entryAlign-1)&^(entryAlign-1)]
	return place
}

func (m *textMap) grow(held *pipeline.Memory) {
	old := m.slots
	if m.shift--; old == nil {
		m.shift = 64 - firstTableBits
	}
	held.Reserve(8*(1<<(64-m.shift)-len(old)), idMapWork)
	m.slots = memory.Make[uint64](1 << (64 - m.shift))
	for _, slot := range old {
		if slot != 0 {
			m.slots[m.probe(slot>>m.shift, 0)] = slot // no hash is 0
		}
	}
}

func (m *textMap) bytes() int {
	total := 8 * len(m.slots)
	for _, page := range m.pages {
		total += cap(page)
	}
	return total
}
