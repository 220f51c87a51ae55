package exec

import (
	"slices"

	"arcadedb/core"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/plan"
)

// bulkUpdate hands an update's rows to a core.Reviser, once there are many, if it only assigns to named properties.
type bulkUpdate struct {
	changes *assignments
	plain   bool
	rows    int // so far
	reviser *core.Reviser
	// mixed says that records may have been written apart from the reviser, since the values' view was taken.
	mixed  bool
	cells  []*column.Vector
	copies []column.Vector
}

func newBulkUpdate(n *plan.Update, changes *assignments) *bulkUpdate {
	plain := n.AddLabels == nil && n.RemoveLabels == nil && n.MoveTo == nil && len(n.Properties) > 0
	for i, assignment := range n.Properties {
		plain = plain && assignment.Name != "" && !assignment.IfPresent && slices.Index(changes.names, changes.names[i]) == i
	}
	return &bulkUpdate{changes: changes, plain: plain}
}

func (b *bulkUpdate) begin() { b.rows, b.reviser = 0, nil }

func (b *bulkUpdate) finish() {
	if b.reviser != nil {
		b.reviser.Flush()
		b.reviser, b.cells, b.copies = nil, nil, nil
	}
}

// take returns how many of the leading rows it has dealt with. The caller updates the others one by one.
func (b *bulkUpdate) take(record *expr, rows int, readsRecords bool) (taken int) {
	const many = sizes.Batch / 32
	f, records := b.changes.f, record.loaded
	if b.rows += rows; !b.plain || b.rows < many || records == nil {
		return 0
	}
	if b.reviser == nil {
		b.reviser, b.mixed = f.Tx.Revise(b.changes.names), f.Tx.View() != f.view
		b.cells, b.copies = make([]*column.Vector, len(b.changes.names)), make([]column.Vector, len(b.changes.names))
	}
	if records.Kind.IsRID() && fault.Try(func() { b.load(rows) }) == nil {
		for taken < rows && !records.IsNull(taken) && (!b.mixed || !readsRecords || !f.Tx.WrittenSince(f.view, value.RID(records.Words[taken]))) {
			taken++
		}
		taken = b.reviser.Add(records.Words[:taken], b.cells)
	}
	if taken < rows {
		b.reviser.Flush()
		b.mixed = true
	}
	return taken
}

// load is assignments.set for whole columns.
func (b *bulkUpdate) load(rows int) {
	a, missing := b.changes, column.IsNull
	if a.nullRemoves {
		missing = column.IsAbsent
	}
	for i, e := range a.exprs {
		own := &b.copies[i]
		own.Clear()
		switch b.cells[i] = own; {
		case e == nil:
			own.AppendMissing(column.IsAbsent, rows)
			continue
		case e.loaded == nil:
			own.Fill(e.value, rows)
		default:
			own.AppendRange(e.loaded, 0, rows)
		}
		for row, state := range own.States {
			if state != column.HasValue {
				own.States[row] = missing
			}
		}
		for row := 0; a.nullRemoves && own.Kind == column.Mixed && row < rows; row++ {
			checkProperty(a.names[i], own.At(row))
		}
	}
}
