// Package chrono is the calendar: dates, times of day, zones and durations, with their text and arithmetic.
// It follows ISO 8601, to the nanosecond, from the year -999,999,999 to 999,999,999, and knows no leap seconds.
package chrono

import (
	"time"

	"arcadedb/core/fault"
)

// Form says which of a date, a time of day and a zone a moment has.
type Form uint8

// The parts of a form, and the five forms.
const (
	HasDate Form = 1 << iota
	HasTime
	HasZone

	Date          = HasDate
	LocalTime     = HasTime
	Time          = HasTime | HasZone
	LocalDateTime = HasDate | HasTime
	DateTime      = HasDate | HasTime | HasZone
)

var formNames = [...]string{Date: "date", LocalTime: "localtime", Time: "time", LocalDateTime: "localdatetime", DateTime: "datetime"}

// String returns the name that Cypher has for the form.
func (f Form) String() string { return formNames[f] }

// Has reports whether the form has all the parts of another.
func (f Form) Has(parts Form) bool { return f&parts == parts }

// Units of time, and the range of the calendar.
const (
	NanosPerSecond = 1_000_000_000
	SecondsPerDay  = 86_400
	NanosPerDay    = SecondsPerDay * NanosPerSecond

	lastYear          = 999_999_999
	firstDay, lastDay = -365_243_219_162, 365_241_780_471
)

// Moment is what a calendar and a clock show. The parts that its Form lacks are zero: 1970-01-01, midnight and UTC.
type Moment struct {
	Form  Form
	Days  int64 // since 1970-01-01
	Nanos int64 // since midnight
	Zone  Zone
}

// FloorDivide returns a quotient that is rounded down, and a remainder that is not negative. unit must be positive.
func FloorDivide(n, unit int64) (quotient, remainder int64) {
	if quotient, remainder = n/unit, n%unit; remainder < 0 {
		return quotient - 1, remainder + unit
	}
	return quotient, remainder
}

func outOfRange() {
	fault.Raise(fault.Query, "the result is outside the years -%d to %[1]d", lastYear)
}

// OfInstant returns the datetime at some seconds and nanoseconds after 1970, at a zone's offset as it is given.
func OfInstant(seconds, nanos int64, zone Zone) Moment {
	carried, nanos := FloorDivide(nanos, NanosPerSecond)
	days, seconds := FloorDivide(seconds, SecondsPerDay)
	moreDays, seconds := FloorDivide(seconds+carried+int64(zone.Offset), SecondsPerDay)
	return Moment{DateTime, days + moreDays, seconds*NanosPerSecond + nanos, zone}
}

// Instant returns the time since 1970 in UTC, where nanos is less than a second and not negative.
func (m Moment) Instant() (seconds, nanos int64) {
	return m.wallSeconds() - int64(m.Zone.Offset), m.Nanos % NanosPerSecond
}

func (m Moment) wallSeconds() int64 { return m.Days*SecondsPerDay + m.Nanos/NanosPerSecond }

// IsValid reports whether every part is within its range.
func (m Moment) IsValid() bool {
	return m.Days >= firstDay && m.Days <= lastDay && m.Nanos >= 0 && m.Nanos < NanosPerDay &&
		m.Zone.Offset > -SecondsPerDay && m.Zone.Offset < SecondsPerDay
}

// Checked returns the moment, or raises an error if it is outside the calendar.
func (m Moment) Checked() Moment {
	if !m.IsValid() {
		outOfRange()
	}
	return m
}

// As drops the parts that a form lacks, and adds as zero those that the moment lacks. Only a datetime names its zone.
func (m Moment) As(form Form) Moment {
	if m.Form = form; !form.Has(HasDate) {
		m.Days, m.Zone.Name = 0, ""
	}
	if !form.Has(HasTime) {
		m.Nanos = 0
	}
	if !form.Has(HasZone) {
		m.Zone = Zone{}
	}
	return m
}

// In returns the same instant as another zone shows it.
func (m Moment) In(zone Zone) Moment {
	seconds, nanos := m.Instant()
	return OfInstant(seconds, nanos, zone.At(seconds)).As(m.Form)
}

// Placed returns the moment at which a zone's clocks show the same. Of a time that they show twice it is the one at
// the zone's present offset, or else the first. A time that they skip is moved on by the length of the gap.
func (m Moment) Placed(zone Zone) Moment {
	m.Form, m.Zone = m.Form|HasZone, zone
	if zone.Name == "" {
		return m
	}
	wall := m.wallSeconds()
	before := zone.At(wall - SecondsPerDay)
	for _, m.Zone = range [...]Zone{zone, before, zone.At(wall + SecondsPerDay)} {
		if m.Zone.At(wall-int64(m.Zone.Offset)) == m.Zone {
			return m
		}
	}
	m.Zone = before
	return m.In(zone)
}

// calendar returns the date, for package time to take apart.
func (m Moment) calendar() time.Time { return time.Unix(m.Days*SecondsPerDay, 0).UTC() }

// dayNumber returns the days since 1970. A month or a day past its range carries over.
func dayNumber(year, month, day int64) int64 {
	return time.Date(int(year), time.Month(month), int(day), 0, 0, 0, 0, time.UTC).Unix() / SecondsPerDay
}

// clampedDay is dayNumber, but gives a month's last day for any that it lacks.
func clampedDay(year, month, day int64) int64 {
	return min(dayNumber(year, month, day), dayNumber(year, month+1, 0))
}

func (m Moment) date() (year, month, day int64) {
	y, mo, d := m.calendar().Date()
	return int64(y), int64(mo), int64(d)
}

// weekday counts from Monday, which is 1.
func weekday(days int64) int64 {
	_, sinceMonday := FloorDivide(days+3, 7)
	return sinceMonday + 1
}

func mondayOf(days int64) int64 { return days - weekday(days) + 1 }

// firstMonday returns the start of a year's first week, which is the one that has 4 January.
func firstMonday(weekYear int64) int64 { return mondayOf(dayNumber(weekYear, 1, 4)) }
