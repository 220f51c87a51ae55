package exec

import (
	"cmp"
	"math"
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// step is a plan.Step, which runs for many records at once.
type step struct {
	*inner
	next *expr
}

func (f *frame) newStep(s plan.Step, row plan.Slot) step {
	defer func(origin plan.Slot) { f.origin = origin }(f.origin)
	in := f.newInner(s.Plan, plan.Uses(s.Next), row, 0)
	f.origin = 0
	return step{in, f.compile(s.Next)}
}

// take runs the step on the frame's n rows, and calls fn with each record that it leads to and the row that it is from.
func (s step) take(n int, fn func(row int32, record int64)) {
	s.openOn(n)
	for n := s.inner.next(); n > 0; n = s.inner.next() {
		records, rows := s.next.eval(n), s.outer.f.vectors[s.row].Words
		for i := range n {
			if records.Kind == value.Record && len(records.States) == 0 || records.At(i).Kind() == value.Record {
				fn(int32(rows[i]), records.At(i).Word())
			}
		}
	}
}

// depthBound evaluates a plan.Recursion's Most.
func depthBound(most *expr, row int) int64 {
	if most == nil {
		return math.MaxInt64
	}
	depth, whole := most.at(row).AsInt()
	if !whole || depth < 0 {
		fault.Raise(fault.Query, "the greatest depth must be a whole number that is not negative, but is %s", most.at(row).Quoted())
	}
	return depth
}

// ridSet is a set of RIDs, as pages of bits.
type ridSet struct {
	pages  map[int64]*ridPage
	last   *ridPage
	lastAt int64
}

type ridPage [64]uint64

// add reports whether the RID is new.
func (s *ridSet) add(rid int64) bool {
	if at := rid >> 12; s.last == nil || s.lastAt != at {
		if s.last, s.lastAt = s.pages[at], at; s.last == nil {
			s.last = new(ridPage)
			s.pages[at] = s.last
		}
	}
	word, bit := &s.last[rid>>6&63], uint64(1)<<(rid&63)
	fresh := *word&bit == 0
	*word |= bit
	return fresh
}

func (s *ridSet) remove(rid int64) { s.pages[rid>>12][rid>>6&63] &^= 1 << (rid & 63) }

// arrival is a record that a traversal has reached, from the visit numbered parent, or from -1.
type arrival struct {
	record        int64
	parent, depth int32
}

// traverse numbers the records as it reaches them, breadth first, a batch at a time. So each is reached by a shortest
// way, and a bound on the depth loses none. Depth first, it gives the same tree from the top down.
// Where nothing bounds the depth it need not build the tree first, and reaches them depth first too.
type traverse struct {
	fanOut
	node   *plan.Traverse
	roots  step
	steps  []step
	most   *expr
	while  *rowTest
	lazy   bool
	wanted plan.Slots

	begun         bool
	bound         int64
	seen          ridSet
	visits, found []arrival
	// The visits before expanded have their children among them, and those before given are given, if breadth first.
	expanded, given int
	// pending has the visits still to give, if depth first, with the next on top. children has where each's begin.
	pending, children, chosen []int32
	// ahead has the neighbours of some pending visits, read with a sibling's.
	ahead   map[int32][]arrival
	vectors [3]column.Vector
	memory  reservation
}

func (f *frame) newTraverse(n *plan.Traverse, input operator, wanted plan.Slots) operator {
	o := &traverse{node: n, most: f.compile(n.Most), while: f.newRowTest(n.While, n.Record, n.Depth, n.Path), roots: f.newStep(n.Roots, 0),
		wanted: wanted.With(plan.Uses(n.While)...)}
	o.fanOut = fanOut{carrier: f.carry(wanted.Without(n.Record, n.Depth, n.Path)), input: input}
	for _, s := range n.Steps {
		o.steps = append(o.steps, f.newStep(s, n.Row))
		last := o.steps[len(o.steps)-1]
		last.outer = f.carry(last.outer.slots.Without(n.Record))
	}
	o.lazy = !n.BreadthFirst && n.Most == nil && !plan.Uses(n.While).Has(n.Depth) && !plan.Uses(n.While).Has(n.Path)
	return o
}

func (o *traverse) open() {
	o.fanOut.open()
	o.begun = false
}

func (o *traverse) next() int {
	defer blame(o.node.At)
	for o.chosen = o.chosen[:0]; len(o.chosen) == 0; {
		if fresh, ok := o.advance(); !ok {
			return 0
		} else if fresh {
			o.beginBatch()
		}
		if !o.begun {
			o.begin()
		}
		if o.node.BreadthFirst {
			o.chooseByLevel()
		} else {
			o.chooseFromTop()
		}
		if o.repeat(len(o.chosen)); len(o.chosen) == 0 {
			o.row, o.begun = o.row+1, false
		}
	}
	o.emit()
	o.found = o.found[:0]
	for _, at := range o.chosen {
		o.found = append(o.found, o.visits[at])
	}
	o.show(o.found)
	return len(o.chosen)
}

func (o *traverse) beginBatch() {
	o.while.save()
	o.roots.outer.save()
	for _, s := range o.steps {
		s.outer.save()
	}
	if o.most != nil {
		o.most.load(o.rows)
	}
}

func (o *traverse) begin() {
	o.begun, o.bound, o.seen, o.ahead = true, depthBound(o.most, o.row), ridSet{pages: map[int64]*ridPage{}}, map[int32][]arrival{}
	o.visits, o.pending, o.children, o.expanded, o.given = o.visits[:0], o.pending[:0], o.children[:0], 0, 0
	o.roots.openAt(o.row)
	for n := o.roots.inner.next(); n > 0; n = o.roots.inner.next() {
		o.found = o.found[:0]
		for records, i := o.roots.next.eval(n), 0; i < n; i++ {
			if !records.IsNull(i) {
				o.found = append(o.found, arrival{record: int64(functions.RIDOf(records.At(i))), parent: -1})
			}
		}
		o.reach(o.found)
	}
	if !o.node.BreadthFirst {
		o.push(0, len(o.visits))
	}
}

// reach adds the candidates that are new and pass the test. It overwrites them.
func (o *traverse) reach(candidates []arrival) {
	candidates = slices.DeleteFunc(candidates, func(v arrival) bool { return !o.seen.add(v.record) })
	if o.while == nil {
		o.visits = append(o.visits, candidates...)
	}
	for ; o.while != nil && len(candidates) > 0; candidates = candidates[min(len(candidates), sizes.Batch):] {
		batch := candidates[:min(len(candidates), sizes.Batch)]
		o.show(batch)
		passing := o.while.passing(o.row, &o.vectors[0], &o.vectors[1], &o.vectors[2])
		for i, v := range batch {
			if len(passing) > 0 && int(passing[0]) == i {
				o.visits, passing = append(o.visits, v), passing[1:]
			} else {
				o.seen.remove(v.record) // it may pass when it is reached another way
			}
		}
	}
	o.f.cover(&o.memory, 48*len(o.visits)+600*len(o.seen.pages), "a traversal")
}

// show puts some visits in the frame.
func (o *traverse) show(visits []arrival) {
	records, depths, paths := o.vectors[0].Reset(value.Record, len(visits)), o.vectors[1].Reset(value.Int, len(visits)), &o.vectors[2]
	paths.Clear()
	for i, v := range visits {
		records[i], depths[i] = v.record, int64(v.depth)
	}
	for i, bytes := 0, 0; o.wanted.Has(o.node.Path) && i < len(visits); i++ {
		bytes += 24 * int(visits[i].depth)
		o.f.cover(&o.memory, 48*len(o.visits)+bytes, "the paths of a traversal")
		path := make([]value.Value, visits[i].depth+1)
		for v := visits[i]; ; v = o.visits[v.parent] {
			if path[v.depth] = value.OfLink(value.RID(v.record)); v.depth == 0 {
				break
			}
		}
		paths.Append(value.OfList(path))
	}
	o.f.vectors[o.node.Record], o.f.vectors[o.node.Depth], o.f.vectors[o.node.Path] = &o.vectors[0], &o.vectors[1], paths
}

// neighbours returns where the steps lead from some visits, in the order of those.
func (o *traverse) neighbours(of []int32) []arrival {
	o.f.checkInterrupt()
	o.found = o.found[:0]
	for _, s := range o.steps {
		o.parents = extended(o.parents[:0], len(of), int32(o.row))
		s.outer.take(o.parents)
		records := o.vectors[0].Reset(value.Record, len(of))
		for i, at := range of {
			records[i] = o.visits[at].record
		}
		o.f.vectors[o.node.Record] = &o.vectors[0]
		s.take(len(of), func(row int32, record int64) {
			o.found = append(o.found, arrival{record, of[row], o.visits[of[row]].depth + 1})
		})
		o.f.cover(&o.memory, 48*(len(o.visits)+len(o.found)), "a traversal")
	}
	if o.parents = o.parents[:0]; len(o.steps) > 1 {
		slices.SortStableFunc(o.found, func(a, b arrival) int { return cmp.Compare(a.parent, b.parent) })
	}
	return o.found
}

// grow expands the next batch of visits, and reports whether there was any.
func (o *traverse) grow() bool {
	var batch []int32
	for ; o.expanded < len(o.visits) && len(batch) < sizes.Batch && int64(o.visits[o.expanded].depth) < o.bound; o.expanded++ {
		batch = append(batch, int32(o.expanded))
	}
	if len(batch) > 0 {
		o.reach(o.neighbours(batch))
	}
	return len(batch) > 0
}

func (o *traverse) chooseByLevel() {
	for o.given == len(o.visits) && o.grow() {
		continue
	}
	for ; o.given < len(o.visits) && len(o.chosen) < sizes.Batch; o.given++ {
		o.chosen = append(o.chosen, int32(o.given))
	}
}

func (o *traverse) push(from, to int) {
	for at := to - 1; at >= from; at-- {
		o.pending = append(o.pending, int32(at))
	}
}

func (o *traverse) chooseFromTop() {
	if !o.lazy && len(o.children) == 0 {
		o.buildTree()
	}
	// Batches start small, so that a LIMIT stops a large traversal early.
	for room := min(o.given+16, sizes.Batch); len(o.pending) > 0 && len(o.chosen) < room; o.given++ {
		top := len(o.pending) - 1
		at := o.pending[top]
		if o.chosen = append(o.chosen, at); o.lazy {
			from, candidates := len(o.visits), o.neighboursOfTop()
			o.pending = o.pending[:top]
			o.reach(candidates)
			o.push(from, len(o.visits))
		} else {
			o.pending = o.pending[:top]
			o.push(int(o.children[at]), int(o.children[at+1]))
		}
	}
}

func (o *traverse) buildTree() {
	for o.grow() {
		continue
	}
	for at, v := range o.visits {
		for len(o.children) <= int(v.parent) {
			o.children = append(o.children, int32(at))
		}
	}
	o.children = extended(o.children, len(o.visits)+1, int32(len(o.visits)))
}

// neighboursOfTop also reads those of the few visits beneath the top, whose turn will come.
func (o *traverse) neighboursOfTop() []arrival {
	const together, mostKept = 16, 1 << 12
	top := len(o.pending) - 1
	if known, ok := o.ahead[o.pending[top]]; ok {
		delete(o.ahead, o.pending[top])
		return known
	}
	from := top
	for ; from > max(top-together, 0) && len(o.ahead) < mostKept && o.pending[from-1] == o.pending[from]+1; from-- {
		if _, known := o.ahead[o.pending[from-1]]; known {
			break
		}
	}
	if from == top {
		return o.neighbours(o.pending[top:])
	}
	batch := slices.Clone(o.pending[from:])
	slices.Reverse(batch)
	found := slices.Clone(o.neighbours(batch))
	for _, at := range slices.Backward(batch[1:]) {
		cut, _ := slices.BinarySearchFunc(found, at, func(v arrival, at int32) int { return cmp.Compare(v.parent, at) })
		o.ahead[at], found = found[cut:], found[:cut:cut]
	}
	return found
}
