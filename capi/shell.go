package main

import (
	"context"
	"time"
	"unicode/utf8"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query"
)

// shell serves a console. Its places in a text count characters.
func shell(s *session, request *decoder) work {
	request.tuple(4)
	action, language, text, details := request.text(), request.text(), request.text(), request.value()
	switch action {
	case "first":
		language, start, end := query.FirstStatement(language, text, details.IsTrue())
		s.reply.tuple(3)
		s.reply.text(language)
		s.reply.int(int64(utf8.RuneCountInString(text[:start])))
		s.reply.int(int64(utf8.RuneCountInString(text[:end])))
	case "tokens":
		s.reply.value(value.OfStrings(partsOf(language, text)))
	case "parameters":
		s.reply.value(value.OfStrings(query.ParameterNames(language, text)))
	case "functions":
		s.reply.value(value.OfStrings(s.open().Functions(language)))
	case "set":
		s.ownShell().Set(text, details)
		s.reply.value(value.Nil)
	case "writes":
		own := s.ownShell()
		return func(ctx context.Context) {
			s.reply.value(value.OfBool(own.Writes(ctx, query.Typed{Language: language, Text: text})))
		}
	case "run":
		d := items(details, 6)
		typed := query.Typed{Language: language, Text: text, File: textOf(d[0]), Line: int(intOf(d[1])), Column: int(intOf(d[2]))}
		return s.runTyped(typed, durationOf(d[3]), d[4].IsTrue(), d[5].IsTrue())
	default:
		fault.Raise(fault.Argument, "%q is not an action of a shell", action)
	}
	return nil
}

func (s *session) ownShell() *query.Shell {
	if queries := s.open(); s.shell == nil {
		s.shell = queries.NewShell()
	}
	return s.shell
}

// partsOf cuts a text into what lies before a token and that token, in turn, and ends with what cannot be scanned.
func partsOf(language, text string) (parts []string) {
	tokens, end := query.Tokens(language, text)
	done := 0
	for _, token := range tokens {
		parts, done = append(parts, text[done:token.Pos.Offset], token.Value), token.Pos.Offset+len(token.Value)
	}
	end = max(end, done)
	return append(parts, text[done:end], text[end:])
}

// runTyped replies with a page of no rows, so that all of them can be written as text without passing through the caller.
func (s *session) runTyped(typed query.Typed, timeout time.Duration, syncLater, dropAnswer bool) work {
	own := s.ownShell()
	run := func(ctx context.Context) (err error) {
		defer fault.Catch(&err)
		ctx, done := limit(ctx, timeout)
		defer done()
		s.queries.SyncLater = syncLater
		result, err := own.Run(ctx, typed)
		if s.queries.SyncLater = false; result == nil {
			s.reply.value(value.Nil)
			return err
		}
		s.reply.tuple(2)
		s.reply.value(value.OfBool(result.Writes()))
		_, err = s.reply.page(ctx, result, 0)
		if fault.Check(err); result.Writes() && (dropAnswer || typed.Language == "opencypher" && len(result.Columns()) == 0) {
			result.Close() // its writes are done
			s.reply.int(0)
		} else {
			s.replyCursor(ctx, result, false)
		}
		return nil
	}
	statement := own.PlainWrite(typed)
	if statement == nil {
		return func(ctx context.Context) { fault.Check(run(ctx)) }
	} else if timeout == 0 && s.ranQuickly(statement, run) {
		return nil
	}
	return func(ctx context.Context) { s.runTimed(statement, func() error { return run(ctx) }) }
}
