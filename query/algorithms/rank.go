package algorithms

import (
	"math"
	"slices"

	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// Limits end an iteration: after some rounds, or once a round changes less than the tolerance.
type Limits struct {
	Rounds    int64
	Tolerance float64
}

// Walk describes the random walk of a PageRank.
type Walk struct {
	Limits
	Damping   float64
	Direction functions.Direction
	Weight    string
	// Home, if not nil, is the vertex that the walk starts from and jumps to. Otherwise that is any.
	Home *value.RID
	// Article adds the mean degree to each vertex's, which makes it ArticleRank.
	Article bool
}

// PageRank returns the share of its time that a walk spends at each vertex. From a dead end it jumps.
func (g *Graph) PageRank(w Walk) []float64 {
	in := g.strengths(w.Direction.Reversed(), w.Weight)
	parts := g.partsOfRank(in, w)
	ranks, shares := perVertex(g, 0.0), perVertex(g, 0.0)
	home, anywhere := int32(none), 1/float64(g.Len())
	if w.Home != nil {
		home, anywhere = g.number(int64(*w.Home)), 0
		ranks[home] = 1
	} else {
		fill(ranks, anywhere)
	}
	fromSources, sourceRank := g.foldSources(in, parts, home), anywhere
	changes, shortcut := allocate[float64](g, g.stretches()), g.newShortcut(w)
	for range w.Rounds {
		stuck := 0.0
		for v, rank := range ranks {
			if shares[v] = rank * parts[v]; parts[v] == 0 {
				stuck += rank
			}
		}
		jumping := 1 - w.Damping + w.Damping*stuck
		g.eachStretch(func(_ int, from, to int32) {
			change, toEach, bySources := 0.0, jumping*anywhere, w.Damping*sourceRank
			for v := from; v < to; v++ {
				rank := toEach + bySources*fromSources[v]
				if in.starts[v] < in.ends[v] {
					rank += w.Damping * in.sum(v, shares)
				}
				if v == home {
					rank += jumping
				}
				if moved := math.Abs(rank - ranks[v]); moved > change {
					change = moved
				}
				ranks[v] = rank
			}
			changes[from/stretch] = change
		})
		if sourceRank = jumping * anywhere; w.settled(largest(changes)) {
			break
		}
		shortcut.try(ranks, &sourceRank, largest(changes))
	}
	return ranks
}

// shortcut is Haveliwala's power extrapolation. In a graph that is bipartite or in pieces, the slowest part of the
// error shrinks by exactly the square of the damping in two rounds. Once that is all that is left, it can be solved for.
type shortcut struct {
	shrink float64
	rounds int
	past   [2]struct {
		ranks              []float64
		sourceRank, change float64
	}
}

// newShortcut returns nil unless the walk is sure to settle very closely, so that how it got there does not show.
func (g *Graph) newShortcut(w Walk) *shortcut {
	if w.Tolerance > 1e-8 || math.Pow(w.Damping, float64(w.Rounds)) >= w.Tolerance {
		return nil
	}
	s := &shortcut{shrink: w.Damping * w.Damping}
	s.past[0].ranks, s.past[1].ranks = perVertex(g, 0.0), perVertex(g, 0.0)
	return s
}

func (s *shortcut) try(ranks []float64, sourceRank *float64, change float64) {
	if s == nil {
		return
	}
	old := &s.past[s.rounds%2]
	if s.rounds++; s.rounds <= 2 || math.Abs(change/old.change-s.shrink) > (1-s.shrink)/100 {
		copy(old.ranks, ranks)
		old.sourceRank, old.change = *sourceRank, change
		return
	}
	limit := func(now, before float64) float64 { return max(0, (now-s.shrink*before)/(1-s.shrink)) }
	for v, rank := range ranks {
		ranks[v] = limit(rank, old.ranks[v])
	}
	*sourceRank, s.rounds = limit(*sourceRank, old.sourceRank), 0
}

// partsOfRank returns how much of each vertex's rank leaves by an edge of weight 1, which is 0 at a dead end.
func (g *Graph) partsOfRank(in *lists, w Walk) []float64 {
	parts, added := perVertex(g, 0.0), 0.0
	if in.weights == nil {
		for v, degree := range g.Degrees(w.Direction) {
			parts[v] = float64(degree)
		}
	}
	for at, weight := range in.weights { // unused room weighs nothing
		parts[in.others[at]] += weight
	}
	if w.Article {
		added = total(parts) / float64(len(parts))
	}
	for v, leaving := range parts {
		if leaving > 0 {
			parts[v] = 1 / (leaving + added)
		}
	}
	return parts
}

// foldSources takes out of the lists the vertices that nothing leads to. They all have one rank, so what they give a
// vertex is that times a constant, which it returns. Where users rate items, that leaves the rounds no edge to read.
func (g *Graph) foldSources(in *lists, parts []float64, home int32) []float64 {
	folded, ofSources := perVertex(g, 0.0), perVertex(g, 0.0)
	for v, part := range parts {
		if int32(v) != home && in.starts[v] == in.ends[v] {
			ofSources[v] = part
		}
	}
	if largest(ofSources) > 0 {
		g.eachVertex(func(_ int, v int32) {
			if folded[v] = in.sum(v, ofSources); folded[v] > 0 {
				in.keep(v, func(at int) bool { return ofSources[in.others[at]] == 0 })
			}
		})
	}
	return folded
}

func total(values []float64) (sum float64) {
	for _, x := range values {
		sum += x
	}
	return sum
}

func largest(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return slices.Max(values)
}

func length(values []float64) (sum float64) {
	for _, x := range values {
		sum += x * x
	}
	return math.Sqrt(sum)
}

func divide(values []float64, by float64) {
	for i := 0; by > 0 && i < len(values); i++ {
		values[i] /= by
	}
}

// spread sets each vertex's value in dst to the sum of its neighbours' in src.
func (g *Graph) spread(dst []float64, l *lists, src []float64) {
	g.heed()
	g.eachStretch(func(_ int, from, to int32) {
		for v := from; v < to; v++ {
			dst[v] = l.sum(v, src)
		}
	})
}

// replace copies src to dst, and returns the largest change.
func replace(dst, src []float64) (change float64) {
	for i, x := range src {
		change, dst[i] = max(change, math.Abs(x-dst[i])), x
	}
	return change
}

func (l Limits) settled(change float64) bool { return change < l.Tolerance || change == 0 }

// Eigenvector returns scores in proportion to the sum of the neighbours'. The greatest is 1.
func (g *Graph) Eigenvector(d functions.Direction, limits Limits) []float64 {
	l, scores, next := g.lists(d, ""), perVertex(g, 1.0), perVertex(g, 0.0)
	for range limits.Rounds {
		g.spread(next, l, scores)
		if divide(next, largest(next)); limits.settled(replace(scores, next)) {
			break
		}
	}
	return scores
}

// Katz counts the walks that end at each vertex, each times alpha to the power of its length. The greatest score is 1.
func (g *Graph) Katz(alpha float64, limits Limits) []float64 {
	in, scores, next := g.lists(functions.In, ""), perVertex(g, 1.0), perVertex(g, 0.0)
	for range limits.Rounds {
		g.spread(next, in, scores)
		for v, sum := range next {
			next[v] = alpha*sum + 1
		}
		// With too large an alpha the scores grow without end, but their proportions settle.
		if !(largest(next) <= math.MaxFloat64) || limits.settled(replace(scores, next)) {
			break
		}
	}
	divide(scores, largest(scores))
	return scores
}

// HITS returns how well each vertex points to authorities, and is pointed to by hubs. Both vectors have length 1.
func (g *Graph) HITS(limits Limits) (hubs, authorities []float64) {
	out, in, next := g.lists(functions.Out, ""), g.lists(functions.In, ""), perVertex(g, 0.0)
	hubs, authorities = perVertex(g, 1.0), perVertex(g, 1.0)
	step := func(dst []float64, l *lists, src []float64) float64 {
		g.spread(next, l, src)
		divide(next, length(next))
		return replace(dst, next)
	}
	for range limits.Rounds {
		if limits.settled(max(step(authorities, in, hubs), step(hubs, out, authorities))) {
			break
		}
	}
	return hubs, authorities
}
