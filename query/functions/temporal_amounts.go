package functions

import (
	"math/big"
	"strings"

	"arcadedb/core/chrono"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/code"
)

// durationParts are the components of a duration. One with a larger unit is what is left over from that.
var durationParts = [...]struct {
	name         string
	unit, larger chrono.Unit
}{
	{name: "years", unit: chrono.Years}, {name: "quarters", unit: chrono.Quarters}, {name: "months", unit: chrono.Months},
	{name: "weeks", unit: chrono.Weeks}, {name: "days", unit: chrono.Days},
	{name: "hours", unit: chrono.Hours}, {name: "minutes", unit: chrono.Minutes}, {name: "seconds", unit: chrono.Seconds},
	{name: "milliseconds", unit: chrono.Milliseconds}, {name: "microseconds", unit: chrono.Microseconds},
	{name: "nanoseconds", unit: chrono.Nanoseconds},
	{"quartersOfYear", chrono.Quarters, chrono.Years}, {"monthsOfYear", chrono.Months, chrono.Years},
	{"monthsOfQuarter", chrono.Months, chrono.Quarters}, {"daysOfWeek", chrono.Days, chrono.Weeks},
	{"minutesOfHour", chrono.Minutes, chrono.Hours}, {"secondsOfMinute", chrono.Seconds, chrono.Minutes},
	{"millisecondsOfSecond", chrono.Milliseconds, chrono.Seconds}, {"microsecondsOfSecond", chrono.Microseconds, chrono.Seconds},
	{"nanosecondsOfSecond", chrono.Nanoseconds, chrono.Seconds},
}

var noUnit chrono.Unit

func durationPart(name string) (unit, larger chrono.Unit) {
	for i := range durationParts {
		if part := &durationParts[i]; strings.EqualFold(part.name, name) {
			return part.unit, part.larger
		}
	}
	return noUnit, noUnit
}

func componentNames(kind value.Kind) (names []string) {
	if kind != value.Duration {
		return append(chrono.FieldNames(kind.Form()), "timezone", "offset", "offsetMinutes", "offsetSeconds", "epochSeconds", "epochMillis")
	}
	for _, part := range durationParts {
		names = append(names, part.name)
	}
	return names
}

// component returns a part of a temporal value, such as its year. One that it lacks is absent, with a warning.
func component(env *Env, v value.Value, name string) value.Value {
	part := componentOf(v, name)
	if part.IsNull() {
		what := "duration"
		if v.Kind() != value.Duration {
			what = v.Kind().Form().String()
		}
		env.Warn("a %s has no %s%s", what, name, fault.Suggest(name, componentNames(v.Kind())))
	}
	return part
}

func componentOf(v value.Value, name string) value.Value {
	if v.Kind() == value.Duration {
		if unit, larger := durationPart(name); larger != noUnit {
			return value.OfInt(v.Duration().Within(unit, larger))
		} else if unit != noUnit {
			return value.OfInt(v.Duration().In(unit))
		}
		return value.Value{}
	}
	m := v.Moment()
	if f, ok := chrono.FieldNamed(name); ok && m.Form.Has(f.Part()) {
		return value.OfInt(m.Get(f))
	}
	zoned, instant := m.Form.Has(chrono.HasZone), m.Form.Has(chrono.LocalDateTime)
	switch name = strings.ToLower(name); {
	case zoned && name == "timezone":
		return value.OfString(m.Zone.String())
	case zoned && name == "offset":
		return value.OfString(chrono.Zone{Offset: m.Zone.Offset}.String())
	case zoned && name == "offsetminutes":
		return value.OfInt(m.Zone.Offset / 60)
	case zoned && name == "offsetseconds":
		return value.OfInt(m.Zone.Offset)
	case instant && name == "epochseconds":
		seconds, _ := m.Instant()
		return value.OfInt(seconds)
	case instant && name == "epochmillis":
		return value.OfInt(MillisOf(m))
	}
	return value.Value{}
}

// MillisOf returns a moment as milliseconds since 1970, rounded down.
func MillisOf(m chrono.Moment) int64 {
	seconds, nanos := m.Instant()
	return IntArithmetic('+', IntArithmetic('*', seconds, 1000), nanos/1_000_000)
}

func durationFunctions() []*Function {
	between := func(name string, unit chrono.Unit) *Function {
		return temporal(Strict("duration."+name, 2, 2, func(args []value.Value) value.Value {
			return value.OfDuration(chrono.Between(MomentOf(args[0]), MomentOf(args[1]), unit))
		}), Temporal, Temporal)
	}
	return []*Function{
		temporal(Unary("duration", toDuration), String|Map|Temporal),
		between("between", noUnit), between("inMonths", chrono.Months), between("inDays", chrono.Days), between("inSeconds", chrono.Seconds),
	}
}

func toDuration(v value.Value) value.Value {
	if v.Kind() == value.Duration {
		return v
	} else if v.Kind() == value.String {
		return value.OfDuration(Checked(chrono.ParseDuration(v.Text())))
	} else if v.Kind() != value.Map {
		Mismatch("a string or a map", v)
	}
	var amounts chrono.Amounts
	for _, entry := range v.Map() {
		if unit, larger := durationPart(entry.Key); unit == noUnit || larger != noUnit {
			fault.Raise(fault.Query, "a duration cannot be made with %q%s", entry.Key, fault.Suggest(entry.Key, componentNames(value.Duration)))
		} else if n, whole := entry.Value.AsInt(); whole {
			amounts.Add(unit, n)
		} else {
			amounts.AddFraction(unit, fractionOf(entry.Value))
		}
	}
	return value.OfDuration(amounts.Total())
}

// fractionOf takes a float as it is written, so that 0.1 is a tenth.
func fractionOf(v value.Value) *big.Rat {
	if !v.IsFinite() {
		Mismatch("a finite number", v)
	}
	return v.Decimal().Rat()
}

// calculateInTime is calculate where either value is temporal.
func calculateInTime(op byte, a, b value.Value) value.Value {
	if (op == '+' || op == '*') && a.Kind() == value.Duration {
		a, b = b, a
	}
	switch {
	case op == '-' && a.Kind().IsTemporal() && b.Kind() == value.Duration:
		return calculateInTime('+', a, negate(b))
	case op == '+' && a.Kind() == value.Duration:
		return value.OfDuration(a.Duration().Plus(b.Duration()))
	case op == '+' && a.Kind().IsTemporal() && b.Kind() == value.Duration:
		return value.OfMoment(a.Moment().Plus(b.Duration()))
	case op == '*' && a.Kind().IsNumber() && b.Kind() == value.Duration:
		return value.OfDuration(b.Duration().Times(fractionOf(a)))
	case op == '/' && a.Kind() == value.Duration && b.Kind().IsNumber():
		divisor := fractionOf(b)
		if divisor.Sign() == 0 {
			fault.Raise(fault.Query, "division by zero")
		}
		return value.OfDuration(a.Duration().Times(divisor.Inv(divisor)))
	}
	code.InvalidArgumentType.Raise("%c does not take the %s %s and the %s %s; add or subtract a duration, or use duration.between()",
		op, a.Kind(), a.Quoted(), b.Kind(), b.Quoted())
	return value.Nil
}
