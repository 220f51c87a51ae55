package csv

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/importer/format"
	"arcadedb/importer/source"
)

// preamble reads what comes before the data, a row at a time.
type preamble struct {
	framer
	path     string
	settings *Settings
	text     *source.Text
	job      *format.Job
	block    []byte
	at       int
	line     int64 // of the position
	rows     int64 // read so far, but for blank ones
}

// topRow is a row without its trailing empty cells.
type topRow struct {
	cells   []string
	line    int64
	comment bool
	flags   cellFlags
}

func (p *preamble) fail(line int64, message string, args ...any) {
	panic(format.Locate(p.path, line, "", fault.New(fault.Import, message, args...)))
}

func (p *preamble) more() bool {
	if p.at == len(p.block) {
		fault.Check(p.job.Context.Err())
		p.block, p.at = p.text.Next(p.block, p.job.Memory, p.whole), 0
	}
	return p.at < len(p.block)
}

func (p *preamble) rowAt(at int) (row topRow, next int) {
	row.cells, next, row.flags = p.row(p.block, at)
	row.line, row.comment = p.line, isComment(p.block[at:])
	for i, cell := range row.cells {
		row.cells[i] = strings.TrimSpace(cell)
	}
	for len(row.cells) > 0 && row.cells[len(row.cells)-1] == "" {
		row.cells = row.cells[:len(row.cells)-1]
	}
	return row, next
}

// take moves past one row.
func (p *preamble) take() topRow {
	row, next := p.rowAt(p.at)
	if lines := p.text.Invalid(p.block[p.at:next]); lines >= 0 {
		p.fail(p.line+int64(lines), source.InvalidText)
	}
	if bytes.IndexByte(p.block[p.at:next], 0) >= 0 {
		p.fail(p.line, "there are NUL bytes, so this is not text, or is UTF-16 and needs the setting encoding = 'utf-16le'")
	}
	if row.flags&unclosed != 0 {
		p.fail(p.line, neverClosed)
	}
	if p.line, p.at = p.line+int64(source.Lines(p.block[p.at:next])), next; len(row.cells) > 0 {
		p.rows++
	}
	return row
}

// peek returns the next row that is not blank, having moved up to it. It has no cells at the end of the file.
func (p *preamble) peek() topRow {
	for p.more() {
		if row, _ := p.rowAt(p.at); len(row.cells) > 0 {
			return row
		}
		p.take()
	}
	return topRow{}
}

// read returns the header's cells, and leaves the text at the first row of data.
func (p *preamble) read() (header topRow) {
	if p.line = 1; p.more() {
		if named := sepLine.Find(p.block); named != nil {
			p.at, p.line = len(named), 2
		}
	}
	switch {
	case p.settings.Header != "":
		p.skip()
		header = p.givenHeader()
	case p.settings.Skip > 0:
		header = p.headerAfterSkip()
	default:
		header = p.firstHeader()
	}
	p.text.Unread(p.block[p.at:])
	return header
}

// skip moves past the rows that the settings say, and returns the first that is not blank.
func (p *preamble) skip() (first topRow) {
	for n := 0; n < p.settings.Skip && p.more(); n++ {
		if row := p.take(); len(first.cells) == 0 {
			first = row
		}
	}
	return first
}

func (p *preamble) givenHeader() topRow {
	given := preamble{framer: p.framer, block: padded([]byte(p.settings.Header)), line: 1}
	if !bytes.Contains(given.block, p.delimiter) {
		given.dialect = newDialect(",", p.quote, true)
	}
	header, _ := given.rowAt(0)
	return header
}

// headerAfterSkip serves both uses of the setting. ArcadeDB takes the names from the first row and counts it among
// those skipped; a title, which is narrower than the table, has the header after it.
func (p *preamble) headerAfterSkip() topRow {
	first := p.skip()
	next := p.peek()
	if len(next.cells) == 0 || !first.comment && len(first.cells) >= len(next.cells) {
		return first
	}
	return p.take()
}

func (p *preamble) firstHeader() topRow {
	for len(p.peek().cells) > 0 {
		row := p.take()
		next := p.peek()
		switch {
		case p.settings.Skip == 0:
		case row.comment && (row.cells[0] != "#" || len(row.cells) == 1):
			if next.comment || len(next.cells) != len(row.cells) {
				continue
			}
			p.fail(row.line, "this may be a comment or the header; set skipEntries = %d if it is a comment, "+
				"and header with the same skipEntries if it names the columns", row.line)
		case len(row.cells) == 1 && len(next.cells) > 1:
			p.fail(row.line, "this has one cell and line %d has %d; set skipEntries = %d if it is a title above the header, "+
				"or set delimiter if %q is not the file's", next.line, len(next.cells), next.line-1, p.delimiter)
		}
		return row
	}
	return topRow{}
}

// names checks a header, and names the columns that have no name by their number.
func (p *preamble) names(header topRow) []string {
	if header.flags&trailed != 0 {
		p.fail(header.line, "text follows a closing quote in the header; set delimiter if %q is not the file's", p.delimiter)
	}
	if len(header.cells) > p.settings.MaxColumns {
		p.fail(header.line, "there are %d columns, and maxProperties allows %d", len(header.cells), p.settings.MaxColumns)
	}
	names, seen := slices.Clone(header.cells), map[string]bool{}
	for i := range names {
		if names[i] == "" {
			names[i] = fmt.Sprint("column", i+1)
		}
		if seen[names[i]] {
			p.fail(header.line, "two columns are named %q; rename one, or give the names in the setting header", names[i])
		}
		seen[names[i]] = true
	}
	return names
}
