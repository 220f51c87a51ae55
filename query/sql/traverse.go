package sql

import (
	"cmp"
	"slices"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/query/bind"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

// traversalVariables go on with a record that is selected whole, and are null where there is no traversal.
var traversalVariables = []string{"depth", "path", "stack"}

func (b *binder) recursion(name string) plan.Recursion {
	return plan.Recursion{Record: b.Slot(name), Depth: b.Slot("$depth"), Path: b.Slot("$path"), Row: b.Slot("row")}
}

func (b *binder) traverse(t *traversal) (plan.Node, plan.Output) {
	var all traversalClause
	for _, c := range t.Clauses {
		if c.MaxDepth != nil && all.MaxDepth != nil || c.While != nil && all.While != nil || c.Limit != nil && all.Limit != nil {
			fault.RaiseAt(t.Pos.Line, fault.Syntax, "a clause of this TRAVERSE is given twice")
		}
		all = traversalClause{cmp.Or(c.MaxDepth, all.MaxDepth), cmp.Or(c.While, all.While), cmp.Or(c.Skip, all.Skip),
			cmp.Or(c.Limit, all.Limit), cmp.Or(c.Strategy, all.Strategy)}
	}
	node := &plan.Traverse{Recursion: b.recursion("record"), BreadthFirst: strings.EqualFold(all.Strategy, "BREADTH_FIRST")}
	node.Roots.Plan = b.target(nil, t.From)
	node.Roots.Next, node.At = b.scope.current(), t.Pos.Line
	row := plan.Output{Element: node.Record}
	b.scope.row, b.scope.variables = row, nil
	for _, field := range t.Fields {
		node.Steps = append(node.Steps, b.traversed(node, field)...)
	}
	if all.MaxDepth != nil {
		node.Most = b.Expr(all.MaxDepth.Expr)
	}
	b.scope.variables = map[string]plan.Slot{"depth": node.Depth, "path": node.Path, "stack": node.Path}
	if node.While = b.optional(all.While); all.Skip == nil && all.Limit == nil {
		return node, row
	}
	return bind.Window(node, b.optional(all.Skip), b.optional(all.Limit), t.Pos.Line), row
}

// traversed binds one of a TRAVERSE's fields.
func (b *binder) traversed(node *plan.Traverse, field *column) []plan.Step {
	from := plan.Ref(node.Record)
	over := func(step *functions.Step, types []string) plan.Step {
		expand := &plan.Expand{Vertex: from, Edge: b.Slot(""), Other: b.Slot(""), Types: types, Direction: step.Direction}
		return plan.Step{Plan: expand, Next: plan.Ref(map[bool]plan.Slot{true: expand.Edge, false: expand.Other}[step.ToEdges])}
	}
	through := func(links *plan.Expr) plan.Step {
		rows, next := b.unwind(nil, "", plan.Invoke(functions.Followed, links), false)
		return plan.Step{Plan: rows, Next: plan.Ref(next)}
	}
	if field.All {
		return []plan.Step{over(functions.Steps["bothe"], nil), through(plan.Invoke(linksOf, from))}
	} else if field.Value == nil {
		fault.RaiseAt(field.Hidden.At, fault.Syntax, "TRAVERSE takes the fields to follow, and cannot leave one out")
	}
	e := field.Value.Expr
	step := functions.Steps[strings.ToLower(e.Name)]
	if e.Form != syntax.Call || step == nil || slices.ContainsFunc(e.Args, func(arg *syntax.Expr) bool { return arg.Form != syntax.Literal }) {
		return []plan.Step{through(b.Expr(e))}
	}
	var types []string
	for _, arg := range e.Args {
		types = append(types, b.Constant(arg).String())
	}
	b.read = append(b.read, types...)
	return []plan.Step{over(step, types)}
}
