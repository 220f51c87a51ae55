package exec

import (
	"fmt"
	"sync"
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

// Warnings returns those that have come since it was last called.
func (p *Program) Warnings() (fresh []string) {
	fresh, p.run.unread = p.run.unread, nil
	return fresh
}
