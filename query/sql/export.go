package sql

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/exporter"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

var exportSettings = []string{"format", "overwrite", "includeTypes", "excludeTypes"}

func (b *binder) exportDatabase(t *transfer) (plan.Node, plan.Output) {
	args := slices.Repeat([]*plan.Expr{plan.Constant(value.Nil)}, 1+len(exportSettings))
	if t.URL != nil {
		args[0] = b.Expr(t.URL.Expr)
	}
	for _, setting := range t.Settings {
		name := setting.Name.Text
		at := slices.IndexFunc(exportSettings, func(known string) bool { return strings.EqualFold(known, name) })
		switch {
		case at < 0:
			fault.RaiseAt(setting.Name.At, fault.Argument, "EXPORT DATABASE has no setting %q, only %s%s", name,
				strings.Join(exportSettings, ", "), fault.Suggest(name, exportSettings))
		case setting.Value.Form == syntax.Name: // a bare word, as in format = graphml
			args[1+at] = text(setting.Value.Name)
		default:
			args[1+at] = b.Expr(setting.Value.Expr)
		}
	}
	return b.command("export database", 0, func(ctx context.Context, tx *core.Tx, args []value.Value) report {
		url, o := args[0], exportOptions(args[1], args[2], args[3], args[4])
		if t.URL == nil {
			url = value.OfString(defaultExportName(tx.DB(), o.Format))
		}
		path := exportPath(url)
		counters := exporter.Database(ctx, tx, path, o).Entries()
		return append(report{}.with("toUrl", url).text("path", path), counters...).text("result", "OK")
	}, args...)
}

func exportOptions(format, overwrite, include, exclude value.Value) exporter.Options {
	toBoolean := value.TypeBoolean.Converter("")
	replace, ok := toBoolean.Convert(overwrite)
	if !ok {
		fault.Raise(fault.Argument, "overwrite is true or false, not %s", overwrite.Quoted())
	}
	o := exporter.Options{Overwrite: replace.IsTrue(), Include: exportedTypes(include), Exclude: exportedTypes(exclude)}
	if !format.IsNull() {
		o.Format = format.String()
	}
	return o
}

// exportedTypes takes a list, or names with commas between them.
func exportedTypes(v value.Value) (names []string) {
	for _, item := range v.List() {
		names = append(names, item.String())
	}
	if !v.IsNull() && v.Kind() != value.List {
		for name := range strings.SplitSeq(v.String(), ",") {
			names = append(names, strings.TrimSpace(name))
		}
	}
	return names
}

func defaultExportName(db *core.DB, format string) string {
	if format = strings.ToLower(cmp.Or(format, "jsonl")); format != "parquet" {
		format += ".tgz"
	}
	return filepath.Base(db.Path()) + time.Now().UTC().Format("-export-20060102-150405.000.") + format
}

// exportPath keeps a statement from writing outside the folder exports, as ArcadeDB does.
func exportPath(url value.Value) string {
	name := strings.TrimPrefix(url.Text(), "file://")
	if strings.Contains(name, "://") { // the rest may hold a password, so it stays out of the message
		fault.Raise(fault.Unsupported, "EXPORT DATABASE writes only to files; give a name or a file:// URL")
	} else if !filepath.IsLocal(name) || filepath.Clean(name) == "." {
		fault.Raise(fault.Argument, "EXPORT DATABASE writes under the folder exports, and %s is no name there; "+
			"export_database() takes any path", url.Quoted())
	}
	path, err := filepath.Abs(filepath.Join("exports", name))
	fault.Check(err)
	return path
}
