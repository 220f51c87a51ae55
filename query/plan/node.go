package plan

import (
	"context"
	"slices"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// Node is one step of a plan. It takes the rows of its input; a nil input is one row, which in a subquery is the
// outer row.
type Node interface {
	// Input returns where the node keeps its input.
	Input() *Node
	// Parts returns where the node keeps its expressions, and the slots that it defines.
	Parts() (exprs []**Expr, defines []Slot)
}

// From is the input of a node.
type From struct{ Node Node }

// Input implements Node.
func (f *From) Input() *Node { return &f.Node }

// Needs returns the slots that a plan reads from outside itself, if those in wanted are read from its rows.
func Needs(n Node, wanted Slots) Slots {
	for ; n != nil; n = *n.Input() {
		wanted = NeedsOfInput(n, wanted)
	}
	return wanted
}

// NeedsOfInput returns the slots that a node reads from its input or passes on, if those in wanted are read from it.
func NeedsOfInput(n Node, wanted Slots) Slots {
	exprs, defines := n.Parts()
	var read []*Expr
	for _, e := range exprs {
		read = append(read, *e)
	}
	if project, ok := n.(*Project); ok {
		read = read[:0]
		for _, item := range project.Needed(wanted) {
			read = append(read, item.Expr)
		}
	}
	needs := wanted.With(Uses(read...)...)
	for _, inner := range innerOf(n) {
		needs, defines = needs.With(Needs(*inner, needs)...), append(defines, Defines(*inner)...)
	}
	return needs.Without(defines...)
}

// Reads returns the slots that a node's own expressions read.
func Reads(n Node) (slots Slots) {
	exprs, _ := n.Parts()
	for _, e := range exprs {
		slots = slots.With(Uses(*e)...)
	}
	return slots
}

// Defines returns the slots that a plan defines.
func Defines(n Node) (slots []Slot) {
	for ; n != nil; n = *n.Input() {
		_, defines := n.Parts()
		slots = append(slots, defines...)
		for _, inner := range innerOf(n) {
			slots = append(slots, Defines(*inner)...)
		}
	}
	return slots
}

// anyExpr reports whether test holds for any of a plan's expressions.
func anyExpr(n Node, test func(*Expr) bool) bool {
	return AnyNode(n, func(each Node) bool {
		exprs, _ := each.Parts()
		return slices.ContainsFunc(exprs, func(e **Expr) bool { return *e != nil && test(*e) })
	})
}

func pointers(exprs []*Expr) (all []**Expr) {
	for i := range exprs {
		all = append(all, &exprs[i])
	}
	return all
}

// Item gives a slot the value of an expression.
type Item struct {
	Slot Slot
	Expr *Expr
}

func itemParts(lists ...[]Item) (exprs []**Expr, defines []Slot) {
	for _, items := range lists {
		for i := range items {
			exprs, defines = append(exprs, &items[i].Expr), append(defines, items[i].Slot)
		}
	}
	return exprs, defines
}

// Scan gives, for each input row, the records of a type in RID order.
type Scan struct {
	From
	Slot Slot
	// Type is "" for every vertex. One that does not exist is an error at At, or has no records if At is 0.
	Type string
	// Bucket, if not "", is the name or number of the one bucket to read, and stands in for Type.
	Bucket string
	At     int
	// VerticesOnly makes a type of another kind have no records, as a Cypher label needs.
	VerticesOnly bool
	// Hints are conditions that a Filter above checks, and that the scan may use to read less.
	Hints []Hint
	// Leads are more such conditions. Of each list, at least one holds.
	Leads [][]Lead
	// Ends are more such conditions, on the vertices of an edge.
	Ends []EndHint
	Top  *Top
	// Costly says that its records lead to enough work for several threads, however few they are.
	Costly bool
}

// Hint says that a property, or with no Name the RID, compares with a value that does not depend on the record.
type Hint struct {
	Name    string
	Accepts functions.Outcomes
	// AnyOf says that Value is a list, and that the property equals one of its items.
	AnyOf   bool
	Coerces bool
	Value   *Expr
}

// IsEquality reports whether the hint names the very values that it accepts.
func (h *Hint) IsEquality() bool { return h.AnyOf || h.Accepts == functions.Same }

// Parts implements Node.
func (n *Scan) Parts() (exprs []**Expr, defines []Slot) {
	for i := range n.Hints {
		exprs = append(exprs, &n.Hints[i].Value)
	}
	for _, leads := range n.Leads {
		for i := range leads {
			exprs = append(exprs, &leads[i].Value)
		}
	}
	for i := range n.Ends {
		exprs = append(exprs, &n.Ends[i].Value)
	}
	return exprs, []Slot{n.Slot}
}

// Expand gives each input row once for each edge of its vertex.
type Expand struct {
	From
	Vertex      *Expr
	Edge, Other Slot
	Types       []string
	Direction   functions.Direction
	// LoopsOnce says that, in both directions, an edge from a vertex to itself counts once and not twice.
	LoopsOnce bool
	// Into, if not nil, is the only far end that is wanted. The edges are then sought from the end that has fewer.
	Into *Expr
	// Far, if not nil, is a scan by a key that a Filter above asks of the far end. For a vertex that has more edges than
	// the key has records, it may take each of those as Into.
	Far *Scan
	// Hops, if not nil, makes it follow paths. Edge then holds the list of a path's edges.
	Hops *Hops
	// EndsOnce says that of the paths only their ends matter, so that each end may be given once, with no Edge.
	EndsOnce bool
}

// Parts implements Node.
func (n *Expand) Parts() ([]**Expr, []Slot) {
	return n.Hops.parts([]**Expr{&n.Vertex, &n.Into}, []Slot{n.Edge, n.Other})
}

// Combine may give one row for several that differ in nothing that is read later, with the sum of their weights in Total.
// It looks for them by a vertex, which is never null, among neighbouring rows that agree in the rest.
type Combine struct {
	From
	Vertex, Weight *Expr
	Total          Slot
}

// Parts implements Node.
func (n *Combine) Parts() ([]**Expr, []Slot) { return []**Expr{&n.Vertex, &n.Weight}, []Slot{n.Total} }

// Match gives each input row once for each way to fit a pattern. The optimizer turns it into scans and expansions.
type Match struct {
	From
	Vertices   []*PatternVertex
	Edges      []*PatternEdge
	Conditions []*Expr
	// VerticesOnly is as in a Scan.
	VerticesOnly bool
}

// PatternVertex is a vertex of a pattern, which must have all of Types. If it is Bound, the input has it already.
type PatternVertex struct {
	Slot  Slot
	Types []string
	At    int
	Bound bool
}

// PatternEdge is an edge of a pattern, which must have one of Types if there are any.
type PatternEdge struct {
	Slot, Left, Right Slot
	Types             []string
	// Direction is as Left sees it.
	Direction functions.Direction
	LoopsOnce bool
	Hops      *Hops
	// Group, if not 0, numbers the edges of which no two may be the same, as those of one Cypher clause.
	Group int
}

// Parts implements Node.
func (n *Match) Parts() (exprs []**Expr, defines []Slot) {
	exprs = pointers(n.Conditions)
	for _, v := range n.Vertices {
		if ref := Ref(v.Slot); v.Bound {
			exprs = append(exprs, &ref)
		} else {
			defines = append(defines, v.Slot)
		}
	}
	for _, e := range n.Edges {
		exprs, defines = e.Hops.parts(exprs, append(defines, e.Slot))
	}
	return exprs, defines
}

// Filter keeps the rows for which every condition is true. It checks them in order.
type Filter struct {
	From
	Conditions []*Expr
}

// Parts implements Node.
func (n *Filter) Parts() ([]**Expr, []Slot) { return pointers(n.Conditions), nil }

// Project adds slots to each row. Its items read only the input. Those that nothing reads are not computed.
type Project struct {
	From
	Items []Item
}

// Parts implements Node.
func (n *Project) Parts() ([]**Expr, []Slot) { return itemParts(n.Items) }

// Needed returns the items that are computed if the given slots are read.
func (n *Project) Needed(wanted Slots) []Item {
	return slices.DeleteFunc(slices.Clone(n.Items), func(item Item) bool { return !wanted.Has(item.Slot) })
}

// BeneathProjects returns the first node, from n down, that is no Project. It gives the same rows in the same order.
func BeneathProjects(n Node) Node {
	for project, ok := n.(*Project); ok; project, ok = n.(*Project) {
		n = project.Node
	}
	return n
}

// Unwind gives each input row once for each item of a list. Any other value is one item, and null is none.
type Unwind struct {
	From
	Item
	// KeepEmpty gives a row with null where there are no items.
	KeepEmpty bool
}

// Parts implements Node.
func (n *Unwind) Parts() ([]**Expr, []Slot) { return []**Expr{&n.Expr}, []Slot{n.Slot} }

// Aggregation gives a row for each distinct value of Keys, or one row without Keys. They come in order of first
// appearance, if they fit in memory.
// Each of Aggregates is a Reduce expression.
type Aggregation struct {
	From
	Keys, Aggregates []Item
	// Unique, if not nil, is a unique index by which no two rows share Keys[UniqueKey], unless that is null.
	// It holds only for as long as the index exists.
	Unique    *catalog.Index
	UniqueKey int
	// AnyOrder says that the order of the input cannot show in the result.
	AnyOrder bool
}

// Parts implements Node.
func (n *Aggregation) Parts() ([]**Expr, []Slot) { return itemParts(n.Keys, n.Aggregates) }

// Count gives one row with the number of records of a type, which the storage knows.
type Count struct {
	From
	Of *Scan
	To []Slot
}

// Parts implements Node.
func (n *Count) Parts() ([]**Expr, []Slot) { return nil, n.To }

// Sort orders rows, keeping the order of those that tie.
type Sort struct {
	From
	Keys []SortKey
	// Window, if not nil, says that only the rows it lets through are wanted.
	Window *Limit
}

// SortKey is one criterion of a Sort.
type SortKey struct {
	Expr                  *Expr
	Descending, NullsLast bool
}

// Parts implements Node.
func (n *Sort) Parts() (exprs []**Expr, _ []Slot) {
	for i := range n.Keys {
		exprs = append(exprs, &n.Keys[i].Expr)
	}
	return exprs, nil
}

// Limit skips some rows and then gives at most some more. Either may be nil. A count of -1 is no limit.
type Limit struct {
	From
	Skip, Count *Expr
}

// Parts implements Node.
func (n *Limit) Parts() ([]**Expr, []Slot) { return []**Expr{&n.Skip, &n.Count}, nil }

// Command runs a function once, and gives what it returns as rows. It is how schema statements and imports run.
type Command struct {
	From
	Slot  Slot
	Label string
	Args  []*Expr
	Run   func(ctx context.Context, tx *core.Tx, args []value.Value) []value.Value
	// Read stands in for Run in a command that only reads. Its rows may be asked for after the transaction has moved on.
	Read func(ctx context.Context, view *core.View) []value.Value
	// Nests stands in for Run in a command that runs statements.
	Nests func(env *functions.Env, tx *core.Tx) []value.Value
	At    int
}

// Parts implements Node.
func (n *Command) Parts() ([]**Expr, []Slot) { return pointers(n.Args), []Slot{n.Slot} }
