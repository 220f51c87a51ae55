package value

import (
	"slices"
	"strings"
	"unique"
	"unsafe"
)

// Name is an interned property name, compared as a pointer.
type Name struct{ handle unique.Handle[string] }

// NameOf interns a property name.
func NameOf(text string) Name { return Name{unique.Make(text)} }

func (n Name) String() string { return n.handle.Value() }

// Hidden columns start with a NUL, which no property name may.
var (
	TypeColumn = NameOf("\x00type") // the row's type, as an Int
	OutColumn  = NameOf("\x00out")  // an edge's source, as a Link
	InColumn   = NameOf("\x00in")   // an edge's target, as a Link
	// BucketColumn is the number of the named bucket that the row was put in, if that is not its type's first.
	BucketColumn = NameOf("\x00bucket")
)

// IsHidden reports whether the name is one of the engine's own columns.
func (n Name) IsHidden() bool { return strings.HasPrefix(n.String(), "\x00") }

// Field is one cell of a row.
type Field struct {
	Name  Name
	Value Value
}

// Row is a record's cells, with distinct names.
type Row []Field

// Get returns the named cell, or an absent value.
func (r Row) Get(name Name) Value {
	for i := range r {
		if r[i].Name == name {
			return r[i].Value
		}
	}
	return Value{}
}

// Find returns the place of the named cell, or -1. It looks at guess first: rows tend to have their cells in one order.
func (r Row) Find(name Name, guess int) int {
	if uint(guess) < uint(len(r)) && r[guess].Name == name {
		return guess
	}
	return slices.IndexFunc(r, func(field Field) bool { return field.Name == name })
}

// Merged returns the row, in place, with only the last value given for each name, and without absent cells.
func (r Row) Merged() Row {
	var places Places
	merged := r[:0]
	for _, field := range r {
		if at, added := places.Of(field.Name); added {
			merged = append(merged, field)
		} else {
			merged[at] = field
		}
	}
	return slices.DeleteFunc(merged, func(field Field) bool { return field.Value.kind == Absent })
}

// Places numbers names in order of first appearance. It takes no memory for a few, and is not slow for thousands.
type Places struct {
	few  [12]Name
	more map[Name]int
	n    int
}

// Of returns a name's number, and whether it is new.
func (p *Places) Of(name Name) (place int, added bool) {
	if at := slices.Index(p.few[:min(p.n, len(p.few))], name); at >= 0 {
		return at, false
	} else if at, known := p.more[name]; known {
		return at, false
	}
	switch {
	case p.n < len(p.few):
		p.few[p.n] = name
	case p.more == nil:
		p.more = map[Name]int{name: p.n}
	default:
		p.more[name] = p.n
	}
	p.n++
	return p.n - 1, true
}

// With sets a cell, in place or at the end. An absent value removes it.
func (r Row) With(name Name, v Value) Row {
	for i := range r {
		switch {
		case r[i].Name != name:
		case v.kind == Absent:
			return append(r[:i], r[i+1:]...)
		default:
			r[i].Value = v
			return r
		}
	}
	if v.kind == Absent {
		return r
	}
	return append(r, Field{name, v})
}

// Properties returns the cells that are not hidden, as map entries.
func (r Row) Properties() []Entry {
	entries := make([]Entry, 0, len(r))
	for _, field := range r {
		if !field.Name.IsHidden() {
			entries = append(entries, Entry{field.Name.String(), field.Value})
		}
	}
	return entries
}

// Size estimates the row's bytes in memory.
func (r Row) Size() int {
	size := len(r) * int(unsafe.Sizeof(Field{}))
	for i := range r {
		if !r[i].Value.kind.IsWord() {
			size += r[i].Value.Size()
		}
	}
	return size
}
