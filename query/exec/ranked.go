package exec

import (
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// ranked gives what a search finds for each input row. It orders no more of that than is read.
type ranked struct {
	fanOut
	node     *plan.Ranked
	args     []*expr
	scored   bool
	hits     []functions.Hit // still to give
	ordered  int             // how many of them lead in their final order
	given    int
	reserved int64
	rids     []int64
	out      column.Vector
	scores   column.Vector
}

func (f *frame) newRanked(n *plan.Ranked, input operator, wanted plan.Slots) operator {
	return &ranked{fanOut: fanOut{carrier: f.carry(wanted.Without(n.Scan.Slot, n.Score)), input: input}, node: n,
		args: f.compileAll(n.Args), scored: wanted.Has(n.Score)}
}

func (o *ranked) open() {
	o.close()
	o.fanOut.open()
}

func (o *ranked) close() {
	o.f.Tx.DB().Budget().Release(o.reserved)
	o.hits, o.reserved = nil, 0
}

func (o *ranked) next() int {
	for o.parents = o.parents[:0]; len(o.hits) == 0; {
		o.close()
		fresh, ok := o.advance()
		if !ok {
			return 0
		}
		for i := 0; fresh && i < len(o.args); i++ {
			o.args[i].load(o.rows)
		}
		if o.find(); len(o.hits) == 0 {
			o.row++
		}
	}
	if o.ordered == 0 {
		o.orderMore()
	}
	n := min(o.ordered, sizes.Batch)
	o.rids = o.rids[:0]
	for _, hit := range o.hits[:n] {
		o.rids = append(o.rids, hit.RID)
	}
	if o.scores.Clear(); o.scored {
		for _, hit := range o.hits[:n] {
			o.scores.Append(value.OfFloat(hit.Score))
		}
		o.f.vectors[o.node.Score] = &o.scores
	}
	o.repeat(n)
	o.emit()
	if o.hits, o.ordered, o.given = o.hits[n:], o.ordered-n, o.given+n; len(o.hits) == 0 {
		o.row++
	}
	o.out.Adopt(value.Record, o.rids)
	o.f.vectors[o.node.Scan.Slot] = &o.out
	return n
}

func (o *ranked) find() {
	t, _ := scanned(o.f.view.Catalog(), o.node.Scan)
	defer blame(o.node.At)
	args := make([]value.Value, len(o.args))
	for i, arg := range o.args {
		args[i] = arg.at(o.row)
	}
	o.hits, o.ordered, o.given = o.node.Condition.Finder(o.f.environment(), t, args, o.scored || !o.node.Unordered), 0, 0
	if bytes := int64(cap(o.hits)) * hitBytes; len(o.hits) > sizes.Batch {
		o.f.closeLater(o)
		o.f.Tx.DB().Budget().Reserve(bytes, "a full-text search")
		o.reserved = bytes
	}
}

const hitBytes = 16

// orderMore moves the best of the hits to the front, in order: a few at first, then many more.
func (o *ranked) orderMore() {
	const first, growth = 16, 16
	hits := o.hits
	if o.ordered = max(first, growth*o.given); o.node.Unordered {
		o.ordered = len(hits)
		return
	} else if 2*o.ordered >= len(hits) {
		o.ordered = len(hits)
		slices.SortFunc(hits, functions.Hit.Compare)
		return
	}
	// Those that beat the worst of the best so far collect behind them, and are sorted in when there are as many.
	slices.SortFunc(hits[:o.ordered], functions.Hit.Compare)
	end, worst := o.ordered, hits[o.ordered-1]
	for i := end; i < len(hits); i++ {
		if hits[i].Score < worst.Score || hits[i].Compare(worst) > 0 {
			continue
		}
		if hits[i], hits[end], end = hits[end], hits[i], end+1; end == 2*o.ordered {
			slices.SortFunc(hits[:end], functions.Hit.Compare)
			end, worst = o.ordered, hits[o.ordered-1]
		}
	}
	slices.SortFunc(hits[:end], functions.Hit.Compare)
}
