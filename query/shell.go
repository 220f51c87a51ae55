package query

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// Shell runs statements as a person types them: one at a time, in either language, and for their rows. As in a script,
// the variables of LET and the parameters of :param last from one to the next.
type Shell struct{ run scriptRun }

// Typed is a statement for a Shell. If Line is not 0, it starts there in the file File, which errors then name.
type Typed struct {
	Language, Text string
	File           string
	Line, Column   int
}

// NewShell returns a shell over a session.
func (s *Session) NewShell() *Shell {
	shell := &Shell{scriptRun{session: s}}
	shell.run.tally.counters = &shell.run.Counters
	return shell
}

// Set gives a parameter to all later statements.
func (s *Shell) Set(name string, v value.Value) {
	s.run.parameters = value.Put(s.run.parameters, name, v)
}

func (s *Shell) pieceOf(t Typed) piece {
	isCypher := languageNamed(t.Language) == cypherLanguage
	if s.run.language, s.run.name = "sqlscript", ""; isCypher {
		s.run.language = "opencypher"
	}
	if t.File != "" {
		s.run.name = t.File + " "
	}
	p := piece{text: t.Text, line: t.Line, column: t.Column}
	if isCypher {
		first := firstTokens(t.Text)
		p.command = len(first) > 0 && isShellCommand(first[0])
	}
	return p
}

// Writes reports whether a statement needs a database that is open to write. One that is wrong needs none.
func (s *Shell) Writes(ctx context.Context, t Typed) (writes bool) {
	if p := s.pieceOf(t); !p.command {
		_ = fault.Try(func() { writes = s.run.prepare(ctx, p.text).writes }) // running it meets the error again
	}
	return writes
}

// PlainWrite returns a short statement that writes and sets no variable, so that an interrupted run can be repeated, or nil.
func (s *Shell) PlainWrite(t Typed) *Statement {
	if p := s.pieceOf(t); p.command || IsLong(p.text) {
		return nil
	}
	statement, err := s.run.session.Prepare(s.run.language, t.Text)
	if err != nil || !statement.writes || len(statement.steps) != 1 || statement.steps[0].Control != plan.Run {
		return nil
	}
	return statement
}

// Run runs a statement. The result is nil for a command such as BEGIN or :param, and must otherwise be closed.
func (s *Shell) Run(ctx context.Context, t Typed) (result *Result, err error) {
	p := s.pieceOf(t)
	if err = fault.Try(func() { result = s.run.start(ctx, p) }); err != nil && t.Line > 0 {
		return nil, s.run.locate(p, fault.From(err))
	}
	return result, err
}

// Writes reports whether the result is that of a statement that may write.
func (r *Result) Writes() bool { return r.statement.writes }

// Functions returns the names of what a language can call: functions, methods and procedures.
func (s *Session) Functions(language string) []string {
	own, shared := functions.SQL, s.engine.library.Load()
	if languageNamed(language) == cypherLanguage {
		own = functions.Cypher
	}
	names := slices.Concat(own.Functions.Names(), own.Methods.Names(), shared.Functions.Names())
	names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(own.Aggregates)), maps.Keys(shared.Aggregates))
	for _, procedure := range shared.Procedures {
		names = append(names, procedure.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Tokens returns those of a text that may be unfinished, and the offset of what cannot be scanned, or of the end.
func Tokens(language, text string) (tokens []lexer.Token, end int) {
	source, _ := languageNamed(language).dialect.Scan(text) // a failure ends the tokens
	if last := len(source.Tokens) - 1; last >= 0 && source.Tokens[last].Value == "" {
		return source.Tokens[:last], source.Tokens[last].Pos.Offset
	}
	return source.Tokens, 0
}

// ParameterNames returns those of a text that may be wrong. In SQL, a name after a dollar sign is a variable's.
func ParameterNames(language, text string) (names []string) {
	l := languageNamed(language)
	source, _ := l.dialect.Scan(text) // running it meets the failure again
	if l != cypherLanguage {
		return source.ParameterNames()
	}
	for _, token := range source.Tokens {
		if name, found := strings.CutPrefix(token.Value, "$"); found {
			names = append(names, name)
		}
	}
	return names
}

// leadLength measures the blanks, semicolons and comments, of either language, that come before a statement.
func leadLength(text string) (n int) {
	for before := -1; before < n; {
		before = n
		n += sqlLanguage.dialect.Blanks(text[n:])
		n += cypherLanguage.dialect.Blanks(text[n:])
		n = len(text) - len(strings.TrimLeft(text[n:], ";"))
	}
	return n
}

func firstTokens(text string) []lexer.Token {
	const enough = 512
	text = text[leadLength(text):]
	tokens, _ := Tokens("sql", text[:min(len(text), enough)])
	return tokens
}

var cypherStarts = strings.Fields(`: OPTIONAL UNWIND WITH RETURN MERGE CALL LOAD SHOW USING CYPHER START FOR FILTER FINISH SCHEMA`)

// LanguageOf tells "opencypher" from "sql" by a statement's first words, so that an unfinished or a wrong one has a language too.
func LanguageOf(text string) string {
	var words []string
	for _, token := range firstTokens(text) {
		if word := strings.ToUpper(token.Value); len(words) > 0 || word != "EXPLAIN" && word != "PROFILE" {
			words = append(words, word)
		}
	}
	words = append(words, "", "", "", "")
	isCypher := slices.Contains(cypherStarts, words[0])
	switch words[0] {
	case "MATCH":
		isCypher = words[1] != "{"
	case "FOREACH":
		isCypher = !strings.HasPrefix(words[2], "$") && slices.Contains(words, "|")
	case "CREATE", "INSERT", "DROP":
		isCypher = words[1] == "(" || words[2] == "=" || words[1] == "CONSTRAINT" || namesCypherIndex(words)
	}
	if isCypher {
		return "opencypher"
	}
	return "sql"
}

// namesCypherIndex knows INDEX … FOR (n:Label) and INDEX ON :Label, where SQL has INDEX … ON Type.
func namesCypherIndex(words []string) bool {
	if words[1] != "INDEX" && words[2] != "INDEX" {
		return false
	}
	at := slices.IndexFunc(words, func(word string) bool { return word == "(" || word == ":" })
	return at > 1 && (words[at] == "(" && words[at-1] == "FOR" && words[at-2] != "ON" || words[at] == ":" && words[at-1] == "ON")
}

// FirstStatement finds where the first statement of a text starts and ends, and its language if none is given. The end
// is 0 while the statement may go on, which it cannot once the text has ended. Without one, start is the text's length.
func FirstStatement(language, text string, ended bool) (_ string, start, end int) {
	start = leadLength(text)
	if text = text[start:]; language == "" {
		language = LanguageOf(text)
	}
	l := languageNamed(language)
	if !ended && strings.HasSuffix(text, "\n") {
		text += "more" // a command ends where a token is on a later line
	}
	for size := 256; ; size *= 4 { // so that the cost is that of the first statement, and not of the whole text
		whole := size >= len(text)
		s := splitter{dialect: l.dialect, shell: l == cypherLanguage, pending: text[:min(size, len(text))], ended: ended && whole}
		if s.cut(); len(s.ready) > 0 && (whole || !s.ended) {
			first := s.ready[0].text
			if !ended && s.ended && len(s.ready) == 1 { // it cannot be scanned, and so takes all that is left
				first = strings.TrimSuffix(first, "more")
			}
			start += strings.Index(text, first)
			return language, start, start + len(first)
		} else if whole {
			return language, start, 0
		}
	}
}
