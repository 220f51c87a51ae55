package jsonvalue

import (
	"encoding/binary"
	"strconv"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
)

// numberRoom is the bytes that plainNumber may look at.
const numberRoom = 40

// plainNumber reads a number that has no sign or exponent, and so few digits that an integer or a float holds them all. It
// returns those, the bytes that it takes or 0 if it is not such a number, and its decimal places. It has no loop, whose end
// the processor would seldom foresee.
func plainNumber(text *[numberRoom]byte) (n uint64, length, decimals int) {
	const floatDigits = 15
	word, digits := format.LeadingDigits(binary.LittleEndian.Uint64(text[:]))
	if n = format.ValueOfDigits(word); digits == 8 {
		word, more := format.LeadingDigits(binary.LittleEndian.Uint64(text[8:]))
		n, digits = n*format.PowersOfTen[more]+format.ValueOfDigits(word), digits+more
	}
	if length = digits; digits == 0 || text[0] == '0' && digits > 1 {
		return 0, 0, 0
	} else if text[length] == '.' {
		for more := 8; more == 8 && decimals < floatDigits; decimals += more {
			word, more = format.LeadingDigits(binary.LittleEndian.Uint64(text[length+1+decimals:]))
			n = n*format.PowersOfTen[more] + format.ValueOfDigits(word)
		}
		if length += 1 + decimals; decimals == 0 || digits+decimals > floatDigits {
			return 0, 0, 0
		}
	}
	if c := text[length]; c|0x20 == 'e' || c-'0' <= 9 {
		return 0, 0, 0
	}
	return n, length, decimals
}

// quotient is correctly rounded, since both its parts are exact.
func quotient(n uint64, decimals int, negative bool) float64 {
	x := float64(int64(n)) / float64(int64(format.PowersOfTen[decimals]))
	if negative {
		return -x
	}
	return x
}

func pastDigits(text []byte, at int) int {
	for at < len(text) && text[at]-'0' <= 9 {
		at++
	}
	return at
}

func (d *Decoder) number(kind value.Kind) value.Value {
	var padded [numberRoom]byte
	room, first := &padded, d.at
	negative := d.text[first] == '-'
	if negative {
		first++
	}
	if len(d.onward)-first >= numberRoom {
		room = (*[numberRoom]byte)(d.onward[first:])
	} else {
		copy(room[:], d.text[first:])
	}
	n, length, decimals := plainNumber(room)
	if length == 0 || first+length > len(d.text) || kind == value.Decimal || kind == value.Float32 {
		return d.anyNumber(kind)
	}
	switch d.at = first + length; {
	case decimals > 0 || kind == value.Float:
		return value.OfFloat(quotient(n, decimals, negative))
	case negative:
		return value.OfInt(-int64(n))
	}
	return value.OfInt(int64(n))
}

func (d *Decoder) anyNumber(kind value.Kind) value.Value {
	text, start, first := d.text, d.at, d.at
	if text[first] == '-' {
		first++
	}
	end := pastDigits(text, first)
	if end == first || text[first] == '0' && end > first+1 {
		return d.word()
	}
	if point := end; end < len(text) && text[end] == '.' {
		if end = pastDigits(text, end+1); end == point+1 {
			d.expected("a number")
		}
	}
	if d.at = end; end < len(text) && text[end]|0x20 == 'e' {
		if end++; end < len(text) && (text[end] == '+' || text[end] == '-') {
			end++
		}
		if d.at = pastDigits(text, end); d.at == end {
			d.expected("an exponent")
		}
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
