package exec

import (
	"slices"
	"sync"

	"arcadedb/core"
	"arcadedb/core/column"
	"arcadedb/core/memory"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// sharedResult is the value of a subquery that reads no outer row. It runs once on each view, however many threads
// and operators ask, so that all of them see the same rows.
type sharedResult struct {
	mu    sync.Mutex
	epoch uint64
	view  *core.View
	value value.Value
}

func (f *frame) compileShared(e *plan.Expr) func() value.Value {
	found, _ := f.shared.LoadOrStore(e, &sharedResult{})
	result := found.(*sharedResult)
	var compute func(int) *column.Vector // built by the one that asks first
	return func() value.Value {
		result.mu.Lock()
		defer result.mu.Unlock()
		if result.epoch != f.epoch || result.view != f.view {
			if compute == nil {
				f.origin = 0 // which was the last node's to be built
				compute = f.compileScope(e)
			}
			result.value = compute(1).At(0)
			result.epoch, result.view = f.epoch, f.view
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
	if e.Counts {
		return f.newTally(e).eval
	}
	rows, result := e.Plan, e.Args[len(e.Args)-1]
	var list *expr
	listSlot := e.Slot // which holds the row's list until the Unwind puts its items there
	if e.Op == plan.Transform {
		list = f.compile(e.Args[0])
		items := &plan.Unwind{Item: plan.Item{Slot: e.Slot, Expr: plan.Ref(listSlot)}}
		rows = &plan.Filter{From: plan.From{Node: items}, Conditions: e.Args[1:2]}
	}
	outer, inner, each := f.carry(plan.Uses(e)), f.newInner(rows, plan.Uses(result), 0, 0), f.compile(result)
	var out, oneList column.Vector
	var held reservation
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
				if len(items) > 0 { // which doubles
					items = memory.Grow(items, m)[:len(items)]
				}
				for i := range m {
					items = append(items, each.at(i).OrNull())
					bytes += 48 + items[len(items)-1].Size()
				}
				if f.cover(&held, bytes, "a subquery's result"); e.Number > 0 && len(items) >= e.Number {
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

// compileFold compiles reduce(). It takes the same item of every row's list in one step.
func (f *frame) compileFold(e *plan.Expr) func(int) *column.Vector {
	initial, list, step, outer := f.compile(e.Args[0]), f.compile(e.Args[1]), f.compile(e.Args[2]), f.carry(plan.Uses(e))
	var out, items, carried column.Vector
	var results []value.Value
	var open []int32
	return func(n int) *column.Vector {
		initial.load(n)
		list.load(n)
		defer blame(e.At)
		results, open = resize(results, n), open[:0]
		for row := range results {
			if results[row] = initial.at(row); list.at(row).IsNull() {
				results[row] = value.Nil
			} else if len(functions.ListOf(list.at(row))) > 0 {
				open = append(open, int32(row))
			}
		}
		outer.save()
		for i := 0; len(open) > 0; i++ {
			f.checkInterrupt()
			items.Clear()
			carried.Clear()
			for _, row := range open {
				items.Append(list.at(int(row)).List()[i])
				carried.Append(results[row])
			}
			outer.take(open)
			f.vectors[e.Slot], f.vectors[e.Carried] = &items, &carried
			step.load(len(open))
			for j, row := range open {
				if results[row] = step.at(j); i%sizes.MaxNesting == 0 { // a step can wrap the value once more, without end
					CheckNesting(results[row], 0)
				}
			}
			open = slices.DeleteFunc(open, func(row int32) bool { return len(list.at(int(row)).List()) == i+1 })
		}
		outer.restore()
		out.Clear()
		for _, result := range results {
			out.Append(result)
		}
		return &out
	}
}

// CheckNesting raises an error for a value that, at a depth, goes deeper than the limit.
func CheckNesting(v value.Value, depth int) {
	value.CheckDepth(depth)
	for _, item := range v.List() {
		CheckNesting(item, depth+1)
	}
	for _, entry := range v.Map() {
		CheckNesting(entry.Value, depth+1)
	}
}

// rowTest is a condition on an input row and some candidates for it, such as the edges that a search might follow.
type rowTest struct {
	condition *expr
	at        int
	outer     carrier
	slots     []plan.Slot
	rows      []int32
}

// newRowTest returns nil for a nil condition. The candidates are in the given slots.
func (f *frame) newRowTest(condition *plan.Expr, slots ...plan.Slot) *rowTest {
	if condition == nil {
		return nil
	}
	f.compiling++ // its rows are not the input's, so they have no origin
	defer func() { f.compiling-- }()
	return &rowTest{condition: f.compile(condition), at: condition.At, outer: f.carry(plan.Uses(condition).Without(slots...)), slots: slots}
}

// save remembers the input rows that the frame holds.
func (t *rowTest) save() {
	if t != nil {
		t.outer.save()
	}
}

// passing returns the numbers of the candidates that pass for one input row.
func (t *rowTest) passing(row int, candidates ...*column.Vector) []int32 {
	t.rows = extended(t.rows[:0], candidates[0].Len(), int32(row))
	t.outer.take(t.rows)
	for i, slot := range t.slots {
		t.outer.f.vectors[slot] = candidates[i]
	}
	t.rows = trueRows(t.rows, truths(t.condition.eval(len(t.rows)), t.at))
	return t.rows
}
