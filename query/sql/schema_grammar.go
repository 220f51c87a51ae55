package sql

import (
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"arcadedb/query/syntax"
)

// schemaCommand is a statement about types, buckets, properties, indexes or the database. These have a grammar of
// their own, which a program that only queries never builds.
type schemaCommand struct{ *schemaStatement }

var (
	schemaStatements = syntax.Grammar[schemaStatement]{Absent: syntax.Words("BUCKET,COLLATE,CUSTOM,LIGHTWEIGHT,NULL_STRATEGY,UNIDIRECTIONAL")}
	schemaVerbs      = syntax.Words("CREATE,ALTER,DROP,TRUNCATE,REBUILD,CHECK")
	otherSubjects    = syntax.Words("TRIGGER,MATERIALIZED,FUNCTION")
)

// Parse implements participle.Parseable.
func (c *schemaCommand) Parse(tokens *lexer.PeekingLexer) error {
	p := syntax.Parser{Tokens: tokens}
	if !schemaVerbs[strings.ToUpper(p.Ahead(0).Value)] || otherSubjects[strings.ToUpper(p.Ahead(1).Value)] ||
		p.Sees(0, "CREATE") && (p.Sees(1, "VERTEX") || p.Sees(1, "EDGE")) && !p.Sees(2, "TYPE") {
		return participle.NextMatch
	}
	c.schemaStatement = schemaStatements.ParsePart(tokens)
	return nil
}

type schemaStatement struct {
	Type     *newType     `parser:"  'CREATE' ( @@"`
	Property *newProperty `parser:"           | 'PROPERTY' @@"`
	Index    *newIndex    `parser:"           | 'INDEX' @@ )"`
	Drop     *drop        `parser:"| 'DROP' @@"`
	Check    bool         `parser:"| @'CHECK' 'DATABASE'"`
}

type newType struct {
	Kind    string `parser:"@('DOCUMENT' | 'VERTEX' | 'EDGE') 'TYPE'"`
	Name    name   `parser:"@@"`
	IfNew   bool   `parser:"@('IF' 'NOT' 'EXISTS')?"`
	Parents []name `parser:"('EXTENDS' @@ (',' @@)*)?"`
	Buckets *expr  `parser:"('BUCKETS' @@)?"` // a tuning knob with nothing to tune
}

type newProperty struct {
	Owner      name         `parser:"@@ '.'"`
	Name       name         `parser:"@@"`
	IfNew      bool         `parser:"@('IF' 'NOT' 'EXISTS')?"`
	Type       name         `parser:"@@"`
	Of         *name        `parser:"('OF' @@)?"`
	Attributes []*attribute `parser:"('(' @@ (',' @@)* ')')?"`
}

type attribute struct {
	Name  name  `parser:"@@"`
	Value *expr `parser:"@@?"`
}

type newIndex struct {
	Name       *name  `parser:"((?! 'ON' | 'IF') @@)?"`
	IfNew      bool   `parser:"@('IF' 'NOT' 'EXISTS')?"`
	Type       name   `parser:"'ON' @@"`
	Properties []name `parser:"'(' @@ (',' @@)* ')'"`
	Kind       name   `parser:"@@"`
	SkipsNulls bool   `parser:"('NULL_STRATEGY' @'SKIP')?"`
}

type drop struct {
	Type     *name  `parser:"( 'TYPE' @@"`
	Owner    *name  `parser:"| 'PROPERTY' @@ '.'"`
	Property *name  `parser:"  @@"`
	Index    *name  `parser:"| 'INDEX' @@"`
	Columns  []name `parser:"  ('[' @@ (',' @@)* ']')? )"`
	IfExists bool   `parser:"@('IF' 'EXISTS')?"`
	Unsafe   bool   `parser:"@'UNSAFE'?"`
}
