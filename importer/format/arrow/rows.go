package arrow

import (
	"context"
	"runtime"

	"arcadedb/core/fault"
	"arcadedb/core/memory"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/pipeline"
)

// mostRowsBytes bounds a frame that is a parameter, as the size of a request bounds any other.
const mostRowsBytes = 2 << 30

// Rows returns all the rows as a list of maps.
func (t *Table) Rows(ctx context.Context) value.Value {
	var pieces [][]value.Value
	rows, bytes := 0, 0
	job := &format.Job{Context: ctx, Threads: runtime.GOMAXPROCS(0), Memory: &pipeline.Memory{Budget: memory.NewBudget(mostRowsBytes)}}
	job.NewSink = func() format.Sink {
		return &rowSink{names: t.names, keep: func(piece []value.Value, size int) {
			if pieces, rows, bytes = append(pieces, piece), rows+len(piece), bytes+size; bytes > mostRowsBytes {
				fault.Raise(fault.Argument, "a frame that is a parameter must take under 2 GiB as rows; pass it in parts, or import it")
			}
		}}
	}
	t.Read(job, make([]format.Column, len(t.names)))
	all := make([]value.Value, 0, rows)
	for _, piece := range pieces {
		all = append(all, piece...)
	}
	return value.OfList(all)
}

type rowSink struct {
	names []string
	keep  func(rows []value.Value, bytes int)
	rows  []value.Value
	bytes int
}

func (s *rowSink) Prepare(b *format.Batch) {
	width := len(s.names)
	entries := make([]value.Entry, b.Rows*width)
	s.rows, s.bytes = make([]value.Value, b.Rows), b.Rows*(2*cellBytes+width*(entryBytes-8))
	for row := range s.rows {
		own := entries[row*width : (row+1)*width : (row+1)*width]
		for i, cells := range b.Columns {
			own[i] = value.Entry{Key: s.names[i], Value: cells.At(row)}
		}
		s.rows[row] = value.OfMap(own)
	}
	for _, cells := range b.Columns {
		s.bytes += cells.Size(0, b.Rows)
	}
}

func (s *rowSink) Store(b *format.Batch) {
	for _, reject := range b.Rejects {
		cause := fault.New(fault.Argument, "%s", reject.Cause.Message)
		panic(format.Locate(format.FramePath, b.FirstLine+int64(reject.Line), reject.Column, cause))
	}
	s.keep(s.rows, s.bytes)
}
