package optimize

import (
	"math"
	"slices"

	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// branch is a part of a pattern that hangs on one vertex, and of which nothing is read. Its matches are counted, not listed.
type branch struct {
	first      *plan.PatternEdge
	from       plan.Slot
	edges      []*plan.PatternEdge
	slots      plan.Slots
	conditions []condition
	// exception, if not nil, is one more condition. It can fail only where the first edge leads to excepted, a vertex outside.
	exception *plan.Expr
	excepted  plan.Slot
}

// branchKey settles all the rest of a branch.
type branchKey struct {
	first     *plan.PatternEdge
	from      plan.Slot
	exception *plan.Expr
}

// branchPlan is how a branch is counted. Its cost and size are for one vertex.
type branchPlan struct {
	count      *plan.Expr
	cost, size float64
	byDegree   bool
}

// branchAt returns the branch that begins with an edge from a bound vertex, or nil if what lies beyond is no branch.
func (r *route) branchAt(first *plan.PatternEdge, from plan.Slot) *branch {
	if !r.weighs || !r.unbound.Has(otherEnd(first, from)) {
		return nil
	}
	b := &branch{first: first, from: from}
	for reached := []plan.Slot{otherEnd(first, from)}; len(reached) > 0; reached = reached[1:] {
		vertex := reached[0]
		if vertex == from || b.slots.Has(vertex) {
			continue
		} else if !r.unbound.Has(vertex) {
			return nil
		}
		b.slots = b.slots.With(vertex)
		for _, e := range r.remaining {
			if touches(e, vertex) && !b.slots.Has(e.Slot) {
				b.edges, b.slots, reached = append(b.edges, e), b.slots.With(slotsOf(e)...), append(reached, otherEnd(e, vertex))
			}
		}
	}
	if slices.ContainsFunc(b.slots, r.wanted.Has) {
		return nil
	}
	isOutside := func(slot plan.Slot) bool {
		return slot != from && !b.slots.Has(slot) && (r.defined.Has(slot) || r.vertices[slot] != nil)
	}
	for _, c := range r.waiting {
		switch {
		case !slices.ContainsFunc(c.needs, b.slots.Has):
		case !slices.ContainsFunc(c.needs, isOutside):
			b.conditions = append(b.conditions, c)
		case b.exception != nil || !r.except(b, c.Expr):
			return nil
		}
	}
	return b
}

func slotsOf(e *plan.PatternEdge) []plan.Slot {
	if e.Hops != nil {
		return []plan.Slot{e.Slot, e.Hops.Edge, e.Hops.Vertex}
	}
	return []plan.Slot{e.Slot}
}

// except makes a condition a branch's exception, if it says that the first edge or its far end is not one that is bound.
func (r *route) except(b *branch, c *plan.Expr) bool {
	slots, to := differing(c), otherEnd(b.first, b.from)
	if b.first.Hops != nil || slots[0] == 0 || !r.counts && len(b.edges) > 1 { // a difference needs both counts exact
		return false
	}
	if other := slots[0] + slots[1] - to; slices.Contains(slots[:], to) && r.vertices[other] != nil && !r.unbound.Has(other) {
		b.exception, b.excepted = c, other
	}
	for _, e := range r.Edges {
		if slots == pairOf(b.first.Slot, e.Slot) && e.Hops == nil && touches(e, b.from) && !r.unbound.Has(e.Slot) {
			b.exception, b.excepted = c, otherEnd(e, b.from)
		}
	}
	return b.exception != nil
}

// planBranch counts a branch's matches without its exception, which can be remembered by vertex, less those that fail it.
func (p *pattern) planBranch(b *branch) branchPlan {
	key := branchKey{b.first, b.from, b.exception}
	if known, ok := p.branches[key]; ok {
		return known
	}
	vertices := max(p.vertices[b.from].reached, 1)
	follow := func(conditions []condition, into plan.Slot) *route {
		r := &route{pattern: p, size: vertices, unbound: b.slots, remaining: slices.Clone(b.edges), waiting: slices.Clone(conditions),
			bindings: []binding{{slot: b.from, rows: vertices}, {slot: into, rows: vertices}}, inputs: vertices}
		r.expand(b.first, b.from, into)
		return cheapest([]*route{r}, narrowSearch)
	}
	all := follow(b.conditions, 0)
	planned := branchPlan{p.tally(all.rows, all.weight), all.cost/vertices + all.size/vertices*tallyCost, all.size / vertices, false}
	if hop, _ := plan.LoneHop(planned.count); hop != nil && p.share(b.first, otherEnd(b.first, b.from)) == 1 {
		planned.byDegree = true
	}
	if b.exception != nil {
		failing := follow(append(slices.Clip(b.conditions), condition{plan.Invoke(functions.Not, b.exception), plan.Uses(b.exception)}), b.excepted)
		planned.count = plan.Invoke(functions.Fewer, planned.count, p.tally(failing.rows, failing.weight))
	}
	p.branches[key] = planned
	return planned
}

// count multiplies the weight of each row by the matches of a branch.
func (r *route) count(b *branch) {
	planned := r.planBranch(b)
	distinct := min(r.size, r.bindingOf(b.from).rows, 2*r.vertices[b.from].reached) // each thread remembers for itself
	if planned.byDegree {
		r.cost += r.size * r.seekCost(b.from)
	} else {
		r.cost += r.size*probeCost + distinct*planned.cost
	}
	if b.exception != nil {
		r.cost += r.joinCost(b.first, b.from, b.excepted)
	}
	r.rows, r.weight = r.weighted(r.rows, weighing{counts: r.counts, weight: r.weight}, planned.count)
	r.size, r.unbound = r.size*min(planned.size, 1), r.unbound.Without(b.slots...)
	r.remaining = slices.DeleteFunc(r.remaining, func(e *plan.PatternEdge) bool { return b.slots.Has(e.Slot) })
	r.waiting = slices.DeleteFunc(r.waiting, func(c condition) bool { return slices.ContainsFunc(c.needs, b.slots.Has) })
}

// combine merges the rows that have reached a vertex in different ways, if nothing reads those ways any more.
func (r *route) combine(vertex plan.Slot) {
	arrival, runs := r.bindingOf(vertex), r.inputs
	if !r.weighs || arrival.before == 0 {
		return
	}
	for _, b := range r.bindings {
		if b.slot != vertex && r.stillReads(b.slot) {
			runs = max(runs, b.rows)
		}
	}
	const skew = 8 // popular vertices are reached more often than their share
	if vertices := r.vertices[vertex].reached; arrival.before >= 2*runs && r.size/runs*skew >= vertices && r.size/runs >= skew {
		node := &plan.Combine{From: plan.From{Node: r.rows}, Vertex: plan.Ref(vertex), Weight: number(1), Total: r.slot("matches")}
		if r.weight != nil {
			node.Weight = r.weight
		}
		if r.rows, r.cost, r.size = node, r.cost+r.size*groupCost, runs*vertices*-math.Expm1(-r.size/runs/vertices); r.counts {
			r.weight = plan.Ref(node.Total)
		}
	}
}

func (r *route) stillReads(slot plan.Slot) bool {
	return r.wanted.Has(slot) || slices.ContainsFunc(r.waiting, func(c condition) bool { return c.needs.Has(slot) }) ||
		slices.ContainsFunc(r.remaining, func(e *plan.PatternEdge) bool { return touches(e, slot) })
}
