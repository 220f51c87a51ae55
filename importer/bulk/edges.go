package bulk

import (
	"maps"
	"slices"

	"arcadedb/core/catalog"
	vector "arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
)

type edgeSink struct {
	*records
	ends    [2]edgeEnd
	links   [2]vector.Vector
	scratch vector.Vector
}

type edgeEnd struct {
	place  int
	spaces []*space // where to look; several if the header names none
}

func (j *job) newEdgeSink(r *records) func() format.Sink {
	var ends [2]edgeEnd
	for side, wanted := range [...]role{start, end} {
		ends[side].place = r.place(wanted)
		name := r.kept[ends[side].place].space
		switch t := j.tx.Catalog().Find(name); {
		case name == "" && j.indexed && len(j.spaces) > 0:
			for _, each := range slices.Sorted(maps.Keys(j.spaces)) {
				ends[side].spaces = append(ends[side].spaces, j.spaces[each])
			}
		case name != "" && j.spaces[name] == nil && (t == nil || t.Kind != catalog.Vertex):
			r.g.fail(r.kept[ends[side].place].heading, "no vertices are loaded as %q, and no vertex type has that name%s",
				name, fault.Suggest(name, slices.Collect(maps.Keys(j.spaces))))
		default:
			ends[side].spaces = []*space{j.space(name)}
		}
	}
	r.typeOf = func(labels []string) *catalog.Type {
		if labels = append(labels, r.g.labels...); len(labels) == 0 && r.g.table == "" {
			fault.Raise(fault.Import, "the relationship has no type; give a :TYPE column, or write the entry as TYPE=file")
		}
		return j.tx.EnsureType(append(labels, r.g.table)[0], catalog.Edge)
	}
	return func() format.Sink { return &edgeSink{records: r, ends: ends} }
}

// Prepare looks the ends up on many threads, unless Store may be adding to the maps meanwhile.
func (s *edgeSink) Prepare(b *format.Batch) {
	s.prepare(b)
	for side, e := range s.ends {
		ids, found := b.Columns[e.place], s.links[side].Reset(value.Link, b.Rows)
		if ids.DropEmptyStates(); len(ids.States) == 0 && len(e.spaces) == 1 && s.onMissing != createMissing {
			e.spaces[0].ids.GetAll(found, mapKeys(&s.scratch, ids))
		} else {
			clear(found)
		}
	}
}

func (s *edgeSink) Store(b *format.Batch) {
	var dropped []int
	for row := range b.Rows {
		if (s.links[0].Words[row] == 0 || s.links[1].Words[row] == 0) && !s.attach(b, row) {
			dropped = append(dropped, row)
		}
	}
	s.Settle(b)
	withEnds := *b
	withEnds.Names = append(slices.Clip(b.Names), value.OutColumn, value.InColumn)
	withEnds.Columns = append(slices.Clip(b.Columns), &s.links[0], &s.links[1])
	withEnds.Drop(dropped)
	s.store(&withEnds, nil)
}

// attach finds or makes the ends that Prepare did not find, and reports whether the edge has both.
func (s *edgeSink) attach(b *format.Batch, row int) bool {
	for side, e := range s.ends {
		link, id, heading := &s.links[side].Words[row], b.Columns[e.place].At(row), s.kept[e.place].heading
		if *link != 0 {
			continue
		}
		vertex, cause := s.find(e.spaces, id)
		if *link = int64(vertex); cause == nil {
			continue
		}
		if line := b.FirstLine + int64(b.Lines[row]); s.onMissing == skipMissing {
			s.SkipEdge(line, heading, func() *fault.Error { return cause })
			s.noteSkipped(s.Locate(line, heading, cause))
		} else {
			cause.Message += s.remedy
			b.Rejects = append(b.Rejects, format.Reject{Line: b.Lines[row], Column: heading, Cause: cause})
		}
		return false
	}
	return true
}

func (s *edgeSink) find(spaces []*space, id value.Value) (vertex value.RID, _ *fault.Error) {
	if id.IsNull() {
		return 0, fault.New(fault.Import, "the id is empty")
	}
	for _, each := range spaces {
		found := each.ids.Get(mapKey(id))
		if found == 0 {
			found = each.stored(s.tx.Live(), each.key, id)
		}
		if found != 0 && vertex != 0 && found != vertex {
			return 0, fault.New(fault.Import, "several tables have the id %s; name one in the header, as in :SRC(%s)", id.Quoted(), each.name)
		}
		vertex = max(vertex, found)
	}
	home := spaces[0]
	if vertex == 0 && s.onMissing == createMissing && len(spaces) == 1 && home.t != nil {
		vertex = s.tx.Insert(s.tx.Catalog().Type(home.t.ID), value.Row{{Name: value.NameOf(home.key), Value: id}})
		home.ids.Put(mapKey(id), vertex)
		s.Report.CreatedVertices++
		s.Report.ImpliedVertices++
	}
	if vertex == 0 && len(spaces) > 1 {
		return 0, fault.New(fault.Import, "no vertex has the id %s, and the header does not say which table it belongs in", id.Quoted())
	} else if vertex == 0 {
		return 0, fault.New(fault.Import, "no vertex has the id %s%s", id.Quoted(), home.qualifier())
	}
	return vertex, nil
}
