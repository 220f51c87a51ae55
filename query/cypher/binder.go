package cypher

import (
	"maps"
	"slices"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/bind"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

type binder struct {
	bind.Binder
	rows      plan.Node
	variables map[string]*plan.Expr // slots, but for a projection's aliases while its ORDER BY is bound
}

// Bind parses and binds a source. It also returns the literals whose values the plan depends on.
func Bind(source *syntax.Source, library *functions.Library) (_ []*plan.Statement, pinned map[int]bool) {
	b := &binder{Binder: bind.Binder{Source: source, Language: functions.Cypher, Library: library, Pinned: map[int]bool{}}, variables: map[string]*plan.Expr{}}
	b.Resolve = b.resolve
	if isSchemaCommand(source) {
		return []*plan.Statement{b.schemaCommand()}, b.Pinned
	}
	s, bound := statements.Parse(source), &plan.Statement{}
	for i, c := range s.Clauses {
		b.Slot("") // so that clauses count towards the statement's size
		writes, last := b.clause(c, &bound.Output), i == len(s.Clauses)-1
		if bound.Writes = bound.Writes || writes; last && !writes && c.Return == nil {
			fault.RaiseAt(c.Pos.Line, fault.Syntax, "a query must end with RETURN or with a clause that writes")
		} else if !last && c.Return != nil {
			fault.RaiseAt(s.Clauses[i+1].Pos.Line, fault.Syntax, "no clause can follow RETURN")
		}
	}
	if bound.Root = b.rows; s.Explain {
		bound.Control, bound.Writes = plan.Explain, false
	}
	return []*plan.Statement{b.Finish(bound)}, b.Pinned
}

func (b *binder) from() plan.From { return plan.From{Node: b.rows} }

func (b *binder) clause(c *clause, output *plan.Output) (writes bool) {
	switch {
	case c.Match != nil && c.Match.Optional:
		b.rows = &plan.Optional{From: b.from(), Plan: b.pattern(nil, &c.Match.Pattern)}
	case c.Match != nil:
		b.rows = b.pattern(b.rows, &c.Match.Pattern)
	case c.Unwind != nil:
		list := b.Expr(c.Unwind.List.Expr)
		b.rows = &plan.Unwind{From: b.from(), Item: plan.Item{Slot: b.declare(&c.Unwind.Variable), Expr: list}}
	case c.With != nil:
		if b.project(c.With, true); c.Where != nil {
			b.rows = &plan.Filter{From: b.from(), Conditions: plan.Conjuncts(b.Expr(c.Where.Expr))}
		}
	case c.Return != nil:
		if output.Columns = b.project(c.Return, false); len(output.Columns) == 1 {
			output.Record = output.Columns[0].Slot
		}
	default:
		b.write(c)
		return true
	}
	return false
}

// declare returns a slot for a new variable, which may be nameless.
func (b *binder) declare(variable *name) plan.Slot {
	if variable == nil {
		return b.Slot("")
	}
	if b.variables[variable.Text] != nil {
		fault.RaiseAt(variable.At, fault.Query, "the variable %s is already defined", variable.Text)
	}
	slot := b.Slot(variable.Text)
	b.variables[variable.Text] = plan.Ref(slot)
	return slot
}

// known returns the slot of a variable that is defined, or 0.
func (b *binder) known(variable *name) plan.Slot {
	if variable == nil || b.variables[variable.Text] == nil {
		return 0
	}
	return b.variables[variable.Text].Slot
}

func (b *binder) project(p *projection, needsNames bool) []plan.OutputColumn {
	bound := &bind.Projection{Distinct: p.Distinct, GroupByRest: true, At: p.Pos.Line}
	bind.CheckColumns(len(p.More)+len(p.Columns), p.Pos.Line)
	if p.All {
		for _, variable := range slices.Sorted(maps.Keys(b.variables)) {
			bound.Columns = append(bound.Columns, bind.Column{Name: variable, Expr: b.variables[variable]})
		}
	}
	for _, c := range slices.Concat(p.More, p.Columns) {
		columnName := b.Source.Written(c.Value.Expr)
		switch {
		case c.Alias != nil:
			columnName = c.Alias.Text
		case c.Value.Form == syntax.Name:
			columnName = c.Value.Name
		case needsNames:
			fault.RaiseAt(c.Value.First, fault.Query, "an expression in WITH needs a name: add AS")
		}
		if slices.ContainsFunc(bound.Columns, func(other bind.Column) bool { return other.Name == columnName }) {
			fault.RaiseAt(c.Value.First, fault.Query, "two columns are named %s", columnName)
		}
		bound.Columns = append(bound.Columns, bind.Column{Name: columnName, Expr: b.Selected(c.Value.Expr)})
	}
	for _, c := range bound.Columns {
		b.variables[c.Name] = c.Expr
	}
	for _, key := range p.Order {
		// Null is the greatest value in Cypher.
		bound.Order = append(bound.Order, plan.SortKey{Expr: b.Selected(key.Value.Expr), Descending: key.Descending, NullsLast: !key.Descending})
	}
	if p.Skip != nil {
		bound.Skip = b.Expr(p.Skip.Expr)
	}
	if p.Limit != nil {
		bound.Limit = b.Expr(p.Limit.Expr)
	}
	var columns []plan.OutputColumn
	b.rows, columns = b.Project(b.rows, bound)
	clear(b.variables)
	for _, c := range columns {
		b.variables[c.Name] = plan.Ref(c.Slot)
	}
	return columns
}

// inner binds something whose variables are its own.
func (b *binder) inner(fn func()) {
	outer := b.variables
	b.variables = maps.Clone(outer)
	b.Inner(fn)
	b.variables = outer
}

func (b *binder) resolve(e *syntax.Expr) (bound *plan.Expr) {
	switch e.Form {
	case syntax.Name:
		if bound = b.variables[e.Name]; bound == nil {
			fault.RaiseAt(e.At, fault.Query, "the variable %s is not defined%s", e.Name, fault.Suggest(e.Name, slices.Collect(maps.Keys(b.variables))))
		}
	case syntax.Labels:
		bound = &plan.Expr{Op: plan.And}
		for _, label := range e.Keys {
			bound.Args = append(bound.Args, plan.IsA(b.Expr(e.Args[0]), label))
		}
	case syntax.Comprehension:
		bound = b.comprehension(e)
	case syntax.Subquery:
		b.inner(func() { bound = b.subquery(e) })
	case syntax.Call:
		bound = b.specialCall(e)
	}
	return bound
}

func (b *binder) specialCall(e *syntax.Expr) *plan.Expr {
	switch name := strings.ToLower(e.Name); {
	case name == "exists" && len(e.Args) == 1 && e.Args[0].Form == syntax.Subquery:
		return b.Expr(e.Args[0])
	case name == "exists" && len(e.Args) == 1:
		return plan.Invoke(functions.IsNotNull, b.Expr(e.Args[0]))
	case name == "sum": // of nothing is 0 in Cypher, and null in SQL
		return plan.Invoke(functions.Coalesce, b.Call(e), plan.Constant(value.OfInt(0)))
	}
	return nil
}

func (b *binder) comprehension(e *syntax.Expr) *plan.Expr {
	each := &plan.Expr{Op: plan.Transform, Slot: b.Slot(e.Keys[0]), Args: []*plan.Expr{b.Expr(e.Args[0])}}
	b.inner(func() {
		b.variables[e.Keys[0]] = plan.Ref(each.Slot)
		each.Args = append(each.Args, b.Exprs(e.Args[1:])...)
	})
	if e.Name == "" {
		return each
	}
	each.Args[1], each.Args[2] = plan.Constant(value.OfBool(true)), each.Args[1]
	return b.Invoke(e, functions.Quantifiers[e.Name], each)
}

func (b *binder) subquery(e *syntax.Expr) *plan.Expr {
	rows := b.pattern(nil, e.Query.(*pattern))
	if e.Name == "exists" {
		return bind.Exists(rows)
	}
	count := plan.Item{Slot: b.Slot("count"), Expr: &plan.Expr{Op: plan.Reduce, Aggregate: functions.Count}}
	rows = &plan.Aggregation{From: plan.From{Node: rows}, Aggregates: []plan.Item{count}}
	return plan.Invoke(functions.Only, plan.Rows(rows, plan.Ref(count.Slot)))
}
