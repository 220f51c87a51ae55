package functions

import (
	"slices"

	"arcadedb/core/value"
)

// Outcomes is a set of the ways that one value can compare with another.
type Outcomes uint8

// The outcomes.
const (
	Less Outcomes = 1 << iota
	Same
	Greater
)

// Has reports whether the set has the outcome that an order of -1, 0 or 1 stands for.
func (o Outcomes) Has(order int) bool { return o>>(order+1)&1 != 0 }

// Mirrored returns the outcomes with the operands swapped.
func (o Outcomes) Mirrored() Outcomes { return o&Same | o&Less<<2 | o&Greater>>2 }

// Coerce returns v as SQL reads it beside a value of the other kind: text as a number, time, RID or boolean, and an
// integer as a time or a boolean. What cannot be read so stays as it is.
func Coerce(v value.Value, other value.Kind) value.Value {
	var converter value.Converter
	switch {
	case v.Kind() == value.String && other.IsNumber():
		if number, ok := value.ParseNumber(v.Text()); ok {
			return number
		}
	case other.IsTime() && (v.Kind() == value.String || v.Kind() == value.Int):
		converter.Kind = value.DateTime
	case v.Kind() == value.String && other.IsRID():
		converter.Kind = value.Link
	case other == value.Bool && (v.Kind() == value.String || v.Kind() == value.Int):
		converter.Kind = value.Bool
	}
	if converted, ok := converter.Convert(v); ok {
		return converted
	}
	return v
}

func comparison(name string, accepts Outcomes, coerces bool) *Function {
	f := &Function{Name: name, Least: 2, Most: 2, Accepts: accepts, Coerces: coerces}
	f.Call = func(env *Env, args []value.Value) value.Value {
		a, b := args[0], args[1]
		if coerces && a.Kind() != b.Kind() {
			a, b = Coerce(a, b.Kind()), Coerce(b, a.Kind())
		}
		switch accepts {
		case Same:
			return equals(a, b, !coerces)
		case Less | Greater:
			return not(equals(a, b, !coerces))
		}
		if !coerces && a.Kind() == value.Record && TypeOf(env, a) != TypeOf(env, b) {
			return value.Nil
		}
		return ordered(a, b, accepts, !coerces)
	}
	return f
}

// ordered is null for values that have no order. With deepNulls, so it is for lists whose first difference is such.
func ordered(a, b value.Value, accepts Outcomes, deepNulls bool) value.Value {
	if deepNulls && a.Kind() == value.List && b.Kind() == value.List {
		for i := range min(a.Word(), b.Word()) {
			if x, y := a.List()[i], b.List()[i]; !equals(x, y, true).IsTrue() {
				return ordered(x, y, accepts, true)
			}
		}
		a, b = value.OfInt(a.Word()), value.OfInt(b.Word())
	}
	if order, ok := value.Compare(a, b); ok {
		return value.OfBool(accepts.Has(order))
	} else if a.Kind().IsNumber() && b.Kind().IsNumber() { // NaN
		return value.OfBool(false)
	}
	return value.Nil
}

func comparisons(coerces bool) []*Function {
	return []*Function{
		comparison("=", Same, coerces), comparison("==", Same, coerces),
		comparison("<>", Less|Greater, coerces), comparison("!=", Less|Greater, coerces),
		comparison("<", Less, coerces), comparison("<=", Less|Same, coerces),
		comparison(">", Greater, coerces), comparison(">=", Greater|Same, coerces),
	}
}

// equals is null if either value is. With deepNulls, as in Cypher, so it is where a null inside leaves it open.
func equals(a, b value.Value, deepNulls bool) value.Value {
	if a.IsNull() || b.IsNull() {
		return value.Nil
	}
	left, right := a.List(), b.List()
	for _, entry := range a.Map() {
		if other := b.Get(entry.Key); other.Kind() != value.Absent {
			left, right = append(left, entry.Value), append(right, other)
		}
	}
	if !deepNulls || a.Kind() != b.Kind() || a.Word() != b.Word() || len(left) == 0 || int64(len(left)) != a.Word() {
		order, ok := value.Compare(a, b)
		return value.OfBool(ok && order == 0)
	}
	result := value.OfBool(true)
	for i := range left {
		if same := equals(left[i], right[i], true); same.IsNull() {
			result = value.Nil
		} else if !same.IsTrue() {
			return same
		}
	}
	return result
}

// Truth returns a condition's value, which must be a boolean or null.
func Truth(v value.Value) value.Value {
	if !v.IsNull() && v.Kind() != value.Bool {
		Mismatch("a condition that is true or false", v)
	}
	return v
}

func not(v value.Value) value.Value {
	if Truth(v).IsNull() {
		return value.Nil
	}
	return value.OfBool(!v.IsTrue())
}

// The operators that planners look for.
var (
	Not       = Unary("NOT", not).typed(Boolean, Boolean)
	IsNull    = NullAware("IS NULL", 1, 1, func(args []value.Value) value.Value { return value.OfBool(args[0].IsNull()) })
	IsNotNull = NullAware("IS NOT NULL", 1, 1, func(args []value.Value) value.Value { return value.OfBool(!args[0].IsNull()) })
	Equal     = comparison("=", Same, false)
	NotEqual  = comparison("<>", Less|Greater, false)
	CypherIn  = membership(false).typed(Boolean, Any, List)
	SQLIn     = membership(true)
)

var coercingEqual = comparison("=", Same, true)

// Members returns what SQL's IN compares with: a map's values, or a list's items and the value of each that is a row
// of one column.
func Members(list value.Value) []value.Value {
	members := slices.Clip(Items(list))
	if len(list.Map()) > 1 {
		return append(contents(list), list)
	}
	for _, item := range members {
		if row := item.Map(); len(row) == 1 {
			members = append(members, row[0].Value)
		}
	}
	return members
}

func membership(coerces bool) *Function {
	f := Prepared("IN", func(list value.Value) func(value.Value) value.Value {
		if list.IsNull() {
			return func(value.Value) value.Value { return value.Nil }
		} else if !coerces {
			return (&itemSet{items: ListOf(list), equal: Equal}).has
		}
		return (&itemSet{items: Members(list), equal: coercingEqual}).has
	})
	f.Coerces = coerces
	return f
}

// itemSet tests values against a list: by going through it at first, and by hashing once that has been worthwhile.
type itemSet struct {
	items  []value.Value
	equal  *Function
	probes int
	hashed map[value.Kind]*hashedItems
	last   *hashedItems
	key    []byte
	pair   [2]value.Value
}

// hashedItems is a list's items as values of one kind see them. With neither words nor keys, only a search is exact.
type hashedItems struct {
	kind  value.Kind
	words map[int64]struct{}
	keys  map[string]struct{}
	miss  value.Value
}

func (s *itemSet) has(v value.Value) value.Value {
	const fewProbes = 2
	if v.IsNull() && len(s.items) > 0 {
		return value.Nil
	} else if s.probes++; s.probes <= fewProbes || v.IsNull() || v.Kind() > value.String {
		return s.search(v)
	}
	if s.last == nil || s.last.kind != v.Kind() {
		s.last = s.hashedFor(v.Kind())
	}
	var found bool
	switch h := s.last; {
	case h.words != nil:
		_, found = h.words[v.Word()]
	case h.keys != nil:
		s.key = value.AppendKey(s.key[:0], v)
		_, found = h.keys[string(s.key)]
	default:
		return s.search(v)
	}
	if found && !v.IsNaN() {
		return value.OfBool(true)
	}
	return s.last.miss
}

func (s *itemSet) hashedFor(kind value.Kind) *hashedItems {
	if s.hashed == nil {
		s.hashed = map[value.Kind]*hashedItems{}
	} else if h := s.hashed[kind]; h != nil {
		return h
	}
	h := &hashedItems{kind: kind, miss: value.OfBool(false)}
	s.hashed[kind] = h
	// Hashing cannot follow where the items make the probe convert, and not the other way round.
	if slices.ContainsFunc(s.items, func(item value.Value) bool {
		other := item.Kind()
		return kind == value.Float && other == value.Float32 ||
			s.equal.Coerces && !item.IsNull() && (kind == value.String && other != kind && other != value.Map || kind == value.Int && (other.IsTime() || other == value.Bool))
	}) {
		return h
	}
	if kind == value.Int {
		h.words = make(map[int64]struct{}, len(s.items))
	} else {
		h.keys = make(map[string]struct{}, len(s.items))
	}
	for _, item := range s.items {
		if s.equal.Coerces {
			item = Coerce(item, kind)
		}
		if item.IsNull() {
			h.miss = value.Nil
		} else if h.keys != nil {
			h.keys[string(value.AppendKey(nil, item.RoundedFor(kind)))] = struct{}{}
		} else if n, whole := item.AsInt(); whole {
			h.words[n] = struct{}{}
		}
	}
	return h
}

func (s *itemSet) search(v value.Value) value.Value {
	result := value.OfBool(false)
	for _, item := range s.items {
		s.pair = [2]value.Value{v, item}
		if same := s.equal.Call(nil, s.pair[:]); same.IsTrue() {
			return same
		} else if same.IsNull() {
			result = value.Nil
		}
	}
	return result
}
