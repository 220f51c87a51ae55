package library

import (
	"math"
	"slices"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// In ArcadeDB agg.* are functions of a list. After apoc. they are aggregates, as in Neo4j.

func aggFunctions() []*functions.Function {
	return []*functions.Function{
		{Name: "apoc.agg.slice", Description: "Is not supported; use collect(x)[from..to].", Most: -1, Call: func(*env, []val) val {
			fault.Raise(fault.Unsupported, "apoc.agg.slice() is not supported; use collect(x)[from..to]")
			return value.Nil
		}}, // which would otherwise be taken for the function of a list
		onList("agg.first", "ANY", "Gives the first item that is not null.", func(items []val) val { return itemAt(present(items), 0) }),
		onList("agg.last", "ANY", "Gives the last item that is not null.", last),
		onList("agg.median", "FLOAT", "Gives the middle of the numbers.", median),
		onList("agg.product", "FLOAT", "Multiplies the numbers.", func(items []val) val {
			product := 1.0
			for _, x := range floats(items) {
				product *= x
			}
			return value.OfFloat(product)
		}),
		onList("agg.statistics", "MAP", "Gives the count, min, max, sum, mean, stdev and median of the numbers.", summarize),
		function("agg.nth(list LIST, index INTEGER) ANY", "Gives the item at an index.", func(_ *env, a []val) val { return itemAt(a[0].List(), a[1].Word()) }),
		function("agg.slice(list LIST, from INTEGER, to INTEGER=null) LIST", "Gives the items from one index up to another.", func(_ *env, a []val) val {
			return functions.Between(a[0].List(), a[1], a[2])
		}),
		function("agg.percentiles(list LIST, shares LIST=[0.5,0.75,0.9,0.95,0.99]) LIST", "Gives the value below which each share of the numbers lies.",
			func(_ *env, a []val) val { return percentiles(a[0], a[1]) }),
		function("agg.maxItems(values LIST, items LIST) MAP", "Gives the greatest value, and the items at its places.",
			func(_ *env, a []val) val { return extremeItems(functions.Max, a[0], a[1]) }),
		function("agg.minItems(values LIST, items LIST) MAP", "Gives the least value, and the items at its places.",
			func(_ *env, a []val) val { return extremeItems(functions.Min, a[0], a[1]) }),
	}
}

func aggregates() []*functions.Aggregate {
	return []*functions.Aggregate{
		{Name: "apoc.agg.first", Reduce: functions.First.Reduce},
		paired("apoc.agg.nth", func(values, indexes val) val {
			at := functions.IntOf(indexes.List()[0])
			if at < 0 {
				at += int64(len(values.List()))
			}
			return itemAt(values.List(), at)
		}),
		paired("apoc.agg.percentiles", func(values, shares val) val { return percentiles(values, shares.List()[0]) }),
		paired("apoc.agg.maxItems", func(items, values val) val { return extremeItems(functions.Max, values, items) }),
		paired("apoc.agg.minItems", func(items, values val) val { return extremeItems(functions.Min, values, items) }),
		{Name: "apoc.agg.last", Reduce: last},
		{Name: "apoc.agg.median", Reduce: median},
		{Name: "apoc.agg.product", Reduce: func(values []val) val {
			product, times := value.OfInt(1), functions.Cypher.Operators["*"]
			for _, v := range values {
				product = times.Call(nil, []val{product, v})
			}
			return product
		}},
		{Name: "apoc.agg.statistics", Reduce: func(values []val) val {
			return object().putAll(summarize(values).Map()).put("total", value.OfInt(len(values))).done()
		}},
	}
}

// paired defines an aggregate of two arguments, by a function of the list of each.
func paired(name string, reduce func(firsts, seconds val) val) *functions.Aggregate {
	return &functions.Aggregate{Name: name, Paired: true, Reduce: func(pairs []val) val {
		if len(pairs) == 0 {
			return value.Nil
		}
		side := func(i int) val { return functions.Mapped(pairs, func(pair val) val { return pair.List()[i] }) }
		return reduce(side(0), side(1))
	}}
}

func percentiles(values, shares val) val {
	numbers := slices.Sorted(slices.Values(floats(values.List())))
	return functions.Mapped(functions.ListOf(shares), func(share val) val { return percentile(numbers, functions.FloatOf(share)) })
}

func floats(items []val) (numbers []float64) {
	for _, item := range items {
		if !item.IsNull() {
			numbers = append(numbers, functions.FloatOf(item))
		}
	}
	return numbers
}

func sum(numbers []float64) (total float64) {
	for _, x := range numbers {
		total += x
	}
	return total
}

func mean(numbers []float64) val {
	if len(numbers) == 0 {
		return value.Nil
	}
	return value.OfFloat(sum(numbers) / float64(len(numbers)))
}

func last(items []val) val {
	items = present(items)
	return itemAt(items, len(items)-1)
}

func median(items []val) val { return percentile(slices.Sorted(slices.Values(floats(items))), 0.5) }

func percentile(rising []float64, share float64) val {
	if !(share >= 0 && share <= 1) {
		invalid("a percentile is from 0 to 1, not %v", share)
	} else if len(rising) == 0 {
		return value.Nil
	}
	whole, part := math.Modf(share * float64(len(rising)-1))
	if part == 0 {
		return value.OfFloat(rising[int(whole)])
	}
	return value.OfFloat(rising[int(whole)] + part*(rising[int(whole)+1]-rising[int(whole)]))
}

func summarize(items []val) val {
	numbers := slices.Sorted(slices.Values(floats(items)))
	average, deviation := mean(numbers), value.Nil
	if len(numbers) > 0 {
		squares := 0.0
		for _, x := range numbers {
			squares += (x - average.Float()) * (x - average.Float())
		}
		deviation = value.OfFloat(math.Sqrt(squares / float64(len(numbers))))
	}
	return object().put("count", value.OfInt(len(numbers))).put("min", percentile(numbers, 0)).put("max", percentile(numbers, 1)).
		put("sum", value.OfFloat(sum(numbers))).put("mean", average).put("stdev", deviation).put("median", percentile(numbers, 0.5)).done()
}

func extremeItems(extreme *functions.Aggregate, values, items val) val {
	best := extreme.Reduce(present(values.List()))
	var chosen []val
	for i, v := range values.List() {
		if !v.IsNull() && value.Equal(v, best) {
			chosen = append(chosen, itemAt(items.List(), i))
		}
	}
	return object().put("value", best).put("items", list(chosen...)).done()
}
