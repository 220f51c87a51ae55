package table

import (
	"iter"
	"math/bits"
	"slices"

	"arcadedb/core/sizes"
	"arcadedb/core/wire"
)

// bitmap is a set of the positions of one row group. The nil bitmap is empty.
type bitmap []uint64

const groupWords = sizes.GroupRows / 64

func groupOf(position int64) int { return int(position >> sizes.GroupShift) }

func offsetOf(position int64) int { return int(position & (sizes.GroupRows - 1)) }

// word returns the bits of offsets 64*i and on. A bitmap ends at its last word that is not zero, or later.
func (b bitmap) word(i int) uint64 {
	if i < len(b) {
		return b[i]
	}
	return 0
}

func (b bitmap) has(offset int) bool { return b.word(offset>>6)>>(offset&63)&1 != 0 }

func (b *bitmap) add(offset int) {
	if missing := offset>>6 + 1 - len(*b); missing > 0 {
		*b = append(*b, make([]uint64, missing)...)
	}
	(*b)[offset>>6] |= 1 << (offset & 63)
}

func (b bitmap) union(other bitmap) bitmap {
	if len(b) < len(other) {
		b, other = other, b
	}
	b = slices.Clone(b)
	for i, word := range other {
		b[i] |= word
	}
	return b
}

func (b bitmap) minus(other bitmap) bitmap {
	b = slices.Clone(b)
	for i := range min(len(b), len(other)) {
		b[i] &^= other[i]
	}
	return b
}

func (b bitmap) count() (n int) {
	for _, word := range b {
		n += bits.OnesCount64(word)
	}
	return n
}

func (b bitmap) offsets() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range b {
			for ; word != 0; word &= word - 1 {
				if !yield(i<<6 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// spanWord returns word i of the set of offsets from lo up to hi.
func spanWord(i, lo, hi int) uint64 {
	lo, hi = max(lo-i<<6, 0), min(hi-i<<6, 64)
	if lo >= hi {
		return 0
	}
	return ^uint64(0) >> (64 - (hi - lo)) << lo
}

// append writes the words as runs of equal ones, which makes holes and ranges of deletions a few bytes each.
func (b bitmap) append(dst []byte) []byte {
	for i := 0; i < len(b); {
		run := 1
		for i+run < len(b) && b[i+run] == b[i] {
			run++
		}
		dst, i = wire.AppendInt(wire.AppendInt(dst, run), int64(b[i])), i+run
	}
	return wire.AppendInt(dst, 0)
}

func readBitmap(r *wire.Reader) (b bitmap) {
	for run := r.Int(); run != 0; run = r.Int() {
		if run < 0 || run > int64(groupWords-len(b)) {
			wire.Malformed()
		}
		word := uint64(r.Int())
		for range run {
			b = append(b, word)
		}
	}
	return b
}
