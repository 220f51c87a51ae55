package algorithms

import (
	"sync/atomic"

	"arcadedb/query/functions"
)

// Triangles returns how many triangles each vertex is in, and what share of the pairs of its neighbours are linked.
// Directions, loops and parallel edges make no difference.
func (g *Graph) Triangles() (counts []int64, clustering []float64) {
	l, degrees := g.sets(functions.Both), perVertex(g, 0)
	g.eachVertex(func(_ int, v int32) {
		l.keep(v, func(at int) bool { return l.others[at] != v })
		degrees[v] = len(l.of(v))
	})
	// Each edge is kept at its end of lesser degree, which finds a triangle once and keeps the lists of hubs short.
	g.eachVertex(func(_ int, v int32) {
		l.keep(v, func(at int) bool {
			u := l.others[at]
			return degrees[u] > degrees[v] || degrees[u] == degrees[v] && u > v
		})
	})
	counts, clustering = perVertex[int64](g, 0), perVertex(g, 0.0)
	tallies := perWorker(g, g.newTally)
	g.eachVertex(func(worker int, v int32) {
		near, found := tallies(worker), 0.0
		for _, u := range l.of(v) {
			near.add(u, 1)
		}
		for _, u := range l.of(v) {
			for _, w := range l.of(u) {
				if near.amounts[w] > 0 {
					near.amounts[u]++
					near.amounts[w]++
					found++
				}
			}
		}
		for _, u := range l.of(v) {
			if shared := int64(near.amounts[u]) - 1; shared > 0 {
				atomic.AddInt64(&counts[u], shared)
			}
		}
		atomic.AddInt64(&counts[v], int64(found))
		near.clear()
	})
	for v, degree := range degrees {
		if degree > 1 {
			clustering[v] = 2 * float64(counts[v]) / float64(degree*(degree-1))
		}
	}
	return counts, clustering
}

// Cores returns for each vertex the greatest k for which it is in a subgraph where all have k edges or more.
// It peels the vertices in order of degree, as Batagelj and Zaversnik do.
func (g *Graph) Cores() []int {
	l, degrees, most := g.lists(functions.Both, ""), perVertex(g, 0), 0
	for v := range degrees {
		degrees[v] = len(l.of(int32(v)))
		most = max(most, degrees[v])
	}
	firsts := allocate[int32](g, most+1) // where in order the vertices of each degree begin
	for _, degree := range degrees {
		firsts[degree]++
	}
	for degree := range most {
		firsts[degree+1] += firsts[degree]
	}
	order, places := perVertex[int32](g, 0), perVertex[int32](g, 0)
	for v, degree := range degrees {
		firsts[degree]--
		order[firsts[degree]], places[v] = int32(v), firsts[degree]
	}
	for _, v := range order {
		g.heed()
		for _, u := range l.of(v) {
			if degree := degrees[u]; degree > degrees[v] {
				first := order[firsts[degree]]
				order[places[u]], order[places[first]] = first, u
				places[u], places[first] = places[first], places[u]
				firsts[degree]++
				degrees[u]--
			}
		}
	}
	return degrees
}
