package exec

import (
	"slices"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// typeTest tells whether records are of any of some types. The counts usually answer for a whole bucket.
type typeTest struct {
	names    []string
	view     *core.View
	types    []*catalog.Type
	verdicts []verdict // by bucket
}

// verdict says which of a bucket's records pass.
type verdict uint8

const (
	nonePass verdict = iota
	allPass
	somePass
	undecided
)

func (t *typeTest) verdictOn(view *core.View, bucket int32) verdict {
	if t.view == view && uint(bucket) < uint(len(t.verdicts)) && t.verdicts[bucket] != undecided {
		return t.verdicts[bucket]
	} else if t.view != view {
		t.view, t.types, t.verdicts = view, t.types[:0], t.verdicts[:0]
		for _, name := range t.names {
			for _, kind := range [...]catalog.Kind{catalog.Vertex, catalog.Edge} {
				if found := view.Catalog().FindAs(name, kind); found != nil {
					t.types = append(t.types, found)
				}
			}
		}
	}
	if !view.Catalog().HasBucket(bucket) {
		return nonePass
	}
	t.verdicts = extended(t.verdicts, max(len(t.verdicts), int(bucket)+1), undecided)
	t.verdicts[bucket] = nonePass
	for _, wanted := range t.types {
		if ofType, all := view.CountIn(bucket, wanted); ofType == all && all > 0 {
			t.verdicts[bucket] = allPass
			break
		} else if ofType > 0 {
			t.verdicts[bucket] = somePass
		}
	}
	return t.verdicts[bucket]
}

func (t *typeTest) holds(view *core.View, rid value.RID) bool {
	if v := t.verdictOn(view, rid.Bucket()); v != somePass {
		return v == allPass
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
	return t.verdictOn(view, value.RID(first).Bucket()) == allPass && value.RID(differing).Bucket() == 0
}

// holdsForEnds reports whether every vertex that edges may lead to passes.
func (t *typeTest) holdsForEnds(view *core.View, all []table.Ends) bool {
	for _, ends := range all {
		for bucket := ends.Lo; bucket <= ends.Hi; bucket++ {
			if _, records := view.CountIn(bucket, nil); records > 0 && view.Catalog().KindOf(bucket) != catalog.Edge && t.verdictOn(view, bucket) != allPass {
				return false
			}
		}
	}
	return true
}

// endHasType spares reading an end of scanned edges, where all their table's lead to vertices that pass.
func (f *frame) endHasType(e *plan.Expr, each func(int) *column.Vector) func(int) *column.Vector {
	end, towards := e.Args[0], functions.Out
	if end.Function != functions.Source && end.Function != functions.Target || end.Args[0].Op != plan.Column {
		return each
	} else if end.Function == functions.Source {
		towards = functions.In
	}
	var passed column.Vector
	var view *core.View
	var bucket int32
	var holds bool
	test := typeTest{names: e.Types}
	return func(n int) *column.Vector {
		edges := f.vectors[end.Args[0].Slot]
		if n < fewRows || edges.Kind != value.Record || !edges.Consecutive && !edges.Scanned {
			return each(n)
		}
		if first := value.RID(edges.Words[0]).Bucket(); view != f.view || bucket != first {
			view, bucket = f.view, first
			holds = view.Catalog().KindOf(bucket) == catalog.Edge && test.holdsForEnds(view, view.Rows(new(table.Rows), bucket).FarEnds(nil, &towards.Sides()[0]))
		}
		if !holds {
			return each(n)
		} else if passed.Len() != n {
			passed.Fill(value.OfBool(true), n)
		}
		return &passed
	}
}

//go:noinline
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
		} else if v.Kind.IsRID() && len(v.States) == 0 {
			words := out.Reset(value.Bool, n)
			for i, rid := range v.Words[:n] {
				if bucket := uint(value.RID(rid).Bucket()); bucket < uint(len(test.verdicts)) && test.verdicts[bucket] <= allPass {
					words[i] = int64(test.verdicts[bucket])
				} else {
					words[i] = bit(test.holds(f.view, value.RID(rid)))
				}
			}
			return &out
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

// specimens returns an expression's records as codes, each of which stands for the first that came of its type and bucket.
func (f *frame) specimens(of *expr) func(int) *column.Vector {
	var out, types column.Vector
	var dictionary *column.Vector
	var view *core.View
	var known wordTable
	var codes []int64
	return func(n int) *column.Vector {
		v := of.eval(n)
		if n < fewRows || !v.Kind.IsRID() || len(v.States) > 0 {
			return v
		} else if view != f.view || dictionary.Kind != v.Kind {
			view, dictionary, known = f.view, &column.Vector{}, wordTable{}
		}
		f.gather(&types, v, value.TypeColumn)
		if types.Decode(); len(types.States) > 0 { // some are deleted
			return v
		}
		codes = resize(codes, n)
		for i, rid := range v.Words[:n] {
			key := rid&^value.MaxPosition | types.Words[i]
			if codes[i] = int64(known.find(key)); codes[i] < 0 {
				codes[i] = int64(dictionary.Len())
				known.add(key, int32(codes[i]))
				dictionary.Append(v.At(i))
			}
		}
		out.AdoptCodes(dictionary, codes)
		return &out
	}
}
