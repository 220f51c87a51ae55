package query

import (
	"context"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// NewRecords is records of one type to add at once. Edges also have Sources and Targets, and their Columns may then have no rows.
type NewRecords struct {
	Type             string
	Kind             catalog.Kind
	Columns          *column.Batch
	Sources, Targets *column.Vector
}

// Append adds groups of records as one statement, and asks for each when it needs it. It returns the RID of each group's
// first record; the others follow.
func (s *Session) Append(ctx context.Context, groups int, next func() NewRecords) (firsts []value.RID, err error) {
	err = s.Do(ctx, func(tx *core.Tx) {
		var appender *core.Appender // neighbouring groups of a type share one, and so are loaded in bulk
		var appending string
		for range groups {
			group := next()
			if appender != nil && group.Type != appending {
				appender.Finish()
				appender = nil
			}
			t := tx.Catalog().Named(group.Type)
			if core.RequireKind(t, group.Kind); appender == nil {
				appender, appending = tx.Append(t), group.Type
			}
			firsts = append(firsts, appender.Add(group.batch()))
		}
		if appender != nil {
			appender.Finish()
		}
	})
	return firsts, err
}

func (r *NewRecords) batch() *column.Batch {
	b := r.Columns
	if r.Kind == catalog.Edge && (r.Sources.Len() != r.Targets.Len() || b.Rows > 0 && r.Sources.Len() != b.Rows) {
		fault.Raise(fault.Argument, "%d sources, %d targets and %d sets of properties are given; they must be as many",
			r.Sources.Len(), r.Targets.Len(), b.Rows)
	}
	for _, name := range b.Names {
		catalog.CheckName("property", name.String())
	}
	if r.Kind == catalog.Edge {
		b.Rows = r.Sources.Len()
		b.Names, b.Columns = append(b.Names, value.OutColumn, value.InColumn), append(b.Columns, links(r.Sources), links(r.Targets))
	}
	return b
}

// BatchOf turns rows into columns. Each row is a map, or null for an empty one.
func BatchOf(rows []value.Value) *column.Batch {
	b, columns := &column.Batch{Rows: len(rows)}, map[string]*column.Vector{}
	for row, properties := range rows {
		if !properties.IsNull() && properties.Kind() != value.Map {
			functions.Mismatch("a map of properties", properties)
		}
		for i, entry := range properties.Map() {
			var v *column.Vector
			if i < len(b.Names) && b.Names[i].String() == entry.Key {
				v = b.Columns[i]
			} else if v = columns[entry.Key]; v == nil {
				v = &column.Vector{}
				columns[entry.Key], b.Names, b.Columns = v, append(b.Names, value.NameOf(entry.Key)), append(b.Columns, v)
			}
			v.AppendMissing(column.IsAbsent, row-v.Len())
			v.Append(entry.Value)
		}
	}
	for _, v := range b.Columns {
		v.AppendMissing(column.IsAbsent, b.Rows-v.Len())
	}
	return b
}

func links(ends *column.Vector) *column.Vector {
	v, plain := &column.Vector{}, ends.Kind == value.String && len(ends.States) == 0
	for i := range v.Reset(value.Link, ends.Len()) {
		rid, parsed := value.NoRID, false
		if plain && i > 0 && ends.Texts[i] == ends.Texts[i-1] {
			rid, parsed = value.RID(v.Words[i-1]), true
		} else if plain {
			rid, parsed = value.ParseRID(ends.Texts[i])
		}
		if !parsed {
			rid = functions.RIDOf(ends.At(i))
		}
		v.Words[i] = int64(rid)
	}
	return v
}
