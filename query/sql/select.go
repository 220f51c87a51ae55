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

// query binds a statement that only reads, in b.scope.
func (b *binder) query(q *query) (plan.Node, plan.Output) {
	switch {
	case q.Match != nil:
		return b.match(q.Match)
	case q.Traverse != nil:
		return b.traverse(q.Traverse)
	case q.Search != nil:
		return b.findReferences(q.Search)
	}
	s := q.Select
	early := letsOfTarget(s)
	rows := b.lets(nil, s.Lets[:early])
	if s.From != nil {
		rows = b.target(rows, s.From)
	} else if len(s.Columns.Items) == 0 {
		fault.RaiseAt(s.Columns.Pos.Line, fault.Syntax, "SELECT needs something to select, or FROM")
	}
	return b.selected(b.searchingWhere(b.lets(rows, s.Lets[early:]), s.Where), &s.Columns, s.Shape)
}

// letsOfTarget returns how many LETs come before the target, which reads the last of them.
func letsOfTarget(s *selection) (n int) {
	if s.From != nil && s.From.Records != nil {
		s.From.Records.Walk(func(part *syntax.Expr) {
			n = max(n, 1+slices.IndexFunc(s.Lets, func(l *let) bool { return part.Form == syntax.Variable && strings.TrimPrefix(l.Name, "$") == part.Name }))
		})
	}
	return n
}

func (b *binder) lets(rows plan.Node, lets []*let) plan.Node {
	for _, let := range lets {
		if let.Query != nil {
			let.Value = &expr{&syntax.Expr{Form: syntax.Subquery, Query: let.Query}}
		}
		var slot plan.Slot
		rows, slot = b.project(rows, let.Name, b.Expr(let.Value.Expr))
		b.scope.define(let.Name, slot)
	}
	return rows
}

// target binds what a statement reads, and makes its rows the scope's. Only a list of records reads the given rows.
func (b *binder) target(rows plan.Node, t *target) plan.Node {
	row := plan.Output{}
	switch {
	case t.Prefixed != nil:
		rows, row = b.prefixedTarget(t.Prefixed)
	case t.Query != nil:
		outer := b.scope
		b.scope = &scope{outer: outer.outer}
		rows, row = b.query(t.Query)
		if s := t.Query.Select; t.Query.Traverse != nil || s != nil && s.Columns.Items == nil && !s.Columns.Distinct && merged(s.Shape).Groups == nil {
			for _, variable := range slices.Concat(traversalVariables, scoreVariables) {
				outer.define(variable, b.scope.variables[variable])
			}
		}
		b.scope = outer
	case t.Call != nil:
		rows, row = b.tableCall(rows, t.Call)
	case t.Type != nil:
		rows, row = b.scan(&plan.Scan{Type: t.Type.Text, At: t.Type.At})
	default:
		rows, row.Element = b.unwind(rows, "record", b.Invoke(t.Records.Expr, sourceRecords, b.Expr(t.Records.Expr)), false)
	}
	b.scope.row = row
	if alias := cmp.Or(t.Alias, (*name)(t.Bare)); alias != nil {
		b.scope.alias = alias.Text
	}
	return rows
}

func (b *binder) scan(scan *plan.Scan) (plan.Node, plan.Output) {
	scan.Slot, b.read = b.Slot(scan.Type+scan.Bucket), append(b.read, scan.Type)
	return scan, plan.Output{Element: scan.Slot, Type: scan.Type}
}

func (b *binder) prefixedTarget(t *prefixed) (plan.Node, plan.Output) {
	first := &t.names[0]
	switch b.pinNames(t); t.kind {
	case "SCHEMA":
		return b.schemaTarget(first)
	case "TYPE":
		return b.scan(&plan.Scan{Type: first.Text, At: first.At})
	case "BUCKET":
		rows, row := b.scan(&plan.Scan{Bucket: first.Text, At: first.At})
		if len(t.names) == 1 {
			return rows, row
		}
		all := &plan.Union{Branches: []plan.Node{rows}}
		for _, n := range t.names[1:] {
			all.Branches = append(all.Branches, &plan.Scan{Slot: row.Element, Bucket: n.Text, At: n.At})
		}
		return all, row
	}
	return b.indexTarget(t.kind, first)
}

func (b *binder) pinNames(t *prefixed) {
	const colonAndName = 2
	b.PinTokens(t.names[0].At, t.names[len(t.names)-1].At+colonAndName)
}

func (b *binder) where(rows plan.Node, condition *expr) plan.Node {
	if condition == nil {
		return rows
	}
	return filtered(rows, plan.Conjuncts(b.Expr(condition.Expr))...)
}

// merged returns the clauses as one.
func merged(shapes []shape) (all shape) {
	for _, s := range shapes {
		if s.Groups != nil && all.Groups != nil || s.Order != nil && all.Order != nil || s.Skip != nil && all.Skip != nil ||
			s.Limit != nil && all.Limit != nil || s.Having != nil && all.Having != nil {
			fault.RaiseAt(s.Pos.Line, fault.Syntax, "this clause is given twice")
		}
		all.Groups, all.Order, all.Having = append(all.Groups, s.Groups...), append(all.Order, s.Order...), cmp.Or(all.Having, s.Having)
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
	if shape.Having != nil {
		p.Having = b.Selected(shape.Having.Expr)
	}
	if expanded != nil || len(shape.Unwind) > 0 {
		rows = b.finishProjection(rows, p, hidden)
		if expanded != nil {
			row := plan.Output{}
			rows, row.Element = b.unwind(rows, "value", plan.Invoke(functions.Followed, plan.Ref(b.scope.row.Columns[0].Slot)), false)
			if alias := cmp.Or(c.Items[0].Alias, (*name)(c.Items[0].Bare)); alias != nil {
				rows, row.Element = b.project(rows, alias.Text, plan.Invoke(namedValue, plan.Ref(row.Element), text(alias.Text)))
			}
			b.scope.row = row
		}
		rows = b.unwindColumns(rows, shape.Unwind)
		p = &bind.Projection{Distinct: c.Distinct && expanded != nil, At: p.At}
		p.Columns, hidden = b.columns(nil)
	}
	for _, key := range shape.Order {
		p.Order = append(p.Order, b.sortKeys(key)...)
	}
	p.Skip, p.Limit = b.optional(shape.Skip), b.optional(shape.Limit)
	return b.finishProjection(rows, p, hidden), b.scope.row
}

// sortKeys binds a key, in which null is the least value. One whose direction is a parameter becomes two, of which
// one is null in every row.
func (b *binder) sortKeys(key *sortKey) []plan.SortKey {
	sorted := b.Selected(key.Value.Expr)
	if key.Direction == nil {
		return []plan.SortKey{{Expr: sorted, Descending: key.Descending, NullsLast: key.Descending}}
	}
	up, null := b.Invoke(key.Direction.Expr, isAscending, b.Expr(key.Direction.Expr)), plan.Constant(value.Nil)
	return []plan.SortKey{{Expr: choice(up, sorted, null)}, {Expr: choice(up, null, sorted), Descending: true, NullsLast: true}}
}

var isAscending = functions.NullAware("ascending", 1, 1, func(args []value.Value) value.Value {
	switch word := strings.ToUpper(args[0].String()); word {
	case "ASC", "TRUE", "DESC", "FALSE":
		return value.OfBool(word == "ASC" || word == "TRUE")
	}
	functions.Mismatch("'ASC', 'DESC', true or false as the direction of an order", args[0])
	return value.Nil
})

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
		switch item.Alias = cmp.Or(item.Alias, (*name)(item.Bare)); {
		case item.All && item.Nested != nil:
			add(elementColumn, b.nested(b.scope.current(), item.Nested))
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
		case item.Value.Form == syntax.Name && len(items) == 1 && (strings.EqualFold(item.Value.Name, "@this") || item.Alias == nil && b.isTarget(item.Value.Name)):
			add(elementColumn, b.scope.current())
		case item.Alias != nil:
			add(item.Alias.Text, b.Selected(item.Value.Expr))
		default:
			add(b.columnName(item.Value.Expr), b.Selected(item.Value.Expr))
		}
	}
	return slices.DeleteFunc(selected, func(c bind.Column) bool { return slices.Contains(hidden, c.Name) }), hidden
}

func (b *binder) columnName(e *syntax.Expr) string {
	if e.Form == syntax.Extension && e.Name == "" {
		e = e.Args[0]
	}
	if b.Pin(e); e.Form == syntax.Name {
		return e.Name
	} else if e.Form == syntax.Constant && e.Value.IsNull() {
		return "NULL"
	}
	spelled := b.Source.Spaced(e)
	if alias, rest, found := strings.Cut(spelled, "."); found && b.isTarget(alias) {
		return rest
	}
	return spelled
}

// isTarget reports whether a name is the alias of the query's target.
func (b *binder) isTarget(name string) bool { return name != "" && name == b.scope.alias }

// finishProjection plans a projection and makes its rows the scope's.
func (b *binder) finishProjection(rows plan.Node, p *bind.Projection, hidden []string) plan.Node {
	rows, columns := b.Project(rows, p)
	row := plan.Output{Hidden: hidden}
	for _, c := range columns {
		if c.Name == elementColumn {
			if row.Element = c.Slot; c.Slot == b.scope.row.Element && hidden == nil {
				row.Type = b.scope.row.Type
			}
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
