package parquet

import (
	"errors"

	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
)

// Snappy and zstd allocate whatever length the compressed bytes claim, which damage can make gigabytes.
func init() {
	bound(compress.Codecs.Snappy, func(packed []byte) uint64 { return uint64(must(s2.DecodedLen(packed))) })
	bound(compress.Codecs.Zstd, func(packed []byte) uint64 {
		var header zstd.Header
		_ = header.Decode(packed) // the codec reports what is wrong with it
		return header.FrameContentSize
	})
}

// boundedCodec refuses a page that claims to be longer than the room that its header asked for.
type boundedCodec struct {
	compress.Codec
	claimed func(packed []byte) uint64
}

func bound(name compress.Compression, claimed func([]byte) uint64) {
	compress.RegisterCodec(name, boundedCodec{must(compress.GetCodec(name)), claimed})
}

// Decode implements compress.Codec, whose way to fail is to panic.
func (c boundedCodec) Decode(dst, packed []byte) []byte {
	if len(packed) > 0 && c.claimed(packed) > uint64(cap(dst)) {
		panic(errors.New("a page is longer than its header says"))
	}
	return c.Codec.Decode(dst, packed)
}
