package cypher

import (
	"arcadedb/query/code"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

// slotInfo is what the binder knows of a slot's values, whatever the data.
type slotInfo struct {
	typ, item functions.Type
	// labels are some that a node has, or the types that a relationship has one of.
	labels []string
	// derived, if not nil, is the expression whose value, or whose items, the slot holds.
	derived *plan.Expr
	// csv, if not nil, is where the slot's rows come from. With detached, its cells have not come along.
	csv      *plan.LoadCSV
	detached bool
}

// infoOf returns what is known of a new slot that holds an expression.
func (b *binder) infoOf(e *plan.Expr) *slotInfo {
	info := slotInfo{typ: b.typeOf(e), item: b.itemType(e), derived: e}
	if from := b.slots[e.Slot]; e.Op == plan.Column && from != nil {
		info.labels, info.csv, info.detached = from.labels, from.csv, true
	}
	return &info
}

func (b *binder) typeOf(e *plan.Expr) functions.Type {
	switch e.Op {
	case plan.Const:
		return functions.TypeOfKind(e.Value.Kind())
	case plan.Literal: // its kind is part of the statement's shape
		return functions.TypeOfKind(b.Source.Literals[e.Number].Kind())
	case plan.Column:
		if info := b.slots[e.Slot]; info != nil {
			return info.typ
		}
	case plan.And, plan.Or, plan.HasType:
		return functions.Boolean
	case plan.Transform, plan.Subquery:
		return functions.List
	case plan.Reduce:
		if e.Aggregate == functions.Collect {
			return functions.List
		}
	case plan.Call:
		if e.Function.IsComparison() {
			return functions.Boolean
		} else if functions.IsArithmetic(e.Function) && b.isOnly(e.Args[0], functions.Number) && b.isOnly(e.Args[len(e.Args)-1], functions.Number) {
			return functions.Number
		}
		return e.Function.Gives
	}
	return functions.Any
}

func (b *binder) isOnly(e *plan.Expr, t functions.Type) bool {
	has := b.typeOf(e)
	return has != functions.Any && has&^t == 0
}

func (b *binder) itemType(e *plan.Expr) (item functions.Type) {
	switch {
	case e.Op == plan.Column && b.slots[e.Slot] != nil:
		return b.slots[e.Slot].item
	case e.Aggregate == functions.Collect:
		return b.typeOf(e.Args[0])
	case e.Function == functions.Range:
		return functions.Integer
	case e.Function == functions.Nodes:
		return functions.Node
	case e.Function == functions.Relationships:
		return functions.Relationship
	case e.Function == functions.MakeList && len(e.Args) > 0:
		item = b.typeOf(e.Args[0])
		for _, arg := range e.Args[1:] {
			item = item.Or(b.typeOf(arg))
		}
	}
	return item
}

// require refuses an expression that cannot be of a type.
func (b *binder) require(e *plan.Expr, wanted functions.Type, at int, taker string) *plan.Expr {
	if has := b.typeOf(e); !wanted.Admits(has) {
		code.NeverFits.RaiseAt(at, "%s takes %s, but is given %s", taker, wanted, has)
	}
	return e
}

func (b *binder) condition(e *syntax.Expr) *plan.Expr {
	return b.require(b.Expr(e), functions.Boolean, e.First, "a condition")
}

// checkCall sees each function and operator that is bound.
func (b *binder) checkCall(call *plan.Expr) {
	for i, arg := range call.Args {
		switch {
		case call.Op != plan.Call:
			b.require(arg, functions.Boolean, call.At, "AND, like OR,")
		case i < len(call.Function.Takes):
			b.require(arg, call.Function.Takes[i], call.At, call.Function.Name)
		case functions.IsArithmetic(call.Function) && call.Function.Name != "+":
			b.require(arg, functions.Number|functions.Temporal, call.At, call.Function.Name)
		}
	}
	if call.Op == plan.Call {
		b.noteCall(call)
	}
}
