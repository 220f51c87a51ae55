package main

import (
	"context"
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query"
)

func appendRecords(s *session, request *decoder) work {
	queries := s.open()
	return func(ctx context.Context) {
		request.tuple(1)
		firsts, err := queries.Append(ctx, request.list(-1), func() query.NewRecords {
			if request.sees('s') {
				return (&decoder{Data: request.take(request.opening('s', -1))}).newRecords()
			}
			return request.newRecords()
		})
		fault.Check(err)
		s.reply.list(len(firsts))
		for _, rid := range firsts {
			s.reply.int(int64(rid))
		}
	}
}

func (d *decoder) newRecords() query.NewRecords {
	d.list(5)
	records := query.NewRecords{Type: d.text(), Kind: catalog.Kind(d.text())}
	if d.sees('{') {
		records.Columns = d.columns(d.vector)
	} else {
		records.Columns = query.BatchOf(d.value().List())
	}
	records.Sources, records.Targets = d.vector(), d.vector()
	return records
}

// columns reads a map from names to columns of one length.
func (d *decoder) columns(cells func() *column.Vector) *column.Batch {
	if d.take(1)[0] != '{' {
		malformed()
	}
	b := &column.Batch{}
	for !d.sees('0') {
		name, v := value.NameOf(d.text()), cells()
		if len(b.Columns) > 0 && v.Len() != b.Rows {
			malformed()
		}
		b.Rows, b.Names, b.Columns = v.Len(), append(b.Names, name), append(b.Columns, v)
	}
	d.take(1)
	return b
}

// vector reads a list, or strings that each end in a NUL. Numbers of one kind, the usual case, are never made values.
func (d *decoder) vector() *column.Vector {
	if d.sees('u') {
		return textsOf(d.text())
	}
	v, rows := &column.Vector{}, d.list(-1)
	if tag, kind := byte('i'), value.Int; d.sees('i') || d.sees('g') {
		if d.sees('g') {
			tag, kind = 'g', value.Float
		}
		v.Adopt(kind, d.words(tag, rows))
	}
	for v.Len() < rows {
		v.Append(d.nested(1))
	}
	return v
}

func textsOf(joined string) *column.Vector {
	v := &column.Vector{}
	v.Extend(value.String, strings.Count(joined, "\x00"))
	for i := range v.Texts {
		end := strings.IndexByte(joined, 0)
		v.Texts[i], joined = joined[:end], joined[end+1:]
	}
	if joined != "" {
		malformed()
	}
	return v
}

func appendColumns(s *session, request *decoder) work {
	queries := s.open()
	return func(ctx context.Context) {
		request.tuple(2)
		records := query.NewRecords{Type: request.text(), Kind: catalog.Document}
		records.Columns = request.columns(func() *column.Vector { return vectorOf(request.value()) })
		_, err := queries.Append(ctx, 1, func() query.NewRecords { return records })
		fault.Check(err)
		s.reply.value(value.Nil)
	}
}
