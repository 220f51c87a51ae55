package optimize

import (
	"slices"

	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// weighing tells the nodes beneath an aggregation that one row may stand for several which agree in all that is read.
type weighing struct {
	// counts says that it matters how many rows one stands for, and weight, unless that is 1, is their number.
	counts bool
	weight *plan.Expr
	// streams says that the first row may be all that is wanted, and so must not wait for the others to be counted.
	streams bool
	// matched has the slots of optional patterns that are only counted, each with whether it is not null, once that is known.
	matched map[plan.Slot]*plan.Expr
}

func number(n int) *plan.Expr { return plan.Constant(value.OfInt(n)) }

func isPositive(count *plan.Expr) *plan.Expr { return plan.Invoke(functions.Exceeds, count, number(0)) }

func choice(condition, then, otherwise *plan.Expr) *plan.Expr {
	return &plan.Expr{Op: plan.Case, Args: []*plan.Expr{condition, then, otherwise}}
}

func product(weight, factor *plan.Expr) *plan.Expr {
	if weight == nil {
		return factor
	}
	return plan.Invoke(functions.Repeated, weight, factor)
}

// computed returns some rows with an expression in a new slot.
func (o *optimizer) computed(rows plan.Node, name string, e *plan.Expr) (plan.Node, *plan.Expr) {
	item := plan.Item{Slot: o.slot(name), Expr: e}
	return &plan.Project{From: plan.From{Node: rows}, Items: []plan.Item{item}}, plan.Ref(item.Slot)
}

// isRepeatable reports whether a node does the same for rows that are the same, and nothing else.
func isRepeatable(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Apply:
		return plan.IsRowWise(n.Plan) && isWhollyRepeatable(n.Plan)
	case *plan.Match, *plan.Filter, *plan.Project, *plan.Unwind, *plan.Expand, *plan.Scan, *plan.Shortest:
		exprs, _ := n.Parts()
		return !slices.ContainsFunc(exprs, func(e **plan.Expr) bool { return *e != nil && (*e).Varies() })
	}
	return false
}

func isWhollyRepeatable(n plan.Node) bool {
	for ; n != nil; n = *n.Input() {
		if !isRepeatable(n) {
			return false
		}
	}
	return true
}

// weigh returns how an aggregation lets its input be weighed, or nil, and the slots that it then reads.
func weigh(a *plan.Aggregation, wanted plan.Slots) (*weighing, plan.Slots) {
	w := &weighing{matched: map[plan.Slot]*plan.Expr{}}
	var read []*plan.Expr
	for _, item := range slices.Concat(a.Keys, a.Aggregates) {
		switch e := item.Expr; {
		case e.Varies():
			return nil, plan.NeedsOfInput(a, wanted)
		case e.Op != plan.Reduce || ignoresRepeats(e):
		case e.Aggregate == functions.Count || e.Aggregate == functions.Sum || e.Aggregate == functions.Total:
			w.counts = true
		default:
			return nil, plan.NeedsOfInput(a, wanted)
		}
	}
	for i, item := range a.Aggregates {
		if e := item.Expr; e.Aggregate == functions.Count && !e.Distinct && len(e.Args) > 0 && e.Args[0].Op == plan.Column {
			if found, optional := matchedBy(a.Node, e.Args[0].Slot); found && optional {
				w.matched[e.Args[0].Slot] = nil
				continue
			} else if found {
				a.Aggregates[i].Expr = &plan.Expr{Op: plan.Reduce, Aggregate: functions.Count}
			}
		}
		read = append(read, a.Aggregates[i].Expr)
	}
	for _, key := range a.Keys {
		read = append(read, key.Expr)
	}
	_, defined := a.Parts()
	return w, wanted.Without(defined...).With(plan.Uses(read...)...)
}

func ignoresRepeats(e *plan.Expr) bool {
	return e.Distinct || e.Aggregate == functions.Min || e.Aggregate == functions.Max || e.Aggregate == functions.First
}

// matchedBy reports whether a slot is part of a pattern that some rows have come from, and whether that is optional.
func matchedBy(rows plan.Node, slot plan.Slot) (found, optional bool) {
	for ; isRepeatable(rows); rows = *rows.Input() {
		switch n := rows.(type) {
		case *plan.Match:
			if _, defined := n.Parts(); slices.Contains(defined, slot) {
				return true, false
			}
		case *plan.Apply:
			if found, optional = matchedBy(n.Plan, slot); found && !optional {
				return true, n.Join == plan.Optional
			}
		}
	}
	return false, false
}

// applyWeights makes an aggregation count each row as many times as its weight says.
func (o *optimizer) applyWeights(a *plan.Aggregation, w *weighing) plan.Node {
	if w == nil || w.weight == nil {
		return a
	}
	zeros, computes := &plan.Project{From: plan.From{Node: a}}, false
	for i, item := range a.Aggregates {
		e, weight := *item.Expr, w.weight
		computes = computes || len(e.Args) > 0 && e.Args[0].Op != plan.Column
		switch {
		case ignoresRepeats(&e):
			continue
		case e.Aggregate == functions.Total: // which must not overflow
			weight = product(e.Args[0], product(weight, plan.Constant(value.OfFloat(1))))
		case e.Aggregate == functions.Sum:
			weight = product(e.Args[0], weight)
		case len(e.Args) == 0:
		case e.Args[0].Op == plan.Column && w.matched[e.Args[0].Slot] != nil:
			weight = choice(w.matched[e.Args[0].Slot], weight, number(0))
		case e.Spreads:
			weight = product(plan.Invoke(functions.SpreadSize, e.Args[0]), weight)
		default:
			weight = choice(plan.Invoke(functions.IsNull, e.Args[0]), number(0), weight)
		}
		if e.Aggregate == functions.Count {
			if e.Aggregate, e.Spreads = functions.Sum, false; len(a.Keys) == 0 { // the sum of no rows is null
				a.Aggregates[i].Slot = o.slot("")
				zeros.Items = append(zeros.Items, plan.Item{Slot: item.Slot, Expr: plan.Invoke(functions.Coalesce, plan.Ref(a.Aggregates[i].Slot), number(0))})
			}
		}
		e.Args, a.Aggregates[i].Expr = []*plan.Expr{weight}, &e
	}
	if len(zeros.Items) == 0 {
		return a
	} else if len(zeros.Items) == len(a.Aggregates) && !computes { // which could fail for a row that matches nothing
		a.Node = o.keepingZeros(a.Node)
	}
	return zeros
}

// keepingZeros returns some rows without a last step that only leaves out those of no weight.
func (o *optimizer) keepingZeros(rows plan.Node) plan.Node {
	if filter, ok := rows.(*plan.Filter); ok && o.dropsZeros[filter] {
		return filter.Node
	}
	return rows
}

// weighted returns some rows with their weight multiplied by a count, and without those for which that is 0.
func (o *optimizer) weighted(rows plan.Node, w weighing, count *plan.Expr) (plan.Node, *plan.Expr) {
	rows, weight := o.computed(rows, "matches", product(w.weight, count))
	filter := &plan.Filter{From: plan.From{Node: rows}, Conditions: []*plan.Expr{isPositive(weight)}}
	if o.dropsZeros[filter] = true; !w.counts {
		return filter, nil
	}
	return filter, weight
}

// tally returns the expression that adds up the weights of an optimized plan's rows.
func (o *optimizer) tally(rows plan.Node, weight *plan.Expr) *plan.Expr {
	if weight != nil {
		rows = o.keepingZeros(rows)
	}
	if only, ok := rows.(*plan.Project); ok && only.Node == nil && weight != nil && weight.Reads(only.Items[0].Slot) && only.Items[0].Expr.Counts {
		same := *only.Items[0].Expr
		return &same
	}
	return plan.Tally(rows, weight, o.slot("row"))
}

// tallyOf optimizes a plan of which only the number of rows is read.
func (o *optimizer) tallyOf(rows plan.Node) *plan.Expr {
	w := &weighing{counts: true}
	o.rewrite(&rows, nil, nil, w)
	return o.tally(rows, w.weight)
}

// isCountable reports whether a plan is a pattern that can be counted for many rows at once.
func isCountable(rows plan.Node) bool {
	return isWhollyRepeatable(rows) && plan.AnyNode(rows, func(n plan.Node) bool { _, ok := n.(*plan.Match); return ok })
}

// weighApply returns what stands for an Apply of whose plan nothing is read, once its input is optimized.
func (o *optimizer) weighApply(n *plan.Apply, w *weighing) (rows plan.Node) {
	if n.Join == plan.Optional && !w.counts {
		return n.Node
	}
	defined := plan.Defines(n.Plan)
	count := o.tallyOf(n.Plan)
	if n.Join != plan.Optional {
		rows, w.weight = o.weighted(n.Node, *w, count)
		return rows
	}
	defined = slices.DeleteFunc(defined, func(slot plan.Slot) bool { _, counted := w.matched[slot]; return !counted })
	if rows = n.Node; len(defined) == 0 {
		count.Value = value.OfInt(1)
	} else {
		rows, count = o.computed(rows, "matches", count)
		for _, slot := range defined {
			w.matched[slot] = isPositive(count)
		}
		count = choice(isPositive(count), count, number(1))
	}
	rows, w.weight = o.computed(rows, "matches", product(w.weight, count))
	return rows
}

// asTally returns what stands for COUNT { … }, the size of a pattern's list, or a test for one edge, or else nil.
func (o *optimizer) asTally(e *plan.Expr) *plan.Expr {
	if e.Op != plan.Call || len(e.Args) != 1 || e.Args[0].Op != plan.Subquery || e.Args[0].Counts || len(plan.Uses(e)) == 0 {
		return nil
	}
	list := e.Args[0]
	if known := o.tallies[list.Plan]; known != nil { // an alias has put a copy here
		return known
	}
	var tally *plan.Expr
	switch rows := list.Plan.(type) {
	case *plan.Aggregation:
		if e.Function == functions.Only && len(rows.Keys) == 0 && countsRows(rows) && list.Args[0].Reads(rows.Aggregates[0].Slot) && isCountable(rows.Node) {
			tally = o.tallyOf(rows.Node)
		}
	case *plan.Match:
		if !isCountable(rows) {
			return nil
		} else if e.Function == functions.Size && list.Number == 0 {
			tally = o.tallyOf(rows)
		} else if e.Function == functions.Quantifiers["any"] && isExistence(list) && isOneHop(rows, plan.Uses(e)) {
			tally = isPositive(o.tallyOf(rows))
			if tally.Args[0].Number = 1; len(rows.Conditions) == 0 {
				o.links[tally.Args[0]] = rows
			}
		}
	}
	o.tallies[list.Plan] = tally
	return tally
}

func isExistence(list *plan.Expr) bool {
	return list.Number == 1 && list.Args[0].Op == plan.Const && list.Args[0].Value.IsTrue()
}

// isOneHop reports whether a pattern is one edge that hangs on nothing but its ends. All the matches of a batch of rows
// are then cheaper to count than the first of each is to find.
func isOneHop(m *plan.Match, outer plan.Slots) bool {
	return m.Node == nil && len(m.Edges) == 1 && m.Edges[0].Hops == nil && len(outer.Without(m.Edges[0].Left, m.Edges[0].Right)) == 0 &&
		!slices.ContainsFunc(m.Vertices, func(v *plan.PatternVertex) bool { return v.Slot != m.Edges[0].Left && v.Slot != m.Edges[0].Right })
}
