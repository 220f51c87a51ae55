package functions

import (
	"slices"
	"strings"

	"arcadedb/core"
	"arcadedb/core/value"
	"arcadedb/query/code"
)

// contents returns a list's items, a map's values, the numbers of binary data, and otherwise what Items does.
func contents(v value.Value) (items []value.Value) {
	if v.Kind() != value.Map && v.Kind() != value.Bytes {
		return Items(v)
	}
	for _, entry := range v.Map() {
		items = append(items, entry.Value)
	}
	for _, b := range []byte(v.Text()) {
		items = append(items, value.OfInt(int(int8(b))))
	}
	return items
}

func hasContents(v value.Value) bool {
	return v.Kind() == value.List || v.Kind() == value.Map || v.Kind() == value.Bytes
}

func hasKeys(v value.Value) bool { return v.Kind() == value.Map || v.Kind().IsRID() }

// setOf returns the set of some items, in order.
func setOf(items []value.Value) value.Value {
	unique := Unique(items)
	slices.SortFunc(unique, value.Order)
	return value.OfSet(unique)
}

// shapedLike returns items as a set if the value that they came from is one.
func shapedLike(source value.Value, items []value.Value) value.Value {
	if source.IsSet() {
		return setOf(items)
	}
	return value.OfList(items)
}

// sqlItem is x[key]. Where Cypher fails or counts from the end, it is null.
func sqlItem(env *Env, of, key value.Value) value.Value {
	switch {
	case key.Kind() == value.List:
		return Mapped(key.List(), func(each value.Value) value.Value { return sqlItem(env, of, each).OrNull() })
	case key.Kind() == value.String:
		return Property(env, of, value.NameOf(key.Text()))
	case !key.Kind().IsNumber() || !hasContents(of) || position(key) < 0:
		return value.Nil
	case of.Kind() == value.Bytes:
		return firstItem(value.OfList(contents(value.OfText(value.Bytes, of.Text()[min(position(key), of.Word()):min(position(key)+1, of.Word())]))))
	}
	return itemAt(contents(of), position(key))
}

func without(items, unwanted []value.Value, all bool) []value.Value {
	counts := Tally(unwanted)
	var key []byte
	return slices.DeleteFunc(slices.Clone(items), func(item value.Value) bool {
		key = value.AppendKey(key[:0], item)
		found := counts[string(key)] > 0
		if found && !all {
			counts[string(key)]--
		}
		return found
	})
}

// Tally counts the items by their keys.
func Tally(items []value.Value) map[string]int {
	counts := map[string]int{}
	for _, item := range items {
		counts[string(value.AppendKey(nil, item))]++
	}
	return counts
}

// removed returns a list without some items, once or wherever they are, or a map without some keys.
func removed(of value.Value, unwanted []value.Value, all bool) value.Value {
	if of.Kind() != value.Map {
		return shapedLike(of, without(ListOf(of), unwanted, all))
	}
	return value.OfMap(slices.DeleteFunc(slices.Clone(of.Map()), func(entry value.Entry) bool {
		return slices.ContainsFunc(unwanted, func(key value.Value) bool { return key.Kind() == value.String && key.Text() == entry.Key })
	}))
}

func removal(name string, all bool) *Function {
	return method(name, 1, -1, func(_ *Env, of value.Value, args []value.Value) value.Value { return removed(of, flattened(args), all) })
}

// described returns a record's or map's entries, and after a record's its attributes.
func described(env *Env, v value.Value) []value.Entry {
	entries := slices.Clip(Entries(env, v))
	for _, name := range []string{"@rid", "@type", "@cat", "@out", "@in"} {
		if !v.Kind().IsRID() {
			break
		} else if found := Attributes[name].Call(env, []value.Value{v}); !found.IsNull() {
			entries = append(entries, value.Entry{Key: name, Value: found})
		}
	}
	return entries
}

// selection defines include() or exclude(). A name that ends in * stands for all that begin so.
func selection(name string, keeps bool) *Function {
	return method(name, 1, -1, func(env *Env, of value.Value, args []value.Value) value.Value {
		selected := func(v value.Value) value.Value {
			entries := slices.Clone(described(env, v))
			for _, arg := range args {
				if key := textOf(arg); keeps && !strings.HasSuffix(key, "*") {
					entries = value.Put(entries, key, value.OfMap(entries).Get(key).OrNull())
				}
			}
			return value.OfMap(slices.DeleteFunc(entries, func(entry value.Entry) bool {
				return keeps != slices.ContainsFunc(args, func(arg value.Value) bool {
					start, isPattern := strings.CutSuffix(textOf(arg), "*")
					return entry.Key == start || isPattern && strings.HasPrefix(entry.Key, start)
				})
			}))
		}
		if of.Kind() == value.List {
			return Mapped(withKeys(of), selected)
		} else if hasKeys(of) {
			return selected(of)
		}
		return value.Nil
	})
}

func withKeys(v value.Value) []value.Value {
	return slices.DeleteFunc(slices.Clone(Items(v)), func(item value.Value) bool { return !hasKeys(item) })
}

// listing defines keys() or values(), which run those of a list's items together.
func listing(name string, part func(value.Entry) value.Value) *Function {
	return method(name, 0, 0, func(env *Env, of value.Value, _ []value.Value) value.Value {
		if !hasKeys(of) && of.Kind() != value.List {
			return value.Nil
		}
		var parts []value.Value
		for _, item := range withKeys(of) {
			for _, entry := range Entries(env, item) {
				if entry.Key != core.EmbeddedType {
					parts = append(parts, part(entry))
				}
			}
		}
		if name == "keys" && of.Kind() == value.Map {
			return value.OfSet(parts)
		}
		return value.OfList(parts)
	})
}

func isEmpty(v value.Value) bool {
	return (v.Kind() == value.String || v.Kind() == value.List) && v.Word() == 0
}

// fallback defines a function that gives its second argument where the first is lacking, and otherwise its last or first.
func fallback(name string, lacking func(value.Value) bool) *Function {
	return NullAware(name, 2, 3, func(args []value.Value) value.Value {
		if lacking(args[0]) {
			return args[1].OrNull()
		}
		return args[(len(args)-2)*2].OrNull()
	})
}

var (
	ifNull, ifEmpty = fallback("ifnull", value.Value.IsNull), fallback("ifempty", isEmpty)
	sqlFirst        = Unary("first", func(v value.Value) value.Value { return itemAt(contents(v), 0) })
	sqlLast         = Unary("last", func(v value.Value) value.Value { return itemAt(contents(v), -1) })
)

func sqlCollectionMethods() []*Function {
	return []*Function{
		ifNull, ifEmpty, sqlFirst, sqlLast, removal("remove", false), removal("removeAll", true), selection("include", true), selection("exclude", false),
		listing("keys", func(e value.Entry) value.Value { return value.OfString(e.Key) }),
		listing("values", func(e value.Entry) value.Value { return e.Value }),
		Reading("field", 2, 2, func(env *Env, args []value.Value) value.Value {
			return Property(env, args[0], value.NameOf(textOf(args[1]))).OrNull()
		}),
		{Name: "size", Least: 1, Most: 1, Call: func(env *Env, args []value.Value) value.Value {
			switch v := args[0]; {
			case v.Kind() == value.String || hasContents(v):
				return size(v)
			case v.Kind().IsRID():
				return value.OfInt(len(Entries(env, v)))
			}
			return value.OfInt(0)
		}},
		method("sort", 0, 1, func(_ *Env, of value.Value, args []value.Value) value.Value {
			if of.Kind() != value.List {
				return of
			}
			items := slices.SortedStableFunc(slices.Values(of.List()), value.Order)
			if len(args) == 1 && args[0].Kind() == value.Bool && !args[0].IsTrue() {
				slices.Reverse(items)
			}
			return value.OfList(items)
		}),
		method("join", 0, 1, func(_ *Env, of value.Value, args []value.Value) value.Value {
			if len(args) == 0 || args[0].IsNull() {
				return value.OfString(joined(Items(of), ","))
			}
			return value.OfString(joined(Items(of), textOf(args[0])))
		}),
	}
}

// transform applies the methods that its arguments name to each item of a list.
func transform(methods Registry) *Function {
	return method("transform", 1, -1, func(env *Env, of value.Value, names []value.Value) value.Value {
		if of.Kind() != value.List {
			return of
		}
		items := slices.Clone(of.List())
		for _, name := range names {
			f := methods[strings.ToLower(TextOf(name))]
			if f == nil || f.Least > 1 {
				Mismatch("the name of a method that needs no argument", name)
			}
			for i := range items {
				items[i] = f.Call(env, items[i:i+1]).OrNull()
			}
		}
		return shapedLike(of, items)
	})
}

func sqlCollectionFunctions() []*Function {
	return []*Function{
		ifNull, ifEmpty, sqlFirst, sqlLast,
		method("if", 1, 2, func(_ *Env, condition value.Value, results []value.Value) value.Value {
			holds := condition.IsTrue() || strings.EqualFold(condition.Text(), "true") || condition.Kind().IsNumber() && condition.Float() != 0
			if holds {
				return results[0].OrNull()
			} else if len(results) == 1 || hasContents(condition) {
				return value.Nil
			}
			return results[1].OrNull()
		}),
		NullAware("map", 0, -1, func(args []value.Value) value.Value {
			if len(args) == 1 && (args[0].Kind() == value.Map || args[0].IsNull()) {
				return args[0].OrNull()
			}
			var pairs []value.Value
			for pair := range slices.Chunk(args, 2) {
				if pair[0].Kind() != value.String {
					code.InvalidArgumentType.Raise("a map's key is a string, and not %s; convert it with asString()", pair[0].Quoted())
				} else if len(pair) == 1 || !pair[1].IsNull() {
					pairs = append(pairs, pair...)
				}
			}
			if len(pairs) == 0 && len(args) <= 2 {
				return value.Nil
			}
			return MakeMap.Call(nil, pairs)
		}),
	}
}
