package index

import (
	"slices"
	"strings"

	"arcadedb/core/value"
)

// Part says what a key takes of one column's value.
type Part struct {
	// Path leads into a map, or into each map of a list.
	Path []string `json:"path,omitempty"`
	// By, if not empty, gives a row one key for each item, key or value. At most one part of an index has it.
	By         By   `json:"by,omitempty"`
	IgnoreCase bool `json:"ignoreCase,omitempty"`
}

// By is what is indexed of a list or a map.
type By string

// The ways to index a collection.
const (
	ByItem  By = "item"
	ByKey   By = "key"
	ByValue By = "value"
)

// IsDerived reports whether the part is something inside the column's value.
func (p Part) IsDerived() bool { return p.By != "" || len(p.Path) > 0 }

// Same reports whether two parts take the same.
func (p Part) Same(other Part) bool {
	return p.By == other.By && p.IgnoreCase == other.IgnoreCase && slices.Equal(p.Path, other.Path)
}

// IsDerived reports whether any part is.
func (s *Spec) IsDerived() bool { return slices.ContainsFunc(s.Parts, Part.IsDerived) }

// Multiple returns the column that gives a row several keys, or -1.
func (s *Spec) Multiple() int {
	return slices.IndexFunc(s.Parts, func(p Part) bool { return p.By != "" })
}

// Fold returns a text in lower case, and any other value as it is.
func Fold(v value.Value) value.Value {
	if v.Kind() != value.String {
		return v
	}
	return value.OfString(strings.ToLower(v.Text()))
}

// Folded returns a value as a column compares it.
func (s *Spec) Folded(column int, v value.Value) value.Value {
	if s.Parts != nil && s.Parts[column].IgnoreCase {
		return Fold(v)
	}
	return v
}

// Beyond stands in a key for what a path reaches through a link or a date, where only a query can follow it.
var Beyond = value.OfText(value.Bytes, "\x00beyond")

func follow(v value.Value, path []string) value.Value {
	for i, key := range path {
		if v.Kind() == value.List {
			var found []value.Value
			for _, item := range v.List() {
				if inner := follow(item, path[i:]); inner.Kind() == value.List {
					found = append(found, inner.List()...)
				} else {
					found = append(found, inner)
				}
			}
			return value.OfList(found)
		} else if v.Kind().IsRID() || v.Kind().IsTemporal() {
			return Beyond
		}
		v = v.Get(key)
	}
	return v
}

// members returns what a row is indexed by. One with an empty collection has the key of null.
func (p Part) members(v value.Value) (members []value.Value) {
	switch {
	case p.By == ByItem && v.Kind() != value.List || value.Equal(v, Beyond):
		members = []value.Value{v}
	case p.By == ByItem:
		members = v.List()
	}
	for i := 0; p.By != ByItem && i < len(v.Map()); i++ {
		if entry := v.Map()[i]; p.By == ByKey {
			members = append(members, value.OfString(entry.Key))
		} else {
			members = append(members, entry.Value)
		}
	}
	if len(members) == 0 {
		return []value.Value{value.Nil}
	}
	return members
}

// Keys calls fn with each key of a row that has these values in the index's columns, and with what the key is made of.
// It changes values, and fn may not keep them.
func (s *Spec) Keys(values []value.Value, fn func(key Key, parts []value.Value)) {
	emit := func() {
		if key, indexed := s.KeyOf(values); indexed {
			fn(key, values)
		}
	}
	for i, part := range s.Parts {
		values[i] = follow(values[i], part.Path)
	}
	at := s.Multiple()
	if at < 0 {
		emit()
		return
	}
	for _, values[at] = range s.Parts[at].members(values[at]) {
		emit()
	}
}

// AppendKeys appends the keys of a row.
func (s *Spec) AppendKeys(dst []Key, row value.Row) []Key {
	if s.Text != nil {
		return dst
	} else if s.Parts != nil {
		return append(dst, s.derivedKeys(row)...)
	} else if key, indexed := s.KeyOfRow(row); indexed {
		return append(dst, key)
	}
	return dst
}

// derivedKeys is apart so that the usual case allocates nothing.
func (s *Spec) derivedKeys(row value.Row) (keys []Key) {
	s.Keys(s.Values(nil, row), func(key Key, _ []value.Value) { keys = append(keys, key) })
	slices.SortFunc(keys, Key.Compare)
	return slices.Compact(keys)
}
