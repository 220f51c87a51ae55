//go:build !amd64

package column

import "unsafe"

// These are never called: only amd64 has loops that take several words at once.
const wide = false

func unpackWide([]int64, unsafe.Pointer, int, *Packed, int64) int { return 0 }

func fillEights(*int64, int, *[4]int64, int64) {}

func compareIntEights(_, _ *int64, _ int, _ int64, _ *[4]int64) {}

func compareFloatEights(*int64, *float64, int, float64, *[4]int64) {}

func unscaleEights(*int64, int, float64) {}

func andEights(_, _, _ *int64, _ int) {}

func sumEights(*[4]int64, *int64, int) {}
