package sql

import (
	"context"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// report is a row that a command gives back.
type report []value.Entry

func (r report) with(key string, v value.Value) report {
	return append(r, value.Entry{Key: key, Value: v})
}

func (r report) text(key, text string) report { return r.with(key, value.OfString(text)) }

func (r report) flag(key string, flag bool) report { return r.with(key, value.OfBool(flag)) }

func (r report) number(key string, n int64) report { return r.with(key, value.OfInt(n)) }

func (r report) texts(key string, texts []string) report { return r.with(key, value.OfStrings(texts)) }

type action func(ctx context.Context, tx *core.Tx, args []value.Value) report

// command plans an action that gives one row, which starts with the operation's name.
func (b *binder) command(operation string, at int, run action, args ...*plan.Expr) (plan.Node, plan.Output) {
	node := &plan.Command{Slot: b.Slot("report"), Label: operation, At: at, Args: args}
	node.Run = func(ctx context.Context, tx *core.Tx, args []value.Value) []value.Value {
		return []value.Value{value.OfMap(append(report{}.text("operation", operation), run(ctx, tx, args)...))}
	}
	return node, plan.Output{Element: node.Slot}
}

func (b *binder) schemaCommand(s *schemaCommand) *plan.Statement {
	bound := &plan.Statement{Writes: s.Check == nil}
	bound.Root, bound.Output = b.schemaStatement(s.schemaStatement)
	return bound
}

func (b *binder) schemaStatement(s *schemaStatement) (plan.Node, plan.Output) {
	switch {
	case s.NewType != nil:
		return b.createType(s.NewType)
	case s.AlterType != nil:
		return b.alterType(s.AlterType)
	case s.DropType != nil:
		return b.dropType(s.DropType)
	case s.RebuildType != nil:
		return b.rebuildType(s.RebuildType)
	case s.Truncate != nil:
		return b.truncate(s.Truncate)
	case s.NewBucket != nil:
		return b.createBucket(s.NewBucket)
	case s.DropBucket != nil:
		return b.dropBucket(s.DropBucket)
	case s.NewProperty != nil:
		return b.createProperty(s.NewProperty)
	case s.AlterProperty != nil:
		return b.alterProperty(s.AlterProperty)
	case s.DropProperty != nil:
		return b.dropProperty(s.DropProperty)
	case s.NewIndex != nil:
		return b.createIndex(s.NewIndex)
	case s.DropIndex != nil:
		return b.dropIndex(s.DropIndex)
	case s.RebuildIndex != nil:
		return b.rebuildIndex(s.RebuildIndex)
	case s.CompactIndex != nil:
		return b.compactIndex(s.CompactIndex)
	case s.AlterDatabase != nil:
		return b.alterDatabase(s.AlterDatabase)
	case s.Graph != nil:
		return b.graphView(s.Graph)
	}
	return b.checkDatabase(s.Check)
}

// settings binds some keys and values as a map.
func (b *binder) settings(settings []setting) *plan.Expr {
	entries := plan.Invoke(functions.MakeMap)
	for _, s := range settings {
		entries.Args = append(entries.Args, text(b.label(s.Key)), b.Expr(s.Value.Expr))
	}
	return entries
}

func flagOf(v value.Value, what string) bool {
	converter := value.TypeBoolean.Converter("")
	flag, ok := converter.Convert(v)
	if !ok {
		fault.Raise(fault.Query, "%s is true or false, not %s", what, v.Quoted())
	}
	return flag.IsTrue()
}
