// Package folder is the export of a database as a folder of Parquet files, and the way back from it.
//
//	schema.jsonl  the header and schema lines of a JSONL export
//	tables.json   a Table for each file
//	Person.parquet, …
//
// A type's file has the columns @rid, for edges @out and @in, then one for each property, and last @kinds if that may
// be needed. @kinds is a JSON object with the hints (see package dump) of the row's values that their columns would
// not bring back exactly.
package folder

import (
	"os"
	"path/filepath"

	json "github.com/goccy/go-json"

	"arcadedb/core/catalog"
	"arcadedb/core/disk"
	"arcadedb/core/fault"
)

// The columns that are not properties.
const (
	RID   = "@rid"
	Out   = "@out"
	In    = "@in"
	Kinds = "@kinds"
)

// NullHint marks a property that is null, in a column whose nulls otherwise stand for no property.
const NullHint = "null"

const (
	schemaFile, tablesFile = "schema.jsonl", "tables.json"
	version                = 1
)

type manifest struct {
	Version int     `json:"arcadedbParquetExport"`
	Tables  []Table `json:"tables"`
}

// Table describes the file of one type, without its subtypes.
type Table struct {
	Type       string       `json:"type"`
	Kind       catalog.Kind `json:"kind"`
	File       string       `json:"file"`
	Rows       int64        `json:"rows"`
	Properties []Property   `json:"properties,omitempty"`
}

// Property describes a column.
type Property struct {
	Name string `json:"name"`
	// JSON and Link say what the column's text stands for.
	JSON bool `json:"json,omitempty"`
	Link bool `json:"link,omitempty"`
	// Nulls says that a null in the column is a property that is null, and not the lack of one.
	Nulls bool `json:"nulls,omitempty"`
}

// Describe writes the two files that are not Parquet. The tables have edges after their vertices.
func Describe(path string, header []byte, tables []Table) {
	text, err := json.MarshalIndent(manifest{version, tables}, "", " ")
	fault.Check(err)
	fault.Check(disk.WriteFile(filepath.Join(path, schemaFile), header))
	fault.Check(disk.WriteFile(filepath.Join(path, tablesFile), append(text, '\n')))
}

// Recognize reports whether a local path is such a folder, though perhaps a damaged one.
func Recognize(path string) bool {
	for _, name := range []string{schemaFile, tablesFile} {
		if _, err := os.Stat(filepath.Join(path, name)); err != nil {
			return false
		}
	}
	return true
}

func readManifest(path string) (m manifest) {
	path = filepath.Join(path, tablesFile)
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &m)
	}
	if err != nil {
		fault.Raise(fault.Import, "%s cannot be read: %v", path, err)
	} else if m.Version != version {
		fault.Raise(fault.Unsupported, "%s describes an export of version %d, and only %d can be read", path, m.Version, version)
	}
	for _, t := range m.Tables {
		if !filepath.IsLocal(t.File) {
			fault.Raise(fault.Import, "%s names the file %q, which is outside its folder", path, t.File)
		}
	}
	return m
}

// Files returns the names of the files of the export at a path, and none if there is no sound one.
func Files(path string) []string {
	var m manifest
	if fault.Try(func() { m = readManifest(path) }) != nil {
		return nil
	}
	names := []string{schemaFile, tablesFile}
	for _, t := range m.Tables {
		names = append(names, t.File)
	}
	return names
}
