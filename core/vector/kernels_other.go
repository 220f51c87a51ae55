//go:build !amd64 && !arm64

package vector

import "unsafe"

const accelerated = false

func dotInt8(a, b []int8) int32 { return portableDotInt8(a, b) }

func dotBlocks(a, b *float32, n int) float32 {
	return portableDot(unsafe.Slice(a, n), unsafe.Slice(b, n))
}

func squaredDistanceBlocks(a, b *float32, n int) float32 {
	return portableSquaredDistance(unsafe.Slice(a, n), unsafe.Slice(b, n))
}

func prefetch(*byte, int) {}
