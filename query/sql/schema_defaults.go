package sql

import (
	"context"
	"time"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

func init() { catalog.CompileFormula = compileFormula }

type formula struct {
	Value *expr `parser:"@@"`
}

var formulas syntax.Grammar[formula]

// refuseNames keeps a word that lacks its quotes from passing for null.
func (b *binder) refuseNames(e *syntax.Expr) {
	e.Walk(func(part *syntax.Expr) {
		if part.Form == syntax.Name {
			fault.RaiseAt(part.At, fault.Query, "there is no record here to have a property %s; write '%[1]s' for the text", part.Name)
		}
	})
}

// compileFormula prepares a property's default. It may use SQL's own functions, and neither records nor parameters.
func compileFormula(text string) func() value.Value {
	var bound *plan.Expr
	source, err := Dialect.Scan(text)
	if err == nil {
		err = fault.Try(func() {
			b := newBinder(source, &functions.Library{})
			b.scope = &scope{}
			parsed := formulas.Parse(source).Value.Expr
			b.refuseNames(parsed)
			bound = b.Expr(parsed)
		})
	}
	if err != nil {
		fault.Raise(fault.Schema, "%s cannot be a default: %v", text, err)
	}
	view := core.EmptyView()
	return func() value.Value {
		const spare = 64 << 20
		clock := &functions.Clock{}
		clock.Reset(time.Now(), true)
		return evaluate(bound, source, &functions.Env{Context: context.Background(), View: view, Clock: clock,
			Spare: func() int64 { return spare }, Warn: func(string, ...any) {}})
	}
}

func evaluate(e *plan.Expr, source *syntax.Source, env *functions.Env) value.Value {
	switch {
	case e.Op == plan.Const:
		return e.Value
	case e.Op == plan.Literal:
		return source.Literals[e.Number]
	case e.Op == plan.Case:
		at := 0
		for at+1 < len(e.Args) && !evaluate(e.Args[at], source, env).IsTrue() {
			at += 2
		}
		return evaluate(e.Args[min(at+1, len(e.Args)-1)], source, env)
	case e.Op != plan.Call || e.Function.Call == nil:
		fault.Raise(fault.Schema, "%s cannot be a default, which is made of literals, operators and functions", source.Text)
	}
	args := make([]value.Value, len(e.Args))
	for i, arg := range e.Args {
		args[i] = evaluate(arg, source, env)
	}
	return e.Function.Call(env, args)
}
