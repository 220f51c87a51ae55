package cypher

import (
	"slices"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/code"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

// matching is one MATCH while it is bound.
type matching struct {
	*binder
	plan.Match
	group    int
	defined  plan.Slots
	later    []func() // which bind conditions, since those may use any of the pattern's variables
	repeated []*repetition
	// groupNodes stand for the ends of each step of a quantified group.
	groupNodes plan.Slots
}

// elements returns a path's nodes and relationships in turn.
func (t *path) elements() []*element {
	all := []*element{t.start}
	for _, h := range t.hops {
		all = append(all, &h.element, h.node)
	}
	return all
}

// match adds a pattern to the rows, and returns the slots of its last path's elements.
func (b *binder) match(p *pattern) (walk []plan.Slot) {
	m := &matching{binder: b, Match: plan.Match{VerticesOnly: true}}
	if !p.Repeatable {
		m.group = int(b.Slot(""))
	}
	for _, t := range p.Paths {
		if p.Repeatable && t.mode == plan.Trail {
			t.mode = plan.Walk
		}
		walk = m.path(t)
	}
	for _, bind := range m.later {
		bind()
	}
	var afterwards []*plan.Expr
	if p.Where != nil {
		for _, c := range plan.Conjuncts(b.condition(p.Where.Expr)) {
			if slices.ContainsFunc(m.repeated, func(r *repetition) bool { return r.path.selects && plan.Uses(c).Has(r.Slot) }) {
				afterwards = append(afterwards, c)
			} else {
				m.require(c)
			}
		}
	}
	for _, r := range m.repeated {
		m.narrow(r)
	}
	searches := m.searches()
	m.join()
	for _, search := range searches {
		search()
	}
	b.keep(afterwards...)
	for _, r := range m.repeated {
		for _, variable := range r.lists {
			b.known(variable, functions.List)
		}
	}
	for _, t := range p.Paths {
		if t.name != nil {
			b.known(t.name, functions.Path)
		}
	}
	return walk
}

func (m *matching) require(conditions ...*plan.Expr) {
	m.Conditions = append(m.Conditions, conditions...)
}

// join makes the pattern part of one just before it, so that the optimizer orders both as one.
func (m *matching) join() {
	const small = 24 // the optimizer takes less care over large patterns
	before, ok := m.rows.(*plan.Match)
	if !ok || len(before.Vertices)+len(before.Edges)+len(m.Vertices)+len(m.Edges) > small {
		m.Node = m.rows
		m.rows = &m.Match
		return
	}
	for _, v := range m.Vertices {
		if known := vertexIn(before, v.Slot); known != nil {
			known.Types = append(known.Types, v.Types...)
		} else {
			before.Vertices = append(before.Vertices, v)
		}
	}
	before.Edges, before.Conditions = append(before.Edges, m.Edges...), append(before.Conditions, m.Conditions...)
}

func vertexIn(m *plan.Match, slot plan.Slot) *plan.PatternVertex {
	if at := slices.IndexFunc(m.Vertices, func(v *plan.PatternVertex) bool { return v.Slot == slot }); at >= 0 {
		return m.Vertices[at]
	}
	return nil
}

func (m *matching) path(t *path) []plan.Slot {
	if t.shortest && len(t.hops) != 1 {
		fault.RaiseAt(t.start.at, fault.Unsupported, "a shortest path is between two nodes, as in shortestPath((a)-[*]-(b))")
	}
	walk := []plan.Slot{m.vertex(t.start, len(t.hops) == 0 || t.hops[0].length != nil)}
	for _, h := range t.hops {
		edge := m.edge(t, h)
		edge.Left, edge.Right = walk[len(walk)-1], m.vertex(h.node, false)
		if walk = append(walk, edge.Slot, edge.Right); h.group != nil {
			m.repeatGroup(m.repeated[len(m.repeated)-1], h)
		}
	}
	if t.where != nil {
		m.later = append(m.later, func() { m.require(plan.Conjuncts(m.condition(t.where))...) })
	}
	whole := pathOf(walk)
	if (t.mode == plan.Acyclic || t.mode == plan.Simple) && !t.shortest {
		m.require(plan.Invoke(functions.RepeatsNoNode, whole, plan.Constant(value.OfBool(t.mode == plan.Simple))))
	}
	if t.name != nil {
		m.define(t.name, whole)
	}
	return walk
}

func pathOf(walk []plan.Slot) *plan.Expr {
	whole := plan.Invoke(functions.MakePath)
	for _, slot := range walk {
		whole.Args = append(whole.Args, plan.Ref(slot))
	}
	return whole
}

// isOwn reports whether a slot has a value only once the pattern is matched.
func (m *matching) isOwn(slot plan.Slot) bool { return m.defined.Has(slot) || m.groupNodes.Has(slot) }

func (m *matching) fresh(variable *name, info slotInfo) plan.Slot {
	slot := m.declare(variable, info)
	m.defined = m.defined.With(slot)
	return slot
}

// vertex binds a node. alone says that it may be found other than over an edge.
func (m *matching) vertex(n *element, alone bool) plan.Slot {
	names, others := n.labels.split('&')
	slot := m.known(n.variable, functions.Node)
	v := vertexIn(&m.Match, slot)
	if v == nil {
		if v = (&plan.PatternVertex{Slot: slot, Bound: slot != 0}); !v.Bound {
			v.Slot = m.fresh(n.variable, slotInfo{typ: functions.Node, labels: names})
		}
		m.Vertices = append(m.Vertices, v)
	}
	v.Types = append(v.Types, names...)
	m.note(access{of: plan.Ref(v.Slot), what: existence, typ: functions.Node, labels: names, test: slot != 0 || !alone})
	m.later = append(m.later, func() { m.require(m.conditionsOn(v.Slot, n, others)...) })
	return v.Slot
}

func (m *matching) edge(t *path, h *hop) *plan.PatternEdge {
	names, others := h.labels.split('|')
	if len(others) > 0 {
		names, others = nil, []*labels{h.labels}
	}
	edge, info := &plan.PatternEdge{Types: names, Direction: h.direction, LoopsOnce: true}, slotInfo{typ: functions.Relationship, labels: names}
	if t.mode != plan.Walk {
		edge.Group = m.group
	}
	if h.length != nil || t.shortest {
		edge.Hops = m.hops(t, h, info)
		if h.length != nil {
			info = slotInfo{typ: functions.List, item: functions.Relationship}
		}
	}
	if known := m.known(h.variable, info.typ); known == 0 {
		edge.Slot = m.fresh(h.variable, info)
	} else if m.defined.Has(known) {
		code.RelationshipUniquenessViolation.RaiseAt(h.variable.At, "a pattern cannot use the relationship %s twice", h.variable.Text)
	} else {
		edge.Slot = m.fresh(nil, info)
		m.later = append(m.later, func() { m.sameEdge(edge, plan.Ref(known)) })
	}
	m.note(access{of: plan.Ref(edge.Slot), what: existence, typ: functions.Relationship, labels: names})
	if edge.Hops == nil {
		m.later = append(m.later, func() { m.require(m.conditionsOn(edge.Slot, &h.element, others)...) })
	} else {
		m.repeat(&repetition{PatternEdge: edge, path: t, others: others}, h)
	}
	if !t.shortest {
		m.Edges = append(m.Edges, edge)
	}
	return edge
}

// sameEdge ties an edge to one that is known. Naming its end lets the search start there.
func (m *matching) sameEdge(edge *plan.PatternEdge, known *plan.Expr) {
	if m.require(plan.Invoke(functions.Equal, plan.Ref(edge.Slot), known)); edge.Hops == nil {
		ends := plan.Invoke(functions.MakeList, plan.Invoke(functions.Source, known), plan.Invoke(functions.Target, known))
		m.require(plan.Invoke(functions.CypherIn, plan.Ref(edge.Left), ends))
	}
}

func (m *matching) conditionsOn(slot plan.Slot, n *element, others []*labels) (conditions []*plan.Expr) {
	for _, l := range others {
		conditions = append(conditions, m.hasLabels(plan.Ref(slot), l))
	}
	for _, property := range m.writtenOut(n) {
		// A key is worked out once, and not both to find the record and to check it.
		wanted, uses := property.Value, plan.Uses(property.Value)
		if wanted.Op == plan.Call && len(uses) > 0 && !slices.ContainsFunc(uses, m.isOwn) {
			wanted = plan.Ref(m.compute(property.Name, wanted))
		}
		conditions = append(conditions, plan.Invoke(functions.Equal, m.property(plan.Ref(slot), property.Name, n.at), wanted))
	}
	if n.where != nil {
		conditions = append(conditions, plan.Conjuncts(m.condition(n.where))...)
	}
	return conditions
}

func (b *binder) writtenOut(n *element) []plan.Assignment {
	if n.properties != nil && n.properties.Form != syntax.Map {
		code.InvalidParameterUse.RaiseAt(n.properties.At, "a pattern to match needs its properties written out, as in {id: $id}")
	}
	return b.assignments(n)
}

func (b *binder) assignments(n *element) (all []plan.Assignment) {
	p := n.properties
	if n.keys != nil {
		return slices.Clone(n.keys)
	} else if p != nil && p.Form != syntax.Map {
		return []plan.Assignment{{Value: b.Expr(p)}}
	}
	for i := 0; p != nil && i < len(p.Args); i += 2 {
		all = append(all, plan.Assignment{Name: b.Constant(p.Args[i]).String(), Value: b.Expr(p.Args[i+1])})
	}
	return all
}
