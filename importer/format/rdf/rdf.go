// Package rdf reads N-Triples, N-Quads and Turtle as a table of statements.
//
// A term is stored as text: an IRI or a plain literal bare, a blank node as _:name, and any other literal in double
// quotes, with no escapes, followed by its @language or ^^<type>.
package rdf

import (
	"bytes"
	"fmt"
	"regexp"

	"github.com/zeebo/xxh3"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/rows"
	"arcadedb/importer/format/scan"
	"arcadedb/importer/source"
)

// The columns of the table. Only a statement that names its graph has the last.
const (
	Subject   = "subject"
	Predicate = "label"
	Object    = "object"
	Graph     = "graph"
)

// Syntax is a way of writing statements.
type Syntax int

// The syntaxes.
const (
	Unknown Syntax = iota
	Triples
	Quads
	Turtle
	loose // N-Quads whose full stops may be missing
)

// Settings say how a file is written.
type Settings struct {
	rows.Settings
	Syntax Syntax
	// Base is what Turtle's relative IRIs start from. Without one they are kept as they are.
	Base string
}

// Recognize reports whether a text starts with a directive, or with a subject and a predicate.
var Recognize = regexp.MustCompile(`^(?:@prefix\s|@base\s|(?i:prefix\s+\S*:|base)\s*<|(?:<[^\s<>]*>|_:\S+)[ \t]+(?:<[^\s<>]*:[^\s<>]*>[ \t]+[<"_]|a\s+<))`).Match

// Open returns the table of a file.
func Open(file source.File, settings Settings, job *format.Job) format.Table {
	settings.Names = []string{Subject, Predicate, Object, Graph}
	return rows.Open(file, settings.Settings, job, func(buffer *scan.Buffer) rows.Reading {
		syntax, whole := settings.Syntax, scan.Lines
		if syntax == Unknown {
			syntax = guess(buffer.Rest)
		}
		if syntax == Turtle {
			whole = wholeStatements
		}
		// Nodes without a name must not be taken for those of another file.
		stem := fmt.Sprintf("_:%012x-", xxh3.HashSeed(buffer.Rest, xxh3.HashString(file.Path))>>16)
		return rows.Reading{Serial: syntax == Turtle, Next: func(p *scan.Piece) bool { return buffer.Cut(p, whole) },
			NewParser: func() func(*scan.Piece, *rows.Builder) {
				return (&parser{syntax: syntax, base: settings.Base, stem: stem, prefixes: map[string]string{}}).parse
			}}
	})
}

// guess takes a text for Turtle unless nearly all of its first lines are whole statements.
func guess(head []byte) Syntax {
	p, good, bad := &parser{syntax: loose}, 0, 0
	for line := range bytes.Lines(head[:scan.Lines(head)]) {
		p.text, p.at, p.found = line, 0, p.found[:0]
		if p.peek() == 0 {
			continue
		}
		if trimmed := bytes.Trim(line, " \t\r\n"); trimmed[0] == '@' || bytes.ContainsAny(trimmed[len(trimmed)-1:], ";,[(") {
			return Turtle
		}
		if fault.Try(p.line) == nil {
			good++
		} else if bad++; good == 0 || fault.Try((&parser{syntax: Turtle, text: line}).statement) == nil {
			return Turtle
		}
	}
	if bad > good {
		return Turtle
	}
	return loose
}

type statement struct{ subject, predicate, object, graph string }

func (p *parser) parse(piece *scan.Piece, b *rows.Builder) {
	for end := 0; end < len(piece.Text); {
		p.text, p.at, p.found, p.depth, p.scratch = piece.Text, end, p.found[:0], 0, p.scratch[:0]
		if p.peek(); p.at == len(p.text) {
			return
		}
		start, read := p.at, p.line
		if p.syntax == Turtle {
			read = p.statement
		} else {
			p.text = p.text[:start+lineLength(p.text[start:])]
		}
		err := fault.Try(read)
		if end = p.at; err != nil {
			b.Done(piece.LineAt(min(p.at, len(p.text)-1)), scan.RowFault(err))
			if end = len(p.text); p.syntax == Turtle {
				if n := statementLength(p.text[start:]); n > 0 {
					end = start + n
				}
			}
			continue
		}
		for _, s := range p.found {
			b.Set(Subject, value.OfString(s.subject))
			b.Set(Predicate, value.OfString(s.predicate))
			if b.Set(Object, value.OfString(s.object)); s.graph != "" {
				b.Set(Graph, value.OfString(s.graph))
			}
			b.End(piece.LineAt(start))
		}
	}
}

func lineLength(text []byte) int {
	if n := bytes.IndexByte(text, '\n'); n >= 0 {
		text = text[:n]
	}
	if n := bytes.IndexByte(text, '\r'); n >= 0 {
		return n
	}
	return len(text)
}

// statementLength returns where a Turtle statement ends, or 0. Outside of a token, a full stop before a space can
// mean nothing else.
func statementLength(text []byte) int {
	for at := 0; at+1 < len(text); at++ {
		switch c := text[at]; c {
		case '.':
			if text[at+1] <= ' ' {
				return at + 1
			}
		case '\\':
			at++
		case '#':
			at += lineLength(text[at:])
		case '<':
			for at < len(text) && text[at] != '>' && text[at] != '\n' {
				at++
			}
		case '"', '\'':
			quotes := opening(text[at:])
			for at += len(quotes); at < len(text) && !bytes.HasPrefix(text[at:], quotes) && (len(quotes) > 1 || text[at] != '\n'); at++ {
				if text[at] == '\\' {
					at++
				}
			}
			at += len(quotes) - 1
		}
	}
	return 0
}

// opening returns the one or three quotes that a string starts with.
func opening(text []byte) []byte {
	if len(text) >= 3 && text[1] == text[0] && text[2] == text[0] {
		return text[:3]
	}
	return text[:1]
}

func wholeStatements(text []byte) (end int) {
	for n := statementLength(text); n > 0; n = statementLength(text[end:]) {
		end += n
	}
	return end
}
