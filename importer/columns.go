package importer

import (
	"slices"
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/load"
)

// columnSettings name columns, in a list or a map.
var columnSettings = []string{"key", "columns", "types"}

// tableSettings mean nothing for a file that has no columns.
var tableSettings = append([]string{"onExisting"}, columnSettings...)

// names returns a setting that is one name or a list of them.
func (o Options) names(setting string) (names []string) {
	given := o.values[setting]
	items := given.List()
	if given.Kind() != value.List && o.has(setting) {
		items = []value.Value{given}
	}
	for _, item := range items {
		if item.Text() == "" || item.Kind() != value.String || slices.Contains(names, item.Text()) {
			fault.Raise(fault.Argument, "%s must be the name of a column, or a list of different ones, not %s", setting, given.Quoted())
		}
		names = append(names, item.Text())
	}
	return names
}

// pairs returns a setting that maps the names of columns to text.
func (o Options) pairs(setting, wanted string) []value.Entry {
	given := o.values[setting]
	if o.has(setting) && (given.Kind() != value.Map ||
		slices.ContainsFunc(given.Map(), func(e value.Entry) bool { return e.Value.Kind() != value.String })) {
		fault.Raise(fault.Argument, "%s must map the names of columns to %s, not %s", setting, wanted, given.Quoted())
	}
	return given.Map()
}

func (o Options) key() load.Key {
	names := o.names("key")
	if len(names) == 0 {
		return load.Key{}
	}
	return load.Key{Property: names[0], Also: names[1:], Type: o.keyType()}
}

func (o Options) keyType() value.DataType {
	return value.DataType(strings.ToUpper(o.text("typeIdType")))
}

// picked returns the columns to store, or nil for all, and the new names of some.
func (o Options) picked(r role) (include []string, rename map[string]string) {
	listed := o.first(r.singular+"PropertiesInclude", "propertiesInclude").Text()
	switch all := listed == "" || listed == "*"; {
	case !all && o.has("columns"):
		fault.Raise(fault.Argument, "columns and propertiesInclude both say which columns to store; give one of them")
	case !all:
		for name := range strings.SplitSeq(listed, ",") {
			include = append(include, strings.TrimSpace(name))
		}
	case o.values["columns"].Kind() == value.Map:
		include, rename = []string{}, map[string]string{}
		for _, pair := range o.pairs("columns", "those of properties") {
			catalog.CheckName("property", pair.Value.Text())
			include, rename[pair.Key] = append(include, pair.Key), pair.Value.Text()
		}
	case o.has("columns"):
		include = append([]string{}, o.names("columns")...)
	}
	return include, rename
}

func (o Options) declared() (properties []catalog.Property) {
	known := value.DataTypeNames()
	for _, pair := range o.pairs("types", "those of data types") {
		name := strings.ToUpper(pair.Value.Text())
		if !slices.Contains(known, name) {
			fault.Raise(fault.Argument, "types gives %q the type %s, which is not one of %s", pair.Key, pair.Value.Quoted(), strings.Join(known, ", "))
		}
		properties = append(properties, catalog.Property{Name: pair.Key, Type: value.DataType(name)})
	}
	return properties
}
