package load

import (
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/importer/format"
)

// Existing is what to do about a row whose key a record, or an earlier row, has.
type Existing string

// The ways to deal with a key that is taken.
const (
	Refuse  Existing = "error"
	Keep    Existing = "skip"
	Update  Existing = "update"  // sets the row's columns
	Replace Existing = "replace" // and removes the record's other properties
)

func (e Existing) merges() bool { return e != "" && e != Refuse }

// matcher finds the record that has the key of a row.
type matcher interface {
	// match returns its RID, or what was last noted for the key, or else a word that is 0 or absent.
	match(b *format.Batch, row int) int64
	note(b *format.Batch, row int, word int64)
	// forget drops what was noted, if that has grown large, and reports whether it did.
	// The rows must then be made visible.
	forget() bool
}

// merger stores each row as a new record, or over the one with its key.
type merger struct {
	*Writer
	keys matcher
	// clash describes a key that is taken. Only edges need it: a unique index guards the keys of other records.
	clash   func(b *format.Batch, row int) *fault.Error
	without []int // the places of the columns that are not stored

	// An appender's rows cannot be updated until it finishes, so a row that repeats the key of a new one waits.
	waiting      []change
	waitingBytes int
	stale        []int
	found        []int64
	old          value.Row
}

// change is a row that is to be written over a record.
type change struct {
	rid  value.RID
	row  value.Row
	path string
	line int64
}

func (w *Writer) newMerger(keys matcher, without ...int) *merger {
	m := &merger{Writer: w, keys: keys, without: without}
	w.before, w.finished = w.Tx.Live(), m.applyWaiting
	for _, u := range w.uniques { // an update may take a key, even where there were no records
		u.owner = w.Tx.Catalog().Type(u.index.Owner)
	}
	return m
}

func (m *merger) store(b *format.Batch) {
	m.sort(b)
	m.Settle(b)
	added := &format.Batch{Batch: b.Batch, Lines: slices.Clone(b.Lines), FirstLine: b.FirstLine}
	added.Drop(m.stale)
	first := int64(m.Add(added, m.without...))
	for row := range added.Rows {
		m.keys.note(added, row, first+int64(row))
	}
	for _, row := range m.stale {
		if m.found[row] == promised {
			m.found[row] = m.keys.match(b, row)
		}
		if m.found[row] > 0 {
			m.write(change{value.RID(m.found[row]), m.rowOf(b, row), m.settings.Path, b.FirstLine + int64(b.Lines[row])})
		}
	}
	if m.keys.forget() || m.waitingBytes > sizes.SegmentBytes {
		m.FinishWriters()
		m.resumeWriters()
	}
}

// sort lists the rows that are not new in stale. found has the record of those that are to be written over one.
func (m *merger) sort(b *format.Batch) {
	m.stale, m.found = m.stale[:0], m.found[:0]
	for row := range b.Rows {
		var reject format.Reject
		found := m.keys.match(b, row)
		switch {
		case found == unknown || found == absent:
			if reject = m.admit(b, row); reject.Cause == nil {
				m.keys.note(b, row, promised)
				m.found = append(m.found, unknown)
				continue
			}
		case m.settings.Existing == Refuse:
			reject.Cause = m.clash(b, row)
		case m.settings.Existing == Keep:
			m.Skipped++
			found = unknown
		}
		if reject.Line = b.Lines[row]; reject.Cause != nil {
			b.Rejects, found = append(b.Rejects, reject), unknown
		}
		m.stale, m.found = append(m.stale, row), append(m.found, found)
	}
}

// admit is Screen and DropDuplicates for one new row. Those would refuse an update for lacking a mandatory column.
func (m *merger) admit(b *format.Batch, row int) format.Reject {
	reject := m.check(b, row)
	if reject.Cause == nil && len(m.uniques) > 0 {
		reject.Cause = m.claim(func(name value.Name) value.Value { return cellOf(b, name, row) }, 0)
	}
	return reject
}

func (m *merger) check(b *format.Batch, row int) format.Reject {
	for i := 0; m.settings.SkipFaults && i < len(m.t.Rules); i++ {
		rule := m.t.Rules[i]
		if err := fault.Try(func() { conformed(rule, cellOf(b, rule.Column, row)) }); err != nil {
			return format.Reject{Line: b.Lines[row], Column: rule.Name, Cause: fault.From(err)}
		}
	}
	return format.Reject{}
}

// screen is Screen for the rows that are known to be new.
func (m *merger) screen(b *format.Batch, isNew func(row int) bool) {
	var faulty []int
	for row := range b.Rows {
		if !isNew(row) {
			continue
		}
		if reject := m.check(b, row); reject.Cause != nil {
			faulty, b.Rejects = append(faulty, row), append(b.Rejects, reject)
		}
	}
	b.Drop(faulty)
}

func (m *merger) rowOf(b *format.Batch, row int) value.Row {
	cells := make(value.Row, 0, len(b.Names))
	for i, name := range b.Names {
		if v := b.Columns[i].At(row); !name.IsHidden() && v.Kind() != value.Absent {
			cells = append(cells, value.Field{Name: name, Value: v})
		}
	}
	return cells
}

func (m *merger) write(c change) {
	if m.old = m.Tx.Live().AppendRow(m.old[:0], c.rid); len(m.old) > 0 {
		m.apply(c)
		return
	}
	const changeBytes, cellBytes = 128, 48
	size := changeBytes
	for _, cell := range c.row {
		if size += cellBytes; cell.Value.Kind() == value.String {
			size += len(cell.Value.Text())
		}
	}
	m.Memory.Reserve(size, "holding rows that repeat a key")
	m.waiting, m.waitingBytes = append(m.waiting, c), m.waitingBytes+size
}

func (m *merger) applyWaiting() {
	for _, u := range m.uniques { // the engine's index has these now, and an update may give one up
		u.taken.clear()
	}
	for _, c := range m.waiting {
		m.old = m.Tx.Live().AppendRow(m.old[:0], c.rid)
		m.apply(c)
	}
	m.Memory.Reserve(-m.waitingBytes, "")
	m.waiting, m.waitingBytes = nil, 0
}

// apply writes a change over m.old. It writes only what differs, since most of a file that is loaded again does not.
func (m *merger) apply(c change) {
	given := c.row
	for _, cell := range m.old {
		if m.settings.Existing == Replace && !cell.Name.IsHidden() && given.Get(cell.Name).Kind() == value.Absent {
			c.row = append(c.row, value.Field{Name: cell.Name})
		}
	}
	c.row = slices.DeleteFunc(c.row, func(cell value.Field) bool { return identical(m.old.Get(cell.Name), cell.Value) })
	if len(c.row) > 0 {
		if err := fault.Try(func() { m.update(c) }); err != nil {
			m.refuse(c, fault.From(err))
			return
		}
	}
	m.Report.UpdatedRecords++
}

func (m *merger) update(c change) {
	changed := func(name value.Name) bool {
		return slices.ContainsFunc(c.row, func(cell value.Field) bool { return cell.Name == name })
	}
	if slices.ContainsFunc(m.t.AllIndexes, func(ix *catalog.Index) bool { return ix.Unique && slices.ContainsFunc(ix.Spec.Columns, changed) }) {
		m.lines.add(c.path, c.rid, &format.Batch{Batch: column.Batch{Rows: 1}, Lines: []int32{0}, FirstLine: c.line})
		if cause := m.claim(append(slices.Clone(m.old), c.row...).Merged().Get, int64(c.rid)); cause != nil {
			panic(cause)
		}
	}
	m.Tx.Update(c.rid, c.row)
}

func (m *merger) refuse(c change, cause *fault.Error) {
	if cause.Kind != fault.Validation && cause.Kind != fault.DuplicateKey {
		panic(cause)
	}
	defer func(path string) { m.settings.Path = path }(m.settings.Path)
	m.settings.Path = c.path
	m.Settle(&format.Batch{FirstLine: c.line, Rejects: []format.Reject{{Cause: cause}}})
}

// identical is stricter than value.Equal, to which 1 and 1.0 are the same.
func identical(a, b value.Value) bool {
	switch kind := a.Kind(); {
	case kind != b.Kind():
		return false
	case kind == value.String:
		return a.Text() == b.Text()
	case kind.IsWord():
		return a.Word() == b.Word()
	}
	return a.IsNull() || slices.Equal(value.Append(nil, a), value.Append(nil, b))
}
