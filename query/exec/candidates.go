package exec

import (
	"cmp"
	"math"
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/query/plan"
)

// candidates is the rows that one thread holds for a sort.
type candidates struct {
	worker
	exprs []*expr
	// held has the slots that are wanted, and then the keys that are not among those.
	held      buffer
	ranking   ranking
	threshold value.Value // the first key of the worst row that is kept, once there are enough
	bounded   bool
	incoming  carrier
	kept      []int32
	scratch   column.Vector
	memory    reservation
}

func newCandidates(n *plan.Sort, w worker, wanted plan.Slots) *candidates {
	c := &candidates{worker: w, held: buffer{slots: wanted}, incoming: w.f.carry(plan.NeedsOfInput(n, wanted))}
	c.ranking = ranking{keys: n.Keys, pause: w.f.checkInterrupt}
	c.held.vectors = make([]column.Vector, len(wanted), len(wanted)+len(n.Keys))
	for _, key := range n.Keys {
		at := slices.IndexFunc(wanted, key.Expr.Reads)
		if at < 0 {
			at, c.held.vectors = len(c.held.vectors), append(c.held.vectors, column.Vector{})
		}
		c.exprs, c.ranking.vectors = append(c.exprs, w.f.compile(key.Expr)), append(c.ranking.vectors, &c.held.vectors[at])
	}
	return c
}

// fits reports whether so many rows like those that are held do, with the slack of arrays and what ranking takes.
func (c *candidates) fits(rows int) bool {
	return c.f.tryCover(&c.memory, (c.held.bytes/max(c.held.rows, 1)+12*len(c.held.vectors)+37)*rows)
}

// expect makes room for more rows at once, if they fit, which spares copying them as the arrays double.
func (c *candidates) expect(more int) {
	if more > sizes.Batch && c.fits(c.held.rows+more) {
		for i := range c.held.vectors {
			c.held.vectors[i].Reserve(more)
		}
	}
}

// admit takes what may be wanted of the input's next batch. It reports false at the end.
func (c *candidates) admit(wanted int) bool {
	n := c.rows.next()
	if n == 0 {
		return false
	}
	first := c.exprs[0].eval(n)
	if c.bounded {
		if c.kept = c.notWorse(c.kept[:0], first, wanted); len(c.kept) == 0 {
			return true
		}
		c.scratch.Take(first, c.kept)
		c.incoming.save()
		c.incoming.take(c.kept)
		first, n = &c.scratch, len(c.kept)
	}
	c.held.add(c.f, n)
	for i, held := range c.ranking.vectors {
		if v := first; held.Len() < c.held.rows {
			if i > 0 {
				v = c.exprs[i].eval(n)
			}
			held.AppendRange(v, 0, n)
			c.held.bytes += v.Size(0, n)
		}
	}
	if c.held.rows/2 >= wanted {
		c.keepBest(wanted)
	}
	return true
}

// notWorse appends the rows that may sort before the worst one kept. With one key, a tie comes later and does not.
func (c *candidates) notWorse(rows []int32, v *column.Vector, wanted int) []int32 {
	key, tieWins := &c.ranking.keys[0], len(c.exprs) > 1
	nullWins := compareKeys(key, value.Nil, c.threshold) < int(bit(tieWins))
	switch plain := v.Kind == c.threshold.Kind() && (len(v.States) == 0 || !nullWins); {
	case plain && v.Kind.IsWord() && !c.threshold.IsNaN() && (!v.Kind.IsFloat() || c.threshold.Float() != 0):
		order := orderingOf(v.Kind, key.Descending)
		worst := order.key(c.threshold.Word())
		if len(v.States) == 0 && order.least(v.Words) > worst {
			return rows
		}
		if len(v.States) == 0 && !v.Kind.IsFloat() && 4*wanted <= v.Len() { // rows that keep getting better would all come in
			if last := ^orderingOf(v.Kind, !key.Descending).least(v.Words[v.Len()-wanted:]); last < worst {
				worst, tieWins = last, true
			}
		}
		for i, word := range v.Words {
			if k := order.key(word); (k < worst || k == worst && tieWins) && !v.IsNull(i) {
				rows = append(rows, int32(i))
			}
		}
	case plain && v.Kind == value.String:
		flip := -uint64(bit(key.Descending))
		worst := textWord(c.threshold.Text()) ^ flip
		for i, text := range v.Texts {
			if textWord(text)^flip <= worst && compareKeys(key, v.At(i), c.threshold) < int(bit(tieWins)) {
				rows = append(rows, int32(i))
			}
		}
	default:
		for i := range v.Len() {
			if compareKeys(key, v.At(i), c.threshold) < int(bit(tieWins)) {
				rows = append(rows, int32(i))
			}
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
func (c *candidates) keepBest(wanted int) {
	order, vectors := c.sort(wanted, 1), c.held.vectors
	c.held.rows, c.held.bytes = len(order), 0
	for i := range vectors {
		c.scratch.Take(&vectors[i], order)
		vectors[i], c.scratch = c.scratch, vectors[i]
		c.held.bytes += vectors[i].Size(0, len(order))
	}
	c.threshold = c.ranking.vectors[0].At(len(order) - 1)
	c.narrowScan()
	c.bounded = true
}

// narrowScan lets a scan of the first key's records pass over the chunks that cannot beat the worst row kept.
func (c *candidates) narrowScan() {
	key := &c.ranking.keys[0]
	if c.source == nil || key.Expr.Op != plan.Property || !key.Expr.Args[0].Reads(c.source.node.Slot) {
		return
	}
	bound := table.Bound{Name: value.NameOf(key.Expr.Name), Hi: c.threshold, OrUnordered: true}
	if key.Descending {
		bound.Lo, bound.Hi = bound.Hi, bound.Lo
	}
	if c.bounded {
		c.source.bounds[len(c.source.bounds)-1] = bound
	} else {
		c.source.bounds = append(c.source.bounds, bound)
	}
}

// sort returns the first rows in sorted order.
func (c *candidates) sort(wanted, threads int) []int32 {
	keys := c.ranking.vectors
	if slices.ContainsFunc(keys, func(v *column.Vector) bool { return v.Kind == column.Mixed }) {
		defer func() { c.ranking.vectors = keys }()
		c.ranking.vectors = nil
		for _, v := range keys {
			c.ranking.vectors = append(c.ranking.vectors, unmixed(v))
		}
	}
	return c.ranking.sort(c.held.rows, wanted, threads)
}

// unmixed returns a mix of integers and floats as floats, if those order the same, and any other vector as it is.
func unmixed(v *column.Vector) *column.Vector {
	if v.Kind != column.Mixed {
		return v
	}
	floats := &column.Vector{}
	for i := range v.Len() {
		switch x := v.At(i); {
		case x.IsNull():
			floats.Append(x)
		case x.Kind().IsFloat() || x.Kind() == value.Int && math.Abs(x.Float()) < exactInts:
			floats.Append(value.OfFloat(x.Float()))
		default:
			return v
		}
	}
	return floats
}
