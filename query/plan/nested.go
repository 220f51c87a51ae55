package plan

import "slices"

// Nested is a node that runs other plans for its rows.
type Nested interface {
	// Inner returns where the node keeps those plans.
	Inner() []*Node
}

func innerOf(n Node) []*Node {
	if nested, ok := n.(Nested); ok {
		return nested.Inner()
	}
	return nil
}

// Join says which rows an Apply gives for an input row.
type Join uint8

// The joins.
const (
	Each     Join = iota // those of its plan
	Optional             // the same, or if there are none one with the plan's slots null
	Once                 // the input row alone, after the plan has run to its end
)

// Apply runs a plan for each input row. If that writes, each run sees what the earlier ones did.
type Apply struct {
	From
	Plan Node
	Join Join
	// Row, if not 0, lets it run the plan for many input rows at once, with their numbers there. That needs a plan which
	// IsRowWise and, if it writes, in which no clause reads or writes what another writes.
	Row Slot
	// Apart has the pairs of label sets for which that holds only while no type has both.
	Apart [][2][]string
	// Plain has the input's slots for which it holds only where there is no record in them.
	Plain Slots
}

// Parts implements Node.
func (*Apply) Parts() ([]**Expr, []Slot) { return nil, nil }

// Inner implements Nested.
func (n *Apply) Inner() []*Node { return []*Node{&n.Plan} }

// Union gives the rows of each branch in turn. It has no input, and its branches all define the same slots.
type Union struct {
	From
	Branches []Node
}

// Parts implements Node.
func (*Union) Parts() ([]**Expr, []Slot) { return nil, nil }

// Inner implements Nested.
func (n *Union) Inner() (all []*Node) {
	for i := range n.Branches {
		all = append(all, &n.Branches[i])
	}
	return all
}

// OnError is what follows a batch that fails, which is undone in any case.
type OnError uint8

// The choices. But for Fail, the batch's rows are given with the plan's slots null.
const (
	Fail OnError = iota
	Continue
	Break // the later rows are given so too, and not run
)

// Batches runs Plan on Size input rows at a time, and commits after each batch.
type Batches struct {
	From
	Plan    Node
	Size    *Expr
	OnError OnError
	// Retry is the seconds for which a batch that has lost to another transaction is run again.
	Retry float64
	// Status, if not 0, holds a map that tells how the row's batch went.
	Status Slot
	At     int
}

// Parts implements Node.
func (n *Batches) Parts() ([]**Expr, []Slot) { return []**Expr{&n.Size}, []Slot{n.Status} }

// Inner implements Nested.
func (n *Batches) Inner() []*Node { return []*Node{&n.Plan} }

// AnyNode reports whether test holds for any node of a plan, or of those nested in it.
func AnyNode(n Node, test func(Node) bool) bool {
	for ; n != nil; n = *n.Input() {
		if test(n) {
			return true
		}
		for _, inner := range innerOf(n) {
			if AnyNode(*inner, test) {
				return true
			}
		}
	}
	return false
}

// Writes reports whether a plan changes records.
func Writes(n Node) bool {
	for ; n != nil; n = *n.Input() {
		if WritesItself(n) {
			return true
		}
	}
	return false
}

// WritesItself is Writes for one node.
func WritesItself(n Node) bool {
	switch n := n.(type) {
	case *Create, *Merge, *Update, *Delete:
		return true
	case *Yield:
		return n.Procedure.Writes
	}
	return slices.ContainsFunc(innerOf(n), func(inner *Node) bool { return Writes(*inner) })
}

// IsRowWise reports whether a plan takes each row on its own, in order, so that it can be given many.
func IsRowWise(n Node) bool {
	for ; n != nil; n = *n.Input() {
		if !TakesRowsApart(n) {
			return false
		}
	}
	return true
}

// TakesRowsApart is IsRowWise for one node.
func TakesRowsApart(n Node) bool {
	switch n.(type) {
	case *Aggregation, *Count, *Sort, *Limit, *Union, *Command, *Batches, *Repeat:
		return false
	}
	return true
}
