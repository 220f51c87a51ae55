package importer

import (
	"arcadedb/importer/format"
	"arcadedb/importer/source"
)

// From returns options with which an import reads a table in memory, whatever locations it is given.
func (o Options) From(frame format.Stream) Options {
	o.frame = frame
	return o
}

func (j *job) frameAsFile(r role) []file {
	in := input{File: source.File{Path: format.FramePath}, options: j.Options, role: r}
	in.refuse("header", "delimiter", "fileType", "skipEntries", "encoding", "quote", "decimalSeparator", "dateFormat", "parsingLimitBytes",
		"recordsKey", r.plural+"Header", r.plural+"Delimiter", r.plural+"FileType", r.plural+"SkipEntries")
	if j.flag("probeOnly") {
		return nil
	}
	return []file{{input: in, format: &fileFormat{name: "Arrow", table: func(input, *format.Job) format.Table { return j.frame }}}}
}
