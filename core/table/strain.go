package table

import (
	"sync/atomic"

	"arcadedb/core/sizes"
)

// Reading is slower where rows are still in a tail, where a segment has dead rows, and where an adjacency index lists
// deleted edges or has many runs. Writers leave those for later, so readers count that strain, and ask for a checkpoint
// once it is about what one would cost.

// fewRows is as many as a reader handles without counting them.
const fewRows = 16

type strain struct {
	rows   atomic.Int64
	passed atomic.Bool
}

func (s *strain) add(rows, limit int, relieve func()) {
	if relieve != nil && s.rows.Add(int64(rows)) > int64(limit) {
		s.rows.Store(0)
		s.passed.Store(true)
		relieve()
	}
}

// OnStrain sets the function that asks for a checkpoint. It must not wait for one.
func (r *Rows) OnStrain(relieve func()) *Rows {
	r.relieve = relieve
	return r
}

// strainTails blames the lowest tail, since a transaction's own is not a checkpoint's to fold.
func (r *Rows) strainTails(rows int) {
	for i := r.depth - 1; i >= 0; i-- {
		if t := r.layers[i].tail; t != nil {
			t.mu.Lock()
			versions := len(t.log)
			if t.mu.Unlock(); versions >= sizes.Batch/4 {
				t.strain.add(rows, versions, r.relieve)
			}
			return
		}
	}
}

func (r *Rows) strainAdjacency(entries int) {
	if f := r.layers[r.depth-1].frozen; f != nil {
		f.adjacencyStrain.add(entries, max(f.live/4, sizes.BulkRows), r.relieve)
	}
}

func (r *Rows) strainSegments(deadRows int) {
	if f := r.layers[r.depth-1].frozen; f != nil && deadRows > fewRows {
		const gapsPerRewrite = 4 // passing over so many dead rows costs about what rewriting a live one does
		f.segmentStrain.add(deadRows, max(gapsPerRewrite*f.live, sizes.BulkRows), r.relieve)
	}
}

// Tidying is work that Compact does only on request.
type Tidying struct {
	// Adjacency purges every deleted edge from those indexes, and merges their runs.
	Adjacency bool
	// Segments rewrites those that have more than a few dead rows.
	Segments bool
}

// Wants returns the tidying that the layer's readers have asked for.
func (f *Frozen) Wants() Tidying {
	if f == nil {
		return Tidying{}
	}
	return Tidying{f.adjacencyStrain.passed.Load(), f.segmentStrain.passed.Load()}
}

// Strained reports whether they have asked for any.
func (f *Frozen) Strained() bool { return f.Wants() != Tidying{} }
