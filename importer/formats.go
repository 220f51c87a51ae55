package importer

// This file is the one place that knows the formats other than delimited text. It is used in three steps:
//
//  1. ParseOptions accepts the names in formatSettings.
//  2. recognize picks a file's format. nil means delimited text.
//  3. IMPORT DATABASE calls, inside load.Run, fileFormat.loadWhole if fileFormat.isWhole. For anything else, and in
//     the calls that take only tables, fileFormat.openTable stands where csv.Open would.

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/dump"
	"arcadedb/importer/load"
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
	// matches looks at the start of a file, past any comments.
	matches func(head []byte) bool
	// certain says that no delimited text matches, so the content counts for more than the file's name.
	certain bool
	table   func(in input, job *format.Job) format.Table
	whole   func(in input, l *load.Loader)
}

// fileFormats has the special before the general.
var fileFormats = []*fileFormat{
	{name: "Parquet", types: []string{"parquet"}, certain: true, matches: startsWith("PAR1\x15")},
	{name: "a zip archive or an Excel workbook", certain: true, matches: startsWith("PK\x03\x04")},
	{name: "an Excel workbook", certain: true, matches: startsWith("\xd0\xcf\x11\xe0")},
	{name: "a bzip2 archive", certain: true, matches: startsWith("BZh91AY")},
	{name: "an xz archive", certain: true, matches: startsWith("\xfd7zXZ")},
	{name: "ArcadeDB", types: []string{"arcadedb"}, certain: true, matches: dump.Recognize, whole: restoreExport},
	{name: "JSON", types: []string{"json", "jsonl", "ndjson"}, matches: regexp.MustCompile(`^\s*(\{\s*["}]|\[\s*[\[\]{"\d])`).Match},
	{name: "XML or RDF", matches: regexp.MustCompile(`^\s*(<[?!\w]|@prefix |@base |_:)`).Match},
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
	for _, f := range fileFormats {
		if (f.certain || !delimited && fileType == "") && f.matches(head) {
			return f
		}
	}
	if delimited || fileType != "" {
		return nil
	}
	return formatOfType(extension)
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

// isWhole reports whether the file names its own types, as an export does. f may be nil.
func (f *fileFormat) isWhole(o Options) bool {
	return f != nil && f.whole != nil && (f.table == nil || o.has("mapping"))
}

func (f *fileFormat) loadWhole(in input, l *load.Loader) { f.whole(in, l) }

func (f *fileFormat) openTable(in input, job *format.Job) format.Table {
	switch {
	case f.isWhole(in.options):
		fault.Raise(fault.Import, "%s is the export of a whole database (%s); load it with IMPORT DATABASE", in.Path, f.name)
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
