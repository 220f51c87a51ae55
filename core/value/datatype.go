package value

import (
	"math"
	"slices"
	"strings"

	"arcadedb/core/chrono"
)

// DataType is a property's declared type, by its name in SQL.
type DataType string

// The data types. The empty DataType is an undeclared property's, and takes any value.
const (
	TypeBoolean        DataType = "BOOLEAN"
	TypeByte           DataType = "BYTE"
	TypeShort          DataType = "SHORT"
	TypeInteger        DataType = "INTEGER"
	TypeLong           DataType = "LONG"
	TypeFloat          DataType = "FLOAT"
	TypeDouble         DataType = "DOUBLE"
	TypeDecimal        DataType = "DECIMAL"
	TypeString         DataType = "STRING"
	TypeBinary         DataType = "BINARY"
	TypeDate           DataType = "DATE"
	TypeDateTime       DataType = "DATETIME"
	TypeDateTimeSecond DataType = "DATETIME_SECOND"
	TypeDateTimeMicros DataType = "DATETIME_MICROS"
	TypeDateTimeNanos  DataType = "DATETIME_NANOS"
	TypeLink           DataType = "LINK"
	TypeList           DataType = "LIST"
	TypeMap            DataType = "MAP"
	TypeEmbedded       DataType = "EMBEDDED"
)

type dataTypeInfo struct {
	kind Kind
	bits int      // of an integer type
	item DataType // of an array type
	unit int64    // the nanoseconds that a datetime is cut to
}

var dataTypes = map[DataType]dataTypeInfo{
	TypeBoolean: {kind: Bool}, TypeByte: {kind: Int, bits: 8}, TypeShort: {kind: Int, bits: 16},
	TypeInteger: {kind: Int, bits: 32}, TypeLong: {kind: Int, bits: 64}, TypeFloat: {kind: Float32},
	TypeDouble: {kind: Float}, TypeDecimal: {kind: Decimal}, TypeString: {kind: String}, TypeBinary: {kind: Bytes},
	TypeDate: {kind: Date}, TypeDateTime: {kind: DateTime}, TypeDateTimeSecond: {kind: DateTime, unit: 1e9},
	TypeDateTimeMicros: {kind: DateTime, unit: 1e3}, TypeDateTimeNanos: {kind: DateTime}, TypeLink: {kind: Link},
	TypeList: {kind: List}, TypeMap: {kind: Map}, TypeEmbedded: {kind: Map},
	"ARRAY_OF_SHORTS": {kind: List, item: TypeShort}, "ARRAY_OF_INTEGERS": {kind: List, item: TypeInteger},
	"ARRAY_OF_LONGS": {kind: List, item: TypeLong}, "ARRAY_OF_FLOATS": {kind: List, item: TypeFloat},
	"ARRAY_OF_DOUBLES": {kind: List, item: TypeDouble},
}

// DataTypeNames lists the data types.
func DataTypeNames() []string {
	names := make([]string, 0, len(dataTypes))
	for name := range dataTypes {
		names = append(names, string(name))
	}
	slices.Sort(names)
	return names
}

// DataTypeOf returns the widest data type that holds values of a kind unchanged, or "" if none does.
func DataTypeOf(kind Kind) DataType {
	return [Kinds]DataType{Bool: TypeBoolean, Int: TypeLong, Float: TypeDouble, Float32: TypeFloat, Date: TypeDate,
		DateTime: TypeDateTime, Link: TypeLink, Record: TypeLink, String: TypeString, Bytes: TypeBinary,
		Decimal: TypeDecimal, Zoned: TypeDateTime, FineDateTime: TypeDateTime, FineZoned: TypeDateTime,
		List: TypeList, Map: TypeMap}[kind]
}

// Converter turns values into one data type. The zero Converter leaves them as they are.
type Converter struct {
	// Kind is what Convert returns, but that a datetime keeps its zone and nanoseconds. It is Absent for no known data type.
	Kind Kind
	// Least and Greatest bound an integer type.
	Least, Greatest int64
	// Patterns are tried, before ISO 8601, on text that must become a date.
	Patterns []*chrono.Pattern
	item     *Converter
	unit     int64
}

// IsKnown reports whether the name is that of a data type.
func (t DataType) IsKnown() bool { return dataTypes[t].kind != Absent }

// ItemKind returns the kind that the items of a list or a map convert to, or Absent.
func (c *Converter) ItemKind() Kind {
	if c.item == nil {
		return Absent
	}
	return c.item.Kind
}

// Keeps reports whether Convert leaves every value of a kind as it is.
func (c *Converter) Keeps(kind Kind) bool {
	return kind == c.Kind && kind != Int && c.item == nil && c.unit <= 1e3
}

// Converter returns the converter for the data type. If of is a data type, the items of a list or a map convert to it.
func (t DataType) Converter(of DataType) Converter {
	info := dataTypes[t]
	c := Converter{Kind: info.kind, unit: info.unit}
	if info.bits > 0 {
		c.Least, c.Greatest = -1<<(info.bits-1), 1<<(info.bits-1)-1
	}
	if info.item != "" {
		of = info.item
	}
	if of.IsKnown() && (info.kind == List || t == TypeMap) {
		item := of.Converter("")
		c.item = &item
	}
	return c
}

// Convert returns v in the data type, or false if that would change what it means: no wrap-around, no dropped
// fraction, no guessed date. Only a float type and a datetime that names its precision round. Null stays null.
func (c *Converter) Convert(v Value) (Value, bool) {
	if v.IsNull() || c.Kind == Absent || c.Keeps(v.kind) {
		return v, true
	}
	switch c.Kind {
	case Bool:
		return toBool(v)
	case Int:
		if v.kind == String {
			v, _ = ParseDecimal(strings.TrimSpace(v.Text())) // exact, where a float would round 2^63-1 or 1.0…01
		}
		n, whole := v.AsInt()
		return OfInt(n), whole && n >= c.Least && n <= c.Greatest
	case Float, Float32:
		return toFloat(v, c.Kind)
	case Decimal:
		if v.kind == String {
			return ParseDecimal(strings.TrimSpace(v.Text()))
		} else if v.IsFinite() {
			return OfDecimal(v.Decimal()), true
		}
	case String:
		return OfString(v.String()), v.kind != List && v.kind != Map && v.kind != Bytes
	case Bytes:
		return toBytes(v)
	case Date, DateTime:
		return c.toTime(v)
	case Link:
		if len(v.List()) == 1 { // as a subquery gives it
			v = v.List()[0]
		}
		rid, ok := v.AsRID()
		return OfLink(rid), ok
	case List:
		if c.item != nil && c.item.Kind == Float32 {
			return c.toFloats(v)
		}
		return c.toList(v)
	case Map:
		return c.toMap(v)
	}
	return Nil, false
}

func toBool(v Value) (Value, bool) {
	text := strings.ToLower(strings.TrimSpace(v.String()))
	return OfBool(text == "true" || text == "1"), text == "true" || text == "false" || text == "1" || text == "0"
}

func toFloat(v Value, kind Kind) (Value, bool) {
	if v.kind == String {
		var ok bool
		if v, ok = ParseNumber(strings.TrimSpace(v.Text())); !ok {
			return Nil, false
		}
	}
	if !v.kind.IsNumber() {
		return Nil, false
	}
	converted := OfFloat(v.Float())
	if kind == Float32 {
		converted = OfFloat32(float32(v.Float()))
	}
	return converted, converted.IsFinite() == v.IsFinite()
}

// toBytes takes a list of signed or unsigned bytes, which is how JSON carries binary data.
func toBytes(v Value) (Value, bool) {
	data := make([]byte, len(v.List()))
	for i, item := range v.List() {
		if item.kind != Int || item.word < math.MinInt8 || item.word > math.MaxUint8 {
			return Nil, false
		}
		data[i] = byte(item.word)
	}
	return OfText(Bytes, string(data)), v.kind == List
}

func (c *Converter) toTime(v Value) (Value, bool) {
	for i := 0; v.kind == String && i < len(c.Patterns); i++ {
		if m, err := c.Patterns[i].Parse(v.Text()); err == nil {
			v = OfMoment(m)
		}
	}
	v, ok := toTime(v, c.Kind)
	if ok && c.unit != 0 {
		m := v.Moment()
		m.Nanos -= m.Nanos % c.unit
		v = OfMoment(m)
	}
	return v, ok
}

// toTime reads an integer as milliseconds since 1970, as ArcadeDB does.
func toTime(v Value, kind Kind) (Value, bool) {
	const firstMilli, lastMilli = -62_135_596_800_000, 253_402_300_799_999 // the years 1 and 9999
	ok := v.kind.IsTime()
	switch v.kind {
	case String:
		v, ok = ParseTime(strings.TrimSpace(v.Text()))
	case Int:
		v, ok = OfWord(DateTime, v.word*1000), v.word >= firstMilli && v.word <= lastMilli
	}
	switch {
	case !ok:
		return Nil, false
	case kind == Date:
		m := v.Moment()
		return OfWord(Date, m.Days), m.Nanos == 0
	case v.kind == Date:
		return OfMoment(v.Moment().As(chrono.LocalDateTime)), true
	}
	return v, true
}

func (c *Converter) toList(v Value) (Value, bool) {
	if v.kind != List {
		return Nil, false
	}
	items := make([]Value, len(v.List()))
	for i, item := range v.List() {
		var ok bool
		if items[i], ok = c.item.Convert(item); !ok {
			return Nil, false
		}
	}
	return OfList(items), true
}

func (c *Converter) toMap(v Value) (Value, bool) {
	entries, ok := slices.Clone(v.Map()), v.kind == Map
	for i := 0; ok && i < len(entries); i++ {
		entries[i].Value, ok = c.item.Convert(entries[i].Value)
	}
	return OfMap(entries), ok
}
