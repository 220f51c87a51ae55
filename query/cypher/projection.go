package cypher

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"arcadedb/core/value"
	"arcadedb/query/bind"
	"arcadedb/query/code"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

func (b *binder) returned(p *projection) []plan.OutputColumn {
	if where := cmp.Or(p.Before, p.After); where != nil {
		code.UnexpectedSyntax.RaiseAt(where.First, "RETURN takes no WHERE; filter with WITH … WHERE before it")
	}
	columns, _ := b.project(p)
	if len(columns) == 0 {
		code.NoVariablesInScope.RaiseAt(p.Pos.Line, "RETURN * has no variables to return")
	}
	return columns
}

func (b *binder) with(p *projection) {
	if p.Before != nil && (p.Order != nil || p.Skip != nil || p.Limit != nil || p.After != nil) {
		b.with(&projection{Pos: p.Pos, Distinct: p.Distinct, All: p.All, More: p.More, Columns: p.Columns, After: p.Before})
		p = &projection{Pos: p.Pos, All: true, Order: p.Order, Skip: p.Skip, Limit: p.Limit, After: p.After}
	}
	before := maps.Clone(b.variables)
	_, grouped := b.project(p)
	after := b.variables
	// Its WHERE also sees what went in: the variables or, past a grouping, the columns as they were written.
	if !grouped {
		maps.Copy(before, after)
		b.variables = before
	}
	b.grouped = map[string]*plan.Expr{}
	for _, c := range slices.Concat(p.More, p.Columns) {
		if c.Alias == nil && c.Value.Form != syntax.Name {
			code.NoExpressionAlias.RaiseAt(c.Value.First, "an expression in WITH needs a name: add AS")
		} else if grouped && c.Alias != nil {
			b.grouped[b.Source.Written(c.Value.Expr)] = after[c.Alias.Text]
		}
	}
	b.filter(cmp.Or(p.Before, p.After))
	b.variables, b.grouped = after, nil
}

// pages reports whether a clause is an ORDER BY, SKIP or LIMIT of its own.
func (c *clause) pages() bool { return c.Order != nil || c.Skip != nil || c.Limit != nil }

// absorbs makes the SKIP or LIMIT that follows such a clause part of it, so that a sort keeps only the rows it needs.
func (c *clause) absorbs(next *clause) bool {
	if c.Limit != nil || next.Limit == nil && (next.Skip == nil || c.Skip != nil) {
		return false
	}
	c.Skip, c.Limit = cmp.Or(c.Skip, next.Skip), next.Limit
	return true
}

// project binds all but a projection's WHERE. grouped reports whether its rows are other than its input's.
func (b *binder) project(p *projection) (_ []plan.OutputColumn, grouped bool) {
	bind.CheckColumns(len(p.More)+len(p.Columns), p.Pos.Line)
	b.wholeRows = b.groupsByRow(p)
	bound := &bind.Projection{Columns: b.columns(p), Distinct: p.Distinct, GroupByRest: true, At: p.Pos.Line}
	aggregated := slices.ContainsFunc(bound.Columns, func(c bind.Column) bool { return c.Expr.Aggregates() })
	b.variables = maps.Clone(b.variables)
	for _, c := range bound.Columns {
		b.variables[c.Name] = c.Expr
	}
	for _, key := range p.Order {
		sorted := b.Selected(key.Value.Expr)
		checkSortAggregates(sorted, bound.Columns, aggregated, key.Value.First)
		if sorted.Op != plan.Property && b.typeOf(sorted) == functions.Any && b.mayMixRecords(sorted) {
			sorted = plan.Invoke(functions.NodesFirst, sorted)
		}
		// Null is the greatest value in Cypher.
		bound.Order = append(bound.Order, plan.SortKey{Expr: sorted, Descending: key.Descending, NullsLast: !key.Descending})
	}
	bound.Skip, bound.Limit, b.wholeRows = b.rowCount(p.Skip), b.rowCount(p.Limit), false
	if grouped = aggregated || p.Distinct; grouped {
		b.load = nil
	}
	return b.projectColumns(bound), grouped
}

// mayMixRecords is true of the items of a list, which alone can be both nodes and relationships.
func (b *binder) mayMixRecords(e *plan.Expr) bool {
	info := b.slots[e.Slot]
	return e.Op == plan.Column && info != nil && info.derived != nil && info.derived.Op != plan.Property && !info.derived.Aggregates()
}

// projectColumns plans a projection, whose columns become the variables.
func (b *binder) projectColumns(p *bind.Projection) (columns []plan.OutputColumn) {
	infos := make([]*slotInfo, len(p.Columns))
	for i, c := range p.Columns {
		infos[i] = b.infoOf(c.Expr)
	}
	b.rows, columns = b.Project(b.rows, p)
	b.variables = map[string]*plan.Expr{}
	maps.Copy(b.variables, b.imported)
	for i, c := range columns {
		if b.variables[c.Name] = plan.Ref(c.Slot); b.slots[c.Slot] == nil {
			b.slots[c.Slot] = infos[i]
		}
	}
	return columns
}

func (b *binder) columns(p *projection) (columns []bind.Column) {
	listed := slices.Concat(p.More, p.Columns)
	for _, variable := range slices.Sorted(maps.Keys(b.variables)) {
		replaced := slices.ContainsFunc(listed, func(c *column) bool { return b.nameOf(c) == variable })
		if p.All && !replaced && b.imported[variable] != b.variables[variable] {
			columns = append(columns, bind.Column{Name: variable, Expr: b.variables[variable]})
		}
	}
	taken := map[string]bool{}
	for _, c := range listed {
		if taken[b.nameOf(c)] {
			code.ColumnNameConflict.RaiseAt(c.Value.First, "two columns are named %s", b.nameOf(c))
		}
		refuseBarePattern(c.Value.Expr)
		taken[b.nameOf(c)], columns = true, append(columns, bind.Column{Name: b.nameOf(c), Expr: b.Selected(c.Value.Expr)})
	}
	return columns
}

func (b *binder) nameOf(c *column) string {
	switch {
	case c.Alias != nil:
		return c.Alias.Text
	case c.Value.Form == syntax.Name:
		return c.Value.Name
	}
	return b.Source.Written(c.Value.Expr)
}

// groupsByRow reports whether a projection may group by the whole row of a file, and so leave its cells behind.
func (b *binder) groupsByRow(p *projection) bool {
	hasRow, groups := p.All, p.Distinct
	for _, c := range slices.Concat(p.More, p.Columns) {
		if e := b.variables[c.Value.Name]; c.Value.Form == syntax.Name && e != nil && b.slots[e.Slot] != nil {
			hasRow = hasRow || b.slots[e.Slot].csv != nil
		}
		c.Value.Walk(func(part *syntax.Expr) {
			groups = groups || part.Form == syntax.Call && (b.Language.Aggregates[strings.ToLower(part.Name)] != nil || b.Library.Aggregate(part.Name) != nil)
		})
	}
	return hasRow && groups
}

func checkSortAggregates(key *plan.Expr, columns []bind.Column, aggregated bool, at int) {
	key.Any(func(part *plan.Expr) bool {
		if part.Op != plan.Reduce {
			return false
		} else if !aggregated {
			code.InvalidAggregation.RaiseAt(at, "rows can be ordered by an aggregate only if one is among the columns")
		}
		unknown := plan.Uses(part)
		for _, c := range columns {
			if c.Expr.Any(part.Same) {
				return false
			} else if c.Expr.Op == plan.Column {
				unknown = unknown.Without(c.Expr.Slot)
			}
		}
		if len(unknown) > 0 {
			code.UndefinedVariable.RaiseAt(at, "this aggregate uses a variable that the columns leave behind; make it a column")
		}
		return false
	})
}

// rowCount binds SKIP's or LIMIT's number, if there is one.
func (b *binder) rowCount(e *expr) *plan.Expr {
	if e == nil {
		return nil
	}
	if e.Form == syntax.Operator && e.Name == "NEGATE" && e.Args[0].Form == syntax.Literal {
		if n := b.Constant(e.Expr); n.Kind() == value.Int && n.Word() < 0 {
			code.NegativeIntegerArgument.RaiseAt(e.First, "SKIP and LIMIT take a whole number that is not negative, but got %s", n)
		}
	}
	count := b.require(b.Expr(e.Expr), functions.Integer, e.First, "SKIP, like LIMIT,")
	if len(plan.Uses(count)) > 0 {
		code.NonConstantExpression.RaiseAt(e.First, "SKIP and LIMIT cannot depend on the row")
	}
	if count.Op == plan.Literal {
		return count
	}
	return plan.Invoke(functions.RowCount, count)
}
