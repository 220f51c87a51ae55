package importer

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"arcadedb/core/chrono"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/csv"
	"arcadedb/importer/load"
)

// Options are the settings of an import. The zero Options are the defaults.
type Options struct {
	values map[string]value.Value
	frame  format.Stream
}

// role is what a file's rows become. Its words start the names of the settings for that file alone.
type role struct{ singular, plural string }

var documents, vertices, edges = role{"document", "documents"}, role{"vertex", "vertices"}, role{"edge", "edges"}

var roles = []role{documents, vertices, edges}

// databaseSettings say what IMPORT DATABASE loads and where to. The other calls have arguments for that.
var databaseSettings = []string{"url", "documents", "vertices", "edges", "documentType", "vertexType", "edgeType",
	"typeIdProperty", "edgeFromField", "edgeToField"}

// settingTypes has every known setting.
var settingTypes = func() map[string]value.DataType {
	types := map[string]value.DataType{}
	add := func(t value.DataType, names ...string) {
		for _, name := range names {
			types[name] = t
		}
	}
	add(value.TypeString, databaseSettings...)
	add("", columnSettings...)
	add(value.TypeString, "delimiter", "header", "fileType", "propertiesInclude", "onRowError", "onExisting", "typeIdType",
		"encoding", "quote", "decimalSeparator", "dateFormat", "rejectsFile", "database")
	add(value.TypeInteger, "skipEntries", "parallel", "maxProperties", "maxPropertySize")
	add(value.TypeLong, "commitEvery", "parsingLimitBytes", "parsingLimitEntries")
	add(value.TypeBoolean, "trimText", "typeIdUnique", "probeOnly", "edgeBidirectional", "forceDatabaseCreate")
	maps.Copy(types, formatSettings)
	maps.Copy(types, vectorSettings)
	for _, r := range roles {
		add(value.TypeString, r.plural+"Delimiter", r.plural+"Header", r.plural+"FileType", r.singular+"PropertiesInclude")
		add(value.TypeInteger, r.plural+"SkipEntries")
	}
	// These tune how ArcadeDB goes about an import, and ask for no other result.
	add(value.TypeBoolean, "wal")
	add(value.TypeString, "verboseLevel", "expectedVertices", "expectedEdges", "maxRAMIncomingEdges",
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
		v, ok := converter.Convert(inBytes(name, setting.Value))
		switch {
		case setting.Value.IsNull():
		case !ok || converter.Kind == value.Int && v.Word() < 0:
			fault.Raise(fault.Argument, "the import setting %s must be %s, not %s", name, wanted[converter.Kind], setting.Value.Quoted())
		default:
			o.values[name] = v
		}
	}
	o.requireOneOf("onRowError", "abort", "skip")
	o.requireOneOf("onExisting", string(load.Refuse), string(load.Keep), string(load.Update), string(load.Replace))
	return o
}

var unitOfBytes = regexp.MustCompile(`(?i)([kmgt])i?b?$`)

// inBytes reads a size such as "10MB" in powers of 1024, as ArcadeDB does.
func inBytes(name string, v value.Value) value.Value {
	if name == "parsingLimitBytes" || name == "maxPropertySize" {
		if size, err := humanize.ParseBytes(unitOfBytes.ReplaceAllString(v.Text(), "${1}iB")); err == nil {
			return value.OfInt(int64(size))
		}
	}
	return v
}

func (o Options) requireOneOf(name string, choices ...string) {
	if o.has(name) && !slices.Contains(choices, strings.ToLower(o.text(name))) {
		last := len(choices) - 1
		fault.Raise(fault.Argument, `%s must be "%s" or %q, not %q`, name, strings.Join(choices[:last], `", "`), choices[last], o.text(name))
	}
}

var wanted = map[value.Kind]string{value.String: "text", value.Bool: "true or false", value.Int: "a whole number from 0 up"}

func (o Options) has(name string) bool { return !o.values[name].IsNull() }

func (o Options) text(name string) string { return o.values[name].Text() }

func (o Options) flag(name string) bool { return o.values[name].IsTrue() }

func (o Options) number(name string) int64 { return o.values[name].Word() }

// first returns the value of the first of some settings that is set.
func (o Options) first(names ...string) value.Value {
	if at := slices.IndexFunc(names, o.has); at >= 0 {
		return o.values[names[at]]
	}
	return value.Nil
}

// with returns the options with one setting changed.
func (o Options) with(name string, v value.Value) Options {
	changed := map[string]value.Value{}
	maps.Copy(changed, o.values)
	changed[name] = v
	return Options{changed, o.frame}
}

func (o Options) existing() load.Existing {
	return load.Existing(strings.ToLower(o.text("onExisting")))
}

func (o Options) fileType(r role) string {
	given := strings.ToLower(o.first(r.plural+"FileType", "fileType").Text())
	for name := range vectorSettings {
		if o.has(name) && given == "" {
			return wordFileTypes[0]
		} else if o.has(name) && !slices.Contains(wordFileTypes, given) {
			fault.Raise(fault.Argument, "the setting %s is for word vectors, and not for the file type %q", name, given)
		}
	}
	return given
}

// loadSettings returns those for a role, whose own come before the general ones.
func (o Options) loadSettings(r role) load.Settings {
	const mostThreads = 256
	s := load.Settings{Threads: int(min(o.number("parallel"), mostThreads)), SkipFaults: strings.EqualFold(o.text("onRowError"), "skip"),
		Types: o.declared(), Existing: o.existing(), Limit: o.number("parsingLimitEntries"),
		OneWay: o.has("edgeBidirectional") && !o.flag("edgeBidirectional")}
	if s.Include, s.Rename = o.picked(r); r == edges && o.has("key") {
		s.EdgeKey, s.Existing = o.names("key"), cmp.Or(s.Existing, load.Refuse)
	}
	return s
}

func (o Options) csvSettings(r role) csv.Settings {
	s := csv.Defaults()
	if s.Delimiter = o.first(r.plural+"Delimiter", "delimiter").Text(); s.Delimiter == `\t` || s.Delimiter == "" && o.fileType(r) == "tsv" {
		s.Delimiter = "\t"
	}
	s.Header = o.first(r.plural+"Header", "header").Text()
	if skip := o.first(r.plural+"SkipEntries", "skipEntries"); !skip.IsNull() {
		s.Skip = int(skip.Word())
	}
	s.KeepSpaces = o.has("trimText") && !o.flag("trimText")
	s.MaxCellBytes = min(cmp.Or(int(o.number("maxPropertySize")), s.MaxCellBytes), s.MaxCellBytes)
	s.MaxColumns = cmp.Or(int(o.number("maxProperties")), s.MaxColumns)
	if pattern := o.text("dateFormat"); pattern != "" {
		var err error
		if s.TimePattern, err = chrono.NewPattern(pattern); err != nil {
			fault.Raise(fault.Argument, "dateFormat is not valid: %v", err)
		}
	}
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
