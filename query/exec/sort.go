package exec

import (
	"cmp"
	"math"
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/task"
	"arcadedb/core/value"
	"arcadedb/query/plan"
)

// sorter orders its input. Under a limit it keeps only the best rows so far, and lets in only those that beat them.
// Each thread then finds the best of one stretch of the scan.
type sorter struct {
	*candidates
	node        *plan.Sort
	pipeline    *pipeline // nil if the input cannot be split
	skip, count *expr

	order   []int32
	done    bool
	at      int
	out     []column.Vector
	spilled merger
}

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

func (f *frame) newSort(n *plan.Sort, wanted plan.Slots) operator {
	o := &sorter{node: n, out: make([]column.Vector, len(wanted))}
	if n.Window != nil && f.originOf(n.Node) == 0 {
		o.pipeline = pipelineOf(n.Node, plan.NeedsOfInput(n, wanted))
	}
	if o.pipeline != nil {
		w := o.pipeline.newWorker(f)
		f.origin = 0
		o.candidates = newCandidates(n, w, wanted)
	} else {
		o.candidates = newCandidates(n, worker{f: f, rows: f.inputOf(n, wanted, f.build)}, wanted)
	}
	if n.Window != nil {
		o.skip, o.count = f.compile(n.Window.Skip), f.compile(n.Window.Count)
	}
	return o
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

func (o *sorter) open() {
	o.rows.open()
	o.done, o.at = false, 0
}

func (o *sorter) next() int {
	if !o.done {
		o.consume()
		o.done = true
	}
	for i, slot := range o.held.slots {
		o.f.vectors[slot] = &o.out[i]
	}
	if o.spilled.keys != nil {
		return o.spilled.next(o.f, o.out)
	}
	rows := o.order[o.at:min(o.at+sizes.Batch, len(o.order))]
	o.at += len(rows)
	for i := range o.out {
		o.out[i].Take(&o.held.vectors[i], rows)
	}
	return len(rows)
}

func (o *sorter) consume() {
	skip, most := limitsOf(o.skip, o.count)
	wanted, threads := int(max(skip+most, 1)), o.f.Tx.DB().Threads()
	o.held.clear()
	o.bounded, o.spilled = false, merger{}
	var pieces []work
	if o.pipeline != nil && threads > 1 {
		pieces = o.source.split(o.pipeline.heavy)
	}
	if pieces != nil && wanted <= 16*sizes.Batch && o.consumeTogether(pieces, min(threads, len(pieces)), wanted) {
		o.order = o.sort(wanted, threads)
		return
	} else if pieces != nil { // a pipeline only reads, so it can run again
		o.rows.open()
		o.held.clear()
		o.bounded = false
	}
	for o.admit(wanted) {
		if !o.fits() {
			o.spill(wanted, threads)
		}
	}
	if o.spilled.keys != nil {
		o.spill(wanted, threads)
	} else {
		o.order = o.sort(wanted, threads)
	}
}

// consumeTogether reports false if the rows do not fit in memory.
func (o *sorter) consumeTogether(pieces []work, threads, wanted int) bool {
	all, full := []*candidates{o.candidates}, make([]bool, threads)
	for len(all) < threads {
		c := newCandidates(o.node, o.pipeline.newWorker(o.f.newFrame()), o.held.slots)
		all = append(all, c)
		c.rows.open()
		defer c.f.uncover(&c.memory)
	}
	for i, c := range all {
		c.source.assign(o.source, pieces[i*len(pieces)/threads:(i+1)*len(pieces)/threads])
	}
	task.Each(threads, threads, func(_, i int) {
		for !full[i] && all[i].admit(wanted) {
			if !all[i].fits() {
				full[i] = true
			}
		}
	})
	for _, c := range all[1:] {
		for i := range c.held.vectors {
			o.held.vectors[i].AppendRange(&c.held.vectors[i], 0, c.held.rows)
		}
		o.held.rows, o.held.bytes = o.held.rows+c.held.rows, o.held.bytes+c.held.bytes
	}
	return !slices.Contains(full, true) && o.fits()
}

// fits counts the slack of arrays that double, and what ranking takes.
func (c *candidates) fits() bool {
	return c.f.tryCover(&c.memory, c.held.bytes+(12*len(c.held.vectors)+36)*c.held.rows)
}

// spill writes the rows so far as a sorted run.
func (o *sorter) spill(wanted, threads int) {
	var keys []column.Vector
	for _, v := range o.ranking.vectors {
		keys = append(keys, *v)
	}
	o.spilled.keys = o.node.Keys
	o.spilled.add(o.f, append(keys, o.held.vectors[:len(o.out)]...), o.sort(wanted, threads))
	o.held.clear()
}

// admit takes what may be wanted of the input's next batch. It reports false at the end.
func (c *candidates) admit(wanted int) bool {
	n := c.rows.next()
	if n == 0 {
		return false
	}
	first := c.exprs[0].eval(n)
	if c.bounded {
		if c.kept = c.notWorse(c.kept[:0], first); len(c.kept) == 0 {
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
func (c *candidates) notWorse(rows []int32, v *column.Vector) []int32 {
	key, tieWins := &c.ranking.keys[0], len(c.exprs) > 1
	nullWins := compareKeys(key, value.Nil, c.threshold) < int(bit(tieWins))
	switch plain := v.Kind == c.threshold.Kind() && (len(v.States) == 0 || !nullWins); {
	case plain && v.Kind.IsWord() && !c.threshold.IsNaN() && (!v.Kind.IsFloat() || c.threshold.Float() != 0):
		order := orderingOf(v.Kind, key.Descending)
		worst := order.key(c.threshold.Word())
		if len(v.States) == 0 && order.least(v.Words) > worst {
			return rows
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
	c.threshold, c.bounded = c.ranking.vectors[0].At(len(order)-1), true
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
