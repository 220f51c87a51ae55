package library

import (
	"regexp"
	"strings"

	"arcadedb/core/value"
	"arcadedb/query/functions"
)

func patternFunctions() []*functions.Function {
	const replaces = "Replaces each match of a regular expression; $1 stands for its first group."
	regexReplace := function("text.regexReplace(text STRING, regex STRING, replacement STRING) STRING", replaces, replaceMatches)
	return []*functions.Function{
		regexReplace, alias("text.regreplace", replaces, regexReplace), alias("apoc.text.replace", replaces, regexReplace),
		alias("text.replace", "Replaces each occurrence of a part.", functions.SQL.Functions["replace"]),
		growing(function("text.split(text STRING, delimiter STRING) LIST", "Cuts text at a delimiter, and drops empty parts at the end.",
			func(e *env, a []val) val { return split(e, a[0].Text(), regexp.QuoteMeta(a[1].Text()), 0) })),
		growing(function("apoc.text.split(text STRING, regex STRING, limit INTEGER=0) LIST", "Cuts text at the matches of a regular expression.",
			func(e *env, a []val) val { return split(e, a[0].Text(), a[1].Text(), a[2].Word()) })),
		growing(function("text.regexGroups(text STRING?, regex STRING) LIST", "Lists each match of a regular expression, with its groups.", regexGroups)),
	}
}

func findAll(e *env, pattern *regexp.Regexp, text string) [][]int {
	width := pattern.NumSubexp() + 1
	matches := pattern.FindAllStringSubmatchIndex(text, e.MostItems()/width+1)
	checkItems(e, len(matches)*width)
	return matches
}

// asTemplate rewrites a replacement from Java's notation, in which $1x is a group and a letter, and \ escapes.
func asTemplate(replacement string) string {
	if !strings.ContainsAny(replacement, `\$`) {
		return replacement
	}
	return functions.Regexp(`(?s)\\.|\$\d+`).ReplaceAllStringFunc(replacement, func(part string) string {
		if part[0] == '$' {
			return "${" + part[1:] + "}"
		}
		return strings.ReplaceAll(part[1:], "$", "$$")
	})
}

func replaceMatches(e *env, a []val) val {
	text, pattern, template := a[0].Text(), functions.Regexp(a[1].Text()), asTemplate(a[2].Text())
	var result []byte
	from, groups := 0, strings.Count(template, "$")
	for _, match := range findAll(e, pattern, text) {
		functions.CheckSize(len(result) + len(template) + groups*(match[1]-match[0]))
		result, from = pattern.ExpandString(append(result, text[from:match[0]]...), template, text, match), match[1]
	}
	return str(string(result) + text[from:])
}

// split gives at most limit parts if that is positive, and drops the empty ones at the end if it is 0.
func split(e *env, text, pattern string, limit int64) val {
	most := e.MostItems() + 1
	if limit > 0 {
		most = min(most, int(limit))
	}
	parts := functions.Regexp(pattern).Split(text, most)
	checkItems(e, len(parts))
	for limit == 0 && text != "" && len(parts) > 0 && parts[len(parts)-1] == "" {
		parts = parts[:len(parts)-1]
	}
	return value.OfStrings(parts)
}

func regexGroups(e *env, a []val) val {
	if a[0].IsNull() {
		return list()
	}
	var found []val
	for _, match := range findAll(e, functions.Regexp(a[1].Text()), a[0].Text()) {
		groups := make([]val, len(match)/2)
		for i := range groups {
			if groups[i] = value.Nil; match[2*i] >= 0 {
				groups[i] = str(a[0].Text()[match[2*i]:match[2*i+1]])
			}
		}
		found = append(found, list(groups...))
	}
	return list(found...)
}
