package jsonvalue

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"arcadedb/core/fault"
	"arcadedb/importer/format"
	"arcadedb/importer/source"
)

// plain returns the position of the next quote, backslash or control character, eight bytes at a time.
func plain(text []byte, at int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; at+8 <= len(text); at += 8 {
		w := binary.LittleEndian.Uint64(text[at:])
		// Flipping one bit puts the quote just above the control characters, so one comparison finds both.
		if found := ((w ^ 2*ones) - 0x21*ones | ((w ^ '\\'*ones) - ones)) &^ w & highs; found != 0 {
			return at + bits.TrailingZeros64(found)>>3
		}
	}
	for at < len(text) && text[at] >= ' ' && text[at] != '"' && text[at] != '\\' {
		at++
	}
	return at
}

// quoted reads a string, which is valid until the next call.
func (d *Decoder) quoted() []byte {
	from := d.at + 1
	d.at = plain(d.text, from)
	content := d.text[from:d.at]
	if d.at == len(d.text) || d.text[d.at] != '"' {
		content = d.unescape(append(d.scratch[:0], content...))
		d.scratch = content
	}
	if d.at++; !d.Checked && !utf8.Valid(content) {
		fault.Raise(fault.Import, "this is not valid JSON: "+source.InvalidText)
	}
	return content
}

var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

func (d *Decoder) unescape(dst []byte) []byte {
	for d.at == len(d.text) || d.text[d.at] != '"' {
		if d.at+1 >= len(d.text) || d.text[d.at] != '\\' {
			d.expected("a closing quote")
		}
		if c := escapes[d.text[d.at+1]]; c != 0 {
			dst, d.at = append(dst, c), d.at+2
		} else if r := d.codeUnit(); !utf16.IsSurrogate(r) {
			dst = utf8.AppendRune(dst, r)
		} else if r = utf16.DecodeRune(r, d.codeUnit()); r != utf8.RuneError {
			dst = utf8.AppendRune(dst, r)
		} else {
			fault.Raise(fault.Import, "a string has half of a surrogate pair")
		}
		from := d.at
		d.at = plain(d.text, from)
		dst = append(dst, d.text[from:d.at]...)
	}
	return dst
}

func (d *Decoder) codeUnit() rune {
	if rest := d.text[d.at:]; len(rest) >= 6 && rest[0] == '\\' && rest[1] == 'u' {
		if n, err := strconv.ParseUint(format.Borrow(rest[2:6]), 16, 16); err == nil {
			d.at += 6
			return rune(n)
		}
	}
	d.expected(`an escape such as \n or \u00e9, or the second half of a surrogate pair,`)
	return 0
}

var structural = [256]bool{'"': true, '{': true, '}': true, '[': true, ']': true}

// Length returns the length of the value at the start of a text, or 0 if it does not end there. It looks only at
// quotes and brackets.
func Length(text []byte) int {
	if len(text) > 0 && !structural[text[0]] {
		return bytes.IndexAny(text[1:], ",]} \t\r\n") + 1
	}
	for at, depth := 0, 0; at < len(text); at++ {
		c := text[at]
		if !structural[c] {
			continue
		}
		switch c {
		case '"':
			for at = plain(text, at+1); at < len(text) && text[at] != '"'; at = plain(text, min(at+1, len(text))) {
				if text[at] == '\\' {
					at++
				}
			}
		case '{', '[':
			depth++
		default:
			depth--
		}
		if depth <= 0 && at < len(text) {
			return at + 1
		}
	}
	return 0
}
