package vector

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/zeebo/xxh3"

	"arcadedb/core/sizes"
)

// A node is a whole number of cache lines, in the machine's byte order:
//
//	floats, or codes padded to a block | header | number of links | links in the lowest layer

type header struct {
	scale    float32 // what the floats or codes are multiplied by
	square   float32 // of the length
	position int64
	hash     uint32 // of the row's vector, which tells whether the node is stale
	upper    int32  // where its links in the higher layers start
}

const (
	cacheLine   = 64
	headerBytes = int(unsafe.Sizeof(header{}))
	// Up to fewDimensions, codes save little and blur much.
	fewDimensions = 32
	leastDegree   = 16
)

// layout is how an index's settings shape its nodes.
type layout struct {
	*Settings
	quantized         bool
	euclidean, cosine bool
	degree            int // in the lowest layer; the others have half
	vectorBytes       int
	stride            int
	pageShift         uint
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

func layoutOf(s *Settings) layout {
	l := layout{
		Settings: s, quantized: s.Quantization != "NONE" && s.Dimensions > fewDimensions, degree: max(s.MaxConnections, leastDegree),
		euclidean: s.Similarity == Euclidean, cosine: s.Similarity == Cosine, vectorBytes: roundUp(4*s.Dimensions, 8),
	}
	if l.quantized {
		l.vectorBytes = roundUp(s.Dimensions, byteBlock)
	}
	l.stride = roundUp(l.vectorBytes+headerBytes+4*(1+l.degree), cacheLine)
	l.pageShift = uint(bits.Len(uint(sizes.GraphPageBytes/l.stride|1)) - 1)
	return l
}

func (l *layout) header(node unsafe.Pointer) *header {
	return (*header)(unsafe.Add(node, l.vectorBytes))
}

func (l *layout) floats(node unsafe.Pointer) []float32 {
	return unsafe.Slice((*float32)(node), l.Dimensions)
}

func (l *layout) codes(node unsafe.Pointer) []int8 { return unsafe.Slice((*int8)(node), l.vectorBytes) }

func hashOf(v []float32) uint32 {
	return uint32(xxh3.Hash(unsafe.Slice((*byte)(unsafe.Pointer(&v[0])), 4*len(v))))
}

// stands reports whether a node stands for the vector that its row has now.
func (l *layout) stands(h *header, now []float32) bool {
	return len(now) == l.Dimensions && hashOf(now) == h.hash
}

// encode fills a blank node. Each vector has a scale of its own, so codes need no training and suit any graph.
func (l *layout) encode(node unsafe.Pointer, position int64, v []float32) {
	length := math.Sqrt(float64(Dot(v, v)))
	stored := length
	if l.quantized {
		stored = quantize(l.codes(node), v)
	} else {
		copy(l.floats(node), v)
	}
	if l.cosine {
		length = 1
	}
	h := l.header(node)
	*h = header{position: position, hash: hashOf(v), square: float32(length * length)}
	if stored > 0 {
		h.scale = float32(length / stored)
	}
}

// quantize returns the length of the codes.
func quantize(codes []int8, v []float32) float64 {
	var largest uint32 // the bits of a magnitude order as it does
	for _, x := range v {
		largest = max(largest, math.Float32bits(x)&math.MaxInt32)
	}
	if largest == 0 {
		return 0
	}
	factor := math.MaxInt8 / float64(math.Float32frombits(largest))
	for i, x := range v {
		codes[i] = int8(int32(float64(x)*factor+128.5) - 128)
	}
	return math.Sqrt(float64(dotInt8(codes, codes)))
}

// distance is near what Settings.DistanceFrom gives for the nodes' vectors.
func (l *layout) distance(a, b unsafe.Pointer) float32 {
	var product float32
	switch {
	case l.quantized:
		product = float32(dotInt8(l.codes(a), l.codes(b)))
	case l.euclidean:
		return SquaredDistance(l.floats(a), l.floats(b))
	default:
		product = Dot(l.floats(a), l.floats(b))
	}
	ha, hb := l.header(a), l.header(b)
	switch product = product * ha.scale * hb.scale; {
	case l.cosine:
		return 1 - product
	case l.euclidean:
		return ha.square + hb.square - 2*product
	}
	return -(1 + product) / 2
}

// levelOf returns the highest layer that a node is in. One node in 16 rises from each layer to the next.
func levelOf(id int32) int {
	mixed := uint64(id+1) * 0x9e3779b97f4a7c15
	mixed = (mixed ^ mixed>>31) * 0xbf58476d1ce4e5b9
	return bits.LeadingZeros64(mixed|1) / 4
}
