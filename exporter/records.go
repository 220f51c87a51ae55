package exporter

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow/array"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/value"
)

// records are a column of records, held as a vector for each property, which spares making a map of each record.
type records struct {
	rows   int
	keys   []string
	fields []*column.Vector // each has all the rows
}

// readRecords returns nil unless every cell is a record that exists, and they have few properties between them.
func readRecords(cells *column.Vector, view *core.View) *records {
	if cells.Kind != value.Record || count(cells, column.IsNull)+count(cells, column.IsAbsent) > 0 {
		return nil
	}
	r, consecutive := &records{rows: cells.Len()}, true
	for row, rid := range cells.Words {
		consecutive = consecutive && rid == cells.Words[0]+int64(row)
	}
	gather := func(name value.Name) *column.Vector {
		field := &column.Vector{}
		view.Gather(field, cells.Words, consecutive, name)
		return field
	}
	names, types := view.Names(nil, cells.Words), gather(value.TypeColumn)
	if len(names) > mostFields {
		return nil
	}
	typeNames := &column.Vector{}
	for row := range r.rows {
		t := view.Catalog().Type(catalog.TypeID(types.At(row).Word()))
		if t == nil {
			return nil
		}
		typeNames.Append(value.OfString(t.Name))
	}
	add := func(name value.Name, field *column.Vector) {
		if count(field, column.IsAbsent) < r.rows {
			r.keys, r.fields = append(r.keys, name.String()), append(r.fields, detached(field, view))
		}
	}
	for _, name := range names {
		if !name.IsHidden() && !slices.Contains(attributeNames[:], name) {
			add(name, gather(name))
		}
	}
	for i, field := range []*column.Vector{ridTexts(cells), typeNames, gather(value.OutColumn), gather(value.InColumn)} {
		add(attributeNames[i], field)
	}
	return r
}

// ridTexts spells RIDs, none of them null, in one allocation.
func ridTexts(rids *column.Vector) *column.Vector {
	spelled, ends, texts := make([]byte, 0, 12*rids.Len()), make([]int, rids.Len()+1), &column.Vector{}
	for row, rid := range rids.Words {
		spelled = value.RID(rid).Append(spelled)
		ends[row+1] = len(spelled)
	}
	texts.Extend(value.String, rids.Len())
	whole := string(spelled)
	for row := range texts.Texts {
		texts.Texts[row] = whole[ends[row]:ends[row+1]]
	}
	return texts
}

func (r *records) size() (bytes int) {
	for _, field := range r.fields {
		bytes += field.Size(0, r.rows)
	}
	return bytes
}

func (r *records) appendRange(more *records, from, to int) {
	for i, key := range more.keys {
		at := slices.Index(r.keys, key)
		if at < 0 {
			at, r.keys, r.fields = len(r.keys), append(r.keys, key), append(r.fields, &column.Vector{})
			r.fields[at].AppendMissing(column.IsAbsent, r.rows)
		}
		r.fields[at].AppendRange(more.fields[i], from, to)
	}
	r.rows += to - from
	for _, field := range r.fields {
		field.AppendMissing(column.IsAbsent, r.rows-field.Len())
	}
}

func (r *records) appendMaps(maps *column.Vector, from, to int) {
	for row := from; row < to; row++ {
		entries := make([]value.Entry, 0, len(r.keys))
		for i, field := range r.fields {
			if v := field.At(row); v.Kind() != value.Absent {
				entries = append(entries, value.Entry{Key: r.keys[i], Value: v})
			}
		}
		maps.Append(value.OfMap(entries))
	}
}

// build fills a struct that has a field for each of the keys, and maybe for others.
func (r *records) build(to *array.StructBuilder, l *Layout) {
	to.AppendValues(slices.Repeat([]bool{true}, r.rows))
	for i, child := range l.children {
		field := to.FieldBuilder(i)
		at := slices.Index(r.keys, l.keys[i])
		if at < 0 {
			field.AppendNulls(r.rows)
			continue
		}
		for row := range r.rows {
			child.append(field, r.fields[at].At(row))
		}
	}
}

// recordsLayout returns the struct that holds some records and the cells beside them, or nil if none does.
func recordsLayout(held []*records, others []*column.Vector) *Layout {
	var fields structFields
	if !all(each(others), func(v value.Value) bool { return v.Kind() == value.Map && fields.addMap(v) }) {
		return nil
	}
	for _, r := range held {
		for i, key := range r.keys {
			fields.add(key, r.fields[i])
		}
	}
	return fields.layout(0)
}
