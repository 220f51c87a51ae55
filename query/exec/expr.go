package exec

import (
	"slices"
	"strconv"

	"arcadedb/core"
	"arcadedb/core/chrono"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/code"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// expr is a compiled expression. One that is the same for every row is computed once, as a scalar.
type expr struct {
	f      *frame
	vector func(n int) *column.Vector // whose result may need Decode
	scalar func() value.Value

	loaded *column.Vector // nil for a scalar
	value  value.Value
	epoch  uint64 // in which value was computed
	// view is the one that it was computed on, if it queries.
	view    *core.View
	queries bool
	filled  column.Vector
	// coding is that which a property is gathered with.
	coding column.Coding
}

func (e *expr) constant() value.Value {
	if e.epoch != e.f.epoch || e.queries && e.view != e.f.view {
		e.value = e.scalar()
		if e.epoch = e.f.epoch; e.queries {
			e.view = e.f.view
		}
		e.filled.Clear()
	}
	return e.value
}

// load evaluates the frame's n rows, for at.
func (e *expr) load(n int) {
	if e.scalar != nil {
		e.constant()
	} else {
		e.loaded = e.vector(n).Decode()
	}
}

func (e *expr) at(row int) value.Value {
	if e.loaded == nil {
		return e.value
	}
	return e.loaded.At(row)
}

// eval evaluates the frame's n rows as a vector.
func (e *expr) eval(n int) *column.Vector { return e.evalCoded(n).Decode() }

// spread returns what load has evaluated as a vector.
func (e *expr) spread(n int) *column.Vector {
	if e.scalar == nil {
		return e.loaded
	}
	return e.evalCoded(n)
}

// evalCoded is eval for a caller that can use codes alone.
func (e *expr) evalCoded(n int) *column.Vector {
	if e.scalar == nil {
		return e.vector(n)
	}
	if v := e.constant(); e.filled.Len() != n {
		e.filled.Fill(v, n)
	}
	return &e.filled
}

func (f *frame) compileAll(exprs []*plan.Expr) []*expr {
	compiled := make([]*expr, len(exprs))
	for i, e := range exprs {
		compiled[i] = f.compile(e)
	}
	return compiled
}

// compile returns nil for a nil expression.
func (f *frame) compile(e *plan.Expr) *expr {
	if e == nil {
		return nil
	}
	f.compiling++
	compiled := f.compileNode(e)
	if f.compiling--; f.compiling == 0 && f.origin != 0 && compiled.vector != nil && e.Op != plan.Column {
		compiled.vector = f.located(e, compiled.vector)
	}
	return compiled
}

func (f *frame) compileNode(e *plan.Expr) *expr {
	compiled := &expr{f: f, coding: column.TextCodes}
	switch e.Op {
	case plan.Const:
		compiled.scalar = func() value.Value { return e.Value }
	case plan.Literal:
		compiled.scalar = func() value.Value { return f.Literals[e.Number] }
	case plan.Parameter:
		compiled.scalar = f.parameter(e)
	case plan.Column:
		compiled.vector = func(int) *column.Vector { return f.vectors[e.Slot] }
	case plan.Subquery, plan.Transform:
		if len(plan.Uses(e)) == 0 && !e.Volatile() {
			compiled.scalar, compiled.queries = f.compileShared(e), e.Any(func(part *plan.Expr) bool { return part.Op == plan.Subquery })
		} else {
			compiled.vector = f.compileScope(e)
		}
	case plan.Fold:
		compiled.vector = f.compileFold(e)
	case plan.Reduce: // an alias has carried it here
		fault.Raise(fault.Query, "%s() is an aggregate, and cannot stand inside another or in a subquery", e.Aggregate.Name)
	default:
		if f.shown != nil && e.Same(f.shown.property) {
			slot := f.shown.slot
			compiled.vector = func(int) *column.Vector { return f.vectors[slot] }
			break
		}
		e = withoutMap(e)
		args := f.compileAll(e.Args)
		compiled.vector = f.compileOperation(e, args, &compiled.coding)
		if !slices.ContainsFunc(args, func(arg *expr) bool { return arg.scalar == nil }) && (e.Op != plan.Call || !e.Function.Volatile) {
			vector := compiled.vector
			compiled.queries = slices.ContainsFunc(args, func(arg *expr) bool { return arg.queries })
			compiled.vector, compiled.scalar = nil, func() value.Value { return vector(1).Decode().At(0) }
		}
	}
	return compiled
}

// withoutMap returns a call on a map of one entry as a call on its value, if the function has such a form.
func withoutMap(e *plan.Expr) *plan.Expr {
	if e.Op != plan.Call || len(e.Args) != 1 || e.Args[0].Function != functions.MakeMap || len(e.Args[0].Args) != 2 {
		return e
	}
	key, direct := e.Args[0].Args[0], *e
	if direct.Function, direct.Args = e.Function.OfEntry[key.Value.Text()], e.Args[0].Args[1:]; key.Op != plan.Const || direct.Function == nil {
		return e
	}
	return &direct
}

func (f *frame) parameter(e *plan.Expr) func() value.Value {
	position, err := strconv.ParseUint(e.Name, 10, 31)
	return func() value.Value {
		if err == nil && int(position) < len(f.Positional) {
			return f.Positional[position]
		}
		for _, named := range [...][]value.Entry{f.Named, f.Globals} {
			for i := range named {
				if named[i].Key == e.Name {
					return named[i].Value
				}
			}
		}
		if e.Value.Kind() != value.Absent {
			return e.Value
		} else if err == nil {
			code.MissingParameter.RaiseAt(e.At, "no value is given for parameter number %d", position+1)
		}
		var given []string
		for _, entry := range f.Named {
			given = append(given, entry.Key)
		}
		code.MissingParameter.RaiseAt(e.At, "no value is given for the parameter %q%s", e.Name, fault.Suggest(e.Name, given))
		return value.Nil
	}
}

func (f *frame) compileOperation(e *plan.Expr, args []*expr, coding *column.Coding) func(int) *column.Vector {
	switch e.Op {
	case plan.Property:
		return f.property(args[0], value.NameOf(e.Name), e.At, coding)
	case plan.HasType:
		return f.endHasType(e, f.hasType(args[0], e.Types))
	case plan.And, plan.Or:
		return f.readingOnce(e, f.connective(e, args))
	case plan.Case:
		return f.readingOnce(e, f.choice(e, args))
	}
	return f.widened(e, args, f.call(e, args))
}

// gather reads a property of a vector of records.
func (f *frame) gather(out, of *column.Vector, name value.Name) {
	out.Clear()
	f.view.GatherVector(out, of, name)
	if len(of.States) > 0 {
		states := out.EditStates()
		for i, state := range of.States {
			states[i] = max(states[i], state)
		}
	}
	out.DropEmptyStates()
}

//go:noinline
func (f *frame) property(of *expr, name value.Name, at int, coding *column.Coding) func(int) *column.Vector {
	var out column.Vector
	field, isField := chrono.FieldNamed(name.String())
	return func(n int) *column.Vector {
		source := of.eval(n)
		if source.Kind.IsRID() {
			if out.Coding = column.NoCodes; n >= fewRows {
				out.Coding = *coding
			}
			f.gather(&out, source, name)
			return &out
		}
		if isField && fieldsOf(&out, source, field) {
			return &out
		}
		defer blame(at)
		env := f.environment()
		out.Generate(n, func(row int) value.Value { return functions.Property(env, source.At(row), name) })
		return &out
	}
}

// call applies a function to each row, or to each distinct value of its one argument that varies.
func (f *frame) call(e *plan.Expr, args []*expr) func(int) *column.Vector {
	fn := e.Function
	if fn.Batch != nil {
		return f.callBatch(e, args)
	}
	if fn.ByType && args[0].scalar == nil {
		args = []*expr{{f: f, vector: f.specimens(args[0])}}
	}
	kernel := f.kernelFor(fn, args)
	apply, loading := f.apply(e, args, kernel), args
	varying := slices.DeleteFunc(slices.Clone(args), func(arg *expr) bool { return arg.scalar != nil })
	if len(varying) == 1 && !fn.Volatile && !fn.Grows {
		if kernel == nil {
			varying[0].coding = column.AllCodes
		}
		apply, loading = f.perDistinct(varying[0], apply), slices.DeleteFunc(slices.Clone(args), func(arg *expr) bool { return arg.scalar == nil })
	}
	return func(n int) *column.Vector {
		for _, arg := range loading {
			arg.load(n)
		}
		return apply(n)
	}
}

// apply calls a function on each row of its loaded arguments, unless a kernel takes the batch.
func (f *frame) apply(e *plan.Expr, args []*expr, kernel kernel) func(int) *column.Vector {
	var out column.Vector
	fn, values := e.Function, make([]value.Value, len(args))
	var prepared func(value.Value) value.Value
	var preparedFor value.Value
	var preparedIn uint64
	var memory reservation
	checkKinds := f.kindCheck(e, args)
	return func(n int) *column.Vector {
		if preparedIn != f.epoch { // the caller may have refilled a parameter's list
			prepared, preparedIn = nil, f.epoch
		}
		if checkKinds != nil {
			checkKinds()
		} else if fn.Keeps != nil {
			if v := args[0].loaded; v != nil && len(v.States) == 0 && fn.Keeps(f.environment(), v.Kind) {
				return v
			}
		}
		defer blame(e.At)
		if kernel != nil && kernel(&out, n) {
			return &out
		}
		out.Clear()
		if fn.Prepare != nil {
			for i := range n {
				if i == 0 || args[1].scalar == nil {
					if second := args[1].at(i); prepared == nil || !identical(second, preparedFor) {
						prepared, preparedFor = fn.Prepare(second), second
					}
				}
				out.Append(prepared(args[0].at(i)))
			}
			return &out
		}
		env, bytes := f.environment(), 0
		out.Generate(n, func(row int) value.Value {
			for j, arg := range args {
				values[j] = arg.at(row)
			}
			result := fn.Call(env, values)
			if fn.Grows {
				f.checkInterrupt()
				bytes += 24 * len(result.List())
				f.cover(&memory, bytes, "making lists")
			}
			return result
		})
		return &out
	}
}

// identical is a cheap test that two values are the same text, or the very same list.
func identical(a, b value.Value) bool {
	return value.Identical(a, b) || a.Kind() == value.String && b.Kind() == value.String && a.Text() == b.Text()
}
