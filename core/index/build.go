package index

import (
	"context"
	"math"
	"slices"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/memory"
	"arcadedb/core/progress"
	"arcadedb/core/sizes"
	"arcadedb/core/store"
	"arcadedb/core/task"
)

// Builder makes runs. It sorts a bounded number of entries at a time, so a run of any size builds in little memory.
type Builder struct {
	Context context.Context
	// Writer is nil for a run that stays in memory.
	Writer  *store.Writer
	Budget  *memory.Budget
	Threads int
	// Others appends the far ends of the edges at some positions. It is nil for a key index.
	Others func(dst, positions []int64) []int64
	// Text says that the runs are those of a full-text index.
	Text bool
}

// sortBytes is what one entry takes in an Entries while it is sorted, with room for the arrays' growth.
const sortBytes = 64

// Build returns a run of about total entries, which fill supplies a part at a time, on several goroutines.
func (b *Builder) Build(total, parts int, fill func(part int, into *Entries)) *Run {
	// The sorted parts are read once, by the merge. They go to disk only if memory cannot hold them.
	put := b.put
	if held := int64(total) * 8; b.Budget.Spare() > 2*held && b.Budget.TryReserve(held) {
		defer b.Budget.Release(held)
		put = store.Inline
	}
	return b.keep(b.Merge(b.sortParts("indexing", total, parts, put, fill)))
}

// keep stores those of a run's chunks that are only in memory.
func (b *Builder) keep(run *Run) *Run {
	for i := 0; b.Writer != nil && i < len(run.Pages); i++ {
		for _, ref := range run.Pages[i].refs() {
			*ref = b.Writer.Keep(*ref)
		}
	}
	return run
}

func (b *Builder) put(data []byte) *store.Ref {
	if b.Writer == nil {
		return store.Inline(data)
	}
	return b.Writer.Put(data)
}

func (b *Builder) sortParts(label string, total, parts int, put func([]byte) *store.Ref, fill func(int, *Entries)) []*Run {
	each := int64(min(total, 2*sizes.SortEntries)+1) * sortBytes
	threads := int(max(1, min(int64(b.Threads), int64(parts), b.Budget.Spare()/2/each)))
	b.Budget.Charge(int64(threads) * each)
	defer b.Budget.Release(int64(threads) * each)
	runs, buffers := make([]*Run, parts), make([]Entries, threads)
	stage := progress.Begin(b.Context, label, "entries", int64(total))
	defer stage.End()
	task.Each(threads, parts, func(worker, part int) {
		fault.Check(b.Context.Err())
		entries := &buffers[worker]
		entries.reset(min(total, sizes.SortEntries+sizes.SortEntries/2), b.Others != nil)
		fill(part, entries)
		runs[part] = &Run{}
		runs[part].add(entries.pages(put)...)
		stage.Advance(int64(runs[part].Len))
	})
	return runs
}

// Merge returns one run with the entries of several, given oldest first.
func (b *Builder) Merge(runs []*Run) *Run {
	if b.Text {
		return b.mergeText(runs)
	}
	joined, inOrder := &Run{}, true
	for _, run := range runs {
		if n := len(joined.Pages); n > 0 && run.Len > 0 && joined.Pages[n-1].Last.Compare(run.Pages[0].First) > 0 {
			inOrder = false
		}
		joined.add(run.Pages...)
		joined.Gaps = joined.Gaps || run.Gaps
	}
	if inOrder && len(joined.Pages) <= 2*(joined.Len/sizes.PageEntries)+1 {
		return joined // rising keys, and pages full enough to keep
	}
	var parts []mergePart
	for _, keys := range partition(joined.Pages) {
		parts = appendParts(parts, runs, keys)
	}
	merged := &Run{Gaps: joined.Gaps}
	for _, part := range b.sortParts("merging an index", joined.Len, len(parts), b.put, func(i int, into *Entries) { b.collect(into, &parts[i]) }) {
		merged.add(part.Pages...)
	}
	return merged
}

// mergePart is entries that are sorted together: the spans of some keys, oldest run first.
type mergePart struct {
	keys  Range
	spans []Span
}

// appendParts appends a range as one part. One key's entries need no sorting, so any number of them can be cut up.
func appendParts(parts []mergePart, runs []*Run, keys Range) []mergePart {
	parts, entries := append(parts, mergePart{keys: keys}), 0
	for _, run := range runs {
		for _, span := range run.Find(nil, &keys) {
			if entries >= sizes.SortEntries && keys == Exactly(keys.Lo) {
				parts, entries = append(parts, mergePart{keys: keys}), 0
			}
			last := &parts[len(parts)-1]
			last.spans, entries = append(last.spans, span), entries+span.Hi-span.Lo
		}
	}
	return parts
}

// partition cuts the key space into ranges of about SortEntries entries.
// It goes by samples from inside the pages: their last keys alone say too little where a few keys have most entries.
func partition(pages []*Page) (ranges []Range) {
	type sample struct {
		key     Key
		entries int // since the sample before
	}
	var samples []sample
	for _, page := range pages {
		const samplesPerPage = 16
		since := 0
		page.eachKey(0, page.words.Chunk().Rows, func(key Key, entries int) {
			if since += entries; since >= sizes.PageEntries/samplesPerPage || key == page.Last {
				samples, since = append(samples, sample{Key{key.Word, strings.Clone(key.Rest)}, since}), 0
			}
		})
	}
	slices.SortFunc(samples, func(a, b sample) int { return a.key.Compare(b.key) })
	lo, entries, ofKey := Key{Word: math.MinInt64}, 0, 0
	for i, s := range samples {
		if entries, ofKey = entries+s.entries, ofKey+s.entries; i+1 < len(samples) && samples[i+1].key == s.key {
			continue
		}
		if ofKey >= sizes.SortEntries { // such a key gets a range of its own
			ranges, lo = append(ranges, Range{Lo: lo, Hi: s.key, short: true}), s.key
		}
		if ofKey = 0; entries >= sizes.SortEntries {
			ranges = append(ranges, Range{Lo: lo, Hi: s.key})
			lo, entries = Key{s.key.Word, s.key.Rest + "\x00"}, 0 // the very next key
		}
	}
	return append(ranges, Range{Lo: lo, Hi: Key{Word: math.MaxInt64}, Open: true})
}

func (b *Builder) collect(into *Entries, part *mergePart) {
	for _, span := range part.spans {
		first, end := span.Page.findKeys(&part.keys)
		span.Page.eachKey(first, end, into.AddKey)
		from, to := len(into.Positions), len(into.Words)
		into.Positions = slices.Grow(into.Positions, to-from)[:to]
		span.Positions(into.Positions[from:], 0)
		if b.Others == nil {
			continue
		}
		if into.Others = slices.Grow(into.Others, to-from); span.Others(into.Others[from:to]) {
			into.Others = into.Others[:to]
		} else {
			into.Others = b.Others(into.Others, into.Positions[from:])
		}
	}
}

// Compact merges the newest runs until each run is more than twice as long as all that follow it.
// That keeps the runs few, and rewrites an entry only a logarithmic number of times.
func (b *Builder) Compact(runs []*Run) []*Run {
	from, newer := len(runs), 0
	for i := len(runs) - 1; i >= 0; i-- {
		if runs[i].Len <= 2*newer {
			from = i
		}
		newer += runs[i].Len
	}
	if from == len(runs) {
		return runs
	}
	return append(runs[:from:from], b.Merge(runs[from:]))
}

// Filter returns runs without the entries whose positions are not in a bitmap. Pages that lose none are kept.
func (b *Builder) Filter(runs []*Run, live []uint64) (filtered []*Run) {
	buffers := make([]Entries, b.Threads)
	for _, run := range runs {
		pages := make([][]*Page, len(run.Pages))
		task.Each(b.Threads, len(pages), func(worker, i int) {
			fault.Check(b.Context.Err())
			page, entries := run.Pages[i], &buffers[worker]
			entries.reset(page.Len, true)
			entries.Positions = entries.Positions[:page.Len]
			if (Span{Page: page}).Positions(entries.Positions, 0); entries.allIn(live) {
				pages[i] = run.Pages[i : i+1]
				return
			}
			entries.Positions = entries.Positions[:0]
			b.collect(entries, &mergePart{Range{Lo: page.First, Hi: page.Last}, []Span{{page, 0, page.Len}}})
			entries.keep(live)
			pages[i] = entries.pages(b.put)
		})
		if kept := (&Run{}); slices.ContainsFunc(pages, func(some []*Page) bool { return some != nil }) {
			kept.add(slices.Concat(pages...)...)
			filtered = append(filtered, kept)
		}
	}
	return filtered
}
