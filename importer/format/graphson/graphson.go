// Package graphson reads TinkerPop's adjacency lists, in versions 1 to 3, with types or without.
package graphson

import (
	"bytes"
	"regexp"
	"strings"

	"arcadedb/core/chrono"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format/jsonvalue"
	"arcadedb/importer/format/scan"
	"arcadedb/importer/graph"
)

const vertexStart = `\{\s*(?:"@class"\s*:\s*"[^"]*"\s*,\s*)?"id"\s*:\s*(?:\{[^{}]*\}|\[[^\]]*\]|"(?:[^"\\]|\\.)*"|[^,{\["]+)\s*,\s*"label"\s*:\s*"(?:[^"\\]|\\.)*"\s*`

var (
	wrapped = regexp.MustCompile(`^\{\s*"vertices"\s*:\s*\[`)
	first   = regexp.MustCompile(`^(?:\{\s*"vertices"\s*:\s*\[\s*)?` + vertexStart + `(?:\}|,\s*"(?:inE|outE|properties)"\s*:\s*\{)`)
	// telling is what documents that happen to have an id and a label do not have.
	telling = regexp.MustCompile(`"(?:inV|outV)"\s*:|"@type"\s*:\s*"g:|\[\s*\{[^\[\]]*"id"\s*:[^\[\]]*"value"\s*:|"java\.util\.`)
)

// Recognize reports whether a text starts as GraphSON does.
func Recognize(head []byte) bool { return first.Match(head) && telling.Match(head) }

// Start begins a reading.
func Start(buffer *scan.Buffer) graph.Reading {
	s := jsonvalue.Stream{Buffer: buffer}
	key := ""
	if wrapped.Match(s.Rest) {
		key = "vertices"
	}
	records := s.Under(key)
	return graph.Reading{Next: records.Next, NewParser: func() func(*scan.Piece, *graph.Batch) {
		p := &parser{}
		return func(piece *scan.Piece, b *graph.Batch) {
			p.batch, p.javaTyped = b, bytes.Contains(piece.Text, []byte(`"@class"`))
			p.Each(piece, records.Lined, p.read, p.done)
		}
	}}
}

type parser struct {
	jsonvalue.Decoder
	batch                        *graph.Batch
	javaTyped                    bool
	id, label, properties, edges value.Value
}

// read leaves out inE, since every edge is under the outE of its source too.
func (p *parser) read() {
	p.id, p.label, p.properties, p.edges = value.Nil, value.Nil, value.Nil, value.Nil
	p.Fields(func(name string) {
		switch name {
		case "id":
			p.id = p.plain(p.Value(value.Absent))
		case "label":
			p.label = p.Value(value.Absent)
		case "properties":
			p.properties = p.plain(p.Value(value.Absent))
		case "outE":
			p.edges = p.plain(p.Value(value.Absent))
		default:
			p.Skip()
		}
	})
	var labels []string
	if label := p.label.Text(); label != "" {
		labels = strings.Split(label, "::") // how Neo4j and Neptune join them
	}
	row := p.batch.Vertex(p.id, labels...)
	for _, property := range p.properties.Map() {
		for _, each := range property.Value.List() {
			if len(each.Get("properties").Map()) > 0 {
				p.batch.LeftOut = "the properties of properties"
			}
		}
		row.Set(property.Key, valuesOf(property.Value))
	}
	p.batch.KeepID()
}

// valuesOf returns a list only for a property that has several values.
func valuesOf(property value.Value) value.Value {
	all := property.List()
	if property.Kind() != value.List {
		fault.Raise(fault.Import, "a vertex's property must be a list of objects with a value, not %s", property.Quoted())
	}
	if len(all) == 1 {
		return all[0].Get("value").OrNull()
	}
	for i := range all {
		all[i] = all[i].Get("value").OrNull()
	}
	return property
}

// done adds the edges of a rejected vertex too, so that they are counted as skipped.
func (p *parser) done(line int32, cause *fault.Error) {
	p.batch.Done(line, cause)
	for _, labelled := range p.edges.Map() {
		for _, edge := range labelled.Value.List() {
			cause = nil
			if err := fault.Try(func() { p.edge(labelled.Key, edge) }); err != nil {
				cause = scan.RowFault(err)
			}
			p.batch.Done(line, cause)
		}
	}
}

func (p *parser) edge(label string, edge value.Value) {
	p.batch.Edge(value.Value{}, label, p.id, edge.Get("inV")).SetAll(edge.Get("properties").Map())
}

// plain takes the type marks out of a value that was just read, in place.
func (p *parser) plain(v value.Value) value.Value {
	items, entries := v.List(), v.Map()
	switch {
	case len(entries) == 2 && strings.Contains(v.Get("@type").Text(), ":") && v.Get("@value").Kind() != value.Absent:
		name := v.Get("@type").Text()
		return typed(name[strings.IndexByte(name, ':')+1:], p.plain(v.Get("@value")))
	case p.javaTyped && len(items) == 2 && strings.HasPrefix(items[0].Text(), "java."):
		name := items[0].Text()
		return typed(name[strings.LastIndexByte(name, '.')+1:], p.plain(items[1]))
	case p.javaTyped && len(entries) > 0 && entries[0].Key == "@class":
		entries = entries[1:]
		v = value.OfMap(entries)
	}
	for i := range items {
		items[i] = p.plain(items[i])
	}
	for i := range entries {
		entries[i].Value = p.plain(entries[i].Value)
	}
	return v
}

var converters = map[string]value.Converter{"Double": value.TypeDouble.Converter(""), "Float": value.TypeDouble.Converter(""),
	"BigDecimal": value.TypeDecimal.Converter(""), "LocalDate": value.TypeDate.Converter("")}

// typed leaves a value as JSON has it where there is no better kind for it.
func typed(name string, v value.Value) value.Value {
	switch name {
	case "Int32", "Int64":
	case "Map":
		var entries []value.Entry
		for pairs := v.List(); len(pairs) >= 2; pairs = pairs[2:] {
			entries = value.Put(entries, pairs[0].String(), pairs[1])
		}
		if v.Kind() == value.List {
			return value.OfMap(entries)
		}
	case "Date", "Timestamp":
		return graph.OfMillis(v)
	case "DateTime", "LocalDateTime", "OffsetDateTime", "ZonedDateTime", "Instant":
		if m, err := chrono.Parse(v.Text(), chrono.DateTime); err == nil {
			return value.OfMoment(m)
		}
	case "LocalTime", "OffsetTime":
		if m, err := chrono.Parse(v.Text(), chrono.Time); err == nil {
			return value.OfMoment(m)
		}
	case "Duration", "Period":
		if d, err := chrono.ParseDuration(v.Text()); err == nil {
			return value.OfDuration(d)
		}
	case "ByteBuffer", "Binary":
		return graph.OfBase64(v)
	default:
		if converter, known := converters[name]; known {
			if converted, ok := converter.Convert(v); ok {
				return converted
			}
		}
	}
	return v
}
