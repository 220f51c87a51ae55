package csv

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/source"
)

// Request says how a query reads a file. It takes the cells as they stand: nothing is guessed, trimmed or converted.
type Request struct {
	Delimiter string
	// DelimiterSetting is what the user calls it, for messages.
	DelimiterSetting string
	Headers          bool
	Columns          []Wanted
	// Whole asks for each row as one value too: a map with Headers, and otherwise a list.
	Whole bool
}

// Wanted is a column, by name if the file has headers and otherwise by index, which counts from the end if negative.
type Wanted struct {
	Name  string
	Index int
}

// Cells is up to sizes.Batch rows, or none. A cell is null if it is missing, or empty without quotes.
type Cells struct {
	Path     string
	Lines    []int64
	Columns  []column.Vector
	Whole    column.Vector
	Warnings []string
}

// cellReader cuts rows into cells.
type cellReader struct {
	framer
	Request
	path    string
	deliver func(*Cells)
	arena   format.Arena
	scratch []byte
	line    int64
	endLine int64 // past the block's last

	row     []rawCell
	header  []string
	keys    []int // the places in the header that a row's map has
	places  []int // of the wanted columns; nil until the first row has been read
	overran bool
	batch   *Cells
}

type rawCell struct {
	content []byte
	flags   cellFlags
}

// ReadCells delivers a file's rows in order, and those before a fault before it raises that. Empty lines are no rows.
func ReadCells(file source.File, request Request, job *format.Job, deliver func(*Cells)) {
	if request.Delimiter == "" || strings.ContainsAny(request.Delimiter, "\r\n\"") {
		fault.Raise(fault.Argument, "%s cannot be %q: it is empty, or has a line break or a quote", request.DelimiterSetting, request.Delimiter)
	}
	text := file.Open()
	defer text.Close()
	r := &cellReader{framer: framer{dialect: newDialect(request.Delimiter, '"', false)}, Request: request, path: file.Path, deliver: deliver, line: 1}
	r.startBatch()
	r.checkDelimiter(text.Head())
	err := fault.Try(func() {
		for block := text.Next(nil, job.Memory, r.whole); len(block) > 0; block = text.Next(block, job.Memory, r.whole) {
			r.readBlock(block, text.Invalid(block))
			r.flush()
		}
	})
	r.flush()
	fault.Check(err)
}

func (r *cellReader) fail(line int64, message string, args ...any) {
	panic(format.Locate(r.path, line, "", fault.New(fault.Import, message, args...)))
}

func (r *cellReader) warn(message string, args ...any) {
	r.batch.Warnings = append(r.batch.Warnings, fmt.Sprintf(message, args...))
}

// checkDelimiter speaks up if the first line is not cut at all, and another delimiter cuts it.
func (r *cellReader) checkDelimiter(head []byte) {
	first, settings := FirstLineOf(head), Defaults()
	likely := sniff(head, &settings).delimiter
	if !bytes.Equal(likely, r.delimiter) && strings.Contains(first.Text, string(likely)) && !strings.Contains(first.Text, r.Delimiter) {
		r.warn("%s seems to be separated by %q, and is read as one column; set %s to that", r.path, likely, r.DelimiterSetting)
	}
}

func (r *cellReader) startBatch() {
	r.batch = &Cells{Path: r.path, Columns: make([]column.Vector, len(r.Columns))}
}

func (r *cellReader) flush() {
	if batch := r.batch; len(batch.Lines)+len(batch.Warnings) > 0 {
		for i := range batch.Columns {
			batch.Columns[i].Truncate(len(batch.Lines))
		}
		r.startBatch()
		r.deliver(batch)
	}
}

// readBlock reads whole rows. invalid is the number of lines before the first that is not valid text, or -1.
func (r *cellReader) readBlock(block []byte, invalid int) {
	badLine := r.line + int64(invalid)
	r.endLine = r.line + int64(source.Lines(block))
	for at := 0; at < len(block); r.line++ {
		if isBreak(block[at]) {
			at = pastBreak(block, at)
			continue
		}
		start, line := at, r.line
		if at = r.cutRow(block, at); invalid >= 0 && r.line >= badLine {
			r.fail(badLine, "the text is not valid UTF-8; save the file as UTF-8")
		}
		if r.places == nil {
			if r.readFirst(block[start:at], line); r.Headers {
				continue
			}
		}
		if r.addRow(line); len(r.batch.Lines) == sizes.Batch {
			r.flush()
		}
	}
}

// cutRow finds the cells of the row at a position, and returns where the next starts.
func (r *cellReader) cutRow(block []byte, at int) int {
	const mostCells = 1 << 20
	for r.row = r.row[:0]; len(r.row) < mostCells; at += len(r.delimiter) {
		var c rawCell
		if c.content, at, c.flags = r.cell(block, at); c.flags > quoted {
			r.checkQuotes(c)
		}
		if r.row = append(r.row, c); isBreak(block[at]) {
			return pastBreak(block, at)
		}
	}
	r.fail(r.line, "the row has more than %d cells", mostCells)
	return 0
}

func (r *cellReader) checkQuotes(c rawCell) {
	switch {
	case c.flags&unclosed != 0:
		r.fail(r.line, "a quote is opened and never closed; was the file cut short? A quote inside quotes is written twice")
	case c.flags&trailed != 0:
		r.fail(r.line, "text follows the closing quote of %s; a quote inside quotes is written twice, and %s sets another delimiter than %q",
			value.OfString(string(c.content)).Quoted(), r.DelimiterSetting, r.delimiter)
	case c.flags&broken != 0:
		r.line += int64(source.Lines(c.content))
	}
}

func (r *cellReader) readFirst(text []byte, line int64) {
	if bytes.IndexByte(text, 0) >= 0 {
		r.fail(line, "there are NUL bytes, so this is not text, or is UTF-16 without a byte-order mark; save the file as UTF-8")
	}
	r.places = make([]int, len(r.Columns))
	if !r.Headers {
		for i, wanted := range r.Columns {
			r.places[i] = wanted.Index
		}
		return
	}
	places := map[string]int{}
	for i := range r.row {
		name := r.valueAt(i).Text()
		if _, twice := places[name]; twice && name != "" {
			r.warn("%s has two columns named %q; the last is read", r.path, name)
		}
		r.header, places[name] = append(r.header, name), i
	}
	for i, name := range r.header {
		if name != "" && places[name] == i {
			r.keys = append(r.keys, i)
		}
	}
	for i, wanted := range r.Columns {
		place, found := places[wanted.Name]
		if r.places[i] = place; !found {
			r.places[i] = missingPlace
			r.warn("%s has no column %q, so that is null in every row%s", r.path, wanted.Name, r.nearest(wanted.Name))
		}
	}
}

const missingPlace = 1<<31 - 1

func (r *cellReader) nearest(name string) string {
	const shown = 20
	if hint := fault.Suggest(name, r.header); hint != "" {
		return hint
	}
	return fmt.Sprintf("; its header has %.60q", r.header[:min(shown, len(r.header))])
}

// textAt returns a cell of the row, or false for null.
func (r *cellReader) textAt(place int) (string, bool) {
	if place < 0 {
		place += len(r.row)
	}
	if uint(place) >= uint(len(r.row)) {
		return "", false
	}
	c := &r.row[place]
	if c.flags&escaped != 0 {
		r.scratch = r.unescape(r.scratch[:0], c.content)
		return r.arena.Copy(r.scratch), true
	}
	return r.arena.Copy(c.content), len(c.content) > 0 || c.flags != 0
}

func (r *cellReader) valueAt(place int) value.Value {
	if text, ok := r.textAt(place); ok {
		return value.OfString(text)
	}
	return value.Nil
}

func (r *cellReader) addRow(line int64) {
	b := r.batch
	if b.Lines == nil {
		b.Lines = make([]int64, 0, min(sizes.Batch, int(r.endLine-line)))
		for i := range b.Columns {
			b.Columns[i].Extend(value.String, cap(b.Lines))
		}
	}
	for i, place := range r.places {
		text, ok := r.textAt(place)
		if b.Columns[i].Texts[len(b.Lines)] = text; !ok {
			b.Columns[i].EditStates()[len(b.Lines)] = column.IsNull
		}
	}
	b.Lines = append(b.Lines, line)
	if r.Whole {
		b.Whole.Append(r.wholeRow())
	}
	if r.Headers && len(r.row) > len(r.header) && !r.overran &&
		slices.ContainsFunc(r.row[len(r.header):], func(c rawCell) bool { return len(c.content) > 0 }) {
		r.overran = true
		r.warn("%s line %d has %d cells and the header has %d, so the last are not read; cells that contain %q need quotes",
			r.path, line, len(r.row), len(r.header), r.delimiter)
	}
}

func (r *cellReader) wholeRow() value.Value {
	if !r.Headers {
		items := make([]value.Value, len(r.row))
		for i := range items {
			items[i] = r.valueAt(i)
		}
		return value.OfList(items)
	}
	entries := make([]value.Entry, len(r.keys))
	for i, place := range r.keys {
		entries[i] = value.Entry{Key: r.header[place], Value: r.valueAt(place)}
	}
	return value.OfMap(entries)
}
