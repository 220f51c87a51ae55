package algorithms

import (
	"cmp"
	"slices"
	"sync/atomic"

	"arcadedb/query/functions"
)

// forest is disjoint sets that threads may join at once. A parent is never greater than its child, so a set's root is
// its least vertex whatever the order of the joins.
type forest []int32

func (f forest) root(v int32) int32 {
	for {
		parent := atomic.LoadInt32(&f[v])
		above := atomic.LoadInt32(&f[parent])
		if above == parent {
			return parent
		}
		atomic.StoreInt32(&f[v], above)
		v = above
	}
}

// join reports whether the two were apart.
func (f forest) join(a, b int32) bool {
	for {
		if a, b = f.root(a), f.root(b); a == b {
			return false
		} else if atomic.CompareAndSwapInt32(&f[max(a, b)], max(a, b), min(a, b)) {
			return true
		}
	}
}

// WeakComponents numbers the sets of vertices that edges join, in the order of their first vertices.
func (g *Graph) WeakComponents() []int32 {
	sets := forest(g.ownNumbers())
	g.eachEdge(func(sources, targets []int64) {
		for i, source := range sources {
			a, b := g.number(source), g.number(targets[i])
			if a != none && b != none && atomic.LoadInt32(&sets[a]) != atomic.LoadInt32(&sets[b]) {
				sets.join(a, b)
			}
		}
	})
	count := int32(0)
	for v, parent := range sets {
		if int(parent) == v {
			sets[v], count = count, count+1
		} else {
			sets[v] = sets[parent]
		}
	}
	return sets
}

// StrongComponents numbers the sets of vertices that all reach each other, so that no edge leads to a lower number.
// It is Kosaraju's algorithm.
func (g *Graph) StrongComponents() []int32 {
	finished, components := g.finishingOrder(), perVertex[int32](g, none)
	in, waiting, count := g.lists(functions.In, ""), allocate[int32](g, g.Len()), int32(0)
	for _, root := range slices.Backward(finished) {
		if components[root] != none {
			continue
		}
		components[root], waiting = count, append(waiting[:0], root)
		for i := 0; i < len(waiting); i++ {
			g.heed()
			for _, u := range in.of(waiting[i]) {
				if components[u] == none {
					components[u], waiting = count, append(waiting, u)
				}
			}
		}
		count++
	}
	return components
}

// finishingOrder lists the vertices as a depth-first search leaves them.
func (g *Graph) finishingOrder() []int32 {
	finished := allocate[int32](g, g.Len())[:0]
	defer g.borrowing()()
	out, seen, path := g.lists(functions.Out, ""), perVertex(g, false), allocate[int32](g, g.Len())[:0]
	for root := range int32(g.Len()) {
		if !seen[root] {
			seen[root], path = true, append(path, root)
		}
		for len(path) > 0 {
			v := path[len(path)-1]
			if out.starts[v] == out.ends[v] {
				g.heed()
				finished, path = append(finished, v), path[:len(path)-1]
				continue
			}
			u := out.others[out.starts[v]]
			if out.starts[v]++; !seen[u] {
				seen[u], path = true, append(path, u)
			}
		}
	}
	return finished
}

// InCycle reports for each vertex whether a path leads from it back to it.
func (g *Graph) InCycle() []bool {
	components, out, inCycle := g.StrongComponents(), g.lists(functions.Out, ""), perVertex(g, false)
	g.eachVertex(func(_ int, v int32) {
		inCycle[v] = slices.ContainsFunc(out.of(v), func(u int32) bool { return components[u] == components[v] })
	})
	return inCycle
}

// TopologicalOrder gives each vertex a place after all that lead to it, or -1 if it is in or behind a cycle.
func (g *Graph) TopologicalOrder() []int32 {
	out, unmet, places := g.lists(functions.Out, ""), perVertex(g, 0), perVertex[int32](g, none)
	for v := range int32(g.Len()) {
		for _, u := range out.of(v) {
			unmet[u]++
		}
	}
	ready := slices.DeleteFunc(g.ownNumbers(), func(v int32) bool { return unmet[v] > 0 })
	for i := 0; i < len(ready); i++ {
		g.heed()
		places[ready[i]] = int32(i)
		for _, u := range out.of(ready[i]) {
			if unmet[u]--; unmet[u] == 0 {
				ready = append(ready, u)
			}
		}
	}
	return places
}

// Pair is two vertices, and a number that is said of them.
type Pair struct {
	From, To int32
	Value    float64
}

// SpanningForest returns the lightest edges that keep each weak component whole, lightest first, and their weight.
func (g *Graph) SpanningForest(weight string) (kept []Pair, sum float64) {
	out := g.lists(functions.Out, weight)
	edges := allocate[Pair](g, len(out.others))[:0]
	for v := range int32(g.Len()) {
		for i, u := range out.of(v) {
			edges = append(edges, Pair{v, u, out.weight(out.starts[v] + i)})
		}
	}
	slices.SortFunc(edges, func(a, b Pair) int {
		g.heed()
		return cmp.Or(cmp.Compare(a.Value, b.Value), cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	})
	sets, kept := forest(g.ownNumbers()), edges[:0]
	for _, edge := range edges {
		if sets.join(edge.From, edge.To) {
			kept, sum = append(kept, edge), sum+edge.Value
		}
	}
	return kept, sum
}
