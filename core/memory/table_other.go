//go:build !linux

package memory

// NewTable returns n zero words that will be read at random.
func NewTable(n int) []uint64 { return make([]uint64, n) }
