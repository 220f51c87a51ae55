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
	ctx       context.Context
	run       *table.TextRun
	fieldBits int
	block     index.Block
}

// read calls fn with the occurrences of a term in a field: all those in the documents within, and perhaps others.
func (m *matcher) read(term string, field int, within []int32, withPlaces bool, fn func(documents, places []int64)) {
	const searchCost = 32 // in entries that could be unpacked instead
	fault.Check(m.ctx.Err())
	postings := m.run.Postings(term)
	if within != nil && len(within)*searchCost < postings.Len() {
		postings = postings.Among(within)
	}
	if field == anyField || m.fieldBits == 0 {
		postings.Read(&m.block, withPlaces, fn)
		return
	}
	postings.Read(&m.block, true, func(documents, places []int64) {
		kept := 0
		for i, place := range places {
			if int(place)&(1<<m.fieldBits-1) == field {
				documents[kept], places[kept] = documents[i], place
				kept++
			}
		}
		fn(documents[:kept], places[:kept])
	})
}

// holders returns the documents with a term: all those within, and perhaps others.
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

func bounded(documents, within []int32) []int32 {
	if within == nil {
		return documents
	}
	return sift(documents, within, true)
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
		return bounded(m.holders(n.phrase[0].term, n.field, within), within)
	case n.phrase != nil:
		return m.matchPhrase(n, within)
	case n.pattern != nil:
		return bounded(m.union(len(n.pattern.terms), func(i int, mark func(documents, _ []int64)) {
			m.read(n.pattern.terms[i], n.field, within, false, mark)
		}), within)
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
		found = bounded(found, within)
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
	return bounded(m.union(len(parts), func(i int, mark func(documents, _ []int64)) {
		if part := parts[i]; len(part.phrase) == 1 {
			m.read(part.phrase[0].term, part.field, within, false, mark)
			return
		}
		for _, document := range m.match(parts[i], within) {
			mark([]int64{int64(document)}, nil)
		}
	}), within)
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

// matchPhrase compares spots: a document, a field, and the offset at which the phrase would end, in one word.
func (m *matcher) matchPhrase(n *node, within []int32) (found []int32) {
	parts := make([]*node, len(n.phrase))
	for i := range parts {
		parts[i] = &node{field: n.field, phrase: n.phrase[i : i+1]}
	}
	spots := make([][]uint64, len(parts))
	// A stretch of candidates at a time bounds the memory.
	for candidates := range slices.Chunk(m.matchAll(parts, within), max(1<<20/len(parts), 1)) {
		for i, w := range n.phrase {
			own, at, toEnd := spots[i][:0], 0, uint64(n.phrase[len(parts)-1].offset-w.offset)
			m.read(w.term, n.field, candidates, true, func(documents, places []int64) {
				for j, document := range documents {
					if at < len(candidates) && candidates[at] < int32(document) {
						at = seek(candidates, at, int32(document))
					}
					if at < len(candidates) && candidates[at] == int32(document) {
						own = append(own, uint64(document)<<32|uint64(bits.RotateLeft32(uint32(places[j]), -m.fieldBits))+toEnd)
					}
				}
			})
			spots[i] = own
		}
		found = appendAligned(found, n, slices.Clone(spots))
	}
	return found
}

// appendAligned appends the documents in which a spot of each word lies within the slop of all the others.
func appendAligned(found []int32, n *node, spots [][]uint64) []int32 {
	for {
		first, greatest := 0, uint64(0)
		for i, own := range spots {
			if len(own) == 0 {
				return found
			} else if greatest = max(greatest, own[0]); own[0] < spots[first][0] {
				first = i
			}
		}
		if least := spots[first][0]; greatest-least <= uint64(n.slop) {
			if twice := usedTwice(n.phrase, spots); twice >= 0 {
				first = twice
			} else if document := int32(least >> 32); len(found) == 0 || found[len(found)-1] != document {
				found = append(found, document)
			}
		}
		spots[first] = spots[first][1:]
	}
}

// usedTwice returns the later of two words of a phrase that are at one occurrence, or -1.
func usedTwice(phrase []word, spots [][]uint64) int {
	for i, w := range phrase {
		for j, earlier := range phrase[:i] {
			if spots[i][0]+uint64(w.offset) == spots[j][0]+uint64(earlier.offset) {
				return i
			}
		}
	}
	return -1
}

var matchers = sync.Pool{New: func() any { return new(matcher) }}

func newMatcher(env *functions.Env, c *core.Corpus) *matcher {
	m := matchers.Get().(*matcher)
	m.ctx, m.fieldBits = env.Context, c.Index.Spec.Text.FieldBits()
	return m
}

func (m *matcher) release() {
	m.ctx, m.run = nil, nil
	matchers.Put(m)
}
