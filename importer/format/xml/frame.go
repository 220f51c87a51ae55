package xml

import (
	"bytes"
	"regexp"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/importer/format/scan"
	"arcadedb/importer/source"
)

// aside returns the length of the comment, instruction or CDATA section at the start of a text, 0 if it does not end
// there, and -1 if it is none.
func aside(text []byte) int {
	for _, marks := range [...][2]string{{"<!--", "-->"}, {"<?", "?>"}, {cdata, "]]>"}} {
		if bytes.HasPrefix(text, []byte(marks[0])) {
			if n := bytes.Index(text[len(marks[0]):], []byte(marks[1])); n >= 0 {
				return len(marks[0]) + n + len(marks[1])
			}
			return 0
		}
	}
	return -1
}

const cdata = "<![CDATA["

var endsRun = [256]bool{'>': true, '"': true, '\'': true}

// tagLength returns 0 for a tag that does not end in the text.
func tagLength(text []byte) int {
	for at := 1; at < len(text); at++ {
		if c := text[at]; !endsRun[c] {
			continue
		} else if c == '>' {
			return at + 1
		}
		n := bytes.IndexByte(text[at+1:], text[at])
		if n < 0 {
			break
		}
		at += n + 1
	}
	return 0
}

// length returns where the first element or aside in a text ends, or 0 if none does before the parent's end.
func length(text []byte) int {
	for at, depth := 0, 0; ; {
		n := bytes.IndexByte(text[at:], '<')
		if at += n; n < 0 || at+1 == len(text) {
			return 0
		}
		kind := text[at+1]
		if n = -1; kind == '!' || kind == '?' {
			n = aside(text[at:])
		}
		if n < 0 {
			if n = tagLength(text[at:]); kind == '/' {
				depth--
			} else if n > 0 && text[at+n-2] != '/' {
				depth++
			}
		}
		if at += n; n == 0 || depth < 0 {
			return 0
		}
		if depth == 0 {
			return at
		}
	}
}

func wholeElements(text []byte) (end int) {
	for n := length(text); n > 0; n = length(text[end:]) {
		end += n
	}
	return end
}

// Stream walks the outer elements of a file that may not fit in memory, and cuts the inner ones into pieces.
type Stream struct {
	*scan.Buffer
	entities map[string]string
	open     []string
}

var (
	declared  = regexp.MustCompile(`^<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)`)
	doctype   = regexp.MustCompile(`^(?s)<!DOCTYPE(?:[^"'\[>]|"[^"]*"|'[^']*')*(?:\[(?:<!--.*?-->|[^"'\]]|"[^"]*"|'[^']*')*\]\s*)?>`)
	entityDef = regexp.MustCompile(`<!ENTITY\s+([^\s%]+)\s+("[^"]*"|'[^']*')`)
)

// Decoded returns a file with the encoding that its declaration names, unless it was given one.
func Decoded(file source.File) source.File {
	text := file.Open()
	defer text.Close()
	// UTF-16 has a byte-order mark. Where the declaration could be read without one, it is wrong.
	if m := declared.FindSubmatch(text.Head()); m != nil && file.Encoding == "" && !bytes.HasPrefix(bytes.ToLower(m[1]), []byte("utf")) {
		file.Encoding = string(m[1])
	}
	return file
}

// Start goes into a file's root element, if it has one.
func Start(buffer *scan.Buffer) *Stream {
	s := startAtRoot(buffer)
	if len(s.Rest) > 0 {
		s.Enter()
	}
	return s
}

func startAtRoot(buffer *scan.Buffer) *Stream {
	s := &Stream{Buffer: buffer, entities: map[string]string{}}
	if s.pastAsides(); bytes.HasPrefix(s.Rest, []byte("<!DOCTYPE")) {
		n := s.Measure(func(text []byte) int { return len(doctype.Find(text)) })
		for _, m := range entityDef.FindAllSubmatch(s.Rest[:n], -1) {
			s.entities[string(m[1])] = string(m[2][1 : len(m[2])-1])
		}
		if s.Skip(n); s.pastAsides() == 0 {
			s.Fail("this is not valid XML: nothing follows the DOCTYPE")
		}
	}
	return s
}

func (s *Stream) pastAsides() byte {
	for {
		c := s.Peek("")
		if len(s.Rest) < len(cdata) {
			s.More()
		}
		if aside(s.Rest) < 0 {
			return c
		}
		n := s.Measure(aside)
		if aside(s.Rest) == 0 {
			s.Fail("this is not valid XML: a comment or an instruction is never closed")
		}
		s.Skip(n)
	}
}

// Enter goes past a start tag.
func (s *Stream) Enter() {
	n, p := s.Measure(tagLength), s.NewParser()
	p.text = s.Rest[:n]
	s.try(func() {
		if e, empty := p.startTag(); !empty {
			s.open = append(s.open, strings.Clone(e.fullName))
		}
	})
	s.Skip(n)
}

func (s *Stream) try(fn func()) {
	if err := fault.Try(fn); err != nil {
		s.Fail("%s", fault.From(err).Message)
	}
}

// Depth returns the number of elements that have been entered and not left.
func (s *Stream) Depth() int { return len(s.open) }

// Upcoming leaves the elements that end here, and returns the name of the next, or "" at the end of the file.
func (s *Stream) Upcoming() string {
	for {
		switch c := s.pastAsides(); {
		case len(s.open) == 0 && len(s.Rest) == 0:
			return ""
		case len(s.open) == 0:
			s.Fail("this is not valid XML: something follows the root element")
		case len(s.Rest) == 0:
			s.Fail("this is not valid XML: <%s> is never closed; was the file cut short?", s.open[len(s.open)-1])
		case c != '<':
			s.Skip(s.Measure(func(text []byte) int { return bytes.IndexByte(text, '<') }))
			continue
		}
		n, p := s.Measure(tagLength), s.NewParser()
		if p.text = s.Rest[:n]; !bytes.HasPrefix(p.text, []byte("</")) {
			return s.upcomingName()
		}
		s.try(func() { p.endTag(s.open[len(s.open)-1]) })
		s.open = s.open[:len(s.open)-1]
		s.Skip(n)
	}
}

// upcomingName returns the name in the start tag that is next.
func (s *Stream) upcomingName() (name string) {
	n, p := s.Measure(tagLength), s.NewParser()
	p.text = s.Rest[:n]
	s.try(func() {
		if !p.take('<') {
			invalid("an element was expected")
		}
		name = strings.Clone(local(p.name()))
	})
	return name
}

// Element reads the next element whole.
func (s *Stream) Element() (e *Element) {
	n, p := s.Measure(length), s.NewParser()
	p.text = bytes.Clone(s.Rest[:n])
	s.try(func() { e = p.element(0) })
	s.Skip(n)
	return e
}

// Children cuts the next elements, which Upcoming has found.
func (s *Stream) Children(p *scan.Piece) bool { return s.Cut(p, wholeElements) }
