package chrono

import (
	"cmp"
	"math/big"

	"arcadedb/core/fault"
)

// Duration is an amount of time. Months and days are kept apart from seconds, since their length varies.
type Duration struct {
	Months, Days, Seconds int64
	Nanos                 int64 // added to Seconds: less than a second, and not negative
}

// secondsPerMonth is the average over the calendar's 400 years, by which a fraction of a month is carried down.
const secondsPerMonth = 2_629_746

// Unit is a length in months, in days or in nanoseconds. Only one is not zero.
type Unit struct{ Months, Days, Nanos int64 }

// The units of durations.
var (
	Years        = Unit{Months: 12}
	Quarters     = Unit{Months: 3}
	Months       = Unit{Months: 1}
	Weeks        = Unit{Days: 7}
	Days         = Unit{Days: 1}
	Hours        = Unit{Nanos: 3600e9}
	Minutes      = Unit{Nanos: 60e9}
	Seconds      = Unit{Nanos: 1e9}
	Milliseconds = Unit{Nanos: 1e6}
	Microseconds = Unit{Nanos: 1e3}
	Nanoseconds  = Unit{Nanos: 1}
)

func tooLong() {
	fault.Raise(fault.Query, "the duration is too long: its parts must fit 64-bit integers")
}

func sum(a, b int64) int64 {
	c := a + b
	if (a^c)&(b^c) < 0 {
		tooLong()
	}
	return c
}

func fitted(n *big.Int) int64 {
	if !n.IsInt64() {
		tooLong()
	}
	return n.Int64()
}

// Plus returns the sum, part by part.
func (d Duration) Plus(other Duration) Duration {
	carried, nanos := FloorDivide(d.Nanos+other.Nanos, NanosPerSecond)
	return Duration{sum(d.Months, other.Months), sum(d.Days, other.Days), sum(sum(d.Seconds, carried), other.Seconds), nanos}
}

// Negated returns the duration with the sign of every part turned.
func (d Duration) Negated() Duration {
	return Duration{^d.Months, ^d.Days, ^d.Seconds, 0}.Plus(Duration{1, 1, 0, NanosPerSecond - d.Nanos})
}

// Times returns a multiple, with fractions carried down as by Amounts.
func (d Duration) Times(factor *big.Rat) Duration {
	var a Amounts
	a.addExactly(d, factor)
	return a.Total()
}

// Compare orders durations by their length in average months, and those of one length by their largest parts.
func (d Duration) Compare(other Duration) int {
	length := func(d Duration) *big.Int {
		seconds := new(big.Int).Mul(big.NewInt(d.Months), big.NewInt(secondsPerMonth))
		seconds.Add(seconds, new(big.Int).Mul(big.NewInt(d.Days), big.NewInt(SecondsPerDay)))
		return seconds.Add(seconds, big.NewInt(d.Seconds))
	}
	order := cmp.Compare(d.Seconds, other.Seconds)
	if d.isShort() && other.isShort() {
		order = cmp.Compare((d.Months-other.Months)*secondsPerMonth+(d.Days-other.Days)*SecondsPerDay, other.Seconds-d.Seconds)
	} else if d.Months != other.Months || d.Days != other.Days {
		order = length(d).Cmp(length(other))
	}
	return cmp.Or(order, cmp.Compare(d.Nanos, other.Nanos), cmp.Compare(d.Months, other.Months), cmp.Compare(d.Days, other.Days))
}

// isSmall reports whether a number is far from overflowing when it is multiplied by the seconds of any unit.
func isSmall(n int64) bool { return n > -1<<36 && n < 1<<36 }

func (d Duration) isShort() bool { return isSmall(d.Months) && isSmall(d.Days) && isSmall(d.Seconds) }

// In returns how many whole units are in the one part of the duration that the unit measures.
func (d Duration) In(unit Unit) int64 {
	switch {
	case unit.Months != 0:
		return d.Months / unit.Months
	case unit.Days != 0:
		return d.Days / unit.Days
	case unit.Nanos >= NanosPerSecond:
		return d.Seconds / (unit.Nanos / NanosPerSecond)
	}
	whole := new(big.Int).Mul(big.NewInt(d.Seconds), big.NewInt(NanosPerSecond/unit.Nanos))
	return sum(fitted(whole), d.Nanos/unit.Nanos)
}

// Within returns how many whole units are left over from a larger unit of the same part.
func (d Duration) Within(unit, larger Unit) int64 {
	if larger == Seconds {
		return d.Nanos / unit.Nanos
	}
	return d.In(unit) % ((larger.Months + larger.Days + larger.Nanos) / (unit.Months + unit.Days + unit.Nanos))
}

// Amounts adds up numbers of units. The zero Amounts is no time.
type Amounts struct {
	whole Duration
	exact *struct{ months, days, nanos big.Rat } // only once there is a fraction or a huge number
}

// Add adds a whole number of units.
func (a *Amounts) Add(unit Unit, n int64) {
	if !isSmall(n) {
		a.AddFraction(unit, big.NewRat(n, 1))
		return
	}
	a.whole = a.whole.Plus(Duration{n * unit.Months, n * unit.Days, n * (unit.Nanos / NanosPerSecond), n * (unit.Nanos % NanosPerSecond)})
}

// AddFraction adds any number of units.
func (a *Amounts) AddFraction(unit Unit, n *big.Rat) {
	a.addExactly(Duration{unit.Months, unit.Days, 0, unit.Nanos}, n)
}

func (a *Amounts) addExactly(d Duration, factor *big.Rat) {
	if a.exact == nil {
		a.exact = &struct{ months, days, nanos big.Rat }{}
	}
	addProduct(&a.exact.months, factor, d.Months, 1)
	addProduct(&a.exact.days, factor, d.Days, 1)
	addProduct(&a.exact.nanos, new(big.Rat).Mul(factor, big.NewRat(NanosPerSecond, 1)), d.Seconds, 1)
	addProduct(&a.exact.nanos, factor, d.Nanos, 1)
}

func addProduct(total, factor *big.Rat, numerator, denominator int64) {
	if numerator != 0 {
		product := big.NewRat(numerator, denominator)
		total.Add(total, product.Mul(product, factor))
	}
}

// takeWhole leaves only the fraction of a number, with its sign, and returns the rest.
func takeWhole(n *big.Rat) *big.Int {
	whole := new(big.Int).Quo(n.Num(), n.Denom())
	n.Sub(n, new(big.Rat).SetInt(whole))
	return whole
}

// Total returns the sum, and uses the amounts up. A fraction of a month becomes days, one of a day becomes seconds,
// and one of a nanosecond is dropped.
func (a *Amounts) Total() (d Duration) {
	if a.exact == nil {
		return a.whole
	}
	a.addExactly(a.whole, big.NewRat(1, 1))
	e := a.exact
	d.Months = fitted(takeWhole(&e.months))
	addProduct(&e.days, &e.months, secondsPerMonth, SecondsPerDay)
	d.Days = fitted(takeWhole(&e.days))
	addProduct(&e.nanos, &e.days, NanosPerDay, 1)
	seconds, nanos := new(big.Int).DivMod(takeWhole(&e.nanos), big.NewInt(NanosPerSecond), new(big.Int))
	d.Seconds, d.Nanos = fitted(seconds), nanos.Int64()
	return d
}
