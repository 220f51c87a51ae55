package graph

import (
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/rows"
	"arcadedb/importer/pipeline"
)

// Batch is what a parser has found in one piece of a file. Each record starts with Vertex, Edge or Document, gets its
// properties through the builder that those return, and ends with Done.
type Batch struct {
	// Skipped counts the records that were left out on purpose.
	Skipped int64
	// LeftOut, unless it is "", names something in the piece that no record has a place for.
	LeftOut string

	settings  *Settings
	memory    *pipeline.Memory
	groups    []*group
	byType    map[groupType]*group
	current   *group
	id        value.Value // of the current record
	rejects   []format.Reject
	links     []link
	firstLine int64
}

type groupType struct {
	kind catalog.Kind
	name string // a vertex's labels, joined
}

// group is the records of one type. Their first columns are the id and, for edges, the ids of the ends.
type group struct {
	groupType
	*rows.Builder
	rows *format.Batch
	ends [2]*column.Vector
}

const idName, fromName, toName = "\x00id", "\x00from", "\x00to"

func (b *Batch) start(t groupType, id value.Value) *rows.Builder {
	g := b.byType[t]
	if g == nil {
		g = &group{groupType: groupType{t.kind, strings.Clone(t.name)}, Builder: rows.NewBuilder(&b.settings.Settings, b.memory)}
		if g.Declare(value.NameOf(idName)); t.kind == catalog.Edge {
			g.Declare(value.NameOf(fromName))
			g.Declare(value.NameOf(toName))
		}
		b.groups, b.byType[g.groupType] = append(b.groups, g), g
	}
	b.current, b.id = g, id
	g.Set(idName, id)
	return g.Builder
}

// Vertex starts a vertex. One without labels gets the default type.
func (b *Batch) Vertex(id value.Value, labels ...string) *rows.Builder {
	if id.IsNull() {
		fault.Raise(fault.Import, "the vertex has no id")
	}
	for _, label := range labels {
		catalog.CheckName("type", label)
	}
	return b.start(groupType{catalog.Vertex, strings.Join(labels, catalog.LabelSeparator)}, id)
}

// Edge starts an edge. Its id may be absent, and its type "" for the default.
func (b *Batch) Edge(id value.Value, typeName string, from, to value.Value) *rows.Builder {
	if from.IsNull() || to.IsNull() {
		fault.Raise(fault.Import, "the edge does not name both of its ends")
	}
	row := b.start(groupType{catalog.Edge, typeName}, id)
	row.Set(fromName, from)
	row.Set(toName, to)
	return row
}

// Document starts a document.
func (b *Batch) Document(id value.Value, typeName string) *rows.Builder {
	return b.start(groupType{catalog.Document, typeName}, id)
}

// KeepID stores the current record's id as its property id, unless it has one. A RID means nothing in another database.
func (b *Batch) KeepID() {
	if _, isRID := value.ParseRID(b.id.Text()); !isRID && !b.current.Has("id") {
		b.current.Set("id", b.id)
	}
}

// Done ends a record, or rejects it for a cause.
func (b *Batch) Done(line int32, cause *fault.Error) {
	if b.current != nil {
		b.current.Done(line, cause)
	} else if cause != nil {
		b.rejects = append(b.rejects, format.Reject{Line: line, Cause: cause})
	}
	b.current = nil
}

// link is a property whose links are still the file's.
type link struct {
	id     value.Value
	name   value.Name
	target value.Value
}

// Link gives the current record a property once all records are there. Each link in it has the word of an integer id.
func (b *Batch) Link(name string, v value.Value) {
	catalog.CheckName("property", name)
	b.links = append(b.links, link{b.id, value.NameOf(name), v})
}
