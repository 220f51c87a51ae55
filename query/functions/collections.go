package functions

import (
	"slices"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/code"
)

// The functions that list and map literals and subscripts stand for.
var (
	MakeList = NullAware("list", 0, -1, func(args []value.Value) value.Value { return Mapped(args, value.Value.OrNull) }).typed(List)
	MakeMap  = NullAware("map", 0, -1, func(args []value.Value) value.Value {
		if len(args)%2 != 0 {
			fault.Raise(fault.Query, "a map needs a value for each key")
		}
		entries := make([]value.Entry, 0, len(args)/2)
		places := map[string]int{}
		for i := 0; i < len(args); i += 2 {
			entry := value.Entry{Key: args[i].String(), Value: args[i+1].OrNull()}
			if at, known := places[entry.Key]; known {
				entries[at] = entry
			} else {
				places[entry.Key], entries = len(entries), append(entries, entry)
			}
		}
		return value.OfMap(entries)
	}).typed(Map)
	Subscript = Reading("[]", 2, 2, func(env *Env, args []value.Value) value.Value {
		switch {
		case !env.Strict:
			return sqlItem(env, args[0], args[1])
		case hasKeys(args[0]) && args[1].Kind() == value.String:
			return Property(env, args[0], value.NameOf(args[1].Text()))
		case hasKeys(args[0]):
			code.MapElementAccessByNonString.Raise("a key must be a string, but got the %s %s", args[1].Kind(), args[1].Quoted())
		}
		return itemAt(ListOf(args[0]), IntOf(args[1]))
	})
	Slice = &Function{Name: "[..]", Least: 3, Most: 3, Call: func(env *Env, args []value.Value) value.Value {
		switch {
		case slices.ContainsFunc(args, func(v value.Value) bool { return v.Kind() == value.Null }) || args[0].IsNull():
			return value.Nil
		case env.Strict:
			return Between(ListOf(args[0]), args[1], args[2])
		case !hasContents(args[0]) || !args[1].IsNull() && !args[2].IsNull() && CountOf(args[1]) > CountOf(args[2]):
			return value.Nil
		}
		return Between(contents(args[0]), args[1], args[2])
	}}
	// Size is the number of items, entries or characters.
	Size = Unary("size", size).typed(Integer, List|String|Map|Other)
)

// Between returns the items from one index up to another. Either may be null, or count from the end.
func Between(items []value.Value, from, to value.Value) value.Value {
	bounds := [2]int64{0, int64(len(items))}
	for i, bound := range [...]value.Value{from, to} {
		if !bound.IsNull() {
			bounds[i] = max(0, min(fromEnd(IntOf(bound), items), int64(len(items))))
		}
	}
	return value.OfList(items[bounds[0]:max(bounds[0], bounds[1])])
}

func fromEnd(i int64, items []value.Value) int64 {
	if i < 0 {
		return i + int64(len(items))
	}
	return i
}

func itemAt(items []value.Value, i int64) value.Value {
	if i = fromEnd(i, items); i >= 0 && i < int64(len(items)) {
		return items[i]
	}
	return value.Nil
}

func size(v value.Value) value.Value {
	switch v.Kind() {
	case value.String:
		return value.OfInt(characterCount(v.Text()))
	case value.List, value.Map, value.Bytes:
	default:
		Mismatch("a list, map or string", v)
	}
	return value.OfInt(v.Word())
}

func firstItem(v value.Value) value.Value { return itemAt(Items(v), 0) }

func lastItem(v value.Value) value.Value { return itemAt(Items(v), -1) }

func flattened(values []value.Value) (items []value.Value) {
	for _, v := range values {
		items = append(items, Items(v)...)
	}
	return items
}

// Unique returns the items without those that are equal to an earlier one.
func Unique(items []value.Value) []value.Value {
	seen := map[string]struct{}{}
	var key []byte
	return slices.DeleteFunc(slices.Clone(items), func(item value.Value) bool {
		key = value.AppendKey(key[:0], item)
		_, known := seen[string(key)]
		if !known {
			seen[string(key)] = struct{}{}
		}
		return known
	})
}

// Coalesce returns its first argument that is not null.
var Coalesce = NullAware("coalesce", 1, -1, func(args []value.Value) value.Value {
	for _, arg := range args {
		if !arg.IsNull() {
			return arg
		}
	}
	return value.Nil
})

// Keys lists the names in a map or a record.
var Keys = Reading("keys", 1, 1, func(env *Env, args []value.Value) value.Value {
	var names []value.Value
	for _, entry := range Entries(env, args[0]) {
		names = append(names, value.OfString(entry.Key))
	}
	return value.OfList(names)
})

// Range is Cypher's range(from, to, step), both ends included.
var Range = Reading("range", 2, 3, func(env *Env, args []value.Value) value.Value {
	first, step, count := RangeOf(args)
	if count > uint64(max(env.Spare(), 0))/32 {
		fault.Raise(fault.MemoryLimit, "a list of %d items needs more memory than the limit allows", count)
	}
	items := make([]value.Value, count)
	for i := range items {
		items[i] = value.OfInt(first + int64(i)*step)
	}
	return value.OfList(items)
}).growing()

// RangeOf returns what the arguments of Range describe, so that it can be streamed.
func RangeOf(args []value.Value) (first, step int64, count uint64) {
	for _, arg := range args {
		if arg.Kind() != value.Int {
			code.InvalidRangeBound.Raise("range() takes integers, but got the %s %s", arg.Kind(), arg.Quoted())
		}
	}
	first, last, step := args[0].Word(), args[1].Word(), 1
	if len(args) == 3 {
		step = args[2].Word()
	}
	switch {
	case step == 0:
		code.NumberOutOfRange.Raise("the step of a range cannot be 0")
	case step > 0 && first <= last:
		count = min(uint64(last-first)/uint64(step), 1<<63) + 1
	case step < 0 && first >= last:
		count = min(uint64(first-last)/uint64(-step), 1<<63) + 1
	}
	return first, step, count
}

// Quantifiers reduce a list of conditions, any of which may be null, to one.
var Quantifiers = Registry{}.with(
	quantifier("any", func(yes, _ int) bool { return yes > 0 }),
	quantifier("all", func(yes, items int) bool { return yes == items }),
	quantifier("none", func(yes, _ int) bool { return yes == 0 }),
	quantifier("single", func(yes, _ int) bool { return yes == 1 }),
)

func quantifier(name string, holds func(yes, items int) bool) *Function {
	return Unary(name, func(list value.Value) value.Value {
		yes, unknown := 0, 0
		for _, condition := range list.List() {
			if Truth(condition).IsNull() {
				unknown++
			} else if condition.IsTrue() {
				yes++
			}
		}
		result := holds(yes, len(list.List()))
		for more := 1; more <= unknown; more++ {
			if holds(yes+more, len(list.List())) != result {
				return value.Nil
			}
		}
		return value.OfBool(result)
	})
}

// Functions that only binders and the optimizer call.
var (
	// Disjoint reports whether two edges, or lists of them, have none in common.
	Disjoint = Strict("disjoint", 2, 2, func(args []value.Value) value.Value {
		return value.OfBool(!slices.ContainsFunc(Items(args[0]), func(a value.Value) bool {
			return slices.ContainsFunc(Items(args[1]), func(b value.Value) bool { return value.Equal(a, b) })
		}))
	})
	// EdgeEnds is its argument, which must name at least one vertex.
	EdgeEnds = NullAware("ends", 1, 1, func(args []value.Value) value.Value {
		if args[0].IsNull() || args[0].Kind() == value.List && args[0].Word() == 0 {
			fault.Raise(fault.Query, "an end of the edge names no vertex, so no edge was created")
		}
		return args[0]
	})
	// Overlay returns a record's or map's entries with those of a second map on top.
	Overlay = Reading("overlay", 2, 2, func(env *Env, args []value.Value) value.Value {
		entries := slices.Clone(Entries(env, args[0]))
		for _, entry := range args[1].Map() {
			entries = value.Put(entries, entry.Key, entry.Value)
		}
		return value.OfMap(entries)
	})
	// Only is the one value of a subquery that is compared with something, or null if it has none.
	Only = Unary("only", func(rows value.Value) value.Value {
		if rows.Word() > 1 {
			fault.Raise(fault.Query, "the subquery gives %d rows where one value is compared; use IN, or LIMIT 1", rows.Word())
		}
		return firstItem(rows)
	})
)
