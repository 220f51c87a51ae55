package column

import (
	"bytes"
	"math"
	"slices"

	"arcadedb/core/memory"
	"arcadedb/core/value"
	"arcadedb/core/wire"
)

// Stats describes a chunk, so that a scan can pass over it unread.
type Stats struct {
	Kind value.Kind
	// Min and Max are the words of the least and greatest value, for a word kind. NaN is left out.
	Min, Max int64
	// Whole says that those leave nothing out: every row has a value, and none is NaN.
	Whole bool
}

// wholeKind is added to the stored kind of stats that are Whole.
const wholeKind = 0x40

// Append appends the stored form.
func (s Stats) Append(dst []byte) []byte {
	if s.Whole {
		s.Kind += wholeKind
	}
	return wire.AppendInt(wire.AppendInt(append(dst, byte(s.Kind)), s.Min), s.Max)
}

// ReadStats reads what Append wrote.
func ReadStats(r *wire.Reader) Stats {
	s := Stats{Kind: value.Kind(r.Byte()), Min: r.Int(), Max: r.Int()}
	if s.Whole = s.Kind >= wholeKind && s.Kind != Mixed; s.Whole {
		s.Kind -= wholeKind
	}
	return s
}

// Encoder turns vectors into chunks, choosing the encoding. It keeps scratch memory between calls.
type Encoder struct {
	out   []byte
	bytes []byte
	ints  []int64
	codes []int64
	texts map[string]int64
}

// Encode returns the vector as a chunk. It may overwrite what the vector holds for rows without a value.
func (e *Encoder) Encode(v *Vector) ([]byte, Stats) {
	v.DropEmptyStates()
	e.out = wire.AppendInt(append(e.out[:0], byte(v.Kind), 0), v.Len())
	if len(v.States) != 0 {
		e.out[1] |= hasStates
		e.ints = memory.Grow(e.ints[:0], v.Len())
		for i, state := range v.States {
			e.ints[i] = int64(state)
		}
		e.out = appendInts(e.out, e.ints)
	}
	stats := Stats{Kind: v.Kind}
	switch {
	case v.Kind == value.Absent:
		e.out = appendPacked(e.out, nil, 0, 0)
	case v.Kind.IsWord():
		stats.Min, stats.Max = e.encodeWords(v)
		stats.Whole = len(v.States) == 0 && (!v.Kind.IsFloat() || !slices.ContainsFunc(v.Floats(), math.IsNaN))
	case v.Kind == value.String:
		return e.encodeTexts(v), stats
	default:
		e.encodeValues(v)
	}
	return slices.Clone(e.out), stats
}

// EncodeInts returns a chunk whose Items are words.
func EncodeInts(words []int64) []byte {
	return appendInts(wire.AppendInt([]byte{byte(value.Int), 0}, len(words)), words)
}

func (e *Encoder) encodeWords(v *Vector) (least, greatest int64) {
	words := v.Words
	if first := bytes.IndexByte(v.States, HasValue); first >= 0 { // a filler that widens nothing
		for i, state := range v.States {
			if state != HasValue {
				words[i] = words[first]
			}
		}
	}
	lo, hi := Bounds(words)
	distinct := words
	if widthOf(lo, hi) > 12 && e.findWordCodes(words) {
		distinct = e.ints
		e.startDictionary(len(distinct))
		e.out = appendPacked(e.out, distinct, lo, hi)
		e.out = appendPacked(e.out, e.codes, 0, int64(len(distinct)-1))
	} else if v.Kind != value.Float || lo == hi || !e.encodeScaled(v.Floats()) {
		e.out = appendPacked(e.out, words, lo, hi)
	}
	if v.Kind.IsFloat() {
		return floatBounds(distinct)
	}
	return lo, hi
}

func (e *Encoder) encodeScaled(floats []float64) bool {
	e.ints = memory.Grow(e.ints[:0], len(floats))
	places := scale(e.ints, floats)
	if places >= 0 {
		e.out[1] |= isScaled
		e.out = appendInts(append(e.out, byte(places)), e.ints)
	}
	return places >= 0
}

func floatBounds(words []int64) (least, greatest int64) {
	lo, hi := math.Inf(1), math.Inf(-1)
	for _, word := range words {
		f := math.Float64frombits(uint64(word))
		if f < lo {
			lo = f
		}
		if f > hi {
			hi = f
		}
	}
	return int64(math.Float64bits(lo)), int64(math.Float64bits(hi))
}

func (e *Encoder) startDictionary(size int) {
	e.out[1] |= hasCodes
	e.out = wire.AppendInt(e.out, size)
}

// findWordCodes fills e.ints with the distinct words and e.codes with each row's, unless there are too many.
func (e *Encoder) findWordCodes(words []int64) bool {
	const slotBits = 12
	var slots [1 << slotBits]uint16 // a code plus one
	limit := min(len(slots)/4, len(words)/4)
	distinct, codes := e.ints[:0], memory.Grow(e.codes[:0], len(words))
	e.codes = codes
	for i, word := range words {
		slot := uint64(word) * Fibonacci >> (64 - slotBits)
		for slots[slot] != 0 && distinct[slots[slot]-1] != word {
			slot = (slot + 1) % uint64(len(slots))
		}
		if slots[slot] == 0 {
			if len(distinct) >= limit {
				return false
			}
			distinct = append(distinct, word)
			slots[slot] = uint16(len(distinct))
		}
		codes[i] = int64(slots[slot] - 1)
	}
	e.ints = distinct
	return true
}

// encodeTexts returns the whole chunk, so that the texts are copied only once.
func (e *Encoder) encodeTexts(v *Vector) []byte {
	for i, state := range v.States {
		if state != HasValue {
			v.Texts[i] = ""
		}
	}
	items, coded := e.findTextCodes(v.Texts)
	if coded {
		e.startDictionary(len(items))
	}
	e.ints, e.bytes = memory.Grow(e.ints[:0], len(items)), e.bytes[:0]
	size := 0
	for i, item := range items {
		size += len(item)
		e.ints[i] = int64(size)
	}
	if e.out = appendInts(e.out, e.ints); coded {
		e.bytes = appendPacked(e.bytes, e.codes, 0, int64(len(items)-1))
	}
	chunk := append(make([]byte, 0, len(e.out)+size+len(e.bytes)), e.out...)
	for _, item := range items {
		chunk = append(chunk, item...)
	}
	return append(chunk, e.bytes...)
}

// findTextCodes returns the distinct texts, with each row's in e.codes, or all texts if few repeat.
func (e *Encoder) findTextCodes(texts []string) ([]string, bool) {
	const sample = 1024 // hashing every row of a column that does not repeat would double its cost
	if e.texts == nil {
		e.texts = map[string]int64{}
	}
	defer clear(e.texts)
	var distinct []string
	e.codes = e.codes[:0]
	for i, text := range texts {
		code, seen := e.texts[text]
		if !seen {
			if len(distinct) >= len(texts)/4 || i >= sample && len(distinct) > i-i/16 {
				return texts, false
			}
			code = int64(len(distinct))
			e.texts[text], distinct = code, append(distinct, text)
		}
		e.codes = append(e.codes, code)
	}
	return distinct, true
}

func (e *Encoder) encodeValues(v *Vector) {
	e.bytes, e.ints = e.bytes[:0], e.ints[:0]
	for i := range v.Len() {
		e.bytes = value.Append(e.bytes, v.At(i))
		e.ints = append(e.ints, int64(len(e.bytes)))
	}
	e.out = append(appendInts(e.out, e.ints), e.bytes...)
}
