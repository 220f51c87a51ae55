package exec

import (
	"arcadedb/core/column"
	"arcadedb/core/memory"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// lists keeps all values as they come, and sorts them by group for the aggregate's own definition.
type lists struct {
	aggregate *functions.Aggregate
	second    *expr // if not nil, the constant that each value is paired with
	values    column.Vector
	ids       []int32
	groups    int
	bytes     int
	// Once results are read, the rows of group i are order[ends[i]:ends[i+1]]. For ranks, those are places in keys.
	order, ends []int32
	keys        []int64
	ranks       ranks
	taken       column.Vector
}

func (a *lists) resize(n int) {
	if a.groups = n; n == 0 {
		a.values.Clear()
		a.ids, a.ends, a.bytes = a.ids[:0], a.ends[:0], 0
	}
}

// size includes the lists that results makes.
func (a *lists) size() int {
	if a.goesByRanks() {
		return 4*a.groups + 24*len(a.ids) + a.bytes
	}
	return 4*a.groups + 40*len(a.ids) + a.bytes
}

func (a *lists) goesByRanks() bool {
	return a.aggregate.OfRanks != nil && isPlainNumber(a.values.Kind)
}

func (a *lists) add(g *groups, v *column.Vector) {
	a.ids, a.bytes = memory.Grow(a.ids, v.Len()), a.bytes+v.Size(0, v.Len())
	ids, row := a.ids[len(a.ids)-v.Len():], 0
	for i, end := range g.ends {
		for ; row < int(end); row++ {
			ids[row] = g.ids[i]
		}
	}
	if g.ends == nil {
		copy(ids, g.ids)
	}
	a.values.AppendRange(v, 0, v.Len())
}

func (a *lists) merge(other accumulator, to []int32) {
	b := other.(*lists)
	for i, id := range b.ids {
		b.ids[i] = to[id]
	}
	a.add(&groups{ids: b.ids}, &b.values)
}

func (a *lists) sortByGroup() {
	a.ends = extended(a.ends, a.groups+1, 0)
	next, order := a.ends[1:], orderingOf(a.values.Kind, false)
	if a.goesByRanks() && a.groups == 1 {
		a.keys, next[0] = a.values.Words, int32(len(a.ids))
		for i, word := range a.keys {
			a.keys[i] = order.key(word)
		}
		return
	}
	for _, id := range a.ids {
		next[id]++
	}
	if place(0, next); a.goesByRanks() {
		a.keys = memory.Make[int64](len(a.ids))
		for row, id := range a.ids {
			a.keys[next[id]] = order.key(a.values.Words[row])
			next[id]++
		}
		return
	}
	a.order = memory.Grow(a.order[:0], len(a.ids))
	for row, id := range a.ids {
		a.order[next[id]] = int32(row)
		next[id]++
	}
}

func (a *lists) results(out *column.Vector, lo, hi int) {
	if len(a.ends) == 0 {
		a.sortByGroup()
	}
	var second value.Value
	if a.second != nil {
		second = a.second.constant()
	}
	appendEach(out, lo, hi, func(id int) value.Value {
		from, to := a.ends[id], a.ends[id+1]
		if from == to {
			return a.aggregate.Reduce([]value.Value{})
		}
		if a.goesByRanks() {
			a.ranks.reset(a.values.Kind, a.keys[from:to])
			return a.aggregate.OfRanks(&a.ranks, second)
		}
		a.taken.Take(&a.values, a.order[from:to])
		values := make([]value.Value, a.taken.Len())
		for i := range values {
			if values[i] = a.taken.At(i); a.second != nil {
				values[i] = functions.Pair.Call(nil, []value.Value{values[i], second})
			}
		}
		return a.aggregate.Reduce(values)
	})
}
