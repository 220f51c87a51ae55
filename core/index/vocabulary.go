package index

import (
	"math/bits"
	"strings"

	"arcadedb/core/column"
)

// vocabulary numbers words. Nearly all fit in a slot of its table, so finding one follows no pointer.
type vocabulary struct {
	slots []wordSlot
	used  int
	long  map[string]int32
}

type wordSlot struct {
	word   shortWord // zero in a free slot
	number int32
}

// shortWord holds a word's first and last bytes, which overlap, and one more than its length in the tail's low byte.
type shortWord struct {
	head, tail uint64
}

const longestShort = 15

func newVocabulary() *vocabulary {
	return &vocabulary{slots: make([]wordSlot, 16), long: map[string]int32{}}
}

func shorten(word string) shortWord {
	n := len(word)
	switch {
	case n >= 8:
		return shortWord{uint64(fourBytes(word)) | uint64(fourBytes(word[4:]))<<32,
			(uint64(fourBytes(word[n-8:]))|uint64(fourBytes(word[n-4:]))<<32)&^0xff | uint64(n+1)}
	case n >= 4:
		return shortWord{uint64(fourBytes(word)) | uint64(fourBytes(word[n-4:]))<<32, uint64(n + 1)}
	case n > 0:
		return shortWord{uint64(word[0]) | uint64(word[n/2])<<8 | uint64(word[n-1])<<16, uint64(n + 1)}
	}
	return shortWord{tail: 1}
}

func fourBytes(s string) uint32 {
	_ = s[3]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}

// slot returns the one that has a word, or the free one for it.
func (v *vocabulary) slot(word shortWord) *wordSlot {
	hi, lo := bits.Mul64(word.head^bits.RotateLeft64(word.tail*column.Fibonacci, 32), column.Fibonacci)
	for at, mask := hi^lo>>32, uint64(len(v.slots)-1); ; at++ {
		if s := &v.slots[at&mask]; s.word == word || s.word.tail == 0 {
			return s
		}
	}
}

func (v *vocabulary) find(word string) (number int32, found bool) {
	if len(word) > longestShort {
		number, found = v.long[word]
		return number, found
	}
	s := v.slot(shorten(word))
	return s.number, s.word.tail != 0
}

func (v *vocabulary) add(word string, number int32) {
	if len(word) > longestShort {
		v.long[strings.Clone(word)] = number
		return
	}
	if v.used++; 2*v.used > len(v.slots) {
		old := v.slots
		v.slots = make([]wordSlot, 2*len(old))
		for _, s := range old {
			if s.word.tail != 0 {
				*v.slot(s.word) = s
			}
		}
	}
	short := shorten(word)
	*v.slot(short) = wordSlot{short, number}
}
