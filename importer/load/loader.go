// Package load stores the batches of a file in a transaction, and traces every fault back to its line.
package load

import (
	"cmp"
	"context"
	"slices"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/importer/format"
	"arcadedb/importer/pipeline"
	"arcadedb/importer/source"
)

// Settings are what holds for one file's load.
type Settings struct {
	Path string
	// Threads is 0 for as many as the database has.
	Threads int
	// SkipFaults counts a row that cannot be stored as an error and goes on.
	SkipFaults bool
	// Include names the columns of a table to store; nil stands for all.
	Include []string
}

// Loader is one attempt at loading one file.
type Loader struct {
	format.Job
	Tx     *core.Tx
	Report Report

	settings Settings
	lines    lineMap
}

// Run calls fn as one statement. If it returns false, what it wrote is undone and it is called again.
func Run(ctx context.Context, tx *core.Tx, settings Settings, fn func(l *Loader) bool) *Report {
	again := fault.New(fault.Internal, "the file has to be read again")
	for {
		l := newLoader(ctx, tx, settings)
		err := tx.Run(ctx, func() {
			if !fn(l) {
				panic(again)
			}
		})
		l.Memory.Release()
		if err == nil {
			l.Report.SkippedRecords, l.Report.Warnings = l.Skipped, l.Warnings
			l.Report.conclude()
			return &l.Report
		}
		if cause := fault.From(err); cause != again {
			panic(l.lines.blame(settings.Path, cause))
		}
	}
}

func newLoader(ctx context.Context, tx *core.Tx, settings Settings) *Loader {
	const threadBytes = 64 * source.BlockBytes // a generous share for one thread's block and vectors
	budget := tx.DB().Budget()
	threads := min(int64(cmp.Or(settings.Threads, tx.DB().Threads())), budget.Spare()/threadBytes)
	memory := &pipeline.Memory{Budget: budget}
	return &Loader{Tx: tx, settings: settings, lines: lineMap{memory: memory},
		Job: format.Job{Context: ctx, Threads: int(max(threads, 1)), Memory: memory}}
}

// Locate returns an error with its place in the file. The column may be "".
func (l *Loader) Locate(line int64, column string, cause *fault.Error) *fault.Error {
	return format.Locate(l.settings.Path, line, column, cause)
}

// Settle deals with a batch's rejects: it raises the first, or counts them all.
func (l *Loader) Settle(b *format.Batch) {
	slices.SortStableFunc(b.Rejects, func(x, y format.Reject) int { return cmp.Compare(x.Line, y.Line) })
	for _, reject := range b.Rejects {
		if !l.settings.SkipFaults {
			panic(l.Locate(b.FirstLine+int64(reject.Line), reject.Column, reject.Cause))
		}
		if l.Report.Errors++; l.Report.Errors <= listedRejects {
			l.Warnings = append(l.Warnings, "skipped "+l.Locate(b.FirstLine+int64(reject.Line), reject.Column, reject.Cause).Message)
		}
	}
	b.Rejects = b.Rejects[:0]
}

// SkipEdge counts an edge that lacks an end. Only the first one's cause is asked for.
func (l *Loader) SkipEdge(line int64, column string, cause func() *fault.Error) {
	if l.Report.SkippedEdges++; l.Report.SkippedEdges == 1 {
		l.Report.firstSkipped = l.Locate(line, column, cause()).Message
	}
}
