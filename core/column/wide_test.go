package column

import (
	"math"
	"math/rand/v2"
	"testing"

	"arcadedb/core/value"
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

func TestTruthsAreJoinedAndCountedAtEveryLength(t *testing.T) {
	for n := range 40 {
		a, b := make([]int64, n+1), make([]int64, n+1)
		for i := range a {
			a[i], b[i] = int64(1-i%2), int64(1-min(i%3, 1))
		}
		And(a[:n], a, b)
		for i, truth := range a[:n] {
			if truth != int64(1-min(i%6, 1)) {
				t.Fatalf("of %d truths, number %d is %d", n, i, truth)
			}
		}
		if got, want := CountOnes(a[:n]), (n+5)/6; got != want || a[n] != int64(1-n%2) {
			t.Fatalf("of %d truths, %d hold, want %d; the next is %d", n, got, want, a[n])
		}
	}
}

func TestDecimalFloatsAreSmallAndKeepEveryBit(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, last := range []float64{7, -0.125, 1e9, math.Copysign(0, -1), math.Pi, 1e300, math.NaN(), math.Inf(1)} {
		var v, got Vector
		for range 3000 {
			v.Append(value.OfFloat(float64(r.IntN(200_000)-100_000) / 100))
		}
		v.Append(value.OfFloat(last))
		data, _ := new(Encoder).Encode(&v)
		if small := last == 7 || last == -0.125; small && len(data) > 3*v.Len() {
			t.Errorf("with %v, %d floats take %d bytes", last, v.Len(), len(data))
		}
		chunk := ParseChunk(data)
		chunk.AppendRange(&got, 0, v.Len())
		for i, want := range v.Words {
			if got.Words[i] != want || chunk.At(i).Word() != want {
				t.Fatalf("with %v, row %d is %v or %v, want %v", last, i, got.At(i), chunk.At(i), v.At(i))
			}
		}
	}
}
