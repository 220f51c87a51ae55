package query

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/exec"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// flow is one run of a statement's steps. It raises its errors. The result holds the rows of the last step so far.
type flow struct {
	ctx     context.Context
	session *Session
	result  *Result
	inputs  *exec.Inputs
	// tally is nil unless the steps begin and end transactions. Then each is a statement of its own, and else all are one.
	tally *tally
	// wrapped counts, inside a loop, the lists and maps that each variable has been given.
	wrapped map[string]int
}

// exit is why a block has ended early.
type exit uint8

const (
	reachedEnd exit = iota
	broke
	returned
)

// asStatement runs fn as one statement, in the session's transaction.
func (f flow) asStatement(fn func()) (err error) {
	defer fault.Catch(&err)
	tx, own := f.session.transaction(f.ctx, f.result.statement.prepared)
	f.inputs.Tx = tx
	return finish(tx, own, tx.Run(f.ctx, func() {
		if f.result.statement.writes {
			if f.session.nesting != nil { // also where it would find nothing to write
				tx.CheckWritable()
			}
			defer f.result.count(tx, tx.Counters())
		}
		fn()
	}))
}

// block runs steps in turn. last says that nothing follows them.
func (f flow) block(steps []*step, last bool) exit {
	for i, s := range steps {
		if how := f.step(s, last && i == len(steps)-1); how != reachedEnd {
			return how
		}
	}
	return reachedEnd
}

func (f flow) step(s *step, last bool) exit {
	switch s.Control {
	case plan.Begin, plan.Commit, plan.Rollback:
		fault.Check(f.session.control(s.Control, f.tally))
		if f.result.Close(); last && s.Root != nil {
			f.start(s, last)
		}
	case plan.If:
		if isTrue(f.value(s)) {
			return f.block(s.body, last)
		}
		return f.block(s.otherwise, last)
	case plan.While:
		return f.loop(s, func() bool { return isTrue(f.value(s)) })
	case plan.ForEach:
		return f.forEach(s)
	case plan.Leave:
		return broke
	case plan.Retry:
		return f.retry(s, last)
	case plan.SetGlobal:
		v := f.value(s)
		exec.CheckNesting(v, 0)
		f.session.engine.setGlobal(s.Assign, v)
		f.inputs.Globals = *f.session.engine.globals.Load()
	case plan.Return:
		f.start(s, true)
		f.result.returned = true
		return returned
	default:
		if s.Assign != "" {
			f.assign(s, f.shallow(s.Assign, f.value(s)))
		} else {
			f.start(s, last)
		}
	}
	return reachedEnd
}

func isTrue(condition value.Value) bool {
	functions.Truth(condition)
	return condition.IsTrue()
}

// shallow stops a loop that wraps a variable once more each time round. It looks seldom, since that reads the whole value.
func (f flow) shallow(variable string, v value.Value) value.Value {
	if f.wrapped != nil && (v.Kind() == value.List || v.Kind() == value.Map) {
		if f.wrapped[variable]++; f.wrapped[variable]%sizes.MaxNesting == 0 {
			exec.CheckNesting(v, 0)
		}
	}
	return v
}

func (f flow) assign(s *step, v value.Value) {
	named := slices.Clone(f.inputs.Named)
	if s.Twin {
		named, v = value.Put(named, plan.TwinPrefix+s.Assign, v.List()[1]), v.List()[0]
	}
	f.inputs.Named = value.Put(named, s.Assign, v)
}

// start makes a step's rows the result's. Unless they are the last, and only read, it computes them now.
func (f flow) start(s *step, last bool) {
	if f.tally == nil {
		f.startNow(s, last)
	} else {
		fault.Check(f.asStatement(func() { f.startNow(s, last) }))
	}
}

func (f flow) startNow(s *step, last bool) {
	r := f.result
	// Whatever can fail after a write must do so before the commit.
	switch r.start(s, f.inputs); {
	case s.Timeout > 0:
		r.drainWithin(f.ctx, s)
	case !last || r.statement.writes || s.Calls && isCommand(s.Root) || r.run.program.CallsProcedure() || s.Control == plan.Profile:
		r.drain(f.ctx)
	}
	if s.Control == plan.Profile {
		if r.profile = r.run.program.Profile(); s.ShowsProfile {
			r.start(describing(r.profile), f.inputs)
		}
	}
}

func isCommand(n plan.Node) bool {
	_, is := n.(*plan.Command)
	return is
}

func (f flow) value(s *step) value.Value {
	f.start(s, false)
	defer f.result.Close()
	return f.result.assigned()
}

func (f flow) loop(s *step, again func() bool) exit {
	if f.wrapped == nil {
		f.wrapped = map[string]int{}
	}
	how := reachedEnd
	for how == reachedEnd && again() {
		fault.Check(f.ctx.Err())
		how = f.block(s.body, false)
	}
	if how == returned {
		return how
	}
	f.result.Close()
	return reachedEnd
}

func (f flow) forEach(s *step) exit {
	all, variables := f.value(s), value.OfMap(f.inputs.Named)
	items, before := itemsOf(all), variables.Get(s.Assign).OrNull()
	if s.Twin {
		own, twins := itemsOf(items[0]), itemsOf(items[1])
		if items[0].Kind() == value.Record {
			twins = items[1:]
		}
		items, before = make([]value.Value, len(own)), value.OfList([]value.Value{before, variables.Get(plan.TwinPrefix + s.Assign).OrNull()})
		for i := range items {
			items[i] = value.OfList([]value.Value{own[i], twins[i]})
		}
	}
	defer f.assign(s, before)
	return f.loop(s, func() bool {
		if len(items) == 0 {
			return false
		}
		f.assign(s, items[0])
		items = items[1:]
		return true
	})
}

// itemsOf returns what FOREACH goes through: of a map, its values.
func itemsOf(all value.Value) (items []value.Value) {
	if all.Kind() != value.Map {
		return functions.Items(all)
	}
	for _, entry := range all.Map() {
		items = append(items, entry.Value)
	}
	return items
}

// retry runs a transaction until it does not lose to another.
func (f flow) retry(s *step, last bool) (how exit) {
	attempts, variables, depth, before := functions.IntOf(f.value(s)), f.inputs.Named, f.session.Depth(), *f.tally
	counters, commit := f.result.counters, len(s.body)-1
	for attempt := int64(1); ; attempt++ {
		committing := false
		err := fault.Try(func() {
			if how = f.block(s.body[:commit], false); how == reachedEnd {
				committing = true
				f.step(s.body[commit], last)
			}
		})
		// A key that is found taken only at the commit was taken meanwhile, and another run will see that.
		if !errors.Is(err, fault.Conflict) && (!committing || !errors.Is(err, fault.DuplicateKey)) {
			fault.Check(err)
			return how
		}
		for f.result.Close(); f.session.Depth() > depth; {
			f.session.Rollback()
		}
		if f.inputs.Named, *f.tally, f.result.counters = variables, before, counters; attempt >= attempts {
			if how = f.block(s.otherwise, false); !s.GoesOn && how != returned {
				panic(err)
			}
			return how
		}
		fault.Check(f.ctx.Err())
		time.Sleep(rand.N(min(time.Duration(attempt)*100*time.Microsecond, 20*time.Millisecond)))
	}
}

// tally is the counters of a script, from which a rollback takes what it undoes.
type tally struct {
	counters *core.Counters
	atBegin  []core.Counters
}

// control begins or ends a transaction of a script.
func (s *Session) control(action plan.Control, t *tally) error {
	if action == plan.Begin {
		s.Begin()
		t.atBegin = append(t.atBegin, *t.counters)
		return nil
	}
	var before core.Counters
	if last := len(t.atBegin) - 1; last >= 0 {
		before, t.atBegin = t.atBegin[last], t.atBegin[:last]
	}
	if action == plan.Commit {
		return s.Commit()
	} else if s.Depth() > 0 {
		s.Rollback()
		*t.counters = before
	}
	return nil
}
