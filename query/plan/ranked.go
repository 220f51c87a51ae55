package plan

import (
	"slices"

	"arcadedb/query/functions"
)

// Ranked stands in for a scan and a condition on it that an index answers. It gives the best records first.
type Ranked struct {
	From
	Scan *Scan
	// Condition has a Finder, which takes Args.
	Condition *functions.Function
	Args      []*Expr
	// Score is 0 if nothing can read it.
	Score Slot
	// Unordered says that any order will do.
	Unordered bool
	At        int
}

// Parts implements Node.
func (n *Ranked) Parts() ([]**Expr, []Slot) { return pointers(n.Args), []Slot{n.Scan.Slot, n.Score} }

// Rank returns the node for a scan and a condition, or nil if the condition cannot find the scan's records.
// later has the slots that are defined only after the scan.
func Rank(scan *Scan, condition *Expr, later ...Slot) *Ranked {
	if condition.Op != Call || condition.Function.Finder == nil || !condition.Args[0].Reads(scan.Slot) || scan.Type == "" || scan.VerticesOnly {
		return nil
	}
	args := slices.Clone(condition.Args[1:])
	if slices.ContainsFunc(append(later, scan.Slot), Uses(args...).Has) || slices.ContainsFunc(args, (*Expr).Volatile) {
		return nil
	}
	return &Ranked{From: scan.From, Scan: scan, Condition: condition.Function, Args: args, At: condition.At}
}
