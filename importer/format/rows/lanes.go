package rows

import (
	"math"

	"arcadedb/core/column"
	"arcadedb/core/value"
	"arcadedb/importer/format"
)

// Lanes returns one for each cell of the row that has just ended, for more rows with the same names. It returns none
// if that row was rejected.
func (b *Builder) Lanes() []*format.Lane {
	b.lanes = b.lanes[:0]
	for _, f := range b.ended {
		if f.lane == nil {
			f.lane = &format.Lane{Declared: f.Rule != nil, Largest: math.MaxInt64}
			f.lane.Fit = func(v value.Value) (value.Value, bool) {
				v, cause := b.fit(f, v)
				return v, cause == nil || f.Omit
			}
		}
		if f.Rule != nil {
			f.lane.Kind, f.lane.Largest = f.Rule.Kind, uint64(f.Rule.Greatest)
		} else if !f.cell.IsNull() {
			f.lane.Kind = f.cell.Kind()
		}
		b.lanes = append(b.lanes, f.lane)
	}
	return b.lanes
}

// AddLanes adds a row from the Lanes for each line.
func (b *Builder) AddLanes(lines []int32) {
	b.reserve(len(lines))
	for _, f := range b.ended {
		if !f.Omit {
			f.vector.AppendMissing(column.IsAbsent, b.batch.Rows-f.vector.Len())
			f.lane.AppendTo(&f.vector, len(lines))
		}
	}
	b.batch.Rows, b.batch.Lines = b.batch.Rows+len(lines), append(b.batch.Lines, lines...)
}
