package value

import (
	"encoding/binary"
	"slices"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/wire"
)

// setMark comes before the list of a set. Only spilled rows have it: what is stored is a plain list.
const setMark Kind = 0xff

// packedMark stands for the kind of a list of packed floats, which a length and their bytes follow.
const packedMark Kind = 0xfe

// Append appends the stored form of a value: its kind, then
//
//	Absent, Null            nothing
//	Float, Float32          8 bytes
//	other word kinds        a varint
//	String, Bytes, Decimal  a length and the text
//	Zoned                   two varints
//	List, Path, Map         a count, then each item, or each key and value
//	kinds that have Parts   a varint for each number, then a length and the zone
func Append(dst []byte, v Value) []byte {
	if v.IsPacked() {
		return wire.AppendText(append(dst, byte(packedMark)), wire.Text(v.packedBytes()))
	} else if v.IsSet() {
		dst = append(dst, byte(setMark))
	}
	dst = append(dst, byte(v.kind))
	switch v.kind {
	case Absent, Null:
		return dst
	case Float, Float32:
		return binary.LittleEndian.AppendUint64(dst, uint64(v.word))
	case String, Bytes:
		return wire.AppendText(dst, v.Text())
	case Decimal:
		return wire.AppendText(dst, v.String())
	case Zoned:
		dst = wire.AppendInt(dst, v.offset)
	case FineDateTime, FineZoned, LocalTime, ZonedTime, Duration:
		return appendParts(dst, v)
	}
	dst = wire.AppendInt(dst, v.word)
	for _, item := range v.Elements() {
		dst = Append(dst, item)
	}
	for _, entry := range v.Map() {
		dst = Append(wire.AppendText(dst, entry.Key), entry.Value)
	}
	return dst
}

func appendParts(dst []byte, v Value) []byte {
	parts := v.Parts()
	for _, n := range parts.Numbers {
		dst = wire.AppendInt(dst, n)
	}
	return wire.AppendText(dst, parts.Zone)
}

// Read decodes what Append wrote. Strings in the result alias the reader's bytes.
func Read(r *wire.Reader) Value { return read(r, 0) }

func read(r *wire.Reader, depth int) Value {
	CheckDepth(depth)
	switch kind := Kind(r.Byte()); kind {
	case Absent, Null:
		return Value{kind: kind}
	case Float, Float32:
		return OfWord(kind, int64(binary.LittleEndian.Uint64(r.Take(8))))
	case Bool, Int, Date, DateTime, Link, Record:
		return OfWord(kind, r.Int())
	case String, Bytes:
		return OfText(kind, wire.Text(r.Bytes()))
	case Decimal:
		if v, ok := ParseDecimal(r.String()); ok {
			return v
		}
	case Zoned:
		offset := int32(r.Int())
		return OfZoned(r.Int(), offset)
	case FineDateTime, FineZoned, LocalTime, ZonedTime, Duration:
		numbers := make([]int64, partCounts[kind])
		for i := range numbers {
			numbers[i] = r.Int()
		}
		if v, ok := OfParts(kind, Parts{numbers, wire.Text(r.Bytes())}); ok {
			return v
		}
	case List, Path:
		items := make([]Value, r.Count())
		for i := range items {
			items[i] = read(r, depth+1)
		}
		if kind == Path {
			return OfPath(items)
		}
		return OfList(items)
	case packedMark:
		return OfFloatBytes(r.Bytes())
	case setMark:
		return OfSet(read(r, depth+1).List())
	case Map:
		entries := make([]Entry, r.Count())
		for i := range entries {
			entries[i] = Entry{wire.Text(r.Bytes()), read(r, depth+1)}
		}
		return OfMap(entries)
	}
	wire.Malformed()
	return Value{}
}

// CheckDepth refuses a value whose lists and maps nest past the limit.
func CheckDepth(depth int) {
	if depth > sizes.MaxNesting {
		fault.Raise(fault.Validation, "a value is nested more than %d levels deep", sizes.MaxNesting)
	}
}

// Storable returns v as a property holds it: records become links, and its memory is its own, so that a stored cell
// does not keep alive the chunk or file block that it was cut from.
func Storable(v Value) Value {
	if v.kind < Record {
		return v
	}
	if v.Size() > sizes.MaxValueBytes {
		fault.Raise(fault.Validation, "a value is larger than the limit of %d MiB", sizes.MaxValueBytes>>20)
	}
	return storable(v, 0)
}

func storable(v Value, depth int) Value {
	CheckDepth(depth)
	switch v.kind {
	case Absent:
		return Nil
	case Record:
		return OfLink(v.RID())
	case String, Bytes:
		return OfText(v.kind, strings.Clone(v.Text()))
	case List, Path:
		if v.IsPacked() {
			floats, _ := v.Floats()
			return OfFloats(slices.Clone(floats))
		}
		items := make([]Value, v.word)
		for i, item := range v.Elements() {
			items[i] = storable(item, depth+1)
		}
		return OfList(items)
	case Map:
		entries := make([]Entry, v.word)
		for i, entry := range v.Map() {
			entries[i] = Entry{strings.Clone(entry.Key), storable(entry.Value, depth+1)}
		}
		return OfMap(entries)
	}
	return v
}
