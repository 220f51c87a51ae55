package syntax

import (
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"arcadedb/core/fault"
	"arcadedb/core/sizes"
)

// Precedence orders operators, loosest first.
type Precedence int

// The levels of precedence.
const (
	Or Precedence = iota + 1
	Xor
	And
	Not
	Comparison
	Predicate
	BitOr
	BitXor
	BitAnd
	Shift
	Fallback
	Additive
	Multiplicative
	Power
	Unary
)

// Dialect is how one language's expressions differ from the other's.
type Dialect struct {
	// StartsComment reports whether text begins with a comment that runs to the end of the line.
	StartsComment func(text string) bool
	// Infix holds the binary operators, in upper case; one of several words has single spaces.
	Infix map[string]Precedence
	// Postfix holds the operators that follow their operand, such as IS NULL.
	Postfix map[string]Precedence
	// Symbols are those of several characters that only this language has, longest first.
	Symbols []string
	// Reserved holds the words, and pairs of words, that cannot start an expression.
	Reserved map[string]bool
	// Special parses what only this language has at the start of an operand, or returns nil.
	Special func(p *Parser) *Expr
	// Methods says that x.name(…) is a call on x; otherwise a.b(…) calls a function with a dot in its name.
	Methods bool
	// Suffix parses what only this language lets follow an operand, and Predicate what it has at that level of
	// precedence. Either may return nil, and Predicate may be nil.
	Suffix, Predicate func(p *Parser, left *Expr) *Expr
	// Cypher asks for openCypher's habits: comparisons chain, :name is no parameter, numbers are integers or floats,
	// and \u must begin a character.
	Cypher bool
}

// Parser parses one expression by precedence climbing, which, unlike a grammar's alternatives, never backtracks.
type Parser struct {
	Tokens  *lexer.PeekingLexer
	dialect *Dialect
	nesting int
	// BarEnds says that a | is likely to end the expression, as it does a comprehension's condition.
	BarEnds bool
}

// Parser returns a parser at the next of some tokens.
func (d *Dialect) Parser(tokens *lexer.PeekingLexer) *Parser {
	return &Parser{Tokens: tokens, dialect: d}
}

// Parse parses an expression for a grammar. It returns participle.NextMatch if none starts here.
func (d *Dialect) Parse(tokens *lexer.PeekingLexer, loosest Precedence) (*Expr, error) {
	p := d.Parser(tokens)
	if !p.atOperand() {
		return nil, participle.NextMatch
	}
	return p.Expression(loosest), nil
}

// Ahead returns the token n after the next. Past the end it is the EOF token.
func (p *Parser) Ahead(n int) *lexer.Token {
	tokens := *p.Tokens
	for range n {
		tokens.Next()
	}
	return tokens.Peek()
}

// Sees reports whether the token n after the next is the given word or symbol.
func (p *Parser) Sees(n int, text string) bool { return strings.EqualFold(p.Ahead(n).Value, text) }

// SeesName reports whether the token n after the next is a name.
func (p *Parser) SeesName(n int) bool {
	return p.Ahead(n).Type == wordToken || p.Ahead(n).Type == quotedToken
}

// SeesLiteral reports whether the token n after the next is a number, a string or a RID.
func (p *Parser) SeesLiteral(n int) bool { return p.Ahead(n).Type == literalToken }

// Literal takes the next token if it is a literal, and otherwise returns nil.
func (p *Parser) Literal() *Expr {
	var token Token
	_ = token.Parse(p.Tokens) // which leaves it nil
	return token.Expr
}

// Unexpected raises the error for the next token.
func (p *Parser) Unexpected(expected string) { unexpected(p.Tokens.Peek(), expected, nil) }

// Accept takes the next token if it is the given word or symbol.
func (p *Parser) Accept(text string) bool {
	if !p.Sees(0, text) {
		return false
	}
	p.Tokens.Next()
	return true
}

// Expect takes the next token, which must be the given word or symbol.
func (p *Parser) Expect(text string) {
	if !p.Accept(text) {
		unexpected(p.Tokens.Peek(), text, nil)
	}
}

// Name takes the next token, which must be a name.
func (p *Parser) Name() string {
	if !p.SeesName(0) {
		unexpected(p.Tokens.Peek(), "a name", nil)
	}
	return nameOf(p.Tokens.Next())
}

// Place returns the place of the next token.
func (p *Parser) Place() int { return p.Tokens.Peek().Pos.Line }

// Finish notes that a node spans from first to the last token taken.
func (p *Parser) Finish(e *Expr, first int) *Expr {
	if e.First, e.Last = first, p.Place()-1; e.At == 0 {
		e.At = first
	}
	for _, arg := range e.Args {
		e.depth = max(e.depth, arg.depth+1)
	}
	CheckDepth(e.depth, e.At)
	return e
}

// CheckDepth refuses an expression that is too deep to walk. a + b + c + … is as deep as it is long.
func CheckDepth(depth, at int) {
	const maxDepth = 4 * sizes.MaxNesting
	if depth > maxDepth {
		fault.RaiseAt(at, fault.Syntax, "the expression chains more than %d operations", maxDepth)
	}
}

// phrase returns the next n tokens in upper case, or "" if any is not a word or symbol.
func (p *Parser) phrase(n int) string {
	if token := p.Tokens.Peek(); n == 1 && token.Type == symbolToken {
		return token.Value
	} else if token.Type != wordToken { // only words make phrases
		return ""
	}
	words := make([]string, n)
	for i := range words {
		token := p.Ahead(i)
		if token.Type != wordToken && token.Type != symbolToken {
			return ""
		}
		words[i] = strings.ToUpper(token.Value)
	}
	return strings.Join(words, " ")
}

func (p *Parser) atOperand() bool {
	token := p.Tokens.Peek()
	if token.Type == symbolToken {
		return len(token.Value) == 1 && strings.Contains("([{-+", token.Value) || token.Value == ":" && !p.dialect.Cypher ||
			token.Value == "$" && p.dialect.Cypher
	}
	return !token.EOF() && !p.dialect.Reserved[p.phrase(1)] && !p.dialect.Reserved[p.phrase(2)]
}

// operator takes the longest operator that comes next, if it binds at least as tightly as loosest.
func (p *Parser) operator(loosest Precedence) (name string, level Precedence, postfix bool) {
	const longest = 3
	for n := longest; n > 0; n-- {
		name = p.phrase(n)
		if level, postfix = p.dialect.Postfix[name]; !postfix {
			level = p.dialect.Infix[name]
		}
		if level == 0 {
			continue
		}
		if level < loosest {
			break
		}
		for range n {
			p.Tokens.Next()
		}
		return name, level, postfix
	}
	return "", 0, false
}

// Expression parses an operand and the operators after it that bind at least as tightly as loosest.
func (p *Parser) Expression(loosest Precedence) *Expr {
	first := p.Place()
	if p.nesting++; p.nesting > 2*sizes.MaxNesting {
		fault.RaiseAt(first, fault.Syntax, "the expression is nested more than %d levels deep", sizes.MaxNesting)
	}
	defer func() { p.nesting-- }()
	return p.operators(p.prefixed(), first, loosest)
}

// Test parses a comparison that lacks its left side, which subject stands for. It returns nil if none comes next.
func (p *Parser) Test(subject *Expr) *Expr {
	if p.dialect.Infix[p.phrase(1)] != Comparison && p.dialect.Infix[p.phrase(2)] != Comparison || p.SeesName(0) && p.Sees(1, "(") {
		return nil
	}
	return p.operators(subject, p.Place(), Comparison)
}

func (p *Parser) operators(left *Expr, first int, loosest Precedence) *Expr {
	for chained := (*Expr)(nil); ; {
		at := p.Place()
		name, level, postfix := p.operator(loosest)
		e := &Expr{Form: Operator, Name: name, At: at, Args: []*Expr{left}}
		switch {
		case level == 0:
			if loosest > Predicate || p.dialect.Predicate == nil {
				return left
			} else if e = p.dialect.Predicate(p, left); e == nil {
				return left
			}
		case postfix:
		case (level == And || level == Or) && left == chained && left.Name == name: // long lists stay flat
			right := p.Expression(level + 1)
			left.Args, left.Last, left.depth = append(left.Args, right), right.Last, max(left.depth, right.depth+1)
			continue
		case strings.HasSuffix(name, "BETWEEN"):
			e.Args = append(e.Args, p.Expression(level+1))
			p.Expect("AND")
			e.Args = append(e.Args, p.Expression(level+1))
		case level == Comparison && left == chained && p.dialect.Cypher: // in Cypher, a < b < c is a < b AND b < c
			last := left
			for last.Name == "AND" {
				last = last.Args[len(last.Args)-1]
			}
			e.Args = []*Expr{last.Args[len(last.Args)-1], p.Expression(level + 1)}
			if p.dialect.Infix[last.Name] != Comparison {
				e.Args[0] = left
				break
			}
			e = &Expr{Form: Operator, Name: "AND", At: at, Args: []*Expr{left, p.Finish(e, first)}}
		case strings.HasSuffix(name, "IN") && !p.dialect.Cypher && p.seesTuple():
			opening := p.Tokens.Next().Pos.Line
			e.Args = append(e.Args, p.Finish(&Expr{Form: List, Args: p.List(")")}, opening))
		default:
			e.Args = append(e.Args, p.Expression(level+1))
		}
		left = p.Finish(e, first)
		chained = left
	}
}

// seesTuple reports whether (a, b, …) or () comes next. It looks no further than the first comma.
func (p *Parser) seesTuple() bool {
	if !p.Sees(0, "(") || p.Sees(1, "SELECT") || p.Sees(1, "MATCH") || p.Sees(1, "TRAVERSE") {
		return false
	}
	tokens := *p.Tokens
	tokens.Next()
	for depth := 1; depth > 0 && !tokens.Peek().EOF(); {
		switch tokens.Next().Value {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		case ",":
			if depth == 1 {
				return true
			}
		}
	}
	return p.Sees(1, ")")
}

// Levels builds a Dialect's table of operators from lists separated by commas.
func Levels(lists map[Precedence]string) map[string]Precedence {
	levels := map[string]Precedence{}
	for level, list := range lists {
		for operator := range Words(list) {
			levels[operator] = level
		}
	}
	return levels
}

// Words builds a set from a list separated by commas.
func Words(list string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.SplitSeq(list, ",") {
		words[word] = true
	}
	return words
}
