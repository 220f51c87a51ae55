package exec

import (
	"math"

	"arcadedb/core"
	"arcadedb/core/column"
	"arcadedb/core/index"
	"arcadedb/core/sizes"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// neighbours reads a vertex's edges of some types and direction, which are a list for each bucket and side.
type neighbours struct {
	types     []string
	direction functions.Direction
	loopsOnce bool
	view      *core.View
	cursors   []table.Cursor
	sides     []*index.Spec
	keys      index.Range
	current   int
	lists     table.Lists
	listed    bool // lists are those of the view
	ends      []table.Ends
}

func (a *neighbours) use(view *core.View) {
	if a.view == view {
		return
	}
	buckets, sides := functions.EdgeBuckets(view.Catalog(), a.types), a.direction.Sides()
	a.view, a.cursors, a.sides = view, resize(a.cursors, len(buckets)*len(sides)), a.sides[:0]
	for side := range sides {
		for _, bucket := range buckets {
			if _, edges := view.CountIn(bucket, nil); edges > 0 {
				view.Rows(&a.cursors[len(a.sides)].Rows, bucket)
				a.sides = append(a.sides, &sides[side])
			}
		}
	}
	a.cursors, a.listed = a.cursors[:len(a.sides)], false
}

func (a *neighbours) seek(vertex int64) { a.seekUpTo(vertex, math.MaxInt) }

// seekUpTo is seek, but reports false, and gives up, if the vertex has more than most edges.
func (a *neighbours) seekUpTo(vertex int64, most int) bool {
	a.keys, a.current = index.Exactly(index.Key{Word: vertex}), 0
	for i := 0; i < len(a.cursors) && most >= 0; i++ {
		most -= a.cursors[i].SeekUpTo(a.sides[i], &a.keys, most)
	}
	return most >= 0
}

// all appends a vertex's edges and their far ends, but those that fail a test, which may be nil, for an input row.
func (a *neighbours) all(vertex int64, test *rowTest, row int, edges, others *[]int64) {
	from := len(*edges)
	a.seek(vertex)
	if a.next(math.MaxInt, edges, others) == 0 || test == nil {
		return
	}
	kept := test.passingEdges(row, (*edges)[from:], (*others)[from:])
	*edges, *others = (*edges)[:from+len(kept)], (*others)[:from+len(kept)]
}

// passingEdges moves the edges that pass, and their far ends, to the front. It returns where they were.
func (t *rowTest) passingEdges(row int, edges, others []int64) []int32 {
	var candidates [2]column.Vector
	candidates[0].Adopt(value.Record, edges)
	candidates[1].Adopt(value.Record, others)
	kept := t.passing(row, &candidates[0], &candidates[1])
	for i, at := range kept {
		edges[i], others[i] = edges[at], others[at]
	}
	return kept
}

// skipsLoops says that a loop would be met twice, and must not be. next then needs both of its slices.
func (a *neighbours) skipsLoops() bool { return a.loopsOnce && a.direction == functions.Both }

// next appends up to limit more edges and their far ends. Either slice may be nil. It returns 0 at the end.
func (a *neighbours) next(limit int, edges, others *[]int64) (added int) {
	for a.current < len(a.cursors) && added < limit {
		n := a.cursors[a.current].Next(limit-added, edges, others)
		finished := n < limit-added
		if a.skipsLoops() && a.sides[a.current].ID == index.Incoming {
			n = keepEnds(edges, others, n, a.keys.Lo.Word, false)
		}
		if added += n; finished {
			a.current++
		}
	}
	return added
}

// keepEnds keeps, of the last edges, only those that lead to a vertex, or only the others.
func keepEnds(edges, others *[]int64, last int, vertex int64, to bool) (kept int) {
	from := len(*others) - last
	for i := from; i < from+last; i++ {
		if (*others)[i] == vertex == to {
			(*edges)[from+kept], (*others)[from+kept] = (*edges)[i], (*others)[i]
			kept++
		}
	}
	*edges, *others = (*edges)[:from+kept], (*others)[:from+kept]
	return kept
}

// inBulk returns the same edges, to be read for many vertices at once.
func (a *neighbours) inBulk() *table.Lists {
	if !a.listed {
		a.lists.Reset()
		for i, side := range a.sides {
			a.lists.Add(&a.cursors[i].Rows, side, a.skipsLoops() && side.ID == index.Incoming)
		}
		a.listed = true
	}
	return &a.lists
}

// each reads the edges of some vertices a batch at a time. first is the vertex that the lists' Owners count from.
func (a *neighbours) each(f *frame, vertices []int64, want table.Wanted, fn func(first int, lists *table.Lists)) {
	for first, lists := 0, a.inBulk(); first < len(vertices); {
		located := lists.Locate(vertices[first:min(first+sizes.Batch, len(vertices))], math.MaxInt)
		for at := 0; at < lists.Entries(); at += sizes.Batch {
			if f.checkInterrupt(); lists.Read(at, min(at+sizes.Batch, lists.Entries()), want) > 0 {
				fn(first, lists)
			}
		}
		first += located
	}
}

// eachPassing is each for the edges that pass a test, which may be nil, for an input row. It always gives the far ends.
func (a *neighbours) eachPassing(f *frame, vertices []int64, test *rowTest, row int, wantEdges bool, fn func(first int, lists *table.Lists)) {
	a.each(f, vertices, table.Wanted{Owners: true, Edges: wantEdges || test != nil, Others: true}, func(first int, lists *table.Lists) {
		if test != nil {
			kept := test.passingEdges(row, lists.Edges, lists.Others)
			for i, at := range kept {
				lists.Owners[i] = lists.Owners[at]
			}
			lists.Owners, lists.Edges, lists.Others = lists.Owners[:len(kept)], lists.Edges[:len(kept)], lists.Others[:len(kept)]
		}
		fn(first, lists)
	})
}

// degrees sets sums to the number of each vertex's edges.
func (a *neighbours) degrees(f *frame, sums, vertices []int64) {
	lists := a.inBulk()
	if !lists.IsExact() {
		clear(sums)
		a.each(f, vertices, table.Wanted{Owners: true}, func(first int, lists *table.Lists) {
			for _, owner := range lists.Owners {
				sums[first+int(owner)]++
			}
		})
		return
	}
	for len(vertices) > 0 {
		n := lists.Locate(vertices, math.MaxInt)
		for i, end := range lists.Starts[1:] {
			sums[i] = int64(end - lists.Starts[i])
		}
		sums, vertices = sums[n:], vertices[n:]
	}
}

// allLeadTo reports whether every edge is sure to lead to a vertex that passes a test.
func (a *neighbours) allLeadTo(test *typeTest) bool {
	for i, side := range a.sides {
		a.ends = a.cursors[i].Rows.FarEnds(a.ends[:0], side)
		if !test.holdsForEnds(a.view, a.ends) {
			return false
		}
	}
	return true
}

// ridsOf returns the RID in each of an expression's loaded rows, and 0, which has no edges, for null. It may use a buffer.
func ridsOf(e *expr, n int, buffer *[]int64, mustBe bool) []int64 {
	if v := e.loaded; v != nil && v.Kind.IsRID() && len(v.States) == 0 {
		return v.Words[:n]
	}
	*buffer = resize(*buffer, n)
	for row := range n {
		vertex := e.at(row)
		if (*buffer)[row] = 0; vertex.Kind().IsRID() {
			(*buffer)[row] = vertex.Word()
		} else if mustBe && !vertex.IsNull() {
			functions.Mismatch("a vertex", vertex)
		}
	}
	return *buffer
}
