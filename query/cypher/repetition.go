package cypher

import (
	"math"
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
	// others are the parts of its type expression that are not plain names.
	others []*labels
	// ends holds for a shortest path's ends what its steps test of the nodes between.
	ends []*plan.Expr
	// lists are the variables of a quantified group's nodes.
	lists []*name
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
func (m *matching) repeat(r *repetition, h *hop) {
	m.repeated = append(m.repeated, r)
	if h.group != nil {
		return // repeatGroup binds them, once both ends are known
	}
	m.later = append(m.later, func() {
		m.within(ownSlots(map[*element]plan.Slot{&h.element: r.Hops.Edge}), func() {
			for _, c := range m.conditionsOn(r.Hops.Edge, &h.element, r.others) {
				m.requireOfEach(r, c)
			}
		})
	})
}

func ownSlots(elements map[*element]plan.Slot) map[string]plan.Slot {
	own := map[string]plan.Slot{}
	for n, slot := range elements {
		if n.variable != nil {
			own[n.variable.Text] = slot
		}
	}
	return own
}

func (m *matching) requireOfEach(r *repetition, c *plan.Expr) {
	if !m.atEachStep(r, c) {
		m.require(holdsForAll(r.Hops.Edge, plan.Ref(r.Slot), c))
	}
}

func holdsForAll(item plan.Slot, list, c *plan.Expr) *plan.Expr {
	each := &plan.Expr{Op: plan.Transform, Slot: item, Args: []*plan.Expr{list, plan.Constant(value.OfBool(true)), c}}
	return plan.Invoke(functions.Quantifiers["all"], each)
}

// repeatGroup binds a quantified group. Its variables are single records within it, and lists outside.
func (m *matching) repeatGroup(r *repetition, h *hop) {
	number := func(n int64) *plan.Expr { return plan.Constant(value.OfInt(n)) }
	g, count := h.group, plan.Invoke(functions.Size, plan.Ref(r.Slot))
	nodes := plan.Invoke(functions.Nodes, pathOf([]plan.Slot{r.Left, r.Slot, r.Right}))
	lists := [2]*plan.Expr{plan.Invoke(functions.Slice, nodes, number(0), count), plan.Invoke(functions.Slice, nodes, number(1), number(math.MaxInt32))}
	ends, slots := [2]*element{g.left, g.right}, [2]plan.Slot{}
	for i, n := range ends {
		names, _ := n.labels.split('&')
		if slots[i] = m.declare(nil, slotInfo{typ: functions.Node, labels: names}); n.variable != nil {
			m.define(n.variable, lists[i])
			r.lists = append(r.lists, n.variable)
		}
	}
	m.groupNodes = m.groupNodes.With(slots[:]...)
	require := func(c *plan.Expr) {
		edge := plan.Ref(r.Hops.Edge)
		source, target := plan.Invoke(functions.Source, edge), plan.Invoke(functions.Target, edge)
		switch uses := plan.Uses(c); {
		case !uses.Has(slots[0]) && !uses.Has(slots[1]):
			m.requireOfEach(r, c)
		case h.direction == functions.Out:
			m.requireOfEach(r, c.Given(slots[0], source).Given(slots[1], target))
		case h.direction == functions.In:
			m.requireOfEach(r, c.Given(slots[0], target).Given(slots[1], source))
		default: // only the whole path tells which end is which
			step := m.Slot("")
			at := func(list *plan.Expr) *plan.Expr { return plan.Invoke(functions.Subscript, list, plan.Ref(step)) }
			steps := plan.Invoke(functions.Slice, plan.Invoke(functions.Range, number(0), count), number(0), count)
			m.require(holdsForAll(step, steps, c.Given(slots[0], at(lists[0])).Given(slots[1], at(lists[1])).Given(r.Hops.Edge, at(plan.Ref(r.Slot)))))
		}
	}
	m.later = append(m.later, func() {
		m.within(ownSlots(map[*element]plan.Slot{&h.element: r.Hops.Edge, g.left: slots[0], g.right: slots[1]}), func() {
			conditions := m.conditionsOn(r.Hops.Edge, &h.element, r.others)
			for i, n := range ends {
				if conditions = append(conditions, m.conditionsOn(slots[i], n, nil)...); n.labels != nil {
					conditions = append(conditions, m.hasLabels(plan.Ref(slots[i]), n.labels))
				}
			}
			if g.where != nil {
				conditions = append(conditions, plan.Conjuncts(m.condition(g.where))...)
			}
			for _, c := range conditions {
				require(c)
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
			Direction: r.Direction, Hops: *r.Hops, All: r.path.all, Cycles: r.path.selects}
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
