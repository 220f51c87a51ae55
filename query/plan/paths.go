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

// Step leads from a record to others: Plan, which reads that record, gives a row for each, with it in Next.
type Step struct {
	Plan Node
	Next *Expr
}

// Recursion is what the nodes that take steps again and again have in common. Record holds the record that is
// reached, which is also where the steps read it. Path lists the records on the way, and Row is as in an Apply.
type Recursion struct {
	Record, Depth, Path, Row Slot
	Steps                    []Step
	// Most bounds the depth, if it is not nil.
	Most *Expr
	At   int
}

func (r *Recursion) parts(exprs ...**Expr) ([]**Expr, []Slot) {
	for i := range r.Steps {
		exprs = append(exprs, &r.Steps[i].Next)
	}
	return append(exprs, &r.Most), []Slot{r.Record, r.Depth, r.Path}
}

// Inner implements Nested.
func (r *Recursion) Inner() (all []*Node) {
	for i := range r.Steps {
		all = append(all, &r.Steps[i].Plan)
	}
	return all
}

// Traverse gives each input row once for each record that can be reached from those that Roots gives, however many
// ways lead to it. Path begins with the root.
type Traverse struct {
	From
	Recursion
	Roots Step
	// While, if not nil, must hold for a record to be reached.
	While        *Expr
	BreadthFirst bool
}

// Parts implements Node.
func (n *Traverse) Parts() ([]**Expr, []Slot) { return n.parts(&n.Roots.Next, &n.While) }

// Inner implements Nested.
func (n *Traverse) Inner() []*Node { return append([]*Node{&n.Roots.Plan}, n.Recursion.Inner()...) }

// Repeat gives each input row once for each way to take its one step any number of times from Start, none included.
// Path leaves Start out. Its rows are not in the order of the input's.
type Repeat struct {
	From
	Recursion
	Start *Expr
}

// Parts implements Node.
func (n *Repeat) Parts() ([]**Expr, []Slot) { return n.parts(&n.Start) }
