package load

import (
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/value"
	"arcadedb/importer/format"
)

// Records loads a table's rows as documents or vertices. The key's property is "" for none. It is for Run to call.
func (l *Loader) Records(table format.Table, typeName string, kind catalog.Kind, key Key) bool {
	t, p := l.Tx.EnsureType(typeName, kind), l.newPlan(table.Header())
	if len(table.Header()) == 0 {
		return true
	}
	t = l.declareTypes(p, t)
	var columns []int
	var properties []string
	for _, name := range key.properties() {
		columns, properties = append(columns, p.named(name)), append(properties, spelledAs(t, p.property(name)))
	}
	if len(properties) > 0 {
		key.Property, key.Also = properties[0], properties[1:]
		t = l.declareKey(t.ID, key)
	}
	p.bind(t)
	sink, names := &recordSink{Writer: l.NewWriter(t)}, make([]value.Name, len(columns))
	for i, at := range columns {
		names[i] = value.NameOf(properties[i])
		p.columns[at] = format.Column{Name: names[i], Rule: t.Rule(names[i]), Key: i + 1}
	}
	for _, at := range columns {
		sink.places, sink.headings = append(sink.places, p.place(at)), append(sink.headings, p.header[at])
	}
	switch {
	case l.settings.Existing.merges():
		sink.merger = sink.newMerger(&recordKeys{finder: l.newFinder(t, key), places: sink.places})
	case len(columns) > 0 && !key.Shared && indexOn(t, properties) == nil: // it is made at the end
		sink.watch(&catalog.Index{IndexDef: &catalog.IndexDef{Properties: properties}, Spec: index.Spec{Columns: names}})
	}
	return l.read(table, p.columns, func() format.Sink { return sink }, func() {
		if l.FinishWriters(); len(columns) > 0 {
			l.declareKey(t.ID, key)
		}
	})
}

type recordSink struct {
	*Writer
	places   []int // of the key's columns in the batches
	headings []string
	merger   *merger // nil if every row is a new record
}

func (s *recordSink) Prepare(b *format.Batch) {
	for i, place := range s.places {
		rejectEmptyKeys(b, place, s.headings[i])
	}
	if s.merger == nil {
		s.Screen(s.t, b)
	}
}

func (s *recordSink) Store(b *format.Batch) {
	if s.merger != nil {
		s.merger.store(b)
		return
	}
	s.DropDuplicates(b)
	s.Settle(b)
	s.Add(b)
}

var errEmptyKey = fault.New(fault.Import, "the key is empty")

// rejectEmptyKeys takes "" for empty too: it is how a program that quotes every cell writes a missing value.
func rejectEmptyKeys(b *format.Batch, place int, heading string) {
	keys := b.Columns[place]
	if len(keys.States) == 0 && keys.Kind != value.String {
		return
	}
	var empty []int
	for row := range b.Rows {
		if keys.IsNull(row) || keys.Kind == value.String && keys.Texts[row] == "" {
			empty = append(empty, row)
			b.Rejects = append(b.Rejects, format.Reject{Line: b.Lines[row], Column: heading, Cause: errEmptyKey})
		}
	}
	b.Drop(empty)
}
