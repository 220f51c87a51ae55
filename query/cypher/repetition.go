package cypher

import (
	"slices"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/code"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

// repetition is a relationship of variable length, or that of a shortest path.
type repetition struct {
	*plan.PatternEdge
	path *path
	// ends holds for a shortest path's ends what its steps test of the nodes between.
	ends []*plan.Expr
}

func (m *matching) hops(t *path, h *hop, each slotInfo) *plan.Hops {
	hops := &plan.Hops{Least: 1, Most: 1, Mode: t.mode, Edge: m.fresh(nil, each), Vertex: m.fresh(nil, slotInfo{typ: functions.Node})}
	bound := func(e *syntax.Expr, otherwise int) int {
		if e == nil {
			return otherwise
		} else if n := m.Constant(e); n.Kind() != value.Int {
			code.InvalidRelationshipPattern.RaiseAt(e.At, "the length of a path is a whole number, not %s", n.Quoted())
		}
		return int(m.Constant(e).Word())
	}
	if h.length != nil {
		hops.Least, hops.Most = bound(h.length.least, h.length.fewest), bound(h.length.most, -1)
	} else if h.variable != nil {
		fault.RaiseAt(h.at, fault.Unsupported, "a named relationship in a shortest path needs a length, as in [r*1..1]")
	}
	if t.mode == plan.Walk && hops.Most < 0 && !t.shortest {
		code.InvalidRelationshipPattern.RaiseAt(h.at, "a path that may repeat relationships needs a greatest length, as in *1..5")
	}
	return hops
}

// repeat binds the conditions between a repetition's brackets, where its variable is each single relationship.
func (m *matching) repeat(r *repetition, h *hop, others []*labels) {
	m.repeated = append(m.repeated, r)
	m.later = append(m.later, func() {
		own := map[string]plan.Slot{}
		if h.variable != nil {
			own[h.variable.Text] = r.Hops.Edge
		}
		m.within(own, func() {
			for _, c := range m.conditionsOn(r.Hops.Edge, &h.element, others) {
				if !m.atEachStep(r, c) {
					each := &plan.Expr{Op: plan.Transform, Slot: r.Hops.Edge, Args: []*plan.Expr{plan.Ref(r.Slot), plan.Constant(value.OfBool(true)), c}}
					m.require(plan.Invoke(functions.Quantifiers["all"], each))
				}
			}
		})
	})
}

// atEachStep makes the search test a condition as it goes, unless that needs what it may not have found by then.
func (m *matching) atEachStep(r *repetition, c *plan.Expr) bool {
	unready := m.defined.Without(r.Hops.Edge, r.Hops.Vertex)
	if r.path.shortest {
		unready = unready.Without(r.Left, r.Right)
	} else if before, joins := m.rows.(*plan.Match); joins {
		_, defined := before.Parts()
		unready = unready.With(defined...)
	}
	if slices.ContainsFunc(plan.Uses(c), unready.Has) {
		return false
	}
	r.Hops.Test = allOf(r.Hops.Test, c)
	return true
}

// allOf returns the condition that both hold. The first may be nil.
func allOf(first, second *plan.Expr) *plan.Expr {
	if first == nil {
		return second
	}
	return &plan.Expr{Op: plan.And, Args: []*plan.Expr{first, second}}
}

// narrow moves all(…) and none(…) over a repetition's relationships, or a shortest path's nodes, into its search.
func (m *matching) narrow(r *repetition) {
	whole := pathOf([]plan.Slot{r.Left, r.Slot, r.Right})
	m.Conditions = slices.DeleteFunc(m.Conditions, func(c *plan.Expr) bool {
		none := c.Function == functions.Quantifiers["none"]
		if c.Function != functions.Quantifiers["all"] && !none {
			return false
		}
		each := c.Args[0]
		list, test := each.Args[0], each.Args[2]
		if none {
			test = plan.Invoke(functions.Not, test)
		}
		switch {
		case list.Reads(r.Slot) || list.Function == functions.Relationships && list.Args[0].Same(whole):
			return m.atEachStep(r, test.With(each.Slot, r.Hops.Edge))
		case r.path.shortest && list.Function == functions.Nodes && list.Args[0].Same(whole) && m.atEachStep(r, test.With(each.Slot, r.Hops.Vertex)):
			r.ends = append(r.ends, test.With(each.Slot, r.Left), test.With(each.Slot, r.Right))
			return true
		}
		return false
	})
}

// searches takes the conditions on shortest paths out of the pattern, and returns what adds each search after it.
func (m *matching) searches() (searches []func()) {
	for _, r := range slices.Backward(m.repeated) {
		if !r.path.shortest {
			continue
		}
		node := &plan.Shortest{Source: plan.Ref(r.Left), Target: plan.Ref(r.Right), Edges: r.Slot, Types: r.Types,
			Direction: r.Direction, Hops: *r.Hops, All: r.path.all}
		var after []*plan.Expr
		m.Conditions = slices.DeleteFunc(m.Conditions, func(c *plan.Expr) bool {
			switch {
			case !plan.Uses(c).Has(r.Slot):
				return false
			case boundsLength(c, r.Slot): // no longer path would pass either
				after = append(after, c)
			default:
				node.Accept = allOf(node.Accept, c)
			}
			return true
		})
		searches = slices.Insert(searches, 0, func() {
			m.keep(r.ends...)
			node.Node = m.rows
			m.rows = node
			m.keep(after...)
		})
	}
	return searches
}

func boundsLength(c *plan.Expr, edges plan.Slot) bool {
	return c.Function.IsComparison() && c.Function.Accepts&^functions.Same == functions.Less &&
		c.Args[0].Function == functions.Length && !plan.Uses(c.Args[1]).Has(edges)
}
