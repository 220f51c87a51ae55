// Package optimize rewrites plans to do less work. No rule changes a plan's rows, whatever the data, so a plan that
// was made for other sizes is slow at worst.
package optimize

import (
	"slices"

	"arcadedb/core"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

type optimizer struct {
	view      *core.View
	statement *plan.Statement
	sizes     *Sizes
	// ends holds the slots of the vertices that are reached over edges, and so come many times.
	ends map[plan.Slot]bool
	// records holds the slots that have nothing but records and nulls.
	records map[plan.Slot]bool
	// spared holds the slots of lists that some of their readers now do without.
	spared map[plan.Slot]bool
	// types holds a type that the vertices in a slot are known to have.
	types map[plan.Slot]string
	// done holds the subqueries and searches that are optimized. An alias puts one in several places.
	done map[*plan.Expr]bool
	// tallies holds what stands for a subquery's plan that is only counted, and links the pattern of a tally of one plain edge.
	tallies map[plan.Node]*plan.Expr
	links   map[*plan.Expr]*plan.Match
	// dropsZeros holds the filters that only leave out rows of no weight.
	dropsZeros map[*plan.Filter]bool
}

// Statement optimizes a statement in place, and notes in sizes what its join orders were chosen for.
func Statement(s *plan.Statement, view *core.View, sizes *Sizes) {
	o := &optimizer{view: view, statement: s, sizes: sizes, ends: map[plan.Slot]bool{}, types: map[plan.Slot]string{}, done: map[*plan.Expr]bool{},
		tallies: map[plan.Node]*plan.Expr{}, links: map[*plan.Expr]*plan.Match{}, dropsZeros: map[*plan.Filter]bool{},
		records: map[plan.Slot]bool{}, spared: map[plan.Slot]bool{}}
	o.rewrite(&s.Root, s.Output.Slots(), nil, nil)
}

func (o *optimizer) slot(name string) plan.Slot {
	o.statement.Names = append(o.statement.Names, name)
	return plan.Slot(len(o.statement.Names) - 1)
}

// rewrite optimizes the plan at n, of whose rows the node above reads wanted. The rules, in order:
// lists are spared, filters move down, patterns become scans and expansions, and aggregations take their shortcuts.
// w is nil unless the rows may be weighed.
func (o *optimizer) rewrite(n *plan.Node, wanted plan.Slots, above plan.Node, w *weighing) {
	if above == nil {
		o.spareLists(n)
	}
	var node plan.Node
	for node != *n { // each may bring up a node for the other
		node = *n
		*n = o.dropSpared(node, wanted)
		if filter, ok := (*n).(*plan.Filter); ok {
			*n = pushDown(filter)
		}
	}
	if node == nil {
		return
	}
	if w != nil && !isRepeatable(node) {
		w = nil
	}
	switch node := node.(type) {
	case *plan.Aggregation:
		unaliasAggregation(node)
	case *plan.Limit:
		limitSort(node)
	}
	exprs, _ := node.Parts()
	for _, e := range exprs {
		if *e != nil {
			o.rewriteSubqueries(*e)
		}
	}
	needs := plan.NeedsOfInput(node, wanted)
	switch node := node.(type) {
	case *plan.Aggregation:
		w, needs = weigh(node, wanted)
	case *plan.Apply:
		if w != nil && !w.streams && node.Join != plan.Once && isCountable(node.Plan) && !slices.ContainsFunc(plan.Defines(node.Plan), wanted.Has) {
			o.rewrite(node.Input(), needs, node, w)
			*n = o.weighApply(node, w)
			return
		}
	}
	if nested, ok := node.(plan.Nested); ok {
		for _, inner := range nested.Inner() {
			o.rewrite(inner, wanted.With(plan.Reads(node)...), nil, nil)
		}
	}
	o.rewrite(node.Input(), needs, node, w)
	switch node := node.(type) {
	case *plan.Scan:
		o.statement.Scans = append(o.statement.Scans, node.Type)
	case *plan.Ranked:
		o.statement.Scans = append(o.statement.Scans, node.Scan.Type)
	case *plan.Filter:
		if scan, ok := node.Node.(*plan.Scan); ok {
			scan.Hints, scan.Leads = hints(scan.Slot, node.Conditions), leads(scan.Slot, node.Conditions)
			scan.Ends = o.endHints(scan, node.Conditions)
			*n = o.searchByIndex(node, scan)
		}
	case *plan.Match:
		for _, v := range node.Vertices {
			o.statement.Scans = append(o.statement.Scans, v.Types...)
		}
		*n = o.planMatch(node, wanted, w)
	case *plan.Sort:
		if o.sortByIndex(node); isRanked(node) {
			*n = node.Node
		}
	case *plan.Project:
		o.readBeforeSorting(node, wanted)
	case *plan.Aggregation:
		unrank(node)
		o.extremeByIndex(node)
		*n = o.planAggregation(node, w)
	case *plan.Traverse: // which finds the same records either way, but breadth first a batch at a time
		node.BreadthFirst = node.BreadthFirst || ignoresOrder(above) && !wanted.Has(node.Depth) && !wanted.Has(node.Path)
	case *plan.Apply:
		if node.Row == 0 && !plan.Writes(node.Plan) && plan.IsRowWise(node.Plan) {
			node.Row = o.slot("row")
		}
	}
}

func ignoresOrder(n plan.Node) bool {
	grouping, ok := n.(*plan.Aggregation)
	return ok && len(grouping.Keys) == 0 && !slices.ContainsFunc(grouping.Aggregates, func(item plan.Item) bool { return item.Expr.Aggregate != functions.Count })
}

func (o *optimizer) rewriteSubqueries(e *plan.Expr) {
	e.Any(func(part *plan.Expr) bool {
		if subquery := o.asSubquery(part); subquery != nil {
			*part = *subquery
		}
		if tally := o.asTally(part); tally != nil {
			*part = *tally
		} else if part.Op == plan.Subquery && !part.Counts && !o.done[part] {
			var w *weighing
			if o.done[part] = true; isExistence(part) {
				w = &weighing{streams: true}
			}
			o.rewrite(&part.Plan, plan.Uses(part.Args...), nil, w)
		}
		return false
	})
}

// pushDown moves a filter's conditions as near to the source of their slots as they can go.
func pushDown(filter *plan.Filter) plan.Node {
	switch input := filter.Node.(type) {
	case *plan.Match:
		input.Conditions = append(input.Conditions, filter.Conditions...)
		return input
	case *plan.Filter:
		input.Conditions = append(input.Conditions, filter.Conditions...)
		return pushDown(input)
	case *plan.Project:
		_, defined := input.Parts()
		below := &plan.Filter{From: input.From}
		// Only a leading run moves: a condition may rely on those before it, as x / y does on y <> 0.
		for len(filter.Conditions) > 0 && !filter.Conditions[0].Volatile() &&
			!slices.ContainsFunc(defined, plan.Uses(filter.Conditions[0]).Has) {
			below.Conditions, filter.Conditions = append(below.Conditions, filter.Conditions[0]), filter.Conditions[1:]
		}
		for _, c := range filter.Conditions {
			if original := ofOriginal(input, c); original != nil {
				below.Conditions = append(below.Conditions, original)
			}
		}
		if len(below.Conditions) > 0 {
			input.Node = below
		}
		if len(filter.Conditions) == 0 {
			return input
		}
	}
	return filter
}

// hints returns what a scan can use of the conditions on its records.
func hints(slot plan.Slot, conditions []*plan.Expr) (found []plan.Hint) {
	for _, c := range conditions {
		if hint, ok := hintOf(slot, c); ok {
			found = append(found, hint)
		}
	}
	return found
}

func isHintOperator(f *functions.Function) bool {
	return f == functions.SQLIn || f == functions.CypherIn || f.IsComparison() && f.Accepts != functions.Less|functions.Greater
}

func hintOf(slot plan.Slot, c *plan.Expr) (plan.Hint, bool) {
	if !isHintOperator(c.Function) {
		return plan.Hint{}, false
	}
	anyOf := !c.Function.IsComparison()
	hint := plan.Hint{Accepts: c.Function.Accepts, AnyOf: anyOf, Coerces: c.Function.Coerces, Value: c.Args[1]}
	subject := c.Args[0]
	if !anyOf && plan.Uses(hint.Value).Has(slot) {
		subject, hint.Value, hint.Accepts = hint.Value, subject, hint.Accepts.Mirrored()
	}
	switch {
	case !isKnownBefore(slot, hint.Value):
	case subject.Op == plan.Property && subject.Args[0].Reads(slot) && subject.Name != "":
		hint.Name = subject.Name
		return hint, true
	case subject.Reads(slot) || subject.Function == functions.Identity && subject.Args[0].Reads(slot):
		return hint, true
	case (subject.Function == functions.ID || subject.Function == functions.ElementID) && subject.Args[0].Reads(slot):
		return hint, anyOf || hint.Accepts == functions.Same // text does not order as RIDs do
	}
	return plan.Hint{}, false
}

// isKnownBefore reports whether a scan can compute a value before it finds the record in a slot.
func isKnownBefore(slot plan.Slot, e *plan.Expr) bool {
	return !plan.Uses(e).Has(slot) && !e.Volatile() && !e.Any(isCorrelated)
}

// isCorrelated is true of a subquery that runs for each row. As a hint it would run twice, at each level of nesting.
func isCorrelated(e *plan.Expr) bool { return e.Op == plan.Subquery && len(plan.Uses(e)) > 0 }
