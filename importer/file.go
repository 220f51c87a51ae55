package importer

import (
	"bytes"
	"context"
	"path/filepath"
	"regexp"
	"strings"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/importer/format"
	"arcadedb/importer/format/csv"
	"arcadedb/importer/format/dump"
	"arcadedb/importer/load"
	"arcadedb/importer/restore"
	"arcadedb/importer/source"
)

// file is one file of an import, with the settings that apply to it.
type file struct {
	source source.File
	// delimited says that a setting or the file's name vouches for its being delimited text.
	delimited bool
	csv       csv.Settings
	load      load.Settings
}

func (f *file) isExport() bool {
	text := f.source.Open()
	defer text.Close()
	return dump.Recognize(text.Head())
}

func (f *file) restore(ctx context.Context, tx *core.Tx) *Report {
	return load.Run(ctx, tx, f.load, func(l *load.Loader) bool {
		text := f.source.Open()
		defer text.Close()
		restore.Run(l, text)
		return true
	})
}

// loadTable keeps the table from one attempt to the next, for what it has learnt of its columns.
func (f *file) loadTable(ctx context.Context, tx *core.Tx, attempt func(*load.Loader, format.Table) bool) *Report {
	var table format.Table
	return load.Run(ctx, tx, f.load, func(l *load.Loader) bool {
		if table == nil {
			table = f.openTable(l)
		}
		return attempt(l, table)
	})
}

// openTable is where a tabular format is chosen.
func (f *file) openTable(l *load.Loader) format.Table {
	text := f.source.Open()
	defer text.Close()
	if dump.Recognize(text.Head()) {
		fault.Raise(fault.Import, "%s is the export of a whole database; load it with IMPORT DATABASE", f.source.Path)
	}
	if name := f.otherFormat(text.Head()); name != "" {
		fault.Raise(fault.Unsupported, "%s looks like %s, which cannot be imported; the formats are CSV, TSV and "+
			"ArcadeDB's JSONL export, plain or in gzip", f.source.Path, name)
	}
	return csv.Open(f.source, text, f.csv, &l.Job)
}

var (
	signatures = map[string]string{"PK\x03\x04": "a zip archive or an Excel workbook", "\xd0\xcf\x11\xe0": "an Excel workbook",
		"PAR1\x15": "Parquet", "\x28\xb5\x2f\xfd": "a zstd archive", "BZh91AY": "a bzip2 archive", "\xfd7zXZ": "an xz archive"}
	jsonStart   = regexp.MustCompile(`^\s*(\{\s*["}]|\[\s*[\[\]{"\d])`)
	markupStart = regexp.MustCompile(`^\s*(<[?!\w]|@prefix |@base |_:)`)
)

// otherFormat names the format of a file that would be misread as delimited text, or returns "".
func (f *file) otherFormat(head []byte) string {
	for signature, name := range signatures {
		if bytes.HasPrefix(head, []byte(signature)) {
			return name
		}
	}
	switch {
	case f.delimited:
	case jsonStart.Match(head):
		return "JSON"
	case markupStart.Match(head):
		return "XML or RDF"
	}
	return ""
}

// extension returns the end of a file's name, before any that gzip added.
func extension(path string) string {
	return strings.TrimPrefix(filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")), ".")
}
