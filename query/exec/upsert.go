package exec

import (
	"strings"

	"arcadedb/core"
	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/plan"
)

// upsert runs a plan.Merge. It numbers the distinct keys as a grouping does, and remembers the records of each, so a
// row costs one hash probe. What it makes need not be visible until that table is full.
type upsert struct {
	fanOut
	node     *plan.Merge
	search   *inner
	creation *creation
	inputs   carrier // of the creation
	view     *core.View

	table   groupTable
	records []int64           // by key: its first record
	others  map[int32][]int64 // by key: any more
	held    int               // in others
	memory  reservation

	keys            []*column.Vector
	ordered         [2]column.Vector
	ids, fresh      []int32
	made            []int64 // by input row: 1 if its record was made for it
	given           int     // of the current row's records
	rids, created   []int64
	out, createdOut column.Vector
}

func (f *frame) newMerge(n *plan.Merge, input operator, wanted plan.Slots) operator {
	o := &upsert{fanOut: fanOut{carrier: f.carry(wanted.Without(n.Record.Slot, n.Created)), input: input}, node: n,
		search: f.newInner(n.Plan, plan.Slots{n.Found}, n.Row, 0), creation: f.newCreation(&n.Record),
		inputs: f.carry(plan.NeedsOfInput(&plan.Create{Records: []plan.NewRecord{n.Record}}, nil).With(f.origin))}
	return f.newBarrier(o, wanted, writer{finish: o.creation.finish})
}

func (o *upsert) open() {
	o.fanOut.open()
	o.creation.begin()
	o.view, o.given = nil, 0
	o.forget()
}

func (o *upsert) forget() {
	o.table.reset(max(len(o.node.Keys), 1), -1)
	o.records, o.others, o.held = o.records[:0], nil, 0
}

func (o *upsert) next() int {
	fresh, ok := o.advance()
	if !ok {
		o.f.uncover(&o.memory)
		if o.table.count > sizes.Batch {
			o.table, o.records = groupTable{}, nil
		}
		return 0
	} else if fresh {
		o.resolve(o.rows)
	}
	o.rids, o.created = o.rids[:0], o.created[:0]
	if o.others == nil { // one row for each
		for _, id := range o.ids {
			o.rids = append(o.rids, o.records[id])
		}
		o.created, o.row = append(o.created, o.made...), o.rows
		o.restore()
	} else {
		o.fanOutRecords()
	}
	o.out.Adopt(value.Record, o.rids)
	o.createdOut.Adopt(value.Bool, o.created)
	o.f.vectors[o.node.Record.Slot], o.f.vectors[o.node.Created] = &o.out, &o.createdOut
	return len(o.rids)
}

func (o *upsert) fanOutRecords() {
	for o.row < o.rows && len(o.rids) < sizes.Batch {
		id := o.ids[o.row]
		rid, more := o.records[id], o.others[id]
		if o.given > 0 {
			rid = more[o.given-1]
		}
		o.rids, o.created = append(o.rids, rid), append(o.created, o.made[o.row])
		o.repeat(1)
		if o.given++; o.given > len(more) {
			o.row, o.given = o.row+1, 0
		}
	}
	o.emit()
}

// resolve finds or makes the records of the frame's rows.
func (o *upsert) resolve(n int) {
	f := o.f
	if o.view == nil {
		o.view = f.view
	} else if !f.tryCover(&o.memory, o.table.size()+16*(len(o.records)+o.held)) {
		o.creation.finish()
		o.view = f.Tx.View()
		o.forget()
	}
	known := o.table.count
	o.ids, o.fresh, o.made = o.table.assign(o.keyVectors(n), n, false).ids, o.fresh[:0], resize(o.made, n)
	clear(o.made)
	for row, id := range o.ids {
		if int(id) == known+len(o.fresh) {
			o.fresh = append(o.fresh, int32(row))
		}
	}
	if len(o.fresh) == 0 {
		return
	}
	for i := range o.table.keys { // or each would keep the block of a file that it was cut from
		for id := known; o.table.keys[i].Kind == value.String && id < o.table.count; id++ {
			o.table.keys[i].Texts[id] = strings.Clone(o.table.keys[i].Texts[id])
		}
	}
	o.records = extended(o.records, o.table.count, 0)
	o.inputs.save()
	o.seek(known)
	o.create(known)
}

func (o *upsert) keyVectors(n int) []*column.Vector {
	o.keys = o.keys[:0]
	for _, slot := range o.node.Keys {
		o.keys = append(o.keys, o.f.vectors[slot])
	}
	switch {
	case len(o.keys) == 0:
		o.ordered[0].Fill(value.OfInt(0), n)
		o.keys = append(o.keys, &o.ordered[0])
	case o.node.Unordered:
		lower, higher := o.ordered[0].Reset(value.Record, n), o.ordered[1].Reset(value.Record, n)
		for i := range n {
			a, b := o.keys[0].At(i).Word(), o.keys[1].At(i).Word()
			lower[i], higher[i] = min(a, b), max(a, b)
		}
		o.keys[0], o.keys[1] = &o.ordered[0], &o.ordered[1]
	}
	return o.keys
}

// seek notes the stored records of the fresh keys, whose numbers start at known.
func (o *upsert) seek(known int) {
	f, search := o.f, o.search
	defer func(inputView *core.View) { f.view = inputView }(f.view)
	f.view = o.view
	search.outer.save()
	search.outer.take(o.fresh)
	search.openOn(len(o.fresh))
	for n := search.next(); n > 0; n = search.next() {
		for i, number := range f.vectors[o.node.Row].Words[:n] {
			id, rid := int32(known)+int32(number), f.vectors[o.node.Found].Words[i]
			if o.records[id] == 0 {
				o.records[id] = rid
				continue
			} else if o.others == nil {
				o.others = map[int32][]int64{}
			}
			o.others[id], o.held = append(o.others[id], rid), o.held+1
		}
	}
}

func (o *upsert) create(known int) {
	missing := o.fresh[:0]
	for i, row := range o.fresh {
		if o.records[known+i] == 0 {
			missing = append(missing, row)
		}
	}
	if len(missing) == 0 {
		return
	}
	o.inputs.take(missing)
	for i, rid := range o.creation.create(len(missing), true) {
		o.records[o.ids[missing[i]]], o.made[missing[i]] = rid, 1
	}
}
