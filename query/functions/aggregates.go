package functions

import (
	"math"
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/value"
	"arcadedb/query/code"
)

// Aggregate is a function of a group's values, nulls left out.
type Aggregate struct {
	Name string
	// Reduce is the definition. The executor calls it only for aggregates that it has no running form of.
	Reduce func(values []value.Value) value.Value
	// Paired says that it takes a second argument, so that each of the values is a list of the two.
	Paired bool
}

// The aggregates that the executor computes as rows arrive.
var (
	Count = &Aggregate{Name: "count", Reduce: func(values []value.Value) value.Value { return value.OfInt(len(values)) }}
	Sum   = &Aggregate{Name: "sum", Reduce: func(values []value.Value) value.Value { return fold(value.OfInt(0), values) }}
	// Total is a Sum that starts from a float, and so cannot overflow. Averages are made of it.
	Total = &Aggregate{Name: "total", Reduce: func(values []value.Value) value.Value { return fold(value.OfFloat(0), values) }}
	Min   = &Aggregate{Name: "min", Reduce: nonEmpty(func(values []value.Value) value.Value { return slices.MinFunc(values, value.Order) })}
	Max   = &Aggregate{Name: "max", Reduce: nonEmpty(func(values []value.Value) value.Value { return slices.MaxFunc(values, value.Order) })}
	First = &Aggregate{Name: "first", Reduce: nonEmpty(func(values []value.Value) value.Value { return values[0] })}
	// Average is planned as a Total over a Count.
	Average = &Aggregate{Name: "avg", Reduce: nonEmpty(func(values []value.Value) value.Value {
		return calculate('/', Total.Reduce(values), value.OfInt(len(values)))
	})}
)

// Collect keeps its group's values.
var Collect = &Aggregate{Name: "collect", Reduce: value.OfList}

// variance is that of a sample if lost is 1, and of the whole if it is 0.
func variance(values []value.Value, lost int) float64 {
	mean, squares := 0.0, 0.0
	for _, v := range values {
		mean += FloatOf(v)
	}
	mean /= float64(len(values))
	for _, v := range values {
		squares += (v.Float() - mean) * (v.Float() - mean)
	}
	return squares / float64(max(len(values)-lost, 1))
}

func deviation(lost int) *Aggregate {
	return &Aggregate{Name: "stdev", Reduce: func(values []value.Value) value.Value { return value.OfFloat(math.Sqrt(variance(values, lost))) }}
}

// Pair joins the arguments of a Paired aggregate. It is null where the first is.
var Pair = NullAware("pair", 2, 2, func(args []value.Value) value.Value {
	if args[0].IsNull() {
		return value.Nil
	}
	return MakeList.Call(nil, args)
})

func percentile(name string, interpolates bool) *Aggregate {
	return &Aggregate{Name: name, Paired: true, Reduce: nonEmpty(func(pairs []value.Value) value.Value {
		share, sorted := FloatOf(pairs[0].List()[1]), inOrder(Mapped(pairs, firstItem).List())
		if !(share >= 0 && share <= 1) {
			code.NumberOutOfRange.Raise("%s() takes a percentile from 0.0 to 1.0, not %s", name, pairs[0].List()[1])
		}
		if !interpolates {
			return sorted[max(int(math.Ceil(share*float64(len(sorted))))-1, 0)]
		}
		at := share * float64(len(sorted)-1)
		below, above := FloatOf(sorted[int(at)]), FloatOf(sorted[int(math.Ceil(at))])
		return value.OfFloat(below + (above-below)*(at-math.Floor(at)))
	})}
}

func fold(sum value.Value, values []value.Value) value.Value {
	if len(values) == 0 {
		return value.Nil
	}
	for _, v := range values {
		sum = Add(sum, v)
	}
	return sum
}

func nonEmpty(reduce func([]value.Value) value.Value) func([]value.Value) value.Value {
	return func(values []value.Value) value.Value {
		if len(values) == 0 {
			return value.Nil
		}
		return reduce(values)
	}
}

// inOrder returns a sorted copy. Many numbers of one kind are sorted by radix.
func inOrder(values []value.Value) []value.Value {
	const many = 256
	if len(values) < many || slices.ContainsFunc(values, func(v value.Value) bool {
		return v.Kind() != values[0].Kind() || v.Kind() != value.Int && !v.Kind().IsFloat() || v.IsNaN()
	}) {
		values = slices.Clone(values)
		slices.SortFunc(values, value.Order)
		return values
	}
	words, sorted := make([]int64, len(values)), make([]value.Value, len(values))
	for i, v := range values {
		if words[i] = v.Word(); words[i] < 0 && v.Kind() != value.Int {
			words[i] ^= math.MaxInt64
		}
	}
	for i, from := range new(column.Radix).Order(words) {
		sorted[i] = values[from]
	}
	return sorted
}
