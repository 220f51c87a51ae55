package functions

import (
	"arcadedb/core/catalog"
	"arcadedb/core/value"
)

// Hit is a record that a search has found.
type Hit struct {
	RID   int64
	Score float64
}

// Compare puts the best first, and equals in the order of their RIDs.
func (h Hit) Compare(other Hit) int {
	switch {
	case h.Score > other.Score || h.Score == other.Score && h.RID < other.RID:
		return -1
	case h == other:
		return 0
	}
	return 1
}

// Finder returns, in no order, all records of a type for which a condition holds, given its arguments after the record.
type Finder func(env *Env, t *catalog.Type, args []value.Value, scored bool) []Hit
