package load

import (
	"cmp"
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
)

// End says how one end of each edge is found: it is the vertex of Type whose Property has the value in Column.
// Property defaults to Column.
type End struct{ Type, Column, Property string }

// Missing is what to do about an end that no vertex has.
type Missing string

// The ways to deal with a missing end.
const (
	Fail   Missing = "error"
	Skip   Missing = "skip"
	Create Missing = "create"
)

// edgeEnd is an End, bound to a table and a type.
type edgeEnd struct {
	*finder
	heading string
	place   int // of its keys in the batches
}

// edgeLoad is what the sinks of one table share.
type edgeLoad struct {
	*Writer
	ends    [2]edgeEnd
	missing Missing
	merger  *merger // nil if edges have no key
}

// Edges loads a table's rows as edges. It is for Run to call.
func (l *Loader) Edges(table format.Table, typeName string, ends [2]End, missing Missing) bool {
	e, p := &edgeLoad{missing: missing}, l.newPlan(table.Header())
	var types [2]catalog.TypeID
	var keys [2]Key
	for i, end := range ends {
		t := l.Tx.EnsureType(end.Type, catalog.Vertex)
		key := Key{Property: spelledAs(t, cmp.Or(end.Property, p.property(end.Column))), Type: p.typeOf(end.Column)}
		key.Shared = indexOn(t, key.properties()) != nil // whatever index there is will do
		types[i], keys[i] = l.declareKey(t.ID, key).ID, key
	}
	t := l.Tx.EnsureType(typeName, catalog.Edge)
	if len(table.Header()) == 0 {
		return true
	}
	e.ends[0].finder = l.newFinder(l.Tx.Catalog().Type(types[0]), keys[0])
	if e.ends[1].finder = e.ends[0].finder; types[0] != types[1] || keys[0].Property != keys[1].Property {
		e.ends[1].finder = l.newFinder(l.Tx.Catalog().Type(types[1]), keys[1])
	}
	columns := [2]int{p.named(ends[0].Column), p.named(ends[1].Column)}
	t = l.declareTypes(p, t, columns[:]...)
	p.bind(t)
	e.bind(p, columns)
	if e.Writer = l.NewWriter(t); l.settings.Existing != "" {
		twins := e.newTwins(p, columns)
		e.merger = e.newMerger(twins, e.ends[0].place, e.ends[1].place)
		e.merger.clash = twins.describe
	}
	return l.read(table, p.columns, func() format.Sink { return &edgeSink{edgeLoad: e} }, e.finish)
}

// bind has the ends' columns read as their keys, under names that no property has.
func (e *edgeLoad) bind(p *plan, columns [2]int) {
	from, to := &e.ends[0], &e.ends[1]
	p.columns[columns[0]] = format.Column{Name: keyColumn, Rule: from.rule, Key: 1}
	switch {
	case from.finder == to.finder:
		p.columns[columns[1]] = p.columns[columns[0]]
	case columns[0] != columns[1]:
		p.columns[columns[1]] = format.Column{Name: keyColumn, Rule: to.rule, Key: 2}
	case from.rule == nil || to.rule != nil && to.rule.Kind == value.String: // text loses nothing that the other needs
		p.columns[columns[1]].Rule = to.rule
	}
	for i, at := range columns {
		e.ends[i].heading, e.ends[i].place = p.header[at], p.place(at)
	}
}

var keyColumn = value.NameOf("\x00key")

func (e *edgeLoad) finish() {
	e.FinishWriters()
	for _, end := range e.ends {
		end.declareKey(end.t.ID, end.key)
	}
}

// edgeSink adds the two ends to a batch as its last columns.
type edgeSink struct {
	*edgeLoad
	links [2]column.Vector
}

// columns returns one end's keys, and what has been found for them.
func (s *edgeSink) columns(b *format.Batch, i int) (keys *column.Vector, found []int64) {
	return s.ends[i].conform(b.Columns[s.ends[i].place]), b.Columns[len(b.Columns)-2+i].Words
}

func (s *edgeSink) Prepare(b *format.Batch) {
	for _, end := range s.ends {
		rejectEmptyKeys(b, end.place, end.heading)
	}
	if s.merger == nil {
		s.Screen(s.t, b)
	}
	b.Names, b.Columns = append(b.Names, value.OutColumn, value.InColumn), append(b.Columns, &s.links[0], &s.links[1])
	for i, end := range s.ends {
		s.links[i].Reset(value.Link, b.Rows)
		keys, found := s.columns(b, i)
		end.lookUp(found, keys)
	}
}

func (s *edgeSink) Store(b *format.Batch) {
	var keys [2]*column.Vector
	var found [2][]int64
	for i, end := range s.ends {
		keys[i], found[i] = s.columns(b, i)
		end.resolve(found[i], keys[i])
	}
	lacking := s.dropUnattached(b, keys, found)
	if s.merger == nil {
		s.DropDuplicates(b)
	} else if lacking { // a row that lacks an end is new, and should not leave a vertex behind if it is faulty
		s.merger.screen(b, func(row int) bool {
			return b.Columns[len(b.Columns)-2].Words[row] <= 0 || b.Columns[len(b.Columns)-1].Words[row] <= 0
		})
	}
	if s.Settle(b); lacking {
		s.createEnds(b)
	}
	if s.merger != nil {
		s.merger.store(b)
	} else {
		s.Add(b, s.ends[0].place, s.ends[1].place)
	}
}

// dropUnattached takes out the rows whose ends will not be there, and reports whether any end has to be created.
func (s *edgeSink) dropUnattached(b *format.Batch, keys [2]*column.Vector, found [2][]int64) (lacking bool) {
	if s.missing == Skip { // a key that is empty, or not of its type, has no vertex either
		b.Rejects = slices.DeleteFunc(b.Rejects, func(reject format.Reject) bool {
			ofEnd := reject.Column == s.ends[0].heading || reject.Column == s.ends[1].heading
			if ofEnd = ofEnd && (reject.Cause == errEmptyKey || reject.Cause.Kind == fault.Validation); ofEnd {
				s.SkipEdge(b.FirstLine+int64(reject.Line), reject.Column, func() *fault.Error { return reject.Cause })
			}
			return ofEnd
		})
	}
	var dropped []int
	for row := range b.Rows {
		if found[0][row] > 0 && found[1][row] > 0 {
			continue
		}
		i := 0
		if found[0][row] > 0 || found[1][row] == ambiguous {
			i = 1
		}
		if s.missing == Create && found[i][row] != ambiguous {
			lacking = true
			continue
		}
		end, key, state := &s.ends[i], keys[i].At(row), found[i][row]
		if state == ambiguous || s.missing == Fail {
			b.Rejects = append(b.Rejects, format.Reject{Line: b.Lines[row], Column: end.heading, Cause: end.notFound(key, state,
				`; import those vertices first, or pass on_missing="create" or "skip"`)})
		} else {
			s.SkipEdge(b.FirstLine+int64(b.Lines[row]), end.heading, func() *fault.Error { return end.notFound(key, state, "") })
		}
		dropped = append(dropped, row)
	}
	b.Drop(dropped)
	return lacking
}

// createEnds makes the vertices in the order of the rows, the source before the target.
func (s *edgeSink) createEnds(b *format.Batch) {
	var keys [2]*column.Vector
	var found [2][]int64
	for i := range s.ends {
		keys[i], found[i] = s.columns(b, i)
	}
	for row := range b.Rows {
		for i := range found {
			if found[i][row] <= 0 && !repeats(keys[i], row) {
				s.ends[i].promise(keys[i].At(row), b.Lines[row])
			}
		}
	}
	for i, end := range s.ends {
		end.create(b.FirstLine)
		end.resolve(found[i], keys[i])
	}
}
