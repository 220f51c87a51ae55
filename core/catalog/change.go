package catalog

import (
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/text"
	"arcadedb/core/value"
)

// Additions do nothing where the very same thing is there already. That is how transactions that both add it merge.

// with returns the catalog with some definitions replaced. One without a name is dropped.
func (c *Catalog) with(changed ...*Definition) *Catalog {
	next := &Catalog{definitions: slices.Clone(c.definitions), byName: c.byName, objects: c.objects}
	renames := slices.ContainsFunc(changed, func(d *Definition) bool { return d.Name == "" || !slices.Equal(d.names(), c.definition(d.ID).names()) })
	if renames { // otherwise the two catalogs share the map
		next.byName = maps.Clone(c.byName)
	}
	for _, d := range changed {
		if !renames {
			next.definitions[d.ID] = d
			continue
		}
		if missing := int(d.ID) + 1 - len(next.definitions); missing > 0 {
			next.definitions = append(next.definitions, make([]*Definition, missing)...)
		}
		for _, name := range next.definitions[d.ID].names() {
			if next.byName[name] == d.ID {
				delete(next.byName, name)
			}
		}
		next.definitions[d.ID] = nil
		for _, name := range d.names() {
			next.definitions[d.ID], next.byName[name] = d, d.ID
		}
	}
	next.types = make([]atomic.Pointer[Type], len(next.definitions))
	return next
}

func (d *Definition) names() []string {
	if d == nil || d.Name == "" {
		return nil
	}
	return append([]string{d.Name}, d.Aliases...)
}

func (c *Catalog) edit(id TypeID, change func(d *Definition)) *Catalog {
	d := *c.existing(id).Definition
	d.Properties, d.Indexes, d.Guests = slices.Clone(d.Properties), slices.Clone(d.Indexes), slices.Clone(d.Guests)
	d.rules, d.Constraints = slices.Clone(d.rules), slices.Clone(d.Constraints)
	change(&d)
	return c.with(&d)
}

func (c *Catalog) existing(id TypeID) *Type {
	t := c.Type(id)
	if t == nil {
		fault.Raise(fault.Schema, "the type was dropped")
	}
	return t
}

// CheckName refuses what cannot be the name of a type, property or index.
func CheckName(what, name string) {
	if name == "" || strings.ContainsRune(name, 0) || !utf8.ValidString(name) {
		fault.Raise(fault.Schema, "%q cannot be the name of a %s: it must be text that is not empty and has no NUL", name, what)
	}
}

// WithType adds a type.
func (c *Catalog) WithType(id TypeID, name string, kind Kind, parents []TypeID) *Catalog {
	CheckName("type", name)
	if t := c.Find(name); t != nil {
		if t.ID != id || t.Kind != kind || !slices.Equal(t.Parents, parents) {
			fault.Raise(fault.Schema, "type %q already exists", name)
		}
		return c
	}
	c.checkParents(name, kind, parents)
	return c.with(&Definition{ID: id, Name: name, Kind: kind, Parents: parents})
}

func (c *Catalog) checkParents(name string, kind Kind, parents []TypeID) {
	declared := map[value.Name]*Rule{}
	for _, id := range parents {
		parent := c.existing(id)
		if parent.Kind != kind {
			fault.Raise(fault.Schema, "%s type %q cannot extend %s type %q", kind, name, parent.Kind, parent.Name)
		}
		for _, rule := range parent.Rules {
			if other := declared[rule.Column]; other != nil && other.Type != rule.Type {
				fault.Raise(fault.Schema, "type %q cannot inherit both %s, which is %s, and %s, which is %s",
					name, other, other.Type, rule, rule.Type)
			}
			declared[rule.Column] = rule
		}
	}
}

// WithoutType drops a type and its buckets. Its subtypes then extend its parents.
func (c *Catalog) WithoutType(id TypeID) *Catalog {
	t, next := c.existing(id), c
	for _, child := range c.children[id] {
		if !c.isLabel(c.definitions[child]) {
			fault.Raise(fault.Schema, "type %q cannot be dropped while %q extends it", t.Name, c.Type(child).Name)
		}
		next = next.edit(child, func(d *Definition) {
			d.Parents = slices.DeleteFunc(slices.Clone(d.Parents), func(parent TypeID) bool { return parent == id || slices.Contains(t.Parents, parent) })
			d.Parents = append(d.Parents, t.Parents...)
		})
	}
	for _, b := range c.BucketsOf(t)[1:] {
		next = next.WithoutObject(BucketKind, b.Name)
	}
	return next.with(&Definition{ID: id})
}

// WithOneWay makes an edge type store no incoming adjacency.
func (c *Catalog) WithOneWay(id TypeID) *Catalog {
	if c.existing(id).OneWay {
		return c
	}
	return c.edit(id, func(d *Definition) { d.OneWay = true })
}

// WithGuest notes that a bucket other than the type's own holds records of it.
func (c *Catalog) WithGuest(id TypeID, bucket int32) *Catalog {
	if id == bucket || slices.Contains(c.existing(id).Guests, bucket) {
		return c
	}
	return c.edit(id, func(d *Definition) { d.Guests = append(d.Guests, bucket) })
}

// WithProperty declares a property.
func (c *Catalog) WithProperty(id TypeID, p Property) *Catalog {
	CheckName("property", p.Name)
	t := c.existing(id)
	checkDataType(p.Type)
	added := NewRule(t.Name, &p)
	for _, member := range t.Family {
		switch rule := c.Type(member).Rule(added.Column); {
		case rule == nil:
		case member == id && rule.Same(&p):
			return c
		case member == id || rule.Type != p.Type:
			fault.Raise(fault.Schema, "property %s already exists, as %s", rule, rule.Type)
		}
	}
	return c.edit(id, func(d *Definition) { d.Properties, d.rules = append(d.Properties, p), append(d.rules, added) })
}

func checkDataType(t value.DataType) {
	if !t.IsKnown() {
		fault.Raise(fault.Schema, "%s is not a data type%s", t, fault.Suggest(string(t), value.DataTypeNames()))
	}
}

// Declared returns the place among Properties of one that the type itself declares, or raises an error.
func (t *Type) Declared(name string) int {
	at := slices.IndexFunc(t.Properties, func(p Property) bool { return p.Name == name })
	if rule := t.Rule(value.NameOf(name)); at < 0 && rule != nil {
		fault.Raise(fault.Schema, "type %q declares no property %q; it inherits %s", t.Name, name, rule)
	} else if at < 0 {
		fault.Raise(fault.Schema, "type %q declares no property %q%s", t.Name, name, fault.Suggest(name, t.PropertyNames()))
	}
	return at
}

// WithoutProperty removes a property's declaration; records keep their values.
func (c *Catalog) WithoutProperty(id TypeID, name string) *Catalog {
	t := c.existing(id)
	at := t.Declared(name)
	for _, member := range t.Family {
		for _, ix := range c.Type(member).Indexes {
			if slices.Contains(ix.Sources(), name) && !c.Type(member).constrains(ix.Name) {
				fault.Raise(fault.Schema, "property %s.%s is used by index %s; drop that first", t.Name, name, ix.Name)
			}
		}
	}
	return c.edit(id, func(d *Definition) {
		d.Properties, d.rules = slices.Delete(d.Properties, at, at+1), slices.Delete(d.rules, at, at+1)
	})
}

// PropertyNames lists the type's declared properties, inherited ones included.
func (t *Type) PropertyNames() (names []string) {
	for _, rule := range t.Rules {
		names = append(names, rule.Name)
	}
	return names
}

// WithIndex declares an index.
func (c *Catalog) WithIndex(id TypeID, ix IndexDef) *Catalog {
	CheckName("index", ix.Name)
	for _, name := range ix.Properties {
		CheckName("property", name)
	}
	if ix.Kind == FullText {
		text.Configure(ix.Analysis, ix.Sources())
	} else if at := (&index.Spec{Parts: ix.Parts}).Multiple(); at >= 0 && (&index.Spec{Parts: ix.Parts[at+1:]}).Multiple() >= 0 {
		fault.Raise(fault.Unsupported, "only one property of an index can have BY ITEM, BY KEY or BY VALUE")
	}
	if known, owner := c.FindConstraint(ix.Name); known != nil && c.FindIndex(ix.Name) == nil && (owner.ID != id || !known.HasIndex()) {
		fault.Raise(fault.Schema, "a constraint named %s already exists", ix.Name)
	}
	if known := c.FindIndex(ix.Name); known != nil {
		if known.Owner != id || !known.Same(&ix) {
			fault.Raise(fault.Schema, "index %s already exists", ix.Name)
		}
		return c
	}
	return c.edit(id, func(d *Definition) { d.Indexes = append(d.Indexes, ix) })
}

// WithoutIndex drops an index, and the constraint that it belongs to.
func (c *Catalog) WithoutIndex(name string) *Catalog { return c.without(c.Index(name).Owner, name) }

// Index is FindIndex, but raises an error that suggests the nearest.
func (c *Catalog) Index(name string) *Index {
	ix := c.FindIndex(name)
	if ix == nil {
		var names []string
		for t := range c.Types() {
			for _, known := range t.Indexes {
				names = append(names, known.Name)
			}
		}
		fault.Raise(fault.Schema, "index %s does not exist%s", name, fault.Suggest(name, names))
	}
	return ix
}
