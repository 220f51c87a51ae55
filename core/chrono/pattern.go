package chrono

import (
	"strings"
	"time"
)

// Pattern writes and reads moments as a pattern of Java's says, such as "dd MMM yyyy HH:mm". Names are English.
type Pattern struct {
	text  string
	parts []patternPart
	// hasEra says that years count from 1 in both directions.
	hasEra bool
}

// patternPart is a run of one letter, or else literal text.
type patternPart struct {
	letter  byte
	width   int
	literal string
}

// letterFields has the letters that stand for a field.
var letterFields = map[byte]Field{
	'y': Year, 'u': Year, 'Y': WeekYear, 'Q': Quarter, 'M': Month, 'L': Month, 'w': Week, 'd': Day, 'D': OrdinalDay,
	'E': DayOfWeek, 'e': DayOfWeek, 'a': Hour, 'H': Hour, 'k': Hour, 'h': Hour, 'K': Hour,
	'm': Minute, 's': Second, 'S': Nanosecond, 'n': Nanosecond,
}

const (
	zoneLetters    = "XxZzV"
	widestPart     = 9
	longestPattern = 1000
	// pivotYear is the first that two digits stand for.
	pivotYear = 1969
)

// NewPattern compiles a pattern. Letters that stand for themselves are in single quotes.
func NewPattern(text string) (*Pattern, error) {
	p, quoted := &Pattern{text, make([]patternPart, 0, min(len(text), longestPattern)), false}, false
	if len(text) > longestPattern {
		return nil, invalid("a date pattern can have at most %d characters", longestPattern)
	}
	for rest := text; rest != ""; {
		c, width := rest[0], 1
		switch {
		case strings.HasPrefix(rest, "''"):
			p.parts, width = append(p.parts, patternPart{literal: "'"}), 2
		case c == '\'':
			quoted = !quoted
		case quoted || (c|0x20)-'a' >= 26:
			p.parts = append(p.parts, patternPart{literal: rest[:1]})
		default:
			width = len(rest) - len(strings.TrimLeft(rest, rest[:1]))
			if _, known := letterFields[c]; !known && c != 'G' && !strings.Contains(zoneLetters, rest[:1]) || width > widestPart {
				return nil, invalid("a date pattern cannot contain %.20s; it is made of yyyy, MM, dd, HH, mm, ss and the like, "+
					"with other letters in single quotes", rest[:width])
			}
			p.parts, p.hasEra = append(p.parts, patternPart{letter: c, width: width}), p.hasEra || c == 'G'
		}
		rest = rest[width:]
	}
	if quoted {
		return nil, invalid("the date pattern %.80q has a quote that is not closed", text)
	}
	return p, nil
}

func (p patternPart) isName() bool {
	return p.letter == 'E' || p.width >= 3 && (p.letter == 'M' || p.letter == 'L' || p.letter == 'e')
}

func (p patternPart) isNumber() bool {
	_, isField := letterFields[p.letter]
	return isField && !p.isName() && p.letter != 'a'
}

func (p patternPart) isShortYear() bool {
	return p.width == 2 && (p.letter == 'y' || p.letter == 'u' || p.letter == 'Y')
}

func nameOf(f Field, n int64) string {
	if f == Month {
		return time.Month(n).String()
	}
	return time.Weekday(n % 7).String()
}

// Format writes a moment. The parts that it lacks are those of 1970-01-01T00:00Z.
func (p *Pattern) Format(m Moment) string {
	var text []byte
	for _, part := range p.parts {
		switch f, isField := letterFields[part.letter]; {
		case part.letter == 'G' && m.Get(Year) > 0:
			text = append(text, "AD"...)
		case part.letter == 'G':
			text = append(text, "BC"...)
		case part.letter == 'y' && p.hasEra:
			text = part.appendField(text, f, max(m.Get(f), 1-m.Get(f)))
		case isField:
			text = part.appendField(text, f, m.Get(f))
		case part.letter != 0:
			text = part.appendZone(text, m)
		}
		text = append(text, part.literal...)
	}
	return string(text)
}

func (p patternPart) appendField(dst []byte, f Field, n int64) []byte {
	switch {
	case p.isName() && p.width == 4:
		return append(dst, nameOf(f, n)...)
	case p.isName() && p.width == 5:
		return append(dst, nameOf(f, n)[0])
	case p.isName():
		return append(dst, nameOf(f, n)[:3]...)
	case p.letter == 'Q' && p.width == 3:
		return appendPadded(append(dst, 'Q'), n, 1)
	case p.isShortYear():
		_, n = FloorDivide(n, 100)
	case p.letter == 'a':
		return append(dst, "AP"[n/12], 'M')
	case p.letter == 'S':
		return appendPadded(dst, n, 9)[:len(dst)+p.width]
	case p.letter == 'h':
		n = (n+11)%12 + 1
	case p.letter == 'K':
		n %= 12
	case p.letter == 'k':
		n = (n+23)%24 + 1
	}
	return appendPadded(dst, n, p.width)
}

func (p patternPart) appendZone(dst []byte, m Moment) []byte {
	switch offset := m.Zone.Offset; {
	case p.letter == 'z' && p.width < 4 && m.Zone.Name != "":
		if location, err := locationOf(m.Zone.Name); err == nil {
			seconds, _ := m.Instant()
			return time.Unix(seconds, 0).In(location).AppendFormat(dst, "MST")
		}
	case p.letter == 'z' && m.Zone == Zone{}:
		return append(dst, "UTC"...)
	case p.letter == 'z' || p.letter == 'V':
	case offset == 0 && (p.letter == 'X' || p.letter == 'Z' && p.width == 5):
		return append(dst, 'Z')
	case p.width == 5 || p.width == 3 && p.letter != 'Z':
		return appendSigned(dst, offset, ":")
	case p.width == 1 && p.letter != 'Z' && offset%3600 == 0:
		return appendSigned(dst, offset, "")[:len(dst)+len("+00")]
	default:
		return appendSigned(dst, offset, "")
	}
	return append(dst, m.Zone.String()...)
}

// patternScanner also holds what only a pattern can say.
type patternScanner struct {
	scanner
	halfDay, afternoon, beforeEra bool
}

// Parse reads a moment, which has the parts that the pattern has. A number may be shorter than its pattern unless
// another follows at once, but a year of four digits may not. Seconds may have a fraction.
func (p *Pattern) Parse(text string) (Moment, error) {
	s := patternScanner{scanner: scanner{rest: text}}
	for i, part := range p.parts {
		var next patternPart
		if i+1 < len(p.parts) {
			next = p.parts[i+1]
		}
		s.part(part, next)
	}
	if !s.done() {
		return Moment{}, invalid("%.80q does not fit the pattern %.80q", text, p.text)
	}
	m, err := s.settled()
	if err != nil {
		return m, invalid("%.80q does not fit the pattern %.80q: %v", text, p.text, err)
	}
	return m, nil
}

func (s *patternScanner) part(p, next patternPart) {
	f, isField := letterFields[p.letter]
	switch {
	case p.letter == 0:
		s.require(s.accept(p.literal))
	case p.letter == 'G':
		s.beforeEra = s.acceptFolded("BC")
		s.require(s.beforeEra || s.acceptFolded("AD"))
	case !isField:
		s.zonePart(p)
	case p.isName():
		s.name(f)
	case p.letter == 'a':
		s.afternoon = s.acceptFolded("PM")
		s.require(s.afternoon || s.acceptFolded("AM"))
	case p.isShortYear():
		s.fields.Set(f, pivotYear+(s.number(2, 2)+100-pivotYear%100)%100)
	case p.letter == 'S' && next.isNumber():
		s.fraction(p.width, p.width)
	case p.letter == 'S':
		s.fraction(1, widestPart)
	case next.isNumber():
		s.field(f, p.width, p.width)
	case f == Year || f == WeekYear:
		s.field(f, p.width, max(p.width, 4))
	default:
		s.field(f, 1, widestPart)
	}
	switch hour := &s.fields.values[Hour]; {
	case p.letter == 'h' || p.letter == 'K':
		s.require(*hour <= 12)
		s.halfDay = true
	case p.letter == 'k' && *hour == 24:
		*hour = 0
	case p.letter == 's' && next.literal != "." && s.accept("."):
		s.fraction(1, widestPart)
	}
}

func (s *patternScanner) name(f Field) {
	for n := int64(1); n <= fieldTable[f].most; n++ {
		if name := nameOf(f, n); s.acceptFolded(name) || s.acceptFolded(name[:3]) {
			s.fields.Set(f, n)
			return
		}
	}
	s.failed = true
}

func (s *patternScanner) zonePart(p patternPart) {
	if p.letter != 'z' && p.letter != 'V' {
		s.zone.Offset, s.hasOffset = s.offset()
		s.require(s.hasOffset)
		return
	}
	end := strings.IndexAny(s.rest, " ,])")
	if end < 0 {
		end = len(s.rest)
	}
	s.zone.Name, s.rest = s.rest[:end], s.rest[end:]
	s.require(end > 0)
}

// settled returns the moment. Where a day is given both by its month and in another way, the two must agree.
func (s *patternScanner) settled() (Moment, error) {
	fs := &s.fields
	if s.beforeEra {
		fs.values[Year] = 1 - fs.values[Year]
	}
	if s.halfDay && fs.values[Hour] == 12 {
		fs.values[Hour] = 0
	}
	if s.afternoon && fs.values[Hour] < 12 {
		fs.values[Hour] += 12
	}
	if fs.Has(WeekYear) && !fs.Has(Week) && !fs.Has(Year) { // YYYY is a common slip for yyyy
		fs.Set(Year, fs.values[WeekYear])
		fs.given &^= 1 << WeekYear
	}
	all := *fs
	if fs.Has(Day) {
		fs.given &^= byWeek | byQuarter | byOrdinal
	}
	m, err := s.moment()
	for f := Week; f < Hour && err == nil; f++ {
		if all.Has(f) && !fs.Has(f) && all.values[f] != m.Get(f) {
			err = invalid("the %s of %s is %d", f, m.As(Date), m.Get(f))
		}
	}
	return m, err
}
