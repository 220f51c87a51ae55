package importer

import (
	"cmp"
	"context"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/load"
)

// Database runs IMPORT DATABASE. It loads url, which is an export or a table, and then the files that the settings
// documents, vertices and edges name. url may be "" if one of those is set.
func Database(ctx context.Context, tx *core.Tx, url string, settings []value.Entry) *Report {
	o, report := ParseOptions(settings), &Report{}
	if url = cmp.Or(url, o.text("url")); url+o.text("documents")+o.text("vertices")+o.text("edges") == "" {
		fault.Raise(fault.Argument, "IMPORT DATABASE needs a URL, or one of the settings documents, vertices and edges")
	}
	if url != "" {
		if f := o.file(documents, url); f.isExport() {
			report.Add(f.restore(ctx, tx))
		} else {
			report.Add(o.loadAs(ctx, tx, o.roleOfURL(), url))
		}
	}
	for _, r := range []role{documents, vertices, edges} {
		if location := o.text(r.plural); location != "" {
			report.Add(o.loadAs(ctx, tx, r, location))
		}
	}
	return report
}

// roleOfURL takes settings for edges or vertices that have no file of their own to be about the URL.
func (o Options) roleOfURL() role {
	switch {
	case o.has("documentType"):
	case !o.has("edges") && (o.has("edgeType") || o.has("edgeFromField") || o.has("edgeToField")):
		return edges
	case !o.has("vertices") && !o.has("edges") && (o.has("vertexType") || o.has("typeIdProperty")):
		return vertices
	}
	return documents
}

func (o Options) loadAs(ctx context.Context, tx *core.Tx, r role, location string) *Report {
	f, vertexType, id := o.file(r, location), cmp.Or(o.text("vertexType"), "Node"), o.text("typeIdProperty")
	switch r {
	case documents:
		return f.records(ctx, tx, cmp.Or(o.text("documentType"), "Document"), catalog.Document, load.Key{})
	case vertices:
		key := load.Key{Property: id, Type: o.keyType(), Shared: !o.values["typeIdUnique"].IsTrue()}
		return f.records(ctx, tx, vertexType, catalog.Vertex, key)
	}
	from, to := o.text("edgeFromField"), o.text("edgeToField")
	if id == "" || from == "" || to == "" {
		fault.Raise(fault.Argument, "importing edges needs the settings typeIdProperty, edgeFromField and edgeToField")
	}
	ends := [2]End{{Type: vertexType, Column: from, Property: id}, {Type: vertexType, Column: to, Property: id}}
	return f.edges(ctx, tx, cmp.Or(o.text("edgeType"), "Relationship"), ends, load.Skip)
}
