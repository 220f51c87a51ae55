package load

import (
	"slices"
	"strings"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/importer/format"
)

// Writer adds batches to one type. The engine's own checks fail a whole load, so when faulty rows are to be skipped,
// Screen and DropDuplicates take them out first.
type Writer struct {
	*Loader
	t        *catalog.Type
	appender *core.Appender // nil after Finish
	before   *core.View
	uniques  []*uniqueKeys
	cursor   table.Cursor
	rids     []int64
	finished func() // if not nil, is called once rows have become visible
}

// uniqueKeys are the keys that the file's rows have taken in one index.
type uniqueKeys struct {
	index *catalog.Index
	owner *catalog.Type // nil if it had no records
	taken idMap
	key   []value.Value // of the current row
}

// NewWriter starts adding records of a type. Nothing may change the type until Finish.
func (l *Loader) NewWriter(t *catalog.Type) *Writer {
	if t = l.Tx.Catalog().Type(t.ID); l.settings.OneWay && t.Kind == catalog.Edge && !t.OneWay {
		l.makeOneWay(t)
	}
	w := &Writer{Loader: l, t: l.Tx.Catalog().Type(t.ID), before: l.Tx.View()}
	w.appender, l.writers = l.Tx.Append(w.t), append(l.writers, w)
	for _, ix := range w.t.AllIndexes {
		if ix.Unique && ix.IsPlain() {
			w.watch(ix)
		}
	}
	return w
}

// WriterOf returns the one writer of a type, for a file whose records name their own types.
func (l *Loader) WriterOf(t *catalog.Type) *Writer {
	if l.shared[t.ID] == nil {
		l.shared[t.ID] = l.NewWriter(t)
	}
	return l.shared[t.ID]
}

func (l *Loader) makeOneWay(t *catalog.Type) {
	if l.Tx.Live().Count(t) == 0 {
		l.Tx.MakeOneWay(t)
	} else {
		l.Warnings = append(l.Warnings, t.Name+" has edges that are stored both ways, so edgeBidirectional = false was not applied")
	}
}

func (w *Writer) watch(ix *catalog.Index) {
	if !w.settings.SkipFaults {
		return
	}
	u := &uniqueKeys{index: ix, taken: idMap{memory: w.Memory}}
	if owner := w.before.Catalog().Type(ix.Owner); owner != nil && w.before.Count(owner) > 0 {
		u.owner = owner
	}
	w.uniques = append(w.uniques, u)
}

func cellOf(b *format.Batch, name value.Name, row int) value.Value {
	if at := slices.Index(b.Names, name); at >= 0 {
		return b.Columns[at].At(row)
	}
	return value.Value{}
}

// Screen rejects the rows that break a rule of their type. Any goroutine may call it.
func (l *Loader) Screen(t *catalog.Type, b *format.Batch) {
	if !l.settings.SkipFaults {
		return
	}
	for _, rule := range t.Rules {
		var faulty []int
		for row := 0; row < b.Rows; row++ {
			err := fault.Try(func() {
				for ; row < b.Rows; row++ {
					conformed(rule, cellOf(b, rule.Column, row))
				}
			})
			if err != nil {
				faulty = append(faulty, row)
				b.Rejects = append(b.Rejects, format.Reject{Line: b.Lines[row], Column: rule.Name, Cause: fault.From(err)})
			}
		}
		b.Drop(faulty)
	}
}

func conformed(rule *catalog.Rule, v value.Value) value.Value {
	if rule == nil {
		return v
	}
	return rule.Initial(v)
}

// DropDuplicates rejects the rows of a screened batch whose unique keys are taken, by a record or an earlier row.
func (w *Writer) DropDuplicates(b *format.Batch) {
	var faulty []int
	for row := 0; len(w.uniques) > 0 && row < b.Rows; row++ {
		if cause := w.claim(func(name value.Name) value.Value { return cellOf(b, name, row) }, 0); cause != nil {
			faulty = append(faulty, row)
			b.Rejects = append(b.Rejects, format.Reject{Line: b.Lines[row], Cause: cause})
		}
	}
	b.Drop(faulty)
}

// claim takes the unique keys of a row, or says which is taken. rid is its record's, or 0 if it is new.
func (w *Writer) claim(cell func(value.Name) value.Value, rid int64) *fault.Error {
	if at := slices.IndexFunc(w.uniques, func(u *uniqueKeys) bool { return w.clashes(u, cell, rid) }); at >= 0 {
		return w.uniques[at].duplicate()
	}
	for _, u := range w.uniques {
		if rid == 0 { // the engine's index has an update's keys at once
			u.taken.put(joined(u.key), 1)
		}
	}
	return nil
}

func (w *Writer) clashes(u *uniqueKeys, cell func(value.Name) value.Value, rid int64) bool {
	u.key = u.key[:0]
	for _, name := range u.index.Spec.Columns {
		u.key = append(u.key, conformed(w.t.Rule(name), cell(name)))
	}
	if !slices.ContainsFunc(u.key, func(v value.Value) bool { return !v.IsNull() }) ||
		u.index.Owned && slices.ContainsFunc(u.key, value.Value.IsNull) {
		return false
	}
	if w.rids = w.rids[:0]; u.owner != nil {
		w.rids = holders(w.rids, w.before, &w.cursor, u.owner, u.index, u.key)
	}
	return !slices.Contains(w.rids, rid) && (len(w.rids) > 0 || u.taken.get(joined(u.key)) != 0)
}

// joined returns the parts of a key as one value, which shares their memory.
func joined(key []value.Value) value.Value {
	if len(key) == 1 {
		return key[0]
	}
	return value.OfList(key)
}

func (u *uniqueKeys) duplicate() *fault.Error {
	return fault.New(fault.DuplicateKey, "the key %s is taken already", showKey(u.index.Properties, u.key))
}

func showKey(names []string, key []value.Value) string {
	shown := make([]string, len(key))
	for i, v := range key {
		shown[i] = names[i] + "=" + v.Quoted()
	}
	return strings.Join(shown, ", ")
}

// holders returns, in dst, the records of a type that have a key of an index.
func holders(dst []int64, view *core.View, cursor *table.Cursor, t *catalog.Type, ix *catalog.Index, key []value.Value) []int64 {
	keys := ix.Spec.Probe(key)
	return slices.DeleteFunc(view.Candidates(dst[:0], cursor, t, ix, &keys), func(rid int64) bool {
		for i, v := range key {
			if !value.Equal(view.Get(value.RID(rid), ix.Spec.Columns[i]), v) {
				return true
			}
		}
		return false
	})
}

// Add stores a batch's rows, without the columns at the given places, and returns the RID of the first.
// If they pass the limit, it stores those that fit and ends the load.
func (w *Writer) Add(b *format.Batch, without ...int) value.RID {
	if room := w.Room(); int64(b.Rows) > room {
		w.Add(b.Slice(0, int(room)), without...)
		w.stop()
	}
	w.room.Add(-int64(b.Rows))
	if b.Rows == 0 {
		return value.NoRID
	}
	stored := column.Batch{Rows: b.Rows}
	for i, name := range b.Names {
		if !slices.Contains(without, i) {
			stored.Names, stored.Columns = append(stored.Names, name), append(stored.Columns, b.Columns[i])
		}
	}
	var first value.RID
	if err := fault.Try(func() { first = w.appender.Add(&stored) }); err != nil {
		if cause := fault.From(err); cause.RID != 0 { // the rows had their positions, and an empty batch tells where those end
			w.lines.add(w.settings.Path, w.appender.Add(&column.Batch{})-value.RID(b.Rows), b)
		}
		fault.Check(err)
	}
	w.lines.add(w.settings.Path, first, b)
	return first
}

// Finish makes the rows visible to the transaction, and counts them.
func (w *Writer) Finish() {
	if w.appender == nil {
		return
	}
	rows := int64(w.appender.Finish())
	w.appender = nil
	switch w.t.Kind {
	case catalog.Document:
		w.Report.CreatedDocuments += rows
	case catalog.Vertex:
		w.Report.CreatedVertices += rows
	case catalog.Edge:
		w.Report.CreatedEdges += rows
	}
	if w.finished != nil {
		w.finished()
	}
}
