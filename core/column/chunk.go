package column

import (
	"arcadedb/core/value"
	"arcadedb/core/wire"
)

// Chunk is an encoded, immutable column. Rows are read in place, in any order; nothing is decoded up front but a
// dictionary.
//
//	kind byte | flags byte | rows varint | [states Packed] | [distinct varint, or decimal places byte] items | [codes Packed]
//
// Items are one per row, or one per distinct value when there are codes. For a word kind they are one Packed. For
// strings, and for Mixed values in their stored form, they are a Packed of end offsets and then the bytes.
type Chunk struct {
	Kind value.Kind
	Rows int
	// Items are the words themselves in a chunk made by EncodeInts.
	Items Packed

	flags  byte
	power  float64 // if not 0, the words are floats, and the items are those times this
	states Packed
	codes  Packed
	bytes  []byte
	// If there are codes, words or texts are the values in the dictionary.
	dictionary *Vector
	words      []int64
	texts      []string
}

const (
	hasStates = 1 << iota
	hasCodes
	isBlock
	isScaled
)

// blockStart is where a block's bytes begin in its chunk: on a cache line.
const blockStart = 64

// NewBlock returns a chunk that has no rows, and its block of bytes for the caller to fill.
func NewBlock(size int) (chunk, block []byte) {
	chunk = make([]byte, blockStart+size)
	chunk[1] = isBlock
	return chunk, chunk[blockStart:]
}

// Block returns the bytes of a chunk made by NewBlock.
func (c *Chunk) Block() []byte { return c.bytes }

// maxChunkRows is far above what any writer puts in a chunk; it bounds what a malformed one can claim.
const maxChunkRows = 1 << 24

// ParseChunk reads a chunk's header. The chunk, and the strings read from it, alias data.
func ParseChunk(data []byte) *Chunk {
	r := wire.Reader{Data: data}
	c := &Chunk{Kind: value.Kind(r.Byte()), flags: r.Byte(), Rows: int(r.Int())}
	if uint(c.Rows) > maxChunkRows || c.Kind > value.String && c.Kind != Mixed {
		wire.Malformed()
	}
	if c.flags == isBlock && c.Rows == 0 && len(data) >= blockStart {
		c.bytes = data[blockStart:]
		return c
	}
	if c.flags&hasStates != 0 {
		c.states = readPacked(&r, c.Rows)
	}
	items := c.Rows
	if c.flags&hasCodes != 0 {
		if items = int(r.Int()); uint(items) > uint(c.Rows) {
			wire.Malformed()
		}
	}
	if c.flags&isScaled != 0 {
		places := int(r.Byte())
		if places >= len(powersOfTen) || c.Kind != value.Float || c.flags&hasCodes != 0 {
			wire.Malformed()
		}
		c.power = powersOfTen[places]
	}
	c.Items = readPacked(&r, items)
	if !c.Kind.IsWord() && items > 0 {
		c.bytes = r.Take(int(c.Items.At(items - 1)))
	}
	if c.flags&hasCodes == 0 {
		return c
	}
	c.codes = readPacked(&r, c.Rows)
	if c.Kind == Mixed {
		wire.Malformed()
	}
	c.dictionary = c.newDictionary(items)
	return c
}

// Overhead returns the bytes that the parsed chunk takes beside its data.
func (c *Chunk) Overhead() int { return 400 + 8*cap(c.words) + 16*len(c.texts) }

func (c *Chunk) item(i int) []byte {
	if i == 0 {
		return c.bytes[:c.Items.At(0)]
	}
	return c.bytes[c.Items.At(i-1):c.Items.At(i)]
}

// Text returns a row of a String chunk.
func (c *Chunk) Text(row int) string {
	if c.texts != nil {
		return c.texts[c.codes.At(row)]
	}
	return wire.Text(c.item(row))
}

// At returns one row.
func (c *Chunk) At(row int) value.Value {
	if c.flags&hasStates != 0 {
		if state := State(c.states.At(row)); state != HasValue {
			return missing(state)
		}
	}
	switch {
	case c.Kind.IsWord():
		return value.OfWord(c.Kind, c.WordAt(row))
	case c.Kind == value.String:
		return value.OfString(c.Text(row))
	}
	return value.Read(&wire.Reader{Data: c.item(row)})
}

// AppendRange adds n rows to out, from row from on.
func (c *Chunk) AppendRange(out *Vector, from, n int) {
	c.appendTo(out, &selection{origin: int64(from), n: n})
}

// WordAt returns a row that has a word.
func (c *Chunk) WordAt(row int) int64 {
	if c.words != nil {
		return c.words[c.codes.At(row)]
	} else if c.power != 0 {
		return unscaled(c.Items.At(row), c.power)
	}
	return c.Items.At(row)
}

// ReadWords fills dst with the rows from row from on, which must all have a word.
func (c *Chunk) ReadWords(dst []int64, from int) {
	if c.words != nil {
		c.decodeWords(dst, &selection{origin: int64(from), n: len(dst)})
	} else {
		c.Items.Unpack(dst, from, 0)
		c.unscale(dst)
	}
}

// AppendRows adds the rows ids[i] - origin to out.
func (c *Chunk) AppendRows(out *Vector, ids []int64, origin int64) {
	c.appendTo(out, &selection{ids: ids, origin: origin, n: len(ids)})
}

func (c *Chunk) appendTo(out *Vector, s *selection) {
	if c.appendCodes(out, s) {
		return
	}
	from := out.Len()
	if c.Kind == Mixed || c.Kind == value.Absent || !out.Extend(c.Kind, s.n) {
		for i := range s.n {
			out.Append(c.At(s.row(i)))
		}
		return
	}
	switch {
	case out.Coding == OnlyStates:
	case c.words != nil:
		c.decodeWords(out.Words[from:], s)
	case c.Kind.IsWord():
		c.Items.pick(out.Words[from:], s)
		c.unscale(out.Words[from:])
	case c.texts == nil && s.ids == nil && s.n > 16:
		c.sliceTexts(out.Texts[from:], int(s.origin))
	default:
		texts := out.Texts[from:]
		for i := range texts {
			texts[i] = c.Text(s.row(i))
		}
	}
	if c.flags&hasStates != 0 {
		c.readStates(out.EditStates()[from:], s)
	}
}

// sliceTexts reads consecutive rows, whose offsets can be unpacked together.
func (c *Chunk) sliceTexts(texts []string, from int) {
	var ends [256]int64
	all, start := wire.Text(c.bytes), int64(0)
	if from > 0 {
		start = c.Items.At(from - 1)
	}
	for at := 0; at < len(texts); at += len(ends) {
		some := texts[at:min(at+len(ends), len(texts))]
		c.Items.Unpack(ends[:len(some)], from+at, 0)
		for i := range some {
			some[i], start = all[start:ends[i]], ends[i]
		}
	}
}

func (c *Chunk) decodeWords(words []int64, s *selection) {
	codes, dictionary := &c.codes, c.words
	if from := int(s.origin); s.ids == nil && codes.base == 0 && codes.width-1 < uint(len(decoders)-1) && from >= 0 && from+s.n <= c.Rows {
		lo, hi, eights := codes.aligned(from, s.n)
		decoders[codes.width](words[lo:hi], eights, (*smallDictionary)(dictionary[:len(smallDictionary{})]))
		for i := range lo {
			words[i] = dictionary[codes.At(from+i)]
		}
		for i := hi; i < s.n; i++ {
			words[i] = dictionary[codes.At(from+i)]
		}
		return
	}
	codes.pick(words, s)
	for i, code := range words {
		words[i] = dictionary[code]
	}
}

func (c *Chunk) readStates(states []State, s *selection) {
	var buffer [256]int64
	for at := 0; at < len(states); at += len(buffer) {
		part := selection{origin: s.origin + int64(at), n: min(len(buffer), len(states)-at)}
		if s.ids != nil {
			part.ids, part.origin = s.ids[at:at+part.n], s.origin
		}
		c.states.pick(buffer[:part.n], &part)
		dst := states[at : at+part.n]
		for i, state := range buffer[:len(dst)] {
			dst[i] = State(state)
		}
	}
}
