package parquet

import (
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format/typed"
)

// assembler puts lists, maps and structures together from the levels of their leaves.
type assembler struct {
	*scratch
	leaves []*leaf
	flaw   *fault.Error // of the last value that could not be stored
	flawed bool         // whether the current row has one
}

// read appends some rows of a field. Those that cannot be stored are absent, and it returns a reason.
func (a *assembler) read(n *node, dst *column.Vector, rows int) *fault.Error {
	if n.shape == scalar {
		a.leaves[n.first].readFlat(a.scratch, dst, rows)
		return n.scalar.flaw
	}
	for range rows {
		a.flawed = false
		if v := a.build(n); a.flawed {
			dst.AppendMissing(column.IsAbsent, 1)
		} else {
			dst.Append(v)
		}
	}
	return a.flaw
}

// more reports whether a leaf has another level.
func (a *assembler) more(l *leaf) bool {
	if l.level < len(l.definitions) {
		return true
	}
	l.values.Clear()
	l.level, l.next = 0, 0
	a.charge(stepLevels * levelBytes)
	return l.step(a.scratch, &l.values, stepLevels)
}

func (a *assembler) definition(l *leaf) int16 {
	if !a.more(l) {
		panic(errShort)
	}
	if l.present == 0 { // no levels are stored
		return 0
	}
	return l.definitions[l.level]
}

// skip passes the one level that each leaf has for a null or an empty list.
func (a *assembler) skip(n *node) {
	for _, l := range a.leaves[n.first:n.end] {
		a.definition(l)
		l.level++
	}
}

func (a *assembler) build(n *node) value.Value {
	if n.first == n.end { // a structure without fields
		return value.Nil
	}
	l := a.leaves[n.first]
	level := a.definition(l)
	switch {
	case level < n.present:
		a.skip(n)
		return value.Nil
	case n.shape == scalar:
		v := l.values.At(l.next)
		if l.level, l.next = l.level+1, l.next+1; v.IsNull() {
			a.flaw, a.flawed = l.flaw, true
		}
		return v
	case n.shape == structure:
		entries := make([]value.Entry, 0, len(n.children))
		for _, child := range n.children {
			entries = value.Put(entries, child.name, a.build(child))
		}
		return value.OfMap(entries)
	}
	var items []value.Value
	if level == n.present {
		a.skip(n)
	}
	for further := level > n.present; further; further = a.more(l) && l.repetitions[l.level] == n.repeats {
		items = append(items, a.build(n.children[0]))
	}
	if n.shape == mapping {
		return typed.Map(len(items), func(i int) (key, item value.Value) { return items[i].Map()[0].Value, items[i].Map()[1].Value })
	}
	return value.OfList(items)
}
