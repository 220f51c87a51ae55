package functions

import (
	"math"
	"slices"

	"arcadedb/core/value"
)

// Aggregate is a function of a group's values, nulls left out.
type Aggregate struct {
	Name string
	// Reduce is the definition. The executor calls it only for aggregates that it has no running form of.
	Reduce func(values []value.Value) value.Value
}

// The aggregates that the executor computes as rows arrive.
var (
	Count = &Aggregate{"count", func(values []value.Value) value.Value { return value.OfInt(len(values)) }}
	Sum   = &Aggregate{"sum", func(values []value.Value) value.Value { return fold(value.OfInt(0), values) }}
	// Total is a Sum that starts from a float, and so cannot overflow. Averages are made of it.
	Total = &Aggregate{"total", func(values []value.Value) value.Value { return fold(value.OfFloat(0), values) }}
	Min   = &Aggregate{"min", nonEmpty(func(values []value.Value) value.Value { return slices.MinFunc(values, value.Order) })}
	Max   = &Aggregate{"max", nonEmpty(func(values []value.Value) value.Value { return slices.MaxFunc(values, value.Order) })}
	First = &Aggregate{"first", nonEmpty(func(values []value.Value) value.Value { return values[0] })}
	// Average is planned as a Total over a Count.
	Average = &Aggregate{"avg", nonEmpty(func(values []value.Value) value.Value {
		return calculate('/', Total.Reduce(values), value.OfInt(len(values)))
	})}
)

// Aggregates that keep their group's values.
var (
	collect = &Aggregate{"collect", value.OfList}
	median  = &Aggregate{"median", nonEmpty(func(values []value.Value) value.Value {
		sorted := slices.SortedFunc(slices.Values(values), value.Order)
		return value.OfFloat((FloatOf(sorted[(len(sorted)-1)/2]) + FloatOf(sorted[len(sorted)/2])) / 2)
	})}
	deviation = &Aggregate{"stdev", func(values []value.Value) value.Value {
		mean, squares := Average.Reduce(values).Float(), 0.0
		for _, v := range values {
			squares += (v.Float() - mean) * (v.Float() - mean)
		}
		return value.OfFloat(math.Sqrt(squares / float64(max(len(values)-1, 1))))
	}}
)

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

// across defines the scalar form of an aggregate, over its arguments.
func across(a *Aggregate) *Function {
	return NullAware(a.Name, 2, -1, func(args []value.Value) value.Value {
		return a.Reduce(slices.DeleteFunc(slices.Clone(args), value.Value.IsNull))
	})
}
