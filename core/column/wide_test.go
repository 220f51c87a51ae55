package column

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestEveryWidthUnpacksAsItReadsOneByOne(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for width := 1; width <= 64; width++ {
		words := make([]int64, 200+width)
		for i := range words {
			words[i] = int64(r.Uint64()>>(64-width)) - 77
		}
		items := &ParseChunk(EncodeInts(words)).Items
		for from := range 20 {
			got := make([]int64, len(words)-from*(1+width%3))
			items.Unpack(got, from, 5)
			for i, word := range got {
				if word != words[from+i]+5 {
					t.Fatalf("width %d: item %d is %d, want %d", width, from+i, word-5, words[from+i])
				}
			}
		}
	}
}

func TestWideComparisons(t *testing.T) {
	results, out := Results{3, 5, 9, 17}, make([]int64, 8)
	ints := []int64{math.MinInt64, -2, -1, 0, 1, -1, 2, math.MaxInt64}
	for i := range CompareInts(out, ints, -1, &results) {
		if want := [...]int64{3, 3, 5, 9, 9, 5, 9, 9}[i]; out[i] != want {
			t.Errorf("%d gave %d, want %d", ints[i], out[i], want)
		}
	}
	floats := []float64{math.Inf(-1), -1, math.Copysign(0, -1), 0, math.NaN(), 5e-324, 2, math.Inf(1)}
	for i := range CompareFloats(out, floats, 0, &results) {
		if want := [...]int64{3, 3, 5, 5, 17, 9, 9, 9}[i]; out[i] != want {
			t.Errorf("%v gave %d, want %d", floats[i], out[i], want)
		}
	}
}
