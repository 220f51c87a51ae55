package library

import (
	"slices"
	"strings"

	"arcadedb/core/value"
	"arcadedb/query/functions"
)

func mapFunctions() []*functions.Function {
	const sets = "Adds or replaces one entry."
	setKey := function("map.setKey(map PROPERTIES?, key STRING, value ANY?) MAP", sets,
		func(_ *env, a []val) val { return copyOf(a[0]).put(a[1].Text(), a[2]).done() })
	return []*functions.Function{
		setKey, alias("map.setEntry", sets, setKey),
		function("map.fromPairs(pairs LIST) MAP", "Makes a map of [key, value] pairs.", func(_ *env, a []val) val { return putPairs(object(), a[0]) }),
		function("map.setPairs(map PROPERTIES, pairs LIST) MAP", "Adds [key, value] pairs.", func(_ *env, a []val) val { return putPairs(copyOf(a[0]), a[1]) }),
		function("map.fromLists(keys LIST, values LIST) MAP", "Makes a map of keys and as many values.", fromLists),
		function("map.fromValues(items LIST) MAP", "Makes a map of keys and values in turn.", func(e *env, a []val) val { return functions.MakeMap.Call(e, a[0].List()) }),
		function("map.merge(first PROPERTIES?, second PROPERTIES?) MAP", "Joins two maps; the second wins.", mergeMaps),
		function("map.mergeList(maps LIST) MAP", "Joins maps; the later wins.", func(e *env, a []val) val { return mergeMaps(e, a[0].List()) }),
		function("map.removeKey(map PROPERTIES, key STRING, config MAP={}) MAP", "Drops a key; with {recursive: true}, at every depth.", removeKeys),
		function("map.removeKeys(map PROPERTIES, keys LIST, config MAP={}) MAP", "Drops keys; with {recursive: true}, at every depth.", removeKeys),
		function(`map.clean(map PROPERTIES, keys LIST=[], values LIST=[""]) MAP`, "Drops nulls, some keys, and the entries with some values.", func(_ *env, a []val) val {
			keys, values := functions.Tally(a[1].List()), functions.Tally(a[2].List())
			return value.OfMap(slices.DeleteFunc(slices.Clone(a[0].Map()), func(entry value.Entry) bool {
				return entry.Value.IsNull() || keys[keyOf(str(entry.Key))] > 0 || values[keyOf(entry.Value)] > 0
			}))
		}),
		function("map.get(map PROPERTIES, key STRING, otherwise ANY=null, fail BOOLEAN=true) ANY", "Gives a key's value or a default; with neither it fails.",
			func(_ *env, a []val) val { return lookUp(a[0].Get(a[1].Text()), a[1].Text(), a[2], a[3].IsTrue()) }),
		function("map.submap(map PROPERTIES, keys LIST, defaults LIST=[], fail BOOLEAN=false) MAP", "Keeps some keys, with defaults for those that are missing.", submap),
		function("apoc.map.submap(map PROPERTIES, keys LIST, defaults LIST=[], fail BOOLEAN=true) MAP", "Keeps some keys; one that is missing needs a default.",
			func(e *env, a []val) val { return submap(e, append(a, value.OfBool(true))) }),
		function("map.values(map PROPERTIES, keys LIST=null, nullForMissing BOOLEAN=false) LIST", "Lists the values of some keys, or of all.", mapValues),
		function("map.sortedProperties(map PROPERTIES, ignoreCase BOOLEAN=true) LIST", "Lists [key, value] pairs in the order of the keys.", sortedProperties),
		function("map.groupBy(items LIST, key STRING) MAP", "Maps each value of a key to the items that have it.", groupBy),
		function("map.groupByMulti(items LIST, key STRING) MAP", "Maps each value of a key to the items that have it.", groupBy),
		function("apoc.map.groupBy(items LIST, key STRING) MAP", "Maps each value of a key to the last item that has it.", func(e *env, a []val) val {
			groups := groupBy(e, a).Map()
			for i := range groups {
				groups[i].Value = last(groups[i].Value.List())
			}
			return value.OfMap(groups)
		}),
		function(`map.flatten(map PROPERTIES, delimiter STRING=".") MAP`, "Lifts the entries of inner maps, joining their keys.", flattenMap),
		function(`map.unflatten(map PROPERTIES, delimiter STRING=".") MAP`, "Cuts keys at a delimiter, into inner maps.",
			func(_ *env, a []val) val { return unflatten(a[0].Map(), a[1].Text(), 0) }),
	}
}

func copyOf(m val) *mapping { return object().putAll(m.Map()) }

func putPairs(m *mapping, pairs val) val {
	for _, pair := range present(pairs.List()) {
		if key := itemAt(functions.ListOf(pair), 0); !key.IsNull() {
			m.put(key.String(), itemAt(pair.List(), 1))
		}
	}
	return m.done()
}

func fromLists(_ *env, a []val) val {
	if len(a[0].List()) != len(a[1].List()) {
		invalid("there are %d keys, but %d values", len(a[0].List()), len(a[1].List()))
	}
	return putPairs(object(), zip(a[0].List(), a[1].List()))
}

func mergeMaps(e *env, maps []val) val {
	merged := object()
	for _, m := range present(maps) {
		merged.putAll(functions.Entries(e, m))
	}
	return merged.done()
}

func removeKeys(e *env, a []val) val {
	checkKeys(a[2], "recursive")
	unwanted, recursive, met := functions.Tally(functions.Items(a[1])), settings{a[2]}.flag("recursive", false), 0
	var prune func(v val, depth int) val
	prune = func(v val, depth int) val {
		met++
		checkItems(e, met)
		switch value.CheckDepth(depth); {
		case depth > 0 && !recursive:
		case v.Kind() == value.List:
			return functions.Mapped(v.List(), func(item val) val { return prune(item, depth+1) })
		case v.Kind() == value.Map:
			var kept []value.Entry
			for _, entry := range v.Map() {
				if unwanted[keyOf(str(entry.Key))] == 0 {
					kept = append(kept, value.Entry{Key: entry.Key, Value: prune(entry.Value, depth+1)})
				}
			}
			return value.OfMap(kept)
		}
		return v
	}
	return prune(a[0], 0)
}

func lookUp(found val, key string, otherwise val, fail bool) val {
	if found.Kind() != value.Absent {
		return found
	} else if fail && otherwise.IsNull() {
		invalid("the map has no key %q; give a default, or false for fail", key)
	}
	return otherwise
}

// submap leaves out a key that has no value, unless it has a fifth argument.
func submap(_ *env, a []val) val {
	all, kept := copyOf(a[0]), object()
	for i, key := range texts(a[1]) {
		if v := lookUp(all.get(key), key, itemAt(a[2].List(), i), a[3].IsTrue()); !v.IsNull() || all.get(key).Kind() == value.Null || len(a) > 4 {
			kept.put(key, v)
		}
	}
	return kept.done()
}

func mapValues(_ *env, a []val) val {
	var values []val
	if a[1].IsNull() {
		for _, entry := range a[0].Map() {
			values = append(values, entry.Value)
		}
	}
	all := copyOf(a[0])
	for _, key := range texts(a[1]) {
		if v := all.get(key); v.Kind() != value.Absent || a[2].IsTrue() {
			values = append(values, v.OrNull())
		}
	}
	return list(values...)
}

func sortedProperties(_ *env, a []val) val {
	var pairs []val
	for _, entry := range a[0].Map() {
		pairs = append(pairs, list(str(entry.Key), entry.Value))
	}
	return sorted(pairs, func(x, y val) int {
		first, second := x.List()[0].Text(), y.List()[0].Text()
		if a[1].IsTrue() {
			first, second = strings.ToLower(first), strings.ToLower(second)
		}
		return strings.Compare(first, second)
	})
}

func groupBy(e *env, a []val) val {
	name, groups, members := value.NameOf(a[1].Text()), object(), map[string][]val{}
	for _, item := range a[0].List() {
		if v := functions.Property(e, item, name); !v.IsNull() {
			key := v.String()
			members[key] = append(members[key], item)
			groups.put(key, list(members[key]...))
		}
	}
	return groups.done()
}

func flattenMap(e *env, a []val) val {
	flat, size := object(), 0
	var lift func(prefix string, m val, depth int)
	lift = func(prefix string, m val, depth int) {
		value.CheckDepth(depth)
		for _, entry := range m.Map() {
			const overhead = 64
			size += len(prefix) + len(entry.Key) + overhead
			if functions.CheckSize(size); entry.Value.Kind() == value.Map {
				lift(prefix+entry.Key+a[1].Text(), entry.Value, depth+1)
			} else {
				flat.put(prefix+entry.Key, entry.Value)
			}
		}
		checkItems(e, len(flat.entries))
	}
	lift("", a[0], 0)
	return flat.done()
}

func unflatten(entries []value.Entry, delimiter string, depth int) val {
	value.CheckDepth(depth)
	nested, inner := object(), map[string][]value.Entry{}
	for _, entry := range entries {
		head, rest, cut := strings.Cut(entry.Key, delimiter)
		if !cut || delimiter == "" {
			head = entry.Key
		}
		if nested.get(head).Kind() != value.Absent && (head == entry.Key || inner[head] == nil) {
			invalid("the key %q has both a value and inner keys", head)
		}
		if nested.put(head, entry.Value); head != entry.Key {
			inner[head] = append(inner[head], value.Entry{Key: rest, Value: entry.Value})
		}
	}
	for head, members := range inner {
		nested.put(head, unflatten(members, delimiter, depth+1))
	}
	return nested.done()
}
