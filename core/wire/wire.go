// Package wire reads and writes the primitives of the engine's binary formats: varints and length-prefixed bytes.
package wire

import (
	"encoding/binary"
	"hash/crc32"
	"unsafe"

	"arcadedb/core/fault"
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Checksum returns the CRC-32C of data.
func Checksum(data []byte) uint32 { return crc32.Checksum(data, castagnoli) }

// AppendInt appends a zigzag varint.
func AppendInt[T ~int | ~int32 | ~int64](dst []byte, n T) []byte {
	return binary.AppendVarint(dst, int64(n))
}

// AppendText appends a length and the bytes.
func AppendText[T string | []byte](dst []byte, text T) []byte {
	return append(AppendInt(dst, len(text)), text...)
}

// Text views bytes that will never change as a string, without copying.
func Text(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// Reader consumes Data from the front. Input that ends early raises a Corruption error.
type Reader struct{ Data []byte }

// Malformed raises the error for input that no writer of ours produces.
func Malformed() { fault.Raise(fault.Corruption, "encoded data is cut short or malformed") }

// Take returns the next n bytes, which alias Data.
func (r *Reader) Take(n int) []byte {
	if n < 0 || n > len(r.Data) {
		Malformed()
	}
	taken := r.Data[:n:n]
	r.Data = r.Data[n:]
	return taken
}

// Byte reads one byte.
func (r *Reader) Byte() byte { return r.Take(1)[0] }

// Int reads what AppendInt wrote.
func (r *Reader) Int() int64 {
	n, size := binary.Varint(r.Data)
	if size <= 0 {
		Malformed()
	}
	r.Data = r.Data[size:]
	return n
}

// Count reads the number of items that follow. Each takes a byte or more, which bounds what a caller allocates.
func (r *Reader) Count() int {
	n := r.Int()
	if n < 0 || n > int64(len(r.Data)) {
		Malformed()
	}
	return int(n)
}

// Bytes reads what AppendText wrote. The result aliases Data.
func (r *Reader) Bytes() []byte { return r.Take(r.Count()) }

// String reads what AppendText wrote, as a copy.
func (r *Reader) String() string { return string(r.Bytes()) }
