package chrono

import (
	"math/big"
	"strconv"
	"strings"
)

// scanner reads text into fields. Once it has failed, what it reads means nothing.
type scanner struct {
	rest   string
	failed bool
	fields Fields

	hasOffset bool
	zone      Zone
}

func (s *scanner) done() bool { return !s.failed && s.rest == "" }

func (s *scanner) accept(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

func (s *scanner) acceptFolded(prefix string) bool {
	found := len(s.rest) >= len(prefix) && strings.EqualFold(s.rest[:len(prefix)], prefix)
	if found {
		s.rest = s.rest[len(prefix):]
	}
	return found
}

func (s *scanner) require(condition bool) { s.failed = s.failed || !condition }

// digits counts those that come next.
func (s *scanner) digits() (n int) {
	for n < len(s.rest) && s.rest[n]-'0' <= 9 {
		n++
	}
	return n
}

// number reads as many digits as there are, within bounds.
func (s *scanner) number(least, most int) (n int64) {
	width := min(s.digits(), most)
	s.require(width >= least)
	for _, digit := range []byte(s.rest[:width]) {
		n = 10*n + int64(digit-'0')
	}
	s.rest = s.rest[width:]
	return n
}

func (s *scanner) field(f Field, least, most int) { s.fields.Set(f, s.number(least, most)) }

// sign returns 0 if there is none.
func (s *scanner) sign() int64 {
	if s.accept("-") {
		return -1
	} else if s.accept("+") {
		return 1
	}
	return 0
}

// optional reads a field if one follows: in full width, or after a separator in any.
func (s *scanner) optional(f Field, separator string, width int) bool {
	if s.accept(separator) {
		s.field(f, 1, width)
	} else if s.digits() > 0 {
		s.field(f, width, width)
	}
	return s.fields.Has(f)
}

func (s *scanner) date() {
	if sign := s.sign(); sign != 0 {
		s.fields.Set(Year, sign*s.number(1, 9))
	} else {
		s.field(Year, 4, 4)
	}
	switch dash := s.accept("-"); {
	case s.accept("W"):
		s.field(Week, 1, 2)
		s.optional(DayOfWeek, "-", 1)
	case s.accept("Q"):
		s.field(Quarter, 1, 1)
		s.optional(DayOfQuarter, "-", 2)
	case s.digits() == 3:
		s.field(OrdinalDay, 3, 3)
	case dash:
		s.require(s.digits() <= 2)
		s.field(Month, 1, 2)
		s.optional(Day, "-", 2)
	case s.digits() > 0:
		s.field(Month, 2, 2)
		s.optional(Day, "-", 2)
	}
}

func (s *scanner) time() {
	s.field(Hour, 1, 2)
	if s.optional(Minute, ":", 2) && s.optional(Second, ":", 2) && (s.accept(".") || s.accept(",")) {
		s.fraction(1, 9)
	}
	s.zone.Offset, s.hasOffset = s.offset()
	if s.accept("[") {
		var closed bool
		s.zone.Name, s.rest, closed = strings.Cut(s.rest, "]")
		s.require(closed && s.zone.Name != "")
	}
}

func (s *scanner) fraction(least, most int) {
	before := len(s.rest)
	nanos := s.number(least, most)
	for width := before - len(s.rest); width < 9; width++ {
		nanos *= 10
	}
	if s.fields.Set(Nanosecond, nanos); least < most { // what is finer is dropped
		s.rest = s.rest[s.digits():]
	}
}

func (s *scanner) offset() (offset int32, found bool) {
	if s.acceptFolded("Z") {
		return 0, true
	}
	sign := s.sign()
	if sign == 0 {
		return 0, false
	}
	seconds := 3600 * s.number(1, 2)
	for _, unit := range [...]int64{60, 1} {
		if s.accept(":") || s.digits() > 0 {
			n := s.number(2, 2)
			s.require(n < 60)
			seconds += n * unit
		}
	}
	s.require(seconds <= greatestOffset)
	return int32(sign * seconds), true
}

// moment returns what was read, with the parts that it had.
func (s *scanner) moment() (Moment, error) {
	m, err := s.fields.Apply(Moment{})
	zone := s.zone
	if err != nil || zone.Name == "" && !s.hasOffset {
		return m, err
	} else if zone.Name != "" {
		if zone, err = ParseZone(zone.Name); err != nil {
			return m, err
		} else if zone.Name != "" && s.hasOffset {
			zone.Offset = s.zone.Offset
		}
	}
	if zone.Name != "" && !m.Form.Has(HasDate) && !s.hasOffset {
		return m, invalid("a time without a date needs an offset, since that of %s varies", zone)
	} else if !m.Form.Has(HasDate) {
		zone.Name = ""
	}
	if m = m.Placed(zone); s.hasOffset && m.Zone.Offset != s.zone.Offset {
		return m, invalid("%s is not at the offset %s then", zone, Zone{Offset: s.zone.Offset})
	}
	m.Form |= HasTime
	return m, nil
}

var examples = [...]string{Date: "2031-05-06", LocalTime: "07:08:09.5", Time: "07:08:09+02:00",
	LocalDateTime: "2031-05-06T07:08:09", DateTime: "2031-05-06T07:08:09+02:00"}

// Parse reads a moment in any notation of ISO 8601. It may lack the time or the zone of the form, but have no more.
func Parse(text string, form Form) (Moment, error) {
	s := scanner{rest: text}
	if !form.Has(HasDate) {
		s.accept("T")
		s.time()
	} else if s.date(); s.acceptFolded("T") || s.accept(" ") {
		s.time()
	}
	m, err := s.moment()
	if !s.done() || err == nil && !form.Has(m.Form) {
		return m, invalid("%.80q is not a %s; write one as %s", text, form, examples[form])
	} else if err != nil {
		return m, invalid("%.80q is not a %s: %v", text, form, err)
	}
	return m, nil
}

// ParseDuration reads a duration in ISO 8601: by units, as P1DT2.5H, or like a datetime, as P0000-00-01T02:30.
func ParseDuration(text string) (Duration, error) {
	const longest = 256
	s := scanner{rest: text}
	negative := s.sign() < 0
	s.require(s.acceptFolded("P") && s.rest != "" && len(text) <= longest)
	var a Amounts
	if !s.failed && text[len(text)-1]-'0' <= 9 {
		s.amountsAsFields(&a)
	} else if !s.failed {
		s.amounts(&a, "YMWD", Years, Months, Weeks, Days)
		if s.acceptFolded("T") {
			s.require(s.rest != "")
			s.amounts(&a, "HMS", Hours, Minutes, Seconds)
		}
	}
	if !s.done() {
		return Duration{}, invalid("%.80q is not a duration; write one as P1Y2M3DT4H5M6.5S", text)
	} else if negative {
		return a.Total().Negated(), nil
	}
	return a.Total(), nil
}

func (s *scanner) amounts(a *Amounts, letters string, units ...Unit) {
	for i, unit := range units {
		start := s.rest
		s.rest = strings.TrimLeft(s.rest, "+-0123456789.,")
		number := start[:len(start)-len(s.rest)]
		if !s.acceptFolded(letters[i : i+1]) {
			s.rest = start
		} else if n, err := strconv.ParseInt(number, 10, 64); err == nil {
			a.Add(unit, n)
		} else if n, ok := new(big.Rat).SetString(strings.Replace(number, ",", ".", 1)); ok {
			a.AddFraction(unit, n)
		} else {
			s.failed = true
		}
	}
}

func (s *scanner) amountsAsFields(a *Amounts) {
	if !strings.HasPrefix(s.rest, "T") {
		s.field(Year, 4, 4)
		s.require(s.optional(Month, "-", 2) && s.optional(Day, "-", 2))
	}
	if s.accept("T") {
		s.time()
	}
	s.require(!s.hasOffset)
	for f, unit := range [fieldCount]Unit{Year: Years, Month: Months, Day: Days, Hour: Hours, Minute: Minutes, Second: Seconds, Nanosecond: Nanoseconds} {
		s.require(s.fields.values[f] <= fieldTable[f].most)
		a.Add(unit, s.fields.values[f])
	}
}
