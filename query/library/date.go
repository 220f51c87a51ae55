package library

import (
	"cmp"
	"os"
	"strings"

	"arcadedb/core/chrono"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// dateFunctions work on timestamps, which are integers, in UTC unless a last argument names a zone.
// Where ArcadeDB and APOC order the arguments differently, both orders are taken.
func dateFunctions() []*functions.Function {
	all := []*functions.Function{
		functions.Strict("date.add", 3, 4, addToTimestamp),
		functions.Strict("date.convert", 3, 3, func(args []value.Value) value.Value {
			return value.OfInt(rescaled(functions.IntOf(args[0]), timeUnitAt(args, 1), timeUnitAt(args, 2)))
		}),
		functions.Reading("date.currentTimestamp", 0, 0, func(env *functions.Env, _ []value.Value) value.Value {
			return value.OfInt(env.Clock.Now().UnixMilli())
		}),
		functions.Strict("date.field", 1, 3, timestampField),
		functions.Strict("date.fields", 1, 3, timestampFields),
		functions.Strict("date.format", 1, 4, func(args []value.Value) value.Value {
			m := momentAt(args[0], timeUnitAt(args, 1)).In(zoneAt(args, 3))
			if len(args) < 3 {
				return value.OfString(m.As(chrono.LocalDateTime).String())
			}
			return value.OfString(functions.PatternOf(args[2]).Format(m))
		}),
		functions.Strict("date.parse", 1, 4, func(args []value.Value) value.Value {
			if len(args) == 2 && timeUnits[timeUnitKey(args[1])] == 0 {
				args = []value.Value{args[0], value.OfString("ms"), args[1]}
			}
			return value.OfInt(rescaled(functions.MillisOf(parsedMoment(args, 2)), 1, timeUnitAt(args, 1)))
		}),
		functions.Strict("date.fromISO8601", 1, 1, func(args []value.Value) value.Value {
			return value.OfInt(functions.MillisOf(parsedMoment(args, 1)))
		}),
		functions.Strict("date.toISO8601", 1, 2, func(args []value.Value) value.Value {
			return value.OfString(momentAt(args[0], timeUnitAt(args, 1)).String())
		}),
		functions.Strict("date.systemTimezone", 0, 0, func([]value.Value) value.Value { return value.OfString(systemZone()) }),
	}
	for _, f := range all {
		f.Description = dateDescriptions[f.Name]
	}
	return all
}

var dateDescriptions = map[string]string{
	"date.add":              "Adds an amount of some unit to a timestamp.",
	"date.convert":          "Converts a timestamp from one unit to another.",
	"date.currentTimestamp": "Gives the statement's start, in milliseconds since 1970.",
	"date.field":            "Gives one field of a timestamp, such as its year.",
	"date.fields":           "Gives the fields of a timestamp or a date's text, as a map.",
	"date.format":           "Writes a timestamp by a pattern.",
	"date.parse":            "Reads a date by a pattern, as a timestamp.",
	"date.fromISO8601":      "Reads an ISO 8601 date, as milliseconds since 1970.",
	"date.toISO8601":        "Writes a timestamp in ISO 8601.",
	"date.systemTimezone":   "Names the machine's time zone.",
}

// timeUnits are in milliseconds.
var timeUnits = map[string]int64{"ms": 1, "milli": 1, "millisecond": 1, "s": 1000, "sec": 1000, "second": 1000,
	"m": 60_000, "min": 60_000, "minute": 60_000, "h": 3_600_000, "hour": 3_600_000, "d": 86_400_000, "day": 86_400_000}

// timeUnitKey returns a name in lower case and in the singular.
func timeUnitKey(v value.Value) string {
	name := strings.ToLower(functions.TextOf(v))
	if len(name) > len("ms") {
		return strings.TrimSuffix(name, "s")
	}
	return name
}

func timeUnitAt(args []value.Value, at int) int64 {
	if at >= len(args) {
		return 1
	}
	unit := timeUnits[timeUnitKey(args[at])]
	if unit == 0 {
		fault.Raise(fault.Query, "%s is no unit of time; use ms, s, m, h or d", args[at].Quoted())
	}
	return unit
}

func zoneAt(args []value.Value, at int) chrono.Zone {
	if at >= len(args) || functions.TextOf(args[at]) == "" {
		return chrono.Zone{}
	}
	return functions.ZoneOf(args[at])
}

func rescaled(n, from, to int64) int64 {
	if from < to {
		return n / (to / from)
	}
	return functions.IntArithmetic('*', n, from/to)
}

// momentAt reads a timestamp, and takes a temporal value as it is.
func momentAt(v value.Value, unit int64) chrono.Moment {
	if v.Kind().IsTime() {
		return v.Moment().As(chrono.DateTime)
	}
	return functions.OfMillis(rescaled(functions.IntOf(v), unit, 1))
}

// parsedMoment reads the first argument by the pattern at a position, or else as ISO 8601. A zone may follow the pattern.
func parsedMoment(args []value.Value, at int) (m chrono.Moment) {
	if text := functions.TextOf(args[0]); at < len(args) {
		m = functions.Checked(functions.PatternOf(args[at]).Parse(text))
	} else {
		m = functions.Checked(chrono.Parse(text, chrono.DateTime))
	}
	if m.Form.Has(chrono.HasZone) {
		return m
	}
	return m.As(chrono.DateTime).Placed(zoneAt(args, at+1))
}

func addToTimestamp(args []value.Value) value.Value {
	unit, last := int64(1), len(args)-1
	if len(args) == 4 {
		unit = timeUnitAt(args, 1)
	}
	amount := rescaled(functions.IntOf(args[last-1]), timeUnitAt(args, last), unit)
	return value.OfInt(functions.IntArithmetic('+', functions.IntOf(args[0]), amount))
}

var timestampFieldAliases = map[string]chrono.Field{"ms": chrono.Millisecond, "milli": chrono.Millisecond, "s": chrono.Second,
	"m": chrono.Minute, "h": chrono.Hour, "d": chrono.Day, "dayofmonth": chrono.Day, "w": chrono.Week, "weekofyear": chrono.Week,
	"weekbasedyear": chrono.WeekYear}

func timestampField(args []value.Value) value.Value {
	name := "day"
	if len(args) > 1 {
		name = timeUnitKey(args[1])
	}
	f, known := timestampFieldAliases[name]
	if !known {
		if f, known = chrono.FieldNamed(name); !known {
			fault.Raise(fault.Query, "a date has no field %s%s", args[1].Quoted(), fault.Suggest(name, chrono.FieldNames(chrono.DateTime)))
		}
	}
	return value.OfInt(momentAt(args[0], 1).In(zoneAt(args, 2)).Get(f))
}

var listedFields = [...]struct {
	name  string
	field chrono.Field
}{
	{"year", chrono.Year}, {"month", chrono.Month}, {"day", chrono.Day}, {"hour", chrono.Hour}, {"minute", chrono.Minute},
	{"second", chrono.Second}, {"millisecond", chrono.Millisecond}, {"dayOfWeek", chrono.DayOfWeek},
	{"dayOfYear", chrono.OrdinalDay}, {"weekOfYear", chrono.Week}, {"weekBasedYear", chrono.WeekYear},
}

func timestampFields(args []value.Value) value.Value {
	var m chrono.Moment
	if args[0].Kind() == value.String {
		m = parsedMoment(args, 1)
	} else {
		m = momentAt(args[0], 1).In(zoneAt(args, 1))
	}
	var entries []value.Entry
	for _, each := range listedFields {
		entries = append(entries, value.Entry{Key: each.name, Value: value.OfInt(m.Get(each.field))})
	}
	if m.Zone == (chrono.Zone{}) {
		m.Zone.Name = "UTC"
	}
	return value.OfMap(append(entries, value.Entry{Key: "timezone", Value: value.OfString(m.Zone.String())}))
}

func systemZone() string {
	name, set := os.LookupEnv("TZ")
	if !set {
		name, _ = os.Readlink("/etc/localtime") // without it the system is in UTC
	}
	if _, inDatabase, found := strings.Cut(name, "zoneinfo/"); found {
		return inDatabase
	}
	return cmp.Or(strings.TrimPrefix(name, ":"), "UTC")
}
