package functions

import (
	"math"
	"slices"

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
	// OfItems says that a list stands for its items.
	OfItems bool
	// OfSquares, if not nil, is Reduce for n numbers whose distances from their mean, squared, add up to squares.
	OfSquares func(n int, squares float64) float64
	// OfRanks, if not nil, is Reduce for some numbers in order, and the second argument if there is one.
	OfRanks func(sorted Ranks, second value.Value) value.Value
}

// Ranks is values in rising order.
type Ranks interface {
	Len() int
	At(place int) value.Value
}

type sortedValues []value.Value

func (s sortedValues) Len() int { return len(s) }

func (s sortedValues) At(place int) value.Value { return s[place] }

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

// Dispersion returns the mean of some numbers, and the sum of their squared distances from it.
func Dispersion(numbers []float64) (mean, squares float64) {
	for _, x := range numbers {
		mean += x
	}
	mean /= float64(len(numbers))
	for _, x := range numbers {
		squares += (x - mean) * (x - mean)
	}
	return mean, squares
}

// variance defines an aggregate from that of a sample if lost is 1, and of the whole if it is 0.
func variance(name string, lost int, finish func(float64) float64) *Aggregate {
	ofSquares := func(n int, squares float64) float64 { return finish(squares / float64(max(n-lost, 1))) }
	return &Aggregate{Name: name, OfSquares: ofSquares, Reduce: func(values []value.Value) value.Value {
		numbers := make([]float64, len(values))
		for i, v := range values {
			numbers[i] = FloatOf(v)
		}
		_, squares := Dispersion(numbers)
		return value.OfFloat(ofSquares(len(numbers), squares))
	}}
}

// Pair joins the arguments of a Paired aggregate. It is null where the first is.
var Pair = NullAware("pair", 2, 2, func(args []value.Value) value.Value {
	if args[0].IsNull() {
		return value.Nil
	}
	return MakeList.Call(nil, args)
})

func percentile(name string, interpolates bool) *Aggregate {
	ofRanks := func(sorted Ranks, second value.Value) value.Value {
		share := FloatOf(second)
		if !(share >= 0 && share <= 1) {
			code.NumberOutOfRange.Raise("%s() takes a percentile from 0.0 to 1.0, not %s", name, second)
		}
		if !interpolates {
			return sorted.At(max(int(math.Ceil(share*float64(sorted.Len())))-1, 0))
		}
		at := share * float64(sorted.Len()-1)
		below, above := FloatOf(sorted.At(int(at))), FloatOf(sorted.At(int(math.Ceil(at))))
		return value.OfFloat(below + (above-below)*(at-math.Floor(at)))
	}
	return &Aggregate{Name: name, Paired: true, OfRanks: ofRanks, Reduce: nonEmpty(func(pairs []value.Value) value.Value {
		return ofRanks(inOrder(Mapped(pairs, firstItem).List()), pairs[0].List()[1])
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

func inOrder(values []value.Value) sortedValues {
	values = slices.Clone(values)
	slices.SortFunc(values, value.Order)
	return values
}
