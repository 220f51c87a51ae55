// Package value defines the values that properties, parameters and expressions hold. Values are immutable.
package value

import (
	"math"
	"unsafe"

	"github.com/shopspring/decimal"
)

// Kind is the runtime type of a value. The numbers are part of the disk format and of the C API.
type Kind uint8

// The kinds. Those from Bool to Record fit in one 64-bit word.
const (
	Absent   Kind = iota // no such property; acts as null
	Null                 // a property that is there, with no value
	Bool                 // 0 or 1
	Int                  // signed, 64 bits
	Float                // the bits of a float64
	Float32              // the bits of a float64 that a float32 can hold
	Date                 // days since 1970-01-01
	DateTime             // microseconds since 1970-01-01, with no zone; counts as UTC where an instant is needed
	Link                 // a RID as data
	Record               // a RID that stands for its record; never stored
	String               // UTF-8
	Bytes
	Decimal
	Zoned // an instant in microseconds, and an offset in seconds
	List
	Map
	Path // vertices and edges in turn, as records; it is stored as a list

	FineDateTime // a DateTime with nanoseconds, or too far from 1970 for a word
	FineZoned    // a Zoned like that, or in a named zone
	LocalTime    // a time of day
	ZonedTime    // a time of day, and an offset in seconds
	Duration

	Kinds // how many there are
)

var kindNames = [...]string{"null", "null", "boolean", "integer", "float", "float", "date", "datetime", "RID",
	"record", "string", "binary", "decimal", "datetime", "list", "map", "path",
	"datetime", "datetime", "time", "time", "duration"}

func (k Kind) String() string { return kindNames[k] }

// IsWord reports whether values of the kind are whole in Word. Absent and Null count, with a word of 0.
func (k Kind) IsWord() bool { return k <= Record }

// IsFloat reports whether Word holds the bits of a float64.
func (k Kind) IsFloat() bool { return k == Float || k == Float32 }

// IsNumber reports whether the kind is numeric.
func (k Kind) IsNumber() bool { return k == Int || k.IsFloat() || k == Decimal }

// IsTime reports whether the kind is a date or a datetime.
func (k Kind) IsTime() bool {
	return k == Date || k == DateTime || k == Zoned || k == FineDateTime || k == FineZoned
}

// IsRID reports whether Word holds a RID.
func (k Kind) IsRID() bool { return k == Link || k == Record }

// Value is one value in three words. The zero Value is absent. Compare with Equal: == looks at addresses.
// With more than four fields the compiler would no longer keep it in registers.
type Value struct {
	data   unsafe.Pointer
	word   int64 // the value, or the length of data
	offset int32
	kind   Kind
}

// Entry is one key and value of a map. Maps keep their order.
type Entry struct {
	Key   string
	Value Value
}

// Nil is the null value.
var Nil = Value{kind: Null}

// OfWord returns the value of a kind that fits in a word.
func OfWord(kind Kind, word int64) Value { return Value{kind: kind, word: word} }

// OfBool returns a boolean.
func OfBool(b bool) Value {
	if b {
		return Value{kind: Bool, word: 1}
	}
	return Value{kind: Bool}
}

// OfInt returns an integer.
func OfInt[T ~int | ~int32 | ~int64](n T) Value { return Value{kind: Int, word: int64(n)} }

// OfFloat returns a double-precision float.
func OfFloat(f float64) Value { return Value{kind: Float, word: int64(math.Float64bits(f))} }

// OfFloat32 returns a single-precision float.
func OfFloat32(f float32) Value {
	return Value{kind: Float32, word: int64(math.Float64bits(float64(f)))}
}

// OfString returns a string.
func OfString(s string) Value { return OfText(String, s) }

// OfText returns a String or Bytes value.
func OfText(kind Kind, s string) Value {
	return Value{kind: kind, data: unsafe.Pointer(unsafe.StringData(s)), word: int64(len(s))}
}

// OfDecimal returns a decimal.
func OfDecimal(d decimal.Decimal) Value { return Value{kind: Decimal, data: unsafe.Pointer(&d)} }

// OfZoned returns the instant micros, shown at offset seconds east of UTC.
func OfZoned(micros int64, offset int32) Value {
	return Value{kind: Zoned, word: micros, offset: offset}
}

// OfLink returns a RID as data.
func OfLink(rid RID) Value { return Value{kind: Link, word: int64(rid)} }

// OfRecord returns a reference to a record.
func OfRecord(rid RID) Value { return Value{kind: Record, word: int64(rid)} }

// OfList returns a list, which takes over items.
func OfList(items []Value) Value {
	return Value{kind: List, data: unsafe.Pointer(unsafe.SliceData(items)), word: int64(len(items))}
}

// OfSet returns a list of items that differ, marked so that a client gets it as a set. Nothing else tells it from a list.
func OfSet(items []Value) Value {
	set := OfList(items)
	set.offset = setList
	return set
}

// IsSet reports whether the value was made by OfSet.
func (v Value) IsSet() bool { return v.kind == List && v.offset == setList }

// OfPath returns a path, which takes over elements.
func OfPath(elements []Value) Value {
	path := OfList(elements)
	path.kind = Path
	return path
}

// OfStrings returns a list of strings.
func OfStrings(texts []string) Value {
	items := make([]Value, len(texts))
	for i, text := range texts {
		items[i] = OfString(text)
	}
	return OfList(items)
}

// OfMap returns a map, which takes over entries. The keys must differ.
func OfMap(entries []Entry) Value {
	return Value{kind: Map, data: unsafe.Pointer(unsafe.SliceData(entries)), word: int64(len(entries))}
}

// Kind returns the value's kind.
func (v Value) Kind() Kind { return v.kind }

// IsNull reports whether the value is null or absent.
func (v Value) IsNull() bool { return v.kind <= Null }

// OrNull returns null for an absent value, and any other as it is.
func (v Value) OrNull() Value {
	if v.kind == Absent {
		return Nil
	}
	return v
}

// IsTrue reports whether the value is the boolean true.
func (v Value) IsTrue() bool { return v.kind == Bool && v.word != 0 }

// Word returns the 64 bits of a kind that IsWord, which for an Int is the integer.
func (v Value) Word() int64 { return v.word }

// RID returns the RID of a Link or Record.
func (v Value) RID() RID { return RID(v.word) }

// Offset returns a Zoned value's seconds east of UTC.
func (v Value) Offset() int32 { return v.offset }

// Float returns any number as the nearest float64.
func (v Value) Float() float64 {
	switch v.kind {
	case Int:
		return float64(v.word)
	case Decimal:
		return v.Decimal().InexactFloat64()
	}
	return math.Float64frombits(uint64(v.word))
}

// Decimal returns any finite number as a decimal.
func (v Value) Decimal() decimal.Decimal {
	switch v.kind {
	case Decimal:
		return *(*decimal.Decimal)(v.data)
	case Int:
		return decimal.NewFromInt(v.word)
	case Float32:
		return decimal.NewFromFloat32(float32(v.Float()))
	}
	return decimal.NewFromFloat(v.Float())
}

// IsFinite reports whether the value is a number other than NaN and the infinities.
func (v Value) IsFinite() bool {
	return v.kind == Int || v.kind == Decimal || v.kind.IsFloat() && v.Float()-v.Float() == 0
}

// Text returns the content of a String or Bytes value, and "" for any other.
func (v Value) Text() string {
	if v.kind != String && v.kind != Bytes {
		return ""
	}
	return unsafe.String((*byte)(v.data), v.word)
}

// List returns the items of a List, read-only, and nil for any other value.
func (v Value) List() []Value {
	if v.kind != List {
		return nil
	} else if v.offset == packedList {
		return v.unpacked()
	}
	return unsafe.Slice((*Value)(v.data), v.word)
}

// Elements returns the items of a List or a Path, read-only, and nil for any other value.
func (v Value) Elements() []Value {
	if v.kind == Path {
		v.kind = List
	}
	return v.List()
}

// Map returns the entries of a Map, read-only, and nil for any other value.
func (v Value) Map() []Entry {
	if v.kind != Map {
		return nil
	}
	return unsafe.Slice((*Entry)(v.data), v.word)
}

// Get returns a map's value for key, or an absent value.
func (v Value) Get(key string) Value {
	for _, entry := range v.Map() {
		if entry.Key == key {
			return entry.Value
		}
	}
	return Value{}
}

// Put sets key in entries, in place or at the end.
func Put(entries []Entry, key string, v Value) []Entry {
	for i := range entries {
		if entries[i].Key == key {
			entries[i].Value = v
			return entries
		}
	}
	return append(entries, Entry{key, v})
}

// Size estimates the bytes that the value points to.
func (v Value) Size() int {
	if v.IsPacked() {
		return len(v.packedBytes())
	}
	size := len(v.Text())
	for _, item := range v.Elements() {
		size += int(unsafe.Sizeof(item)) + item.Size()
	}
	for _, entry := range v.Map() {
		size += int(unsafe.Sizeof(entry)) + len(entry.Key) + entry.Value.Size()
	}
	return size
}
