package exec

import (
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/query/plan"
)

// pathWalk is a depth-first search that can be left off. It holds the edges not yet tried at each depth.
type pathWalk struct {
	test           *rowTest
	path, marked   []int64        // its edges, and what each step forbids to later ones
	deep           map[int64]bool // those marks that are too many to search
	edges, others  []int64
	starts         []int   // where each depth's edges begin
	vertices, ends []int64 // on the path, and of the edges that are being finished
	lists          column.Vector
	memory         reservation
}

func (o *expand) stepPaths(vertex int64, room int) (added int, more bool) {
	w, hops := &o.paths, o.node.Hops
	if !o.begun {
		w.path, w.edges, w.others, w.starts, w.marked, w.deep = w.path[:0], w.edges[:0], w.others[:0], w.starts[:0], w.marked[:0], nil
		added += o.arrive(vertex)
	}
	for steps := 1; added < room && len(w.starts) > 0; steps++ {
		if steps%64 == 0 {
			o.f.checkInterrupt()
		}
		last, depth := len(w.edges)-1, len(w.starts)-1
		if last < w.starts[depth] {
			if w.starts = w.starts[:depth]; depth > 0 {
				w.retreat()
			}
			continue
		}
		if depth+2 == hops.Most && hops.Least <= hops.Most && hops.Mode == plan.Trail && !o.want.Edges && w.test == nil && depth <= fewMarks {
			if added += o.finishTrails(w.starts[depth]); len(w.edges) <= last {
				continue
			}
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

// finishTrails takes some of the untried edges from one on, each with all that can follow it as the last of a trail.
// It takes none if the first leads to more rows than a batch.
func (o *expand) finishTrails(from int) (added int) {
	const most = 64
	w, lists := &o.paths, o.neighbours.inBulk()
	w.ends = append(w.ends[:0], w.others[max(from, len(w.others)-most):]...)
	slices.Reverse(w.ends)
	n := lists.Locate(w.ends, sizes.Batch)
	for n > 0 && lists.Starts[n]+n > sizes.Batch {
		n--
	}
	lists.Read(0, lists.Starts[n], table.Wanted{Owners: !lists.IsExact(), Edges: true, Others: true})
	before, lo := len(o.others), 0
	for i, end := range w.ends[:n] {
		edge, hi := w.edges[len(w.edges)-1-i], lists.EndOf(i, lo)
		if !slices.Contains(w.path, edge) {
			if o.node.Hops.Least < o.node.Hops.Most {
				o.others = append(o.others, end)
			}
			o.others = w.appendUnused(o.others, lists.Edges[lo:hi], lists.Others[lo:hi], edge, end)
		}
		lo = hi
	}
	w.edges, w.others = w.edges[:len(w.edges)-n], w.others[:len(w.others)-n]
	return len(o.others) - before
}

// appendUnused appends the far ends of a vertex's edges, but of those on the path and of the one that has led on to it.
func (w *pathWalk) appendUnused(dst, edges, others []int64, edge, vertex int64) []int64 {
	if !slices.Contains(w.vertices[:len(w.path)+1], vertex) && !slices.Contains(edges, edge) {
		return append(dst, others...)
	}
	for i, each := range edges {
		if each != edge && !slices.Contains(w.path, each) {
			dst = append(dst, others[i])
		}
	}
	return dst
}

// arrive notes the edges that lead on from the end of the path, and gives a row if the path is long enough.
func (o *expand) arrive(vertex int64) (added int) {
	w, hops := &o.paths, o.node.Hops
	from := len(w.edges)
	w.vertices = append(w.vertices[:len(w.path)], vertex)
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
