// Package plan is the logical plan that both languages bind to.
//
// A statement's values live in numbered slots. A node reads the slots of the nodes beneath it and defines new ones;
// each slot is defined once. Plans name types and properties by text and are resolved when they run, so only the
// order of a pattern's joins depends on the schema or the data.
package plan

import (
	"cmp"
	"slices"

	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// Slot numbers one of a statement's columns, from 1. The zero Slot is none.
type Slot int

// Op is the kind of an expression's node.
type Op uint8

// The operations, with the fields that each uses.
const (
	Const     Op = iota // Value
	Literal             // Number, among the literals lifted out of the statement's text
	Parameter           // Name: a parameter, or a variable of the script; Value, if not absent, is its default
	Column              // Slot
	Property            // Args[0].Name
	Call                // Function(Args)
	And                 // Args
	Or                  // Args
	Case                // Args: conditions and results in turn, then the result for no condition
	HasType             // Args[0] is a record of any of Types
	Transform           // the list of Args[2] for each item of Args[0], held in Slot, for which Args[1] holds
	Subquery            // made by Rows: the list of Args[0] for each row of Plan; Number, if not 0, bounds its length
	Fold                // Args[2] for each item of Args[1], held in Slot, with its last value, at first Args[0], in Carried
	Reduce              // Aggregate(Args[0]), or count(*) without Args; binders move these to an Aggregation
)

// Expr is a bound expression. It is immutable.
type Expr struct {
	Op        Op
	Args      []*Expr
	Value     value.Value
	Number    int
	Name      string
	Slot      Slot
	Carried   Slot
	Types     []string
	Function  *functions.Function
	Aggregate *functions.Aggregate
	Distinct  bool
	Spreads   bool // the aggregate takes each item of a list as a value
	Counts    bool // the subquery is made by Tally
	Plan      Node
	At        int
	// outer and varies are a Subquery's, noted once: asking its plan each time is exponential in the nesting.
	outer  Slots
	varies bool
}

// Constant returns the expression of a value.
func Constant(v value.Value) *Expr { return &Expr{Op: Const, Value: v} }

// Ref returns the expression that reads a slot.
func Ref(slot Slot) *Expr { return &Expr{Op: Column, Slot: slot} }

// Get returns the expression that reads a property.
func Get(of *Expr, name string) *Expr { return &Expr{Op: Property, Args: []*Expr{of}, Name: name} }

// Invoke returns the expression that calls a function.
func Invoke(f *functions.Function, args ...*Expr) *Expr {
	return &Expr{Op: Call, Function: f, Args: args}
}

// IsA returns the expression that tests a record's type.
func IsA(record *Expr, types ...string) *Expr {
	return &Expr{Op: HasType, Args: []*Expr{record}, Types: types}
}

// Rows returns the expression that lists an item for each row of a plan.
func Rows(rows Node, item *Expr) *Expr {
	e := &Expr{Op: Subquery, Plan: rows, Args: []*Expr{item}, outer: Needs(rows, Uses(item)), varies: item.Varies()}
	e.varies = e.varies || anyExpr(rows, (*Expr).Varies)
	return e
}

// Exists returns the condition that a plan has a row.
func Exists(rows Node) *Expr {
	first := Rows(rows, Constant(value.OfBool(true)))
	first.Number = 1
	return Invoke(functions.Quantifiers["any"], first)
}

// Tally returns the expression that adds up a weight, which is 1 if nil, over the rows of a plan that IsRowWise. The plan
// runs for many rows at once, with their numbers in a slot. A sum is raised to Value if that is set, and if Number is 1
// it only matters whether it is 0.
func Tally(rows Node, weight *Expr, row Slot) *Expr {
	e := Rows(rows, cmp.Or(weight, Constant(value.OfInt(1))))
	e.Counts, e.Slot = true, row
	return e
}

// LoneHop returns the expansion whose rows a tally counts, and the tests of its far end's types, if there is no more to it.
func LoneHop(e *Expr) (hop *Expand, farTypes []*Expr) {
	rows := e.Plan
	if filter, ok := rows.(*Filter); ok {
		rows, farTypes = filter.Node, filter.Conditions
	}
	hop, ok := rows.(*Expand)
	if !ok || hop.Node != nil || hop.Hops != nil || hop.Into != nil || hop.Vertex.Op != Column || e.Args[0].Op != Const ||
		slices.ContainsFunc(farTypes, func(c *Expr) bool { return c.Op != HasType || !c.Args[0].Reads(hop.Other) }) {
		return nil, nil
	}
	return hop, farTypes
}

// Reads reports whether the expression is nothing but the given slot.
func (e *Expr) Reads(slot Slot) bool { return e.Op == Column && e.Slot == slot }

// IsGiven reports whether the expression is a constant, a literal or a parameter.
func (e *Expr) IsGiven() bool { return e.Op == Const || e.Op == Literal || e.Op == Parameter }

// Same reports whether two expressions always have the same value.
func (e *Expr) Same(other *Expr) bool {
	return e == other || e.Op == other.Op && e.Number == other.Number && e.Name == other.Name && e.Slot == other.Slot &&
		e.Function == other.Function && e.Aggregate == other.Aggregate && e.Distinct == other.Distinct && e.Spreads == other.Spreads && e.Plan == other.Plan &&
		e.Value.Kind() == other.Value.Kind() && value.Equal(e.Value, other.Value) && slices.Equal(e.Types, other.Types) &&
		slices.EqualFunc(e.Args, other.Args, (*Expr).Same)
}

// Any reports whether test holds for the expression or any of its parts, but those inside a subquery's plan.
func (e *Expr) Any(test func(*Expr) bool) bool {
	return test(e) || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Any(test) })
}

// Volatile reports whether two evaluations on the same row may differ.
func (e *Expr) Volatile() bool {
	return e.Any(func(part *Expr) bool { return part.Op == Call && part.Function.Volatile })
}

// Varies is Volatile, but also looks inside the plans of subqueries.
func (e *Expr) Varies() bool {
	return e.Volatile() || e.Any(func(part *Expr) bool { return part.varies })
}

// Aggregates reports whether the expression has an aggregate in it.
func (e *Expr) Aggregates() bool { return e.Any(func(part *Expr) bool { return part.Op == Reduce }) }

// Rewrite returns the expression with each outermost part for which replace gives one replaced.
func (e *Expr) Rewrite(replace func(*Expr) *Expr) *Expr {
	if replaced := replace(e); replaced != nil {
		return replaced
	}
	rewritten := *e
	rewritten.Args = make([]*Expr, len(e.Args))
	for i, arg := range e.Args {
		rewritten.Args[i] = arg.Rewrite(replace)
	}
	return &rewritten
}

// With returns the expression as it is with another slot's value in one.
func (e *Expr) With(slot, other Slot) *Expr { return e.Given(slot, Ref(other)) }

// Given returns the expression with another in the place of a slot.
func (e *Expr) Given(slot Slot, other *Expr) *Expr {
	if e.Any(func(part *Expr) bool { return part.Op == Subquery }) { // whose plan cannot be rewritten
		list := Invoke(functions.MakeList, other)
		return Invoke(functions.Only, &Expr{Op: Transform, Slot: slot, Args: []*Expr{list, Constant(value.OfBool(true)), e}})
	}
	return e.Rewrite(func(part *Expr) *Expr {
		if part.Reads(slot) {
			return other
		}
		return nil
	})
}

// Conjuncts returns the conditions that must all hold for e to.
func Conjuncts(e *Expr) []*Expr {
	if e.Op != And {
		return []*Expr{e}
	}
	var all []*Expr
	for _, arg := range e.Args {
		all = append(all, Conjuncts(arg)...)
	}
	return all
}

// Slots is a set of slots, in order. It is immutable.
type Slots []Slot

// Has reports whether the set has a slot.
func (s Slots) Has(slot Slot) bool {
	_, found := slices.BinarySearch(s, slot)
	return found
}

// With returns the set with more slots.
func (s Slots) With(more ...Slot) Slots {
	union := slices.DeleteFunc(slices.Concat(s, more), func(slot Slot) bool { return slot == 0 })
	slices.Sort(union)
	return slices.Compact(union)
}

// Without returns the set with some slots removed.
func (s Slots) Without(fewer ...Slot) Slots {
	return slices.DeleteFunc(slices.Clone(s), Slots(nil).With(fewer...).Has)
}

// Uses returns the slots that expressions read from outside themselves. A nil expression reads none.
func Uses(exprs ...*Expr) Slots { return Slots(nil).With(appendUses(nil, exprs)...) }

func appendUses(used []Slot, exprs []*Expr) []Slot {
	for _, e := range exprs {
		switch {
		case e == nil:
		case e.Op == Column:
			used = append(used, e.Slot)
		case e.Op == Subquery:
			used = append(used, e.outer...)
		case e.Op == Transform || e.Op == Fold:
			used = append(used, Uses(e.Args...).Without(e.Slot, e.Carried)...)
		default:
			used = appendUses(used, e.Args)
		}
	}
	return used
}
