// Package typed is what the readers of Parquet and Arrow share. Their columns state their types, so nothing is inferred.
package typed

import (
	"bytes"
	"fmt"
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
)

// Header names the columns that have no name, and refuses two of one name.
func Header(path string, names []string) []string {
	seen := make(map[string]bool, len(names))
	for i, name := range names {
		if name == "" {
			names[i] = fmt.Sprint("column", i+1)
		}
		if seen[names[i]] {
			fault.Raise(fault.Import, "%s: two columns are named %q", path, names[i])
		}
		seen[names[i]] = true
	}
	return names
}

// Wanted is a column that goes into the batches.
type Wanted struct {
	format.Column
	// At is its place in the header.
	At      int
	heading string
	asText  bool // a key that is not an integer
}

// Choose returns the columns that are not omitted.
func Choose(header []string, columns []format.Column, isInteger func(at int) bool) (chosen []Wanted) {
	textual := map[int]bool{}
	for i, c := range columns {
		textual[c.Key] = textual[c.Key] || !isInteger(i)
	}
	for i, c := range columns {
		if !c.Omit {
			chosen = append(chosen, Wanted{c, i, header[i], c.Key != 0 && textual[c.Key]})
		}
	}
	return chosen
}

// Batcher makes one thread's batches.
type Batcher struct {
	format.Batch
	spare column.Vector
}

// Begin starts a batch.
func (b *Batcher) Begin(rows int) {
	b.Rows, b.Names, b.Columns, b.Rejects = rows, b.Names[:0], b.Columns[:0], b.Rejects[:0]
	b.Lines = slices.Grow(b.Lines[:0], rows)[:rows]
	for row := range b.Lines {
		b.Lines[row] = int32(row)
	}
}

// Add gives a column the type that the loader asked for, and adds it. Its absent cells are those that have the flaw.
func (b *Batcher) Add(c Wanted, cells *column.Vector, flaw *fault.Error) {
	if bytes.IndexByte(cells.States, column.IsAbsent) >= 0 {
		for row, state := range cells.States {
			if state == column.IsAbsent {
				b.reject(row, c, flaw)
			}
		}
	}
	b.conform(c, cells)
	b.Names, b.Columns = append(b.Names, c.Name), append(b.Columns, cells)
}

// End drops the rejected rows, and keeps one reject for each.
func (b *Batcher) End() *format.Batch {
	slices.SortStableFunc(b.Rejects, func(x, y format.Reject) int { return int(x.Line - y.Line) })
	b.Rejects = slices.CompactFunc(b.Rejects, func(x, y format.Reject) bool { return x.Line == y.Line })
	rows := make([]int, len(b.Rejects))
	for i, reject := range b.Rejects {
		rows[i] = int(reject.Line)
	}
	b.Drop(rows)
	return &b.Batch
}

func (b *Batcher) reject(row int, c Wanted, cause *fault.Error) {
	b.Rejects = append(b.Rejects, format.Reject{Line: int32(row), Column: c.heading, Cause: cause})
}

func (b *Batcher) conform(c Wanted, cells *column.Vector) {
	switch {
	case c.Rule != nil && !fits(&c.Rule.Converter, cells):
		b.rewrite(cells, func(row int, v value.Value) value.Value {
			converted, ok := c.Rule.Convert(v)
			if !ok {
				b.reject(row, c, fault.From(fault.Try(func() { c.Rule.Apply(v) })))
				return value.Nil
			}
			return converted
		})
	case c.Rule == nil && c.asText && cells.Kind != value.String:
		b.rewrite(cells, func(_ int, v value.Value) value.Value {
			if v.IsNull() {
				return v
			}
			if n, whole := v.AsInt(); whole { // pandas makes floats of integers with gaps
				v = value.OfInt(n)
			}
			return value.OfString(v.String())
		})
	}
}

func fits(c *value.Converter, cells *column.Vector) bool {
	return cells.Kind == c.Kind && (c.Kind != value.Int || slices.Min(cells.Words) >= c.Least && slices.Max(cells.Words) <= c.Greatest)
}

func (b *Batcher) rewrite(cells *column.Vector, change func(int, value.Value) value.Value) {
	b.spare.Clear()
	for row := range cells.Len() {
		b.spare.Append(change(row, cells.At(row)))
	}
	*cells, b.spare = b.spare, *cells
}
