package mapping

import (
	"cmp"
	"slices"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/load"
)

type writer struct {
	*load.Loader
	types  map[catalog.Kind]string
	keys   map[keyOwner]map[string]value.RID
	pairs  map[catalog.TypeID]map[[2]value.RID]bool
	undo   []func() // for those two, should the current record fail
	stored int64    // records of the file
}

type keyOwner struct {
	t        catalog.TypeID
	property string
}

const entryBytes = 96 // in a map, with room for its growth

func (w *writer) typeOf(r *rule, s *scope) *catalog.Type {
	name := s.resolve(value.OfString(cmp.Or(r.typeName, w.types[r.kind])))
	if name.IsNull() {
		fault.Raise(fault.Import, "the object has no %s to name its type", r.typeName)
	}
	return w.Tx.EnsureType(name.String(), r.kind)
}

// members returns an object's members as properties, but for those that become edges.
func (w *writer) members(r *rule, s *scope) (entries []value.Entry) {
	for _, member := range s.Map() {
		inner := r.nested[member.Key]
		if r.ignored[member.Key] || inner != nil && inner.kind == catalog.Edge {
			continue
		}
		if inner != nil {
			member.Value = w.inner(inner, member.Value, s)
		}
		entries = append(entries, member)
	}
	for _, added := range r.added {
		if v := s.resolve(added.Value); v.Kind() != value.Absent {
			entries = value.Put(entries, added.Key, v)
		}
	}
	return entries
}

// inner makes a link of an object that becomes a record.
func (w *writer) inner(r *rule, v value.Value, parent *scope) value.Value {
	switch {
	case v.Kind() == value.List:
		items := slices.Clone(v.List())
		for i := range items {
			items[i] = w.inner(r, items[i], parent)
		}
		return value.OfList(items)
	case v.Kind() != value.Map:
		return v
	case r.kind == "":
		return value.OfMap(w.members(r, &scope{v, parent}))
	}
	return value.OfLink(w.record(r, &scope{v, parent}))
}

func rowOf(entries []value.Entry) (row value.Row) {
	for _, entry := range entries {
		catalog.CheckName("property", entry.Key)
		row = append(row, value.Field{Name: value.NameOf(entry.Key), Value: entry.Value})
	}
	return row
}

// record makes or finds a vertex or a document, and adds its edges.
func (w *writer) record(r *rule, s *scope) (rid value.RID) {
	row, t := rowOf(w.members(r, s)), w.typeOf(r, s)
	var known map[string]value.RID
	var key string
	if id := row.Get(value.NameOf(r.id)); !id.IsNull() {
		known = w.keysOf(t, r, id)
		t = w.Tx.Catalog().Type(t.ID)
		key = string(value.AppendKey(nil, t.Rule(value.NameOf(r.id)).Apply(id)))
	}
	switch rid = known[key]; {
	case rid != 0 && r.merge:
		w.Tx.Update(rid, row)
		w.Report.UpdatedRecords++
	case rid != 0:
		w.Skipped++
	default:
		if rid = w.Tx.Insert(t, row); known != nil {
			w.Memory.Reserve(entryBytes+len(key), "mapping keys to records")
			known[key], w.undo = rid, append(w.undo, func() { delete(known, key) })
		}
		if r.kind == catalog.Vertex {
			w.Report.CreatedVertices++
		} else {
			w.Report.CreatedDocuments++
		}
	}
	for _, member := range s.Map() {
		if edge := r.nested[member.Key]; edge != nil && edge.kind == catalog.Edge {
			w.edges(edge, rid, &scope{member.Value, s})
		}
	}
	return rid
}

// keysOf declares a rule's key, with the first value if it has no type, and returns the records by it.
func (w *writer) keysOf(t *catalog.Type, r *rule, first value.Value) map[string]value.RID {
	owner, name := keyOwner{t.ID, r.id}, value.NameOf(r.id)
	if known := w.keys[owner]; known != nil {
		return known
	}
	if t.Rule(name) == nil {
		w.Tx.CreateProperty(t, catalog.Property{Name: r.id, Type: cmp.Or(r.idType, value.DataTypeOf(first.Kind()))})
	}
	if t = w.Tx.Catalog().Type(t.ID); !slices.ContainsFunc(t.AllIndexes, func(ix *catalog.Index) bool { return slices.Equal(ix.Properties, []string{r.id}) }) {
		w.Tx.CreateIndex(t, catalog.IndexDef{Kind: catalog.Hash, Unique: true, Properties: []string{r.id}})
	}
	known := map[string]value.RID{}
	w.eachStored(t, func(view *core.View, rid value.RID) { known[string(value.AppendKey(nil, view.Get(rid, name)))] = rid })
	w.keys[owner], w.undo = known, append(w.undo, func() { delete(w.keys, owner) })
	return known
}

func (w *writer) eachStored(t *catalog.Type, fn func(*core.View, value.RID)) {
	view := w.Tx.View()
	view.Each(view.Catalog().Type(t.ID), func(rids []int64) {
		w.Memory.Reserve(entryBytes*len(rids), "finding the records that are stored already")
		for _, rid := range rids {
			fn(view, value.RID(rid))
		}
	})
}

func (w *writer) edges(r *rule, from value.RID, s *scope) {
	target, own := s, &scope{parent: s.parent}
	if r.inField != "" {
		target, own = &scope{s.Get(r.inField), s}, s
	}
	switch {
	case s.Kind() == value.List:
		for _, item := range s.List() {
			w.edges(r, from, &scope{item, s.parent})
		}
		return
	case s.IsNull():
		return
	case target.IsNull():
		fault.Raise(fault.Import, "the object has no %q for its edge to lead to", r.inField)
	}
	ends, t := [2]value.RID{from, w.record(r.in, target)}, w.typeOf(r, s)
	if r.distinct && !w.claim(t, ends) {
		w.Skipped++
		return
	}
	w.Tx.InsertEdge(t, ends[0], ends[1], rowOf(w.members(r, own)))
	w.Report.CreatedEdges++
}

// claim reports whether no edge of a type joins two vertices yet.
func (w *writer) claim(t *catalog.Type, ends [2]value.RID) bool {
	joined := w.pairs[t.ID]
	if joined == nil {
		joined = map[[2]value.RID]bool{}
		w.eachStored(t, func(view *core.View, rid value.RID) {
			joined[[2]value.RID{view.Get(rid, value.OutColumn).RID(), view.Get(rid, value.InColumn).RID()}] = true
		})
		w.pairs[t.ID], w.undo = joined, append(w.undo, func() { delete(w.pairs, t.ID) })
	}
	if joined[ends] {
		return false
	}
	w.Memory.Reserve(entryBytes, "keeping edges distinct")
	joined[ends], w.undo = true, append(w.undo, func() { delete(joined, ends) })
	return true
}
