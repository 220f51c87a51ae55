// Package neo4j reads what apoc.export.json writes, in each of its four layouts.
package neo4j

import (
	"regexp"
	"strconv"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format/jsonvalue"
	"arcadedb/importer/format/scan"
	"arcadedb/importer/graph"
)

const (
	idMember   = `"id"\s*:\s*(?:"[^"]*"|\d+)\s*`
	typeMember = `"type"\s*:\s*"(?:node|relationship)"\s*`
	sections   = `\{\s*"(?:nodes|rels)"\s*:\s*`
)

var sectioned = regexp.MustCompile(`^` + sections)

// Recognize reports whether a text starts as an export does.
var Recognize = regexp.MustCompile(`^(?:\[\s*|` + sections + `(?:\[|\{\s*"[^"]*"\s*:)\s*)?\{\s*(?:` +
	typeMember + `,\s*` + idMember + `|` + idMember + `,\s*` + typeMember + `)(?:\}|,\s*"(?:labels?|properties|start)")`).Match

// Start begins a reading.
func Start(buffer *scan.Buffer) graph.Reading {
	s := jsonvalue.Stream{Buffer: buffer}
	var records jsonvalue.Records
	if sectioned.Match(s.Rest) {
		records.Next = inSections(s)
	} else {
		records = s.Records()
	}
	return graph.Reading{Next: records.Next, NewParser: func() func(*scan.Piece, *graph.Batch) {
		p := &parser{}
		return func(piece *scan.Piece, b *graph.Batch) { p.Each(piece, records.Lined, func() { p.read(b) }, b.Done) }
	}}
}

// inSections goes through the file's members, each a list of records or an object of them by id.
func inSections(s jsonvalue.Stream) func(*scan.Piece) bool {
	s.Enter('{')
	var closing byte
	return func(p *scan.Piece) bool {
		for closing == 0 || !s.Inside(p, closing) {
			if _, ok := s.Name(); !ok {
				s.End()
				return false
			}
			if closing = ']'; s.Peek("") == '{' {
				closing = '}'
				s.Enter('{')
			} else {
				s.Enter('[')
			}
		}
		return true
	}
}

type parser struct {
	jsonvalue.Decoder
	labels     []string
	properties []value.Entry
}

func (p *parser) text() string { return p.Value(value.Absent).Text() }

// id returns a number where it can, also for one in quotes: those are found faster and take less room.
func (p *parser) id() value.Value {
	id := p.Value(value.Absent)
	if text := id.Text(); text == "0" || text != "" && text[0] > '0' {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return value.OfInt(n)
		}
	}
	return id
}

func (p *parser) end() (id value.Value) {
	p.Fields(func(name string) {
		if name == "id" {
			id = p.id()
		} else {
			p.Skip()
		}
	})
	return id
}

func (p *parser) read(b *graph.Batch) {
	if p.Peek() == '"' { // the id before a record
		p.Skip()
		return
	}
	var kind, label string
	var id, from, to value.Value
	p.labels, p.properties = p.labels[:0], p.properties[:0]
	p.Fields(func(name string) {
		switch {
		case p.Peek() == 'n':
			p.Skip()
		case name == "type":
			kind = p.text()
		case name == "id":
			id = p.id()
		case name == "label":
			label = p.text()
		case name == "labels":
			p.Items(func() { p.labels = append(p.labels, p.text()) })
		case name == "start":
			from = p.end()
		case name == "end":
			to = p.end()
		case name == "properties":
			p.Fields(func(name string) {
				p.properties = append(p.properties, value.Entry{Key: name, Value: p.Value(value.Absent)})
			})
		default:
			p.Skip()
		}
	})
	switch kind {
	case "node":
		b.Vertex(id, p.labels...).SetAll(p.properties)
		b.KeepID()
	case "relationship":
		b.Edge(value.Value{}, label, from, to).SetAll(p.properties)
	default:
		fault.Raise(fault.Import, `the record's type must be "node" or "relationship", not %q`, kind)
	}
}
