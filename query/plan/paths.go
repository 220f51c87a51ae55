package plan

import "arcadedb/query/functions"

// PathMode says what a path may not repeat.
type PathMode uint8

// The modes.
const (
	Trail   PathMode = iota // an edge
	Walk                    // nothing
	Acyclic                 // a vertex
	Simple                  // a vertex, but that it may end where it began
)

// Hops describes the paths that a repeated edge stands for.
type Hops struct {
	// Most is -1 for no bound.
	Least, Most int
	Mode        PathMode
	// Backwards says that the path is walked from its end, so that its list of edges must be reversed.
	Backwards bool
	// Test, if not nil, must hold at each step, for its edge in Edge and the vertex that it leads to in Vertex.
	Test         *Expr
	Edge, Vertex Slot
}

func (h *Hops) parts(exprs []**Expr, defines []Slot) ([]**Expr, []Slot) {
	if h == nil {
		return exprs, defines
	}
	return append(exprs, &h.Test), append(defines, h.Edge, h.Vertex)
}

// Shortest gives each input row with the list of edges of a shortest path between two vertices, if there is one.
type Shortest struct {
	From
	Source, Target *Expr
	Edges          Slot
	Types          []string
	Direction      functions.Direction
	Hops           Hops
	// All gives a row for each such path.
	All bool
	// Cycles lets a path of some length end where it began.
	Cycles bool
	// Accept, if not nil, is a condition on Edges. Paths that fail it do not count, so longer ones are tried.
	Accept *Expr
}

// Parts implements Node.
func (n *Shortest) Parts() ([]**Expr, []Slot) {
	return n.Hops.parts([]**Expr{&n.Source, &n.Target, &n.Accept}, []Slot{n.Edges})
}
