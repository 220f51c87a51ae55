package algorithms

import (
	"cmp"
	"math"
	"slices"

	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// Match is a vertex, and how it scores against another.
type Match struct {
	Vertex value.RID
	Score  float64
}

// neighbours returns those of a vertex in order, and each once. It overwrites buffer.
func (g *Graph) neighbours(buffer []int64, vertex int64, d functions.Direction) []int64 {
	buffer = g.far(buffer[:0], vertex, d)
	slices.Sort(buffer)
	return slices.Compact(buffer)
}

// sharing scores the vertices that have a neighbour in common with one, in order. Each such neighbour adds its worth,
// which follows from how many vertices have it. It also returns how many neighbours the one has.
func (g *Graph) sharing(vertex value.RID, d functions.Direction, worth func(sharers float64) float64) (matches []Match, own int) {
	var sharers []int64
	near, places := g.neighbours(nil, int64(vertex), d), map[int64]int{}
	for _, shared := range near {
		sharers = g.neighbours(sharers, shared, d.Reversed())
		added := worth(float64(len(sharers)))
		for _, other := range sharers {
			if at, known := places[other]; known {
				matches[at].Score += added
			} else if other != int64(vertex) {
				g.reserveEntry(len(places))
				places[other], matches = len(matches), append(grow(g, matches, 1), Match{value.RID(other), added})
			}
		}
	}
	slices.SortFunc(matches, func(a, b Match) int { return cmp.Compare(a.Vertex, b.Vertex) })
	return matches, len(near)
}

func bestFirst(matches []Match) []Match {
	slices.SortFunc(matches, func(a, b Match) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Vertex, b.Vertex)) })
	return matches
}

func one(float64) float64 { return 1 }

func jaccard(shared float64, a, b int) float64 { return shared / (float64(a+b) - shared) }

// Jaccard scores vertices by the neighbours that they share with one, over those that either has.
func (g *Graph) Jaccard(vertex value.RID, d functions.Direction) []Match {
	var theirs []int64
	matches, own := g.sharing(vertex, d, one)
	for i, match := range matches {
		theirs = g.neighbours(theirs, int64(match.Vertex), d)
		matches[i].Score = jaccard(match.Score, own, len(theirs))
	}
	return matches
}

// CommonNeighbours scores vertices by the neighbours that they share with one, best first.
func (g *Graph) CommonNeighbours(vertex value.RID, d functions.Direction) []Match {
	matches, _ := g.sharing(vertex, d, one)
	return bestFirst(matches)
}

// AdamicAdar is CommonNeighbours where one that n vertices share counts 1/ln n.
func (g *Graph) AdamicAdar(vertex value.RID, d functions.Direction) []Match {
	matches, _ := g.sharing(vertex, d, func(n float64) float64 { return 1 / math.Log(n) })
	return bestFirst(matches)
}

// ResourceAllocation is CommonNeighbours where one that n vertices share counts 1/n.
func (g *Graph) ResourceAllocation(vertex value.RID, d functions.Direction) []Match {
	matches, _ := g.sharing(vertex, d, func(n float64) float64 { return 1 / n })
	return bestFirst(matches)
}

// PreferentialAttachment scores vertices by their degree times that of one, best first. It leaves out scores of 0.
func (g *Graph) PreferentialAttachment(vertex value.RID, d functions.Direction) []Match {
	degrees, matches := g.Degrees(d), allocate[Match](g, g.Len())[:0]
	own := g.number(int64(vertex))
	for v, degree := range degrees {
		if score := float64(degree) * float64(degrees[own]); score > 0 && int32(v) != own {
			matches = append(matches, Match{g.RID(int32(v)), score})
		}
	}
	return bestFirst(matches)
}

// TotalNeighbours counts the vertices that are a neighbour of either of two.
func (g *Graph) TotalNeighbours(a, b value.RID, d functions.Direction) int {
	all := g.far(g.far(nil, int64(a), d), int64(b), d)
	slices.Sort(all)
	return len(slices.Compact(all))
}

// Nearest pairs each vertex with the k others of the highest Jaccard score, of those that share a neighbour with it.
func (g *Graph) Nearest(k int, d functions.Direction) []Pair {
	near := g.sets(d)
	back := near
	if d != functions.Both {
		back = g.sets(d.Reversed())
	}
	nearest, tallies := perVertex[[]Pair](g, nil), perWorker(g, g.newTally)
	g.eachVertex(func(worker int, v int32) {
		t := tallies(worker)
		defer t.clear()
		for _, shared := range near.of(v) {
			for _, u := range back.of(shared) {
				if u != v {
					t.add(u, 1)
				}
			}
		}
		for _, u := range t.touched {
			t.amounts[u] = jaccard(t.amounts[u], len(near.of(v)), len(near.of(u)))
		}
		nearest[v] = allocate[Pair](g, min(k, len(t.touched)))
		for i, u := range t.best(k) {
			nearest[v][i] = Pair{v, u, t.amounts[u]}
		}
	})
	count := 0
	for _, pairs := range nearest {
		count += len(pairs)
	}
	all := allocate[Pair](g, count)[:0]
	for _, pairs := range nearest {
		all = append(all, pairs...)
	}
	return all
}

// best returns up to k vertices of the greatest amounts, in that order. Most are turned away by one comparison.
func (t *tally) best(k int) []int32 {
	order := func(a, b int32) int { return cmp.Or(cmp.Compare(t.amounts[b], t.amounts[a]), cmp.Compare(a, b)) }
	all, kept, bar := t.touched, 0, 0.0
	for i, v := range all {
		if t.amounts[v] < bar {
			continue
		}
		if all[i], all[kept], kept = all[kept], v, kept+1; kept/2 > k {
			slices.SortFunc(all[:kept], order)
			kept, bar = k, t.amounts[all[k]]
		}
	}
	slices.SortFunc(all[:kept], order)
	return all[:min(k, kept)]
}
