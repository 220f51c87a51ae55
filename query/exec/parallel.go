package exec

import (
	"slices"

	"arcadedb/core/sizes"
	"arcadedb/core/task"
	"arcadedb/query/plan"
)

// pipeline is a chain of operators that take each row on its own, down to a scan whose work can be split. Without one,
// only a frontier can be.
type pipeline struct {
	node   plan.Node
	wanted plan.Slots
	source *plan.Scan
	heavy  bool // each record may become many rows
	// expansions are those that list all of a vertex's edges, from the last to the first.
	expansions []*plan.Expand
}

// pipelineOf returns the pipeline that ends in a node, or nil. One that reads an outer row is too small to split.
func pipelineOf(n plan.Node, wanted plan.Slots) *pipeline {
	p := &pipeline{node: n, wanted: wanted}
chain:
	for ; n != nil && p.source == nil; n = *n.Input() {
		switch n := n.(type) {
		case *plan.Filter, *plan.Combine:
		case *plan.Project:
			p.heavy = p.heavy || slices.ContainsFunc(n.Items, func(item plan.Item) bool { return item.Expr.Any(isDeepTally) })
		case *plan.Expand:
			if p.heavy = true; n.Hops == nil && n.Into == nil && n.Far == nil {
				p.expansions = append(p.expansions, n)
			}
		case *plan.Unwind, *plan.Shortest, *plan.Repeat:
			p.heavy = true
		case *plan.Apply:
			if p.heavy = true; plan.AnyNode(n.Plan, hasEffects) {
				return nil
			}
		case *plan.Scan:
			if n.Node == nil {
				p.source = n
			} else {
				p.heavy = true
			}
		default:
			break chain
		}
	}
	if p.source == nil && (len(p.expansions) == 0 || plan.AnyNode(p.node, hasEffects)) || len(plan.Needs(p.node, wanted)) > 0 {
		return nil
	}
	return p
}

func hasEffects(n plan.Node) bool {
	switch n.(type) {
	case *plan.Yield, *plan.LoadCSV, *plan.Command:
		return true
	}
	return plan.WritesItself(n)
}

// worker is one thread's copy of a pipeline.
type worker struct {
	f      *frame
	rows   operator
	source *scan
}

func (p *pipeline) newWorker(f *frame) worker {
	rows := f.buildPipeline(p.node, p.wanted)
	return worker{f, rows, f.scans[p.source]}
}

// splitsInOrder reports whether a node is worth a spread: a filter on a scan, whose output is bounded by its input.
func splitsInOrder(n plan.Node, wanted plan.Slots) bool {
	if _, ok := n.(*plan.Filter); !ok {
		return false
	}
	p := pipelineOf(n, wanted)
	return p != nil && !p.heavy
}

// spread runs a pipeline on several threads, a wave of pieces at a time, and gives the rows in order.
// Waves start small and grow, so that a LIMIT above stops it early.
type spread struct {
	*pipeline
	first   worker
	workers []worker
	begun   bool
	alone   bool
	pieces  []work
	wave    int
	results []buffer
	current int
	window  window
	memory  reservation
}

func (f *frame) newSpread(n plan.Node, wanted plan.Slots) operator {
	p := pipelineOf(n, wanted)
	return &spread{pipeline: p, first: p.newWorker(f)}
}

func (o *spread) open() {
	o.first.rows.open()
	o.begun, o.wave, o.results, o.current = false, 0, o.results[:0], 0
}

func (o *spread) next() int {
	f := o.first.f
	if !o.begun {
		o.begun, o.pieces = true, nil
		if f.Tx.DB().Threads() > 1 {
			o.pieces = o.first.source.split(false)
		}
		if o.alone = o.pieces == nil; !o.alone { // the first piece is streamed, since it may be all that is wanted
			o.first.source.assign(o.first.source, o.pieces[:1])
			o.pieces = o.pieces[1:]
		}
	}
	if o.wave == 0 {
		if n := o.first.rows.next(); n > 0 || o.alone {
			return n
		}
	}
	for {
		for ; o.current < len(o.results); o.current, o.window.at = o.current+1, 0 {
			if n := o.window.next(f, &o.results[o.current], sizes.Batch); n > 0 {
				return n
			}
		}
		if len(o.pieces) == 0 {
			return 0
		}
		o.runWave()
	}
}

func (o *spread) runWave() {
	const piecesPerThread = 8
	f, threads := o.first.f, o.first.f.Tx.DB().Threads()
	o.wave = min(max(2*o.wave, threads), piecesPerThread*threads)
	n := min(o.wave, len(o.pieces))
	for len(o.workers) < min(threads, n) {
		o.workers = append(o.workers, o.newWorker(f.newFrame()))
	}
	o.results = resize(o.results, n)
	task.Each(threads, n, func(thread, i int) {
		w, result := o.workers[thread], &o.results[i]
		if result.clear(); result.vectors == nil {
			*result = newBuffer(o.wanted)
		}
		w.rows.open()
		w.source.assign(o.first.source, o.pieces[i:i+1])
		for rows := w.rows.next(); rows > 0; rows = w.rows.next() {
			result.add(w.f, rows)
		}
	})
	bytes := 0
	for i := range o.results {
		bytes += o.results[i].bytes
	}
	f.cover(&o.memory, bytes+len(o.workers)<<17, "a scan")
	o.pieces, o.current, o.window.at = o.pieces[n:], 0, 0
}
