package table

import (
	"arcadedb/core/column"
	"arcadedb/core/value"
)

// JoinKinds returns the kind of a column that has values of both. Absent is that of no values.
func JoinKinds(a, b value.Kind) value.Kind {
	switch {
	case b <= value.Null:
		return a
	case a == value.Absent || a == b:
		return b
	}
	return column.Mixed
}

// EachKind calls fn with the name and kind of each column, some more than once. It reads no chunk, and so may count
// values that have been deleted, or that the reader does not yet see.
func (r *Rows) EachKind(fn func(value.Name, value.Kind)) {
	for _, l := range r.layers[:r.depth] {
		if l.tail != nil {
			l.tail.eachKind(fn)
			continue
		}
		l.frozen.surveying.Do(l.frozen.survey)
		for name, kind := range l.frozen.kinds {
			fn(name, kind)
		}
	}
}

func (f *Frozen) survey() {
	f.kinds = map[value.Name]value.Kind{}
	for _, g := range f.groups {
		for _, s := range g.segments {
			for _, c := range s.columns {
				f.kinds[c.name] = JoinKinds(f.kinds[c.name], c.stats.Kind)
			}
		}
	}
}

func (t *Tail) eachKind(fn func(value.Name, value.Kind)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.kinds == nil {
		t.kinds = map[value.Name]value.Kind{}
	}
	var last value.Row
	for _, v := range t.log[t.surveyed:] {
		for i, field := range v.Row {
			if i >= len(last) || last[i].Name != field.Name || last[i].Value.Kind() != field.Value.Kind() {
				t.kinds[field.Name] = JoinKinds(t.kinds[field.Name], field.Value.Kind())
			}
		}
		last = v.Row
	}
	t.surveyed = len(t.log)
	for name, kind := range t.kinds {
		fn(name, kind)
	}
}
