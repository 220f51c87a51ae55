package plan

import (
	"arcadedb/core/index"
	"arcadedb/core/sizes"
	"arcadedb/query/functions"
)

// Lead is a condition that only some indexes can serve. It says that a Part of the hint's property equals the value or,
// with AnyOf, one of its items; Part.IgnoreCase says that the property is put in lower case first.
type Lead struct {
	Hint
	Part index.Part
	// Prefix says instead that the property starts with the value, and Pattern that the value is one for LIKE.
	Prefix, Pattern bool
}

// EndHint is an equality on the RID of an edge's source, if Side is Out, or of its target.
type EndHint struct {
	Hint
	Side functions.Direction
}

// TooManyEnds is the length at which an EndHint's list is not used, and so may be cut off.
const TooManyEnds = sizes.Batch * 2

// Top says that only the records that come first by a property are wanted, so that a scan may go by an index.
type Top struct {
	Name                  string
	Descending, NullsLast bool
	// SkipsNulls says that records without the property are not wanted at all.
	SkipsNulls bool
}

// Enough passes its input's rows on, and lets the scan beneath it, which has a Top, end once they fill a window.
type Enough struct {
	From
	Scan   *Scan
	Window *Limit
}

// Parts implements Node.
func (n *Enough) Parts() ([]**Expr, []Slot) { return nil, nil }
