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
	id                int // its place, or -1 for vertices that no edge can name
	space             *space
	scratch, vertices vector.Vector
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
	s.dropEmptyIDs(b)
	s.claimIDs(b)
	s.Settle(b)
	vertices := s.vertices.Reset(value.Link, b.Rows)
	s.store(b, func(row int, rid value.RID) { vertices[row] = int64(rid) })
	s.space.ids.SwapAll(vertices, mapKeys(&s.scratch, b.Columns[s.id]))
}

func (s *vertexSink) dropEmptyIDs(b *format.Batch) {
	var dropped []int
	for row := range b.Rows {
		if b.Columns[s.id].At(row).IsNull() {
			cause := fault.New(fault.Import, "the id is empty")
			dropped, b.Rejects = append(dropped, row), append(b.Rejects, format.Reject{Line: b.Lines[row], Column: s.kept[s.id].heading, Cause: cause})
		}
	}
	b.Drop(dropped)
}

// claimIDs marks the batch's ids as taken, and drops the rows whose ids are taken already.
func (s *vertexSink) claimIDs(b *format.Batch) {
	var dropped []int
	ids, heading, holders := b.Columns[s.id], s.kept[s.id].heading, s.vertices.Reset(value.Link, b.Rows)
	claimed := value.NoRID
	for row := range holders {
		holders[row] = int64(claimed)
	}
	s.space.ids.SwapAll(holders, mapKeys(&s.scratch, ids))
	for row, holder := range holders {
		if key := s.kept[s.id].name; holder == 0 && s.skipDuplicates && key != "" { // otherwise the index refuses it
			holder = int64(s.space.stored(s.tx.Live(), key, ids.At(row)))
		}
		if holder == 0 {
			continue
		} else if value.RID(holder) != claimed {
			s.space.ids.Put(mapKey(ids.At(row)), value.RID(holder))
		}
		cause := fault.New(fault.DuplicateKey, "another vertex has the id %s%s", ids.At(row).Quoted(), s.space.qualifier())
		if dropped = append(dropped, row); s.skipDuplicates {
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
