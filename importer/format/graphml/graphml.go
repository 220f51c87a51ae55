// Package graphml reads GraphML, as TinkerPop, NetworkX, APOC, yEd and Gephi write it.
package graphml

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format/jsonvalue"
	"arcadedb/importer/format/rows"
	"arcadedb/importer/format/scan"
	"arcadedb/importer/format/xml"
	"arcadedb/importer/graph"
)

// Recognize reports whether a text starts as GraphML does.
var Recognize = regexp.MustCompile(`^(?s)(?:\s*(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>))*\s*<(?:\w+:)?graphml[\s>/]`).Match

// key is the declaration of a property.
type key struct {
	name, domain, dataType string
	list, drawing          bool
	fallback               *xml.Element
}

type keys struct {
	byID      map[string]*key
	defaulted []*key
}

func (k *keys) declare(e *xml.Element) {
	id := e.Attr("id").Text()
	declared := &key{name: cmp.Or(e.Attr("attr.name").Text(), id), domain: cmp.Or(e.Attr("for").Text(), "all"),
		dataType: strings.ToLower(e.Attr("attr.type").Text()), list: !e.Attr("attr.list").IsNull(), drawing: !e.Attr("yfiles.type").IsNull()}
	for _, child := range e.Children {
		if child.Name == "default" && !declared.drawing {
			declared.fallback, k.defaulted = child, append(k.defaulted, declared)
		}
	}
	k.byID[id] = declared
}

// Start begins a reading.
func Start(buffer *scan.Buffer) graph.Reading {
	s, known, started := xml.Start(buffer), &keys{byID: map[string]*key{}}, false
	next := func(p *scan.Piece) bool {
		for {
			switch name := s.Upcoming(); {
			case name == "":
				return false
			case s.Depth() > 1:
				started = true
				return s.Children(p)
			case name == "graph":
				s.Enter()
			case name != "key":
				s.Element()
			case started:
				s.Fail("a <key> must come before the first <graph>")
			default:
				known.declare(s.Element())
			}
		}
	}
	return graph.Reading{Next: next, NewParser: func() func(*scan.Piece, *graph.Batch) {
		p, elements := &parser{keys: known}, s.NewParser()
		return func(piece *scan.Piece, b *graph.Batch) {
			p.piece, p.batch = piece, b
			elements.Each(piece, p.element, b.Done)
		}
	}}
}

type parser struct {
	*keys
	piece *scan.Piece
	batch *graph.Batch
}

// element takes what is in a graph. Each node and edge stands or falls alone, also where they are nested.
func (p *parser) element(e *xml.Element) {
	if e.Name == "node" || e.Name == "edge" || e.Name == "hyperedge" {
		var cause *fault.Error
		if err := fault.Try(func() { p.record(e) }); err != nil {
			cause = scan.RowFault(err)
		}
		p.batch.Done(p.piece.LineAt(e.At), cause)
	}
	if k := p.keyOf(e); k != nil && !k.drawing && strings.TrimSpace(e.Text) != "" {
		p.batch.LeftOut = "the data of graphs and ports"
	}
	for _, child := range e.Children {
		if child.Name == "graph" || child.Name == "port" || e.Name == "graph" || e.Name == "port" {
			p.element(child)
		}
	}
}

func (p *parser) record(e *xml.Element) {
	switch e.Name {
	case "node":
		labels, from := p.labels(e)
		p.properties(p.batch.Vertex(e.Attr("id"), labels...), e, from)
		p.batch.KeepID()
	case "edge":
		label, from := p.data(e, "labelE"), "labelE"
		if label == "" && e.Attr("label").Text() != "" { // APOC
			label, from = e.Attr("label").Text(), "label"
		}
		p.properties(p.batch.Edge(value.Value{}, label, e.Attr("source"), e.Attr("target")), e, from)
	default:
		fault.Raise(fault.Import, "a hyperedge cannot be stored; an edge has two ends")
	}
}

// labels also returns the name of the data that they came from, which is no property.
func (p *parser) labels(e *xml.Element) (labels []string, from string) {
	if label := p.data(e, "labelV"); label != "" {
		return []string{label}, "labelV"
	}
	if joined := cmp.Or(e.Attr("labels").Text(), p.data(e, "labels")); strings.HasPrefix(joined, ":") {
		return strings.FieldsFunc(joined, func(r rune) bool { return r == ':' }), "labels"
	}
	return nil, "labelV"
}

// keyOf returns nil for an element that is not data. APOC uses keys that it does not declare.
func (p *parser) keyOf(e *xml.Element) *key {
	if e.Name != "data" {
		return nil
	}
	id := e.Attr("key").Text()
	if k := p.byID[id]; k != nil {
		return k
	}
	return &key{name: id}
}

func (p *parser) data(e *xml.Element, name string) string {
	for _, child := range e.Children {
		if k := p.keyOf(child); k != nil && k.name == name {
			return child.Text
		}
	}
	return ""
}

func (p *parser) properties(row *rows.Builder, e *xml.Element, except string) {
	caption := ""
	for _, child := range e.Children {
		switch k := p.keyOf(child); {
		case k == nil || k.name == except:
		case k.drawing || len(child.Children) > 0:
			caption = cmp.Or(caption, captionIn(child))
		default:
			row.Set(k.name, k.read(child.Text))
		}
	}
	for _, k := range p.defaulted {
		if (k.domain == e.Name || k.domain == "all") && k.name != except && !row.Has(k.name) {
			row.Set(k.name, k.read(k.fallback.Text))
		}
	}
	if caption != "" && !row.Has("label") {
		row.Set("label", value.OfString(caption))
	}
}

// captionIn finds the first text that yEd draws.
func captionIn(e *xml.Element) string {
	if e.Name == "NodeLabel" || e.Name == "EdgeLabel" {
		return strings.TrimSpace(e.Text)
	}
	for _, child := range e.Children {
		if caption := captionIn(child); caption != "" {
			return caption
		}
	}
	return ""
}

func (k *key) read(text string) (v value.Value) {
	var err error
	switch trimmed := strings.TrimSpace(text); {
	case k.list:
		v, err = jsonvalue.Parse([]byte(text))
	case k.dataType == "int" || k.dataType == "long" || k.dataType == "integer":
		n, failure := strconv.ParseInt(trimmed, 10, 64)
		v, err = value.OfInt(n), failure
	case k.dataType == "float" || k.dataType == "double":
		f, failure := strconv.ParseFloat(trimmed, 64)
		v, err = value.OfFloat(f), failure
	case k.dataType == "boolean":
		b, failure := strconv.ParseBool(trimmed)
		v, err = value.OfBool(b), failure
	default:
		return value.OfString(text)
	}
	if err != nil && strings.TrimSpace(text) == "" {
		return value.Nil
	} else if err != nil {
		fault.Raise(fault.Validation, "%s does not fit the key %q, which is of type %s", value.OfString(text).Quoted(), k.name, k.dataType)
	}
	return v
}
