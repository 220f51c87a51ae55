package optimize

import (
	"slices"

	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/search"
)

// searchByIndex lets a full-text index find the records of a filter's scan. It returns what is left of the filter.
func (o *optimizer) searchByIndex(filter *plan.Filter, scan *plan.Scan) plan.Node {
	for i, c := range filter.Conditions {
		if c.Op == plan.Call && c.Function == functions.SQL.Functions["coalesce"] && len(c.Args) == 2 && c.Args[0].Function == search.Contains {
			o.sizes.catalog = o.view.Catalog() // so that a new index brings a new plan
			if t := o.sizes.catalog.Find(scan.Type); t == nil {
				continue
			} else if ix, _ := search.Covering(t, c.Args[0].Args[1].Value.Text()); ix != nil {
				c = c.Args[0]
			}
		}
		if ranked := plan.Rank(scan, c); ranked != nil {
			if filter.Node, filter.Conditions = ranked, slices.Delete(slices.Clone(filter.Conditions), i, i+1); len(filter.Conditions) == 0 {
				return ranked
			}
			break
		}
	}
	return filter
}

// rankedBeneath returns the search whose order some rows have, or nil, and what a key of the rows is there.
func rankedBeneath(rows plan.Node, key *plan.Expr) (*plan.Ranked, *plan.Expr) {
	for ; ; rows = *rows.Input() {
		switch n := rows.(type) {
		case *plan.Project:
			if at := slices.IndexFunc(n.Items, func(item plan.Item) bool { return key != nil && key.Reads(item.Slot) }); at >= 0 {
				key = n.Items[at].Expr
			}
		case *plan.Filter:
		case *plan.Ranked:
			return n, key
		default:
			return nil, nil
		}
	}
}

// isRanked reports whether a sort's rows come in its order anyway.
func isRanked(sort *plan.Sort) bool {
	ranked, key := rankedBeneath(sort.Node, sort.Keys[0].Expr)
	return ranked != nil && ranked.Node == nil && len(sort.Keys) == 1 && sort.Keys[0].Descending && key.Reads(ranked.Score)
}

func unrank(a *plan.Aggregation) {
	if ranked, _ := rankedBeneath(a.Node, nil); ranked != nil {
		ranked.Unordered = ignoresOrder(a)
	}
}
