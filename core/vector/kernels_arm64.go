package vector

// Every arm64 processor has NEON.
const accelerated = true

func dotInt8(a, b []int8) int32 { return dotInt8NEON(&a[0], &b[0], len(a)) }

//go:noescape
func dotBlocks(a, b *float32, n int) float32

//go:noescape
func squaredDistanceBlocks(a, b *float32, n int) float32

//go:noescape
func dotInt8NEON(a, b *int8, n int) int32

//go:noescape
func prefetch(a *byte, n int)
