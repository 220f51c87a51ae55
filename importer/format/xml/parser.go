package xml

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/scan"
)

// Element is valid until the parser's next record, and so are the names in it. Texts may be kept.
type Element struct {
	Name     string // without its prefix
	Attrs    []Attr
	Children []*Element
	Text     string // all that is directly inside, but for the space between children
	At       int    // in the piece

	fullName string
}

// Attr is an attribute, named without its prefix.
type Attr struct{ Name, Value string }

// Attr returns an attribute's value, or an absent one.
func (e *Element) Attr(name string) value.Value {
	for _, a := range e.Attrs {
		if a.Name == name {
			return value.OfString(a.Value)
		}
	}
	return value.Value{}
}

// Parser makes a tree of each record.
type Parser struct {
	entities map[string]string
	text     []byte
	at       int
	expanded int // bytes that entities have added to the piece
	arena    format.Arena
	scratch  []byte // the texts of the open elements
	pool     []*Element
	used     int
}

// NewParser returns a parser that knows the file's entities.
func (s *Stream) NewParser() *Parser { return &Parser{entities: s.entities} }

// Each calls read for each element of a piece, and failed for one that it or read finds a fault in.
func (p *Parser) Each(piece *scan.Piece, read func(*Element), failed func(line int32, cause *fault.Error)) {
	p.text, p.at, p.expanded = piece.Text, 0, 0
	for p.at < len(p.text) {
		start := 0
		err := fault.Try(func() {
			for n := bytes.IndexByte(p.text[p.at:], '<'); n >= 0; n = bytes.IndexByte(p.text[p.at:], '<') {
				p.at, p.used, p.scratch = p.at+n, 0, p.scratch[:0]
				if start = p.at; !p.pastAside() {
					read(p.element(0))
				}
			}
			p.at = len(p.text)
		})
		if err == nil {
			return
		}
		n := length(p.text[start:])
		if n == 0 { // there is no telling where the next record starts
			piece.Fail(min(p.at, len(p.text)-1), err)
		}
		failed(piece.LineAt(start), scan.RowFault(err))
		p.at = start + n
	}
}

func invalid(message string, args ...any) {
	fault.Raise(fault.Import, "this is not valid XML: "+message, args...)
}

func (p *Parser) pastAside() bool {
	rest := p.text[p.at:]
	if len(rest) < 2 || rest[1] != '!' && rest[1] != '?' {
		return false
	}
	n := aside(rest)
	if n <= 0 {
		invalid("a comment, an instruction or a CDATA section is misspelt or never closed")
	}
	if p.at += n; bytes.HasPrefix(rest, []byte(cdata)) {
		p.scratch = append(p.scratch, bytes.ReplaceAll(rest[len(cdata):n-len("]]>")], []byte("\r\n"), []byte("\n"))...)
	}
	return true
}

func (p *Parser) element(depth int) *Element {
	value.CheckDepth(2 * depth) // a level may become a map in a list
	e, empty := p.startTag()
	from := len(p.scratch)
	for !empty {
		n := bytes.IndexByte(p.text[p.at:], '<')
		if n < 0 || p.at+n+1 == len(p.text) {
			invalid("<%s> is never closed; was the file cut short?", e.fullName)
		}
		p.decode(p.text[p.at:p.at+n], '\n', 0)
		if p.at += n; p.text[p.at+1] == '/' {
			p.endTag(e.fullName)
			break
		}
		if !p.pastAside() {
			e.Children = append(e.Children, p.element(depth+1))
		}
	}
	if text := p.scratch[from:]; len(e.Children) == 0 || len(bytes.TrimSpace(text)) > 0 {
		e.Text = p.arena.Copy(text)
	}
	p.scratch = p.scratch[:from]
	return e
}

var inName = func() (set [256]bool) {
	for c := range set {
		set[c] = c >= utf8.RuneSelf || byte(c|0x20)-'a' < 26 || byte(c)-'0' <= 9 || strings.ContainsRune("_:-.", rune(c))
	}
	return set
}()

func (p *Parser) name() string {
	from, at := p.at, p.at
	for at < len(p.text) && inName[p.text[at]] {
		at++
	}
	if p.at = at; at == from {
		invalid("a name was expected; a < in a text is written &lt;")
	}
	return format.Borrow(p.text[from:at])
}

func local(name string) string {
	if at := strings.IndexByte(name, ':'); at >= 0 && at < len(name)-1 {
		return name[at+1:]
	}
	return name
}

// take skips space, and then a given byte if that is next.
func (p *Parser) take(c byte) bool {
	for p.at < len(p.text) && p.text[p.at] <= ' ' {
		p.at++
	}
	if p.at == len(p.text) || p.text[p.at] != c {
		return false
	}
	p.at++
	return true
}

func (p *Parser) startTag() (e *Element, empty bool) {
	if p.used == len(p.pool) {
		p.pool = append(p.pool, &Element{})
	}
	e, p.used = p.pool[p.used], p.used+1
	if e.At = p.at; !p.take('<') {
		invalid("an element was expected")
	}
	e.fullName = p.name()
	e.Name, e.Attrs, e.Children, e.Text = local(e.fullName), e.Attrs[:0], e.Children[:0], ""
	for !p.take('>') {
		if p.take('/') && p.take('>') {
			return e, true
		}
		name, n := p.name(), -1
		if p.take('=') && (p.take('"') || p.take('\'')) {
			n = bytes.IndexByte(p.text[p.at:], p.text[p.at-1])
		}
		if n < 0 {
			invalid("the attribute %s needs a value in quotes", name)
		}
		from := len(p.scratch)
		p.decode(p.text[p.at:p.at+n], ' ', 0)
		if name != "xmlns" && name != "xml:space" && !strings.HasPrefix(name, "xmlns:") {
			e.Attrs = append(e.Attrs, Attr{local(name), p.arena.Copy(p.scratch[from:])})
		}
		p.at, p.scratch = p.at+n+1, p.scratch[:from]
	}
	return e, false
}

func (p *Parser) endTag(name string) {
	p.at += len("</")
	if found := p.name(); found != name || !p.take('>') {
		invalid("<%s> is closed by </%s>", name, found)
	}
}

var special = [256]bool{'&': true, '\r': true, '\n': true}

// decode adds a text to the scratch, with its references replaced, and lineBreak for each of its line breaks.
func (p *Parser) decode(text []byte, lineBreak byte, depth int) {
	from := 0
	for at := 0; at < len(text); at++ {
		if !special[text[at]] {
			continue
		}
		p.scratch = append(p.scratch, text[from:at]...)
		if text[at] == '&' {
			n := bytes.IndexByte(text[at:], ';')
			if n < 2 {
				invalid("an & in a text is written &amp;")
			}
			p.refer(text[at+1:at+n], lineBreak, depth)
			at += n
		} else if text[at] == '\n' || at+1 == len(text) || text[at+1] != '\n' {
			p.scratch = append(p.scratch, lineBreak)
		}
		from = at + 1
	}
	p.scratch = append(p.scratch, text[from:]...)
}

func (p *Parser) refer(name []byte, lineBreak byte, depth int) {
	var r rune
	switch string(name) {
	case "lt":
		r = '<'
	case "gt":
		r = '>'
	case "amp":
		r = '&'
	case "quot":
		r = '"'
	case "apos":
		r = '\''
	default:
		if name[0] != '#' {
			p.expand(string(name), lineBreak, depth)
			return
		}
		digits, base := name[1:], 10
		if len(digits) > 0 && digits[0] == 'x' {
			digits, base = digits[1:], 16
		}
		n, err := strconv.ParseUint(format.Borrow(digits), base, 31)
		if r = rune(n); err != nil || !utf8.ValidRune(r) {
			invalid("%s is no character", value.OfString("&"+string(name)+";").Quoted())
		}
	}
	p.scratch = utf8.AppendRune(p.scratch, r)
}

func (p *Parser) expand(name string, lineBreak byte, depth int) {
	const deepest, factor, allowance = 16, 8, 1 << 20
	text, ok := p.entities[name]
	if !ok {
		invalid("the entity %s is not defined in the file, and external ones are never fetched; an & in a text is written &amp;",
			value.OfString(name).Quoted())
	}
	if p.expanded += len(name) + len(text); depth > deepest || p.expanded > factor*len(p.text)+allowance {
		fault.Raise(fault.Import, "the entity %q expands to too much text", name)
	}
	p.decode([]byte(text), lineBreak, depth+1)
}
