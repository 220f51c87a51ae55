package main

import (
	"encoding/binary"
	"math"
	"unicode/utf8"

	"arcadedb/core/chrono"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/core/wire"
)

// decoder reads a request, in the encoding that arcadedb.h describes. Strings alias Data.
type decoder struct{ Data []byte }

func malformed() { fault.Raise(fault.Argument, "the request is malformed") }

func (d *decoder) take(n int) []byte {
	if uint(n) > uint(len(d.Data)) {
		malformed()
	}
	taken := d.Data[:n]
	d.Data = d.Data[n:]
	return taken
}

func (d *decoder) int32() int { return int(int32(binary.LittleEndian.Uint32(d.take(4)))) }

// count reads a number of items, each of which takes a byte or more.
func (d *decoder) count() int {
	n := d.int32()
	if uint(n) > uint(len(d.Data)) {
		malformed()
	}
	return n
}

func (d *decoder) sees(tag byte) bool { return len(d.Data) > 0 && d.Data[0] == tag }

// opening reads a tag and a length, which must be the given one unless that is -1.
func (d *decoder) opening(tag byte, length int) int {
	if d.take(1)[0] != tag {
		malformed()
	}
	n := d.count()
	if length >= 0 && n != length {
		malformed()
	}
	return n
}

func (d *decoder) tuple(length int) int { return d.opening('(', length) }

func (d *decoder) list(length int) int { return d.opening('[', length) }

// words reads up to most numbers, for as long as they have the tag, which is 'i' or 'g'.
func (d *decoder) words(tag byte, most int) []int64 {
	words, data := make([]int64, 0, most), d.Data
	for ; tag == 'i' && len(words) < most && len(data) >= 5 && data[0] == tag; data = data[5:] {
		words = append(words, int64(int32(binary.LittleEndian.Uint32(data[1:]))))
	}
	for ; tag == 'g' && len(words) < most && len(data) >= 9 && data[0] == tag; data = data[9:] {
		words = append(words, int64(binary.LittleEndian.Uint64(data[1:])))
	}
	d.Data = data
	return words
}

func (d *decoder) text() string { return textOf(d.value()) }

func (d *decoder) int() int64 { return intOf(d.value()) }

func textOf(v value.Value) string {
	if v.Kind() != value.String {
		fault.Raise(fault.Argument, "expected a string, but got the %s %s", v.Kind(), v.Quoted())
	}
	return v.Text()
}

func intOf(v value.Value) int64 {
	if v.Kind() != value.Int {
		malformed()
	}
	return v.Word()
}

func (d *decoder) value() value.Value { return d.nested(0) }

func (d *decoder) nested(depth int) value.Value {
	switch tag := d.take(1)[0]; tag {
	case 'N':
		return value.Nil
	case 'T', 'F':
		return value.OfBool(tag == 'T')
	case 'i':
		return value.OfInt(d.int32())
	case 'l':
		return d.longInt()
	case 'g':
		return value.OfWord(value.Float, int64(binary.LittleEndian.Uint64(d.take(8))))
	case 's':
		return value.OfText(value.Bytes, wire.Text(d.take(d.int32())))
	case 'u':
		text := d.take(d.int32())
		if !utf8.Valid(text) {
			fault.Raise(fault.Argument, "a string is not valid Unicode: it has a lone surrogate")
		}
		return value.OfString(wire.Text(text))
	case '[':
		value.CheckDepth(depth)
		items := make([]value.Value, d.count())
		for i := range items {
			items[i] = d.nested(depth + 1)
		}
		return value.OfList(items)
	case '{':
		return d.entries(depth)
	case '(':
		return d.tagged(depth)
	}
	malformed()
	return value.Nil
}

func (d *decoder) entries(depth int) value.Value {
	value.CheckDepth(depth)
	entries := make([]value.Entry, 0, 2)
	for len(d.Data) > 0 && d.Data[0] != '0' {
		key := d.nested(depth + 1)
		if key.Kind() != value.String {
			fault.Raise(fault.Argument, "the keys of a map must be strings, but one is the %s %s", key.Kind(), key.Quoted())
		}
		entries = append(entries, value.Entry{Key: key.Text(), Value: d.nested(depth + 1)})
	}
	d.take(1)
	return value.OfMap(entries)
}

func (d *decoder) longInt() value.Value {
	n := d.int32()
	digits, magnitude, fits := d.take(2*max(n, -n)), uint64(0), true
	for i := len(digits) - 2; i >= 0; i -= 2 {
		fits = fits && magnitude>>(64-digitBits) == 0
		magnitude = magnitude<<digitBits | uint64(binary.LittleEndian.Uint16(digits[i:]))
	}
	switch {
	case fits && n >= 0 && magnitude <= math.MaxInt64:
		return value.OfInt(int64(magnitude))
	case fits && n < 0 && magnitude <= -math.MinInt64:
		return value.OfInt(-int64(magnitude))
	}
	fault.Raise(fault.Argument, "an integer does not fit 64 bits; pass it as a Decimal or a string")
	return value.Nil
}

func (d *decoder) tagged(depth int) value.Value {
	value.CheckDepth(depth)
	var parts [6]value.Value
	n := d.count()
	for i := range min(n, len(parts)) {
		parts[i] = d.nested(depth + 1)
	}
	switch kind := value.Kind(intOf(parts[0])); {
	case n == 2 && (kind == value.Date || kind == value.DateTime || kind.IsRID()):
		return value.OfWord(kind, intOf(parts[1]))
	case n == 3 && kind == value.Zoned:
		return value.OfZoned(intOf(parts[1]), int32(intOf(parts[2])))
	case n >= 3 && n <= len(parts) && kind.HasParts():
		return ofParts(kind, parts[1:n-1], textOf(parts[n-1]))
	case n == 2 && kind == value.Float32 && parts[1].Kind() == value.Bytes && len(parts[1].Text())%4 == 0:
		return value.OfFloatBytes([]byte(parts[1].Text()))
	case n == 2 && kind == rowsTag:
		return rowsOf(parts[1].Text())
	case n == 2 && kind == value.Decimal:
		v, ok := value.ParseDecimal(textOf(parts[1]))
		if !ok {
			fault.Raise(fault.Argument, "the decimal %s is not finite, or has too many digits", parts[1].Quoted())
		}
		return v
	}
	malformed()
	return value.Nil
}

// ofParts keeps the instant of a datetime in a named zone. The offset is the caller's only where the name is unknown.
func ofParts(kind value.Kind, numbers []value.Value, zoneName string) value.Value {
	var parts value.Parts
	for _, n := range numbers {
		parts.Numbers = append(parts.Numbers, intOf(n))
	}
	v, ok := value.OfParts(kind, parts)
	if !ok {
		malformed()
	} else if zoneName != "" && kind == value.FineZoned {
		if zone, err := chrono.ParseZone(zoneName); err == nil {
			return value.OfMoment(v.Moment().In(zone).Checked())
		}
	}
	return v
}
