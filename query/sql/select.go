package sql

import (
	"cmp"
	"slices"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/query/bind"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

// query binds a SELECT or MATCH in b.scope.
func (b *binder) query(q *query) (plan.Node, plan.Output) {
	if q.Match != nil {
		return b.match(q.Match)
	}
	s := q.Select
	var rows plan.Node
	if s.From != nil {
		rows = b.target(s.From)
	} else if len(s.Columns.Items) == 0 {
		fault.RaiseAt(s.Columns.Pos.Line, fault.Syntax, "SELECT needs something to select, or FROM")
	}
	b.scope.variables = map[string]plan.Slot{}
	for _, let := range s.Lets {
		rows, b.scope.variables[strings.TrimPrefix(let.Name, "$")] = b.project(rows, let.Name, b.Expr(let.Value.Expr))
	}
	return b.selected(b.where(rows, s.Where), &s.Columns, s.Shape)
}

// target binds what a statement reads, and makes its rows the scope's.
func (b *binder) target(t *target) (rows plan.Node) {
	row := plan.Output{}
	switch {
	case t.Schema != nil:
		rows, row = b.schemaTarget(t.Schema)
	case t.Query != nil:
		outer := b.scope
		b.scope = &scope{outer: outer.outer}
		rows, row = b.query(t.Query)
		b.scope = outer
	case t.Type != nil:
		row.Element = b.Slot(t.Type.Text)
		rows = &plan.Scan{Slot: row.Element, Type: t.Type.Text, At: t.Type.At}
	default:
		rows, row.Element = b.unwind(nil, "record", b.Invoke(t.Records.Expr, functions.Records, b.Expr(t.Records.Expr)), false)
	}
	b.scope.row = row
	return rows
}

func (b *binder) where(rows plan.Node, condition *expr) plan.Node {
	if condition == nil {
		return rows
	}
	return &plan.Filter{From: plan.From{Node: rows}, Conditions: plan.Conjuncts(b.Expr(condition.Expr))}
}

// merged returns the clauses as one.
func merged(shapes []shape) (all shape) {
	for _, s := range shapes {
		if s.Groups != nil && all.Groups != nil || s.Order != nil && all.Order != nil || s.Skip != nil && all.Skip != nil ||
			s.Limit != nil && all.Limit != nil {
			fault.RaiseAt(s.Pos.Line, fault.Syntax, "this clause is given twice")
		}
		all.Groups, all.Order = append(all.Groups, s.Groups...), append(all.Order, s.Order...)
		all.Unwind, all.Skip, all.Limit = append(all.Unwind, s.Unwind...), cmp.Or(all.Skip, s.Skip), cmp.Or(all.Limit, s.Limit)
	}
	return all
}

// While a row goes through a projection, its element is carried as a column with this name.
const elementColumn = "\x00element"

// selected binds a projection and the clauses that shape it. expand() and UNWIND come between grouping and order.
func (b *binder) selected(rows plan.Node, c *columns, shapes []shape) (plan.Node, plan.Output) {
	shape := merged(shapes)
	p := &bind.Projection{Distinct: c.Distinct, At: c.Pos.Line}
	expanded := expandedBy(c)
	var hidden []string
	if expanded != nil {
		p.Columns, p.Distinct = []bind.Column{{Name: "value", Expr: b.Selected(expanded)}}, false
	} else {
		p.Columns, hidden = b.columns(c.Items)
	}
	b.scope.aliases = p.Columns
	for _, key := range shape.Groups {
		p.Groups = append(p.Groups, b.Selected(key.Expr))
	}
	if expanded != nil || len(shape.Unwind) > 0 {
		rows = b.finishProjection(rows, p, hidden)
		if expanded != nil {
			row := plan.Output{}
			rows, row.Element = b.unwind(rows, "value", plan.Invoke(functions.Followed, plan.Ref(b.scope.row.Columns[0].Slot)), false)
			b.scope.row = row
		}
		rows = b.unwindColumns(rows, shape.Unwind)
		p = &bind.Projection{Distinct: c.Distinct && expanded != nil, At: p.At}
		p.Columns, hidden = b.columns(nil)
	}
	for _, key := range shape.Order {
		// Null is the least value in SQL.
		p.Order = append(p.Order, plan.SortKey{Expr: b.Selected(key.Value.Expr), Descending: key.Descending, NullsLast: key.Descending})
	}
	p.Skip, p.Limit = b.optional(shape.Skip), b.optional(shape.Limit)
	return b.finishProjection(rows, p, hidden), b.scope.row
}

func (b *binder) optional(e *expr) *plan.Expr {
	if e == nil {
		return nil
	}
	return b.Expr(e.Expr)
}

func expandedBy(c *columns) *syntax.Expr {
	if len(c.Items) == 1 && c.Items[0].Value != nil {
		if e := c.Items[0].Value; e.Form == syntax.Call && strings.EqualFold(e.Name, "expand") && len(e.Args) == 1 {
			return e.Args[0]
		}
	}
	return nil
}

// columns binds a list of things to select. None is the same as *.
func (b *binder) columns(items []*column) (selected []bind.Column, hidden []string) {
	add := func(name string, e *plan.Expr) {
		selected = append(slices.DeleteFunc(selected, func(c bind.Column) bool { return c.Name == name }), bind.Column{Name: name, Expr: e})
	}
	bind.CheckColumns(len(items), 0)
	row := b.scope.row
	if !slices.ContainsFunc(items, func(item *column) bool { return item.Hidden == nil }) {
		items = append([]*column{{All: true}}, items...)
	}
	for _, item := range items {
		switch {
		case item.All:
			hidden = append(hidden, row.Hidden...)
			if row.Element != 0 {
				add(elementColumn, plan.Ref(row.Element))
			}
			if row.Element != 0 && len(items) > 1 && row.Columns == nil {
				add("@rid", plan.Invoke(functions.Identity, plan.Ref(row.Element)))
				add("@type", plan.Invoke(functions.TypeName, plan.Ref(row.Element)))
			}
			for _, c := range row.Columns {
				add(c.Name, plan.Ref(c.Slot))
			}
		case item.Hidden != nil:
			hidden = append(hidden, item.Hidden.Text)
		case item.Alias != nil:
			add(item.Alias.Text, b.Selected(item.Value.Expr))
		case item.Value.Form == syntax.Name && strings.EqualFold(item.Value.Name, "@this") && len(items) == 1:
			add(elementColumn, b.scope.current())
		case item.Value.Form == syntax.Name:
			add(item.Value.Name, b.Selected(item.Value.Expr))
		default:
			add(b.Source.Spaced(item.Value.Expr), b.Selected(item.Value.Expr))
		}
	}
	return slices.DeleteFunc(selected, func(c bind.Column) bool { return slices.Contains(hidden, c.Name) }), hidden
}

// finishProjection plans a projection and makes its rows the scope's.
func (b *binder) finishProjection(rows plan.Node, p *bind.Projection, hidden []string) plan.Node {
	rows, columns := b.Project(rows, p)
	row := plan.Output{Hidden: hidden}
	for _, c := range columns {
		if c.Name == elementColumn {
			row.Element = c.Slot
		} else {
			row.Columns = append(row.Columns, c)
		}
	}
	b.scope.row, b.scope.aliases = row, nil
	return rows
}

func (b *binder) unwindColumns(rows plan.Node, names []name) plan.Node {
	for _, n := range names {
		var slot plan.Slot
		rows, slot = b.unwind(rows, n.Text, b.name(&syntax.Expr{Name: n.Text, At: n.At}), true)
		row := &b.scope.row
		if at := slices.IndexFunc(row.Columns, func(c plan.OutputColumn) bool { return c.Name == n.Text }); at >= 0 {
			row.Columns[at].Slot = slot
		} else {
			row.Columns = append(row.Columns, plan.OutputColumn{Name: n.Text, Slot: slot})
		}
	}
	return rows
}
