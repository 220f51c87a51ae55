// Package syntax is what SQL and Cypher share before binding: the lexer, and the parser of expressions.
// Each language parses its statements with a participle grammar that calls into both.
//
// A place in a statement is the number of a token, from 1, and not an offset: statements that differ only in their
// literals share one plan, and the plan's places must hold for all of them.
package syntax

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/code"
)

// The types of token. A token's Value is its text as written, so a string never passes for a keyword.
const (
	wordToken lexer.TokenType = iota + 1
	quotedToken
	literalToken
	variableToken
	placeholderToken
	symbolToken
)

// Source is a statement's text and tokens. In a token's Pos, Line is its place, Offset its byte offset, and Column
// its number among the literals or among the ? placeholders.
type Source struct {
	Text     string
	Tokens   []lexer.Token
	Literals []value.Value
	// Placeholders is the number of ? in it.
	Placeholders int
}

// ParameterNames returns the names that follow a colon, each once, but for the values in a map and schema:name.
func (s *Source) ParameterNames() (names []string) {
	var brackets []string
	for i, t := range s.Tokens {
		if t.Type != symbolToken {
			continue
		}
		switch t.Value {
		case "(", "[", "{":
			brackets = append(brackets, t.Value)
		case ")", "]", "}":
			brackets = brackets[:max(len(brackets)-1, 0)]
		case ":":
			if i == 0 || i+1 == len(s.Tokens) || s.Tokens[i+1].Type != wordToken && s.Tokens[i+1].Type != quotedToken {
				continue
			}
			before := s.Tokens[max(i-2, 0)].Value
			inMap := len(brackets) > 0 && brackets[len(brackets)-1] == "{" && (before == "{" || before == ",")
			prefixed := s.Tokens[i-1].Type == wordToken && s.Tokens[i-1].Pos.Offset+len(s.Tokens[i-1].Value) == t.Pos.Offset
			if name := s.Tokens[i+1].Value; !inMap && !prefixed && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

type scanner struct {
	Source
	dialect *Dialect
	at      int
	nesting int
}

// Scan splits a statement into tokens. If that fails, the source still locates the error.
func (d *Dialect) Scan(text string) (*Source, error) {
	s := &scanner{Source: Source{Text: text}, dialect: d}
	return &s.Source, fault.Try(func() {
		if len(text) > sizes.MaxStatementBytes {
			fault.Raise(fault.Syntax, "the statement is longer than the limit of %d MiB; pass data as parameters",
				sizes.MaxStatementBytes>>20)
		}
		for s.skipBlanks(); s.at < len(text); s.skipBlanks() {
			s.scanToken()
		}
		s.emit(lexer.EOF, 0, 0)
	})
}

// Blanks measures the spaces and the closed comments that a text starts with.
func (d *Dialect) Blanks(text string) int {
	s := &scanner{Source: Source{Text: text}, dialect: d}
	_ = fault.Try(s.skipBlanks) // which stops before a comment that is never closed
	return s.at
}

func (s *scanner) emit(kind lexer.TokenType, length, number int) {
	position := lexer.Position{Line: len(s.Tokens) + 1, Offset: s.at, Column: number}
	s.Tokens = append(s.Tokens, lexer.Token{Type: kind, Value: s.Text[s.at : s.at+length], Pos: position})
	s.at += length
}

func (s *scanner) emitLiteral(length int, v value.Value) {
	s.emit(literalToken, length, len(s.Literals))
	s.Literals = append(s.Literals, v)
}

func (s *scanner) fail(format string, args ...any) { s.failAs(code.UnexpectedSyntax, format, args...) }

func (s *scanner) failAs(cause code.Code, format string, args ...any) {
	s.emit(symbolToken, 0, 0)
	cause.RaiseAt(len(s.Tokens), format, args...)
}

func (s *scanner) skipBlanks() {
	for {
		rest := strings.TrimLeftFunc(s.Text[s.at:], func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
		s.at = len(s.Text) - len(rest)
		switch {
		case strings.HasPrefix(rest, "/*"):
			end := strings.Index(rest[2:], "*/")
			if end < 0 {
				s.fail("the comment is never closed")
			}
			s.at += end + 4
		case s.dialect.StartsComment(rest):
			if end := strings.IndexAny(rest, "\r\n"); end >= 0 { // a file's lines may end in CR alone
				rest = rest[:end]
			}
			s.at += len(rest)
		default:
			return
		}
	}
}

func wordLength(text string) int {
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return r == '_' || unicode.In(r, unicode.L, unicode.Nd, unicode.M) })
	return len(text) - len(rest)
}

func isDigit(text string, i int) bool { return i < len(text) && '0' <= text[i] && text[i] <= '9' }

var longSymbols = []string{"<=>", "<=", ">=", "<>", "!=", "==", "=~", "..", "+=", "-=", "*=", "/=", "||"}

func (s *scanner) scanToken() {
	rest := s.Text[s.at:]
	switch c := rest[0]; {
	case isDigit(rest, 0) || c == '.' && isDigit(rest, 1):
		s.scanNumber(rest)
	case c == '\'' || c == '"':
		s.scanString(rest)
	case c == '`':
		s.scanQuoted(rest)
	case c == '#':
		length := 1 + len(rest[1:]) - len(strings.TrimLeft(rest[1:], "-:0123456789"))
		rid, ok := value.ParseRID(rest[:length])
		if !ok {
			s.fail("%q is not a RID, which is written #bucket:position", rest[:length])
		}
		s.emitLiteral(length, value.OfLink(rid))
	case c == '?' && !strings.HasPrefix(rest, "??"):
		s.emit(placeholderToken, 1, s.Placeholders)
		s.Placeholders++
	case c == '$' && wordLength(rest[1:]) > 0:
		s.emit(variableToken, 1+wordLength(rest[1:]), 0)
	case c == '@' && wordLength(rest[1:]) > 0:
		s.emit(wordToken, 1+wordLength(rest[1:]), 0)
	case wordLength(rest) > 0:
		s.emit(wordToken, wordLength(rest), 0)
		s.scanBareURL()
	default:
		s.scanSymbol(rest)
	}
}

// scanBareURL takes the unquoted address that may follow the word DATABASE as a string.
func (s *scanner) scanBareURL() {
	if !strings.EqualFold(s.Tokens[len(s.Tokens)-1].Value, "DATABASE") {
		return
	}
	s.skipBlanks()
	rest := s.Text[s.at:]
	if scheme := wordLength(rest); strings.HasPrefix(rest[scheme:], "://") {
		if end := strings.IndexAny(rest, " \t\r\n;"); end >= 0 {
			rest = rest[:end]
		}
		s.emitLiteral(len(rest), value.OfString(rest))
	}
}

func (s *scanner) scanSymbol(rest string) {
	for _, symbols := range [...][]string{s.dialect.Symbols, longSymbols} {
		for _, symbol := range symbols {
			if strings.HasPrefix(rest, symbol) {
				s.emit(symbolToken, len(symbol), 0)
				return
			}
		}
	}
	switch rest[0] {
	case '(', '[', '{':
		if s.nesting++; s.nesting > sizes.MaxNesting {
			s.fail("brackets are nested more than %d levels deep", sizes.MaxNesting)
		}
	case ')', ']', '}':
		s.nesting = max(s.nesting-1, 0)
	}
	r, length := utf8.DecodeRuneInString(rest)
	if r == utf8.RuneError && length == 1 {
		s.fail("the statement is not valid UTF-8")
	}
	s.emit(symbolToken, length, 0)
}

func (s *scanner) scanQuoted(rest string) {
	for end := 1; end < len(rest); end++ {
		if strings.HasPrefix(rest[end:], "``") {
			end++
		} else if rest[end] == '`' {
			s.emit(quotedToken, end+1, 0)
			return
		}
	}
	s.fail("the quoted name is never closed")
}

func (s *scanner) scanString(rest string) {
	var text strings.Builder
	for i := 1; i < len(rest); i++ {
		switch c := rest[i]; {
		case c == rest[0] && i+1 < len(rest) && rest[i+1] == c:
			text.WriteByte(c)
			i++
		case c == rest[0]:
			s.emitLiteral(i+1, value.OfString(text.String()))
			return
		case c == '\\' && i+1 < len(rest):
			if _, ok := codeUnit(rest[i+1:]); rest[i+1] == 'u' && !ok && s.dialect.Cypher {
				s.failAs(code.InvalidUnicodeLiteral, `\u must be followed by four hexadecimal digits; write \\ for a backslash`)
			}
			i += unescape(&text, rest[i+1:])
		default:
			text.WriteByte(c)
		}
	}
	s.fail("the string is never closed")
}

// unescape writes what follows a backslash and returns how much it took. A backslash before anything unknown stays,
// as regular expressions and Windows paths need it to.
func unescape(text *strings.Builder, rest string) int {
	if at := strings.IndexByte(`ntrbf\'"/`, rest[0]); at >= 0 {
		text.WriteByte("\n\t\r\b\f\\'\"/"[at])
		return 1
	}
	if first, ok := codeUnit(rest); ok {
		if second, ok := codeUnit(strings.TrimPrefix(rest[5:], `\`)); ok && utf16.IsSurrogate(first) && rest[5] == '\\' {
			text.WriteRune(utf16.DecodeRune(first, second))
			return 11
		}
		text.WriteRune(first)
		return 5
	}
	text.WriteByte('\\')
	return 0
}

func codeUnit(text string) (rune, bool) {
	if len(text) < 5 || text[0] != 'u' {
		return 0, false
	}
	unit, err := strconv.ParseUint(text[1:5], 16, 16)
	return rune(unit), err == nil
}
