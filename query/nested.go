package query

import (
	"context"
	"slices"
	"sync/atomic"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// maxNesting bounds the statements that run inside one another, since a recursion must end before Go's stack does.
const maxNesting = 100

// nesting is the state of a session that a procedure or a function has inside the statement that calls it.
// Its transactions are savepoints in that statement's.
type nesting struct {
	caller     string
	tx         *core.Tx // nil once it is closed
	writes     bool
	savepoints []*core.Savepoint
	leases     []*lease
}

// lease is a nested result's right to read its view. The result may be closed by any goroutine.
type lease struct {
	view    *core.View
	pin     core.Pin
	closed  atomic.Bool
	revoked atomic.Pointer[fault.Error]
}

// Nest implements functions.Host.
func (s *Session) Nest(caller string, view *core.View, tx *core.Tx) functions.Statements {
	if s.level == maxNesting {
		fault.Raise(fault.Query, "statements run inside each other more than %d levels deep; does %s call itself without end?", maxNesting, caller)
	}
	n := &nesting{caller: caller, tx: tx, writes: tx != nil}
	if n.writes { // a duplicate key of the calling statement must fail that, and not one whose error may be ignored
		fault.Check(tx.Run(context.Background(), func() {}))
	} else {
		n.tx = s.engine.db.Reader(view, caller+` may only read; to write, use a procedure that is registered with mode="write"`)
	}
	return &Session{engine: s.engine, nesting: n, level: s.level + 1}
}

func (n *nesting) transaction() *core.Tx {
	if n.tx == nil {
		fault.Raise(fault.Transaction, "the call of %s has ended", n.caller)
	}
	return n.tx
}

func (n *nesting) begin() { n.savepoints = append(n.savepoints, n.transaction().Savepoint()) }

func (n *nesting) end(commit bool) (err error) {
	last := len(n.savepoints) - 1
	savepoint := n.savepoints[last]
	switch n.savepoints = n.savepoints[:last]; {
	case !n.writes:
		return nil
	case commit:
		if err = savepoint.Commit(); err == nil {
			return nil
		}
	default:
		savepoint.Rollback()
	}
	for _, l := range n.leases {
		if savepoint.Precedes(l.view) {
			l.revoked.Store(fault.New(fault.Transaction, "the result shows writes that were rolled back; read it before the rollback"))
		}
	}
	return err
}

// close undoes nothing: savepoints are left open only where the calling statement fails, which does that.
func (n *nesting) close() {
	if n.tx == nil {
		return
	}
	if len(n.savepoints) > 0 {
		n.savepoints[0].Release()
	}
	for _, l := range n.leases {
		l.revoked.Store(fault.New(fault.Transaction, "the result belongs to a call of %s, which has ended; read it during the call", n.caller))
	}
	if !n.writes {
		n.tx.Rollback()
	}
	n.tx, n.savepoints, n.leases = nil, nil, nil
}

// lend keeps a result's view readable through the commits that follow.
func (n *nesting) lend(view *core.View) *lease {
	l := &lease{view: view}
	if n.writes {
		l.pin = n.tx.Pin()
	}
	if len(n.leases) == cap(n.leases) {
		n.leases = slices.DeleteFunc(n.leases, func(l *lease) bool { return l.closed.Load() })
	}
	n.leases = append(n.leases, l)
	return l
}

// Rows implements functions.Statements.
func (s *Session) Rows(ctx context.Context, warn func(string, ...any), text string, parameters []value.Entry) functions.Rows {
	return s.RowsIn(ctx, warn, "opencypher", text, parameters)
}

// RowsIn implements functions.Statements.
func (s *Session) RowsIn(ctx context.Context, warn func(string, ...any), language, text string, parameters []value.Entry) functions.Rows {
	result, err := s.Command(ctx, language, text, value.OfMap(parameters))
	fault.Check(err)
	return &resultRows{result: result, warn: warn}
}

type resultRows struct {
	result *Result
	warn   func(string, ...any)
	page   *Page
	at     int
}

func (r *resultRows) Next(ctx context.Context) (value.Value, bool) {
	if r.page == nil || r.at == r.page.Rows {
		page, err := r.result.Next(ctx)
		fault.Check(err)
		for _, warning := range r.result.Warnings() {
			r.warn("%s", warning)
		}
		if r.page, r.at = page, 0; page == nil {
			return value.Nil, false
		}
	}
	r.at++
	return value.OfMap(r.page.Row(nil, r.at-1).Properties()), true
}

func (r *resultRows) Close() { r.result.Close() }
