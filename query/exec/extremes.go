package exec

import (
	"math"

	"arcadedb/core/column"
	"arcadedb/core/memory"
	"arcadedb/core/value"
)

// extremes is min or max. While all values are of one word kind it keeps words, mapped so that the least is wanted.
type extremes struct {
	greatest bool
	kind     value.Kind
	words    []int64
	marks
	values []value.Value // in place of words, once kinds differ
}

func (a *extremes) resize(n int) {
	a.marks.resize(n)
	if a.words = extended(a.words, n, math.MaxInt64); n == 0 {
		a.kind, a.values = value.Absent, nil
	} else if a.values != nil {
		a.values = extended(a.values, n, value.Nil)
	}
}

func (a *extremes) size() int { return 13*len(a.words) + 36*len(a.values) }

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

// least returns the least key of some words.
func (o ordering) least(words []int64) int64 {
	// Floats without a sign order as their bits do, so one pass finds the answer unless it meets one with.
	var signs int64
	best, rest := words[0]^o.flip, words
	for ; len(rest) >= 4; rest = rest[4:] {
		signs |= rest[0] | rest[1] | rest[2] | rest[3]
		best = min(best, min(min(rest[0]^o.flip, rest[1]^o.flip), min(rest[2]^o.flip, rest[3]^o.flip)))
	}
	least := o.key(best ^ o.flip)
	if signs < 0 && o.floatMask != 0 {
		rest = words
	}
	for _, word := range rest {
		least = min(least, o.key(word))
	}
	return least
}

func (a *extremes) add(g *groups, v *column.Vector) {
	if a.kind == value.Absent {
		a.kind = v.Kind
	}
	if v.Kind == value.String {
		g.each(func(id int32, row int) { a.addText(id, v.Texts[row]) })
		return
	} else if a.values != nil || v.Kind != a.kind || !v.Kind.IsWord() {
		g.each(func(id int32, row int) { a.addValue(id, v.At(row)) })
		return
	}
	a.mark(g, 1)
	order, words, start := orderingOf(a.kind, a.greatest), a.words, int32(0)
	for i, end := range g.ends {
		words[g.ids[i]], start = min(words[g.ids[i]], order.least(v.Words[start:end])), end
	}
	if g.ends == nil {
		memory.Prefetch(words, g.ids)
		for i, id := range g.ids[:len(v.Words)] {
			words[id] = min(words[id], order.key(v.Words[i]))
		}
	}
}

// addText turns most texts away by their first bytes, with no look at the best one, which lies far off.
func (a *extremes) addText(id int32, text string) {
	start := int64(textWord(text)^1<<63) ^ -bit(a.greatest)
	if a.values != nil && a.seen[id] == sawText && start > a.words[id] {
		return
	}
	if a.addValue(id, value.OfString(text)); a.values[id].Kind() == value.String {
		a.words[id], a.seen[id] = int64(textWord(a.values[id].Text())^1<<63)^-bit(a.greatest), sawText
	}
}

// sawText marks a group whose word is the start of a text that it has had, beside its value.
const sawText = 2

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
