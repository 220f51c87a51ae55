// Package scan cuts a text into pieces of whole records, which can then be parsed on any thread.
package scan

import (
	"bytes"
	"cmp"
	"math"

	"arcadedb/core/fault"
	"arcadedb/importer/format"
	"arcadedb/importer/pipeline"
	"arcadedb/importer/source"
)

// Buffer is a window on a file's text. It is for one goroutine at a time.
type Buffer struct {
	// Rest has been read and not yet used. It starts on Line.
	Rest []byte
	Line int64

	path   string
	text   *source.Text
	memory *pipeline.Memory
	window []byte // holds Rest
	left   int64  // of the file's Limit
}

// OpenWhole starts a reading at the first byte. The caller must close it.
func OpenWhole(file source.File, memory *pipeline.Memory) *Buffer {
	b := &Buffer{Line: 1, path: file.Path, memory: memory, left: cmp.Or(file.Limit, math.MaxInt64)}
	file.Limit = 0 // only Cut knows where a record ends
	b.text = file.Open()
	return b
}

// Open is OpenWhole, but starts past the comments at the top.
func Open(file source.File, memory *pipeline.Memory) *Buffer {
	b := OpenWhole(file, memory)
	err := fault.Try(func() {
		for b.More() {
			if b.Skip(len(b.Rest) - len(PastComments(b.Rest))); len(b.Rest) > 0 && !isComment(b.Rest) {
				break
			}
		}
	})
	if err != nil {
		b.Close()
		fault.Check(err)
	}
	return b
}

func isComment(text []byte) bool {
	return bytes.HasPrefix(text, []byte("#")) || bytes.HasPrefix(text, []byte("//"))
}

// PastComments returns a text without the space and the whole comment lines at its start.
func PastComments(text []byte) []byte {
	for {
		text = bytes.TrimLeft(text, " \t\r\n")
		end := -1
		if isComment(text) {
			end = bytes.IndexAny(text, "\r\n")
		}
		if end < 0 {
			return text
		}
		text = text[end:]
	}
}

// Close ends the reading.
func (b *Buffer) Close() { b.text.Close() }

// More adds to Rest, and reports false at the end of the file. Rest at least doubles once it is long, so that a
// caller who scans it again each time stays linear.
func (b *Buffer) More() bool {
	had := len(b.Rest)
	b.window = append(b.window[:0], b.Rest...)
	for len(b.window) <= had || len(b.window) < 2*had && had > source.BlockBytes {
		b.window = b.grow(b.window, source.BlockBytes+2*source.Padding)
		room := b.window[len(b.window):]
		block := b.text.Next(room, b.memory, keepBreakWhole)
		if len(block) == 0 {
			break
		} else if &block[0] == &room[:1][0] {
			b.window = b.window[:len(b.window)+len(block)]
		} else {
			b.window = append(b.grow(b.window, len(block)), block...)
		}
	}
	b.Rest = b.window
	return len(b.Rest) > had
}

func keepBreakWhole(text []byte) int { return len(bytes.TrimSuffix(text, []byte{'\r'})) }

// grow returns dst with room for more bytes.
func (b *Buffer) grow(dst []byte, more int) []byte {
	if need := len(dst) + more; need > cap(dst) {
		need += need / 2
		b.memory.Reserve(need-cap(dst), "reading a record of "+b.path+" (is a quote, a bracket or a tag left open?)")
		dst = append(make([]byte, 0, need), dst...)
	}
	return dst
}

// Skip uses up some bytes.
func (b *Buffer) Skip(n int) {
	if b.Line += int64(source.Lines(b.Rest[:n])); n > 0 && n < len(b.Rest) && b.Rest[n-1] == '\r' && b.Rest[n] == '\n' {
		b.Line-- // the LF will count
	}
	b.Rest, b.left = b.Rest[n:], b.left-int64(n)
}

// Peek skips space and the given separators, and returns the next byte, or 0 at the end.
func (b *Buffer) Peek(separators string) byte {
	for {
		if b.Skip(len(b.Rest) - len(bytes.TrimLeft(b.Rest, " \t\r\n"+separators))); len(b.Rest) > 0 {
			return b.Rest[0]
		}
		if !b.More() {
			return 0
		}
	}
}

// Measure reads until whole, which returns a length at the start of a text, finds one that is not 0. At the end of the
// file it returns all that is left, for the parser to find the fault in.
func (b *Buffer) Measure(whole func([]byte) int) int {
	for {
		if n := whole(b.Rest); n > 0 {
			return n
		}
		if !b.More() {
			return len(b.Rest)
		}
	}
}

var errLimit = fault.New(fault.Internal, "the limit of bytes is reached")

// Cut moves what Measure finds to a piece, and reports false if nothing is left.
func (b *Buffer) Cut(p *Piece, whole func([]byte) int) bool {
	if len(b.Rest) < source.BlockBytes/2 {
		b.More()
	}
	n := b.Measure(whole)
	if int64(n) > b.left {
		if n = whole(b.Rest[:max(b.left, 0)]); n == 0 {
			panic(errLimit)
		}
	}
	spare := p.buffer[:0]
	*p = Piece{Text: b.Rest[:n], FirstLine: b.Line, from: b}
	if b.Skip(n); len(b.Rest) < n { // the shorter part is copied
		p.buffer, b.window = b.window, append(b.grow(spare, len(b.Rest)), b.Rest...)
		b.Rest = b.window
	} else {
		p.buffer = append(b.grow(spare, n), p.Text...)
		p.Text = p.buffer
	}
	return n > 0
}

// Fail raises an error about the current line.
func (b *Buffer) Fail(message string, args ...any) {
	panic(format.Locate(b.path, b.Line, "", fault.New(fault.Import, message, args...)))
}

// Lines returns the length of the whole lines at the start of a text.
func Lines(text []byte) int { return bytes.LastIndexAny(text, "\r\n") + 1 }

// Piece is some whole records.
type Piece struct {
	Text      []byte
	FirstLine int64

	buffer  []byte // holds Text
	from    *Buffer
	counted int
	line    int32
}

// Check raises an error if the piece is not valid in the file's encoding.
func (p *Piece) Check() {
	if lines := p.from.text.Invalid(p.Text); lines >= 0 {
		panic(format.Locate(p.from.path, p.FirstLine+int64(lines), "", fault.New(fault.Import, source.InvalidText)))
	}
}

// LineAt returns the line of a position, counted from FirstLine. It is quick while the positions rise.
func (p *Piece) LineAt(at int) int32 {
	if at < p.counted {
		p.counted, p.line = 0, 0
	}
	if at > 0 && at < len(p.Text) && p.Text[at-1] == '\r' && p.Text[at] == '\n' {
		at--
	}
	if at > p.counted {
		p.line += int32(source.Lines(p.Text[p.counted:at]))
		p.counted = at
	}
	return p.line
}

// Fail raises a fault that no reading can go on from.
func (p *Piece) Fail(at int, cause error) { p.FailAtLine(p.LineAt(at), fault.From(cause)) }

// FailAtLine is Fail for a line, counted from FirstLine.
func (p *Piece) FailAtLine(line int32, cause *fault.Error) {
	panic(format.Locate(p.from.path, p.FirstLine+int64(line), "", cause))
}

// Reading is how a format goes through one file. Its parsers put what they find into a T.
type Reading[T any] struct {
	// Next cuts the next piece, and reports false at the end.
	Next func(*Piece) bool
	// NewParser is called once for each thread.
	NewParser func() func(*Piece, T)
	// Serial says that one parser must see all pieces.
	Serial bool
	// Skipped counts the records before the first piece, such as a header.
	Skipped int64
}

// Run parses pieces on the job's threads. hire returns a thread's target, what to do with it after the parser, still
// in parallel, and what to do then in the file's order.
func (r Reading[T]) Run(job *format.Job, hire func() (target T, prepare, deliver func(*Piece))) {
	threads := job.Threads
	if r.Serial {
		threads = 1
	}
	pipeline.Run(job.Context, threads, func() pipeline.Worker {
		w := &worker[T]{next: r.Next, parse: r.NewParser(), memory: job.Memory}
		w.target, w.prepare, w.deliver = hire()
		return w
	})
}

type worker[T any] struct {
	piece            Piece
	target           T
	next             func(*Piece) bool
	parse            func(*Piece, T)
	prepare, deliver func(*Piece)
	memory           *pipeline.Memory
	reserved         int
}

func (w *worker[T]) Take() (found bool) {
	if err := fault.Try(func() { found = w.next(&w.piece) }); err != nil && fault.From(err) != errLimit {
		fault.Check(err)
	}
	return found
}

func (w *worker[T]) Work() {
	const expansion = 12 // a list of digits takes a value for every two bytes
	if need := expansion * len(w.piece.Text); need > w.reserved {
		w.memory.Reserve(need-w.reserved, "parsing "+w.piece.from.path)
		w.reserved = need
	}
	w.piece.Check()
	w.parse(&w.piece, w.target)
	w.prepare(&w.piece)
}

func (w *worker[T]) Deliver() { w.deliver(&w.piece) }

// RowFault returns a raised error if it is the fault of one record. Any other it raises again.
func RowFault(err error) *fault.Error {
	cause := fault.From(err)
	if cause.Kind != fault.Import && cause.Kind != fault.Validation && cause.Kind != fault.Schema {
		panic(cause)
	}
	return cause
}
