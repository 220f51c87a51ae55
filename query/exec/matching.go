package exec

import (
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/index"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// An index with COLLATE CI or BY ITEM changes what SQL's =, <> and IN mean for its property. That goes by each record's
// type, so that it holds however the record was found, and plans stay free of the schema.

// matchingOf returns the widest matching that a hint has for any record of a type, or with nil of any type.
func matchingOf(c *catalog.Catalog, t *catalog.Type, hint *plan.Hint) (widest catalog.Matching) {
	if name := value.NameOf(hint.Name); hint.Coerces && hint.IsEquality() && c.MayWiden(name) {
		for each := range c.Types() {
			if m := each.Matching(name); t == nil || slices.Contains(t.Family, each.ID) {
				widest.IgnoresCase, widest.ByItem = widest.IgnoresCase || m.IgnoresCase, widest.ByItem || m.ByItem
			}
		}
	}
	return widest
}

// widened returns a call, corrected for the records whose types match more widely.
func (f *frame) widened(e *plan.Expr, args []*expr, call func(int) *column.Vector) func(int) *column.Vector {
	fn, differs := e.Function, e.Function.Accepts == functions.Less|functions.Greater
	side := slices.IndexFunc(e.Args, func(arg *plan.Expr) bool { return arg.Op == plan.Property && arg.Args[0].Op == plan.Column })
	if !fn.Coerces || side < 0 || fn.Accepts != functions.Same && !differs && (fn != functions.SQLIn || side != 0) {
		return call
	}
	var out column.Vector
	name, records := value.NameOf(e.Args[side].Name), e.Args[side].Args[0].Slot
	return func(n int) *column.Vector {
		results := call(n)
		if !f.view.Catalog().MayWiden(name) {
			return results
		}
		results.Decode()
		if subject := args[side].loaded; subject != nil {
			subject.Decode()
		}
		out.Clear()
		var last *catalog.Type
		var m catalog.Matching
		var matches func(value.Value) bool
		for i := range n {
			if record := f.vectors[records].At(i); !record.Kind().IsRID() {
				last, m = nil, catalog.Matching{}
			} else if t := f.view.TypeOf(record.RID()); t != last {
				if last, m, matches = t, (catalog.Matching{}), nil; t != nil {
					m = t.Matching(name)
				}
			}
			if m == (catalog.Matching{}) {
				out.Append(results.At(i))
				continue
			} else if matches == nil || args[1-side].scalar == nil {
				matches = matcher(args[1-side].at(i), fn == functions.SQLIn, m)
			}
			if matches(args[side].at(i)) {
				out.Append(value.OfBool(!differs))
			} else {
				out.Append(results.At(i))
			}
		}
		return &out
	}
}

// matcher returns the test of a property's value against another, or against any of a list.
func matcher(other value.Value, anyOf bool, m catalog.Matching) func(value.Value) bool {
	fold, wanted := func(v value.Value) value.Value { return v }, []value.Value{other}
	if m.IgnoresCase {
		fold = index.Fold
	}
	if anyOf {
		wanted = functions.Members(other)
	}
	in := functions.SQLIn.Prepare(functions.Mapped(wanted, fold))
	equal := func(v value.Value) bool { return in(fold(v)).IsTrue() }
	return func(v value.Value) bool {
		return v.Kind() == value.String && equal(v) || m.ByItem && slices.ContainsFunc(v.List(), equal)
	}
}
