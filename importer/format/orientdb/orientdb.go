// Package orientdb loads the export of an OrientDB database: one object, with the schema before the records.
package orientdb

import (
	"cmp"
	"math"
	"regexp"
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format/jsonvalue"
	"arcadedb/importer/format/rows"
	"arcadedb/importer/format/scan"
	"arcadedb/importer/graph"
	"arcadedb/importer/load"
	"arcadedb/importer/source"
)

// Recognize reports whether a text starts as an export does.
var Recognize = regexp.MustCompile(`^\{\s*"info"\s*:\s*\{[^{}]*"(?:exporter-version|default-cluster-id)"`).Match

// Load loads an export.
func Load(l *load.Loader, file source.File, settings graph.Settings) {
	s := &schema{Loader: l, classes: map[string]*class{}, vertexClusters: map[int64]bool{}}
	var indexes value.Value
	// toRecords reads the members up to the records, and reports false if it comes to the end instead.
	toRecords := func(stream jsonvalue.Stream) bool {
		for name, ok := stream.Name(); ok; name, ok = stream.Name() {
			switch {
			case name == "records":
				return true
			case name == "schema" && len(s.classes) == 0:
				declared := stream.Value()
				if err := fault.Try(func() { s.create(declared) }); err != nil {
					panic(l.Locate(stream.Line, "", fault.From(err)))
				}
			case name == "indexes":
				indexes = stream.Value()
			default:
				stream.Pass()
			}
		}
		stream.End()
		return false
	}
	graph.Load(l, file, settings, func(buffer *scan.Buffer) graph.Reading {
		stream, next := jsonvalue.Stream{Buffer: buffer}, func(*scan.Piece) bool { return false }
		if stream.Enter('{'); toRecords(stream) {
			next = stream.Elements(func() { toRecords(stream) }).Next
		}
		return graph.Reading{Next: next, NewParser: func() func(*scan.Piece, *graph.Batch) {
			p := &parser{schema: s}
			return func(piece *scan.Piece, b *graph.Batch) {
				p.batch = b
				p.Each(piece, false, p.read, p.done)
			}
		}}
	})
	for _, declared := range indexes.List() {
		s.createIndex(declared)
	}
}

type parser struct {
	*schema
	jsonvalue.Decoder
	batch *graph.Batch
	id    value.Value
	light []value.Entry // the vertex's edges that have no record: their types and targets
}

// idOf returns a RID as an integer, or null.
func idOf(v value.Value) value.Value {
	if rid, ok := value.ParseRID(v.Text()); ok {
		return value.OfInt(rid)
	}
	return value.Nil
}

func (p *parser) read() {
	record := p.Value(value.Absent)
	name := record.Get("@class").Text()
	c := p.classes[name]
	switch {
	case name == "" || c != nil && c.system:
		p.batch.Skipped++
		return
	case c == nil:
		fault.Raise(fault.Import, "the class %q is not in the export's schema", name)
	}
	var row *rows.Builder
	switch p.id = idOf(record.Get("@rid")); c.kind {
	case catalog.Vertex:
		row = p.batch.Vertex(p.id, name)
	case catalog.Edge:
		row = p.batch.Edge(p.id, name, idOf(record.Get("out")), idOf(record.Get("in")))
	default:
		row = p.batch.Document(p.id, name)
	}
	eachField(record, c.types, func(name, typeName string, v value.Value) {
		linked := strings.HasPrefix(typeName, "LINK")
		switch {
		case c.kind == catalog.Edge && (name == "in" || name == "out"):
		case c.kind == catalog.Vertex && namesBag(name) && (linked || typeName == "" && isBag(v)):
			p.noteLightEdges(name, v)
		case linked && !v.IsNull():
			p.batch.Link(name, value.Rewrite(v, asLink))
		default:
			row.Set(name, v)
		}
	})
}

func isBag(v value.Value) bool { return len(v.List()) > 0 && !idOf(v.List()[0]).IsNull() }

func asLink(v value.Value) value.Value {
	if id := idOf(v); !id.IsNull() {
		return value.OfLink(value.RID(id.Word()))
	}
	return v
}

// noteLightEdges finds the entries of a bag that are vertices. The others are edges with records of their own.
func (p *parser) noteLightEdges(name string, bag value.Value) {
	typeName, outgoing := strings.CutPrefix(name, "out_")
	for _, entry := range bag.List() {
		if target := idOf(entry); outgoing && !target.IsNull() && p.vertexClusters[int64(value.RID(target.Word()).Bucket())] {
			p.light = append(p.light, value.Entry{Key: cmp.Or(typeName, "E"), Value: target})
		}
	}
}

func (p *parser) done(line int32, cause *fault.Error) {
	p.batch.Done(line, cause)
	for _, edge := range p.light {
		p.batch.Edge(value.Value{}, edge.Key, p.id, edge.Value)
		p.batch.Done(line, nil)
	}
	p.light = p.light[:0]
}

// letters are how @fieldTypes names the types that JSON cannot tell.
var letters = map[string]string{"a": "DATE", "t": "DATETIME", "c": "DECIMAL", "f": "DOUBLE", "d": "DOUBLE", "b": "BINARY",
	"x": "LINK", "z": "LINKLIST", "n": "LINKSET", "m": "LINKMAP", "g": "LINKBAG"}

// eachField gives fn a document's fields in their types, and without OrientDB's own.
func eachField(document value.Value, declared map[string]string, fn func(name, typeName string, v value.Value)) {
	marks := document.Get("@fieldTypes").Text()
	for _, field := range document.Map() {
		if strings.HasPrefix(field.Key, "@") {
			continue
		}
		typeName := declared[field.Key]
		for mark := range strings.SplitSeq(marks, ",") {
			if name, letter, _ := strings.Cut(mark, "="); name == field.Key && typeName == "" {
				typeName = letters[letter]
			}
		}
		fn(field.Key, typeName, convert(field.Value, typeName))
	}
}

func convert(v value.Value, typeName string) value.Value {
	const day = 24 * 60 * 60 * 1e6
	switch {
	case v.Kind() == value.List:
		for i, item := range v.List() {
			v.List()[i] = convert(item, "")
		}
	case v.Get("@type").Text() == "d":
		var entries []value.Entry
		eachField(v, nil, func(name, _ string, v value.Value) { entries = append(entries, value.Entry{Key: name, Value: v}) })
		return value.OfMap(entries)
	case typeName == "BINARY":
		return graph.OfBase64(v)
	case typeName == "DATETIME" && v.Kind() == value.Int:
		return graph.OfMillis(v)
	case typeName == "DATE" && v.Kind() == value.Int: // midnight in the server's zone, which the export does not name
		return value.OfWord(value.Date, int64(math.Round(float64(v.Word())*1000/day)))
	case typeName == "DECIMAL" || typeName == "DOUBLE" || strings.HasPrefix(typeName, "DATE"):
		converter := dataTypes[typeName].Converter("")
		if converted, ok := converter.Convert(v); ok {
			return converted
		}
	}
	return v
}
