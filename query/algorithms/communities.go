package algorithms

import (
	"slices"

	"arcadedb/query/functions"
)

// PropagateLabels has all vertices at once take the commonest label around them, their own included, or the
// least of several. None goes straight back to a greater label, or neighbours could swap theirs for ever.
func (g *Graph) PropagateLabels(d functions.Direction, rounds int64) []int32 {
	l, labels, next, tallies := g.lists(d, ""), g.ownNumbers(), g.ownNumbers(), perWorker(g, g.newTally)
	for range rounds {
		g.eachVertex(func(worker int, v int32) {
			votes, best := tallies(worker), labels[v]
			votes.add(best, 1)
			for _, u := range l.of(v) {
				votes.add(labels[u], 1)
			}
			for _, label := range votes.touched {
				if lead := votes.amounts[label] - votes.amounts[best]; lead > 0 || lead == 0 && label < best {
					best = label
				}
			}
			if earlier := next[v]; best == earlier {
				best = min(best, labels[v])
			}
			next[v] = best
			votes.clear()
		})
		if labels, next = next, labels; slices.Equal(labels, next) {
			break
		}
	}
	return labels
}

// louvain is one level of that method. Its units are vertices at first, and then the communities of the level before.
// A unit's edges are read from its vertices, so no level needs a graph of its own.
type louvain struct {
	*Graph
	links     *lists
	ties      *tally
	whole     float64 // the sum of all strengths
	units     int32
	unitOf    []int32 // by vertex
	following []int32 // by vertex: the next of its unit

	// These are by unit. A community has the number of some unit.
	first, community   []int32
	strength, gathered []float64
}

// Louvain returns communities of high modularity, numbered in the order of their first vertices, and that modularity.
// The limits apply to each level.
func (g *Graph) Louvain(weight string, limits Limits) (communities []int32, modularity float64) {
	l := &louvain{
		Graph: g, links: g.strengths(functions.Both, weight), ties: g.newTally(), units: int32(g.Len()), unitOf: g.ownNumbers(),
		following: perVertex[int32](g, 0), first: perVertex[int32](g, 0), community: perVertex[int32](g, 0),
		strength: perVertex(g, 0.0), gathered: perVertex(g, 0.0),
	}
	for before := int32(none); l.units != before; {
		if before, modularity = l.units, l.begin(); l.whole == 0 {
			break
		}
		for range limits.Rounds {
			if limits.settled(l.move()) {
				break
			}
		}
		l.merge()
	}
	return l.unitOf, modularity
}

// begin makes each unit a community, and returns the modularity of that.
func (l *louvain) begin() float64 {
	fill(l.first, none)
	clear(l.strength)
	inside := 0.0
	for v, unit := range l.unitOf {
		l.heed()
		l.following[v], l.first[unit], l.community[unit] = l.first[unit], int32(v), unit
		for at := l.links.starts[v]; at < l.links.ends[v]; at++ {
			if l.strength[unit] += l.links.weight(at); l.unitOf[l.links.others[at]] == unit {
				inside += l.links.weight(at)
			}
		}
	}
	copy(l.gathered, l.strength)
	if l.whole = total(l.strength); l.whole == 0 {
		return 0
	}
	expected := length(l.strength) / l.whole
	return inside/l.whole - expected*expected
}

// move puts each unit in turn into the community that suits it best, and returns the gain in modularity.
func (l *louvain) move() (gain float64) {
	for unit := range l.units {
		for v := l.first[unit]; v != none; v = l.following[v] {
			l.heed()
			for at := l.links.starts[v]; at < l.links.ends[v]; at++ {
				if other := l.unitOf[l.links.others[at]]; other != unit {
					l.ties.add(l.community[other], l.links.weight(at))
				}
			}
		}
		own, share := l.community[unit], l.strength[unit]/l.whole
		l.gathered[own] -= l.strength[unit]
		worth := func(community int32) float64 { return l.ties.amounts[community] - share*l.gathered[community] }
		best := own
		for _, community := range l.ties.touched {
			if lead := worth(community) - worth(best); lead > 0 || lead == 0 && best != own && community < best {
				best = community
			}
		}
		gain += 2 * (worth(best) - worth(own)) / l.whole
		l.community[unit] = best
		l.gathered[best] += l.strength[unit]
		l.ties.clear()
	}
	return gain
}

// merge makes the communities the next level's units.
func (l *louvain) merge() {
	renamed := l.first
	fill(renamed, none)
	l.units = 0
	for v, unit := range l.unitOf {
		community := l.community[unit]
		if renamed[community] == none {
			renamed[community], l.units = l.units, l.units+1
		}
		l.unitOf[v] = renamed[community]
	}
}
