package optimize

import (
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// edgeInfo has the number of edges of some types, and for each end the share of them that suit the vertex there.
type edgeInfo struct{ count, left, right float64 }

// studyEnds returns the share of an edge's records that have at one end a vertex of its type, and notes how many
// vertices can be there.
func (p *pattern) studyEnds(e *plan.PatternEdge, v *vertexInfo, towards functions.Direction) (share float64) {
	c, sides := p.view.Catalog(), towards.Sides()
	var all []table.Ends
	for _, bucket := range functions.EdgeBuckets(c, e.Types) {
		for i := range sides {
			all = p.view.Rows(new(table.Rows), bucket).FarEnds(all, &sides[i])
		}
	}
	t, edges, suited := c.FindAs(v.scanType, catalog.Vertex), 0.0, map[int32]float64{}
	for _, ends := range all {
		var fitting, records float64
		for bucket := ends.Lo; bucket <= ends.Hi; bucket++ {
			if ofType, there := p.view.CountIn(bucket, t); there > 0 && c.KindOf(bucket) != catalog.Edge {
				if v.scanType == "" {
					ofType = there
				}
				fitting, records, suited[bucket] = fitting+float64(ofType), records+float64(there), float64(ofType)
			}
		}
		share, edges = share+float64(ends.Edges)*fitting/max(records, 1), edges+float64(ends.Edges)
	}
	if edges == 0 || e.Hops != nil {
		return 1
	}
	vertices := 0.0
	for _, count := range suited {
		vertices += count
	}
	v.reached = min(v.reached, vertices)
	return share / edges
}

func (p *pattern) share(e *plan.PatternEdge, end plan.Slot) float64 {
	if end == e.Left {
		return p.edges[e].left
	}
	return p.edges[e].right
}

func (p *pattern) degree(e *plan.PatternEdge, from plan.Slot) float64 {
	degree := p.edges[e].count * p.share(e, from) / max(p.vertices[from].reached, 1)
	if e.Direction == functions.Both {
		degree *= 2
	}
	if e.Hops != nil {
		return max(degree*degree, 1)
	}
	return degree
}

// selectivity guesses the share of rows that pass a condition.
func (p *pattern) selectivity(c *plan.Expr) float64 {
	if p.isInequality(c) {
		return 1
	}
	for _, slot := range plan.Uses(c) {
		hint, ok := hintOf(slot, c)
		if !ok {
			continue
		}
		if !hint.IsEquality() {
			return 0.3
		}
		keys := 1.0
		if hint.AnyOf {
			keys = 10
		}
		if v := p.vertices[slot]; v != nil && p.isKey(v.scanType, hint.Name, true) {
			return min(keys/max(v.count, 1), 1)
		}
		return keys / 100
	}
	return 0.8
}

// isKey reports whether a property, or the RID, leads an index of a type.
func (p *pattern) isKey(typeName, property string, unique bool) bool {
	t := p.view.Catalog().Find(typeName)
	return property == "" || t != nil && slices.ContainsFunc(t.AllIndexes, func(ix *catalog.Index) bool {
		return ix.IsPlain() && ix.Spec.Columns[0] == value.NameOf(property) && (!unique || ix.Unique && len(ix.Properties) == 1)
	})
}
