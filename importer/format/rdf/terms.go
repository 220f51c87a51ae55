package rdf

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"arcadedb/core/fault"
	"arcadedb/importer/format"
)

var letters = &unicode.RangeTable{
	R16: []unicode.Range16{{Lo: 0xC0, Hi: 0xD6, Stride: 1}, {Lo: 0xD8, Hi: 0xF6, Stride: 1}, {Lo: 0xF8, Hi: 0x2FF, Stride: 1},
		{Lo: 0x370, Hi: 0x37D, Stride: 1}, {Lo: 0x37F, Hi: 0x1FFF, Stride: 1}, {Lo: 0x200C, Hi: 0x200D, Stride: 1},
		{Lo: 0x2070, Hi: 0x218F, Stride: 1}, {Lo: 0x2C00, Hi: 0x2FEF, Stride: 1}, {Lo: 0x3001, Hi: 0xD7FF, Stride: 1},
		{Lo: 0xF900, Hi: 0xFDCF, Stride: 1}, {Lo: 0xFDF0, Hi: 0xFFFD, Stride: 1}},
	R32: []unicode.Range32{{Lo: 0x10000, Hi: 0xEFFFF, Stride: 1}},
}

func isLetter(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' }

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func isBase(r rune) bool { return isLetter(r) || r >= utf8.RuneSelf && unicode.Is(letters, r) }

func startsLabel(r rune) bool { return isBase(r) || r == '_' || isDigit(r) }

func continuesName(r rune) bool {
	return startsLabel(r) || r == '-' || r == 0xB7 || r >= 0x300 && r <= 0x36F || r == 0x203F || r == 0x2040
}

// name reads a name, which may be empty, and may have full stops in it but not at its end. The local part of a
// prefixed name may also have colons and escapes.
func (p *parser) name(starts func(rune) bool, isLocal bool) []byte {
	from, end := p.at, p.at
	for at := from; at < len(p.text); {
		r, n := utf8.DecodeRune(p.text[at:])
		switch rest := p.text[at+n:]; {
		case r == '.' && at > from:
			at++
			continue
		case at == from && starts(r) || at > from && continuesName(r) || isLocal && r == ':':
		case isLocal && r == '%' && len(rest) >= 2 && len(bytes.Trim(rest[:2], "0123456789abcdefABCDEF")) == 0:
			n = 3
		case isLocal && r == '\\' && len(rest) >= 1 && strings.IndexByte("_~.-!$&'()*+,;=/?#@%", rest[0]) >= 0:
			n = 2
		default:
			p.at = end
			return p.text[from:end]
		}
		at += n
		end = at
	}
	p.at = end
	return p.text[from:end]
}

func (p *parser) blank() string {
	start := p.at
	if p.has("_:") {
		if p.at += len("_:"); len(p.name(startsLabel, false)) > 0 {
			return p.arena.Copy(p.text[start:p.at])
		}
	}
	p.at = start
	p.expected("a blank node such as _:b1")
	return ""
}

func (p *parser) prefix() []byte {
	start := p.at
	prefix := p.name(isBase, false)
	if !p.has(":") {
		p.at = start
		p.expected("an IRI or a prefixed name")
	}
	p.at++
	return prefix
}

func (p *parser) iri() string {
	if p.peek() == '<' || p.syntax != Turtle {
		return p.reference()
	}
	prefix := p.prefix()
	space, ok := p.prefixes[string(prefix)]
	if !ok {
		fault.Raise(fault.Import, "the prefix %q has not been declared", prefix)
	}
	from := len(p.scratch)
	p.scratch = append(p.scratch, space...)
	for _, c := range p.name(startsLabel, true) {
		if c != '\\' {
			p.scratch = append(p.scratch, c)
		}
	}
	return p.keep(from)
}

// keep takes the end of the scratch out as a string.
func (p *parser) keep(from int) string {
	text := p.arena.Copy(p.scratch[from:])
	p.scratch = p.scratch[:from]
	return text
}

var notInIRI = func() (set [256]bool) {
	for c := range set {
		set[c] = c <= ' ' || strings.ContainsRune("<>\"{}|^`\\", rune(c))
	}
	return set
}()

// reference reads an IRI in angle brackets.
func (p *parser) reference() string {
	if !p.take('<') {
		p.expected("an IRI in angle brackets")
	}
	from := len(p.scratch)
	for {
		text, end := p.text, p.at
		for end < len(text) && !notInIRI[text[end]] {
			end++
		}
		if p.scratch, p.at = append(p.scratch, text[p.at:end]...), end; end < len(text) && text[end] == '>' {
			break
		}
		r := p.codePoint("the > that ends an IRI")
		if r < utf8.RuneSelf && notInIRI[r] {
			fault.Raise(fault.Import, "an IRI cannot contain %q", r)
		}
		p.scratch = utf8.AppendRune(p.scratch, r)
	}
	p.at++
	iri := p.keep(from)
	switch {
	case isAbsolute(iri):
	case p.syntax != Turtle:
		fault.Raise(fault.Import, "<%s> is relative, which only Turtle allows", iri)
	case p.base != "":
		return resolve(p.base, iri)
	case iri == "":
		return "<>" // an id cannot be empty
	}
	return iri
}

func isAbsolute(iri string) bool {
	for i, r := range iri {
		if !isLetter(r) && (i == 0 || !isDigit(r) && r != '+' && r != '-' && r != '.') {
			return r == ':' && i > 0
		}
	}
	return false
}

// codePoint reads \uXXXX or \UXXXXXXXX.
func (p *parser) codePoint(otherwise string) rune {
	n := 0
	if p.has(`\u`) {
		n = 6
	} else if p.has(`\U`) {
		n = 10
	}
	if n > 0 && p.at+n <= len(p.text) {
		if r, err := strconv.ParseUint(format.Borrow(p.text[p.at+2:p.at+n]), 16, 31); err == nil && utf8.ValidRune(rune(r)) {
			p.at += n
			return rune(r)
		}
	}
	p.expected(otherwise)
	return 0
}

var escapes = [256]byte{'t': '\t', 'b': '\b', 'n': '\n', 'r': '\r', 'f': '\f', '"': '"', '\'': '\'', '\\': '\\'}

func (p *parser) literal() string {
	quotes, from := p.text[p.at:p.at+1], len(p.scratch)
	if p.syntax == Turtle {
		quotes = opening(p.text[p.at:])
	}
	p.scratch = append(p.scratch, '"')
	for p.at += len(quotes); p.at == len(p.text) || p.text[p.at] != quotes[0] || !bytes.HasPrefix(p.text[p.at:], quotes); {
		switch rest := p.text[p.at:]; {
		case len(rest) == 0 || len(quotes) == 1 && (rest[0] == '\n' || rest[0] == '\r'):
			p.expected("a closing quote")
		case rest[0] != '\\':
			p.scratch, p.at = append(p.scratch, rest[0]), p.at+1
		case len(rest) > 1 && escapes[rest[1]] != 0:
			p.scratch, p.at = append(p.scratch, escapes[rest[1]]), p.at+2
		default:
			p.scratch = utf8.AppendRune(p.scratch, p.codePoint(`an escape such as \n or \u00e9`))
		}
	}
	p.scratch, p.at = append(p.scratch, '"'), p.at+len(quotes)
	if p.peek() == '@' {
		p.language()
	} else if p.has("^^") {
		p.at += len("^^")
		if dataType := p.iri(); dataType != xsdSpace+"string" { // which is what a literal without one has
			p.scratch = append(append(append(p.scratch, "^^<"...), dataType...), '>')
		}
	}
	return bare(p.keep(from))
}

// bare takes the quotes off a plain literal, as ArcadeDB does, unless it could then be taken for another term.
func bare(literal string) string {
	text, isPlain := strings.CutSuffix(literal[1:], `"`)
	if !isPlain || text == "" || text[0] == '"' || strings.HasPrefix(text, "_:") || isAbsolute(text) && !strings.Contains(text, " ") {
		return literal
	}
	return text
}

func (p *parser) language() {
	start := p.at
	for first := true; first || p.has("-"); first = false {
		p.at++
		part := p.at
		for p.at < len(p.text) && (isLetter(rune(p.text[p.at])) || !first && isDigit(rune(p.text[p.at]))) {
			p.at++
		}
		if p.at == part {
			p.expected("a language such as en-GB")
		}
	}
	p.scratch = append(p.scratch, p.text[start:p.at]...)
}

var iriParts = regexp.MustCompile(`^([^:/?#]+:)?(//[^/?#]*)?([^?#]*)(\?[^#]*)?(#.*)?`)

// resolve follows RFC 3986. Package net/url would also escape what an IRI may contain.
func resolve(base, reference string) string {
	const scheme, authority, path, query, fragment = 1, 2, 3, 4, 5
	b, r := iriParts.FindStringSubmatch(base), iriParts.FindStringSubmatch(reference)
	r[path] = r[scheme] + r[path] // it is known to have none
	switch {
	case r[authority] != "":
		b[authority] = r[authority]
	case r[path] == "" && r[query] == "":
		return b[scheme] + b[authority] + b[path] + b[query] + r[fragment]
	case r[path] == "":
		return b[scheme] + b[authority] + b[path] + r[query] + r[fragment]
	case r[path][0] == '/':
	case b[authority] != "" && b[path] == "":
		r[path] = "/" + r[path]
	default:
		r[path] = b[path][:strings.LastIndexByte(b[path], '/')+1] + r[path]
	}
	return b[scheme] + b[authority] + withoutDots(r[path]) + r[query] + r[fragment]
}

func withoutDots(path string) string {
	var kept []string
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if segment != "." && segment != ".." {
			kept = append(kept, segment)
			continue
		}
		if segment == ".." && len(kept) > 1 {
			kept = kept[:len(kept)-1]
		}
		if i == len(segments)-1 {
			kept = append(kept, "")
		}
	}
	return strings.Join(kept, "/")
}
