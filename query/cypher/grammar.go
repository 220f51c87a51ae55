// Package cypher parses openCypher and binds it to plans. The grammar's structs go no further than the binder.
package cypher

import (
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/syntax"
)

type name = syntax.Identifier

type statement struct {
	Explain bool      `parser:"@'EXPLAIN'?"`
	Clauses []*clause `parser:"@@+ ';'?"`
}

type clause struct {
	Pos    lexer.Position
	Match  *match      `parser:"  @@"`
	Unwind *unwind     `parser:"| 'UNWIND' @@"`
	With   *projection `parser:"| 'WITH' @@"`
	Where  *expr       `parser:"  ('WHERE' @@)?"`
	Return *projection `parser:"| 'RETURN' @@"`
	Create []*path     `parser:"| 'CREATE' @@ (',' @@)*"`
	Set    []*change   `parser:"| 'SET' @@ (',' @@)*"`
	Remove []*operand  `parser:"| 'REMOVE' @@ (',' @@)*"`
	Detach bool        `parser:"| @'DETACH'?"`
	Delete []*expr     `parser:"  'DELETE' @@ (',' @@)*"`
	Absent *absent     `parser:"| @@"`
}

type match struct {
	Optional bool    `parser:"@'OPTIONAL'? 'MATCH'"`
	Pattern  pattern `parser:"@@"`
}

type pattern struct {
	Paths []*path `parser:"@@ (',' @@)*"`
	Where *expr   `parser:"('WHERE' @@)?"`
}

type path struct {
	Name  *pathName `parser:"@@?"`
	Start *node     `parser:"@@"`
	Hops  []*hop    `parser:"@@*"`
}

type node struct {
	Pos        lexer.Position
	Variable   *name       `parser:"'(' @@?"`
	Labels     []name      `parser:"(':' @@)*"`
	Properties *properties `parser:"@@? ')'"`
}

type hop struct {
	Pos        lexer.Position
	Left       bool          `parser:"@'<'? '-'"`
	Variable   *name         `parser:"('[' @@?"`
	Types      []name        `parser:" (':' @@ ('|' ':'? @@)*)?"`
	Repeated   bool          `parser:" (@'*'"`
	Least      *syntax.Token `parser:"  @@?"`
	Range      bool          `parser:"  (@'..'"`
	Most       *syntax.Token `parser:"   @@?)?)?"`
	Properties *properties   `parser:" @@? ']')?"`
	Right      bool          `parser:"'-' @'>'?"`
	Node       *node         `parser:"@@"`
}

func (h *hop) direction() functions.Direction {
	switch {
	case h.Left == h.Right:
		return functions.Both
	case h.Left:
		return functions.In
	}
	return functions.Out
}

type unwind struct {
	List     *expr `parser:"@@"`
	Variable name  `parser:"'AS' @@"`
}

type projection struct {
	Pos      lexer.Position
	Distinct bool       `parser:"@'DISTINCT'?"`
	All      bool       `parser:"( @'*' (','"`
	More     []*column  `parser:"  @@ (',' @@)*)?"`
	Columns  []*column  `parser:"| @@ (',' @@)* )"`
	Order    []*sortKey `parser:"('ORDER' 'BY' @@ (',' @@)*)?"`
	Skip     *expr      `parser:"('SKIP' @@)?"`
	Limit    *expr      `parser:"('LIMIT' @@)?"`
}

type column struct {
	Value *expr `parser:"@@"`
	Alias *name `parser:"('AS' @@)?"`
}

type sortKey struct {
	Value      *expr `parser:"@@"`
	Descending bool  `parser:"(@('DESC' | 'DESCENDING') | 'ASC' | 'ASCENDING')?"`
}

type change struct {
	Target   *operand `parser:"@@"`
	Operator string   `parser:"(@('=' | '+=')"`
	Value    *expr    `parser:" @@)?"`
}

// expr is any expression, operand one without binary operators, and properties a map or a parameter.
type (
	expr       struct{ *syntax.Expr }
	operand    struct{ *syntax.Expr }
	properties struct{ *syntax.Expr }
)

// Parse implements participle.Parseable.
func (e *expr) Parse(tokens *lexer.PeekingLexer) (err error) {
	e.Expr, err = Dialect.Parse(tokens, syntax.Or)
	return err
}

// Parse implements participle.Parseable.
func (e *operand) Parse(tokens *lexer.PeekingLexer) (err error) {
	e.Expr, err = Dialect.Parse(tokens, syntax.Unary)
	return err
}

// Parse implements participle.Parseable.
func (e *properties) Parse(tokens *lexer.PeekingLexer) (err error) {
	if next := tokens.Peek().Value; next != "{" && !strings.HasPrefix(next, "$") {
		return participle.NextMatch
	}
	e.Expr, err = Dialect.Parse(tokens, syntax.Unary)
	return err
}

// pathName stands for the p = before a path, so that it is refused by name.
type pathName struct{}

// Parse implements participle.Parseable.
func (*pathName) Parse(tokens *lexer.PeekingLexer) error {
	if p := (syntax.Parser{Tokens: tokens}); p.SeesName(0) && p.Sees(1, "=") {
		fault.RaiseAt(p.Place(), fault.Unsupported, "named paths are not supported")
	}
	return participle.NextMatch
}

// absent stands for the clauses that this engine does not have, so that they are refused by name.
type absent struct{}

var absentClauses = syntax.Words("MERGE,CALL,UNION,FOREACH,LOAD,USING,PROFILE,SHOW,DROP")

// Parse implements participle.Parseable.
func (*absent) Parse(tokens *lexer.PeekingLexer) error {
	return syntax.Refuse(tokens, absentClauses)
}

var (
	statements = syntax.Grammar[statement]{Absent: syntax.Words("INDEX,CONSTRAINT")}
	patterns   syntax.Grammar[pattern]
	paths      syntax.Grammar[path]
)

// Dialect describes Cypher's expressions.
var Dialect = &syntax.Dialect{
	Labels:        true,
	StartsComment: func(text string) bool { return strings.HasPrefix(text, "//") },
	Special:       special,
	Infix: syntax.Levels(map[syntax.Precedence]string{
		syntax.Or: "OR", syntax.Xor: "XOR", syntax.And: "AND", syntax.Comparison: "=,<>,!=,<,<=,>,>=",
		syntax.Predicate: "IN,STARTS WITH,ENDS WITH,CONTAINS,=~", syntax.Additive: "+,-,||", syntax.Multiplicative: "*,/,%", syntax.Power: "^",
	}),
	Postfix:  syntax.Levels(map[syntax.Precedence]string{syntax.Predicate: "IS NULL,IS NOT NULL"}),
	Reserved: syntax.Words("WHERE,RETURN,WITH,AS,AND,OR,ORDER BY"),
}

func special(p *syntax.Parser) *syntax.Expr {
	word := strings.ToLower(p.Ahead(0).Value)
	switch {
	case word == "[" && p.SeesName(1) && p.Sees(2, "IN"):
		p.Expect("[")
		return comprehension(p, "", "]")
	case functions.Quantifiers[word] != nil && p.Sees(1, "(") && p.Sees(3, "IN"):
		p.Name()
		p.Expect("(")
		return comprehension(p, word, ")")
	case (word == "exists" || word == "count") && p.Sees(1, "{"):
		p.Name()
		p.Expect("{")
		p.Accept("MATCH")
		e := &syntax.Expr{Form: syntax.Subquery, Name: word, Query: patterns.ParsePart(p.Tokens)}
		p.Expect("}")
		return e
	case word != "case" && p.SeesName(0) && p.Sees(1, "{"):
		fault.RaiseAt(p.Place(), fault.Unsupported, "map projections and COLLECT subqueries are not supported")
	case word == "[" && p.Sees(1, "(") && startsPath(*p.Tokens):
		fault.RaiseAt(p.Place(), fault.Unsupported, "pattern comprehensions are not supported")
	case word == "(" && startsPath(*p.Tokens):
		return &syntax.Expr{Form: syntax.Subquery, Name: "exists", Query: &pattern{Paths: []*path{paths.ParsePart(p.Tokens)}}}
	}
	return nil
}

func comprehension(p *syntax.Parser, quantifier, end string) *syntax.Expr {
	e := &syntax.Expr{Form: syntax.Comprehension, Name: quantifier, Keys: []string{p.Name()}}
	p.Expect("IN")
	e.Args = []*syntax.Expr{p.Expression(syntax.Or), {Value: value.OfBool(true)}, {Form: syntax.Name, Name: e.Keys[0]}}
	if p.Accept("WHERE") {
		e.Args[1] = p.Expression(syntax.Or)
	}
	if quantifier == "" && p.Accept("|") {
		e.Args[2] = p.Expression(syntax.Or)
	}
	p.Expect(end)
	return e
}

// startsPath tells a node from an expression in brackets, by whether a relationship follows it.
func startsPath(tokens lexer.PeekingLexer) bool {
	for depth := 0; !tokens.Peek().EOF(); {
		if text := tokens.Next().Value; text == "(" {
			depth++
		} else if text == ")" {
			if depth--; depth == 0 {
				break
			}
		}
	}
	next := tokens.Next().Value + tokens.Next().Value + tokens.Next().Value
	next = strings.TrimPrefix(next, "<")
	return strings.HasPrefix(next, "-[") || next == "--" || next == "-->" || next == "--("
}
