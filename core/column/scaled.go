package column

import "math"

// Most floats that people load were written with a few decimal places. A chunk of those holds integers, which pack into a
// fraction of the space, and a power of ten. The encoder checks that dividing gives back every bit.

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}

// mostScaled bounds the integers to where the wide loop converts them exactly.
const mostScaled = 1 << 50

// scale fills ints with floats times a power of ten, and returns its exponent, or -1 if none serves.
func scale(ints []int64, floats []float64) int {
	for places, power := range powersOfTen {
		if scaleBy(ints, floats, power) {
			return places
		}
	}
	return -1
}

func scaleBy(ints []int64, floats []float64, power float64) bool {
	ints = ints[:len(floats)]
	for i, f := range floats {
		whole := math.RoundToEven(f * power)
		if !(math.Abs(whole) < mostScaled) {
			return false
		}
		if ints[i] = int64(whole); unscaled(ints[i], power) != int64(math.Float64bits(f)) {
			return false
		}
	}
	return true
}

func unscaled(n int64, power float64) int64 { return int64(math.Float64bits(float64(n) / power)) }

// unscale turns a chunk's items into its words, in place.
func (c *Chunk) unscale(items []int64) {
	if c.power == 0 {
		return
	}
	if done := len(items) &^ 7; wide && done > 0 {
		unscaleEights(&items[0], done/8, c.power)
		items = items[done:]
	}
	for i, n := range items {
		items[i] = unscaled(n, c.power)
	}
}
