package table

import (
	"context"
	"slices"

	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/value"
	"arcadedb/core/vector"
)

func (z *Freezer) graphBuilder(spec *index.Spec) *vector.Builder {
	return &vector.Builder{Context: z.Context, Writer: z.Writer, Budget: z.Budget, Threads: z.Threads, Settings: spec.Vector}
}

// buildGraphs is BuildRun for a vector index. See vector.Builder.Build for link.
func (z *Freezer) buildGraphs(rows *Rows, spec *index.Spec, link bool) *index.Run {
	return index.RunOfGraphs(z.graphBuilder(spec).Build(link, func(add func(int64, value.Value)) {
		from, to := rows.Span()
		rows.Each(from, to, func(rids []int64) {
			fault.Check(z.Context.Err())
			for _, rid := range rids {
				add(rid-rows.origin, rows.Get(rid, spec.Columns[0]))
			}
		})
	}))
}

// compactGraphs counts the stale nodes after merging, which drops those of updates that kept their vectors.
func (z *Freezer) compactGraphs(f *Frozen, spec *index.Spec, bottom bool) []*index.Run {
	var graphs []*vector.Graph
	for _, run := range f.runs[spec.ID] {
		graphs = append(graphs, run.Graphs...)
	}
	run := index.RunOfGraphs(z.graphBuilder(spec).Compact(graphs))
	if bottom && run.Len > f.live+f.live/4 {
		run = z.buildGraphs(new(Rows).AddFrozen(f), spec, true)
	}
	return []*index.Run{run}
}

// Nearest shows a search the rows' graphs in a vector index, and each row that is still in memory.
func (r *Rows) Nearest(spec *index.Spec, search *vector.Search) {
	current := func(rid value.RID) value.Value { return r.Get(int64(rid), spec.Columns[0]) }
	for _, l := range slices.Backward(r.layers[:r.depth]) {
		for _, run := range l.frozen.Runs(spec.ID) {
			for _, g := range run.Graphs {
				search.Graph(g, value.RID(r.origin), current)
			}
		}
		for number := 0; l.tail != nil && number < l.tail.groupCount(); number++ {
			l.tail.each(number, func(v *Version) {
				rid := value.RID(r.origin + v.Position)
				search.Offer(rid, current(rid))
			})
		}
	}
}

// Lacking returns a test for the rows that have a vector, and that no search of an index could find.
func (r *Rows) Lacking(ctx context.Context, spec *index.Spec) func(rid int64) bool {
	held := map[int64]uint64{} // a bit for each position
	current := func(position int64) value.Value {
		fault.Check(ctx.Err())
		return r.Get(r.origin+position, spec.Columns[0])
	}
	for _, l := range r.layers[:r.depth] {
		for _, run := range l.frozen.Runs(spec.ID) {
			for _, g := range run.Graphs {
				g.EachCurrent(spec.Vector, current, func(position int64) { held[position>>6] |= 1 << (position & 63) })
			}
		}
	}
	return func(rid int64) bool {
		position := rid - r.origin
		return held[position>>6]>>(position&63)&1 == 0 && r.locate(rid).segment != nil && spec.Vector.Ranked(current(position)) != nil
	}
}
