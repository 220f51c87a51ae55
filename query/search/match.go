package search

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"
	"sync"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/sizes"
	"arcadedb/core/table"
	"arcadedb/query/functions"
)

// matcher finds documents in one run. Lists of them rise. A list named within bounds a search, unless it is nil.
type matcher struct {
	ctx           context.Context
	run           *table.TextRun
	fieldBits     int
	block         index.Block
	marks         []uint16
	spots, others []uint64
}

// searchCost is that of finding one document, in entries that could be unpacked instead.
const searchCost = 32

// read calls fn with the occurrences of a term in a field, in the documents within. fn may change them.
func (m *matcher) read(term string, field int, within []int32, withPlaces bool, fn func(documents, places []int64)) {
	fault.Check(m.ctx.Err())
	if field != anyField && m.fieldBits > 0 {
		withPlaces, fn = true, inField(field, m.fieldBits, fn)
	}
	postings := m.run.Postings(term)
	switch entries := postings.Len(); {
	case within == nil:
		postings.Read(&m.block, withPlaces, fn)
	case len(within)*searchCost < entries:
		postings.ReadAmong(&m.block, within, withPlaces, fn)
	case entries*searchCost < len(within):
		at := 0
		postings.Read(&m.block, withPlaces, func(documents, places []int64) {
			kept := 0
			for i, document := range documents {
				if at = seek(within, at, int32(document)); at < len(within) && within[at] == int32(document) {
					documents[kept], places[kept], kept = document, places[i], kept+1
				}
			}
			fn(documents[:kept], places[:kept])
		})
	default:
		m.readMarked(postings, within, withPlaces, fn)
	}
}

func inField(field, fieldBits int, fn func(documents, places []int64)) func(documents, places []int64) {
	return func(documents, places []int64) {
		kept := 0
		for i, place := range places {
			if int(place)&(1<<fieldBits-1) == field {
				documents[kept], places[kept], kept = documents[i], place, kept+1
			}
		}
		fn(documents[:kept], places[:kept])
	}
}

// takeMarks returns a zero for each document. The caller puts them back once they are clear, which an error may prevent.
func (m *matcher) takeMarks() (marks []uint16) {
	if marks, m.marks = m.marks, nil; len(marks) < len(m.run.Lengths) {
		return make([]uint16, len(m.run.Lengths))
	}
	return marks
}

// readMarked filters by a table, with no branch to mispredict.
func (m *matcher) readMarked(postings index.Postings, within []int32, withPlaces bool, fn func(documents, places []int64)) {
	marks := m.takeMarks()
	for _, document := range within {
		marks[document] = 1
	}
	postings.Read(&m.block, withPlaces, func(documents, places []int64) {
		kept := 0
		for i, document := range documents {
			documents[kept], places[kept] = document, places[i]
			kept += int(marks[document])
		}
		fn(documents[:kept], places[:kept])
	})
	for _, document := range within {
		marks[document] = 0
	}
	m.marks = marks
}

// holders returns the documents with a term.
func (m *matcher) holders(term string, field int, within []int32) []int32 {
	var found []int32
	if within == nil {
		found = make([]int32, 0, min(m.run.Postings(term).Len(), len(m.run.Lengths)+sizes.Batch))
	}
	last := int64(-1)
	m.read(term, field, within, false, func(documents, _ []int64) {
		n, before := len(found), last
		room := slices.Grow(found, len(documents))[:n+len(documents)]
		for _, document := range documents {
			if room[n] = int32(document); document != before {
				n++
			}
			before = document
		}
		found, last = room[:n], before
	})
	return found
}

// seek returns the first place, from at on, of a document that is not less than the wanted one.
func seek(documents []int32, at int, wanted int32) int {
	for end := min(at+8, len(documents)); at < end; at++ {
		if documents[at] >= wanted {
			return at
		}
	}
	step := 8
	for at+step < len(documents) && documents[at+step] < wanted {
		at, step = at+step, 2*step
	}
	further, _ := slices.BinarySearch(documents[at:min(at+step, len(documents))], wanted)
	return at + further
}

// sift keeps, in place, the documents that are among some others, or else those that are not.
func sift(documents, others []int32, among bool) []int32 {
	kept, at := documents[:0], 0
	for _, document := range documents {
		if at = seek(others, at, document); (at < len(others) && others[at] == document) == among {
			kept = append(kept, document)
		}
	}
	return kept
}

// cost estimates how many documents match.
func (m *matcher) cost(n *node) int {
	least := math.MaxInt32
	for _, w := range n.phrase {
		least = min(least, m.run.Postings(w.term).Len())
	}
	return least
}

// match returns a new list of the documents that match.
func (m *matcher) match(n *node, within []int32) (found []int32) {
	switch {
	case len(n.phrase) == 1:
		return m.holders(n.phrase[0].term, n.field, within)
	case n.phrase != nil:
		return m.matchPhrase(n, within)
	case n.pattern != nil:
		return m.union(len(n.pattern.terms), func(i int, mark func(documents, _ []int64)) {
			m.read(n.pattern.terms[i], n.field, within, false, mark)
		})
	case n.must != nil:
		found = m.matchAll(n.must, within)
	case len(n.should) == 1:
		found = m.match(n.should[0], within)
	case n.should != nil:
		found = m.matchAny(n.should, within)
	case n.mustNot != nil:
		for document, length := range m.run.Lengths {
			if length > 0 {
				found = append(found, int32(document))
			}
		}
		if within != nil {
			found = sift(found, within, true)
		}
	}
	for i := 0; i < len(n.mustNot) && len(found) > 0; i++ {
		found = sift(found, m.match(n.mustNot[i], found), false)
	}
	return found
}

func (m *matcher) matchAll(parts []*node, within []int32) []int32 {
	costs := make(map[*node]int, len(parts))
	for _, part := range parts {
		costs[part] = m.cost(part)
	}
	for _, part := range slices.SortedFunc(slices.Values(parts), func(a, b *node) int { return cmp.Compare(costs[a], costs[b]) }) {
		if within = m.match(part, within); len(within) == 0 {
			break
		}
	}
	return within
}

func (m *matcher) matchAny(parts []*node, within []int32) []int32 {
	return m.union(len(parts), func(i int, mark func(documents, _ []int64)) {
		if part := parts[i]; len(part.phrase) == 1 {
			m.read(part.phrase[0].term, part.field, within, false, mark)
			return
		}
		for _, document := range m.match(parts[i], within) {
			mark([]int64{int64(document)}, nil)
		}
	})
}

// union returns the documents that any of some parts marks.
func (m *matcher) union(parts int, fill func(part int, mark func(documents, _ []int64))) []int32 {
	marked := make([]uint64, (len(m.run.Lengths)+63)/64)
	mark := func(documents, _ []int64) {
		for _, document := range documents {
			marked[document>>6] |= 1 << (document & 63)
		}
	}
	for part := range parts {
		fill(part, mark)
	}
	count := 0
	for _, word := range marked {
		count += bits.OnesCount64(word)
	}
	found := make([]int32, 0, count)
	for i, word := range marked {
		for ; word != 0; word &= word - 1 {
			found = append(found, int32(i<<6+bits.TrailingZeros64(word)))
		}
	}
	return found
}

var matchers = sync.Pool{New: func() any { return new(matcher) }}

func newMatcher(env *functions.Env, c *core.Corpus) *matcher {
	m := matchers.Get().(*matcher)
	m.ctx, m.fieldBits = env.Context, c.Index.Spec.Text.FieldBits()
	return m
}

func (m *matcher) another() *matcher {
	other := matchers.Get().(*matcher)
	other.ctx, other.run, other.fieldBits = m.ctx, m.run, m.fieldBits
	return other
}

func (m *matcher) release() {
	m.ctx, m.run = nil, nil
	matchers.Put(m)
}
