package main

import (
	"context"

	"arcadedb/core/fault"
	"arcadedb/core/progress"
)

// pageAhead is a result's next page, which is made while the caller decodes the one before.
type pageAhead struct {
	stop  context.CancelFunc
	done  chan struct{} // closed once the rest may be read
	meter progress.Meter
	page  encoder
	more  bool
	err   error
}

// readAhead starts on the next page, in a buffer that is free. The cursor must be locked. Nobody waits on a session for that
// page, so its statement must not be one that needs the caller.
func (c *cursor) readAhead(ctx context.Context, buffer []byte) {
	a := &pageAhead{done: make(chan struct{}), page: encoder{data: buffer[:0], apart: true}}
	ctx, a.stop = context.WithCancel(progress.WithMeter(ctx, &a.meter))
	c.ahead.Store(a)
	go func() {
		defer close(a.done)
		a.err = fault.Try(func() { a.more = c.nextPage(ctx, &a.page) })
	}()
}

func (a *pageAhead) isReady() bool {
	select {
	case <-a.done:
		return true
	default:
		return false
	}
}

// await returns once the page is made, or has been given up because ctx has ended.
func (a *pageAhead) await(ctx context.Context) {
	select {
	case <-a.done:
	case <-ctx.Done():
	}
	a.end()
}

func (a *pageAhead) end() {
	a.stop()
	<-a.done
}
