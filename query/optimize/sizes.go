package optimize

import (
	"arcadedb/core"
	"arcadedb/core/catalog"
)

// Sizes is the schema and the counts that a statement's join orders were chosen for.
type Sizes struct {
	catalog *catalog.Catalog
	counts  map[*catalog.Type]int64
}

// Matter reports whether the statement has any join order.
func (s *Sizes) Matter() bool { return s.catalog != nil }

// Outdated reports whether a view differs enough for other join orders to be worth looking for.
func (s *Sizes) Outdated(view *core.View) bool {
	if !s.Matter() {
		return false
	}
	if s.catalog != view.Catalog() {
		return true
	}
	const factor, slack = 4, 64
	for t, then := range s.counts {
		if now := view.Count(t); now > factor*then+slack || then > factor*now+slack {
			return true
		}
	}
	return false
}

func (o *optimizer) count(t *catalog.Type) float64 {
	if o.sizes.counts == nil {
		o.sizes.counts = map[*catalog.Type]int64{}
	}
	if t == nil {
		return 0
	}
	o.sizes.counts[t] = o.view.Count(t)
	return float64(o.sizes.counts[t])
}

// countAll returns the records of the named types or, with none named, of every type of a kind.
func (o *optimizer) countAll(names []string, kind catalog.Kind) (total float64) {
	for _, name := range names {
		total += o.count(o.view.Catalog().FindAs(name, kind))
	}
	if len(names) > 0 {
		return total
	}
	for t := range o.view.Catalog().Types() {
		if t.Kind == kind && len(t.Parents) == 0 {
			total += o.count(t)
		}
	}
	return total
}
