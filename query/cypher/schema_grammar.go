package cypher

import (
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"arcadedb/query/syntax"
)

var schemaCommands = syntax.Grammar[schemaStatement]{Absent: syntax.Words("DATABASE,USER,ROLE,ALIAS")}

// isSchemaCommand tells these commands from CREATE index = (…), which names a path.
func isSchemaCommand(source *syntax.Source) bool {
	var words [5]string
	for i := range min(len(words), len(source.Tokens)) {
		words[i] = strings.ToUpper(source.Tokens[i].Value)
	}
	w := words[:]
	if w[0] == "EXPLAIN" {
		w = w[1:]
	}
	return w[0] == "DROP" || w[0] == "CREATE" && ((w[1] == "INDEX" || w[1] == "CONSTRAINT") && w[2] != "=" || w[1] != "(" && w[2] == "INDEX")
}

type schemaStatement struct {
	Explain        bool               `parser:"@'EXPLAIN'?"`
	Constraint     *constraintCommand `parser:"( 'CREATE' ( 'CONSTRAINT' @@"`
	Index          *indexCommand      `parser:"           | @@ )"`
	DropIndex      *indexDrop         `parser:"| 'DROP' ( 'INDEX' @@"`
	DropConstraint *constraintDrop    `parser:"         | 'CONSTRAINT' @@ ) ) ';'?"`
}

type indexCommand struct {
	Form    string             `parser:"@('RANGE' | 'BTREE' | 'TEXT' | 'POINT' | 'LOOKUP' | 'FULLTEXT' | 'VECTOR')? 'INDEX'"`
	Name    *schemaName        `parser:"@@?"`
	IfNew   bool               `parser:"@('IF' 'NOT' 'EXISTS')?"`
	Older   *olderIndex        `parser:"( 'ON' @@"`
	Subject *schemaSubject     `parser:"| 'FOR' @@ 'ON' 'EACH'?"`
	Tokens  bool               `parser:"  ( @('LABELS' '(' | 'TYPE' '(')"`
	Of      *syntax.Identifier `parser:"    @@ ')'"`
	Keys    *schemaKeys        `parser:"  | @@ ) )"`
	Options *schemaOptions     `parser:"('OPTIONS' @@)?"`
}

type olderIndex struct {
	Label      syntax.Identifier   `parser:"':' @@"`
	Properties []syntax.Identifier `parser:"'(' @@ (',' @@)* ')'"`
}

type indexDrop struct {
	Name     *schemaName `parser:"( @@"`
	Older    *olderIndex `parser:"| 'ON' @@ )"`
	IfExists bool        `parser:"@('IF' 'EXISTS')?"`
}

type constraintCommand struct {
	Name    *schemaName    `parser:"@@?"`
	IfNew   bool           `parser:"@('IF' 'NOT' 'EXISTS')?"`
	Rule    constraintRule `parser:"@@"`
	Options *schemaOptions `parser:"('OPTIONS' @@)?"`
}

type constraintDrop struct {
	Name     *schemaName     `parser:"( @@"`
	Rule     *constraintRule `parser:"| @@ )"`
	IfExists bool            `parser:"@('IF' 'EXISTS')?"`
}

type constraintRule struct {
	Older   bool          `parser:"('FOR' | @'ON')"`
	Subject schemaSubject `parser:"@@ ('REQUIRE' | 'ASSERT')"`
	Exists  *schemaKeys   `parser:"( 'EXISTS' @@"`
	Keys    *schemaKeys   `parser:"| @@"`
	Entity  string        `parser:"  ( 'IS' @('NODE' | 'RELATIONSHIP' | 'REL')?"`
	Word    string        `parser:"    ( @('UNIQUE' | 'KEY') | 'NOT' @'NULL' | ('TYPED' | '::' | ':' ':')"`
	Type    *valueType    `parser:"      @@ )"`
	Short   *valueType    `parser:"  | ('::' | ':' ':') @@ ) )"`
}

// schemaSubject is (n:Label) or ()-[r:TYPE]-().
type schemaSubject struct {
	Edge *schemaElement `parser:"'(' ( ')' '<'? '-' '[' @@ ']' '-' '>'? '('"`
	Node *schemaElement `parser:"    | @@ ) ')'"`
}

type schemaElement struct {
	Variable syntax.Identifier   `parser:"@@"`
	Labels   []syntax.Identifier `parser:"(':' @@ ('|' @@)*)?"`
}

type schemaKeys struct {
	Keys []schemaKey `parser:"'(' @@ (',' @@)* ')' | '[' @@ (',' @@)* ']' | @@"`
}

type schemaKey struct {
	Variable syntax.Identifier `parser:"@@ '.'"`
	Property syntax.Identifier `parser:"@@"`
}

// schemaName is the name of an index or a constraint, or a parameter that holds it.
type schemaName struct {
	syntax.Identifier
	isParameter bool
}

// Parse implements participle.Parseable.
func (n *schemaName) Parse(tokens *lexer.PeekingLexer) error {
	p := syntax.Parser{Tokens: tokens}
	if (p.Sees(0, "FOR") || p.Sees(0, "ON")) && (p.Sees(1, "(") || p.Sees(1, ":")) || p.Sees(0, "IF") && p.Sees(1, "NOT") {
		return participle.NextMatch
	}
	if n.Text, n.isParameter = strings.CutPrefix(tokens.Peek().Value, "$"); n.isParameter {
		n.At = tokens.Next().Pos.Line
		return nil
	}
	return n.Identifier.Parse(tokens)
}

// schemaOptions is the map after OPTIONS, which tunes Neo4j's index providers.
type schemaOptions struct{ *syntax.Expr }

// Parse implements participle.Parseable.
func (o *schemaOptions) Parse(tokens *lexer.PeekingLexer) (err error) {
	o.Expr, err = Dialect.Parse(tokens, syntax.Or)
	return err
}
