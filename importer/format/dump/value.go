// Package dump is ArcadeDB's JSONL export format, both ways. Each line is {"t": kind, "c": content}:
//
//	{"t":"info","c":{…}}  {"t":"db","c":{…}}  {"t":"schema","c":{"types":{…}}}
//	{"t":"v","c":{"p":{"name":"Ida"},"r":"#1:0","t":"Person"}}
//	{"t":"d","c":{"p":{"due":1577923200000},"r":"#2:0","t":"Job","k":{"due":"date:18263"}}}
//	{"t":"e","c":{"p":{},"r":"#3:0","t":"Knows","i":"#1:1","o":"#1:0"}}
//
// "p" has the properties as ArcadeDB spells them, which tells a date from an integer only if the schema does.
// "k" is our addition, and ArcadeDB ignores it: it has a hint for each value that would come back changed.
// The hint of a list or a map is an object with the hints of its items, by index or key.
package dump

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-json/jsontext"

	"arcadedb/core/catalog"
	"arcadedb/core/chrono"
	"arcadedb/core/fault"
	"arcadedb/core/value"
)

// Shape is what the schema says about a value. The zero Shape says nothing.
type Shape struct {
	kind, item value.Kind
	precise    bool // a datetime finer than milliseconds, which is written as text
}

// ShapeOf returns the shape of a property, which is undeclared if rule is nil.
func ShapeOf(rule *catalog.Rule) Shape {
	if rule == nil {
		return Shape{}
	}
	s := Shape{kind: rule.Kind, precise: rule.Type == value.TypeDateTimeMicros || rule.Type == value.TypeDateTimeNanos}
	if array, is := arrayTypes[rule.Type]; is {
		s.item = array.item
	} else if s.kind == value.List {
		s.item = rule.Of.Converter("").Kind
	}
	return s
}

const (
	notANumber, plusInfinity, minusInfinity = "NaN", "PosInfinity", "NegInfinity"

	millisPerDay = 86_400_000
	// mostDays is past the year 9999. ArcadeDB writes some dates as days and some as milliseconds; this tells which.
	mostDays = 3_000_000
	// The years 1 to 9999, which are those that convert from milliseconds and from text.
	firstMicro, lastMicro = -62_135_596_800_000_000, 253_402_300_799_999_999
)

// AppendString appends text as a JSON string.
func AppendString(dst []byte, text string) []byte {
	dst, _ = jsontext.AppendQuote(dst, text) // only invalid UTF-8 fails, and it is then written as U+FFFD
	return dst
}

// AppendValue appends a value, and returns its hint, which is absent if it needs none.
func AppendValue(dst []byte, v value.Value, shape Shape) (_ []byte, hint value.Value) {
	plain := v.Kind() == shape.kind
	switch v.Kind() {
	case value.Int:
		return strconv.AppendInt(dst, v.Word(), 10), hint
	case value.Bool:
		return strconv.AppendBool(dst, v.IsTrue()), hint
	case value.String:
		return AppendString(dst, v.Text()), hint
	case value.List, value.Map:
		return appendItems(dst, v, Shape{kind: shape.item})
	case value.Float, value.Float32:
		dst, plain = appendFloat(dst, v), plain || v.Kind() == value.Float && v.IsFinite()
	case value.Decimal:
		dst = append(dst, v.String()...)
	case value.Link, value.Record:
		dst = AppendRID(dst, v.RID())
	case value.Bytes:
		dst = appendBytes(dst, v.Text())
	case value.Date, value.DateTime, value.Zoned, value.FineDateTime, value.FineZoned:
		dst, plain = appendTime(dst, v, shape)
	case value.LocalTime, value.ZonedTime, value.Duration:
		dst = AppendString(dst, v.String())
	default:
		return append(dst, "null"...), hint
	}
	if plain {
		return dst, hint
	}
	return dst, value.OfString(HintOf(v))
}

// AppendRID appends a RID as a JSON string.
func AppendRID(dst []byte, rid value.RID) []byte { return append(rid.Append(append(dst, '"')), '"') }

func appendFloat(dst []byte, v value.Value) []byte {
	switch {
	case v.IsFinite():
		return value.AppendFloat(dst, v)
	case v.IsNaN():
		return AppendString(dst, notANumber)
	case v.Float() > 0:
		return AppendString(dst, plusInfinity)
	}
	return AppendString(dst, minusInfinity)
}

func appendBytes(dst []byte, data string) []byte {
	dst = append(dst, '[')
	for i := range len(data) {
		dst = strconv.AppendInt(AppendComma(dst), int64(int8(data[i])), 10)
	}
	return append(dst, ']')
}

// AppendComma separates an item from the one before, if there is one.
func AppendComma(dst []byte) []byte {
	if last := dst[len(dst)-1]; last == '[' || last == '{' {
		return dst
	}
	return append(dst, ',')
}

// AppendKey appends the start of a member of an object.
func AppendKey(dst []byte, key string) []byte {
	return append(AppendString(AppendComma(dst), key), ':')
}

func appendTime(dst []byte, v value.Value, shape Shape) (_ []byte, plain bool) {
	micros := v.Micros()
	plain = v.Kind() == shape.kind && micros >= firstMicro && micros <= lastMicro
	switch {
	case shape.kind == value.Date:
		return strconv.AppendInt(dst, v.Word(), 10), plain
	case shape.precise:
		return AppendString(dst, value.OfWord(value.DateTime, micros).String()), plain
	}
	millis, finer := chrono.FloorDivide(micros, 1000)
	return strconv.AppendInt(dst, millis, 10), plain && finer == 0
}

func appendItems(dst []byte, v value.Value, shape Shape) (_ []byte, hint value.Value) {
	var hints []value.Entry
	if v.Kind() == value.List {
		dst = append(dst, '[')
		for i, item := range v.List() {
			if dst, hint = AppendValue(AppendComma(dst), item, shape); !hint.IsNull() {
				hints = append(hints, value.Entry{Key: strconv.Itoa(i), Value: hint})
			}
		}
		dst = append(dst, ']')
	} else {
		dst = append(dst, '{')
		for _, entry := range v.Map() {
			if dst, hint = AppendValue(AppendKey(dst, entry.Key), entry.Value, shape); !hint.IsNull() {
				hints = append(hints, value.Entry{Key: entry.Key, Value: hint})
			}
		}
		dst = append(dst, '}')
	}
	if hints == nil {
		return dst, value.Value{}
	}
	return dst, value.OfMap(hints)
}

// HintOf names a value's kind and, where "p" may not hold it exactly, spells the value out.
func HintOf(v value.Value) string {
	word := strconv.FormatInt(v.Word(), 10)
	switch v.Kind() {
	case value.Float:
		return "double:" + v.String()
	case value.Float32:
		return "float:" + v.String()
	case value.Decimal:
		return "decimal:" + v.String()
	case value.Date:
		return "date:" + word
	case value.DateTime:
		return "datetime:" + word
	case value.Zoned:
		return "zoned:" + word + ":" + strconv.Itoa(int(v.Offset()))
	case value.Bytes:
		return "binary"
	case value.Link, value.Record:
		return "link"
	}
	hint, parts := partedNames[v.Kind()], v.Parts()
	for _, n := range parts.Numbers {
		hint += ":" + strconv.FormatInt(n, 10)
	}
	return hint + ":" + parts.Zone
}

// partedNames start the hints that list a value's parts: each number and then the zone, after colons.
var partedNames = [value.Kinds]string{value.FineDateTime: "finedatetime", value.FineZoned: "finezoned",
	value.LocalTime: "localtime", value.ZonedTime: "time", value.Duration: "duration"}

func ofParts(name, text string) (value.Value, bool) {
	fields := strings.SplitN(text, ":", 5)
	parts := value.Parts{Zone: fields[len(fields)-1]}
	for _, field := range fields[:len(fields)-1] {
		n, err := strconv.ParseInt(field, 10, 64)
		if err != nil {
			return value.Nil, false
		}
		parts.Numbers = append(parts.Numbers, n)
	}
	return value.OfParts(value.Kind(slices.Index(partedNames[:], name)), parts)
}

// applyHint returns the value that was written as v with a hint.
func applyHint(v value.Value, hint string) value.Value {
	name, text, _ := strings.Cut(hint, ":")
	left, right, _ := strings.Cut(text, ":")
	word, err := strconv.ParseInt(left, 10, 64)
	ok := err == nil
	switch name {
	case "double":
		f, err := strconv.ParseFloat(text, 64)
		v, ok = value.OfFloat(f), err == nil
	case "float":
		f, err := strconv.ParseFloat(text, 32)
		v, ok = value.OfFloat32(float32(f)), err == nil
	case "decimal":
		v, ok = value.ParseDecimal(text)
	case "date":
		v = value.OfWord(value.Date, word)
	case "datetime":
		v = value.OfWord(value.DateTime, word)
	case "zoned":
		offset, err := strconv.ParseInt(right, 10, 32)
		v, ok = value.OfZoned(word, int32(offset)), ok && err == nil
	case "binary":
		v, ok = bytesConverter.Convert(v)
	case "link":
		v, ok = linkConverter.Convert(v)
	default:
		v, ok = ofParts(name, text)
	}
	if !ok {
		fault.Raise(fault.Import, "the hint %q under \"k\" is not valid for its value", hint)
	}
	return v
}

var bytesConverter, linkConverter = value.TypeBinary.Converter(""), value.TypeLink.Converter("")

// restore returns the value that was written as v, as far as a property's own conversion would not. It reuses v's items.
func restore(v value.Value, shape Shape, hint value.Value) value.Value {
	switch kind := v.Kind(); {
	case hint.Kind() == value.String:
		return applyHint(v, hint.Text())
	case kind == value.List || kind == value.Map:
		restoreItems(v, Shape{kind: shape.item}, hint.Map())
	case kind == value.Int && shape.kind == value.Date:
		if days := v.Word(); days > -mostDays && days < mostDays {
			return value.OfWord(value.Date, days)
		}
		// It is midnight in some zone, so the nearest day is the one.
		return value.OfWord(value.Date, int64(math.Round(v.Float()/millisPerDay)))
	case kind == value.String && shape.kind == value.Link:
		if link, ok := linkConverter.Convert(v); ok {
			return link
		}
	case kind == value.String && shape.kind.IsFloat():
		if f, special := specialFloats[v.Text()]; special {
			return value.OfFloat(f).RoundedFor(shape.kind)
		}
	}
	return v
}

var specialFloats = map[string]float64{notANumber: math.NaN(), plusInfinity: math.Inf(1), minusInfinity: math.Inf(-1)}

func restoreItems(v value.Value, shape Shape, hinted []value.Entry) {
	if shape.kind == value.Absent && len(hinted) == 0 {
		return
	}
	hints := make(map[string]value.Value, len(hinted))
	for _, hint := range hinted {
		hints[hint.Key] = hint.Value
	}
	items, entries := v.List(), v.Map()
	for i := range items {
		var hint value.Value
		if len(hints) > 0 {
			hint = hints[strconv.Itoa(i)]
		}
		items[i] = restore(items[i], shape, hint)
	}
	for i := range entries {
		entries[i].Value = restore(entries[i].Value, shape, hints[entries[i].Key])
	}
}
