package load

import (
	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/value"
	"arcadedb/importer/format"
)

// Preview is what loading a table would store.
type Preview struct {
	// Columns has each property's data type: "ANY" if its values differ in type, and null if it has none.
	Columns []value.Entry
	// Rows are the first, as maps.
	Rows []value.Value
}

// Preview reads a table, for the named type if there is one, and stores nothing. It is for Run to call.
func (l *Loader) Preview(table format.Table, typeName string, rows int, into *Preview) bool {
	*into = Preview{}
	if len(table.Header()) == 0 {
		return true
	}
	schema, p := l.Tx.Catalog(), l.newPlan(table.Header())
	t := schema.Find(typeName)
	if t == nil {
		schema = catalog.New().WithType(1, typeName, catalog.Document, nil)
		t = schema.Type(1)
	}
	for _, property := range p.undeclared(t) {
		schema = schema.WithProperty(t.ID, property)
	}
	t = schema.Type(t.ID)
	p.bind(t)
	sink := &previewSink{Loader: l, t: t, preview: into, rows: rows, kinds: map[value.Name]value.Kind{}}
	for _, c := range p.columns {
		if !c.Omit {
			sink.learn(c.Name, value.Absent)
		}
	}
	return l.read(table, p.columns, func() format.Sink { return sink }, sink.finish)
}

type previewSink struct {
	*Loader
	t       *catalog.Type
	preview *Preview
	rows    int
	names   []value.Name
	kinds   map[value.Name]value.Kind
}

func (s *previewSink) Prepare(b *format.Batch) { s.Screen(s.t, b) }

func (s *previewSink) Store(b *format.Batch) {
	s.Settle(b)
	for i, name := range b.Names {
		cells := b.Columns[i]
		if cells.Kind != column.Mixed {
			s.learn(name, cells.Kind)
		}
		for row := 0; cells.Kind == column.Mixed && row < b.Rows; row++ {
			if !cells.IsNull(row) {
				s.learn(name, cells.Values[row].Kind())
			}
		}
	}
	for row := 0; row < b.Rows && len(s.preview.Rows) < s.rows; row++ {
		s.preview.Rows = append(s.preview.Rows, value.Storable(value.OfMap(b.Row(nil, row).Properties())))
	}
}

func (s *previewSink) learn(name value.Name, kind value.Kind) {
	switch known, seen := s.kinds[name]; {
	case !seen:
		s.names, s.kinds[name] = append(s.names, name), kind
	case known == value.Absent:
		s.kinds[name] = kind
	case kind != value.Absent && kind != known:
		s.kinds[name] = column.Mixed
	}
}

func (s *previewSink) finish() {
	for _, name := range s.names {
		dataType := value.Nil
		switch rule, kind := s.t.Rule(name), s.kinds[name]; {
		case rule != nil:
			dataType = value.OfString(string(rule.Type))
		case kind == column.Mixed:
			dataType = value.OfString("ANY")
		case kind != value.Absent:
			dataType = value.OfString(string(value.DataTypeOf(kind)))
		}
		s.preview.Columns = append(s.preview.Columns, value.Entry{Key: name.String(), Value: dataType})
	}
}
