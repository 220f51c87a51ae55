package value

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"arcadedb/core/wire"
)

// Kinds of one class compare with each other. Classes sort in this order.
var classes = [...]uint8{Absent: 0, Null: 0, Map: 1, Link: 2, Record: 2, List: 3, Path: 4, Date: 5, DateTime: 5, Zoned: 5,
	FineDateTime: 5, FineZoned: 5, ZonedTime: 6, LocalTime: 7, Duration: 8, String: 9, Bytes: 10, Bool: 11, Int: 12, Float: 12, Float32: 12, Decimal: 12}

// Comparable reports whether values of the two kinds have an order that means something.
func Comparable(a, b Kind) bool { return classes[a] == classes[b] }

// IsNaN reports whether the value is a float that is not a number.
func (v Value) IsNaN() bool { return v.kind.IsFloat() && math.IsNaN(v.Float()) }

// Order is a total order over all values: null first, NaN after every number.
func Order(a, b Value) int {
	if !Comparable(a.kind, b.kind) {
		return cmp.Compare(classes[a.kind], classes[b.kind])
	}
	switch a.kind {
	case Int, Float, Float32, Decimal:
		return orderNumbers(a, b)
	case Date, DateTime, Zoned, FineDateTime, FineZoned:
		return orderTimes(a, b)
	case ZonedTime:
		return cmp.Compare(a.nanosInUTC(), b.nanosInUTC())
	case Duration:
		return a.Duration().Compare(b.Duration())
	case String, Bytes:
		return strings.Compare(a.Text(), b.Text())
	case List, Path:
		return slices.CompareFunc(a.Elements(), b.Elements(), orderItems)
	case Map:
		return slices.CompareFunc(sortedEntries(a), sortedEntries(b), func(x, y Entry) int {
			return cmp.Or(strings.Compare(x.Key, y.Key), Order(x.Value, y.Value))
		})
	}
	return cmp.Compare(a.word, b.word)
}

// orderItems is Order with null last, as Cypher has it inside a list.
func orderItems(a, b Value) int {
	if a.IsNull() != b.IsNull() {
		return Order(b, a)
	}
	return Order(a, b)
}

// Equal reports whether neither value orders before the other. So null equals null, and 1 equals 1.0.
func Equal(a, b Value) bool {
	if a.kind == String && b.kind == String {
		return a.Text() == b.Text()
	}
	return a.kind == b.kind && a.word == b.word && a.kind.IsWord() || Identical(a, b) || Order(a, b) == 0
}

// Identical reports whether two values are the very same list or map, as one that is carried to many rows is.
func Identical(a, b Value) bool {
	return (a.kind == List || a.kind == Map) && a.kind == b.kind && a.data == b.data && a.word == b.word && a.offset == b.offset
}

func orderNumbers(a, b Value) int {
	switch {
	case a.kind == Int && b.kind == Int:
		return cmp.Compare(a.word, b.word)
	case (a.kind == Decimal || b.kind == Decimal) && a.IsFinite() && b.IsFinite():
		return a.Decimal().Cmp(b.Decimal())
	case a.kind == Int:
		return orderIntFloat(a.word, b.Float())
	case b.kind == Int:
		return -orderIntFloat(b.word, a.Float())
	}
	return cmp.Compare(-b.Float(), -a.Float()) // mirrored, since cmp.Compare puts NaN first
}

// orderIntFloat is exact: converting n to a float would merge neighbours above 2^53.
func orderIntFloat(n int64, f float64) int {
	switch {
	case math.IsNaN(f) || f >= 1<<63:
		return -1
	case f < -(1 << 63):
		return 1
	}
	return cmp.Or(cmp.Compare(n, int64(f)), cmp.Compare(math.Trunc(f), f))
}

func sortedEntries(v Value) []Entry {
	return slices.SortedFunc(slices.Values(v.Map()), func(a, b Entry) int { return strings.Compare(a.Key, b.Key) })
}

// AsInt returns a number that is whole and fits 64 bits.
func (v Value) AsInt() (int64, bool) {
	switch v.kind {
	case Int:
		return v.word, true
	case Float, Float32:
		f := v.Float()
		return int64(f), f == math.Trunc(f) && f >= -(1<<63) && f < 1<<63
	case Decimal:
		d := v.Decimal()
		return d.IntPart(), d.IsInteger() && d.BigInt().IsInt64()
	}
	return 0, false
}

// AppendKey appends bytes that are the same for values that are Equal, for hashing.
func AppendKey(dst []byte, v Value) []byte {
	dst = append(dst, classes[v.kind])
	word := v.word
	switch v.kind {
	case Int, Float, Float32, Decimal:
		if n, whole := v.AsInt(); whole {
			dst, word = append(dst, byte(Int)), n
			break
		}
		if v.kind == Decimal && !OfFloat(v.Float()).sameDecimal(v) {
			return wire.AppendText(append(dst, byte(Decimal)), v.Decimal().String())
		}
		dst, word = append(dst, byte(Float)), OfFloat(v.Float()).word
		if v.IsNaN() {
			word = -1
		}
	case Date, FineDateTime, FineZoned:
		if word = v.Micros(); !v.FitsMicros() {
			seconds, nanos := v.instant()
			dst[len(dst)-1] |= 0x80 // a class of its own, since this key is longer
			dst, word = wire.AppendInt(dst, nanos), seconds
		}
	case ZonedTime:
		word = v.nanosInUTC()
	case Duration:
		return appendParts(dst, v)
	case String, Bytes:
		return wire.AppendText(dst, v.Text())
	case List, Path:
		dst = wire.AppendInt(dst, word)
		for _, item := range v.Elements() {
			dst = AppendKey(dst, item)
		}
		return dst
	case Map:
		dst = wire.AppendInt(dst, word)
		for _, entry := range sortedEntries(v) {
			dst = AppendKey(wire.AppendText(dst, entry.Key), entry.Value)
		}
		return dst
	}
	return binary.LittleEndian.AppendUint64(dst, uint64(word))
}

// Hash returns a word that is the same for values that are Equal. Its bits are not well mixed.
func Hash(v Value) uint64 {
	switch v.kind {
	case String, Bytes:
		return xxh3.HashString(v.Text())
	case Float, Float32, Decimal:
		if n, whole := v.AsInt(); whole {
			return uint64(n)
		} else if v.IsNaN() {
			return 0
		}
		return bits.RotateLeft64(math.Float64bits(v.Float()), 32)
	case Date:
		return uint64(v.Micros())
	case ZonedTime:
		return uint64(v.nanosInUTC())
	case List, Map, Path, Duration:
		return xxh3.Hash(AppendKey(nil, v))
	}
	return uint64(v.word)
}

func (v Value) sameDecimal(other Value) bool {
	return v.IsFinite() && v.Decimal().Equal(other.Decimal())
}

// Compare orders two values for a query's comparison operators. It reports false if either is null or NaN, or if
// they are of unrelated kinds. Beside a single-precision float, a double is rounded to one, so that a FLOAT property
// set to 4.1 equals the literal 4.1.
func Compare(a, b Value) (order int, ok bool) {
	if a.IsNull() || !Comparable(a.kind, b.kind) || a.IsNaN() || b.IsNaN() {
		return 0, false
	}
	return Order(a.RoundedFor(b.kind), b.RoundedFor(a.kind)), true
}

// RoundedFor returns the value as Compare sees it beside one of the other kind.
func (v Value) RoundedFor(other Kind) Value {
	if v.kind == Float && other == Float32 {
		return OfFloat32(float32(v.Float()))
	} else if other == DateTime && v.kind.IsTime() && v.FitsMicros() { // the same instant, which compares as a word
		return OfWord(DateTime, v.Micros())
	}
	return v
}
