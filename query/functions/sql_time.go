package functions

import (
	"strings"
	"time"

	"arcadedb/core/chrono"
	"arcadedb/core/value"
)

var toDateTime = converting(value.TypeDateTime, true)

// timeOf reads a number as milliseconds since 1970, and text by a pattern, if args has one, or else as ISO 8601.
func timeOf(env *Env, v value.Value, args []value.Value, kind value.Kind) value.Value {
	var found value.Value
	switch {
	case v.Kind().IsTime():
		return v
	case v.Kind().IsNumber():
		found, kind = toDateTime(toWhole(v)), value.DateTime
	case v.Kind() != value.String:
	case len(args) == 0 || args[0].IsNull():
		found = toDateTime(v)
	default:
		if m, err := PatternOf(args[0]).Parse(v.Text()); err == nil && m.Form.Has(chrono.HasDate) {
			found = value.OfMoment(m.As(m.Form | chrono.LocalDateTime).Checked())
		}
	}
	if found.IsNull() {
		return env.noResult("a date is read from milliseconds, or from text that fits its pattern", v)
	} else if kind == value.Date {
		return value.OfMoment(found.Moment().As(chrono.Date))
	} else if m := found.Moment(); m.Form.Has(chrono.HasZone) && m.Zone == (chrono.Zone{}) { // no zone means UTC
		return value.OfMoment(m.As(chrono.LocalDateTime))
	}
	return found
}

var toWhole = converting(value.TypeLong, true)

// inZone returns a moment as a zone's clocks show it. One that has no zone is taken to be theirs already.
func inZone(m chrono.Moment, zone chrono.Zone) chrono.Moment {
	if m.Form.Has(chrono.HasZone) {
		return m.In(zone)
	}
	return m.As(chrono.DateTime).Placed(zone)
}

func sysdate(zone []value.Value) value.Value {
	now := clockReading(time.Now())
	if len(zone) == 1 && !zone[0].IsNull() {
		return value.OfMoment(now.In(ZoneOf(zone[0])))
	}
	return value.OfMoment(now.As(chrono.LocalDateTime))
}

// timeUnits has days and weeks as so many hours, which is how the difference of two times is measured.
var timeUnits = map[string]chrono.Unit{
	"year": chrono.Years, "month": chrono.Months, "week": {Nanos: int64(7 * 24 * time.Hour)}, "day": {Nanos: int64(24 * time.Hour)},
	"hour": chrono.Hours, "minute": chrono.Minutes, "second": chrono.Seconds,
	"millisecond": chrono.Milliseconds, "microsecond": chrono.Microseconds, "nanosecond": chrono.Nanoseconds,
}

// unitName accepts plurals, and millis and the like.
func unitName(v value.Value) string {
	name := strings.TrimSuffix(strings.ToLower(TextOf(v)), "s")
	if name == "milli" || name == "micro" || name == "nano" {
		name += "second"
	}
	chosen(timeUnits, name, "unit of time")
	return name
}

func durationOf(amount value.Value, unit chrono.Unit) value.Value {
	var amounts chrono.Amounts
	if n, whole := amount.AsInt(); whole {
		amounts.Add(unit, n)
	} else {
		amounts.AddFraction(unit, fractionOf(amount))
	}
	return value.OfDuration(amounts.Total())
}

func sqlTimeFunctions() []*Function {
	now := NullAware("sysdate", 0, 1, sysdate)
	now.Volatile = true
	return []*Function{
		now,
		{Name: "date", Most: 3, Call: func(env *Env, args []value.Value) value.Value {
			if len(args) == 0 {
				return value.OfMoment(clockReading(env.Clock.Now()).As(chrono.LocalDateTime))
			} else if args[0].IsNull() {
				return value.Nil
			} else if len(args) == 2 && args[1].Kind() == value.Map {
				args = []value.Value{args[0], args[1].Get("format"), args[1].Get("timezone")}
			}
			found := toDateTime(timeOf(env, args[0], args[1:], value.DateTime))
			if len(args) == 3 && !args[2].IsNull() && !found.IsNull() {
				return value.OfMoment(inZone(found.Moment(), ZoneOf(args[2])).As(chrono.LocalDateTime))
			}
			return found
		}},
		Strict("duration", 2, 2, func(args []value.Value) value.Value {
			return durationOf(Coerce(args[0], value.Int), timeUnits[unitName(args[1])])
		}),
	}
}

func sqlTimeMethods() []*Function {
	reading := func(name string, kind value.Kind) *Function {
		return method(name, 0, 1, func(env *Env, of value.Value, args []value.Value) value.Value { return timeOf(env, of, args, kind) })
	}
	return []*Function{
		reading("asDate", value.Date), reading("asDateTime", value.DateTime),
		Strict("precision", 2, 2, func(args []value.Value) value.Value {
			m, unit := having(chrono.HasDate, args[0]), unitName(args[1])
			if unit == "nanosecond" {
				return args[0]
			}
			var rest chrono.Fields
			start, _, err := m.Truncated(unit, &rest)
			if start = Checked(start, err).As(m.Form); m.Form.Has(chrono.HasZone) {
				start = start.Placed(m.Zone)
			}
			return value.OfMoment(start)
		}),
	}
}

// timeArithmetic is SQL's + and - on a time, beside which a number is milliseconds.
func timeArithmetic(op byte, a, b value.Value) value.Value {
	switch {
	case op == '-' && a.Kind().IsTime() && Coerce(b, a.Kind()).Kind().IsTime() && !b.Kind().IsNumber():
		return value.OfDuration(chrono.Between(toDateTime(b).Moment(), toDateTime(a).Moment(), chrono.Seconds))
	case b.Kind().IsNumber():
		a, b = timeOrAsIs(a), durationOf(b, chrono.Milliseconds)
	case a.Kind().IsNumber() && op == '+':
		return timeArithmetic(op, b, a)
	case a.Kind() == value.Date && b.Kind() == value.Duration && (b.Duration().Seconds%chrono.SecondsPerDay != 0 || b.Duration().Nanos != 0):
		a = toDateTime(a) // or the hours would be lost
	}
	return calculateInTime(op, a, b)
}

func timeOrAsIs(v value.Value) value.Value {
	if v.Kind() == value.Date {
		return toDateTime(v)
	}
	return v
}
