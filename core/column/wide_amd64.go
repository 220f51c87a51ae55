package column

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// wide says that the loops in wide_amd64.s can run. Each takes a positive number of eights.
var wide = cpu.X86.HasAVX2

// layout says how to turn eight fields of one width into words. Each pair is loaded as 16 bytes from its start.
type layout struct {
	bytes  [8][8]byte // of the pair's 16, those that hold each field
	shifts [8]uint64
	starts [4]uint64
}

var layouts = func() (all [65]layout) {
	for width := range all {
		for field := range 8 {
			l, start := &all[width], field&^1*width/8
			bit := field*width - 8*start
			l.shifts[field], l.starts[field/2] = uint64(bit%8), uint64(start)
			for i := range 8 {
				l.bytes[field][i] = byte(bit/8 + i)
			}
		}
	}
	return all
}()

// unpackWide is an unpacker for as many leading eights as it can read within room bytes. It returns the fields done.
func unpackWide(dst []int64, data unsafe.Pointer, room int, p *Packed, base int64) int {
	l := &layouts[p.width]
	room -= int(l.starts[3]) + 16
	eights := len(dst) / 8
	if !wide || room < 0 || eights < 2 {
		return 0
	} else if (eights-1)*int(p.width) > room {
		eights = room/int(p.width) + 1
	}
	unpackEights(&dst[0], eights, data, int(p.width), l, p.mask, base)
	return 8 * eights
}

//go:noescape
func unpackEights(dst *int64, eights int, data unsafe.Pointer, width int, l *layout, mask uint64, base int64)

//go:noescape
func fillEights(dst *int64, eights int, first *[4]int64, stride int64)

//go:noescape
func compareIntEights(out, values *int64, eights int, c int64, results *[4]int64)

//go:noescape
func compareFloatEights(out *int64, values *float64, eights int, c float64, results *[4]int64)

//go:noescape
func unscaleEights(items *int64, eights int, power float64)

//go:noescape
func andEights(out, a, b *int64, eights int)

//go:noescape
func sumEights(sums *[4]int64, words *int64, eights int)
