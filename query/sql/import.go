package sql

import (
	"context"

	"arcadedb/core"
	"arcadedb/core/value"
	"arcadedb/importer"
	"arcadedb/importer/source"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

func (b *binder) importDatabase(t *transfer) (plan.Node, plan.Output) {
	args := []*plan.Expr{text("")}
	if t.URL != nil {
		args[0] = b.Expr(t.URL.Expr)
	}
	for _, setting := range t.Settings {
		if setting.Value.Form == syntax.Name { // a bare word, as in onRowError = skip
			args = append(args, text(setting.Value.Name))
		} else {
			args = append(args, b.Expr(setting.Value.Expr))
		}
	}
	return b.command("import database", 0, func(ctx context.Context, tx *core.Tx, args []value.Value) report {
		var settings report
		for i, setting := range t.Settings {
			settings = settings.with(setting.Name.Text, args[i+1])
		}
		counters := importer.Database(ctx, tx, args[0].String(), settings).Entries()
		return append(report{}.text("fromUrl", source.Redact(args[0].String())), counters...).text("result", "OK")
	}, args...)
}
