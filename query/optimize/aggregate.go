package optimize

import (
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

func (o *optimizer) planAggregation(a *plan.Aggregation, w *weighing) plan.Node {
	if scan, ok := a.Node.(*plan.Scan); ok && scan.Node == nil && len(a.Keys) == 0 && countsRows(a, scan.Slot) {
		count := &plan.Count{Of: scan}
		for _, item := range a.Aggregates {
			count.To = append(count.To, item.Slot)
		}
		return count
	}
	o.groupDistinctFirst(a)
	a.AnyOrder = a.AnyOrder || ignoresOrder(a)
	node := o.applyWeights(a, w)
	if scan := scanBeneath(a); scan != nil && w != nil && w.weight != nil { // each vertex now comes once
		o.noteUniqueKey(a, scan.Slot, scan.Type)
	}
	o.groupByRecordFirst(a)
	return node
}

// groupDistinctFirst turns counts of one expression's distinct values into a grouping by it, which has typed
// tables and can spill.
func (o *optimizer) groupDistinctFirst(a *plan.Aggregation) {
	if len(a.Aggregates) == 0 || slices.ContainsFunc(a.Aggregates, func(item plan.Item) bool {
		e := item.Expr
		return !e.Distinct || e.Aggregate != functions.Count || len(e.Args) == 0 || !e.Args[0].Same(a.Aggregates[0].Expr.Args[0])
	}) {
		return
	}
	distinct := &plan.Aggregation{From: a.From}
	carried := func(e *plan.Expr) *plan.Expr {
		distinct.Keys = append(distinct.Keys, plan.Item{Slot: o.slot(""), Expr: e})
		return plan.Ref(distinct.Keys[len(distinct.Keys)-1].Slot)
	}
	for i, key := range a.Keys {
		a.Keys[i].Expr = carried(key.Expr)
	}
	count := &plan.Expr{Op: plan.Reduce, Aggregate: functions.Count, Args: []*plan.Expr{carried(a.Aggregates[0].Expr.Args[0])}}
	for i := range a.Aggregates {
		a.Aggregates[i].Expr = count
	}
	a.Node = distinct
}

// countsRows reports whether every aggregate is the number of rows, given slots that are never null.
func countsRows(a *plan.Aggregation, notNull ...plan.Slot) bool {
	return len(a.Aggregates) > 0 && !slices.ContainsFunc(a.Aggregates, func(item plan.Item) bool {
		e := item.Expr
		return e.Aggregate != functions.Count || e.Distinct || len(e.Args) > 0 && !slices.ContainsFunc(notNull, e.Args[0].Reads)
	})
}

// scanBeneath returns the scan that alone feeds a node, through nodes that repeat no row.
func scanBeneath(n plan.Node) *plan.Scan {
	switch input := (*n.Input()).(type) {
	case *plan.Filter, *plan.Project:
		return scanBeneath(input)
	case *plan.Scan:
		if input.Node == nil {
			return input
		}
	}
	return nil
}

// combiners holds, for an aggregate, the one that joins its partial results.
var combiners = map[*functions.Aggregate]*functions.Aggregate{
	functions.Count: functions.Sum, functions.Sum: functions.Sum, functions.Total: functions.Total,
	functions.Min: functions.Min, functions.Max: functions.Max,
}

// groupByRecordFirst groups by a vertex's RID before its properties are read: once for each vertex then, and not
// once for each of its edges. Two vertices may share those properties, so the groups are grouped again.
func (o *optimizer) groupByRecordFirst(a *plan.Aggregation) {
	var keys []*plan.Expr
	for _, key := range a.Keys {
		keys = append(keys, key.Expr)
	}
	record := o.soleVertex(a, keys)
	if record == nil || len(keys) == 1 && keys[0].Same(record) ||
		slices.ContainsFunc(keys, func(key *plan.Expr) bool {
			return key.Volatile() || key.Any(func(part *plan.Expr) bool { return part.Op == plan.Subquery })
		}) ||
		slices.ContainsFunc(a.Aggregates, func(item plan.Item) bool { return item.Expr.Distinct || combiners[item.Expr.Aggregate] == nil }) {
		return
	}
	vertex := o.slot(o.statement.Names[record.Slot])
	first := &plan.Aggregation{From: a.From, Keys: []plan.Item{{Slot: vertex, Expr: record}}}
	for i, key := range a.Keys {
		a.Keys[i].Expr = replaced(key.Expr, record, plan.Ref(vertex))
	}
	for i, item := range a.Aggregates {
		partial := o.slot("")
		first.Aggregates = append(first.Aggregates, plan.Item{Slot: partial, Expr: item.Expr})
		a.Aggregates[i].Expr = &plan.Expr{Op: plan.Reduce, Aggregate: combiners[item.Expr.Aggregate], Args: []*plan.Expr{plan.Ref(partial)}}
	}
	a.Node = first
	o.noteUniqueKey(a, vertex, o.types[record.Slot])
}

// soleVertex returns the end of an edge that is all that some keys read of a row, or nil.
func (o *optimizer) soleVertex(a *plan.Aggregation, keys []*plan.Expr) (end *plan.Expr) {
	used := plan.Uses(keys...)
	if len(used) != 1 {
		return nil
	} else if o.ends[used[0]] {
		return plan.Ref(used[0])
	} else if scan := scanBeneath(a); scan == nil || scan.Slot != used[0] {
		return nil
	}
	for i := 0; end == nil && i < len(keys); i++ {
		end = endIn(keys[i], used[0])
	}
	if end == nil || slices.ContainsFunc(keys, func(key *plan.Expr) bool { return len(plan.Uses(replaced(key, end, number(0)))) > 0 }) {
		return nil
	}
	return end
}

// replaced leaves subqueries as they are, since a copy would be optimized and run a second time.
func replaced(e, old, by *plan.Expr) *plan.Expr {
	return e.Rewrite(func(part *plan.Expr) *plan.Expr {
		if part.Same(old) {
			return by
		} else if part.Op == plan.Subquery {
			return part
		}
		return nil
	})
}

// noteUniqueKey looks for a key that tells apart rows which each have another vertex of a type.
func (o *optimizer) noteUniqueKey(a *plan.Aggregation, vertex plan.Slot, typeName string) {
	t := o.view.Catalog().FindAs(typeName, catalog.Vertex)
	for i := 0; t != nil && i < len(t.AllIndexes); i++ {
		ix := t.AllIndexes[i]
		at := slices.IndexFunc(a.Keys, func(key plan.Item) bool { return key.Expr.Same(plan.Get(plan.Ref(vertex), ix.Properties[0])) })
		if ix.Unique && ix.IsPlain() && len(ix.Properties) == 1 && at >= 0 {
			a.Unique, a.UniqueKey = ix, at
		}
	}
}
