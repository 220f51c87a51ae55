package cypher

import (
	"arcadedb/core/fault"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

func (b *binder) write(c *clause) {
	for _, path := range c.Create {
		b.create(path)
	}
	for _, change := range c.Set {
		b.set(change)
	}
	for _, target := range c.Remove {
		switch target.Form {
		case syntax.Property:
			b.update(target.Args[0], func(u *plan.Update) { u.Properties = []plan.Assignment{{Name: target.Name}} })
		case syntax.Labels:
			b.update(target.Args[0], func(u *plan.Update) { u.RemoveLabels = target.Keys })
		default:
			fault.RaiseAt(target.First, fault.Syntax, "REMOVE takes a property or labels")
		}
	}
	if c.Delete != nil {
		node := &plan.Delete{From: b.from(), Detach: c.Detach}
		for _, e := range c.Delete {
			node.Records = append(node.Records, b.Expr(e.Expr))
		}
		b.rows = node
	}
}

// add makes a record part of the Create that ends the plan, so that a long script of them is one step.
func (b *binder) add(record plan.NewRecord) {
	node, ok := b.rows.(*plan.Create)
	if !ok {
		node = &plan.Create{From: b.from()}
	}
	record.Labels = true
	node.Records, b.rows = append(node.Records, record), node
}

func (b *binder) create(p *path) {
	vertex := func(n *node) plan.Slot {
		if slot := b.known(n.Variable); slot != 0 && n.Labels == nil && n.Properties == nil && len(p.Hops) > 0 {
			return slot
		}
		record := plan.NewRecord{Types: syntax.Texts(n.Labels), At: n.Pos.Line, Properties: b.assignments(n.Properties)}
		record.Slot = b.declare(n.Variable)
		b.add(record)
		return record.Slot
	}
	left := vertex(p.Start)
	for _, h := range p.Hops {
		if len(h.Types) != 1 || h.direction() == functions.Both || h.Repeated {
			fault.RaiseAt(h.Pos.Line, fault.Query, "a relationship to create needs exactly one type, a direction, and no length")
		}
		right := vertex(h.Node)
		record := plan.NewRecord{Types: syntax.Texts(h.Types), At: h.Types[0].At, Properties: b.assignments(h.Properties)}
		if record.Source, record.Target = plan.Ref(left), plan.Ref(right); h.Left {
			record.Source, record.Target = record.Target, record.Source
		}
		record.Slot, left = b.declare(h.Variable), right
		b.add(record)
	}
}

func (b *binder) update(record *syntax.Expr, describe func(*plan.Update)) {
	b.Slot("") // so that each counts towards the statement's size
	node := &plan.Update{From: b.from(), Record: b.Expr(record), NullRemoves: true}
	describe(node)
	// Changes to one record are one write, unless the later reads what the earlier may have set.
	last, ok := b.rows.(*plan.Update)
	if ok && last.Record.Same(node.Record) && len(last.Properties) > 0 && len(node.Properties) == 1 && !readsRecords(node.Properties[0].Value) {
		last.Properties = append(last.Properties, node.Properties...)
	} else {
		b.rows = node
	}
}

func readsRecords(e *plan.Expr) bool {
	return e != nil && e.Any(func(part *plan.Expr) bool { return part.Op == plan.Column || part.Op == plan.Subquery })
}

func (b *binder) set(c *change) {
	switch target := c.Target; {
	case target.Form == syntax.Labels && c.Value == nil:
		b.update(target.Args[0], func(u *plan.Update) { u.AddLabels = target.Keys })
	case target.Form == syntax.Property && c.Operator == "=":
		b.update(target.Args[0], func(u *plan.Update) {
			u.Properties = []plan.Assignment{{Name: target.Name, Value: b.Expr(c.Value.Expr)}}
		})
	case target.Form == syntax.Name && c.Value != nil:
		b.update(target.Expr, func(u *plan.Update) {
			u.Properties = []plan.Assignment{{Value: b.Expr(c.Value.Expr), Replace: c.Operator == "="}}
		})
	default:
		fault.RaiseAt(target.First, fault.Syntax, "SET takes n.property = value, n = map, n += map or n:Label")
	}
}
