package sql

import (
	"cmp"
	"slices"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/bind"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

// removes is the operator of an assignment that stands for a REMOVE.
const removes = "REMOVE"

// changes binds the clauses that change a record. Each value sees those assigned before it, which for that are
// computed in rows.
func (b *binder) changes(rows plan.Node, changes []*change) (_ plan.Node, properties []plan.Assignment) {
	var edits []*assignment
	for _, c := range changes {
		edits = append(edits, c.Sets...)
		for _, r := range c.Removes {
			edits = append(edits, &assignment{Name: r.Name, Path: r.Path, Operator: removes, Value: r.Value})
		}
	}
	for i, edit := range edits {
		if b.isTarget(edit.Name.Text) && len(edit.Path) > 0 && edit.Path[0].Name != nil {
			edits[i] = &assignment{Name: *edit.Path[0].Name, Path: edit.Path[1:], Operator: edit.Operator, Value: edit.Value}
		}
	}
	lastReader := lastReaders(edits)
	i, row := 0, b.scope.row
	for _, c := range changes {
		for end := i + len(c.Sets) + len(c.Removes); i < end; i++ {
			edit := edits[i]
			property := plan.Assignment{Name: propertyName(edit.Name), IfPresent: edit.Operator == removes}
			if rows, property.Value = b.edited(rows, edit); lastReader[property.Name] > i {
				var slot plan.Slot
				if rows, slot = b.project(rows, property.Name, cmp.Or(property.Value, plan.Constant(value.Value{}))); property.Value != nil {
					property.Value = plan.Ref(slot)
				}
				b.scope.aliases = slices.Insert(b.scope.aliases, 0, bind.Column{Name: property.Name, Expr: plan.Ref(slot)})
			}
			properties = append(properties, property)
		}
		if entries := cmp.Or(c.Merge, c.Content); entries != nil {
			merged := b.Expr(entries.Expr)
			if i < len(edits) {
				rows, merged = b.showMerged(rows, merged, c.Content != nil)
			}
			properties = append(properties, plan.Assignment{Value: merged, Replace: c.Content != nil})
		}
	}
	b.scope.row, b.scope.aliases = row, nil
	return rows, properties
}

// showMerged lets what follows see a map that is merged into the record, or that replaces its properties.
func (b *binder) showMerged(rows plan.Node, entries *plan.Expr, replaces bool) (plan.Node, *plan.Expr) {
	rows, slot := b.project(rows, "entries", entries)
	record := plan.Ref(slot)
	if !replaces {
		assigned := plan.Invoke(functions.MakeMap)
		for _, alias := range slices.Backward(b.scope.aliases) {
			assigned.Args = append(assigned.Args, text(alias.Name), alias.Expr)
		}
		record = plan.Invoke(functions.Overlay, plan.Invoke(functions.Overlay, rowValue(b.scope.row), assigned), record)
	}
	b.scope.row, b.scope.aliases = plan.Output{}, nil
	rows, b.scope.row.Element = b.project(rows, "record", record)
	return rows, plan.Ref(slot)
}

// lastReaders returns, for each property, the last of some edits that reads it.
func lastReaders(edits []*assignment) map[string]int {
	last := map[string]int{}
	for i, edit := range edits {
		if edit.Value != nil {
			edit.Value.Walk(func(part *syntax.Expr) {
				if part.Form == syntax.Name {
					last[part.Name] = i
				}
			})
		}
		if edit.Operator != "=" || len(edit.Path) > 0 {
			last[edit.Name.Text] = i
		}
	}
	return last
}

// edited returns a property's new value, or nil if it is removed.
func (b *binder) edited(rows plan.Node, edit *assignment) (_ plan.Node, assigned *plan.Expr) {
	if edit.Value != nil {
		rows, assigned = b.assigned(rows, edit.Value.Expr)
	}
	if len(edit.Path) == 0 && (edit.Operator == "=" || assigned == nil) {
		return rows, assigned
	} else if len(edit.Path) > sizes.MaxNesting {
		fault.RaiseAt(edit.Name.At, fault.Syntax, "the path is more than %d levels deep", sizes.MaxNesting)
	}
	place := &syntax.Expr{Name: edit.Name.Text, At: edit.Name.At}
	whole, keys := b.name(place), plan.Invoke(functions.MakeList)
	part := whole
	for _, m := range edit.Path {
		var key *plan.Expr
		switch {
		case m.Name != nil:
			key = text(m.Name.Text)
		case len(m.Index) == 1:
			key = b.Expr(m.Index[0].Expr)
		case assigned != nil || m != edit.Path[len(edit.Path)-1]:
			fault.RaiseAt(m.Index[1].At, fault.Syntax, "several positions can only be removed")
		default:
			key = plan.Invoke(functions.MakeList)
			for _, each := range m.Index {
				key.Args = append(key.Args, b.Expr(each.Expr))
			}
		}
		keys.Args, part = append(keys.Args, key), b.Invoke(place, functions.Subscript, part, key)
	}
	switch operator := strings.TrimSuffix(edit.Operator, "="); {
	case assigned == nil:
		assigned = plan.Constant(value.Value{})
	case operator == removes:
		assigned = plan.Invoke(without, part, assigned)
	case operator != "":
		assigned = b.Operator(edit.Value.Expr, operator, part, assigned)
	}
	if len(edit.Path) == 0 {
		return rows, assigned
	}
	return rows, b.Invoke(place, replacedPart, whole, keys, assigned, plan.Constant(value.OfBool(edit.Operator == removes)))
}

var (
	// replacedPart takes a value, the keys that lead into it, what to put there, and whether that is a removal.
	replacedPart = functions.NullAware("replace", 4, 4, func(args []value.Value) value.Value {
		if !args[3].IsTrue() {
			return replaced(args[0], args[1].List(), args[2].OrNull())
		} else if args[0].IsNull() {
			return args[0]
		}
		return replaced(args[0], args[1].List(), args[2])
	})
	// without takes from a map the given keys, and from a list one item for each that is given.
	without = functions.NullAware("without", 2, 2, func(args []value.Value) value.Value {
		given := functions.Items(args[1])
		switch from := args[0]; from.Kind() {
		case value.Map:
			return value.OfMap(slices.DeleteFunc(slices.Clone(from.Map()), func(entry value.Entry) bool {
				return slices.ContainsFunc(given, func(key value.Value) bool { return key.String() == entry.Key })
			}))
		case value.List:
			items := slices.Clone(from.List())
			for _, gone := range given {
				if at := slices.IndexFunc(items, func(item value.Value) bool { return value.Equal(item, gone) }); at >= 0 {
					items = slices.Delete(items, at, at+1)
				}
			}
			return value.OfList(items)
		}
		return args[0]
	})
)

// replaced returns a value with another at the end of some keys. An absent one removes what is there, and adds nothing.
func replaced(whole value.Value, keys []value.Value, part value.Value) value.Value {
	if len(keys) == 0 {
		return part
	}
	const mostPadding = 1 << 16
	removal := part.Kind() == value.Absent
	switch key := keys[0]; {
	case removal && key.Kind() == value.List:
		positions := slices.SortedFunc(slices.Values(key.List()), func(a, b value.Value) int { return cmp.Compare(b.Word(), a.Word()) })
		for _, each := range slices.CompactFunc(positions, value.Equal) {
			whole = replaced(whole, []value.Value{each}, part)
		}
		return whole
	case whole.Kind() == value.List:
		at, items := functions.IntOf(key), slices.Clone(whole.List())
		if removal && (at < 0 || at >= int64(len(items))) {
			return whole
		} else if removal && len(keys) == 1 {
			return value.OfList(slices.Delete(items, int(at), int(at)+1))
		} else if at < 0 || at > int64(len(items))+mostPadding {
			fault.Raise(fault.Query, "a list of %d items has no position %d to set", len(items), at)
		}
		for int64(len(items)) <= at {
			items = append(items, value.Nil)
		}
		items[at] = replaced(items[at], keys[1:], part)
		return value.OfList(items)
	case removal && whole.Get(key.String()).Kind() == value.Absent:
		return whole
	case removal && len(keys) == 1:
		return without.Call(nil, []value.Value{whole, key})
	case whole.Kind() == value.Map || whole.IsNull() && key.Kind() == value.String:
		return value.OfMap(value.Put(slices.Clone(whole.Map()), key.String(), replaced(whole.Get(key.String()), keys[1:], part)))
	}
	functions.Mismatch("a map or a list to set "+keys[0].Quoted()+" in", whole)
	return whole
}
