package exec

import (
	"slices"
	"sync"
	"sync/atomic"

	"arcadedb/core"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/code"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// outside is what an execution has open beyond the database: files, and the rows of procedures.
type outside struct {
	callsProcedure atomic.Bool
	opening        sync.Mutex
	opened         []closer
}

type closer interface{ close() }

// closeLater has an operator closed when the execution stops, since a LIMIT or an error may leave it midway.
func (o *outside) closeLater(c closer) {
	o.opening.Lock()
	defer o.opening.Unlock()
	if !slices.Contains(o.opened, c) {
		o.opened = append(o.opened, c)
	}
}

func (o *outside) closeAll() {
	for _, c := range o.opened {
		c.close()
	}
	o.opened = o.opened[:0]
}

// CallsProcedure reports whether the program must be run ahead, since a procedure works in its transaction.
func (p *Program) CallsProcedure() bool { return p.run.callsProcedure.Load() }

// yield calls a procedure for each input row.
type yield struct {
	fanOut
	node *plan.Yield
	args []*expr
	// batch is how many rows to give at a time. It starts small, since a LIMIT may want few of a slow procedure's.
	batch   int
	begun   bool
	current functions.Rows
	checked bool // whether the rows are known to have the columns
	out     column.Vector

	// inputView is what the input reads, and pin keeps it through the commits of a procedure that writes.
	inputView *core.View
	pin       core.Pin
}

func (f *frame) newYield(n *plan.Yield, input operator, wanted plan.Slots) operator {
	f.callsProcedure.Store(true)
	return &yield{fanOut: fanOut{carrier: f.carry(wanted.Without(n.Slot)), input: input}, node: n, args: f.compileAll(n.Args)}
}

func (o *yield) open() {
	o.close()
	o.fanOut.open()
	o.batch, o.checked = min(16, sizes.Batch), !o.node.Procedure.AnyOutputs || o.node.Slot == 0
}

func (o *yield) close() {
	o.endCall()
	o.pin.Release()
	o.inputView = nil
}

func (o *yield) endCall() {
	rows := o.current
	if o.begun, o.current = false, nil; rows != nil {
		rows.Close()
	}
}

func (o *yield) next() int {
	for o.out.Clear(); o.out.Len() == 0; {
		if !o.pull() {
			return 0
		}
		o.fill()
	}
	o.emit()
	if o.batch = min(4*o.batch, sizes.Batch); o.node.Slot != 0 {
		o.f.vectors[o.node.Slot] = &o.out
	}
	return o.out.Len()
}

// pull has more input rows ready, with their arguments, unless there are none.
func (o *yield) pull() bool {
	f, writes := o.f, o.node.Procedure.Writes
	if writes && o.inputView != nil {
		f.view = o.inputView
	}
	fresh, ok := o.advance()
	for i := 0; ok && fresh && i < len(o.args); i++ {
		o.args[i].load(o.rows)
	}
	if ok && fresh {
		f.closeLater(o)
	}
	if writes && ok && o.inputView == nil {
		o.inputView, o.pin = f.view, f.Tx.Pin()
	}
	o.catchUp()
	return ok
}

// catchUp shows what the procedure has written.
func (o *yield) catchUp() {
	if o.node.Procedure.Writes {
		o.f.view = o.f.Tx.View()
	}
}

func (o *yield) fill() {
	defer blame(o.node.At)
	for o.row < o.rows && o.out.Len() < o.batch {
		if o.f.checkInterrupt(); !o.begun {
			o.begin()
		}
		row, more := value.Nil, o.current != nil
		if more {
			row, more = o.current.Next(o.f.ctx)
		}
		if more == (o.node.Slot != 0) { // with no slot, it is the end of the call that gives a row
			o.out.Append(row)
			o.repeat(1)
		}
		if !more {
			o.endCall()
			o.catchUp()
			o.row++
		}
	}
	if o.catchUp(); !o.checked && o.out.Len() > 0 {
		o.checkColumns()
	}
}

func (o *yield) begin() {
	p, env := o.node.Procedure, *o.f.environment()
	args := make([]value.Value, len(o.args))
	for i, arg := range o.args {
		if args[i] = arg.at(o.row).OrNull(); !p.AnyParams {
			args[i] = argumentFor(&env, p, p.Params[i], args[i])
		}
	}
	call := &functions.Call{Env: &env, DB: o.f.Tx.DB(), Library: o.f.Library}
	if p.Writes {
		call.Tx = o.f.Tx
	}
	o.current, o.begun = p.Run(call, args), true
}

func argumentFor(env *functions.Env, p *functions.Procedure, param functions.Field, v value.Value) value.Value {
	switch given := functions.TypeOf(env, v); {
	case param.Type.Admits(given):
		return v
	case given == functions.Integer && param.Type.Admits(functions.Float):
		return value.OfFloat(v.Float())
	}
	code.InvalidArgumentType.Raise("the argument %s of %s must be of type %s, but is the %s %s", param.Name, p.Name, param.Type, v.Kind(), v.Quoted())
	return value.Nil
}

// checkColumns refuses a column that none of the first rows has. A row that lacks what others have gives null.
func (o *yield) checkColumns() {
	var names []string
	for i := range o.out.Len() {
		for _, entry := range o.out.At(i).Map() {
			if !slices.Contains(names, entry.Key) {
				names = append(names, entry.Key)
			}
		}
	}
	for _, name := range o.node.Columns {
		if !slices.Contains(names, name) {
			fault.Raise(fault.Query, "the procedure %s yields no column %q; its first rows have %q%s",
				o.node.Procedure.Name, name, names, fault.Suggest(name, names))
		}
	}
	o.checked = true
}

// callBatch is call for a function that takes all the rows at once.
func (f *frame) callBatch(e *plan.Expr, args []*expr) func(int) *column.Vector {
	var out column.Vector
	vectors := make([]*column.Vector, len(args))
	return func(n int) *column.Vector {
		for i, arg := range args {
			vectors[i] = arg.eval(n)
		}
		defer blame(e.At)
		if out.Clear(); n > 0 {
			e.Function.Batch(f.environment(), vectors, n, &out)
		}
		return &out
	}
}
