package exec

import (
	"slices"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/query/plan"
)

// scan gives the RIDs of a type's records, for each input row. Whether it reads an index or the table is settled
// then, when the hints have values.
type scan struct {
	fanOut
	node  *plan.Scan
	hints []*expr              // the values of the hints, and then those of the leads and of the ends that need no search
	leads map[*plan.Expr]*expr // all of them, by their plans
	names []value.Name

	view    *core.View
	catalog *catalog.Catalog
	t       *catalog.Type // nil for every vertex
	buckets []int32
	keep    func(rids []int64) []int64 // if not nil, leaves those in the named bucket
	access  access
	most    int // if not 0, the most candidates that are worth listing
	records int64
	kinds   []storedKind // for each hint
	implied impliedIndex
	top     top

	work       work // what is left for the current row
	begun      bool
	assigned   bool       // the work came from outside, and there is no input to read
	queue      *workQueue // of more such work, if not nil
	listed     []int64
	ranges     []ridRange
	bounds     []table.Bound
	key        []value.Value
	cursor     table.Cursor
	rids       []int64
	windowRows int // what the table gave in the last fill, before any were left out
	out        column.Vector
	gauge      gauge
}

// work is records to give: those that are listed, or else those in some ranges.
type work struct {
	listed []int64
	ranges []ridRange
}

// size counts positions, some of which may be empty.
func (w work) size() int64 {
	size := int64(len(w.listed))
	for _, r := range w.ranges {
		size += r.hi - r.lo
	}
	return size
}

// ridRange is the RIDs of one bucket from lo up to hi.
type ridRange struct{ lo, hi int64 }

func (f *frame) newScan(n *plan.Scan, input operator, wanted plan.Slots) *scan {
	o := &scan{fanOut: fanOut{carrier: f.carry(wanted.Without(n.Slot)), input: input}, node: n, kinds: make([]storedKind, len(n.Hints)),
		leads: map[*plan.Expr]*expr{}}
	for _, hint := range n.Hints {
		o.hints, o.names = append(o.hints, f.compile(hint.Value)), append(o.names, value.NameOf(hint.Name))
	}
	for i, hint := range n.Hints {
		o.leads[hint.Value] = o.hints[i]
	}
	values, _ := n.Parts()
	for _, e := range values {
		if o.leads[*e] == nil {
			if o.leads[*e] = f.compile(*e); !slices.ContainsFunc(n.Ends, func(end plan.EndHint) bool { return end.Value == *e && isSearch(&end) }) {
				o.hints = append(o.hints, o.leads[*e])
			}
		}
	}
	f.scans[n] = o
	return o
}

// scanned returns the type and buckets that a scan reads.
func scanned(c *catalog.Catalog, n *plan.Scan) (t *catalog.Type, buckets []int32) {
	if n.Bucket != "" {
		defer blame(n.At)
		if t = c.Type(c.Bucket(n.Bucket).Owner); t == nil {
			return nil, nil
		}
		return t.Alone(), t.Alone().Buckets
	} else if n.Type == "" {
		for each := range c.Types() {
			if each.Kind == catalog.Vertex {
				buckets = append(append(buckets, each.ID), each.Guests...)
			}
		}
		slices.Sort(buckets)
		return nil, slices.Compact(buckets)
	}
	if t = c.Find(n.Type); n.VerticesOnly {
		t = c.FindAs(n.Type, catalog.Vertex)
	}
	if t == nil && n.At != 0 {
		fault.RaiseAt(n.At, fault.Schema, "%v", c.Unknown(n.Type))
	} else if t == nil || n.VerticesOnly && t.Kind != catalog.Vertex {
		return nil, nil
	}
	return t, t.Buckets
}

func (o *scan) resolve() {
	if o.view == o.f.view {
		return
	}
	if c := o.f.view.Catalog(); c != o.catalog {
		o.t, o.buckets = scanned(c, o.node)
		o.catalog, o.access = c, chooseAccess(c, o.t, o.node)
		clear(o.kinds)
	}
	o.view, o.records = o.f.view, countIn(o.f.view, o.t, o.buckets)
	if o.keep = nil; o.node.Bucket != "" && o.t != nil {
		o.keep = o.view.Keeper(o.catalog.Bucket(o.node.Bucket))
	}
}

// countIn returns how many records of a type, or with nil of any, some buckets have.
func countIn(view *core.View, t *catalog.Type, buckets []int32) (total int64) {
	for _, bucket := range buckets {
		ofType, all := view.CountIn(bucket, t)
		if total += ofType; t == nil {
			total += all
		}
	}
	return total
}

func (o *scan) open() {
	o.fanOut.open()
	o.begun, o.assigned, o.queue = false, false, nil
	o.gauge.leave()
}

// begin finds the work for the current row.
func (o *scan) begin() {
	o.resolve()
	o.begun, o.listed, o.ranges, o.bounds = true, o.listed[:0], o.ranges[:0], o.bounds[:0]
	o.top.slicing, o.top.given = false, o.top.given[:0]
	if o.f.statement.Strict && o.records > 0 {
		o.checkKeys()
	}
	switch {
	case o.records == 0:
	case o.access.byRID >= 0:
		o.findByRID()
	case o.access.ends != nil && o.findByEnds(false):
	case o.access.either != nil && o.findByLeads():
	case o.access.top != nil && o.beginTop():
	case o.access.index != nil && (o.findInsteadOfIndex() || o.findByIndex()):
	case o.access.ends != nil && o.findByEnds(true):
	case o.access.index == nil && o.findWithoutIndex():
	default:
		o.listed = o.listed[:0]
		o.findRanges()
	}
	o.work = work{o.listed, o.ranges}
	if o.node.Node == nil {
		o.gauge.begin(o.f, o.work.size())
	}
}

func (o *scan) findRanges() {
	lo, hi := int64(0), int64(value.NewRID(value.MaxBucket, value.MaxPosition))
	for i := range o.node.Hints {
		hint, v := &o.node.Hints[i], o.hints[i].at(o.row)
		bound := table.Bound{Name: o.names[i]}
		if hint.AnyOf || o.access.isWidened(i) {
			continue
		}
		if !hint.Accepts.Has(-1) {
			bound.Lo = v
		}
		if !hint.Accepts.Has(1) {
			bound.Hi = v
		}
		if hint.Name != "" {
			o.bounds = append(o.bounds, bound)
		} else if rid, ok := bound.Lo.AsRID(); ok {
			lo = max(lo, int64(rid))
		} else if rid, ok := bound.Hi.AsRID(); ok {
			hi = min(hi, int64(rid))
		}
	}
	for _, bucket := range o.buckets {
		from, to := o.view.Rows(&o.cursor.Rows, bucket).Span()
		if from, to = max(from, lo), min(to-1, hi)+1; from < to {
			o.ranges = append(o.ranges, ridRange{from, to})
		}
	}
}

func (o *scan) next() int {
	for o.rids = o.rids[:0]; len(o.rids) == 0; {
		o.gauge.settle()
		if o.assigned && !o.begun {
			if o.takeOn(o.queue.next()); !o.begun {
				return 0
			}
		}
		fresh, ok := o.advance()
		if !ok {
			return 0
		}
		for i := 0; fresh && i < len(o.hints); i++ {
			o.hints[i].load(o.rows)
		}
		// One row's range is given a window at a time, which keeps the RIDs consecutive. Small finds are collected.
		for o.row < o.rows && (len(o.rids) == 0 || o.rows > 1 && len(o.rids) < sizes.Batch/2) {
			o.fill()
		}
	}
	o.emit()
	o.out.Adopt(value.Record, o.rids)
	o.out.Consecutive = o.rows == 1 && table.Consecutive(o.rids)
	o.out.Scanned = o.rows == 1 && o.windowRows == len(o.rids)
	o.f.vectors[o.node.Slot] = &o.out
	return len(o.rids)
}

func (o *scan) fill() {
	if !o.begun {
		o.begin()
	} else if o.top.slicing && len(o.work.listed) == 0 {
		o.nextSlice()
	}
	from, w := len(o.rids), &o.work
	o.windowRows = 0
	if n := min(len(w.listed), sizes.Batch); n > 0 {
		o.rids, w.listed = append(o.rids, w.listed[:n]...), w.listed[n:]
		o.gauge.given += int64(n)
	} else if len(w.ranges) > 0 {
		lo := w.ranges[0].lo
		if o.scanWindow(&w.ranges[0]); len(o.top.given) > 0 {
			o.rids = o.rids[:from+len(o.top.withoutGiven(o.rids[from:]))]
		}
		if o.gauge.given += min(w.ranges[0].lo, w.ranges[0].hi) - lo; w.ranges[0].lo >= w.ranges[0].hi {
			w.ranges = w.ranges[1:]
		}
	}
	if o.keep != nil {
		o.rids = o.rids[:from+len(o.keep(o.rids[from:]))]
	}
	o.repeat(len(o.rids) - from)
	if o.begun = len(w.listed)+len(w.ranges) > 0 || o.top.slicing; !o.begun {
		o.row++
	}
}

func nextGroup(rid int64) int64 { return rid | (sizes.GroupRows - 1) + 1 }

func (o *scan) scanWindow(r *ridRange) {
	bucket, from := value.RID(r.lo).Bucket(), len(o.rids)
	rows := o.view.Rows(&o.cursor.Rows, bucket)
	if !rows.MayHold(r.lo, o.bounds) {
		r.lo = nextGroup(r.lo)
		return
	}
	o.f.checkInterrupt()
	end := min(r.lo|(sizes.Batch-1)+1, r.hi)
	o.rids, r.lo = rows.Scan(o.rids, r.lo, end, o.bounds), end
	if o.windowRows = len(o.rids) - from; o.t != nil {
		o.rids = o.rids[:from+len(o.view.KeepType(o.rids[from:], bucket, o.t))]
	}
}

func (f *frame) newCount(n *plan.Count, input operator, wanted plan.Slots) operator {
	o := f.unwinding(input, n.To[0], wanted.Without(n.To...))
	o.begin = func() {
		t, buckets := scanned(f.view.Catalog(), n.Of)
		o.single[0], o.items = value.OfInt(countIn(f.view, t, buckets)), o.single[:]
		if n.Of.Bucket != "" {
			o.single[0] = value.OfInt(f.view.CountBucket(f.view.Catalog().Bucket(n.Of.Bucket)))
		}
	}
	copies := &plan.Project{}
	for _, slot := range n.To[1:] {
		copies.Items = append(copies.Items, plan.Item{Slot: slot, Expr: plan.Ref(n.To[0])})
	}
	return f.newProject(copies, o, wanted)
}
