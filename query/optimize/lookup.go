package optimize

import (
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/index"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// leads returns what an index may serve of the conditions that are no hints.
func leads(slot plan.Slot, conditions []*plan.Expr) (found [][]plan.Lead) {
	for _, c := range conditions {
		if _, isHint := hintOf(slot, c); isHint {
			continue
		} else if either := alternatives(slot, c); either != nil {
			found = append(found, either)
		}
	}
	return found
}

// alternatives returns leads of which one holds wherever a condition does, or nil.
func alternatives(slot plan.Slot, c *plan.Expr) (either []plan.Lead) {
	switch c.Op {
	case plan.Or:
		for _, arg := range c.Args {
			more := alternatives(slot, arg)
			if either = append(either, more...); more == nil {
				return nil
			}
		}
	case plan.And:
		for i := 0; either == nil && i < len(c.Args); i++ {
			either = alternatives(slot, c.Args[i])
		}
	case plan.Call:
		if lead, ok := leadOf(slot, c); ok {
			either = []plan.Lead{lead}
		}
	}
	return either
}

func leadOf(slot plan.Slot, c *plan.Expr) (plan.Lead, bool) {
	if hint, ok := hintOf(slot, c); ok || len(c.Args) != 2 {
		return plan.Lead{Hint: hint}, ok && hint.Name != ""
	}
	sql, subject := functions.SQL.Operators, c.Args[0]
	lead := plan.Lead{Hint: plan.Hint{Accepts: functions.Same, Coerces: true, Value: c.Args[1]}}
	switch c.Function {
	case sql["like"]:
		lead.Prefix, lead.Pattern = true, true
	case functions.Cypher.Operators["starts with"]:
		lead.Prefix = true
	case sql["contains"]:
		lead.Part.By = index.ByItem
	case sql["containsany"], sql["containsall"]: // what has all of some has any
		lead.Part.By, lead.AnyOf = index.ByItem, true
	case sql["containskey"]:
		lead.Part.By = index.ByKey
	case sql["containsvalue"]:
		lead.Part.By = index.ByValue
	case functions.SQLIn, functions.CypherIn:
		if lead.Coerces, lead.AnyOf = c.Function.Coerces, true; !plan.Uses(subject).Has(slot) && !lead.Coerces {
			subject, lead.Value, lead.Part.By, lead.AnyOf = lead.Value, subject, index.ByItem, false
		}
	default:
		if lead.Coerces = c.Function.Coerces; c.Function.Accepts != functions.Same {
			return lead, false
		}
	}
	if subject.Function == functions.SQL.Methods["tolowercase"] && len(subject.Args) == 1 && lead.Part.By == "" && !lead.Prefix {
		subject, lead.Part.IgnoreCase = subject.Args[0], true
	}
	for ; subject.Op == plan.Property && !subject.Args[0].Reads(slot); subject = subject.Args[0] {
		lead.Part.Path = slices.Insert(lead.Part.Path, 0, subject.Name)
	}
	lead.Name = subject.Name
	return lead, subject.Op == plan.Property && isKnownBefore(slot, lead.Value)
}

// endHints returns what some conditions say of the vertices at the ends of a scan's edges.
func (o *optimizer) endHints(scan *plan.Scan, conditions []*plan.Expr) (found []plan.EndHint) {
	for _, c := range conditions {
		end := endIn(c, scan.Slot)
		if end == nil {
			continue
		}
		vertex := &plan.Scan{Slot: o.slot("vertex")}
		c = replaced(c, end, plan.Ref(vertex.Slot))
		hint, ok := hintOf(vertex.Slot, c)
		if !ok || !hint.IsEquality() || plan.Uses(hint.Value).Has(scan.Slot) {
			continue
		} else if hint.Name != "" { // the vertices are sought first, if that is less to read
			o.sizes.catalog = o.view.Catalog()
			if len(plan.Uses(hint.Value)) > 0 || o.countAll(nil, catalog.Vertex) >= o.count(o.sizes.catalog.Find(scan.Type)) {
				continue
			}
			hint = plan.Hint{AnyOf: true, Value: plan.Rows(&plan.Filter{From: plan.From{Node: vertex}, Conditions: []*plan.Expr{c}}, plan.Ref(vertex.Slot))}
			hint.Value.Number = plan.TooManyEnds
			o.rewriteSubqueries(hint.Value)
		}
		if found = append(found, plan.EndHint{Hint: hint}); end.Function.End == value.InColumn {
			found[len(found)-1].Side = functions.In
		}
	}
	return found
}

// endIn returns the first part of an expression that is an end of the edge in a slot, or nil.
func endIn(e *plan.Expr, edge plan.Slot) (end *plan.Expr) {
	e.Any(func(part *plan.Expr) bool {
		if isEnd(part) && part.Args[0].Reads(edge) {
			end = part
		}
		return end != nil
	})
	return end
}

func (o *optimizer) sortByIndex(sort *plan.Sort) {
	if key := sort.Keys[0]; sort.Window != nil && sort.Window.Count != nil {
		o.endEarly(&sort.Node, key.Expr, plan.Top{Descending: key.Descending, NullsLast: key.NullsLast}, sort.Window)
	}
}

func (o *optimizer) extremeByIndex(a *plan.Aggregation) {
	if len(a.Keys) > 0 || len(a.Aggregates) != 1 {
		return
	}
	if e := a.Aggregates[0].Expr; e.Aggregate == functions.Min || e.Aggregate == functions.Max {
		one := &plan.Limit{Count: plan.Constant(value.OfInt(1))}
		o.endEarly(&a.Node, e.Args[0], plan.Top{Descending: e.Aggregate == functions.Max, SkipsNulls: true}, one)
	}
}

// endEarly lets a scan stop once the rows that come first by key fill a window. That costs the rows their threads, so
// it is done only if there is an index.
func (o *optimizer) endEarly(rows *plan.Node, key *plan.Expr, top plan.Top, window *plan.Limit) {
	for n := *rows; key.Op == plan.Property || key.Op == plan.Column; n = *n.Input() {
		switch n := n.(type) {
		case *plan.Project:
			if at := slices.IndexFunc(n.Items, func(item plan.Item) bool { return key.Reads(item.Slot) }); at >= 0 {
				key = n.Items[at].Expr
			}
		case *plan.Filter:
			top.SkipsNulls = top.SkipsNulls || slices.ContainsFunc(n.Conditions, plan.Invoke(functions.IsNotNull, key).Same)
		case *plan.Scan:
			if top.Name = key.Name; n.Node == nil && key.Op == plan.Property && key.Args[0].Reads(n.Slot) && o.isOrdered(n.Type, key.Name) {
				n.Top, *rows = &top, &plan.Enough{From: plan.From{Node: *rows}, Scan: n, Window: window}
			}
			return
		default:
			return
		}
	}
}

func (o *optimizer) isOrdered(typeName, property string) bool {
	o.sizes.catalog = o.view.Catalog() // so that a new index brings a new plan
	t := o.sizes.catalog.Find(typeName)
	return t != nil && slices.ContainsFunc(t.AllIndexes, func(ix *catalog.Index) bool { return ix.Orders(0, property) })
}
