package optimize

import (
	"cmp"
	"math"
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// What each step costs, in units of one row of a scan, which is about a nanosecond.
const (
	keyCost         = 60 // finding a key in an index
	listCost        = 24 // finding a vertex's edges
	orderedListCost = 8  // the same, for vertices that come in order
	expandCost      = 2  // each edge that an expansion gives
	probeCost       = 4  // looking for a vertex in a list that is at hand
	tallyCost       = 1  // each row that is counted
	groupCost       = 4  // each row that is aggregated
	randomReading   = 6  // reading a property out of position order
)

const (
	popularity               = 3       // how much longer than the average the list is that a given edge is in
	clustering               = 0.6     // the power of its chance with which a cycle closes, since real graphs are not random
	cachedVertices           = 1 << 16 // so few have their lists in the processor's cache
	narrowSearch, wideSearch = 4, 48   // routes that are kept at each stage
	costly                   = 4e6     // the cost from which a wide search pays
	smallPattern             = 32      // vertices and edges; past this only one route is followed, since its cost is cubic
	maxPattern               = 200     // vertices and edges
)

// pattern is a Match with what is known of its sizes.
type pattern struct {
	*optimizer
	*plan.Match
	vertices   map[plan.Slot]*vertexInfo
	edges      map[*plan.PatternEdge]edgeInfo
	defined    plan.Slots
	conditions []condition
	// wanted holds the slots that are read above, and read also those of the conditions.
	wanted, read plan.Slots
	// weighs says that a row may stand for several, counts that their number matters, and endsOnce that it does not.
	weighs, counts, endsOnce bool
	inputWeight              *plan.Expr
	branches                 map[branchKey]branchPlan
	spares                   map[*plan.PatternEdge]plan.Slot // for a far end that is bound already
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
	reached  float64 // those of them that are where its edges end
}

// planMatch searches for the cheapest route from any vertex or edge. w is nil unless the rows may be weighed.
func (o *optimizer) planMatch(m *plan.Match, wanted plan.Slots, w *weighing) plan.Node {
	if len(m.Vertices)+len(m.Edges) > maxPattern {
		fault.Raise(fault.Syntax, "the pattern has more than %d vertices and edges; split it into several clauses", maxPattern)
	}
	o.sizes.catalog = o.view.Catalog()
	p := o.study(m, wanted, w)
	starts := p.starts()
	best := cheapest(starts, narrowSearch)
	if best.cost > costly && !p.isLarge() {
		if other := cheapest(starts, wideSearch); other.outlook() < best.outlook() {
			best = other
		}
	}
	for n := best.rows; n != m.Node; n = *n.Input() {
		if scan, ok := n.(*plan.Scan); ok {
			scan.Costly = best.cost > costly/4
		} else if expand, ok := n.(*plan.Expand); ok {
			o.ends[expand.Other], o.ends[expand.Vertex.Slot] = true, true
		} else if project, ok := n.(*plan.Project); ok && len(project.Items) == 2 {
			o.ends[project.Items[0].Slot], o.ends[project.Items[1].Slot] = true, true
		}
	}
	if w != nil {
		w.weight = best.weight
	}
	return best.rows
}

func (p *pattern) isLarge() bool { return len(p.Vertices)+len(p.Edges) > smallPattern }

func (o *optimizer) study(m *plan.Match, wanted plan.Slots, w *weighing) *pattern {
	p := &pattern{optimizer: o, Match: m, vertices: map[plan.Slot]*vertexInfo{}, edges: map[*plan.PatternEdge]edgeInfo{}, wanted: wanted,
		branches: map[branchKey]branchPlan{}, spares: map[*plan.PatternEdge]plan.Slot{}}
	if w != nil {
		p.weighs, p.counts, p.endsOnce, p.inputWeight = !w.streams && !p.isLarge(), w.counts, !w.counts, w.weight
	}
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
		info.reached = info.count
	}
	for _, e := range m.Edges {
		p.edges[e] = edgeInfo{o.countAll(e.Types, catalog.Edge), p.studyEnds(e, p.vertices[e.Left], e.Direction.Reversed()), p.studyEnds(e, p.vertices[e.Right], e.Direction)}
	}
	_, defined := m.Parts()
	all := p.allConditions()
	p.defined, p.read = plan.Slots(nil).With(defined...), wanted.With(plan.Uses(all...)...)
	for _, c := range all {
		needs := p.defined // a volatile condition is checked once for each match
		if !c.Volatile() {
			needs = plan.Uses(c)
		}
		p.conditions = append(p.conditions, condition{c, needs})
	}
	return p
}

func (p *pattern) scannable(e *plan.PatternEdge) bool {
	if len(e.Types) != 1 || e.Hops != nil || e.Direction == functions.Both || e.Left == e.Right {
		return false
	}
	t := p.view.Catalog().Find(e.Types[0])
	return t != nil && t.Kind == catalog.Edge
}

func (p *pattern) starts() (routes []*route) {
	if slices.ContainsFunc(p.Vertices, func(v *plan.PatternVertex) bool { return v.Bound }) {
		return []*route{p.newRoute()}
	}
	for _, v := range p.Vertices {
		routes = append(routes, p.newRoute())
		routes[len(routes)-1].scanVertex(p.vertices[v.Slot])
	}
	for _, e := range p.Edges {
		if p.scannable(e) {
			routes = append(routes, p.newRoute())
			routes[len(routes)-1].scanEdge(e)
		}
	}
	if p.isLarge() {
		return []*route{slices.MinFunc(routes, func(a, b *route) int { return cmp.Compare(a.size, b.size) })}
	}
	return routes
}

// outlook is a route's cost so far, and a guess at what its rows will yet cost.
func (r *route) outlook() float64 {
	if len(r.unbound) == 0 {
		return r.cost + r.size*groupCost
	}
	return r.cost + r.size*listCost
}

// cheapest completes some routes. Those with equally many slots to bind are a stage, of which it goes on with the best few.
func cheapest(routes []*route, width int) *route {
	stages := make([][]*route, len(routes[0].defined)+1)
	for _, r := range routes {
		stages[len(r.unbound)] = append(stages[len(r.unbound)], r)
	}
	if routes[0].isLarge() {
		width = 1
	}
	byOutlook := func(a, b *route) int { return cmp.Compare(a.outlook(), b.outlook()) }
	for left := len(stages) - 1; left > 0; left-- {
		slices.SortStableFunc(stages[left], byOutlook)
		var kept []*route
		for _, r := range stages[left] {
			if len(kept) < width && !slices.ContainsFunc(kept, r.isOutdoneBy) {
				kept = append(kept, r)
				for _, next := range r.steps() {
					stages[len(next.unbound)] = append(stages[len(next.unbound)], next)
				}
			}
		}
		stages[left] = nil
	}
	return slices.MinFunc(stages[0], byOutlook)
}

// isOutdoneBy reports whether a route with no worse an outlook has bound the same, from the same start.
func (r *route) isOutdoneBy(other *route) bool {
	return slices.Equal(r.unbound, other.unbound) && r.bindings[0].slot == other.bindings[0].slot
}

// steps returns the routes that go one step further: over an edge from what is bound, or failing that to a new scan.
func (r *route) steps() (next []*route) {
	fork := func() *route {
		next = append(next, r.fork())
		return next[len(next)-1]
	}
	for _, e := range r.remaining {
		from := e.Left
		if r.unbound.Has(from) {
			from = e.Right
		}
		if r.unbound.Has(from) || r.isLarge() && len(next) == narrowSearch {
			continue
		} else if b := r.branchAt(e, from); b != nil {
			fork().count(b)
		} else if fork().expand(e, from, 0); e.Hops != nil && !r.unbound.Has(otherEnd(e, from)) {
			fork().expand(e, otherEnd(e, from), 0)
		}
	}
	for i, connected := 0, len(next) > 0; !connected && i < len(r.Vertices); i++ {
		if v := r.vertices[r.Vertices[i].Slot]; r.unbound.Has(v.Slot) {
			fork().scanVertex(v)
		}
	}
	return next
}
