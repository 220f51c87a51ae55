// Package bind is the part of binding that SQL and Cypher share: expressions, and the clause that projects, groups,
// orders and limits. Each language resolves its own names.
package bind

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/code"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

// Binder binds the statements of one source.
type Binder struct {
	Source   *syntax.Source
	Language *functions.Language
	Library  *functions.Library
	// Resolve binds the forms that depend on the language and its scopes, and returns nil for the others.
	Resolve func(e *syntax.Expr) *plan.Expr
	// Check, if not nil, sees each call of a function or an operator.
	Check func(call *plan.Expr)
	// Pinned holds the numbers of the literals whose values the plan depends on. The others are read when it runs.
	Pinned map[int]bool

	names        []string
	pinning      bool
	aggregates   bool
	inAggregate  bool
	depth, bound int // of the expression being bound, and the number bound so far
}

const (
	// maxSlots bounds a statement's size, and with it the depth of its plan.
	maxSlots = 20_000
	// maxColumns bounds a projection, whose columns are compared with each other.
	maxColumns = 5_000
)

// CheckColumns refuses a projection that is too wide.
func CheckColumns(columns, at int) {
	if columns > maxColumns {
		fault.RaiseAt(at, fault.Syntax, "more than %d columns are selected", maxColumns)
	}
}

// Slot returns a new slot, named for EXPLAIN.
func (b *Binder) Slot(name string) plan.Slot {
	if len(b.names) == maxSlots {
		fault.Raise(fault.Syntax, "the statement has more than %d variables, columns and clauses; split it, or pass data as parameters", maxSlots)
	}
	b.names = append(b.names, name)
	return plan.Slot(len(b.names))
}

// Finish completes a statement, and starts the slots of the next afresh.
func (b *Binder) Finish(statement *plan.Statement) *plan.Statement {
	if statement.Names == nil { // one with a body was finished before that was bound
		statement.Names, b.names = append([]string{""}, b.names...), nil
	}
	return statement
}

// Constant returns the value of an expression that must be written out, as a name or a setting must.
func (b *Binder) Constant(e *syntax.Expr) value.Value {
	switch {
	case e.Form == syntax.Literal:
		b.Pinned[e.Number] = true
		return b.Source.Literals[e.Number]
	case e.Form == syntax.Operator && e.Name == "NEGATE":
		return b.Language.Operators["negate"].Call(nil, []value.Value{b.Constant(e.Args[0])})
	case e.Form != syntax.Constant:
		fault.RaiseAt(e.At, fault.Query, "a literal value is needed here")
	}
	return e.Value
}

// Pin makes the plan depend on an expression's literals.
func (b *Binder) Pin(e *syntax.Expr) {
	e.Walk(func(part *syntax.Expr) {
		if part.Form == syntax.Literal {
			b.Constant(part)
		}
	})
}

// PinTokens makes the plan depend on the literals from one place to another.
func (b *Binder) PinTokens(first, last int) {
	for _, number := range b.Source.LiteralsIn(first, last) {
		b.Pinned[number] = true
	}
}

// Selected binds an expression of a projection or its order, where aggregates may stand. Its literals are pinned,
// since they may name a column, and decide which expressions are the same.
func (b *Binder) Selected(e *syntax.Expr) *plan.Expr {
	defer b.enter(true, true)()
	return b.Expr(e)
}

// Admits reports whether an alias can stand for its expression here. In avg(x) AS x … ORDER BY avg(x) it cannot.
func (b *Binder) Admits(aliased *plan.Expr) bool { return b.aggregates || !aliased.Aggregates() }

// Inner runs fn, which binds a subquery, as if it stood at the top.
func (b *Binder) Inner(fn func()) {
	defer b.enter(b.pinning, false)()
	fn()
}

func (b *Binder) enter(pinning, aggregates bool) (leave func()) {
	wasPinning, hadAggregates := b.pinning, b.aggregates
	b.pinning, b.aggregates = pinning, aggregates
	return func() { b.pinning, b.aggregates = wasPinning, hadAggregates }
}

// Exprs binds several expressions.
func (b *Binder) Exprs(exprs []*syntax.Expr) []*plan.Expr {
	bound := make([]*plan.Expr, len(exprs))
	for i, e := range exprs {
		bound[i] = b.Expr(e)
	}
	return bound
}

// Expr binds an expression.
func (b *Binder) Expr(e *syntax.Expr) *plan.Expr {
	// BETWEEN, CASE x and a < b < c repeat an operand, so nesting them doubles the work at each level.
	const repeats, slack = 16, 1 << 16
	if b.bound++; b.bound > repeats*len(b.Source.Tokens)+slack {
		fault.RaiseAt(e.At, fault.Syntax, "the expression repeats its operands too often; name them with LET or WITH")
	}
	b.depth++ // unlike the parser's count, this goes on through subqueries
	defer func() { b.depth-- }()
	syntax.CheckDepth(b.depth-1, e.At)
	if bound := b.Resolve(e); bound != nil {
		return bound
	}
	switch e.Form {
	case syntax.Constant:
		return plan.Constant(e.Value)
	case syntax.Literal:
		if b.pinning {
			return plan.Constant(b.Constant(e))
		}
		return &plan.Expr{Op: plan.Literal, Number: e.Number}
	case syntax.Parameter, syntax.Variable:
		return &plan.Expr{Op: plan.Parameter, Name: e.Name, At: e.At}
	case syntax.Property:
		return plan.Get(b.Expr(e.Args[0]), e.Name)
	case syntax.Call:
		return b.Call(e)
	case syntax.Method:
		return b.Invoke(e, b.lookUp(b.Language.Methods, "method", e), b.Exprs(e.Args)...)
	case syntax.Operator:
		return b.Operator(e, e.Name, b.Exprs(e.Args)...)
	case syntax.Case:
		return &plan.Expr{Op: plan.Case, Args: b.Exprs(e.Args)}
	case syntax.Index, syntax.Slice, syntax.List, syntax.Map:
		return b.Invoke(e, constructors[e.Form], b.Exprs(e.Args)...)
	}
	fault.RaiseAt(e.At, fault.Query, "this cannot stand here")
	return nil
}

var constructors = map[syntax.Form]*functions.Function{
	syntax.Index: functions.Subscript, syntax.Slice: functions.Slice, syntax.List: functions.MakeList, syntax.Map: functions.MakeMap,
}

// Operator applies the operator of a name, as the parser spells it.
func (b *Binder) Operator(e *syntax.Expr, name string, args ...*plan.Expr) *plan.Expr {
	switch name {
	case "AND":
		return b.checked(&plan.Expr{Op: plan.And, Args: args, At: e.At})
	case "OR":
		return b.checked(&plan.Expr{Op: plan.Or, Args: args, At: e.At})
	}
	if f := b.Language.Operators[strings.ToLower(name)]; f != nil {
		return b.Invoke(e, f, args...)
	}
	if !strings.Contains(name, "NOT ") {
		fault.RaiseAt(e.At, fault.Unsupported, "the operator %s is not supported", name)
	}
	return b.Invoke(e, functions.Not, b.Operator(e, strings.Replace(name, "NOT ", "", 1), args...))
}

// Invoke calls a function, checking the number of arguments.
func (b *Binder) Invoke(e *syntax.Expr, f *functions.Function, args ...*plan.Expr) *plan.Expr {
	if len(args) < f.Least || f.Most >= 0 && len(args) > f.Most {
		problem := "few"
		if len(args) > f.Least {
			problem = "many"
		}
		code.InvalidNumberOfArguments.RaiseAt(e.At, "%s() is given too %s arguments", f.Name, problem)
	}
	return b.checked(&plan.Expr{Op: plan.Call, Function: f, Args: args, At: e.At})
}

func (b *Binder) checked(call *plan.Expr) *plan.Expr {
	if b.Check != nil {
		b.Check(call)
	}
	return call
}

func (b *Binder) lookUp(registry functions.Registry, what string, e *syntax.Expr) *functions.Function {
	f := cmp.Or(registry[strings.ToLower(e.Name)], b.Library.Function(e.Name))
	if f == nil {
		known := slices.AppendSeq(slices.Concat(registry.Names(), b.Library.Functions.Names()), maps.Keys(b.Language.Aggregates))
		code.UnknownFunction.RaiseAt(e.At, "there is no %s %s()%s", what, e.Name, fault.Suggest(e.Name, known))
	}
	return f
}

// Call binds a call of a function or an aggregate.
func (b *Binder) Call(e *syntax.Expr) *plan.Expr {
	name := strings.ToLower(e.Name)
	aggregate := cmp.Or(b.Language.Aggregates[name], b.Library.Aggregate(name))
	if scalar := cmp.Or(b.Language.Functions[name], b.Library.Function(name)); aggregate == nil || scalar != nil && !aggregate.Paired && (len(e.Args) != 1 || !b.aggregates && scalar.Least <= 1) {
		return b.Invoke(e, b.lookUp(b.Language.Functions, "function", e), b.Exprs(e.Args)...)
	}
	const misplaced = "%s() is an aggregate, and can only be selected or ordered by, outside any other aggregate"
	switch {
	case !b.aggregates && b.inAggregate:
		code.NestedAggregation.RaiseAt(e.At, misplaced, e.Name)
	case !b.aggregates:
		code.InvalidAggregation.RaiseAt(e.At, misplaced, e.Name)
	case aggregate.Paired && len(e.Args) != 2:
		code.InvalidNumberOfArguments.RaiseAt(e.At, "%s() takes two arguments", e.Name)
	case !aggregate.Paired && len(e.Args) != 1:
		code.InvalidNumberOfArguments.RaiseAt(e.At, "%s() takes one argument", e.Name)
	}
	reduce := &plan.Expr{Op: plan.Reduce, Aggregate: aggregate, Distinct: e.Distinct}
	if e.Args[0].Form != syntax.Star || aggregate != functions.Count {
		defer func(was bool) { b.inAggregate = was }(b.inAggregate)
		b.inAggregate = true
		b.Inner(func() { reduce.Args = b.Exprs(e.Args) })
	}
	if aggregate.Paired {
		reduce.Args = []*plan.Expr{plan.Invoke(functions.Pair, reduce.Args...)}
	}
	return reduce
}
