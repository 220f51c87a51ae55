package importer

import (
	"context"
	"strings"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/csv"
	"arcadedb/importer/load"
)

// Preview returns how a location would be read: its format, dialect, columns and first rows, with any warnings and
// rejects. It writes nothing. A file that is no table has no columns and rows to show.
func Preview(ctx context.Context, tx *core.Tx, locations []string, rows int, o Options) []value.Entry {
	o = o.with("rejectsFile", value.Nil).with("commitEvery", value.Nil).with("probeOnly", value.Nil)
	if !o.has("onRowError") { // what is wrong with a file is what a preview is for
		o = o.with("onRowError", value.OfString("skip"))
	}
	var preview load.Preview
	var dialect []value.Entry
	name := "csv"
	report := run(ctx, tx, o, func(j *job) {
		r := o.roleOfURL()
		files := j.find(r, locations...)
		if len(files) == 0 {
			fault.Raise(fault.Argument, "there is no file to preview")
		}
		if files[0].format != nil {
			name = strings.ToLower(files[0].format.name)
		}
		if !files[0].isTable() {
			return
		}
		j.loadTable(files, func(l *load.Loader, table format.Table) bool {
			dialect = dialectOf(table)
			return l.Preview(table, o.typeName(r), rows, &preview)
		})
	})
	return append([]value.Entry{{Key: "format", Value: value.OfString(name)}, {Key: "dialect", Value: value.OfMap(dialect)},
		{Key: "columns", Value: value.OfMap(preview.Columns)}, {Key: "rows", Value: value.OfList(preview.Rows)}}, report.Remarks()...)
}

func dialectOf(table format.Table) []value.Entry {
	switch t := table.(type) {
	case load.Parts:
		return dialectOf(t[0].Table)
	case *csv.Table:
		return t.Dialect()
	}
	return nil
}
