package importer

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/load"
)

// Database runs IMPORT DATABASE. It loads url, which is in any format, and then the files that the settings
// documents, vertices and edges name. url may be "" if one of those is set.
func Database(ctx context.Context, tx *core.Tx, url string, settings []value.Entry) *Report {
	o := ParseOptions(settings)
	if url = cmp.Or(url, o.text("url")); url+o.text("documents")+o.text("vertices")+o.text("edges") == "" {
		fault.Raise(fault.Argument, "IMPORT DATABASE needs a URL, or one of the settings documents, vertices and edges")
	}
	return run(ctx, tx, o, func(j *job) {
		if url != "" {
			j.loadAs(o.roleOfURL(), url)
		}
		for _, r := range roles {
			if location := o.text(r.plural); location != "" {
				j.loadAs(r, location)
			}
		}
	})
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

// typeName returns the type that the settings give a role's records.
func (o Options) typeName(r role) string {
	return cmp.Or(o.text(r.singular+"Type"), map[role]string{documents: "Document", vertices: "Node", edges: "Relationship"}[r])
}

func (j *job) loadAs(r role, location string) {
	files, id := j.loadWholes(j.find(r, location)), j.text("typeIdProperty")
	switch {
	case len(files) == 0:
	case r == documents:
		j.records(files, j.typeName(r), catalog.Document, j.key())
	case r == vertices && id == "":
		j.records(files, j.typeName(r), catalog.Vertex, j.key())
	case r == vertices:
		key := load.Key{Property: id, Type: j.keyType(), Shared: !j.flag("typeIdUnique") && !j.has("onExisting")}
		j.records(files, j.typeName(r), catalog.Vertex, key)
	case id == "" || j.text("edgeFromField") == "" || j.text("edgeToField") == "":
		fault.Raise(fault.Argument, "importing edges needs the settings typeIdProperty, edgeFromField and edgeToField")
	default:
		end := func(field string) End { return End{Type: j.typeName(vertices), Column: j.text(field), Property: id} }
		j.edges(files, j.typeName(r), [2]End{end("edgeFromField"), end("edgeToField")}, load.Skip)
	}
}

// commandLineWarnings speaks up where a setting of ArcadeDB's command line would have given another result.
func (o Options) commandLineWarnings(tx *core.Tx) (warnings []string) {
	if named, _ := filepath.Abs(o.text("database")); o.has("database") && named != tx.DB().Path() {
		warnings = append(warnings, fmt.Sprintf("the setting database was ignored: the import went to the open one, %s", tx.DB().Path()))
	}
	for range tx.Catalog().Types() {
		if o.flag("forceDatabaseCreate") {
			warnings = append(warnings, "forceDatabaseCreate was ignored: an open database is never emptied, so the import added to it")
		}
		break
	}
	return warnings
}
