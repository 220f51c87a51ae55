// Package csv reads delimited text.
//
// One thread at a time cuts the text into blocks of whole rows; each block is then parsed on its own.
//
// Invariants:
//  1. Blocks are cut by the text alone, so nothing depends on the number of threads.
//  2. A block is stored in the kinds that the evidence up to its end gives. If that changes the kind of values that
//     are stored already, the rest of the file is read only for its evidence, and Read asks to be called again.
package csv

import (
	"bytes"
	"slices"
	"sync/atomic"

	"arcadedb/core/chrono"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/pipeline"
	"arcadedb/importer/source"
)

// Settings say how a file is written. Start from Defaults.
type Settings struct {
	Delimiter   string // or "" to detect it
	Quote       byte
	Point       byte            // the decimal separator
	TimePattern *chrono.Pattern // tried before ISO 8601
	Header      string          // the names, for a file that lacks them
	Skip        int             // rows at the top to leave out, or -1 if not set
	KeepSpaces  bool
	// Fixed says that the user has no settings for dates, numbers or lines to skip, so messages suggest none.
	Fixed bool

	MaxCellBytes, MaxColumns int
	// Shared, if not nil, gives the columns of one name one type in all the files that have it.
	Shared *Kinds
}

// Defaults returns the settings for a file that nothing is known about.
func Defaults() Settings {
	return Settings{Quote: '"', Point: '.', Skip: -1, MaxCellBytes: sizes.MaxValueBytes, MaxColumns: 1 << 14}
}

// Table is a delimited file.
type Table struct {
	file     source.File
	settings Settings
	dialect  *dialect
	header   topRow
	names    []string
	known    atomic.Pointer[[]evidence] // of the blocks delivered so far, in any reading
}

// Open reads the start of a file, from a reading that it uses up.
func Open(file source.File, text *source.Text, settings Settings, job *format.Job) *Table {
	t := &Table{file: file, settings: settings, dialect: sniff(text.Head(), &settings)}
	if delimiter := t.dialect.delimiter; bytes.ContainsAny(delimiter, "\r\n0123456789-") ||
		bytes.IndexByte(delimiter, settings.Quote) >= 0 {
		fault.Raise(fault.Argument, "%q cannot be the delimiter: it contains a line break, the quote, a digit or a minus", delimiter)
	}
	top := t.preamble(text, job)
	t.header = top.read()
	t.names = top.names(t.header)
	known := make([]evidence, len(t.names))
	t.known.Store(&known)
	return t
}

func (t *Table) preamble(text *source.Text, job *format.Job) *preamble {
	return &preamble{framer: framer{dialect: t.dialect}, path: t.file.Path, settings: &t.settings, text: text, job: job}
}

// Dialect returns how the file is written, by the names of the settings.
func (t *Table) Dialect() []value.Entry {
	quote := string(t.settings.Quote)
	if t.settings.Quote == NoQuote {
		quote = ""
	}
	return []value.Entry{{Key: "delimiter", Value: value.OfString(string(t.dialect.delimiter))},
		{Key: "quote", Value: value.OfString(quote)}, {Key: "decimalSeparator", Value: value.OfString(string(t.settings.Point))}}
}

// Header implements format.Table.
func (t *Table) Header() []string { return t.names }

// reading is what the workers of one Read share. But for text, it is used only in Deliver.
type reading struct {
	*Table
	job    *format.Job
	text   *source.Text
	framer *framer
	line   int64
	stored bool // whether any block has been
	void   bool // whether what was stored has the wrong kinds
	odd    []oddCells
}

// Read implements format.Table.
func (t *Table) Read(job *format.Job, columns []format.Column) bool {
	text := t.file.Open()
	defer text.Close()
	top := t.preamble(text, job)
	top.read()
	job.Skipped += top.rows
	r := &reading{Table: t, job: job, text: text, framer: &top.framer, line: top.line, odd: make([]oddCells, len(columns))}
	if shared := t.settings.Shared; shared != nil {
		r.stored = shared.lend(t, columns)
		defer shared.collect(t, columns)
	}
	pipeline.Run(job.Context, job.Threads, func() pipeline.Worker {
		return &worker{reading: r, sink: job.NewSink(), parser: t.newParser(columns)}
	})
	for i, odd := range r.odd {
		job.Warnings = odd.appendWarning(job.Warnings, t.file.Path, t.names[i])
	}
	return !r.void
}

func (t *Table) newParser(columns []format.Column) *parser {
	p := &parser{dialect: t.dialect, settings: &t.settings, fields: make([]field, len(columns))}
	for i, c := range columns {
		f := &p.fields[i]
		f.Column, f.heading, f.slot, f.empty = c, t.names[i], i, column.IsNull
		if c.Key != 0 {
			f.slot = slices.IndexFunc(columns, func(other format.Column) bool { return other.Key == c.Key })
		}
		if t.header.cells[i] == "" { // most likely a spreadsheet's margin, which should leave no trace
			f.empty = column.IsAbsent
		}
	}
	return p
}

type worker struct {
	*reading
	sink     format.Sink
	parser   *parser
	block    []byte
	reserved int
	found    []oddCells
}

func (w *worker) Take() bool {
	w.block = w.text.Next(w.block, w.job.Memory, w.framer.whole)
	return len(w.block) > 0
}

func (w *worker) Work() {
	p := w.parser
	if lines := w.text.Invalid(w.block); lines >= 0 {
		p.fatal = &format.Reject{Line: int32(lines), Cause: fault.New(fault.Import, source.InvalidText)}
		return
	}
	rows := source.Lines(w.block)
	if need := rows*len(p.fields)*cellBytes + len(w.block); need > w.reserved {
		w.job.Memory.Reserve(need-w.reserved, "parsing "+w.file.Path)
		w.reserved = need
	}
	p.known = append(p.known[:0], *w.known.Load()...)
	p.parse(w.block, rows)
	w.found = p.findOddCells(w.found[:0])
	w.sink.Prepare(&p.batch)
}

func (w *worker) Deliver() {
	p := w.parser
	if p.fatal != nil {
		panic(format.Locate(w.file.Path, w.line+int64(p.fatal.Line), p.fatal.Column, p.fatal.Cause))
	}
	if stale := w.learn(p.known); stale && !w.void {
		w.Work()
	}
	if p.batch.FirstLine = w.line; !w.void {
		for i := range w.found {
			w.odd[i].add(w.found[i], w.line)
		}
		w.sink.Store(&p.batch)
		w.stored = true
	}
	if w.line += int64(p.lines); p.leftOpen {
		w.job.Warnings = append(w.job.Warnings, format.Locate(w.file.Path, w.line-1, "",
			fault.New(fault.Import, "the last cell lacks its closing quote; was the file cut short?")).Message)
	}
}

// learn adds a block's evidence, and reports whether the block was parsed in other kinds than now hold.
func (r *reading) learn(found []evidence) (stale bool) {
	known := slices.Clone(*r.known.Load())
	for i, before := range known {
		known[i] |= found[i]
		kind := known[i].kind()
		r.void = r.void || r.stored && before.kind() != value.Absent && before.kind() != kind
		stale = stale || found[i].kind() != kind
	}
	r.known.Store(&known)
	return stale
}
