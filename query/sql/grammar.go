// Package sql parses ArcadeDB's SQL and binds it to plans. The grammar's structs go no further than the binder.
package sql

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"arcadedb/query/syntax"
)

type name = syntax.Identifier

type script struct {
	Statements []*statement `parser:"';'* (@@ (';'+ | EOF))*"`
}

type statement struct {
	Pos     lexer.Position
	Explain bool           `parser:"@'EXPLAIN'?"`
	Schema  *schemaCommand `parser:"( @@"`
	Query   *query         `parser:"| @@"`
	Insert  *insert        `parser:"| 'INSERT' 'INTO' @@"`
	Update  *update        `parser:"| 'UPDATE' @@"`
	Delete  *deletion      `parser:"| 'DELETE' @@"`
	Create  *creation      `parser:"| 'CREATE' @@"`
	Import  *transfer      `parser:"| 'IMPORT' 'DATABASE' @@"`
	Export  *transfer      `parser:"| 'EXPORT' 'DATABASE' @@"`
	Backup  *transfer      `parser:"| 'BACKUP' 'DATABASE' @@"`
	Control string         `parser:"| @('BEGIN' | 'COMMIT' | 'ROLLBACK')"`
	Let     *scriptLet     `parser:"| 'LET' @@"`
	Return  *scriptReturn  `parser:"| @@ )"`
}

type scriptLet struct {
	Name      string     `parser:"@(Variable | Word) '='"`
	Statement *statement `parser:"( (?= 'SELECT' | 'MATCH' | 'INSERT' | 'UPDATE' | 'DELETE' | 'CREATE') @@"`
	Value     *expr      `parser:"| @@ )"`
}

type scriptReturn struct {
	Value *expr `parser:"'RETURN' @@?"`
}

type query struct {
	Select *selection `parser:"  @@"`
	Match  *match     `parser:"| @@"`
	Absent *absent    `parser:"| @@"`
}

type selection struct {
	Columns columns `parser:"'SELECT' @@"`
	From    *target `parser:"('FROM' @@)?"`
	Lets    []*let  `parser:"('LET' @@ (',' @@)*)?"`
	Where   *expr   `parser:"('WHERE' @@)?"`
	Shape   []shape `parser:"@@*"`
}

type columns struct {
	Pos      lexer.Position
	Distinct bool      `parser:"@'DISTINCT'?"`
	Items    []*column `parser:"(@@ (',' @@)*)?"`
}

type column struct {
	All    bool  `parser:"  @'*'"`
	Hidden *name `parser:"| '!' @@"`
	Value  *expr `parser:"| @@"`
	Alias  *name `parser:"  ('AS' @@)?"`
}

// shape is a clause that follows the conditions. ArcadeDB takes them in several orders.
type shape struct {
	Pos    lexer.Position
	Groups []*expr    `parser:"  'GROUP' 'BY' @@ (',' @@)*"`
	Order  []*sortKey `parser:"| 'ORDER' 'BY' @@ (',' @@)*"`
	Unwind []name     `parser:"| 'UNWIND' @@ (',' @@)*"`
	Skip   *expr      `parser:"| ('SKIP' | 'OFFSET') @@"`
	Limit  *expr      `parser:"| 'LIMIT' @@"`
}

type sortKey struct {
	Value      *expr `parser:"@@"`
	Descending bool  `parser:"(@'DESC' | 'ASC')?"`
}

type let struct {
	Name  string `parser:"@(Variable | Word) '='"`
	Value *expr  `parser:"@@"`
}

type target struct {
	Schema  *name    `parser:"  'SCHEMA' ':' @@"`
	Query   *query   `parser:"| '(' @@ ')'"`
	Type    *name    `parser:"| @@"`
	Records *operand `parser:"| @@"`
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
	Method *name        `parser:"( '.' @@ '('"`
	Types  []*matchType `parser:"  (@@ (',' @@)*)? ')'"`
	Left   bool         `parser:"| @'<'? '-'"`
	Type   *name        `parser:"  @@? '-'"`
	Right  bool         `parser:"  @'>'? )"`
	Node   *matchNode   `parser:"@@?"`
}

type matchType struct {
	Name   *name         `parser:"  @@"`
	Quoted *syntax.Token `parser:"| @@"`
}

type matchNode struct {
	Options []*matchOption `parser:"'{' (@@ (',' @@)*)? '}'"`
}

type matchOption struct {
	Type     *matchType `parser:"  ('TYPE' | 'CLASS') ':' @@"`
	Alias    *name      `parser:"| 'AS' ':' @@"`
	Where    *expr      `parser:"| 'WHERE' ':' @@"`
	RID      *expr      `parser:"| 'RID' ':' @@"`
	Optional *expr      `parser:"| 'OPTIONAL' ':' @@"`
	Other    *name      `parser:"| @@ ':'"`
	Value    *expr      `parser:"  @@"`
}

type insert struct {
	Type    name      `parser:"@@"`
	Content content   `parser:"@@"`
	Return  []*column `parser:"('RETURN' @@ (',' @@)*)?"`
}

// content is the properties of new records.
type content struct {
	Pos    lexer.Position
	Sets   []*assignment `parser:"( 'SET' @@ (',' @@)*"`
	Map    *expr         `parser:"| 'CONTENT' @@"`
	From   *query        `parser:"| 'FROM'? (@@ | '(' @@ ')')"`
	Names  []name        `parser:"| '(' @@ (',' @@)* ')'"`
	Tuples []*tuple      `parser:"  'VALUES' @@ (',' @@)* )?"`
}

type tuple struct {
	Values []*expr `parser:"'(' @@ (',' @@)* ')'"`
}

type assignment struct {
	Name     name   `parser:"@@"`
	Operator string `parser:"@('=' | '+=' | '-=' | '*=' | '/=')"`
	Value    *expr  `parser:"@@"`
}

type update struct {
	Target  *target   `parser:"@@"`
	Changes []*change `parser:"@@+"`
	Count   bool      `parser:"('RETURN' ( @'COUNT'"`
	Before  *name     `parser:"          | (?= 'BEFORE') @@"`
	After   bool      `parser:"          | @'AFTER'"`
	Return  []*column `parser:"            (@@ (',' @@)*)? ))?"`
	Where   *expr     `parser:"('WHERE' @@)?"`
	Limit   *expr     `parser:"('LIMIT' @@)?"`
}

type change struct {
	Sets    []*assignment `parser:"  'SET' @@ (',' @@)*"`
	Removes []name        `parser:"| 'REMOVE' @@ (',' @@)*"`
	Merge   *expr         `parser:"| 'MERGE' @@"`
	Content *expr         `parser:"| 'CONTENT' @@"`
}

type deletion struct {
	Target *target `parser:"('VERTEX' 'FROM'? | 'FROM') @@"`
	Where  *expr   `parser:"('WHERE' @@)?"`
	Limit  *expr   `parser:"('LIMIT' @@)?"`
}

type creation struct {
	Vertex *insert  `parser:"  'VERTEX' @@"`
	Edge   *newEdge `parser:"| 'EDGE' @@"`
}

type newEdge struct {
	Type    name     `parser:"@@"`
	From    *operand `parser:"'FROM' @@"`
	To      *operand `parser:"'TO' @@"`
	Content content  `parser:"@@"`
}

type transfer struct {
	URL      *operand      `parser:"((?! 'WITH') @@)?"`
	Settings []*assignment `parser:"('WITH' @@ (',' @@)*)?"`
}

// expr is any expression, and operand one without binary operators.
type (
	expr    struct{ *syntax.Expr }
	operand struct{ *syntax.Expr }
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

// absent stands for the statements that this engine does not have, so that they are refused by name.
type absent struct{}

var absentStatements = syntax.Words("ALTER,TRUNCATE,TRAVERSE,MOVE,FIND,REBUILD,REFRESH,PROFILE,DEFINE,IF,FOREACH,WHILE")

// Parse implements participle.Parseable.
func (*absent) Parse(tokens *lexer.PeekingLexer) error {
	return syntax.Refuse(tokens, absentStatements)
}

var (
	absentClauses = syntax.Words("BATCH,BUCKET,COLLATE,CUSTOM,HAVING,JOIN,LIGHTWEIGHT,MATERIALIZED,NULL_STRATEGY,TIMEOUT,TRIGGER,UNIDIRECTIONAL,UNION,UPSERT")
	scripts       = syntax.Grammar[script]{Absent: absentClauses}
	subqueries    = syntax.Grammar[query]{Absent: absentClauses}
)

// Dialect describes SQL's expressions.
var Dialect = &syntax.Dialect{
	Methods:       true,
	StartsComment: startsComment,
	Special: func(p *syntax.Parser) *syntax.Expr {
		if !p.Sees(0, "(") || !p.Sees(1, "SELECT") && (!p.Sees(1, "MATCH") || !p.Sees(2, "{")) {
			return nil
		}
		p.Expect("(")
		e := &syntax.Expr{Form: syntax.Subquery, Query: subqueries.ParsePart(p.Tokens)}
		p.Expect(")")
		return e
	},
	Infix: syntax.Levels(map[syntax.Precedence]string{
		syntax.Or: "OR", syntax.And: "AND", syntax.Additive: "+,-,||", syntax.Multiplicative: "*,/,%",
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
