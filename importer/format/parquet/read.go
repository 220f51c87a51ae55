package parquet

import (
	"bytes"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
)

// wanted is a column that goes into the batches.
type wanted struct {
	format.Column
	field   *node
	heading string
	asText  bool // a key that is not an integer
}

func (t *Table) choose(columns []format.Column) (chosen []wanted) {
	textual := map[int]bool{}
	for i, c := range columns {
		textual[c.Key] = textual[c.Key] || t.fields[i].scalar.kind != value.Int
	}
	for i, c := range columns {
		if !c.Omit {
			chosen = append(chosen, wanted{c, t.fields[i], t.names[i], c.Key != 0 && textual[c.Key]})
		}
	}
	return chosen
}

// reading is what the workers of one Read share.
type reading struct {
	*Table
	job      *format.Job
	data     *io.SectionReader
	wanted   []wanted
	cutNanos atomic.Bool

	// These are for Take alone.
	current *group
	begun   int // row groups
	line    int64

	opening sync.Mutex
	open    map[*group]bool
}

func (r *reading) release() {
	for g := range r.open {
		g.memory.Release()
	}
}

type worker struct {
	*reading
	scratch
	sink           format.Sink
	group          *group
	rows           int
	firstLine      int64
	last           bool // whether the piece ends its group
	before, after  []chan struct{}
	vectors        []column.Vector
	spare          column.Vector
	batch          format.Batch
	used, reserved int
}

func (r *reading) newWorker() *worker {
	w := &worker{reading: r, sink: r.job.NewSink(), vectors: make([]column.Vector, len(r.wanted))}
	w.charge = func(bytes int) {
		if w.used += bytes; w.used > w.reserved {
			r.job.Memory.Reserve(w.used-w.reserved, readingWork)
			w.reserved = w.used
		}
	}
	return w
}

func (w *worker) Take() bool {
	for ; w.current == nil || w.current.left <= 0; w.begun++ {
		if w.begun == w.metadata.NumRowGroups() {
			return false
		}
		w.guard(func() { w.current = w.openGroup(w.begun) })
	}
	g := w.current
	w.group, w.rows, w.firstLine = g, int(min(g.left, int64(g.pieceRows))), w.line
	g.left, w.line = g.left-int64(w.rows), w.line+int64(w.rows)
	w.last, w.before, w.after = g.left == 0, g.turns, make([]chan struct{}, len(w.wanted))
	for i := range w.after {
		w.after[i] = make(chan struct{})
	}
	g.turns = w.after
	return true
}

func (w *worker) Work() {
	flaws := make([]*fault.Error, len(w.wanted))
	w.guard(func() { w.decode(flaws) })
	b := &w.batch
	b.Rows, b.Names, b.Columns, b.Rejects, b.Lines = w.rows, b.Names[:0], b.Columns[:0], b.Rejects[:0], resize(b.Lines, w.rows)
	for row := range b.Lines {
		b.Lines[row] = int32(row)
	}
	for i, c := range w.wanted {
		cells := &w.vectors[i]
		if bytes.IndexByte(cells.States, column.IsAbsent) >= 0 {
			for row, state := range cells.States {
				if state == column.IsAbsent {
					w.reject(row, c, flaws[i])
				}
			}
		}
		w.conform(c, cells)
		b.Names, b.Columns = append(b.Names, c.Name), append(b.Columns, cells)
	}
	w.dropRejected()
	w.sink.Prepare(b)
}

// decode reads the piece's rows of each field, in its turn.
func (w *worker) decode(flaws []*fault.Error) {
	done := 0
	await := func() {
		if w.before != nil {
			<-w.before[done]
		}
	}
	defer func() { // after a failure, later pieces must neither wait for ever nor overtake an earlier one
		for ; done < len(w.after); done++ {
			await()
			close(w.after[done])
		}
	}()
	w.used = 0
	w.charge(w.rows * len(w.wanted) * cellBytes)
	a := assembler{scratch: &w.scratch, leaves: w.group.leaves}
	for ; done < len(w.after); done++ {
		await()
		w.vectors[done].Clear()
		flaws[done] = a.read(w.wanted[done].field, &w.vectors[done], w.rows)
		close(w.after[done])
	}
}

func (w *worker) reject(row int, c wanted, cause *fault.Error) {
	w.batch.Rejects = append(w.batch.Rejects, format.Reject{Line: int32(row), Column: c.heading, Cause: cause})
}

// dropRejected keeps one reject for each row.
func (w *worker) dropRejected() {
	b := &w.batch
	slices.SortStableFunc(b.Rejects, func(x, y format.Reject) int { return int(x.Line - y.Line) })
	b.Rejects = slices.CompactFunc(b.Rejects, func(x, y format.Reject) bool { return x.Line == y.Line })
	rows := make([]int, len(b.Rejects))
	for i, reject := range b.Rejects {
		rows[i] = int(reject.Line)
	}
	b.Drop(rows)
}

// conform gives a column the type that the loader asked for.
func (w *worker) conform(c wanted, cells *column.Vector) {
	switch {
	case c.Rule != nil && !fits(&c.Rule.Converter, cells):
		w.rewrite(cells, func(row int, v value.Value) value.Value {
			converted, ok := c.Rule.Convert(v)
			if !ok {
				w.reject(row, c, fault.From(fault.Try(func() { c.Rule.Apply(v) })))
				return value.Nil
			}
			return converted
		})
	case c.Rule == nil && c.asText && cells.Kind != value.String:
		w.rewrite(cells, func(_ int, v value.Value) value.Value {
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

func (w *worker) rewrite(cells *column.Vector, change func(int, value.Value) value.Value) {
	w.spare.Clear()
	for row := range cells.Len() {
		w.spare.Append(change(row, cells.At(row)))
	}
	*cells, w.spare = w.spare, *cells
}

func (w *worker) Deliver() {
	w.batch.FirstLine = w.firstLine
	if w.sink.Store(&w.batch); w.last {
		w.opening.Lock()
		defer w.opening.Unlock()
		delete(w.open, w.group)
		w.group.memory.Release()
	}
}
