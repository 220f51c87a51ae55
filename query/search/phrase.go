package search

import (
	"cmp"
	"math/bits"
	"slices"

	"arcadedb/core/fault"
	"arcadedb/core/sizes"
)

// A spot is a document, a field, and the offset at which a phrase would end if a word stood there, in one number.

func (m *matcher) matchPhrase(n *node, within []int32) (found []int32) {
	costs, order := make([]int, len(n.phrase)), make([]int, len(n.phrase))
	for i, w := range n.phrase {
		costs[i], order[i] = m.run.Postings(w.term).Len(), i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(costs[a], costs[b]) })
	if n.slop > 0 {
		if len(order) > mostLooseWords {
			fault.Raise(fault.Query, "a phrase with a slop may have %d words, and this one has %d; join shorter ones with AND", mostLooseWords, len(order))
		}
		spots := make([][]uint64, len(order))
		for candidates := range slices.Chunk(m.holders(n.phrase[order[0]].term, n.field, within), spotsAtOnce/len(order)+1) {
			for _, i := range order {
				spots[i] = nil
				m.read(n.phrase[i].term, n.field, candidates, true, func(documents, places []int64) {
					spots[i] = m.appendSpots(spots[i], n, i, documents, places)
				})
				candidates = appendDocuments(candidates[:0], spots[i])
			}
			found = m.appendAligned(found, n, spots)
		}
		return found
	}
	// The rarest word proposes spots, and each other word confirms some.
	spots := m.spots[:0]
	settle := func() {
		for _, i := range order[1:] {
			spots = m.confirm(spots, n, i, costs[i])
		}
		found, spots = appendDocuments(found, spots), spots[:0]
	}
	proposer := m.another() // whose block is in use while the others are read
	defer proposer.release()
	proposer.read(n.phrase[order[0]].term, n.field, within, true, func(documents, places []int64) {
		if spots = m.appendSpots(spots, n, order[0], documents, places); len(spots) >= spotsAtOnce {
			settle()
		}
	})
	settle()
	m.spots = spots
	return found
}

// mostLooseWords bounds a phrase with a slop, which holds the spots of all its words at once.
const mostLooseWords = 32

// spotsAtOnce bounds the memory.
const spotsAtOnce = 2 * sizes.SortEntries

// placing returns how a place of one of a phrase's words becomes the low half of a spot.
func (m *matcher) placing(n *node, i int) (turn int, toEnd uint32) {
	return -m.fieldBits, uint32(n.phrase[len(n.phrase)-1].offset - n.phrase[i].offset)
}

func spotOf(document, place int64, turn int, toEnd uint32) uint64 {
	return uint64(document)<<32 | uint64(bits.RotateLeft32(uint32(place), turn)+toEnd)
}

func (m *matcher) appendSpots(spots []uint64, n *node, i int, documents, places []int64) []uint64 {
	turn, toEnd := m.placing(n, i)
	from := len(spots)
	spots = slices.Grow(spots, len(documents))[:from+len(documents)]
	added := spots[from:]
	for j, document := range documents {
		added[j] = spotOf(document, places[j], turn, toEnd)
	}
	return spots
}

// confirm keeps, in place, the spots that a word with some entries has too. A mark for each document, with a bit for the low
// bits of each spot, turns most entries away with no branch.
func (m *matcher) confirm(spots []uint64, n *node, i, entries int) []uint64 {
	if len(spots) == 0 {
		return spots
	}
	var within []int32
	if len(spots)*searchCost < entries {
		within = appendDocuments(nil, spots)
	}
	marks, others := m.takeMarks(), m.others[:0]
	for _, spot := range spots {
		marks[spot>>32] |= 1 << (spot & 15)
	}
	turn, toEnd := m.placing(n, i)
	m.read(n.phrase[i].term, n.field, within, true, func(documents, places []int64) {
		room, kept := slices.Grow(others, len(documents))[:len(others)+len(documents)], len(others)
		for j, document := range documents {
			spot := spotOf(document, places[j], turn, toEnd)
			room[kept] = spot
			kept += int(marks[document] >> (spot & 15) & 1)
		}
		others = room[:kept]
	})
	kept, at := spots[:0], 0
	for _, spot := range spots {
		for marks[spot>>32] = 0; at < len(others) && others[at] <= spot; at++ {
			if others[at] == spot {
				kept = append(kept, spot)
			}
		}
	}
	m.marks, m.others = marks, others
	return kept
}

func appendDocuments(documents []int32, spots []uint64) []int32 {
	for _, spot := range spots {
		if document := int32(spot >> 32); len(documents) == 0 || documents[len(documents)-1] != document {
			documents = append(documents, document)
		}
	}
	return documents
}

// appendAligned appends the documents in which a spot of each word lies within the slop of all the others.
func (m *matcher) appendAligned(found []int32, n *node, spots [][]uint64) []int32 {
	for step := 1; ; step++ {
		if step%4096 == 0 {
			fault.Check(m.ctx.Err())
		}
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
