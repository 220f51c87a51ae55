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

// filter checks one condition at a time, each on the rows that passed the last.
type filter struct {
	operator
	steps []filterStep
	kept  []int32
}

type filterStep struct {
	condition *expr
	at        int
	carrier
}

func (f *frame) newFilter(n *plan.Filter, input operator, wanted plan.Slots) operator {
	o := &filter{operator: input, steps: make([]filterStep, len(n.Conditions))}
	wanted = wanted.With(f.origin)
	for i, c := range slices.Backward(n.Conditions) {
		o.steps[i] = filterStep{f.compile(c), c.At, f.carry(wanted)}
		wanted = wanted.With(plan.Uses(c)...)
	}
	return o
}

func (o *filter) next() int {
	for {
		n := o.operator.next()
		if n == 0 {
			return 0
		}
		for i := 0; n > 0 && i < len(o.steps); i++ {
			step := &o.steps[i]
			passing := step.condition.evalCoded(n)
			if passing.Kind != value.Bool || passing.Dictionary == nil || len(passing.Dictionary.States) > 0 {
				passing = truths(passing.Decode(), step.at)
			}
			switch {
			case len(step.slots) == 0 && passing.Kind == value.Bool && len(passing.States) == 0:
				n = countTrue(passing)
			case len(passing.Words) == n && allTrue(passing):
			default:
				if o.kept = trueRows(o.kept, passing); len(o.kept) < n {
					step.save()
					step.take(o.kept)
					n = len(o.kept)
				}
			}
		}
		if n > 0 {
			return n
		}
	}
}

func allTrue(v *column.Vector) bool {
	if v.Kind != value.Bool || len(v.States) > 0 {
		return false
	}
	words := v.Words
	if v.Uniform {
		return words[0] != 0
	}
	for ; len(words) >= 4; words = words[4:] {
		if words[0]&words[1]&words[2]&words[3] == 0 {
			return false
		}
	}
	return !slices.Contains(words, 0)
}

// countTrue takes booleans without a null, which need not be decoded.
func countTrue(v *column.Vector) int {
	var count int64
	words := v.Words
	if len(words) < v.Len() {
		truths := v.Dictionary.Words
		for _, code := range v.Codes {
			count += truths[code]
		}
	}
	for ; len(words) >= 4; words = words[4:] {
		count += words[0] + words[1] + words[2] + words[3]
	}
	for _, word := range words {
		count += word
	}
	return int(count)
}

// trueRows need not have booleans without a null decoded.
func trueRows(rows []int32, v *column.Vector) []int32 {
	rows, n := resize(rows, v.Len()), int64(0)
	switch {
	case v.Kind == value.Bool && len(v.Words) < v.Len():
		truths := v.Dictionary.Words
		for i, code := range v.Codes {
			rows[n], n = int32(i), n+truths[code]
		}
	case v.Kind != value.Bool:
		for i := range rows {
			rows[n], n = int32(i), n+bit(v.At(i).IsTrue())
		}
	case len(v.States) == 0:
		return rows[:selectOnes(rows, v.Words)]
	default:
		for i, word := range v.Words {
			rows[n], n = int32(i), n+word&bit(v.States[i] == column.HasValue)
		}
	}
	return rows[:n]
}

// selectOnes lists where the words are 1, all others being 0, and returns how many those are.
func selectOnes(rows []int32, words []int64) (n int64) {
	i := int32(0)
	for ; len(words) >= 4; words, i = words[4:], i+4 {
		four, a, b, c := (*[4]int32)(rows[n:n+4]), words[0]&1, words[1]&1, words[2]&1
		four[0] = i
		four[a] = i + 1
		four[(a+b)&3] = i + 2
		four[(a+b+c)&3] = i + 3
		n += a + b + c + words[3]
	}
	for j, word := range words {
		rows[n], n = i+int32(j), n+word
	}
	return n
}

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
