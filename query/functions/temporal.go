package functions

import (
	"math"
	"slices"
	"strings"
	"time"

	"arcadedb/core/chrono"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/code"
)

func temporal(f *Function, takes ...Type) *Function {
	f.Takes, f.Gives = takes, Temporal
	return f
}

func temporalFunctions() []*Function {
	all := append(durationFunctions(),
		temporal(Strict("datetime.fromEpoch", 2, 2, func(args []value.Value) value.Value {
			return value.OfMoment(chrono.OfInstant(IntOf(args[0]), IntOf(args[1]), chrono.Zone{}).Checked())
		}), Number, Number),
		temporal(Unary("datetime.fromEpochMillis", func(v value.Value) value.Value { return value.OfMoment(OfMillis(IntOf(v))) }), Number),
	)
	for _, form := range []chrono.Form{chrono.Date, chrono.LocalTime, chrono.Time, chrono.LocalDateTime, chrono.DateTime} {
		name := form.String()
		realtime := clockFunction(name+".realtime", form, func(*Env) time.Time { return time.Now() })
		realtime.Volatile = true
		all = append(all, realtime,
			clockFunction(name+".statement", form, func(env *Env) time.Time { return env.Clock.Now() }),
			clockFunction(name+".transaction", form, func(env *Env) time.Time { return env.Clock.Transaction }),
			constructor(form),
			temporal(Reading(name+".truncate", 2, 3, func(env *Env, args []value.Value) value.Value {
				return value.OfMoment(truncate(env, form, args).As(form).Checked())
			}), String, Temporal, Map),
		)
	}
	return all
}

func constructor(form chrono.Form) *Function {
	f := temporal(Reading(form.String(), 0, 2, func(env *Env, args []value.Value) value.Value {
		return value.OfMoment(construct(env, form, args).As(form).Checked())
	}), String|Map|Temporal|Integer, String)
	if form != chrono.DateTime {
		return f
	}
	f.OfEntry = map[string]*Function{}
	for key, micros := range map[string]int64{"epochSeconds": 1_000_000, "epochMillis": 1000} {
		most := math.MaxInt64 / 2 / micros
		f.OfEntry[key] = &Function{Name: f.Name, Call: func(env *Env, args []value.Value) value.Value {
			if n := args[0].Word(); args[0].Kind() == value.Int && -most < n && n < most {
				return value.OfZoned(n*micros, 0)
			}
			return f.Call(env, []value.Value{value.OfMap([]value.Entry{{Key: key, Value: args[0].OrNull()}})})
		}}
	}
	return f
}

// Checked returns a result, or raises its error.
func Checked[T any](result T, err error) T {
	fault.Check(err)
	return result
}

// MomentOf returns a date, a time or a datetime, or raises an error.
func MomentOf(v value.Value) chrono.Moment {
	if v.Kind().Form() == 0 {
		Mismatch("a date, a time or a datetime", v)
	}
	return v.Moment()
}

// ZoneOf returns the zone that a string names, or raises an error.
func ZoneOf(v value.Value) chrono.Zone { return Checked(chrono.ParseZone(TextOf(v))) }

// PatternOf returns the date pattern that a string spells, or raises an error.
func PatternOf(v value.Value) *chrono.Pattern { return datePattern(TextOf(v)) }

// OfMillis returns the datetime in UTC at some milliseconds after 1970.
func OfMillis(millis int64) chrono.Moment {
	return chrono.OfInstant(millis/1000, millis%1000*1_000_000, chrono.Zone{})
}

// clockReading returns a clock's time to the microsecond, which is what packed columns and Python hold.
func clockReading(now time.Time) chrono.Moment {
	return chrono.OfInstant(now.Unix(), int64(now.Nanosecond()/1000*1000), chrono.Zone{})
}

func clockFunction(name string, form chrono.Form, clock func(*Env) time.Time) *Function {
	return temporal(Reading(name, 0, 1, func(env *Env, args []value.Value) value.Value {
		now := clockReading(clock(env))
		if len(args) == 1 && len(args[0].Map()) == 1 && args[0].Map()[0].Key == "timezone" {
			now = now.In(ZoneOf(args[0].Map()[0].Value))
		} else if len(args) == 1 {
			now = now.In(ZoneOf(args[0]))
		}
		return value.OfMoment(now.As(form))
	}), String|Map)
}

// having returns a moment that has a part.
func having(part chrono.Form, v value.Value) chrono.Moment {
	if !v.Kind().Form().Has(part) {
		Mismatch(map[chrono.Form]string{chrono.HasDate: "a date or a datetime", chrono.HasTime: "a time or a datetime",
			chrono.LocalDateTime: "a datetime"}[part], v)
	}
	return v.Moment()
}

// mainPart returns the part of a form that has no default.
func mainPart(form chrono.Form) chrono.Form {
	if form.Has(chrono.HasDate) {
		return chrono.HasDate
	}
	return chrono.HasTime
}

func construct(env *Env, form chrono.Form, args []value.Value) chrono.Moment {
	if len(args) == 0 {
		return clockReading(env.Clock.Now())
	} else if len(args) == 2 {
		parsed := Checked(PatternOf(args[1]).Parse(TextOf(args[0])))
		if !parsed.Form.Has(mainPart(form)) {
			fault.Raise(fault.Query, "the pattern %s has nothing to make a %s of", args[1].Quoted(), form)
		}
		return parsed
	}
	switch v := args[0]; v.Kind() {
	case value.String:
		return Checked(chrono.Parse(v.Text(), form))
	case value.Int:
		return OfMillis(v.Word())
	case value.Map:
		var r recipe
		r.read(form, v.Map(), true)
		return r.build(env, form)
	}
	return having(mainPart(form), args[0])
}

// recipe is what a map says about a moment.
type recipe struct {
	base    chrono.Moment // with the parts that were taken from other values
	fields  chrono.Fields
	zone    chrono.Zone
	hasZone bool
}

var selectors = []string{"date", "time", "datetime", "epochSeconds", "epochMillis"}

func (r *recipe) read(form chrono.Form, entries []value.Entry, selects bool) {
	for _, entry := range entries {
		f, isField := chrono.FieldNamed(entry.Key)
		switch {
		case entry.Value.IsNull():
			code.InvalidArgumentValue.Raise("%s of a %s cannot be null", entry.Key, form)
		case isField && form.Has(f.Part()):
			r.fields.Set(f, IntOf(entry.Value))
		case strings.EqualFold(entry.Key, "timezone"):
			r.zone, r.hasZone = ZoneOf(entry.Value), true
		case !selects || !r.take(form, strings.ToLower(entry.Key), entry.Value):
			known := slices.Concat(chrono.FieldNames(form), []string{"timezone"}, selectors)
			fault.Raise(fault.Query, "a %s cannot be made with %q%s", form, entry.Key, fault.Suggest(entry.Key, known))
		}
	}
}

// take adds parts of another value to the base, if the key asks for some that the form has.
func (r *recipe) take(form chrono.Form, key string, v value.Value) bool {
	var m chrono.Moment
	switch {
	case key == "date" && form.Has(chrono.HasDate):
		m = having(chrono.HasDate, v).As(chrono.Date)
	case key == "time" && form.Has(chrono.HasTime):
		m = having(chrono.HasTime, v)
		m.Form, m.Days = m.Form&^chrono.HasDate, 0
	case key == "datetime":
		m = having(chrono.LocalDateTime, v)
	case key == "epochseconds":
		m = chrono.OfInstant(IntOf(v), 0, chrono.Zone{}).Checked()
	case key == "epochmillis":
		m = OfMillis(IntOf(v))
	default:
		return false
	}
	if r.base.Form&m.Form != 0 {
		fault.Raise(fault.Query, "a %s takes its date and its time from one value each, and %s gives one again", form, key)
	} else if m.Form.Has(chrono.HasTime) {
		r.base.Nanos, r.base.Zone = m.Nanos, m.Zone
	}
	r.base.Form, r.base.Days = r.base.Form|m.Form, r.base.Days+m.Days
	return true
}

func (r *recipe) build(env *Env, form chrono.Form) chrono.Moment {
	given := r.base.Form | r.fields.Form()
	if given == 0 && r.hasZone {
		return clockReading(env.Clock.Now()).In(r.zone)
	} else if !given.Has(mainPart(form)) {
		fault.Raise(fault.Query, "a %s needs at least its %s", form, chrono.FieldNames(form)[0])
	}
	m := Checked(r.fields.Apply(r.base))
	if !m.Form.Has(chrono.HasZone) {
		return r.placed(env, m.As(form))
	} else if m.Form.Has(chrono.HasDate) {
		m = m.Placed(m.Zone)
	}
	if r.hasZone {
		return m.In(r.zoneFor(env, m.Form))
	}
	return m
}

// placed puts a moment in the recipe's zone, or else its own, with its clock unchanged.
func (r *recipe) placed(env *Env, m chrono.Moment) chrono.Moment {
	if !r.hasZone {
		return m.Placed(m.Zone)
	} else if !m.Form.Has(chrono.HasZone) {
		fault.Raise(fault.Query, "a %s has no timezone", m.Form)
	}
	return m.Placed(r.zoneFor(env, m.Form))
}

// zoneFor gives a time without a date the offset that the recipe's zone has now.
func (r *recipe) zoneFor(env *Env, form chrono.Form) chrono.Zone {
	if form.Has(chrono.HasDate) {
		return r.zone
	}
	return chrono.Zone{Offset: r.zone.At(env.Clock.Now().Unix()).Offset}
}

func truncate(env *Env, form chrono.Form, args []value.Value) chrono.Moment {
	var r recipe
	if len(args) == 3 {
		r.read(form, Entries(env, args[2]), false)
	}
	whole := having(mainPart(form), args[1])
	m, part, err := whole.Truncated(TextOf(args[0]), &r.fields)
	if fault.Check(err); !(form & whole.Form).Has(part) {
		fault.Raise(fault.Query, "a %s cannot be truncated to the %s as a %s", whole.Form, args[0].Text(), form)
	}
	return r.placed(env, Checked(r.fields.Apply(m.As(form))))
}
