package sql

import (
	"maps"
	"slices"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

func (p *patternBinder) path(path *matchPath) {
	start := p.options(path.Start)
	at := p.slotFor(start)
	p.describe(at, start, true)
	p.steps(at, path.Steps)
}

// steps returns the slot of the last node.
func (p *patternBinder) steps(at plan.Slot, steps []*matchStep) plan.Slot {
	for i, step := range steps {
		o := p.options(step.Node)
		if !o.optional {
			at = p.step(at, step, o, steps[i+1:])
			continue
		}
		p.flush()
		inner := &patternBinder{binder: p.binder}
		at = inner.step(at, step, o, nil)
		inner.flush()
		p.rows = &plan.Apply{From: plan.From{Node: p.rows}, Plan: inner.rows, Join: plan.Optional}
		p.aliases, p.nodes = append(p.aliases, inner.aliases...), append(p.nodes, inner.nodes...)
	}
	return at
}

func (p *patternBinder) step(from plan.Slot, step *matchStep, o *nodeOptions, rest []*matchStep) (end plan.Slot) {
	switch move := step.Dotted; {
	case o.while != nil || o.maxDepth != nil:
		end = p.repeated(from, step, o)
	case move != nil && move.First != nil:
		before := slices.Clone(p.nodes)
		end = p.steps(from, append([]*matchStep{{Dotted: move.First, Node: move.FirstNode}}, move.Rest...))
		p.flush()
		p.nodes = slices.DeleteFunc(p.nodes, func(node plan.OutputColumn) bool { return node.Name == "" && !slices.Contains(before, node) })
	case move != nil && !move.Called:
		p.flush()
		p.rows, end = p.unwind(p.rows, o.alias, plan.Invoke(functions.Followed, plan.Get(plan.Ref(from), move.Name.Text)), false)
	case move != nil && functions.Steps[strings.ToLower(move.Name.Text)] == nil:
		end = p.stepToEnd(from, step, o)
	case move != nil && slices.ContainsFunc(move.Types, isComputed):
		p.flush()
		args := []*plan.Expr{plan.Ref(from)}
		for _, t := range move.Types {
			args = append(args, p.Expr(t.Expr))
		}
		p.rows, end = p.unwind(p.rows, o.alias, plan.Invoke(p.Language.Methods[strings.ToLower(move.Name.Text)], args...), false)
	default:
		return p.stepOverEdges(from, step, o, rest)
	}
	p.describe(end, o, true)
	return end
}

// isComputed reports whether an edge type is known only when the statement runs.
func isComputed(t *expr) bool { return t.Form != syntax.Name && t.Form != syntax.Literal }

// repeated binds a step that is taken any number of times. Aliases inside it are its own.
func (p *patternBinder) repeated(from plan.Slot, step *matchStep, o *nodeOptions) plan.Slot {
	p.flush()
	node := &plan.Repeat{From: plan.From{Node: p.rows}, Recursion: p.recursion(o.alias), Start: plan.Ref(from)}
	node.Most, o.depth = p.optional(o.maxDepth), node.Depth
	known, inner := maps.Clone(p.scope.matched), &patternBinder{binder: p.binder}
	if o.while != nil {
		p.scope.row, node.At = plan.Output{Element: node.Record}, o.while.First
		p.scope.define("depth", node.Depth)
		inner.rows = p.where(nil, o.while)
	}
	next := inner.step(node.Record, step, &nodeOptions{}, nil)
	inner.flush()
	node.Steps, p.rows, p.scope.matched = []plan.Step{{Plan: inner.rows, Next: plan.Ref(next)}}, node, known
	if o.depthAlias != nil {
		p.alias(o.depthAlias.Text, node.Depth)
	}
	if o.pathAlias != nil {
		p.alias(o.pathAlias.Text, node.Path)
	}
	return node.Record
}

func (p *patternBinder) stepOverEdges(from plan.Slot, step *matchStep, o *nodeOptions, rest []*matchStep) plan.Slot {
	edge := &plan.PatternEdge{Left: from, Direction: functions.Both}
	toEdges, types := false, []*expr(nil)
	if step.Dotted != nil {
		known := functions.Steps[strings.ToLower(step.Dotted.Name.Text)]
		edge.Direction, toEdges, types = known.Direction, known.ToEdges, step.Dotted.Types
	} else if step.Left != step.Right {
		edge.Direction = map[bool]functions.Direction{true: functions.In, false: functions.Out}[step.Left]
	}
	if step.Type != nil {
		edge.Types = []string{step.Type.Text}
	}
	for _, t := range types {
		name := t.Name
		if t.Form == syntax.Literal {
			name = p.Constant(t.Expr).String()
		}
		edge.Types = append(edge.Types, name)
	}
	p.vertex(from, true)
	p.read = append(p.read, edge.Types...)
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
	if step.Dotted == nil || !step.Dotted.Called || edge.Direction == functions.Both {
		return nil
	}
	toTarget, toSource := strings.EqualFold(step.Dotted.Name.Text, "inV"), strings.EqualFold(step.Dotted.Name.Text, "outV")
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
	if !slices.ContainsFunc(ends, func(end string) bool { return strings.EqualFold(end, step.Dotted.Name.Text) }) {
		fault.RaiseAt(step.Dotted.Name.At, fault.Query, "%s() is not a step of a pattern%s", step.Dotted.Name.Text,
			fault.Suggest(step.Dotted.Name.Text, append(ends, "out", "in", "both", "outE", "inE", "bothE")))
	}
	for i := 0; p.match != nil && i < len(p.match.Edges); i++ {
		if end := farEnd(p.match.Edges[i], step); p.match.Edges[i].Slot == from && end != nil {
			return *end
		}
	}
	p.flush()
	var end plan.Slot
	p.rows, end = p.unwind(p.rows, o.alias, plan.Invoke(p.Language.Methods[strings.ToLower(step.Dotted.Name.Text)], plan.Ref(from)), false)
	return end
}
