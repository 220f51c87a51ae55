// Package load stores the batches of a file in a transaction, and traces every fault back to its line.
package load

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync/atomic"

	"arcadedb/core"
	"arcadedb/core/catalog"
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
	// Rename has the property of each column that is stored under another name.
	Rename map[string]string
	// Types are declared for a table's columns.
	Types []catalog.Property
	// Existing is what to do about a row of a table whose key is taken; "" is as Refuse, but gives edges no key.
	Existing Existing
	// EdgeKey names the columns that, with its ends, identify an edge.
	EdgeKey []string
	// OneWay leaves the incoming adjacency out of the edge types that have no records yet.
	OneWay bool
	// Limit, unless it is 0, ends the load after so many rows.
	Limit int64
	// CommitEvery, unless it is 0, commits a table after every so many rows.
	CommitEvery int64
	// Ledger, if not nil, is shared by the files of one import.
	Ledger *Ledger
}

// Loader is one attempt at loading one file.
type Loader struct {
	format.Job
	Tx     *core.Tx
	Report Report

	settings    Settings
	lines       lineMap
	writers     []*Writer
	shared      map[catalog.TypeID]*Writer
	room        atomic.Int64 // for rows, under the limit
	stopped     bool         // by the limit
	counted     int64        // of the records written, in the ledger's commits
	uncommitted int64        // rows since the last commit
}

// Run calls fn as one statement. If it returns false, what it wrote is undone and it is called again.
func Run(ctx context.Context, tx *core.Tx, settings Settings, fn func(l *Loader) bool) *Report {
	again := fault.New(fault.Internal, "the file has to be read again")
	settings.Ledger = cmp.Or(settings.Ledger, &Ledger{})
	for mark := settings.Ledger.mark(); ; settings.Ledger.rewind(mark) {
		l := newLoader(ctx, tx, settings)
		err := tx.Run(ctx, func() {
			if !l.untilFull(func() bool { return fn(l) }) {
				panic(again)
			}
			if l.stopped {
				l.FinishWriters()
			}
			if settings.CommitEvery > 0 {
				l.commit()
			}
		})
		l.Memory.Release()
		if err == nil {
			l.Report.SkippedRecords, l.Report.Warnings = l.Skipped, l.Warnings
			l.Report.conclude()
			return &l.Report
		}
		if cause := fault.From(err); cause != again || l.counted > 0 {
			panic(l.lines.blame(cause))
		}
	}
}

func newLoader(ctx context.Context, tx *core.Tx, settings Settings) *Loader {
	const threadBytes = 64 * source.BlockBytes // a generous share for one thread's block and vectors
	budget := tx.DB().Budget()
	threads := min(int64(cmp.Or(settings.Threads, tx.DB().Threads())), budget.Spare()/threadBytes)
	memory := &pipeline.Memory{Budget: budget}
	l := &Loader{Tx: tx, settings: settings, lines: lineMap{memory: memory}, shared: map[catalog.TypeID]*Writer{},
		Job: format.Job{Context: ctx, Threads: int(max(threads, 1)), Memory: memory}}
	l.room.Store(cmp.Or(settings.Limit, math.MaxInt64))
	return l
}

// Locate returns an error with its place in the file. The column may be "".
func (l *Loader) Locate(line int64, column string, cause *fault.Error) *fault.Error {
	return format.Locate(l.settings.Path, line, column, cause)
}

// Settle deals with a batch's rejects: it raises the first, or counts them all.
func (l *Loader) Settle(b *format.Batch) {
	slices.SortStableFunc(b.Rejects, func(x, y format.Reject) int { return cmp.Compare(x.Line, y.Line) })
	for _, reject := range b.Rejects {
		line := b.FirstLine + int64(reject.Line)
		if !l.settings.SkipFaults {
			panic(l.Locate(line, reject.Column, reject.Cause))
		}
		if l.Report.Errors++; l.Report.Errors <= listedRejects {
			l.Warnings = append(l.Warnings, "skipped "+l.Locate(line, reject.Column, reject.Cause).Message)
		}
		l.list(line, reject.Column, func() *fault.Error { return reject.Cause })
	}
	b.Rejects = b.Rejects[:0]
}

// SkipEdge counts an edge that lacks an end. Its cause is asked for only if it will be shown.
func (l *Loader) SkipEdge(line int64, column string, cause func() *fault.Error) {
	if l.Report.SkippedEdges++; l.Report.SkippedEdges == 1 {
		l.Report.firstSkipped = l.Locate(line, column, cause()).Message
	}
	l.list(line, column, cause)
}

// list puts a row that was left out in the report, if that has room, and in the file of rejects, if there is one.
func (l *Loader) list(line int64, column string, cause func() *fault.Error) {
	listed, ledger := len(l.Report.Rejects) < listedRejects, l.settings.Ledger
	if !listed && ledger.rejects == nil {
		return
	}
	reject := Reject{File: l.settings.Path, Line: line, Column: column, Reason: cause().Message}
	if ledger.write(reject); listed {
		l.Report.Rejects = append(l.Report.Rejects, reject)
	}
}
