package sql

import (
	"cmp"
	"slices"

	"arcadedb/core"
	"arcadedb/core/catalog"
	vectors "arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// eachLink calls fn with each link in a value, and the way to it, as FIND REFERENCES spells that.
func eachLink(v value.Value, way string, fn func(value.RID, string)) {
	if v.Kind().IsRID() {
		fn(v.RID(), way)
	}
	for _, item := range v.List() {
		eachLink(item, way+"<elem>.", fn)
	}
	for _, entry := range v.Map() {
		if v.Get("@type").IsNull() {
			entry.Key = "<map:" + entry.Key + ">"
		}
		eachLink(entry.Value, way+entry.Key+".", fn)
	}
}

// eachLinkOf is eachLink for the properties of a record, and the ends of an edge.
func eachLinkOf(row value.Row, fn func(value.RID, string)) {
	for _, field := range row {
		switch kind := field.Value.Kind(); {
		case field.Name == value.OutColumn:
			fn(field.Value.RID(), "@out.")
		case field.Name == value.InColumn:
			fn(field.Value.RID(), "@in.")
		case kind.IsRID() || kind == value.List || kind == value.Map:
			eachLink(field.Value, field.Name.String()+".", fn)
		}
	}
}

var linksOf = functions.Reading("links", 1, 1, func(env *functions.Env, args []value.Value) value.Value {
	var links []value.Value
	eachLinkOf(env.View.Row(args[0].RID()), func(rid value.RID, _ string) { links = append(links, value.OfLink(rid)) })
	return value.OfList(links)
})

// sourceRecords is functions.Records, but also takes the name of a type.
var sourceRecords = functions.Reading("records", 1, 1, func(env *functions.Env, args []value.Value) value.Value {
	if _, isRID := args[0].AsRID(); isRID || args[0].Kind() != value.String {
		return functions.Records.Call(env, args)
	}
	t := env.View.Catalog().Named(args[0].Text())
	if env.View.Count(t) > max(env.Spare()/32, 1<<16) {
		fault.Raise(fault.MemoryLimit, "the type %q has too many records to be named by a variable within the memory limit; write its name out", t.Name)
	}
	var records []value.Value
	env.View.Each(t, func(rids []int64) {
		for _, rid := range rids {
			records = append(records, value.OfRecord(value.RID(rid)))
		}
	})
	return value.OfList(records)
})

func (b *binder) findReferences(f *referenceSearch) (rows plan.Node, row plan.Output) {
	sought := b.Invoke(f.Of.Expr, soughtRecords, b.Expr(f.Of.Expr))
	found := plan.Invoke(allReferences, sought)
	if len(f.Among) > 0 {
		all, record := &plan.Union{}, b.Slot("record")
		for _, t := range f.Among {
			branch := b.target(nil, t)
			all.Branches = append(all.Branches, &plan.Project{From: plan.From{Node: branch}, Items: []plan.Item{{Slot: record, Expr: b.scope.current()}}})
		}
		rows, found = all, plan.Invoke(references, sought, plan.Ref(record))
	}
	rows, row.Element = b.unwind(rows, "reference", found, false)
	return rows, row
}

var (
	// soughtRecords lists RIDs in order, each once.
	soughtRecords = functions.NullAware("rids", 1, 1, func(args []value.Value) value.Value {
		links := functions.Mapped(functions.Items(args[0]), func(v value.Value) value.Value { return value.OfLink(functions.RIDOf(v)) }).List()
		slices.SortFunc(links, byRID)
		return value.OfList(slices.CompactFunc(links, value.Equal))
	})
	references = functions.Reading("references", 2, 2, func(env *functions.Env, args []value.Value) value.Value {
		return value.OfList(appendReferences(nil, env.View, args[0].List(), args[1].RID()))
	})
	// allReferences reads only the types that have a property able to hold a link, and finds other edges by their ends.
	allReferences = functions.Reading("references", 1, 1, func(env *functions.Env, args []value.Value) value.Value {
		var rows []value.Value
		var edges []int64
		var cursor table.Cursor
		view, sought, read := env.View, args[0].List(), map[catalog.TypeID]bool{}
		add := func(rids []int64, wanted func(*catalog.Type) bool) {
			for _, rid := range rids {
				if wanted(view.TypeOf(value.RID(rid))) {
					rows = appendReferences(rows, view, sought, value.RID(rid))
				}
			}
			if fault.Check(env.Context.Err()); int64(len(rows)) > max(env.Spare()/256, 1<<16) {
				fault.Raise(fault.MemoryLimit, "there are more references than the memory limit allows; name the types to search, in brackets")
			}
		}
		for t := range view.Catalog().Types() {
			if read[t.ID] = mayLink(view, t); read[t.ID] {
				view.Each(t, func(rids []int64) { add(rids, func(own *catalog.Type) bool { return own.ID == t.ID }) })
			}
		}
		for _, link := range sought {
			edges = append(edges, view.Edges(nil, &cursor, link.RID())...)
		}
		slices.Sort(edges)
		for batch := range slices.Chunk(slices.Compact(edges), sizes.Batch) {
			add(batch, func(own *catalog.Type) bool { return !read[own.ID] })
		}
		return value.OfList(rows)
	})
)

func mayLink(view *core.View, t *catalog.Type) (links bool) {
	view.EachKind(t.Buckets, func(name value.Name, kind value.Kind) {
		links = links || !name.IsHidden() && (kind.IsRID() || kind == value.List || kind == value.Map || kind == vectors.Mixed)
	})
	return links
}

// appendReferences adds a row for each of the sought records that a record links to.
func appendReferences(rows []value.Value, view *core.View, sought []value.Value, record value.RID) []value.Value {
	var links []value.RID
	var ways [][]value.Value
	eachLinkOf(view.Row(record), func(rid value.RID, way string) {
		if _, wanted := slices.BinarySearchFunc(sought, value.OfLink(rid), byRID); !wanted {
			return
		} else if !slices.Contains(links, rid) {
			links, ways = append(links, rid), append(ways, nil)
		}
		at := slices.Index(links, rid)
		ways[at] = append(ways[at], value.OfString(way))
	})
	for i, link := range links {
		rows = append(rows, value.OfMap(report{}.with("rid", value.OfLink(link)).with("referredBy", value.OfLink(record)).with("fields", value.OfList(ways[i]))))
	}
	return rows
}

func byRID(a, b value.Value) int { return cmp.Compare(a.RID(), b.RID()) }
