package sql

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/plan"
)

func (b *binder) backup(t *transfer) (plan.Node, plan.Output) {
	if len(t.Settings) > 0 {
		fault.RaiseAt(t.Settings[0].Name.At, fault.Unsupported, "BACKUP DATABASE takes no settings")
	}
	target := plan.Constant(value.Nil)
	if t.URL != nil {
		target = b.Expr(t.URL.Expr)
	}
	return b.command("backup database", 0, func(ctx context.Context, tx *core.Tx, args []value.Value) report {
		path := strings.TrimPrefix(args[0].Text(), "file://")
		if name := filepath.Base(tx.DB().Path()); t.URL == nil {
			path = filepath.Join("backups", name, name+time.Now().UTC().Format("-20060102-150405.000")+".backup")
		} else if path == "" || strings.Contains(path, "://") {
			fault.Raise(fault.Argument, "a backup goes to a path or a file:// address, not to %s", args[0].Quoted())
		}
		path, err := filepath.Abs(path)
		fault.Check(err)
		fault.Check(tx.DB().Backup(ctx, path))
		return report{}.text("backupFile", path).text("result", "OK")
	}, target)
}
