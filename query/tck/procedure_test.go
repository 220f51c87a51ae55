package tck

import (
	"regexp"
	"slices"
	"strings"

	"arcadedb/core/value"
	"arcadedb/query/functions"
)

var (
	fieldPattern = regexp.MustCompile(`(\w+) :: (\w+)\?`)
	fieldTypes   = map[string]functions.Type{
		"STRING": functions.String, "INTEGER": functions.Integer, "FLOAT": functions.Float, "NUMBER": functions.Number,
	}
)

func fieldsOf(text string) (fields []functions.Field) {
	for _, match := range fieldPattern.FindAllStringSubmatch(text, -1) {
		fields = append(fields, functions.Field{Name: match[1], Type: fieldTypes[match[2]]})
	}
	return fields
}

// procedureOf returns a procedure that yields those rows of a table which start with its arguments.
func procedureOf(signature string, table [][]string) *functions.Procedure {
	name, rest, _ := strings.Cut(signature, "(")
	params, outputs, _ := strings.Cut(rest, ")")
	p := &functions.Procedure{Name: name, Params: fieldsOf(params), Outputs: fieldsOf(outputs)}
	p.Run = func(_ *functions.Call, args []value.Value) functions.Rows {
		var rows []value.Value
		for _, cells := range table[1:] {
			if !slices.EqualFunc(cells[:len(p.Params)], args, func(cell string, arg value.Value) bool {
				return value.Equal(valueOf(parse(cell)), arg)
			}) {
				continue
			}
			row := map[string]any{}
			for i, output := range p.Outputs {
				row[output.Name] = parse(cells[len(p.Params)+i])
			}
			rows = append(rows, valueOf(row))
		}
		return functions.RowsOf(rows...)
	}
	return p
}
