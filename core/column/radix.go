package column

import (
	"math/bits"

	"arcadedb/core/memory"
)

// Radix sorts words. It keeps its memory between calls.
type Radix struct{ order, sorted, counts []int32 }

// Order returns the indexes of words in rising order, and those of equal words as they stand. It is valid until the
// next call. Words that are dense, as the ends of edges are, take one pass.
func (r *Radix) Order(words []int64) []int32 {
	if len(words) == 0 {
		return nil
	}
	lo, hi := Bounds(words)
	keyBits, widest := max(bits.Len64(uint64(hi-lo)), 1), min(max(bits.Len(uint(len(words))), 8), 19)
	passes := (keyBits + widest - 1) / widest
	digitBits := uint((keyBits + passes - 1) / passes)
	mask := uint64(1)<<digitBits - 1
	r.order, r.sorted, r.counts = memory.Grow(r.order[:0], len(words)), memory.Grow(r.sorted[:0], len(words)), memory.Grow(r.counts[:0], 1<<digitBits)
	for pass := range uint(passes) {
		shift, counts, sorted := pass*digitBits&63, r.counts, r.sorted
		clear(counts)
		for _, word := range words {
			counts[uint64(word-lo)>>shift&mask]++
		}
		var total int32
		for digit, count := range counts {
			counts[digit], total = total, total+count
		}
		if pass == 0 {
			for i, word := range words {
				at := &counts[uint64(word-lo)&mask]
				sorted[*at] = int32(i)
				*at++
			}
		} else {
			for _, i := range r.order {
				at := &counts[uint64(words[i]-lo)>>shift&mask]
				sorted[*at] = i
				*at++
			}
		}
		r.order, r.sorted = r.sorted, r.order
	}
	return r.order
}
