package vector

// The assembly takes whole blocks, and the portable loops take the rest.
const (
	floatBlock = 8
	byteBlock  = 64
)

// Dot returns the inner product. b must be at least as long as a.
func Dot(a, b []float32) float32 {
	b = b[:len(a)]
	if n := len(a) &^ (floatBlock - 1); accelerated && n > 0 {
		return dotBlocks(&a[0], &b[0], n) + portableDot(a[n:], b[n:])
	}
	return portableDot(a, b)
}

// SquaredDistance returns the square of the Euclidean distance. b must be at least as long as a.
func SquaredDistance(a, b []float32) float32 {
	b = b[:len(a)]
	if n := len(a) &^ (floatBlock - 1); accelerated && n > 0 {
		return squaredDistanceBlocks(&a[0], &b[0], n) + portableSquaredDistance(a[n:], b[n:])
	}
	return portableSquaredDistance(a, b)
}

func portableDot(a, b []float32) (sum float32) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}

func portableSquaredDistance(a, b []float32) (sum float32) {
	for i, x := range a {
		sum += (x - b[i]) * (x - b[i])
	}
	return sum
}

// portableDotInt8 is what dotInt8 computes. That takes whole blocks, in which no code is -128.
func portableDotInt8(a, b []int8) (sum int32) {
	for i, x := range a {
		sum += int32(x) * int32(b[i])
	}
	return sum
}
