package main

import (
	"context"
	"sync/atomic"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/source"
	"arcadedb/query"
)

// database is one handle on an open database.
type database struct {
	handle int32
	db     *core.DB
	engine *query.Engine
	closed atomic.Bool

	hasRoutines atomic.Bool  // whether the caller has registered any
	calls       atomic.Int64 // numbers those of the caller's procedures
	access      source.Access
	granted     atomic.Pointer[context.Context]
}

func errClosed() error { return fault.New(fault.Closed, "the database is closed") }

func openDatabase(s *session, request *decoder) work {
	length := request.tuple(-1)
	if length < 4 || length > 6 {
		malformed()
	}
	path, mode, open := request.text(), request.text(), core.Open
	if mode == "create" {
		open = core.Create
	} else if mode != "write" && mode != "read" {
		fault.Raise(fault.Argument, "%q is not a way to open a database", mode)
	}
	options := core.Options{ReadOnly: mode == "read", MemoryLimit: request.int(), Threads: int(request.int())}
	access := source.Access{AllowLocalURLs: length > 4 && request.value().IsTrue()}
	if length > 5 {
		access.ImportDir = request.text()
	}
	tuneCollector()
	query.WarmUp()
	db, err := open(path, options)
	fault.Check(err)
	account(db.Budget(), 1)
	d := &database{db: db, engine: query.NewEngine(db), access: access}
	d.grant(nil)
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

func restoreDatabase(s *session, request *decoder) work {
	request.tuple(2)
	file, path := request.text(), request.text()
	return func(context.Context) {
		fault.Check(core.Restore(file, path))
		s.reply.value(value.Nil)
	}
}

func closeDatabase(s *session, request *decoder) work {
	request.tuple(1)
	if drop := request.value().IsTrue(); s.database != nil {
		fault.Check(s.database.close(s, drop))
	}
	s.reply.value(value.Nil)
	return nil
}

// close ends every use of the handle before the files go from under it. caller, if not nil, is locked already.
func (d *database) close(caller *session, drop bool) error {
	if d.closed.Swap(true) { // from here on no session starts any work
		return nil
	}
	unregister[database](d.handle)
	for _, s := range matching(func(s *session) bool { return s.database == d }) {
		if s == caller {
			s.endTransactions()
		} else {
			s.halt()
		}
	}
	for handle := range matching(func(c *cursor) bool { return c.database == d }) {
		release(handle)
	}
	defer account(d.db.Budget(), -1)
	if drop {
		return d.db.Drop()
	}
	d.engine.Settle()
	return d.db.Close()
}
