package exec

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/plan"
)

// sorter orders its input. Under a limit it keeps only the best rows so far, and lets in only those that beat them.
type sorter struct {
	f           *frame
	input       operator
	node        *plan.Sort
	exprs       []*expr
	skip, count *expr

	rows      buffer
	keys      []column.Vector
	keyBytes  int
	order     []int32
	threshold value.Value // the first key of the worst row that is kept, once there are enough
	bounded   bool
	done      bool
	at        int
	incoming  carrier
	kept      []int32
	out       []column.Vector
	scratch   column.Vector
	memory    reservation
	spilled   merger
}

func (f *frame) newSort(n *plan.Sort, input operator, wanted plan.Slots) operator {
	o := &sorter{f: f, input: input, node: n, rows: newBuffer(wanted), incoming: f.carry(plan.NeedsOfInput(n, wanted))}
	o.keys, o.out = make([]column.Vector, len(n.Keys)), make([]column.Vector, len(wanted))
	for _, key := range n.Keys {
		o.exprs = append(o.exprs, f.compile(key.Expr))
	}
	if n.Window != nil {
		o.skip, o.count = f.compile(n.Window.Skip), f.compile(n.Window.Count)
	}
	return o
}

func (o *sorter) open() {
	o.input.open()
	o.done, o.at = false, 0
}

func (o *sorter) next() int {
	if !o.done {
		o.consume()
		o.done = true
	}
	if o.spilled.keys != nil {
		for i, slot := range o.rows.slots {
			o.f.vectors[slot] = &o.out[i]
		}
		return o.spilled.next(o.f, o.out)
	}
	rows := o.order[o.at:min(o.at+sizes.Batch, len(o.order))]
	o.at += len(rows)
	for i, slot := range o.rows.slots {
		o.out[i].Take(&o.rows.vectors[i], rows)
		o.f.vectors[slot] = &o.out[i]
	}
	return len(rows)
}

func (o *sorter) consume() {
	skip, most := limitsOf(o.skip, o.count)
	wanted := int(max(skip+most, 1))
	o.clear()
	o.bounded, o.spilled = false, merger{}
	for n := o.input.next(); n > 0; n = o.input.next() {
		o.add(n)
		if o.rows.rows/2 >= wanted {
			o.keepBest(wanted)
		}
		if !o.f.tryCover(&o.memory, 2*(o.rows.bytes+o.keyBytes)+40*o.rows.rows) {
			o.spill(wanted)
		}
	}
	if o.spilled.keys != nil {
		o.spill(wanted)
	} else {
		o.sort(wanted)
	}
}

func (o *sorter) clear() {
	o.rows.clear()
	for i := range o.keys {
		o.keys[i].Clear()
	}
	o.keyBytes = 0
}

// spill writes the rows so far as a sorted run.
func (o *sorter) spill(wanted int) {
	o.sort(wanted)
	o.spilled.keys = o.node.Keys
	o.spilled.add(o.f, slices.Concat(o.keys, o.rows.vectors), o.order)
	o.clear()
}

func (o *sorter) add(n int) {
	first := o.exprs[0].eval(n)
	if o.bounded {
		if o.kept = o.notWorse(o.kept[:0], first); len(o.kept) == 0 {
			return
		}
		o.scratch.Take(first, o.kept)
		o.incoming.save()
		o.incoming.take(o.kept)
		first, n = &o.scratch, len(o.kept)
	}
	for i, e := range o.exprs {
		v := first
		if i > 0 {
			v = e.eval(n)
		}
		o.keys[i].AppendRange(v, 0, n)
		o.keyBytes += v.Size(0, n)
	}
	o.rows.add(o.f, n)
}

// notWorse appends the rows that may sort before the worst one kept. With one key, a tie comes later and does not.
func (o *sorter) notWorse(rows []int32, v *column.Vector) []int32 {
	key, tieWins := &o.node.Keys[0], len(o.exprs) > 1
	if len(v.States) == 0 && v.Kind.IsWord() && v.Kind == o.threshold.Kind() && !o.threshold.IsNaN() && (!v.Kind.IsFloat() || o.threshold.Float() != 0) {
		order := orderingOf(v.Kind, key.Descending)
		worst := order.key(o.threshold.Word())
		for i, word := range v.Words {
			if k := order.key(word); k < worst || k == worst && tieWins {
				rows = append(rows, int32(i))
			}
		}
		return rows
	}
	for i := range v.Len() {
		if order := compareKeys(key, v.At(i), o.threshold); order < 0 || order == 0 && tieWins {
			rows = append(rows, int32(i))
		}
	}
	return rows
}

func compareKeys(key *plan.SortKey, a, b value.Value) int {
	switch nulls := cmp.Compare(bit(a.IsNull()), bit(b.IsNull())); {
	case nulls != 0 && key.NullsLast:
		return nulls
	case nulls != 0:
		return -nulls
	case key.Descending:
		return value.Order(b, a)
	}
	return value.Order(a, b)
}

// keepBest drops all but the first rows in sorted order. They stay in that order, so ties still favour the earlier.
func (o *sorter) keepBest(wanted int) {
	o.sort(wanted)
	o.rows.rows, o.rows.bytes, o.keyBytes = len(o.order), 0, 0
	for _, vectors := range [...][]column.Vector{o.rows.vectors, o.keys} {
		for i := range vectors {
			o.scratch.Take(&vectors[i], o.order)
			vectors[i], o.scratch = o.scratch, vectors[i]
			o.rows.bytes += vectors[i].Size(0, len(o.order))
		}
	}
	o.threshold, o.bounded = o.keys[0].At(len(o.order)-1), true
}

// sort sets o.order to the first rows in sorted order: by the first key, then each run of ties by the next.
func (o *sorter) sort(wanted int) {
	o.order = sequence(o.order, o.rows.rows)
	o.sortFrom(0, o.order, wanted)
	o.order = o.order[:min(wanted, len(o.order))]
}

// sortFrom sorts rows that tie on the keys before the given one. Ties past the first wanted rows are left unsorted.
func (o *sorter) sortFrom(key int, rows []int32, wanted int) {
	if key == len(o.keys) || len(rows) < 2 {
		return
	}
	k, v := &o.node.Keys[key], &o.keys[key]
	compare := func(a, b int32) int { return compareKeys(k, v.At(int(a)), v.At(int(b))) }
	const manyRows = 64
	switch {
	case v.Kind.IsWord() && len(rows) > manyRows:
		o.sortWords(k, v, rows)
	case v.Kind == value.String && len(v.States) == 0:
		sign := 1 - 2*int(bit(k.Descending))
		compare = func(a, b int32) int { return sign * strings.Compare(v.Texts[a], v.Texts[b]) }
		fallthrough
	default:
		comparisons := 0
		slices.SortFunc(rows, func(a, b int32) int {
			if comparisons++; comparisons%(1<<20) == 0 {
				o.f.checkInterrupt()
			}
			if order := compare(a, b); order != 0 {
				return order
			}
			return int(a - b)
		})
	}
	for lo := 0; key+1 < len(o.keys) && lo < min(wanted, len(rows)); {
		hi := lo + 1
		for hi < len(rows) && compare(rows[lo], rows[hi]) == 0 {
			hi++
		}
		o.sortFrom(key+1, rows[lo:hi], wanted-lo)
		lo = hi
	}
}

// sortWords is a radix sort, with the nulls set aside.
func (o *sorter) sortWords(key *plan.SortKey, v *column.Vector, rows []int32) {
	o.f.checkInterrupt()
	order := orderingOf(v.Kind, key.Descending)
	words, present := make([]int64, 0, len(rows)), make([]int32, 0, len(rows))
	var nulls []int32
	for _, row := range rows {
		x := v.At(int(row))
		switch {
		case x.IsNull():
			nulls = append(nulls, row)
			continue
		case x.IsNaN(): // these and the zeros tie, though their bits differ
			x = value.OfFloat(math.NaN())
		case v.Kind.IsFloat() && x.Float() == 0:
			x = value.OfFloat(0)
		}
		words, present = append(words, order.key(x.Word())), append(present, row)
	}
	if key.NullsLast {
		copy(rows[len(present):], nulls)
	} else {
		rows = rows[copy(rows, nulls):]
	}
	var radix column.Radix
	for i, from := range radix.Order(words) {
		rows[i] = present[from]
	}
}
