// Package arrow reads a stream of Arrow batches, which is how a DataFrame arrives.
//
// A piece of work is some rows of one batch, so a frame that is one huge batch is read in parallel too. The batches'
// memory is the producer's: every value is copied out of it.
package arrow

import (
	"cmp"
	"context"

	"github.com/apache/arrow-go/v18/arrow"

	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/progress"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/typed"
	"arcadedb/importer/pipeline"
)

// Source is a stream of batches.
type Source interface {
	Schema() *arrow.Schema
	// Next returns a batch, which the caller releases, or nil at the end. It raises the producer's failure.
	Next(ctx context.Context) arrow.RecordBatch
}

// Settings say how a stream is read.
type Settings struct {
	// Decode reads a cell of a binary column of the extension type "arcadedb.value", whose values are of any kind.
	Decode func(cell []byte) value.Value
	// Insert follows ArcadeDB's insert_arrow: a null is no property, a zoned time is one in UTC, every float is a double,
	// and a column must be of a kind that its declared property takes without guessing.
	Insert bool
	// RowsBefore is the number of rows of the frame that precede the stream's.
	RowsBefore int64
	// RowCount is the number of the stream's own rows, or 0 if that is not known.
	RowCount int64
}

// Table is a stream as the loader reads it. Its "lines" are its rows, counted from 1.
type Table struct {
	Settings
	source Source
	fields []arrow.Field
	names  []string
}

// Open reads a stream's schema.
func Open(source Source, settings Settings) *Table {
	t := &Table{Settings: settings, source: source, fields: source.Schema().Fields()}
	for _, field := range t.fields {
		checkType(field.Name, field.Type, 0)
		t.names = append(t.names, field.Name)
	}
	t.names = typed.Header(format.FramePath, t.names)
	return t
}

// Header implements format.Table.
func (t *Table) Header() []string { return t.names }

// ReadsOnce implements format.Stream.
func (t *Table) ReadsOnce() {}

// Read implements format.Table.
func (t *Table) Read(job *format.Job, columns []format.Column) bool {
	r := &reading{Table: t, job: job, line: t.RowsBefore + 1,
		wanted: typed.Choose(t.names, columns, func(at int) bool { return kindOf(t.fields[at].Type) == value.Int })}
	for _, c := range r.wanted {
		if t.Insert && c.Rule != nil {
			requireFit(t.fields[c.At], c.Rule)
		}
	}
	r.stage = progress.Begin(job.Context, "importing", "rows", cmp.Or(t.RowCount, progress.Unknown))
	defer r.stage.End()
	defer r.drop()
	pipeline.Run(job.Context, job.Threads, r.newWorker)
	return true
}

// reading is what the workers of one Read share.
type reading struct {
	*Table
	job    *format.Job
	wanted []typed.Wanted
	stage  *progress.Stage
	// These are for Take alone.
	current arrow.RecordBatch
	taken   int // of its rows
	line    int64
}

func (r *reading) drop() {
	if r.current != nil {
		r.current.Release()
		r.current, r.taken = nil, 0
	}
}

type worker struct {
	*reading
	converter
	sink      format.Sink
	piece     arrow.RecordBatch // held from Take to the end of Work
	lo, hi    int
	firstLine int64
	vectors   []column.Vector
	batch     typed.Batcher
}

func (r *reading) newWorker() pipeline.Worker {
	return &worker{reading: r, sink: r.job.NewSink(), vectors: make([]column.Vector, len(r.wanted)),
		converter: converter{settings: r.Settings, memory: r.job.Memory}}
}

func (w *worker) Take() bool {
	const pieceBytes = 4 << 20
	for w.current == nil || w.taken == int(w.current.NumRows()) {
		w.drop()
		if w.current = w.source.Next(w.job.Context); w.current == nil {
			return false
		}
	}
	rows := min(int(w.current.NumRows())-w.taken, sizes.GroupRows)
	guard(func() {
		for rows > 1 && w.weigh(rows) > pieceBytes {
			rows /= 2
		}
	})
	w.current.Retain()
	w.piece, w.lo, w.hi, w.firstLine = w.current, w.taken, w.taken+rows, w.line
	w.taken, w.line = w.hi, w.line+int64(rows)
	return true
}

func (r *reading) weigh(rows int) (bytes int) {
	for _, c := range r.wanted {
		bytes += weight(r.current.Column(c.At), r.taken, r.taken+rows)
	}
	return bytes
}

func (w *worker) Work() {
	defer w.piece.Release()
	w.used = 0
	w.batch.Begin(w.hi - w.lo)
	for i, c := range w.wanted {
		guard(func() { w.fill(&w.vectors[i], w.fields[c.At], w.piece.Column(c.At), w.lo, w.hi) })
		w.batch.Add(c, &w.vectors[i], w.flaw)
		if w.Insert {
			for row := range w.vectors[i].States {
				if w.vectors[i].IsNull(row) {
					w.vectors[i].States[row] = column.IsAbsent
				}
			}
		}
	}
	w.sink.Prepare(w.batch.End())
}

func (w *worker) Deliver() {
	w.batch.FirstLine = w.firstLine
	w.sink.Store(&w.batch.Batch)
	w.stage.Advance(int64(w.hi - w.lo))
}

// guard blames the frame for an offset or an index that leads outside its arrays.
func guard(fn func()) {
	if err := fault.Try(fn); err != nil && fault.From(err).Kind == fault.Internal {
		fault.Raise(fault.Import, "%s is not valid Arrow data (%.200s)", format.FramePath, fault.From(err).Message)
	} else {
		fault.Check(err)
	}
}
