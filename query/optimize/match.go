package optimize

import (
	"cmp"
	"math"
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// What each step costs, in units of one row of a scan, which is about a nanosecond.
const (
	seekCost      = 60  // finding a key in an index, or a vertex's edges
	expandCost    = 2   // each edge that an expansion gives
	groupCost     = 3   // each row that is aggregated, which counting by degree saves
	randomReading = 6   // reading a property out of position order
	maxStarts     = 16  // starting points that are tried for one pattern
	smallPattern  = 32  // vertices and edges; past this only one start is tried, since a route's cost is cubic
	maxPattern    = 200 // vertices and edges
)

// pattern is a Match with what is known of its sizes.
type pattern struct {
	*optimizer
	*plan.Match
	vertices   map[plan.Slot]*vertexInfo
	edges      map[*plan.PatternEdge]float64
	defined    plan.Slots
	conditions []condition
	// read holds the slots that are read above or in a condition. counted says that the node above only counts rows.
	read    plan.Slots
	counted *plan.Aggregation
}

// condition is one of a pattern's conditions, and the slots of the pattern that it waits for.
type condition struct {
	*plan.Expr
	needs plan.Slots
}

type vertexInfo struct {
	*plan.PatternVertex
	scanType string // the rarest of its types
	count    float64
}

// route is one order of binding a pattern, as far as it has got.
type route struct {
	*pattern
	rows      plan.Node
	size      float64
	cost      float64
	unbound   plan.Slots
	remaining []*plan.PatternEdge
	waiting   []condition
}

// planMatch tries a route from each promising vertex and edge, each then greedy, and keeps the cheapest.
func (o *optimizer) planMatch(m *plan.Match, wanted plan.Slots, above plan.Node) plan.Node {
	tries := maxStarts
	if size := len(m.Vertices) + len(m.Edges); size > maxPattern {
		fault.Raise(fault.Syntax, "the pattern has more than %d vertices and edges; split it into several clauses", maxPattern)
	} else if size > smallPattern {
		tries = 1
	}
	o.sizes.catalog = o.view.Catalog()
	p := o.study(m, wanted, above)
	var starts []func(*route)
	for _, v := range m.Vertices {
		if v.Bound {
			starts = []func(*route){func(*route) {}}
			break
		}
		starts = append(starts, func(r *route) { r.scanVertex(p.vertices[v.Slot]) })
	}
	for _, e := range m.Edges {
		if p.scannable(e) && !slices.ContainsFunc(m.Vertices, func(v *plan.PatternVertex) bool { return v.Bound }) {
			starts = append(starts, func(r *route) { r.scanEdge(e) })
		}
	}
	routes := make([]*route, len(starts))
	for i, start := range starts {
		routes[i] = p.newRoute()
		start(routes[i])
	}
	if len(routes) > tries {
		slices.SortStableFunc(routes, func(a, b *route) int { return cmp.Compare(a.size, b.size) })
		routes = routes[:tries]
	}
	for _, r := range routes {
		r.complete()
	}
	best := slices.MinFunc(routes, func(a, b *route) int { return cmp.Compare(a.cost, b.cost) })
	for n := best.rows; n != m.Node; n = *n.Input() {
		if expand, ok := n.(*plan.Expand); ok {
			o.ends[expand.Other], o.ends[expand.Vertex.Slot] = true, true
		} else if project, ok := n.(*plan.Project); ok {
			o.ends[project.Items[0].Slot], o.ends[project.Items[1].Slot] = true, true
		}
	}
	return best.rows
}

func (o *optimizer) study(m *plan.Match, wanted plan.Slots, above plan.Node) *pattern {
	p := &pattern{optimizer: o, Match: m, vertices: map[plan.Slot]*vertexInfo{}, edges: map[*plan.PatternEdge]float64{}}
	var checks []*plan.Expr
	for _, v := range m.Vertices {
		info := &vertexInfo{PatternVertex: v, count: math.Inf(1)}
		for _, name := range v.Types {
			if count := o.count(o.view.Catalog().FindAs(name, catalog.Vertex)); count < info.count {
				info.scanType, info.count = name, count
			}
		}
		if !v.Bound {
			o.types[v.Slot] = info.scanType
		}
		if p.vertices[v.Slot] = info; len(v.Types) == 0 {
			info.count = o.countAll(nil, catalog.Vertex)
		}
	}
	for i, e := range m.Edges {
		p.edges[e] = o.countAll(e.Types, catalog.Edge)
		for _, other := range m.Edges[:i] {
			if e.Group != 0 && e.Group == other.Group && p.mayCoincide(e, other) {
				checks = append(checks, distinct(e, other))
			}
		}
	}
	_, defined := m.Parts()
	all := slices.Concat(m.Conditions, checks)
	p.defined, p.read = plan.Slots(nil).With(defined...), wanted.With(plan.Uses(all...)...)
	for _, c := range all {
		needs := p.defined // a volatile condition is checked once for each match
		if !c.Volatile() {
			needs = plan.Uses(c)
		}
		p.conditions = append(p.conditions, condition{c, needs})
	}
	p.counted, _ = above.(*plan.Aggregation)
	return p
}

func distinct(a, b *plan.PatternEdge) *plan.Expr {
	if a.Hops != nil || b.Hops != nil {
		return plan.Invoke(functions.Disjoint, plan.Ref(a.Slot), plan.Ref(b.Slot))
	}
	return plan.Invoke(functions.NotEqual, plan.Ref(a.Slot), plan.Ref(b.Slot))
}

// mayCoincide is false only for types that exist and are unrelated; a script may yet create the others.
func (p *pattern) mayCoincide(a, b *plan.PatternEdge) bool {
	c := p.view.Catalog()
	if slices.ContainsFunc(slices.Concat(a.Types, b.Types), func(name string) bool { return c.FindAs(name, catalog.Edge) == nil }) ||
		len(a.Types) == 0 || len(b.Types) == 0 {
		return true
	}
	others := functions.EdgeBuckets(c, b.Types)
	return slices.ContainsFunc(functions.EdgeBuckets(c, a.Types), func(bucket int32) bool { return slices.Contains(others, bucket) })
}

func (p *pattern) scannable(e *plan.PatternEdge) bool {
	if len(e.Types) != 1 || e.Hops != nil || e.Direction == functions.Both || e.Left == e.Right {
		return false
	}
	t := p.view.Catalog().Find(e.Types[0])
	return t != nil && t.Kind == catalog.Edge
}

func (p *pattern) newRoute() *route {
	r := &route{pattern: p, rows: p.Node, size: 1, unbound: p.defined, remaining: slices.Clone(p.Edges), waiting: slices.Clone(p.conditions)}
	var checks []*plan.Expr
	for _, v := range p.Vertices {
		touches := func(e *plan.PatternEdge) bool { return e.Left == v.Slot || e.Right == v.Slot }
		if v.Bound && len(v.Types) == 0 && !slices.ContainsFunc(p.Edges, touches) {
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

// filter adds the given checks and every condition that has become ready. rowCost is that of one condition.
func (r *route) filter(checks []*plan.Expr, rowCost float64) {
	ready := r.ready()
	r.waiting = slices.DeleteFunc(r.waiting, func(c condition) bool { return !slices.ContainsFunc(c.needs, r.unbound.Has) })
	for _, c := range ready {
		r.cost, r.size = r.cost+r.size*rowCost, r.size*r.selectivity(c)
	}
	if checks = append(checks, ready...); len(checks) > 0 {
		r.rows = &plan.Filter{From: plan.From{Node: r.rows}, Conditions: checks}
	}
}

// selectivity guesses the share of rows that pass a condition.
func (p *pattern) selectivity(c *plan.Expr) float64 {
	for _, slot := range plan.Uses(c) {
		hint, ok := hintOf(slot, c)
		if !ok {
			continue
		}
		if hint.Accepts != functions.Same && !hint.AnyOf {
			return 0.3
		}
		keys := 1.0
		if hint.AnyOf {
			keys = 10
		}
		if v := p.vertices[slot]; v != nil && p.isKey(v.scanType, hint.Name, true) {
			return min(keys/max(v.count, 1), 1)
		}
		return keys / 100
	}
	return 0.8
}

// isKey reports whether a property, or the RID, leads an index of a type.
func (p *pattern) isKey(typeName, property string, unique bool) bool {
	t := p.view.Catalog().Find(typeName)
	return property == "" || t != nil && slices.ContainsFunc(t.AllIndexes, func(ix *catalog.Index) bool {
		return ix.IsPlain() && ix.Spec.Columns[0] == value.NameOf(property) && (!unique || ix.Unique && len(ix.Properties) == 1)
	})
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
	if slices.ContainsFunc(scan.Hints, func(hint plan.Hint) bool { return r.isKey(scan.Type, hint.Name, false) }) {
		r.cost = min(r.cost, costBefore+rowsIn*seekCost+r.size*randomReading)
	} else if slices.ContainsFunc(scan.Hints, func(hint plan.Hint) bool { return hint.Accepts == functions.Same }) {
		r.cost = min(r.cost, costBefore+(count+rowsIn)*seekCost+r.size*randomReading) // the scan hashes the key itself
	}
}

func (r *route) scanVertex(v *vertexInfo) {
	r.scan(&plan.Scan{Slot: v.Slot, Type: v.scanType, At: v.At, VerticesOnly: r.VerticesOnly}, v.count)
}

// scanEdge reads an edge table from end to end, which for a whole-graph question beats going vertex by vertex.
func (r *route) scanEdge(e *plan.PatternEdge) {
	r.scan(&plan.Scan{Slot: e.Slot, Type: e.Types[0]}, r.edges[e])
	source, target := e.Left, e.Right
	if e.Direction == functions.In {
		source, target = target, source
	}
	r.rows = &plan.Project{From: plan.From{Node: r.rows}, Items: []plan.Item{
		{Slot: source, Expr: plan.Invoke(functions.Source, plan.Ref(e.Slot))},
		{Slot: target, Expr: plan.Invoke(functions.Target, plan.Ref(e.Slot))},
	}}
	r.cost, r.unbound = r.cost+r.size, r.unbound.Without(source, target)
	r.remaining = slices.DeleteFunc(r.remaining, func(other *plan.PatternEdge) bool { return other == e })
	r.filter(slices.Concat(typeChecks(r.vertices[source].PatternVertex, ""), typeChecks(r.vertices[target].PatternVertex, "")), randomReading)
}

// complete takes, step by step, whatever leaves the fewest rows.
func (r *route) complete() {
	for len(r.unbound) > 0 {
		var next func()
		fewest := math.Inf(1)
		consider := func(growth float64, step func(), bound ...plan.Slot) {
			for _, c := range r.ready(bound...) {
				growth *= r.selectivity(c)
			}
			if next == nil || growth < fewest {
				next, fewest = step, growth
			}
		}
		for _, e := range r.remaining {
			for _, from := range [...]plan.Slot{e.Left, e.Right} {
				if !r.unbound.Has(from) {
					consider(r.growth(e, from), func() { r.expand(e, from) }, e.Slot, e.Left, e.Right)
				}
			}
		}
		for i, connected := 0, next != nil; !connected && i < len(r.Vertices); i++ {
			if v := r.vertices[r.Vertices[i].Slot]; r.unbound.Has(v.Slot) {
				consider(v.count, func() { r.scanVertex(v) }, v.Slot)
			}
		}
		next()
	}
}

func (r *route) degree(e *plan.PatternEdge, from plan.Slot) float64 {
	degree := r.edges[e] / max(r.vertices[from].count, 1)
	if e.Direction == functions.Both {
		degree *= 2
	}
	if e.Hops != nil {
		return max(degree*degree, 1)
	}
	return degree
}

// growth guesses the rows that one row becomes over an edge. If both ends are bound, few edges join the two.
func (r *route) growth(e *plan.PatternEdge, from plan.Slot) float64 {
	if to := e.Left + e.Right - from; !r.unbound.Has(to) {
		return r.degree(e, from) / max(r.vertices[to].count, 1) / 2
	}
	return r.degree(e, from)
}

// byKey returns a scan for a vertex by the keys that are known by now, or nil if there are none.
func (r *route) byKey(v *vertexInfo) *plan.Scan {
	keys := slices.DeleteFunc(hints(v.Slot, r.ready(v.Slot)), func(hint plan.Hint) bool { return hint.Accepts != functions.Same })
	if len(keys) == 0 {
		return nil
	}
	return &plan.Scan{Slot: v.Slot, Type: v.scanType, VerticesOnly: r.VerticesOnly, Hints: keys}
}

func (r *route) expand(e *plan.PatternEdge, from plan.Slot) {
	to := e.Left + e.Right - from
	node := &plan.Expand{From: plan.From{Node: r.rows}, Vertex: plan.Ref(from), Edge: e.Slot, Other: to, Types: e.Types,
		Direction: e.Direction, LoopsOnce: e.LoopsOnce, Hops: e.Hops}
	if from != e.Left {
		if node.Direction = e.Direction.Reversed(); e.Hops != nil {
			backwards := *e.Hops
			backwards.Backwards, node.Hops = true, &backwards
		}
	}
	checks := typeChecks(r.vertices[to].PatternVertex, "")
	if !r.unbound.Has(to) {
		node.Other = r.slot(r.statement.Names[to] + "'")
		if checks = nil; e.Hops == nil {
			node.Into = plan.Ref(to)
		} else {
			checks = []*plan.Expr{plan.Invoke(functions.Equal, plan.Ref(node.Other), plan.Ref(to))}
		}
	}
	if r.unbound.Has(to) && e.Hops == nil {
		node.Far = r.byKey(r.vertices[to])
	}
	perEdge := float64(expandCost)
	switch {
	case len(r.remaining) == 1 && len(r.waiting) == 0 && r.counted != nil && onlyCounts(r.counted, node):
		perEdge = 0.5*float64(len(checks)) - groupCost
	case r.read.Has(e.Slot) && node.Direction != functions.Out: // edges tend to be stored in the order of their sources
		perEdge += randomReading
	}
	r.cost += r.size * (seekCost + r.degree(e, from)*perEdge)
	if e.Hops != nil {
		r.unbound = r.unbound.Without(e.Hops.Edge, e.Hops.Vertex)
	}
	r.rows, r.size, r.unbound = node, r.size*r.growth(e, from), r.unbound.Without(e.Slot, to)
	r.remaining = slices.DeleteFunc(r.remaining, func(other *plan.PatternEdge) bool { return other == e })
	r.filter(checks, randomReading)
}
