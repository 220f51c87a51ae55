package exec

import (
	"slices"

	"arcadedb/core"
	"arcadedb/core/column"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// tallier evaluates a plan.Tally for a batch of rows. If that hangs on one vertex, it counts for each vertex once.
type tallier struct {
	f      *frame
	node   *plan.Expr
	inner  *inner
	weight *expr
	out    column.Vector

	// edges, if not nil, is all that the plan does, but for testing the types of the far ends.
	edges    *neighbours
	farTypes []typeTest
	byDegree bool // those tests cannot fail

	view   *core.View
	epoch  uint64
	known  wordTable // of each vertex, its place in counts
	counts []int64
	asked  int
	places []int32
	fresh  []int64
	keys   column.Vector
	memory reservation
}

func (f *frame) newTally(e *plan.Expr) *tallier {
	t := &tallier{f: f, node: e, inner: f.newInner(e.Plan, plan.Uses(e.Args[0]), e.Slot, 0), weight: f.compile(e.Args[0])}
	if n, farTypes := plan.LoneHop(e); n != nil {
		t.edges = &neighbours{types: n.Types, direction: n.Direction, loopsOnce: n.LoopsOnce}
		for _, c := range farTypes {
			t.farTypes = append(t.farTypes, typeTest{names: c.Types})
		}
	}
	return t
}

func isDeepTally(e *plan.Expr) bool {
	if !e.Counts {
		return false
	}
	hop, _ := plan.LoneHop(e)
	return hop == nil
}

func (t *tallier) use(f *frame) {
	if t.view == f.view && t.epoch == f.epoch {
		return
	}
	t.view, t.epoch, t.counts, t.asked = f.view, f.epoch, nil, 0
	t.known.reset()
	if t.byDegree = t.edges != nil; t.byDegree {
		t.edges.use(f.view)
	}
	for i := 0; t.byDegree && i < len(t.farTypes); i++ {
		t.byDegree = t.edges.allLeadTo(&t.farTypes[i])
	}
}

func (t *tallier) eval(n int) *column.Vector {
	outer, sums := &t.inner.outer, t.out.Reset(value.Int, n)
	outer.save()
	t.use(t.f)
	var vertices []int64
	if len(outer.saved) == 1 && outer.saved[0].Kind == value.Record && len(outer.saved[0].States) == 0 {
		vertices = outer.saved[0].Words[:n]
	}
	if vertices != nil && t.remembers(outer.saved[0]) {
		t.recall(sums, vertices)
	} else {
		t.count(sums, vertices)
	}
	outer.restore()
	if least := t.node.Value.Word(); least > 0 {
		for i, sum := range sums {
			sums[i] = max(sum, least)
		}
	}
	return &t.out
}

// remembers reports whether counts are worth keeping: not if they cost no more than finding them would, or if vertices do not recur.
func (t *tallier) remembers(vertices *column.Vector) bool {
	const trial, rarely = 1 << 14, 64
	if vertices.Consecutive || t.byDegree && t.edges.inBulk().IsExact() || t.asked > trial && (t.asked-len(t.counts))*rarely < t.asked {
		return false
	}
	return t.f.tryCover(&t.memory, t.known.size()+16*len(t.counts))
}

func (t *tallier) recall(sums, vertices []int64) {
	t.asked, t.places, t.fresh = t.asked+len(vertices), resize(t.places, len(vertices)), t.fresh[:0]
	if !t.known.findAll(t.places, vertices) {
		for i, vertex := range vertices {
			if t.places[i] >= 0 {
				continue
			} else if t.places[i] = t.known.find(vertex); t.places[i] < 0 {
				t.places[i], t.fresh = int32(len(t.counts)+len(t.fresh)), append(t.fresh, vertex)
				t.known.add(vertex, t.places[i])
			}
		}
	}
	if from := len(t.counts); len(t.fresh) > 0 {
		t.counts, t.view = append(t.counts, t.fresh...), nil // until the counts are whole again, in case of an error
		t.keys.Adopt(value.Record, t.fresh)
		t.f.vectors[t.inner.outer.slots[0]] = &t.keys
		t.count(t.counts[from:], t.fresh)
		t.view = t.f.view
	}
	for i, at := range t.places {
		sums[i] = t.counts[at]
	}
}

// count computes the sums of the rows in the frame. vertices is nil unless those are all that the plan reads of them.
func (t *tallier) count(sums, vertices []int64) {
	witness := t.node.Number == 1 && len(sums) == 1
	if clear(sums); t.byDegree && vertices != nil && (!witness || t.edges.inBulk().IsExact()) {
		t.edges.degrees(t.f, sums, vertices)
		return
	}
	t.inner.openOn(len(sums))
	var wrapped int64 // negative once any sum is
	for n := t.inner.next(); n > 0; n = t.inner.next() {
		weights := t.weight.eval(n).Words[:n]
		for i, row := range t.f.vectors[t.node.Slot].Words[:n] {
			sums[row] += weights[i]
			wrapped |= sums[row]
		}
		if wrapped < 0 {
			functions.Overflow()
		} else if witness && sums[0] > 0 {
			return
		}
	}
}

// degreeKernel is for the size of out() and its kin, with edge types that are the same for all rows.
func (f *frame) degreeKernel(direction functions.Direction, vertices *expr, types []*expr) kernel {
	edges := neighbours{direction: direction}
	var epoch uint64
	return func(out *column.Vector, n int) bool {
		v := vertices.loaded
		if n < fewRows || !v.Kind.IsRID() || len(v.States) > 0 || slices.ContainsFunc(types, func(name *expr) bool { return name.scalar == nil || name.at(0).IsNull() }) {
			return false
		} else if epoch != f.epoch || edges.view != f.view {
			names := make([]value.Value, len(types))
			for i, name := range types {
				names[i] = name.at(0)
			}
			epoch, edges.types, edges.view = f.epoch, functions.TypeNames(names), nil
			edges.use(f.view)
		}
		edges.degrees(f, out.Reset(value.Int, n), v.Words[:n])
		return true
	}
}
