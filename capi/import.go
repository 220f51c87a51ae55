package main

import (
	"context"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer"
	"arcadedb/importer/format"
	"arcadedb/importer/source"
)

func importFile(s *session, request *decoder) work {
	request.tuple(5)
	queries, kind, given, typeName := s.open(), request.text(), request.value(), request.text()
	locations := texts(given)
	settings, details := request.value().Map(), request.value()
	if kind == "class path" {
		s.database.grant(locations)
		s.reply.value(value.Nil)
		return nil
	}
	var frame format.Stream
	if given.Kind() == value.Map {
		frame, locations = s.openFrame(given.Get("frame")), []string{""}
	}
	if len(locations) == 0 {
		fault.Raise(fault.Argument, "source must name at least one file")
	}
	return func(ctx context.Context) {
		var reply []value.Entry
		first, more, options := locations[0], locations[1:], importer.ParseOptions(settings).From(frame)
		fault.Check(queries.Do(ctx, func(tx *core.Tx) {
			switch kind {
			case "document":
				reply = importer.Documents(ctx, tx, first, typeName, options, more...).Entries()
			case "vertex":
				reply = importer.Vertices(ctx, tx, first, typeName, "", options, more...).Entries()
			case "edge":
				d := items(details, 3)
				reply = importer.Edges(ctx, tx, first, typeName, endOf(d[0]), endOf(d[1]), textOf(d[2]), options, more...).Entries()
			case "database":
				reply = importer.Database(ctx, tx, first, settings).Entries()
			case "preview":
				reply = importer.Preview(ctx, tx, locations, int(intOf(items(details, 1)[0])), options)
			default:
				fault.Raise(fault.Argument, "%q is not a kind of import", kind)
			}
		}))
		s.reply.value(value.OfMap(value.Put(reply, "source", value.OfString(source.Redact(first)))))
	}
}

func endOf(v value.Value) importer.End {
	parts := items(v, 3)
	return importer.End{Type: textOf(parts[0]), Column: textOf(parts[1]), Property: textOf(parts[2])}
}

// grant sets what the handle's imports may reach from now on.
func (d *database) grant(classPath []string) {
	access := d.access
	access.ClassPath = classPath
	ctx := source.WithAccess(context.Background(), access)
	d.granted.Store(&ctx)
}

// background returns the context that the session's work starts from.
func (s *session) background() context.Context {
	if s.database == nil {
		return context.Background()
	}
	return *s.database.granted.Load()
}
