package exec

import (
	"fmt"
	"sync"

	"arcadedb/core/column"
	"arcadedb/core/fault"
)

// warnings is what an execution has to say of things that succeeded, but perhaps not as was meant.
type warnings struct {
	mu     sync.Mutex
	given  map[string]bool
	unread []string
}

// warn adds a warning, unless the execution has given it already, or very many.
func (w *warnings) warn(format string, args ...any) {
	const most = 32
	message := fmt.Sprintf(format, args...)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.given == nil {
		w.given = map[string]bool{}
	}
	if !w.given[message] && len(w.given) < most {
		w.given[message], w.unread = true, append(w.unread, message)
	}
}

// warn gives up a speculation, whose rows may not be ones that the statement asks about.
func (f *frame) warn(format string, args ...any) {
	if f.speculating {
		fault.Raise(fault.Query, "a speculation has met a warning")
	}
	f.run.warn(format, args...)
}

// speculate evaluates something for more rows than it must. It returns nil if that fails or would warn.
func (f *frame) speculate(eval func(n int) *column.Vector, n int) (v *column.Vector) {
	was := f.speculating
	f.speculating = true
	_ = fault.Try(func() { v = eval(n) }) // the caller then picks the rows, and meets the fault again if it is one of theirs
	f.speculating = was
	return v
}

// Warnings returns those that have come since it was last called.
func (p *Program) Warnings() (fresh []string) {
	fresh, p.run.unread = p.run.unread, nil
	return fresh
}
