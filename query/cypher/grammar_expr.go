package cypher

import (
	"strings"

	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/syntax"
)

// What only Cypher's expressions have. Each is the Query of an Extension, beside *labels and *valueType, which test Args[0].
type (
	// comprehension is [variable IN Args[0] WHERE Args[1] | Args[2]], or with a quantifier its test of the condition.
	comprehension struct{ variable, quantifier string }
	// reduction is reduce(carried = Args[0], variable IN Args[1] | Args[2]).
	reduction struct{ carried, variable string }
	// mapProjection has Args[0] and then keys and values in turn, laid over all its properties if all.
	mapProjection struct{ all bool }
	// inner is a query in an expression. use is "exists", "count", "collect", "only" for one value, or "pattern" for a
	// bare pattern, which is a condition that defines no variable.
	inner struct {
		use     string
		query   *query
		pattern *pattern
		item    *syntax.Expr
	}
)

func extension(of any, args ...*syntax.Expr) *syntax.Expr {
	return &syntax.Expr{Form: syntax.Extension, Query: of, Args: args}
}

func named(text string) *syntax.Expr { return &syntax.Expr{Form: syntax.Name, Name: text} }

func special(p *syntax.Parser) *syntax.Expr {
	switch word := strings.ToLower(p.Ahead(0).Value); {
	case word == "[":
		return bracketed(p)
	case word == "(" && startsPath(p, 0):
		return extension(&inner{use: "pattern", pattern: &pattern{Paths: []*path{parsePath(p)}}})
	case word == "$" && p.SeesName(1), word == "{" && p.SeesName(1) && p.Sees(2, "}"): // the second as before Neo4j 4
		p.Expect(word)
		e := &syntax.Expr{Form: syntax.Parameter, Name: p.Name()}
		_ = word == "{" && p.Accept("}")
		return e
	case !p.SeesName(0) || word == "case":
	case p.Sees(1, "("):
		return specialCall(p, word)
	case p.Sees(1, "{") && (word == "exists" || word == "count" || word == "collect"):
		p.Name()
		return parseInner(p, word)
	case p.Sees(1, "{"):
		return parseMapProjection(p)
	}
	return nil
}

func bracketed(p *syntax.Parser) *syntax.Expr {
	switch {
	case p.SeesName(1) && p.Sees(2, "IN") && !isConstant(p, 1) && !listsMore(p):
		p.Expect("[")
		return parseComprehension(p, "", "]")
	case p.Sees(1, "(") && startsPath(p, 1), p.SeesName(1) && p.Sees(2, "=") && p.Sees(3, "(") && startsPath(p, 3):
		p.Expect("[")
		found := &inner{use: "collect", pattern: &pattern{Paths: []*path{parsePath(p)}}}
		if p.Accept("WHERE") {
			found.pattern.Where = &expr{beforeBar(p)}
		}
		p.Expect("|")
		found.item = p.Expression(syntax.Or)
		p.Expect("]")
		return extension(found)
	}
	return nil
}

func isConstant(p *syntax.Parser, n int) bool {
	return p.Sees(n, "NULL") || p.Sees(n, "TRUE") || p.Sees(n, "FALSE")
}

// listsMore tells [x IN a, y] from a comprehension.
func listsMore(p *syntax.Parser) bool {
	tokens := *p.Tokens
	tokens.Next()
	return skipToClosing(&tokens, ",")
}

// startsPath tells a node, n tokens on, from an expression in brackets, by whether a relationship follows it.
func startsPath(p *syntax.Parser, n int) bool {
	inside := n + 1
	if p.SeesName(inside) && !p.Sees(inside, "WHERE") {
		inside++
	}
	if next := strings.ToUpper(p.Ahead(inside).Value); !strings.Contains("|)|:|{|WHERE|IS|", "|"+next+"|") && !strings.HasPrefix(next, "$") {
		return false
	}
	tokens := *p.Tokens
	for range n + 1 {
		tokens.Next()
	}
	skipToClosing(&tokens, "")
	next := strings.TrimPrefix(tokens.Next().Value+tokens.Next().Value+tokens.Next().Value, "<")
	return strings.HasPrefix(next, "-[") || next == "--" || next == "-->" || next == "--("
}

func beforeBar(p *syntax.Parser) *syntax.Expr {
	defer func(before bool) { p.BarEnds = before }(p.BarEnds)
	p.BarEnds = true
	return p.Expression(syntax.Or)
}

func specialCall(p *syntax.Parser, word string) *syntax.Expr {
	open := func() {
		p.Name()
		p.Expect("(")
	}
	switch {
	case functions.Quantifiers[word] != nil && p.Sees(3, "IN"):
		open()
		return parseComprehension(p, word, ")")
	case (word == "extract" || word == "filter") && p.Sees(3, "IN"): // as before Neo4j 4
		open()
		return parseComprehension(p, "", ")")
	case word == "reduce" && p.Sees(3, "="):
		open()
		return parseReduction(p)
	case word == "shortestpath" || word == "allshortestpaths":
		t := parsePath(p)
		t.name = &name{Text: "(path)", At: t.start.at}
		return extension(&inner{use: map[bool]string{false: "only", true: "collect"}[t.all], pattern: &pattern{Paths: []*path{t}}, item: named(t.name.Text)})
	case word == "trim" && (trimmers[strings.ToUpper(p.Ahead(2).Value)] != "" && !p.Sees(3, ")") && !p.Sees(3, ".") || p.Sees(3, "FROM")):
		open()
		return parseTrim(p)
	}
	return nil
}

func parseComprehension(p *syntax.Parser, quantifier, end string) *syntax.Expr {
	c := &comprehension{p.Name(), quantifier}
	p.Expect("IN")
	e := extension(c, p.Expression(syntax.Or), &syntax.Expr{Value: value.OfBool(true)}, named(c.variable))
	switch {
	case !p.Accept("WHERE"):
	case quantifier == "":
		e.Args[1] = beforeBar(p)
	default:
		e.Args[1] = p.Expression(syntax.Or)
	}
	if quantifier == "" && p.Accept("|") {
		e.Args[2] = p.Expression(syntax.Or)
	}
	p.Expect(end)
	return e
}

func parseReduction(p *syntax.Parser) *syntax.Expr {
	r := &reduction{carried: p.Name()}
	p.Expect("=")
	initial := p.Expression(syntax.Or)
	p.Expect(",")
	r.variable = p.Name()
	p.Expect("IN")
	list := p.Expression(syntax.Or)
	p.Expect("|")
	e := extension(r, initial, list, p.Expression(syntax.Or))
	p.Expect(")")
	return e
}

var trimmers = map[string]string{"BOTH": "btrim", "LEADING": "ltrim", "TRAILING": "rtrim"}

func parseTrim(p *syntax.Parser) *syntax.Expr {
	e := &syntax.Expr{Form: syntax.Call, Name: "btrim"}
	if trimmer := trimmers[nextWord(p)]; trimmer != "" {
		e.Name = trimmer
		p.Name()
	}
	if !p.Sees(0, "FROM") {
		e.Args = append(e.Args, p.Expression(syntax.Or))
	}
	p.Expect("FROM")
	e.Args = append([]*syntax.Expr{p.Expression(syntax.Or)}, e.Args...)
	p.Expect(")")
	return e
}

func parseInner(p *syntax.Parser, use string) *syntax.Expr {
	found := &inner{use: use}
	p.Expect("{")
	if _, mode := pathModes[nextWord(p)]; use != "collect" && (p.Sees(0, "(") || p.Sees(1, "=") || mode) {
		found.pattern = patterns.ParsePart(p.Tokens)
	} else {
		found.query = queries.ParsePart(p.Tokens)
	}
	p.Expect("}")
	return extension(found)
}

func parseMapProjection(p *syntax.Parser) *syntax.Expr {
	m, subject := &mapProjection{}, &syntax.Expr{Form: syntax.Name, At: p.Place(), Name: p.Name()}
	e := extension(m, subject)
	p.Expect("{")
	for first := true; !p.Accept("}"); first = false {
		if !first && !p.Accept(",") {
			p.Unexpected("a comma or }")
		}
		selects := p.Accept(".")
		if selects && p.Accept("*") {
			m.all = true
			continue
		}
		item := &syntax.Expr{Form: syntax.Name, At: p.Place(), Name: p.Name()}
		key := &syntax.Expr{Value: value.OfString(item.Name)}
		if selects {
			item.Form, item.Args = syntax.Property, []*syntax.Expr{subject}
		} else if p.Accept(":") {
			item = p.Expression(syntax.Or)
		}
		e.Args = append(e.Args, key, item)
	}
	return e
}

func labelSuffix(p *syntax.Parser, left *syntax.Expr) *syntax.Expr {
	if p.Sees(1, ":") || !p.Accept(":") {
		return nil
	}
	return extension(parseLabels(p, p.BarEnds), left)
}

// predicate parses x IS [NOT] TYPED t, which is also spelled with ::, x IS [NOT] [form] NORMALIZED, and n IS [NOT] Label.
func predicate(p *syntax.Parser, left *syntax.Expr) (e *syntax.Expr) {
	first, is := p.Place(), p.Accept("IS")
	negated := is && p.Accept("NOT")
	switch {
	case is && p.Accept("TYPED"), p.Sees(1, ":") && p.Accept(":") && p.Accept(":"):
		e = extension(parseType(p), left)
	case is && (p.Sees(0, "NORMALIZED") || p.Sees(1, "NORMALIZED")):
		form := "NFC"
		if !p.Sees(0, "NORMALIZED") {
			form = p.Name()
		}
		p.Name()
		e = extension(functions.IsNormalized, left, &syntax.Expr{Value: value.OfString(form)})
	case is:
		e = extension(parseLabels(p, p.BarEnds), left)
	}
	if negated {
		e = &syntax.Expr{Form: syntax.Operator, Name: "NOT", Args: []*syntax.Expr{p.Finish(e, first)}}
	}
	return e
}
