package exec

import (
	"slices"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// kernel computes a function for a whole batch, from its loaded arguments. It reports false, and the function's own
// definition is used, for kinds that it has no loop for.
type kernel func(out *column.Vector, n int) bool

func (f *frame) kernelFor(fn *functions.Function, args []*expr) kernel {
	if !slices.ContainsFunc(args, func(arg *expr) bool { return arg.scalar == nil }) {
		return nil
	}
	switch {
	case fn.IsComparison():
		return comparisonKernel(fn, args[0], args[1])
	case fn.Arithmetic != 0:
		return arithmeticKernel(fn.Arithmetic, args[0], args[1])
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
	case fn == functions.Source:
		return f.endKernel(args[0], value.OutColumn)
	case fn == functions.Target:
		return f.endKernel(args[0], value.InColumn)
	}
	return nil
}

func (f *frame) endKernel(edges *expr, name value.Name) kernel {
	return func(out *column.Vector, _ int) bool {
		if !edges.loaded.Kind.IsRID() {
			return false
		}
		if f.gather(out, edges.loaded, name); out.Kind == value.Link {
			out.Kind = value.Record
		}
		return true
	}
}

func nullKernel(arg *expr, ifNull int64) kernel {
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

func comparisonKernel(fn *functions.Function, left, right *expr) kernel {
	accepts := fn.Accepts
	if left.scalar != nil {
		left, right, accepts = right, left, accepts.Mirrored()
	}
	if right.scalar == nil {
		return func(out *column.Vector, n int) bool {
			a, b := left.loaded, right.loaded
			switch {
			case a.Kind != b.Kind || a.Kind == value.Record && accepts.Has(-1) != accepts.Has(1):
				return false
			case a.Kind.IsFloat():
				comparePairs(out.Reset(value.Bool, n), a.Floats(), b.Floats(), accepts)
			case a.Kind.IsWord():
				comparePairs(out.Reset(value.Bool, n), a.Words, b.Words, accepts)
			default:
				return false
			}
			nullWhereMissing(out, a)
			nullWhereMissing(out, b)
			return true
		}
	}
	return func(out *column.Vector, n int) bool {
		v, c := left.loaded, right.value
		if v.Kind == column.Mixed {
			return false
		} else if fn.Coerces {
			c = functions.Coerce(c, v.Kind)
		}
		const exactInts = 1 << 53
		switch c = c.RoundedFor(v.Kind); {
		case v.Kind.IsFloat() && (c.Kind() == v.Kind || c.Kind() == value.Int && -exactInts <= c.Word() && c.Word() <= exactInts):
			compareAll(out.Reset(value.Bool, n), v.Floats(), c.Float(), accepts)
		case v.Kind == value.String && c.Kind() == value.String:
			compareAll(out.Reset(value.Bool, n), v.Texts, c.Text(), accepts)
		case v.Kind.IsWord() && !c.IsNull() && (c.Kind() == v.Kind || c.Kind().IsRID() && v.Kind.IsRID()):
			compareAll(out.Reset(value.Bool, n), v.Words, c.Word(), accepts)
		default:
			return false
		}
		nullWhereMissing(out, v)
		return true
	}
}

func compareAll[T int64 | float64 | string](out []int64, values []T, c T, accepts functions.Outcomes) {
	out = out[:len(values)]
	switch accepts {
	case functions.Same:
		for i, v := range values {
			out[i] = bit(v == c)
		}
	case functions.Less | functions.Greater:
		for i, v := range values {
			out[i] = bit(v != c)
		}
	case functions.Less:
		for i, v := range values {
			out[i] = bit(v < c)
		}
	case functions.Less | functions.Same:
		for i, v := range values {
			out[i] = bit(v <= c)
		}
	case functions.Greater:
		for i, v := range values {
			out[i] = bit(v > c)
		}
	default:
		for i, v := range values {
			out[i] = bit(v >= c)
		}
	}
}

func comparePairs[T int64 | float64](out []int64, a, b []T, accepts functions.Outcomes) {
	out, b = out[:len(a)], b[:len(a)]
	if accepts == functions.Less|functions.Greater { // which holds for NaN too
		for i, v := range a {
			out[i] = bit(v != b[i])
		}
		return
	}
	less, same, greater := bit(accepts.Has(-1)), bit(accepts.Has(0)), bit(accepts.Has(1))
	for i, v := range a {
		out[i] = bit(v < b[i])&less | bit(v == b[i])&same | bit(v > b[i])&greater
	}
}

// arithmeticKernel leaves nulls to the function, since the languages treat them differently.
func arithmeticKernel(op byte, left, right *expr) kernel {
	var converted [2][]float64
	return func(out *column.Vector, n int) bool {
		operands := [2]*column.Vector{left.loaded, right.loaded}
		for i, e := range [...]*expr{left, right} {
			if e.scalar != nil {
				operands[i] = e.eval(n)
			}
			if v := operands[i]; len(v.States) > 0 || v.Kind != value.Int && !v.Kind.IsFloat() {
				return false
			}
		}
		if a, b := operands[0], operands[1]; a.Kind == value.Int && b.Kind == value.Int {
			for i := range out.Reset(value.Int, n) {
				out.Words[i] = functions.IntArithmetic(op, a.Words[i], b.Words[i])
			}
			return true
		}
		a, b := asFloats(operands[0], &converted[0]), asFloats(operands[1], &converted[1])
		out.Reset(value.Float, n)
		results := out.Floats()
		for i := range results {
			results[i] = functions.FloatArithmetic(op, a[i], b[i])
		}
		return true
	}
}

// asFloats returns a vector of integers or floats as floats, in scratch if they must be converted.
func asFloats(v *column.Vector, scratch *[]float64) []float64 {
	if v.Kind.IsFloat() {
		return v.Floats()
	}
	*scratch = resize(*scratch, v.Len())
	for i, word := range v.Words {
		(*scratch)[i] = float64(word)
	}
	return *scratch
}

// typeTest tells whether records are of any of some types. The counts usually answer for a whole bucket.
type typeTest struct {
	names  []string
	view   *core.View
	types  []*catalog.Type
	bucket int32
	all    bool
	some   bool
}

func (t *typeTest) use(view *core.View, bucket int32) {
	if t.view != view {
		t.view, t.types, t.bucket = view, t.types[:0], -1
		for _, name := range t.names {
			for _, kind := range [...]catalog.Kind{catalog.Vertex, catalog.Edge} {
				if found := view.Catalog().FindAs(name, kind); found != nil {
					t.types = append(t.types, found)
				}
			}
		}
	}
	if t.bucket == bucket {
		return
	}
	t.bucket, t.all, t.some = bucket, false, false
	for _, wanted := range t.types {
		ofType, all := view.CountIn(bucket, wanted)
		t.all, t.some = t.all || ofType == all && all > 0, t.some || ofType > 0
	}
}

func (t *typeTest) holds(view *core.View, rid value.RID) bool {
	if t.use(view, rid.Bucket()); t.all || !t.some {
		return t.all
	}
	actual := view.TypeOf(rid)
	return actual != nil && slices.ContainsFunc(t.types, func(wanted *catalog.Type) bool { return actual.Is(wanted.ID) })
}

// holdsForAll reports whether the records, of which there is at least one, are sure to pass without a look at each.
func (t *typeTest) holdsForAll(view *core.View, rids []int64) bool {
	var differing int64
	first, rest := rids[0], rids
	for ; len(rest) >= 4; rest = rest[4:] {
		differing |= (rest[0] ^ first) | (rest[1] ^ first) | (rest[2] ^ first) | (rest[3] ^ first)
	}
	for _, rid := range rest {
		differing |= rid ^ first
	}
	t.use(view, value.RID(rids[0]).Bucket())
	return t.all && value.RID(differing).Bucket() == 0
}

func (f *frame) hasType(of *expr, names []string) func(int) *column.Vector {
	var out, passed column.Vector
	test := typeTest{names: names}
	return func(n int) *column.Vector {
		v := of.eval(n)
		if v.Kind.IsRID() && len(v.States) == 0 && test.holdsForAll(f.view, v.Words) {
			if passed.Len() != n {
				passed.Fill(value.OfBool(true), n)
			}
			return &passed
		}
		out.Clear()
		for i := range n {
			if x := v.At(i); x.IsNull() {
				out.Append(value.Nil)
			} else {
				out.Append(value.OfBool(x.Kind().IsRID() && test.holds(f.view, x.RID())))
			}
		}
		return &out
	}
}
