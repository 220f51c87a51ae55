// Package words reads the text files of GloVe, word2vec and fastText: on each line a word and its vector, with spaces
// between. The last two begin with a line that has the number of words and of dimensions.
package words

import (
	"bytes"
	"fmt"
	"math"
	"strconv"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/core/wire"
	"arcadedb/importer/format"
	"arcadedb/importer/format/rows"
	"arcadedb/importer/format/scan"
	"arcadedb/importer/source"
)

// Layout is what the start of a file tells.
type Layout struct {
	// Dimensions is 0 if the file does not begin as one of vectors.
	Dimensions int
	// Words is the header's count, or -1 without a header.
	Words int64
}

func isBlank(r rune) bool { return r == ' ' || r == '\t' || r == '\r' || r == '\n' }

// cutLine returns the first line, and what follows the blanks after it.
func cutLine(text []byte) (line, rest []byte) {
	if end := bytes.IndexAny(text, "\r\n"); end >= 0 {
		return text[:end], bytes.TrimLeftFunc(text[end:], isBlank)
	}
	return text, nil
}

func number(field []byte) (float32, bool) {
	f, err := strconv.ParseFloat(wire.Text(field), 32)
	return float32(f), err == nil && !math.IsNaN(f) && !math.IsInf(f, 0)
}

// LayoutOf reads the first lines.
func LayoutOf(head []byte) Layout {
	first, rest := cutLine(bytes.TrimLeftFunc(head, isBlank))
	fields := bytes.FieldsFunc(first, isBlank)
	if len(fields) == 2 {
		count, badCount := strconv.ParseUint(string(fields[0]), 10, 62)
		dimensions, badDimensions := strconv.ParseUint(string(fields[1]), 10, 31)
		if second, _ := cutLine(rest); badCount == nil && badDimensions == nil && len(bytes.FieldsFunc(second, isBlank)) > int(dimensions) {
			return Layout{int(dimensions), int64(count)}
		}
	}
	layout := Layout{Words: -1}
	for ; layout.Dimensions < len(fields)-1; layout.Dimensions++ {
		if _, ok := number(fields[len(fields)-1-layout.Dimensions]); !ok {
			break
		}
	}
	return layout
}

// Recognize reports whether a text can hardly be anything else.
func Recognize(head []byte) bool {
	const fewestDimensions = 16
	layout := LayoutOf(head)
	first, _ := cutLine(head)
	return layout.Dimensions >= fewestDimensions && (layout.Words >= 0 || bytes.Count(first, []byte(".")) > layout.Dimensions/2 && !bytes.Contains(first, []byte("\t")))
}

// Open returns the table of a file, whose two columns have the given names.
func Open(file source.File, layout Layout, word, vector string, settings rows.Settings, job *format.Job) format.Table {
	settings.Names, settings.NoComments = []string{word, vector}, true
	parse := func(piece *scan.Piece, b *rows.Builder) {
		for rest := piece.Text; len(rest) > 0; {
			var line []byte
			at := piece.LineAt(len(piece.Text) - len(rest))
			line, rest = cutLine(rest)
			if line = bytes.TrimFunc(line, isBlank); len(line) == 0 || layout.isHeader(line) {
				continue
			}
			text, floats, cause := split(line, layout.Dimensions)
			if cause == nil {
				b.Set(word, value.OfString(string(text)))
				b.Set(vector, value.OfFloats(floats))
			}
			b.Done(at, cause)
		}
	}
	return rows.Open(file, settings, job, func(buffer *scan.Buffer) rows.Reading {
		return rows.Reading{Next: func(p *scan.Piece) bool { return buffer.Cut(p, scan.Lines) },
			NewParser: func() func(*scan.Piece, *rows.Builder) { return parse }}
	})
}

func (l Layout) isHeader(line []byte) bool {
	const longest = 32
	return l.Words >= 0 && l.Dimensions > 1 && len(line) < longest && string(bytes.Join(bytes.Fields(line), []byte(" "))) == fmt.Sprint(l.Words, l.Dimensions)
}

// split reads from the end, since a few of GloVe's words have spaces in them.
func split(line []byte, dimensions int) (word []byte, floats []float32, cause *fault.Error) {
	last := func() (field []byte) {
		end := len(line)
		for end > 0 && line[end-1] != ' ' && line[end-1] != '\t' {
			end--
		}
		field, line = line[end:], line[:end]
		for len(line) > 0 && (line[len(line)-1] == ' ' || line[len(line)-1] == '\t') {
			line = line[:len(line)-1]
		}
		return field
	}
	floats = make([]float32, dimensions)
	for i := dimensions - 1; i >= 0; i-- {
		var ok bool
		field := last()
		if len(line) == 0 {
			return nil, nil, fault.New(fault.Import, "the line has %d numbers after its word, and the first has %d", dimensions-1-i, dimensions)
		} else if floats[i], ok = number(field); !ok {
			return nil, nil, fault.New(fault.Import, "%s is not a finite number", value.OfString(string(field)).Quoted())
		}
	}
	word = line
	if _, extra := number(last()); extra && len(line) > 0 {
		return nil, nil, fault.New(fault.Import, "the line has more numbers than the first, which has %d", dimensions)
	}
	return word, floats, nil
}
