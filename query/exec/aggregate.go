package exec

import (
	"cmp"
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/task"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// aggregation groups its input. Each thread takes one stretch of the scan, and their groups are merged in that
// order, so the result is what one thread would give.
type aggregation struct {
	node     *plan.Aggregation
	pipeline *pipeline // nil if the input cannot be split
	partials []*partial
	outer    carrier // in a subquery, the outer row's slots that are wanted above
	zeros    []int32
	done     bool
	at       int
	out      []column.Vector
}

// partial is one thread's share of an aggregation.
type partial struct {
	worker
	keys         []*expr
	keyVectors   []*column.Vector
	arguments    []*argument
	accumulators []accumulator
	table        groupTable
	sizes        *counts // the rows of each group, if anything counts
	memory       reservation
}

// argument is an expression that one or more aggregates take.
type argument struct {
	source       *plan.Expr
	expr         *expr // nil for count(*)
	accumulators []accumulator
	nulls        []*countOf
	rows         []int32
	present      column.Vector
	groups       groups
	ends         []int32
}

func (f *frame) newAggregation(n *plan.Aggregation, wanted plan.Slots) operator {
	_, defined := n.Parts()
	needs := plan.NeedsOfInput(n, nil)
	o := &aggregation{node: n, pipeline: pipelineOf(n.Node, needs), outer: f.carry(wanted.Without(defined...))}
	o.out = make([]column.Vector, len(defined))
	if o.pipeline != nil {
		o.addPartial(o.pipeline.newWorker(f))
	} else {
		o.addPartial(worker{f: f, rows: f.build(n.Node, needs)})
	}
	return o
}

func (o *aggregation) addPartial(w worker) {
	p := &partial{worker: w, keyVectors: make([]*column.Vector, len(o.node.Keys))}
	for _, key := range o.node.Keys {
		p.keys = append(p.keys, w.f.compile(key.Expr))
	}
	for _, item := range o.node.Aggregates {
		var source *plan.Expr
		if len(item.Expr.Args) > 0 {
			source = item.Expr.Args[0]
		}
		at := slices.IndexFunc(p.arguments, func(a *argument) bool {
			return a.source == source || a.source != nil && source != nil && a.source.Same(source)
		})
		if at < 0 {
			at, p.arguments = len(p.arguments), append(p.arguments, &argument{source: source, expr: w.f.compile(source)})
		}
		if item.Expr.Aggregate == functions.Count && !item.Expr.Distinct {
			p.sizes = cmp.Or(p.sizes, &counts{})
			count := &countOf{rows: p.sizes}
			p.accumulators, p.arguments[at].nulls = append(p.accumulators, count), append(p.arguments[at].nulls, count)
			continue
		}
		a := newAccumulator(item.Expr)
		p.accumulators, p.arguments[at].accumulators = append(p.accumulators, a), append(p.arguments[at].accumulators, a)
	}
	o.partials = append(o.partials, p)
}

func (o *aggregation) open() {
	o.partials[0].rows.open()
	o.outer.save()
	o.done, o.at = false, 0
}

func (o *aggregation) next() int {
	p := o.partials[0]
	if !o.done {
		o.consume()
		o.done = true
	}
	lo, hi := o.at, min(o.at+sizes.Batch, p.table.count)
	if o.at = hi; lo == hi {
		return 0
	}
	for i, key := range o.node.Keys {
		o.out[i].Clear()
		o.out[i].AppendRange(&p.table.keys[i], lo, hi)
		o.out[i].DropEmptyStates()
		p.f.vectors[key.Slot] = &o.out[i]
	}
	for i, item := range o.node.Aggregates {
		out := &o.out[len(o.node.Keys)+i]
		out.Clear()
		p.accumulators[i].results(out, lo, hi)
		p.f.vectors[item.Slot] = out
	}
	if len(o.outer.slots) > 0 {
		o.zeros = extended(o.zeros, hi-lo, 0)
		o.outer.take(o.zeros)
	}
	return hi - lo
}

func (o *aggregation) consume() {
	first := o.partials[0]
	threads := first.f.Tx.DB().Threads()
	var pieces []work
	if o.pipeline != nil && threads > 1 {
		pieces = first.source.split(o.pipeline.heavy)
	}
	unique := o.uniqueKey(first.f.view.Catalog())
	if pieces == nil {
		first.consume(unique)
		return
	}
	threads = min(threads, len(pieces))
	for len(o.partials) < threads {
		o.addPartial(o.pipeline.newWorker(first.f.newFrame()))
	}
	for i, p := range o.partials[:threads] {
		if i > 0 {
			p.rows.open()
		}
		p.source.assign(first.source, pieces[i*len(pieces)/threads:(i+1)*len(pieces)/threads])
	}
	task.Each(threads, threads, func(_, i int) { o.partials[i].consume(unique) })
	for _, p := range o.partials[1:threads] {
		first.merge(p)
	}
	o.partials = o.partials[:1]
}

// uniqueKey returns the plan's unique key if its index still stands, and otherwise -1.
func (o *aggregation) uniqueKey(c *catalog.Catalog) int {
	if ix := o.node.Unique; ix != nil {
		if t := c.Type(ix.Owner); t != nil && slices.ContainsFunc(t.Indexes, func(def catalog.IndexDef) bool { return def.ID == ix.ID }) {
			return o.node.UniqueKey
		}
	}
	return -1
}

func (p *partial) consume(unique int) {
	p.table.reset(len(p.keys), unique)
	for _, a := range p.accumulators {
		a.resize(0)
	}
	p.grow()
	for n := p.rows.next(); n > 0; n = p.rows.next() {
		for i, key := range p.keys {
			p.keyVectors[i] = key.eval(n)
		}
		g := p.table.assign(p.keyVectors, n, true)
		if p.grow(); p.sizes != nil {
			p.sizes.add(g)
		}
		for _, a := range p.arguments {
			a.accumulate(g, n)
		}
	}
}

func (p *partial) grow() {
	bytes := p.table.bytes
	for _, a := range p.accumulators {
		a.resize(p.table.count)
		bytes += a.size()
	}
	p.f.cover(&p.memory, bytes, "grouping")
}

func (a *argument) accumulate(g *groups, n int) {
	var v *column.Vector
	if a.expr != nil {
		if v = a.expr.eval(n); len(v.States) > 0 {
			for _, count := range a.nulls {
				count.add(g, v)
			}
			if len(a.accumulators) == 0 {
				return
			}
			if g, v = a.withoutNulls(g, v); v.Len() == 0 {
				return
			}
		}
	}
	for _, accumulator := range a.accumulators {
		accumulator.add(g, v)
	}
}

func (a *argument) withoutNulls(g *groups, v *column.Vector) (*groups, *column.Vector) {
	rows, kept, start := resize(a.rows, v.Len()), int64(0), int32(0)
	keep := func(from, to int32) {
		for i, state := range v.States[from:to] {
			rows[kept], kept = from+int32(i), kept+bit(state == column.HasValue)
		}
	}
	a.groups, a.ends = groups{ids: a.groups.ids[:0], known: -1}, a.ends[:0]
	for i, end := range g.ends {
		before := kept
		if keep(start, end); kept > before {
			a.groups.ids, a.ends = append(a.groups.ids, g.ids[i]), append(a.ends, int32(kept))
		}
		a.groups.ends, start = a.ends, end
	}
	if g.ends == nil {
		keep(0, int32(v.Len()))
		a.groups.ids = resize(a.groups.ids, int(kept))
		for i, row := range rows[:kept] {
			a.groups.ids[i] = g.ids[row]
		}
	}
	values := *v
	values.States, a.rows = nil, rows
	a.present.Take(&values, rows[:kept])
	return &a.groups, &a.present
}

func (p *partial) merge(other *partial) {
	for i := range p.keyVectors {
		p.keyVectors[i] = &other.table.keys[i]
	}
	to := p.table.assign(p.keyVectors, other.table.count, false).ids
	if p.grow(); p.sizes != nil {
		p.sizes.merge(other.sizes, to)
	}
	for i, a := range p.accumulators {
		a.merge(other.accumulators[i], to)
	}
}
