package search

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

func moreOptions(given []value.Value) map[string]float64 {
	options := map[string]float64{"minTermFreq": 2, "minDocFreq": 5, "maxDocFreqPercent": 1, "maxQueryTerms": 25, "minWordLen": 0,
		"maxWordLen": 0, "boostByScore": 1, "excludeSource": 1, "maxSourceDocs": 25}
	if len(given) == 0 || given[0].IsNull() {
		return options
	} else if given[0].Kind() != value.Map {
		functions.Mismatch("a map of options", given[0])
	}
	for _, entry := range given[0].Map() {
		_, known := options[entry.Key]
		switch v := entry.Value; {
		case !known:
			fault.Raise(fault.Query, "there is no option %s, only %s", entry.Key, strings.Join(slices.Sorted(maps.Keys(options)), ", "))
		case v.Kind() == value.Bool:
			options[entry.Key] = float64(v.Word())
		case v.Kind().IsNumber():
			options[entry.Key] = v.Float()
		case !v.IsNull():
			functions.Mismatch("a number, true or false for "+entry.Key, v)
		}
	}
	return options
}

// moreLike searches for the most telling terms of some records. A match scores the number of them that it has.
func moreLike(env *functions.Env, q query, fields []int, args []value.Value) query {
	options, sources, spec := moreOptions(args[1:]), functions.Items(args[0]), &q.corpus.Index.Spec
	if float64(len(sources)) > options["maxSourceDocs"] {
		fault.Raise(fault.Query, "%d records are given to compare with, and maxSourceDocs is %v", len(sources), options["maxSourceDocs"])
	}
	times := map[string]float64{}
	for _, source := range sources {
		rid := functions.RIDOf(source)
		if !env.View.Exists(rid) {
			fault.Check(core.NotFound(rid))
		} else if options["excludeSource"] != 0 {
			q.except = append(q.except, int64(rid))
		}
		for at, column := range spec.Columns {
			if fields == nil || slices.Contains(fields, at) {
				spec.EachTerm(at, env.View.Get(rid, column), func(term string) { times[term]++ })
			}
		}
	}
	m := newMatcher(env, q.corpus)
	defer m.release()
	var telling []weighted
	for term, weight := range times {
		length, key := float64(utf8.RuneCountInString(term)), fieldTerm{term, anyField}
		if weight < options["minTermFreq"] || length < options["minWordLen"] || length > cmp.Or(options["maxWordLen"], length) {
			continue
		}
		holders, records := float64(m.frequency(q.corpus, key)), float64(q.corpus.Records)
		if options["boostByScore"] != 0 {
			weight *= 1 + math.Log(records/(holders+1))
		}
		if holders >= options["minDocFreq"] && holders <= options["maxDocFreqPercent"]*records {
			telling = append(telling, weighted{key, weight})
		}
	}
	slices.SortFunc(telling, func(a, b weighted) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.term, b.term)) })
	q.root, q.counting = &node{}, true
	for i := 0; i < min(len(telling), mostWords) && float64(i) < options["maxQueryTerms"]; i++ {
		q.root.should = append(q.root.should, &node{field: anyField, phrase: []word{{term: telling[i].term}}})
	}
	return q
}
