package exporter

import (
	"slices"
	"strconv"
	"strings"

	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
)

func (w *RowWriter) appendCSV(dst []byte, b *column.Batch) []byte {
	if w.Columns == nil && !w.started {
		for i, name := range b.Names {
			if hasCells(b.Columns[i]) {
				w.Columns = append(w.Columns, name.String())
			}
		}
		for _, name := range w.expected {
			if !slices.Contains(w.Columns, name) {
				w.Columns = append(w.Columns, name)
			}
		}
	}
	if !w.started {
		dst = w.appendHeader(dst)
	}
	columns := w.arrange(b)
	for row := range b.Rows {
		dst = w.appendLine(dst, func(i int) value.Value { return columns[i].At(row) })
	}
	return dst
}

func (w *RowWriter) appendHeader(dst []byte) []byte {
	if w.started = true; len(w.Columns) == 0 {
		return dst
	}
	return w.appendLine(dst, func(i int) value.Value { return value.OfString(w.Columns[i]) })
}

// arrange returns a batch's columns in the order of the header.
func (w *RowWriter) arrange(b *column.Batch) []*column.Vector {
	var absent column.Vector
	absent.AppendMissing(column.IsAbsent, b.Rows)
	columns := slices.Repeat([]*column.Vector{&absent}, len(w.Columns))
	for i, name := range b.Names {
		if at := slices.Index(w.Columns, name.String()); at >= 0 {
			columns[at] = b.Columns[i]
		} else if !w.Pick && hasCells(b.Columns[i]) {
			fault.Raise(fault.Argument, "a row has the column %q, which the header %s lacks; name every column in fieldnames",
				name, value.OfStrings(w.Columns).Quoted())
		}
	}
	return columns
}

func (w *RowWriter) appendLine(dst []byte, cell func(int) value.Value) []byte {
	start := len(dst)
	for i := range w.Columns {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = w.appendCell(dst, cell(i))
	}
	if len(dst) == start { // readers pass over an empty line
		dst = append(dst, `""`...)
	}
	return append(dst, w.LineEnd...)
}

// attributes start as a formula may, and are the names of columns in many results.
var attributes = []string{"@rid", "@type", "@cat", "@in", "@out"}

func (w *RowWriter) appendCell(dst []byte, v value.Value) []byte {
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
	if w.EscapeFormulas && v.Kind() == value.String && isFormula(text) {
		text, w.Escaped = "'"+text, w.Escaped+1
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
