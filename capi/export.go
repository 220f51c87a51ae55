package main

import (
	"context"
	"path/filepath"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/exporter"
)

func exportFile(s *session, request *decoder) work {
	request.tuple(4)
	queries, path := s.open(), request.text()
	options := exporter.Options{
		Name: filepath.Base(queries.DB().Path()), Overwrite: request.value().IsTrue(), Include: texts(request.value()), Exclude: texts(request.value()),
	}
	return func(ctx context.Context) {
		fault.Check(queries.Do(ctx, func(tx *core.Tx) {
			s.reply.value(value.OfMap(exporter.JSONL(ctx, tx.View(), tx.DB().Threads(), path, options).Entries()))
		}))
	}
}
