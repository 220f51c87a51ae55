package sql

import (
	"slices"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/code"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/search"
	"arcadedb/query/syntax"
)

// special binds the calls and conditions whose meaning depends on how their operands are written. It returns nil for
// the others.
func (b *binder) special(e *syntax.Expr) *plan.Expr {
	if bound := b.search(e); bound != nil {
		return bound
	}
	switch e.Form {
	case syntax.Call:
		return b.specialFunction(e, strings.ToLower(e.Name))
	case syntax.Method:
		return b.specialMethod(e, strings.ToLower(e.Name))
	case syntax.Operator:
		return b.specialCondition(e)
	}
	return nil
}

// absentCalls has the functions and methods of ArcadeDB that are not here, by what they need. A * is any ending.
var absentCalls = map[string][]string{
	"geospatial data":       {"circle", "distance", "linestring", "point", "polygon", "rectangle", "intersectswith", "iswithin", "geo.*", "st_*"},
	"sparse vectors":        {"vector.sparse*", "vectorsparse*", "vector.densetosparse", "vectordensetosparse", "assparse"},
	"time series":           {"ts.*", "promql*"},
	"Java":                  {"javatype"},
	"text to be run as SQL": {"eval"},
}

func (b *binder) refuseAbsent(e *syntax.Expr, name string) {
	lower := strings.ToLower(name)
	if b.Library.Function(name) != nil || b.Library.Aggregate(name) != nil || b.Language.Functions[lower] != nil {
		return
	}
	for feature, names := range absentCalls {
		for _, each := range names {
			if start, open := strings.CutSuffix(each, "*"); lower == start || open && strings.HasPrefix(lower, start) {
				fault.RaiseAt(e.At, fault.Unsupported, "%s() is not supported, since it needs %s", name, feature)
			}
		}
	}
}

func (b *binder) specialFunction(e *syntax.Expr, name string) *plan.Expr {
	b.refuseAbsent(e, e.Name)
	call, aggregate := *e, b.Language.Aggregates[name]
	switch plain, isJava := strings.CutPrefix(name, "math_"); {
	case isJava && functions.Cypher.Functions[plain] != nil && plain != "round":
		return b.Invoke(e, functions.Cypher.Functions[plain], b.Exprs(e.Args)...)
	case name == "math_round":
		return plan.Invoke(b.Language.Methods["aslong"], b.Invoke(e, b.Language.Functions["round"], b.Exprs(e.Args)...))
	case name == "math_min" || name == "math_max":
		return b.Invoke(e, b.Language.Functions[plain], b.Exprs(e.Args)...)
	case aggregate == nil:
		return nil
	case aggregate == functions.Count && len(e.Args) == 0:
		call.Args = []*syntax.Expr{{Form: syntax.Star, At: e.At}}
	case name == "percentile" && len(e.Args) > 2 || name == "concat" && len(e.Args) == 1:
		call.Args = []*syntax.Expr{e.Args[0], {Form: syntax.List, Args: e.Args[1:], At: e.At}}
	}
	bound := b.Call(&call)
	if bound.Op == plan.Reduce {
		b.refuseNesting(e)
		bound.Distinct = bound.Distinct || name == "set" // which then holds no repeats meanwhile
	}
	bound.Spreads = slices.Contains([]*functions.Aggregate{functions.Sum, functions.Average, functions.Min, functions.Max}, bound.Aggregate)
	return bound
}

// refuseNesting refuses an aggregate in another, where it would be taken for the function of one list.
func (b *binder) refuseNesting(outer *syntax.Expr) {
	outer.Walk(func(e *syntax.Expr) {
		if e != outer && e.Form == syntax.Call && len(e.Args) == 1 && b.Language.Aggregates[strings.ToLower(e.Name)] != nil {
			code.NestedAggregation.RaiseAt(e.At, "%s() is an aggregate, and cannot stand inside another; compute it in a subquery or a LET", e.Name)
		}
	})
}

func (b *binder) specialMethod(e *syntax.Expr, name string) *plan.Expr {
	of := e.Args[0]
	if b.Language.Methods[name] == nil {
		if of.Form == syntax.Name {
			b.refuseAbsent(e, of.Name+"."+e.Name)
		}
		b.refuseAbsent(e, e.Name)
	}
	switch isJSON := of.Form == syntax.Method && (strings.EqualFold(of.Name, "asJSON") || strings.EqualFold(of.Name, "toJSON")); {
	case len(e.Args) != 1:
		return nil
	case name == "asstring" && isJSON:
		return b.Invoke(e, b.Library.Function("convert.toJson"), b.Expr(of))
	case name != "type":
		return nil
	}
	subject := b.Expr(of)
	if subject.Op == plan.Property {
		return b.Invoke(e, functions.PropertyType, subject.Args[0], text(subject.Name))
	} else if subject.Op == plan.Call && functions.NumberMethods[subject.Function.Name] != "" {
		converted := text(string(functions.NumberMethods[subject.Function.Name]))
		return &plan.Expr{Op: plan.Case, Args: []*plan.Expr{plan.Invoke(functions.IsNotNull, subject), converted, plan.Constant(value.Nil)}}
	}
	return b.Invoke(e, b.Language.Methods[name], subject)
}

var quantifiers = map[string]string{"CONTAINS": "any", "CONTAINSANY": "any", "CONTAINSALL": "all"}

func (b *binder) specialCondition(e *syntax.Expr) *plan.Expr {
	if len(e.Args) != 2 {
		return nil
	}
	switch left, right := e.Args[0], e.Args[1]; {
	case quantifiers[e.Name] != "" && isCondition(right):
		results := b.eachItem(plan.Invoke(functions.OnlyLists, b.Expr(left)), right, false)
		return plan.Invoke(functions.Holds, plan.Invoke(functions.Quantifiers[quantifiers[e.Name]], results))
	case e.Name == "INSTANCEOF" && strings.EqualFold(left.Name, "@type"):
		record := *left
		record.Name = "@this"
		return b.Expr(&syntax.Expr{Form: syntax.Operator, Name: e.Name, Args: []*syntax.Expr{&record, right}, At: e.At})
	case e.Name == "CONTAINSTEXT" && left.Form == syntax.Name && right.Form != syntax.Subquery:
		plain := b.Operator(e, e.Name, b.Expr(left), b.Expr(right))
		if property := plain.Args[0]; property.Op == plan.Property {
			return plan.Invoke(b.Language.Functions["coalesce"], plan.Invoke(search.Contains, property.Args[0], text(property.Name), plain.Args[1]), plain)
		}
		return plain
	case right.Form == syntax.Subquery || !selectsItems(left):
	case e.Name == "IN" || e.Name == "NOT IN":
		return b.Operator(e, e.Name, plan.Invoke(functions.Unwrapped, b.Expr(left)), b.Expr(right))
	case b.Language.Operators[e.Name].IsComparison():
		return b.Operator(e, e.Name, plan.Invoke(functions.Unwrapped, b.Expr(left), b.Expr(right)), b.Expr(right))
	}
	return nil
}

// selectsItems reports whether an expression is like out().name or list[k = 1].name, which is compared as its item if
// it has only one.
func selectsItems(e *syntax.Expr) bool {
	for e.Form == syntax.Property || e.Form == syntax.Method && (strings.EqualFold(e.Name, "inV") || strings.EqualFold(e.Name, "outV")) {
		e = e.Args[0]
	}
	return e.Form == syntax.Slice || e.Form == syntax.Index && isCondition(e.Args[1]) ||
		(e.Form == syntax.Call || e.Form == syntax.Method) && functions.Steps[strings.ToLower(e.Name)] != nil
}
