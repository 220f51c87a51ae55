package pipeline

import (
	"sync/atomic"

	"arcadedb/core/memory"
)

// Memory is what one job has reserved from the budget. It is safe for concurrent use.
type Memory struct {
	Budget *memory.Budget
	held   atomic.Int64
}

// Reserve takes more bytes for the named work, or raises a MemoryLimit error. A negative number gives some back.
func (m *Memory) Reserve(bytes int, work string) {
	if bytes > 0 {
		m.Budget.Reserve(int64(bytes), work)
	} else {
		m.Budget.Release(int64(-bytes))
	}
	m.held.Add(int64(bytes))
}

// Release gives everything back.
func (m *Memory) Release() { m.Budget.Release(m.held.Swap(0)) }
