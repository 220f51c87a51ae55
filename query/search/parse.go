package search

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"arcadedb/core/fault"
	"arcadedb/core/text"
)

// node is a part of a query: a phrase, of which a single term is the shortest, a pattern, or else a group of clauses.
// A nil node is one with no word left after analysis, and is ignored.
type node struct {
	field   int // or anyField
	phrase  []word
	slop    int
	pattern *pattern
	boost   float64

	must, should, mustNot []*node
}

const anyField = -1

type word struct {
	term   string
	offset int
}

// pattern stands for the terms of the index that start with a prefix and pass a test.
type pattern struct {
	prefix string
	test   func(term string) bool
	terms  []string // once it is expanded
}

const (
	mostDepth   = 64
	mostWords   = 1024
	mostSlop    = 1 << 16
	longestText = 1 << 16
)

// parser reads the syntax of Lucene's classic query parser.
type parser struct {
	settings     *text.Settings
	source, rest string
	depth, words int
}

func (p *parser) fail(why string) {
	fault.Raise(fault.Query, "the search cannot be read at its character %d: %s", utf8.RuneCountInString(p.source[:len(p.source)-len(p.rest)])+1, why)
}

func parse(settings *text.Settings, source string, fields []int) *node {
	p := &parser{settings: settings, source: source, rest: source}
	if len(source) > longestText {
		p.fail("it is longer than 64 KiB")
	}
	root := p.group(fields)
	if p.rest != "" {
		p.fail("this bracket closes nothing")
	}
	return root
}

// parseWords returns a query for any of the words of a text, in which nothing is an operator.
func parseWords(settings *text.Settings, source string, fields []int) *node {
	p := &parser{settings: settings, source: source}
	return p.inFields(fields, func(a text.Analyzer) *node { return p.loose(a, source, false) })
}

func (p *parser) skipSpace() { p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace) }

func (p *parser) take(symbol string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, symbol)
	return found
}

func endsWord(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`()[]{}:^"~!/`, r) }

func (p *parser) operator(name, symbol string) bool {
	p.skipSpace()
	after, found := strings.CutPrefix(p.rest, name)
	if next, _ := utf8.DecodeRuneInString(after); found && (after == "" || endsWord(next)) {
		return p.take(name)
	}
	return p.take(symbol)
}

// sign takes + or -. With a space after it, it is only punctuation.
func (p *parser) sign(symbol string) bool {
	return !strings.HasPrefix(p.rest, symbol+" ") && p.take(symbol)
}

// group reads clauses. As in Lucene, operators have no precedence: AND and OR only mark the clauses beside them.
func (p *parser) group(fields []int) *node {
	if p.depth++; p.depth > mostDepth {
		p.fail("brackets nest more than 64 deep")
	}
	g := &node{boost: 1}
	type clause struct {
		*node
		into *[]*node
	}
	var clauses []clause
	for first := true; first || p.rest != "" && p.rest[0] != ')'; first = false {
		and := !first && p.operator("AND", "&&")
		or := !first && !and && p.operator("OR", "||")
		if last := len(clauses) - 1; last >= 0 && clauses[last].into != &g.mustNot {
			if and {
				clauses[last].into = &g.must
			} else if or && p.settings.RequiresAll {
				clauses[last].into = &g.should
			}
		}
		into := &g.should
		if p.operator("NOT", "!") || p.sign("-") {
			into = &g.mustNot
		} else if p.sign("+") || and || p.settings.RequiresAll && !or {
			into = &g.must
		}
		if n := p.clause(fields); n != nil {
			clauses = append(clauses, clause{n, into})
		}
		p.skipSpace()
	}
	for _, c := range clauses {
		*c.into = append(*c.into, c.node)
	}
	if p.depth--; len(clauses) == 0 {
		return nil
	}
	return g
}

func (p *parser) clause(fields []int) (n *node) {
	if p.operator("AND", "&&") || p.operator("OR", "||") || p.operator("NOT", "!") {
		p.fail("an operator stands where a word should")
	} else if p.take("*:*") {
		return &node{boost: 1, mustNot: []*node{{}}}
	}
	start := p.rest
	if name := unescaped(p.until(endsWord)); name != "" && p.take(":") {
		fields = []int{}
		if at := slices.IndexFunc(p.settings.Fields, func(f text.Field) bool { return f.Name == name }); at >= 0 {
			fields = []int{at}
		}
		p.skipSpace()
	} else {
		p.rest = start
	}
	switch {
	case p.take("("):
		if n = p.group(fields); !p.take(")") {
			p.fail("a bracket is not closed")
		}
	case p.take(`"`):
		quoted, slop := unescaped(p.enclosed('"')), 0
		if p.take("~") {
			slop = int(min(p.number(0), mostSlop))
		}
		n = p.inFields(fields, func(a text.Analyzer) *node { return p.phrase(a, quoted, slop) })
	case p.take("/"):
		expression := p.enclosed('/')
		n = p.inFields(fields, func(text.Analyzer) *node { return p.matching("", expression) })
	case strings.HasPrefix(p.rest, "[") || strings.HasPrefix(p.rest, "{"):
		n = p.between(fields)
	default:
		n = p.bare(fields)
	}
	if p.take("^") {
		if boost := p.number(-1); boost < 0 {
			p.fail("a number must follow ^")
		} else if n != nil {
			n.boost *= boost
		}
	}
	return n
}

// until reads up to a character that no backslash escapes.
func (p *parser) until(ends func(rune) bool) (read string) {
	end, escaped := len(p.rest), false
	for at, r := range p.rest {
		if !escaped && ends(r) {
			end = at
			break
		}
		escaped = !escaped && r == '\\'
	}
	read, p.rest = p.rest[:end], p.rest[end:]
	return read
}

func (p *parser) enclosed(closer rune) string {
	inner := p.until(func(r rune) bool { return r == closer })
	if !p.take(string(closer)) {
		p.fail("a closing " + string(closer) + " is missing; write \\ before one that is only text")
	}
	return inner
}

func unescaped(written string) string {
	if !strings.Contains(written, `\`) {
		return written
	}
	return strings.NewReplacer(`\\`, `\`, `\`, "").Replace(written)
}

func (p *parser) number(fallback float64) float64 {
	digits := p.until(func(r rune) bool { return r != '.' && !unicode.IsDigit(r) })
	if digits == "" {
		return fallback
	}
	n, err := strconv.ParseFloat(digits, 32)
	if err != nil {
		p.fail(digits + " is not a number")
	}
	return n
}

// inFields returns what build makes for any of some fields, or with nil for any of the index's.
func (p *parser) inFields(fields []int, build func(text.Analyzer) *node) *node {
	all := p.settings.Fields
	named := fields != nil
	if !named && !slices.ContainsFunc(all, func(f text.Field) bool { return f.Querying != all[0].Querying }) {
		return build(all[0].Querying)
	}
	either, before := &node{boost: 1}, p.words
	for at, f := range all {
		if named && !slices.Contains(fields, at) {
			continue
		}
		p.words = before
		if n := build(f.Querying); n != nil {
			for _, part := range slices.Concat(n.must, n.should, []*node{n}) {
				part.field = at
			}
			if either.should = append(either.should, n); named {
				n.boost = f.Boost
			}
		}
	}
	if either.should == nil && (!named || len(fields) > 0) {
		return nil
	}
	return either
}

func (p *parser) count() {
	if p.words++; p.words > mostWords {
		p.fail("it has more than 1024 words")
	}
}

func (p *parser) phrase(a text.Analyzer, written string, slop int) *node {
	n, offset := &node{field: anyField, slop: slop, boost: 1}, 0
	a.Words(written, func(each string) {
		if term := a.Term(each); term != "" {
			p.count()
			n.phrase = append(n.phrase, word{term, offset})
		}
		offset++
	})
	if n.phrase == nil {
		return nil
	}
	return n
}

// loose returns the words of a text, in any order.
func (p *parser) loose(a text.Analyzer, written string, all bool) *node {
	n := p.phrase(a, written, 0)
	if n == nil || len(n.phrase) == 1 {
		return n
	}
	var parts []*node
	for _, w := range n.phrase {
		parts = append(parts, &node{field: anyField, phrase: []word{w}, boost: 1})
	}
	if all {
		return &node{must: parts, boost: 1}
	}
	return &node{should: parts, boost: 1}
}
