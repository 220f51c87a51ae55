package importer

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format/csv"
	"arcadedb/importer/load"
	"arcadedb/importer/source"
)

// Options are the settings of an import. The zero Options are the defaults.
type Options struct{ values map[string]value.Value }

// role is what a file's rows become. Its words start the names of the settings for that file alone.
type role struct{ singular, plural string }

var documents, vertices, edges = role{"document", "documents"}, role{"vertex", "vertices"}, role{"edge", "edges"}

// databaseSettings say what IMPORT DATABASE loads and where to. The other calls have arguments for that.
var databaseSettings = []string{"url", "documents", "vertices", "edges", "documentType", "vertexType", "edgeType",
	"typeIdProperty", "edgeFromField", "edgeToField"}

// unbuilt are ArcadeDB's settings that this engine lacks, each with the one value that asks for nothing.
var unbuilt = map[string]string{"database": "", "forceDatabaseCreate": "false", "probeOnly": "false", "mapping": "",
	"parsingLimitBytes": "0", "parsingLimitEntries": "0", "edgeBidirectional": "true", "rejectsFile": "",
	"distanceFunction": "", "efConstruction": "", "ef": "", "m": "", "vectorType": "", "idProperty": ""}

// settingTypes has every known setting.
var settingTypes = func() map[string]value.DataType {
	types := map[string]value.DataType{}
	add := func(t value.DataType, names ...string) {
		for _, name := range names {
			types[name] = t
		}
	}
	add(value.TypeString, databaseSettings...)
	add(value.TypeString, slices.Collect(maps.Keys(unbuilt))...)
	add(value.TypeString, "delimiter", "header", "fileType", "propertiesInclude", "onRowError", "typeIdType",
		"encoding", "quote", "decimalSeparator", "dateFormat")
	add(value.TypeInteger, "skipEntries", "parallel", "maxProperties", "maxPropertySize")
	add(value.TypeBoolean, "trimText", "typeIdUnique")
	for _, r := range []role{documents, vertices, edges} {
		add(value.TypeString, r.plural+"Delimiter", r.plural+"Header", r.plural+"FileType", r.singular+"PropertiesInclude")
		add(value.TypeInteger, r.plural+"SkipEntries")
	}
	// These tune how ArcadeDB goes about an import, and ask for no other result.
	add(value.TypeBoolean, "wal")
	add(value.TypeString, "commitEvery", "verboseLevel", "expectedVertices", "expectedEdges", "maxRAMIncomingEdges",
		"analysisLimitBytes", "analysisLimitEntries")
	return types
}()

// ParseOptions reads settings by ArcadeDB's names, in any letter case. A null value leaves a setting unset.
func ParseOptions(settings []value.Entry) Options {
	o, names := Options{values: map[string]value.Value{}}, slices.Collect(maps.Keys(settingTypes))
	for _, setting := range settings {
		at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, setting.Key) })
		if at < 0 {
			fault.Raise(fault.Argument, "%q is not an import setting%s", setting.Key, fault.Suggest(setting.Key, names))
		}
		name, converter := names[at], settingTypes[names[at]].Converter("")
		v, ok := converter.Convert(setting.Value)
		switch harmless, lacking := unbuilt[name]; {
		case setting.Value.IsNull():
		case lacking && (!ok || !strings.EqualFold(v.Text(), harmless)):
			fault.Raise(fault.Unsupported, "the import setting %s is not supported", name)
		case !ok || v.Kind() == value.Int && v.Word() < 0:
			fault.Raise(fault.Argument, "the import setting %s must be %s, not %s", name, wanted[converter.Kind], setting.Value.Quoted())
		default:
			o.values[name] = v
		}
	}
	if mode := strings.ToLower(o.text("onRowError")); o.has("onRowError") && mode != "abort" && mode != "skip" {
		fault.Raise(fault.Argument, `onRowError must be "abort" or "skip", not %q`, mode)
	}
	return o
}

var wanted = map[value.Kind]string{value.String: "text", value.Bool: "true or false", value.Int: "a whole number from 0 up"}

func (o Options) has(name string) bool { return !o.values[name].IsNull() }

func (o Options) text(name string) string { return o.values[name].Text() }

// first returns the value of the first of some settings that is set.
func (o Options) first(names ...string) value.Value {
	if at := slices.IndexFunc(names, o.has); at >= 0 {
		return o.values[names[at]]
	}
	return value.Nil
}

func (o Options) requireOneFile() {
	if at := slices.IndexFunc(databaseSettings, o.has); at >= 0 {
		fault.Raise(fault.Argument, "the setting %s belongs to IMPORT DATABASE; this call has its own argument for that", databaseSettings[at])
	}
}

func (o Options) keyType() value.DataType {
	return value.DataType(strings.ToUpper(o.text("typeIdType")))
}

// file returns a file with the settings for its role, which come before the general ones.
func (o Options) file(r role, location string) *file {
	const mostThreads = 256
	path := source.Path(location)
	f := &file{source: source.File{Path: path, Encoding: o.text("encoding")}, csv: o.csvSettings(r)}
	f.load = load.Settings{Path: path, Threads: int(min(o.values["parallel"].Word(), mostThreads)),
		SkipFaults: strings.EqualFold(o.text("onRowError"), "skip")}
	if include := o.first(r.singular+"PropertiesInclude", "propertiesInclude").Text(); include != "" && include != "*" {
		for name := range strings.SplitSeq(include, ",") {
			f.load.Include = append(f.load.Include, strings.TrimSpace(name))
		}
	}
	fileType := strings.ToLower(o.first(r.plural+"FileType", "fileType").Text())
	if fileType != "" && fileType != "csv" && fileType != "tsv" {
		fault.Raise(fault.Unsupported, "the file type %q is not supported; csv and tsv are", fileType)
	}
	f.delimited = f.csv.Delimiter != "" || slices.Contains([]string{"csv", "tsv"}, cmp.Or(fileType, extension(path)))
	if fileType == "tsv" {
		f.csv.Delimiter = cmp.Or(f.csv.Delimiter, "\t")
	}
	return f
}

func (o Options) csvSettings(r role) csv.Settings {
	s := csv.Defaults()
	if s.Delimiter = o.first(r.plural+"Delimiter", "delimiter").Text(); s.Delimiter == `\t` {
		s.Delimiter = "\t"
	}
	s.Header = o.first(r.plural+"Header", "header").Text()
	if skip := o.first(r.plural+"SkipEntries", "skipEntries"); !skip.IsNull() {
		s.Skip = int(skip.Word())
	}
	s.KeepSpaces = o.has("trimText") && !o.values["trimText"].IsTrue()
	s.MaxCellBytes = min(cmp.Or(int(o.values["maxPropertySize"].Word()), s.MaxCellBytes), s.MaxCellBytes)
	s.MaxColumns = cmp.Or(int(o.values["maxProperties"].Word()), s.MaxColumns)
	s.TimeLayout = csv.TimeLayout(o.text("dateFormat"))
	switch point := o.text("decimalSeparator"); point {
	case ",":
		s.Point = ','
	case "", ".":
	default:
		fault.Raise(fault.Argument, `decimalSeparator must be "." or ",", not %q`, point)
	}
	switch quote := o.text("quote"); {
	case !o.has("quote"):
	case quote == "":
		s.Quote = csv.NoQuote
	case len(quote) == 1 && quote[0] > ' ' && quote[0] < utf8.RuneSelf:
		s.Quote = quote[0]
	default:
		fault.Raise(fault.Argument, "quote must be one ASCII character, or empty for none, not %q", quote)
	}
	return s
}
