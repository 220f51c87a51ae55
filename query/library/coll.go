package library

import (
	"math/rand/v2"
	"slices"
	"strings"

	"arcadedb/core/value"
	"arcadedb/query/functions"
)

func onList(name, result, description string, fn func(items []val) val) *functions.Function {
	return function(name+"(list LIST) "+result, description, func(_ *env, a []val) val { return fn(a[0].List()) })
}

// onLists takes a null list for an empty one.
func onLists(name, result, description string, fn func(a, b []val) val) *functions.Function {
	return function(name+"(first LIST?, second LIST?) "+result, description, func(_ *env, a []val) val { return fn(a[0].List(), a[1].List()) })
}

func collFunctions() []*functions.Function {
	const drops = "Drops the items that repeat an earlier one."
	toSet := onList("coll.toSet", "LIST", drops, distinct)
	return []*functions.Function{
		toSet, alias("coll.distinct", drops, toSet),
		onList("coll.sum", "FLOAT", "Adds up the numbers, as a float.", func(items []val) val { return value.OfFloat(sum(floats(items))) }),
		onList("coll.sumLongs", "INTEGER", "Adds up the integers.", func(items []val) val {
			total := value.OfInt(0)
			for _, item := range present(items) {
				total = functions.Add(total, value.OfInt(functions.IntOf(item)))
			}
			return total
		}),
		onList("coll.avg", "FLOAT", "Gives the mean of the numbers.", func(items []val) val { return mean(floats(items)) }),
		onList("coll.min", "ANY", "Gives the least item.", func(items []val) val { return functions.Min.Reduce(present(items)) }),
		onList("coll.max", "ANY", "Gives the greatest item.", func(items []val) val { return functions.Max.Reduce(present(items)) }),
		onList("coll.runningTotal", "LIST", "Gives the sum up to each number.", func(items []val) val {
			total := value.OfInt(0)
			return functions.Mapped(items, func(item val) val {
				functions.FloatOf(item)
				total = functions.Add(total, item)
				return total
			})
		}),
		onList("coll.sort", "LIST", "Sorts the items, least first.", func(items []val) val { return sorted(items, value.Order) }),
		function("coll.sortMaps(maps LIST, key STRING) LIST", "Sorts maps by a key, greatest first; by ^key, least first.", sortByKey),
		function("coll.sortNodes(nodes LIST, key STRING) LIST", "Sorts nodes by a property, greatest first; by ^key, least first.", sortByKey),
		onList("coll.reverse", "LIST", "Reverses the items.", func(items []val) val {
			items = slices.Clone(items)
			slices.Reverse(items)
			return list(items...)
		}),
		volatile(onList("coll.shuffle", "LIST", "Puts the items in a random order.", func(items []val) val {
			items = slices.Clone(items)
			rand.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
			return list(items...)
		})),
		volatile(onList("coll.randomItem", "ANY", "Picks an item at random.", func(items []val) val { return itemAt(items, rand.IntN(max(len(items), 1))) })),
		onList("coll.pairs", "LIST", "Pairs each item with the next, and the last with null.", func(items []val) val { return zip(items, items[min(1, len(items)):]) }),
		onList("coll.pairsMin", "LIST", "Pairs each item but the last with the next.",
			func(items []val) val { return zip(items[:max(len(items)-1, 0)], items[min(1, len(items)):]) }),
		onLists("coll.zip", "LIST", "Pairs each item with that at the same place in a second list.", zip),
		onList("coll.duplicates", "LIST", "Lists the items that occur more than once.", func(items []val) val {
			counts := functions.Tally(items)
			return distinct(filter(items, func(item val) bool { return counts[keyOf(item)] > 1 }))
		}),
		onList("coll.containsDuplicates", "BOOLEAN", "Tells whether any item occurs twice.", func(items []val) val { return value.OfBool(len(functions.Tally(items)) < len(items)) }),
		onList("coll.frequencies", "LIST", "Gives a map of item and count for each different item.", func(items []val) val {
			counts := functions.Tally(items)
			return functions.Mapped(functions.Unique(items), func(item val) val {
				return object().put("item", item).put("count", value.OfInt(counts[keyOf(item)])).done()
			})
		}),
		onList("coll.frequenciesAsMap", "MAP", "Maps each item, as text, to its count.", func(items []val) val {
			counts := object()
			for _, item := range items {
				counts.put(item.String(), value.OfInt(counts.get(item.String()).Word()+1))
			}
			return counts.done()
		}),
		onLists("coll.union", "LIST", "Lists the items of either list, each once.", func(a, b []val) val { return distinct(slices.Concat(a, b)) }),
		function("coll.unionAll(first LIST?, second LIST?) LIST", "Joins two lists.", func(e *env, a []val) val { return concat(e, a[0].List(), a[1].List()) }),
		onLists("coll.intersection", "LIST", "Lists the items of both lists, each once.", func(a, b []val) val { return distinct(among(a, b, true)) }),
		onLists("coll.subtract", "LIST", "Lists the items that the second list lacks, each once.", func(a, b []val) val { return distinct(among(a, b, false)) }),
		onLists("coll.removeAll", "LIST", "Drops the items that the second list has.", func(a, b []val) val { return list(among(a, b, false)...) }),
		onLists("coll.disjunction", "LIST", "Lists the items of just one list, each once.",
			func(a, b []val) val { return distinct(append(among(a, b, false), among(b, a, false)...)) }),
		onLists("coll.containsAll", "BOOLEAN", "Tells whether the first list has every item of the second.",
			func(a, b []val) val { return value.OfBool(len(among(b, a, false)) == 0) }),
		onLists("coll.isEqualCollection", "BOOLEAN", "Tells whether two lists differ at most in order.",
			func(a, b []val) val { return value.OfBool(value.Equal(sorted(a, value.Order), sorted(b, value.Order))) }),
		function("coll.contains(list LIST?, item ANY?) BOOLEAN", "Tells whether a list has an item.",
			func(_ *env, a []val) val { return value.OfBool(slices.ContainsFunc(a[0].List(), equals(a[1]))) }),
		function("coll.indexOf(list LIST, item ANY) INTEGER", "Finds where an item first occurs, or gives -1.",
			func(_ *env, a []val) val { return value.OfInt(slices.IndexFunc(a[0].List(), equals(a[1]))) }),
		function("coll.occurrences(list LIST?, item ANY?) INTEGER", "Counts how often an item occurs.",
			func(_ *env, a []val) val { return value.OfInt(len(filter(a[0].List(), equals(a[1])))) }),
		function("coll.insert(list LIST, index INTEGER, item ANY?) LIST", "Inserts an item at an index.", func(e *env, a []val) val { return splice(e, a, 0, a[2:]) }),
		function("coll.insertAll(list LIST, index INTEGER, items LIST) LIST", "Inserts items at an index.",
			func(e *env, a []val) val { return splice(e, a, 0, a[2].List()) }),
		function("coll.set(list LIST, index INTEGER, item ANY?) LIST", "Replaces the item at an index.", func(e *env, a []val) val { return splice(e, a, 1, a[2:]) }),
		function("coll.remove(list LIST, index INTEGER, count INTEGER=1) LIST", "Removes items from an index on.",
			func(e *env, a []val) val { return splice(e, a, functions.CountOf(a[2]), nil) }),
		growing(function("coll.fill(item ANY?, count INTEGER) LIST", "Repeats an item.", func(e *env, a []val) val {
			checkItems(e, functions.CountOf(a[1]))
			return list(slices.Repeat(a[:1], int(a[1].Word()))...)
		})),
		function("coll.partition(list LIST, size INTEGER) LIST", "Cuts a list into lists of a size.", func(_ *env, a []val) val { return list(partition(a)...) }),
		growing(function("coll.flatten(list LIST, depth ANY=1) LIST", "Opens inner lists, to a depth; -1 or true opens all.", flatten)),
		growing(function("coll.combinations(list LIST, least INTEGER, most INTEGER=-1) LIST", "Lists the ways to choose some of the items.", combinations)),
	}
}

func collProcedures() []*functions.Procedure {
	return []*functions.Procedure{
		procedure("coll.partition(list LIST?, size INTEGER) value LIST", "Yields a list in parts of a size.", func(_ *functions.Call, a []val, yield emit) {
			for _, part := range partition(a) {
				yield(part)
			}
		}),
	}
}

func keyOf(v val) string { return string(value.AppendKey(nil, v)) }

func equals(wanted val) func(val) bool { return func(v val) bool { return value.Equal(v, wanted) } }

func filter(items []val, keep func(val) bool) []val {
	return slices.DeleteFunc(slices.Clone(items), func(item val) bool { return !keep(item) })
}

func present(items []val) []val { return slices.DeleteFunc(slices.Clone(items), val.IsNull) }

func itemAt[N int | int64](items []val, i N) val {
	if i < 0 || int64(i) >= int64(len(items)) {
		return value.Nil
	}
	return items[i]
}

func sorted(items []val, order func(a, b val) int) val {
	return list(slices.SortedStableFunc(slices.Values(items), order)...)
}

// distinct, unlike DISTINCT, tells 1 from 1.0.
func distinct(items []val) val {
	type identity struct {
		key     string
		isFloat bool
	}
	seen := map[identity]bool{}
	return list(filter(items, func(item val) bool {
		id := identity{keyOf(item), item.Kind().IsFloat()}
		known := seen[id]
		seen[id] = true
		return !known
	})...)
}

// among returns the items that others has, or those that it lacks.
func among(items, others []val, has bool) []val {
	counts := functions.Tally(others)
	return filter(items, func(item val) bool { return counts[keyOf(item)] > 0 == has })
}

func zip(a, b []val) val {
	pairs := make([]val, len(a))
	for i := range a {
		pairs[i] = list(a[i], itemAt(b, i))
	}
	return list(pairs...)
}

func concat(e *env, parts ...[]val) val {
	length := 0
	for _, part := range parts {
		length += len(part)
	}
	checkItems(e, length)
	return list(slices.Concat(parts...)...)
}

// splice replaces some items of the list a[0], from the index a[1]. An index outside it leaves it as it is.
func splice(e *env, a []val, removed int64, added []val) val {
	items, at := a[0].List(), a[1].Word()
	if at < 0 || at+min(removed, 1) > int64(len(items)) || at > int64(len(items)) {
		return a[0]
	}
	return concat(e, items[:at], added, items[min(at+removed, int64(len(items))):])
}

func partition(a []val) (parts []val) {
	if a[1].Word() < 1 {
		invalid("the size of a part must be at least 1, not %s", a[1])
	}
	for part := range slices.Chunk(a[0].List(), int(functions.CountOf(a[1]))) {
		parts = append(parts, list(part...))
	}
	return parts
}

func sortByKey(e *env, a []val) val {
	key, rising := strings.CutPrefix(a[1].Text(), "^")
	name := value.NameOf(key)
	keyed := functions.Mapped(a[0].List(), func(item val) val { return list(functions.Property(e, item, name), item) })
	return functions.Mapped(sorted(keyed.List(), func(x, y val) int {
		if x, y = x.List()[0], y.List()[0]; x.IsNull() != y.IsNull() { // nulls come last either way
			return value.Order(value.OfBool(x.IsNull()), value.OfBool(y.IsNull()))
		} else if rising {
			return value.Order(x, y)
		}
		return value.Order(y, x)
	}).List(), func(pair val) val { return pair.List()[1] })
}

func flatten(e *env, a []val) val {
	levels := int64(1)
	if a[1].IsTrue() {
		levels = -1
	} else if a[1].Kind() != value.Bool {
		levels = functions.IntOf(a[1])
	}
	var flat []val
	var open func(items []val, depth int)
	met := 0
	open = func(items []val, depth int) {
		value.CheckDepth(depth)
		met += len(items)
		checkItems(e, met)
		for _, item := range items {
			if item.Kind() == value.List && int64(depth) != levels {
				open(item.List(), depth+1)
			} else {
				flat = append(flat, item)
			}
		}
	}
	open(a[0].List(), 0)
	return list(flat...)
}

func combinations(e *env, a []val) val {
	items, least := a[0].List(), a[1].Word()
	var all []val
	cells := 0
	for size := least; size >= 1 && size <= min(max(least, a[2].Word()), int64(len(items))); size++ {
		// The choices come ordered by their last item, then by the one before it.
		chosen := make([]int, size)
		for i := range chosen {
			chosen[i] = i
		}
		for chosen[size-1] < len(items) {
			cells += len(chosen) + 1
			checkItems(e, cells)
			choice := make([]val, size)
			for i, at := range chosen {
				choice[i] = items[at]
			}
			all = append(all, list(choice...))
			i := 0
			for ; i+1 < len(chosen) && chosen[i]+1 == chosen[i+1]; i++ {
				chosen[i] = i
			}
			chosen[i]++
		}
	}
	return list(all...)
}
