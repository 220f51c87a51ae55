package exec

import (
	"math/bits"

	"arcadedb/core/column"
	"arcadedb/core/memory"
	"arcadedb/core/value"
)

// A large table misses the cache at every step of a look-up: the slot, the key, and a text's bytes. So a batch takes
// one step at a time, in loops whose branches do not depend on what they read, and the misses of many rows overlap.

// cachedKeys is how many keys a table can have and stay in the cache.
const cachedKeys = 1 << 14

// hashSlot has a group's number plus one, and the high bits of its hash, which are enough to move it.
type hashSlot struct {
	hash uint32
	id   int32
}

func hashOf(hashes []uint64, keys []*column.Vector, n int) []uint64 {
	hashes = resize(hashes, n)
	clear(hashes)
	for _, v := range keys {
		v.Decode().Hash(hashes)
	}
	return hashes
}

// makeRoom grows the hash table to have room for n keys. It is called with the table that went by words, too.
func (t *groupTable) makeRoom(n int) {
	if 8*n <= 5*len(t.byHash) {
		return
	}
	old, size := t.byHash, bits.Len(uint(2*n))
	if t.byHash == nil && t.unique < 0 && t.count > 0 {
		for i, hash := range hashOf(nil, []*column.Vector{&t.keys[0]}, t.count) {
			old = append(old, hashSlot{uint32(hash >> 32), int32(i + 1)})
		}
		t.byWord = wordTable{}
	}
	slots := t.idleSlots
	if t.idleSlots = nil; len(slots) < 1<<size {
		slots = memory.Make[hashSlot](1 << size)
	}
	shift := uint(32 - bits.TrailingZeros(uint(len(slots))))
	used := 0
	for _, slot := range old { // with no branch on which slots are empty
		old[used] = slot
		used += int(bit(slot.id != 0))
	}
	for _, slot := range old[:used] {
		at := slot.hash >> (shift & 31)
		for slots[at].id != 0 {
			at = (at + 1) & uint32(len(slots)-1)
		}
		slots[at] = slot
	}
	t.byHash, t.shift = slots, shift
}

// find calls fn with each row's hash, and whether the table has its keys. From then on the table goes by hashes.
func (t *groupTable) find(keys []*column.Vector, n int, fn func(row int, hash uint64, found bool)) {
	if t.byHash == nil {
		t.makeRoom(t.count + 1)
	}
	t.spare = resize(t.spare, n)
	t.lookUp(t.spare, keys, &t.hashes)
	for row, hash := range t.hashes {
		fn(row, hash, t.spare[row] >= 0)
	}
}

// findByHash sets ids to the rows' groups, or to -1.
func (t *groupTable) findByHash(ids []int32, keys []*column.Vector, hashes []uint64) {
	slots, shift := t.byHash, 32+t.shift
	ids = ids[:len(hashes)]
	if t.count > cachedKeys {
		for i, hash := range hashes {
			ids[i] = int32(hash >> (shift & 63))
		}
		memory.Prefetch(slots, ids)
	}
	var open [256]int32 // the rows whose search goes on
	for lo := 0; lo < len(hashes); lo += len(open) {
		rows := open[:min(len(open), len(hashes)-lo)]
		for i := range rows {
			rows[i] = int32(lo + i)
		}
		for step := uint64(0); len(rows) > 0; step++ {
			n := int64(0)
			for _, row := range rows {
				slot := slots[(hashes[row]>>(shift&63)+step)&uint64(len(slots)-1)]
				ids[row], rows[n] = slot.id-1, row
				n += bit(slot.id != 0) & bit(slot.hash != uint32(hashes[row]>>32))
			}
			rows = rows[:n]
		}
	}
	for i := 0; t.count > 0 && i < len(keys); i++ {
		memory.Prefetch(t.keys[i].Words, ids)
		memory.PrefetchTexts(t.keys[i].Texts, ids)
		if !markUnlike(ids, &t.keys[i], keys[i]) {
			continue
		}
		for row, id := range ids {
			if id == unlike {
				ids[row] = t.probe(keys, row, uint32(hashes[row]>>32)).id - 1
			}
		}
	}
}

// unlike marks a row whose hash a group shares, but perhaps not its keys.
const unlike = -2

// markUnlike checks one key of the rows that have a group, and reports whether it marked any.
func markUnlike(ids []int32, stored, v *column.Vector) (marked bool) {
	plain := stored.Kind == v.Kind && len(v.States) == 0
	switch {
	case plain && v.Kind.IsWord():
		for row, id := range ids {
			if at := id &^ (id >> 31); bit(id >= 0)&bit(stored.Words[at] != v.Words[row]) != 0 || len(stored.States) > 0 && id >= 0 && stored.IsNull(int(at)) {
				ids[row], marked = unlike, true
			}
		}
	case plain && v.Kind == value.String:
		for row, id := range ids {
			if id >= 0 && (stored.Texts[id] != v.Texts[row] || stored.IsNull(int(id))) {
				ids[row], marked = unlike, true
			}
		}
	default:
		for row, id := range ids {
			if id >= 0 && !value.Equal(stored.At(int(id)), v.At(row)) {
				ids[row], marked = unlike, true
			}
		}
	}
	return marked
}

// probe returns the slot of a row's keys, or the empty one where they belong.
func (t *groupTable) probe(keys []*column.Vector, row int, hash uint32) *hashSlot {
	for at := hash >> (t.shift & 31); ; at = (at + 1) & uint32(len(t.byHash)-1) {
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

// assignHashes copies the keys of the new groups at the end, a column at a time; until then they are in the batch.
func (t *groupTable) assignHashes(keys []*column.Vector, n int) {
	t.makeRoom(t.count + n)
	ids := resize(t.result.ids, n)
	t.lookUp(ids, keys, &t.hashes)
	t.result.ids, t.fresh, t.unknown = ids, t.fresh[:0], negativeRows(t.unknown, ids)
	for _, row := range t.unknown {
		hash := uint32(t.hashes[row] >> 32)
		slot := t.probe(keys, int(row), hash)
		if slot.id == 0 {
			t.fresh = append(t.fresh, row)
			*slot = hashSlot{hash, int32(t.count + len(t.fresh))}
		}
		ids[row] = slot.id - 1
	}
	for i := 0; len(t.fresh) > 0 && i < len(keys); i++ {
		t.taken.Take(keys[i], t.fresh)
		t.keys[i].AppendRange(&t.taken, 0, len(t.fresh))
		t.bytes += t.taken.Size(0, len(t.fresh))
	}
	t.count += len(t.fresh)
}

// negativeRows returns, in rows, where the negative numbers are.
func negativeRows(rows, numbers []int32) []int32 {
	rows, n := resize(rows, len(numbers)), int32(0)
	for i, number := range numbers {
		rows[n], n = int32(i), n-number>>31
	}
	return rows[:n]
}
