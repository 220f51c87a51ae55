package optimize

import (
	"slices"

	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// These rules spare the making of lists that are only counted, searched or taken apart again.

// spareLists goes through a plan from its start, before anything else is done to it.
func (o *optimizer) spareLists(root *plan.Node) {
	var nodes []*plan.Node
	for n := root; *n != nil; n = (*n).Input() {
		nodes = append(nodes, n)
	}
	steps, collectors := map[plan.Slot]*plan.Expr{}, map[plan.Slot]*plan.Aggregation{}
	for _, n := range slices.Backward(nodes) {
		exprs, _ := (*n).Parts()
		for i := 0; len(steps)+len(collectors) > 0 && i < len(exprs); i++ {
			if *exprs[i] != nil {
				*exprs[i] = o.withSizesCounted(*exprs[i], steps, collectors)
			}
		}
		if plan.WritesItself(*n) { // after which a vertex may have other edges
			clear(steps)
		}
		switch node := (*n).(type) {
		case *plan.Scan:
			o.records[node.Slot] = true
		case *plan.Project:
			for _, item := range node.Items {
				if item.Expr.Any(func(part *plan.Expr) bool { return functions.StepOf(part.Function) != nil }) && !item.Expr.Varies() {
					steps[item.Slot] = item.Expr
				}
			}
		case *plan.Aggregation:
			for _, item := range node.Aggregates {
				if item.Expr.Aggregate == functions.Collect && !item.Expr.Spreads && !item.Expr.Varies() {
					collectors[item.Slot] = node
				}
			}
		case *plan.Unwind:
			if e := node.Expr; e.Function == functions.Followed && e.Args[0].Op == plan.Column && !node.KeepEmpty {
				*n, o.spared[e.Args[0].Slot] = o.expanded(node, steps[e.Args[0].Slot]), true
			}
		}
		if m, ok := (*n).(*plan.Match); ok {
			for _, v := range m.Vertices {
				o.records[v.Slot] = o.records[v.Slot] || !v.Bound
			}
		}
	}
}

// expanded returns what stands for SQL's expand(). steps is its argument if that has a graph function, and otherwise nil.
func (o *optimizer) expanded(n *plan.Unwind, steps *plan.Expr) plan.Node {
	if steps != nil {
		if m := o.patternOf(steps, n.Slot); m != nil {
			m.From = n.From
			return m
		}
	}
	end := definitionOf(n.Node, n.Expr.Args[0])
	if end == nil || !isEnd(end) || end.Args[0].Op != plan.Column || !o.records[end.Args[0].Slot] {
		return n
	}
	vertex := plan.Invoke(functions.Source, end.Args...)
	if end.Function.End == value.InColumn {
		vertex.Function = functions.Target
	}
	o.records[n.Slot], o.ends[n.Slot] = true, true
	vertices := &plan.Project{From: n.From, Items: []plan.Item{{Slot: n.Slot, Expr: vertex}}}
	return &plan.Filter{From: plan.From{Node: vertices}, Conditions: []*plan.Expr{plan.Invoke(functions.IsNotNull, plan.Ref(n.Slot))}}
}

func isSize(e *plan.Expr) bool {
	return e.Function == functions.Size || e.Function == functions.SQL.Methods["size"]
}

// withSizesCounted returns an expression that counts what the lists in some slots are made of, where it took their size.
func (o *optimizer) withSizesCounted(e *plan.Expr, steps map[plan.Slot]*plan.Expr, collectors map[plan.Slot]*plan.Aggregation) *plan.Expr {
	counted := e
	e.Any(func(part *plan.Expr) bool {
		if !isSize(part) || part.Args[0].Op != plan.Column {
			return false
		}
		if slot := part.Args[0].Slot; collectors[slot] != nil {
			counted, o.spared[slot] = replaced(counted, part, o.countBeside(collectors[slot], slot)), true
		} else if list := steps[slot]; list != nil && part.Function != functions.Size && functions.StepOf(list.Function) != nil && list.Args[0].Op == plan.Column {
			degree := *list
			degree.Function = functions.StepOf(list.Function).Count
			counted, o.spared[slot] = replaced(counted, part, &degree), true
		}
		return false
	})
	return counted
}

// countBeside returns the number of values that an aggregation collects in a slot.
func (o *optimizer) countBeside(a *plan.Aggregation, list plan.Slot) *plan.Expr {
	count := *a.Aggregates[slices.IndexFunc(a.Aggregates, func(item plan.Item) bool { return item.Slot == list })].Expr
	count.Aggregate = functions.Count
	at := slices.IndexFunc(a.Aggregates, func(item plan.Item) bool { return item.Expr.Same(&count) })
	if at < 0 {
		at, a.Aggregates = len(a.Aggregates), append(a.Aggregates, plan.Item{Slot: o.slot(""), Expr: &count})
	}
	return plan.Ref(a.Aggregates[at].Slot)
}

// dropSpared returns a node without the lists that nothing reads any more.
func (o *optimizer) dropSpared(n plan.Node, wanted plan.Slots) plan.Node {
	unread := func(item plan.Item) bool { return o.spared[item.Slot] && !wanted.Has(item.Slot) }
	switch n := n.(type) {
	case *plan.Aggregation:
		n.Aggregates = slices.DeleteFunc(n.Aggregates, unread)
	case *plan.Project:
		if slices.ContainsFunc(n.Items, unread) {
			if n.Items = slices.DeleteFunc(n.Items, unread); len(n.Items) == 0 {
				return n.Node
			}
		}
	}
	return n
}

// patternOf returns the pattern that puts in a slot each item of a list such as SQL's outE('R')[n > 1].inV(), or nil.
func (o *optimizer) patternOf(list *plan.Expr, item plan.Slot) *plan.Match {
	switch {
	case list.Op == plan.Transform && list.Args[2].Reads(list.Slot):
		return o.patternWhere(list, list.Args[1], item)
	case list.Function == functions.Source || list.Function == functions.Target:
		edge := o.slot("")
		m := o.patternOf(list.Args[0], edge)
		if m == nil {
			return nil
		} else if last := lastEdge(m); last.Slot != edge || last.Direction == functions.Both || (last.Direction == functions.Out) != (list.Function == functions.Target) {
			return nil
		}
		lastEdge(m).Right, m.Vertices[len(m.Vertices)-1].Slot = item, item
		return m
	case functions.StepOf(list.Function) != nil:
		return o.patternOfStep(list, item)
	}
	return nil
}

func lastEdge(m *plan.Match) *plan.PatternEdge { return m.Edges[len(m.Edges)-1] }

func (o *optimizer) patternOfStep(call *plan.Expr, item plan.Slot) (m *plan.Match) {
	step, from := functions.StepOf(call.Function), call.Args[0]
	edge := &plan.PatternEdge{Slot: o.slot(""), Left: from.Slot, Right: item, Direction: step.Direction}
	for _, name := range call.Args[1:] {
		if name.Op != plan.Const || name.Value.Kind() != value.String {
			return nil
		}
		edge.Types = append(edge.Types, name.Value.Text())
	}
	if from.Op == plan.Column && o.records[from.Slot] {
		m = &plan.Match{Vertices: []*plan.PatternVertex{{Slot: from.Slot, Bound: true}}}
	} else {
		edge.Left = o.slot("")
		if m = o.patternOf(from, edge.Left); m == nil || lastEdge(m).Slot == edge.Left || 2*len(m.Edges) > smallPattern {
			return nil
		}
	}
	if step.ToEdges {
		edge.Slot, edge.Right = item, edge.Slot
	}
	m.Edges, m.Vertices = append(m.Edges, edge), append(m.Vertices, &plan.PatternVertex{Slot: edge.Right})
	return m
}

// patternWhere is patternOf for the items of a Transform's list that meet a condition.
func (o *optimizer) patternWhere(each, condition *plan.Expr, item plan.Slot) *plan.Match {
	list := each.Args[0]
	if list.Function == functions.OnlyLists {
		list = list.Args[0]
	}
	m, conditions := o.patternOf(list, item), plan.Conjuncts(condition)
	// One that does not read the item would be checked, and could fail, even where there are none.
	if m == nil || slices.ContainsFunc(conditions, func(c *plan.Expr) bool { return c.Varies() || !plan.Uses(c).Has(each.Slot) }) {
		return nil
	}
	for _, c := range conditions {
		if item != each.Slot {
			c = c.With(each.Slot, item)
		}
		m.Conditions = append(m.Conditions, c)
	}
	return m
}

// asSubquery returns what stands for the size of such a list, or for a search in it, or else nil.
func (o *optimizer) asSubquery(e *plan.Expr) *plan.Expr {
	switch {
	case isSize(e) && e.Args[0].Op == plan.Transform:
		if m := o.patternOf(e.Args[0], e.Args[0].Slot); m != nil {
			return plan.Invoke(functions.Size, plan.Rows(m, plan.Ref(e.Args[0].Slot)))
		}
	case e.Function == functions.Holds && e.Args[0].Function == functions.Quantifiers["any"] && e.Args[0].Args[0].Op == plan.Transform:
		each := e.Args[0].Args[0]
		if m := o.patternWhere(each, each.Args[2], each.Slot); m != nil {
			return plan.Exists(m)
		}
	case e.Function == functions.SQL.Operators["contains"] && e.Args[0].Op == plan.Property && (e.Args[1].Op == plan.Literal || e.Args[1].Op == plan.Parameter):
		return o.asSearch(e)
	}
	return nil
}

// asSearch is asSubquery for out().name CONTAINS x.
func (o *optimizer) asSearch(e *plan.Expr) *plan.Expr {
	if o.done[e.Args[0]] { // it is the fallback that an earlier call has left
		return nil
	}
	item, wanted := o.slot("item"), e.Args[1]
	m := o.patternOf(e.Args[0].Args[0], item)
	if m == nil {
		return nil
	}
	// The first has a kernel and can go by a key, but an index may make it match more.
	for _, operator := range []string{"=", "<=>"} {
		m.Conditions = append(m.Conditions, plan.Invoke(functions.SQL.Operators[operator], plan.Get(plan.Ref(item), e.Args[0].Name), wanted))
	}
	if wanted.Op == plan.Literal {
		return plan.Exists(m)
	}
	whole := *e
	o.done[e.Args[0]] = true
	return choice(plan.Invoke(functions.IsPlain, wanted), plan.Exists(m), &whole)
}
