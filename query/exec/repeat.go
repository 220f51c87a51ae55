package exec

import (
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/plan"
)

// walk is one way from an input row's start to a record.
type walk struct {
	row, depth int32
	record     int64
	// landmark is a record on the way, renewed at depths that are powers of two. A walk round a cycle comes back to it.
	landmark int64
	trail    *trail // only if paths are wanted
}

type trail struct {
	record int64
	before *trail
}

// repeat gives a batch of walks, and then extends them all at once. It goes on with the newest, which bounds the
// walks that wait by the depth.
type repeat struct {
	fanOut
	node        *plan.Repeat
	start, most *expr
	step        step
	paths       bool
	// endless says that nothing would stop a walk that has come round a cycle.
	endless        bool
	waiting, given []walk
	vectors        [3]column.Vector
	memory         reservation
}

func (f *frame) newRepeat(n *plan.Repeat, input operator, wanted plan.Slots) operator {
	o := &repeat{node: n, start: f.compile(n.Start), most: f.compile(n.Most), step: f.newStep(n.Steps[0], n.Row), paths: wanted.Has(n.Path)}
	o.fanOut = fanOut{carrier: f.carry(wanted.Without(n.Record, n.Depth, n.Path)), input: input}
	o.endless = n.Most == nil && !o.step.outer.slots.Has(n.Depth)
	o.step.outer = f.carry(o.step.outer.slots.Without(n.Record, n.Depth))
	return o
}

func (o *repeat) open() {
	o.fanOut.open()
	o.waiting, o.given = o.waiting[:0], o.given[:0]
}

func (o *repeat) next() int {
	defer blame(o.node.At)
	for o.extend(); len(o.waiting) == 0; {
		o.row = o.rows
		if _, ok := o.advance(); !ok {
			return 0
		}
		o.beginBatch()
	}
	from := max(len(o.waiting)-sizes.Batch, 0)
	o.given, o.waiting = append(o.given, o.waiting[from:]...), o.waiting[:from]
	o.show(&o.carrier)
	paths := &o.vectors[2]
	paths.Clear()
	for i, bytes := 0, 0; o.paths && i < len(o.given); i++ {
		bytes += 48 * int(o.given[i].depth)
		o.f.cover(&o.memory, 64*len(o.waiting)+bytes, "following paths")
		path := make([]value.Value, o.given[i].depth)
		for at, t := len(path)-1, o.given[i].trail; t != nil; at, t = at-1, t.before {
			path[at] = value.OfRecord(value.RID(t.record))
		}
		paths.Append(value.OfList(path))
	}
	o.f.vectors[o.node.Path] = paths
	return len(o.given)
}

func (o *repeat) beginBatch() {
	if o.step.outer.save(); o.most != nil {
		o.most.load(o.rows)
	}
	for starts, row := o.start.eval(o.rows), 0; row < o.rows; row++ {
		if start := starts.At(row); start.Kind().IsRID() {
			o.waiting = append(o.waiting, walk{row: int32(row), record: start.Word(), landmark: start.Word()})
		}
	}
}

// show puts the given walks in the frame, with some slots of their input rows.
func (o *repeat) show(rows *carrier) {
	records, depths := o.vectors[0].Reset(value.Record, len(o.given)), o.vectors[1].Reset(value.Int, len(o.given))
	o.parents = resize(o.parents, len(o.given))
	for i, w := range o.given {
		records[i], depths[i], o.parents[i] = w.record, int64(w.depth), w.row
	}
	rows.take(o.parents)
	o.f.vectors[o.node.Record], o.f.vectors[o.node.Depth] = &o.vectors[0], &o.vectors[1]
}

// extend takes the step from the walks that were given last.
func (o *repeat) extend() {
	if o.given = slices.DeleteFunc(o.given, func(w walk) bool { return int64(w.depth) >= depthBound(o.most, int(w.row)) }); len(o.given) == 0 {
		return
	}
	o.f.checkInterrupt()
	o.show(&o.step.outer)
	o.step.take(len(o.given), func(from int32, record int64) {
		w := o.given[from]
		if o.endless && record == w.landmark {
			fault.Raise(fault.Query, "the pattern goes round a cycle through %s without end; bound it with maxDepth or $depth, "+
				"or use TRAVERSE, which visits each record once", value.RID(record))
		}
		if w.record, w.depth = record, w.depth+1; w.depth&(w.depth-1) == 0 {
			w.landmark = record
		}
		if o.paths {
			w.trail = &trail{record, w.trail}
		}
		if o.waiting = append(o.waiting, w); len(o.waiting)%sizes.Batch == 0 {
			o.f.cover(&o.memory, 64*len(o.waiting), "following paths")
		}
	})
	o.given = o.given[:0]
}
