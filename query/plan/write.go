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
	At    int
	// Labels asks for Cypher's habits: types appear on first use, and null is not stored.
	Labels         bool
	VertexOnly     bool
	Source, Target *Expr
	Properties     []Assignment
}

// Parts implements Node.
func (n *Create) Parts() (exprs []**Expr, defines []Slot) {
	for i := range n.Records {
		r := &n.Records[i]
		exprs, defines = assignmentParts(append(exprs, &r.Source, &r.Target), r.Properties), append(defines, r.Slot)
	}
	return exprs, defines
}

// Update changes a record for each row. A row sees what earlier rows did to its record.
type Update struct {
	From
	Record     *Expr
	Properties []Assignment
	// NullRemoves asks for Cypher's habit of not storing null.
	NullRemoves             bool
	AddLabels, RemoveLabels []string
}

// Parts implements Node.
func (n *Update) Parts() ([]**Expr, []Slot) {
	return assignmentParts([]**Expr{&n.Record}, n.Properties), nil
}

// Delete removes records for each row. Unless Detach, it refuses a vertex that would still have edges.
type Delete struct {
	From
	Records []*Expr
	Detach  bool
}

// Parts implements Node.
func (n *Delete) Parts() ([]**Expr, []Slot) { return pointers(n.Records), nil }
