package csv

import (
	"slices"

	"arcadedb/core/value"
	"arcadedb/importer/format"
)

// Kinds is what several files, which are read one after the other, have shown of their columns.
// A file that changes the kind of an earlier one's column asks for another reading, as a late row does.
type Kinds struct{ known map[kindOwner]evidence }

// kindOwner is a key, by its number, or else a property.
type kindOwner struct {
	name value.Name
	key  int
}

func ownerOf(c format.Column) kindOwner {
	if c.Key != 0 {
		return kindOwner{key: c.Key}
	}
	return kindOwner{name: c.Name}
}

// lend adds to a table's evidence, and reports whether there was any.
func (k *Kinds) lend(t *Table, columns []format.Column) bool {
	known := slices.Clone(*t.known.Load())
	for i, c := range columns {
		known[i] |= k.known[ownerOf(c)]
	}
	t.known.Store(&known)
	return len(k.known) > 0
}

func (k *Kinds) collect(t *Table, columns []format.Column) {
	if k.known == nil {
		k.known = map[kindOwner]evidence{}
	}
	for i, found := range *t.known.Load() {
		if !columns[i].Omit {
			k.known[ownerOf(columns[i])] |= found
		}
	}
}
