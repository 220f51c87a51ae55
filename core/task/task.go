// Package task runs work on several goroutines and brings what they raise back to the caller.
package task

import (
	"sync"
	"sync/atomic"

	"arcadedb/core/fault"
)

// Group runs a bounded number of functions at once and keeps the first failure.
type Group struct {
	slots   chan struct{}
	running sync.WaitGroup
	failure atomic.Pointer[fault.Error]
}

// NewGroup returns a group that runs at most limit functions at a time.
func NewGroup(limit int) *Group { return &Group{slots: make(chan struct{}, max(limit, 1))} }

// Go starts fn once a slot is free. It raises the failure of an earlier function instead, if there is one.
func (g *Group) Go(fn func()) {
	if failure := g.failure.Load(); failure != nil {
		panic(failure)
	}
	g.slots <- struct{}{}
	g.running.Go(func() {
		defer func() { <-g.slots }()
		if err := fault.Try(fn); err != nil {
			g.failure.CompareAndSwap(nil, fault.From(err))
		}
	})
}

// Wait returns the first failure, once every function has ended.
func (g *Group) Wait() error {
	g.running.Wait()
	if failure := g.failure.Load(); failure != nil {
		return failure
	}
	return nil
}

// Each calls fn(worker, i) for each i below n on up to threads goroutines, the caller's among them.
// It raises the first failure, after all have stopped.
func Each(threads, n int, fn func(worker, i int)) {
	var next atomic.Int64
	var failure atomic.Pointer[fault.Error]
	work := func(worker int) {
		err := fault.Try(func() {
			for i := int(next.Add(1)) - 1; i < n && failure.Load() == nil; i = int(next.Add(1)) - 1 {
				fn(worker, i)
			}
		})
		if err != nil {
			failure.CompareAndSwap(nil, fault.From(err))
		}
	}
	var running sync.WaitGroup
	for worker := 1; worker < min(threads, n); worker++ {
		running.Go(func() { work(worker) })
	}
	work(0)
	running.Wait()
	if first := failure.Load(); first != nil {
		panic(first)
	}
}
