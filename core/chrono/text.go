package chrono

import (
	"bytes"
	"strconv"
)

// appendPadded appends a number with zeros before it up to a width, which does not count its sign.
func appendPadded(dst []byte, n int64, width int) []byte {
	if n < 0 {
		dst, n = append(dst, '-'), -n
	}
	for rest := n / 10; width > 1; width, rest = width-1, rest/10 {
		if rest == 0 {
			dst = append(dst, '0')
		}
	}
	return strconv.AppendInt(dst, n, 10)
}

func appendFraction(dst []byte, nanos int64) []byte {
	if nanos == 0 {
		return dst
	}
	return bytes.TrimRight(appendPadded(append(dst, '.'), nanos, 9), "0")
}

func appendOffset(dst []byte, offset int32) []byte {
	if offset == 0 {
		return append(dst, 'Z')
	}
	return appendSigned(dst, offset, ":")
}

func appendSigned(dst []byte, offset int32, separator string) []byte {
	sign, seconds := byte('+'), int64(offset)
	if offset < 0 {
		sign, seconds = '-', -seconds
	}
	dst = appendPadded(append(appendPadded(append(dst, sign), seconds/3600, 2), separator...), seconds/60%60, 2)
	if seconds%60 != 0 {
		dst = appendPadded(append(dst, separator...), seconds%60, 2)
	}
	return dst
}

// Append appends the moment in ISO 8601, with the name of its zone in brackets.
func (m Moment) Append(dst []byte) []byte {
	if m.Form.Has(HasDate) {
		year, month, day := m.date()
		if year > 9999 {
			dst = append(dst, '+')
		}
		dst = appendPadded(append(appendPadded(dst, year, 4), '-'), month, 2)
		if dst = appendPadded(append(dst, '-'), day, 2); m.Form.Has(HasTime) {
			dst = append(dst, 'T')
		}
	}
	if m.Form.Has(HasTime) {
		dst = appendPadded(append(appendPadded(dst, m.Get(Hour), 2), ':'), m.Get(Minute), 2)
		dst = appendFraction(appendPadded(append(dst, ':'), m.Get(Second), 2), m.Get(Nanosecond))
	}
	if m.Form.Has(HasZone) {
		dst = appendOffset(dst, m.Zone.Offset)
	}
	if m.Zone.Name != "" {
		dst = append(append(append(dst, '['), m.Zone.Name...), ']')
	}
	return dst
}

func (m Moment) String() string { return string(m.Append(nil)) }

// Append appends the duration in ISO 8601, where each part has its own sign.
func (d Duration) Append(dst []byte) []byte {
	if d == (Duration{}) {
		return append(dst, "PT0S"...)
	}
	part := func(n int64, letter byte) {
		if n != 0 {
			dst = append(strconv.AppendInt(dst, n, 10), letter)
		}
	}
	dst = append(dst, 'P')
	part(d.Months/12, 'Y')
	part(d.Months%12, 'M')
	part(d.Days, 'D')
	seconds, nanos := d.Seconds, d.Nanos
	if seconds == 0 && nanos == 0 {
		return dst
	} else if seconds < 0 && nanos > 0 {
		seconds, nanos = seconds+1, NanosPerSecond-nanos
	}
	dst = append(dst, 'T')
	part(seconds/3600, 'H')
	part(seconds/60%60, 'M')
	if seconds %= 60; seconds == 0 && nanos == 0 {
		return dst
	} else if d.Seconds < 0 {
		dst, seconds = append(dst, '-'), -seconds
	}
	return append(appendFraction(strconv.AppendInt(dst, seconds, 10), nanos), 'S')
}

func (d Duration) String() string { return string(d.Append(nil)) }
