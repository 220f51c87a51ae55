package functions

import (
	"math"
	"slices"
	"strings"

	"arcadedb/core/value"
	"arcadedb/query/code"
)

// Spread appends a value unless it is null, or the like for each item of a list. It is what SQL's statistics see.
func Spread(items []value.Value, v value.Value) []value.Value {
	for _, item := range v.List() {
		items = Spread(items, item)
	}
	if v.IsNull() || v.Kind() == value.List {
		return items
	}
	return append(items, v)
}

func spreadAll(values []value.Value) (items []value.Value) {
	if !slices.ContainsFunc(values, func(v value.Value) bool { return v.IsNull() || v.Kind() == value.List }) {
		return values
	}
	return Spread(nil, value.OfList(values))
}

// statistic makes an aggregate one of the values and the items of lists, which is null if there are none.
func statistic(a *Aggregate) *Aggregate {
	reduce := nonEmpty(a.Reduce)
	a.OfItems, a.Reduce = true, func(values []value.Value) value.Value { return reduce(spreadAll(values)) }
	return a
}

func dispersion(name string, lost int, finish func(float64) float64) *Aggregate {
	return statistic(variance(name, lost, finish))
}

func sortedNumbers(values []value.Value) sortedValues {
	for _, v := range values {
		FloatOf(v)
	}
	return inOrder(values)
}

// quantile interpolates at the rank share × (n + 1), and gives the least or greatest value itself beyond them.
func quantile(sorted Ranks, share value.Value) value.Value {
	if x := FloatOf(Coerce(share, value.Float)); !(x >= 0 && x <= 1) {
		code.NumberOutOfRange.Raise("percentile() takes shares from 0.0 to 1.0, not %s", share)
	}
	rank := Coerce(share, value.Float).Float() * float64(sorted.Len()+1)
	if rank < 1 || rank >= float64(sorted.Len()) {
		return sorted.At(min(int(rank), sorted.Len()-1))
	}
	below, above := sorted.At(int(rank)-1).Float(), sorted.At(int(rank)).Float()
	return value.OfFloat(below + (above-below)*(rank-math.Floor(rank)))
}

func median(sorted Ranks, _ value.Value) value.Value { return quantile(sorted, value.OfFloat(0.5)) }

func percentiles(pairs []value.Value) value.Value {
	return quantiles(sortedNumbers(spreadAll(Mapped(pairs, firstItem).List())), pairs[0].List()[1])
}

func quantiles(sorted Ranks, second value.Value) value.Value {
	shares := Items(second)
	if sorted.Len() == 0 {
		return value.Nil
	} else if len(shares) == 1 {
		return quantile(sorted, shares[0])
	}
	return Mapped(shares, func(share value.Value) value.Value { return quantile(sorted, share) })
}

// modes lists the most frequent values, in the order in which they became so.
func modes(values []value.Value) value.Value {
	counts, most := map[string]*int{}, 0
	var found []value.Value
	var key []byte
	for _, v := range values {
		key = value.AppendKey(key[:0], v)
		count := counts[string(key)]
		if count == nil {
			count = new(int)
			counts[string(key)] = count
		}
		if *count++; *count > most {
			most, found = *count, found[:0]
		}
		if *count == most {
			found = append(found, v)
		}
	}
	return value.OfList(found)
}

// merged returns the values, with the items of lists at any depth in the lists' place.
func merged(values []value.Value) []value.Value {
	if !slices.ContainsFunc(values, func(v value.Value) bool { return v.Kind() == value.List }) {
		return values
	}
	items := make([]value.Value, 0, len(values))
	for _, v := range values {
		if items = append(items, merged(v.List())...); v.Kind() != value.List {
			items = append(items, v)
		}
	}
	return items
}

func intersection(lists []value.Value) value.Value {
	common := slices.Clone(Items(lists[0]))
	for _, list := range lists[1:] {
		others := itemSet{items: Items(list), equal: Equal}
		common = slices.DeleteFunc(common, func(item value.Value) bool {
			return !others.has(item).IsTrue() && (!item.IsNull() || !holds(others.items, item))
		})
	}
	return setOf(common)
}

func difference(lists []value.Value) value.Value {
	return setOf(without(Items(lists[0]), flattened(lists[1:]), true))
}

// loners is the set of the items that occur once in all the lists.
func loners(lists []value.Value) value.Value {
	all := flattened(lists)
	return setOf(without(all, without(all, Unique(all), false), true))
}

func concatenation(pairs []value.Value) value.Value {
	var text strings.Builder
	for i, pair := range pairs {
		if separator := firstItem(pair.List()[1]); i > 0 && !separator.IsNull() {
			text.WriteString(textOf(separator))
		}
		text.WriteString(textOf(pair.List()[0]))
		CheckSize(text.Len())
	}
	return value.OfString(text.String())
}

func connective(name string, decisive bool) *Aggregate {
	return &Aggregate{Name: name, Reduce: func(values []value.Value) value.Value {
		return value.OfBool(decisive == slices.ContainsFunc(spreadAll(values), func(v value.Value) bool { return Truth(v).IsTrue() == decisive }))
	}}
}

func sqlAggregates() map[string]*Aggregate {
	asIs := func(x float64) float64 { return x }
	return extended(nil, []*Aggregate{
		Count, Sum, Average, Min, Max, statistic(&Aggregate{Name: "mode", Reduce: modes}), connective("bool_and", false), connective("bool_or", true),
		dispersion("variance", 1, asIs), dispersion("varianceP", 0, asIs), dispersion("stddev", 1, math.Sqrt), dispersion("stddevP", 0, math.Sqrt),
		statistic(&Aggregate{Name: "median", OfRanks: median, Reduce: func(values []value.Value) value.Value { return median(sortedNumbers(values), value.Nil) }}),
		{Name: "percentile", Paired: true, OfRanks: quantiles, Reduce: nonEmpty(percentiles)},
		{Name: "concat", Paired: true, Reduce: nonEmpty(concatenation)},
		{Name: "list", Reduce: nonEmpty(func(values []value.Value) value.Value { return value.OfList(merged(values)) })},
		{Name: "set", Reduce: nonEmpty(func(values []value.Value) value.Value { return setOf(merged(values)) })},
		{Name: "unionAll", Reduce: nonEmpty(func(values []value.Value) value.Value { return value.OfList(flattened(values)) })},
		{Name: "intersect", Reduce: nonEmpty(intersection)},
		{Name: "difference", Reduce: nonEmpty(difference)},
		{Name: "symmetricDifference", Reduce: nonEmpty(loners)},
	}, func(a *Aggregate) string { return a.Name })
}

// inlineForms defines each aggregate as a function of its arguments, which is what it is when it has several, and
// wherever rows cannot be aggregated.
func inlineForms(aggregates map[string]*Aggregate) (all []*Function) {
	for _, a := range aggregates {
		reduce := func(args []value.Value) value.Value {
			return a.Reduce(slices.DeleteFunc(slices.Clone(args), value.Value.IsNull))
		}
		switch a.Name {
		case "count", "concat", "percentile":
			continue
		case "sum", "avg", "min", "max":
			reduce = func(args []value.Value) value.Value { return widened(a.Reduce(spreadAll(args)), args) }
		case "list", "set", "unionAll":
			aggregated := reduce
			reduce = func(args []value.Value) value.Value {
				if len(args) > 1 { // and so empty, not null, if they all are null
					args = append(slices.Clip(args), value.OfList(nil))
				}
				return aggregated(args)
			}
		case "intersect":
			reduce = func(args []value.Value) value.Value { return value.OfList(intersection(args).List()) }
		case "difference":
			reduce = func(args []value.Value) value.Value {
				if args[0].IsNull() {
					return value.Nil
				}
				return difference(args)
			}
		}
		all = append(all, NullAware(a.Name, 1, -1, reduce))
	}
	return all
}

// widened returns a number as a decimal or a float if any of those that it was chosen from is one. They must be alike.
func widened(result value.Value, among []value.Value) value.Value {
	for _, v := range among {
		if !v.IsNull() && v.Kind() != value.List && !value.Comparable(v.Kind(), result.Kind()) {
			Mismatch("values of one kind, such as the "+result.Kind().String()+" "+result.Quoted(), v)
		} else if v.Kind() == value.Decimal && result.IsFinite() {
			result = value.OfDecimal(result.Decimal())
		} else if float := value.OfFloat(result.Float()); v.Kind().IsFloat() && result.Kind() == value.Int && value.Equal(float, result) {
			result = float
		}
	}
	return result
}
