package main

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query"
)

// Handing work to another thread costs tens of microseconds, and is what lets the caller interrupt it. So a statement
// that was quick last time runs on the calling thread; if it then outlasts its allowance, it is undone and started
// again in the background.
const (
	quick     = 2 * time.Millisecond
	allowance = 50 * time.Millisecond
)

const (
	flagReadOnly = 1 << iota
	flagSyncLater
	flagRecords
	flagPacked
)

// deadline is a context that ends at a time, and costs no timer. The time starts once it has been asked a few times, so a
// statement of one row never reads the clock.
type deadline struct {
	context.Context
	asked   atomic.Int32
	started atomic.Int64
}

var epoch = time.Now()

func (d *deadline) Err() error {
	const untimed = 4
	if d.asked.Load() < untimed {
		d.asked.Add(1)
		return nil
	}
	now := int64(time.Since(epoch))
	if d.started.CompareAndSwap(0, now); now-d.started.Load() > int64(allowance) {
		return context.Canceled
	}
	return nil
}

func (d *deadline) exceeds(limit time.Duration) bool {
	started := d.started.Load()
	return started != 0 && int64(time.Since(epoch))-started > int64(limit)
}

func execute(s *session, request *decoder) work {
	request.tuple(5)
	language, text := request.text(), request.text()
	s.args = s.args[:0]
	for range request.tuple(-1) {
		s.args = append(s.args, request.value())
	}
	flags, timeout := request.int(), request.value()
	if queries := s.open(); query.IsLong(text) {
		return func(ctx context.Context) {
			ctx, done := limit(ctx, durationOf(timeout))
			defer done()
			statement, err := queries.PrepareLong(ctx, language, text)
			fault.Check(err)
			fault.Check(s.run(ctx, statement, flags, 0))
		}
	}
	statement, err := s.queries.Prepare(language, text)
	fault.Check(err)
	if timeout.IsNull() && s.ranQuickly(statement, func(ctx context.Context) error { return s.run(ctx, statement, flags, 0) }) {
		return nil
	}
	return func(ctx context.Context) {
		s.runTimed(statement, func() error { return s.run(ctx, statement, flags, durationOf(timeout)) })
	}
}

// ranQuickly runs a statement on the calling thread if it was quick last time, and reports whether that finished it.
func (s *session) ranQuickly(statement *query.Statement, run func(context.Context) error) bool {
	if !statement.Quick.Load() {
		return false
	}
	s.deadline = deadline{Context: s.background()}
	err := run(&s.deadline)
	if s.deadline.exceeds(quick) {
		statement.Quick.Store(false)
	}
	if errors.Is(err, fault.Interrupted) {
		s.reply.reset()
		return false
	}
	fault.Check(err)
	return true
}

// runTimed notes, for the next time, whether a statement is quick.
func (s *session) runTimed(statement *query.Statement, run func() error) {
	started := time.Now()
	s.calledBack.Store(false)
	fault.Check(run())
	statement.Quick.Store(time.Since(started) < quick && statement.Restartable() && !s.calledBack.Load())
}

func durationOf(seconds value.Value) time.Duration {
	const century = 100 * 365 * 24 * 3600
	if seconds.IsNull() {
		return 0
	} else if !seconds.Kind().IsNumber() || !(seconds.Float() > 0) {
		fault.Raise(fault.Argument, "timeout must be a number of seconds above 0, not %s", seconds.Quoted())
	}
	return max(time.Duration(min(seconds.Float(), century)*float64(time.Second)), 1)
}

func (s *session) run(ctx context.Context, statement *query.Statement, flags int64, timeout time.Duration) error {
	ctx, done := limit(ctx, timeout)
	defer done()
	s.queries.SyncLater = flags&flagSyncLater != 0
	result, err := s.queries.Run(ctx, statement, s.args, flags&flagReadOnly != 0)
	if s.queries.SyncLater = false; err != nil {
		return err
	} else if flags&flagRecords != 0 {
		return s.reply.records(ctx, result)
	}
	more, err := s.reply.page(ctx, result, firstPageRows)
	if !more {
		if s.reply.int(0); flags&flagPacked != 0 && statement.Writes() && !s.reply.noted {
			s.reply.pack()
		}
		return err
	}
	s.args = nil // the result goes on reading them
	s.replyCursor(ctx, result, statement.Restartable())
	return nil
}

// limit gives a context a timeout, unless that is 0.
func limit(ctx context.Context, timeout time.Duration) (context.Context, func()) {
	if timeout == 0 {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, timeout)
}

func timeLeft(ctx context.Context) time.Duration {
	if end, limited := ctx.Deadline(); limited {
		return max(time.Until(end), 1)
	}
	return 0
}

// executeAll runs statements whose rows nobody wants. One that fails does not stop the others.
func executeAll(s *session, request *decoder) work {
	queries := s.open()
	return func(ctx context.Context) {
		request.tuple(1)
		var failures []value.Value
		var warnings []string
		for i, given := range request.value().List() {
			fault.Check(ctx.Err())
			parts := items(given, 3)
			if err := fault.Try(func() {
				statement, err := queries.Prepare(textOf(parts[0]), textOf(parts[1]))
				fault.Check(err)
				result, err := queries.Run(ctx, statement, parts[2].List(), false)
				fault.Check(err)
				_, err = result.Count(ctx)
				fault.Check(err)
				warnings = append(warnings, result.Warnings()...)
			}); err != nil {
				f := fault.From(err)
				failures = append(failures, value.OfList([]value.Value{
					value.OfInt(i), value.OfInt(int(f.Kind)), value.OfString(strings.ToValidUTF8(f.Message, "?")), value.OfString(f.Code),
				}))
			}
		}
		s.reply.tuple(2)
		s.reply.value(value.OfList(failures))
		s.reply.warnings(warnings)
	}
}
