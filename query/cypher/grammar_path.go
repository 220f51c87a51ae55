package cypher

import (
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"arcadedb/core/fault"
	"arcadedb/query/code"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

type path struct {
	name *name
	mode plan.PathMode
	// shortest asks for one shortest path between the two ends, or with all for each.
	shortest, all bool
	start         *element
	hops          []*hop
}

// element is what stands between a node's or a relationship's brackets.
type element struct {
	at                int
	variable          *name
	labels            *labels
	properties, where *syntax.Expr
	// keys are the properties of a MERGE once they are bound, for it both to seek and to store.
	keys []plan.Assignment
}

type hop struct {
	element
	direction functions.Direction
	length    *length // nil for exactly one relationship
	node      *element
}

// length bounds a repeated relationship. Without least it is fewest, and without most there is no bound.
type length struct {
	least, most *syntax.Expr
	fewest      int
}

// Parse implements participle.Parseable.
func (t *path) Parse(tokens *lexer.PeekingLexer) error {
	p := Dialect.Parser(tokens)
	if !p.Sees(0, "(") && !p.SeesName(0) {
		return participle.NextMatch
	}
	*t = *parsePath(p)
	return nil
}

var pathModes = map[string]plan.PathMode{"WALK": plan.Walk, "TRAIL": plan.Trail, "ACYCLIC": plan.Acyclic, "SIMPLE": plan.Simple}

func nextWord(p *syntax.Parser) string { return strings.ToUpper(p.Ahead(0).Value) }

func takeName(p *syntax.Parser) *name { return &name{At: p.Place(), Text: p.Name()} }

func parsePath(p *syntax.Parser) *path {
	t := &path{}
	if p.SeesName(0) && p.Sees(1, "=") {
		t.name = takeName(p)
		p.Expect("=")
	}
	t.parseSelector(p)
	if mode, given := pathModes[nextWord(p)]; given {
		t.mode = mode
		p.Name()
	}
	_ = p.Accept("PATH") || p.Accept("PATHS")
	brackets := 0
	if t.all = t.all || p.Accept("allShortestPaths"); p.Accept("shortestPath") || t.all {
		t.shortest = true
	}
	for ; p.Sees(0, "(") && p.Sees(1, "("); brackets++ {
		p.Expect("(")
	}
	for t.start = parseNode(p); p.Sees(0, "-") || p.Sees(0, "<") && p.Sees(1, "-"); {
		t.hops = append(t.hops, parseHop(p))
	}
	for ; brackets > 0 && p.Accept(")"); brackets-- {
	}
	if p.Sees(0, "(") && p.Sees(1, "(") || brackets > 0 && p.Sees(0, "WHERE") || t.quantifiedGroup(p) {
		fault.RaiseAt(p.Place(), fault.Unsupported, "a quantified group is not supported; quantify the relationship, as in (a)-[:R]->{1,3}(b)")
	} else if brackets > 0 {
		p.Unexpected(")")
	}
	return t
}

func (t *path) quantifiedGroup(p *syntax.Parser) bool {
	return len(t.hops) > 0 && (p.Sees(0, "{") && (p.SeesLiteral(1) || p.Sees(1, ",")) || (p.Sees(0, "+") || p.Sees(0, "*")) && p.Sees(1, "("))
}

func (t *path) parseSelector(p *syntax.Parser) {
	switch {
	case p.Sees(1, "SHORTEST") && (p.Sees(0, "ANY") || p.Sees(0, "ALL")):
		t.shortest, t.all = true, strings.EqualFold(p.Name(), "ALL")
		p.Name()
	case p.Accept("SHORTEST"):
		if t.shortest = true; !p.Accept("1") {
			fault.RaiseAt(p.Place(), fault.Unsupported, "SHORTEST takes only the number 1; use ALL SHORTEST, or ORDER BY length(p) LIMIT k")
		}
	}
}

func parseNode(p *syntax.Parser) *element {
	n := &element{at: p.Place()}
	p.Expect("(")
	n.parseNames(p)
	n.parseConditions(p)
	p.Expect(")")
	return n
}

func (n *element) parseNames(p *syntax.Parser) {
	if p.SeesName(0) && !p.Sees(0, "WHERE") && (!p.Sees(0, "IS") || !p.SeesName(1)) {
		n.variable = takeName(p)
	}
	if p.Accept(":") || p.Accept("IS") {
		n.labels = parseLabels(p, false)
	}
}

func (n *element) parseConditions(p *syntax.Parser) {
	if next := p.Ahead(0).Value; next == "{" || strings.HasPrefix(next, "$") {
		n.properties = p.Expression(syntax.Unary)
	}
	if p.Accept("WHERE") {
		n.where = p.Expression(syntax.Or)
	}
}

func parseHop(p *syntax.Parser) *hop {
	h := &hop{element: element{at: p.Place()}, direction: functions.Both}
	left := p.Accept("<")
	if p.Expect("-"); p.Accept("[") {
		if h.parseNames(p); p.Accept("*") {
			h.length = parseRange(p, "..", 1)
		}
		if p.Sees(0, "..") || p.Sees(0, "-") {
			code.InvalidRelationshipPattern.RaiseAt(p.Place(), "a length is written *2, *1..3 or *..3, and cannot be negative")
		}
		h.parseConditions(p)
		p.Expect("]")
	}
	p.Expect("-")
	if right := p.Accept(">"); right && !left {
		h.direction = functions.Out
	} else if left && !right {
		h.direction = functions.In
	}
	switch {
	case h.length != nil:
	case p.Accept("+"):
		h.length = &length{fewest: 1}
	case p.Accept("*"):
		h.length = &length{}
	case p.Accept("{"):
		h.length = parseRange(p, ",", 0)
		p.Expect("}")
	}
	h.node = parseNode(p)
	return h
}

func parseRange(p *syntax.Parser, separator string, fewest int) *length {
	l := &length{least: p.Literal(), fewest: fewest}
	if l.most = l.least; p.Accept(separator) {
		l.most = p.Literal()
	}
	return l
}

// labels is a label expression, or one on a relationship's type.
type labels struct {
	// op is '&', '|' or '!' on parts, '%' for any label, '$' for all those that dynamic gives, '?' for any of them,
	// or 0 for name.
	op      byte
	name    name
	dynamic *syntax.Expr
	parts   []*labels
}

// parseLabels parses what follows the colon. barEnds says that a | more likely ends a comprehension's condition.
func parseLabels(p *syntax.Parser, barEnds bool) *labels {
	joined := func(op byte, part func() *labels, more func() bool) *labels {
		all := &labels{op: op, name: name{At: p.Place()}, parts: []*labels{part()}}
		for more() {
			all.parts = append(all.parts, part())
		}
		if len(all.parts) == 1 {
			return all.parts[0]
		}
		return all
	}
	return joined('|', func() *labels {
		return joined('&', func() *labels { return parseLabel(p) }, func() bool { return p.Accept("&") || !p.Sees(1, ":") && p.Accept(":") })
	}, func() bool {
		if !p.Sees(0, "|") || barEnds && !anotherBarFollows(*p.Tokens) {
			return false
		}
		p.Expect("|")
		p.Accept(":")
		return true
	})
}

func parseLabel(p *syntax.Parser) *labels {
	l, negated := &labels{name: name{At: p.Place()}}, false
	for p.Accept("!") {
		negated = !negated
	}
	switch word := nextWord(p); {
	case p.Accept("("):
		l = parseLabels(p, false)
		p.Expect(")")
	case p.Accept("%"):
		l.op = '%'
	case word == "$" || word == "$ALL" || word == "$ANY":
		if l.op = '$'; p.Accept("$ANY") {
			l.op = '?'
		} else {
			p.Expect(word)
		}
		p.Expect("(")
		l.dynamic = p.Expression(syntax.Or)
		p.Expect(")")
	case strings.HasPrefix(word, "$"):
		code.InvalidParameterUse.RaiseAt(p.Place(), "a label from a parameter is written $(%s)", p.Ahead(0).Value)
	default:
		l.name = *takeName(p)
	}
	if negated {
		return &labels{op: '!', name: l.name, parts: []*labels{l}}
	}
	return l
}

// anotherBarFollows reports whether the next token, a |, is not the last before the enclosing bracket.
func anotherBarFollows(tokens lexer.PeekingLexer) bool {
	tokens.Next()
	return skipToClosing(&tokens, "|")
}

// skipToClosing takes tokens up to the enclosing bracket's end, that included, or else reports that it met a symbol.
func skipToClosing(tokens *lexer.PeekingLexer, symbol string) bool {
	for depth := 0; depth >= 0 && !tokens.Peek().EOF(); {
		switch text := tokens.Next().Value; text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		case symbol:
			if depth == 0 {
				return true
			}
		}
	}
	return false
}
