package main

import (
	"context"

	"arcadedb/core"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/exporter"
	"arcadedb/query"
)

func exportFile(s *session, request *decoder) work {
	request.tuple(3)
	what, path := request.text(), request.text()
	switch what {
	case "database":
		return exportDatabase(s, path, items(request.value(), 4))
	case "rows":
		return exportRows(s, path, items(request.value(), 4))
	}
	panic(fault.New(fault.Argument, "%q is not something to export", what))
}

func exportDatabase(s *session, path string, details []value.Value) work {
	queries := s.open()
	options := exporter.Options{Format: textOf(details[0]), Overwrite: details[1].IsTrue(), Include: texts(details[2]), Exclude: texts(details[3])}
	return func(ctx context.Context) {
		fault.Check(queries.Do(ctx, func(tx *core.Tx) {
			s.reply.value(value.OfMap(exporter.Database(ctx, tx, path, options).Entries()))
		}))
	}
}

// exportRows writes the rows that the caller has, and then those that are left in its result, if it has one.
func exportRows(s *session, path string, details []value.Value) work {
	given, rest := details[0].List(), s.rest(int32(intOf(details[1])))
	options := exporter.CSVOptions{Columns: texts(details[2]), EscapeFormulas: details[3].IsTrue()}
	return func(ctx context.Context) {
		rest(ctx, func(next func() *query.Page) {
			s.reply.int(exporter.CSV(path, func() *column.Batch {
				if len(given) > 0 {
					defer func() { given = nil }()
					return query.BatchOf(given)
				} else if page := next(); page != nil {
					return &page.Batch
				}
				return nil
			}, options))
		})
	}
}
