package plan

import "arcadedb/query/functions"

// Yield gives each input row once for each row that a procedure yields for it, which is a map in Slot.
// With no Slot it runs the procedure to its end, and gives each input row once.
type Yield struct {
	From
	Procedure *functions.Procedure
	// Args has the defaults filled in.
	Args []*Expr
	Slot Slot
	// Columns are those that are read from its rows.
	Columns []string
	At      int
}

// Parts implements Node.
func (n *Yield) Parts() ([]**Expr, []Slot) { return pointers(n.Args), []Slot{n.Slot} }

// LoadCSV gives each input row once for each row of a file.
type LoadCSV struct {
	From
	URL *Expr
	// Delimiter is nil for a comma.
	Delimiter *Expr
	Headers   bool
	// Row holds the whole row: a map with Headers, and otherwise a list. Most statements read only Cells.
	Row   Slot
	Cells []Cell
	// File holds the location, and Line the number of the line that the row starts on.
	File, Line Slot
	// Origin holds both in one word, by which an error finds the row's place.
	Origin Slot
	At     int
}

// Cell is one column of a LoadCSV: the named one if it has Headers, and otherwise that at Index.
// It is null where the row or the file lacks it.
type Cell struct {
	Name  string
	Index int
	Slot  Slot
}

// Parts implements Node.
func (n *LoadCSV) Parts() ([]**Expr, []Slot) {
	defines := []Slot{n.Row, n.File, n.Line, n.Origin}
	for _, cell := range n.Cells {
		defines = append(defines, cell.Slot)
	}
	return []**Expr{&n.URL, &n.Delimiter}, defines
}
