package index

import "strings"

// vocabulary numbers words. Most are short, and are found as one machine word with no text to compare.
type vocabulary struct {
	short map[uint64]int32
	long  map[string]int32
}

func newVocabulary() *vocabulary { return &vocabulary{map[uint64]int32{}, map[string]int32{}} }

const shortWord = 7

func packed(word string) uint64 {
	bytes := uint64(1) // which tells the length
	for i := range len(word) {
		bytes = bytes<<8 | uint64(word[i])
	}
	return bytes
}

func (v *vocabulary) find(word string) (number int32, found bool) {
	if len(word) <= shortWord {
		number, found = v.short[packed(word)]
	} else {
		number, found = v.long[word]
	}
	return number, found
}

func (v *vocabulary) add(word string, number int32) {
	if len(word) <= shortWord {
		v.short[packed(word)] = number
	} else {
		v.long[strings.Clone(word)] = number
	}
}
