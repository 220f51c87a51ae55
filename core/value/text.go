package value

import (
	"encoding/hex"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"arcadedb/core/chrono"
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
	case Date, DateTime, Zoned, FineDateTime, FineZoned, LocalTime, ZonedTime:
		return v.Moment().Append(dst)
	case Duration:
		return v.Duration().Append(dst)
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

// ParseTime reads an ISO 8601 date or datetime, with "T" or a space before the time, to the microsecond. It must be
// spelled in full, to the day or the minute, so that no number or month is taken for one.
func ParseTime(text string) (Value, bool) {
	const dateLength = len("2006-01-02")
	if len(text) < dateLength || text[4] != '-' || text[5] > '9' || text[7] != '-' || text[9]-'0' > 9 ||
		len(text) > dateLength && !strings.Contains(text[:min(len(text), len("2006-01-02T15:"))], ":") {
		return Nil, false
	}
	if len(text) == dateLength { // imports are full of these two shapes, which package time reads twice as fast
		t, err := time.Parse(time.DateOnly, text)
		return OfWord(Date, t.Unix()/chrono.SecondsPerDay), err == nil
	} else if layout := time.DateTime; len(text) >= len(layout) && text[len(text)-1] != 'Z' {
		if text[dateLength] == 'T' {
			layout = "2006-01-02T15:04:05"
		}
		if t, err := time.Parse(layout, text); err == nil {
			return OfWord(DateTime, t.UnixMicro()), true
		}
	}
	m, err := chrono.Parse(text, chrono.DateTime)
	return OfCoarseMoment(m), err == nil
}
