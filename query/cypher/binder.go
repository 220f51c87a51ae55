package cypher

import (
	"maps"
	"slices"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/query/bind"
	"arcadedb/query/code"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

type binder struct {
	bind.Binder
	scope
	bound *plan.Statement
	slots map[plan.Slot]*slotInfo
	// accesses lists what the clauses so far read and write, and step numbers the one being bound.
	accesses []access
	step     int
	deletes  bool // whether a record may be gone by now
	depth    int  // of subqueries
}

// scope is the state of one query, at some point between its clauses.
type scope struct {
	rows plan.Node
	// variables are slots, but for a path in its own WHERE and for a projection's aliases in its ORDER BY.
	variables map[string]*plan.Expr
	// imported are the outer query's variables, which no WITH drops.
	imported map[string]*plan.Expr
	// grouped has a grouping's columns by their text, for the WHERE after it.
	grouped map[string]*plan.Expr
	// load is the LOAD CSV that each row comes from, if any. wholeRows says that its cells must be read from its row.
	load      *plan.LoadCSV
	wholeRows bool
}

var controls = map[string]plan.Control{
	"START": plan.Begin, "COMMIT": plan.Commit, "ROLLBACK": plan.Rollback, "EXPLAIN": plan.Explain, "PROFILE": plan.Profile,
}

// Bind parses and binds a source. It also returns the literals whose values the plan depends on.
func Bind(source *syntax.Source, library *functions.Library) (_ []*plan.Statement, pinned map[int]bool) {
	b := &binder{
		Binder: bind.Binder{Source: source, Language: functions.Cypher, Library: library, Pinned: map[int]bool{}},
		scope:  scope{variables: map[string]*plan.Expr{}}, bound: &plan.Statement{Strict: true}, slots: map[plan.Slot]*slotInfo{},
	}
	b.Resolve, b.Check = b.resolve, b.checkCall
	if isSchemaCommand(source) {
		return []*plan.Statement{b.Finish(b.schemaCommand())}, b.Pinned
	}
	s := statements.Parse(source)
	if s.Query != nil {
		b.statement(s)
	}
	if b.bound.Control = controls[strings.ToUpper(s.Control)] + controls[strings.ToUpper(s.Mode)]; s.Control != "" && s.Mode != "" {
		fault.RaiseAt(1, fault.Syntax, "%s takes a query", s.Mode)
	} else if b.bound.Control == plan.Explain {
		b.bound.Writes, b.bound.Calls = false, false
	}
	return []*plan.Statement{b.Finish(b.bound)}, b.Pinned
}

func (b *binder) statement(s *statement) {
	output := &b.bound.Output
	if output.Columns = b.query(s.Query, true); len(output.Columns) == 1 {
		output.Record = output.Columns[0].Slot
	}
	if s.Periodic != nil {
		b.commitPeriodically(s.Periodic)
	}
	b.bound.Root, b.bound.Writes, b.bound.Mentions = b.rows, plan.Writes(b.rows), b.mentions()
}

func (b *binder) from() plan.From { return plan.From{Node: b.rows} }

// nested returns the plan that fn binds for one of the current rows. The variables that it defines stay.
func (b *binder) nested(fn func()) (rows plan.Node) {
	outer := b.rows
	b.rows = nil
	fn()
	rows, b.rows = b.rows, outer
	return rows
}

// apart is nested for a query whose variables are its own. It starts with the visible ones.
func (b *binder) apart(visible, imported map[string]*plan.Expr, fn func()) plan.Node {
	outer := b.scope
	defer func() { b.scope, b.depth = outer, b.depth-1 }()
	b.scope, b.depth = scope{variables: map[string]*plan.Expr{}, imported: imported, load: b.load}, b.depth+1
	maps.Copy(b.variables, visible)
	b.Inner(fn)
	return b.rows
}

// query binds clauses and the unions after them, and returns the columns. If complete, it must do or return something.
func (b *binder) query(q *query, complete bool) []plan.OutputColumn {
	if len(q.Unions) == 0 {
		return b.clauses(q.Clauses, complete)
	}
	node, shared := &plan.Union{}, &bind.Projection{Distinct: !q.Unions[0].All}
	for i, each := range append([]*union{{Clauses: q.Clauses}}, q.Unions...) {
		if i > 0 && each.All == shared.Distinct {
			code.InvalidClauseComposition.RaiseAt(each.Pos.Line, "UNION and UNION ALL cannot be mixed; put one of them in a CALL { … }")
		}
		node.Branches = append(node.Branches, b.apart(b.variables, b.imported, func() { b.branch(each, shared, i == 0, complete) }))
	}
	b.rows, b.load = node, nil
	if len(shared.Columns) == 0 {
		return nil
	}
	return b.projectColumns(shared)
}

// branch binds one query of a union, and moves its columns to the slots that all of them share.
func (b *binder) branch(u *union, shared *bind.Projection, first, complete bool) {
	columns := b.clauses(u.Clauses, complete)
	project := &plan.Project{From: b.from()}
	for _, c := range columns {
		if first {
			shared.Columns = append(shared.Columns, bind.Column{Name: c.Name, Expr: plan.Ref(b.Slot(c.Name))})
		}
		if at := slices.IndexFunc(shared.Columns, func(other bind.Column) bool { return other.Name == c.Name }); at >= 0 {
			project.Items = append(project.Items, plan.Item{Slot: shared.Columns[at].Expr.Slot, Expr: plan.Ref(c.Slot)})
		}
	}
	if len(project.Items) != len(columns) || len(columns) != len(shared.Columns) {
		code.DifferentColumnsInUnion.RaiseAt(u.Pos.Line, "the queries of a UNION must return columns of the same names")
	}
	b.rows = project
}

func (b *binder) clauses(clauses []*clause, complete bool) (columns []plan.OutputColumn) {
	for i := 0; i < len(clauses); i++ {
		c := clauses[i]
		b.Slot("") // so that clauses count towards the statement's size
		if c.Merge != nil && i+1 < len(clauses) && b.absorbs(c.Merge, clauses[i+1].Set) {
			i++
		}
		for c.pages() && i+1 < len(clauses) && c.absorbs(clauses[i+1]) {
			i++
		}
		var ends bool
		last := i == len(clauses)-1
		if columns, ends = b.clause(c, b.depth == 0 && len(clauses) == 1); last && complete && !ends {
			code.InvalidClauseComposition.RaiseAt(c.Pos.Line, "a query must end with RETURN or with a clause that writes")
		} else if !last && (c.Return != nil || c.Finish) {
			code.InvalidClauseComposition.RaiseAt(clauses[i+1].Pos.Line, "no clause can follow RETURN or FINISH")
		}
	}
	return columns
}

// clause binds one, which alone says is the whole statement. ends reports whether a query may end with it.
func (b *binder) clause(c *clause, alone bool) (columns []plan.OutputColumn, ends bool) {
	switch b.step++; {
	case c.Match != nil && c.Optional:
		b.apply(plan.Optional, func() { b.match(c.Match) })
	case c.Match != nil:
		b.match(c.Match)
	case c.Unwind != nil:
		b.unwind(&c.Unwind.Variable, c.Unwind.List)
	case c.For != nil:
		b.unwind(&c.For.Variable, c.For.List)
	case c.Let != nil:
		b.let(c.Let)
	case c.pages():
		b.with(&projection{Pos: c.Pos, All: true, Order: c.Order, Skip: c.Skip, Limit: c.Limit})
	case c.With != nil:
		b.with(c.With)
	case c.Filter != nil:
		b.filter(c.Filter)
	case c.Load != nil:
		b.loadCSV(c.Load)
	case c.Return != nil:
		return b.returned(c.Return), true
	case c.Show != nil:
		return b.show(c.Show, alone), true
	case c.Call != nil && c.Call.Subquery != nil:
		return nil, !b.subquery(c.Call.Subquery, c.Optional)
	case c.Call != nil:
		return b.call(c.Call.Procedure, c.Optional, alone), alone || c.Call.Procedure.Yield == nil
	default:
		b.write(c)
		return nil, true
	}
	return nil, false
}

func (b *binder) unwind(variable *name, list *expr) {
	items := b.Expr(list.Expr)
	slot := b.declare(variable, slotInfo{typ: b.itemType(items), derived: items})
	b.rows = &plan.Unwind{From: b.from(), Item: plan.Item{Slot: slot, Expr: items}}
}

func (b *binder) let(bindings []*binding) {
	values := make([]*plan.Expr, len(bindings))
	for i, each := range bindings {
		refuseBarePattern(each.Value.Expr)
		values[i] = b.Expr(each.Value.Expr)
	}
	for i, each := range bindings {
		b.define(&each.Variable, plan.Ref(b.compute(each.Variable.Text, values[i])))
	}
}

func (b *binder) filter(condition *expr) {
	if condition != nil {
		b.keep(plan.Conjuncts(b.condition(condition.Expr))...)
	}
}

func (b *binder) keep(conditions ...*plan.Expr) {
	if len(conditions) > 0 {
		b.rows = &plan.Filter{From: b.from(), Conditions: conditions}
	}
}

// compute puts an expression into a new slot.
func (b *binder) compute(label string, e *plan.Expr) plan.Slot {
	item := plan.Item{Slot: b.Slot(label), Expr: e}
	b.slots[item.Slot] = b.infoOf(e)
	if last, ok := b.rows.(*plan.Project); ok && !slices.ContainsFunc(last.Items, func(other plan.Item) bool { return plan.Uses(e).Has(other.Slot) }) {
		last.Items = append(last.Items, item)
	} else {
		b.rows = &plan.Project{From: b.from(), Items: []plan.Item{item}}
	}
	return item.Slot
}

// declare returns a slot for a new variable, which may be nameless.
func (b *binder) declare(variable *name, info slotInfo) (slot plan.Slot) {
	if variable == nil {
		slot = b.Slot("")
	} else {
		slot = b.Slot(variable.Text)
		b.define(variable, plan.Ref(slot))
	}
	b.slots[slot] = &info
	return slot
}

func (b *binder) define(variable *name, e *plan.Expr) {
	if b.variables[variable.Text] != nil {
		code.VariableAlreadyBound.RaiseAt(variable.At, "the variable %s is already defined", variable.Text)
	}
	b.variables[variable.Text] = e
}

func (b *binder) isDefined(variable *name) bool {
	return variable != nil && b.variables[variable.Text] != nil
}

// known returns the slot of a variable that is defined, which must be able to have a type, or 0.
func (b *binder) known(variable *name, wanted functions.Type) plan.Slot {
	if !b.isDefined(variable) {
		return 0
	}
	e := b.variables[variable.Text]
	if has := b.typeOf(e); !wanted.Admits(has) {
		code.VariableTypeConflict.RaiseAt(variable.At, "%s is a %s, and cannot stand for a %s", variable.Text, has, wanted)
	} else if e.Op != plan.Column {
		e = plan.Ref(b.compute(variable.Text, e))
		b.variables[variable.Text] = e
	}
	return e.Slot
}

func (b *binder) variable(text string, at int) *plan.Expr {
	if b.variables[text] == nil {
		code.UndefinedVariable.RaiseAt(at, "the variable %s is not defined%s", text, fault.Suggest(text, slices.Collect(maps.Keys(b.variables))))
	}
	return b.variables[text]
}
