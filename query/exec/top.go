package exec

import (
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/index"
	"arcadedb/core/value"
	"arcadedb/query/plan"
)

// top gives a scan's records a slice of an index at a time. Each slice's keys come before the next one's, so the scan can
// end after any. If the slices do not yield enough, the records that are left are scanned as usual.
type top struct {
	// wanted is how many more rows must pass the filters.
	wanted int64
	// slicing says that more slices may follow.
	slicing  bool
	frontier index.Frontier
	more     bool // of the index
	byRest   bool
	// nulls says that records which the index lacks come after it.
	nulls  bool
	given  []int64
	values column.Vector
}

// beginTop reports false if the index cannot say which records come first.
func (o *scan) beginTop() bool {
	const fewKeys = 16
	ix, t := o.access.top, &o.top
	kind := o.kindOf(ix.Spec.Columns[0])
	if kind != value.String && kind != value.Bool && !kind.IsNumber() && !kind.IsTime() || t.wanted > int64(o.mostCandidates()) {
		return false
	}
	lo, hi := o.boundsOf(o.node.Top.Name)
	t.frontier = index.Frontier{Range: ix.Spec.Between(nil, lo, hi), Descending: o.node.Top.Descending, Wanted: int(max(t.wanted, fewKeys))}
	t.byRest = kind == value.String && len(ix.Properties) == 1
	t.nulls = o.survey() && !o.node.Top.SkipsNulls && !slices.ContainsFunc(o.node.Hints, func(hint plan.Hint) bool { return hint.Name == o.node.Top.Name })
	if t.slicing = !t.nulls || o.node.Top.NullsLast; t.slicing {
		o.listSlice()
	}
	return t.slicing || len(o.ranges) > 0
}

func (o *scan) survey() (gaps bool) {
	for _, bucket := range o.buckets {
		gaps = o.view.Rows(&o.cursor.Rows, bucket).Survey(&o.access.top.Spec, &o.top.frontier) || gaps
	}
	return gaps
}

// nextSlice finds the work that follows a slice.
func (o *scan) nextSlice() {
	switch t := &o.top; {
	case t.wanted <= 0 || !t.more && !t.nulls:
		t.slicing, o.listed = false, o.listed[:0]
	case t.more && len(t.given)+t.frontier.Wanted < o.mostCandidates():
		t.frontier.Wanted *= 4
		o.survey()
		o.listSlice()
	default:
		o.scanRest()
	}
	o.work = work{o.listed, o.ranges}
}

func (o *scan) listSlice() {
	ix, t := o.access.top, &o.top
	var near index.Range
	near, t.more = t.frontier.Cut(t.byRest)
	if o.listed = o.listed[:0]; !o.findKeys(ix, &near, false) {
		o.scanRest()
		return
	}
	t.values.Clear()
	o.view.Gather(&t.values, o.listed, false, ix.Spec.Columns[0])
	kept := o.listed[:0]
	for i, rid := range o.listed { // an entry may be older than the record's value
		if key, indexed := ix.Spec.KeyOf([]value.Value{t.values.At(i)}); indexed && near.Holds(key) {
			kept = append(kept, rid)
		}
	}
	o.listed, t.given = kept, append(t.given, kept...)
}

func (o *scan) scanRest() {
	o.top.slicing, o.listed = false, o.listed[:0]
	slices.Sort(o.top.given)
	o.findRanges()
}

// withoutGiven removes, in place, the RIDs that a slice has given.
func (t *top) withoutGiven(rids []int64) []int64 {
	return slices.DeleteFunc(rids, func(rid int64) bool {
		_, given := slices.BinarySearch(t.given, rid)
		return given
	})
}

// enough counts down the rows that a scan's top wants.
type enough struct {
	input       operator
	top         *top
	skip, count *expr
	begun       bool
}

func (f *frame) newEnough(n *plan.Enough, input operator) operator {
	return &enough{input: input, top: &f.scans[n.Scan].top, skip: f.compile(n.Window.Skip), count: f.compile(n.Window.Count)}
}

func (o *enough) open() {
	o.input.open()
	o.begun = false
}

func (o *enough) next() int {
	if !o.begun {
		skip, count := limitsOf(o.skip, o.count)
		o.top.wanted, o.begun = skip+count, true
	}
	n := o.input.next()
	o.top.wanted -= int64(n)
	return n
}
