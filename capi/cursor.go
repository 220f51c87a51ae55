package main

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/exporter"
	"arcadedb/query"
)

// The first page is short, for callers that want one row, but spares a small result a second call. Later ones are long
// enough to hide the cost of a call.
const (
	firstPageRows = sizes.Batch / 4
	laterPageRows = 4 * sizes.Batch
	pageBytes     = 1 << 20
)

// cursor is a result with rows left.
type cursor struct {
	handle   int32
	database *database
	// standsAlone says that its statement calls no procedure.
	standsAlone bool
	ahead       atomic.Pointer[pageAhead] // stored under mu; while it is being made, the fields below are its maker's

	mu       sync.Mutex
	result   *query.Result
	writer   *exporter.RowWriter // once its rows are asked for as text
	timeLeft time.Duration       // 0 for no limit; the time that the caller takes between pages does not count
}

// replyCursor ends a first page with the handle of the rest.
func (s *session) replyCursor(ctx context.Context, result *query.Result, standsAlone bool) {
	c := &cursor{database: s.database, standsAlone: standsAlone, result: result, timeLeft: timeLeft(ctx)}
	c.handle = register(c)
	s.reply.int(int64(c.handle))
}

func (s *session) cursor(handle int32) *cursor {
	c := find[cursor](handle)
	if s.open(); c == nil || c.database != s.database {
		fault.Raise(fault.Closed, "the result is closed")
	}
	return c
}

// close does not wait for a fetch, which may be waiting for the very callback that closes the result.
func (c *cursor) close() {
	finish := func() {
		defer c.mu.Unlock()
		if a := c.ahead.Load(); a != nil {
			a.end()
		}
		c.result.Close()
	}
	if c.mu.TryLock() {
		finish()
		return
	}
	go func() {
		c.mu.Lock()
		_ = fault.Try(finish) // there is nobody to tell
	}()
}

// lock waits for any other fetch, but not from inside a callback, which that may be waiting for.
// Only a reader that takesAhead can go on from a page that was made ahead.
func (c *cursor) lock(ctx context.Context, inCallback, takesAhead bool) {
	for !c.mu.TryLock() {
		if fault.Check(ctx.Err()); inCallback {
			fault.Raise(fault.Argument, "a result cannot be read by a function that is computing its rows")
		}
		time.Sleep(time.Millisecond)
	}
	if c.ahead.Load() != nil && !takesAhead {
		c.mu.Unlock()
		fault.Raise(fault.Argument, "the result is being read whole, and cannot also be read in another way")
	}
}

// page writes a page, but for its last item, and reports whether there may be more. If not, the result is closed.
func (e *encoder) page(ctx context.Context, result *query.Result, wanted int) (more bool, err error) {
	defer func() {
		if err != nil {
			more = false
			result.Close()
		}
	}()
	defer fault.Catch(&err)
	e.beginPage()
	for more = true; more && e.rows < wanted && len(e.data) < pageBytes; {
		page, err := result.Next(ctx)
		fault.Check(err)
		if more = page != nil; more {
			e.addRows(page)
		}
	}
	e.endPage(result)
	e.counters(result.Counters())
	e.notes(result)
	return more, nil
}

// nextPage writes the whole reply of a fetch.
func (c *cursor) nextPage(ctx context.Context, e *encoder) (more bool) {
	ctx, done := limit(ctx, c.timeLeft)
	defer done()
	if e.apart {
		e.tuple(2)
	}
	more, err := e.page(ctx, c.result, laterPageRows)
	fault.Check(err)
	if c.timeLeft = timeLeft(ctx); more {
		e.int(int64(c.handle))
	} else {
		e.int(0)
	}
	if e.apart {
		e.writeMoments()
	}
	return more
}

func fetch(s *session, request *decoder) work {
	given := request.tuple(-1)
	handle, countOnly := int32(request.int()), request.value().IsTrue()
	s.reply.apart = given > 2 && request.value().IsTrue() && !countOnly
	c, inCallback := s.cursor(handle), s.taken != nil
	turn := func(ctx context.Context) {
		c.lock(ctx, inCallback, s.reply.apart)
		defer c.mu.Unlock()
		s.turnPage(ctx, c, countOnly)
	}
	if a := c.ahead.Load(); a != nil && s.reply.apart && c.mu.TryLock() {
		defer c.mu.Unlock()
		if s.meter = &a.meter; a == c.ahead.Load() && a.isReady() {
			s.turnPage(s.background(), c, false)
			return nil
		}
	}
	return turn
}

// turnPage replies with a locked cursor's next page, or the number of its rows.
func (s *session) turnPage(ctx context.Context, c *cursor, countOnly bool) {
	more := false
	defer func() {
		if !more {
			unregister[cursor](c.handle)
			c.result.Close()
		}
	}()
	var spare []byte
	if a := c.ahead.Load(); a != nil {
		a.await(ctx)
		c.ahead.Store(nil)
		fault.Check(a.err)
		more, spare, s.reply.data = a.more, s.reply.data, a.page.data
	} else if countOnly {
		ctx, done := limit(ctx, c.timeLeft)
		defer done()
		count, err := c.result.Count(ctx)
		fault.Check(err)
		s.reply.tuple(2)
		s.reply.int(int64(count))
		s.reply.notes(c.result)
	} else {
		more = c.nextPage(ctx, &s.reply)
	}
	if more && s.reply.apart && c.standsAlone && !s.database.hasRoutines.Load() && s.database.db.Threads() > 1 {
		c.readAhead(s.background(), spare)
	}
}

// rest returns the way for background work to read the pages that are left of a result. The handle 0 has none.
func (s *session) rest(handle int32) func(ctx context.Context, read func(next func() *query.Page)) {
	if handle == 0 {
		return func(_ context.Context, read func(func() *query.Page)) { read(func() *query.Page { return nil }) }
	}
	c, inCallback := s.cursor(handle), s.taken != nil
	return func(ctx context.Context, read func(func() *query.Page)) {
		c.lock(ctx, inCallback, false)
		defer c.mu.Unlock()
		ctx, done := limit(ctx, c.timeLeft)
		defer done()
		read(func() *query.Page {
			fault.Check(ctx.Err())
			page, err := c.result.Next(ctx)
			fault.Check(err)
			return page
		})
	}
}
