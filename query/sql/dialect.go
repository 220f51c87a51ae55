package sql

import (
	"strings"

	"arcadedb/core/value"
	"arcadedb/query/syntax"
)

// Dialect describes SQL's expressions.
var Dialect = &syntax.Dialect{
	Methods:       true,
	StartsComment: startsComment,
	Special:       subquery,
	Suffix:        suffix,
	Symbols:       []string{">>>", "...", "<<", ">>", "??", "%="},
	Infix: syntax.Levels(map[syntax.Precedence]string{
		syntax.Or: "OR", syntax.And: "AND", syntax.BitOr: "|", syntax.BitXor: "^", syntax.BitAnd: "&", syntax.Shift: "<<,>>,>>>",
		syntax.Fallback: "??", syntax.Additive: "+,-,||", syntax.Multiplicative: "*,/,%",
		syntax.Comparison: "=,==,<>,!=,<,<=,>,>=,<=>,IN,NOT IN,LIKE,NOT LIKE,ILIKE,NOT ILIKE,BETWEEN,NOT BETWEEN,MATCHES," +
			"CONTAINS,CONTAINSALL,CONTAINSANY,CONTAINSKEY,CONTAINSVALUE,CONTAINSTEXT,INSTANCEOF",
	}),
	Postfix:  syntax.Levels(map[syntax.Precedence]string{syntax.Comparison: "IS NULL,IS NOT NULL,IS DEFINED,IS NOT DEFINED"}),
	Reserved: syntax.Words("SELECT,FROM,WHERE,LET,AS,AND,OR,LIMIT,SKIP,GROUP BY,ORDER BY"),
}

// startsComment tells -- from the arrows of MATCH, and from the subtraction of a negative number.
func startsComment(text string) bool {
	rest, dashes := strings.CutPrefix(text, "--")
	return dashes && !strings.HasPrefix(strings.TrimLeft(rest, " \t"), "{") && (rest == "" || !strings.Contains(">(0123456789", rest[:1]))
}

// startsQuery and startsWrite tell a statement at the token n after the next from a property of the same name.
func startsQuery(p *syntax.Parser, n int) bool {
	return p.Sees(n, "SELECT") || p.Sees(n, "FIND") && p.Sees(n+1, "REFERENCES") ||
		p.Sees(n, "MATCH") && p.Sees(n+1, "{") || p.Sees(n, "TRAVERSE") && (p.SeesName(n+1) || p.Sees(n+1, "*"))
}

var writeVerbs = syntax.Words("INSERT INTO,CREATE VERTEX,CREATE EDGE,DELETE FROM,DELETE VERTEX,MOVE VERTEX")

func startsWrite(p *syntax.Parser, n int) bool {
	return p.SeesName(n) && writeVerbs[strings.ToUpper(p.Ahead(n).Value+" "+p.Ahead(n+1).Value)] ||
		p.Sees(n, "UPDATE") && (p.SeesName(n+1) && p.SeesName(n+2) || p.SeesLiteral(n+1) || p.Sees(n+1, "("))
}

// subquery parses a *query in brackets, or a *statement that writes.
func subquery(p *syntax.Parser) *syntax.Expr {
	if !p.Sees(0, "(") || !startsQuery(p, 1) && !startsWrite(p, 1) {
		return nil
	}
	e := &syntax.Expr{Form: syntax.Subquery}
	if p.Expect("("); startsQuery(p, 0) {
		e.Query = subqueries.ParsePart(p.Tokens)
	} else {
		e.Query = statements.ParsePart(p.Tokens)
	}
	p.Expect(")")
	return e
}

func suffix(p *syntax.Parser, of *syntax.Expr) *syntax.Expr {
	switch {
	case p.Sees(0, ":") && p.Sees(1, "{"):
		return &syntax.Expr{Form: syntax.Extension, Args: []*syntax.Expr{of}, Query: parseNested(p)}
	case p.Sees(0, ".") && p.Sees(1, "*"):
		p.Expect(".")
		p.Expect("*")
		return &syntax.Expr{Form: syntax.Extension, Name: "*", Args: []*syntax.Expr{of}, Query: &nestedProjection{prefixes: []string{""}}}
	case p.Accept("["):
		e := subscript(p, of)
		p.Expect("]")
		return e
	}
	return nil
}

// subscript parses what stands in the brackets of x[1], x[1, 3], x[1..3], x[1...3], x[> 2] and x[a = 1].
func subscript(p *syntax.Parser, of *syntax.Expr) *syntax.Expr {
	at := p.Place()
	node := func(form syntax.Form, name string, args ...*syntax.Expr) *syntax.Expr {
		return p.Finish(&syntax.Expr{Form: form, Name: name, Args: args}, at)
	}
	first := p.Test(node(syntax.Name, "@this"))
	if first == nil {
		first = p.OptionalBefore("..")
	}
	switch {
	case p.Accept(".."):
		return node(syntax.Slice, "", of, first, p.OptionalBefore("]"))
	case p.Accept("..."):
		end := node(syntax.Operator, "+", p.Expression(syntax.Or), &syntax.Expr{Value: value.OfInt(1)})
		end.At = -1 // no token spells it
		return node(syntax.Slice, "", of, first, end)
	case p.Sees(0, ","):
		items := []*syntax.Expr{node(syntax.Index, "", of, first)}
		for p.Accept(",") {
			items = append(items, node(syntax.Index, "", of, p.Expression(syntax.Or)))
		}
		return node(syntax.List, "", items...)
	}
	return node(syntax.Index, "", of, first)
}
