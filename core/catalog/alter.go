package catalog

import (
	"cmp"
	"slices"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/text"
	"arcadedb/core/value"
)

// WithNotes changes what no record depends on: a type's aliases, its custom values and the like.
func (c *Catalog) WithNotes(id TypeID, change func(d *Definition)) *Catalog {
	next := c.edit(id, change)
	for _, alias := range next.definitions[id].Aliases {
		CheckName("type", alias)
		if known := c.Find(alias); known != nil && (known.ID != id || known.Name == alias) {
			fault.Raise(fault.Schema, "%q cannot be an alias, since it names type %q", alias, known.Name)
		}
	}
	return next
}

// WithParents gives a type other supertypes.
func (c *Catalog) WithParents(id TypeID, parents []TypeID) *Catalog {
	t := c.existing(id)
	for _, parent := range parents {
		if c.existing(parent).Is(id) {
			fault.Raise(fault.Schema, "type %q cannot extend %q, since it would extend itself", t.Name, c.Type(parent).Name)
		}
	}
	next := c.edit(id, func(d *Definition) { d.Parents = parents })
	for _, member := range t.Family {
		next.checkParents(next.Type(member).Name, t.Kind, next.Type(member).Lineage)
	}
	return next
}

// WithName renames a type, and with it the indexes, buckets and combinations of labels that are named after it.
func (c *Catalog) WithName(id TypeID, name string) *Catalog {
	CheckName("type", name)
	t := c.existing(id)
	if known := c.Find(name); known != nil && (known.ID != id || t.Name == name) {
		fault.Raise(fault.Schema, "type %q already exists", name)
	}
	next := c.edit(id, func(d *Definition) {
		d.Name, d.Aliases = name, slices.DeleteFunc(slices.Clone(d.Aliases), func(alias string) bool { return alias == name })
		for i := range d.Indexes {
			if ix := &d.Indexes[i]; ix.Name == ix.DefaultName(t.Name) && !d.constrains(ix.Name) && !c.IsTaken(ix.DefaultName(name)) {
				ix.Name = ix.DefaultName(name)
			}
		}
		d.compile()
	})
	for _, b := range c.BucketsOf(t)[1:] {
		if number, named := strings.CutPrefix(b.Name, t.Name+"_"); named && strings.Trim(number, "0123456789") == "" {
			next = next.WithoutObject(BucketKind, b.Name).WithBucket(NamedBucket{b.ID, name + "_" + number, id})
		}
	}
	for other := range c.Types() {
		for i, p := range other.Properties {
			if string(p.Of) == t.Name && !p.Of.IsKnown() {
				next = next.edit(other.ID, func(d *Definition) { d.Properties[i].Of = value.DataType(name); d.compile() })
			}
		}
		if slices.Contains(other.Parents, id) && !c.isLabel(other.Definition) {
			next = next.withJoinedName(other)
		}
	}
	return next
}

// withJoinedName names a combination of labels after its parents again.
func (c *Catalog) withJoinedName(t *Type) *Catalog {
	parents := slices.SortedFunc(slices.Values(t.Parents), func(a, b TypeID) int { return cmp.Compare(c.definitions[a].Name, c.definitions[b].Name) })
	return c.edit(t.ID, func(d *Definition) { d.Parents = parents }).WithName(t.ID, c.joinedName(parents))
}

// compile makes the rules of the properties.
func (d *Definition) compile() {
	d.rules = nil
	for _, p := range d.Properties {
		d.rules = append(d.rules, NewRule(d.Name, &p))
	}
}

// WithPropertyAs declares a type's own property anew. If its name changes, indexes and constraints follow.
func (c *Catalog) WithPropertyAs(id TypeID, name string, p Property) *Catalog {
	CheckName("property", p.Name)
	checkDataType(p.Type)
	t := c.existing(id)
	at := t.Declared(name)
	next := c.edit(id, func(d *Definition) { d.Properties[at], d.rules[at] = p, NewRule(d.Name, &p) })
	for _, member := range t.Family {
		if rule := c.Type(member).Rule(value.NameOf(p.Name)); rule != nil && p.Name != name {
			fault.Raise(fault.Schema, "property %s already exists, as %s", rule, rule.Type)
		}
		next.checkParents(next.Type(member).Name, t.Kind, next.Type(member).Lineage)
		if p.Name != name {
			next = next.following(member, id, name, p.Name)
		}
	}
	return next
}

// following renames, in one type's indexes and constraints, a property that owner declared.
func (c *Catalog) following(id, owner TypeID, from, to string) *Catalog {
	t := c.Type(id)
	for _, above := range t.Lineage {
		other := c.Type(above)
		if slices.ContainsFunc(other.Properties, func(p Property) bool { return p.Name == from }) || !other.Is(owner) &&
			(slices.ContainsFunc(other.Indexes, func(ix IndexDef) bool { return slices.Contains(ix.Sources(), from) }) ||
				slices.ContainsFunc(other.Constraints, func(known Constraint) bool { return slices.Contains(known.Properties, from) })) {
			fault.Raise(fault.Schema, "property %s cannot be renamed, since type %q also declares, indexes or constrains it", from, other.Name)
		}
	}
	renamed := func(name string) string { return cmp.Or(map[string]string{from: to}[name], name) }
	return c.edit(id, func(d *Definition) {
		for i, was := range t.Indexes {
			ix := &d.Indexes[i]
			ix.Properties, ix.Parts, ix.Analysis = nil, nil, text.Renamed(was.Analysis, was.Sources(), renamed)
			for column, source := range was.Sources() {
				ix.AddColumn(renamed(source), was.Part(column))
			}
			if was.Name == was.DefaultName(d.Name) && !d.constrains(was.Name) && !c.IsTaken(ix.DefaultName(d.Name)) {
				ix.Name = ix.DefaultName(d.Name)
			}
		}
		for i, was := range t.Constraints {
			d.Constraints[i].Properties = nil
			for _, name := range was.Properties {
				d.Constraints[i].Properties = append(d.Constraints[i].Properties, renamed(name))
			}
		}
	})
}

// WithIndexID gives an index a new number, under which it has no entries.
func (c *Catalog) WithIndexID(name string, id index.ID) *Catalog {
	return c.edit(c.Index(name).Owner, func(d *Definition) {
		d.Indexes[slices.IndexFunc(d.Indexes, func(ix IndexDef) bool { return ix.Name == name })].ID = id
	})
}
