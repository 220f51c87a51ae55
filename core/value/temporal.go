package value

import (
	"cmp"
	"math"
	"strings"
	"unsafe"

	"arcadedb/core/chrono"
)

// A datetime has the narrowest kind that holds it, so that nearly all are one word, or a word and an offset.
// The word of a fine one is its Micros.
type fine struct {
	seconds, nanos int64
	zone           string
}

const (
	microsPerSecond = 1_000_000
	// mostSeconds is the furthest from 1970 that a word of microseconds is used for: 290,000 years.
	mostSeconds = math.MaxInt64/microsPerSecond - 1
)

var forms = [Kinds]chrono.Form{Date: chrono.Date, DateTime: chrono.LocalDateTime, FineDateTime: chrono.LocalDateTime,
	Zoned: chrono.DateTime, FineZoned: chrono.DateTime, LocalTime: chrono.LocalTime, ZonedTime: chrono.Time}

// Form returns the parts that a date, a time or a datetime has, and 0 for any other kind.
func (k Kind) Form() chrono.Form {
	if k >= Kinds {
		return 0
	}
	return forms[k]
}

// IsTemporal reports whether the kind is a date, a time of day, a datetime or a duration.
func (k Kind) IsTemporal() bool { return k.Form() != 0 || k == Duration }

// HasParts reports whether the kind is one of those that are stored and sent as their Parts.
func (k Kind) HasParts() bool { return k >= FineDateTime && k <= Duration }

func microsOf(seconds, nanos int64) (micros int64, exact bool) {
	if seconds > mostSeconds {
		return math.MaxInt64, false
	} else if seconds < -mostSeconds {
		return math.MinInt64, false
	}
	return seconds*microsPerSecond + nanos/1000, nanos%1000 == 0
}

// OfMoment returns a date, a time or a datetime.
func OfMoment(m chrono.Moment) Value {
	switch m.Form {
	case chrono.Date:
		return OfWord(Date, m.Days)
	case chrono.LocalTime:
		return Value{kind: LocalTime, word: m.Nanos}
	case chrono.Time:
		return Value{kind: ZonedTime, word: m.Nanos, offset: m.Zone.Offset}
	}
	seconds, nanos := m.Instant()
	micros, exact := microsOf(seconds, nanos)
	v, fineKind := OfWord(DateTime, micros), FineDateTime
	if m.Form.Has(chrono.HasZone) {
		v, fineKind = OfZoned(micros, m.Zone.Offset), FineZoned
	}
	if !exact || m.Zone.Name != "" {
		v.kind, v.data = fineKind, unsafe.Pointer(&fine{seconds, nanos, m.Zone.Name})
	}
	return v
}

// OfCoarseMoment is OfMoment without the nanoseconds, which would keep a column of datetimes from being packed.
func OfCoarseMoment(m chrono.Moment) Value {
	m.Nanos -= m.Nanos % 1000
	return OfMoment(m)
}

// Moment returns a value of a kind that has a Form.
func (v Value) Moment() chrono.Moment {
	zone := chrono.Zone{Offset: v.offset}
	switch v.kind {
	case Date:
		return chrono.Moment{Form: chrono.Date, Days: v.word}
	case LocalTime, ZonedTime:
		return chrono.Moment{Form: forms[v.kind], Nanos: v.word, Zone: zone}
	case FineZoned:
		zone.Name = (*fine)(v.data).zone
	}
	seconds, nanos := v.instant()
	return chrono.OfInstant(seconds, nanos, zone).As(forms[v.kind])
}

// Field is Moment().Get, and quicker for the usual kinds.
func (v Value) Field(f chrono.Field) int64 {
	switch v.kind {
	case Date:
		return chrono.Moment{Days: v.word}.Get(f)
	case DateTime, Zoned:
		days, micros := chrono.FloorDivide(v.word, chrono.SecondsPerDay*microsPerSecond)
		carry, micros := chrono.FloorDivide(micros+int64(v.offset)*microsPerSecond, chrono.SecondsPerDay*microsPerSecond)
		return chrono.Moment{Days: days + carry, Nanos: micros * 1000}.Get(f)
	}
	return v.Moment().Get(f)
}

// OfDuration returns a duration.
func OfDuration(d chrono.Duration) Value { return Value{kind: Duration, data: unsafe.Pointer(&d)} }

// Duration returns a value of that kind.
func (v Value) Duration() chrono.Duration { return *(*chrono.Duration)(v.data) }

// instant returns the time since 1970 of a kind that IsTime.
func (v Value) instant() (seconds, nanos int64) {
	switch v.kind {
	case Date:
		return v.word * chrono.SecondsPerDay, 0
	case FineDateTime, FineZoned:
		return (*fine)(v.data).seconds, (*fine)(v.data).nanos
	}
	seconds, micros := chrono.FloorDivide(v.word, microsPerSecond)
	return seconds, micros * 1000
}

// Micros returns a date or datetime as microseconds since 1970-01-01 UTC, rounded down and held within 64 bits.
func (v Value) Micros() int64 {
	if v.kind == Date {
		micros, _ := microsOf(v.instant())
		return micros
	}
	return v.word
}

// FitsMicros reports whether Micros tells a date or datetime from all that it does not equal.
func (v Value) FitsMicros() bool {
	if v.kind == DateTime || v.kind == Zoned {
		return true
	}
	_, exact := microsOf(v.instant())
	return exact
}

func orderTimes(a, b Value) int {
	if order := cmp.Compare(a.Micros(), b.Micros()); order != 0 {
		return order
	}
	aSeconds, aNanos := a.instant()
	bSeconds, bNanos := b.instant()
	return cmp.Or(cmp.Compare(aSeconds, bSeconds), cmp.Compare(aNanos, bNanos))
}

// nanosInUTC is what times of day compare by. It is outside the day for one that is in another there.
func (v Value) nanosInUTC() int64 { return v.word - int64(v.offset)*chrono.NanosPerSecond }

// Parts is a value of a kind that HasParts, taken apart:
//
//	FineDateTime  seconds since 1970, nanoseconds
//	FineZoned     seconds since 1970 UTC, nanoseconds, offset; and Zone, which may be empty
//	LocalTime     nanoseconds since midnight
//	ZonedTime     nanoseconds since midnight, offset
//	Duration      months, days, seconds, nanoseconds
type Parts struct {
	Numbers []int64
	Zone    string
}

var partCounts = [Kinds]int{FineDateTime: 2, FineZoned: 3, LocalTime: 1, ZonedTime: 2, Duration: 4}

// Parts takes a value apart.
func (v Value) Parts() Parts {
	switch v.kind {
	case Duration:
		d := v.Duration()
		return Parts{Numbers: []int64{d.Months, d.Days, d.Seconds, d.Nanos}}
	case LocalTime, ZonedTime:
		return Parts{Numbers: []int64{v.word, int64(v.offset)}[:partCounts[v.kind]]}
	}
	f := (*fine)(v.data)
	return Parts{[]int64{f.seconds, f.nanos, int64(v.offset)}[:partCounts[v.kind]], f.zone}
}

// OfParts puts a value together, and reports false if the parts are not those of one.
func OfParts(kind Kind, p Parts) (Value, bool) {
	if !kind.HasParts() || len(p.Numbers) != partCounts[kind] || p.Zone != "" && kind != FineZoned {
		return Nil, false
	}
	n, offset := p.Numbers, int64(0)
	if kind.Form().Has(chrono.HasZone) {
		offset = n[len(n)-1]
	}
	m := chrono.Moment{Form: kind.Form(), Nanos: n[0], Zone: chrono.Zone{Offset: int32(offset), Name: strings.Clone(p.Zone)}}
	switch kind {
	case Duration:
		return OfDuration(chrono.Duration{Months: n[0], Days: n[1], Seconds: n[2], Nanos: n[3]}), uint64(n[3]) < chrono.NanosPerSecond
	case FineDateTime, FineZoned:
		m = chrono.OfInstant(n[0], n[1], m.Zone).As(m.Form)
	}
	return OfMoment(m), m.IsValid() && offset == int64(m.Zone.Offset)
}
