package jsonvalue

import (
	"bytes"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format/scan"
)

// Stream walks the outer levels of a file of JSON that may not fit in memory, and cuts the inner ones into pieces.
type Stream struct{ *scan.Buffer }

// Enter goes past an opening bracket.
func (s Stream) Enter(opening byte) {
	if s.Peek("") != opening {
		s.Fail("this is not JSON of the expected form: %c was expected", opening)
	}
	s.Skip(1)
}

// Leave goes past the closing bracket if that is next, and reports whether it was.
func (s Stream) Leave(closing byte) bool {
	switch c := s.Peek(",:"); c {
	case closing:
		s.Skip(1)
		return true
	case 0, ']', '}':
		s.Fail("this is not valid JSON: %c is missing; was the file cut short?", closing)
	}
	return false
}

// Value reads a value.
func (s Stream) Value() value.Value {
	s.Peek("")
	n := s.Measure(Length)
	v, err := Parse(s.Rest[:n])
	if err != nil {
		s.Fail("%s", fault.From(err).Message)
	}
	s.Skip(n)
	return v
}

// Name reads the name of the next member of an object, or else leaves the object and reports false.
func (s Stream) Name() (string, bool) {
	if s.Leave('}') {
		return "", false
	}
	if s.Peek("") != '"' {
		s.Fail("this is not valid JSON: a name in double quotes was expected")
	}
	name := s.Value().Text()
	s.Enter(':')
	return name, true
}

// Pass goes past a value, an array a piece at a time.
func (s Stream) Pass() {
	if s.Peek("") != '[' {
		s.Skip(s.Measure(Length))
		return
	}
	for s.Enter('['); !s.Leave(']'); {
		s.Skip(s.Measure(wholeValues))
	}
}

// End requires the file to be used up.
func (s Stream) End() {
	if s.Peek("") != 0 {
		s.Fail("this is not valid JSON: something follows the value")
	}
}

// Inside cuts the next values of the open container, or else leaves it and reports false.
func (s Stream) Inside(p *scan.Piece, closing byte) bool {
	return !s.Leave(closing) && s.Cut(p, wholeValues)
}

// separators may repeat, as OrientDB's commas do. With the colon among them, an object's names count as values.
var separators = [256]bool{',': true, ':': true, ' ': true, '\t': true, '\r': true, '\n': true}

func pastSeparators(text []byte, at int) int {
	for at < len(text) && separators[text[at]] {
		at++
	}
	return at
}

// wholeValues stops before a bracket that closes the values' container.
func wholeValues(text []byte) (end int) {
	for {
		at := pastSeparators(text, end)
		n := Length(text[at:])
		if n == 0 || text[at] == ']' || text[at] == '}' {
			return end
		}
		end = at + n
	}
}

// Records is how a file's records are cut and found.
type Records struct {
	Next func(*scan.Piece) bool
	// Lined says that each is on one line, so that a broken one costs no other.
	Lined bool
}

// Records returns the elements of the file's array, or else the values that follow one another in it.
func (s Stream) Records() Records {
	first := s.Peek("")
	n := Length(s.Rest)
	switch {
	case first == '[' && (n == 0 || len(bytes.TrimSpace(s.Rest[n:])) == 0):
		return s.Elements(s.End)
	case startsLined(s.Rest, n):
		return Records{Lined: true, Next: func(p *scan.Piece) bool { return s.Cut(p, scan.Lines) }}
	}
	return Records{Next: func(p *scan.Piece) bool {
		if c := s.Peek(",:"); c == ']' || c == '}' {
			s.Fail("this is not valid JSON: %c closes nothing", c)
		}
		return s.Cut(p, wholeValues)
	}}
}

// startsLined looks at the second line too, in case the first is broken. n is the length of the first value.
func startsLined(text []byte, n int) bool {
	end := bytes.IndexAny(text, "\r\n")
	if end < 0 || n > 0 && n <= end {
		return end >= 0 && len(bytes.Trim(text[n:end], " \t,")) == 0
	}
	second := bytes.TrimLeft(text[end:], "\r\n")
	n = Length(second)
	return n > 0 && second[0] == '{' && !bytes.ContainsAny(second[:n], "\r\n") && !bytes.ContainsAny(text[end-1:end], "[,:")
}

// Elements returns those of the array that is next. after is called at its end.
func (s Stream) Elements(after func()) Records {
	s.Enter('[')
	return Records{Next: func(p *scan.Piece) bool {
		more := s.Inside(p, ']')
		if !more {
			after()
		}
		return more
	}}
}

// Each starts the decoder on each record of a piece, for read to use up. done then gets its line, and its fault or nil.
func (d *Decoder) Each(p *scan.Piece, lined bool, read func(), done func(line int32, cause *fault.Error)) {
	d.Checked = true
	text, end, line, nextLine := p.Text, 0, int32(0), -1
	d.onlyLF = lined && bytes.IndexByte(text, '\r') < 0
	for end < len(text) {
		err := fault.Try(func() {
			for at := pastSeparators(text, end); at < len(text); at = pastSeparators(text, end) {
				if d.onlyLF && at == nextLine {
					line++
				} else {
					line = p.LineAt(at)
				}
				end = at + recordLength(text[at:], lined, d.onlyLF)
				nextLine = end + 1
				d.Reset(text[at:end])
				d.onward = text[at:]
				if read(); d.Peek() == ',' {
					d.at++
				}
				d.End()
				if done(line, nil); d.Runs != nil {
					next := pastSeparators(text, end)
					if stop := d.Runs.read(d, p, lined, at+d.members, next); stop > next {
						end = stop
					}
				}
			}
			end = len(text)
		})
		if err != nil && !lined && structural[d.text[0]] && Length(d.text) == 0 { // it has swallowed the records after it
			p.Fail(end-len(d.text), err)
		}
		if err != nil {
			done(line, scan.RowFault(err))
		}
	}
}

func recordLength(text []byte, lined, onlyLF bool) (n int) {
	if !lined {
		n = Length(text)
	} else if onlyLF {
		n = bytes.IndexByte(text, '\n')
	} else {
		n = bytes.IndexAny(text, "\r\n")
	}
	if n <= 0 {
		return len(text)
	}
	return n
}

// Under returns the elements of the array that the file's one object has under a key. For "" it is Records.
func (s Stream) Under(key string) Records {
	if key == "" {
		return s.Records()
	}
	s.Enter('{')
	var others []string
	for name, ok := s.Name(); name != key; name, ok = s.Name() {
		if !ok {
			s.Fail("the file's object has no member %q%s", key, fault.Suggest(key, others))
		}
		others = append(others, name)
		s.Pass()
	}
	return s.Elements(func() {
		for _, ok := s.Name(); ok; _, ok = s.Name() {
			s.Pass()
		}
		s.End()
	})
}
