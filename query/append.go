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
	Sources, Targets []value.Value
}

// Append adds groups of records as one statement. It returns the RID of each group's first record; the others follow.
func (s *Session) Append(ctx context.Context, groups []NewRecords) (firsts []value.RID, err error) {
	err = s.Do(ctx, func(tx *core.Tx) {
		var appender *core.Appender // neighbouring groups of a type share one, and so are loaded in bulk
		for i := range groups {
			t := tx.Catalog().Named(groups[i].Type)
			if core.RequireKind(t, groups[i].Kind); appender == nil {
				appender = tx.Append(t)
			}
			firsts = append(firsts, appender.Add(groups[i].batch()))
			if i == len(groups)-1 || groups[i+1].Type != groups[i].Type {
				appender.Finish()
				appender = nil
			}
		}
	})
	return firsts, err
}

func (r *NewRecords) batch() *column.Batch {
	b := r.Columns
	if len(r.Sources) != len(r.Targets) || len(r.Sources) > 0 && b.Rows > 0 && len(r.Sources) != b.Rows {
		fault.Raise(fault.Argument, "%d sources, %d targets and %d sets of properties are given; they must be as many",
			len(r.Sources), len(r.Targets), b.Rows)
	}
	for _, name := range b.Names {
		catalog.CheckName("property", name.String())
	}
	if b.Rows = max(b.Rows, len(r.Sources)); r.Kind == catalog.Edge {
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

func links(ends []value.Value) *column.Vector {
	v := &column.Vector{}
	for i := range v.Reset(value.Link, len(ends)) {
		v.Words[i] = int64(functions.RIDOf(ends[i]))
	}
	return v
}
