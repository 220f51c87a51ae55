package text

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"arcadedb/core/fault"
)

// Settings is how a full-text index analyzes and scores.
type Settings struct {
	Fields []Field
	// RequiresAll makes AND the operator between words that have none.
	RequiresAll, LeadingWildcards bool
	// Classic scores a record by how many of the terms it has, and not by BM25 with K1 and B.
	Classic bool
	K1, B   float64
}

// Field is one of an index's properties.
type Field struct {
	Name               string
	Indexing, Querying Analyzer
	Boost              float64
}

const mostFields = 64

// Configure reads the METADATA of an index on some properties.
func Configure(metadata map[string]string, properties []string) *Settings {
	if len(properties) > mostFields {
		fault.Raise(fault.Schema, "a FULL_TEXT index has at most %d properties", mostFields)
	}
	r := reader{metadata: metadata}
	s := &Settings{
		RequiresAll: r.isSecond("defaultOperator", "OR", "AND"), LeadingWildcards: r.isSecond("allowLeadingWildcard", "false", "true"),
		Classic: r.isSecond("similarity", "BM25", "CLASSIC"), K1: r.number("bm25_k1", 1.2, math.MaxFloat32), B: r.number("bm25_b", 0.75, 1),
	}
	both := r.analyzer("analyzer", Standard)
	indexing, querying := r.analyzer("index_analyzer", both), r.analyzer("query_analyzer", both)
	for _, name := range properties {
		own := r.analyzer(name+"_analyzer", "")
		s.Fields = append(s.Fields, Field{name, cmp.Or(own, indexing), cmp.Or(own, querying), r.number(name+"_boost", 1, math.MaxFloat32)})
	}
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		if !slices.Contains(r.known, key) {
			fault.Raise(fault.Schema, "a FULL_TEXT index has no setting %s, only %s%s", key, strings.Join(r.known, ", "), fault.Suggest(key, r.known))
		}
	}
	return s
}

// Renamed returns the METADATA of an index whose properties get new names.
func Renamed(metadata map[string]string, properties []string, rename func(string) string) map[string]string {
	renamed := maps.Clone(metadata)
	for _, name := range properties {
		for _, suffix := range [...]string{"_analyzer", "_boost"} {
			if setting, found := metadata[name+suffix]; found {
				delete(renamed, name+suffix)
				renamed[rename(name)+suffix] = setting
			}
		}
	}
	return renamed
}

type reader struct {
	metadata map[string]string
	known    []string
}

func (r *reader) get(key string) (string, bool) {
	r.known = append(r.known, key)
	given, found := r.metadata[key]
	return given, found
}

func (r *reader) isSecond(key, first, second string) bool {
	given, found := r.get(key)
	if found && !strings.EqualFold(given, first) && !strings.EqualFold(given, second) {
		fault.Raise(fault.Schema, "the setting %s is %s or %s, but not %q", key, first, second, given)
	}
	return strings.EqualFold(given, second)
}

func (r *reader) number(key string, fallback, most float64) float64 {
	given, found := r.get(key)
	if !found {
		return float64(float32(fallback)) // as in ArcadeDB, whose scores then agree to the last digit
	}
	n, err := strconv.ParseFloat(given, 32)
	if err != nil || math.IsNaN(n) || n < 0 || n > most {
		fault.Raise(fault.Schema, "the setting %s is a number from 0 to %.3g, but not %q", key, most, given)
	}
	return n
}

func (r *reader) analyzer(key string, fallback Analyzer) Analyzer {
	if given, found := r.get(key); found {
		return Named(given)
	}
	return fallback
}
