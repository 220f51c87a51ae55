package exec

import (
	"slices"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/plan"
)

// start is where every pipeline begins. It gives the one row, or the rows, that the frame already holds, and then those
// that more puts there.
type start struct {
	rows int
	more func() int
	// given counts the calls of next, and is -1 at the end.
	given int
}

func (o *start) open() { o.given = 0 }

func (o *start) next() (n int) {
	switch {
	case o.given == 0:
		n = o.rows
	case o.given > 0 && o.more != nil:
		n = o.more()
	}
	if o.given++; n == 0 {
		o.given = -1
	}
	return n
}

// inner is a plan that runs for some rows of another.
type inner struct {
	operator
	start *start
	// outer has the slots that it reads of those rows.
	outer carrier
	// row, if not 0, is the slot that numbers them.
	row     plan.Slot
	numbers column.Vector
	one     [1]int32
}

// newInner builds a plan of whose rows some slots are read. origin is that of the outer rows, or 0 to go without.
func (f *frame) newInner(n plan.Node, wanted plan.Slots, row, origin plan.Slot) *inner {
	defer func(outer, own plan.Slot) { f.outerOrigin, f.origin = outer, own }(f.outerOrigin, f.origin)
	in := &inner{start: &start{rows: 1}, outer: f.carry(plan.Needs(n, wanted).With(origin)), row: row}
	f.nextStart, f.outerOrigin = in.start, origin
	in.operator = f.build(n, wanted.With(row))
	return in
}

// openOn starts the plan on the n rows that the frame holds.
func (in *inner) openOn(n int) {
	if in.start.rows = n; in.row != 0 {
		column.FillSequence(in.numbers.Reset(value.Int, n), 0, 1)
		in.outer.f.vectors[in.row] = &in.numbers
	}
	in.open()
}

// openAt starts the plan on one row of those that outer has saved.
func (in *inner) openAt(row int) {
	in.one[0] = int32(row)
	in.outer.take(in.one[:])
	in.openOn(1)
}

func (in *inner) drain() {
	for in.next() > 0 {
		in.outer.f.checkInterrupt()
	}
}

// together reports whether an Apply's plan can take all the n rows that the frame holds at once.
type together struct {
	node    *plan.Apply
	catalog *catalog.Catalog
	apart   bool
}

func (t *together) can(in *inner, n int) bool {
	if t.node.Row == 0 || n == 1 && t.node.Join != plan.Once {
		return false
	}
	f := in.outer.f
	if len(t.node.Apart) > 0 && t.catalog != f.Tx.Catalog() {
		t.catalog = f.Tx.Catalog()
		t.apart = !slices.ContainsFunc(t.node.Apart, func(pair [2][]string) bool { return overlap(t.catalog, pair[0], pair[1]) })
	}
	return (t.apart || len(t.node.Apart) == 0) && !slices.ContainsFunc(t.node.Plain, func(slot plan.Slot) bool {
		v := f.vectors[slot]
		return in.outer.slots.Has(slot) && (v.Kind.IsRID() || v.Kind == column.Mixed && slices.ContainsFunc(v.Values, hasRecord))
	})
}

// overlap reports whether any type has a name of each list.
func overlap(c *catalog.Catalog, a, b []string) bool {
	family := func(names []string) (ids []catalog.TypeID) {
		for _, name := range names {
			if t := c.FindAs(name, catalog.Vertex); t != nil {
				ids = append(ids, t.Family...)
			}
			if t := c.FindAs(name, catalog.Edge); t != nil {
				ids = append(ids, t.Family...)
			}
		}
		return ids
	}
	others := family(b)
	return slices.ContainsFunc(family(a), func(id catalog.TypeID) bool { return slices.Contains(others, id) })
}

func hasRecord(v value.Value) bool {
	return v.Kind().IsRID() || slices.ContainsFunc(v.Elements(), hasRecord) ||
		slices.ContainsFunc(v.Map(), func(e value.Entry) bool { return hasRecord(e.Value) })
}

// apply gives the rows of its inner plan, which it runs for a batch of input rows where it can, and else for each.
type apply struct {
	fanOut
	together
	inner     *inner
	writes    bool
	inputView *core.View
	found     buffer
	// The run is for the input rows from row up to end, if that is more. Those before unmatched have given a row.
	end, unmatched int
}

func (f *frame) newApply(n *plan.Apply, input operator, wanted plan.Slots) operator {
	if n.Join == plan.Once {
		return f.newEach(n, input, wanted)
	}
	passed := wanted.Without(plan.Defines(n.Plan)...)
	own := wanted.Without(passed...)
	o := &apply{fanOut: fanOut{carrier: f.carry(passed), input: input}, together: together{node: n},
		inner: f.newInner(n.Plan, own, n.Row, f.origin), writes: plan.Writes(n.Plan), found: newBuffer(own)}
	if o.writes {
		return f.newBarrier(o, wanted, writer{})
	}
	return o
}

func (o *apply) open() {
	o.fanOut.open()
	o.end, o.inputView = 0, nil
}

func (o *apply) next() int {
	for o.found.clear(); o.found.rows == 0; {
		if o.inputView != nil && o.row == o.rows {
			o.f.view = o.inputView
		}
		fresh, ok := o.advance()
		if !ok {
			return 0
		} else if fresh {
			o.beginBatch()
		}
		for o.row < o.rows && o.found.rows < sizes.Batch {
			o.step()
		}
	}
	o.emit()
	for i, slot := range o.found.slots {
		o.f.vectors[slot] = &o.found.vectors[i]
	}
	return o.found.rows
}

func (o *apply) beginBatch() {
	o.inner.outer.save()
	if o.end, o.unmatched = 0, 0; o.writes {
		o.inputView = o.f.view
	}
	if o.can(o.inner, o.rows) {
		o.catchUp()
		o.inner.openOn(o.rows)
		o.end = o.rows
	}
}

func (o *apply) catchUp() {
	if o.writes {
		o.f.view = o.f.Tx.View()
	}
}

func (o *apply) step() {
	if o.row >= o.end {
		o.catchUp()
		o.inner.openAt(o.row)
		o.end = o.row + 1
	}
	n := o.inner.next()
	switch {
	case n == 0:
		o.padUpTo(o.end)
		o.row = o.end
	case o.end == o.row+1:
		o.found.add(o.f, n)
		o.repeat(n)
		o.unmatched = o.end
	default:
		from := 0
		for i, number := range o.f.vectors[o.inner.row].Words[:n] {
			if int(number) > o.unmatched && o.node.Join == plan.Optional {
				o.found.addRange(o.f, from, i)
				o.padUpTo(int(number))
				from = i
			}
			o.parents, o.unmatched = append(o.parents, int32(number)), int(number)+1
		}
		o.found.addRange(o.f, from, n)
	}
}

// padUpTo gives a row of nulls for each input row before one that has not had a row, if the join is optional.
func (o *apply) padUpTo(row int) {
	if n := row - o.unmatched; n > 0 && o.node.Join == plan.Optional {
		for i := range o.found.vectors {
			o.found.vectors[i].AppendMissing(column.IsNull, n)
		}
		for o.found.rows += n; o.unmatched < row; o.unmatched++ {
			o.parents = append(o.parents, int32(o.unmatched))
		}
	}
	o.unmatched = row
}

// each runs its inner plan for what that writes. Where it can, that is one run for all the input.
type each struct {
	together
	*barrier
	inner     *inner
	inputView *core.View
	waiting   int // the rows that inner.outer has saved, and that have not been run
}

func (f *frame) newEach(n *plan.Apply, input operator, wanted plan.Slots) operator {
	o := &each{together: together{node: n}, barrier: f.newBarrier(input, wanted, writer{}), inner: f.newInner(n.Plan, nil, 0, f.origin)}
	o.consume = o.runAll
	return o.barrier
}

func (o *each) load() {
	running := o.f.view
	o.f.view = o.inputView
	if o.waiting = o.input.next(); o.waiting > 0 {
		o.keep(o.waiting)
		o.inner.outer.save()
	}
	o.inputView, o.f.view = o.f.view, running
}

func (o *each) runAll() {
	more := func() int {
		if o.load(); o.waiting == 0 || !o.can(o.inner, o.waiting) {
			return 0
		}
		return o.waiting
	}
	o.inputView = o.f.view
	for o.load(); o.waiting > 0; {
		if o.inner.outer.restore(); o.can(o.inner, o.waiting) {
			o.f.view, o.inner.start.more = o.f.Tx.View(), more
			o.inner.openOn(o.waiting)
			o.inner.drain()
			continue
		}
		o.inner.start.more = nil
		for row := range o.waiting {
			o.f.view = o.f.Tx.View()
			o.inner.openAt(row)
			o.inner.drain()
		}
		o.load()
	}
	o.inputView = nil
}

// union gives the rows of each branch in turn.
type union struct {
	outer    carrier
	branches []operator
	current  int
}

func (f *frame) newUnion(n *plan.Union, wanted plan.Slots) operator {
	o := &union{outer: f.carry(plan.Needs(n, wanted))}
	for _, branch := range n.Branches {
		o.branches = append(o.branches, f.newInner(branch, wanted, 0, 0))
	}
	if plan.Writes(n) { // or a LIMIT could stop it before a branch that writes
		return f.newBarrier(o, wanted, writer{})
	}
	return o
}

func (o *union) open() {
	o.outer.save()
	o.current = 0
	o.branches[0].open()
}

func (o *union) next() int {
	for o.current < len(o.branches) {
		if n := o.branches[o.current].next(); n > 0 {
			return n
		} else if o.current++; o.current < len(o.branches) {
			o.outer.restore()
			o.branches[o.current].open()
		}
	}
	return 0
}
