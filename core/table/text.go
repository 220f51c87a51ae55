package table

import (
	"slices"
	"sort"

	"arcadedb/core/column"
	"arcadedb/core/index"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
)

// buildText indexes the words of those rows, about total in number, that keep leaves.
func (r *Rows) buildText(b *index.Builder, spec *index.Spec, total int, keep func(positions []int64) []int64) *index.Run {
	rows := *r
	rows.origin = 0 // so that RIDs are positions
	_, end := rows.Span()
	const step = sizes.GroupRows / 2
	return b.BuildText(spec, total, int((end+step-1)/step), func(part int, into *index.Inverter) {
		vectors, values := make([]column.Vector, len(spec.Columns)), make([]value.Value, len(spec.Columns))
		rows.Each(int64(part)*step, int64(part+1)*step, func(positions []int64) {
			positions = keep(positions)
			for i, name := range spec.Columns {
				vectors[i].Clear()
				rows.Gather(&vectors[i], positions, Consecutive(positions), name)
			}
			for row, position := range positions {
				for i := range vectors {
					values[i] = vectors[i].At(row)
				}
				into.Add(position, values)
			}
		})
	})
}

// textRuns returns runs that cover the tail's log, in which a position is a place in that log.
func (t *Tail) textRuns(b *index.Builder, spec *index.Spec) []*index.Run {
	t.mu.Lock()
	ix := t.indexOf(spec)
	runs, from, fresh := ix.texts, ix.covered, slices.Clone(t.log[ix.covered:])
	t.mu.Unlock()
	if len(fresh) == 0 {
		return runs
	}
	// Analysis is slow, and commits need the lock.
	runs = b.Compact(append(slices.Clip(runs), b.BuildText(spec, len(fresh), 1, func(_ int, into *index.Inverter) {
		var values []value.Value
		for i, v := range fresh {
			values = spec.Values(values[:0], v.Row)
			into.Add(int64(from+i), values)
		}
	})))
	t.mu.Lock()
	defer t.mu.Unlock()
	if end := from + len(fresh); ix.covered < end && end <= len(t.log) && t.log[end-1] == fresh[len(fresh)-1] {
		ix.texts, ix.covered = runs, end
	}
	return runs
}

// upTo returns the versions that a reader with a stamp sees.
func (t *Tail) upTo(stamp uint64) []*Version {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.log[:sort.Search(len(t.log), func(i int) bool { return t.log[i].stamp > stamp })]
}

// State is equal for two stacks only if they have the same rows and runs.
type State [len(Rows{}.layers)]struct {
	frozen *Frozen
	last   *Version
}

// State returns that of the rows.
func (r *Rows) State() (state State) {
	at := 0
	for _, l := range r.layers[:r.depth] {
		if l.frozen != nil {
			state[at].frozen, at = l.frozen, at+1
		} else if seen := l.tail.upTo(l.stamp); len(seen) > 0 {
			state[at].last, at = seen[len(seen)-1], at+1
		}
	}
	return state
}

// TextRun is a run of a full-text index as one reader sees it.
type TextRun struct {
	*index.Run
	Lengths []int32
	// Live says of each document whether it describes a row as it is now. It is nil if all do.
	Live []bool
	// Improvised says that the run was made for this reader, of rows that no stored run lists.
	Improvised bool
	origin     int64
	positions  []int64
}

// RID returns that of a live document.
func (t *TextRun) RID(document int32) int64 { return t.origin + t.positions[document] }

// TextRuns returns runs in which each row that keep leaves is live exactly once. b makes those that stay in memory.
func (r *Rows) TextRuns(b *index.Builder, spec *index.Spec, keep func(rids []int64) []int64) (runs []*TextRun) {
	from, to := r.Span()
	unclaimed, left := make([]bool, to-from), 0
	r.Each(from, to, func(rids []int64) {
		for _, rid := range keep(rids) {
			unclaimed[rid-from] = true
			left++
		}
	})
	claim := func(run *index.Run, positions []int64) {
		t := &TextRun{Run: run, Lengths: run.Documents().Lengths, Live: make([]bool, len(positions)), origin: r.origin, positions: positions}
		before := left
		for i, position := range slices.Backward(positions) {
			if uint64(position) < uint64(len(unclaimed)) && unclaimed[position] {
				t.Live[i], unclaimed[position], left = true, false, left-1
			}
		}
		if before-left == len(positions) {
			t.Live = nil
		}
		if left < before {
			runs = append(runs, t)
		}
	}
	for _, l := range r.layers[:r.depth] {
		for _, run := range slices.Backward(l.frozen.Runs(spec.ID)) {
			claim(run, run.Documents().Positions)
		}
		if l.tail == nil {
			continue
		}
		seen := l.tail.upTo(l.stamp)
		for _, run := range slices.Backward(l.tail.textRuns(b, spec)) {
			positions := slices.Clone(run.Documents().Positions)
			for i, at := range positions {
				if positions[i] = -1; at < int64(len(seen)) {
					positions[i] = seen[at].Position
				}
			}
			claim(run, positions)
		}
	}
	if left > 0 {
		run := r.buildText(b, spec, left, func(positions []int64) []int64 {
			return slices.DeleteFunc(positions, func(position int64) bool { return !unclaimed[position] })
		})
		claim(run, run.Documents().Positions)
		runs[len(runs)-1].Improvised = true
	}
	return runs
}
