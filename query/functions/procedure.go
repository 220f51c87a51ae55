package functions

import (
	"context"

	"arcadedb/core"
	"arcadedb/core/value"
	"arcadedb/query/code"
)

// Procedure is what CALL runs, once for each row.
type Procedure struct {
	Name, Description string
	// Writes says that it may write, and commit batches with Tx.CommitBatch.
	Writes bool
	// Params are its parameters, unless AnyParams says that it checks its arguments itself.
	Params    []Field
	AnyParams bool
	// Outputs are the columns that it yields, unless AnyOutputs says that only its rows tell.
	Outputs    []Field
	AnyOutputs bool
	// Run gets an argument for each of Params, of its type or null. It may return nil for no rows.
	Run func(call *Call, args []value.Value) Rows
}

// Field is a parameter or an output of a procedure. A parameter is required if its Default is absent.
type Field struct {
	Name    string
	Type    Type
	Default value.Value
}

// Call is what a procedure may use, until its rows end. Its View shows all that the statement has written before.
type Call struct {
	*Env
	// Tx is nil unless the procedure Writes.
	Tx      *core.Tx
	DB      *core.DB
	Library *Library
}

// Host is the session that a statement runs in.
type Host interface {
	// Nest returns a session inside the running statement, for the named caller. It works in tx or, if that is nil,
	// only reads the view. It must be closed before the call ends, which ends its results too.
	Nest(caller string, view *core.View, tx *core.Tx) Statements
}

// Statements is a session inside a statement; it is a *query.Session. Its transactions are savepoints, and to commit
// the outermost also commits a batch, unless the statement runs in a transaction of the user's.
type Statements interface {
	// Rows runs Cypher. All its writes are done when it returns.
	Rows(ctx context.Context, warn func(format string, args ...any), text string, parameters []value.Entry) Rows
	// RowsIn is Rows in any language.
	RowsIn(ctx context.Context, warn func(format string, args ...any), language, text string, parameters []value.Entry) Rows
	Begin()
	Commit() error
	Rollback()
	Close()
}

// Statements returns a session for the named procedure, as Host.Nest does.
func (c *Call) Statements(name string) Statements {
	return c.Host.Nest("the procedure "+name, c.View, c.Tx)
}

// Rows is a stream of maps. Whoever is given it must close it.
type Rows interface {
	// Next returns a row, or false at the end.
	Next(ctx context.Context) (value.Value, bool)
	Close()
}

// RowsOf returns the stream of some maps.
func RowsOf(rows ...value.Value) Rows { return &listedRows{rows} }

type listedRows struct{ left []value.Value }

func (r *listedRows) Next(context.Context) (row value.Value, ok bool) {
	if ok = len(r.left) > 0; ok {
		row, r.left = r.left[0], r.left[1:]
	}
	return row, ok
}

func (*listedRows) Close() {}

// AsProcedure returns the procedure that yields the function's result as "value".
func (f *Function) AsProcedure() *Procedure {
	return &Procedure{Name: f.Name, AnyParams: true, Outputs: []Field{{Name: "value"}}, Run: func(call *Call, args []value.Value) Rows {
		if len(args) < f.Least || f.Most >= 0 && len(args) > f.Most {
			code.InvalidNumberOfArguments.Raise("%s() cannot take %d arguments", f.Name, len(args))
		}
		return RowsOf(value.OfMap([]value.Entry{{Key: "value", Value: f.Call(call.Env, args)}}))
	}}
}

// Filtered returns the procedure that yields only some of this one's rows, which must be few.
func (p Procedure) Filtered(keep func(row value.Value) bool) *Procedure {
	run := p.Run
	p.Run = func(call *Call, args []value.Value) Rows {
		all, kept := run(call, args), &listedRows{}
		defer all.Close()
		for row, ok := all.Next(call.Context); ok; row, ok = all.Next(call.Context) {
			if keep(row) {
				kept.left = append(kept.left, row)
			}
		}
		return kept
	}
	return &p
}
