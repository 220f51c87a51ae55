// Package progress lets long work say how far it is, to a caller that asks now and then.
package progress

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
)

// Stage is a countable part of some work. Any goroutine may advance it, and a nil one ignores all calls.
type Stage struct {
	label, unit string
	done, total atomic.Int64
	unbounded   atomic.Bool
	ended       atomic.Bool
}

// Unknown stands for a total that cannot be told in advance.
const Unknown = -1

// Begin shows a new stage to the context's meter, if it has one.
func Begin(ctx context.Context, label, unit string, total int64) *Stage {
	s := &Stage{label: label, unit: unit}
	s.Extend(total)
	s.Show(ctx)
	return s
}

// Show is for a stage that goes on under another context than it began with.
func (s *Stage) Show(ctx context.Context) {
	if s == nil {
		return
	}
	if m, _ := ctx.Value(meterKey{}).(*Meter); m != nil {
		m.add(s)
	}
}

// Extend adds to the total, or makes it Unknown.
func (s *Stage) Extend(more int64) {
	if s != nil && more == Unknown {
		s.unbounded.Store(true)
	} else if s != nil {
		s.total.Add(more)
	}
}

// Shorten takes from the total.
func (s *Stage) Shorten(less int64) {
	if s != nil {
		s.total.Add(-less)
	}
}

// Advance counts work as done. A negative amount is work that must be done again.
func (s *Stage) Advance(amount int64) {
	if s != nil {
		s.done.Add(amount)
	}
}

// End is needed only where a stage may stop short of its total.
func (s *Stage) End() {
	if s != nil {
		s.ended.Store(true)
	}
}

// Running reports whether the stage has work left.
func (s *Stage) Running() bool {
	return s != nil && !s.ended.Load() && (s.unbounded.Load() || s.done.Load() < s.total.Load())
}

// Reading is the state of a stage. The zero value says that nothing countable is going on.
type Reading struct {
	Label, Unit string
	Done, Total int64
}

func (s *Stage) read() Reading {
	r := Reading{s.label, s.unit, s.done.Load(), s.total.Load()}
	if s.unbounded.Load() {
		r.Total = Unknown
	} else {
		r.Done = min(r.Done, r.Total)
	}
	return r
}

// Meter collects the stages of one piece of work.
type Meter struct {
	mu     sync.Mutex
	stages []*Stage // the first, and those since that may be running
}

type meterKey struct{}

// WithMeter returns a context whose work reports to a meter.
func WithMeter(ctx context.Context, m *Meter) context.Context {
	return context.WithValue(ctx, meterKey{}, m)
}

func (m *Meter) add(s *Stage) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !slices.Contains(m.stages, s) {
		first := min(len(m.stages), 1)
		later := slices.DeleteFunc(m.stages[first:], func(old *Stage) bool { return !old.Running() })
		m.stages = append(m.stages[:first+len(later)], s)
	}
}

// Current reads the oldest stage that is running. Newer ones are steps of it, such as the indexing of a batch.
func (m *Meter) Current() Reading {
	m.mu.Lock()
	defer m.mu.Unlock()
	if at := slices.IndexFunc(m.stages, (*Stage).Running); at >= 0 {
		return m.stages[at].read()
	}
	return Reading{}
}

// First reads the stage that the work began with.
func (m *Meter) First() Reading {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.stages) == 0 {
		return Reading{}
	}
	return m.stages[0].read()
}
