package load

import (
	"slices"
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/value"
	"arcadedb/importer/format"
)

// plan is what is wanted of each column of a table.
type plan struct {
	path    string
	header  []string
	columns []format.Column
}

// newPlan stores the included columns as properties of a type. A declared one may differ from its column in case.
func (l *Loader) newPlan(header []string, t *catalog.Type) *plan {
	p := &plan{path: l.settings.Path, header: header, columns: make([]format.Column, len(header))}
	for i, name := range header {
		p.columns[i] = format.Column{Name: value.NameOf(name), Rule: t.Rule(value.NameOf(name)), Omit: l.settings.Include != nil}
	}
	for _, rule := range t.Rules {
		if at := p.find(rule.Name); at >= 0 && p.columns[at].Rule == nil {
			p.columns[at].Name, p.columns[at].Rule = rule.Column, rule
		}
	}
	for _, name := range l.settings.Include {
		p.columns[p.named(name)].Omit = false
	}
	return p
}

// find returns the column with a name, or else the one that has it in another case, or else -1.
func (p *plan) find(name string) int {
	if at := slices.Index(p.header, name); at >= 0 {
		return at
	}
	alike := func(heading string) bool { return strings.EqualFold(heading, name) }
	if at := slices.IndexFunc(p.header, alike); at >= 0 && !slices.ContainsFunc(p.header[at+1:], alike) {
		return at
	}
	return -1
}

func (p *plan) named(name string) int {
	at := p.find(name)
	if at < 0 {
		fault.Raise(fault.Import, "%s has no column %q, only %s%s", p.path, name,
			value.OfStrings(p.header).Quoted(), fault.Suggest(name, p.header))
	}
	return at
}

// place returns where a column is in the batches, which lack the omitted ones.
func (p *plan) place(at int) (place int) {
	for _, c := range p.columns[:at] {
		if !c.Omit {
			place++
		}
	}
	return place
}

// Key is a property that identifies a type's vertices.
type Key struct {
	Property string
	// Type is declared for it, if it has none; "" stands for the one that its values have.
	Type value.DataType
	// Shared lets several records have one key.
	Shared bool
}

// spelledAs returns the name of a declared property that differs from name in case at most, or else name.
func spelledAs(t *catalog.Type, name string) string {
	names := t.PropertyNames()
	if at := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) }); at >= 0 &&
		!slices.Contains(names, name) {
		return names[at]
	}
	return name
}

// declareKey declares a key and indexes it, unless that is done, or must wait for values to tell its type.
func (l *Loader) declareKey(id catalog.TypeID, key Key) *catalog.Type {
	t := l.Tx.Catalog().Type(id)
	switch {
	case t.Rule(value.NameOf(key.Property)) != nil:
	case key.Type != "":
		l.Tx.CreateProperty(t, catalog.Property{Name: key.Property, Type: key.Type})
	case !l.Tx.InferProperty(t, key.Property):
		l.requireNoValues(t, key.Property)
		return t
	}
	t = l.Tx.Catalog().Type(id)
	if ix := indexOn(t, key.Property); ix == nil || !ix.Unique && !key.Shared {
		def := catalog.IndexDef{Kind: catalog.Hash, Unique: !key.Shared, Properties: []string{key.Property}}
		if def.Name = catalog.IndexName(t.Name, def.Properties); l.Tx.Catalog().FindIndex(def.Name) != nil {
			def.Name += "_key"
		}
		l.Tx.CreateIndex(t, def)
	}
	return l.Tx.Catalog().Type(id)
}

func (l *Loader) requireNoValues(t *catalog.Type, property string) {
	l.eachKey(l.Tx.View(), t, value.NameOf(property), func(value.Value, int64) {
		fault.Raise(fault.Schema, "%s.%s cannot be a key while its values differ in type; declare it with CREATE PROPERTY",
			t.Name, property)
	})
}

// indexOn returns an index that finds records by one property, a unique one if there is any, or nil.
func indexOn(t *catalog.Type, property string) (found *catalog.Index) {
	for _, ix := range t.AllIndexes {
		if ix.Kind != catalog.FullText && slices.Equal(ix.Properties, []string{property}) && (found == nil || ix.Unique) {
			found = ix
		}
	}
	return found
}

// Records loads a table's rows as documents or vertices. The key's property is "" for none. It is for Run to call.
func (l *Loader) Records(table format.Table, typeName string, kind catalog.Kind, key Key) bool {
	t := l.Tx.EnsureType(typeName, kind)
	if len(table.Header()) == 0 {
		return true
	}
	if key.Property != "" {
		key.Property = spelledAs(t, key.Property)
		t = l.declareKey(t.ID, key)
	}
	p, sink := l.newPlan(table.Header(), t), &recordSink{Writer: l.NewWriter(t), key: -1}
	if key.Property != "" {
		at, name := p.named(key.Property), value.NameOf(key.Property)
		p.columns[at] = format.Column{Name: name, Rule: t.Rule(name), Key: 1}
		sink.key, sink.heading = p.place(at), p.header[at]
		if t.Rule(name) == nil && !key.Shared { // its index is made at the end
			sink.watch(&catalog.Index{IndexDef: &catalog.IndexDef{Properties: []string{key.Property}},
				Spec: index.Spec{Columns: []value.Name{name}}})
		}
	}
	l.NewSink = func() format.Sink { return sink }
	if !table.Read(&l.Job, p.columns) {
		return false
	}
	if sink.Finish(); key.Property != "" {
		l.declareKey(t.ID, key)
	}
	return true
}

type recordSink struct {
	*Writer
	key     int // its place in the batches, or -1
	heading string
}

func (s *recordSink) Prepare(b *format.Batch) {
	if s.key >= 0 {
		rejectEmptyKeys(b, s.key, s.heading)
	}
	s.Screen(s.t, b)
}

func (s *recordSink) Store(b *format.Batch) {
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
