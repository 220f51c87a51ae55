package source

import (
	"context"
	"errors"
	"io"
	"os"
	"syscall"
	"time"

	"arcadedb/core/fault"
)

// pipe is a named pipe whose reads an interrupt can end.
type pipe struct {
	*os.File
	ctx context.Context
	// hopeUntil is how long to wait for a writer. Until one has come, the pipe reads as if it had ended.
	hopeUntil time.Time
}

func openPipe(ctx context.Context, path string) io.ReadCloser {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		fault.Raise(fault.Import, "%v", err)
	}
	return &pipe{File: file, ctx: ctx, hopeUntil: time.Now().Add(stallTime)}
}

func (p *pipe) Read(buffer []byte) (int, error) {
	const pause = 20 * time.Millisecond
	for p.ctx.Err() == nil {
		_ = p.SetReadDeadline(time.Now().Add(pause)) // a system without deadlines only interrupts later
		n, err := p.File.Read(buffer)
		switch {
		case errors.Is(err, os.ErrDeadlineExceeded):
		case n > 0 || p.hopeUntil.IsZero() || !errors.Is(err, io.EOF):
			p.hopeUntil = time.Time{}
			return n, err
		case time.Now().After(p.hopeUntil):
			return 0, fault.New(fault.Import, "nothing was written to the pipe %s for %v", p.Name(), stallTime)
		default:
			time.Sleep(pause)
		}
	}
	return 0, fault.From(p.ctx.Err())
}
