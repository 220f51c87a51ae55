package csv

import "bytes"

// framer cuts text between rows. It is the one step that cannot run in parallel, so it looks only at the quotes.
type framer struct {
	*dialect
	bounds []int // where stretches outside quotes start and end, in turn
}

// whole returns the length of the whole rows at the start of text, which may end anywhere.
func (f *framer) whole(text []byte) int {
	text = bytes.TrimSuffix(text, []byte{'\r'}) // its LF may be still to come
	text = text[:lastBreak(text)+1]
	f.bounds = append(f.bounds[:0], 0)
	for at := 0; ; {
		open := f.nextOpening(text, at)
		if f.bounds = append(f.bounds, open); open == len(text) {
			break
		}
		if at = f.pastClosing(text, open+1); at < 0 {
			break
		}
		f.bounds = append(f.bounds, at)
	}
	for i := len(f.bounds) - 2; i >= 0; i -= 2 {
		if n := lastBreak(text[f.bounds[i]:f.bounds[i+1]]); n >= 0 {
			return f.bounds[i] + n + 1
		}
	}
	return 0
}

func lastBreak(text []byte) int { return bytes.LastIndexAny(text, "\r\n") }

// nextOpening returns the position of the next quote that starts a cell, or the length of the text.
// at is the start of the text, or just past a closing quote.
func (f *framer) nextOpening(text []byte, at int) int {
	if len(f.delimiter) > 1 {
		return f.walkToOpening(text, at)
	}
	for ; ; at++ {
		n := bytes.IndexByte(text[at:], f.quote)
		if n < 0 {
			return len(text)
		}
		at += n
		before := at - 1
		for before >= 0 && f.space[text[before]] {
			before--
		}
		if before < 0 || f.stop[text[before]] {
			return at
		}
	}
}

// walkToOpening goes cell by cell: a delimiter such as "::" cannot be recognised backwards.
func (f *framer) walkToOpening(text []byte, at int) int {
	for starts := at == 0; at < len(text); starts = true {
		for f.space[text[at]] {
			at++
		}
		if starts && text[at] == f.quote {
			break
		}
		if at = f.cellEnd(text, at); isBreak(text[at]) {
			at++
		} else {
			at += len(f.delimiter)
		}
	}
	return at
}

// pastClosing returns the position after the quote that closes a cell, or -1.
func (f *framer) pastClosing(text []byte, at int) int {
	for ; ; at++ {
		n := bytes.IndexByte(text[at:], f.quote)
		if n < 0 {
			return -1
		}
		if at += n + 1; text[at] != f.quote {
			return at
		}
	}
}
