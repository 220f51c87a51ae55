package main

import (
	"context"
	"sync"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query"
)

// The library never calls its caller. Work that needs one of the caller's routines waits, and the pending call returns
// statusCallback. The caller takes the callback with a second session, which then works inside the statement until
// it answers.
const statusCallback = -1001

// callback is one request to the caller.
type callback struct {
	ctx     context.Context
	from    *session
	request []value.Value
	view    *core.View // of the records in the request
	nested  *query.Session
	answers chan answer

	mu    sync.Mutex
	taker *session
	over  bool
}

type answer struct {
	value   value.Value
	failure *fault.Error
}

// droppedCalls lists the calls of procedures whose remaining rows are not wanted.
type droppedCalls struct {
	mu  sync.Mutex
	ids []value.Value
}

func (d *droppedCalls) add(id value.Value) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.ids = append(d.ids, id)
}

func (d *droppedCalls) take() (ids []value.Value) {
	d.mu.Lock()
	defer d.mu.Unlock()
	ids, d.ids = d.ids, nil
	return ids
}

// callerKey finds, in the context of background work, the session that waits for it.
type callerKey struct{}

// callBack has the caller of the running work answer a request.
func callBack(ctx context.Context, nested *query.Session, view *core.View, request ...value.Value) value.Value {
	s, inBackground := ctx.Value(callerKey{}).(*session)
	if !inBackground { // it is the quick path, which starts again in the background
		fault.Check(context.Canceled)
	}
	fault.Check(ctx.Err())
	s.calledBack.Store(true)
	c := &callback{ctx: ctx, from: s, request: request, view: view, nested: nested, answers: make(chan answer, 1)}
	select {
	case s.callbacks <- c:
		select {
		case a := <-c.answers:
			if fault.Check(ctx.Err()); a.failure != nil {
				panic(a.failure)
			}
			return a.value
		case <-ctx.Done():
			c.revoke()
		}
	case <-ctx.Done():
	}
	panic(fault.From(ctx.Err()))
}

// end reports who has taken the callback, which nobody can from now on.
func (c *callback) end() *session {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.over = true
	return c.taker
}

func (c *callback) waiting() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return !c.over && c.ctx.Err() == nil
}

// revoke returns once the caller's routine no longer uses the statement's transaction, though it may still be running.
func (c *callback) revoke() {
	if s := c.end(); s != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.taken == c {
			s.stopPending(fault.From(c.ctx.Err()))
			s.giveBack(fault.From(c.ctx.Err()))
		}
	}
}

// giveBack ends the session's use of the statement. Until it takes another callback, its calls fail with the reason.
func (s *session) giveBack(reason error) *callback {
	c := s.taken
	c.end()
	s.taken, s.queries, s.detached = nil, nil, reason
	return c
}

func takeCallback(s *session, request *decoder) work {
	request.tuple(1)
	outer := find[session](int32(request.int()))
	if outer == nil || outer == s || outer.database != s.database || s.taken != nil || s.queries != nil && s.queries.Depth() > 0 {
		fault.Raise(fault.Argument, "a callback is taken by another session of the database, with no transaction and no other callback")
	}
	c := outer.offered.Load()
	if c == nil || !c.claim(s) {
		s.reply.value(value.Nil)
		return nil
	}
	s.taken, s.queries, s.reply.view = c, c.nested, c.view
	tuples := s.reply.tuples
	if err := fault.Try(func() {
		s.reply.tuple(len(c.request) + 1)
		for _, part := range c.request {
			s.reply.value(part)
		}
		s.reply.value(value.OfBool(s.reply.tuples != tuples))
	}); err != nil {
		s.answer(answer{failure: fault.From(err)})
		s.reply.reset()
		s.reply.value(value.Nil)
	}
	return nil
}

func (c *callback) claim(s *session) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.over || c.taker != nil {
		return false
	}
	c.taker = s
	return true
}

func answerCallback(s *session, request *decoder) work {
	request.tuple(3)
	var dropped []value.Value
	if kind, code := fault.Kind(request.int()), request.text(); s.taken != nil {
		dropped = s.taken.from.dropped.take()
		var a answer
		if err := fault.Try(func() { a.value = request.value() }); err != nil {
			a.failure = fault.From(err)
		} else if kind != 0 {
			a.failure = &fault.Error{Kind: min(max(kind, fault.Internal), fault.Type), Code: code, Message: a.value.Text()}
		}
		s.answer(a)
	}
	s.reply.value(value.OfList(dropped))
	return nil
}

func (s *session) answer(a answer) {
	s.giveBack(fault.New(fault.Transaction, "the call of the procedure or function has ended")).answers <- a
}
