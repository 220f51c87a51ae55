package functions

import "arcadedb/core/value"

// Functions for rows that each stand for several.
var (
	// Repeated is what a sum gains from its first argument, taken as many times as the second says.
	Repeated = &Function{Name: "*", Least: 2, Most: 2, Arithmetic: '*', Call: func(_ *Env, args []value.Value) value.Value {
		return repeated(args[0], args[1])
	}}
	// Fewer is the difference of two counts.
	Fewer = operator('-')
	// Exceeds compares two counts.
	Exceeds = comparison(">", Greater, false)
	// SpreadSize is how many values an aggregate that spreads lists takes from its argument.
	SpreadSize = NullAware("values", 1, 1, func(args []value.Value) value.Value { return value.OfInt(len(Spread(nil, args[0]))) })
)

// repeated leaves what cannot be added as it is, for the sum to refuse.
func repeated(v, times value.Value) value.Value {
	switch {
	case v.Kind() == value.List:
		return Mapped(v.List(), func(item value.Value) value.Value { return repeated(item, times) })
	case v.Kind().IsNumber() || v.Kind() == value.Duration:
		return calculate('*', v, times)
	}
	return v
}
