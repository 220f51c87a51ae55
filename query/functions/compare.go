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
// integer as a time. What cannot be read so stays as it is.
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
	case v.Kind() == value.String && other == value.Bool:
		converter.Kind = value.Bool
	}
	if converted, ok := converter.Convert(v); ok {
		return converted
	}
	return v
}

func comparison(name string, accepts Outcomes, coerces bool) *Function {
	f := total(name, 2, 2, func(args []value.Value) value.Value {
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
		if order, ok := value.Compare(a, b); ok {
			return value.OfBool(accepts.Has(order))
		} else if a.Kind().IsNumber() && b.Kind().IsNumber() { // NaN
			return value.OfBool(false)
		}
		return value.Nil
	})
	f.Accepts, f.Coerces = accepts, coerces
	return f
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
	Not       = unary("NOT", not)
	IsNull    = total("IS NULL", 1, 1, func(args []value.Value) value.Value { return value.OfBool(args[0].IsNull()) })
	IsNotNull = total("IS NOT NULL", 1, 1, func(args []value.Value) value.Value { return value.OfBool(!args[0].IsNull()) })
	Equal     = comparison("=", Same, false)
	NotEqual  = comparison("<>", Less|Greater, false)
	CypherIn  = membership(false)
	SQLIn     = membership(true)
)

func membership(coerces bool) *Function {
	equal := comparison("=", Same, coerces)
	f := prepared("IN", func(list value.Value) func(value.Value) value.Value {
		if list.IsNull() {
			return func(value.Value) value.Value { return value.Nil }
		} else if !coerces {
			listOf(list)
		}
		return (&itemSet{items: Items(list), equal: equal}).has
	})
	f.Coerces = coerces
	return f
}

// itemSet tests values against a list: by going through it at first, and by hashing once that has been worthwhile.
type itemSet struct {
	items  []value.Value
	equal  *Function
	probes int
	kind   value.Kind // of the values that words or keys is for
	words  map[int64]struct{}
	keys   map[string]struct{}
	miss   value.Value
	key    []byte
	pair   [2]value.Value
}

func (s *itemSet) has(v value.Value) value.Value {
	if s.probes++; s.probes > 2 && s.kind == value.Absent && !v.IsNull() && v.Kind() <= value.String {
		s.index(v.Kind())
	}
	if v.Kind() != s.kind || v.IsNull() || v.IsNaN() {
		return s.search(v)
	}
	var found bool
	if s.words != nil {
		_, found = s.words[v.Word()]
	} else {
		s.key = value.AppendKey(s.key[:0], v)
		_, found = s.keys[string(s.key)]
	}
	if found {
		return value.OfBool(true)
	}
	return s.miss
}

func (s *itemSet) index(kind value.Kind) {
	// Where the items would make the probe convert, and not the other way round, only search is exact.
	if slices.ContainsFunc(s.items, func(item value.Value) bool {
		other := item.Kind()
		return kind == value.Float && other == value.Float32 ||
			s.equal.Coerces && !item.IsNull() && (kind == value.String && other != kind || kind == value.Int && other.IsTime())
	}) {
		s.kind = value.Null
		return
	}
	s.kind, s.miss = kind, value.OfBool(false)
	if kind == value.Int {
		s.words = make(map[int64]struct{}, len(s.items))
	} else {
		s.keys = make(map[string]struct{}, len(s.items))
	}
	for _, item := range s.items {
		if s.equal.Coerces {
			item = Coerce(item, kind)
		}
		if item.IsNull() {
			s.miss = value.Nil
		} else if s.keys != nil {
			s.keys[string(value.AppendKey(nil, item.RoundedFor(kind)))] = struct{}{}
		} else if n, whole := item.AsInt(); whole {
			s.words[n] = struct{}{}
		}
	}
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
