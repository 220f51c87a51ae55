package sql

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/bind"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

// Bind parses and binds a source. It also returns the literals whose values the plans depend on.
func Bind(source *syntax.Source, library *functions.Library) (statements []*plan.Statement, pinned map[int]bool) {
	b := newBinder(source, library)
	return b.block(scripts.Parse(source).Statements), b.Pinned
}

func newBinder(source *syntax.Source, library *functions.Library) *binder {
	b := &binder{Binder: bind.Binder{Source: source, Language: functions.SQL, Library: library, Pinned: map[int]bool{}}, declared: map[string]bool{}}
	b.Resolve = b.resolve
	return b
}

// lockedAttempts is how often a transaction that has a LOCK is tried, which stands in for waiting for the lock.
const lockedAttempts = 1000

func (b *binder) block(statements []*statement) (bound []*plan.Statement) {
	var begun []int // where the open transactions began
	locked := false
	for _, s := range statements {
		var rare scriptStatement
		if b.scope = (&scope{}); s.Rare != nil && s.Inspect == "" {
			rare = *s.Rare.scriptStatement
		}
		for _, let := range rare.Lets[:max(len(rare.Lets)-1, 0)] {
			bound, b.scope = append(bound, b.Finish(b.assign(let))), &scope{}
		}
		bound, locked = append(bound, b.Finish(b.statement(s))), locked || rare.Lock != nil
		switch {
		case rare.Begin:
			begun, locked = append(begun, len(bound)-1), false
		case rare.Commit != nil && rare.Commit.Retry != nil && len(begun) == 0:
			fault.RaiseAt(s.Pos.Line, fault.Syntax, "COMMIT RETRY repeats what follows a BEGIN, and this block has none before it")
		case (rare.Commit != nil || rare.Rollback) && len(begun) > 0:
			from := begun[len(begun)-1]
			if begun = begun[:len(begun)-1]; rare.Commit != nil && (rare.Commit.Retry != nil || locked) {
				bound = append(bound[:from], b.retried(rare.Commit, slices.Clone(bound[from:])))
			}
		}
	}
	return bound
}

func (b *binder) retried(c *commit, body []*plan.Statement) *plan.Statement {
	attempts := plan.Constant(value.OfInt(lockedAttempts))
	if c.Retry != nil {
		attempts, body[len(body)-1].Output = b.Expr(c.Retry.Expr), plan.Output{}
	}
	bound := b.deciding(plan.Retry, attempts)
	bound.Body, bound.GoesOn = body, strings.EqualFold(c.Outcome, "CONTINUE")
	if c.Else != nil {
		bound.Else = b.block(c.Else.statements)
	}
	return bound
}

// deciding returns a statement whose one value decides what the script does next.
func (b *binder) deciding(control plan.Control, e *plan.Expr) *plan.Statement {
	bound := &plan.Statement{Control: control}
	bound.Root, bound.Output.Element = b.project(nil, "value", e)
	return b.Finish(bound)
}

func (b *binder) statement(s *statement) *plan.Statement {
	bound := &plan.Statement{Writes: true}
	switch {
	case s.Query != nil:
		bound.Root, bound.Output = b.query(s.Query)
		bound.Writes = false
		b.limitTime(bound, s.Query.Timeout)
	case s.Insert != nil:
		bound.Root, bound.Output = b.insert(s.Insert, plan.NewRecord{})
	case s.Update != nil:
		bound.Root, bound.Output = b.update(s.Update)
		b.limitTime(bound, s.Update.Choice.Timeout)
	case s.Delete != nil:
		bound.Root, bound.Output = b.delete(s.Delete)
		b.limitTime(bound, s.Delete.Choice.Timeout)
	case s.Create != nil && s.Create.Vertex != nil:
		bound.Root, bound.Output = b.insert(s.Create.Vertex, plan.NewRecord{VertexOnly: true})
	case s.Create != nil:
		bound.Root, bound.Output = b.createEdge(s.Create.Edge)
	case s.Schema != nil:
		bound = b.schemaCommand(s.Schema)
	case s.Import != nil:
		bound.Root, bound.Output = b.importDatabase(s.Import)
	case s.Export != nil:
		bound.Root, bound.Output = b.exportDatabase(s.Export)
	case s.Backup != nil:
		bound.Root, bound.Output = b.backup(s.Backup)
	default:
		bound = b.rare(s.Rare.scriptStatement)
	}
	switch {
	case s.Inspect == "":
	case bound.Control != plan.Run || bound.Assign != "":
		fault.RaiseAt(s.Pos.Line, fault.Syntax, "%s takes a statement that reads or writes", s.Inspect)
	case strings.EqualFold(s.Inspect, "EXPLAIN"):
		bound.Control, bound.Writes = plan.Explain, false
	default:
		bound.Control, bound.ShowsProfile = plan.Profile, true
	}
	return bound
}

func (b *binder) limitTime(bound *plan.Statement, t *timeout) {
	if t == nil {
		return
	}
	millis, whole := b.Constant(t.Millis.Expr).AsInt()
	if !whole {
		fault.RaiseAt(t.Millis.At, fault.Query, "TIMEOUT takes a whole number of milliseconds")
	}
	bound.Timeout, bound.Partial = milliseconds(millis), t.Partial && !bound.Writes
}

func milliseconds(n int64) time.Duration {
	const century = 100 * 365 * 24 * 3600 * 1000
	return time.Duration(max(0, min(n, century))) * time.Millisecond
}

func (b *binder) rare(s *scriptStatement) *plan.Statement {
	bound, at := &plan.Statement{}, s.Pos.Line
	done := func(context.Context, *core.Tx, []value.Value) report { return nil }
	switch {
	case s.Begin:
		bound.Control, bound.Writes = plan.Begin, true
		bound.Root, bound.Output = b.command("begin", at, done)
	case s.Commit != nil:
		bound.Control, bound.Writes = plan.Commit, true
		bound.Root, bound.Output = b.command("commit", at, done)
	case s.Rollback:
		bound.Control, bound.Writes = plan.Rollback, true
	case s.Lets != nil: // the block has bound the others
		return b.assign(s.Lets[len(s.Lets)-1])
	case s.Global != nil:
		var assigned *plan.Expr
		assigned, bound.Writes = b.scriptValue(&s.Global.Value)
		bound.Control, bound.Assign = plan.SetGlobal, strings.TrimPrefix(s.Global.Name, "$")
		bound.Root, bound.Output.Element = b.project(nil, bound.Assign, assigned)
	case s.Return != nil:
		return b.scriptReturn(s.Return.Value)
	case s.If != nil || s.While != nil || s.ForEach != nil:
		return b.compound(s)
	case s.Break:
		if bound.Control = plan.Leave; b.loops == 0 {
			fault.RaiseAt(at, fault.Syntax, "BREAK must stand inside FOREACH or WHILE")
		}
	case s.Sleep != nil:
		bound.Root, bound.Output = b.command("sleep", at, sleep, b.Expr(s.Sleep.Expr))
	case s.Console != nil:
		bound.Root, bound.Output = b.command("console", at, show, text(strings.ToLower(s.Console.Level)), b.Expr(s.Console.Message.Expr))
	case s.Lock != nil:
		bound.Root, bound.Output = b.command("lock", at, done)
	case s.Move != nil:
		bound.Root, bound.Output = b.move(s.Move)
		bound.Writes = true
	default:
		bound.Root, bound.Output = b.routine(s.Routine, at)
		bound.Writes = true
	}
	bound.Calls = s.Sleep != nil || s.Console != nil
	return bound
}

func (b *binder) compound(s *scriptStatement) (bound *plan.Statement) {
	if s.If == nil {
		b.loops++
		defer func() { b.loops-- }()
	}
	if l := s.ForEach; l != nil {
		bound = b.Finish(b.setting(&plan.Statement{Control: plan.ForEach}, l.Name, b.Expr(l.Items.Expr), l.Items.Expr))
		bound.Body = b.block(l.Body.statements)
		return bound
	}
	c, control := s.If, plan.If
	if c == nil {
		c, control = s.While, plan.While
	}
	bound = b.deciding(control, b.Expr(c.Condition.Expr))
	if bound.Body = b.block(c.Then.statements); c.Else != nil && control == plan.While {
		fault.RaiseAt(s.Pos.Line, fault.Syntax, "WHILE takes no ELSE")
	} else if c.Else != nil {
		bound.Else = b.block(c.Else.statements)
	}
	return bound
}

// scriptValue also reports whether the value takes writing.
func (b *binder) scriptValue(v *scriptValue) (e *plan.Expr, writes bool) {
	if v.statement == nil {
		return b.Expr(v.expr), false
	}
	inner := b.statement(v.statement)
	return plan.Rows(inner.Root, rowValue(inner.Output)), inner.Writes
}

func (b *binder) assign(let *scriptLet) *plan.Statement {
	assigned, writes := b.scriptValue(&let.Value)
	return b.setting(&plan.Statement{Writes: writes}, let.Name, assigned, let.Value.expr)
}

func (b *binder) scriptReturn(v *scriptValue) *plan.Statement {
	bound, returned := &plan.Statement{Control: plan.Return}, plan.Constant(value.Nil)
	isRow := v != nil && v.expr != nil && v.expr.Form == syntax.Index // as $rows[0] is, where any other map is a value
	if v != nil && v.statement != nil {
		returned, bound.Writes = b.scriptValue(v)
	} else if v != nil {
		returned = b.remembered(v.expr)
	}
	bound.Root, bound.Output.Element = b.unwind(nil, "value", plan.Invoke(returnedRows, returned, plan.Constant(value.OfBool(isRow))), false)
	return bound
}

var returnedRows = functions.NullAware("rows", 2, 2, func(args []value.Value) value.Value {
	if v := args[0]; v.IsNull() || v.Kind() == value.Map && !args[1].IsTrue() {
		return value.OfMap(report{}.with("value", v.OrNull()))
	}
	return args[0]
})

func sleep(ctx context.Context, _ *core.Tx, args []value.Value) report {
	select {
	case <-time.After(milliseconds(functions.IntOf(args[0]))):
	case <-ctx.Done():
		fault.Check(ctx.Err())
	}
	return report{}.text("result", "OK").with("millis", args[0])
}

func show(_ context.Context, _ *core.Tx, args []value.Value) report {
	level, message := args[0].Text(), args[1].String()
	if level == "output" {
		_, _ = fmt.Fprintln(os.Stdout, message) // a closed terminal is no reason to undo the script
	} else if level != "debug" {
		_, _ = fmt.Fprintln(os.Stderr, message)
	}
	return report{}.text("level", level).text("message", message)
}
