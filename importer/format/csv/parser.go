package csv

import (
	"bytes"
	"math"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/source"
)

// parser turns a block of rows into a batch, in one pass. Plain numbers are read where they are found; every other
// cell is cut out first and given to its field.
type parser struct {
	*dialect
	settings *Settings
	fields   []field
	batch    format.Batch
	arena    format.Arena
	scratch  []byte

	known    []evidence // by field.slot: what the block is read with, and what it has added
	widened  bool       // whether a kind has changed since the block's first row
	lines    int32      // before the current position
	fatal    *format.Reject
	leftOpen bool // whether the file ends inside quotes

	// About the current row. Its evidence counts only once the row has proved good.
	reject  format.Reject
	pending []finding
}

type finding struct {
	slot  int
	shape evidence
}

// parse reads a block that has at most the given number of rows.
func (p *parser) parse(text []byte, rows int) {
	for p.widened = true; p.widened; { // twice at most, since the first time finds all the evidence
		p.widened, p.lines, p.fatal = false, 0, nil
		p.batch.Lines, p.batch.Rejects = resize(p.batch.Lines, rows), p.batch.Rejects[:0]
		for i := range p.fields {
			p.fields[i].start(rows)
		}
		p.adapt(rows)
		p.batch.Rows = p.parseRows(text)
	}
	p.batch.Lines, p.batch.Names, p.batch.Columns = p.batch.Lines[:p.batch.Rows], p.batch.Names[:0], p.batch.Columns[:0]
	for i := range p.fields {
		if f := &p.fields[i]; !f.Omit {
			p.batch.Names, p.batch.Columns = append(p.batch.Names, f.Name), append(p.batch.Columns, f.finish(p.batch.Rows))
		}
	}
}

// adapt sets each field to the kind that is known for it, and reports whether any changed.
func (p *parser) adapt(rows int) (changed bool) {
	for i := range p.fields {
		f := &p.fields[i]
		was := f.kind
		f.adapt(p.known[f.slot], rows, len(p.delimiter) == 1 && p.delimiter[0] != p.settings.Point)
		changed = changed || f.kind != was
	}
	return changed
}

func (p *parser) parseRows(text []byte) (rows int) {
	for at := 0; at < len(text); {
		end := -1
		if c := text[at]; p.stop[c] || p.space[c] {
			end = p.blankRow(text, at)
		}
		if end < 0 {
			p.batch.Lines[rows] = p.lines
			if end = p.parseRow(text, at, rows); p.reject.Cause == nil && len(p.pending) == 0 || p.settle(rows) {
				rows++
			}
		}
		at = pastBreak(text, end)
		p.lines++
	}
	return rows
}

// parseRow stores the row at a position, and returns where its line break is.
func (p *parser) parseRow(text []byte, at, row int) int {
	fields := p.fields
	for i := range fields {
		f, end := &fields[i], -1
		if f.inline {
			from := at
			if text[at] == '-' {
				from++
			}
			word, digits := format.LeadingDigits(wordAt(text, from))
			n := format.ValueOfDigits(word)
			if digits == 8 {
				word, more := format.LeadingDigits(wordAt(text, from+8))
				n, digits = n*format.PowersOfTen[more]+format.ValueOfDigits(word), digits+more
			}
			switch {
			case uint(digits-1) >= exactDigits || text[from] == '0' && (digits > 1 || from > at && text[from+1] != p.settings.Point):
			case f.kind != value.Int:
				end = p.parseFloat(f, text, from, n, digits, from > at, row)
			case p.stop[text[from+digits]] && n <= f.largest:
				if end, f.words[row] = from+digits, int64(n); from > at {
					f.words[row] = -int64(n)
				}
			}
		}
		if end < 0 {
			end = p.parseCell(f, text, at, row)
		}
		if isBreak(text[end]) {
			for i++; i < len(fields); i++ {
				fields[i].setNull(row)
			}
			return end
		}
		at = end + len(p.delimiter)
	}
	return p.parseExtra(text, at)
}

// parseFloat goes on from the whole part of a number. It returns where the cell ends, or -1 if it is not plain.
// The digits and the power of ten are both exact as floats, so their quotient is correctly rounded.
func (p *parser) parseFloat(f *field, text []byte, from int, n uint64, digits int, negative bool, row int) int {
	end, decimals := from+digits, 0
	if text[end] == p.settings.Point {
		for more := 8; more == 8 && decimals < exactDigits; decimals += more {
			var word uint64
			word, more = format.LeadingDigits(wordAt(text, end+1+decimals))
			n = n*format.PowersOfTen[more] + format.ValueOfDigits(word)
		}
		if end += 1 + decimals; decimals == 0 || digits+decimals > exactDigits {
			return -1
		}
	}
	if !p.stop[text[end]] {
		return -1
	}
	x := float64(int64(n)) / float64(int64(format.PowersOfTen[decimals]))
	if negative {
		x = -x
	}
	if f.kind == value.Float32 {
		x = float64(float32(x))
	}
	f.words[row] = int64(math.Float64bits(x))
	return end
}

// parseCell stores any cell, and returns where it ends.
func (p *parser) parseCell(f *field, text []byte, at, row int) int {
	content, end, flags := p.cell(text, at)
	if flags > quoted {
		content = p.untangle(f.heading, content, flags)
	}
	switch {
	case f.Omit:
	case len(content) == 0 && flags == 0:
		f.setNull(row)
	case len(content) > p.settings.MaxCellBytes:
		p.refuse(f.heading, fault.New(fault.Import, "the cell has %d bytes, and maxPropertySize allows %d",
			len(content), p.settings.MaxCellBytes))
	case f.plainText:
		f.texts[row] = p.arena.Copy(content)
	case f.Rule != nil:
		p.convert(f, content, row)
	default:
		p.infer(f, content, row)
	}
	return end
}

// untangle deals with what can be inside quotes, and returns the cell's value.
func (p *parser) untangle(heading string, content []byte, flags cellFlags) []byte {
	if flags&unclosed != 0 {
		if content, p.leftOpen = bytes.TrimSuffix(content, []byte{'\r'}), true; source.Lines(content) > 0 {
			// It has swallowed the rest of the file, so there is no next row to go on with.
			p.fatal = &format.Reject{Line: p.lines, Column: heading, Cause: fault.New(fault.Import, neverClosed)}
		}
	}
	if flags&trailed != 0 {
		p.refuse(heading, fault.New(fault.Import, "text follows the closing quote of %s"+quoteAdvice,
			value.OfString(string(content)).Quoted()))
	}
	if flags&broken != 0 {
		p.lines += int32(source.Lines(content))
	}
	if flags&escaped != 0 {
		p.scratch = p.unescape(p.scratch[:0], content)
		return p.scratch
	}
	return content
}

const (
	quoteAdvice = "; a quote inside quotes is written twice, and the setting quote = '' turns quoting off"
	neverClosed = "a quote is opened and never closed" + quoteAdvice
)

// parseExtra reads the cells past the last column. Empty ones are only trailing delimiters.
func (p *parser) parseExtra(text []byte, at int) int {
	for cells, filled := len(p.fields)+1, 0; ; cells++ {
		content, end, flags := p.cell(text, at)
		if len(p.untangle("", content, flags)) > 0 {
			filled = cells
		}
		if !isBreak(text[end]) {
			at = end + len(p.delimiter)
			continue
		}
		if filled > 0 { // this explains any misfit in the cells before
			p.reject = format.Reject{Cause: fault.New(fault.Import, "the row has %d cells and the header has %d; "+
				"quote cells that contain %q, or set delimiter, or %s lines above the header",
				filled, len(p.fields), p.delimiter, p.offer("set skipEntries if there are", "remove any"))}
		}
		return end
	}
}

func (p *parser) refuse(heading string, cause *fault.Error) {
	if p.reject.Cause == nil {
		p.reject = format.Reject{Column: heading, Cause: cause}
	}
}

// settle ends a row that has a fault or new evidence, and reports whether it is kept.
func (p *parser) settle(row int) (kept bool) {
	if kept = p.reject.Cause == nil; kept {
		for _, found := range p.pending {
			p.known[found.slot] |= found.shape
		}
		p.widened = p.adapt(len(p.batch.Lines)) || p.widened
	} else {
		p.reject.Line = p.batch.Lines[row]
		p.batch.Rejects = append(p.batch.Rejects, p.reject)
		for i := range p.fields {
			p.fields[i].clearNull(row)
		}
	}
	p.reject, p.pending = format.Reject{}, p.pending[:0]
	return kept
}

// infer stores a cell of an undeclared column. If it does not fit, the block will be read again.
func (p *parser) infer(f *field, content []byte, row int) {
	shape, word := classify(format.Borrow(content), p.settings.Point)
	if f.Key != 0 && shape&(sawEmpty|sawInt|sawLongInt) == 0 {
		shape = sawText
	}
	if p.known[f.slot]&shape == 0 {
		p.pending = append(p.pending, finding{f.slot, shape})
	}
	switch {
	case f.kind == value.String:
		f.texts[row] = p.arena.Copy(content)
	case shape == sawEmpty: // how a program that quotes every cell writes a missing number
		f.setNull(row)
	case f.kind == value.Float && shape == sawInt:
		f.words[row] = value.OfFloat(float64(word)).Word()
	default:
		f.words[row] = word
	}
}
