package cypher

import (
	"slices"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

func (b *binder) pattern(rows plan.Node, p *pattern) plan.Node {
	m := &plan.Match{From: plan.From{Node: rows}, DistinctEdges: true}
	var conditions []func() // bound last, since they may use any of the pattern's variables
	vertex := func(n *node) plan.Slot {
		slot := b.known(n.Variable)
		at := slices.IndexFunc(m.Vertices, func(v *plan.PatternVertex) bool { return v.Slot == slot })
		if at < 0 {
			v := &plan.PatternVertex{Slot: slot, Bound: slot != 0}
			if slices.ContainsFunc(m.Edges, func(e *plan.PatternEdge) bool { return e.Slot == slot }) {
				fault.RaiseAt(n.Variable.At, fault.Query, "%s is a relationship, and cannot stand for a node", n.Variable.Text)
			} else if !v.Bound {
				v.Slot = b.declare(n.Variable)
			}
			at, m.Vertices = len(m.Vertices), append(m.Vertices, v)
		}
		v := m.Vertices[at]
		v.Types = append(v.Types, syntax.Texts(n.Labels)...)
		conditions = append(conditions, func() { m.Conditions = append(m.Conditions, b.hasProperties(v.Slot, n.Properties)...) })
		return v.Slot
	}
	for _, path := range p.Paths {
		left := vertex(path.Start)
		for _, h := range path.Hops {
			edge := b.edge(m, h)
			m.Edges = append(m.Edges, edge)
			edge.Left, edge.Right = left, vertex(h.Node)
			left = edge.Right
			conditions = append(conditions, func() { m.Conditions = append(m.Conditions, b.edgeConditions(edge, h)...) })
		}
	}
	for _, bind := range conditions {
		bind()
	}
	if p.Where != nil {
		m.Conditions = append(m.Conditions, plan.Conjuncts(b.Expr(p.Where.Expr))...)
	}
	return m
}

func (b *binder) edge(m *plan.Match, h *hop) *plan.PatternEdge {
	edge := &plan.PatternEdge{Types: syntax.Texts(h.Types), Direction: h.direction(), LoopsOnce: true}
	if known := b.known(h.Variable); known != 0 {
		edge.Slot = b.Slot(h.Variable.Text)
		m.Conditions = append(m.Conditions, plan.Invoke(functions.Equal, plan.Ref(edge.Slot), plan.Ref(known)))
	} else {
		edge.Slot = b.declare(h.Variable)
	}
	if !h.Repeated {
		return edge
	}
	edge.Hops = &plan.Hops{Least: 1, Most: -1}
	if h.Least != nil {
		if edge.Hops.Least = int(functions.IntOf(b.Constant(h.Least.Expr))); !h.Range {
			edge.Hops.Most = edge.Hops.Least
		}
	}
	if h.Most != nil {
		edge.Hops.Most = int(functions.IntOf(b.Constant(h.Most.Expr)))
	}
	return edge
}

func (b *binder) edgeConditions(edge *plan.PatternEdge, h *hop) []*plan.Expr {
	if edge.Hops == nil || h.Properties == nil {
		return b.hasProperties(edge.Slot, h.Properties)
	}
	each := b.Slot("edge")
	test := &plan.Expr{Op: plan.And, Args: b.hasProperties(each, h.Properties)}
	results := &plan.Expr{Op: plan.Transform, Slot: each, Args: []*plan.Expr{plan.Ref(edge.Slot), plan.Constant(value.OfBool(true)), test}}
	return []*plan.Expr{plan.Invoke(functions.Quantifiers["all"], results)}
}

func (b *binder) hasProperties(slot plan.Slot, p *properties) (conditions []*plan.Expr) {
	for _, property := range b.assignments(p) {
		if property.Name == "" {
			fault.RaiseAt(p.At, fault.Query, "a pattern to match needs its properties written out, as in {id: $id}")
		}
		conditions = append(conditions, plan.Invoke(functions.Equal, plan.Get(plan.Ref(slot), property.Name), property.Value))
	}
	return conditions
}

func (b *binder) assignments(p *properties) (all []plan.Assignment) {
	if p != nil && p.Form != syntax.Map {
		return []plan.Assignment{{Value: b.Expr(p.Expr)}}
	}
	for i := 0; p != nil && i < len(p.Args); i += 2 {
		all = append(all, plan.Assignment{Name: b.Constant(p.Args[i]).String(), Value: b.Expr(p.Args[i+1])})
	}
	return all
}
