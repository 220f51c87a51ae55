package exec

import (
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/plan"
)

// pathWalk is a depth-first search that can be left off. It holds the edges not yet tried at each depth.
type pathWalk struct {
	test          *rowTest
	path, marked  []int64        // its edges, and what each step forbids to later ones
	deep          map[int64]bool // those marks that are too many to search
	edges, others []int64
	starts        []int // where each depth's edges begin
	lists         column.Vector
	memory        reservation
}

func (o *expand) stepPaths(vertex int64, room int) (added int, more bool) {
	w, hops := &o.paths, o.node.Hops
	if !o.begun {
		w.path, w.edges, w.others, w.starts, w.marked, w.deep = w.path[:0], w.edges[:0], w.others[:0], w.starts[:0], w.marked[:0], nil
		added += o.arrive(vertex)
	}
	for steps := 1; added < room && len(w.starts) > 0; steps++ {
		if steps%sizes.Batch == 0 {
			o.f.checkInterrupt()
		}
		last, depth := len(w.edges)-1, len(w.starts)-1
		if last < w.starts[depth] {
			if w.starts = w.starts[:depth]; depth > 0 {
				w.retreat()
			}
			continue
		}
		if depth+1 == hops.Most && hops.Least <= hops.Most && !o.want.Edges && hops.Mode == plan.Trail && depth <= fewMarks {
			added += o.finishTrails(max(w.starts[depth], last+1-(room-added)))
			continue
		}
		edge, other := w.edges[last], w.others[last]
		mark, mode := edge, hops.Mode
		if mode == plan.Acyclic || mode == plan.Simple && other != vertex {
			mark = other
		}
		if w.edges, w.others = w.edges[:last], w.others[:last]; mode == plan.Walk ||
			mark != vertex && !w.isMarked(mark) && (mode != plan.Simple || !slices.Contains(w.path, edge)) {
			w.proceed(edge, mark)
			added += o.arrive(other)
		}
	}
	return added, len(w.starts) > 0
}

const fewMarks = 16

func (w *pathWalk) isMarked(mark int64) bool {
	return slices.Contains(w.marked[:min(len(w.marked), fewMarks)], mark) || len(w.marked) > fewMarks && w.deep[mark]
}

func (w *pathWalk) proceed(edge, mark int64) {
	if w.path, w.marked = append(w.path, edge), append(w.marked, mark); len(w.marked) > fewMarks {
		if w.deep == nil {
			w.deep = map[int64]bool{}
		}
		w.deep[mark] = true
	}
}

func (w *pathWalk) retreat() {
	last := len(w.path) - 1
	if last >= fewMarks {
		delete(w.deep, w.marked[last])
	}
	w.path, w.marked = w.path[:last], w.marked[:last]
}

// finishTrails takes the untried edges from one on, each as the last of a trail.
func (o *expand) finishTrails(from int) (added int) {
	w := &o.paths
	edges, others := w.edges[from:], w.others[from:]
	for _, used := range w.path {
		for at := slices.Index(edges, used); at >= 0; at = slices.Index(edges, used) { // a loop can be there twice
			edges, others = slices.Delete(edges, at, at+1), slices.Delete(others, at, at+1)
		}
	}
	slices.Reverse(others)
	o.others, w.edges, w.others = append(o.others, others...), w.edges[:from], w.others[:from]
	return len(others)
}

// arrive notes the edges that lead on from the end of the path, and gives a row if the path is long enough.
func (o *expand) arrive(vertex int64) (added int) {
	w, hops := &o.paths, o.node.Hops
	from := len(w.edges)
	if w.starts = append(w.starts, from); len(w.path) != hops.Most {
		o.neighbours.all(vertex, w.test, o.row, &w.edges, &w.others)
		slices.Reverse(w.edges[from:])
		slices.Reverse(w.others[from:])
		o.f.cover(&w.memory, 32*len(w.edges)+64*len(w.path), "following paths")
	}
	if len(w.path) < hops.Least {
		return 0
	}
	if o.others = append(o.others, vertex); o.want.Edges {
		list := recordList(w.path)
		if hops.Backwards {
			slices.Reverse(list.List())
		}
		w.lists.Append(list)
	}
	return 1
}

func recordList(rids []int64) value.Value {
	list := make([]value.Value, len(rids))
	for i, rid := range rids {
		list[i] = value.OfRecord(value.RID(rid))
	}
	return value.OfList(list)
}
