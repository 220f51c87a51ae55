package main

import (
	"context"

	"arcadedb/core"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/exporter"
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
	given, handle := details[0].List(), int32(intOf(details[1]))
	options := exporter.CSVOptions{Columns: texts(details[2]), EscapeFormulas: details[3].IsTrue()}
	var c *cursor
	if handle != 0 {
		c = find[cursor](handle)
		if s.open(); c == nil || c.database != s.database {
			fault.Raise(fault.Closed, "the result is closed")
		}
	}
	inCallback := s.taken != nil
	return func(ctx context.Context) {
		if c != nil {
			c.lock(ctx, inCallback)
			defer c.mu.Unlock()
			var done func()
			ctx, done = limit(ctx, c.timeLeft)
			defer done()
		}
		s.reply.int(exporter.CSV(path, func() *column.Batch {
			if fault.Check(ctx.Err()); len(given) > 0 {
				defer func() { given = nil }()
				return batchOfMaps(given)
			} else if c == nil {
				return nil
			}
			page, err := c.result.Next(ctx)
			if fault.Check(err); page == nil {
				return nil
			}
			return &page.Batch
		}, options))
	}
}

func batchOfMaps(rows []value.Value) *column.Batch {
	b := &column.Batch{Rows: len(rows)}
	var places value.Places
	for row, cells := range rows {
		for _, entry := range cells.Map() {
			name := value.NameOf(entry.Key)
			at, added := places.Of(name)
			if added {
				b.Names, b.Columns = append(b.Names, name), append(b.Columns, &column.Vector{})
			}
			b.Columns[at].AppendMissing(column.IsAbsent, row-b.Columns[at].Len())
			b.Columns[at].Append(entry.Value)
		}
	}
	for _, cells := range b.Columns {
		cells.AppendMissing(column.IsAbsent, b.Rows-cells.Len())
	}
	return b
}
