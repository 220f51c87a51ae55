package sql

import "github.com/alecthomas/participle/v2/lexer"

// destination is where new records go.
type destination struct {
	Prefixed *prefixed  `parser:"( @@"`
	Type     *name      `parser:"| @@"`
	Dynamic  *parameter `parser:"| @@ )"`
	Bucket   *name      `parser:"('BUCKET' @@)?"`
}

type insert struct {
	Into    destination `parser:"@@"`
	Content content     `parser:"@@"`
	Return  []*column   `parser:"('RETURN' @@ (',' @@)*)?"`
	From    *query      `parser:"('FROM'? (@@ | '(' @@ ')'))?"`
	Unsafe  bool        `parser:"@'UNSAFE'?"`
}

// content is the properties of new records.
type content struct {
	Pos    lexer.Position
	Sets   []*assignment `parser:"( 'SET' @@ (',' @@)*"`
	Map    *expr         `parser:"| 'CONTENT' @@"`
	Names  []name        `parser:"| '(' (?! 'SELECT' | 'MATCH' '{' | 'TRAVERSE') @@ (',' @@)* ')'"`
	Tuples []*tuple      `parser:"  'VALUES' @@ (',' @@)* )?"`
}

type tuple struct {
	Values []*expr `parser:"'(' @@ (',' @@)* ')'"`
}

type assignment struct {
	Name     name      `parser:"@@"`
	Path     []*member `parser:"@@*"`
	Operator string    `parser:"@('=' | '+=' | '-=' | '*=' | '/=' | '%=')"`
	Value    *expr     `parser:"@@"`
}

// member leads into a map or a list.
type member struct {
	Name  *name   `parser:"  '.' @@"`
	Index []*expr `parser:"| '[' @@ (',' @@)* ']'"`
}

type removal struct {
	Name  name      `parser:"@@"`
	Path  []*member `parser:"@@*"`
	Value *expr     `parser:"('=' @@)?"`
}

type update struct {
	Target  *target   `parser:"@@"`
	Changes []*change `parser:"@@+"`
	Upsert  *name     `parser:"((?= 'UPSERT') @@)?"`
	Default bool      `parser:"@('APPLY' 'DEFAULTS')?"`
	Returns string    `parser:"('RETURN' @('COUNT' | 'BEFORE' | 'AFTER')"`
	Return  []*column `parser:"  ((?! 'BATCH' | 'TIMEOUT') @@ (',' @@)*)? )?"`
	Choice  choosing  `parser:"@@"`
}

// choosing is the clauses that end an UPDATE or a DELETE.
type choosing struct {
	Where *expr `parser:"('WHERE' @@)?"`
	Limit *expr `parser:"('LIMIT' @@)?"`
	// Batch has nothing to tune: a statement of any size is one, and spills.
	Batch   *expr    `parser:"('BATCH' @@)?"`
	Timeout *timeout `parser:"@@?"`
	Unsafe  bool     `parser:"@'UNSAFE'?"`
}

type change struct {
	Sets    []*assignment `parser:"  'SET' @@ (',' @@)*"`
	Removes []*removal    `parser:"| 'REMOVE' @@ (',' @@)*"`
	Merge   *expr         `parser:"| 'MERGE' @@"`
	Content *expr         `parser:"| 'CONTENT' @@"`
}

type deletion struct {
	Target  *target  `parser:"('VERTEX' 'FROM'? | 'FROM') @@"`
	Returns string   `parser:"('RETURN' @('COUNT' | 'BEFORE'))?"`
	Choice  choosing `parser:"@@"`
}

type creation struct {
	Vertex *insert  `parser:"  'VERTEX' @@"`
	Edge   *newEdge `parser:"| 'EDGE' @@"`
}

type newEdge struct {
	Into    destination `parser:"@@"`
	From    *operand    `parser:"'FROM' @@"`
	To      *operand    `parser:"'TO' @@"`
	OneWay  bool        `parser:"@'UNIDIRECTIONAL'?"`
	IfNew   bool        `parser:"@('IF' 'NOT' 'EXISTS')?"`
	Content content     `parser:"@@"`
	Knobs   []*operand  `parser:"(('RETRY' | 'WAIT' | 'BATCH') @@)*"`
}
