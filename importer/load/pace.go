package load

import (
	"cmp"
	"math"
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/importer/format"
)

// Room returns how many more rows the limit lets in. Any goroutine may call it.
func (l *Loader) Room() int64 { return l.room.Load() }

// stop unwinds to untilFull.
func (l *Loader) stop() {
	l.stopped = true
	fault.Raise(fault.Internal, "the limit of rows is reached")
}

// untilFull returns what fn does, or true if the limit ends it.
func (l *Loader) untilFull(fn func() bool) (done bool) {
	if err := fault.Try(func() { done = fn() }); err != nil {
		if done = l.stopped && fault.From(err).Kind == fault.Internal; !done {
			fault.Check(err)
		}
	}
	return done
}

// FinishWriters makes all rows visible: the edges last, since their ends are checked.
func (l *Loader) FinishWriters() {
	for _, edges := range []bool{false, true} {
		for _, w := range l.writers {
			if edges == (w.t.Kind == catalog.Edge) {
				w.Finish()
			}
		}
	}
}

// resumeWriters lets the writers go on after FinishWriters.
func (l *Loader) resumeWriters() {
	for _, w := range l.writers {
		w.appender, w.before = l.Tx.Append(w.t), l.Tx.Live()
	}
}

func (l *Loader) commit() {
	if l.Tx.CommitBatch() {
		l.settings.Ledger.Committed += l.Report.written() - l.counted
		l.counted = l.Report.written()
		l.lines.forget()
	}
}

// Stored tells of rows that came from no table, and commits if CommitEvery have come since the last time.
func (l *Loader) Stored(rows int) {
	if l.uncommitted += int64(rows); l.settings.CommitEvery > 0 && l.uncommitted >= l.settings.CommitEvery {
		l.commitMidway()
	}
}

func (l *Loader) commitMidway() {
	l.FinishWriters()
	l.commit()
	l.resumeWriters()
	l.uncommitted = 0
}

// read hands a table's rows to sinks, up to the limit. It calls finish before each commit, and at the end.
func (l *Loader) read(table format.Table, columns []format.Column, newSink func() format.Sink, finish func()) bool {
	l.requireDistinct(table.Header(), columns)
	if _, once := table.(format.Stream); l.settings.CommitEvery > 0 && !once && !l.survey(table, columns) {
		return false
	}
	if !l.readPaced(table, columns, newSink, l.settings.CommitEvery, finish) {
		return false
	}
	finish()
	return true
}

func (l *Loader) requireDistinct(header []string, columns []format.Column) {
	if len(l.settings.Rename) == 0 {
		return
	}
	for i, c := range columns {
		other := slices.IndexFunc(columns[:i], func(earlier format.Column) bool { return !earlier.Omit && earlier.Name == c.Name })
		if other >= 0 && !c.Omit && !c.Name.IsHidden() {
			fault.Raise(fault.Argument, "the columns %q and %q would both be stored as %q", header[other], header[i], c.Name)
		}
	}
}

// survey reads a table only for its columns and their types, since what is committed cannot be read again.
func (l *Loader) survey(table format.Table, columns []format.Column) (settled bool) {
	dry := newLoader(l.Context, l.Tx, l.settings)
	defer dry.Memory.Release()
	err := fault.Try(func() { settled = dry.readPaced(table, columns, func() format.Sink { return discard{} }, 0, nil) })
	// The real reading meets any fault again, after committing the rows before it.
	return settled || err != nil && len(table.Header()) == len(columns)
}

type discard struct{}

func (discard) Prepare(*format.Batch) {}
func (discard) Store(*format.Batch)   {}

func (l *Loader) readPaced(table format.Table, columns []format.Column, newSink func() format.Sink, every int64, finish func()) bool {
	// A table's rows are counted as they come, whether they end up as new records or not.
	p := &pace{Loader: l, left: l.room.Swap(math.MaxInt64), every: cmp.Or(every, math.MaxInt64), finish: finish}
	l.NewSink = func() format.Sink { return pacedSink{newSink(), p} }
	return l.untilFull(func() bool {
		if parts, ok := table.(Parts); ok {
			return parts.readEach(&l.Job, columns, &l.settings.Path)
		}
		return table.Read(&l.Job, columns)
	})
}

// pace cuts the batches of a table where a commit or the limit is due.
type pace struct {
	*Loader
	left, every int64
	finish      func()
}

type pacedSink struct {
	format.Sink
	pace *pace
}

func (s pacedSink) Store(b *format.Batch) {
	p := s.pace
	if rows := int64(b.Rows); rows < p.left && rows < p.every-p.uncommitted {
		p.left, p.uncommitted = p.left-rows, p.uncommitted+rows
		s.Sink.Store(b)
		return
	}
	var trailing []format.Reject // which belong to whatever follows the last row
	b.Rejects = slices.DeleteFunc(b.Rejects, func(reject format.Reject) bool {
		if reject.Line > b.Lines[b.Rows-1] {
			trailing = append(trailing, reject)
		}
		return reject.Line > b.Lines[b.Rows-1]
	})
	for at := 0; at < b.Rows; {
		rows := min(int64(b.Rows-at), p.left, p.every-p.uncommitted)
		s.Sink.Store(b.Slice(at, at+int(rows)))
		if at, p.left, p.uncommitted = at+int(rows), p.left-rows, p.uncommitted+rows; p.left == 0 {
			p.stop()
		}
		if p.uncommitted == p.every {
			p.finish()
			p.commitMidway()
		}
	}
	none := b.Slice(0, 0)
	none.Rejects = trailing
	s.Sink.Store(none)
}
