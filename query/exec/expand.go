package exec

import (
	"math"

	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/query/plan"
)

// expand gives a row for each edge of each input row's vertex. It takes a batch in bulk, or else a step for each vertex.
type expand struct {
	fanOut
	feed           feed
	node           *plan.Expand
	vertex, into   *expr
	vertices, rids []int64 // of the input rows, and a buffer for them
	neighbours     neighbours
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
	// bulk, which is one of the next two or nil, adds some rows for the current batch, and reports how many.
	bulk, listAll, joinAll func() int
	located, entry         int // the rows that the lists are of, and the next to read of their entries
	want                   table.Wanted

	edges, others       []int64
	edgesOut, othersOut column.Vector
	pairs               pairs
	paths               pathWalk
	reach               reach
}

func (f *frame) newExpand(n *plan.Expand, input operator, wanted plan.Slots) operator {
	o := &expand{node: n, vertex: f.compile(n.Vertex), into: f.compile(n.Into),
		neighbours: neighbours{types: n.Types, direction: n.Direction, loopsOnce: n.LoopsOnce},
		backwards:  neighbours{types: n.Types, direction: n.Direction.Reversed(), loopsOnce: n.LoopsOnce}}
	o.feed = feed{operator: input, f: f, own: newBuffer(plan.NeedsOfInput(n, wanted))}
	o.fanOut, f.expansions[n] = fanOut{carrier: f.carry(wanted.Without(n.Edge, n.Other)), input: &o.feed}, o
	o.want = table.Wanted{Owners: len(o.slots) > 0, Edges: wanted.Has(n.Edge), Others: wanted.Has(n.Other)}
	switch o.listAll, o.joinAll = o.nextEdges, o.nextPairs; {
	case n.Hops != nil:
		if o.step, o.paths.test = o.stepPaths, f.newRowTest(n.Hops.Test, n.Hops.Edge, n.Hops.Vertex); n.EndsOnce {
			o.step = o.stepReach
		}
	case n.Into != nil:
		o.step = o.stepInto
	case n.Far != nil:
		o.step, o.far = o.stepKeyed, f.newScan(n.Far, nil, nil)
	}
	return o
}

func (o *expand) open() {
	o.fanOut.open()
	o.begun = false
}

func (o *expand) next() int {
	n := 0
	o.paths.lists.Clear()
	for n == 0 {
		fresh, ok := o.advance()
		if !ok {
			return 0
		} else if fresh {
			o.beginBatch()
		}
		o.f.checkInterrupt()
		if o.edges, o.others = o.edges[:0], o.others[:0]; o.bulk != nil {
			n = o.bulk()
		}
		for o.bulk == nil && o.row < o.rows && n < sizes.Batch {
			added, more := 0, false
			if vertex := o.vertices[o.row]; vertex != 0 {
				added, more = o.step(vertex, sizes.Batch-n)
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
	o.edgesOut.Consecutive = o.want.Edges && table.Consecutive(o.edges) && column.IsSequence(o.edges)
	if o.f.vectors[o.node.Edge], o.f.vectors[o.node.Other] = &o.edgesOut, &o.othersOut; o.node.Hops != nil {
		o.f.vectors[o.node.Edge] = &o.paths.lists
	}
	return n
}

func (o *expand) beginBatch() {
	for i := 0; o.far != nil && i < len(o.far.hints); i++ {
		o.far.hints[i].load(o.rows)
	}
	o.paths.test.save()
	if o.vertex.load(o.rows); o.into != nil {
		o.into.load(o.rows)
	}
	o.neighbours.use(o.f.view)
	o.vertices = ridsOf(o.vertex, o.rows, &o.rids, true)
	o.bulk = o.chooseBulk()
}

// chooseBulk returns the way to take a new input batch as a whole, or nil if a step for each row is better.
func (o *expand) chooseBulk() func() int {
	const fewRows, fewEdges = 8, 64
	switch o.located, o.entry = 0, 0; {
	case o.step == nil:
	case o.node.Hops != nil || o.rows < fewRows:
		return nil
	case o.into != nil:
		if o.pairs.begin(o) {
			return o.joinAll
		}
		return nil
	default:
		lists := o.neighbours.inBulk()
		if o.located = lists.Locate(o.vertices, fewEdges); o.located < o.rows || lists.Entries() > fewEdges*o.rows {
			return nil
		}
	}
	return o.listAll
}

// nextEdges gives the next of all the edges of the rows from the current one on.
func (o *expand) nextEdges() int {
	lists := o.neighbours.inBulk()
	if o.located == 0 {
		o.located, o.entry = lists.Locate(o.vertices[o.row:], math.MaxInt), 0
	}
	end := min(o.entry+sizes.Batch, lists.Entries())
	n := lists.Read(o.entry, end, o.want)
	o.edges, o.others, o.parents, lists.Edges, lists.Others, lists.Owners = lists.Edges, lists.Others, lists.Owners, o.edges, o.others, o.parents
	for i := 0; o.row > 0 && i < len(o.parents); i++ {
		o.parents[i] += int32(o.row)
	}
	if o.entry = end; end == lists.Entries() {
		o.row, o.located = o.row+o.located, 0
	}
	return n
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
		added = o.neighbours.next(room, &o.edges, &o.others)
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
