package catalog

import (
	"reflect"
	"slices"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/core/vector"
)

// ConstraintKind is what a constraint asks of its properties.
type ConstraintKind string

// The kinds of constraint. A key is unique and exists.
const (
	Unique ConstraintKind = "unique"
	Key    ConstraintKind = "key"
	Exists ConstraintKind = "exists"
	Typed  ConstraintKind = "typed"
)

// Constraint is one of Cypher's. It covers the type's subtypes too, and declares no property.
type Constraint struct {
	Name       string         `json:"name"`
	Kind       ConstraintKind `json:"kind"`
	Properties []string       `json:"properties"`
	Type       *ValueType     `json:"type,omitempty"`
	// Vector takes the place of Type in what a vector index demands.
	Vector *vector.Settings `json:"-"`
}

// HasIndex reports whether a unique index of the same name belongs to the constraint.
func (c *Constraint) HasIndex() bool { return c.Kind == Unique || c.Kind == Key }

// Same reports whether two constraints ask for the same, whatever their names.
func (c *Constraint) Same(other *Constraint) bool {
	return c.Kind == other.Kind && slices.Equal(c.Properties, other.Properties) && reflect.DeepEqual(c.Type, other.Type) &&
		reflect.DeepEqual(c.Vector, other.Vector)
}

// Demand is what a constraint asks of one property of each record: a type if it has one, and otherwise a value.
type Demand struct {
	*Constraint
	Column value.Name
}

// Demands returns those of the constraint.
func (c *Constraint) Demands() (demands []Demand) {
	for i := 0; c.Kind != Unique && i < len(c.Properties); i++ {
		demands = append(demands, Demand{c, value.NameOf(c.Properties[i])})
	}
	return demands
}

// AllConstraints lists the type's own constraints, counting as one each unique index that belongs to none.
func (d *Definition) AllConstraints() []Constraint {
	all := slices.Clone(d.Constraints)
	for _, ix := range d.Indexes {
		if ix.Unique && !d.constrains(ix.Name) {
			all = append(all, Constraint{Name: ix.Name, Kind: Unique, Properties: ix.Properties})
		}
	}
	return all
}

func (d *Definition) constrains(name string) bool {
	return slices.ContainsFunc(d.Constraints, func(known Constraint) bool { return known.Name == name })
}

// FindConstraint returns the constraint with a name, among AllConstraints, and its type. Both are nil if there is none.
func (c *Catalog) FindConstraint(name string) (*Constraint, *Type) {
	for _, d := range c.definitions { // not its Types, which each new catalog would have to resolve
		if d == nil || !d.constrains(name) && !slices.ContainsFunc(d.Indexes, func(ix IndexDef) bool { return ix.Unique && ix.Name == name }) {
			continue
		}
		all := d.AllConstraints()
		return &all[slices.IndexFunc(all, func(known Constraint) bool { return known.Name == name })], c.Type(d.ID)
	}
	return nil, nil
}

// IsTaken reports whether an index or a constraint has a name.
func (c *Catalog) IsTaken(name string) bool {
	constraint, _ := c.FindConstraint(name)
	return constraint != nil || c.FindIndex(name) != nil
}

// WithConstraint declares a constraint. Its index, if it has one, is declared next.
func (c *Catalog) WithConstraint(id TypeID, added Constraint) *Catalog {
	CheckName("constraint", added.Name)
	for _, name := range added.Properties {
		CheckName("property", name)
	}
	if len(added.Properties) == 0 || (added.Kind == Typed) != (added.Type != nil) ||
		!slices.Contains([]ConstraintKind{Unique, Key, Exists, Typed}, added.Kind) {
		fault.Raise(fault.Schema, "the definition of constraint %s is not valid", added.Name)
	}
	if known, owner := c.FindConstraint(added.Name); known != nil && owner.ID == id && known.Same(&added) {
		return c
	} else if c.IsTaken(added.Name) {
		fault.Raise(fault.Schema, "an index or a constraint named %s already exists", added.Name)
	}
	return c.edit(id, func(d *Definition) { d.Constraints = append(d.Constraints, added) })
}

// WithoutConstraint drops a constraint, and its index if it has one.
func (c *Catalog) WithoutConstraint(name string) *Catalog {
	known, owner := c.FindConstraint(name)
	if known == nil {
		var names []string
		for t := range c.Types() {
			for _, other := range t.AllConstraints() {
				names = append(names, other.Name)
			}
		}
		fault.Raise(fault.Schema, "constraint %s does not exist%s", name, fault.Suggest(name, names))
	}
	return c.without(owner.ID, name)
}

// without drops the index and the constraint of a name, since neither may outlive the other.
func (c *Catalog) without(owner TypeID, name string) *Catalog {
	return c.edit(owner, func(d *Definition) {
		d.Indexes = slices.DeleteFunc(d.Indexes, func(known IndexDef) bool { return known.Name == name })
		d.Constraints = slices.DeleteFunc(d.Constraints, func(known Constraint) bool { return known.Name == name })
	})
}

// Exempts reports whether a unique index lets several rows share the key of this one, which is so where a
// constraint owns it and the row lacks one of its properties.
func (ix *Index) Exempts(row value.Row) bool {
	return ix.Owned && slices.ContainsFunc(ix.Spec.Columns, func(name value.Name) bool { return row.Get(name).IsNull() })
}
