package exec

import (
	"arcadedb/core/column"
	"arcadedb/core/memory"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// accumulator is one aggregate's running state for every group.
type accumulator interface {
	// resize makes room for n groups. A size of 0 forgets them all.
	resize(n int)
	// add takes values of which none is null, but in a countOf.
	add(g *groups, v *column.Vector)
	// merge takes the state of another accumulator of its kind, which saw later rows. Its group i is to[i] here.
	merge(other accumulator, to []int32)
	// results appends the values of the groups from lo up to hi.
	results(out *column.Vector, lo, hi int)
	// size estimates the bytes that its groups take, with the slack of arrays that double.
	size() int
}

// newAccumulator takes the second argument of a Paired aggregate if that is constant, and its values are then not pairs.
func newAccumulator(e *plan.Expr, second *expr) accumulator {
	switch a := e.Aggregate; {
	case a == functions.Min || a == functions.Max:
		return &extremes{greatest: a == functions.Max}
	case a == functions.First:
		return &firsts{}
	case e.Distinct:
		return &distinct{accumulator: newAccumulator(&plan.Expr{Aggregate: a}, second)}
	case a == functions.Count:
		return &valueCounts{}
	case a == functions.Sum || a == functions.Total:
		return &sums{asFloats: a == functions.Total}
	case a.OfSquares != nil:
		return &dispersions{aggregate: a}
	}
	return &lists{aggregate: e.Aggregate, second: second}
}

// extended returns s with n items, the new ones set to initial.
func extended[T any](s []T, n int, initial T) []T {
	from := min(len(s), n)
	s = memory.Grow(s[:from], n-from)
	for i := from; i < n; i++ {
		s[i] = initial
	}
	return s
}

// each calls fn with every row and its group.
func (g *groups) each(fn func(id int32, row int)) {
	row := 0
	for i, id := range g.ids {
		end := row + 1
		if g.ends != nil {
			end = int(g.ends[i])
		}
		for ; row < end; row++ {
			fn(id, row)
		}
	}
}

// marks holds flags for each group, such as whether it has had a value.
type marks struct {
	seen []uint8
	// The first leading groups all have the flag common. Usually that is all of them, and no row needs a look.
	common  uint8
	leading int
}

func (m *marks) resize(n int) { m.seen, m.leading = extended(m.seen, n, 0), min(m.leading, n) }

// mark sets a flag on the groups of a batch.
func (m *marks) mark(g *groups, flag uint8) {
	if flag != m.common {
		m.common, m.leading = flag, 0
	}
	if g.known >= 0 && m.leading >= g.known {
		for ; m.leading < len(m.seen); m.leading++ {
			m.seen[m.leading] |= flag
		}
	}
	if m.leading == len(m.seen) {
		return
	}
	for _, id := range g.ids {
		m.seen[id] |= flag
	}
	for m.leading < len(m.seen) && m.seen[m.leading]&flag != 0 {
		m.leading++
	}
}

// counts is a number for each group.
type counts struct{ of []int64 }

// add counts a batch's rows.
func (c *counts) add(g *groups) {
	of, start := c.of, int32(0)
	for i, end := range g.ends {
		of[g.ids[i]], start = of[g.ids[i]]+int64(end-start), end
	}
	if g.ends == nil {
		memory.Prefetch(of, g.ids)
		for _, id := range g.ids {
			of[id]++
		}
	}
}

func (c *counts) merge(other *counts, to []int32) {
	for i, count := range other.of {
		c.of[to[i]] += count
	}
}

// countOf is count(): a group's rows, which are counted once for all aggregates, less its nulls, which are rare.
type countOf struct {
	rows  *counts
	nulls counts
}

func (a *countOf) resize(n int) {
	if a.rows.of = extended(a.rows.of, n, 0); len(a.nulls.of) > 0 {
		a.nulls.of = extended(a.nulls.of, n, 0)
	}
}

func (a *countOf) size() int { return 12 * (len(a.rows.of) + len(a.nulls.of)) }

func (a *countOf) add(g *groups, v *column.Vector) {
	a.nulls.of = extended(a.nulls.of, len(a.rows.of), 0)
	run := 0
	for row, state := range v.States {
		if state == column.HasValue {
			continue
		}
		if g.ends == nil {
			run = row
		}
		for g.ends != nil && int(g.ends[run]) <= row {
			run++
		}
		a.nulls.of[g.ids[run]]++
	}
}

func (a *countOf) merge(other accumulator, to []int32) {
	if nulls := &other.(*countOf).nulls; len(nulls.of) > 0 {
		a.nulls.of = extended(a.nulls.of, len(a.rows.of), 0)
		a.nulls.merge(nulls, to)
	}
}

func (a *countOf) results(out *column.Vector, lo, hi int) {
	copy(out.Reset(value.Int, hi-lo), a.rows.of[lo:hi])
	for i := 0; len(a.nulls.of) > 0 && i < hi-lo; i++ {
		out.Words[i] -= a.nulls.of[lo+i]
	}
}

func appendEach(out *column.Vector, lo, hi int, at func(int) value.Value) {
	for id := lo; id < hi; id++ {
		out.Append(at(id))
	}
}

type firsts struct{ of []value.Value }

func (a *firsts) resize(n int) { a.of = extended(a.of, n, value.Nil) }

func (a *firsts) size() int { return 36 * len(a.of) }

func (a *firsts) add(g *groups, v *column.Vector) {
	g.each(func(id int32, row int) {
		if a.of[id].IsNull() {
			a.of[id] = v.At(row)
		}
	})
}

func (a *firsts) merge(other accumulator, to []int32) {
	for i, id := range to {
		if a.of[id].IsNull() {
			a.of[id] = other.(*firsts).of[i]
		}
	}
}

func (a *firsts) results(out *column.Vector, lo, hi int) {
	appendEach(out, lo, hi, func(id int) value.Value { return a.of[id] })
}

// valueCounts is count() of values that are not null.
type valueCounts struct{ counts }

func (a *valueCounts) resize(n int) { a.of = extended(a.of, n, 0) }

func (a *valueCounts) size() int { return 12 * len(a.of) }

func (a *valueCounts) add(g *groups, _ *column.Vector) { a.counts.add(g) }

func (a *valueCounts) merge(other accumulator, to []int32) {
	a.counts.merge(&other.(*valueCounts).counts, to)
}

func (a *valueCounts) results(out *column.Vector, lo, hi int) {
	copy(out.Reset(value.Int, hi-lo), a.of[lo:hi])
}

// distinct gives another accumulator each value once for each group.
type distinct struct {
	accumulator
	pairs          groupTable // of a group's number and a value
	numbers, fresh column.Vector
	rows           []int32
	groups         groups
}

func (a *distinct) resize(n int) {
	if a.accumulator.resize(n); n == 0 {
		a.pairs.reset(2, -1)
	}
}

func (a *distinct) size() int { return a.accumulator.size() + a.pairs.size() }

func (a *distinct) add(g *groups, v *column.Vector) {
	numbers := a.numbers.Reset(value.Int, v.Len())
	g.each(func(id int32, row int) { numbers[row] = int64(id) })
	next := int32(a.pairs.count)
	a.rows, a.groups = a.rows[:0], groups{ids: a.groups.ids[:0], known: -1}
	for row, pair := range a.pairs.assign([]*column.Vector{&a.numbers, v}, v.Len(), false).ids {
		if pair == next {
			next, a.rows, a.groups.ids = next+1, append(a.rows, int32(row)), append(a.groups.ids, int32(numbers[row]))
		}
	}
	if len(a.rows) > 0 {
		a.fresh.Take(v, a.rows)
		a.accumulator.add(&a.groups, &a.fresh)
	}
}

func (a *distinct) merge(other accumulator, to []int32) {
	var reader keyReader
	var g groups
	for pairs, lo := &other.(*distinct).pairs, 0; lo < pairs.count; lo += sizes.Batch {
		keys := reader.slice(pairs, lo, min(lo+sizes.Batch, pairs.count))
		g.ids = g.ids[:0]
		for _, number := range keys[0].Words {
			g.ids = append(g.ids, to[number])
		}
		a.add(&g, keys[1])
	}
}
