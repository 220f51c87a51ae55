package table

import (
	"context"
	"math"

	"arcadedb/core/column"
	"arcadedb/core/index"
	"arcadedb/core/memory"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
)

// Runs returns the layer's runs of an index. A table of one-way edges stores no incoming adjacency: that is made in
// memory, from the outgoing one, when it is first asked for.
func (f *Frozen) Runs(id index.ID) []*index.Run {
	if f == nil {
		return nil
	}
	runs := f.runs[id]
	if id != index.Incoming || len(runs) > 0 || len(f.runs[index.Outgoing]) == 0 {
		return runs
	}
	f.reversing.Lock()
	defer f.reversing.Unlock()
	if f.reversed == nil {
		f.reversed = []*index.Run{f.reverse()}
	}
	return f.reversed
}

func (f *Frozen) reverse() *index.Run {
	var pages []*index.Page
	for _, run := range f.runs[index.Outgoing] {
		pages = append(pages, run.Pages...)
	}
	const pagesPerPart = sizes.SortEntries / sizes.PageEntries
	rows, z := new(Rows).AddFrozen(f), Freezer{Context: context.Background(), Budget: memory.NewBudget(math.MaxInt64 / 2), Threads: 1}
	parts := (len(pages) + pagesPerPart - 1) / pagesPerPart
	return z.builder(rows, &index.Adjacency[1]).Build(f.entries(index.Outgoing), parts, func(part int, into *index.Entries) {
		for _, page := range pages[part*pagesPerPart : min((part+1)*pagesPerPart, len(pages))] {
			index.Span{Page: page}.Positions(extend(&into.Positions, page.Len), 0)
		}
		var targets, sources column.Vector // which are 0 for a deleted edge, and so never found
		rows.Gather(&targets, into.Positions, false, value.InColumn)
		rows.Gather(&sources, into.Positions, false, value.OutColumn)
		into.Words, into.Others = append(into.Words, targets.Words...), append(into.Others, sources.Words...)
	})
}
