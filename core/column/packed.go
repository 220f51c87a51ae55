package column

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"

	"arcadedb/core/wire"
)

// Packed is an array of integers with random access: item i is base + step*i + the i-th field of width bits.
// With a width of 0 it is a constant or a sequence, and takes no space.
//
//	base varint | step byte (0 or 1) | width byte | fields, least significant bit first | 8 bytes of padding
//
// The padding lets any field be read with one 64-bit load, which is also why widths from 57 to 63 become 64.
type Packed struct {
	base, step int64
	width      uint
	mask       uint64
	n          int
	data       unsafe.Pointer
}

const maxNarrowWidth = 56

func packedBytes(n int, width uint) int {
	if width == 0 {
		return 0
	}
	return (n*int(width)+7)/8 + 8
}

// Bounds returns the least and greatest of words, which is not empty.
func Bounds(words []int64) (lo, hi int64) {
	lo, hi = words[0], words[0]
	for ; len(words) >= 4; words = words[4:] { // pairs first, so that the comparisons do not wait for each other
		lo = min(lo, min(min(words[0], words[1]), min(words[2], words[3])))
		hi = max(hi, max(max(words[0], words[1]), max(words[2], words[3])))
	}
	for _, word := range words {
		lo, hi = min(lo, word), max(hi, word)
	}
	return lo, hi
}

func widthOf(lo, hi int64) uint {
	if width := uint(bits.Len64(uint64(hi - lo))); width <= maxNarrowWidth {
		return width
	}
	return 64
}

// IsSequence reports whether each word is one more than the last.
func IsSequence(words []int64) bool {
	for i, word := range words {
		if word != words[0]+int64(i) {
			return false
		}
	}
	return true
}

// appendPacked appends words, which lie between lo and hi.
func appendPacked(dst []byte, words []int64, lo, hi int64) []byte {
	if hi != lo && hi-lo == int64(len(words)-1) && IsSequence(words) {
		return append(wire.AppendInt(dst, lo), 1, 0)
	}
	width := widthOf(lo, hi)
	dst = append(wire.AppendInt(dst, lo), 0, byte(width))
	if width == 0 {
		return dst
	}
	start := len(dst)
	dst = append(dst, make([]byte, packedBytes(len(words), width))...)
	out := dst[start:]
	if width == 64 {
		for i, word := range words {
			binary.LittleEndian.PutUint64(out[8*i:], uint64(word-lo))
		}
		return dst
	}
	var pending uint64
	var used, at uint
	for _, word := range words { // no branch: store the pending bits, then step over the whole bytes
		pending |= uint64(word-lo) << (used & 63)
		binary.LittleEndian.PutUint64(out[at:at+8], pending)
		used += width
		at += used >> 3
		pending >>= used & 56
		used &= 7
	}
	return dst
}

func readPacked(r *wire.Reader, n int) Packed {
	p := Packed{base: r.Int(), step: int64(r.Byte()), width: uint(r.Byte()), n: n}
	if p.step > 1 || p.width > maxNarrowWidth && p.width != 64 || p.step == 1 && p.width != 0 {
		wire.Malformed()
	}
	p.mask = 1<<p.width - 1
	p.data = unsafe.Pointer(unsafe.SliceData(r.Take(packedBytes(n, p.width))))
	return p
}

// load returns 57 or more bits from the given bit on. Callers keep bit within the fields.
func load(data unsafe.Pointer, bit uint) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(data, bit>>3))[:]) >> (bit & 7)
}

// At returns item i.
func (p *Packed) At(i int) int64 {
	if uint(i) >= uint(p.n) {
		panic("packed index out of range")
	}
	if p.width == 0 {
		return p.base + p.step*int64(i)
	}
	return p.base + int64(load(p.data, uint(i)*p.width)&p.mask)
}

// Pair returns the item before item i, or 0 if there is none, and item i.
func (p *Packed) Pair(i int) (before, item int64) {
	if i <= 0 || i >= p.n || p.width == 0 {
		if item = p.At(i); i > 0 {
			before = item - p.step
		}
		return before, item
	}
	bit := uint(i) * p.width
	return p.base + int64(load(p.data, bit-p.width)&p.mask), p.base + int64(load(p.data, bit)&p.mask)
}

// Search returns the first index whose item is at least word. The items must rise strictly, and not be none.
func (p *Packed) Search(word int64) int {
	switch {
	case word <= p.base:
		return 0
	case p.step == 1:
		return int(min(uint64(word-p.base), uint64(p.n)))
	}
	// An item is no further from either end than its distance in value, which leaves few places if they are dense.
	lo, hi := 0, int(min(uint64(word-p.base), uint64(p.n)))
	if last := p.At(p.n - 1); word <= last {
		lo = p.n - 1 - int(min(uint64(last-word), uint64(p.n-1)))
	}
	for lo < hi {
		if middle := (lo + hi) / 2; p.At(middle) < word {
			lo = middle + 1
		} else {
			hi = middle
		}
	}
	return lo
}

// Unpack fills dst with the items from index from on, each plus add.
func (p *Packed) Unpack(dst []int64, from int, add int64) {
	if from < 0 || from+len(dst) > p.n {
		panic("packed range out of range")
	}
	base, width, mask, data := p.base+add, p.width, p.mask, p.data
	if width == 0 {
		FillSequence(dst, base+p.step*int64(from), p.step)
		return
	}
	lo, hi := 0, 0
	if len(dst) >= 8 {
		var eights unsafe.Pointer
		lo, hi, eights = p.aligned(from, len(dst))
		done := unpackWide(dst[lo:hi], eights, packedBytes(p.n, width)-(from+lo)/8*int(width), p, base)
		if lo+done < hi {
			unpackers[width](dst[lo+done:hi], unsafe.Add(eights, done/8*int(width)), base)
		}
	}
	for i := range dst[:lo] {
		dst[i] = base + int64(load(data, uint(from+i)*width)&mask)
	}
	for i := hi; i < len(dst); i++ {
		dst[i] = base + int64(load(data, uint(from+i)*width)&mask)
	}
}

// FillSequence fills dst with first, first+step and so on.
func FillSequence(dst []int64, first, step int64) {
	if done := len(dst) &^ 7; wide && done >= 32 {
		fillEights(&dst[0], done/8, &[4]int64{first, first + step, first + 2*step, first + 3*step}, 4*step)
		dst, first = dst[done:], first+int64(done)*step
	}
	for ; len(dst) >= 8; dst, first = dst[8:], first+8*step {
		a, b := first+2*step, first+4*step
		dst[0], dst[1], dst[2], dst[3] = first, first+step, a, a+step
		dst[4], dst[5], dst[6], dst[7] = b, b+step, b+2*step, b+3*step
	}
	for i := range dst {
		dst[i] = first + int64(i)*step
	}
}

// selection picks rows of a chunk: ids[i] - origin, or with no ids the rows from origin on.
type selection struct {
	ids    []int64
	origin int64
	n      int
}

func (s *selection) row(i int) int {
	if s.ids == nil {
		return int(s.origin) + i
	}
	return int(s.ids[i] - s.origin)
}

func (p *Packed) pick(dst []int64, s *selection) {
	switch {
	case s.ids == nil:
		p.Unpack(dst, int(s.origin), 0)
	case p.width == 0:
		for i, id := range s.ids {
			dst[i] = p.base + p.step*(id-s.origin)
		}
	default:
		base, width, mask, data, origin, n := p.base, p.width, p.mask, p.data, s.origin, uint(p.n)
		dst = dst[:len(s.ids)]
		for i, id := range s.ids {
			row := uint(id - origin)
			if row >= n {
				panic("packed index out of range")
			}
			dst[i] = base + int64(load(data, row*width)&mask)
		}
	}
}

// appendInts packs words, finding their bounds itself.
func appendInts(dst []byte, words []int64) []byte {
	if len(words) == 0 {
		return appendPacked(dst, nil, 0, 0)
	}
	lo, hi := Bounds(words)
	return appendPacked(slices.Grow(dst, 16+packedBytes(len(words), widthOf(lo, hi))), words, lo, hi)
}
