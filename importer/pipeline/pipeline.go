// Package pipeline works on the pieces of a stream in parallel, and delivers them in order.
//
// Invariants:
//  1. Pieces are delivered one at a time, in the order they were taken.
//  2. The failure that Run raises is the earliest piece's, so it is the same at any thread count.
package pipeline

import (
	"context"
	"sync"

	"arcadedb/core/fault"
	"arcadedb/core/task"
)

// Worker handles one piece at a time, from start to end. So it can reuse its buffers, and they stay in one core's cache.
type Worker interface {
	// Take fetches the next piece, and reports false at the end of the stream. Calls do not overlap.
	Take() bool
	// Work runs beside any call of the other workers.
	Work()
	// Deliver runs when every earlier piece has been delivered.
	Deliver()
}

type stream struct {
	taking sync.Mutex
	taken  int
	ended  bool

	turn      sync.Cond
	delivered int
	failure   error
}

// Run hires a worker for each thread, and returns when the stream has ended and all have stopped.
func Run(ctx context.Context, threads int, hire func() Worker) {
	s := &stream{turn: sync.Cond{L: &sync.Mutex{}}}
	task.Each(threads, max(threads, 1), func(_, _ int) {
		for worker, more := hire(), true; more; {
			more = s.step(ctx, worker)
		}
	})
	fault.Check(s.failure)
}

func (s *stream) step(ctx context.Context, worker Worker) bool {
	number, found, err := s.take(ctx, worker)
	if found {
		err = fault.Try(worker.Work)
	} else if err == nil {
		return false
	}
	s.turn.L.Lock()
	defer s.turn.L.Unlock()
	for s.delivered < number && s.failure == nil {
		s.turn.Wait()
	}
	if s.failure == nil {
		if s.failure = err; err == nil {
			s.failure = fault.Try(worker.Deliver)
		}
		s.delivered++
		s.turn.Broadcast()
	}
	return s.failure == nil
}

func (s *stream) take(ctx context.Context, worker Worker) (number int, found bool, err error) {
	s.taking.Lock()
	defer s.taking.Unlock()
	if s.ended {
		return 0, false, nil
	}
	if err = ctx.Err(); err == nil {
		err = fault.Try(func() { found = worker.Take() })
	}
	s.taken, s.ended = s.taken+1, !found
	return s.taken - 1, found, err
}
