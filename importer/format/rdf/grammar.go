package rdf

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
)

const (
	rdfSpace = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
	xsdSpace = "http://www.w3.org/2001/XMLSchema#"
)

type parser struct {
	syntax   Syntax
	base     string
	prefixes map[string]string
	stem     string // of the names that are made up for blank nodes
	unnamed  int

	text    []byte
	at      int
	depth   int
	found   []statement
	arena   format.Arena
	scratch []byte
}

func (p *parser) expected(what string) {
	found := "the end"
	if rest := p.text[min(p.at, len(p.text)):]; lineLength(rest) > 0 {
		found = value.OfString(string(rest[:lineLength(rest)])).Quoted()
	}
	fault.Raise(fault.Import, "this is not valid RDF: %s was expected, not %s", what, found)
}

// peek skips space and comments, and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	for p.at < len(p.text) {
		switch c := p.text[p.at]; c {
		case ' ', '\t', '\r', '\n':
			p.at++
		case '#':
			p.at += lineLength(p.text[p.at:])
		default:
			return c
		}
	}
	return 0
}

func (p *parser) take(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.at++
	return true
}

func (p *parser) require(c byte) {
	if !p.take(c) {
		p.expected(strconv.Quote(string(c)))
	}
}

// keyword takes a word, unless it is the start of a prefixed name.
func (p *parser) keyword(word string, anyCase bool) bool {
	start := p.at
	found := p.name(isBase, false)
	if (string(found) == word || anyCase && bytes.EqualFold(found, []byte(word))) && !p.has(":") {
		return true
	}
	p.at = start
	return false
}

func (p *parser) has(prefix string) bool { return bytes.HasPrefix(p.text[p.at:], []byte(prefix)) }

// line reads a statement of N-Triples or N-Quads, which is all that is left of the text.
func (p *parser) line() {
	s := statement{subject: p.node(), predicate: p.iri()}
	if p.peek() == '"' {
		s.object = p.literal()
	} else {
		s.object = p.node()
	}
	if c := p.peek(); p.syntax != Triples && (c == '<' || c == '_') {
		s.graph = p.node()
	}
	if p.peek(); p.syntax != loose || p.at < len(p.text) {
		p.require('.')
	}
	if p.peek(); p.at < len(p.text) {
		p.expected("the end of the line")
	}
	p.found = append(p.found, s)
}

func (p *parser) node() string {
	if p.peek() == '_' {
		return p.blank()
	}
	return p.iri()
}

// statement reads one of Turtle.
func (p *parser) statement() {
	switch c := p.peek(); {
	case p.has("@prefix") || p.has("@base"):
		isPrefix := p.has("@prefix")
		if p.at += len("@base"); isPrefix {
			p.at += len("@prefix") - len("@base")
		}
		p.directive(isPrefix)
	case p.keyword("prefix", true):
		p.directive(true)
		return
	case p.keyword("base", true):
		p.directive(false)
		return
	case c == '[':
		if subject := p.brackets(); len(p.found) == 0 || p.peek() != '.' {
			p.predicates(subject)
		}
	case c == '(':
		p.predicates(p.collection())
	default:
		p.predicates(p.node())
	}
	p.require('.')
}

func (p *parser) directive(isPrefix bool) {
	if !isPrefix {
		p.base = p.reference()
		return
	}
	p.peek()
	prefix := p.prefix()
	if iri := p.reference(); p.prefixes != nil {
		p.prefixes[string(prefix)] = iri
	}
}

func (p *parser) predicates(subject string) {
	for more := true; more; {
		predicate := rdfSpace + "type"
		if p.peek() != 'a' || !p.keyword("a", false) {
			predicate = p.iri()
		}
		for again := true; again; again = p.take(',') {
			p.add(subject, predicate, p.object())
		}
		for more = false; p.take(';'); {
			more = p.peek() != '.' && p.peek() != ']'
		}
	}
}

func (p *parser) add(subject, predicate, object string) {
	p.found = append(p.found, statement{subject: subject, predicate: predicate, object: object})
}

var number = regexp.MustCompile(`^[+-]?(?:((?:\d+\.?\d*|\.\d+)[eE][+-]?\d+)|(\d*\.\d+)|\d+)`)

func (p *parser) object() string {
	switch c := p.peek(); {
	case c == '"' || c == '\'':
		return p.literal()
	case c == '[':
		return p.brackets()
	case c == '(':
		return p.collection()
	case c == 't' && p.keyword("true", false):
		return typed("true", "boolean")
	case c == 'f' && p.keyword("false", false):
		return typed("false", "boolean")
	case strings.IndexByte("0123456789+-.", c) < 0:
		return p.node()
	}
	rest := p.text[p.at:]
	if n := bytes.IndexAny(rest, " \t\r\n,;"); n >= 0 { // the matcher's set-up takes time by the text's length
		rest = rest[:n]
	}
	m, dataType := number.FindSubmatch(rest), "integer"
	switch {
	case m == nil:
		p.expected("an object")
	case m[1] != nil:
		dataType = "double"
	case m[2] != nil:
		dataType = "decimal"
	}
	p.at += len(m[0])
	return typed(string(m[0]), dataType)
}

func typed(text, dataType string) string { return `"` + text + `"^^<` + xsdSpace + dataType + ">" }

func (p *parser) fresh() string {
	p.unnamed++
	return p.stem + strconv.Itoa(p.unnamed)
}

func (p *parser) descend() {
	p.at, p.depth = p.at+1, p.depth+1
	value.CheckDepth(p.depth)
}

func (p *parser) brackets() string {
	node := p.fresh()
	if p.descend(); p.peek() != ']' {
		p.predicates(node)
	}
	p.require(']')
	p.depth--
	return node
}

func (p *parser) collection() string {
	const empty = rdfSpace + "nil"
	head, last := empty, ""
	for p.descend(); !p.take(')'); {
		node := p.fresh()
		if last == "" {
			head = node
		} else {
			p.add(last, rdfSpace+"rest", node)
		}
		p.add(node, rdfSpace+"first", p.object())
		last = node
	}
	if p.depth--; last != "" {
		p.add(last, rdfSpace+"rest", empty)
	}
	return head
}
