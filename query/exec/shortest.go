package exec

import (
	"slices"

	"arcadedb/core"
	"arcadedb/core/column"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// shortest searches breadth first from both ends, a level at a time from the side that has less to do. A side is kept
// for as long as the rows have the same vertex there, so that paths from one vertex to many cost about one search.
type shortest struct {
	*unwind
	node    *plan.Shortest
	sides   [2]side
	test    *rowTest
	accept  *rowTest
	view    *core.View
	epoch   uint64
	edges   []int64
	others  []int64
	level   []int64 // the vertices that a side is going on from
	path    []int64 // its edges
	results []value.Value
	bytes   int
	memory  reservation
}

// side is what a search has reached from one end.
type side struct {
	neighbours
	root     int64
	reuses   int
	reached  wordTable // of each vertex, its place in visits
	visits   []visit
	steps    []stepBack
	frontier int // where the last level begins in visits
}

type visit struct {
	vertex       int64
	depth, steps int32 // steps is the last way to it, from 1
}

type stepBack struct {
	edge        int64
	from, other int32 // the visit that it comes from, and the way before this one
}

func (f *frame) newShortest(n *plan.Shortest, input operator, wanted plan.Slots) operator {
	o := &shortest{unwind: f.unwinding(input, n.Edges, wanted, n.Source, n.Target), node: n,
		test: f.newRowTest(n.Hops.Test, n.Hops.Edge, n.Hops.Vertex), accept: f.newRowTest(n.Accept, n.Edges)}
	o.sides[0].neighbours = neighbours{types: n.Types, direction: n.Direction, loopsOnce: true}
	o.sides[1].neighbours = neighbours{types: n.Types, direction: n.Direction.Reversed(), loopsOnce: true}
	o.begin, o.tests = o.search, []*rowTest{o.test, o.accept}
	return o
}

func (s *side) restart(root int64, keep bool) {
	if s.reuses++; keep && s.root == root {
		return
	}
	s.root, s.reuses, s.frontier, s.steps, s.visits = root, 1, 0, s.steps[:0], append(s.visits[:0], visit{vertex: root})
	s.reached.reset()
	s.reached.add(root, 0)
}

func (s *side) depth() int { return int(s.visits[len(s.visits)-1].depth) }

func (s *side) exhausted() bool { return s.frontier == len(s.visits) }

func (o *shortest) search() {
	source, target, hops := o.args[0].at(o.row), o.args[1].at(o.row), &o.node.Hops
	if o.items, o.results, o.bytes = nil, o.results[:0], 0; source.IsNull() || target.IsNull() {
		return
	}
	cycle := source.Word() == target.Word() && hops.Least > 0
	if cycle && (!o.node.Cycles || hops.Mode == plan.Acyclic) {
		return
	}
	keep := o.view == o.f.view && o.epoch == o.f.epoch && (o.test == nil || len(o.test.outer.slots) == 0)
	o.view = nil // until the sides are whole again, in case of an error
	for i, end := range [...]value.Value{source, target} {
		o.sides[i].use(o.f.view)
		o.sides[i].restart(end.Word(), keep)
	}
	meetings, length := o.meet()
	for i := 0; i < len(meetings) && length >= hops.Least && o.within(length) && !o.satisfied(); i++ {
		o.path = resize(o.path, length)
		forward, backward := o.sides[0].reached.find(meetings[i]), o.sides[1].reached.find(meetings[i])
		o.trace(0, forward, func() { o.trace(1, backward, o.offer) })
	}
	if len(meetings) > 0 && len(o.results) == 0 && (!cycle || o.mayReturn()) {
		o.searchLonger(length)
	}
	o.items, o.view, o.epoch = o.results, o.f.view, o.f.epoch
}

func (o *shortest) within(length int) bool { return o.node.Hops.Most < 0 || length <= o.node.Hops.Most }

func (o *shortest) satisfied() bool { return !o.node.All && len(o.results) > 0 }

// meet returns vertices of which each shortest path has exactly one, and the length of those paths.
func (o *shortest) meet() (meetings []int64, length int) {
	a, b := &o.sides[0], &o.sides[1]
	if b.depth() > a.depth() {
		a, b = b, a
	}
	if b.depth() > 0 { // both were kept, and may overlap anywhere
		b.restart(b.root, false)
	}
	if at := a.reached.find(b.root); at >= 0 {
		return []int64{b.root}, int(a.visits[at].depth)
	}
	for len(meetings) == 0 && !a.exhausted() && !b.exhausted() && o.within(a.depth()+b.depth()+1) {
		if (len(b.visits)-b.frontier)*a.reuses < (len(a.visits)-a.frontier)*b.reuses {
			a, b = b, a
		}
		o.deepen(a)
		for _, v := range a.visits[a.frontier:] {
			if b.reached.find(v.vertex) >= 0 {
				meetings = append(meetings, v.vertex)
			}
		}
	}
	return meetings, a.depth() + b.depth()
}

// deepen adds a level to a side.
func (o *shortest) deepen(s *side) {
	from, end, depth := s.frontier, len(s.visits), int32(s.depth()+1)
	o.level = o.level[:0]
	for _, v := range s.visits[from:] {
		o.level = append(o.level, v.vertex)
	}
	s.eachPassing(o.f, o.level, o.test, o.row, true, func(first int, lists *table.Lists) {
		for i, other := range lists.Others {
			id := s.reached.find(other)
			if id < 0 {
				id, s.visits = int32(len(s.visits)), append(s.visits, visit{vertex: other, depth: depth})
				s.reached.add(other, id)
			} else if s.visits[id].depth != depth || !o.node.All && o.accept == nil {
				continue
			}
			s.steps = append(s.steps, stepBack{lists.Edges[i], int32(from+first) + lists.Owners[i], s.visits[id].steps})
			s.visits[id].steps = int32(len(s.steps))
		}
		o.f.cover(&o.memory, o.size(), "finding a shortest path")
	})
	s.frontier = end
}

func (o *shortest) size() int {
	return o.bytes + 64*(len(o.sides[0].visits)+len(o.sides[1].visits)) + 32*(len(o.sides[0].steps)+len(o.sides[1].steps))
}

// trace fills in a side's part of the path in each way from a visit back to its root, and calls then for each.
func (o *shortest) trace(which int, at int32, then func()) {
	s := &o.sides[which]
	v := s.visits[at]
	if v.depth == 0 {
		then()
	}
	for step := v.steps; step != 0 && !o.satisfied(); step = s.steps[step-1].other {
		o.path[[...]int{int(v.depth) - 1, len(o.path) - int(v.depth)}[which]] = s.steps[step-1].edge
		o.trace(which, s.steps[step-1].from, then)
	}
}

func (o *shortest) offer() {
	o.f.checkInterrupt()
	list := recordList(o.path)
	if o.accept != nil {
		var lists column.Vector
		if lists.Append(list); len(o.accept.passing(o.row, &lists)) == 0 {
			return
		}
	}
	o.results, o.bytes = append(o.results, list), o.bytes+24*(len(o.path)+2)
	o.f.cover(&o.memory, o.size(), "listing shortest paths")
}

// mayReturn is false if the only way back to the source is over the edge that left it, which distances do not show.
func (o *shortest) mayReturn() bool {
	if o.node.Direction != functions.Both || o.node.Hops.Mode == plan.Walk {
		return true
	}
	root := o.sides[0].root
	queue, firstEdge := []int64{root}, map[int64]int64{}
	for at := 0; at < len(queue); at++ {
		o.f.checkInterrupt()
		o.f.cover(&o.memory, o.size()+64*len(queue), "finding a shortest path")
		o.edges, o.others = o.edges[:0], o.others[:0]
		o.sides[0].all(queue[at], o.test, o.row, &o.edges, &o.others)
		for i, other := range o.others {
			first := firstEdge[queue[at]]
			if at == 0 {
				first = o.edges[i]
			}
			known, seen := firstEdge[other]
			if other == root && (at == 0 || o.edges[i] != first) || seen && known != first {
				return true
			} else if !seen && other != root {
				queue, firstEdge[other] = append(queue, other), first
			}
		}
	}
	return false
}

// searchLonger tries all paths of each greater length in turn, guided by the distances to the target.
func (o *shortest) searchLonger(shortest int) {
	backward := &o.sides[1]
	for length, cut := max(shortest+1, o.node.Hops.Least), true; cut && o.within(length) && len(o.results) == 0; length++ {
		for backward.depth() < length && !backward.exhausted() {
			o.deepen(backward)
		}
		o.path = o.path[:0]
		cut = o.extend([]int64{o.sides[0].root}, length)
	}
}

// extend follows the path on from the last of its vertices. It reports whether a longer one might have gone further.
func (o *shortest) extend(vertices []int64, left int) (cut bool) {
	backward, mode, vertex := &o.sides[1], o.node.Hops.Mode, vertices[len(vertices)-1]
	if at := backward.reached.find(vertex); at < 0 || int(backward.visits[at].depth) > left {
		return at >= 0 || !backward.exhausted()
	} else if left == 0 {
		o.offer()
		return true
	}
	o.f.checkInterrupt()
	var edges, others []int64
	mayClose := mode == plan.Simple && left == 1
	o.sides[0].all(vertex, o.test, o.row, &edges, &others)
	for i := 0; i < len(edges) && !o.satisfied(); i++ {
		if mode == plan.Walk || !slices.Contains(o.path, edges[i]) && (mode == plan.Trail || !slices.Contains(vertices, others[i]) || mayClose && others[i] == vertices[0]) {
			o.path = append(o.path, edges[i])
			cut = o.extend(append(vertices, others[i]), left-1) || cut
			o.path = o.path[:len(o.path)-1]
		}
	}
	return cut
}
