package exec

import (
	"encoding/binary"
	"math"
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// accumulator is one aggregate's running state for every group.
type accumulator interface {
	// resize makes room for n groups. A size of 0 forgets them all.
	resize(n int)
	// add takes values of which none is null. For count(*), v is nil.
	add(g *groups, v *column.Vector)
	// merge takes the state of another accumulator of its kind, which saw later rows. Its group i is to[i] here.
	merge(other accumulator, to []int32)
	// results appends the values of the groups from lo up to hi.
	results(out *column.Vector, lo, hi int)
	// size estimates the bytes that it holds.
	size() int
}

func newAccumulator(e *plan.Expr) accumulator {
	switch a := e.Aggregate; {
	case a == functions.Min || a == functions.Max:
		return &extremes{greatest: a == functions.Max}
	case a == functions.First:
		return &firsts{}
	case e.Distinct:
		return &lists{aggregate: a, distinct: true}
	case a == functions.Count:
		return &counts{}
	case a == functions.Sum || a == functions.Total:
		return &sums{asFloats: a == functions.Total}
	}
	return &lists{aggregate: e.Aggregate}
}

// extended returns s with n items, the new ones set to initial.
func extended[T any](s []T, n int, initial T) []T {
	from := min(len(s), n)
	if n > cap(s) {
		s = slices.Grow(s, max(n, 2*cap(s))-len(s))
	}
	s = s[:n]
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

func (g *groups) mark(seen []uint8, flag uint8) {
	for _, id := range g.ids {
		seen[id] |= flag
	}
}

type counts struct{ of []int64 }

func (a *counts) resize(n int) { a.of = extended(a.of, n, 0) }

func (a *counts) size() int { return 8 * cap(a.of) }

func (a *counts) add(g *groups, _ *column.Vector) {
	of, start := a.of, int32(0)
	for i, end := range g.ends {
		of[g.ids[i]], start = of[g.ids[i]]+int64(end-start), end
	}
	if g.ends == nil {
		for _, id := range g.ids {
			of[id]++
		}
	}
}

func (a *counts) merge(other accumulator, to []int32) {
	for i, count := range other.(*counts).of {
		a.of[to[i]] += count
	}
}

func (a *counts) results(out *column.Vector, lo, hi int) {
	copy(out.Reset(value.Int, hi-lo), a.of[lo:hi])
}

// sums keeps a group's integers, floats and decimals apart, and adds them at the end.
type sums struct {
	asFloats bool
	ints     []int64
	floats   []float64
	seen     []uint8
	others   map[int32]value.Value
	scratch  []float64
}

const (
	sawInt = 1 << iota
	sawFloat
	sawOther
)

func (a *sums) resize(n int) {
	if a.ints, a.floats, a.seen = extended(a.ints, n, 0), extended(a.floats, n, 0), extended(a.seen, n, 0); n == 0 {
		a.others = nil
	}
}

func (a *sums) size() int { return 17*cap(a.ints) + 96*len(a.others) }

func (a *sums) add(g *groups, v *column.Vector) {
	switch {
	case v.Kind.IsFloat() || v.Kind == value.Int && a.asFloats:
		a.addFloats(g, asFloats(v, &a.scratch))
	case v.Kind == value.Int:
		a.addInts(g, v.Words)
	default:
		g.each(func(id int32, row int) { a.addValue(id, v.At(row)) })
	}
}

func (a *sums) addFloats(g *groups, values []float64) {
	floats, seen, start := a.floats, a.seen, int32(0)
	if g.ends == nil {
		for i, id := range g.ids[:len(values)] {
			floats[id] += values[i]
			seen[id] |= sawFloat
		}
		return
	}
	g.mark(seen, sawFloat)
	for i, end := range g.ends {
		var s0, s1, s2, s3 float64 // four chains, since each addition waits for the last
		run := values[start:end]
		for ; len(run) >= 4; run = run[4:] {
			s0, s1, s2, s3 = s0+run[0], s1+run[1], s2+run[2], s3+run[3]
		}
		for _, x := range run {
			s0 += x
		}
		floats[g.ids[i]], start = floats[g.ids[i]]+(s0+s1)+(s2+s3), end
	}
}

func (a *sums) addInts(g *groups, values []int64) {
	var wrapped int64 // negative once any addition has
	add := func(sum, x int64) int64 {
		next := sum + x
		wrapped |= (sum ^ next) & (x ^ next)
		return next
	}
	g.mark(a.seen, sawInt)
	ints, start := a.ints, int32(0)
	for i, end := range g.ends {
		sum := ints[g.ids[i]]
		for _, x := range values[start:end] {
			sum = add(sum, x)
		}
		ints[g.ids[i]], start = sum, end
	}
	for i := 0; g.ends == nil && i < len(values); i++ {
		ints[g.ids[i]] = add(ints[g.ids[i]], values[i])
	}
	if wrapped < 0 {
		functions.Overflow()
	}
}

func (a *sums) addValue(id int32, v value.Value) {
	switch {
	case v.Kind().IsFloat() || v.Kind() == value.Int && a.asFloats:
		a.floats[id], a.seen[id] = a.floats[id]+v.Float(), a.seen[id]|sawFloat
	case v.Kind() == value.Int:
		a.ints[id], a.seen[id] = functions.IntArithmetic('+', a.ints[id], v.Word()), a.seen[id]|sawInt
	default:
		if a.others == nil {
			a.others = map[int32]value.Value{}
		}
		if a.seen[id]&sawOther == 0 {
			a.others[id] = value.OfInt(0)
		}
		a.others[id], a.seen[id] = functions.Add(a.others[id], v), a.seen[id]|sawOther
	}
}

func (a *sums) at(id int) value.Value {
	switch a.seen[id] {
	case 0:
		return value.Nil
	case sawInt:
		return value.OfInt(a.ints[id])
	case sawFloat, sawInt | sawFloat:
		return value.OfFloat(a.floats[id] + float64(a.ints[id]))
	case sawOther, sawOther | sawInt:
		return functions.Add(a.others[int32(id)], value.OfInt(a.ints[id]))
	}
	return functions.Add(a.others[int32(id)], value.OfFloat(a.floats[id]+float64(a.ints[id])))
}

func (a *sums) merge(other accumulator, to []int32) {
	for i, id := range to {
		if v := other.(*sums).at(i); !v.IsNull() {
			a.addValue(id, v)
		}
	}
}

func (a *sums) results(out *column.Vector, lo, hi int) { appendEach(out, lo, hi, a.at) }

func appendEach(out *column.Vector, lo, hi int, at func(int) value.Value) {
	for id := lo; id < hi; id++ {
		out.Append(at(id))
	}
}

// extremes is min or max. While all values are of one word kind it keeps words, mapped so that the least is wanted.
type extremes struct {
	greatest bool
	kind     value.Kind
	words    []int64
	seen     []uint8
	values   []value.Value // in place of words, once kinds differ
}

func (a *extremes) resize(n int) {
	if a.words, a.seen = extended(a.words, n, math.MaxInt64), extended(a.seen, n, 0); n == 0 {
		a.kind, a.values = value.Absent, nil
	} else if a.values != nil {
		a.values = extended(a.values, n, value.Nil)
	}
}

func (a *extremes) size() int { return 9*cap(a.words) + 24*cap(a.values) }

// ordering maps the words of a kind to integers in the wanted order, and back.
type ordering struct{ floatMask, shift, flip int64 }

func orderingOf(kind value.Kind, descending bool) ordering {
	// As integers, NaNs with their sign set come below -Inf. The shift wraps them round to the top, with the others.
	const negativeNaNs = 1<<52 - 1
	isFloat := bit(kind.IsFloat())
	return ordering{floatMask: isFloat * math.MaxInt64, shift: isFloat * negativeNaNs, flip: -bit(descending)}
}

func (o ordering) key(word int64) int64 { return ((word ^ word>>63&o.floatMask) - o.shift) ^ o.flip }

func (o ordering) word(key int64) int64 {
	return ordering{floatMask: o.floatMask}.key((key ^ o.flip) + o.shift)
}

func (a *extremes) add(g *groups, v *column.Vector) {
	if a.kind == value.Absent {
		a.kind = v.Kind
	}
	if a.values != nil || v.Kind != a.kind || !v.Kind.IsWord() {
		g.each(func(id int32, row int) { a.addValue(id, v.At(row)) })
		return
	}
	g.mark(a.seen, 1)
	order, words, start := orderingOf(a.kind, a.greatest), a.words, int32(0)
	for i, end := range g.ends {
		least := words[g.ids[i]]
		for _, word := range v.Words[start:end] {
			least = min(least, order.key(word))
		}
		words[g.ids[i]], start = least, end
	}
	if g.ends == nil {
		for i, id := range g.ids[:len(v.Words)] {
			words[id] = min(words[id], order.key(v.Words[i]))
		}
	}
}

func (a *extremes) addValue(id int32, v value.Value) {
	if a.values == nil && v.Kind() == a.kind && a.kind.IsWord() {
		a.words[id], a.seen[id] = min(a.words[id], orderingOf(a.kind, a.greatest).key(v.Word())), 1
		return
	}
	if a.values == nil {
		values := make([]value.Value, len(a.words))
		for i := range values {
			values[i] = a.at(i)
		}
		a.values = values
	}
	if best := a.values[id]; best.IsNull() || (value.Order(v, best) > 0) == a.greatest && !value.Equal(v, best) {
		a.values[id] = v
	}
}

func (a *extremes) at(id int) value.Value {
	if a.values != nil {
		return a.values[id]
	} else if a.seen[id] == 0 {
		return value.Nil
	}
	return value.OfWord(a.kind, orderingOf(a.kind, a.greatest).word(a.words[id]))
}

func (a *extremes) merge(other accumulator, to []int32) {
	for i, id := range to {
		if v := other.(*extremes).at(i); !v.IsNull() {
			a.addValue(id, v)
		}
	}
}

func (a *extremes) results(out *column.Vector, lo, hi int) { appendEach(out, lo, hi, a.at) }

type firsts struct{ of []value.Value }

func (a *firsts) resize(n int) { a.of = extended(a.of, n, value.Nil) }

func (a *firsts) size() int { return 24 * cap(a.of) }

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

// lists keeps each group's values, for the aggregate's own definition.
type lists struct {
	aggregate *functions.Aggregate
	distinct  bool
	of        [][]value.Value
	seen      map[string]struct{} // a group's number and a value's key
	key       []byte
	bytes     int
}

func (a *lists) resize(n int) {
	if a.of = extended(a.of, n, nil); n == 0 {
		a.seen, a.bytes = map[string]struct{}{}, 0
	}
}

func (a *lists) size() int { return 24*cap(a.of) + a.bytes }

func (a *lists) add(g *groups, v *column.Vector) {
	g.each(func(id int32, row int) { a.addValue(id, v.At(row)) })
}

func (a *lists) addValue(id int32, v value.Value) {
	if a.distinct {
		a.key = value.AppendKey(binary.LittleEndian.AppendUint32(a.key[:0], uint32(id)), v)
		if _, known := a.seen[string(a.key)]; known {
			return
		}
		a.seen[string(a.key)], a.bytes = struct{}{}, a.bytes+48+len(a.key)
	}
	a.of[id], a.bytes = append(a.of[id], v), a.bytes+40+v.Size()
}

func (a *lists) merge(other accumulator, to []int32) {
	for i, values := range other.(*lists).of {
		for _, v := range values {
			a.addValue(to[i], v)
		}
	}
}

func (a *lists) results(out *column.Vector, lo, hi int) {
	appendEach(out, lo, hi, func(id int) value.Value { return a.aggregate.Reduce(a.of[id]) })
}
