package query

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/sql"
	"arcadedb/query/syntax"
)

// runTrigger is the database's core.TriggerRunner. A body whose one row is one false refuses the change.
func (e *Engine) runTrigger(ctx context.Context, tx *core.Tx, firing core.Firing) bool {
	inside := (&Session{engine: e, level: firing.Depth}).Nest("the trigger "+firing.Trigger.Name, nil, tx).(*Session)
	defer inside.Close()
	var rows []value.Value
	statement, err := inside.Prepare("sqlscript", firing.Trigger.Settings["body"])
	if err == nil && statement.controls {
		err = fault.New(fault.Transaction, "a trigger cannot begin or end a transaction")
	}
	if err == nil {
		var result *Result
		if result, err = inside.Run(ctx, statement, []value.Value{value.OfMap([]value.Entry{{Key: "record", Value: firing.Record}, {Key: "oldRecord", Value: firing.Old}})}, false); err == nil {
			rows, err = result.All(ctx)
		}
	}
	if err != nil {
		told := *fault.From(err)
		if firing.Depth == 0 {
			told.Message = "the trigger " + firing.Trigger.Name + " failed: " + told.Message
		}
		panic(&told)
	}
	return len(rows) != 1 || len(rows[0].Map()) != 1 || !value.Equal(rows[0].Map()[0].Value, value.OfBool(false))
}

// refreshes knows which materialized views have fallen behind. Those that follow their sources catch up just before a
// transaction that may read them begins, so a run of writes costs one refresh and nothing runs in the background.
// After an opening none is known to be fresh, which also covers a crash.
type refreshes struct {
	mu   sync.Mutex
	last map[string]refresh
}

type refresh struct {
	of      *catalog.Object
	sources uint64 // their last change
	at      time.Time
}

// begin starts a transaction in which the views that a statement may read are up to date, or all of them for nil.
func (e *Engine) begin(ctx context.Context, p *prepared) *core.Tx {
	tx := e.db.Begin()
	c := tx.Catalog()
	if len(c.Objects(core.ViewKind)) == 0 || e.db.ReadOnly() || p == planning {
		return tx
	}
	tx.Rollback()
	for _, view := range c.Objects(core.ViewKind) {
		if scanned := p != nil && slices.Contains(p.scans, view.Name); scanned || p == nil || isInBody(c, view.Name) {
			e.refreshIfBehind(ctx, view, nil, scanned)
		}
	}
	return e.db.Begin()
}

// planning stands for the statement of a transaction that reads no records.
var planning = &prepared{}

// isInBody reports whether any trigger or defined function may name a type.
func isInBody(c *catalog.Catalog, name string) bool {
	for o := range c.AllObjects() {
		if strings.Contains(o.Settings["body"], name) {
			return true
		}
	}
	return false
}

// Settle brings the views up to date, for a reader that cannot. It is for before the database is closed.
func (e *Engine) Settle() {
	_ = fault.Try(func() { e.begin(context.Background(), nil).Rollback() }) // the next writer would do it again
}

// refreshIfBehind first does so for the view's sources. A failure is raised only where the view is needed.
func (e *Engine) refreshIfBehind(ctx context.Context, view *catalog.Object, waiting []*catalog.Object, needed bool) {
	follows, lag := sql.RefreshOf(view)
	if !follows || slices.Contains(waiting, view) {
		return
	}
	var upstream []*catalog.Object
	fault.Check(e.db.Read(func(v *core.View) {
		for _, t := range core.TypesIn(v.Catalog(), view.Settings["sources"]) {
			if other := v.Catalog().Object(core.ViewKind, t.Name); other != nil {
				upstream = append(upstream, other)
			}
		}
	}))
	for _, other := range upstream {
		e.refreshIfBehind(ctx, other, append(waiting, view), needed)
	}
	e.refreshes.mu.Lock()
	defer e.refreshes.mu.Unlock()
	err := e.refresh(ctx, view.Name, lag)
	for errors.Is(err, fault.Conflict) && ctx.Err() == nil { // with a REFRESH statement, which has committed
		err = e.refresh(ctx, view.Name, lag)
	}
	if err != nil && needed {
		told := *fault.From(err)
		told.Message = "the materialized view " + view.Name + " cannot be brought up to date: " + told.Message
		panic(&told)
	}
}

// refresh fills a view anew if it is behind. The caller holds the lock.
func (e *Engine) refresh(ctx context.Context, name string, lag time.Duration) error {
	tx := e.db.Begin()
	session := &Session{engine: e, stack: []*core.Tx{tx}}
	defer session.Close()
	now := refresh{of: tx.Catalog().Object(core.ViewKind, name), at: time.Now()}
	if now.of == nil { // dropped meanwhile
		return nil
	}
	for _, t := range sql.SourcesOf(tx.Catalog(), now.of) {
		now.sources = max(now.sources, tx.Live().LastChange(t))
	}
	if last := e.refreshes.last[name]; last.of == now.of && (last.sources == now.sources && lag == 0 || now.at.Sub(last.at) < lag) {
		return nil
	}
	tx.SyncLater() // it is made again if it is lost
	result, err := session.Command(ctx, "sql", "REFRESH MATERIALIZED VIEW "+syntax.Quote(name))
	if err != nil {
		return err
	}
	result.Close()
	now.of = tx.Catalog().Object(core.ViewKind, name)
	if err = session.Commit(); err == nil {
		e.refreshes.last[name] = now
	}
	return err
}
