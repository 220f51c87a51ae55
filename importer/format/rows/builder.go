package rows

import (
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/pipeline"
)

// Builder makes a batch of rows whose cells come by name. A row counts only from End on, so a parser may give up on it.
type Builder struct {
	batch    format.Batch
	settings *Settings
	memory   *pipeline.Memory
	reserved int // cells
	fields   []*field
	byName   map[string]*field
	first    field // stands before a row's first cell
	last     *field
	staged   []*field
	ended    []*field // those of the last row, if it was kept
	lanes    []*format.Lane
	serial   int // of the current row, from 1
	misfit   format.Reject
}

const cellBytes = 25 // a value and a state

type field struct {
	format.Column
	heading string
	vector  column.Vector
	next    *field // what followed it last time: rows tend to have their cells in one order
	serial  int    // of the last row that had it
	cell    value.Value
	lane    *format.Lane
	// For cells that come as text: the kind to read them as, and what they have looked like.
	kind         value.Kind
	shape, found shapes
}

// NewBuilder returns a builder without columns.
func NewBuilder(settings *Settings, memory *pipeline.Memory) *Builder {
	b := &Builder{settings: settings, memory: memory, byName: map[string]*field{}, serial: 1}
	b.last = &b.first
	return b
}

func (b *Builder) add(heading string, c format.Column) *field {
	f := &field{Column: c, heading: heading}
	b.fields, b.byName[heading] = append(b.fields, f), f
	return f
}

// Declare adds a column that every batch has, and whose name may be a hidden one.
func (b *Builder) Declare(name value.Name) { b.add(name.String(), format.Column{Name: name}) }

// stage returns the field of the current row's next cell. It does not keep the name.
func (b *Builder) stage(name string) *field {
	f := b.last.next
	if f == nil || f.heading != name {
		f = b.find(name)
		b.last.next = f
	}
	if f.serial == b.serial {
		fault.Raise(fault.Import, "the record has %q twice", name)
	}
	f.serial, b.last, b.staged = b.serial, f, append(b.staged, f)
	return f
}

func (b *Builder) find(name string) *field {
	if f := b.byName[name]; f != nil {
		return f
	}
	catalog.CheckName("property", name)
	if len(b.fields) >= b.settings.MaxColumns {
		fault.Raise(fault.Argument, "the records have more than %d different names, which is what maxProperties allows", len(b.fields))
	}
	name = strings.Clone(name)
	return b.add(name, format.Column{Name: value.NameOf(name)})
}

// Has reports whether the current row has a cell.
func (b *Builder) Has(name string) bool {
	f := b.byName[name]
	return f != nil && f.serial == b.serial
}

// Set gives the current row a cell. It does not keep the name.
func (b *Builder) Set(name string, v value.Value) {
	f := b.stage(name)
	if f.cell, f.shape = v, 0; f.Rule != nil || v.Kind() >= value.String {
		b.conform(f)
	}
}

// SetAll gives the current row some cells.
func (b *Builder) SetAll(cells []value.Entry) {
	for _, cell := range cells {
		b.Set(cell.Key, cell.Value)
	}
}

// SetText is Set for a format without types. The column gets the narrowest kind that changes none of its values.
func (b *Builder) SetText(name, text string) {
	f := b.stage(name)
	if f.cell, f.shape = value.OfString(text), 0; f.Rule == nil {
		f.shape, f.cell = readAs(f.kind, text, f.Key != 0)
	} else if f.Rule.Kind != value.String && text == "" {
		f.cell = value.Nil
	}
	b.conform(f)
}

// conform notes a misfit instead of raising it, since the loader wants to know its column.
func (b *Builder) conform(f *field) {
	var cause *fault.Error
	if f.cell, cause = b.fit(f, f.cell); cause != nil && b.misfit.Cause == nil && !f.Omit {
		b.misfit = format.Reject{Column: f.heading, Cause: cause}
	}
}

func (b *Builder) fit(f *field, cell value.Value) (value.Value, *fault.Error) {
	if size := len(cell.Text()); size > b.settings.MaxCellBytes {
		return cell, fault.New(fault.Import, "the value has %d bytes, and maxPropertySize allows %d", size, b.settings.MaxCellBytes)
	} else if f.Rule == nil {
		return cell, nil
	}
	if pattern := b.settings.TimePattern; pattern != nil && f.Rule.Kind.IsTime() {
		if m, err := pattern.Parse(cell.Text()); err == nil {
			cell = value.OfCoarseMoment(m)
		}
	}
	v, ok := f.Rule.Convert(cell)
	if !ok {
		return v, fault.New(fault.Validation, "%s does not fit %s, which is %s", cell.Quoted(), f.Rule, f.Rule.Type)
	}
	return v, nil
}

// End completes the current row.
func (b *Builder) End(line int32) {
	if b.ended = b.ended[:0]; b.misfit.Cause != nil {
		b.misfit.Line = line
		b.batch.Rejects = append(b.batch.Rejects, b.misfit)
		b.Forget()
		return
	}
	row := b.batch.Rows
	b.reserve(1)
	for _, f := range b.staged {
		if f.found |= f.shape; f.Omit {
			continue
		}
		if gap := row - f.vector.Len(); gap > 0 {
			f.vector.AppendMissing(column.IsAbsent, gap)
		}
		f.vector.Append(f.cell)
	}
	b.batch.Rows, b.batch.Lines = row+1, append(b.batch.Lines, line)
	b.ended, b.staged = b.staged, b.ended
	b.Forget()
}

// reserve tells the budget of more rows.
func (b *Builder) reserve(rows int) {
	if cells := (b.batch.Rows + rows) * len(b.fields); cells > b.reserved {
		b.memory.Reserve((2*cells-b.reserved)*cellBytes, "holding records with many different names")
		b.reserved = 2 * cells
	}
}

// Done is End for a row that may have had a fault, and is then rejected.
func (b *Builder) Done(line int32, cause *fault.Error) {
	if cause != nil {
		b.misfit = format.Reject{Cause: cause}
	}
	b.End(line)
}

// Forget drops the current row's cells.
func (b *Builder) Forget() {
	b.serial, b.last, b.staged, b.misfit.Cause = b.serial+1, &b.first, b.staged[:0], nil
}

// Batch returns the rows, which are valid until Clear.
func (b *Builder) Batch(firstLine int64) *format.Batch {
	batch := &b.batch
	batch.FirstLine, batch.Names, batch.Columns = firstLine, batch.Names[:0], batch.Columns[:0]
	for _, f := range b.fields {
		if !f.Omit {
			f.vector.AppendMissing(column.IsAbsent, batch.Rows-f.vector.Len())
			batch.Names, batch.Columns = append(batch.Names, f.Name), append(batch.Columns, &f.vector)
		}
	}
	return batch
}

// Clear drops the rows and keeps the columns.
func (b *Builder) Clear() {
	b.batch.Rows, b.batch.Lines, b.batch.Rejects = 0, b.batch.Lines[:0], b.batch.Rejects[:0]
	for _, f := range b.fields {
		f.vector.Clear()
	}
}

// Release gives the builder's memory back to the budget.
func (b *Builder) Release() {
	b.memory.Reserve(-b.reserved*cellBytes, "")
	b.reserved = 0
}
