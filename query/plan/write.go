package plan

// A node that writes reads all its input, as the database was before it, before it gives its first row. So a clause
// never sees its own output, and the clauses after it see all of it.

// Assignment sets a property or, with no Name, every property that a map or record has.
// With no Value it removes the property.
type Assignment struct {
	Name  string
	Value *Expr
	// Replace, with no Name, also removes the properties that the map lacks.
	Replace bool
	// IfPresent leaves the property as it is where Value is absent.
	IfPresent bool
}

func assignmentParts(exprs []**Expr, assignments []Assignment) []**Expr {
	for i := range assignments {
		exprs = append(exprs, &assignments[i].Value)
	}
	return exprs
}

// Create makes records for each row, in order.
type Create struct {
	From
	Records []NewRecord
}

// NewRecord is one record of a Create: an edge if it has a Source, and otherwise a vertex or document.
type NewRecord struct {
	Slot Slot
	// Types is one name or, with Labels, any number of them.
	Types []string
	// Bucket, if not "", is the name or number of the bucket to put it in. Types may then be empty.
	Bucket string
	// Dynamic, if not nil, gives more of them for each row, as a list.
	Dynamic *Expr
	At      int
	// Labels asks for Cypher's habits: types appear on first use, and null is not stored.
	Labels         bool
	VertexOnly     bool
	Source, Target *Expr
	Properties     []Assignment
}

// Parts implements Node.
func (n *Create) Parts() (exprs []**Expr, defines []Slot) {
	for i := range n.Records {
		exprs, defines = n.Records[i].parts(exprs), append(defines, n.Records[i].Slot)
	}
	return exprs, defines
}

func (r *NewRecord) parts(exprs []**Expr) []**Expr {
	return assignmentParts(append(exprs, &r.Source, &r.Target, &r.Dynamic), r.Properties)
}

// Merge gives each input row once for each record that Plan finds, or else with one that it makes. Rows with equal Keys
// find the same records, so Plan runs only for the first of them, and never has to see what the node has made.
type Merge struct {
	From
	Keys []Slot
	// Unordered says that the first two keys may be swapped, as the ends of an edge without a direction.
	Unordered bool
	// Plan, which IsRowWise, gives the records in Found. Row is as in an Apply.
	Plan       Node
	Found, Row Slot
	// Record's slot holds the one that is found or made, and Created whether it was made for this row.
	Record  NewRecord
	Created Slot
}

// Parts implements Node.
func (n *Merge) Parts() (exprs []**Expr, _ []Slot) {
	for _, key := range n.Keys {
		ref := Ref(key)
		exprs = append(exprs, &ref)
	}
	return n.Record.parts(exprs), []Slot{n.Record.Slot, n.Created}
}

// Inner implements Nested.
func (n *Merge) Inner() []*Node { return []*Node{&n.Plan} }

// Update changes a record for each row. A row sees what earlier rows did to its record.
type Update struct {
	From
	Record     *Expr
	Properties []Assignment
	// NullRemoves asks for Cypher's habit of not storing null.
	NullRemoves bool
	// Blind promises that no value reads a record.
	Blind bool
	// AddLabels and RemoveLabels are lists. An update has one of them, or Properties.
	AddLabels, RemoveLabels *Expr
	// MoveTo, if not nil, names the type or bucket that a vertex takes once it has its Properties.
	MoveTo *NewRecord
}

// Parts implements Node.
func (n *Update) Parts() ([]**Expr, []Slot) {
	return assignmentParts([]**Expr{&n.Record, &n.AddLabels, &n.RemoveLabels}, n.Properties), nil
}

// Delete removes records for each row. Unless Detach, it refuses a vertex that would still have edges.
type Delete struct {
	From
	Records []*Expr
	Detach  bool
}

// Parts implements Node.
func (n *Delete) Parts() ([]**Expr, []Slot) { return pointers(n.Records), nil }
