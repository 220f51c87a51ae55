package sql

import (
	"maps"
	"slices"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/query/bind"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

// patternBinder turns the paths of a MATCH into plan.Match nodes. Most patterns make one. A step that the optimizer
// cannot reorder, such as an optional one, ends the current Match and starts another on its rows.
type patternBinder struct {
	*binder
	rows    plan.Node
	match   *plan.Match
	pending []nodeFilter // bound when the Match ends, so that they can use any of its aliases
	aliases []plan.OutputColumn
}

type nodeFilter struct {
	slot plan.Slot
	node *nodeOptions
}

type nodeOptions struct {
	types    []string
	at       int
	alias    string
	where    []*syntax.Expr
	rids     []*syntax.Expr
	optional bool
}

func (b *binder) match(m *match) (plan.Node, plan.Output) {
	b.scope.matched = map[string]plan.Slot{}
	p := &patternBinder{binder: b}
	for _, path := range m.Paths {
		if !path.Not {
			p.path(path)
		}
	}
	p.flush()
	for _, path := range m.Paths {
		if path.Not {
			known, excluded := maps.Clone(b.scope.matched), &patternBinder{binder: b}
			excluded.path(path)
			excluded.flush()
			b.scope.matched = known
			p.rows = &plan.Filter{From: plan.From{Node: p.rows}, Conditions: []*plan.Expr{plan.Invoke(functions.Not, bind.Exists(excluded.rows))}}
		}
	}
	b.scope.row = plan.Output{Columns: p.aliases}
	if len(m.Columns.Items) == 0 {
		fault.RaiseAt(m.Columns.Pos.Line, fault.Syntax, "RETURN needs something to return")
	}
	if e := m.Columns.Items[0].Value; len(m.Columns.Items) == 1 && e != nil && e.Form == syntax.Variable && p.returnsAll(e.Name) {
		m.Columns.Items = nil
	}
	return b.selected(p.rows, &m.Columns, m.Shape)
}

// returnsAll handles RETURN $matches and its kin.
func (p *patternBinder) returnsAll(variable string) bool {
	if variable == "elements" {
		all := plan.Invoke(functions.MakeList)
		for _, alias := range p.aliases {
			all.Args = append(all.Args, plan.Ref(alias.Slot))
		}
		rows, element := p.unwind(p.rows, "element", all, false)
		p.rows = p.finishProjection(rows, &bind.Projection{Columns: []bind.Column{{Name: elementColumn, Expr: plan.Ref(element)}}, Distinct: true}, nil)
	}
	return variable == "elements" || variable == "matches" || variable == "patterns"
}

func (p *patternBinder) typeName(t *matchType) (string, int) {
	if t.Name != nil {
		return t.Name.Text, t.Name.At
	}
	return p.Constant(t.Quoted.Expr).String(), t.Quoted.At
}

func (p *patternBinder) options(node *matchNode) *nodeOptions {
	o := &nodeOptions{}
	for i := 0; node != nil && i < len(node.Options); i++ {
		switch option := node.Options[i]; {
		case option.Type != nil:
			name, at := p.typeName(option.Type)
			o.types, o.at = append(o.types, name), at
		case option.Alias != nil:
			o.alias = option.Alias.Text
		case option.Where != nil:
			o.where = append(o.where, option.Where.Expr)
		case option.RID != nil:
			o.rids = append(o.rids, option.RID.Expr)
		case option.Optional != nil:
			o.optional = p.Constant(option.Optional.Expr).IsTrue()
		default:
			fault.RaiseAt(option.Other.At, fault.Unsupported, "%s is not supported in a pattern, which takes type, as, where, rid and optional", option.Other.Text)
		}
	}
	return o
}

// vertex returns the current Match's vertex in a slot, adding it if need be.
func (p *patternBinder) vertex(slot plan.Slot, bound bool) *plan.PatternVertex {
	if p.match == nil {
		p.match = &plan.Match{}
	}
	at := slices.IndexFunc(p.match.Vertices, func(v *plan.PatternVertex) bool { return v.Slot == slot })
	if at < 0 {
		at, p.match.Vertices = len(p.match.Vertices), append(p.match.Vertices, &plan.PatternVertex{Slot: slot, Bound: bound})
	}
	return p.match.Vertices[at]
}

// slotFor returns the slot of a node's alias if that is known, and otherwise a new vertex's.
func (p *patternBinder) slotFor(o *nodeOptions) plan.Slot {
	if slot := p.scope.matched[o.alias]; slot != 0 {
		return p.vertex(slot, true).Slot
	}
	return p.vertex(p.Slot(o.alias), false).Slot
}

// describe applies a node's options to a slot.
func (p *patternBinder) describe(slot plan.Slot, o *nodeOptions, isVertex bool) {
	if isVertex {
		v := p.vertex(slot, true)
		v.Types, v.At, o.types = append(v.Types, o.types...), max(v.At, o.at), nil
	}
	p.pending = append(p.pending, nodeFilter{slot, o})
	if known := p.scope.matched[o.alias]; known == 0 && o.alias != "" {
		p.scope.matched[o.alias], p.aliases = slot, append(p.aliases, plan.OutputColumn{Name: o.alias, Slot: slot})
	} else if known != 0 && known != slot {
		p.match.Conditions = append(p.match.Conditions, plan.Invoke(functions.Equal, plan.Ref(known), plan.Ref(slot)))
	}
}

func (p *patternBinder) flush() {
	if p.match == nil {
		return
	}
	m := p.match
	for _, filter := range p.pending {
		p.scope.row = plan.Output{Element: filter.slot}
		for _, name := range filter.node.types {
			m.Conditions = append(m.Conditions, plan.IsA(plan.Ref(filter.slot), name))
		}
		for _, rid := range filter.node.rids {
			m.Conditions = append(m.Conditions, p.Operator(rid, "=", plan.Invoke(functions.Identity, plan.Ref(filter.slot)), p.Expr(rid)))
		}
		for _, where := range filter.node.where {
			m.Conditions = append(m.Conditions, plan.Conjuncts(p.Expr(where))...)
		}
	}
	m.Node, p.rows, p.match, p.pending = p.rows, m, nil, nil
}

func (p *patternBinder) path(path *matchPath) {
	start := p.options(path.Start)
	at := p.slotFor(start)
	p.describe(at, start, true)
	for i := 0; i < len(path.Steps); i++ {
		step := path.Steps[i]
		o := p.options(step.Node)
		if !o.optional {
			at = p.step(at, step, o, path.Steps[i+1:])
			continue
		}
		p.flush()
		inner := &patternBinder{binder: p.binder}
		at = inner.step(at, step, o, nil)
		inner.flush()
		p.rows, p.aliases = &plan.Apply{From: plan.From{Node: p.rows}, Plan: inner.rows, Join: plan.Optional}, append(p.aliases, inner.aliases...)
	}
}

func (p *patternBinder) step(from plan.Slot, step *matchStep, o *nodeOptions, rest []*matchStep) plan.Slot {
	edge := &plan.PatternEdge{Left: from, Direction: functions.Both}
	toEdges := false
	if step.Method != nil {
		known := functions.Steps[strings.ToLower(step.Method.Text)]
		if known == nil {
			return p.stepToEnd(from, step, o)
		}
		edge.Direction, toEdges = known.Direction, known.ToEdges
	} else if step.Left != step.Right {
		edge.Direction = map[bool]functions.Direction{true: functions.In, false: functions.Out}[step.Left]
	}
	if step.Type != nil {
		edge.Types = []string{step.Type.Text}
	}
	for _, t := range step.Types {
		name, _ := p.typeName(t)
		edge.Types = append(edge.Types, name)
	}
	p.vertex(from, true)
	p.match.Edges = append(p.match.Edges, edge)
	if !toEdges {
		edge.Slot, edge.Right = p.Slot(""), p.slotFor(o)
		p.describe(edge.Right, o, true)
		return edge.Right
	}
	far := &nodeOptions{}
	if len(rest) > 0 && farEnd(edge, rest[0]) == &edge.Right && !p.options(rest[0].Node).optional {
		far = p.options(rest[0].Node) // so that a known alias there joins on the slot itself
	}
	edge.Slot, edge.Right = p.Slot(o.alias), p.slotFor(far)
	p.describe(edge.Slot, o, false)
	return edge.Slot
}

// farEnd returns the end of a pattern's edge that a step leads to, or nil if that is not one fixed end.
func farEnd(edge *plan.PatternEdge, step *matchStep) *plan.Slot {
	if step.Method == nil || edge.Direction == functions.Both {
		return nil
	}
	toTarget, toSource := strings.EqualFold(step.Method.Text, "inV"), strings.EqualFold(step.Method.Text, "outV")
	switch {
	case !toTarget && !toSource:
		return nil
	case toTarget == (edge.Direction == functions.Out):
		return &edge.Right
	}
	return &edge.Left
}

// stepToEnd binds outV(), inV() and bothV().
func (p *patternBinder) stepToEnd(from plan.Slot, step *matchStep, o *nodeOptions) plan.Slot {
	ends := []string{"outV", "inV", "bothV"}
	if !slices.ContainsFunc(ends, func(end string) bool { return strings.EqualFold(end, step.Method.Text) }) {
		fault.RaiseAt(step.Method.At, fault.Query, "%s() is not a step of a pattern%s", step.Method.Text,
			fault.Suggest(step.Method.Text, append(ends, "out", "in", "both", "outE", "inE", "bothE")))
	}
	for i := 0; p.match != nil && i < len(p.match.Edges); i++ {
		if end := farEnd(p.match.Edges[i], step); p.match.Edges[i].Slot == from && end != nil {
			p.describe(*end, o, true)
			return *end
		}
	}
	p.flush()
	var end plan.Slot
	p.rows, end = p.unwind(p.rows, o.alias, plan.Invoke(p.Language.Methods[strings.ToLower(step.Method.Text)], plan.Ref(from)), false)
	p.describe(end, o, true)
	return end
}
