package query

import (
	"slices"
	"strings"

	"arcadedb/core/value"
)

// Parameters interprets a call's arguments. One map names the parameters, and one list holds those for each ?,
// unless there is a single ? for the list itself to fill. With no ?, as many arguments as names fill those in turn.
func (p *prepared) Parameters(args []value.Value) (positional []value.Value, named []value.Entry) {
	if len(args) == 1 && args[0].Kind() == value.List && (p.placeholders != 1 || len(args[0].List()) == 1) {
		if args = args[0].List(); p.placeholders > 0 {
			return args, nil
		}
	}
	if len(args) == 1 && args[0].Kind() == value.Map {
		if named = withoutColons(args[0].Map()); p.placeholders > 0 && args[0].Get("0").Kind() != value.Absent {
			return nil, named
		}
		return args, named
	}
	if p.placeholders == 0 && len(args) == len(p.names) {
		for i, name := range p.names {
			named = append(named, value.Entry{Key: name, Value: args[i]})
		}
	}
	return args, named
}

// withoutColons lets a parameter be given under the name that the statement has for it, such as ":id".
func withoutColons(named []value.Entry) []value.Entry {
	for _, entry := range named {
		if name, found := strings.CutPrefix(entry.Key, ":"); found {
			named = append(slices.Clip(named), value.Entry{Key: name, Value: entry.Value})
		}
	}
	return named
}
