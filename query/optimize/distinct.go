package optimize

import (
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// pair is two slots, the lesser first.
type pair [2]plan.Slot

func pairOf(a, b plan.Slot) pair { return pair{min(a, b), max(a, b)} }

// differing returns the slots that a condition only asks to differ, or else zeros.
func differing(c *plan.Expr) pair {
	accepts := functions.Less | functions.Greater
	if c.Function == functions.Not {
		c, accepts = c.Args[0], functions.Same
	}
	if !c.Function.IsComparison() || c.Function.Accepts != accepts {
		return pair{}
	}
	a, b := c.Args[0], c.Args[1]
	if a.Function == b.Function && (a.Function == functions.Identity || a.Function == functions.ID || a.Function == functions.ElementID) {
		a, b = a.Args[0], b.Args[0]
	}
	if a.Op != plan.Column || b.Op != plan.Column {
		return pair{}
	}
	return pairOf(a.Slot, b.Slot)
}

// allConditions returns the pattern's conditions and the checks that its edges differ, without those that the rest imply.
// Each would tie two parts of the pattern together, which could otherwise be counted apart.
func (p *pattern) allConditions() []*plan.Expr {
	apart := map[pair]bool{}
	for _, c := range p.Conditions {
		p.noteUnlinked(c, apart)
	}
	all := slices.DeleteFunc(slices.Clone(p.Conditions), func(c *plan.Expr) bool { return apart[differing(c)] })
	for _, c := range all {
		apart[differing(c)] = true
	}
	for i, e := range p.Edges {
		for _, other := range p.Edges[:i] {
			if e.Group != 0 && e.Group == other.Group && p.mayCoincide(e, other) && mayShareEnds(e, other, apart) {
				all = append(all, distinct(e, other))
			}
		}
	}
	return all
}

// noteUnlinked takes from a condition that a has no edge to b, that b is none of the vertices to which it has one.
func (p *pattern) noteUnlinked(c *plan.Expr, apart map[pair]bool) {
	if c.Function != functions.Not || c.Args[0].Function != functions.Exceeds {
		return
	}
	absent := p.links[c.Args[0].Args[0]]
	if absent == nil || slices.ContainsFunc(absent.Vertices, func(v *plan.PatternVertex) bool { return len(v.Types) > 0 || p.vertices[v.Slot] == nil }) {
		return
	}
	link := absent.Edges[0]
	for _, e := range p.Edges {
		for _, from := range [...]plan.Slot{e.Left, e.Right} {
			if e.Hops == nil && (len(link.Types) == 0 || slices.Equal(e.Types, link.Types)) && touches(link, from) &&
				(link.Direction == functions.Both || directionFrom(link, from) == directionFrom(e, from)) {
				apart[pairOf(otherEnd(e, from), otherEnd(link, from))] = true
			}
		}
	}
}

// mayShareEnds is false if two edges cannot be one, since in no way that they could lie on each other are their ends the same.
func mayShareEnds(a, b *plan.PatternEdge, apart map[pair]bool) bool {
	if a.Hops != nil || b.Hops != nil {
		return true
	}
	canBe := func(left, right plan.Slot) bool {
		if a.Left == a.Right || left == right || a.Left == right || a.Right == left { // which makes all four one vertex
			return !apart[pairOf(a.Left, left)] && !apart[pairOf(a.Right, right)] && !apart[pairOf(a.Left, right)] && !apart[pairOf(a.Right, left)]
		}
		return !apart[pairOf(a.Left, left)] && !apart[pairOf(a.Right, right)]
	}
	undirected := a.Direction == functions.Both || b.Direction == functions.Both
	return (undirected || a.Direction == b.Direction) && canBe(b.Left, b.Right) || (undirected || a.Direction != b.Direction) && canBe(b.Right, b.Left)
}

func touches(e *plan.PatternEdge, vertex plan.Slot) bool {
	return e.Left == vertex || e.Right == vertex
}

func otherEnd(e *plan.PatternEdge, end plan.Slot) plan.Slot { return e.Left + e.Right - end }

func directionFrom(e *plan.PatternEdge, end plan.Slot) functions.Direction {
	if end == e.Left {
		return e.Direction
	}
	return e.Direction.Reversed()
}

func distinct(a, b *plan.PatternEdge) *plan.Expr {
	if a.Hops != nil || b.Hops != nil {
		return plan.Invoke(functions.Disjoint, plan.Ref(a.Slot), plan.Ref(b.Slot))
	}
	return plan.Invoke(functions.NotEqual, plan.Ref(a.Slot), plan.Ref(b.Slot))
}

// mayCoincide is false only for types that exist and are unrelated; a script may yet create the others.
func (p *pattern) mayCoincide(a, b *plan.PatternEdge) bool {
	c := p.view.Catalog()
	if slices.ContainsFunc(slices.Concat(a.Types, b.Types), func(name string) bool { return c.FindAs(name, catalog.Edge) == nil }) ||
		len(a.Types) == 0 || len(b.Types) == 0 {
		return true
	}
	others := functions.EdgeBuckets(c, b.Types)
	return slices.ContainsFunc(functions.EdgeBuckets(c, a.Types), func(bucket int32) bool { return slices.Contains(others, bucket) })
}
