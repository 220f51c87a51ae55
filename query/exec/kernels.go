package exec

import (
	"slices"
	"strings"

	"arcadedb/core/chrono"
	"arcadedb/core/column"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// kernel computes a function for a whole batch, from its loaded arguments. It reports false, and the function's own
// definition is used, for kinds that it has no loop for.
// What makes one is marked noinline, since the compiler inlines nothing into the closure of a function that it has inlined.
type kernel func(out *column.Vector, n int) bool

func (f *frame) kernelFor(fn *functions.Function, args []*expr) kernel {
	if !slices.ContainsFunc(args, func(arg *expr) bool { return arg.scalar == nil }) {
		return nil
	}
	switch {
	case fn.IsComparison():
		return comparisonKernel(fn, args[0], args[1])
	case fn.Arithmetic != 0:
		return f.arithmeticKernel(fn, args[0], args[1])
	case fn.OnFloat != nil && len(args) == 1:
		return floatKernel(fn.OnFloat, args[0])
	case fn.Converts != value.Absent:
		return castKernel(args[0], fn.Converts)
	case fn == functions.Negate || fn == functions.Abs:
		return signKernel(args[0], fn == functions.Negate)
	case fn == functions.Not:
		return notKernel(args[0])
	case fn == functions.Coalesce && len(args) == 2:
		return coalesceKernel(args[0], args[1])
	case fn.Matcher != nil && args[1].scalar != nil:
		return f.matchKernel(fn, args[0], args[1])
	case (fn == functions.SQLIn || fn == functions.CypherIn) && args[0].scalar == nil:
		return (&membership{f: f, subject: args[0], list: args[1], coerces: fn.Coerces}).test
	case fn == functions.IsNull || fn == functions.IsNotNull:
		return nullKernel(args[0], bit(fn == functions.IsNull))
	case fn == functions.Identity:
		return func(out *column.Vector, n int) bool {
			of := args[0].loaded
			if of.Kind.IsRID() {
				out.Clear()
				out.AppendRange(of, 0, n)
				out.Kind, out.Consecutive = value.Link, of.Consecutive
			}
			return of.Kind.IsRID()
		}
	case fn.Degree != nil && args[0].scalar == nil:
		return f.degreeKernel(*fn.Degree, args[0], args[1:])
	case fn.EndKind != value.Absent:
		return f.endKernel(args[0], fn.End, fn.EndKind)
	}
	return nil
}

func (f *frame) endKernel(edges *expr, name value.Name, kind value.Kind) kernel {
	return func(out *column.Vector, _ int) bool {
		if !edges.loaded.Kind.IsRID() {
			return false
		}
		if f.gather(out, edges.loaded, name); out.Kind == value.Link {
			out.Kind = kind
		}
		return true
	}
}

//go:noinline
func nullKernel(arg *expr, ifNull int64) kernel {
	arg.coding = column.OnlyStates
	return func(out *column.Vector, n int) bool {
		if len(arg.loaded.States) == 0 {
			if !out.Uniform || out.Len() != n { // else it still holds this from the last batch
				out.Fill(value.OfWord(value.Bool, 1-ifNull), n)
			}
			return true
		}
		results := out.Reset(value.Bool, n)
		for i, state := range arg.loaded.States {
			results[i] = bit(state == column.HasValue) ^ ifNull
		}
		return true
	}
}

// nullWhereMissing makes the rows of out null that have no value in v.
func nullWhereMissing(out, v *column.Vector) {
	if len(v.States) > 0 {
		states := out.EditStates()
		for i, state := range v.States {
			states[i] |= min(state, column.IsNull)
		}
	}
}

//go:noinline
func notKernel(arg *expr) kernel {
	return func(out *column.Vector, n int) bool {
		v := arg.loaded
		if v.Kind != value.Bool {
			return false
		}
		results := out.Reset(value.Bool, n)
		for i, word := range v.Words {
			results[i] = word ^ 1
		}
		nullWhereMissing(out, v)
		return true
	}
}

// coalesceKernel takes two arguments of one kind.
//
//go:noinline
func coalesceKernel(first, second *expr) kernel {
	return func(out *column.Vector, n int) bool {
		a, b := first.spread(n), second.spread(n)
		if len(a.States) > 0 && (a.Kind != b.Kind || a.Kind == column.Mixed || len(b.States) > 0) {
			return false
		}
		values := *a
		values.States = nil
		out.Clear()
		out.AppendRange(&values, 0, n)
		for i, state := range a.States {
			if state != column.HasValue && a.Kind == value.String {
				out.Texts[i] = b.Texts[i]
			} else if state != column.HasValue {
				out.Words[i] = b.Words[i]
			}
		}
		return true
	}
}

// matchKernel tests texts against a constant pattern.
//
//go:noinline
func (f *frame) matchKernel(fn *functions.Function, subject, pattern *expr) kernel {
	var matches func(string) bool
	var compiled string
	var ifMissing value.Value
	return func(out *column.Vector, n int) bool {
		v := subject.loaded
		if v.Kind != value.String || pattern.value.Kind() != value.String {
			return false
		} else if matches == nil || compiled != pattern.value.Text() {
			text := strings.Clone(pattern.value.Text()) // which outlives the caller's parameter
			matches, compiled = fn.Matcher(text), text
			ifMissing = fn.Call(f.environment(), []value.Value{value.Nil, value.OfString("")})
		}
		results, test := out.Reset(value.Bool, n), matches
		for i, text := range v.Texts {
			results[i] = bit(test(text))
		}
		if ifMissing.IsNull() {
			nullWhereMissing(out, v)
			return true
		}
		for i, state := range v.States {
			results[i] &= bit(state == column.HasValue)
		}
		return true
	}
}

// fieldsOf reads a field, such as the year, of dates or times. It reports false if a value is none, or lacks the field.
func fieldsOf(out, v *column.Vector, field chrono.Field) bool {
	if v.Kind != value.Date && v.Kind != value.DateTime && v.Kind != column.Mixed || len(v.States) > 0 && v.Kind == column.Mixed {
		return false
	}
	results := out.Reset(value.Int, v.Len())
	for i, x := range v.Values {
		if !x.Kind().Form().Has(field.Part()) {
			return false
		}
		results[i] = x.Field(field)
	}
	if v.Kind == column.Mixed {
		return true
	} else if !v.Kind.Form().Has(field.Part()) {
		return false
	}
	for i, word := range v.Words {
		results[i] = value.OfWord(v.Kind, word).Field(field)
	}
	for i, state := range v.States {
		if state != column.HasValue {
			out.EditStates()[i] = column.IsAbsent
		}
	}
	return true
}
