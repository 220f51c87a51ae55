package sql

import (
	"slices"
	"strings"
	"unicode"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// searches take the current record first. They read it, since a full-text index has no entries, and know only plain words.
var searches = map[string]*functions.Function{
	"search_fields": functions.Reading("search_fields", 3, 3, func(env *functions.Env, args []value.Value) value.Value {
		var properties []string
		for _, name := range functions.Items(args[1]) {
			properties = append(properties, functions.TextOf(name))
		}
		t := env.View.TypeOf(functions.RIDOf(args[0]))
		for _, name := range properties {
			if t != nil && !hasFullText(t, name) {
				fault.Raise(fault.Schema, "%s.%s has no FULL_TEXT index", t.Name, name)
			}
		}
		return hasAnyWord(env, args[0], properties, functions.TextOf(args[2]))
	}),
	"search_index": functions.Reading("search_index", 3, 3, func(env *functions.Env, args []value.Value) value.Value {
		ix := env.View.Catalog().Index(functions.TextOf(args[1]))
		if ix.Kind != catalog.FullText {
			fault.Raise(fault.Schema, "index %s is not a FULL_TEXT index", ix.Name)
		} else if t := env.View.TypeOf(functions.RIDOf(args[0])); t == nil || !t.Is(ix.Owner) {
			return value.OfBool(false)
		}
		return hasAnyWord(env, args[0], ix.Sources(), functions.TextOf(args[2]))
	}),
}

// hasWords is CONTAINSTEXT for a record and the name of its property, or null if that has no full-text index.
var hasWords = functions.Reading("hasWords", 3, 3, func(env *functions.Env, args []value.Value) value.Value {
	if !args[0].Kind().IsRID() || !hasFullText(env.View.TypeOf(args[0].RID()), args[1].Text()) {
		return value.Nil
	}
	return hasAnyWord(env, args[0], []string{args[1].Text()}, strings.Join(wordsOf(args[2].Text()), " "))
})

func hasFullText(t *catalog.Type, property string) bool {
	return t != nil && slices.ContainsFunc(t.AllIndexes, func(ix *catalog.Index) bool {
		return ix.Kind == catalog.FullText && slices.Contains(ix.Sources(), property)
	})
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) && r != '_' })
}

func hasAnyWord(env *functions.Env, record value.Value, properties []string, query string) value.Value {
	isOperator := func(word string) bool { return word == "AND" || word == "OR" || word == "NOT" || word[0] == '-' }
	if strings.ContainsAny(query, `+"*?~^:()[]{}!&|\/`) || slices.ContainsFunc(strings.Fields(query), isOperator) {
		fault.Raise(fault.Unsupported, "full-text search takes only plain words, and not Lucene's operators as in %q", query)
	}
	wanted := wordsOf(query)
	for _, name := range properties {
		for _, text := range functions.Items(functions.Property(env, record, value.NameOf(name))) {
			if slices.ContainsFunc(wordsOf(text.Text()), func(word string) bool { return slices.Contains(wanted, word) }) {
				return value.OfBool(true)
			}
		}
	}
	return value.OfBool(false)
}
