package jsonvalue

import (
	"encoding/binary"
	"strconv"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
)

// digits adds the digits at a position to n, and returns where they end.
func digits(text []byte, at int, n uint64) (int, uint64) {
	for ; at < len(text) && text[at]-'0' <= 9; at++ {
		n = n*10 + uint64(text[at]-'0')
	}
	return at, n
}

func (d *Decoder) number(kind value.Kind) value.Value {
	const intDigits, floatDigits = 18, 15 // how many each type always holds
	text, start, sign := d.text, d.at, int64(1)
	first := start
	if text[first] == '-' {
		first, sign = first+1, -1
	}
	point, n := first, uint64(0)
	if first+16 <= len(d.onward) { // without a loop, whose end the processor would seldom foresee
		word, count := format.LeadingDigits(binary.LittleEndian.Uint64(d.onward[first:]))
		if n = format.ValueOfDigits(word); count == 8 {
			word, more := format.LeadingDigits(binary.LittleEndian.Uint64(d.onward[first+8:]))
			n, count = n*format.PowersOfTen[more]+format.ValueOfDigits(word), count+more
		}
		if point += count; point > len(text) {
			point, n = first, 0
		}
	}
	point, n = digits(text, point, n)
	if point == first || text[first] == '0' && point > first+1 {
		return d.word()
	}
	end := point
	if end < len(text) && text[end] == '.' {
		if end, n = digits(text, end+1, n); end == point+1 {
			d.expected("a number")
		}
	}
	switch d.at = end; {
	case end < len(text) && text[end]|0x20 == 'e':
		if end++; end < len(text) && (text[end] == '+' || text[end] == '-') {
			end++
		}
		if d.at, _ = digits(text, end, 0); d.at == end {
			d.expected("an exponent")
		}
	case kind == value.Decimal || kind.IsFloat():
	case end == point && end-first <= intDigits:
		return value.OfInt(sign * int64(n))
	case end > point && end-first-1 <= floatDigits: // both are exact, so their quotient is correctly rounded
		return value.OfFloat(float64(sign) * float64(int64(n)) / float64(int64(format.PowersOfTen[end-point-1])))
	}
	return number(format.Borrow(text[start:d.at]), kind)
}

// number falls back to a decimal for what an integer or a float would not hold.
func number(text string, kind value.Kind) value.Value {
	switch {
	case kind == value.Decimal:
	case kind == value.Float32:
		if f, err := strconv.ParseFloat(text, 32); err == nil {
			return value.OfFloat(f).RoundedFor(value.Float32)
		}
	case kind != value.Float && isWhole(text):
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return value.OfInt(n)
		}
	case kind == value.Float || !isLong(text):
		if f, err := strconv.ParseFloat(text, 64); err == nil {
			return value.OfFloat(f)
		}
	}
	v, ok := value.ParseDecimal(text)
	if !ok {
		fault.Raise(fault.Validation, "the number %s is too large", value.OfString(text).Quoted())
	}
	return v
}

func isWhole(text string) bool {
	for i := range len(text) {
		if text[i] == '.' || text[i] > '9' {
			return false
		}
	}
	return true
}

// isLong reports whether a number has more digits than a printed float64 has.
func isLong(text string) bool {
	const printedDigits = 17
	if len(text) <= printedDigits {
		return false
	}
	if exponent := strings.IndexAny(text, "eE"); exponent >= 0 {
		text = text[:exponent]
	}
	text = strings.Trim(text, "-0.")
	return len(text)-strings.Count(text, ".") > printedDigits
}
