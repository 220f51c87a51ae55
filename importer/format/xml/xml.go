// Package xml reads XML: as a table of the root's children, and as elements for the formats that are made of it.
//
// The parser is our own because that of the standard library is several times slower, and cannot start in the middle
// of a file, as threads need to. It reads no DTD but for the entities that the file itself spells out.
package xml

import (
	"strings"

	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/rows"
	"arcadedb/importer/format/scan"
	"arcadedb/importer/source"
)

// Open reads the start of a file. keepSpaces leaves the texts of elements untrimmed.
func Open(file source.File, settings rows.Settings, keepSpaces bool, job *format.Job) format.Table {
	return rows.Open(Decoded(file), settings, job, func(buffer *scan.Buffer) rows.Reading {
		s := Start(buffer)
		return rows.Reading{
			Next: func(p *scan.Piece) bool { return s.Upcoming() != "" && s.Children(p) },
			NewParser: func() func(*scan.Piece, *rows.Builder) {
				parser, m := s.NewParser(), mapper{keepSpaces: keepSpaces}
				return func(p *scan.Piece, b *rows.Builder) {
					parser.Each(p, func(e *Element) {
						m.record(e, b)
						b.End(p.LineAt(e.At))
					}, b.Done)
				}
			},
		}
	})
}

// textName is for the text of an element that has attributes or children too.
const textName = "text"

type mapper struct {
	keepSpaces bool
	parts      []value.Entry
}

func (m *mapper) record(e *Element, b *rows.Builder) {
	if m.parts = m.split(m.parts[:0], e); len(e.Attrs)+len(e.Children) == 0 && len(m.parts) == 1 {
		m.parts[0].Key = e.Name
	}
	for _, part := range m.parts {
		if part.Value.Kind() == value.String {
			b.SetText(part.Key, part.Value.Text())
		} else {
			b.Set(part.Key, part.Value)
		}
	}
}

func (m *mapper) text(e *Element) value.Value {
	text := e.Text
	if !m.keepSpaces {
		text = strings.TrimSpace(text)
	}
	if text == "" {
		return value.Nil
	}
	return value.OfString(text)
}

// split adds an element's attributes, children and text to an empty slice.
func (m *mapper) split(parts []value.Entry, e *Element) []value.Entry {
	for _, a := range e.Attrs {
		parts = append(parts, value.Entry{Key: a.Name, Value: value.OfString(a.Value)})
	}
	for _, child := range e.Children {
		parts = append(parts, value.Entry{Key: child.Name, Value: m.nested(child)})
	}
	if text := m.text(e); !text.IsNull() {
		parts = append(parts, value.Entry{Key: textName, Value: text})
	}
	return gather(parts)
}

func (m *mapper) nested(e *Element) value.Value {
	if len(e.Attrs)+len(e.Children) == 0 {
		return m.text(e)
	}
	parts := m.split(nil, e)
	for i := range parts {
		parts[i].Key = strings.Clone(parts[i].Key)
	}
	return value.OfMap(parts)
}

// gather makes a list of the parts that have one name.
func gather(parts []value.Entry) []value.Entry {
	if !mayRepeat(parts) {
		return parts
	}
	lists, kept := map[string][]value.Value{}, parts[:0]
	for _, part := range parts {
		if lists[part.Key] = append(lists[part.Key], part.Value); len(lists[part.Key]) == 1 {
			kept = append(kept, part)
		}
	}
	for i, part := range kept {
		if items := lists[part.Key]; len(items) > 1 {
			kept[i].Value = value.OfList(items)
		}
	}
	return kept
}

func mayRepeat(parts []value.Entry) bool {
	const few = 32
	for i, part := range parts {
		for _, earlier := range parts[:i] {
			if i > few || earlier.Key == part.Key {
				return true
			}
		}
	}
	return false
}
