package main

import (
	"context"

	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query"
	"arcadedb/query/functions"
)

// registerRoutine adds a function or a procedure that the caller runs.
func registerRoutine(s *session, request *decoder) work {
	request.tuple(5)
	s.open()
	s.database.hasRoutines.Store(true)
	kind, name, number, description, signature := request.text(), request.text(), request.value(), request.text(), request.value()
	switch kind {
	case "function":
		bounds := items(signature, 2)
		fault.Check(s.database.engine.RegisterFunction(callersFunction(
			&functions.Function{Name: name, Description: description, Least: int(intOf(bounds[0])), Most: int(intOf(bounds[1]))}, number)))
	case "read", "write":
		p := &functions.Procedure{Name: name, Description: description, Writes: kind == "write", AnyParams: signature.IsNull(), AnyOutputs: true}
		for _, param := range signature.List() {
			field := functions.Field{Name: textOf(param.Get("name")), Default: param.Get("default")}
			p.Params = append(p.Params, field)
		}
		calls := &s.database.calls
		p.Run = func(call *functions.Call, args []value.Value) functions.Rows {
			return &callersRows{call: call, name: name, number: number, args: value.OfList(args), nested: call.Statements(name).(*query.Session),
				id: value.OfInt(calls.Add(1))}
		}
		fault.Check(s.database.engine.RegisterProcedure(p))
	default:
		fault.Raise(fault.Argument, "%q is not a kind of routine", kind)
	}
	s.reply.value(value.Nil)
	return nil
}

func callersFunction(f *functions.Function, number value.Value) *functions.Function {
	apply := func(env *functions.Env, rows int, columns []value.Value) []value.Value {
		nested := env.Host.Nest("the function "+f.Name+"()", env.View, nil).(*query.Session)
		defer nested.Close()
		return items(callBack(env.Context, nested, env.View, value.OfString("apply"), number, value.OfInt(rows), value.OfList(columns)), rows)
	}
	f.Volatile = true
	f.Call = func(env *functions.Env, args []value.Value) value.Value {
		columns := make([]value.Value, len(args))
		for i := range args {
			columns[i] = value.OfList(args[i : i+1])
		}
		return apply(env, 1, columns)[0]
	}
	f.Batch = func(env *functions.Env, args []*column.Vector, rows int, out *column.Vector) {
		columns := make([]value.Value, len(args))
		for i, arg := range args {
			cells := make([]value.Value, rows)
			for row := range cells {
				cells[row] = arg.At(row)
			}
			columns[i] = value.OfList(cells)
		}
		for _, result := range apply(env, rows, columns) {
			out.Append(result)
		}
	}
	return f
}

// callersRows is one call of a procedure of the caller's, which gives its rows in ever longer batches.
type callersRows struct {
	call             *functions.Call
	name             string
	number, id, args value.Value
	nested           *query.Session
	caller           *session // while it holds a call that has not ended
	wanted           int
	left             []value.Value
	ended            bool
}

func (r *callersRows) Next(ctx context.Context) (row value.Value, ok bool) {
	for len(r.left) == 0 && !r.ended {
		r.pull(ctx)
	}
	if ok = len(r.left) > 0; ok {
		row, r.left = r.left[0], r.left[1:]
	}
	return row, ok
}

func (r *callersRows) pull(ctx context.Context) {
	r.caller, _ = ctx.Value(callerKey{}).(*session)
	r.wanted = min(max(4*r.wanted, 16), sizes.Batch)
	reply := items(callBack(ctx, r.nested, r.call.View, value.OfString("pull"), r.number, value.OfList([]value.Value{r.id, value.OfInt(r.wanted)}), r.args), 2)
	if r.left, r.ended, r.args = reply[0].List(), reply[1].IsTrue(), value.Nil; r.ended && r.nested.Depth() > 0 && r.call.Tx != nil {
		fault.Raise(fault.Transaction, "the procedure %s ended with a transaction open; it must commit or roll back what it begins", r.name)
	}
}

// Close cannot call back, since the work may have been cancelled. The caller hears of it with its next answer.
func (r *callersRows) Close() {
	if r.nested.Close(); !r.ended && r.caller != nil {
		r.caller.dropped.add(r.id)
	}
}
