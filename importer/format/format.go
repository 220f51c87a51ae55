// Package format is the contract between the readers of file formats, which are beneath it, and the loader.
package format

import (
	"context"
	"fmt"
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/pipeline"
)

// Table is a file of rows with named columns.
type Table interface {
	// Header returns the names of the columns. It is empty for an empty file.
	Header() []string
	// Read hands every row to the job's sinks. It returns false if it found out too late that a column has another
	// type than it thought: the caller undoes what was stored and calls it again, with the same columns.
	Read(job *Job, columns []Column) bool
}

// Stream is a table that can be read only once. It knows its columns' types beforehand, so Read never returns false.
type Stream interface {
	Table
	ReadsOnce()
}

// FramePath stands for the path of a table that is in memory.
const FramePath = "the frame"

// Column says what the loader wants of one column of a table.
type Column struct {
	Name value.Name
	// Omit leaves the column out of the batches.
	Omit bool
	// Rule is the declared property whose type the values take. Without one the reader infers the type.
	Rule *catalog.Rule
	// Key numbers, from 1, the columns that hold keys. Those are inferred as integers or else as text, and columns of
	// one number get one type.
	Key int
}

// Job is one reading of a file.
type Job struct {
	Context context.Context
	Threads int
	Memory  *pipeline.Memory
	// NewSink is called once for each thread.
	NewSink func() Sink
	// Skipped counts the rows that the reader left out on purpose, such as a header.
	Skipped  int64
	Warnings []string
}

// Sink takes batches. It may change them, but keep nothing but their strings.
type Sink interface {
	// Prepare runs in parallel, in no order, and may be wasted on a batch that is never stored.
	Prepare(*Batch)
	// Store runs for one prepared batch at a time, in the file's order.
	Store(*Batch)
}

// Batch is some rows of a file.
type Batch struct {
	column.Batch
	// Lines has each row's line, counted from FirstLine, which is not known before Store.
	Lines     []int32
	FirstLine int64
	// Rejects are the rows that are not in the batch because of a fault.
	Rejects []Reject
}

// Reject is a row that cannot be loaded.
type Reject struct {
	Line   int32  // as in Batch.Lines
	Column string // or ""
	Cause  *fault.Error
}

// Drop removes some rows, given in rising order.
func (b *Batch) Drop(rows []int) {
	if len(rows) == 0 {
		return
	}
	kept := make([]int32, 0, b.Rows)
	for row := range b.Rows {
		if len(rows) > 0 && rows[0] == row {
			rows = rows[1:]
		} else {
			kept = append(kept, int32(row))
		}
	}
	part := b.Take(kept)
	b.Rows, b.Columns, b.Lines = part.Rows, part.Columns, append(b.Lines[:0], part.Lines...)
}

// Take returns a copy of some rows, without the rejects.
func (b *Batch) Take(rows []int32) *Batch {
	part := &Batch{Batch: column.Batch{Rows: len(rows), Names: b.Names}, Lines: make([]int32, len(rows)), FirstLine: b.FirstLine}
	for _, all := range b.Columns {
		some := &column.Vector{}
		some.Take(all, rows)
		part.Columns = append(part.Columns, some)
	}
	for i, row := range rows {
		part.Lines[i] = b.Lines[row]
	}
	return part
}

// Slice returns a copy of the rows from lo up to hi. Each reject goes with the row after it, or else with the last.
func (b *Batch) Slice(lo, hi int) *Batch {
	part := &Batch{Batch: column.Batch{Rows: hi - lo, Names: slices.Clone(b.Names)},
		Lines: slices.Clone(b.Lines[lo:hi]), FirstLine: b.FirstLine}
	for _, all := range b.Columns {
		some := &column.Vector{}
		some.AppendRange(all, lo, hi)
		part.Columns = append(part.Columns, some)
	}
	for _, reject := range b.Rejects {
		if lo < hi && (lo == 0 || reject.Line > b.Lines[lo-1]) && (hi == b.Rows || reject.Line <= b.Lines[hi-1]) {
			part.Rejects = append(part.Rejects, reject)
		}
	}
	return part
}

// Line names a line of a file, or a row of a frame.
func Line(path string, line int64) string {
	if path == FramePath {
		return fmt.Sprint("row ", line)
	}
	return fmt.Sprint("line ", line)
}

// Locate returns an error with its place in a file. The column may be "".
func Locate(path string, line int64, column string, cause *fault.Error) *fault.Error {
	place := path + " " + Line(path, line)
	if column != "" {
		place += fmt.Sprintf(", column %q", column)
	}
	return fault.New(cause.Kind, "%s: %s", place, cause.Message)
}
