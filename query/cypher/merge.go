package cypher

import (
	"fmt"
	"maps"
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

// A MERGE is a match and a creation for each row in turn. Where it is about one record, and its actions cannot change
// what it matches, the rows need not wait for each other, and a plan.Merge takes them in bulk.

func (b *binder) merge(m *merge) {
	t := m.Path
	b.checkCreatable(t, true)
	single := b.single(m)
	if single != nil {
		b.mergeInBulk(m, single)
		return
	}
	b.apply(plan.Each, func() {
		b.bindKeys(t)
		var found, made []plan.Slot
		b.apply(plan.Optional, func() { found = b.seek(t) })
		missing := b.compute("created", plan.Invoke(functions.IsNull, plan.Ref(found[min(1, len(t.hops))])))
		b.step++
		b.apply(plan.Optional, func() {
			b.keep(plan.Ref(missing))
			made = b.create(t)
		})
		for i, n := range t.elements() {
			if info := b.slots[made[i]]; made[i] != found[i] {
				made[i] = b.compute("", plan.Invoke(functions.Coalesce, plan.Ref(found[i]), plan.Ref(made[i])))
				if b.slots[made[i]] = info; n.variable != nil {
					b.variables[n.variable.Text] = plan.Ref(made[i])
				}
			}
		}
		b.namePath(t, made)
		b.act(plan.Ref(missing), m.changes(true))
		b.act(plan.Invoke(functions.Not, plan.Ref(missing)), m.changes(false))
	})
}

// bindKeys works out a path's properties, and returns their slots.
func (b *binder) bindKeys(t *path) (keys []plan.Slot) {
	for at, n := range t.elements() {
		names, _ := n.labels.split('&')
		n.keys = nil
		properties := b.writtenOut(n)
		for i, p := range properties {
			key := plan.Invoke(functions.MergeKey([...]catalog.Kind{catalog.Vertex, catalog.Edge}[at%2], names, p.Name), p.Value)
			key.At = n.at
			properties[i].Value = plan.Ref(b.compute(p.Name, key))
			keys = append(keys, properties[i].Value.Slot)
		}
		n.keys = properties
	}
	return keys
}

// seek matches a path, and leaves its variables undefined.
func (b *binder) seek(t *path) []plan.Slot {
	before, unnamed := maps.Clone(b.variables), *t
	unnamed.name = nil
	found := b.match(&pattern{Paths: []*path{&unnamed}})
	b.variables = before
	return found
}

func (m *merge) changes(created bool) (changes []*change) {
	for _, a := range m.Actions {
		if a.Created == created {
			changes = append(changes, a.Changes...)
		}
	}
	return changes
}

// act makes some changes in the rows for which a condition holds.
func (b *binder) act(condition *plan.Expr, changes []*change) {
	if len(changes) == 0 {
		return
	}
	b.step++
	b.apply(plan.Once, func() {
		b.keep(condition)
		for _, c := range changes {
			b.set(c)
		}
	})
}

// single returns the one element that a MERGE may make, if its rows can be taken in bulk.
func (b *binder) single(m *merge) *element {
	t := m.Path
	n := t.start
	if len(t.hops) == 1 && b.isDefined(n.variable) && b.isDefined(t.hops[0].node.variable) {
		n = &t.hops[0].element
	} else if len(t.hops) > 0 {
		return nil
	}
	if _, dynamic := n.labels.split('&'); dynamic != nil || !b.leaveMatchAlone(n, slices.Concat(m.changes(true), m.changes(false))) {
		return nil
	}
	return n
}

// leaveMatchAlone reports whether changes touch only an element, and of it nothing that another row's turn reads.
func (b *binder) leaveMatchAlone(n *element, changes []*change) bool {
	read, opaque := map[string]bool{}, false
	noteReads := func(e *syntax.Expr) {
		_, isQuery := e.Query.(*inner)
		if opaque = opaque || isQuery; e.Form == syntax.Property && e.Args[0].Form == syntax.Name {
			if of := b.variables[e.Args[0].Name]; of != nil && b.isOnly(of, functions.Entity) {
				read[e.Name] = true
			}
		}
	}
	for i := 0; n.properties != nil && n.properties.Form == syntax.Map && i < len(n.properties.Args); i += 2 {
		read[b.Constant(n.properties.Args[i]).String()] = true
		n.properties.Args[i+1].Walk(noteReads)
	}
	for _, c := range changes {
		if c.Value != nil {
			c.Value.Walk(noteReads)
		}
	}
	return !slices.ContainsFunc(changes, func(c *change) bool {
		_, isLabels := c.Target.Query.(*labels)
		return opaque || !isLabels && (c.Target.Form != syntax.Property || read[c.Target.Name]) || !n.isNamed(c.Target.Args[0])
	})
}

func (n *element) isNamed(e *syntax.Expr) bool {
	return n.variable != nil && e.Form == syntax.Name && e.Name == n.variable.Text
}

// isInitial reports whether a change can be made as the record is created.
func isInitial(t *path, n *element, c *change) bool {
	initial := c.Target.Form == syntax.Property && c.Operator == "="
	if initial {
		c.Value.Walk(func(e *syntax.Expr) {
			initial = initial && !n.isNamed(e) && (t.name == nil || e.Form != syntax.Name || e.Name != t.name.Text)
		})
	}
	return initial
}

// absorbs makes the SET after a MERGE part of both its actions, if that is the same. New records are then written once.
func (b *binder) absorbs(m *merge, set []*change) bool {
	if len(set) == 0 || len(m.changes(false)) > 0 {
		return false
	}
	extended := &merge{Path: m.Path, Actions: append(slices.Clone(m.Actions), &action{true, set}, &action{false, set})}
	n := b.single(extended)
	if n == nil || slices.ContainsFunc(extended.changes(true), func(c *change) bool { return !isInitial(m.Path, n, c) }) {
		return false
	}
	*m = *extended
	return true
}

func (b *binder) mergeInBulk(m *merge, n *element) {
	t, from := m.Path, len(b.accesses)
	node := &plan.Merge{Row: b.Slot("row"), Created: b.Slot("created")}
	keys := b.bindKeys(t)
	var walk []plan.Slot
	node.Plan = b.nested(func() { walk = b.seek(t) })
	onCreate := m.changes(true)
	var initial []plan.Assignment
	for ; len(onCreate) > 0 && isInitial(t, n, onCreate[0]); onCreate = onCreate[1:] {
		initial = append(initial, plan.Assignment{Name: onCreate[0].Target.Name, Value: b.Expr(onCreate[0].Value.Expr)})
	}
	at := min(1, len(t.hops))
	if node.Found = walk[at]; at == 0 {
		node.Keys, node.Record = keys, b.newRecord(n, functions.Node)
	} else {
		node.Keys, node.Record = append([]plan.Slot{walk[0], walk[2]}, keys...), b.newEdge(t.hops[0], walk[0], walk[2])
		node.Unordered = t.hops[0].direction == functions.Both
	}
	node.Record.Properties = append(node.Record.Properties, initial...)
	b.accesses[len(b.accesses)-1].creates = node.Record.Properties
	var twin string // two plain merges of the same thing make the same records in any order
	if len(m.Actions) == 0 && !node.Unordered {
		twin = fmt.Sprintf("%d %q", at, node.Record.Types)
		for _, key := range n.keys {
			twin += fmt.Sprintf(" %q", key.Name)
		}
	}
	for i := from; i < len(b.accesses); i++ {
		if a := &b.accesses[i]; a.of != nil && (a.of.Reads(node.Found) || a.of.Reads(node.Record.Slot)) {
			a.of, a.twin = plan.Ref(node.Record.Slot), twin
		}
	}
	node.Node, walk[at] = b.rows, node.Record.Slot
	b.rows = node
	b.namePath(t, walk)
	b.act(plan.Ref(node.Created), onCreate)
	b.act(plan.Invoke(functions.Not, plan.Ref(node.Created)), m.changes(false))
}
