package optimize

import (
	"slices"

	"arcadedb/query/plan"
)

// limitSort tells a sort of a limit that a later clause puts on its rows.
func limitSort(limit *plan.Limit) {
	if sort, ok := plan.BeneathProjects(limit.Node).(*plan.Sort); ok && sort.Window == nil {
		sort.Window = limit
	}
}

// readBeforeSorting reads the properties that are shown of all a sort's rows while those are still in the order of
// their chunks. Afterwards each would miss the cache several times. Under a limit, reading late is better.
func (o *optimizer) readBeforeSorting(shown *plan.Project, wanted plan.Slots) {
	sort, ok := shown.Node.(*plan.Sort)
	if !ok || sort.Window != nil {
		return
	}
	early := &plan.Project{From: sort.From}
	_, own := shown.Parts()
	carried := func(e *plan.Expr, adds bool) *plan.Expr {
		return e.Rewrite(func(part *plan.Expr) *plan.Expr {
			switch {
			case part.Op == plan.Property && part.Args[0].Op == plan.Column && !slices.Contains(own, part.Args[0].Slot):
			case part.Op == plan.Call && !part.Function.IsComparison() && !part.Function.Coerces && !part.Volatile():
				return nil
			default: // which may guard a property, or look at how it is read
				return part
			}
			at := slices.IndexFunc(early.Items, func(item plan.Item) bool { return item.Expr.Same(part) })
			if at < 0 && !adds {
				return part
			} else if at < 0 {
				at, early.Items = len(early.Items), append(early.Items, plan.Item{Slot: o.slot(part.Name), Expr: part})
			}
			return plan.Ref(early.Items[at].Slot)
		})
	}
	needed := shown.Needed(wanted)
	for i, item := range shown.Items {
		if slices.Contains(needed, item) {
			shown.Items[i].Expr = carried(item.Expr, true)
		}
	}
	if len(early.Items) == 0 {
		return
	}
	sort.Node, sort.Keys = early, slices.Clone(sort.Keys)
	for i, key := range sort.Keys {
		sort.Keys[i].Expr = carried(key.Expr, false)
	}
}
