package table

import (
	"context"
	"slices"
	"sync/atomic"

	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/memory"
	"arcadedb/core/sizes"
	"arcadedb/core/store"
	"arcadedb/core/task"
	"arcadedb/core/value"
)

// Freezer writes the chunks of one table's new layers.
type Freezer struct {
	Context context.Context
	Writer  *store.Writer
	Budget  *memory.Budget
	Threads int
	Indexes []index.Spec
	Tidy    Tidying
}

// Seal returns a tail's last versions as a Frozen. The tail must have no writer meanwhile.
func (z *Freezer) Seal(t *Tail) *Frozen {
	if t == nil {
		return nil
	}
	f := (*Frozen)(nil).clone()
	var b segmentBuilder
	for number := range t.groupCount() {
		t.each(number, func(v *Version) {
			if !v.Fresh {
				f.editGroup(number).shadow.add(offsetOf(v.Position))
				f.shadows = true
			}
			if v.Row == nil {
				return
			}
			if !b.accepts(v.Position) {
				f.addSegment(b.group, b.finish(z.Writer))
			}
			b.addRow(v.Position, v.Row)
		})
	}
	if b.segment.rows > 0 {
		f.addSegment(b.group, b.finish(z.Writer))
	}
	z.addRuns(f)
	return f
}

// addRuns indexes a new layer.
func (z *Freezer) addRuns(f *Frozen) {
	for i := range z.Indexes {
		if spec := &z.Indexes[i]; spec.Vector != nil {
			f.runs[spec.ID] = []*index.Run{z.buildGraphs(new(Rows).AddFrozen(f), spec, false)}
		} else if run := z.BuildRun(new(Rows).AddFrozen(f), spec, f.live); run.Len > 0 || run.Gaps {
			f.runs[z.Indexes[i].ID] = []*index.Run{run}
		}
	}
}

func (z *Freezer) builder(rows *Rows, spec *index.Spec) *index.Builder {
	b := &index.Builder{Context: z.Context, Writer: z.Writer, Budget: z.Budget, Threads: z.Threads, Text: spec.Text != nil}
	if spec.IsAdjacency() {
		b.Others = func(dst, positions []int64) []int64 {
			var ends column.Vector
			rows.Gather(&ends, positions, true, spec.OtherEnd())
			return append(dst, ends.Words...)
		}
	}
	return b
}

// BuildRun indexes rows, of which there are about total. An adjacency index is built over one Frozen alone, and
// leaves out the edges that it has only updated: a lower layer has their entries.
func (z *Freezer) BuildRun(stack *Rows, spec *index.Spec, total int) *index.Run {
	if spec.Text != nil {
		return stack.buildText(z.builder(stack, spec), spec, total, func(positions []int64) []int64 { return positions })
	} else if spec.Vector != nil {
		return z.buildGraphs(stack, spec, true)
	}
	rows := *stack
	rows.origin = 0 // so that RIDs are positions
	_, end := rows.Span()
	var step int64 = max(sizes.SortEntries, sizes.GroupRows)
	if total <= sizes.SortEntries {
		step = max(end, 1)
	}
	var gaps atomic.Bool
	run := z.builder(&rows, spec).Build(total, int((end+step-1)/step), func(part int, into *index.Entries) {
		vectors := make([]column.Vector, len(spec.Columns))
		rows.Each(int64(part)*step, int64(part+1)*step, func(positions []int64) {
			if spec.IsAdjacency() {
				rows.addEdges(into, spec, positions, &vectors[0])
			} else if rows.addKeys(into, spec, positions, vectors); len(vectors[0].States) > 0 {
				gaps.Store(true)
			}
		})
	})
	run.Gaps = gaps.Load()
	return run
}

func (r *Rows) addEdges(into *index.Entries, spec *index.Spec, positions []int64, ends *column.Vector) {
	if shadow := r.layers[0].frozen.group(groupOf(positions[0])).shadow; shadow != nil {
		positions = slices.DeleteFunc(positions, func(position int64) bool { return shadow.has(offsetOf(position)) })
	}
	gather := func(name value.Name) []int64 {
		ends.Clear()
		r.Gather(ends, positions, Consecutive(positions), name)
		return ends.Words
	}
	into.Positions = append(into.Positions, positions...)
	into.Words = append(into.Words, gather(spec.Columns[0])...)
	into.Others = append(into.Others, gather(spec.OtherEnd())...)
}

func (r *Rows) addKeys(into *index.Entries, spec *index.Spec, positions []int64, vectors []column.Vector) {
	for i, name := range spec.Columns {
		vectors[i].Clear()
		r.Gather(&vectors[i], positions, Consecutive(positions), name)
		vectors[i].DropEmptyStates()
	}
	if len(vectors) == 1 && spec.Parts == nil && vectors[0].Kind == value.Int && len(vectors[0].States) == 0 { // each is its own key
		into.Words, into.Positions = append(into.Words, vectors[0].Words...), append(into.Positions, positions...)
		return
	}
	values := make([]value.Value, len(vectors))
	for row, position := range positions {
		for i := range vectors {
			values[i] = vectors[i].At(row)
		}
		spec.Keys(values, func(key index.Key, _ []value.Value) {
			into.AddKey(key, 1)
			into.Positions = append(into.Positions, position)
		})
	}
}

// Compact returns a layer that reads as f does, with small segments and runs merged and dead rows dropped.
// bottom says that no layer lies beneath it, so that its shadows and its entries for other rows can go.
func (z *Freezer) Compact(f *Frozen, bottom bool) *Frozen {
	if f == nil {
		return nil
	}
	f = f.clone()
	var untidy []int
	for number := range f.groups {
		if bottom {
			f.groups[number].shadow, f.groups[number].carried, f.shadows = nil, nil, false
		}
		if g := &f.groups[number]; g.firstToMerge(z.Tidy.Segments) < len(g.segments) {
			untidy = append(untidy, number)
		}
	}
	task.Each(z.Threads, len(untidy), func(_, i int) {
		fault.Check(z.Context.Err())
		g := &f.groups[untidy[i]]
		from := g.firstToMerge(z.Tidy.Segments)
		g.segments = append(g.segments[:from:from], z.merge(g.segments[from:]))
	})
	rows, runs := new(Rows).AddFrozen(f), map[index.ID][]*index.Run{}
	for i := range z.Indexes {
		spec := &z.Indexes[i]
		switch {
		case bottom && f.live == 0:
		case spec.Vector != nil:
			runs[spec.ID] = z.compactGraphs(f, spec, bottom)
		case bottom && z.purges(f, spec):
			runs[spec.ID] = z.compactRuns(rows, spec, z.builder(rows, spec).Filter(f.runs[spec.ID], f.liveness()))
		case bottom && f.isStale(spec):
			runs[spec.ID] = []*index.Run{z.BuildRun(rows, spec, f.live)}
		default:
			runs[spec.ID] = z.compactRuns(rows, spec, f.runs[spec.ID])
		}
	}
	f.runs = runs
	return f
}

func (z *Freezer) compactRuns(rows *Rows, spec *index.Spec, runs []*index.Run) []*index.Run {
	if z.Tidy.Adjacency && spec.IsAdjacency() && len(runs) > 2 {
		return []*index.Run{z.builder(rows, spec).Merge(runs)}
	}
	return z.builder(rows, spec).Compact(runs)
}

// purges reports whether to filter an adjacency index, which needs no sorting. While it lists a deleted edge,
// readers must check each edge and cannot take a degree from the offsets.
func (z *Freezer) purges(f *Frozen, spec *index.Spec) bool {
	const share = 128
	stale := f.entries(spec.ID) - f.live
	return spec.IsAdjacency() && stale > 0 && stale < f.live && (z.Tidy.Adjacency || stale > f.live/share)
}

// liveness returns the positions of a layer's rows as one bitmap.
func (f *Frozen) liveness() bitmap {
	live := make(bitmap, len(f.groups)*groupWords)
	for number := range f.groups {
		f.groups[number].overlay(live[number*groupWords:][:groupWords], 0, nil)
	}
	return live
}

// isStale reports whether an index is worth building anew. Where rows have any number of keys, their count tells
// nothing, so that is done once the oldest run would be rewritten anyway.
func (f *Frozen) isStale(spec *index.Spec) bool {
	entries, runs := f.entries(spec.ID), f.runs[spec.ID]
	if spec.Text != nil {
		entries = 0
		for _, run := range runs {
			entries += run.Postings("").Len()
		}
	}
	if spec.Multiple() < 0 || spec.Text != nil {
		return entries > f.live+f.live/4
	}
	return len(runs) > 1 && runs[0].Len <= 2*(entries-runs[0].Len)
}

// firstToMerge picks the newest segments to rewrite as one: from the oldest that is a quarter dead (or for tidy, dead
// enough to strain its readers), or no more than twice as large as all that follow it.
// It returns the number of segments if there is nothing to gain.
func (g *group) firstToMerge(tidy bool) int {
	deadShare := 4
	if tidy {
		deadShare = 128
	}
	from, newerRows, newerBytes := len(g.segments), 0, 0
	for i := len(g.segments) - 1; i >= 0; i-- {
		s := g.segments[i]
		bytes := s.bytes / s.rows * s.live
		if newerRows > 0 && bytes+newerBytes > sizes.SegmentBytes {
			break
		}
		if s.live <= 2*newerRows || s.live < s.rows-s.rows/deadShare {
			from = i
		}
		newerRows, newerBytes = newerRows+s.live, newerBytes+bytes
	}
	return from
}

// merge rewrites the live rows of one group's segments, a column at a time.
func (z *Freezer) merge(segments []*segment) *segment {
	rows := new(Rows).AddFrozen(&Frozen{groups: []group{{segments: segments}}})
	var b segmentBuilder
	var offsets []int64
	rows.Each(0, sizes.GroupRows, func(found []int64) { offsets = append(offsets, found...) })
	for _, offset := range offsets {
		b.claim(offset, 1)
	}
	merged, done := b.segment, map[value.Name]bool{}
	var vector column.Vector
	for _, s := range segments {
		for _, c := range s.columns {
			if !done[c.name] {
				done[c.name] = true
				vector.Clear()
				rows.Gather(&vector, offsets, Consecutive(offsets), c.name)
				merged.bytes += vector.Size(0, vector.Len())
				merged.addColumn(c.name, &vector, &b.encoder, z.Writer)
			}
		}
	}
	return merged.derive()
}
