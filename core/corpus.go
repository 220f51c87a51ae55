package core

import (
	"context"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/table"
	"arcadedb/core/value"
)

// Corpus is a full-text index as one view sees it. Views of the same rows share one.
type Corpus struct {
	Index *catalog.Index
	// Runs have each record live exactly once.
	Runs []*table.TextRun
	// Records and Terms count the live documents, and the occurrences in them.
	Records, Terms int64
	// Memo is for searches to keep what holds for as long as the rows stay the same.
	Memo   sync.Map
	states []table.State
}

// Corpus opens a full-text index. After a change to its rows, that costs a pass over their positions.
func (v *View) Corpus(ctx context.Context, ix *catalog.Index) *Corpus {
	owner := v.catalog.Type(ix.Owner)
	types, buckets := []*catalog.Type{owner}, owner.Buckets
	for _, label := range ix.Also {
		if t := v.catalog.FindAs(label, owner.Kind); t != nil {
			types, buckets = append(types, t), slices.Compact(slices.Sorted(slices.Values(slices.Concat(buckets, t.Buckets))))
		}
	}
	var rows table.Rows
	states := make([]table.State, 0, 2)
	for _, bucket := range buckets {
		states = append(states, v.Rows(&rows, bucket).State())
	}
	if known, _ := ix.Spec.Text.Opened.Load().(*Corpus); known != nil && slices.Equal(known.states, states) {
		return known
	}
	c := &Corpus{Index: ix, states: slices.Clone(states)}
	builder := &index.Builder{Context: ctx, Budget: v.root.budget, Threads: 1, Text: true}
	for _, bucket := range buckets {
		c.Runs = append(c.Runs, v.Rows(new(table.Rows), bucket).TextRuns(builder, &ix.Spec, func(rids []int64) []int64 {
			if len(types) == 1 {
				return v.KeepType(rids, bucket, owner)
			}
			return slices.DeleteFunc(rids, func(rid int64) bool {
				own := v.TypeOf(value.RID(rid))
				return !slices.ContainsFunc(types, func(t *catalog.Type) bool { return own.Is(t.ID) })
			})
		})...)
	}
	for _, run := range c.Runs {
		for document, length := range run.Lengths {
			if run.Live == nil || run.Live[document] {
				c.Records, c.Terms = c.Records+1, c.Terms+int64(length)
			}
		}
	}
	ix.Spec.Text.Opened.Store(c)
	return c
}

// checkText compares a full-text index with the terms of its records, by a sum of hashes for each.
func (v *View) checkText(ctx context.Context, ix *catalog.Index) {
	var block index.Block
	for _, run := range v.Corpus(ctx, ix).Runs {
		sums := make([]uint64, len(run.Lengths))
		last := ""
		run.EachTerm("", func(term string) {
			if fault.Check(ctx.Err()); term == last {
				return
			}
			hash := xxh3.HashString(term)
			run.Postings(term).Read(&block, false, func(documents, _ []int64) {
				for _, document := range documents {
					sums[document] += hash
				}
			})
			last = term
		})
		for document, sum := range sums {
			if fault.Check(ctx.Err()); run.Live != nil && !run.Live[document] {
				continue
			}
			rid, length := value.RID(run.RID(int32(document))), run.Lengths[document]
			for at, column := range ix.Spec.Columns {
				ix.Spec.EachTerm(at, v.Get(rid, column), func(term string) { sum, length = sum-xxh3.HashString(term), length-1 })
			}
			if sum != 0 || length != 0 || run.Improvised && v.TypeOf(rid).Is(ix.Owner) {
				damaged("index %s does not have the words of record %s", ix.Name, rid)
			}
		}
	}
}
