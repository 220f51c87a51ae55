package syntax

import "arcadedb/core/value"

// Form is the kind of an expression's node.
type Form uint8

// The forms, with the fields that each uses.
const (
	Constant  Form = iota // Value: true, false or null
	Literal               // Number, among the source's literals
	Parameter             // Name; a ? has its number as its name
	Variable              // $Name
	Name                  // Name
	Star                  // the * of count(*)
	Property              // Args[0].Name
	Call                  // Name(Args), perhaps Distinct
	Method                // Args[0].Name(Args[1:])
	Operator              // Name, in upper case, on Args
	Index                 // Args[0][Args[1]]
	Slice                 // Args[0][Args[1]..Args[2]]; a missing end is absent
	List                  // Args
	Map                   // Args: keys, each a Constant or Literal, and values in turn
	Case                  // Args: conditions and results in turn, then the result for no condition
	Subquery              // Query, as the language's grammar gave it; Name is the word before it, if any
	Extension             // Query, which only its language knows, on Args
)

// Expr is an expression as it was written.
type Expr struct {
	Form     Form
	Name     string
	Args     []*Expr
	Value    value.Value
	Number   int
	Distinct bool
	Query    any
	// At is the place that an error about the node points to. First and Last are its extent.
	At, First, Last int
	depth           int
}

// Walk calls fn with the expression and each of its parts, but not those of a subquery. A part that stands in several
// places, as a CASE's subject does, is entered once.
func (e *Expr) Walk(fn func(*Expr)) { e.walk(fn, map[*Expr]bool{}) }

func (e *Expr) walk(fn func(*Expr), entered map[*Expr]bool) {
	if fn(e); len(e.Args) == 0 || entered[e] {
		return
	}
	entered[e] = true
	for _, arg := range e.Args {
		arg.walk(fn, entered)
	}
}
