package load

import (
	"encoding/binary"
	"slices"

	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/importer/format"
)

// recordKeys matches documents or vertices by their key's columns.
type recordKeys struct {
	*finder
	places []int
	parts  []value.Value
}

func (k *recordKeys) keyOf(b *format.Batch, row int) value.Value {
	k.parts = k.parts[:0]
	for _, place := range k.places {
		k.parts = append(k.parts, b.Columns[place].At(row))
	}
	return joined(k.parts)
}

func (k *recordKeys) match(b *format.Batch, row int) int64 { return k.find(k.keyOf(b, row)) }

func (k *recordKeys) note(b *format.Batch, row int, word int64) { k.ids.put(k.keyOf(b, row), word) }

func (k *recordKeys) forget() bool { return false }

// twins matches edges by their ends and some columns. A stored edge is found in its source's adjacency, so memory
// holds only the new edges that are not visible yet, and those of the sources with too many to search.
type twins struct {
	*edgeLoad
	names  []value.Name
	places []int
	known  idMap
	hubs   idMap // the sources whose edges are in known

	source        int64 // of the edges in rids, which end at targets
	rids, targets []int64
	cursor        table.Cursor
	encoded       []byte
	parts, stored []value.Value
}

// hubDegree is about how many targets can be compared in the time of one look-up that misses the cache.
const hubDegree = 256

func (e *edgeLoad) newTwins(p *plan, ends [2]int) *twins {
	t := &twins{edgeLoad: e, known: idMap{memory: e.Memory}, hubs: idMap{memory: e.Memory}}
	var columns []int
	for _, name := range e.settings.EdgeKey {
		if at := p.named(name); at != ends[0] && at != ends[1] {
			p.columns[at].Omit, columns = false, append(columns, at)
		}
	}
	for _, at := range columns {
		t.names, t.places = append(t.names, p.columns[at].Name), append(t.places, p.place(at))
	}
	e.ends[0].place, e.ends[1].place = p.place(ends[0]), p.place(ends[1])
	return t
}

// keyOf returns a row's ends, and sets parts to the rest of its key.
func (t *twins) keyOf(b *format.Batch, row int) (from, to int64) {
	t.parts = t.parts[:0]
	for _, place := range t.places {
		t.parts = append(t.parts, b.Columns[place].At(row))
	}
	return b.Columns[len(b.Columns)-2].Words[row], b.Columns[len(b.Columns)-1].Words[row]
}

// encode returns a key that is valid until the next call.
func (t *twins) encode(from, to int64, parts []value.Value) value.Value {
	t.encoded = binary.AppendVarint(binary.AppendVarint(t.encoded[:0], from), to)
	for _, part := range parts {
		if part.IsNull() {
			part = value.Nil
		}
		t.encoded = value.AppendKey(t.encoded, part)
	}
	return value.OfString(format.Borrow(t.encoded))
}

func (t *twins) match(b *format.Batch, row int) int64 {
	from, to := t.keyOf(b, row)
	if from != t.source {
		t.visit(from)
	}
	if found := t.known.get(t.encode(from, to, t.parts)); found != unknown {
		return found
	}
	for at := 0; ; at++ {
		next := slices.Index(t.targets[at:], to)
		if at += next; next < 0 {
			return absent
		}
		if slices.EqualFunc(t.parts, t.partsOf(t.rids[at]), func(a, b value.Value) bool { return a.IsNull() && b.IsNull() || value.Equal(a, b) }) {
			return t.rids[at]
		}
	}
}

func (t *twins) partsOf(rid int64) []value.Value {
	t.stored = t.stored[:0]
	for _, name := range t.names {
		t.stored = append(t.stored, t.Tx.Live().Get(value.RID(rid), name))
	}
	return t.stored
}

// visit reads the stored edges of a source: into rids and targets, or once into known if they are many.
func (t *twins) visit(source int64) {
	if t.source, t.rids, t.targets = source, t.rids[:0], t.targets[:0]; t.hubs.getInt(source) != 0 {
		return
	}
	keys := index.Exactly(index.Key{Word: source})
	for _, bucket := range t.t.Buckets {
		t.Tx.Live().Rows(&t.cursor.Rows, bucket)
		t.cursor.Next(t.cursor.Seek(&index.Adjacency[0], &keys), &t.rids, &t.targets)
	}
	if len(t.rids) <= hubDegree {
		return
	}
	for at, rid := range slices.Backward(t.rids) { // of several with one key the first counts, as in match
		t.known.put(t.encode(source, t.targets[at], t.partsOf(rid)), rid)
	}
	t.hubs.put(value.OfInt(source), 1)
	t.rids, t.targets = t.rids[:0], t.targets[:0]
}

func (t *twins) note(b *format.Batch, row int, word int64) {
	from, to := t.keyOf(b, row)
	t.known.put(t.encode(from, to, t.parts), word)
}

func (t *twins) describe(b *format.Batch, row int) *fault.Error {
	t.keyOf(b, row)
	var names []string
	var key []value.Value
	for _, end := range t.ends {
		names, key = append(names, end.heading), append(key, b.Columns[end.place].At(row))
	}
	for _, name := range t.names {
		names = append(names, name.String())
	}
	return fault.New(fault.DuplicateKey, "there is already a %s edge with %s", t.t.Name, showKey(names, append(key, t.parts...)))
}

func (t *twins) forget() bool {
	if int64(t.known.bytes()) < t.Memory.Budget.Limit()/8 {
		return false
	}
	t.known.clear()
	t.hubs.clear()
	t.source = 0
	return true
}
