package format

import (
	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
)

// LaneRows is the most rows that a Lane holds.
const LaneRows = sizes.Batch / 8

// Lane gathers one column's cells from a run of records that all have the same names in the same order.
type Lane struct {
	// Kind is that of the Words: Int, Float or Float32. With any other, every cell is among the Others.
	Kind value.Kind
	// Declared says that a whole number becomes a float, if that is the Kind.
	Declared bool
	// Largest bounds the magnitude of an Int.
	Largest uint64
	Words   [LaneRows]int64
	// Others are the cells that are not in Words, by rising row.
	Others []Cell
	// Fit returns one of those as its column takes it, or false if it does not.
	Fit func(value.Value) (value.Value, bool)
}

// Cell is a value and its row.
type Cell struct {
	Row   int
	Value value.Value
}

// AppendTo adds the lane's first rows to a vector.
func (l *Lane) AppendTo(v *column.Vector, rows int) {
	var words column.Vector
	words.Adopt(l.Kind, l.Words[:])
	at := 0
	for _, cell := range l.Others {
		if cell.Row >= rows {
			break
		} else if cell.Row > at {
			v.AppendRange(&words, at, cell.Row)
		}
		v.Append(cell.Value)
		at = cell.Row + 1
	}
	if at < rows {
		v.AppendRange(&words, at, rows)
	}
}
