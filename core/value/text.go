package value

import (
	"encoding/hex"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

// String returns the value as text. A string is itself, without quotes.
func (v Value) String() string {
	if v.kind == String {
		return v.Text()
	}
	return string(v.appendText(nil))
}

// Quoted returns the value for a message: strings in quotes, and long values cut.
func (v Value) Quoted() string {
	const longest = 80
	text := v.String()
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	if v.kind == String {
		return strconv.Quote(text)
	}
	return text
}

func (v Value) appendText(dst []byte) []byte {
	switch v.kind {
	case Bool:
		return strconv.AppendBool(dst, v.word != 0)
	case Int:
		return strconv.AppendInt(dst, v.word, 10)
	case Float, Float32:
		return AppendFloat(dst, v)
	case Date:
		return v.Time().AppendFormat(dst, time.DateOnly)
	case DateTime:
		return v.Time().AppendFormat(dst, "2006-01-02T15:04:05.999999")
	case Zoned:
		return v.Time().AppendFormat(dst, time.RFC3339Nano)
	case Link, Record:
		return v.RID().Append(dst)
	case String:
		return append(dst, v.Text()...)
	case Bytes:
		return hex.AppendEncode(dst, []byte(v.Text()))
	case Decimal:
		return append(dst, v.Decimal().StringFixed(max(0, -v.Decimal().Exponent()))...)
	case List, Path:
		dst = append(dst, '[')
		for i, item := range v.Elements() {
			dst = item.appendText(appendSeparator(dst, i))
		}
		return append(dst, ']')
	case Map:
		dst = append(dst, '{')
		for i, entry := range v.Map() {
			dst = append(append(appendSeparator(dst, i), entry.Key...), ": "...)
			dst = entry.Value.appendText(dst)
		}
		return append(dst, '}')
	}
	return append(dst, "null"...)
}

func appendSeparator(dst []byte, i int) []byte {
	if i == 0 {
		return dst
	}
	return append(dst, ", "...)
}

// AppendFloat appends the shortest text that reads back as the same float, and never as an integer.
func AppendFloat(dst []byte, v Value) []byte {
	f, bits := v.Float(), 64
	if v.kind == Float32 {
		bits = 32
	}
	switch size := math.Abs(f); {
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case size >= 1e16 || size < 1e-6 && size != 0:
		return strconv.AppendFloat(dst, f, 'e', -1, bits)
	case f == math.Trunc(f):
		return strconv.AppendFloat(dst, f, 'f', 1, bits)
	}
	return strconv.AppendFloat(dst, f, 'f', -1, bits)
}

// ParseNumber reads a decimal integer, or else a float, in plain or scientific notation.
func ParseNumber(text string) (Value, bool) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return OfInt(n), true
	}
	if strings.ContainsAny(text, "xX_") { // strconv also reads Go's own spellings
		return Nil, false
	}
	f, err := strconv.ParseFloat(text, 64)
	return OfFloat(f), err == nil
}

// ParseDecimal reads a decimal. The exponent is bounded, since arithmetic writes every digit out.
func ParseDecimal(text string) (Value, bool) {
	const maxDigits = 10_000
	if len(text) > 2*maxDigits {
		return Nil, false
	}
	d, err := decimal.NewFromString(text)
	if err != nil || d.Exponent() > maxDigits || d.Exponent() < -maxDigits {
		return Nil, false
	}
	return OfDecimal(d), true
}

// ParseTime reads an ISO 8601 date or datetime, with "T" or a space before the time. An offset makes it Zoned.
func ParseTime(text string) (Value, bool) {
	const dateLength = len(time.DateOnly)
	if len(text) <= dateLength {
		t, err := time.Parse(time.DateOnly, text)
		return OfWord(Date, t.UnixMicro()/microsPerDay), err == nil
	}
	if text[dateLength] == ' ' {
		text = text[:dateLength] + "T" + text[dateLength+1:]
	}
	for _, layout := range [...]string{"2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if t, err := time.Parse(layout, text); err == nil {
			return OfWord(DateTime, t.UnixMicro()), true
		}
		for _, zone := range [...]string{"Z07:00", "Z0700", "Z07"} {
			if t, err := time.ParseInLocation(layout+zone, text, time.UTC); err == nil {
				_, offset := t.Zone()
				return OfZoned(t.UnixMicro(), int32(offset)), true
			}
		}
	}
	return Nil, false
}
