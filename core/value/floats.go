package value

import (
	"slices"
	"unsafe"
)

// How a List holds its items, in its offset.
const (
	plainList int32 = iota
	setList
	packedList
)

// OfFloats returns a list of single-precision floats, which takes over items and keeps them packed. Nothing but Floats
// tells it from another list; List unpacks it on each call.
func OfFloats(items []float32) Value {
	return Value{kind: List, offset: packedList, data: unsafe.Pointer(unsafe.SliceData(items)), word: int64(len(items))}
}

// OfFloatBytes is OfFloats for little-endian floats, as every supported machine has them. It aliases the bytes.
func OfFloatBytes(data []byte) Value {
	if len(data) < 4 {
		return OfFloats(nil)
	}
	return OfFloats(unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/4))
}

// IsPacked reports whether the value was made by OfFloats.
func (v Value) IsPacked() bool { return v.kind == List && v.offset == packedList }

// Floats returns a list of numbers in single precision, read-only. It copies nothing if the list is packed.
// It returns false for any other value.
func (v Value) Floats() ([]float32, bool) {
	if v.IsPacked() {
		return unsafe.Slice((*float32)(v.data), v.word), true
	} else if v.kind != List || slices.ContainsFunc(v.List(), func(item Value) bool { return !item.kind.IsNumber() }) {
		return nil, false
	}
	floats := make([]float32, v.word)
	for i, item := range v.List() {
		floats[i] = float32(item.Float())
	}
	return floats, true
}

func (v Value) packedBytes() []byte { return unsafe.Slice((*byte)(v.data), 4*v.word) }

func (v Value) unpacked() []Value {
	floats, _ := v.Floats()
	items := make([]Value, len(floats))
	for i, f := range floats {
		items[i] = OfFloat32(f)
	}
	return items
}

// toFloats packs a list, unless it has a null.
func (c *Converter) toFloats(v Value) (Value, bool) {
	if v.IsPacked() {
		return v, true
	}
	list, ok := c.toList(v)
	if floats, numbers := list.Floats(); ok && numbers {
		return OfFloats(floats), true
	}
	return list, ok
}
