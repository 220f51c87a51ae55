// Package cypher parses openCypher and binds it to plans. The grammar's structs go no further than the binder.
//
// Clauses are a participle grammar. Patterns and expressions contain each other and share prefixes, so they are parsed
// by hand, without backtracking.
package cypher

import (
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"arcadedb/query/syntax"
)

type name = syntax.Identifier

type statement struct {
	Mode     string    `parser:"@('EXPLAIN' | 'PROFILE')?"`
	Options  *options  `parser:"@@?"`
	Control  string    `parser:"( @('COMMIT' | 'ROLLBACK') | @'START' 'TRANSACTION' ('ISOLATION' Word)?"`
	Periodic *periodic `parser:"| @@?"`
	Query    *query    `parser:"  @@ ) ';'?"`
}

type periodic struct {
	Pos  lexer.Position
	Rows *syntax.Token `parser:"'USING' 'PERIODIC' 'COMMIT' @@?"`
}

type query struct {
	Clauses []*clause `parser:"@@+"`
	Unions  []*union  `parser:"@@*"`
}

type union struct {
	Pos     lexer.Position
	All     bool      `parser:"'UNION' (@'ALL' | 'DISTINCT')?"`
	Clauses []*clause `parser:"@@+"`
}

type clause struct {
	Pos      lexer.Position
	Optional bool        `parser:"  @'OPTIONAL'?"`
	Match    *pattern    `parser:"  ('MATCH' @@"`
	Call     *call       `parser:"  | 'CALL' @@)"`
	Unwind   *unwind     `parser:"| 'UNWIND' @@"`
	With     *projection `parser:"| 'WITH' @@"`
	Return   *projection `parser:"| 'RETURN' @@"`
	Create   []*path     `parser:"| ('CREATE' | 'INSERT') @@ (',' @@)*"`
	Merge    *merge      `parser:"| 'MERGE' @@"`
	Set      []*change   `parser:"| 'SET' @@ (',' @@)*"`
	Remove   []*operand  `parser:"| 'REMOVE' @@ (',' @@)*"`
	Detach   bool        `parser:"| (@'DETACH' | 'NODETACH')?"`
	Delete   []*expr     `parser:"  'DELETE' @@ (',' @@)*"`
	Foreach  *foreach    `parser:"| 'FOREACH' @@"`
	Load     *load       `parser:"| 'LOAD' 'CSV' @@"`
	Show     *show       `parser:"| 'SHOW' @@"`
	Filter   *expr       `parser:"| 'FILTER' 'WHERE'? @@"`
	Let      []*binding  `parser:"| 'LET' @@ (',' @@)*"`
	For      *loop       `parser:"| 'FOR' @@"`
	Finish   bool        `parser:"| @'FINISH'"`
	Order    []*sortKey  `parser:"| ('ORDER' 'BY' @@ (',' @@)*)"`
	Skip     *expr       `parser:"| ('SKIP' | 'OFFSET') @@"`
	Limit    *expr       `parser:"| 'LIMIT' @@"`
}

type binding struct {
	Variable name  `parser:"@@"`
	Value    *expr `parser:"'=' @@"`
}

type loop struct {
	Variable name  `parser:"@@"`
	List     *expr `parser:"'IN' @@"`
}

type pattern struct {
	Repeatable bool    `parser:"(@'REPEATABLE' ('ELEMENTS' | 'ELEMENT') | 'DIFFERENT' ('RELATIONSHIPS' | 'RELATIONSHIP'))?"`
	Paths      []*path `parser:"@@ (',' @@)*"`
	Hints      []*hint `parser:"@@*"`
	Where      *expr   `parser:"('WHERE' @@)?"`
}

// hint is read and ignored: the optimizer goes by the counts.
type hint struct {
	Variables  []name `parser:"'USING' ('JOIN' 'ON' | 'SCAN' | ('RANGE' | 'TEXT' | 'BTREE')? 'INDEX' 'SEEK'?) @@ (',' @@)*"`
	Label      *name  `parser:"(':' @@"`
	Properties []name `parser:" ('(' @@ (',' @@)* ')')?)?"`
}

type unwind struct {
	List     *expr `parser:"@@"`
	Variable name  `parser:"'AS' @@"`
}

type projection struct {
	Pos      lexer.Position
	Distinct bool      `parser:"@'DISTINCT'?"`
	All      bool      `parser:"( @'*' (','"`
	More     []*column `parser:"  @@ (',' @@)*)?"`
	Columns  []*column `parser:"| @@ (',' @@)* )"`
	// ArcadeDB's manual has the WHERE of a WITH before the ORDER BY, and Neo4j after the LIMIT.
	Before *expr      `parser:"('WHERE' @@)?"`
	Order  []*sortKey `parser:"('ORDER' 'BY' @@ (',' @@)*)?"`
	Skip   *expr      `parser:"(('SKIP' | 'OFFSET') @@)?"`
	Limit  *expr      `parser:"('LIMIT' @@)?"`
	After  *expr      `parser:"('WHERE' @@)?"`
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

type merge struct {
	Path    *path     `parser:"@@"`
	Actions []*action `parser:"@@*"`
}

type action struct {
	Created bool      `parser:"'ON' (@'CREATE' | 'MATCH')"`
	Changes []*change `parser:"'SET' @@ (',' @@)*"`
}

type foreach struct {
	Variable name      `parser:"'(' @@"`
	List     *expr     `parser:"'IN' @@"`
	Clauses  []*clause `parser:"'|' @@+ ')'"`
}

type load struct {
	Headers   bool  `parser:"@('WITH' 'HEADERS')?"`
	URL       *expr `parser:"'FROM' @@"`
	Variable  name  `parser:"'AS' @@"`
	Delimiter *expr `parser:"('FIELDTERMINATOR' @@)?"`
}

type call struct {
	Subquery  *subquery      `parser:"  @@"`
	Procedure *procedureCall `parser:"| @@"`
}

type subquery struct {
	Scoped    bool          `parser:"(@'('"`
	All       bool          `parser:" (@'*'"`
	Variables []name        `parser:" | @@ (',' @@)*)? ')')?"`
	Query     *query        `parser:"'{' @@ '}'"`
	Batches   *transactions `parser:"@@?"`
}

type transactions struct {
	Pos     lexer.Position
	Threads *syntax.Token  `parser:"'IN' @@? 'CONCURRENT'? 'TRANSACTIONS'"`
	Options []*batchOption `parser:"@@*"`
}

type batchOption struct {
	Rows    *expr         `parser:"  'OF' @@ ('ROWS' | 'ROW')"`
	Status  *name         `parser:"| 'REPORT' 'STATUS' 'AS' @@"`
	Retry   bool          `parser:"| 'ON' 'ERROR' (@'RETRY'"`
	Seconds *syntax.Token `parser:"  ('FOR'? @@ ('SECONDS' | 'SECOND' | 'SEC'))? 'THEN'?)?"`
	OnError string        `parser:"  @('CONTINUE' | 'BREAK' | 'FAIL')?"`
}

type procedureCall struct {
	Name     []name  `parser:"@@ ('.' @@)*"`
	Explicit bool    `parser:"(@'('"`
	Args     []*expr `parser:" (@@ (',' @@)*)? ')')?"`
	Yield    *yield  `parser:"@@?"`
}

type yield struct {
	Pos     lexer.Position
	All     bool           `parser:"'YIELD' (@'*'"`
	Columns []*yieldColumn `parser:"| @@ (',' @@)*)"`
	Order   []*sortKey     `parser:"('ORDER' 'BY' @@ (',' @@)*)?"`
	Skip    *expr          `parser:"('SKIP' @@)?"`
	Limit   *expr          `parser:"('LIMIT' @@)?"`
	Where   *expr          `parser:"('WHERE' @@)?"`
}

type yieldColumn struct {
	Name  name  `parser:"@@"`
	Alias *name `parser:"('AS' @@)?"`
}

type show struct {
	Which string `parser:"@('ALL' | 'RANGE' | 'FULLTEXT' | 'TEXT' | 'POINT' | 'LOOKUP' | 'VECTOR' | 'UNIQUE' | 'UNIQUENESS' | 'KEY' | 'EXISTENCE')?"`
	What  name   `parser:"@@"`
	Yield *yield `parser:"(@@"`
	Where *expr  `parser:"| 'WHERE' @@)?"`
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

// options is a prefix such as CYPHER 5 runtime=slotted, which chooses among things that are not here to choose.
type options struct{}

// Parse implements participle.Parseable.
func (*options) Parse(tokens *lexer.PeekingLexer) error {
	p := Dialect.Parser(tokens)
	if !p.Accept("CYPHER") {
		return participle.NextMatch
	}
	for p.Literal(); p.SeesName(0) && p.Sees(1, "="); p.Name() {
		p.Name()
		p.Expect("=")
	}
	return nil
}

var (
	statements = syntax.Grammar[statement]{Absent: syntax.Words("USE,SESSION,USER,DATABASE,NEXT")}
	queries    syntax.Grammar[query]
	patterns   syntax.Grammar[pattern]
)

// Dialect describes Cypher's expressions.
var Dialect = &syntax.Dialect{
	Cypher:        true,
	StartsComment: func(text string) bool { return strings.HasPrefix(text, "//") },
	Special:       special,
	Suffix:        labelSuffix,
	Predicate:     predicate,
	Infix: syntax.Levels(map[syntax.Precedence]string{
		syntax.Or: "OR", syntax.Xor: "XOR", syntax.And: "AND", syntax.Comparison: "=,<>,!=,<,<=,>,>=",
		syntax.Predicate: "IN,STARTS WITH,ENDS WITH,CONTAINS,=~", syntax.Additive: "+,-,||", syntax.Multiplicative: "*,/,%", syntax.Power: "^",
	}),
	Postfix:  syntax.Levels(map[syntax.Precedence]string{syntax.Predicate: "IS NULL,IS NOT NULL"}),
	Reserved: syntax.Words("WHERE,RETURN,WITH,AS,AND,OR,ORDER BY"),
}
