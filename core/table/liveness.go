package table

import (
	"arcadedb/core/index"
	"arcadedb/core/value"
)

// isExact reports whether the runs of an adjacency index hold no deleted edge.
func (r *Rows) isExact(spec *index.Spec) bool {
	for _, l := range r.layers[:r.depth] {
		indexed := 0
		for _, run := range l.frozen.Runs(spec.ID) {
			indexed += run.Len
		}
		if l.tail != nil && l.tail.deletes.Load() || l.frozen != nil && (l.frozen.shadows || indexed != l.frozen.live) {
			return false
		}
	}
	return true
}

// liveness tells which rows exist: at first by looking for each, and after many from a bitmap for each group.
type liveness struct {
	rows   *Rows
	asked  int
	groups []bitmap
}

// zeroDeleted sets the RIDs that no row has to 0, and reports whether there were any.
func (v *liveness) zeroDeleted(rids []int64) bool {
	const few = 1 << 10
	all := int64(1)
	v.asked += len(rids)
	for i, rid := range rids {
		number, offset, exists := groupOf(rid&value.MaxPosition), offsetOf(rid), int64(0)
		switch {
		case number < len(v.groups) && v.groups[number] != nil:
			exists = int64(v.groups[number][offset>>6] >> (offset & 63) & 1)
		case v.asked > few && v.fill(number).has(offset) || v.asked <= few && v.rows.Exists(rid):
			exists = 1
		}
		rids[i], all = rid&-exists, all&exists
	}
	return all == 0
}

func (v *liveness) fill(number int) bitmap {
	v.groups = append(v.groups, make([]bitmap, max(number+1-len(v.groups), 0))...)
	v.groups[number] = make(bitmap, groupWords)
	v.rows.overlay(v.groups[number], number, 0, nil)
	return v.groups[number]
}
