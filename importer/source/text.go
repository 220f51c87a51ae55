package source

import (
	"bufio"
	"bytes"
	"cmp"
	"math"
	"unicode/utf8"

	simd "github.com/segmentio/asm/utf8"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/importer/pipeline"
)

const (
	// BlockBytes is the usual size of a block. With the vectors parsed from it, it stays in the L2 cache.
	BlockBytes = sizes.Batch * 128
	// Padding is the capacity that a block has past its end, so that a tokenizer may read a word at a time.
	Padding = 32

	headBytes = 64 << 10
	// longestRecord leaves room for the largest value with every character escaped by another.
	longestRecord = 2*sizes.MaxValueBytes + BlockBytes
)

// Text is one reading of a file, unpacked and decoded.
type Text struct {
	path       string
	stream     *Stream
	reader     *bufio.Reader
	transcoded bool
	carried    []byte // read, but not yet handed out
	ended      bool
	left       int64 // of the file's Limit
}

// Open starts a reading, which the caller must close.
func (f File) Open() *Text {
	t := &Text{path: f.Path, stream: f.Stream(), left: cmp.Or(f.Limit, math.MaxInt64)}
	if err := fault.Try(func() { t.decode(f.Encoding) }); err != nil {
		t.Close()
		fault.Check(err)
	}
	return t
}

func (t *Text) decode(encoding string) {
	t.reader = t.stream.Reader
	charset := unicode.UTF8
	if encoding != "" {
		var err error
		if charset, err = htmlindex.Get(encoding); err != nil {
			fault.Raise(fault.Argument, "%q is not a known encoding; examples are utf-8, utf-16le and windows-1252", encoding)
		}
	}
	const mark = "\ufeff"
	switch {
	case t.stream.startsWith(mark):
		_, err := t.reader.Discard(len(mark))
		t.stream.check(err)
	case charset != unicode.UTF8 || t.stream.startsWith("\xff\xfe") || t.stream.startsWith("\xfe\xff"):
		decoded := transform.NewReader(t.reader, unicode.BOMOverride(charset.NewDecoder()))
		t.reader, t.transcoded = bufio.NewReaderSize(decoded, headBytes), true
	}
}

// Close ends the reading.
func (t *Text) Close() { t.stream.Close() }

// Extension is that of the Stream.
func (t *Text) Extension() string { return t.stream.Extension() }

// Head returns the start of the text, until the first call of Next.
func (t *Text) Head() []byte {
	head, err := t.reader.Peek(headBytes)
	t.stream.check(err)
	return head
}

// Next returns the next block, in buffer if it fits, and an empty one at the end. A block ends in a line break.
// whole returns the length of the whole records at the start of some text.
func (t *Text) Next(buffer []byte, memory *pipeline.Memory, whole func([]byte) int) []byte {
	block := append(reserve(buffer[:0], len(t.carried), memory), t.carried...)
	t.carried = t.carried[:0]
	for size := max(BlockBytes, len(block)); ; size = min(2*size, longestRecord) {
		if block = t.fill(block, size, memory); t.ended {
			if len(block) > 0 && block[len(block)-1] != '\n' {
				block = append(block, '\n')
			}
			return block
		}
		if n := whole(block); n > 0 {
			t.carried = append(t.carried, block[n:]...)
			return block[:n]
		}
		if t.left == 0 { // the rest is part of a record that the limit cuts
			return block[:0]
		}
		if size == longestRecord {
			fault.Raise(fault.Import, "%s has a row of more than %d MiB; is a quote left open?", t.path, size>>20)
		}
	}
}

func (t *Text) fill(block []byte, size int, memory *pipeline.Memory) []byte {
	for !t.ended && len(block) < size && t.left > 0 {
		block = reserve(block, size, memory)
		n, err := t.reader.Read(block[len(block):size][:min(int64(size-len(block)), t.left)])
		if t.left -= int64(n); t.left == 0 && err == nil {
			_, err = t.reader.Peek(1) // a file may end just at the limit
		}
		t.stream.check(err)
		block, t.ended = block[:len(block)+n], err != nil
	}
	return block
}

func reserve(block []byte, size int, memory *pipeline.Memory) []byte {
	if size += 1 + Padding; size <= cap(block) {
		return block
	}
	work := "reading a file"
	if size > 4*BlockBytes {
		work = "reading a very long row (is a quote left open?)"
	}
	memory.Reserve(size-cap(block), work)
	return append(make([]byte, 0, size), block...)
}

// Unread puts the end of the last block back, to be the start of the next.
func (t *Text) Unread(rest []byte) { t.carried = append(bytes.Clone(rest), t.carried...) }

// Invalid returns the number of lines before a block's first byte that is not valid in the encoding, or -1.
// Any goroutine may call it.
func (t *Text) Invalid(block []byte) int {
	at := 0
	switch {
	case t.transcoded: // a decoder marks what it cannot read
		at = bytes.Index(block, []byte(string(utf8.RuneError)))
	case simd.Valid(block):
		at = -1
	default:
		for r, n := utf8.DecodeRune(block); r != utf8.RuneError || n > 1; r, n = utf8.DecodeRune(block[at:]) {
			at += n
		}
	}
	if at < 0 {
		return -1
	}
	return Lines(block[:at])
}

// InvalidText is the reason to give for what Invalid finds.
const InvalidText = "the text is not valid UTF-8, or not valid in the encoding that was set; " +
	"save the file as UTF-8, or name its encoding in the setting encoding (such as windows-1252)"

// Lines counts the line breaks in text: LF, CR and CRLF.
func Lines(text []byte) int {
	lines := bytes.Count(text, []byte{'\n'})
	for at := 0; ; {
		n := bytes.IndexByte(text[at:], '\r')
		if n < 0 {
			return lines
		}
		if at += n + 1; at == len(text) || text[at] != '\n' {
			lines++
		}
	}
}
