package exec

import (
	"cmp"
	"slices"
	"sync/atomic"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/task"
	"arcadedb/query/plan"
)

// aggregation groups its input. Each thread takes one stretch of the scan, and their groups are merged in that
// order, so the result is what one thread would give. Groups that do not fit overflow, and come later.
type aggregation struct {
	node     *plan.Aggregation
	pipeline *pipeline // nil if the input cannot be split
	partials []*partial
	outer    carrier // in a subquery, the outer row's slots that are wanted above
	zeros    []int32
	done     bool
	at       int
	out      []column.Vector
	waiting  []*partition // rows of the groups that did not fit
}

func (f *frame) newAggregation(n *plan.Aggregation, wanted plan.Slots) operator {
	_, defined := n.Parts()
	needs := plan.NeedsOfInput(n, nil)
	o := &aggregation{node: n, pipeline: pipelineOf(n.Node, needs), outer: f.carry(wanted.Without(defined...))}
	o.out = make([]column.Vector, len(defined))
	if f.origin = 0; o.pipeline != nil {
		o.addPartial(o.pipeline.newWorker(f))
	} else {
		o.addPartial(worker{f: f, rows: f.inputOf(n, nil, f.build)})
	}
	return o
}

func (o *aggregation) addPartial(w worker) { o.partials = append(o.partials, newPartial(o.node, w)) }

func (o *aggregation) open() {
	o.partials[0].rows.open()
	o.outer.save()
	o.done, o.at, o.waiting = false, 0, nil
}

func (o *aggregation) next() int {
	p := o.partials[0]
	if !o.done {
		o.consume()
		o.done = true
	}
	for o.at == p.table.count && len(o.waiting) > 0 {
		part := o.waiting[len(o.waiting)-1]
		o.at, o.waiting = 0, o.waiting[:len(o.waiting)-1]
		o.consumeAlone(part.level, func() int {
			for i := range p.vectors {
				p.vectors[i] = &part.pending[i]
			}
			p.f.checkInterrupt()
			return part.read(p.f, part.pending)
		})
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
	if o.pipeline != nil && threads > 1 {
		if shares, assign := o.divide(threads); shares > 1 && o.consumeTogether(shares, assign) {
			return
		} else if shares > 1 { // it did not fit, and one thread can spill; a pipeline only reads, so it can run again
			first.rows.open()
		}
	}
	o.consumeAlone(0, first.load)
}

// divide returns how many threads the input is worth, and the way to give one its share.
func (o *aggregation) divide(threads int) (int, func(w worker, share int)) {
	first := o.partials[0]
	var pieces []work
	if first.source != nil {
		pieces = first.source.split(o.pipeline.heavy)
	}
	if threads = min(threads, cmp.Or(len(pieces), threads)); pieces == nil {
		if found := o.pipeline.findFrontier(first.f, threads); found.node != nil {
			return len(found.walls) - 1, found.assign
		}
		return 1, nil
	} else if o.node.AnyOrder && o.pipeline.heavy {
		queue := newWorkQueue(pieces, threads)
		return threads, func(w worker, _ int) { w.source.assignQueue(first.source, queue) }
	}
	return threads, func(w worker, share int) {
		w.source.assign(first.source, pieces[share*len(pieces)/threads:(share+1)*len(pieces)/threads])
	}
}

// consumeTogether reports false if the groups do not fit in memory.
func (o *aggregation) consumeTogether(threads int, assign func(w worker, share int)) bool {
	first := o.partials[0]
	for len(o.partials) < threads {
		o.addPartial(o.pipeline.newWorker(first.f.newFrame()))
	}
	partials := o.partials[:threads]
	for i, p := range partials {
		if i > 0 {
			p.rows.open()
			defer p.f.uncover(&p.memory)
		}
		p.reset(o.uniqueKey(first.f.view.Catalog()))
		assign(p.worker, i)
	}
	defer func() { // what is not reserved must not be held
		o.partials = slices.DeleteFunc(o.partials, func(p *partial) bool { return p != first && p.memory.bytes > sizes.LeastOperatorBytes })
	}()
	var full atomic.Bool
	task.Each(threads, threads, func(_, i int) {
		p := partials[i]
		for n := p.load(); n > 0 && !full.Load(); n = p.load() {
			if p.add(n); !p.f.tryCover(&p.memory, p.size()) {
				full.Store(true)
			}
		}
	})
	for i, p := range partials[1:] {
		if full.Load() || !first.f.tryCover(&first.memory, first.size()+p.size()) {
			return false
		}
		first.merge(p, i+2 == len(partials))
	}
	return true
}

func (o *aggregation) consumeAlone(level int, load func() int) {
	p := o.partials[0]
	p.reset(o.uniqueKey(p.f.view.Catalog()))
	var spilling *overflow
	for n := load(); n > 0; n = load() {
		if spilling != nil {
			n = spilling.divide(p.f, &p.table, p.vectors, n)
		}
		if n > 0 {
			p.add(n)
		}
		switch {
		case spilling != nil || p.keys == 0: // what grows now, such as a collected list, cannot spill
			p.f.cover(&p.memory, p.size(), "grouping")
		case !p.f.tryCover(&p.memory, p.size()):
			spilling = newOverflow(len(p.vectors), level)
		}
	}
	if spilling != nil {
		o.waiting = spilling.finish(p.f, o.waiting)
	}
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
