package main

import (
	"context"
	"math"
	"path/filepath"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/exporter"
	"arcadedb/importer"
	"arcadedb/query"
)

// database is one handle on an open database.
type database struct {
	handle int32
	db     *core.DB
	engine *query.Engine
	closed atomic.Bool
}

// collector tunes Go's garbage collector. The runtime in this library is ours alone, so its settings are too.
var collector struct {
	mu      sync.Mutex
	handles map[*core.DB]int
	ballast []byte
}

// account tells the collector that a handle was opened or closed. It aims to stay under the sum of the budgets.
func account(db *core.DB, change int) {
	collector.mu.Lock()
	defer collector.mu.Unlock()
	if collector.handles == nil {
		// A large heap is mostly chunks, which cost nothing to mark, so it is collected early. The ballast is never
		// touched and takes no memory; it keeps a small heap from being collected all the time.
		debug.SetGCPercent(50)
		collector.handles, collector.ballast = map[*core.DB]int{}, make([]byte, 64<<20)
	}
	if collector.handles[db] += change; collector.handles[db] == 0 {
		delete(collector.handles, db)
	}
	limit := int64(len(collector.ballast))
	for open := range collector.handles {
		limit += min(open.Budget().Limit(), math.MaxInt64>>16)
	}
	if len(collector.handles) == 0 {
		limit = math.MaxInt64
	}
	debug.SetMemoryLimit(limit)
}

func openDatabase(s *session, request *decoder) work {
	request.tuple(4)
	path, open := request.text(), core.Open
	if request.value().IsTrue() {
		open = core.Create
	}
	db, err := open(path, core.Options{MemoryLimit: request.value().Word(), Threads: int(request.value().Word())})
	fault.Check(err)
	account(db, 1)
	d := &database{db: db, engine: query.NewEngine(db)}
	d.handle = register(d)
	s.reply.tuple(2)
	s.reply.int(int64(d.handle))
	s.reply.text(db.Path())
	return nil
}

func databaseExists(s *session, request *decoder) work {
	request.tuple(1)
	s.reply.value(value.OfBool(core.Exists(request.text())))
	return nil
}

func closeDatabase(s *session, request *decoder) work {
	request.tuple(1)
	drop, d := request.value().IsTrue(), s.database
	s.reply.value(value.Nil)
	if d == nil || d.closed.Swap(true) {
		return nil
	}
	unregister[database](d.handle)
	s.queries.Close()
	defer account(d.db, -1)
	if drop {
		fault.Check(d.db.Drop())
	} else {
		fault.Check(d.db.Close())
	}
	return nil
}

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
		all = append(all, item.String())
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
				Type: g[0].Text(), Kind: catalog.Kind(g[1].Text()), Properties: g[2].List(), Sources: g[3].List(), Targets: g[4].List(),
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

func importFile(s *session, request *decoder) work {
	request.tuple(5)
	queries, kind, path, typeName := s.open(), catalog.Kind(request.text()), request.text(), request.text()
	options, details := importer.ParseOptions(request.value().Map()), request.value()
	end := func(v value.Value) importer.End {
		parts := items(v, 3)
		return importer.End{Type: parts[0].Text(), Column: parts[1].Text(), Property: parts[2].Text()}
	}
	return func(ctx context.Context) {
		var report *importer.Report
		fault.Check(queries.Do(ctx, func(tx *core.Tx) {
			switch kind {
			case catalog.Vertex:
				report = importer.Vertices(ctx, tx, path, typeName, items(details, 1)[0].Text(), options)
			case catalog.Edge:
				d := items(details, 3)
				report = importer.Edges(ctx, tx, path, typeName, end(d[0]), end(d[1]), d[2].Text(), options)
			default:
				report = importer.Documents(ctx, tx, path, typeName, options)
			}
		}))
		s.reply.value(value.OfMap(report.Entries()))
	}
}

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
