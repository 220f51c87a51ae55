package exec

import (
	"math"
	"slices"

	"arcadedb/core"
	"arcadedb/core/column"
	"arcadedb/core/index"
	"arcadedb/core/sizes"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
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
	a.cursors = a.cursors[:len(a.sides)]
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
	var candidates [2]column.Vector
	candidates[0].Adopt(value.Record, (*edges)[from:])
	candidates[1].Adopt(value.Record, (*others)[from:])
	kept := test.passing(row, &candidates[0], &candidates[1])
	for i, at := range kept {
		(*edges)[from+i], (*others)[from+i] = (*edges)[from+int(at)], (*others)[from+int(at)]
	}
	*edges, *others = (*edges)[:from+len(kept)], (*others)[:from+len(kept)]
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

// expand gives a row for each edge of each input row's vertex. What it does with one vertex is its step.
type expand struct {
	fanOut
	node         *plan.Expand
	vertex, into *expr
	neighbours   neighbours
	// backwards is the same edges from their other end, and nearer the one of the two that is being read.
	backwards neighbours
	// far finds the far ends by their key, and ends are those that are left of the current row's.
	far            *scan
	keyed, joining bool
	ends           []int64
	nearer         *neighbours
	// step adds some rows for the current vertex, and reports how many and whether there may be more.
	step  func(vertex int64, room int) (added int, more bool)
	begun bool

	edges, others         []int64
	wantEdges, wantOthers *[]int64
	edgesOut, othersOut   column.Vector
	degrees               []int64
	otherTypes            []typeTest
	paths                 pathWalk
}

func (f *frame) newExpand(n *plan.Expand, input operator, wanted plan.Slots) operator {
	o := &expand{node: n, vertex: f.compile(n.Vertex), into: f.compile(n.Into),
		neighbours: neighbours{types: n.Types, direction: n.Direction, loopsOnce: n.LoopsOnce},
		backwards:  neighbours{types: n.Types, direction: n.Direction.Reversed(), loopsOnce: n.LoopsOnce}}
	o.fanOut = fanOut{carrier: f.carry(wanted.Without(n.Edge, n.Other, n.Degree)), input: input}
	if wanted.Has(n.Edge) || o.neighbours.skipsLoops() {
		o.wantEdges = &o.edges
	}
	if wanted.Has(n.Other) || o.neighbours.skipsLoops() || len(n.OtherTypes) > 0 {
		o.wantOthers = &o.others
	}
	for _, name := range n.OtherTypes {
		o.otherTypes = append(o.otherTypes, typeTest{names: []string{name}})
	}
	switch o.step = o.stepEdges; {
	case n.Hops != nil:
		o.step, o.paths.test = o.stepPaths, f.newRowTest(n.Hops.Test, n.Hops.Edge, n.Hops.Vertex)
	case n.Into != nil:
		o.step = o.stepInto
	case n.Far != nil:
		o.step, o.far = o.stepKeyed, f.newScan(n.Far, nil, nil)
		o.wantEdges, o.wantOthers = &o.edges, &o.others
	case n.Degree != 0:
		o.step = o.stepDegree
	}
	return o
}

func (o *expand) open() {
	o.fanOut.open()
	o.begun = false
}

func (o *expand) next() int {
	n := 0
	o.edges, o.others = o.edges[:0], o.others[:0]
	o.paths.lists.Clear()
	for o.degrees = o.degrees[:0]; n == 0; {
		fresh, ok := o.advance()
		if !ok {
			return 0
		} else if fresh {
			for i := 0; o.far != nil && i < len(o.far.hints); i++ {
				o.far.hints[i].load(o.rows)
			}
			o.paths.test.save()
			if o.vertex.load(o.rows); o.into != nil {
				o.into.load(o.rows)
			}
		}
		o.f.checkInterrupt()
		o.neighbours.use(o.f.view)
		for o.row < o.rows && n < sizes.Batch {
			added, more := 0, false
			if vertex := o.vertex.at(o.row); vertex.Kind().IsRID() {
				added, more = o.step(vertex.Word(), sizes.Batch-n)
			} else if !vertex.IsNull() {
				functions.Mismatch("a vertex", vertex)
			}
			o.repeat(added)
			if n, o.begun = n+added, more; !more {
				o.row++
			}
		}
	}
	o.emit()
	o.edgesOut.Adopt(value.Record, o.edges)
	o.othersOut.Adopt(value.Record, o.others)
	o.f.vectors[o.node.Edge], o.f.vectors[o.node.Other] = &o.edgesOut, &o.othersOut
	switch {
	case o.node.Hops != nil:
		o.f.vectors[o.node.Edge] = &o.paths.lists
	case o.node.Degree != 0:
		o.edgesOut.Adopt(value.Int, o.degrees)
		o.f.vectors[o.node.Degree] = &o.edgesOut
	default:
		o.edgesOut.Consecutive = table.Consecutive(o.edges) && column.IsSequence(o.edges)
	}
	return n
}

func (o *expand) stepEdges(vertex int64, room int) (int, bool) {
	if !o.begun {
		o.neighbours.seek(vertex)
	}
	added := o.neighbours.next(room, o.wantEdges, o.wantOthers)
	return added, added == room
}

// stepKeyed follows a vertex's edges, unless the key that their far end must have finds fewer records.
func (o *expand) stepKeyed(vertex int64, room int) (added int, more bool) {
	for most := 64; !o.begun; most *= 8 {
		if o.keyed = false; o.neighbours.seekUpTo(vertex, most) {
			break
		} else if o.keyed = o.findEnds(most / 8); o.keyed {
			o.joining = false
			break
		}
	}
	if !o.keyed {
		added = o.neighbours.next(room, o.wantEdges, o.wantOthers)
		return added, added == room
	} else if len(o.ends) > 0 {
		if added, o.joining = o.join(vertex, value.OfRecord(value.RID(o.ends[0])), room, o.joining); !o.joining {
			o.ends = o.ends[1:]
		}
	}
	return added, len(o.ends) > 0
}

// findEnds reports whether the current row's key has at most so many candidates.
func (o *expand) findEnds(most int) bool {
	far := o.far
	far.row, far.most = o.row, most
	far.begin()
	o.ends = far.work.listed
	return len(far.work.ranges) == 0 && len(o.ends) <= most
}

func (o *expand) stepInto(vertex int64, room int) (int, bool) {
	return o.join(vertex, o.into.at(o.row), room, o.begun)
}

// join looks from whichever end has fewer edges, and finds that out in the time that those take.
func (o *expand) join(vertex int64, into value.Value, room int, begun bool) (added int, more bool) {
	if !into.Kind().IsRID() || len(o.neighbours.cursors) == 0 {
		return 0, false
	}
	for most := 32; !begun; most *= 8 {
		if o.nearer = &o.neighbours; o.nearer.seekUpTo(vertex, most) {
			break
		}
		o.nearer = &o.backwards
		if o.nearer.use(o.f.view); o.nearer.seekUpTo(into.Word(), most) {
			break
		}
	}
	read := o.nearer.next(room, &o.edges, &o.others)
	added = keepEnds(&o.edges, &o.others, read, vertex+into.Word()-o.nearer.keys.Lo.Word, true)
	column.FillSequence(o.others[len(o.others)-added:], into.Word(), 0)
	return added, read == room
}

func (o *expand) stepDegree(vertex int64, _ int) (int, bool) {
	degree := 0
	o.neighbours.seek(vertex)
	for i := 0; o.wantOthers == nil && i < len(o.neighbours.cursors); i++ {
		degree += o.neighbours.cursors[i].Degree()
	}
	for o.wantOthers != nil && o.neighbours.next(sizes.Batch, o.wantEdges, o.wantOthers) > 0 {
		for i := 0; i < len(o.otherTypes) && len(o.others) > 0; i++ {
			if test := &o.otherTypes[i]; !test.holdsForAll(o.f.view, o.others) {
				o.others = slices.DeleteFunc(o.others, func(rid int64) bool { return !test.holds(o.f.view, value.RID(rid)) })
			}
		}
		degree += len(o.others)
		o.edges, o.others = o.edges[:0], o.others[:0]
	}
	if degree == 0 {
		return 0, false
	}
	o.degrees = append(o.degrees, int64(degree))
	return 1, false
}
