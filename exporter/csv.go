package exporter

import (
	"slices"
	"strconv"
	"strings"

	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
)

// CSVOptions are the settings of CSV.
type CSVOptions struct {
	// Columns is the header. If it is nil, the first batch gives it.
	Columns []string
	// EscapeFormulas puts an apostrophe before text that a spreadsheet would run.
	EscapeFormulas bool
}

// CSV writes the batches that next returns, up to a nil, and counts their rows. It replaces any file at the path.
func CSV(path string, next func() *column.Batch, o CSVOptions) (rows int64) {
	writeFile(path, true, namesGzip(path), func(out *output) {
		b := next()
		if o.Columns == nil && b != nil {
			for i, name := range b.Names {
				if hasCells(b.Columns[i]) {
					o.Columns = append(o.Columns, name.String())
				}
			}
		}
		var text []byte
		if len(o.Columns) > 0 {
			text = o.appendLine(text, func(i int) value.Value { return value.OfString(o.Columns[i]) })
		}
		for ; b != nil; b = next() {
			columns := o.arrange(b)
			for row := range b.Rows {
				if text = o.appendLine(text, func(i int) value.Value { return columns[i].At(row) }); len(text) >= pieceBytes/8 {
					out.add(text)
					text = text[:0]
				}
			}
			rows += int64(b.Rows)
		}
		out.add(text)
	})
	return rows
}

// arrange returns a batch's columns in the order of the header.
func (o *CSVOptions) arrange(b *column.Batch) []*column.Vector {
	var absent column.Vector
	absent.AppendMissing(column.IsAbsent, b.Rows)
	columns := slices.Repeat([]*column.Vector{&absent}, len(o.Columns))
	for i, name := range b.Names {
		if at := slices.Index(o.Columns, name.String()); at >= 0 {
			columns[at] = b.Columns[i]
		} else if hasCells(b.Columns[i]) {
			fault.Raise(fault.Argument, "a row has the column %q, which the header %s lacks; name every column in fieldnames",
				name, value.OfStrings(o.Columns).Quoted())
		}
	}
	return columns
}

func (o *CSVOptions) appendLine(dst []byte, cell func(int) value.Value) []byte {
	start := len(dst)
	for i := range o.Columns {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = o.appendCell(dst, cell(i))
	}
	if len(dst) == start { // readers pass over an empty line
		dst = append(dst, `""`...)
	}
	return append(dst, "\r\n"...)
}

// attributes start as a formula may, and are the names of columns in many results.
var attributes = []string{"@rid", "@type", "@cat", "@in", "@out"}

func (o *CSVOptions) appendCell(dst []byte, v value.Value) []byte {
	switch kind := v.Kind(); {
	case v.IsNull():
		return dst
	case kind == value.Int:
		return strconv.AppendInt(dst, v.Word(), 10)
	case kind.IsFloat():
		return value.AppendFloat(dst, v)
	case v.IsTrue(): // as Python spells them
		return append(dst, "True"...)
	case kind == value.Bool:
		return append(dst, "False"...)
	}
	text := plainText(v)
	if o.EscapeFormulas && v.Kind() == value.String && isFormula(text) {
		text = "'" + text
	}
	// Some spreadsheets split at a semicolon or a tab, and some readers trim spaces.
	if text != "" && !strings.ContainsAny(text, ",\"\r\n;\t") && text[0] != ' ' && text[len(text)-1] != ' ' {
		return append(dst, text...)
	}
	return append(append(append(dst, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}

func isFormula(text string) bool {
	start := strings.TrimLeft(text, " \n")
	return start != "" && strings.IndexByte("=+-@\t\r", start[0]) >= 0 && !slices.Contains(attributes, text)
}
