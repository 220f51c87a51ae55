package cypher

import (
	"maps"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/query/code"
	"arcadedb/query/functions"
	"arcadedb/query/syntax"
)

// valueType is a type as it follows IS TYPED or ::.
type valueType struct{ catalog.ValueType }

func (t *valueType) test() *functions.Function { return functions.IsTyped(&t.ValueType) }

// Parse implements participle.Parseable.
func (t *valueType) Parse(tokens *lexer.PeekingLexer) error {
	*t = *parseType(&syntax.Parser{Tokens: tokens})
	return nil
}

// typeSpellings gives each spelling of a type its name. In a line below the name comes first.
var typeSpellings = func() map[string]string {
	names := map[string]string{}
	for _, line := range []string{
		"ANY,ANY VALUE", "PROPERTY VALUE,ANY PROPERTY VALUE", "NOTHING", "NULL", "BOOLEAN,BOOL", "STRING,VARCHAR", "BYTES",
		"INTEGER,INT,SIGNED INTEGER,INTEGER64,INT64", "INTEGER32,INT32", "INTEGER16,INT16", "INTEGER8,INT8", "FLOAT,FLOAT64", "FLOAT32",
		"DATE", "DURATION", "POINT", "LOCAL TIME,TIME WITHOUT TIME ZONE,TIME WITHOUT TIMEZONE",
		"ZONED TIME,TIME WITH TIME ZONE,TIME WITH TIMEZONE", "LOCAL DATETIME,TIMESTAMP WITHOUT TIME ZONE,TIMESTAMP WITHOUT TIMEZONE",
		"ZONED DATETIME,TIMESTAMP WITH TIME ZONE,TIMESTAMP WITH TIMEZONE", "NODE,ANY NODE,VERTEX,ANY VERTEX",
		"RELATIONSHIP,ANY RELATIONSHIP,EDGE,ANY EDGE", "MAP,ANY MAP", "LIST,ARRAY", "PATH",
	} {
		for spelling := range strings.SplitSeq(line, ",") {
			names[spelling], _, _ = strings.Cut(line, ",")
		}
	}
	return names
}()

// typeAhead returns the name of the type that starts some tokens on, and its number of words, which is 0 for none.
func typeAhead(p *syntax.Parser, from int) (name string, length int) {
	const longest = 4
	var words []string
	for i := range longest {
		words = append(words, strings.ToUpper(p.Ahead(from+i).Value))
		if known := typeSpellings[strings.Join(words, " ")]; known != "" {
			name, length = known, i+1
		}
	}
	return name, length
}

func parseType(p *syntax.Parser) *valueType { return &valueType{parseUnion(p, 0)} }

func parseUnion(p *syntax.Parser, depth int) catalog.ValueType {
	members := []catalog.ValueType{parseMember(p, depth)}
	for p.Sees(0, "|") {
		// In a comprehension the bar may start the result instead, as in [x IN xs WHERE x :: STRING | date(x)].
		if _, n := typeAhead(p, 1); depth == 0 && (n == 0 || p.Sees(n+1, "(") || p.Sees(n+1, ".") || p.Sees(n+1, "[")) {
			break
		}
		p.Expect("|")
		members = append(members, parseMember(p, depth))
	}
	if len(members) == 1 {
		return members[0]
	}
	return catalog.ValueType{Name: catalog.UnionType, Of: members}
}

func checkTypeDepth(p *syntax.Parser, depth int) {
	const deepest = 64
	if depth > deepest {
		code.UnexpectedSyntax.RaiseAt(p.Place(), "the type is nested more than %d levels deep", deepest)
	}
}

func parseMember(p *syntax.Parser, depth int) catalog.ValueType {
	checkTypeDepth(p, depth)
	name, length := typeAhead(p, 0)
	if length == 0 {
		code.UnexpectedSyntax.RaiseAt(p.Place(), "a type is expected here, such as INTEGER or LIST<STRING>%s",
			fault.Suggest(strings.ToUpper(p.Ahead(0).Value), slices.Sorted(maps.Keys(typeSpellings))))
	}
	for range length {
		p.Name()
	}
	t := catalog.ValueType{Name: name}
	if (name == catalog.ListType || name == catalog.AnyType) && p.Accept("<") {
		if t.Of = []catalog.ValueType{parseUnion(p, depth+1)}; name == catalog.AnyType {
			t.Name = catalog.UnionType
		}
		p.Expect(">")
	}
	for t.NotNull = acceptNotNull(p); p.Accept("LIST") || p.Accept("ARRAY"); t.NotNull = acceptNotNull(p) {
		depth++
		checkTypeDepth(p, depth)
		t = catalog.ValueType{Name: catalog.ListType, Of: []catalog.ValueType{t}}
	}
	return t
}

func acceptNotNull(p *syntax.Parser) bool {
	return p.Accept("!") || p.Sees(1, "NULL") && p.Accept("NOT") && p.Accept("NULL")
}
