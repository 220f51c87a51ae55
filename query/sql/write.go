package sql

import (
	"cmp"
	"slices"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/bind"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

func (b *binder) create(c *creation) (plan.Node, plan.Output) {
	switch {
	case c.Vertex != nil:
		return b.insert(nil, c.Vertex, plan.NewRecord{VertexOnly: true})
	}
	e := c.Edge
	rows, source := b.unwind(nil, "from", b.Invoke(e.From.Expr, functions.EdgeEnds, b.Expr(e.From.Expr)), false)
	rows, target := b.unwind(rows, "to", b.Invoke(e.To.Expr, functions.EdgeEnds, b.Expr(e.To.Expr)), false)
	return b.insert(rows, &insert{Type: e.Type, Content: e.Content}, plan.NewRecord{Source: plan.Ref(source), Target: plan.Ref(target)})
}

func (b *binder) insert(rows plan.Node, in *insert, record plan.NewRecord) (plan.Node, plan.Output) {
	record.Slot, record.Types, record.At = b.Slot(in.Type.Text), []string{in.Type.Text}, in.Type.At
	rows, record.Properties = b.content(rows, &in.Content)
	rows = &plan.Create{From: plan.From{Node: rows}, Records: []plan.NewRecord{record}}
	b.scope.row = plan.Output{Element: record.Slot}
	return b.selected(rows, &columns{Items: in.Return}, nil)
}

// content returns a row for each record to make, and its properties.
func (b *binder) content(rows plan.Node, c *content) (plan.Node, []plan.Assignment) {
	var maps *plan.Expr
	switch {
	case c.Map != nil:
		maps = b.Expr(c.Map.Expr)
	case c.From != nil && rows == nil:
		rows, row := b.query(c.From)
		return rows, []plan.Assignment{{Value: rowValue(row)}}
	case c.From != nil:
		fault.RaiseAt(c.Pos.Line, fault.Syntax, "an edge takes its properties from SET or CONTENT")
	case len(c.Tuples) > 0:
		maps = plan.Invoke(functions.MakeList)
		for _, t := range c.Tuples {
			if len(t.Values) != len(c.Names) {
				fault.RaiseAt(t.Values[0].First, fault.Query, "%d values are given for %d properties", len(t.Values), len(c.Names))
			}
			entries := plan.Invoke(functions.MakeMap)
			for i, v := range t.Values {
				entries.Args = append(entries.Args, plan.Constant(value.OfString(propertyName(c.Names[i]))), b.Expr(v.Expr))
			}
			maps.Args = append(maps.Args, entries)
		}
		if len(c.Tuples) == 1 { // the usual case needs no map
			properties := make([]plan.Assignment, len(c.Names))
			for i, n := range c.Names {
				properties[i] = plan.Assignment{Name: propertyName(n), Value: maps.Args[0].Args[2*i+1]}
			}
			return rows, properties
		}
	default:
		return b.assignments(rows, c.Sets)
	}
	rows, item := b.unwind(rows, "content", maps, false)
	return rows, []plan.Assignment{{Value: plan.Ref(item)}}
}

func propertyName(n name) string {
	if n.Text == "" || functions.Attributes[strings.ToLower(n.Text)] != nil {
		fault.RaiseAt(n.At, fault.Query, "%q cannot be set", n.Text)
	}
	return n.Text
}

// assignments binds a SET. Each value sees those assigned before it, which for that are computed in rows.
func (b *binder) assignments(rows plan.Node, sets []*assignment) (_ plan.Node, properties []plan.Assignment) {
	lastReader := map[string]int{}
	for i, set := range sets {
		set.Value.Walk(func(part *syntax.Expr) {
			if part.Form == syntax.Name {
				lastReader[part.Name] = i
			}
		})
		if set.Operator != "=" {
			lastReader[set.Name.Text] = i
		}
	}
	for i, set := range sets {
		b.refuseEmbedded(set.Value.Expr)
		assigned := b.Expr(set.Value.Expr)
		if operator := strings.TrimSuffix(set.Operator, "="); operator != "" {
			assigned = b.Operator(set.Value.Expr, operator, b.name(&syntax.Expr{Name: set.Name.Text, At: set.Name.At}), assigned)
		}
		if lastReader[set.Name.Text] > i {
			var slot plan.Slot
			rows, slot = b.project(rows, set.Name.Text, assigned)
			assigned = plan.Ref(slot)
			b.scope.aliases = slices.Insert(b.scope.aliases, 0, bind.Column{Name: set.Name.Text, Expr: assigned})
		}
		properties = append(properties, plan.Assignment{Name: propertyName(set.Name), Value: assigned})
	}
	b.scope.aliases = nil
	return rows, properties
}

// refuseEmbedded keeps a typed document from being stored as a plain map, with none of its type's rules applied.
func (b *binder) refuseEmbedded(e *syntax.Expr) {
	for i := 0; e.Form == syntax.Map && i < len(e.Args); i += 2 {
		if b.Constant(e.Args[i]).String() == "@type" {
			fault.RaiseAt(e.Args[i].At, fault.Unsupported, "embedded documents with a @type are not supported; store a plain map")
		}
	}
}

// chosen binds the records that an UPDATE or DELETE applies to.
func (b *binder) chosen(t *target, where, limit *expr) plan.Node {
	rows := b.where(b.target(t), where)
	if limit != nil {
		rows = bind.Window(rows, nil, b.Expr(limit.Expr), limit.First)
	}
	return rows
}

func (b *binder) update(u *update) (plan.Node, plan.Output) {
	if u.Before != nil {
		fault.RaiseAt(u.Before.At, fault.Unsupported, "RETURN BEFORE is not supported")
	}
	node := &plan.Update{From: plan.From{Node: b.chosen(u.Target, u.Where, u.Limit)}, Record: b.scope.current()}
	for _, c := range u.Changes {
		rows, assigned := b.assignments(node.Node, c.Sets)
		node.Node, node.Properties = rows, append(node.Properties, assigned...)
		for _, removed := range c.Removes {
			node.Properties = append(node.Properties, plan.Assignment{Name: propertyName(removed)})
		}
		if entries := cmp.Or(c.Merge, c.Content); entries != nil {
			node.Properties = append(node.Properties, plan.Assignment{Value: b.Expr(entries.Expr), Replace: c.Content != nil})
		}
	}
	if u.After {
		return b.selected(node, &columns{Items: u.Return}, nil)
	}
	return b.counted(node)
}

func (b *binder) delete(d *deletion) (plan.Node, plan.Output) {
	rows := b.chosen(d.Target, d.Where, d.Limit)
	return b.counted(&plan.Delete{From: plan.From{Node: rows}, Records: []*plan.Expr{b.scope.current()}, Detach: true})
}

func (b *binder) counted(rows plan.Node) (plan.Node, plan.Output) {
	count := plan.Item{Slot: b.Slot("count"), Expr: &plan.Expr{Op: plan.Reduce, Aggregate: functions.Count}}
	return &plan.Aggregation{From: plan.From{Node: rows}, Aggregates: []plan.Item{count}},
		plan.Output{Columns: []plan.OutputColumn{{Name: "count", Slot: count.Slot}}}
}
