package exec

import (
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/task"
	"arcadedb/query/plan"
)

// sorter orders its input. Under a limit it keeps only the best rows so far, and lets in only those that beat them.
// Each thread then finds the best of one stretch of the scan.
type sorter struct {
	*candidates
	node        *plan.Sort
	pipeline    *pipeline // nil if the input cannot be split
	whole       *scan     // if not nil, gives a row to keep for each record
	skip, count *expr

	order   []int32
	done    bool
	at      int
	out     []column.Vector
	spilled merger
}

func (f *frame) newSort(n *plan.Sort, wanted plan.Slots) operator {
	o := &sorter{node: n, out: make([]column.Vector, len(wanted))}
	if n.Window != nil && f.originOf(n.Node) == 0 {
		o.pipeline = pipelineOf(n.Node, plan.NeedsOfInput(n, wanted))
	}
	if o.pipeline != nil && o.pipeline.source == nil {
		o.pipeline = nil
	}
	if o.pipeline != nil {
		w := o.pipeline.newWorker(f)
		f.origin = 0
		o.candidates = newCandidates(n, w, wanted)
	} else {
		o.candidates = newCandidates(n, worker{f: f, rows: f.inputOf(n, wanted, f.build)}, wanted)
	}
	if n.Window != nil {
		o.skip, o.count = f.compile(n.Window.Skip), f.compile(n.Window.Count)
		return o
	}
	if scan, ok := plan.BeneathProjects(n.Node).(*plan.Scan); ok && scan.Node == nil {
		o.whole = f.scans[scan]
	}
	return o
}

func (o *sorter) open() {
	o.rows.open()
	o.done, o.at = false, 0
}

func (o *sorter) next() int {
	if !o.done {
		o.consume()
		o.done = true
	}
	for i, slot := range o.held.slots {
		o.f.vectors[slot] = &o.out[i]
	}
	if o.spilled.keys != nil {
		return o.spilled.next(o.f, o.out)
	}
	rows := o.order[o.at:min(o.at+sizes.Batch, len(o.order))]
	o.at += len(rows)
	for i := range o.out {
		o.out[i].Take(&o.held.vectors[i], rows)
	}
	return len(rows)
}

func (o *sorter) consume() {
	skip, most := limitsOf(o.skip, o.count)
	wanted, threads := int(max(skip+most, 1)), o.f.Tx.DB().Threads()
	o.held.clear()
	o.bounded, o.spilled = false, merger{}
	var pieces []work
	if o.pipeline != nil && threads > 1 {
		pieces = o.source.split(o.pipeline.heavy)
	}
	if pieces != nil && wanted <= 16*sizes.Batch && o.consumeTogether(pieces, min(threads, len(pieces)), wanted) {
		o.order = o.sort(wanted, threads)
		return
	} else if pieces != nil { // a pipeline only reads, so it can run again
		o.rows.open()
		o.held.clear()
		o.bounded = false
	}
	for first := true; o.admit(wanted); first = false {
		if !o.fits(o.held.rows) {
			o.spill(wanted, threads)
		} else if first && o.whole != nil {
			o.expect(int(o.whole.work.size()))
		}
	}
	if o.spilled.keys != nil {
		o.spill(wanted, threads)
	} else {
		o.order = o.sort(wanted, threads)
	}
}

// consumeTogether reports false if the rows do not fit in memory.
func (o *sorter) consumeTogether(pieces []work, threads, wanted int) bool {
	all, full := []*candidates{o.candidates}, make([]bool, threads)
	for len(all) < threads {
		c := newCandidates(o.node, o.pipeline.newWorker(o.f.newFrame()), o.held.slots)
		all = append(all, c)
		c.rows.open()
		defer c.f.uncover(&c.memory)
	}
	for i, c := range all {
		c.source.assign(o.source, pieces[i*len(pieces)/threads:(i+1)*len(pieces)/threads])
	}
	task.Each(threads, threads, func(_, i int) {
		for !full[i] && all[i].admit(wanted) {
			if !all[i].fits(all[i].held.rows) {
				full[i] = true
			}
		}
	})
	for _, c := range all[1:] {
		for i := range c.held.vectors {
			o.held.vectors[i].AppendRange(&c.held.vectors[i], 0, c.held.rows)
		}
		o.held.rows, o.held.bytes = o.held.rows+c.held.rows, o.held.bytes+c.held.bytes
	}
	return !slices.Contains(full, true) && o.fits(o.held.rows)
}

// spill writes the rows so far as a sorted run.
func (o *sorter) spill(wanted, threads int) {
	var keys []column.Vector
	for _, v := range o.ranking.vectors {
		keys = append(keys, *v)
	}
	o.spilled.keys = o.node.Keys
	o.spilled.add(o.f, append(keys, o.held.vectors[:len(o.out)]...), o.sort(wanted, threads))
	o.held.clear()
}
