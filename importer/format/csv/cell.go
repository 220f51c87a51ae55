package csv

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// NoQuote stands in for the quote of a file that has none. It is never part of valid UTF-8.
const NoQuote = 0xff

// dialect is how a file separates and quotes its cells.
//
// A quote opens a cell only at its start, and is doubled inside; anywhere else it is an ordinary character, as a
// backslash always is. The methods take text that ends in a line break and has source.Padding.
type dialect struct {
	delimiter []byte
	quote     byte
	space     [256]bool // what is trimmed around a cell
	stop      [256]bool // the line breaks, and the delimiter's first byte
}

func newDialect(delimiter string, quote byte, trim bool) *dialect {
	d := &dialect{delimiter: []byte(delimiter), quote: quote}
	d.space[' '], d.space['\t'] = trim, trim
	d.space[delimiter[0]] = false
	d.stop['\n'], d.stop['\r'], d.stop[delimiter[0]] = true, true, true
	return d
}

type cellFlags uint8

const (
	quoted   cellFlags = 1 << iota
	escaped            // it has doubled quotes
	broken             // it has line breaks
	trailed            // text follows the closing quote
	unclosed           // the text ended before the closing quote
)

func isBreak(c byte) bool { return c == '\n' || c == '\r' }

// pastBreak returns the position after the line break at one.
func pastBreak(text []byte, at int) int {
	if text[at] == '\r' && at+1 < len(text) && text[at+1] == '\n' {
		return at + 2
	}
	return at + 1
}

const ones, highBits = 0x0101010101010101, 0x8080808080808080

// wordAt may read into the padding.
func wordAt(text []byte, at int) uint64 { return binary.LittleEndian.Uint64(text[at : at+8]) }

// find returns the position of the next line break or given byte, testing eight bytes at a time.
func find(text []byte, at int, target byte) int {
	pattern := uint64(target) * ones
	for {
		word := wordAt(text, at)
		same := word ^ pattern
		hits := ((same-ones)&^same | (word-('\r'+1)*ones)&^word) & highBits // the lowest is exact
		if hits == 0 {
			at += 8
			continue
		}
		at += bits.TrailingZeros64(hits) >> 3
		if c := text[at]; c == target || isBreak(c) {
			return at
		}
		at++
	}
}

// cellEnd returns the position of the next delimiter or line break.
func (d *dialect) cellEnd(text []byte, at int) int {
	for {
		at = find(text, at, d.delimiter[0])
		if len(d.delimiter) == 1 || isBreak(text[at]) || bytes.HasPrefix(text[at:], d.delimiter) {
			return at
		}
		at++
	}
}

// cell returns the content of the cell at a position, and where its delimiter or line break is.
func (d *dialect) cell(text []byte, at int) (content []byte, end int, flags cellFlags) {
	for d.space[text[at]] {
		at++
	}
	if text[at] == d.quote {
		return d.quotedCell(text, at+1)
	}
	end = d.cellEnd(text, at)
	last := end
	for last > at && d.space[text[last-1]] {
		last--
	}
	return text[at:last], end, 0
}

func (d *dialect) quotedCell(text []byte, from int) (content []byte, end int, flags cellFlags) {
	at := find(text, from, d.quote)
	for flags = quoted; text[at] != d.quote || text[at+1] == d.quote; at = find(text, at+1, d.quote) {
		switch {
		case text[at] == d.quote:
			flags |= escaped
			at++
		case at == len(text)-1:
			return text[from:at], at, flags | unclosed
		default:
			flags |= broken
		}
	}
	if end = at + 1; len(d.delimiter) > 1 || !d.stop[text[end]] {
		if end = d.cellEnd(text, end); len(bytes.Trim(text[at+1:end], " \t")) > 0 {
			flags |= trailed
		}
	}
	return text[from:at], end, flags
}

// unescape appends a cell's content with its doubled quotes made single.
func (d *dialect) unescape(dst, content []byte) []byte {
	for n := bytes.IndexByte(content, d.quote); n >= 0; n = bytes.IndexByte(content, d.quote) {
		dst, content = append(dst, content[:n+1]...), content[min(n+2, len(content)):]
	}
	return append(dst, content...)
}

// blankRow returns the position of the line break of a row that has only delimiters and spaces, or else -1.
func (d *dialect) blankRow(text []byte, at int) int {
	for !isBreak(text[at]) {
		switch {
		case bytes.HasPrefix(text[at:], d.delimiter):
			at += len(d.delimiter)
		case d.space[text[at]]:
			at++
		default:
			return -1
		}
	}
	return at
}

// row returns the cells of the row at a position, where the next row starts, and the flags of all its cells.
// It is the plain way to read a row, for the few that come before the data.
func (d *dialect) row(text []byte, at int) (cells []string, next int, all cellFlags) {
	for {
		content, end, flags := d.cell(text, at)
		if flags&escaped != 0 {
			content = d.unescape(nil, content)
		}
		cells, all = append(cells, string(content)), all|flags
		if isBreak(text[end]) {
			return cells, pastBreak(text, end), all
		}
		at = end + len(d.delimiter)
	}
}
