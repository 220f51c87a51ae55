package sql

import (
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"arcadedb/core/fault"
	"arcadedb/query/syntax"
)

// schemaCommand is a statement about types, buckets, properties, indexes or the database. These have a grammar of
// their own, which a program that only queries never builds.
type schemaCommand struct{ *schemaStatement }

var (
	schemaStatements = syntax.Grammar[schemaStatement]{}
	schemaVerbs      = syntax.Words("CREATE,ALTER,DROP,TRUNCATE,REBUILD,COMPACT,CHECK,ALIGN")
	otherSubjects    = syntax.Words("TRIGGER,MATERIALIZED,FUNCTION")
	absentSubjects   = map[string]string{"TIMESERIES": "time series", "CONTINUOUS": "continuous aggregates", "USER": "users"}
)

// Parse implements participle.Parseable.
func (c *schemaCommand) Parse(tokens *lexer.PeekingLexer) error {
	p := syntax.Parser{Tokens: tokens}
	verb, subject := strings.ToUpper(p.Ahead(0).Value), strings.ToUpper(p.Ahead(1).Value)
	switch {
	case absentSubjects[subject] != "" && (schemaVerbs[verb] || verb == "REFRESH"):
		fault.RaiseAt(p.Ahead(1).Pos.Line, fault.Unsupported, "%s are not supported", absentSubjects[subject])
	case verb == "ALIGN":
		fault.RaiseAt(p.Ahead(0).Pos.Line, fault.Unsupported, "ALIGN DATABASE is not supported, since there is no server")
	case !schemaVerbs[verb] || otherSubjects[subject] || verb == "CREATE" && (subject == "VERTEX" || subject == "EDGE") && !p.Sees(2, "TYPE"):
		return participle.NextMatch
	}
	c.schemaStatement = schemaStatements.ParsePart(tokens)
	return nil
}

type schemaStatement struct {
	Graph         *graphView     `parser:"  (?= Word 'GRAPH') @@"`
	NewType       *newType       `parser:"| 'CREATE' ( @@"`
	NewProperty   *newProperty   `parser:"           | 'PROPERTY' @@"`
	NewIndex      *newIndex      `parser:"           | 'INDEX' @@"`
	NewBucket     *newBucket     `parser:"           | 'BUCKET' @@ )"`
	AlterType     *alterType     `parser:"| 'ALTER' ( 'TYPE' @@"`
	AlterProperty *alterProperty `parser:"          | 'PROPERTY' @@"`
	AlterDatabase *alterDatabase `parser:"          | 'DATABASE' @@ )"`
	DropType      *dropType      `parser:"| 'DROP' ( 'TYPE' @@"`
	DropProperty  *dropProperty  `parser:"         | 'PROPERTY' @@"`
	DropIndex     *dropIndex     `parser:"         | 'INDEX' @@"`
	DropBucket    *dropBucket    `parser:"         | 'BUCKET' @@ )"`
	Truncate      *truncation    `parser:"| 'TRUNCATE' @@"`
	RebuildIndex  *indexUpkeep   `parser:"| 'REBUILD' ( 'INDEX' @@"`
	RebuildType   *rebuildType   `parser:"            | 'TYPE' @@ )"`
	CompactIndex  *indexUpkeep   `parser:"| 'COMPACT' 'INDEX' @@"`
	Check         *databaseCheck `parser:"| @@"`
}

// setting is a custom value, or what follows WITH.
type setting struct {
	Key   label `parser:"@@ '='"`
	Value *expr `parser:"@@"`
}

type newType struct {
	Kind    string       `parser:"@('DOCUMENT' | 'VERTEX' | 'EDGE') 'TYPE'"`
	Name    typeName     `parser:"@@"`
	Options []typeOption `parser:"@@*"`
}

type typeOption struct {
	IfNew    bool       `parser:"  @('IF' 'NOT' 'EXISTS')"`
	Trait    string     `parser:"| @('UNIDIRECTIONAL' | 'LIGHTWEIGHT' | 'UNIQUE')"`
	Parents  []typeName `parser:"| 'EXTENDS' @@ (',' @@)*"`
	Buckets  []label    `parser:"| 'BUCKET' @@ (',' @@)*"`
	Count    *expr      `parser:"| 'BUCKETS' @@"`
	PageSize *expr      `parser:"| 'PAGESIZE' @@"`
	Custom   []setting  `parser:"| 'CUSTOM' @@ (',' @@)*"`
}

type alterType struct {
	Name      typeName  `parser:"@@"`
	NewName   *typeName `parser:"( 'NAME' @@"`
	Parents   []signed  `parser:"| 'SUPERTYPE' @@ (',' @@)*"`
	Buckets   []signed  `parser:"| 'BUCKET' @@ (',' @@)*"`
	Aliases   []label   `parser:"| 'ALIASES' @@ (',' @@)*"`
	Selection *label    `parser:"| 'BUCKETSELECTIONSTRATEGY' @@ )?"`
	Custom    []setting `parser:"('CUSTOM' @@ (',' @@)*)?"`
	With      []setting `parser:"('WITH' @@ (',' @@)*)?"`
}

type signed struct {
	Removed bool  `parser:"('+' | @'-')?"`
	Name    label `parser:"@@"`
}

type dropType struct {
	Name     typeName `parser:"@@"`
	IfExists bool     `parser:"( @('IF' 'EXISTS')"`
	Unsafe   bool     `parser:"| @'UNSAFE' )*"`
}

type truncation struct {
	Type        *typeName `parser:"( 'TYPE' @@"`
	Bucket      *label    `parser:"| 'BUCKET' @@ )"`
	Polymorphic bool      `parser:"( @'POLYMORPHIC'"`
	Unsafe      bool      `parser:"| @'UNSAFE' )*"`
}

type rebuildType struct {
	Name        typeName  `parser:"@@"`
	Polymorphic bool      `parser:"@'POLYMORPHIC'?"`
	With        []setting `parser:"('WITH' @@ (',' @@)*)?"`
}

type newBucket struct {
	Name  label `parser:"@@"`
	IfNew bool  `parser:"@('IF' 'NOT' 'EXISTS')?"`
	ID    *expr `parser:"('ID' @@)?"`
}

type dropBucket struct {
	Name     label `parser:"@@"`
	IfExists bool  `parser:"@('IF' 'EXISTS')?"`
}

type newProperty struct {
	Owner      typeName     `parser:"@@ '.'"`
	Name       name         `parser:"@@"`
	IfNew      bool         `parser:"@('IF' 'NOT' 'EXISTS')?"`
	Type       dataType     `parser:"@@"`
	Attributes []*attribute `parser:"('(' @@ (',' @@)* ')')?"`
	Custom     []setting    `parser:"('CUSTOM' @@ (',' @@)*)?"`
}

type dataType struct {
	Name name      `parser:"@@"`
	Of   *typeName `parser:"('OF' @@)?"`
}

type attribute struct {
	Name  name  `parser:"@@"`
	Value *expr `parser:"((?! 'CUSTOM') @@)?"`
}

type alterProperty struct {
	Owner     typeName   `parser:"@@ '.'"`
	Name      name       `parser:"@@"`
	NewName   *name      `parser:"( 'NAME' @@"`
	Type      *dataType  `parser:"| 'TYPE' @@"`
	Attribute *attribute `parser:"| (?! 'CUSTOM') @@ )?"`
	Custom    []setting  `parser:"('CUSTOM' @@ (',' @@)*)?"`
}

type dropProperty struct {
	Owner    typeName `parser:"@@ '.'"`
	Name     name     `parser:"@@"`
	IfExists bool     `parser:"( @('IF' 'EXISTS')"`
	Force    bool     `parser:"| @'FORCE' )*"`
}

type newIndex struct {
	Name     *name         `parser:"((?! 'ON' | 'IF') @@)?"`
	IfNew    bool          `parser:"@('IF' 'NOT' 'EXISTS')?"`
	Type     typeName      `parser:"'ON' @@"`
	Columns  []indexColumn `parser:"'(' @@ (',' @@)* ')'"`
	Kind     name          `parser:"@@"`
	Nulls    string        `parser:"( 'NULL_STRATEGY' @('SKIP' | 'ERROR' | 'INDEX')"`
	Engine   *name         `parser:"| 'ENGINE' @@"`
	Metadata *expr         `parser:"| 'METADATA' @@ )*"`
}

type indexColumn struct {
	Path      []name `parser:"@@ ('.' @@)*"`
	By        string `parser:"('BY' @('ITEM' | 'KEY' | 'VALUE'))?"`
	Collation string `parser:"('COLLATE' @('CI' | 'DEFAULT'))?"`
}

type dropIndex struct {
	Index    indexName `parser:"@@"`
	IfExists bool      `parser:"@('IF' 'EXISTS')?"`
}

type indexUpkeep struct {
	Index indexName `parser:"@@"`
	With  []setting `parser:"('WITH' @@ (',' @@)*)?"`
}

type indexName struct {
	All     bool   `parser:"  @'*'"`
	Name    label  `parser:"| @@"`
	Columns []name `parser:"  ('[' @@ (',' @@)* ']')?"`
}

type alterDatabase struct {
	Name  []name `parser:"@@ ('.' @@)*"`
	Value *expr  `parser:"'='? @@"`
}

type databaseCheck struct {
	Check   bool     `parser:"@'CHECK' 'DATABASE'"`
	Types   []label  `parser:"('TYPE' @@ (',' @@)*)?"`
	Buckets []label  `parser:"('BUCKET' @@ (',' @@)*)?"`
	Records []*expr  `parser:"('RECORD' @@ (',' @@)*)?"`
	Repairs []string `parser:"@('FIX' | 'DELETE' 'ORPHANS' | 'RECLAIM' 'UNREFERENCED' 'FILES' | 'DEEP' | 'COMPRESS')*"`
}

type graphView struct {
	Verb           string `parser:"@('CREATE' | 'ALTER' | 'DROP' | 'REBUILD') 'GRAPH' 'ANALYTICAL' 'VIEW'"`
	Lenient        bool   `parser:"@('IF' 'NOT'? 'EXISTS')?"`
	Name           name   `parser:"@@"`
	Vertices       []name `parser:"( 'VERTEX' 'TYPES' '(' @@ (',' @@)* ')'"`
	Edges          []name `parser:"| 'EDGE' ( 'TYPES' '(' @@ (',' @@)* ')'"`
	EdgeProperties []name `parser:"         | 'PROPERTIES' '(' @@ (',' @@)* ')' )"`
	Properties     []name `parser:"| 'PROPERTIES' '(' @@ (',' @@)* ')'"`
	Mode           string `parser:"| 'UPDATE' 'MODE' @('OFF' | 'SYNCHRONOUS' | 'ASYNCHRONOUS')"`
	Threshold      *expr  `parser:"| 'COMPACTION' 'THRESHOLD' @@ )*"`
}

// typeName is a name that may start with a dollar sign.
type typeName name

// Parse implements participle.Parseable.
func (n *typeName) Parse(tokens *lexer.PeekingLexer) error {
	if token := tokens.Peek(); len(token.Value) > 1 && token.Value[0] == '$' {
		n.Text, n.At = token.Value, tokens.Next().Pos.Line
		return nil
	}
	return (*name)(n).Parse(tokens)
}

// label is a name, or a string or number that stands for one.
type label struct {
	Name    *name         `parser:"  @@"`
	Literal *syntax.Token `parser:"| @@"`
}

func (b *binder) label(l label) string {
	if l.Name != nil {
		return l.Name.Text
	}
	return b.Constant(l.Literal.Expr).String()
}

// isNull reports whether a label is the word NULL.
func (b *binder) isNull(l label) bool {
	return l.Name != nil && strings.EqualFold(b.Source.Tokens[l.Name.At-1].Value, "NULL")
}
