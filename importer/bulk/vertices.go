package bulk

import (
	"fmt"
	"slices"

	"arcadedb/core/catalog"
	vector "arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
)

type vertexSink struct {
	*records
	id               int // its place, or -1 for vertices that no edge can name
	space            *space
	scratch, holders vector.Vector
}

func (j *job) newVertexSink(r *records) func() format.Sink {
	prototype := vertexSink{records: r, id: r.place(identity)}
	if prototype.id >= 0 {
		prototype.space = j.space(r.kept[prototype.id].space)
	}
	r.typeOf = prototype.vertexType
	return func() format.Sink {
		sink := prototype
		return &sink
	}
}

func (s *vertexSink) vertexType(labels []string) *catalog.Type {
	if labels = append(labels, s.g.labels...); len(labels) == 0 && s.g.table != "" {
		labels = []string{s.g.table}
	}
	t := s.tx.TypeOfLabels(labels)
	if s.id < 0 {
		return t
	}
	id := s.kept[s.id]
	if s.indexed {
		t = s.index(t, id)
	}
	if s.space.t == nil {
		s.space.t, s.space.key = t, id.name
	}
	return t
}

func (s *vertexSink) index(t *catalog.Type, id column) *catalog.Type {
	if t.Rule(value.NameOf(id.name)) == nil {
		s.tx.CreateProperty(t, catalog.Property{Name: id.name, Type: id.dataType})
	}
	if !slices.ContainsFunc(t.AllIndexes, func(ix *catalog.Index) bool { return ix.Unique && slices.Equal(ix.Properties, []string{id.name}) }) {
		s.tx.CreateIndex(s.tx.Catalog().Type(t.ID), catalog.IndexDef{Kind: catalog.Hash, Unique: true, Properties: []string{id.name}})
	}
	return s.tx.Catalog().Type(t.ID)
}

func (s *vertexSink) Prepare(b *format.Batch) { s.prepare(b) }

func (s *vertexSink) Store(b *format.Batch) {
	if s.id < 0 {
		s.Settle(b)
		s.store(b, nil)
		return
	}
	s.claimIDs(b)
	s.Settle(b)
	keys := mapKeys(&s.scratch, b.Columns[s.id])
	s.store(b, func(row int, rid value.RID) { s.space.ids.Put(keys.At(row), rid) })
}

// claimIDs marks the batch's ids as taken, and drops the rows whose ids are taken already or empty.
func (s *vertexSink) claimIDs(b *format.Batch) {
	var dropped []int
	ids, heading := b.Columns[s.id], s.kept[s.id].heading
	if ids.DropEmptyStates(); len(ids.States) == 0 { // asking for all at once overlaps the cache misses
		s.space.ids.GetAll(s.holders.Reset(value.Link, b.Rows), mapKeys(&s.scratch, ids))
	}
	for row := range b.Rows {
		id, cause := ids.At(row), (*fault.Error)(nil)
		if id.IsNull() {
			cause = fault.New(fault.Import, "the id is empty")
		} else if holder := s.space.ids.Put(mapKey(id), value.NoRID); holder != 0 {
			s.space.ids.Put(mapKey(id), holder)
			cause = fault.New(fault.DuplicateKey, "an earlier row has the id %s%s", id.Quoted(), s.space.qualifier())
		}
		if cause == nil {
			continue
		}
		if dropped = append(dropped, row); s.skipDuplicates && !id.IsNull() {
			s.skipDuplicate(s.Locate(b.FirstLine+int64(b.Lines[row]), heading, cause))
		} else {
			b.Rejects = append(b.Rejects, format.Reject{Line: b.Lines[row], Column: heading, Cause: cause})
		}
	}
	b.Drop(dropped)
}

func (s *vertexSink) skipDuplicate(cause *fault.Error) {
	if s.duplicates++; s.duplicates == 1 {
		s.Warnings = append(s.Warnings, "nodes with a duplicate id were skipped; the first is at "+cause.Message)
	}
	s.Skipped++
	s.noteSkipped(cause)
}

func (s *space) qualifier() string {
	if s.name == "" {
		return ""
	}
	return fmt.Sprintf(" in %q", s.name)
}
