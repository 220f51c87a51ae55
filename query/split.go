package query

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"arcadedb/core/sizes"
	"arcadedb/query/syntax"
)

// piece is a statement of a script, or a command of a Cypher shell. It starts on a line and a column, from 1.
type piece struct {
	text         string
	line, column int
	command      bool
}

// splitter cuts a stream of text into pieces, by the language's tokens.
type splitter struct {
	dialect *syntax.Dialect
	shell   bool // whether there may be commands
	// read returns more text, cut anywhere, or "" at the end.
	read func() string

	pending      string
	line, column int // of its start
	ended        bool
	ready        []piece
}

func (s *splitter) next() (p piece, ok bool) {
	for len(s.ready) == 0 && !s.ended {
		s.readMore()
		s.cut()
	}
	if ok = len(s.ready) > 0; ok {
		p, s.ready = s.ready[0], s.ready[1:]
	}
	return p, ok
}

// readMore doubles what is pending, so that scanning a long statement again and again stays linear.
func (s *splitter) readMore() {
	parts, size := []string{s.pending}, len(s.pending)
	for !s.ended && (len(parts) == 1 || size < min(2*len(s.pending), sizes.MaxStatementBytes*15/16)) {
		more := s.read()
		parts, size, s.ended = append(parts, more), size+len(more), more == ""
	}
	s.pending = strings.Join(parts, "")
}

// cut moves the whole pieces from pending to ready.
func (s *splitter) cut() {
	text := s.pending
	source, err := s.dialect.Scan(text)
	tokens, done := source.Tokens, 0
	stop := lexer.Token{} // where the scan ended or failed
	if last := len(tokens) - 1; last >= 0 && tokens[last].Value == "" {
		tokens, stop = tokens[:last], tokens[last]
	}
	if rest := text[stop.Pos.Offset:]; len(text) > sizes.MaxStatementBytes || err != nil && !mayBeCutShort(rest) {
		s.ended = true // no more text would mend it, and the statement will fail in the same way
	}
	add := func(from, to int, command bool) {
		s.advance(text[done:from])
		s.ready, done = append(s.ready, piece{text[from:to], s.line, s.column, command}), from
	}
	for len(tokens) > 0 {
		if tokens[0].Value == ";" {
			tokens = tokens[1:]
			continue
		} else if s.shell && len(tokens) > 2 && tokens[0].Value == ":" && strings.EqualFold(tokens[1].Value, "auto") {
			tokens = tokens[2:]
		}
		command := s.shell && isShellCommand(tokens[0])
		n := pieceLength(text, tokens, command)
		if n == len(tokens) && (!s.ended || err != nil) {
			stop = tokens[0]
			break
		} else if n > 0 {
			add(tokens[0].Pos.Offset, endOf(tokens[n-1]), command)
			s.advance(text[done:endOf(tokens[n-1])])
			done = endOf(tokens[n-1])
		}
		tokens = tokens[n:]
	}
	if s.ended && err != nil {
		add(stop.Pos.Offset, len(text), false)
	}
	s.pending = text[done:]
}

func isShellCommand(first lexer.Token) bool {
	return slices.Contains([]string{":", "BEGIN", "COMMIT", "ROLLBACK", "SCHEMA"}, strings.ToUpper(first.Value))
}

func endOf(token lexer.Token) int { return token.Pos.Offset + len(token.Value) }

// mayBeCutShort reports whether what a scan failed on may be right once the text goes on.
func mayBeCutShort(rest string) bool {
	return strings.IndexAny(rest, "'\"`/$") == 0 || !strings.Contains(rest, "\n")
}

// pieceLength counts the tokens before a semicolon outside braces or, for a command, a line break outside brackets.
func pieceLength(text string, tokens []lexer.Token, command bool) int {
	depth := 0
	for i, token := range tokens {
		if depth <= 0 && (token.Value == ";" || command && i > 0 && strings.Contains(text[endOf(tokens[i-1]):token.Pos.Offset], "\n")) {
			return i
		}
		switch v := token.Value; {
		case v == "{" || command && (v == "[" || v == "("):
			depth++
		case v == "}" || command && (v == "]" || v == ")"):
			depth--
		}
	}
	return len(tokens)
}

func (s *splitter) advance(over string) {
	if at := strings.LastIndexByte(over, '\n'); at >= 0 {
		s.line, s.column, over = s.line+strings.Count(over, "\n"), 1, over[at+1:]
	}
	s.column += utf8.RuneCountInString(over)
}
