package algorithms

import (
	"slices"

	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// reserveEntry is called before a map of some size takes in another vertex.
func (g *Graph) reserveEntry(size int) {
	const entryBytes = 64
	if size%stretch == 0 {
		g.reserve(stretch * entryBytes)
	}
}

// far appends the far end of each of a vertex's edges.
func (g *Graph) far(dst []int64, vertex int64, d functions.Direction) []int64 {
	g.heed()
	g.local.read(g, vertex, d, false, func() { dst = append(grow(g, dst, len(g.local.others)), g.local.others...) })
	return dst
}

// grow makes room for n more items.
func grow[T any](g *Graph, items []T, n int) []T {
	if len(items)+n <= cap(items) {
		return items
	}
	return append(allocate[T](g, 2*len(items)+n)[:0], items...)
}

// Visit is a vertex that a traversal has come to.
type Visit struct {
	Vertex value.RID
	Depth  int64
}

// Traverse returns a function that gives, one at a time, the other vertices that are reached from one, up to a depth.
func (g *Graph) Traverse(start value.RID, d functions.Direction, maxDepth int64, depthFirst bool) func() (Visit, bool) {
	var waiting []Visit
	var others []int64
	last, seen := Visit{Vertex: start}, map[value.RID]bool{}
	// mark reports whether a vertex is new.
	mark := func(v Visit) bool {
		if seen[v.Vertex] {
			return false
		}
		g.reserveEntry(len(seen))
		seen[v.Vertex] = true
		return true
	}
	mark(last)
	return func() (Visit, bool) {
		if others = others[:0]; last.Depth < maxDepth {
			others = g.far(others, int64(last.Vertex), d)
		}
		if depthFirst {
			slices.Reverse(others)
		}
		for _, other := range others {
			if next := (Visit{value.RID(other), last.Depth + 1}); depthFirst || mark(next) {
				waiting = append(grow(g, waiting, 1), next)
			}
		}
		for len(waiting) > 0 {
			if !depthFirst {
				last, waiting = waiting[0], waiting[1:]
				return last, true
			} else if last, waiting = waiting[len(waiting)-1], waiting[:len(waiting)-1]; mark(last) {
				return last, true
			}
		}
		return Visit{}, false
	}
}
