package exec

import (
	"cmp"
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
)

// membership is the kernel of IN, for a list that is the same in every row, and whose items are all of the subject's kind.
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
	if n < fewRows || v.Kind == column.Mixed || v.Kind == value.Absent || v.Kind.IsFloat() {
		return false
	}
	list := m.list.at(0)
	if lists := m.list.loaded; lists != nil && (lists.Kind != column.Mixed || len(lists.States) > 0 ||
		slices.ContainsFunc(lists.Values, func(other value.Value) bool { return !identical(other, list) })) {
		return false
	}
	if m.epoch != m.f.epoch || !identical(m.listed, list) {
		m.fill(list)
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

func (m *membership) fill(list value.Value) {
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
			if item.Kind() == value.Link { // which equals the record
				item = value.OfRecord(item.RID())
			}
			if m.hasNull = m.hasNull || item.IsNull(); !item.IsNull() {
				batch.Append(item)
			}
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
