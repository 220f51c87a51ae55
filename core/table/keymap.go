package table

import (
	"math/bits"
	"runtime"
	"sync"
	"unsafe"
	"weak"

	"arcadedb/core/column"
	"arcadedb/core/disk"
	"arcadedb/core/index"
	"arcadedb/core/memory"
	"arcadedb/core/sizes"
	"arcadedb/core/store"
	"arcadedb/core/value"
)

// KeyMap stands in for a hash index on one property that nobody created. It is temporary, and shared by all snapshots:
// it takes in each chunk that a reader brings and forgets nothing, so that like any index it gives only candidates.
// Rows that are not yet in chunks are indexed by their tail.
type KeyMap struct {
	spec index.Spec
	// dir, if not "", is where its arrays lie in files, for lack of memory. free lets go of those.
	dir  string
	free *func()

	mu      sync.RWMutex
	entries []keyEntry
	newest  []int32 // for each bucket of the hash table: an entry's number, from 1
	shift   uint
	chunks  map[weak.Pointer[store.Ref]]bool
	layers  map[weak.Pointer[Frozen]]bool
}

type keyEntry struct {
	position int64
	hash     uint32
	older    int32
}

// KeyBytes is the most memory that a KeyMap takes for each entry.
const KeyBytes = 40

// NewKeyMap returns an empty map, which is in memory if dir is "". No index may have its ID.
func NewKeyMap(id index.ID, name value.Name, dir string) *KeyMap {
	free := func() {}
	m := &KeyMap{spec: index.Spec{ID: id, Columns: []value.Name{name}, Hashed: true}, dir: dir, free: &free,
		chunks: map[weak.Pointer[store.Ref]]bool{}, layers: map[weak.Pointer[Frozen]]bool{}}
	runtime.AddCleanup(m, func(free *func()) { (*free)() }, m.free) // readers hold it for as long as they like
	return m
}

// Len returns the number of entries.
func (m *KeyMap) Len() int {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return len(m.entries)
}

// Cover takes in what the map lacks of some rows. It calls pause between chunks.
func (m *KeyMap) Cover(rows *Rows, pause func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var values column.Vector
	again := len(m.entries) > 0
	for _, l := range rows.layers[:rows.depth] {
		if l.frozen == nil || m.layers[weak.Make(l.frozen)] {
			continue
		}
		if !again {
			m.makeRoom(len(m.entries) + l.frozen.rowsWith(m.spec.Columns[0]))
		}
		for number, g := range l.frozen.groups {
			for _, s := range g.segments {
				if c := s.column(m.spec.Columns[0]); c != nil && !m.chunks[weak.Make(c.ref)] {
					pause()
					values.Clear()
					c.ref.Chunk().AppendRange(&values, 0, s.rows)
					m.addSegment(number, s, &values, again)
					m.chunks[weak.Make(c.ref)] = true
				}
			}
		}
		const mostLayers = 1 << 10 // each checkpoint makes one
		if len(m.layers) > mostLayers {
			clear(m.layers)
		}
		m.layers[weak.Make(l.frozen)] = true
	}
}

// rowsWith counts the rows, dead or alive, of the segments that have a column.
func (f *Frozen) rowsWith(name value.Name) (rows int) {
	for _, g := range f.groups {
		for _, s := range g.segments {
			if s.column(name) != nil {
				rows += s.rows
			}
		}
	}
	return rows
}

// addSegment also takes the dead rows, which an older snapshot may see in the same chunk. again says that the map
// may have its rows from a segment that it was rewritten from.
func (m *KeyMap) addSegment(number int, s *segment, values *column.Vector, again bool) {
	m.makeRoom(len(m.entries) + s.rows)
	from, row, plain := len(m.entries), 0, values.Kind == value.Int && len(values.States) == 0
	for offset := s.lo; offset < s.hi; offset++ {
		if s.stored != nil && !s.stored.has(offset) {
			continue
		}
		key, indexed := index.Key{}, true
		if plain {
			key.Word = values.Words[row]
		} else {
			key, indexed = m.spec.KeyOf([]value.Value{values.At(row)})
		}
		e := keyEntry{position: int64(number)<<sizes.GroupShift | int64(offset), hash: hashOf(key)}
		if row++; indexed && (!again || !m.has(e)) {
			m.entries = append(m.entries, e)
		}
	}
	m.link(from)
}

// link puts the entries from one on in the hash table.
func (m *KeyMap) link(from int) {
	var buckets [512]int32
	for ; from < len(m.entries); from += len(buckets) {
		entries := m.entries[from:min(from+len(buckets), len(m.entries))]
		for i := range entries {
			buckets[i] = int32(entries[i].hash >> m.shift)
		}
		memory.Prefetch(m.newest, buckets[:len(entries)])
		for i := range entries {
			entries[i].older, m.newest[buckets[i]] = m.newest[buckets[i]], int32(from+i+1)
		}
	}
}

func hashOf(key index.Key) uint32 {
	return uint32(uint64(key.Word^key.Word>>32) * column.Fibonacci >> 32)
}

func (m *KeyMap) makeRoom(n int) {
	if n <= len(m.newest) {
		return
	}
	size := bits.Len(uint(n))
	m.allocate(1 << size)
	m.shift = uint(32 - size)
	m.link(0)
}

// allocate moves the entries to where there is room for n, beside an empty hash table of that size.
func (m *KeyMap) allocate(n int) {
	if m.dir == "" {
		m.newest, m.entries = memory.Make[int32](n), append(memory.Make[keyEntry](n)[:0], m.entries...)
		return
	}
	entryBytes := n * int(unsafe.Sizeof(keyEntry{}))
	data, free := disk.Mapped(m.dir, entryBytes+4*n)
	m.entries = append(unsafe.Slice((*keyEntry)(unsafe.Pointer(&data[0])), n)[:0], m.entries...)
	m.newest = unsafe.Slice((*int32)(unsafe.Pointer(&data[entryBytes])), n)
	(*m.free)()
	*m.free = free
}

// has takes a quick look for an entry, which finds most rows of a segment that was rewritten.
func (m *KeyMap) has(e keyEntry) bool {
	const look = 8
	for at, i := m.newest[e.hash>>m.shift], 0; at != 0 && i < look; at, i = m.entries[at-1].older, i+1 {
		if old := &m.entries[at-1]; old.position == e.position && old.hash == e.hash {
			return true
		}
	}
	return false
}

// Find appends, in order, the RIDs of the cursor's rows that may have a value. The map must cover them.
// It reports false, and gives up, if they are more than most.
func (m *KeyMap) Find(dst []int64, c *Cursor, v value.Value, most int) ([]int64, bool) {
	key, _ := m.spec.KeyOf([]value.Value{v})
	keys, hash := index.Exactly(key), hashOf(key)
	if c.SeekUpTo(&m.spec, &keys, most) > most {
		return dst, false
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	if len(m.entries) == 0 {
		return c.Candidates(dst), true
	}
	for at := m.newest[hash>>m.shift]; at != 0; at = m.entries[at-1].older {
		if e := &m.entries[at-1]; e.hash == hash && c.Rows.Exists(c.Rows.origin+e.position) {
			if c.hits = append(c.hits, index.Hit{Position: e.position}); len(c.hits) > most {
				return dst, false
			}
		}
	}
	return c.Candidates(dst), true
}
