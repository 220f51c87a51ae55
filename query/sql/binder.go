package sql

import (
	"maps"
	"slices"
	"strconv"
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
	scope *scope
	// declared has the variables that the script has set so far, though perhaps in a branch that is not taken.
	declared map[string]bool
	changing *bool // as changesRecords has found
	// read has the types that the statement names as sources.
	read  []string
	loops int // that the statement stands in
}

// scope is what names mean in one query: the row's columns and then the properties of its element.
type scope struct {
	row       plan.Output
	aliases   []bind.Column // of the projection, while its GROUP BY and ORDER BY are bound
	variables map[string]plan.Slot
	matched   map[string]plan.Slot
	alias     string // of the target
	outer     *scope
	// sameQuery says that outer is not a parent query, but the row around a condition on a list's items.
	sameQuery bool
}

func (b *binder) project(rows plan.Node, name string, e *plan.Expr) (plan.Node, plan.Slot) {
	slot := b.Slot(name)
	return &plan.Project{From: plan.From{Node: rows}, Items: []plan.Item{{Slot: slot, Expr: e}}}, slot
}

func (b *binder) unwind(rows plan.Node, name string, e *plan.Expr, keepEmpty bool) (plan.Node, plan.Slot) {
	slot := b.Slot(name)
	return &plan.Unwind{From: plan.From{Node: rows}, Item: plan.Item{Slot: slot, Expr: e}, KeepEmpty: keepEmpty}, slot
}

func text(s string) *plan.Expr { return plan.Constant(value.OfString(s)) }

func choice(condition, then, otherwise *plan.Expr) *plan.Expr {
	return &plan.Expr{Op: plan.Case, Args: []*plan.Expr{condition, then, otherwise}}
}

func filtered(rows plan.Node, conditions ...*plan.Expr) plan.Node {
	return &plan.Filter{From: plan.From{Node: rows}, Conditions: conditions}
}

// rowValue returns a row as one value: its element, or a map of its columns.
func rowValue(row plan.Output) *plan.Expr {
	entries := plan.Invoke(functions.MakeMap)
	for _, c := range row.Columns {
		entries.Args = append(entries.Args, text(c.Name), plan.Ref(c.Slot))
	}
	switch {
	case row.Element == 0:
		return entries
	case len(row.Columns) == 0 && len(row.Hidden) == 0:
		return plan.Ref(row.Element)
	}
	whole, hidden := plan.Invoke(functions.Overlay, plan.Ref(row.Element), entries), plan.Invoke(functions.MakeList)
	for _, name := range row.Hidden {
		hidden.Args = append(hidden.Args, text(name))
	}
	if len(row.Hidden) == 0 {
		return whole
	}
	return plan.Invoke(without, whole, hidden)
}

// current returns what $current and @this stand for.
func (s *scope) current() *plan.Expr {
	if s.row.Element != 0 {
		return plan.Ref(s.row.Element)
	}
	return rowValue(s.row)
}

func (b *binder) resolve(e *syntax.Expr) *plan.Expr {
	if bound := b.special(e); bound != nil {
		return bound
	}
	switch e.Form {
	case syntax.Name:
		return b.name(e)
	case syntax.Variable:
		return b.variable(e)
	case syntax.Map:
		if len(e.Args) == 2 && b.Constant(e.Args[0]).String() == "@rid" {
			return b.Invoke(e, asLink, b.Expr(e.Args[1]))
		}
	case syntax.Extension:
		return b.nested(b.Expr(e.Args[0]), e.Query.(*nestedProjection))
	case syntax.Property:
		return b.property(e)
	case syntax.Call:
		return b.graphCall(e)
	case syntax.Method:
		if call := b.libraryCall(e); call != nil {
			return b.Call(call)
		} else if functions.Steps[strings.ToLower(e.Name)] != nil {
			return b.step(e, b.Expr(e.Args[0]), e.Args[1:])
		}
		return b.degree(e)
	case syntax.Index:
		if isCondition(e.Args[1]) {
			return b.eachItem(b.Expr(e.Args[0]), e.Args[1], true)
		}
	case syntax.Subquery:
		rows, row := b.subquery(e)
		return plan.Rows(rows, rowValue(row))
	case syntax.Operator:
		return b.operator(e)
	}
	return nil
}

func (b *binder) name(e *syntax.Expr) *plan.Expr {
	s := b.scope
	if at := slices.IndexFunc(s.aliases, func(c bind.Column) bool { return c.Name == e.Name && b.Admits(c.Expr) }); at >= 0 {
		return s.aliases[at].Expr
	}
	for _, c := range s.row.Columns {
		if c.Name == e.Name {
			return plan.Ref(c.Slot)
		}
	}
	for around := s; around != nil; around = around.outer {
		if around.alias == e.Name && e.Name != "" {
			return around.current()
		}
	}
	if s.row.Element == 0 && !strings.EqualFold(e.Name, "@this") || slices.Contains(s.row.Hidden, e.Name) {
		if slot := s.matched[e.Name]; slot != 0 {
			return plan.Ref(slot)
		}
		return plan.Constant(value.Value{})
	}
	return b.member(e, s.current())
}

func (b *binder) member(e *syntax.Expr, of *plan.Expr) *plan.Expr {
	if f := functions.Attributes[strings.ToLower(e.Name)]; f != nil {
		return b.Invoke(e, f, of)
	} else if strings.HasPrefix(e.Name, "@") && b.Source.Tokens[e.At-1].Value == e.Name {
		fault.RaiseAt(e.At, fault.Query, "records have no attribute %s%s", e.Name, fault.Suggest(e.Name, functions.Attributes.Names()))
	}
	return plan.Get(of, e.Name)
}

func (b *binder) variable(e *syntax.Expr) *plan.Expr {
	switch found := b.scope.variable(e.Name); {
	case found != nil:
		return found
	case e.Name == "matched" && b.scope.matched != nil:
		return rowValue(b.scope.aliasColumns())
	case b.declared[e.Name] || slices.Contains(traversalVariables, e.Name) || slices.Contains(scoreVariables, e.Name):
		return &plan.Expr{Op: plan.Parameter, Name: e.Name, Value: value.Nil, At: e.At}
	}
	if number, err := strconv.Atoi(e.Name); err == nil && number > 0 { // $1 is the first argument
		return &plan.Expr{Op: plan.Parameter, Name: strconv.Itoa(number - 1), At: e.At}
	}
	return nil
}

func (s *scope) aliasColumns() (row plan.Output) {
	for _, alias := range slices.Sorted(maps.Keys(s.matched)) {
		row.Columns = append(row.Columns, plan.OutputColumn{Name: alias, Slot: s.matched[alias]})
	}
	return row
}

func (s *scope) define(variable string, slot plan.Slot) {
	if s.variables == nil {
		s.variables = map[string]plan.Slot{}
	}
	s.variables[strings.TrimPrefix(variable, "$")] = slot
}

// variable returns nil for a name that no query defines, which is then the script's or a parameter.
func (s *scope) variable(name string) *plan.Expr {
	if strings.EqualFold(name, "current") || strings.EqualFold(name, "currentMatch") {
		return s.current()
	}
	for ; s != nil; s = s.outer {
		if slot := s.variables[name]; slot != 0 {
			return plan.Ref(slot)
		}
	}
	return nil
}

// scopeOf returns the scope that $parent, $parent.$parent and so on stand for, or nil for any other expression.
func (b *binder) scopeOf(e *syntax.Expr) *scope {
	var inner *scope
	switch {
	case e.Form == syntax.Variable && e.Name == "parent":
		inner = b.scope
	case e.Form == syntax.Property && e.Name == "$parent":
		inner = b.scopeOf(e.Args[0])
	}
	for inner != nil && inner.sameQuery {
		inner = inner.outer
	}
	if inner == nil {
		return nil
	}
	return inner.outer
}

func (b *binder) property(e *syntax.Expr) *plan.Expr {
	of := e.Args[0]
	if parent := b.scopeOf(of); parent != nil {
		if found := parent.variable(strings.TrimPrefix(e.Name, "$")); found != nil {
			return found
		}
		return b.member(e, parent.current())
	}
	if of.Form == syntax.Variable && of.Name == "matched" {
		for s := b.scope; s != nil; s = s.outer {
			if slot := s.matched[e.Name]; slot != 0 {
				return plan.Ref(slot)
			}
		}
		fault.RaiseAt(e.At, fault.Query, "the pattern has no alias %q at this point", e.Name)
	}
	if twin := b.fromTwin(of); twin != nil {
		return b.member(e, twin)
	}
	return b.member(e, b.Expr(of))
}

// graphCall binds out() and its kin as methods of the current record.
func (b *binder) graphCall(e *syntax.Expr) *plan.Expr {
	switch name := strings.ToLower(e.Name); {
	case functions.Steps[name] != nil || name == "outv" || name == "inv" || name == "bothv":
		return b.step(e, b.scope.current(), e.Args)
	case name == "expand":
		fault.RaiseAt(e.At, fault.Query, "expand() must be the only thing that is selected, and takes one argument")
	}
	return nil
}

// step binds out() or one of its kin. Types that are written out become constants, so that it can be planned as a pattern.
func (b *binder) step(e *syntax.Expr, from *plan.Expr, types []*syntax.Expr) *plan.Expr {
	args := []*plan.Expr{from}
	for _, t := range types {
		if t.Form == syntax.Literal {
			args = append(args, plan.Constant(b.Constant(t)))
		} else {
			args = append(args, b.Expr(t))
		}
	}
	return b.Invoke(e, b.Language.Methods[strings.ToLower(e.Name)], args...)
}

// libraryCall returns text.slug(x), which parses as a method of text, as a call of the function with that name.
// It returns nil if there is no such function.
func (b *binder) libraryCall(e *syntax.Expr) *syntax.Expr {
	call, of := *e, e.Args[0]
	for ; of.Form == syntax.Property; of = of.Args[0] {
		call.Name = of.Name + "." + call.Name
	}
	call.Form, call.Name, call.Args = syntax.Call, of.Name+"."+call.Name, e.Args[1:]
	if of.Form != syntax.Name {
		return nil
	}
	// A property may be named text, and then text.replace(a, b) is its method. The function takes one more argument.
	method, f := b.Language.Methods[strings.ToLower(e.Name)], b.Library.Function(call.Name)
	if f == nil && b.Library.Aggregate(call.Name) == nil || f != nil && method != nil && len(call.Args) < f.Least {
		return nil
	}
	return &call
}

// degree binds out().size() so that it counts edges without listing them.
func (b *binder) degree(e *syntax.Expr) *plan.Expr {
	of := e.Args[0]
	step := functions.Steps[strings.ToLower(of.Name)]
	if !strings.EqualFold(e.Name, "size") || len(e.Args) != 1 || step == nil || of.Form != syntax.Call && of.Form != syntax.Method {
		return nil
	}
	return b.Invoke(e, step.Count, b.Expr(of).Args...)
}

func isCondition(e *syntax.Expr) bool {
	level := max(Dialect.Infix[e.Name], Dialect.Postfix[e.Name])
	return e.Form == syntax.Operator && (e.Name == "NOT" || level != 0 && level <= syntax.Comparison)
}

// eachItem binds a condition on each item of a list. It returns the items that pass, or else every result.
func (b *binder) eachItem(list *plan.Expr, condition *syntax.Expr, filter bool) *plan.Expr {
	item := b.Slot("item")
	b.scope = &scope{row: plan.Output{Element: item}, outer: b.scope, sameQuery: true}
	var test *plan.Expr
	b.Inner(func() { test = b.Expr(condition) })
	b.scope = b.scope.outer
	each := &plan.Expr{Op: plan.Transform, Slot: item, Args: []*plan.Expr{list, test, plan.Ref(item)}}
	if !filter {
		each.Args[1], each.Args[2] = plan.Constant(value.OfBool(true)), test
	}
	return each
}

func (b *binder) subquery(e *syntax.Expr) (rows plan.Node, row plan.Output) {
	q, reads := e.Query.(*query)
	if !reads {
		fault.RaiseAt(e.At, fault.Query, "a statement that writes can only be the whole value of a SET or of a script's LET")
	}
	b.scope = &scope{outer: b.scope}
	b.Inner(func() { rows, row = b.query(q) })
	b.scope = b.scope.outer
	return rows, row
}

func (b *binder) operator(e *syntax.Expr) *plan.Expr {
	switch last := e.Args[len(e.Args)-1]; {
	case e.Name == "??":
		return b.Invoke(e, b.Language.Functions["coalesce"], b.Exprs(e.Args)...)
	case e.Name == "INSTANCEOF" && last.Form == syntax.Name:
		return plan.IsA(b.Expr(e.Args[0]), last.Name)
	case e.Name == "INSTANCEOF":
		return plan.IsA(b.Expr(e.Args[0]), b.Constant(last).String())
	case e.Name == "BETWEEN" || e.Name == "NOT BETWEEN": // its subject is bound twice, so that it counts twice
		between := b.Operator(e, "AND", b.compare(e, ">=", e.Args[1]), b.compare(e, "<=", last))
		if e.Name != "BETWEEN" {
			return b.Invoke(e, functions.Not, between)
		}
		return between
	case b.Language.Operators[e.Name].IsComparison():
		return b.compare(e, e.Name, last)
	case last.Form == syntax.Subquery && len(e.Args) == 2 && isCondition(e) && e.Name != "AND" && e.Name != "OR":
		return b.Operator(e, e.Name, b.Expr(e.Args[0]), b.values(last))
	}
	return nil
}

// compare binds a comparison of an operator's first operand with another. A subquery stands for its one value.
func (b *binder) compare(e *syntax.Expr, operator string, other *syntax.Expr) *plan.Expr {
	return b.Operator(e, operator, b.compared(e.Args[0]), b.compared(other))
}

func (b *binder) compared(operand *syntax.Expr) *plan.Expr {
	if operand.Form == syntax.Subquery {
		return b.Invoke(operand, functions.Only, b.values(operand))
	}
	return b.Expr(operand)
}

// values binds a subquery in a condition, where a row of one column stands for its value.
func (b *binder) values(e *syntax.Expr) *plan.Expr {
	rows, row := b.subquery(e)
	if row.Element == 0 && len(row.Columns) == 1 {
		return plan.Rows(rows, plan.Ref(row.Columns[0].Slot))
	}
	return plan.Rows(rows, rowValue(row))
}
