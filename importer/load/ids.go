package load

import (
	"arcadedb/core/column"
	"arcadedb/core/value"
	"arcadedb/importer/pipeline"
)

// IDs maps the ids in some files to the vertices made from them. Any number of goroutines may read it while none writes.
type IDs struct{ known idMap }

// NewIDs returns an empty map that reserves from memory.
func NewIDs(memory *pipeline.Memory) *IDs { return &IDs{idMap{memory: memory}} }

// Put sets an id's vertex, and returns the one that it had, or 0.
func (m *IDs) Put(id value.Value, vertex value.RID) value.RID {
	return value.RID(m.known.put(id, int64(vertex)))
}

// SwapAll is Put for each of some ids, none of them null. It leaves in vertices the ones they had.
func (m *IDs) SwapAll(vertices []int64, ids *column.Vector) { m.known.swapAll(vertices, ids) }

// Get returns an id's vertex, or 0.
func (m *IDs) Get(id value.Value) value.RID { return value.RID(m.known.get(id)) }

// GetAll is Get for each of some ids, none of them null.
func (m *IDs) GetAll(vertices []int64, ids *column.Vector) { m.known.getAll(vertices, ids) }
