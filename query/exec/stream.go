package exec

import (
	"math"
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

type project struct {
	operator
	f     *frame
	slots []plan.Slot
	exprs []*expr
}

func (f *frame) newProject(n *plan.Project, input operator, wanted plan.Slots) operator {
	o := &project{operator: input, f: f}
	for _, item := range n.Needed(wanted) {
		o.slots, o.exprs = append(o.slots, item.Slot), append(o.exprs, f.compile(item.Expr))
	}
	return o
}

func (o *project) next() int {
	n := o.operator.next()
	for i := 0; n > 0 && i < len(o.slots); i++ {
		o.f.vectors[o.slots[i]] = o.exprs[i].eval(n)
	}
	return n
}

// unwind gives a row for each item that begin finds for an input row.
type unwind struct {
	fanOut
	slot  plan.Slot
	args  []*expr
	tests []*rowTest
	// begin sets items, or else first, step and count, for the current row.
	begin       func()
	begun       bool
	items       []value.Value
	single      [1]value.Value
	first, step int64
	count       uint64
	out         column.Vector
}

func (f *frame) unwinding(input operator, slot plan.Slot, wanted plan.Slots, args ...*plan.Expr) *unwind {
	return &unwind{fanOut: fanOut{carrier: f.carry(wanted.Without(slot)), input: input}, slot: slot, args: f.compileAll(args)}
}

func (o *unwind) argValues() []value.Value {
	values := make([]value.Value, len(o.args))
	for i, arg := range o.args {
		values[i] = arg.at(o.row)
	}
	return values
}

func (f *frame) newUnwind(n *plan.Unwind, input operator, wanted plan.Slots) operator {
	if n.Expr.Function == functions.Range { // streamed, so that its length costs no memory
		o := f.unwinding(input, n.Slot, wanted, n.Expr.Args...)
		o.begin = func() {
			defer blame(n.Expr.At)
			if args := o.argValues(); !slices.ContainsFunc(args, value.Value.IsNull) {
				o.first, o.step, o.count = functions.RangeOf(args)
			}
		}
		return o
	}
	o := f.unwinding(input, n.Slot, wanted, n.Expr)
	o.begin = func() {
		list := o.args[0].at(o.row)
		if o.items = list.List(); list.Kind() != value.List && !list.IsNull() {
			o.single[0], o.items = list, o.single[:]
		} else if len(o.items) == 0 && n.KeepEmpty {
			o.single[0], o.items = value.Nil, o.single[:]
		}
	}
	return o
}

func (f *frame) newCommand(n *plan.Command, input operator, wanted plan.Slots) operator {
	o := f.unwinding(input, n.Slot, wanted, n.Args...)
	o.begin = func() {
		defer blame(n.At)
		switch {
		case n.Read != nil:
			o.items = n.Read(f.ctx, f.view)
		case n.Nests != nil:
			o.items = n.Nests(f.environment(), f.Tx)
		default:
			o.items = n.Run(f.ctx, f.Tx, o.argValues())
		}
	}
	return o
}

func (o *unwind) open() {
	o.fanOut.open()
	o.begun, o.items, o.count = false, nil, 0
}

func (o *unwind) next() int {
	o.out.Clear()
	for o.out.Len() == 0 {
		fresh, ok := o.advance()
		if !ok {
			return 0
		}
		for i := 0; fresh && i < len(o.args); i++ {
			o.args[i].load(o.rows)
		}
		for i := 0; fresh && i < len(o.tests); i++ {
			o.tests[i].save()
		}
		for o.row < o.rows && o.out.Len() < sizes.Batch {
			o.fill()
		}
		if o.out.Len() > 1 || o.rows > 1 {
			o.f.checkInterrupt()
		}
	}
	o.emit()
	o.f.vectors[o.slot] = &o.out
	return o.out.Len()
}

func (o *unwind) fill() {
	if !o.begun {
		o.begin()
	}
	from := o.out.Len()
	n := min(len(o.items), sizes.Batch-from)
	for _, item := range o.items[:n] {
		o.out.Append(item)
	}
	o.items = o.items[n:]
	if n := int(min(o.count, uint64(sizes.Batch-from))); n > 0 {
		o.out.Extend(value.Int, n)
		column.FillSequence(o.out.Words[from:], o.first, o.step)
		o.first, o.count = o.first+int64(n)*o.step, o.count-uint64(n)
	}
	o.repeat(o.out.Len() - from)
	if o.begun = len(o.items) > 0 || o.count > 0; !o.begun {
		o.row++
	}
}

type limit struct {
	carrier
	input        operator
	skip, count  *expr
	begun        bool
	toSkip, left int64
	rows         []int32
}

func (f *frame) newLimit(n *plan.Limit, input operator, wanted plan.Slots) operator {
	return &limit{carrier: f.carry(wanted), input: input, skip: f.compile(n.Skip), count: f.compile(n.Count)}
}

// limitsOf evaluates SKIP and LIMIT, either of which may be nil.
func limitsOf(skip, count *expr) (toSkip, most int64) {
	number := func(e *expr, least, otherwise int64) int64 {
		if e == nil {
			return otherwise
		}
		e.load(1)
		n, whole := e.at(0).AsInt()
		if !whole || n < least {
			fault.Raise(fault.Query, "SKIP and LIMIT take a whole number that is not negative, but got %s", e.at(0).Quoted())
		}
		return min(n, math.MaxInt64/2)
	}
	if most = number(count, -1, -1); most < 0 {
		most = math.MaxInt64 / 2
	}
	return number(skip, 0, 0), most
}

func (o *limit) open() {
	o.input.open()
	o.begun = false
}

func (o *limit) next() int {
	// The first batch is pulled even for LIMIT 0, since the plan beneath may write.
	for first := !o.begun; first || o.left > 0; first = false {
		if first {
			o.toSkip, o.left = limitsOf(o.skip, o.count)
			o.begun = true
		}
		n := int64(o.input.next())
		if n == 0 {
			break
		}
		skipped := min(o.toSkip, n)
		kept := min(n-skipped, o.left)
		if o.toSkip, o.left = o.toSkip-skipped, o.left-kept; kept == 0 {
			continue
		} else if kept < n {
			o.rows = sequence(o.rows, int(skipped+kept))
			o.save()
			o.take(o.rows[skipped:])
		}
		return int(kept)
	}
	return 0
}
