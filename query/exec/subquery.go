package exec

import (
	"sync"

	"arcadedb/core"
	"arcadedb/core/column"
	"arcadedb/core/value"
	"arcadedb/query/plan"
)

// sharedResult is the value of a subquery that reads no outer row. It runs once in an execution, however many threads
// and operators ask, so that all of them see the same rows.
type sharedResult struct {
	mu    sync.Mutex
	epoch uint64
	value value.Value
}

func (f *frame) compileShared(e *plan.Expr) func() value.Value {
	found, _ := f.shared.LoadOrStore(e, &sharedResult{})
	result := found.(*sharedResult)
	var compute func(int) *column.Vector // built by the one that asks first
	return func() value.Value {
		result.mu.Lock()
		defer result.mu.Unlock()
		if result.epoch != f.epoch {
			if compute == nil {
				compute = f.compileScope(e)
			}
			result.value = compute(1).At(0)
			result.epoch = f.epoch
		}
		return result.value
	}
}

// memo remembers a subquery's answers by the one or two records that it is asked about. After a few hops the same
// ones come again and again.
type memo struct {
	view    *core.View
	epoch   uint64
	answers map[memoKey]value.Value
}

type memoKey [2]int64

// applies reports whether a batch of outer rows can be looked up, and forgets the answers that no longer hold.
func (m *memo) applies(f *frame, outer []*column.Vector) bool {
	const mostAnswers = 1 << 16
	if len(outer) > len(memoKey{}) {
		return false
	}
	for _, v := range outer {
		if v.Kind != value.Record || len(v.States) > 0 {
			return false
		}
	}
	if m.view != f.view || m.epoch != f.epoch || len(m.answers) >= mostAnswers {
		*m = memo{f.view, f.epoch, map[memoKey]value.Value{}}
	}
	return true
}

// keep remembers an answer if it is small, as those of EXISTS and COUNT are.
func (m *memo) keep(key memoKey, answer value.Value) {
	if items := answer.List(); len(items) == 0 || len(items) == 1 && items[0].Kind().IsWord() {
		m.answers[key] = answer
	}
}

// compileScope compiles an expression that runs a plan of its own for each row, and lists a value for each row of that.
func (f *frame) compileScope(e *plan.Expr) func(int) *column.Vector {
	rows, result := e.Plan, e.Args[len(e.Args)-1]
	var list *expr
	listSlot := e.Slot // which holds the row's list until the Unwind puts its items there
	if e.Op == plan.Transform {
		list = f.compile(e.Args[0])
		items := &plan.Unwind{Item: plan.Item{Slot: e.Slot, Expr: plan.Ref(listSlot)}}
		rows = &plan.Filter{From: plan.From{Node: items}, Conditions: e.Args[1:2]}
	}
	outer, inner, each := f.carry(plan.Uses(e)), f.build(rows, plan.Uses(result)), f.compile(result)
	var out, oneList column.Vector
	var memory reservation
	var known memo
	repeatable := e.Op == plan.Subquery && len(outer.slots) > 0 && !e.Varies()
	return func(n int) *column.Vector {
		if list != nil {
			list.load(n)
		}
		outer.save()
		out.Clear()
		bytes, remembers := 0, repeatable && known.applies(f, outer.saved)
		for row := range n {
			var key memoKey
			if remembers {
				for i, v := range outer.saved {
					key[i] = v.Words[row]
				}
				if answer, found := known.answers[key]; found {
					out.Append(answer)
					continue
				}
			}
			if list != nil && list.at(row).IsNull() {
				out.Append(value.Nil)
				continue
			} else if list != nil {
				oneList.Fill(list.at(row), 1)
				f.vectors[listSlot] = &oneList
			}
			outer.take([]int32{int32(row)})
			var items []value.Value
			inner.open()
			for m := inner.next(); m > 0; m = inner.next() {
				each.load(m)
				for i := range m {
					items = append(items, each.at(i).OrNull())
					bytes += 48 + items[len(items)-1].Size()
				}
				if f.cover(&memory, bytes, "a subquery's result"); e.Number > 0 && len(items) >= e.Number {
					items = items[:e.Number]
					break
				}
			}
			if out.Append(value.OfList(items)); remembers {
				known.keep(key, value.OfList(items))
			}
		}
		outer.restore()
		return &out
	}
}
