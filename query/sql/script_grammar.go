package sql

import (
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"arcadedb/query/syntax"
)

// rareStatement is one of a grammar that most programs never build.
type rareStatement struct{ *scriptStatement }

var (
	rareStatements = syntax.Grammar[scriptStatement]{Absent: absentClauses}
	rareVerbs      = syntax.Words("BEGIN,COMMIT,ROLLBACK,LET,RETURN,IF,FOREACH,WHILE,BREAK,SLEEP,CONSOLE,LOCK,SET,MOVE,DEFINE,REFRESH")
	routineNouns   = syntax.Words("TRIGGER,MATERIALIZED,FUNCTION")
)

// Parse implements participle.Parseable.
func (r *rareStatement) Parse(tokens *lexer.PeekingLexer) error {
	p := Dialect.Parser(tokens)
	isRoutine := routineNouns[strings.ToUpper(p.Ahead(1).Value)] && !p.Sees(0, "UPDATE")
	if !rareVerbs[strings.ToUpper(p.Ahead(0).Value)] && !isRoutine {
		return participle.NextMatch
	}
	r.scriptStatement = rareStatements.ParsePart(tokens)
	return nil
}

type scriptStatement struct {
	Pos      lexer.Position
	Begin    bool          `parser:"  @'BEGIN' ('ISOLATION' ('READ_COMMITTED' | 'REPEATABLE_READ'))?"`
	Commit   *commit       `parser:"| @@"`
	Rollback bool          `parser:"| @'ROLLBACK'"`
	Lets     []*scriptLet  `parser:"| 'LET' @@ (',' @@)*"`
	Global   *scriptLet    `parser:"| 'SET' 'GLOBAL' @@"`
	Return   *scriptReturn `parser:"| @@"`
	If       *conditional  `parser:"| 'IF' @@"`
	While    *conditional  `parser:"| 'WHILE' @@"`
	ForEach  *loop         `parser:"| 'FOREACH' @@"`
	Break    bool          `parser:"| @'BREAK'"`
	Sleep    *expr         `parser:"| 'SLEEP' @@"`
	Console  *console      `parser:"| 'CONSOLE' '.' @@"`
	Lock     []name        `parser:"| 'LOCK' (('TYPE' | 'BUCKET') @@ (',' @@)*)+"`
	Move     *move         `parser:"| 'MOVE' 'VERTEX' @@"`
	Routine  *routine      `parser:"| @@"`
}

type commit struct {
	Retry   *operand `parser:"'COMMIT' ('RETRY' @@"`
	Else    *block   `parser:"  ('ELSE' @@? 'AND'?"`
	Outcome string   `parser:"    @('FAIL' | 'CONTINUE')? )? )?"`
}

type scriptLet struct {
	Name  string      `parser:"@(Variable | Word) '='"`
	Value scriptValue `parser:"@@"`
}

type scriptReturn struct {
	Value *scriptValue `parser:"'RETURN' @@?"`
}

// scriptValue is an expression, or a statement that stands for its rows.
type scriptValue struct {
	statement *statement
	expr      *syntax.Expr
}

// Parse implements participle.Parseable.
func (v *scriptValue) Parse(tokens *lexer.PeekingLexer) (err error) {
	if p := Dialect.Parser(tokens); startsQuery(p, 0) || startsWrite(p, 0) || p.SeesName(1) && p.Sees(0, "CREATE") {
		v.statement = statements.ParsePart(tokens)
		return nil
	}
	if v.expr, err = Dialect.Parse(tokens, syntax.Or); err == nil && v.expr.Form == syntax.Subquery {
		v.statement, _ = v.expr.Query.(*statement)
	}
	return err
}

type conditional struct {
	Condition expr   `parser:"'(' @@ ')'"`
	Then      block  `parser:"@@"`
	Else      *block `parser:"('ELSE' @@)?"`
}

type loop struct {
	Name  string `parser:"'(' @(Variable | Word) 'IN'"`
	Items expr   `parser:"@@ ')'"`
	Body  block  `parser:"@@"`
}

// block is statements in braces, between which semicolons are optional.
type block struct{ statements []*statement }

// Parse implements participle.Parseable.
func (b *block) Parse(tokens *lexer.PeekingLexer) error {
	p := Dialect.Parser(tokens)
	if !p.Accept("{") {
		return participle.NextMatch
	}
	for !p.Accept("}") {
		if !p.Accept(";") {
			b.statements = append(b.statements, statements.ParsePart(tokens))
		}
	}
	return nil
}

type console struct {
	Level   string `parser:"@('LOG' | 'OUTPUT' | 'ERROR' | 'WARN' | 'DEBUG')"`
	Message expr   `parser:"@@"`
}

type move struct {
	Source  *target   `parser:"@@"`
	To      prefixed  `parser:"'TO' @@"`
	Changes []*change `parser:"@@*"`
	Batch   *expr     `parser:"('BATCH' @@)?"`
}

type routine struct {
	Trigger     *newTrigger  `parser:"  'CREATE' ( 'TRIGGER' @@"`
	View        *newView     `parser:"           | 'MATERIALIZED' 'VIEW' @@ )"`
	DropTrigger *dropped     `parser:"| 'DROP' ( 'TRIGGER' @@"`
	DropView    *dropped     `parser:"         | 'MATERIALIZED' 'VIEW' @@ )"`
	Refresh     *name        `parser:"| 'REFRESH' 'MATERIALIZED' 'VIEW' @@"`
	Alter       *name        `parser:"| 'ALTER' 'MATERIALIZED' 'VIEW' @@"`
	Mode        *refreshMode `parser:"  @@"`
	Function    *newFunction `parser:"| 'DEFINE' 'FUNCTION' @@"`
	Deleted     []name       `parser:"| 'DELETE' 'FUNCTION' @@ '.' @@"`
}

type dropped struct {
	IfExists bool `parser:"@('IF' 'EXISTS')?"`
	Name     name `parser:"@@"`
}

type newTrigger struct {
	IfNew    bool         `parser:"@('IF' 'NOT' 'EXISTS')?"`
	Name     name         `parser:"@@"`
	Timing   string       `parser:"@('BEFORE' | 'AFTER')"`
	Event    string       `parser:"@('CREATE' | 'READ' | 'UPDATE' | 'DELETE')"`
	Type     name         `parser:"'ON' ('TYPE' (?! 'EXECUTE'))? @@"`
	Language name         `parser:"'EXECUTE' @@"`
	Body     syntax.Token `parser:"@@"`
}

type newView struct {
	IfNew   bool         `parser:"@('IF' 'NOT' 'EXISTS')?"`
	Name    name         `parser:"@@ 'AS'"`
	Query   viewQuery    `parser:"@@"`
	Mode    *refreshMode `parser:"@@?"`
	Buckets *operand     `parser:"('BUCKETS' @@)?"` // a tuning knob with nothing to tune
}

// viewQuery is a query with the places of its first and last token.
type viewQuery struct {
	*query
	first, last int
}

// Parse implements participle.Parseable.
func (q *viewQuery) Parse(tokens *lexer.PeekingLexer) error {
	q.first = tokens.Peek().Pos.Line
	q.query = subqueries.ParsePart(tokens)
	q.last = tokens.Peek().Pos.Line - 1
	return nil
}

type refreshMode struct {
	Mode  string   `parser:"'REFRESH' ( @('MANUAL' | 'INCREMENTAL')"`
	Every *operand `parser:"          | 'EVERY' @@"`
	Unit  string   `parser:"            @('SECOND' | 'SECONDS' | 'MINUTE' | 'MINUTES' | 'HOUR' | 'HOURS') )"`
}

type newFunction struct {
	Library    name         `parser:"@@ '.'"`
	Name       name         `parser:"@@"`
	Body       syntax.Token `parser:"@@"`
	Parameters []name       `parser:"('PARAMETERS' '[' (@@ (',' @@)*)? ']')?"`
	Language   *name        `parser:"('LANGUAGE' @@)?"`
}
