package load

import (
	"slices"
	"sync"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/importer/format"
)

// What a finder has for a key besides a vertex's RID.
const (
	unknown   = 0
	absent    = -1 // the index was asked, and has no such vertex
	ambiguous = -2
	promised  = -3 // its vertex is among those about to be created
)

// probeCost is about how many keys can be scanned into the map in the time of one look-up in the index.
const probeCost = 32

// finder finds the records of one type by a key. It asks the index for as long as that has cost less than reading
// all the keys would, so a small file does not pay for a large type, and a large file pays at most twice.
type finder struct {
	*Loader
	t        *catalog.Type
	key      Key
	property value.Name    // the key's first
	rule     *catalog.Rule // of that; nil while no record has it
	index    *catalog.Index

	mu     sync.RWMutex // for ids, which only Store changes
	ids    idMap
	probes int64 // that may still be made; negative once every stored key is in ids
	cursor table.Cursor
	rids   []int64

	writer  *Writer // of the vertices that are created, if there are any
	created format.Batch
	keys    column.Vector
}

func (l *Loader) newFinder(t *catalog.Type, key Key) *finder {
	f := &finder{Loader: l, t: t, key: key, property: value.NameOf(key.Property), ids: idMap{memory: l.Memory}, probes: -1}
	if f.rule, f.index = t.Rule(f.property), indexOn(t, key.properties()); f.index != nil {
		f.probes = l.Tx.Live().Count(t) / probeCost
	}
	return f
}

// eachKey calls fn for the records of a type that have a value for each of some properties. fn may not keep the key.
func (l *Loader) eachKey(view *core.View, t *catalog.Type, properties []value.Name, fn func(key value.Value, rid int64)) {
	columns, key := make([]column.Vector, len(properties)), make([]value.Value, len(properties))
	view.Each(t, func(rids []int64) {
		fault.Check(l.Context.Err())
		for i, name := range properties {
			columns[i].Clear()
			view.Gather(&columns[i], rids, table.Consecutive(rids), name)
		}
		for row, rid := range rids {
			for i := range columns {
				key[i] = columns[i].At(row)
			}
			if !slices.ContainsFunc(key, value.Value.IsNull) {
				fn(joined(key), rid)
			}
		}
	})
}

// lookUp sets what is known so far of each key. Any goroutine may call it.
func (f *finder) lookUp(found []int64, keys *column.Vector) {
	f.mu.RLock()
	defer f.mu.RUnlock()
	f.ids.getAll(found, keys)
}

// resolve finishes what lookUp began: afterwards a key that is not found has no vertex.
func (f *finder) resolve(found []int64, keys *column.Vector) {
	for row := range found {
		switch {
		case found[row] > 0:
		case repeats(keys, row):
			found[row] = found[row-1]
		default:
			found[row] = f.find(keys.At(row))
		}
	}
}

func (f *finder) find(key value.Value) int64 {
	found := f.ids.get(key)
	if found == unknown && f.probes >= 0 {
		return f.fetch(key)
	}
	return found
}

// repeats reports whether a row is known to have the key of the one before. In a file that is sorted by one end,
// nearly every row has a key that is new to its batch, and nearly every row repeats.
func repeats(keys *column.Vector, row int) bool {
	return row > 0 && (keys.Kind == value.Int && keys.Words[row] == keys.Words[row-1] ||
		keys.Kind == value.String && keys.Texts[row] == keys.Texts[row-1])
}

func (f *finder) fetch(key value.Value) int64 {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.probes--; f.probes < 0 {
		f.eachKey(f.Tx.View(), f.t, f.index.Spec.Columns, f.learn)
		return f.ids.get(key)
	}
	f.ids.put(key, absent)
	parts := []value.Value{key}
	if len(f.key.Also) > 0 {
		parts = key.List()
	}
	f.rids = holders(f.rids, f.Tx.Live(), &f.cursor, f.t, f.index, parts)
	for _, rid := range f.rids {
		f.learn(key, rid)
	}
	return f.ids.get(key)
}

func (f *finder) learn(key value.Value, rid int64) {
	if old := f.ids.put(key, rid); old != unknown && old != absent && old != rid {
		f.ids.put(key, ambiguous)
	}
}

// promise notes that a key needs a vertex, unless it has been.
func (f *finder) promise(key value.Value, line int32) {
	if f.ids.get(key) == promised {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.ids.put(key, promised)
	f.keys.Append(key)
	f.created.Lines = append(f.created.Lines, line)
}

// create adds the vertices that were promised.
func (f *finder) create(firstLine int64) {
	if f.keys.Len() == 0 {
		return
	}
	if f.writer == nil {
		f.writer = f.NewWriter(f.t)
	}
	f.created.Batch = column.Batch{Rows: f.keys.Len(), Names: []value.Name{f.property}, Columns: []*column.Vector{&f.keys}}
	f.created.FirstLine = firstLine
	first := f.writer.Add(&f.created)
	f.Report.ImpliedVertices += int64(f.keys.Len())
	f.mu.Lock()
	defer f.mu.Unlock()
	for i := range f.keys.Len() {
		f.ids.put(f.keys.At(i), int64(first)+int64(i))
	}
	f.keys.Clear()
	f.created.Lines = f.created.Lines[:0]
}

// conform returns keys in the property's type, where their column serves two properties of different types.
// A key that does not convert stays as it is, and finds nothing.
func (f *finder) conform(keys *column.Vector) *column.Vector {
	if f.rule == nil || keys.Kind == f.rule.Kind {
		return keys
	}
	converted := &column.Vector{}
	for row := range keys.Len() {
		v, ok := f.rule.Convert(keys.At(row))
		if !ok {
			v = keys.At(row)
		}
		converted.Append(v)
	}
	return converted
}

func (f *finder) notFound(key value.Value, state int64, advice string) *fault.Error {
	if state == ambiguous {
		return fault.New(fault.Import, "more than one %s has %s=%s", f.t.Name, f.property, key.Quoted())
	}
	return fault.New(fault.Import, "no %s has %s=%s%s", f.t.Name, f.property, key.Quoted(), advice)
}
