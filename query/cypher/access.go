package cypher

import (
	"slices"

	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// access is one thing that a clause reads or writes. The list of them tells which names to check for a warning, and
// whether a subquery can take its rows a clause at a time, with the outcome of taking them one by one.
type access struct {
	step  int
	what  subject
	write bool
	// of is the record, and typ and labels what is known of it.
	of     *plan.Expr
	typ    functions.Type
	labels []string
	// name is the property's, or "" for all.
	name string
	// test says that only a known record's labels are read, and not which records there are.
	test bool
	// creates has a new record's properties.
	creates []plan.Assignment
	// twin, if not "", is shared by the accesses whose order does not matter.
	twin string
}

type subject uint8

const (
	existence subject = iota
	property
	everything
)

func (b *binder) note(a access) {
	a.step = b.step
	b.accesses = append(b.accesses, a)
}

func (b *binder) noteProperty(of *plan.Expr, name string, write bool) {
	if typ := b.typeOf(of); typ.Admits(functions.Entity) {
		b.note(access{what: property, write: write, of: of, typ: typ, labels: b.infoOf(of).labels, name: name})
	}
}

// noteCall assumes the worst of an extended function, which can read all that it can reach from a record.
func (b *binder) noteCall(call *plan.Expr) {
	switch f := call.Function; {
	case f == functions.Subscript || f == functions.Overlay || f == functions.Properties || f == functions.Keys:
		b.noteProperty(call.Args[0], "", false)
	case b.Library.Function(f.Name) == f:
		for _, arg := range call.Args {
			if b.typeOf(arg).Admits(functions.Entity|functions.Path|functions.List|functions.Map) && len(plan.Uses(arg)) > 0 {
				b.note(access{what: everything, of: arg})
			}
		}
	}
}

func sameProperty(a, b string) bool { return a == b || a == "" || b == "" }

// origins returns the slots up to boundary that an expression's value is made from, if nothing else goes into it.
func (b *binder) origins(e *plan.Expr, boundary plan.Slot, seen map[plan.Slot]bool) (origins plan.Slots, ok bool) {
	if e == nil || e.Any(func(part *plan.Expr) bool {
		return part.Op == plan.Subquery || part.Op == plan.Parameter && boundary > 0
	}) {
		return nil, false
	}
	for _, slot := range plan.Uses(e) {
		switch info := b.slots[slot]; {
		case seen[slot] || info != nil && (info.csv != nil || !info.typ.Admits(functions.Entity|functions.Path|functions.List|functions.Map)):
		case info == nil || b.isOnly(plan.Ref(slot), functions.Entity|functions.Path):
			return nil, false
		case slot <= boundary:
			origins = origins.With(slot)
		default:
			seen[slot] = true
			more, ok := b.origins(info.derived, boundary, seen)
			if !ok {
				return nil, false
			}
			origins = origins.With(more...)
		}
	}
	return origins, true
}

// isData reports whether a value comes from nothing but parameters, files and literals.
func (b *binder) isData(e *plan.Expr) bool {
	_, ok := b.origins(e, 0, map[plan.Slot]bool{})
	return ok
}

// apply runs what fn binds for each row.
func (b *binder) apply(join plan.Join, fn func()) *plan.Apply {
	const mostAccesses = 2000 // they are compared in pairs
	boundary, from := b.Slot("row"), len(b.accesses)
	node := &plan.Apply{Join: join, Plan: b.nested(fn)}
	node.Node = b.rows
	b.rows = node
	if own := b.accesses[from:]; plan.IsRowWise(node.Plan) && len(own) < mostAccesses && b.independent(node, own, boundary) {
		node.Row = boundary
	}
	return node
}

// independent reports whether no access depends on another's write, given the conditions that it adds to node.
func (b *binder) independent(node *plan.Apply, accesses []access, boundary plan.Slot) bool {
	for i := range accesses {
		for j := 0; accesses[i].write && j < len(accesses); j++ {
			written, other := &accesses[i], &accesses[j]
			if i == j || !collide(written, other) {
				continue
			}
			if origins, ok := b.origins(other.of, boundary, map[plan.Slot]bool{}); ok && !other.write {
				node.Plain = node.Plain.With(origins...)
			} else if written.what == everything || other.what == everything || !disjoint(written.labels, other.labels) {
				return false
			} else {
				node.Apart = append(node.Apart, [2][]string{written.labels, other.labels})
			}
		}
	}
	return true
}

// collide reports whether a write may matter to another access, if they are of the same records.
func collide(written, other *access) bool {
	switch {
	case written.what == everything || other.what == everything:
		return true
	case written.what != other.what || !written.typ.Admits(other.typ) || other.test:
		return false
	case written.step == other.step && written.of.Same(other.of): // the clause itself takes its rows in order
		return false
	case written.what == existence:
		return !other.write && (written.twin == "" || written.twin != other.twin)
	}
	return sameProperty(written.name, other.name)
}

func disjoint(a, b []string) bool {
	return len(a) > 0 && len(b) > 0 && !slices.ContainsFunc(a, func(label string) bool { return slices.Contains(b, label) })
}

// mentions returns the labels, types and properties that the statement reads and does not write itself.
func (b *binder) mentions() (all []plan.Mention) {
	labels, properties, seen := map[string]bool{}, map[string]bool{}, map[plan.Mention]bool{}
	for _, a := range b.accesses {
		switch {
		case !a.write:
		case a.what == everything && a.labels == nil && a.of != nil: // a procedure, or dynamic labels
			return nil
		case a.what == property:
			properties[a.name] = true
		default:
			for _, label := range a.labels {
				labels[label] = true
			}
			for _, p := range a.creates {
				properties[p.Name] = true
			}
		}
	}
	add := func(m plan.Mention) {
		if !seen[m] {
			seen[m], all = true, append(all, m)
		}
	}
	for _, a := range b.accesses {
		m := plan.Mention{Property: a.name, Edge: a.typ == functions.Relationship, Either: a.typ != functions.Relationship && a.typ != functions.Node}
		switch {
		case a.what == existence:
			for _, m.Type = range a.labels {
				if !labels[m.Type] {
					add(m)
				}
			}
		case a.name != "" && !properties[a.name] && !properties[""] && !m.Either:
			if len(a.labels) == 1 || len(a.labels) > 1 && !m.Edge {
				m.Type = a.labels[0]
			}
			add(m)
		}
	}
	return all
}
