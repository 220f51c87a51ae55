// Package sql parses ArcadeDB's SQL and binds it to plans. The grammar's structs go no further than the binder.
package sql

import (
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"arcadedb/query/syntax"
)

type name = syntax.Identifier

type script struct {
	Statements []*statement `parser:"';'* ((?= 'IF' | 'FOREACH' | 'WHILE') @@ ';'* | @@ (';'+ | EOF))*"`
}

type statement struct {
	Pos     lexer.Position
	Inspect string         `parser:"@('EXPLAIN' | 'PROFILE')?"`
	Schema  *schemaCommand `parser:"( @@"`
	Query   *query         `parser:"| @@"`
	Rare    *rareStatement `parser:"| @@"`
	Insert  *insert        `parser:"| 'INSERT' 'INTO' @@"`
	Update  *update        `parser:"| 'UPDATE' @@"`
	Delete  *deletion      `parser:"| 'DELETE' @@"`
	Create  *creation      `parser:"| 'CREATE' @@"`
	Import  *transfer      `parser:"| 'IMPORT' 'DATABASE' @@"`
	Export  *transfer      `parser:"| 'EXPORT' 'DATABASE' @@"`
	Backup  *transfer      `parser:"| 'BACKUP' 'DATABASE' @@ )"`
}

type query struct {
	Select   *selection       `parser:"( @@"`
	Match    *match           `parser:"| @@"`
	Traverse *traversal       `parser:"| @@"`
	Search   *referenceSearch `parser:"| 'FIND' 'REFERENCES' @@ )"`
	Timeout  *timeout         `parser:"@@?"`
}

type timeout struct {
	Millis  operand `parser:"'TIMEOUT' @@"`
	Partial bool    `parser:"(@'RETURN' | 'EXCEPTION')?"`
}

type selection struct {
	Columns columns `parser:"'SELECT' @@"`
	From    *target `parser:"('FROM' @@)?"`
	Lets    []*let  `parser:"('LET' @@ (',' @@)*)?"`
	Where   *expr   `parser:"('WHERE' @@)?"`
	Shape   []shape `parser:"@@*"`
}

type traversal struct {
	Pos     lexer.Position
	Fields  []*column         `parser:"'TRAVERSE' @@ (',' @@)*"`
	From    *target           `parser:"'FROM' @@"`
	Clauses []traversalClause `parser:"@@*"`
}

type traversalClause struct {
	MaxDepth *operand `parser:"  'MAXDEPTH' @@"`
	While    *expr    `parser:"| 'WHILE' @@"`
	Skip     *expr    `parser:"| 'SKIP' @@"`
	Limit    *expr    `parser:"| 'LIMIT' @@"`
	Strategy string   `parser:"| 'STRATEGY' @('DEPTH_FIRST' | 'BREADTH_FIRST')"`
}

type referenceSearch struct {
	Of    parenthesized `parser:"@@"`
	Among []*target     `parser:"('[' @@ (',' @@)* ']')?"`
}

// parenthesized is an operand without what may follow one, such as a subscript.
type parenthesized struct{ *syntax.Expr }

// Parse implements participle.Parseable.
func (e *parenthesized) Parse(tokens *lexer.PeekingLexer) error {
	p, first := Dialect.Parser(tokens), tokens.Peek().Pos.Line
	e.Expr = p.Finish(p.Operand(), first)
	return nil
}

type columns struct {
	Pos      lexer.Position
	Distinct bool      `parser:"@'DISTINCT'?"`
	Items    []*column `parser:"(@@ (',' @@)*)?"`
}

type column struct {
	All    bool              `parser:"  @'*'"`
	Nested *nestedProjection `parser:"  @@?"`
	Hidden *name             `parser:"| '!' @@"`
	Value  *expr             `parser:"| @@"`
	Alias  *name             `parser:"  ( 'AS' @@"`
	Bare   *bareAlias        `parser:"  | @@ )?"`
}

// bareAlias is one without AS. It must end its column, so that a misspelled keyword is not taken for one.
type bareAlias name

var (
	afterColumn = syntax.Words(",FROM,),;,}")
	notAliases  = syntax.Words("FROM,WHERE,LET,LIMIT,SKIP,UNWIND,UNSAFE,SELECT,AND,OR,NOT,AS,BREAK,COMMIT,ROLLBACK,RETURN,DELETE")
)

// Parse implements participle.Parseable.
func (a *bareAlias) Parse(tokens *lexer.PeekingLexer) error {
	p := Dialect.Parser(tokens)
	if !afterColumn[strings.ToUpper(p.Ahead(1).Value)] && !p.Sees(1, ",") || notAliases[strings.ToUpper(p.Ahead(0).Value)] {
		return participle.NextMatch
	}
	return (*name)(a).Parse(tokens)
}

// shape is a clause that follows the conditions. ArcadeDB takes them in several orders.
type shape struct {
	Pos    lexer.Position
	Groups []*expr    `parser:"  'GROUP' 'BY' @@ (',' @@)*"`
	Having *expr      `parser:"| 'HAVING' @@"`
	Order  []*sortKey `parser:"| 'ORDER' 'BY' @@ (',' @@)*"`
	Unwind []name     `parser:"| 'UNWIND' @@ (',' @@)*"`
	Skip   *expr      `parser:"| ('SKIP' | 'OFFSET') @@"`
	Limit  *expr      `parser:"| 'LIMIT' @@"`
}

type sortKey struct {
	Value      *expr      `parser:"@@"`
	Descending bool       `parser:"( @('DESC' | 'FALSE') | 'ASC' | 'TRUE'"`
	Direction  *parameter `parser:"| @@ )?"`
}

type let struct {
	Name  string `parser:"@(Variable | Word) '='"`
	Query *query `parser:"( (?= 'SELECT') @@"`
	Value *expr  `parser:"| @@ )"`
}

type target struct {
	Prefixed *prefixed    `parser:"( @@"`
	Query    *query       `parser:"| '(' @@ ')'"`
	Call     *tableCall   `parser:"| @@"`
	Type     *name        `parser:"| @@"`
	Records  *operand     `parser:"| @@ )"`
	Alias    *name        `parser:"( 'AS' @@"`
	Bare     *targetAlias `parser:"| @@ )?"`
}

// targetAlias is one without AS. A clause or the query's end must follow, so that a misspelled keyword is not taken for one.
type targetAlias name

var afterTarget = syntax.Words(",),;,WHERE,LET,GROUP,HAVING,ORDER,UNWIND,SKIP,OFFSET,LIMIT,TIMEOUT,SET,REMOVE,MERGE,CONTENT," +
	"RETURN,BATCH,UNSAFE,MAXDEPTH,WHILE,STRATEGY,TO,REFRESH,BUCKETS")

// Parse implements participle.Parseable.
func (a *targetAlias) Parse(tokens *lexer.PeekingLexer) error {
	p := Dialect.Parser(tokens)
	if word := strings.ToUpper(p.Ahead(0).Value); afterTarget[word] || notAliases[word] || absentClauses[word] || !afterTarget[strings.ToUpper(p.Ahead(1).Value)] {
		return participle.NextMatch
	}
	return (*name)(a).Parse(tokens)
}

// prefixed is a target such as bucket:name, bucket:[a, b], index:Type[a,b] or schema:index:name.
type prefixed struct {
	kind  string // in upper case
	names []name
}

var prefixes = syntax.Words("SCHEMA,BUCKET,TYPE,INDEX,INDEXVALUES,INDEXVALUESASC,INDEXVALUESDESC")

// Parse implements participle.Parseable.
func (t *prefixed) Parse(tokens *lexer.PeekingLexer) error {
	p := Dialect.Parser(tokens)
	if t.kind = strings.ToUpper(tokens.Peek().Value); !prefixes[t.kind] || !p.Sees(1, ":") {
		return participle.NextMatch
	}
	p.Name()
	p.Expect(":")
	several := t.kind == "BUCKET" && p.Accept("[")
	for len(t.names) == 0 || several && p.Accept(",") {
		t.names = append(t.names, nameOrNumber(p))
	}
	last := &t.names[len(t.names)-1].Text
	if t.kind == "SCHEMA" && p.Accept(":") {
		*last += ":" + nameOrNumber(p).Text
	}
	if several {
		p.Expect("]")
	} else if p.Accept("[") { // as an index is named by default
		for *last += "[" + p.Name(); p.Accept(","); {
			*last += "," + p.Name()
		}
		p.Expect("]")
		*last += "]"
	}
	return nil
}

// nameOrNumber takes a literal as it is spelled, so the binder must pin it.
func nameOrNumber(p *syntax.Parser) name {
	if at := p.Place(); p.SeesLiteral(0) {
		return name{Text: strings.Trim(p.Tokens.Next().Value, `'"`), At: at}
	}
	return name{At: p.Place(), Text: p.Name()}
}

type match struct {
	Paths   []*matchPath `parser:"'MATCH' @@ (',' @@)*"`
	Columns columns      `parser:"'RETURN' @@"`
	Shape   []shape      `parser:"@@*"`
}

type matchPath struct {
	Not   bool         `parser:"@'NOT'?"`
	Start *matchNode   `parser:"@@"`
	Steps []*matchStep `parser:"@@*"`
}

type matchStep struct {
	Dotted *matchMove `parser:"( '.' @@"`
	Left   bool       `parser:"| @'<'? '-'"`
	Type   *name      `parser:"  @@? '-'"`
	Right  bool       `parser:"  @'>'? )"`
	Node   *matchNode `parser:"@@?"`
}

// matchMove is what follows a dot: a group of steps, a graph function or a property.
type matchMove struct {
	First     *matchMove   `parser:"  '(' '.'? @@"`
	FirstNode *matchNode   `parser:"  @@?"`
	Rest      []*matchStep `parser:"  @@* ')'"`
	Name      *name        `parser:"| @@"`
	Called    bool         `parser:"  ( @'('"`
	Types     []*expr      `parser:"    (@@ (',' @@)*)? ')' )?"`
}

type matchType struct {
	Name   *name         `parser:"  @@"`
	Quoted *syntax.Token `parser:"| @@"`
}

type matchNode struct {
	Options []*matchOption `parser:"'{' (@@ ','?)* '}'"`
}

type matchOption struct {
	Type     *matchType `parser:"  ('TYPE' | 'CLASS') ':' @@"`
	Alias    *name      `parser:"| 'AS' ':' @@"`
	Where    *expr      `parser:"| 'WHERE' ':' @@"`
	RID      *expr      `parser:"| 'RID' ':' @@"`
	Optional *expr      `parser:"| 'OPTIONAL' ':' @@"`
	While    *expr      `parser:"| 'WHILE' ':' @@"`
	MaxDepth *expr      `parser:"| 'MAXDEPTH' ':' @@"`
	Depth    *name      `parser:"| 'DEPTHALIAS' ':' @@"`
	Path     *name      `parser:"| 'PATHALIAS' ':' @@"`
	Bucket   *matchType `parser:"| 'BUCKET' ':' @@"`
	Other    *name      `parser:"| @@ ':'"`
	Value    *expr      `parser:"  @@"`
}

type transfer struct {
	URL      *operand      `parser:"((?! 'WITH') @@)?"`
	Settings []*assignment `parser:"('WITH' @@ (',' @@)*)?"`
}

// expr is any expression, operand one without binary operators, and parameter a ?, :name or $name.
type (
	parameter struct{ *syntax.Expr }
	expr      struct{ *syntax.Expr }
	operand   struct{ *syntax.Expr }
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
func (e *parameter) Parse(tokens *lexer.PeekingLexer) error {
	if next := tokens.Peek().Value; next == "" || !strings.Contains("?:$", next[:1]) {
		return participle.NextMatch
	}
	return (*parenthesized)(e).Parse(tokens)
}

var (
	absentClauses = syntax.Words("JOIN,UNION")
	scripts       = syntax.Grammar[script]{Absent: absentClauses}
	statements    = syntax.Grammar[statement]{Absent: absentClauses}
	subqueries    = syntax.Grammar[query]{Absent: absentClauses}
)
