package exporter

import (
	"slices"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format/dump"
)

// RowOptions are the settings of a RowWriter.
type RowOptions struct {
	// Format is "csv", "json" or "jsonl".
	Format string
	// Columns is the header of CSV. If it is nil, the first batch gives it, and if there is none, Selected does.
	Columns, Selected []string
	// Pick leaves out the columns that Columns lacks, which are otherwise an error in CSV.
	Pick bool
	// EscapeFormulas puts an apostrophe before text in CSV that a spreadsheet would run.
	EscapeFormulas bool
	// LineEnd ends a line of CSV.
	LineEnd string
}

// RowWriter spells the rows of a result as text, a batch at a time.
type RowWriter struct {
	RowOptions
	// Rows counts those that were written, and Escaped the cells that got an apostrophe.
	Rows, Escaped int64
	started       bool
	expected      []string
}

// NewRowWriter checks the options.
func NewRowWriter(o RowOptions) *RowWriter {
	if !slices.Contains([]string{"csv", "json", "jsonl"}, o.Format) {
		fault.Raise(fault.Argument, "%q is not a format of rows; use csv, json or jsonl", o.Format)
	}
	return &RowWriter{RowOptions: o}
}

// WriteFile writes the batches that next returns, up to a nil. It replaces any file at the path.
func (w *RowWriter) WriteFile(path string, next func() *column.Batch) {
	writeFile(path, true, namesGzip(path), func(out *output) {
		var text []byte
		for b := next(); b != nil; b = next() {
			if text = w.Append(text, b); len(text) >= pieceBytes/8 {
				out.add(text)
				text = text[:0]
			}
		}
		out.add(w.AppendEnd(text))
	})
}

// Append appends the text of some rows.
func (w *RowWriter) Append(dst []byte, b *column.Batch) []byte {
	if w.Format == "csv" {
		dst = w.appendCSV(dst, b)
	} else {
		dst = w.appendJSON(dst, b)
	}
	w.Rows += int64(b.Rows)
	return dst
}

// AppendEnd appends what follows the last row.
func (w *RowWriter) AppendEnd(dst []byte) []byte {
	switch {
	case w.Format == "csv" && !w.started:
		if w.Columns == nil {
			w.Columns = w.Selected
		}
		return w.appendHeader(dst)
	case w.Format == "json" && w.Rows == 0:
		return append(dst, "[]\n"...)
	case w.Format == "json":
		return append(dst, "]\n"...)
	}
	return dst
}

func (w *RowWriter) appendJSON(dst []byte, b *column.Batch) []byte {
	var keys [][]byte
	var columns []*column.Vector
	add := func(at int) {
		keys, columns = append(keys, append(dump.AppendString(nil, b.Names[at].String()), ':')), append(columns, b.Columns[at])
	}
	for at := range b.Names {
		if !w.Pick {
			add(at)
		}
	}
	for _, name := range w.Columns {
		if at := slices.Index(b.Names, value.NameOf(name)); w.Pick && at >= 0 {
			add(at)
		}
	}
	inArray := w.Format == "json"
	for row := range b.Rows {
		if inArray && w.started {
			dst = append(dst, ",\n"...)
		} else if inArray {
			dst = append(dst, '[')
		}
		dst, w.started = append(dst, '{'), true
		for i, cells := range columns {
			if v := cells.At(row); v.Kind() != value.Absent {
				dst, _ = dump.AppendValue(append(dump.AppendComma(dst), keys[i]...), readable(v), dump.Shape{})
			}
		}
		if dst = append(dst, '}'); !inArray {
			dst = append(dst, '\n')
		}
	}
	return dst
}

// Expect tells a writer of CSV, before its first batch, which records the rows are. Its header then also gets the
// properties that only other records of their types have, since those may follow.
func (w *RowWriter) Expect(elements *column.Vector, view *core.View) {
	if w.Format != "csv" || w.started || w.Pick || elements == nil || elements.Kind != value.Record || len(elements.States) > 0 {
		return
	}
	var types []catalog.TypeID
	for _, rid := range elements.Words {
		if t := view.TypeOf(value.RID(rid)); t != nil && !slices.Contains(types, t.ID) {
			types = append(types, t.Family...)
		}
	}
	seen := view.Names(nil, elements.Words) // which the batch has, unless the statement leaves them out
	view.EachKind(types, func(name value.Name, _ value.Kind) {
		if !name.IsHidden() && !slices.Contains(seen, name) {
			seen, w.expected = append(seen, name), append(w.expected, name.String())
		}
	})
	slices.Sort(w.expected)
}

// Detacher makes batches that refer to no database, with the columns that a Table with attributes would have.
type Detacher struct {
	attributes Table
	batch      column.Batch
}

// Detach takes the arguments of Table.Add. The batch is valid until the next call.
func (d *Detacher) Detach(b *column.Batch, elements *column.Vector, view *core.View) *column.Batch {
	plain := &d.batch
	plain.Rows, plain.Names, plain.Columns = b.Rows, append(plain.Names[:0], b.Names...), plain.Columns[:0]
	for _, cells := range b.Columns {
		plain.Columns = append(plain.Columns, detached(cells, view))
	}
	if elements != nil {
		d.attributes.readAttributes(elements, view)
		for i, name := range attributeNames {
			if cells := &d.attributes.attribute[i]; hasCells(cells) && !slices.Contains(plain.Names, name) {
				plain.Names, plain.Columns = append(plain.Names, name), append(plain.Columns, detached(cells, view))
			}
		}
	}
	return plain
}
