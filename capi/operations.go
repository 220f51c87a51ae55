package main

import (
	"context"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query"
)

func transact(s *session, request *decoder) work {
	request.tuple(1)
	switch queries, action := s.open(), request.text(); action {
	case "begin":
		queries.Begin()
	case "commit":
		fault.Check(queries.Commit())
	case "rollback":
		queries.Rollback()
	case "sync":
		fault.Check(queries.DB().Sync())
	case "sync on", "sync off":
		queries.DB().SetSync(action == "sync on")
	case "depth":
	default:
		fault.Raise(fault.Argument, "%q is not an action on a transaction", action)
	}
	s.reply.int(int64(s.queries.Depth()))
	return nil
}

// items returns a list that must have n items.
func items(v value.Value, n int) []value.Value {
	if len(v.List()) != n {
		malformed()
	}
	return v.List()
}

func texts(v value.Value) (all []string) {
	for _, item := range v.List() {
		all = append(all, textOf(item))
	}
	return all
}

func appendRecords(s *session, request *decoder) work {
	queries := s.open()
	return func(ctx context.Context) {
		request.tuple(1)
		var groups []query.NewRecords
		for _, group := range request.value().List() {
			g := items(group, 5)
			groups = append(groups, query.NewRecords{
				Type: textOf(g[0]), Kind: catalog.Kind(textOf(g[1])), Properties: g[2].List(), Sources: g[3].List(), Targets: g[4].List(),
			})
		}
		firsts, err := queries.Append(ctx, groups)
		fault.Check(err)
		s.reply.list(len(firsts))
		for _, rid := range firsts {
			s.reply.int(int64(rid))
		}
	}
}

func appendColumns(s *session, request *decoder) work {
	queries := s.open()
	return func(ctx context.Context) {
		request.tuple(2)
		records := query.NewRecords{Type: request.text(), Kind: catalog.Document, Columns: &column.Batch{}}
		for i, entry := range request.value().Map() {
			b, cells := records.Columns, vectorOf(entry.Value)
			if i > 0 && cells.Len() != b.Rows {
				malformed()
			}
			b.Rows, b.Names, b.Columns = cells.Len(), append(b.Names, value.NameOf(entry.Key)), append(b.Columns, cells)
		}
		_, err := queries.Append(ctx, []query.NewRecords{records})
		fault.Check(err)
		s.reply.value(value.Nil)
	}
}
