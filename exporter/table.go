package exporter

import (
	"slices"

	arrowmemory "github.com/apache/arrow-go/v18/arrow/memory"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/memory"
	"arcadedb/core/sizes"
	"arcadedb/core/task"
	"arcadedb/core/value"
)

// Table is a result's rows, held as columns. Any row may bring a new column or a new kind, so the types are known only
// once all have been added. It refers to no database: a record is held as a map, and a RID as its text.
type Table struct {
	options   TableOptions
	places    value.Places
	names     []value.Name
	parts     []*part
	budget    *memory.Budget
	reserved  int64
	attribute [len(attributeNames)]column.Vector

	// A full part is frozen beside the filling of the next, and its vectors then serve the one after that.
	freezer  freezer
	freezing *task.Group
}

// TableOptions are the settings of a Table.
type TableOptions struct {
	// Columns, unless nil, are the only ones to keep.
	Columns []string
	// BatchRows is the most rows of an Arrow batch.
	BatchRows int
	// Attributes adds @rid, @type, @out and @in to the rows that are vertices or edges.
	Attributes bool
	// Allocator has the memory of Arrow's buffers, and need not clear it.
	Allocator arrowmemory.Allocator
}

// part is the rows of one batch. It lacks the last columns if they came later, and a vector may lack its last rows.
type part struct {
	rows, bytes int
	columns     []Cells
	spare       []*column.Vector // by column: empty ones to fill, and later those that freezing has freed
}

var attributeNames = [...]value.Name{value.NameOf("@rid"), value.NameOf("@type"), value.NameOf("@out"), value.NameOf("@in")}

// NewTable returns an empty table, which must be closed.
func NewTable(budget *memory.Budget, o TableOptions) *Table {
	t := &Table{options: o, budget: budget, freezing: task.NewGroup(1)}
	t.freezer.words.allocator, t.freezer.texts.allocator = o.Allocator, o.Allocator
	for _, name := range o.Columns {
		t.add(value.NameOf(name))
	}
	return t
}

// Close gives the table's memory back to the budget. Readers that it has may go on.
func (t *Table) Close() {
	_ = t.freezing.Wait() // Finish has raised it, unless something else failed first
	for _, p := range t.parts {
		for at := range p.columns {
			p.columns[at].release()
		}
	}
	t.freezer.words.release()
	t.freezer.texts.release()
	t.budget.Release(t.reserved)
	t.reserved, t.parts = 0, nil
}

func (t *Table) add(name value.Name) int {
	at, added := t.places.Of(name)
	if added {
		t.names = append(t.names, name)
	}
	return at
}

// Declare adds columns that no row may have.
func (t *Table) Declare(names []string) {
	for _, name := range names {
		if t.options.Columns == nil {
			t.add(value.NameOf(name))
		}
	}
}

// DeclareType adds the columns that the records of a type would have.
func (t *Table) DeclareType(kind catalog.Kind, properties []string) {
	t.Declare(properties)
	for _, name := range attributeNames[:map[catalog.Kind]int{catalog.Vertex: 2, catalog.Edge: len(attributeNames)}[kind]] {
		if t.options.Attributes {
			t.Declare([]string{name.String()})
		}
	}
}

// Add adds rows. elements, unless nil, has the record that each row is. view is where records are read.
func (t *Table) Add(b *column.Batch, elements *column.Vector, view *core.View) {
	names, columns := slices.Clone(b.Names), slices.Clone(b.Columns)
	if elements != nil && t.options.Attributes {
		t.readAttributes(elements, view)
		for i, name := range attributeNames {
			if !slices.Contains(names, name) {
				names, columns = append(names, name), append(columns, &t.attribute[i])
			}
		}
	}
	places, held, bytes := make([]int, len(names)), make([]*records, len(names)), 0
	for i, name := range names {
		if places[i] = -1; hasCells(columns[i]) && (t.options.Columns == nil || slices.Contains(t.names, name)) {
			if places[i], held[i] = t.add(name), readRecords(columns[i], view); held[i] != nil {
				bytes += held[i].size()
			} else {
				columns[i] = detached(columns[i], view)
				bytes += columns[i].Size(0, b.Rows)
			}
		}
	}
	// A row takes room in every column, also in those that it lacks.
	t.reserve(max(bytes, 8*b.Rows*len(t.names)))
	for from := 0; from < b.Rows; {
		p := t.openPart()
		to := min(b.Rows, from+t.options.BatchRows-p.rows)
		for i, at := range places {
			if held[i] != nil {
				p.addRecords(at, held[i], from, to)
			} else if at >= 0 {
				p.vector(at).AppendRange(columns[i], from, to)
			}
		}
		p.rows, p.bytes, from = p.rows+to-from, p.bytes+bytes/b.Rows*(to-from), to
	}
}

func (t *Table) reserve(bytes int) {
	t.budget.Reserve(int64(bytes), "holding a result as columns")
	t.reserved += int64(bytes)
}

func (t *Table) openPart() *part {
	n := len(t.parts)
	if n > 0 && t.parts[n-1].rows < t.options.BatchRows && t.parts[n-1].bytes <= 4*sizes.SegmentBytes {
		return t.parts[n-1]
	}
	p := &part{}
	if n > 0 {
		full := t.parts[n-1]
		t.freezing.Go(func() { full.freeze(&t.freezer) })
	}
	if n > 1 {
		p.spare, t.parts[n-2].spare = t.parts[n-2].spare, nil
	}
	t.parts = append(t.parts, p)
	return p
}

func (p *part) freeze(f *freezer) {
	p.spare = make([]*column.Vector, len(p.columns))
	for at := range p.columns {
		v := p.column(at)
		if v == nil {
			continue
		}
		if frozen := f.freeze(v); frozen != nil {
			p.columns[at], p.spare[at] = Cells{frozen: frozen, kind: v.Kind}, v
			v.Clear()
		}
	}
}

// column returns a vector that has all the part's rows, or nil if the column is frozen or is all records.
func (p *part) column(at int) *column.Vector {
	for i := len(p.columns); i <= at; i++ {
		if p.columns = append(p.columns, Cells{vector: &column.Vector{}}); i < len(p.spare) && p.spare[i] != nil {
			p.columns[i].vector = p.spare[i]
		}
	}
	if r := p.columns[at].records; r != nil && r.rows < p.rows {
		p.columns[at].thaw()
	}
	v := p.columns[at].vector
	if v != nil {
		v.AppendMissing(column.IsAbsent, p.rows-v.Len())
	}
	return v
}

// vector is column for a part that is being filled with other values than records.
func (p *part) vector(at int) *column.Vector {
	if p.column(at) == nil {
		p.columns[at].thaw()
	}
	return p.columns[at].vector
}

func (p *part) addRecords(at int, more *records, from, to int) {
	if p.column(at); p.rows == 0 {
		p.columns[at] = Cells{records: &records{}}
	}
	if own := p.columns[at].records; own != nil && len(own.keys) <= mostFields {
		own.appendRange(more, from, to)
	} else {
		more.appendMaps(p.vector(at), from, to)
	}
}

// Column is a column of a finished table. It is valid until that is closed.
type Column struct {
	Name  string
	Parts []Cells
	*Layout
}

// Finish returns the columns, and ends the adding of rows.
func (t *Table) Finish() []Column {
	if fault.Check(t.freezing.Wait()); len(t.parts) > 0 {
		t.parts[len(t.parts)-1].freeze(&t.freezer)
	}
	columns, cells := make([]Column, len(t.names)), 0
	for _, p := range t.parts {
		cells, p.spare = cells+p.rows*len(t.names), nil
	}
	t.reserve(max(0, 8*cells-int(t.reserved)))
	for at, name := range t.names {
		c := Column{Name: name.String(), Layout: t.settle(at)}
		for _, p := range t.parts {
			c.Parts = append(c.Parts, p.columns[at])
		}
		columns[at] = c
	}
	return columns
}

// settle returns a column's layout. Its parts stay frozen only if all that have values are, and are of one kind.
func (t *Table) settle(at int) *Layout {
	kind, alike := value.Absent, true
	var held []*records
	var vectors []*column.Vector
	for _, p := range t.parts {
		if v := p.column(at); v != nil {
			alike = alike && count(v, column.IsNull)+count(v, column.IsAbsent) == v.Len()
			vectors = append(vectors, v)
		} else if r := p.columns[at].records; r != nil {
			held, alike = append(held, r), false
		} else {
			kind, alike = p.columns[at].kind, alike && (kind == value.Absent || kind == p.columns[at].kind)
		}
	}
	if alike && kind != value.Absent {
		return frozenLayout(kind)
	}
	if len(held) > 0 && kind == value.Absent {
		if l := recordsLayout(held, vectors); l != nil {
			return l
		}
	}
	vectors = vectors[:0]
	for _, p := range t.parts {
		p.columns[at].thaw()
		vectors = append(vectors, p.columns[at].vector)
	}
	return layoutOf(vectors, 0)
}

func (t *Table) readAttributes(elements *column.Vector, view *core.View) {
	for i := range t.attribute {
		t.attribute[i].Clear()
	}
	for row := range elements.Len() {
		var values [len(attributeNames)]value.Value
		if v := elements.At(row); v.Kind() == value.Record {
			if of := view.TypeOf(v.RID()); of != nil && of.Kind != catalog.Document {
				values = attributesOf(v.RID(), of, view)
			}
		}
		for i, v := range values {
			t.attribute[i].Append(v)
		}
	}
}

func attributesOf(rid value.RID, t *catalog.Type, view *core.View) (values [len(attributeNames)]value.Value) {
	if values[0], values[1] = value.OfLink(rid), value.OfString(t.Name); t.Kind == catalog.Edge {
		values[2], values[3] = view.Get(rid, value.OutColumn), view.Get(rid, value.InColumn)
	}
	return values
}

func detached(cells *column.Vector, view *core.View) *column.Vector {
	if cells.Kind != column.Mixed && !cells.Kind.IsRID() {
		return cells
	}
	if cells.Kind == value.Link && len(cells.States) == 0 {
		return ridTexts(cells)
	}
	plain := &column.Vector{}
	for row := range cells.Len() {
		plain.Append(detach(cells.At(row), view))
	}
	return plain
}

// detach returns a value with its records as maps, its RIDs as text and its paths as lists.
func detach(v value.Value, view *core.View) value.Value {
	switch v.Kind() {
	case value.Record:
		if t := view.TypeOf(v.RID()); t != nil {
			entries := view.Row(v.RID()).Properties()
			for i, attribute := range attributesOf(v.RID(), t, view) {
				if !attribute.IsNull() {
					entries = append(entries, value.Entry{Key: attributeNames[i].String(), Value: attribute})
				}
			}
			return detach(value.OfMap(entries), view)
		}
		fallthrough
	case value.Link:
		return value.OfString(v.RID().String())
	case value.Path:
		return detach(value.OfList(v.Elements()), view)
	case value.List, value.Map:
		if v.IsPacked() {
			return v
		}
		return value.Rewrite(v, func(part value.Value) value.Value { return detach(part, view) })
	}
	return v
}
