package chrono

import (
	"strings"

	"arcadedb/core/fault"
)

// Field is a number that a moment is read or built by.
type Field uint8

// The fields. The three fractions each count from the start of the second, unless a larger one is given too.
const (
	Year Field = iota
	Month
	Day
	Week
	DayOfWeek
	Quarter
	DayOfQuarter
	OrdinalDay
	WeekYear
	Hour
	Minute
	Second
	Millisecond
	Microsecond
	Nanosecond
	fieldCount
)

var fieldTable = [fieldCount]struct {
	name        string
	least, most int64
}{
	{"year", -lastYear, lastYear}, {"month", 1, 12}, {"day", 1, 31}, {"week", 1, 53}, {"dayOfWeek", 1, 7},
	{"quarter", 1, 4}, {"dayOfQuarter", 1, 92}, {"ordinalDay", 1, 366}, {"weekYear", -lastYear, lastYear},
	{"hour", 0, 23}, {"minute", 0, 59}, {"second", 0, 59},
	{"millisecond", 0, 999}, {"microsecond", 0, 999_999}, {"nanosecond", 0, 999_999_999},
}

// fieldNanos is the length of the fields of a time of day.
var fieldNanos = [fieldCount]int64{Hour: 3600e9, Minute: 60e9, Second: 1e9, Millisecond: 1e6, Microsecond: 1e3, Nanosecond: 1}

var fieldAliases = [...]struct {
	name  string
	field Field
}{{"weekDay", DayOfWeek}, {"quarterDay", DayOfQuarter}, {"dayOfYear", OrdinalDay}}

func (f Field) String() string { return fieldTable[f].name }

// FieldNamed returns the field of a name, in any case.
func FieldNamed(name string) (Field, bool) {
	for f := range fieldCount {
		if known := fieldTable[f].name; len(known) == len(name) && strings.EqualFold(known, name) {
			return f, true
		}
	}
	for _, alias := range fieldAliases {
		if strings.EqualFold(alias.name, name) {
			return alias.field, true
		}
	}
	return 0, false
}

// FieldNames lists the fields that a form has.
func FieldNames(form Form) (names []string) {
	for f := range fieldCount {
		if form.Has(f.Part()) {
			names = append(names, f.String())
		}
	}
	return names
}

// Part returns HasDate or HasTime.
func (f Field) Part() Form {
	if f < Hour {
		return HasDate
	}
	return HasTime
}

// Get returns a field.
func (m Moment) Get(f Field) int64 {
	switch {
	case f.Part() == HasTime:
		return m.Nanos / fieldNanos[f] % (fieldTable[f].most + 1)
	case f == DayOfWeek:
		return weekday(m.Days)
	case f == Week:
		_, week := m.calendar().ISOWeek()
		return int64(week)
	case f == WeekYear:
		year, _ := m.calendar().ISOWeek()
		return int64(year)
	}
	year, month, day := m.date()
	switch f {
	case Year:
		return year
	case Month:
		return month
	case Quarter:
		return (month + 2) / 3
	case DayOfQuarter:
		return m.Days - dayNumber(year, month-(month-1)%3, 0)
	case OrdinalDay:
		return m.Days - dayNumber(year, 1, 0)
	}
	return day
}

// Fields holds some of a moment's fields. The zero Fields has none.
type Fields struct {
	values [fieldCount]int64
	given  uint16
}

const (
	byMonth   = 1<<Month | 1<<Day
	byWeek    = 1<<Week | 1<<DayOfWeek | 1<<WeekYear
	byQuarter = 1<<Quarter | 1<<DayOfQuarter
	byOrdinal = 1 << OrdinalDay
	ofDate    = 1<<Hour - 1
	fractions = 1<<Millisecond | 1<<Microsecond | 1<<Nanosecond
)

// Set gives a field its value.
func (fs *Fields) Set(f Field, n int64) { fs.values[f], fs.given = n, fs.given|1<<f }

// Has reports whether a field has been set.
func (fs *Fields) Has(f Field) bool { return fs.given&(1<<f) != 0 }

// Form returns the parts of which some field has been set.
func (fs *Fields) Form() (form Form) {
	if fs.given&ofDate != 0 {
		form |= HasDate
	}
	if fs.given&^ofDate != 0 {
		form |= HasTime
	}
	return form
}

func invalid(format string, args ...any) error { return fault.New(fault.Query, format, args...) }

// Apply returns a moment with the fields changed, in the form that has all their parts and its own. In a part that
// it lacked, fields may be left out from the smallest up. The zone is copied: Placed settles its offset anew.
func (fs *Fields) Apply(m Moment) (_ Moment, err error) {
	for f := range fieldCount {
		if info, n := &fieldTable[f], fs.values[f]; fs.Has(f) && (n < info.least || n > info.most) {
			return m, invalid("%s must be from %d to %d, but is %d", f, info.least, info.most, n)
		}
	}
	if err = fs.checkGaps(m.Form); err == nil && fs.Form().Has(HasDate) {
		m.Days, err = fs.days(m)
	}
	if err == nil && fs.Form().Has(HasTime) {
		m.Nanos, err = fs.nanos(m)
	}
	if m.Form |= fs.Form(); err == nil && !m.IsValid() {
		err = invalid("the date is outside the years -%d to %[1]d", lastYear)
	}
	return m, err
}

var largerFields = [...][2]Field{{Month, Year}, {Day, Month}, {Week, Year}, {DayOfWeek, Week}, {Quarter, Year},
	{DayOfQuarter, Quarter}, {OrdinalDay, Year}, {Minute, Hour}, {Second, Minute},
	{Millisecond, Second}, {Microsecond, Second}, {Nanosecond, Second}}

func (fs *Fields) checkGaps(known Form) error {
	for _, pair := range largerFields {
		if f, larger := pair[0], pair[1]; fs.Has(f) && !fs.Has(larger) && !known.Has(f.Part()) && (f != Week || !fs.Has(WeekYear)) {
			return invalid("%s cannot be given without %s", f, larger)
		}
	}
	return nil
}

// or returns a field as it is set, or else as a moment has it, or else its least value.
func (fs *Fields) or(m Moment, f Field) int64 {
	if fs.Has(f) {
		return fs.values[f]
	} else if m.Form.Has(f.Part()) {
		return m.Get(f)
	}
	return fieldTable[f].least
}

func (fs *Fields) days(m Moment) (int64, error) {
	year, month := fs.or(m, Year), fs.or(m, Month)
	var counted Field // within the period from first to before end, in steps of some days
	var first, end, step int64
	switch given := fs.given & ofDate &^ (1 << Year); {
	case given&^byMonth == 0:
		counted, first, end, step = Day, dayNumber(year, month, 1), dayNumber(year, month+1, 1), 1
	case given&^byWeek == 0:
		if fs.Has(WeekYear) || !fs.Has(Year) {
			year = fs.or(m, WeekYear)
		}
		counted, first, end, step = Week, firstMonday(year)+fs.or(m, DayOfWeek)-1, firstMonday(year+1), 7
	case given&^byQuarter == 0:
		start := 3*fs.or(m, Quarter) - 2
		if !fs.Has(DayOfQuarter) {
			return clampedDay(year, start+(month-1)%3, fs.or(m, Day)), nil
		}
		counted, first, end, step = DayOfQuarter, dayNumber(year, start, 1), dayNumber(year, start+3, 1), 1
	case given == byOrdinal:
		counted, first, end, step = OrdinalDay, dayNumber(year, 1, 1), dayNumber(year+1, 1, 1), 1
	default:
		return 0, invalid("a date is given by one of month and day, week and dayOfWeek, quarter and dayOfQuarter, or ordinalDay")
	}
	n, most := fs.or(m, counted), (end-first+step-1)/step
	if n > most && fs.Has(counted) {
		return 0, invalid("%s must be from 1 to %d there, but is %d", counted, most, n)
	}
	return first + (min(n, most)-1)*step, nil
}

func (fs *Fields) nanos(m Moment) (nanos int64, _ error) {
	for f := Hour; f <= Second; f++ {
		nanos += fs.or(m, f) * fieldNanos[f]
	}
	if fs.given&fractions == 0 {
		return nanos + m.Get(Nanosecond), nil
	}
	room := fieldNanos[Second]
	for f := Millisecond; f <= Nanosecond; f++ {
		if most := room/fieldNanos[f] - 1; fs.values[f] > most {
			return 0, invalid("%s must be from 0 to %d beside a larger fraction, but is %d", f, most, fs.values[f])
		} else if fs.Has(f) {
			nanos, room = nanos+fs.values[f]*fieldNanos[f], fieldNanos[f]
		}
	}
	return nanos, nil
}

var yearsIn = map[string]int64{"millennium": 1000, "century": 100, "decade": 10}

// Truncated returns the start of the unit that a moment is in, and the part that the unit belongs to; a day belongs
// to neither. It sets those fields that keep what is left of the second beside any smaller fraction among them.
func (m Moment) Truncated(unit string, fs *Fields) (Moment, Form, error) {
	f, isField := FieldNamed(unit)
	if isField && f >= Hour && f < Nanosecond {
		m.Nanos -= m.Nanos % fieldNanos[f]
		if f >= Millisecond && fs.given&fractions != 0 && !fs.Has(Millisecond) && !fs.Has(f) {
			fs.Set(f, m.Get(f))
		}
		return m, HasTime, nil
	}
	m.Nanos = 0
	switch years := yearsIn[strings.ToLower(unit)]; {
	case years != 0:
		whole, _ := FloorDivide(m.Get(Year), years)
		m.Days = dayNumber(whole*years, 1, 1)
	case isField && f == Year:
		m.Days -= m.Get(OrdinalDay) - 1
	case f == WeekYear:
		m.Days = firstMonday(m.Get(WeekYear))
	case f == Quarter:
		m.Days -= m.Get(DayOfQuarter) - 1
	case f == Month:
		m.Days -= m.Get(Day) - 1
	case f == Week:
		m.Days = mondayOf(m.Days)
	case f == Day:
		return m, 0, nil
	default:
		return m, 0, invalid("%.40q is no unit to truncate to; use millennium, century, decade, year, weekYear, quarter, "+
			"month, week, day, hour, minute, second, millisecond or microsecond", unit)
	}
	return m, HasDate, nil
}
