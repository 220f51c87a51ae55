package syntax

import (
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"arcadedb/core/fault"
	"arcadedb/query/code"
)

// Grammar is a participle parser over our tokens. It is built on first use, which keeps loading the library quick.
type Grammar[G any] struct {
	// Absent holds the words that begin clauses which this engine lacks. Where one stops the parser, it is refused by name.
	Absent map[string]bool

	once   sync.Once
	parser *participle.Parser[G]
}

// tokenTypes tells participle of our tokens. It never lexes: Scan does.
type tokenTypes struct{}

func (tokenTypes) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{"EOF": lexer.EOF, "Word": wordToken, "Variable": variableToken}
}

func (tokenTypes) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }

type tokenStream struct{ tokens []lexer.Token }

func (s *tokenStream) Next() (lexer.Token, error) {
	token := s.tokens[0]
	s.tokens = s.tokens[1:]
	return token, nil
}

func (g *Grammar[G]) get() *participle.Parser[G] {
	g.once.Do(func() {
		// Little look-ahead: past it a failure is final, so errors point at their cause and parsing stays linear.
		g.parser = participle.MustBuild[G](participle.Lexer(tokenTypes{}), participle.CaseInsensitive("Word"), participle.UseLookahead(2))
	})
	return g.parser
}

// Parse parses a whole source.
func (g *Grammar[G]) Parse(source *Source) *G {
	tokens, err := lexer.Upgrade(&tokenStream{source.Tokens})
	fault.Check(err)
	tree, err := g.get().ParseFromLexer(tokens)
	g.check(err, tokens)
	return tree
}

// ParsePart parses from the middle of a source, and stops where the grammar does.
func (g *Grammar[G]) ParsePart(tokens *lexer.PeekingLexer) *G {
	tree, err := g.get().ParseFromLexer(tokens, participle.AllowTrailing(true))
	g.check(err, tokens)
	return tree
}

var keywordPattern = regexp.MustCompile(`"([A-Z_]{2,})"`)

func (g *Grammar[G]) check(err error, tokens *lexer.PeekingLexer) {
	if err == nil {
		return
	}
	token, expected := *tokens.Peek(), ""
	if unexpected := (*participle.UnexpectedTokenError)(nil); errors.As(err, &unexpected) {
		token = unexpected.Unexpected
		// participle names what it expected in the grammar's own terms, which help only where it is one word or sign.
		if _, rule, _ := strings.Cut(unexpected.Message(), "(expected "); strings.HasPrefix(rule, `"`) {
			expected, _, _ = strings.Cut(rule[1:], `"`)
		}
	} else if located := participle.Error(nil); errors.As(err, &located) && located.Position().Line > 0 {
		at := lexer.RawCursor(located.Position().Line)
		token = tokens.Range(at-1, at)[0]
	}
	refuse(&token, g.Absent)
	if !token.EOF() { // participle backs out of a clause that fails at its second token, and blames the first
		next := &tokens.Range(lexer.RawCursor(token.Pos.Line), lexer.RawCursor(token.Pos.Line+1))[0]
		if refuse(next, g.Absent); next.EOF() && expected == "" && strings.Contains(g.get().String(), strconv.Quote(strings.ToUpper(token.Value))) {
			code.UnexpectedSyntax.RaiseAt(token.Pos.Line, "the statement cannot end with %s", token.Value)
		}
	}
	var keywords []string
	for _, match := range keywordPattern.FindAllStringSubmatch(g.get().String(), -1) {
		if strings.EqualFold(match[1], token.Value) {
			keywords = nil // spelled right, and out of place
			break
		}
		keywords = append(keywords, match[1])
	}
	unexpected(&token, expected, keywords)
}

func unexpected(token *lexer.Token, expected string, keywords []string) {
	message := "unexpected " + token.Value[:min(len(token.Value), 40)]
	if token.EOF() {
		message = "the statement ends too early"
	}
	if expected != "" {
		message += ", expected " + expected
	}
	if token.Type == wordToken {
		message += fault.Suggest(token.Value, keywords)
	}
	cause := code.UnexpectedSyntax
	if token.Type == symbolToken && token.Value[0] >= utf8.RuneSelf {
		cause = code.InvalidUnicodeCharacter
	}
	cause.RaiseAt(token.Pos.Line, "%s", strings.ToValidUTF8(message, ""))
}

// Identifier is a name in a grammar: a word, or anything in backticks.
type Identifier struct {
	Text string
	At   int
}

// Parse implements participle.Parseable.
func (n *Identifier) Parse(tokens *lexer.PeekingLexer) error {
	token := tokens.Peek()
	if token.Type != wordToken && token.Type != quotedToken {
		return participle.NextMatch
	}
	n.Text, n.At = nameOf(tokens.Next()), token.Pos.Line
	return nil
}

// Token is a literal in a grammar, where no other expression may stand.
type Token struct{ *Expr }

// Parse implements participle.Parseable.
func (t *Token) Parse(tokens *lexer.PeekingLexer) error {
	if tokens.Peek().Type != literalToken {
		return participle.NextMatch
	}
	place := tokens.Next().Pos
	t.Expr = &Expr{Form: Literal, Number: place.Column, At: place.Line, First: place.Line, Last: place.Line}
	return nil
}

func nameOf(token *lexer.Token) string {
	if token.Type == quotedToken {
		return strings.ReplaceAll(token.Value[1:len(token.Value)-1], "``", "`")
	}
	return token.Value
}

// Texts returns the names of identifiers.
func Texts(names []Identifier) (texts []string) {
	for _, name := range names {
		texts = append(texts, name.Text)
	}
	return texts
}

// Quote returns a name as a statement must spell it.
func Quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// Refuse raises an Unsupported error if the next token is one of some words, and is otherwise participle.NextMatch.
func Refuse(tokens *lexer.PeekingLexer, words map[string]bool) error {
	refuse(tokens.Peek(), words)
	return participle.NextMatch
}

func refuse(token *lexer.Token, words map[string]bool) {
	if word := strings.ToUpper(token.Value); words[word] {
		fault.RaiseAt(token.Pos.Line, fault.Unsupported, "%s is not supported", word)
	}
}
