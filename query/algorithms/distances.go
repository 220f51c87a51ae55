package algorithms

import (
	"slices"

	"arcadedb/core/task"
	"arcadedb/query/functions"
)

// search is a breadth-first search that can be run from one vertex after another.
type search struct {
	depths []int32
	order  []int32 // the vertices reached, nearest first
}

func (g *Graph) newSearch() *search {
	return &search{depths: perVertex[int32](g, none), order: allocate[int32](g, g.Len())[:0]}
}

func (s *search) run(l *lists, source int32) {
	for _, v := range s.order {
		s.depths[v] = none
	}
	depths, order := s.depths, append(s.order[:0], source)
	depths[source] = 0
	for i := 0; i < len(order); i++ {
		next := depths[order[i]] + 1
		for _, u := range l.of(order[i]) {
			if depths[u] == none {
				depths[u], order = next, append(order, u)
			}
		}
	}
	s.order = order
}

// Reach sums up the distances, in edges, from a vertex to the others that it reaches.
type Reach struct {
	Vertices, Farthest int32
	Sum, SumOfInverses float64
}

// Reaches returns that of each vertex.
func (g *Graph) Reaches(d functions.Direction) []Reach {
	l, reaches, searches := g.lists(d, ""), perVertex(g, Reach{}), perWorker(g, g.newSearch)
	g.eachVertex(func(worker int, v int32) {
		s, r := searches(worker), &reaches[v]
		s.run(l, v)
		for _, u := range s.order[1:] {
			depth := s.depths[u]
			*r = Reach{r.Vertices + 1, depth, r.Sum + float64(depth), r.SumOfInverses + 1/float64(depth)}
		}
	})
	return reaches
}

// lanes is how many sums the sources of Betweenness are dealt into. It is fixed so that rounding is.
const lanes = 16

// Betweenness returns for each vertex the sum, over all pairs of others, of its share of their shortest paths.
// Edges are followed forwards, and parallel ones are one. It is Brandes's algorithm.
func (g *Graph) Betweenness() []float64 {
	out, sums := g.sets(functions.Out), [lanes][]float64{}
	for lane := range sums {
		sums[lane] = perVertex(g, 0.0)
	}
	counters := perWorker(g, func() *pathCounter { return &pathCounter{g.newSearch(), perVertex(g, 0.0), perVertex(g, 0.0)} })
	task.Each(g.threads, lanes, func(worker, lane int) {
		for source := lane; source < g.Len(); source += lanes {
			g.heed()
			counters(worker).credit(sums[lane], out, int32(source))
		}
	})
	for _, sum := range sums[1:] {
		for v, x := range sum {
			sums[0][v] += x
		}
	}
	return sums[0]
}

type pathCounter struct {
	*search
	paths []float64 // how many shortest ones lead to a vertex
	worth []float64 // what one of them earns the vertices that it passes
}

// credit adds to scores what the vertices earn on the paths from one source.
func (c *pathCounter) credit(scores []float64, out *lists, source int32) {
	c.run(out, source)
	c.paths[source] = 1
	for _, v := range c.order {
		for _, u := range out.of(v) {
			if c.depths[u] > c.depths[v] {
				c.paths[u] += c.paths[v]
			}
		}
	}
	for _, v := range slices.Backward(c.order[1:]) {
		onward := 0.0
		for _, u := range out.of(v) {
			if c.depths[u] > c.depths[v] {
				onward += c.worth[u]
			}
		}
		scores[v] += c.paths[v] * onward
		c.worth[v], c.paths[v] = 1/c.paths[v]+onward, 0
	}
	c.paths[source] = 0
}
