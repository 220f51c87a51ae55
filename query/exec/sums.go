package exec

import (
	"bytes"
	"math"

	"arcadedb/core/column"
	"arcadedb/core/memory"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// sums keeps a group's integers, floats and decimals apart, and adds them at the end.
type sums struct {
	asFloats bool
	ints     []int64 // empty, as floats is, until there is one to add
	floats   []float64
	marks
	others  map[int32]value.Value
	scratch []float64
}

const (
	sawInt = 1 << iota
	sawFloat
	sawOther
)

func (a *sums) resize(n int) {
	if a.marks.resize(n); n == 0 {
		a.ints, a.floats, a.others = a.ints[:0], a.floats[:0], nil
	}
	if len(a.ints) > 0 {
		a.needInts()
	}
	if len(a.floats) > 0 {
		a.needFloats()
	}
}

func (a *sums) needInts() { a.ints = extended(a.ints, len(a.seen), 0) }

func (a *sums) needFloats() { a.floats = extended(a.floats, len(a.seen), 0) }

func (a *sums) size() int { return 2*len(a.seen) + 12*(len(a.ints)+len(a.floats)) + 96*len(a.others) }

func (a *sums) add(g *groups, v *column.Vector) {
	switch {
	case v.Kind.IsFloat() || v.Kind == value.Int && a.asFloats:
		a.addFloats(g, asFloats(v, &a.scratch))
	case v.Kind == value.Int:
		a.addInts(g, v.Words)
	default:
		a.needInts()
		a.needFloats()
		if len(g.ends) != 1 || !a.addNumbers(g.ids[0], v.Values) {
			g.each(func(id int32, row int) { a.addValue(id, v.At(row)) })
		}
	}
}

// addNumbers takes a mix of small integers and floats for one group. It has no branch on their kinds, which is
// often a toss of a coin. For any other values it does nothing and reports false.
func (a *sums) addNumbers(id int32, values []value.Value) bool {
	const large = 1 << 40 // so that a batch of them cannot overflow
	var whole, ints, floats, sizes int64
	var fraction float64
	for _, v := range values {
		isInt, isFloat := bit(v.Kind() == value.Int), bit(v.Kind() == value.Float)
		whole, fraction = whole+v.Word()&-isInt, fraction+math.Float64frombits(uint64(v.Word()&-isFloat))
		ints, floats, sizes = ints+isInt, floats+isFloat, sizes|(v.Word()^v.Word()>>63)&-isInt
	}
	if len(values) == 0 || len(values) > 1<<20 || int(ints+floats) < len(values) || sizes >= large {
		return false
	}
	if ints > 0 {
		a.addValue(id, value.OfInt(whole))
	}
	if floats > 0 {
		a.addValue(id, value.OfFloat(fraction))
	}
	return true
}

func (a *sums) addFloats(g *groups, values []float64) {
	a.mark(g, sawFloat)
	a.needFloats()
	floats, start := a.floats, int32(0)
	if g.ends == nil {
		memory.Prefetch(floats, g.ids)
		for i, id := range g.ids[:len(values)] {
			floats[id] += values[i]
		}
		return
	}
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
	a.mark(g, sawInt)
	a.needInts()
	var wrapped int64 // negative once any addition has
	if g.ends == nil {
		memory.Prefetch(a.ints, g.ids)
		wrapped = addToEach(a.ints, g.ids, values)
	}
	start := int32(0)
	for i, end := range g.ends {
		wrapped, start = wrapped|addAll(&a.ints[g.ids[i]], values[start:end]), end
	}
	if wrapped < 0 {
		functions.Overflow()
	}
}

func addToEach(sums []int64, ids []int32, values []int64) (wrapped int64) {
	for i, id := range ids[:len(values)] {
		sum, x := sums[id], values[i]
		sums[id], wrapped = sum+x, wrapped|(sum^(sum+x))&(x^(sum+x))
	}
	return wrapped
}

func addAll(to *int64, values []int64) (wrapped int64) {
	sum := *to
	for _, x := range values {
		sum, wrapped = sum+x, wrapped|(sum^(sum+x))&(x^(sum+x))
	}
	*to = sum
	return wrapped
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
	case sawFloat:
		return value.OfFloat(a.floats[id])
	case sawInt | sawFloat:
		return value.OfFloat(a.floats[id] + float64(a.ints[id]))
	case sawOther, sawOther | sawInt:
		return functions.Add(a.others[int32(id)], value.OfInt(a.ints[id]))
	}
	return functions.Add(a.others[int32(id)], value.OfFloat(a.floats[id]+float64(a.ints[id])))
}

func (a *sums) merge(other accumulator, to []int32) {
	b := other.(*sums)
	if g := (groups{ids: to, known: -1}); len(to) > 0 && b.allAre(sawInt, 0, len(to)) {
		a.addInts(&g, b.ints)
		return
	} else if len(to) > 0 && b.allAre(sawFloat, 0, len(to)) {
		a.addFloats(&g, b.floats)
		return
	}
	a.needInts()
	a.needFloats()
	for i, id := range to {
		if v := b.at(i); !v.IsNull() {
			a.addValue(id, v)
		}
	}
}

func (a *sums) allAre(flags uint8, lo, hi int) bool {
	return bytes.Count(a.seen[lo:hi], []byte{flags}) == hi-lo
}

func (a *sums) results(out *column.Vector, lo, hi int) {
	switch {
	case a.allAre(sawInt, lo, hi):
		copy(out.Reset(value.Int, hi-lo), a.ints[lo:hi])
	case a.allAre(sawFloat, lo, hi):
		out.Reset(value.Float, hi-lo)
		copy(out.Floats(), a.floats[lo:hi])
	default:
		appendEach(out, lo, hi, a.at)
	}
}
