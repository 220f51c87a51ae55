package exec

import (
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// filter checks one condition at a time, each on the rows that passed the last.
type filter struct {
	operator
	steps []filterStep
	kept  []int32
	joint column.Vector
}

type filterStep struct {
	condition *expr
	at        int
	cheap     bool
	carrier
}

func (f *frame) newFilter(n *plan.Filter, input operator, wanted plan.Slots) operator {
	o := &filter{operator: input, steps: make([]filterStep, len(n.Conditions))}
	wanted = wanted.With(f.origin)
	for i, c := range slices.Backward(n.Conditions) {
		o.steps[i] = filterStep{f.compile(c), c.At, isCheap(c), f.carry(wanted)}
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
			for ; n >= fewRows && i+1 < len(o.steps) && o.steps[i+1].cheap && o.conjoin(passing, o.steps[i+1].condition, n); i++ {
				passing, step = &o.joint, &o.steps[i+1]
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

// isPlain reports whether an expression only reads a value.
func isPlain(e *plan.Expr) bool {
	return e.IsGiven() || e.Op == plan.Column || e.Op == plan.Property && e.Args[0].Op == plan.Column
}

// isCheap reports whether a condition only compares such values, which costs less for all rows than picking some does.
func isCheap(c *plan.Expr) bool {
	if c.Op == plan.And || c.Op == plan.Or {
		return !slices.ContainsFunc(c.Args, func(arg *plan.Expr) bool { return !isCheap(arg) })
	}
	return (c.Function.IsComparison() || c.Function == functions.IsNull || c.Function == functions.IsNotNull) &&
		!slices.ContainsFunc(c.Args, func(arg *plan.Expr) bool { return !isPlain(arg) })
}

// conjoin sets o.joint to where both some truths and a condition hold. It reports false if few of the first do, or if
// the condition needs the rows picked, as it does if it fails for one of the others.
func (o *filter) conjoin(passing *column.Vector, condition *expr, n int) bool {
	if passing.Kind != value.Bool || len(passing.States) > 0 || len(passing.Words) < n || !hasMany(passing.Words, 1) {
		return false
	}
	more := tryOnAll(condition, n)
	if more == nil {
		return false
	}
	first := passing.Words
	both := o.joint.Reset(value.Bool, n)
	column.And(both, first, more.Words)
	for i, state := range more.States {
		both[i] &= bit(state == column.HasValue)
	}
	return true
}

// hasMany guesses whether a good share of some truths are the given one.
func hasMany(truths []int64, wanted int64) bool {
	sample := truths[:min(len(truths), 64)]
	if wanted == 1 {
		return column.CountOnes(sample) >= len(sample)/4
	}
	return len(sample)-column.CountOnes(sample) >= len(sample)/4
}

// tryOnAll evaluates a condition on more rows than it must. It returns nil if that fails, or gives no booleans.
func tryOnAll(condition *expr, n int) *column.Vector {
	if v := condition.f.speculate(condition.eval, n); v != nil && v.Kind == value.Bool {
		return v
	}
	return nil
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
	if len(v.Words) == v.Len() {
		return column.CountOnes(v.Words)
	}
	count, truths := int64(0), v.Dictionary.Words
	for _, code := range v.Codes {
		count += truths[code]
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
