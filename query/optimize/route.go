package optimize

import (
	"math"
	"slices"

	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// route is one order of binding a pattern, as far as it has got.
type route struct {
	*pattern
	rows      plan.Node
	weight    *plan.Expr
	inputs    float64 // the rows that it began with
	size      float64
	cost      float64
	unbound   plan.Slots
	remaining []*plan.PatternEdge
	waiting   []condition
	bindings  []binding
}

// binding is how a slot got its value. Later steps repeat rows in place, so the value changes at most so many times.
type binding struct {
	slot plan.Slot
	rows float64
	// edge is the one that led to it, or nil, and before the rows that were expanded over that. ordered says that its values rise.
	edge    *plan.PatternEdge
	before  float64
	ordered bool
}

func (r *route) bindingOf(slot plan.Slot) binding {
	return r.bindings[slices.IndexFunc(r.bindings, func(b binding) bool { return b.slot == slot })]
}

// fork returns a copy to take another step on.
func (r *route) fork() *route {
	next := *r
	next.remaining, next.waiting, next.bindings = slices.Clone(r.remaining), slices.Clone(r.waiting), slices.Clone(r.bindings)
	for i := range next.bindings {
		next.bindings[i].rows = min(next.bindings[i].rows, r.size)
	}
	return &next
}

func (p *pattern) newRoute() *route {
	r := &route{pattern: p, rows: p.Node, weight: p.inputWeight, inputs: 1, size: 1, unbound: p.defined, remaining: slices.Clone(p.Edges), waiting: slices.Clone(p.conditions)}
	var checks []*plan.Expr
	for _, v := range p.Vertices {
		if v.Bound {
			r.bindings = append(r.bindings, binding{slot: v.Slot, rows: 1})
		}
		if v.Bound && len(v.Types) == 0 && !slices.ContainsFunc(p.Edges, func(e *plan.PatternEdge) bool { return touches(e, v.Slot) }) {
			checks = append(checks, plan.Invoke(functions.IsNotNull, plan.Ref(v.Slot)))
		} else if v.Bound {
			checks = append(checks, typeChecks(v, "")...)
		}
	}
	r.filter(checks, 1)
	return r
}

func typeChecks(v *plan.PatternVertex, known string) (checks []*plan.Expr) {
	for _, name := range v.Types {
		if name != known {
			checks = append(checks, plan.IsA(plan.Ref(v.Slot), name))
		}
	}
	return checks
}

// ready returns the waiting conditions that can be checked once some more slots are bound.
func (r *route) ready(bound ...plan.Slot) (ready []*plan.Expr) {
	unbound := r.unbound.Without(bound...)
	for _, c := range r.waiting {
		if !slices.ContainsFunc(c.needs, unbound.Has) {
			ready = append(ready, c.Expr)
		}
	}
	return ready
}

func (p *pattern) isInequality(c *plan.Expr) bool {
	slots := differing(c)
	return p.defined.Has(slots[0]) && p.defined.Has(slots[1])
}

// filter adds the given checks and every condition that has become ready. rowCost is that of one condition.
func (r *route) filter(checks []*plan.Expr, rowCost float64) {
	// That two slots differ is nearly always so, and is checked on fewer rows after the cycles that can be closed.
	closes := slices.ContainsFunc(r.remaining, func(e *plan.PatternEdge) bool { return !r.unbound.Has(e.Left) && !r.unbound.Has(e.Right) })
	var ready []*plan.Expr
	r.waiting = slices.DeleteFunc(r.waiting, func(c condition) bool {
		if slices.ContainsFunc(c.needs, r.unbound.Has) || closes && r.isInequality(c.Expr) {
			return false
		}
		ready = append(ready, c.Expr)
		return true
	})
	for _, c := range ready {
		r.cost, r.size = r.cost+r.size*rowCost, r.size*r.selectivity(c)
	}
	if checks = append(checks, ready...); len(checks) > 0 {
		r.rows = &plan.Filter{From: plan.From{Node: r.rows}, Conditions: checks}
	}
}

func (r *route) scan(scan *plan.Scan, count float64) {
	ready := r.ready(scan.Slot)
	scan.Node, scan.Hints, scan.Leads = r.rows, hints(scan.Slot, ready), leads(scan.Slot, ready)
	rowsIn, costBefore := r.size, r.cost
	r.rows, r.size, r.cost, r.unbound = scan, r.size*count, r.cost+r.size*count, r.unbound.Without(scan.Slot)
	var checks []*plan.Expr
	if v := r.vertices[scan.Slot]; v != nil {
		checks = typeChecks(v.PatternVertex, v.scanType)
	}
	r.filter(checks, 1)
	r.bindings = append(r.bindings, binding{slot: scan.Slot, rows: r.size, ordered: true})
	if slices.ContainsFunc(scan.Hints, func(hint plan.Hint) bool { return r.isKey(scan.Type, hint.Name, false) }) {
		r.cost = min(r.cost, costBefore+rowsIn*keyCost+r.size*randomReading)
	} else if slices.ContainsFunc(scan.Hints, func(hint plan.Hint) bool { return hint.Accepts == functions.Same }) {
		r.cost = min(r.cost, costBefore+(count+rowsIn)*keyCost+r.size*randomReading) // the scan hashes the key itself
	}
}

func (r *route) scanVertex(v *vertexInfo) {
	r.scan(&plan.Scan{Slot: v.Slot, Type: v.scanType, At: v.At, VerticesOnly: r.VerticesOnly}, v.count)
	if v.reached < v.count { // the rest have no edge to follow
		r.size *= v.reached / v.count
	}
}

// scanEdge reads an edge table from end to end, which for a whole-graph question beats going vertex by vertex.
func (r *route) scanEdge(e *plan.PatternEdge) {
	r.scan(&plan.Scan{Slot: e.Slot, Type: e.Types[0]}, r.edges[e].count)
	source, target := e.Left, e.Right
	if e.Direction == functions.In {
		source, target = target, source
	}
	ends := []plan.Item{
		{Slot: source, Expr: plan.Invoke(functions.Source, plan.Ref(e.Slot))},
		{Slot: target, Expr: plan.Invoke(functions.Target, plan.Ref(e.Slot))},
	}
	var checks []*plan.Expr // of the edge, since its table usually answers for them and the ends may then go unread
	for _, end := range ends {
		for _, name := range r.vertices[end.Slot].Types {
			checks = append(checks, plan.IsA(end.Expr, name))
		}
	}
	if len(checks) > 0 {
		r.rows = &plan.Filter{From: plan.From{Node: r.rows}, Conditions: checks}
	}
	r.rows = &plan.Project{From: plan.From{Node: r.rows}, Items: ends}
	r.cost, r.size, r.unbound = r.cost+r.size, r.size*r.share(e, source)*r.share(e, target), r.unbound.Without(source, target)
	r.remaining = slices.DeleteFunc(r.remaining, func(other *plan.PatternEdge) bool { return other == e })
	r.filter(nil, randomReading)
	sources := min(r.size, r.vertices[source].reached)
	r.bindings = append(r.bindings, binding{slot: source, rows: sources, ordered: true}, binding{slot: target, rows: r.size, edge: e, before: sources})
}

// byKey returns a scan for a vertex by the keys that are known by now, or nil if there are none.
func (r *route) byKey(v *vertexInfo) *plan.Scan {
	keys := slices.DeleteFunc(hints(v.Slot, r.ready(v.Slot)), func(hint plan.Hint) bool { return hint.Accepts != functions.Same })
	if len(keys) == 0 {
		return nil
	}
	return &plan.Scan{Slot: v.Slot, Type: v.scanType, VerticesOnly: r.VerticesOnly, Hints: keys}
}

func (r *route) seekCost(vertex plan.Slot) float64 {
	if r.bindingOf(vertex).ordered {
		return orderedListCost
	} else if r.vertices[vertex].reached < cachedVertices {
		return listCost / 2
	}
	return listCost
}

// joinCost is that of finding the edges between two bound vertices, from the end whose lists take less reading.
func (r *route) joinCost(e *plan.PatternEdge, from, to plan.Slot) float64 {
	reading := func(end, as plan.Slot) float64 {
		return min(r.size, r.bindingOf(end).rows) * (r.seekCost(end) + r.degree(e, as)*expandCost)
	}
	return r.size*probeCost + min(reading(from, from), reading(to, otherEnd(e, from)))
}

// turnsBack reports whether the rows already have an edge of the very list that another is to be taken from.
func (r *route) turnsBack(e *plan.PatternEdge, from plan.Slot) bool {
	return slices.ContainsFunc(r.bindings, func(b binding) bool {
		return b.edge != nil && touches(b.edge, from) && slices.Equal(b.edge.Types, e.Types) && directionFrom(b.edge, from) == directionFrom(e, from)
	})
}

// expand follows an edge from a bound vertex. into, if not 0, is a bound vertex that the unbound far end must be.
func (r *route) expand(e *plan.PatternEdge, from, into plan.Slot) {
	to, degree := otherEnd(e, from), r.degree(e, from)
	if r.turnsBack(e, from) {
		degree *= popularity
	}
	if degree >= 2 && r.unbound.Has(to) {
		r.combine(from)
	}
	node := &plan.Expand{From: plan.From{Node: r.rows}, Vertex: plan.Ref(from), Edge: e.Slot, Other: to, Types: e.Types,
		Direction: directionFrom(e, from), LoopsOnce: e.LoopsOnce, Hops: e.Hops}
	if e.Hops != nil {
		hops := *e.Hops
		hops.Backwards, node.Hops = from != e.Left, &hops
		node.EndsOnce = r.endsOnce && !r.read.Has(e.Slot) && hops.Least <= 1 && (hops.Mode == plan.Trail || hops.Mode == plan.Walk)
	}
	checks, growth := typeChecks(r.vertices[to].PatternVertex, ""), degree*r.share(e, to)
	if !r.unbound.Has(to) {
		if r.spares[e] == 0 {
			r.spares[e] = r.slot(r.statement.Names[to] + "'")
		}
		node.Other, checks, growth = r.spares[e], nil, math.Pow(min(growth/max(r.vertices[to].reached, 1), 1), clustering)
		if into = to; e.Hops != nil {
			into, checks = 0, []*plan.Expr{plan.Invoke(functions.Equal, plan.Ref(node.Other), plan.Ref(to))}
		}
	}
	if into != 0 {
		node.Into, r.cost = plan.Ref(into), r.cost+r.joinCost(e, from, into)
	} else {
		perEdge := float64(expandCost)
		if r.read.Has(e.Slot) && node.Direction != functions.Out { // edges tend to be stored in the order of their sources
			perEdge += randomReading
		}
		if r.cost += r.size * (r.seekCost(from) + degree*perEdge); e.Hops == nil {
			node.Far = r.byKey(r.vertices[to])
		}
	}
	before := r.size
	r.rows, r.size, r.unbound = node, r.size*growth, r.unbound.Without(append(slotsOf(e), to)...)
	r.remaining = slices.DeleteFunc(r.remaining, func(other *plan.PatternEdge) bool { return other == e })
	r.filter(checks, randomReading)
	r.bindings = append(r.bindings, binding{slot: e.Slot, rows: r.size}, binding{slot: to, rows: r.size, edge: e, before: before})
}
