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
	// selects says that this is asked for by SHORTEST, whose paths may be cycles and are chosen before the clause's WHERE.
	selects bool
	start   *element
	hops    []*hop
	where   *syntax.Expr // within the path's brackets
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
	group     *group // nil unless the length is that of a quantified group
}

// group is what a quantified group has around its relationship.
type group struct {
	left, right *element
	where       *syntax.Expr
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
	t.selects = t.shortest
	if mode, given := pathModes[nextWord(p)]; given {
		t.mode = mode
		p.Name()
	}
	_ = p.Accept("PATH") || p.Accept("PATHS")
	brackets := 0
	if all := p.Accept("allShortestPaths"); all || p.Accept("shortestPath") {
		t.shortest, t.all, brackets = true, all, 1
		p.Expect("(")
	}
	for ; p.Sees(0, "(") && p.Sees(1, "(") && !startsGroup(p); brackets++ {
		p.Expect("(")
	}
	for t.start = parseEnd(p); ; {
		if startsHop(p) {
			t.hops = append(t.hops, parseHop(p))
		} else if startsGroup(p) {
			t.hops = append(t.hops, parseGroup(p))
		} else {
			break
		}
	}
	if brackets > 0 && p.Accept("WHERE") {
		t.where = p.Expression(syntax.Or)
	}
	for range brackets {
		p.Expect(")")
	}
	return t
}

func startsHop(p *syntax.Parser) bool { return p.Sees(0, "-") || p.Sees(0, "<") && p.Sees(1, "-") }

// startsGroup tells a quantified group from a path in plain brackets, by what follows it.
func startsGroup(p *syntax.Parser) bool {
	if !p.Sees(0, "(") || !p.Sees(1, "(") {
		return false
	}
	tokens := *p.Tokens
	tokens.Next()
	skipToClosing(&tokens, "")
	next := tokens.Next().Value
	return next == "{" || next == "+" || next == "*"
}

// parseEnd parses a node, which may be left out before a group.
func parseEnd(p *syntax.Parser) *element {
	if startsGroup(p) {
		return &element{at: p.Place()}
	}
	return parseNode(p)
}

func parseGroup(p *syntax.Parser) *hop {
	p.Expect("(")
	g := &group{left: parseNode(p)}
	h := parseHop(p)
	if h.length != nil || startsHop(p) {
		fault.RaiseAt(h.at, fault.Unsupported, "a quantified group can hold only one relationship, as in ((a)-[:R]->(b)){1,3}")
	} else if p.Accept("WHERE") {
		g.where = p.Expression(syntax.Or)
	}
	p.Expect(")")
	g.right, h.group, h.length = h.node, g, parseQuantifier(p)
	if h.node = (&element{at: p.Place()}); p.Sees(0, "(") {
		h.node = parseEnd(p)
	}
	return h
}

func (t *path) parseSelector(p *syntax.Parser) {
	switch {
	case p.Sees(1, "SHORTEST") && (p.Sees(0, "ANY") || p.Sees(0, "ALL")):
		t.shortest, t.all = true, strings.EqualFold(p.Name(), "ALL")
		p.Name()
	case p.Accept("ALL"): // as without it
	case p.Accept("ANY"): // for which a shortest one will do
		t.shortest = true
	case p.Accept("SHORTEST"):
		if t.shortest = true; !p.Accept("1") {
			fault.RaiseAt(p.Place(), fault.Unsupported, "SHORTEST takes only the number 1; use ALL SHORTEST, or ORDER BY length(p) LIMIT k")
		}
		t.all = p.Accept("GROUP") || p.Accept("GROUPS")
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
	if h.length == nil {
		h.length = parseQuantifier(p)
	}
	h.node = parseEnd(p)
	return h
}

// parseQuantifier returns nil if there is none.
func parseQuantifier(p *syntax.Parser) (l *length) {
	switch {
	case p.Accept("+"):
		l = &length{fewest: 1}
	case p.Accept("*"):
		l = &length{}
	case p.Accept("{"):
		l = parseRange(p, ",", 0)
		p.Expect("}")
	}
	return l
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
