package exec

import (
	"fmt"
	"sync/atomic"
	"time"

	"arcadedb/query/plan"
)

// tally is what one step of a plan has done, on all threads. Its time includes that of the steps before it.
type tally struct{ rows, nanoseconds atomic.Int64 }

type profiled struct {
	operator
	*tally
}

func (r *run) profiled(n plan.Node, o operator) operator {
	if r.statement.Control != plan.Profile {
		return o
	}
	found, _ := r.tallies.LoadOrStore(n, &tally{})
	return profiled{o, found.(*tally)}
}

func (o profiled) next() int {
	began := time.Now()
	n := o.operator.next()
	o.rows.Add(int64(n))
	o.nanoseconds.Add(int64(time.Since(began)))
	return n
}

// Profile returns the plan with the rows and time of each step so far. The statement's control must be plan.Profile.
func (p *Program) Profile() string {
	return explain(p.run.statement, p.run.view.Catalog(), p.run.Literals, func(n plan.Node) string {
		found, ran := p.run.tallies.Load(n)
		if !ran {
			return ""
		}
		t := found.(*tally)
		return fmt.Sprintf("  [rows: %d, so far: %.3f ms]", t.rows.Swap(0), float64(t.nanoseconds.Swap(0))/1e6)
	})
}
