package column

import "arcadedb/core/value"

// Hash mixes each row's value.Hash into hashes.
func (v *Vector) Hash(hashes []uint64) {
	if len(v.States) == 0 && (v.Kind == value.Int || v.Kind.IsRID()) { // whose hash is its word
		for i, word := range v.Words[:len(hashes)] {
			hashes[i] = (hashes[i]>>29 ^ hashes[i] ^ uint64(word)) * Fibonacci
		}
		return
	} else if len(v.States) == 0 && v.Kind == value.String {
		for i, text := range v.Texts[:len(hashes)] {
			hashes[i] = (hashes[i]>>29 ^ hashes[i] ^ value.Hash(value.OfString(text))) * Fibonacci
		}
		return
	}
	var last value.Value
	var hash uint64
	for i := range hashes {
		if x := v.At(i); !value.Identical(x, last) {
			last, hash = x, value.Hash(x)
		}
		hashes[i] = (hashes[i]>>29 ^ hashes[i] ^ hash) * Fibonacci
	}
}

// Fibonacci is 2^64 over the golden ratio. Multiplying by it spreads any word over the high bits.
const Fibonacci = 0x9E3779B97F4A7C15
