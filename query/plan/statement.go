package plan

import "time"

// Control is what a statement does other than run its plan.
type Control uint8

// The controls.
const (
	Run Control = iota
	Explain
	// Profile runs the plan, and counts the rows and the time of each step.
	Profile
	Begin
	Commit
	Rollback
	// Return ends the script with this statement's rows.
	Return
	// These take the one value of Output. If and While run Body on that condition, and ForEach for each item, which
	// Assign holds. Retry runs Body, which is a transaction, up to that many times, and then Else.
	If
	While
	ForEach
	Retry
	// SetGlobal makes Assign a variable of the database.
	SetGlobal
	// Leave ends the innermost loop.
	Leave
)

// EndsOrBegins reports whether the control is one of a transaction.
func (c Control) EndsOrBegins() bool { return c == Begin || c == Commit || c == Rollback }

// TwinPrefix begins names that no script can spell.
const TwinPrefix = "\x00"

// Statement is one bound statement.
type Statement struct {
	Control Control
	Root    Node
	Output  Output
	// Assign, if not "", is the script variable that takes the one value of Output.
	Assign string
	// Twin says that the value is a list of two, of which the second is for the variable named TwinPrefix + Assign.
	Twin       bool
	Body, Else []*Statement
	// GoesOn says that the script does when a Retry has failed.
	GoesOn bool
	// Timeout, if not 0, bounds the run. Then it fails or, if Partial, gives the rows that it has.
	Timeout time.Duration
	Partial bool
	// ShowsProfile says that a Profile's rows are replaced by one with the profile.
	ShowsProfile bool
	Writes       bool
	// Calls says that it runs a procedure, reads a file or commits batches, so that a run cannot simply be repeated.
	Calls bool
	// Strict says that only maps, records and times have properties, as in Cypher.
	Strict bool
	// Mentions are the names that it reads, and that it is worth a warning if the database lacks.
	Mentions []Mention
	// Scans are the types whose records it reads by name. The optimizer notes them.
	Scans []string
	// Names has a name for each slot, for EXPLAIN; its length is the number of slots.
	Names []string
}

// Mention is a label or a relationship's type or, with Property, that property of the records of Type.
type Mention struct {
	// Type is "" for the records of any.
	Type, Property string
	// Edge says that it is of relationships and not of nodes, and Either that it may be of both.
	Edge, Either bool
}

// Output says what a row of the result is: the properties of Element, if there is one, and then Columns.
// With neither, the statement gives no rows.
type Output struct {
	// Element holds a record or a map. Any other value there is shown as the column "value".
	Element Slot
	// Type, unless it is "", is that of all the records in Element.
	Type string
	// Hidden are properties of Element that are left out.
	Hidden  []string
	Columns []OutputColumn
	// Record, if not 0, holds the record that a row stands for, though its properties are not the row's.
	Record Slot
}

// OutputColumn is a named slot.
type OutputColumn struct {
	Name string
	Slot Slot
}

// Slots returns the slots that the output reads.
func (o *Output) Slots() Slots {
	slots := []Slot{o.Element, o.Record}
	for _, c := range o.Columns {
		slots = append(slots, c.Slot)
	}
	return Slots(nil).With(slots...)
}
