package search

import (
	"cmp"
	"slices"

	"github.com/zeebo/xxh3"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// Call is a way to search from SQL. Its functions take a record, and then the search's own arguments.
type Call struct {
	// Matches has a Finder. Similarity is the score as a share of the best.
	Matches, Score, Similarity *functions.Function
}

// locator finds the index that a search's first argument means, and the fields to search, or nil for all.
type locator func(env *functions.Env, t *catalog.Type, target value.Value) (*catalog.Index, []int)

// preparer makes a query of a search's other arguments.
type preparer func(env *functions.Env, q query, fields []int, args []value.Value) query

// The searches.
var (
	Index      = newCall("search_index", 3, byName, lucene)
	Fields     = newCall("search_fields", 3, byFields, lucene)
	IndexMore  = newCall("search_index_more", 4, byName, moreLike)
	FieldsMore = newCall("search_fields_more", 4, byFields, moreLike)
	// Contains is CONTAINSTEXT, given a property's name. It is null if that has no full-text index.
	Contains = newCall("containstext", 3, byProperty, anyWord).Matches
)

func byName(env *functions.Env, _ *catalog.Type, target value.Value) (*catalog.Index, []int) {
	ix := env.View.Catalog().Index(functions.TextOf(target))
	if ix.Kind != catalog.FullText {
		fault.Raise(fault.Schema, "index %s is not a FULL_TEXT index", ix.Name)
	}
	return ix, nil
}

func byFields(_ *functions.Env, t *catalog.Type, target value.Value) (*catalog.Index, []int) {
	var names []string
	for _, name := range functions.Items(target) {
		names = append(names, functions.TextOf(name))
	}
	ix, fields := Covering(t, names...)
	if ix == nil {
		fault.Raise(fault.Schema, "%s has no FULL_TEXT index on %s", t.Name, target)
	}
	return ix, fields
}

func byProperty(_ *functions.Env, t *catalog.Type, target value.Value) (*catalog.Index, []int) {
	return Covering(t, target.Text())
}

// Covering returns the narrowest of a type's full-text indexes that has some properties, or nil, and their fields.
func Covering(t *catalog.Type, properties ...string) (best *catalog.Index, fields []int) {
	for _, ix := range t.AllIndexes {
		if ix.Kind != catalog.FullText || len(properties) == 0 || best != nil && len(best.Properties) <= len(ix.Properties) {
			continue
		}
		var own []int
		sources := ix.Sources()
		for at, source := range sources {
			if slices.Contains(properties, source) {
				own = append(own, at)
			}
		}
		if slices.ContainsFunc(properties, func(name string) bool { return !slices.Contains(sources, name) }) {
			continue
		} else if best, fields = ix, own; len(own) == len(sources) {
			fields = nil
		}
	}
	return best, fields
}

func lucene(_ *functions.Env, q query, fields []int, args []value.Value) query {
	q.root = parse(q.corpus.Index.Spec.Text.Settings, functions.TextOf(args[0]), fields)
	return q
}

func anyWord(_ *functions.Env, q query, fields []int, args []value.Value) query {
	q.root = parseWords(q.corpus.Index.Spec.Text.Settings, args[0].String(), fields)
	return q
}

// Ranked returns what a query finds in a named index, best first.
func Ranked(env *functions.Env, name, text value.Value) (*catalog.Index, []functions.Hit) {
	ix, _ := byName(env, nil, name)
	hits := lucene(env, query{corpus: env.View.Corpus(env.Context, ix)}, nil, []value.Value{text}).run(env, true)
	slices.SortFunc(hits, functions.Hit.Compare)
	return ix, hits
}

func newCall(name string, most int, locate locator, prepare preparer) *Call {
	ofRecord := func(name string, result func(a *answer, at int, found bool) value.Value) *functions.Function {
		return &functions.Function{Name: name, Least: 3, Most: most, Call: func(env *functions.Env, args []value.Value) value.Value {
			rid, isRecord := args[0].AsRID()
			if !isRecord {
				rid, isRecord = args[0].Get("@rid").AsRID()
			}
			if !isRecord || !env.View.Exists(rid) || args[1].IsNull() || args[2].IsNull() {
				return value.Nil
			}
			ix, fields := locate(env, env.View.TypeOf(rid), args[1])
			if ix == nil {
				return value.Nil
			}
			a := recall(env, ix, prepare, fields, name, args[1:])
			at, found := slices.BinarySearchFunc(a.hits, int64(rid), func(hit functions.Hit, rid int64) int { return cmp.Compare(hit.RID, rid) })
			return result(a, at, found)
		}}
	}
	score := func(a *answer, at int, found bool) float64 {
		if !found {
			return 0
		}
		return a.hits[at].Score
	}
	c := &Call{
		Matches: ofRecord(name, func(_ *answer, _ int, found bool) value.Value { return value.OfBool(found) }),
		Score:   ofRecord(name+".score", func(a *answer, at int, found bool) value.Value { return value.OfFloat(score(a, at, found)) }),
		Similarity: ofRecord(name+".similarity", func(a *answer, at int, found bool) value.Value {
			return value.OfFloat(float64(float32(score(a, at, found) / cmp.Or(a.best, 1))))
		}),
	}
	c.Matches.Finder = func(env *functions.Env, t *catalog.Type, args []value.Value, scored bool) []functions.Hit {
		if args[0].IsNull() || args[1].IsNull() {
			return nil
		}
		ix, fields := locate(env, t, args[0])
		if ix == nil { // it was dropped after the statement was planned
			fault.Raise(fault.Schema, "%s.%s no longer has a FULL_TEXT index", t.Name, args[0].Text())
		}
		hits := prepare(env, query{corpus: env.View.Corpus(env.Context, ix)}, fields, args[1:]).run(env, scored)
		if ix.Owner == t.ID && len(ix.Also) == 0 {
			return hits
		}
		return slices.DeleteFunc(hits, func(hit functions.Hit) bool { return !env.View.TypeOf(value.RID(hit.RID)).Is(t.ID) })
	}
	return c
}

// answer is a search's hits by RID, for a statement that asks about one record after another.
type answer struct {
	asked string
	hits  []functions.Hit
	best  float64
}

// recall returns an answer, of which the corpus keeps a few.
func recall(env *functions.Env, ix *catalog.Index, prepare preparer, fields []int, name string, args []value.Value) *answer {
	const kept = 8
	var buffer [128]byte
	asked := append(buffer[:0], name...)
	for _, arg := range args {
		asked = value.AppendKey(asked, arg)
	}
	corpus, first := env.View.Corpus(env.Context, ix), uint8(xxh3.Hash(asked)%kept)
	free := first
	for i := range uint8(kept) {
		known, taken := corpus.Memo.Load((first + i) % kept)
		if !taken {
			free = (first + i) % kept
			break
		} else if known.(*answer).asked == string(asked) {
			return known.(*answer)
		}
	}
	a := &answer{asked: string(asked), hits: prepare(env, query{corpus: corpus}, fields, args[1:]).run(env, true)}
	slices.SortFunc(a.hits, func(a, b functions.Hit) int { return cmp.Compare(a.RID, b.RID) })
	for _, hit := range a.hits {
		a.best = max(a.best, hit.Score)
	}
	corpus.Memo.Store(free, a)
	return a
}
