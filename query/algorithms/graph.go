// Package algorithms holds the graph algorithms. They read a view's adjacency runs and edge columns.
//
// Invariants:
//  1. Those of the whole graph number the vertices in the order of their RIDs, and give a slice by that number.
//     Those that start from a vertex read only what they reach.
//  2. Work is cut into pieces, and floats are added, in a way that does not depend on the number of threads.
//  3. What grows with the graph is reserved from the budget until the Graph is closed.
package algorithms

import (
	"context"
	"math"
	"slices"
	"sync/atomic"
	"unsafe"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/memory"
	"arcadedb/core/sizes"
	"arcadedb/core/table"
	"arcadedb/core/task"
	"arcadedb/core/value"
)

// Graph is all the vertices of a view, and the edges of some buckets.
type Graph struct {
	ctx      context.Context
	view     *core.View
	budget   *memory.Budget
	threads  int
	edges    []table.Rows
	size     int64 // the number of edges
	reserved atomic.Int64

	rids    []int64
	numbers [][]int32 // by bucket and position; nil until the vertices are numbered
	local   reader
}

// none is the number of no vertex.
const none = -1

// Open returns a graph, of which nothing is read yet. It must be closed.
func Open(ctx context.Context, db *core.DB, view *core.View, edgeBuckets []int32) *Graph {
	g := &Graph{ctx: ctx, view: view, budget: db.Budget(), threads: db.Threads()}
	for _, bucket := range edgeBuckets {
		if _, edges := view.CountIn(bucket, nil); edges > 0 {
			g.size += edges
			g.edges = append(g.edges, *view.Rows(new(table.Rows), bucket))
		}
	}
	return g
}

// Close gives back the memory of all results.
func (g *Graph) Close() { g.budget.Release(g.reserved.Swap(0)) }

func (g *Graph) reserve(bytes int) {
	g.budget.Reserve(int64(bytes), "a graph algorithm")
	g.reserved.Add(int64(bytes))
}

// borrowing returns a function that gives back all that was reserved in between.
func (g *Graph) borrowing() (giveBack func()) {
	before := g.reserved.Load()
	return func() { g.budget.Release(g.reserved.Swap(before) - before) }
}

func allocate[T any](g *Graph, n int) []T {
	var item T
	g.reserve(n * int(unsafe.Sizeof(item)))
	return make([]T, n)
}

// perVertex returns an item for each vertex.
func perVertex[T any](g *Graph, item T) []T {
	items := allocate[T](g, g.Len())
	fill(items, item)
	return items
}

func fill[T any](items []T, item T) {
	for i := range items {
		items[i] = item
	}
}

// ownNumbers returns the number of each vertex.
func (g *Graph) ownNumbers() []int32 {
	numbers := allocate[int32](g, g.Len())
	for v := range numbers {
		numbers[v] = int32(v)
	}
	return numbers
}

func (g *Graph) heed() { fault.Check(g.ctx.Err()) }

// Len returns the number of vertices.
func (g *Graph) Len() int {
	if g.numbers == nil {
		g.numberVertices()
	}
	return len(g.rids)
}

// RID returns that of a vertex.
func (g *Graph) RID(v int32) value.RID { return value.RID(g.rids[v]) }

func (g *Graph) vertexBuckets() (buckets []int32, total int64) {
	for t := range g.view.Catalog().Types() {
		if t.Kind == catalog.Vertex {
			buckets = append(buckets, t.Buckets...)
		}
	}
	slices.Sort(buckets)
	buckets = slices.Compact(buckets)
	for _, bucket := range buckets {
		_, vertices := g.view.CountIn(bucket, nil)
		total += vertices
	}
	return buckets, total
}

func (g *Graph) numberVertices() {
	buckets, total := g.vertexBuckets()
	if total > math.MaxInt32 {
		fault.Raise(fault.Unsupported, "a graph algorithm takes at most %d vertices, not %d", math.MaxInt32, total)
	}
	g.rids, g.numbers = allocate[int64](g, int(total))[:0], [][]int32{}
	for _, bucket := range buckets {
		first, rows := len(g.rids), g.view.Rows(new(table.Rows), bucket)
		from, to := rows.Span()
		rows.Each(from, to, func(rids []int64) {
			g.heed()
			g.rids = append(g.rids, rids...)
		})
		if first == len(g.rids) {
			continue
		}
		numbers := allocate[int32](g, int(g.rids[len(g.rids)-1]-from)+1)
		fill(numbers, none)
		for v := first; v < len(g.rids); v++ {
			numbers[g.rids[v]-from] = int32(v)
		}
		g.numbers = append(append(g.numbers, make([][]int32, int(bucket)-len(g.numbers))...), numbers)
	}
}

func (g *Graph) number(rid int64) int32 {
	if bucket := uint(value.RID(rid).Bucket()); bucket < uint(len(g.numbers)) {
		if numbers, at := g.numbers[bucket], uint(rid&value.MaxPosition); at < uint(len(numbers)) {
			return numbers[at]
		}
	}
	return none
}

// stretch is how many vertices make one piece of work. It is small, since hubs tend to lie together.
const stretch = 128

func (g *Graph) stretches() int { return (g.Len() + stretch - 1) / stretch }

// eachStretch calls fn for all vertices, a stretch at a time, in parallel.
func (g *Graph) eachStretch(fn func(worker int, from, to int32)) {
	task.Each(g.threads, g.stretches(), func(worker, i int) {
		g.heed()
		fn(worker, int32(i*stretch), int32(min((i+1)*stretch, len(g.rids))))
	})
}

// eachVertex is eachStretch for work that may be long for one vertex.
func (g *Graph) eachVertex(fn func(worker int, v int32)) {
	g.eachStretch(func(worker int, from, to int32) {
		for v := from; v < to; v++ {
			g.heed()
			fn(worker, v)
		}
	})
}

// perWorker returns a function that gives each worker its own state, made when it is first wanted.
func perWorker[T any](g *Graph, create func() *T) func(worker int) *T {
	states := make([]*T, g.threads)
	return func(worker int) *T {
		if states[worker] == nil {
			states[worker] = create()
		}
		return states[worker]
	}
}

// eachEdge calls fn with the RIDs of the two ends of all edges, a batch at a time, in parallel.
func (g *Graph) eachEdge(fn func(sources, targets []int64)) {
	ends := perWorker(g, func() *[2]column.Vector { return new([2]column.Vector) })
	for i := range g.edges {
		rows := &g.edges[i]
		from, to := rows.Span()
		task.Each(g.threads, int((to-from+sizes.GroupRows-1)/sizes.GroupRows), func(worker, group int) {
			g.heed()
			first, ends := from+int64(group)*sizes.GroupRows, ends(worker)
			rows.Each(first, first+sizes.GroupRows, func(rids []int64) {
				for side, name := range [...]value.Name{value.OutColumn, value.InColumn} {
					ends[side].Clear()
					rows.Gather(&ends[side], rids, table.Consecutive(rids), name)
				}
				fn(ends[0].Words, ends[1].Words)
			})
		})
	}
}
