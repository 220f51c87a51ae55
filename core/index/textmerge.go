package index

import (
	"cmp"
	"math"
	"slices"

	"arcadedb/core/fault"
)

// mergeText returns one full-text run for several, given oldest first. It leaves out the rows that a newer run lists.
func (b *Builder) mergeText(runs []*Run) *Run {
	const widest = 16 // each step of a merge looks at all its runs
	for len(runs) > widest {
		var fewer []*Run
		for some := range slices.Chunk(runs, widest) {
			fewer = append(fewer, b.mergeText(some))
		}
		runs = fewer
	}
	if len(runs) == 1 {
		return runs[0]
	}
	readers, held := make([]*textReader, len(runs)), int64(0)
	for i, run := range runs {
		const documentBytes = 48
		readers[i], held = &textReader{pages: run.Pages}, held+int64(run.Postings("").Len())*documentBytes
	}
	b.Budget.Charge(held)
	defer b.Budget.Release(held)
	w := newTextWriter(b.put, renumber(runs, readers))
	for _, r := range readers {
		r.nextKey()
	}
	var current []*textReader
	for {
		current = current[:0]
		for _, r := range readers {
			if r.done {
				continue
			} else if len(current) == 0 || r.key == current[0].key {
				current = append(current, r)
			} else if r.key.Compare(current[0].key) < 0 {
				current = append(current[:0], r)
			}
		}
		if len(current) == 0 {
			return w.finish()
		}
		pages := len(w.run.Pages)
		if mergeTerm(w, current); len(w.run.Pages) > pages {
			fault.Check(b.Context.Err())
		}
	}
}

// renumber returns the documents of the merged run, and tells each reader what becomes of its own.
func renumber(runs []*Run, readers []*textReader) *Documents {
	type listed struct {
		position      int64
		run, document int32
	}
	var all []listed
	lengths := make([][]int32, len(runs))
	for i, run := range runs {
		documents := run.Documents()
		readers[i].numbers, lengths[i] = make([]int32, len(documents.Positions)), documents.Lengths
		for document, position := range documents.Positions {
			all = append(all, listed{position, int32(i), int32(document)})
		}
	}
	slices.SortFunc(all, func(a, b listed) int { return cmp.Or(cmp.Compare(a.position, b.position), cmp.Compare(a.run, b.run)) })
	merged := &Documents{}
	for i, d := range all {
		if i+1 < len(all) && all[i+1].position == d.position {
			readers[d.run].numbers[d.document] = -1
			continue
		}
		readers[d.run].numbers[d.document] = int32(len(merged.Positions))
		merged.Positions, merged.Lengths = append(merged.Positions, d.position), append(merged.Lengths, lengths[d.run][d.document])
	}
	return merged
}

// mergeTerm moves readers that are at one term past it. Each step copies from the one with the least document, for as
// long as that stays the least.
func mergeTerm(w *textWriter, readers []*textReader) {
	key := readers[0].key
	for w.begin(key); len(readers) > 0; {
		first, least, second := 0, int32(math.MaxInt32), int32(math.MaxInt32)
		for i, r := range readers {
			if head := r.numbers[r.documents[r.at]]; head < least {
				first, least, second = i, head, least
			} else {
				second = min(second, head)
			}
		}
		r := readers[first]
		for ; r.at < r.end && r.numbers[r.documents[r.at]] <= second; r.at++ {
			if number := r.numbers[r.documents[r.at]]; number >= 0 {
				w.add(int64(number), r.places[r.at])
			}
		}
		if r.at < r.end {
			continue
		} else if r.nextKey(); r.done || r.key != key {
			readers = slices.Delete(readers, first, first+1)
		}
	}
}

// textReader goes through the terms of a run, with one page unpacked.
type textReader struct {
	pages   []*Page // still to come
	numbers []int32 // for each document, in the merged run, or -1

	keys              []Key // still to come in the page, as are counts
	counts            []int
	documents, places []int64

	key     Key
	at, end int
	done    bool
}

func (r *textReader) nextKey() {
	for len(r.keys) == 0 {
		if r.done = len(r.pages) == 0; r.done {
			return
		}
		page := r.pages[0]
		if r.pages = r.pages[1:]; page.Last.Word == math.MinInt64 { // the documents have pages of their own
			continue
		}
		keys := page.words.Chunk().Rows
		r.keys, r.counts = make([]Key, 0, keys), make([]int, 0, keys)
		page.eachKey(0, keys, func(key Key, entries int) { r.keys, r.counts = append(r.keys, key), append(r.counts, entries) })
		r.documents, r.places, r.end = resize(r.documents, page.Len), resize(r.places, page.Len), 0
		Span{Page: page}.Positions(r.documents, 0)
		Span{Page: page}.Others(r.places)
	}
	r.key, r.at, r.end = r.keys[0], r.end, r.end+r.counts[0]
	r.keys, r.counts = r.keys[1:], r.counts[1:]
}
