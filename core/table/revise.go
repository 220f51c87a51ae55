package table

import (
	"bytes"
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/sizes"
	"arcadedb/core/task"
	"arcadedb/core/value"
)

// Revision is new cells for distinct rows of one group. An absent cell removes its property.
type Revision struct {
	RIDs []int64
	column.Batch
	// Left is set to the places in RIDs of the rows that Revise did not take.
	Left []int32
}

// Revise returns a layer that goes on top of the frozen ones in rows. Each segment that it changes has new chunks
// for the revised columns and shares the others, so the cost does not depend on how wide the rows are. It leaves the
// rows that are in memory or gone, and those that are too few for their segment.
func (z *Freezer) Revise(rows *Rows, revisions []*Revision) *Frozen {
	groups, revisers := make([]group, len(revisions)), make([]reviser, z.Threads)
	task.Each(z.Threads, len(revisions), func(worker, i int) {
		fault.Check(z.Context.Err())
		groups[i] = revisers[worker].reviseGroup(z, rows, revisions[i])
	})
	f, changed := (*Frozen)(nil).clone(), (*Frozen)(nil).clone()
	for i, g := range groups {
		number := groupOf(revisions[i].RIDs[0] - rows.origin)
		for _, s := range g.segments {
			f.addSegment(number, s)
			changed.addSegment(number, s.without(g.carried))
			f.groups[number].shadow, f.groups[number].carried, f.shadows = g.shadow, g.carried, true
		}
	}
	if !f.shadows {
		return nil
	}
	indexer := *z // the entries that other indexes have still lead to the right positions
	indexer.Indexes = slices.DeleteFunc(slices.Clone(z.Indexes), func(spec index.Spec) bool {
		return !slices.ContainsFunc(spec.Columns, func(name value.Name) bool { return slices.Contains(revisions[0].Names, name) })
	})
	indexer.addRuns(changed)
	f.runs = changed.runs
	return f
}

// reviser is one thread's scratch memory.
type reviser struct {
	places, rows []int32 // in the revision, and in the segment
	cells, taken column.Vector
	encoder      column.Encoder
}

func (w *reviser) reviseGroup(z *Freezer, r *Rows, revision *Revision) (g group) {
	const fewest = sizes.GroupRows/512 + 1 // which cost as much one by one as a column does
	number, bytesEach := groupOf(revision.RIDs[0]-r.origin), 0
	for _, cells := range revision.Columns {
		bytesEach += cells.Size(0, revision.Rows) / revision.Rows
	}
	var written bitmap
	for layer, l := range r.layers[:r.depth] {
		if l.frozen == nil {
			continue
		}
		for _, s := range l.frozen.group(number).segments {
			visible := r.visibleOf(s, layer, number)
			found := w.find(s, visible, revision.RIDs)
			if len(w.rows) < min(fewest, s.rows/8+1) || s.bytes+len(w.rows)*bytesEach > 2*sizes.SegmentBytes {
				continue
			}
			written = written.union(found)
			g.segments, g.shadow = append(g.segments, w.reviseSegment(z, s.only(visible), revision)), g.shadow.union(visible)
		}
	}
	g.carried = g.shadow.minus(written)
	for at, all := 0, written.count() == revision.Rows; !all && at < revision.Rows; at++ {
		if !written.has(offsetOf(revision.RIDs[at])) {
			revision.Left = append(revision.Left, int32(at))
		}
	}
	return g
}

// visibleOf returns the offsets at which a reader finds a segment's rows.
func (r *Rows) visibleOf(s *segment, layer, number int) bitmap {
	visible, first := make(bitmap, (s.hi+63)>>6), r.origin+int64(number)<<sizes.GroupShift
	var doubtful bitmap
	for i := range visible {
		visible[i] = s.liveWord(i)
		doubtful = append(doubtful, visible[i]&r.writtenAbove(layer, number, i))
	}
	for offset := range doubtful.offsets() {
		if r.locate(first+int64(offset)).segment != s {
			visible[offset>>6] &^= 1 << (offset & 63)
		}
	}
	return visible
}

// find lists the RIDs that are visible in a segment, and returns their offsets.
func (w *reviser) find(s *segment, visible bitmap, rids []int64) bitmap {
	written := make(bitmap, len(visible))
	places, rows, n := slices.Grow(w.places[:0], len(rids))[:len(rids)], slices.Grow(w.rows[:0], len(rids))[:len(rids)], 0
	for at, rid := range rids {
		if offset := offsetOf(rid); visible.has(offset) {
			places[n], rows[n] = int32(at), int32(s.rank(offset))
			written[offset>>6] |= 1 << (offset & 63)
			n++
		}
	}
	w.places, w.rows = places[:n], rows[:n]
	return written
}

func (w *reviser) reviseSegment(z *Freezer, s *segment, revision *Revision) *segment {
	revised := *s
	revised.byName = nil
	revised.columns = slices.DeleteFunc(slices.Clone(s.columns), func(c segmentColumn) bool { return slices.Contains(revision.Names, c.name) })
	order := make([]value.Name, len(s.columns))
	for i, c := range s.columns {
		order[i] = c.name
	}
	for i, name := range revision.Names {
		cells, old := revision.Columns[i], s.column(name)
		if len(w.places) < revision.Rows {
			w.taken.Take(cells, w.places)
			cells = &w.taken
		}
		if w.cells.Clear(); old == nil {
			w.cells.AppendMissing(column.IsAbsent, s.rows)
			order = append(order, name)
		} else {
			old.ref.Chunk().AppendRange(&w.cells, 0, s.rows)
			revised.bytes -= w.cells.Size(0, s.rows)
		}
		w.cells.Scatter(w.rows, cells)
		stored := w.narrowed(s)
		revised.bytes = max(revised.bytes, 0) + stored.Size(0, s.rows)
		revised.addColumn(name, stored, &w.encoder, z.Writer)
	}
	// A record shows its properties in the order of its segment's columns.
	slices.SortStableFunc(revised.columns, func(a, b segmentColumn) int { return slices.Index(order, a.name) - slices.Index(order, b.name) })
	return revised.derive()
}

// narrowed returns the cells in the kind that the live ones have, now that those of other kinds may all be replaced.
func (w *reviser) narrowed(s *segment) *column.Vector {
	if w.cells.Kind != column.Mixed && (len(w.cells.States) == 0 || bytes.IndexByte(w.cells.States, column.HasValue) >= 0) {
		return &w.cells
	}
	w.taken.Clear()
	for offset := s.lo; offset < s.hi; offset++ {
		if row := s.row(offset); row >= 0 {
			w.taken.AppendMissing(column.IsAbsent, row-w.taken.Len())
			w.taken.Append(w.cells.At(row))
		}
	}
	w.taken.AppendMissing(column.IsAbsent, s.rows-w.taken.Len())
	return &w.taken
}

// Yielding returns the layer without its unchanged copies of some rows, which another transaction has written.
func (f *Frozen) Yielding(positions []int64) *Frozen {
	given := (*Frozen)(nil).Deleting(positions)
	f = Stack(f, given)
	for number, g := range given.groups {
		f.groups[number].shadow = f.groups[number].shadow.minus(g.shadow)
	}
	return f
}
