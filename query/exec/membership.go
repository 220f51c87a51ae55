package exec

import (
	"cmp"
	"math"
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
)

// membership is the kernel of IN, for a list that is the same in every row, and whose items can all be had in the subject's kind.
type membership struct {
	f             *frame
	subject, list *expr
	coerces       bool
	listed        value.Value
	epoch         uint64     // in which the caller may have refilled a parameter's list
	kind          value.Kind // of the items, or Mixed if they do not suit
	hasNull       bool
	items         groupTable
	records       column.Vector // the subject, if that is links
	ids           []int32
	hashes        []uint64
	memory        reservation
}

func (m *membership) test(out *column.Vector, n int) bool {
	v := m.subject.loaded
	if n < fewRows || v.Kind == column.Mixed || v.Kind == value.Absent || v.Kind == value.Float32 {
		return false
	}
	list := m.list.at(0)
	if lists := m.list.loaded; lists != nil && (lists.Kind != column.Mixed || len(lists.States) > 0 ||
		slices.ContainsFunc(lists.Values, func(other value.Value) bool { return !identical(other, list) })) {
		return false
	}
	if m.epoch != m.f.epoch || !identical(m.listed, list) {
		m.fill(list, v.Kind)
		m.epoch, m.listed = m.f.epoch, list
	}
	if v.Kind == value.Link && m.kind == value.Record {
		m.records, v = *v, &m.records
		v.Kind = value.Record
	} else if v.Kind != m.kind {
		return false
	}
	m.ids = resize(m.ids, n)
	m.items.lookUp(m.ids, []*column.Vector{v}, &m.hashes)
	results := out.Reset(value.Bool, n)
	for i, id := range m.ids {
		results[i] = bit(id >= 0)
	}
	if m.hasNull {
		states := out.EditStates()
		for i, found := range results {
			states[i] = column.IsNull * column.State(1-found)
		}
	}
	nullWhereMissing(out, v)
	return true
}

func (m *membership) fill(list value.Value, subject value.Kind) {
	m.items.reset(1, -1)
	m.kind, m.hasNull = column.Mixed, false
	var batch column.Vector
	kind := value.Absent
	for items := range slices.Chunk(list.List(), sizes.Batch) {
		batch.Clear()
		for _, item := range items {
			if row := item.Map(); m.coerces && len(row) == 1 { // which stands for its one column
				item = row[0].Value
			}
			m.hasNull = m.hasNull || item.IsNull()
			appendEquals(&batch, item, subject)
		}
		if batch.Len() == 0 {
			continue
		} else if kind = cmp.Or(kind, batch.Kind); batch.Kind != kind || kind == column.Mixed {
			return
		}
		m.f.checkInterrupt()
		m.items.assign([]*column.Vector{&batch}, batch.Len(), false)
		m.f.cover(&m.memory, m.items.size(), "the list of IN")
	}
	m.kind = kind
}

// appendEquals appends what an item equals: if it can, as every word that stands for that among values of a kind.
func appendEquals(out *column.Vector, item value.Value, kind value.Kind) {
	switch {
	case item.IsNull() || item.IsNaN():
	case item.Kind() == value.Link:
		out.Append(value.OfRecord(item.RID()))
	case kind == value.Float && (item.Kind() == value.Float || item.Kind() == value.Int && math.Abs(item.Float()) < exactInts):
		if out.Append(value.OfFloat(item.Float())); item.Float() == 0 {
			out.Append(value.OfFloat(-item.Float()))
		}
	default:
		out.Append(item)
	}
}
