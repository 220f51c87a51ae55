package syntax

import (
	"strconv"
	"strings"

	"arcadedb/core/value"
)

func (p *Parser) prefixed() *Expr {
	first := p.Place()
	switch {
	case p.Accept("NOT"):
		return p.Finish(&Expr{Form: Operator, Name: "NOT", Args: []*Expr{p.Expression(Not)}}, first)
	case p.Accept("-"):
		return p.Finish(&Expr{Form: Operator, Name: "NEGATE", Args: []*Expr{p.Expression(Unary)}}, first)
	case p.Accept("+"):
		return p.Expression(Unary)
	}
	e := p.Finish(p.Operand(), first)
	for next := p.suffix(e); next != nil; next = p.suffix(e) {
		e = p.Finish(next, first)
	}
	return e
}

func (p *Parser) suffix(e *Expr) *Expr {
	switch next := p.dialect.Suffix(p, e); {
	case next != nil:
		return next
	case p.Sees(0, ".") && p.Ahead(1).Type == variableToken && p.dialect.Methods: // $parent.$current
		p.Tokens.Next()
		return &Expr{Form: Property, At: p.Place(), Name: p.Tokens.Next().Value, Args: []*Expr{e}}
	case p.Accept("."):
		next := &Expr{Form: Property, At: p.Place(), Name: p.Name(), Args: []*Expr{e}}
		if p.dialect.Methods && p.Accept("(") {
			next.Form, next.Args = Method, append(next.Args, p.List(")")...)
		}
		return next
	case p.Accept("["):
		next := &Expr{Form: Index, Args: []*Expr{e, p.OptionalBefore("..")}}
		if p.Accept("..") {
			next.Form, next.Args = Slice, append(next.Args, p.OptionalBefore("]"))
		}
		p.Expect("]")
		return next
	}
	return nil
}

// OptionalBefore parses an expression, or returns an absent one if the given symbol comes next.
func (p *Parser) OptionalBefore(end string) *Expr {
	if p.Sees(0, end) {
		return &Expr{}
	}
	return p.Expression(Or)
}

// List parses expressions separated by commas, and the symbol that ends them.
func (p *Parser) List(end string) (items []*Expr) {
	for !p.Accept(end) {
		if len(items) > 0 && !p.Accept(",") {
			unexpected(p.Tokens.Peek(), "a comma or "+end, nil)
		}
		items = append(items, p.Expression(Or))
	}
	return items
}

// Operand parses one, without what follows it.
func (p *Parser) Operand() *Expr {
	if !p.atOperand() {
		unexpected(p.Tokens.Peek(), "an expression", nil)
	}
	if e := p.dialect.Special(p); e != nil {
		return e
	}
	switch token := p.Tokens.Peek(); {
	case token.Type == literalToken:
		return &Expr{Form: Literal, Number: p.Tokens.Next().Pos.Column}
	case token.Type == placeholderToken:
		return &Expr{Form: Parameter, Name: strconv.Itoa(p.Tokens.Next().Pos.Column)}
	case token.Type == variableToken:
		return &Expr{Form: Variable, Name: p.Tokens.Next().Value[1:]}
	case p.Accept(":"):
		return &Expr{Form: Parameter, Name: p.Name()}
	case p.Accept("("):
		e := *p.Expression(Or)
		p.Expect(")")
		return &e
	case p.Accept("["):
		return &Expr{Form: List, Args: p.List("]")}
	case p.Accept("{"):
		return p.mapLiteral()
	case p.Accept("CASE"):
		return p.caseExpression()
	case p.Accept("NULL"):
		return &Expr{Value: value.Nil}
	case p.Sees(0, "TRUE") || p.Sees(0, "FALSE"):
		return &Expr{Value: value.OfBool(strings.EqualFold(p.Tokens.Next().Value, "TRUE"))}
	}
	return p.nameOrCall()
}

func (p *Parser) nameOrCall() *Expr {
	dots := 0
	for !p.dialect.Methods && p.Sees(2*dots+1, ".") && p.SeesName(2*dots+2) && dots < 4 {
		dots++
	}
	if !p.Sees(2*dots+1, "(") {
		return &Expr{Form: Name, Name: p.Name()}
	}
	e := &Expr{Form: Call, Name: p.Name()}
	for p.Accept(".") {
		e.Name += "." + p.Name()
	}
	p.Expect("(")
	if e.Distinct = p.Accept("DISTINCT"); p.Accept("*") {
		e.Args = []*Expr{{Form: Star, At: p.Place() - 1}}
		p.Expect(")")
	} else {
		e.Args = p.List(")")
	}
	return e
}

func (p *Parser) mapLiteral() *Expr {
	e := &Expr{Form: Map}
	for !p.Accept("}") {
		if len(e.Args) > 0 && !p.Accept(",") {
			unexpected(p.Tokens.Peek(), "a comma or }", nil)
		}
		key := &Expr{At: p.Place(), Form: Literal, Number: p.Tokens.Peek().Pos.Column}
		if p.Tokens.Peek().Type == literalToken {
			p.Tokens.Next()
		} else {
			key.Form, key.Value = Constant, value.OfString(p.Name())
		}
		p.Expect(":")
		e.Args = append(e.Args, key, p.Expression(Or))
	}
	return e
}

func (p *Parser) caseExpression() *Expr {
	e := &Expr{Form: Case}
	var subject *Expr
	if !p.Sees(0, "WHEN") {
		subject = p.Expression(Or)
	}
	for len(e.Args) == 0 || p.Sees(0, "WHEN") {
		p.Expect("WHEN")
		condition := p.when(subject)
		p.Expect("THEN")
		e.Args = append(e.Args, condition, p.Expression(Or))
	}
	otherwise := &Expr{Value: value.Nil}
	if p.Accept("ELSE") {
		otherwise = p.Expression(Or)
	}
	p.Expect("END")
	e.Args = append(e.Args, otherwise)
	return e
}

// when parses a condition of a CASE. After a subject it lists values, or tests that lack their left side.
func (p *Parser) when(subject *Expr) *Expr {
	if subject == nil {
		return p.Expression(Or)
	}
	first, either := p.Place(), &Expr{Form: Operator, Name: "OR"}
	for len(either.Args) == 0 || p.Accept(",") {
		test := subject
		if p.dialect.Cypher {
			if level := p.dialect.Infix[p.phrase(1)]; level == Comparison || p.Sees(0, "IS") || p.Sees(0, "=~") || p.Sees(1, "WITH") {
				test = p.operators(subject, first, Comparison)
			}
		}
		if test == subject {
			test = p.Finish(&Expr{Form: Operator, Name: "=", Args: []*Expr{subject, p.Expression(Or)}}, first)
		}
		either.Args = append(either.Args, test)
	}
	if len(either.Args) == 1 {
		return either.Args[0]
	}
	return p.Finish(either, first)
}
