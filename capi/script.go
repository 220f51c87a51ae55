package main

import (
	"context"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query"
)

func runScript(s *session, request *decoder) work {
	request.tuple(5)
	queries, script := s.open(), query.Script{Language: request.text(), Text: request.text()}
	if isLocation := request.value(); isLocation.IsTrue() || isLocation.IsNull() && query.IsLocation(script.Text) {
		script.Location = script.Text
	}
	script.Parameters = request.value().Map()
	timeout := durationOf(request.value())
	return func(ctx context.Context) {
		ctx, done := limit(ctx, timeout)
		defer done()
		report, err := queries.RunScript(ctx, script)
		fault.Check(err)
		s.reply.tuple(4)
		s.reply.int(int64(report.Statements))
		s.reply.counters(&report.Counters)
		s.reply.value(value.OfStrings(report.Warnings))
		s.reply.value(value.OfMap(report.Set))
	}
}
