package column

import (
	"arcadedb/core/memory"
	"arcadedb/core/value"
)

// Coding says which of the chunks that have a dictionary give a vector only their codes.
type Coding uint8

// The choices. Words are decoded as they are unpacked, so their codes pay only where they spare a look-up or a call.
const (
	NoCodes Coding = iota
	TextCodes
	AllCodes
	// OnlyStates is for a reader that asks which rows have a value, and leaves the arrays meaningless.
	OnlyStates
)

// AdoptCodes makes the vector a view of codes into a dictionary, to which rows may be added but never changed.
// Until Decode it has a Kind and a length, but nothing in its arrays and States.
func (v *Vector) AdoptCodes(dictionary *Vector, codes []int64) {
	v.Clear()
	v.Kind, v.Dictionary, v.Codes, v.n, v.encoded = dictionary.Kind, dictionary, codes, len(codes), true
}

// Decode fills the arrays of a vector that has only codes, and keeps those. It returns v.
func (v *Vector) Decode() *Vector {
	if v.encoded {
		v.decode()
	}
	return v
}

func (v *Vector) decode() {
	dictionary, codes := v.Dictionary, v.Codes
	takeRows(v, dictionary, codes)
	v.Dictionary, v.Codes = dictionary, codes
}

// dropCodes prepares for a change, which the codes would not follow.
func (v *Vector) dropCodes() {
	if v.Dictionary != nil {
		v.Decode().Dictionary = nil
	}
}

// newDictionary returns a chunk's distinct values and then, if it has rows without a value, null and absent.
func (c *Chunk) newDictionary(items int) *Vector {
	d := &Vector{}
	if c.Kind.IsWord() {
		d.Words = make([]int64, 0, max(items+2, len(smallDictionary{})))
		c.Items.Unpack(d.Reset(c.Kind, items), 0, 0)
		c.words = d.Words
	} else {
		d.Texts = make([]string, 0, items+2)
		d.Extend(value.String, items)
		c.sliceTexts(d.Texts, 0)
		c.texts = d.Texts
	}
	if c.flags&hasStates != 0 {
		d.AppendMissing(IsNull, 1)
		d.AppendMissing(IsAbsent, 1)
	}
	return d
}

// appendCodes reports false unless out wants the chunk's codes, and has no rows but the chunk's.
func (c *Chunk) appendCodes(out *Vector, s *selection) bool {
	if c.dictionary == nil || out.Coding != AllCodes && (out.Coding != TextCodes || c.Kind != value.String) ||
		out.n > 0 && (!out.encoded || out.Dictionary != c.dictionary) {
		return false
	}
	from := out.n
	out.AdoptCodes(c.dictionary, memory.Grow(out.Codes[:from], s.n))
	codes := out.Codes[from:]
	if c.codes.pick(codes, s); c.flags&hasStates != 0 {
		states, last := memory.Grow(out.States, s.n), int64(c.Items.n-1)
		c.readStates(states, s)
		for i, state := range states {
			if state != HasValue {
				codes[i] = last + int64(state)
			}
		}
		out.States = states[:0]
	}
	return true
}
