// Package search answers full-text queries from an index. What matches is a matter of the query's operators. A match's
// score is apart from them: it is the sum over the query's terms, other than excluded ones, that the record has.
package search

import (
	"math"
	"slices"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/query/functions"
)

// query is a search that is ready to run.
type query struct {
	corpus *core.Corpus
	root   *node
	// counting makes each term that a record has worth 1, whatever the index's similarity.
	counting bool
	except   []int64
}

type fieldTerm struct {
	term  string
	field int
}

type weighted struct {
	fieldTerm
	weight float64
}

// mostTerms bounds what the patterns of one query stand for.
const mostTerms = 1 << 17

// gatherer expands patterns, and lists the terms that score.
type gatherer struct {
	env      *functions.Env
	corpus   *core.Corpus
	expanded int
	places   map[fieldTerm]int
	scoring  []weighted
}

func (g *gatherer) visit(n *node, boost float64, scores bool) {
	boost = min(boost*n.boost, math.MaxFloat32)
	add := func(term string) {
		key := fieldTerm{term, n.field}
		if at, known := g.places[key]; known {
			g.scoring[at].weight = max(g.scoring[at].weight, boost)
		} else {
			g.places[key], g.scoring = len(g.scoring), append(g.scoring, weighted{key, boost})
		}
	}
	for i := 0; scores && i < len(n.phrase); i++ {
		add(n.phrase[i].term)
	}
	if n.pattern != nil {
		g.expand(n.pattern)
		for i := 0; scores && i < len(n.pattern.terms); i++ {
			add(n.pattern.terms[i])
		}
	}
	for _, part := range slices.Concat(n.must, n.should) {
		g.visit(part, boost, scores)
	}
	for _, part := range n.mustNot {
		g.visit(part, boost, false)
	}
}

func (g *gatherer) expand(p *pattern) {
	seen := 0
	for _, run := range g.corpus.Runs {
		run.EachTerm(p.prefix, func(term string) {
			if seen++; seen%1024 == 0 {
				fault.Check(g.env.Context.Err())
			}
			if p.test(term) && len(p.terms) <= 2*mostTerms {
				p.terms = append(p.terms, term)
			}
		})
		slices.Sort(p.terms)
		if p.terms = slices.Compact(p.terms); g.expanded+len(p.terms) > mostTerms {
			fault.Raise(fault.Query, "the search's patterns stand for more than %d words; make them narrower", mostTerms)
		}
	}
	g.expanded += len(p.terms)
}

// run returns the matches, in no order. Their scores are zero unless they are asked for.
func (q query) run(env *functions.Env, scored bool) (hits []functions.Hit) {
	if q.root == nil {
		return nil
	}
	g := gatherer{env: env, corpus: q.corpus, places: map[fieldTerm]int{}}
	g.visit(q.root, 1, scored)
	m := newMatcher(env, q.corpus)
	defer m.release()
	if q.counting = q.counting || q.corpus.Index.Spec.Text.Classic; !q.counting {
		for i, t := range g.scoring {
			holders := float64(m.frequency(q.corpus, t.fieldTerm))
			g.scoring[i].weight *= math.Log(1 + (float64(q.corpus.Records)-holders+0.5)/(holders+0.5))
		}
	}
	for _, m.run = range q.corpus.Runs {
		found := m.live(m.match(q.root, nil))
		if len(found) == 0 {
			continue
		}
		const hitsPerItem = 2
		env.CheckItems((len(hits) + len(found)) / hitsPerItem)
		from := len(hits)
		hits = slices.Grow(hits, len(found))[:from+len(found)]
		for i, document := range found {
			hits[from+i] = functions.Hit{RID: m.run.RID(document)}
		}
		for _, t := range g.scoring {
			q.addScores(m, t, found, hits[from:])
		}
	}
	for i := 0; scored && i < len(hits); i++ { // to ArcadeDB's precision, which also hides the order of the sum
		hits[i].Score = float64(float32(min(hits[i].Score, math.MaxFloat32)))
	}
	if q.except != nil {
		hits = slices.DeleteFunc(hits, func(hit functions.Hit) bool { return slices.Contains(q.except, hit.RID) })
	}
	return hits
}

func (m *matcher) live(documents []int32) []int32 {
	if m.run.Live == nil {
		return documents
	}
	return slices.DeleteFunc(documents, func(document int32) bool { return !m.run.Live[document] })
}

// frequency returns how many records have a term. Only large counts are kept, so they are few.
func (m *matcher) frequency(c *core.Corpus, t fieldTerm) (records int) {
	const worthKeeping = 1024
	if known, found := c.Memo.Load(t); found {
		return known.(int)
	}
	for _, m.run = range c.Runs {
		records += len(m.live(m.holders(t.term, t.field, nil)))
	}
	if records >= worthKeeping {
		c.Memo.Store(t, records)
	}
	return records
}

// addScores adds a term's share of BM25 to the hit of each document that has it.
func (q query) addScores(m *matcher, t weighted, documents []int32, hits []functions.Hit) {
	s := q.corpus.Index.Spec.Text
	weight, fixed, perTerm := t.weight*(s.K1+1), s.K1*(1-s.B), s.K1*s.B*float64(q.corpus.Records)/float64(q.corpus.Terms)
	if q.counting {
		weight, fixed, perTerm = 1, 0, 0
	}
	at, current, times := 0, int32(-1), 0.0
	settle := func() {
		if at = seek(documents, at, current); times > 0 {
			hits[at].Score += weight * times / (times + fixed + perTerm*float64(m.run.Lengths[current]))
		}
	}
	m.read(t.term, t.field, documents, false, func(occurrences, _ []int64) {
		for _, document := range occurrences {
			if int32(document) != current {
				settle()
				current, times = int32(document), 0
			}
			times++
		}
	})
	settle()
}
