package syntax

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"arcadedb/core/fault"
)

// Shape returns the text with each literal replaced by a mark of its kind. Statements of one shape parse alike.
func (s *Source) Shape() string {
	shape, from := make([]byte, 0, len(s.Text)), 0
	for _, token := range s.Tokens {
		if token.Type == literalToken {
			// The scanner refuses 0xFF where a literal could stand, so no statement can spell a mark.
			shape = append(append(shape, s.Text[from:token.Pos.Offset]...), 0xFF, byte(s.Literals[token.Pos.Column].Kind()))
			from = token.Pos.Offset + len(token.Value)
		}
	}
	return string(append(shape, s.Text[from:]...))
}

// Spellings returns how the literals with the given numbers are written, by their index in Tokens.
func (s *Source) Spellings(numbers map[int]bool) map[int]string {
	spellings := map[int]string{}
	for i, token := range s.Tokens {
		if token.Type == literalToken && numbers[token.Pos.Column] {
			spellings[i] = token.Value
		}
	}
	return spellings
}

// LiteralsIn returns the numbers of the literals from one place to another.
func (s *Source) LiteralsIn(first, last int) (numbers []int) {
	for _, token := range s.Tokens[first-1 : min(last, len(s.Tokens))] {
		if token.Type == literalToken {
			numbers = append(numbers, token.Pos.Column)
		}
	}
	return numbers
}

// Written returns an expression as it was written.
func (s *Source) Written(e *Expr) string {
	last := s.Tokens[e.Last-1]
	return s.Text[s.Tokens[e.First-1].Pos.Offset : last.Pos.Offset+len(last.Value)]
}

// Spaced returns an expression as it was written, but with one space around each operator and after each comma.
func (s *Source) Spaced(e *Expr) string {
	infix := map[int]bool{}
	values := map[int]bool{} // where those of maps begin
	e.Walk(func(part *Expr) {
		infix[part.At] = infix[part.At] || part.Form == Operator && len(part.Args) > 1
		for i := 1; part.Form == Map && i < len(part.Args); i += 2 {
			values[part.Args[i].First] = true
		}
	})
	var text strings.Builder
	for at := e.First; at <= e.Last; at++ {
		if token := s.Tokens[at-1]; at > e.First {
			before := s.Tokens[at-2]
			if values[at] || infix[at] || infix[at-1] || before.Value == "," || before.Type != symbolToken && token.Type != symbolToken {
				text.WriteByte(' ')
			}
		}
		text.WriteString(s.Tokens[at-1].Value)
	}
	return text.String()
}

// Locate returns the error with its line and column, and the text there, in its message.
func (s *Source) Locate(err *fault.Error) *fault.Error {
	if err.At < 1 || err.At > len(s.Tokens) {
		return err
	}
	const context = 40
	offset := s.Tokens[err.At-1].Pos.Offset
	text, lineStart := withoutCredentials(s.Text), strings.LastIndexByte(s.Text[:offset], '\n')+1
	before := []rune(text[lineStart:offset])
	after, _, _ := strings.Cut(text[offset:min(offset+context, len(text))], "\n")
	shown := strings.ReplaceAll(string(before[max(0, len(before)-context):]), "\t", " ")
	located := *err
	located.At, located.Message = 0, fmt.Sprintf("line %d, column %d: %s\n  %s%s\n  %s^",
		strings.Count(s.Text[:offset], "\n")+1, utf8.RuneCountInString(s.Text[lineStart:offset])+1, err.Message,
		shown, strings.ToValidUTF8(after, ""), strings.Repeat(" ", utf8.RuneCountInString(shown)))
	return &located
}

// withoutCredentials puts stars, byte for byte, in place of the users, passwords and queries of web addresses.
func withoutCredentials(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	masked := []byte(text)
	for _, found := range regexp.MustCompile(`(?i)https?://(?:([^\s'"/]*)@)?[^\s'"?]*(?:\?([^\s'"]*))?`).FindAllStringSubmatchIndex(text, -1) {
		for _, part := range [][]int{found[2:4], found[4:6]} {
			for i := part[0]; i < part[1]; i++ {
				masked[i] = '*'
			}
		}
	}
	return string(masked)
}
