package exec

import (
	"math"

	"arcadedb/core/catalog"
	"arcadedb/core/index"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// hasAdjacency reports whether all records of a type are edges, and are stored by the end that a hint names.
func hasAdjacency(c *catalog.Catalog, t *catalog.Type, end *plan.EndHint) bool {
	for _, bucket := range t.Buckets {
		if c.KindOf(bucket) != catalog.Edge || end.Side == functions.In && c.Type(bucket).OneWay {
			return false
		}
	}
	return true
}

// isSearch reports whether a hint's vertices come from a query of their own, which is not run while an index may do.
func isSearch(end *plan.EndHint) bool {
	return end.Value.Op == plan.Subquery && len(plan.Uses(end.Value)) == 0
}

// findByEnds lists the edges at the end that has the fewest, of those that need a search or of the others. It reports
// false if a scan would be faster.
func (o *scan) findByEnds(searching bool) bool {
	var best *plan.EndHint
	most := o.mostCandidates()
	o.listed = o.listed[:0]
	for _, end := range o.access.ends {
		if isSearch(end) != searching {
			continue
		} else if searching {
			o.leads[end.Value].constant()
		}
		edges := 0
		if o.seekEnds(end, func(int32) bool { edges += o.cursor.Degree(); return edges <= most }) {
			best, most = end, edges
		}
	}
	if best == nil {
		return false
	}
	o.seekEnds(best, func(bucket int32) bool {
		from := len(o.listed)
		o.cursor.Next(math.MaxInt, &o.listed, nil)
		o.listed = o.listed[:from+len(o.view.KeepType(o.listed[from:], bucket, o.t))]
		return true
	})
	o.sortListed()
	return true
}

// seekEnds puts the cursor on each list of each of a hint's vertices. It reports false if they are too many, or fn does.
func (o *scan) seekEnds(end *plan.EndHint, fn func(bucket int32) bool) bool {
	vertices := itemsOf(&end.Hint, o.leads[end.Value].at(o.row))
	if len(vertices) >= plan.TooManyEnds {
		return false
	}
	for _, bucket := range o.t.Buckets {
		o.view.Rows(&o.cursor.Rows, bucket)
		for _, vertex := range vertices {
			rid, ok := hintedRID(vertex)
			keys := index.Exactly(index.Key{Word: int64(rid)})
			if ok && o.cursor.Seek(&end.Side.Sides()[0], &keys) > 0 && !fn(bucket) {
				return false
			}
		}
	}
	return true
}

// itemsOf returns the values of which an equality's subject is one.
func itemsOf(hint *plan.Hint, v value.Value) []value.Value {
	if hint.AnyOf {
		return functions.Members(v)
	}
	return []value.Value{v}
}

func hintedRID(v value.Value) (value.RID, bool) {
	if id, whole := v.AsInt(); whole && id >= 0 { // as Cypher's id() gives it
		return value.RID(id), true
	}
	return v.AsRID()
}
