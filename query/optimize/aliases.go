package optimize

import (
	"slices"

	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// These rules look through a WITH or a subquery's columns, so that naming a value costs nothing.

// definitionOf returns what the projections that some rows last went through have put in an expression's slot, or nil.
func definitionOf(rows plan.Node, e *plan.Expr) *plan.Expr {
	for ; e.Op == plan.Column; rows = *rows.Input() {
		switch n := rows.(type) {
		case *plan.Filter:
		case *plan.Project:
			if at := slices.IndexFunc(n.Items, func(item plan.Item) bool { return item.Slot == e.Slot }); at >= 0 {
				return n.Items[at].Expr
			}
		default:
			return nil
		}
	}
	return nil
}

// unaliased returns the reading of a property or of an edge's end that a slot stands for, and any other expression as it is.
func unaliased(rows plan.Node, e *plan.Expr) *plan.Expr {
	if read := definitionOf(rows, e); read != nil && isRead(read) {
		return read
	}
	return e
}

func isRead(e *plan.Expr) bool {
	return (e.Op == plan.Property || isEnd(e)) && (e.Args[0].Op == plan.Column || isRead(e.Args[0]))
}

func isEnd(e *plan.Expr) bool {
	return e.Op == plan.Call && e.Function.EndKind != value.Absent && len(e.Args) == 1
}

// unaliasAggregation lets an aggregation see the records that its keys and values are read from.
func unaliasAggregation(a *plan.Aggregation) {
	for i, key := range a.Keys {
		a.Keys[i].Expr = unaliased(a.Node, key.Expr)
	}
	for i, item := range a.Aggregates {
		e := *item.Expr
		if len(e.Args) != 1 {
			continue
		} else if e.Aggregate == functions.Count && !e.Distinct && isMatchedPath(a.Node, definitionOf(a.Node, e.Args[0])) {
			e.Args = nil
		} else {
			e.Args = []*plan.Expr{unaliased(a.Node, e.Args[0])}
		}
		a.Aggregates[i].Expr = &e
	}
}

// isMatchedPath reports whether an expression, which may be nil, is the path of a pattern that is not optional.
func isMatchedPath(rows plan.Node, e *plan.Expr) bool {
	if e == nil || e.Function != functions.MakePath || len(e.Args) < 2 {
		return false
	}
	for i := 1; i < len(e.Args); i += 2 {
		if found, optional := matchedBy(rows, e.Args[i].Slot); e.Args[i].Op != plan.Column || !found || optional {
			return false
		}
	}
	return true
}

// ofOriginal returns a comparison of an alias with a given value as one of the property itself, or nil. That may hold
// for more rows, where an index widens equality, and so cannot replace it.
func ofOriginal(rows *plan.Project, c *plan.Expr) *plan.Expr {
	if !isHintOperator(c.Function) {
		return nil
	}
	for side, arg := range c.Args {
		isOwn := slices.ContainsFunc(rows.Items, func(item plan.Item) bool { return arg.Reads(item.Slot) })
		if read := unaliased(rows, arg); isOwn && read != arg && isGivenOrList(c.Args[1-side]) {
			original := *c
			original.Args = slices.Clone(c.Args)
			original.Args[side] = read
			return &original
		}
	}
	return nil
}

func isGivenOrList(e *plan.Expr) bool {
	return e.IsGiven() || e.Function == functions.MakeList && !slices.ContainsFunc(e.Args, func(item *plan.Expr) bool { return !isGivenOrList(item) })
}
