package exec

import (
	"sync/atomic"

	"arcadedb/core/column"
	"arcadedb/core/memory"
	"arcadedb/core/sizes"
	"arcadedb/core/task"
)

// absorb adds the keys of another table, and returns the group here of each. All threads look them up, and only the
// new ones are left for one. With last, those are not even entered, and the table is from then on only a list of keys.
func (t *groupTable) absorb(other *groupTable, last bool, threads int, pause func()) (to []int32) {
	if to = memory.Make[int32](other.count); len(t.keys) == 0 {
		return to
	}
	readers := make([]keyReader, threads)
	var unsure atomic.Bool
	task.Each(threads, (len(to)+sizes.Batch-1)/sizes.Batch, func(thread, batch int) {
		pause()
		r, lo := &readers[thread], batch*sizes.Batch
		hi := min(lo+sizes.Batch, len(to))
		if !t.lookUp(to[lo:hi], r.slice(other, lo, hi), &r.hashes) {
			unsure.Store(true)
		}
	})
	var rows []int32
	for lo := 0; lo < len(to); lo += sizes.Batch {
		pause()
		if rows = negativeRows(rows, to[lo:min(lo+sizes.Batch, len(to))]); len(rows) == 0 {
			continue
		}
		for i := range rows {
			rows[i] += int32(lo)
		}
		if keys := readers[0].take(other, rows); last && !unsure.Load() {
			t.assignNew(keys, len(rows))
		} else {
			t.assignValues(keys, len(rows), false)
		}
		for i, row := range rows {
			to[row] = t.result.ids[i]
		}
	}
	return to
}

// keyReader copies some of a table's keys.
type keyReader struct {
	keys   []*column.Vector
	hashes []uint64
}

func (r *keyReader) each(t *groupTable, fill func(to, from *column.Vector)) []*column.Vector {
	for i := range t.keys {
		if i == len(r.keys) {
			r.keys = append(r.keys, &column.Vector{})
		}
		fill(r.keys[i], &t.keys[i])
	}
	return r.keys
}

func (r *keyReader) slice(t *groupTable, lo, hi int) []*column.Vector {
	return r.each(t, func(to, from *column.Vector) {
		to.Clear()
		to.AppendRange(from, lo, hi)
		to.DropEmptyStates()
	})
}

func (r *keyReader) take(t *groupTable, rows []int32) []*column.Vector {
	return r.each(t, func(to, from *column.Vector) { to.Take(from, rows) })
}
