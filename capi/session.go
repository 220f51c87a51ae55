package main

import (
	"context"
	"errors"
	"math"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"arcadedb/core/fault"
	"arcadedb/core/memory"
	"arcadedb/core/progress"
	"arcadedb/core/value"
	"arcadedb/query"
)

const (
	statusPending = -1000
	// firstWait is how long a call waits for background work before it returns as pending.
	firstWait   = 50 * time.Millisecond
	leastBuffer = 4096
)

// operation handles a request, whose memory it may keep. It writes the reply itself, or returns the work that will,
// which then runs in the background and can be cancelled.
type operation func(s *session, request *decoder) work

type work func(ctx context.Context)

type session struct {
	mu       sync.Mutex // held through each call, so that a release from another thread waits for it
	released bool
	buffer   []byte // the caller's
	database *database
	queries  *query.Session
	shell    *query.Shell // once it is used
	request  decoder
	reply    encoder
	args     []value.Value
	deadline deadline

	pending chan error // not nil while work runs in the background
	stop    context.CancelFunc
	meter   *progress.Meter // of the last call, if it ran in the background
	errands chan func()     // what the pending work wants done on the caller's thread

	// Of the callbacks that the pending work makes.
	callbacks  chan *callback
	offered    atomic.Pointer[callback]
	calledBack atomic.Bool
	dropped    droppedCalls
	// Of those that the session serves. queries is the callback's, and nil between two.
	taken    *callback
	detached error
}

func newSession(databaseHandle int32, buffer []byte) int32 {
	s := &session{buffer: buffer, database: find[database](databaseHandle), callbacks: make(chan *callback), errands: make(chan func())}
	if len(buffer) < leastBuffer || databaseHandle != 0 && s.database == nil {
		return 0
	} else if s.database != nil {
		s.queries = s.database.engine.NewSession()
	}
	return register(s)
}

// acquire returns a session, locked, or nil.
func acquire(handle int32) *session {
	s := find[session](handle)
	if s == nil {
		return nil
	}
	if s.mu.Lock(); s.released {
		s.mu.Unlock()
		return nil
	}
	return s
}

func call(handle int32, request []byte, op operation) int32 {
	s := acquire(handle)
	if s == nil {
		return -int32(fault.Closed)
	}
	defer s.mu.Unlock()
	if s.pending != nil { // the caller was torn away from an earlier call
		s.abandon()
	}
	s.meter = nil
	background, err := s.begin(request, op)
	if background == nil || err != nil {
		return s.finish(err)
	}
	if s.meter == nil { // or the work only waits for some that has a meter
		s.meter = &progress.Meter{}
	}
	ctx, stop := context.WithCancel(progress.WithMeter(context.WithValue(s.background(), callerKey{}, s), s.meter))
	done := make(chan error, 1)
	s.pending, s.stop = done, stop
	go func() { done <- fault.Try(func() { background(ctx) }) }()
	return s.await(firstWait)
}

func (s *session) begin(request []byte, op operation) (_ work, err error) {
	defer fault.Catch(&err)
	s.request.Data = memory.Make[byte](len(request))
	copy(s.request.Data, request)
	s.reply.reset()
	return op(s, &s.request), nil
}

func (s *session) await(limit time.Duration) int32 {
	if c := s.offered.Load(); c != nil && c.waiting() {
		return statusCallback
	}
	s.offered.Store(nil)
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case err := <-s.pending:
		s.stop()
		s.pending = nil
		return s.finish(err)
	case c := <-s.callbacks:
		s.offered.Store(c)
		return statusCallback
	case errand := <-s.errands:
		s.mu.Unlock() // the caller's code runs, and may close the database
		defer s.mu.Lock()
		errand()
		return statusPending
	case <-timer.C:
		return statusPending
	}
}

// abandon stops the pending work and drops its outcome, which nobody is left to hear.
func (s *session) abandon() {
	s.stop()
	<-s.pending //nolint:errcheck // as above
	s.pending = nil
}

// finish puts the reply, or the error's message and code, in the caller's buffer.
func (s *session) finish(err error) int32 {
	s.request.Data = nil
	if err == nil && len(s.reply.data) > math.MaxInt32 {
		err = fault.New(fault.Query, "a row is larger than the 2 GiB that can be returned")
	}
	if err == nil {
		if len(s.reply.data) <= len(s.buffer) {
			copy(s.buffer, s.reply.data)
		}
		return int32(len(s.reply.data))
	}
	failure := fault.From(err)
	s.reply.reset()
	s.reply.tuple(2)
	s.reply.text(strings.ToValidUTF8(failure.Message[:min(len(failure.Message), len(s.buffer)/2)], "?"))
	s.reply.text(failure.Code[:min(len(failure.Code), len(s.buffer)/4)])
	copy(s.buffer, s.reply.data)
	return -int32(failure.Kind)
}

func wait(handle int32, limit time.Duration) int32 {
	s := acquire(handle)
	if s == nil {
		return -int32(fault.Closed)
	}
	defer s.mu.Unlock()
	if s.pending == nil {
		return s.finish(fault.New(fault.Argument, "no work is pending; a later call on the session, as from a signal handler, stops it"))
	}
	return s.await(limit)
}

func cancel(handle int32) {
	if s := acquire(handle); s != nil {
		defer s.mu.Unlock()
		if s.pending != nil {
			s.stop()
		}
	}
}

// readProgress has an encoder of its own, since pending work may be writing the reply.
func readProgress(handle int32) int32 {
	s := acquire(handle)
	if s == nil {
		return -int32(fault.Closed)
	}
	defer s.mu.Unlock()
	var reading progress.Reading
	if s.pending != nil {
		reading = s.meter.Current()
	} else if s.meter != nil {
		reading = s.meter.First()
	}
	var reply encoder
	reply.tuple(4)
	reply.text(reading.Label)
	reply.int(reading.Done)
	reply.int(reading.Total)
	reply.text(reading.Unit)
	return int32(copy(s.buffer, reply.data))
}

func copyReply(handle int32, destination []byte) int32 {
	s := acquire(handle)
	if s == nil {
		return -int32(fault.Closed)
	}
	defer s.mu.Unlock()
	if s.pending != nil || len(destination) != len(s.reply.data) {
		return -int32(fault.Argument)
	}
	copy(destination, s.reply.data)
	return 0
}

func release(handle int32) {
	_ = fault.Try(func() { // there is nobody to tell
		if r := unregister[cursor](handle); r != nil {
			r.close()
		} else if t := unregister[heldTable](handle); t != nil {
			t.close()
		} else if f := unregister[frame](handle); f != nil {
			f.close()
		} else if unregister[heldRows](handle) != nil {
			return
		} else if s := unregister[session](handle); s != nil {
			s.close()
		} else if d := find[database](handle); d != nil {
			fault.Check(d.close(nil, false))
		}
	})
}

func (s *session) close() {
	s.mu.Lock()
	s.released = true
	s.mu.Unlock()
	s.halt()
}

// halt stops the pending work and rolls back the transactions.
func (s *session) halt() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopPending(errClosed())
	s.endTransactions()
}

func (s *session) endTransactions() {
	if s.taken != nil { // they are the calling statement's to end
		s.answer(answer{failure: fault.From(errClosed())})
	} else if s.queries != nil {
		s.queries.Close()
	}
}

// stopPending keeps the work's outcome for whoever waits for it, since it may have committed.
func (s *session) stopPending(reason error) {
	if s.pending != nil {
		s.stop()
		err := <-s.pending
		if errors.Is(err, fault.Interrupted) {
			err = reason
		}
		s.pending <- err
	}
}

// open returns the session's way into its database, which must be open.
func (s *session) open() *query.Session {
	if s.database == nil || s.database.closed.Load() {
		fault.Check(errClosed())
	} else if s.queries == nil {
		fault.Check(s.detached)
	}
	return s.queries
}
