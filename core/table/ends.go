package table

import (
	"slices"
	"sync"

	"arcadedb/core/index"
	"arcadedb/core/value"
)

// Ends says that some edges have one of their ends in the buckets from Lo to Hi.
type Ends struct {
	Lo, Hi int32
	Edges  int
}

type lazyEnds struct {
	surveying sync.Once
	ends      []Ends
}

// FarEnds appends where the edges lead that an adjacency index holds. It reads no chunk, and so may count deleted edges.
func (r *Rows) FarEnds(dst []Ends, spec *index.Spec) []Ends {
	for _, l := range r.layers[:r.depth] {
		if l.tail != nil {
			dst = l.tail.farEnds(dst, spec)
			continue
		}
		lazy := &l.frozen.farEnds[index.Outgoing-spec.ID]
		lazy.surveying.Do(func() { lazy.ends = l.frozen.surveyEnds(spec.OtherEnd()) })
		dst = append(dst, lazy.ends...)
	}
	return dst
}

func addEnds(all []Ends, more Ends) []Ends {
	at := slices.IndexFunc(all, func(e Ends) bool { return e.Lo == more.Lo && e.Hi == more.Hi })
	if at < 0 {
		return append(all, more)
	}
	all[at].Edges += more.Edges
	return all
}

func (f *Frozen) surveyEnds(name value.Name) (all []Ends) {
	for _, g := range f.groups {
		for _, s := range g.segments {
			stats := s.column(name).stats
			all = addEnds(all, Ends{value.RID(stats.Min).Bucket(), value.RID(stats.Max).Bucket(), s.live})
		}
	}
	return all
}

func (t *Tail) farEnds(dst []Ends, spec *index.Spec) []Ends {
	t.mu.Lock()
	defer t.mu.Unlock()
	ix := t.indexOf(spec)
	for _, v := range t.log[ix.surveyed:] {
		if v.Row != nil {
			bucket := v.Row.Get(spec.OtherEnd()).RID().Bucket()
			ix.farEnds = addEnds(ix.farEnds, Ends{bucket, bucket, 1})
		}
	}
	ix.surveyed = len(t.log)
	return append(dst, ix.farEnds...)
}
