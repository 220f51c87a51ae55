package main

import (
	"context"
	"time"

	"arcadedb/core"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/core/wire"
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
	case "text":
		return exportText(s, path, items(request.value(), 4))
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
	w := exporter.NewRowWriter(exporter.RowOptions{Format: "csv", Columns: texts(details[2]), EscapeFormulas: details[3].IsTrue(), LineEnd: "\r\n"})
	return func(ctx context.Context) {
		rest(ctx, func(next func() *query.Page) {
			w.WriteFile(path, func() *column.Batch {
				if len(given) > 0 {
					defer func() { given = nil }()
					return query.BatchOf(given)
				} else if page := next(); page != nil {
					return &page.Batch
				}
				return nil
			})
			s.reply.int(w.Rows)
		})
	}
}

// exportText writes a result's rows to a file or, without a path, replies with the next part of their text. The caller
// prints that, since a write of ours to a full pipe could not be interrupted, and one to a closed pipe ends the process.
func exportText(s *session, path string, details []value.Value) work {
	handle := int32(intOf(details[0]))
	c, rest := s.cursor(handle), s.rest(handle)
	options := exporter.RowOptions{Format: textOf(details[1]), Columns: texts(details[2]), EscapeFormulas: details[3].IsTrue(), LineEnd: "\n"}
	options.Pick = options.Columns != nil
	return func(ctx context.Context) {
		rest(ctx, func(nextPage func() *query.Page) {
			if c.writer == nil {
				for _, name := range c.result.Columns() {
					options.Selected = append(options.Selected, name.String())
				}
				c.writer = exporter.NewRowWriter(options)
			}
			var detacher exporter.Detacher
			next := func() *column.Batch {
				if page := nextPage(); page != nil {
					c.writer.Expect(page.Elements, page.View)
					return detacher.Detach(&page.Batch, page.Elements, page.View)
				}
				return nil
			}
			text, more := []byte(nil), false
			if path == "" {
				text, more = nextText(c.writer, next)
			} else {
				c.writer.WriteFile(path, next)
			}
			c.timeLeft = timeLeft(ctx)
			s.reply.tuple(4)
			s.reply.value(value.OfText(value.Bytes, wire.Text(text)))
			s.reply.value(value.OfBool(more))
			s.reply.int(c.writer.Rows)
			s.reply.int(c.writer.Escaped)
		})
	}
}

// nextText ends a part at a size, or after a time so that the rows of a slow query are seen as they come.
func nextText(w *exporter.RowWriter, next func() *column.Batch) (text []byte, more bool) {
	for start := time.Now(); len(text) < pageBytes && (len(text) == 0 || time.Since(start) < firstWait); {
		b := next()
		if b == nil {
			return w.AppendEnd(text), false
		}
		text = w.Append(text, b)
	}
	return text, true
}
