package vector

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestFloatKernelsMatchThePortableOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 200 {
		a, b := make([]float32, n+1)[1:], make([]float32, n) // one of them is not aligned
		for i := range a {
			a[i], b[i] = float32(random.NormFloat64()), float32(random.NormFloat64())
		}
		for name, pair := range map[string][2]float32{
			"Dot": {Dot(a, b), portableDot(a, b)}, "SquaredDistance": {SquaredDistance(a, b), portableSquaredDistance(a, b)},
		} {
			if !(math.Abs(float64(pair[0]-pair[1])) <= 1e-5*float64(n)) {
				t.Errorf("%s of %d is %v, want %v", name, n, pair[0], pair[1])
			}
		}
	}
}

func TestByteKernelMatchesThePortableOne(t *testing.T) { compareByteKernel(t) }

func compareByteKernel(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, n := range []int{byteBlock, 2 * byteBlock, 7 * byteBlock, MaxDimensions} {
		for _, fill := range []func() (int, int){
			func() (int, int) { return random.IntN(255) - 127, random.IntN(255) - 127 },
			func() (int, int) { return 127, 127 },
			func() (int, int) { return -127, 127 },
			func() (int, int) { return -127, -127 },
		} {
			a, b := make([]int8, n), make([]int8, n)
			for i := range a {
				x, y := fill()
				a[i], b[i] = int8(x), int8(y)
			}
			if got, want := dotInt8(a, b), portableDotInt8(a, b); got != want {
				t.Errorf("the product of %d codes is %d, want %d", n, got, want)
			}
		}
	}
}
