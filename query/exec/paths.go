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
	path, marked  []int64 // its edges, and what each step has put in onPath
	onPath        map[int64]bool
	edges, others []int64
	starts        []int // where each depth's edges begin
	lists         column.Vector
	memory        reservation
}

func (o *expand) stepPaths(vertex int64, room int) (added int, more bool) {
	w := &o.paths
	if !o.begun {
		w.path, w.edges, w.others, w.starts, w.onPath = w.path[:0], w.edges[:0], w.others[:0], w.starts[:0], map[int64]bool{}
		w.marked, w.onPath[vertex] = w.marked[:0], o.node.Hops.Mode == plan.Acyclic
		added += o.arrive(vertex)
	}
	for steps := 1; added < room && len(w.starts) > 0; steps++ {
		if steps%sizes.Batch == 0 {
			o.f.checkInterrupt()
		}
		last, depth := len(w.edges)-1, len(w.starts)-1
		if last < w.starts[depth] {
			if w.starts = w.starts[:depth]; depth > 0 {
				delete(w.onPath, w.marked[depth-1])
				w.path, w.marked = w.path[:depth-1], w.marked[:depth-1]
			}
			continue
		}
		edge, other := w.edges[last], w.others[last]
		mark, mode := edge, o.node.Hops.Mode
		if mode == plan.Acyclic || mode == plan.Simple && other != vertex {
			mark = other
		}
		if w.edges, w.others = w.edges[:last], w.others[:last]; mode == plan.Walk || !w.onPath[mark] && (mode != plan.Simple || !slices.Contains(w.path, edge)) {
			w.path, w.marked, w.onPath[mark] = append(w.path, edge), append(w.marked, mark), true
			added += o.arrive(other)
		}
	}
	return added, len(w.starts) > 0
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
	if o.others = append(o.others, vertex); o.wantEdges != nil {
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
