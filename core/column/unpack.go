package column

import "unsafe"

// The compiler makes a copy of a generic function for each array length, in which that length is a constant. That
// gives every width its own loop, with fixed offsets and shifts, three times as fast as one loop for all.
type widths interface {
	[1]byte | [2]byte | [3]byte | [4]byte | [5]byte | [6]byte | [7]byte | [8]byte | [9]byte | [10]byte |
		[11]byte | [12]byte | [13]byte | [14]byte | [15]byte | [16]byte | [17]byte | [18]byte | [19]byte | [20]byte |
		[21]byte | [22]byte | [23]byte | [24]byte | [25]byte | [26]byte | [27]byte | [28]byte | [29]byte | [30]byte |
		[31]byte | [32]byte | [33]byte | [34]byte | [35]byte | [36]byte | [37]byte | [38]byte | [39]byte | [40]byte |
		[41]byte | [42]byte | [43]byte | [44]byte | [45]byte | [46]byte | [47]byte | [48]byte | [49]byte | [50]byte |
		[51]byte | [52]byte | [53]byte | [54]byte | [55]byte | [56]byte | [64]byte
}

// Eight fields take a whole number of bytes, so these work on eight at a time, from a multiple of eight.
var (
	unpackers = [...]func(dst []int64, data unsafe.Pointer, base int64){
		nil, unpack[[1]byte], unpack[[2]byte], unpack[[3]byte], unpack[[4]byte], unpack[[5]byte],
		unpack[[6]byte], unpack[[7]byte], unpack[[8]byte], unpack[[9]byte], unpack[[10]byte], unpack[[11]byte],
		unpack[[12]byte], unpack[[13]byte], unpack[[14]byte], unpack[[15]byte], unpack[[16]byte], unpack[[17]byte],
		unpack[[18]byte], unpack[[19]byte], unpack[[20]byte], unpack[[21]byte], unpack[[22]byte], unpack[[23]byte],
		unpack[[24]byte], unpack[[25]byte], unpack[[26]byte], unpack[[27]byte], unpack[[28]byte], unpack[[29]byte],
		unpack[[30]byte], unpack[[31]byte], unpack[[32]byte], unpack[[33]byte], unpack[[34]byte], unpack[[35]byte],
		unpack[[36]byte], unpack[[37]byte], unpack[[38]byte], unpack[[39]byte], unpack[[40]byte], unpack[[41]byte],
		unpack[[42]byte], unpack[[43]byte], unpack[[44]byte], unpack[[45]byte], unpack[[46]byte], unpack[[47]byte],
		unpack[[48]byte], unpack[[49]byte], unpack[[50]byte], unpack[[51]byte], unpack[[52]byte], unpack[[53]byte],
		unpack[[54]byte], unpack[[55]byte], unpack[[56]byte], 64: unpack[[64]byte],
	}
	decoders = [...]func(dst []int64, data unsafe.Pointer, dictionary *smallDictionary){
		nil, decode[[1]byte], decode[[2]byte], decode[[3]byte], decode[[4]byte], decode[[5]byte], decode[[6]byte], decode[[7]byte],
	}
)

// smallDictionary has an item for every code of up to 7 bits, so that looking one up needs no check.
type smallDictionary [128]int64

func unpack[W widths](dst []int64, data unsafe.Pointer, base int64) {
	var fields W
	w := uint(len(fields))
	mask := uint64(1)<<w - 1
	for ; len(dst) >= 8; dst, data = dst[8:], unsafe.Add(data, w) {
		dst[0] = base + int64(load(data, 0)&mask)
		dst[1] = base + int64(load(data, w)&mask)
		dst[2] = base + int64(load(data, 2*w)&mask)
		dst[3] = base + int64(load(data, 3*w)&mask)
		dst[4] = base + int64(load(data, 4*w)&mask)
		dst[5] = base + int64(load(data, 5*w)&mask)
		dst[6] = base + int64(load(data, 6*w)&mask)
		dst[7] = base + int64(load(data, 7*w)&mask)
	}
}

func decode[W widths](dst []int64, data unsafe.Pointer, dictionary *smallDictionary) {
	var fields W
	w := uint(len(fields))
	mask := (uint64(1)<<w - 1) % uint64(len(dictionary))
	_ = dictionary[0]
	for ; len(dst) >= 8; dst, data = dst[8:], unsafe.Add(data, w) {
		codes := load(data, 0)
		dst[0] = dictionary[codes&mask]
		dst[1] = dictionary[codes>>w&mask]
		dst[2] = dictionary[codes>>(2*w)&mask]
		dst[3] = dictionary[codes>>(3*w)&mask]
		dst[4] = dictionary[codes>>(4*w)&mask]
		dst[5] = dictionary[codes>>(5*w)&mask]
		dst[6] = dictionary[codes>>(6*w)&mask]
		dst[7] = dictionary[codes>>(7*w)&mask]
	}
}

// aligned returns the part of n fields from index from on that is whole eights, as offsets into those n, and its data.
func (p *Packed) aligned(from, n int) (lo, hi int, data unsafe.Pointer) {
	lo = min(-from&7, n)
	hi = lo + (n-lo)&^7
	return lo, hi, unsafe.Add(p.data, (from+lo)/8*int(p.width))
}
