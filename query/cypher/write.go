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

func (b *binder) write(c *clause) {
	for _, t := range c.Create {
		b.checkCreatable(t, false)
		b.namePath(t, b.create(t))
	}
	for _, change := range c.Set {
		b.set(change)
	}
	for _, target := range c.Remove {
		b.remove(target.Expr)
	}
	switch {
	case c.Merge != nil:
		b.merge(c.Merge)
	case c.Foreach != nil:
		b.foreach(c.Foreach)
	case c.Delete != nil:
		b.delete(c.Delete, c.Detach)
	}
}

func (b *binder) namePath(t *path, walk []plan.Slot) {
	if t.name != nil {
		b.define(t.name, pathOf(walk))
		b.known(t.name, functions.Path)
	}
}

// checkCreatable refuses a path that does not say exactly what to make. A MERGE may leave the direction open.
func (b *binder) checkCreatable(t *path, merging bool) {
	if t.shortest || t.mode != plan.Trail {
		fault.RaiseAt(t.start.at, fault.Syntax, "a path to create cannot be a shortest one, or have a mode")
	} else if t.where != nil {
		fault.RaiseAt(t.where.First, fault.Syntax, "a pattern to create cannot have a WHERE")
	}
	seen := map[string]bool{}
	for i, n := range t.elements() {
		if n.where != nil {
			fault.RaiseAt(n.where.First, fault.Syntax, "a pattern to create cannot have a WHERE")
		} else if n.variable == nil {
			continue
		}
		if (b.isDefined(n.variable) || seen[n.variable.Text]) && (i%2 == 1 || len(t.hops) == 0 || n.labels != nil || n.properties != nil) {
			code.VariableAlreadyBound.RaiseAt(n.variable.At, "the variable %s is already defined, so it cannot be created here", n.variable.Text)
		}
		seen[n.variable.Text] = true
	}
	for _, h := range t.hops {
		switch {
		case h.labels == nil || h.labels.op != 0 && h.labels.op != '$':
			code.NoSingleRelationshipType.RaiseAt(h.at, "a relationship to create needs exactly one type")
		case h.length != nil:
			code.CreatingVarLength.RaiseAt(h.at, "a relationship to create cannot have a length")
		case h.direction == functions.Both && !merging:
			code.RequiresDirectedRelationship.RaiseAt(h.at, "a relationship to create needs a direction")
		}
	}
}

// givenLabels returns the labels to give or take: those that are written out, and a list of the others or nil.
func (b *binder) givenLabels(l *labels) (names []string, dynamic *plan.Expr) {
	names, others := l.split('&')
	for _, other := range others {
		if other.op != '$' {
			fault.RaiseAt(other.name.At, fault.Syntax, "labels to create, set or remove can only be listed, as in :A:B or :$(names)")
		}
		dynamic = concatenated(dynamic, b.dynamicLabels(other))
	}
	return names, dynamic
}

func concatenated(first, second *plan.Expr) *plan.Expr {
	if first == nil {
		return second
	}
	return plan.Invoke(functions.Cypher.Operators["+"], first, second)
}

// newRecord binds a node or a relationship to make, but for its ends.
func (b *binder) newRecord(n *element, typ functions.Type) plan.NewRecord {
	record := plan.NewRecord{At: n.at, Labels: true, Properties: b.assignments(n)}
	record.Types, record.Dynamic = b.givenLabels(n.labels)
	made := access{what: existence, typ: typ, labels: record.Types, write: true, creates: record.Properties}
	if record.Dynamic != nil {
		made.what = everything
	}
	record.Slot = b.declare(n.variable, slotInfo{typ: typ, labels: record.Types})
	made.of = plan.Ref(record.Slot)
	b.note(made)
	return record
}

func (b *binder) newEdge(h *hop, left, right plan.Slot) plan.NewRecord {
	record := b.newRecord(&h.element, functions.Relationship)
	if record.Source, record.Target = plan.Ref(left), plan.Ref(right); h.direction == functions.In {
		record.Source, record.Target = record.Target, record.Source
	}
	return record
}

// create makes a path, and returns the slots of its elements.
func (b *binder) create(t *path) []plan.Slot {
	// Records join the Create that ends the plan, so that a long script of them is one step.
	add := func(record plan.NewRecord) plan.Slot {
		node, ok := b.rows.(*plan.Create)
		if !ok {
			node = &plan.Create{From: b.from()}
		}
		node.Records, b.rows = append(node.Records, record), node
		return record.Slot
	}
	vertex := func(n *element) plan.Slot {
		if slot := b.known(n.variable, functions.Node); slot != 0 {
			return slot
		}
		return add(b.newRecord(n, functions.Node))
	}
	walk := []plan.Slot{vertex(t.start)}
	for _, h := range t.hops {
		right := vertex(h.node)
		walk = append(walk, add(b.newEdge(h, walk[len(walk)-1], right)), right)
	}
	return walk
}

func (b *binder) updating(record *syntax.Expr) *plan.Update {
	b.Slot("") // so that each counts towards the statement's size
	target := b.require(b.Expr(record), functions.Entity, record.First, "SET, like REMOVE,")
	return &plan.Update{From: b.from(), Record: target, NullRemoves: true}
}

// assign changes one property or, without a name, those that a map has. bind gives the value, or is nil to remove it.
func (b *binder) assign(record *syntax.Expr, change plan.Assignment, bind func() *plan.Expr) {
	node, from := b.updating(record), len(b.accesses)
	if bind != nil {
		change.Value = bind()
	}
	if change.Name == "" {
		b.noteProperty(change.Value, "", false)
	}
	if create, ok := b.rows.(*plan.Create); ok && change.Value != nil && b.isData(change.Value) {
		if record := &create.Records[len(create.Records)-1]; node.Record.Reads(record.Slot) { // it is then written once
			record.Properties = append(record.Properties, change)
			b.note(access{what: existence, write: true, of: node.Record, typ: b.typeOf(node.Record), labels: record.Types, creates: record.Properties})
			return
		}
	}
	// Changes to one record are one write, unless the later reads what the earlier may have set.
	last, ok := b.rows.(*plan.Update)
	if ok && last.Record.Same(node.Record) && len(last.Properties) > 0 && !b.mayRead(b.accesses[from:], last.Properties) {
		node = last
	} else {
		b.step++
		for i := range b.accesses[from:] {
			b.accesses[from+i].step = b.step
		}
	}
	node.Blind = (node.Blind || node != last) && (change.Value == nil || b.isData(change.Value))
	node.Properties, b.rows = append(node.Properties, change), node
	b.noteProperty(node.Record, change.Name, true)
}

func (b *binder) mayRead(reads []access, written []plan.Assignment) bool {
	return slices.ContainsFunc(reads, func(read access) bool {
		return read.what == everything || read.what == property && !b.isData(read.of) &&
			slices.ContainsFunc(written, func(w plan.Assignment) bool { return sameProperty(read.name, w.Name) })
	})
}

func (b *binder) relabel(target *syntax.Expr, l *labels, removing bool) {
	node := b.updating(target.Args[0])
	names, list := b.givenLabels(l)
	if list = concatenated(list, plan.Constant(value.OfStrings(names))); removing {
		node.RemoveLabels = list
	} else {
		node.AddLabels = list
	}
	b.rows, b.step = node, b.step+1
	b.note(access{what: everything, labels: names, write: true})
}

func (b *binder) dynamicProperty(target *syntax.Expr, bind func() *plan.Expr) {
	b.assign(target.Args[0], plan.Assignment{}, func() *plan.Expr {
		return b.Invoke(target, functions.Entry, b.Expr(target.Args[1]), bind())
	})
}

func (b *binder) set(c *change) {
	given := func() *plan.Expr { return b.Expr(c.Value.Expr) }
	switch l, isLabels := c.Target.Query.(*labels); {
	case isLabels && c.Value == nil:
		b.relabel(c.Target.Expr, l, false)
	case c.Target.Form == syntax.Property && c.Operator == "=":
		b.assign(c.Target.Args[0], plan.Assignment{Name: c.Target.Name}, given)
	case c.Target.Form == syntax.Index && c.Operator == "=":
		b.dynamicProperty(c.Target.Expr, given)
	case c.Target.Form == syntax.Name && c.Value != nil:
		b.assign(c.Target.Expr, plan.Assignment{Replace: c.Operator == "="}, given)
	default:
		code.UnexpectedSyntax.RaiseAt(c.Target.First, "SET takes n.property = value, n = map, n += map or n:Label")
	}
}

func (b *binder) remove(target *syntax.Expr) {
	switch l, isLabels := target.Query.(*labels); {
	case isLabels:
		b.relabel(target, l, true)
	case target.Form == syntax.Property:
		b.assign(target.Args[0], plan.Assignment{Name: target.Name}, nil)
	case target.Form == syntax.Index:
		b.dynamicProperty(target, func() *plan.Expr { return plan.Constant(value.Nil) })
	default:
		code.UnexpectedSyntax.RaiseAt(target.First, "REMOVE takes a property or labels")
	}
}

func (b *binder) delete(targets []*expr, detach bool) {
	node := &plan.Delete{From: b.from(), Detach: detach}
	for _, e := range targets {
		if _, isLabels := e.Query.(*labels); isLabels {
			code.InvalidDelete.RaiseAt(e.First, "DELETE takes nodes, relationships and paths; a label is taken away with REMOVE")
		}
		node.Records = append(node.Records, b.require(b.Expr(e.Expr), functions.Entity|functions.Path|functions.List, e.First, "DELETE"))
	}
	b.rows, b.deletes = node, true
	b.note(access{what: everything, write: true})
}

// foreach is two loops, so that the clauses run for one item at a time where that makes a difference.
func (b *binder) foreach(f *foreach) {
	for _, c := range f.Clauses {
		if c.Create == nil && c.Merge == nil && c.Set == nil && c.Remove == nil && c.Delete == nil && c.Foreach == nil {
			code.InvalidClauseComposition.RaiseAt(c.Pos.Line, "FOREACH takes only clauses that write; use CALL { … } for others")
		}
	}
	b.apply(plan.Once, func() {
		b.within(nil, func() {
			list := b.Expr(f.List.Expr)
			item := plan.Item{Slot: b.itemSlot(f.Variable.Text, list), Expr: list}
			b.rows, b.variables[f.Variable.Text] = &plan.Unwind{Item: item}, plan.Ref(item.Slot)
			b.apply(plan.Once, func() { b.clauses(f.Clauses, true) })
		})
	})
}
