package importer

// This file is the one place that knows the formats other than delimited text. recognize picks a file's format. Then
// IMPORT DATABASE calls loadWhole for one that isWhole, and everything else goes through openTable.

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/dump"
	"arcadedb/importer/format/graphml"
	"arcadedb/importer/format/graphson"
	"arcadedb/importer/format/json"
	"arcadedb/importer/format/neo4j"
	"arcadedb/importer/format/orientdb"
	"arcadedb/importer/format/parquet"
	"arcadedb/importer/format/rdf"
	"arcadedb/importer/format/rows"
	"arcadedb/importer/format/scan"
	"arcadedb/importer/format/xml"
	"arcadedb/importer/graph"
	"arcadedb/importer/load"
	"arcadedb/importer/mapping"
	"arcadedb/importer/restore"
	"arcadedb/importer/source"
)

// formatSettings belong to the formats here. The empty data type takes any value: mapping is a map, or its JSON text.
var formatSettings = map[string]value.DataType{"mapping": "", "baseIri": value.TypeString, "recordsKey": value.TypeString}

// input is a file with the settings of its import.
type input struct {
	source.File
	options Options
	role    role
}

// fileFormat is a format with its ways of being read. One that has neither is refused by name.
type fileFormat struct {
	name string
	// types are its names in the setting fileType, and its extensions.
	types []string
	// matches looks at the start of a file, past any comments. A format without it is known by its extension.
	matches func(head []byte) bool
	// certain says that no delimited text matches, so the content counts for more than the file's name.
	certain bool
	table   func(in input, job *format.Job) format.Table
	whole   func(in input, l *load.Loader)
	// mapped says that the setting mapping applies.
	mapped bool
}

// fileFormats has the special before the general.
var fileFormats = []*fileFormat{
	{name: "Parquet", types: []string{"parquet"}, certain: true, matches: startsWith("PAR1\x15"),
		table: func(in input, _ *format.Job) format.Table { return parquet.Open(in.File) }},
	{name: "a zip archive or an Excel workbook", certain: true, matches: startsWith("PK\x03\x04")},
	{name: "an Excel workbook", certain: true, matches: startsWith("\xd0\xcf\x11\xe0")},
	{name: "a bzip2 archive", certain: true, matches: startsWith("BZh91AY")},
	{name: "an xz archive", certain: true, matches: startsWith("\xfd7zXZ")},
	{name: "ArcadeDB", types: []string{"arcadedb"}, certain: true, matches: dump.Recognize, whole: restoreExport},
	{name: "OrientDB", types: []string{"orientdb"}, certain: true, matches: orientdb.Recognize,
		whole: func(in input, l *load.Loader) { orientdb.Load(l, in.File, in.graphSettings()) }},
	{name: "Neo4j", types: []string{"neo4j"}, certain: true, matches: neo4j.Recognize,
		whole: func(in input, l *load.Loader) { graph.Load(l, in.File, in.graphSettings(), neo4j.Start) }},
	{name: "GraphSON", types: []string{"graphson"}, certain: true, matches: graphson.Recognize,
		whole: func(in input, l *load.Loader) { graph.Load(l, in.File, in.graphSettings(), graphson.Start) }},
	{name: "GraphML", types: []string{"graphml"}, certain: true, matches: graphml.Recognize,
		whole: func(in input, l *load.Loader) { graph.Load(l, xml.Decoded(in.File), in.graphSettings(), graphml.Start) }},
	jsonFormat("JSONL", nil, "jsonl", "ndjson"),
	jsonFormat("JSON", regexp.MustCompile(`^(\{\s*["}]|\[\s*[\[\]{"\d])`).Match, "json"),
	rdfFormat("N-Triples", rdf.Triples, nil, "nt", "ntriples"),
	rdfFormat("N-Quads", rdf.Quads, nil, "nq", "nquads"),
	rdfFormat("Turtle", rdf.Turtle, nil, "ttl", "turtle"),
	rdfFormat("RDF", rdf.Unknown, rdf.Recognize, "rdf"),
	wordVectors,
	{name: "XML", types: []string{"xml"}, matches: regexp.MustCompile(`^<[?!\pL_]`).Match,
		table: func(in input, job *format.Job) format.Table {
			if in.options.text("decimalSeparator") == "," {
				in.refuse("decimalSeparator")
			}
			return xml.Open(in.File, in.rowSettings(), in.options.csvSettings(in.role).KeepSpaces, job)
		}},
}

func jsonFormat(name string, matches func([]byte) bool, types ...string) *fileFormat {
	return &fileFormat{name: name, types: types, matches: matches, mapped: true, table: func(in input, job *format.Job) format.Table {
		return json.Open(in.File, json.Settings{Settings: in.rowSettings(), Key: in.options.text("recordsKey"), Lined: matches == nil}, job)
	}}
}

// rdfFormat loads the statements as edges that create their own ends, so a later file finds the vertices of an earlier.
func rdfFormat(name string, syntax rdf.Syntax, matches func([]byte) bool, types ...string) *fileFormat {
	table := func(in input, job *format.Job) format.Table {
		return rdf.Open(in.File, rdf.Settings{Settings: in.rowSettings(), Syntax: syntax, Base: in.options.text("baseIri")}, job)
	}
	return &fileFormat{name: name, types: types, matches: matches, table: table, whole: func(in input, l *load.Loader) {
		end := func(column string) End {
			return End{Type: in.options.typeName(vertices), Column: column, Property: cmp.Or(in.options.text("typeIdProperty"), "id")}
		}
		l.Edges(table(in, &l.Job), in.options.typeName(edges), [2]End{end(rdf.Subject), end(rdf.Object)}, load.Create)
	}}
}

func (in input) rowSettings() rows.Settings {
	o, text := in.options, in.options.csvSettings(in.role)
	in.refuse("header", in.role.plural+"Header")
	return rows.Settings{TimePattern: text.TimePattern, MaxCellBytes: text.MaxCellBytes, MaxColumns: text.MaxColumns, Skip: max(text.Skip, 0),
		Thorough: !o.first("commitEvery", "columns", "types", "propertiesInclude", in.role.singular+"PropertiesInclude").IsNull()}
}

// refuse speaks up where a setting would have no effect on the file.
func (in input) refuse(settings ...string) {
	for _, name := range settings {
		if v := in.options.values[name]; !v.IsNull() && v.String() != "*" && v.String() != "0" {
			fault.Raise(fault.Unsupported, "the setting %s does not apply to the format of %s", name, in.Path)
		}
	}
}

func (in input) refuseTableSettings() {
	in.refuse("columns", "types", "key", "onExisting", "propertiesInclude", in.role.singular+"PropertiesInclude",
		"skipEntries", in.role.plural+"SkipEntries")
}

func (in input) graphSettings() graph.Settings {
	in.refuseTableSettings()
	return graph.Settings{Settings: in.rowSettings(), VertexType: in.options.typeName(vertices), EdgeType: in.options.typeName(edges)}
}

func startsWith(signature string) func([]byte) bool {
	return func(head []byte) bool { return bytes.HasPrefix(head, []byte(signature)) }
}

// recognize returns the format of a file that starts with head, or nil for delimited text. fileType is that setting
// or "". delimited says that a delimiter is set, or that the extension is csv or tsv.
func recognize(head []byte, fileType, extension string, delimited bool) *fileFormat {
	if fileType = strings.ToLower(fileType); fileType != "" && fileType != "csv" && fileType != "tsv" {
		return namedFormat(fileType)
	}
	head, named := scan.PastComments(head), formatOfType(extension)
	for _, f := range fileFormats {
		switch {
		case !f.certain && fileType != "":
		case f.matches == nil && f == named, f.matches != nil && (f.certain || !delimited) && f.matches(head):
			return f
		}
	}
	if delimited || fileType != "" {
		return nil
	}
	return named
}

func formatOfType(fileType string) *fileFormat {
	if at := slices.IndexFunc(fileFormats, func(f *fileFormat) bool { return slices.Contains(f.types, fileType) }); at >= 0 {
		return fileFormats[at]
	}
	return nil
}

func namedFormat(fileType string) *fileFormat {
	f := formatOfType(fileType)
	if f == nil {
		known := []string{"csv", "tsv"}
		for _, other := range fileFormats {
			known = append(known, other.types...)
		}
		fault.Raise(fault.Unsupported, "the file type %q is not supported; these are: %s", fileType, strings.Join(known, ", "))
	}
	return f
}

// isWhole reports whether the file, or its mapping, names the types of its records. f may be nil.
func (f *fileFormat) isWhole(o Options) bool {
	if o.has("mapping") && (f == nil || !f.mapped) {
		fault.Raise(fault.Argument, "the setting mapping is for JSON; if that is what the file is, set fileType = 'json'")
	}
	return f != nil && (f.whole != nil || o.has("mapping"))
}

func (f *fileFormat) loadWhole(in input, l *load.Loader) {
	if o := in.options; f.mapped {
		in.refuseTableSettings()
		in.refuse("recordsKey")
		mapping.Load(l, in.File, o.values["mapping"], map[catalog.Kind]string{catalog.Document: o.typeName(documents),
			catalog.Vertex: o.typeName(vertices), catalog.Edge: o.typeName(edges)})
	} else {
		f.whole(in, l)
	}
}

func (f *fileFormat) openTable(in input, job *format.Job) format.Table {
	switch {
	case in.options.has("mapping"):
		fault.Raise(fault.Argument, "the setting mapping names its own types, so it belongs to IMPORT DATABASE")
	case f.table == nil && f.whole != nil:
		fault.Raise(fault.Import, "%s is the export of a whole database (%s); load it with IMPORT DATABASE, or set fileType", in.Path, f.name)
	case f.table == nil:
		fault.Raise(fault.Unsupported, "%s looks like %s, which cannot be imported", in.Path, f.name)
	}
	return f.table(in, job)
}

func restoreExport(in input, l *load.Loader) {
	text := in.Open()
	defer text.Close()
	restore.Run(l, text)
}
