package vector

import "golang.org/x/sys/cpu"

//go:generate go run -C generate . -out ../kernels_amd64.s -pkg vector

var (
	accelerated = cpu.X86.HasAVX2 && cpu.X86.HasFMA
	hasVNNI     = cpu.X86.HasAVX512VNNI
)

func dotInt8(a, b []int8) int32 {
	if hasVNNI {
		return dotInt8VNNI(&a[0], &b[0], len(a))
	} else if accelerated {
		return dotInt8AVX2(&a[0], &b[0], len(a))
	}
	return portableDotInt8(a, b)
}

//go:noescape
func dotBlocks(a, b *float32, n int) float32

//go:noescape
func squaredDistanceBlocks(a, b *float32, n int) float32

//go:noescape
func dotInt8AVX2(a, b *int8, n int) int32

//go:noescape
func dotInt8VNNI(a, b *int8, n int) int32

//go:noescape
func prefetch(a *byte, n int)
