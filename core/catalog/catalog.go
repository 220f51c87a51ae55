package catalog

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"arcadedb/core/chrono"
	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/value"
)

// Catalog is one version of the schema. What follows from the definitions is worked out on first use.
type Catalog struct {
	definitions []*Definition // by ID; nil where dropped
	byName      map[string]TypeID
	objects     map[string][]*Object // by kind, in the order of their names

	types    []atomic.Pointer[Type]
	linked   sync.Once
	children map[TypeID][]TypeID
	guests   map[int32][]TypeID // by bucket
	edges    []int32
	order    []TypeID // parents first
	widened  map[value.Name]bool
	patterns []*chrono.Pattern // of the settings for dates
}

// Type is a definition with all that it inherits.
type Type struct {
	*Definition
	// Lineage is the type and its ancestors; Family is the type and its descendants.
	Lineage, Family []TypeID
	// Buckets, in order, are those that may hold records of the family.
	Buckets []int32
	// Labels are a vertex type's in Cypher: its name and its ancestors', but those made up for no label or several.
	Labels     []string
	Rules      []*Rule
	AllIndexes []*Index
	Demands    []Demand
	rules      map[value.Name]*Rule
}

// Index is an index with the type that declares it.
type Index struct {
	*IndexDef
	Owner TypeID
	Spec  index.Spec
	// Owned says that it belongs to the constraint of the same name.
	Owned bool
}

// New returns a catalog without types.
func New() *Catalog { return &Catalog{byName: map[string]TypeID{}} }

func (c *Catalog) definition(id TypeID) *Definition {
	if uint(id) >= uint(len(c.definitions)) {
		return nil
	}
	return c.definitions[id]
}

// Type returns the type with an ID, or nil.
func (c *Catalog) Type(id TypeID) *Type {
	if c.definition(id) == nil {
		return nil
	}
	if t := c.types[id].Load(); t != nil {
		return t
	}
	c.types[id].CompareAndSwap(nil, c.resolve(c.definitions[id]))
	return c.types[id].Load()
}

// Find returns the type with a name, or nil.
func (c *Catalog) Find(name string) *Type { return c.Type(c.byName[name]) }

// Named returns the type with a name, or raises an error that suggests the nearest.
func (c *Catalog) Named(name string) *Type {
	t := c.Find(name)
	if t == nil {
		panic(c.Unknown(name))
	}
	return t
}

// Unknown returns the error for a name that no type has.
func (c *Catalog) Unknown(name string) *fault.Error {
	return fault.New(fault.Schema, "type %q does not exist%s", name, fault.Suggest(name, slices.Collect(maps.Keys(c.byName))))
}

// Types yields every type, parents before their subtypes.
func (c *Catalog) Types() iter.Seq[*Type] {
	return func(yield func(*Type) bool) {
		c.link()
		for _, id := range c.order {
			if !yield(c.Type(id)) {
				return
			}
		}
	}
}

func (c *Catalog) link() {
	c.linked.Do(func() {
		c.children, c.guests = map[TypeID][]TypeID{}, map[int32][]TypeID{}
		c.widened, c.patterns = map[value.Name]bool{}, c.datePatterns()
		placed := make([]bool, len(c.definitions))
		for _, d := range c.definitions {
			if d == nil {
				continue
			}
			c.place(d.ID, placed)
			for _, ix := range d.Indexes {
				for i := range ix.Parts {
					c.widened[value.NameOf(ix.Sources()[i])] = true
				}
			}
			for _, parent := range d.Parents {
				c.children[parent] = append(c.children[parent], d.ID)
			}
			for _, bucket := range d.Guests {
				c.guests[bucket] = append(c.guests[bucket], d.ID)
			}
			if d.Kind == Edge {
				c.edges = append(c.edges, d.ID)
			}
		}
	})
}

func (c *Catalog) place(id TypeID, placed []bool) {
	if placed[id] {
		return
	}
	placed[id] = true
	for _, parent := range c.definitions[id].Parents {
		c.place(parent, placed)
	}
	c.order = append(c.order, id)
}

// closure returns start and all that next leads to from it.
func closure(start TypeID, next func(TypeID) []TypeID) []TypeID {
	found := []TypeID{start}
	for i := 0; i < len(found); i++ {
		for _, id := range next(found[i]) {
			if !slices.Contains(found, id) {
				found = append(found, id)
			}
		}
	}
	return found
}

func (c *Catalog) resolve(d *Definition) *Type {
	c.link()
	t := &Type{Definition: d, rules: make(map[value.Name]*Rule, len(d.rules))}
	t.Lineage = closure(d.ID, func(id TypeID) []TypeID { return c.definitions[id].Parents })
	t.Family = closure(d.ID, func(id TypeID) []TypeID { return c.children[id] })
	for _, id := range t.Family {
		t.Buckets = append(append(t.Buckets, id), c.definitions[id].Guests...)
	}
	slices.Sort(t.Buckets)
	t.Buckets = slices.Compact(t.Buckets)
	for _, id := range t.Lineage {
		owner := c.definitions[id]
		if d.Kind == Vertex && c.isLabel(owner) {
			t.Labels = append(t.Labels, owner.Label())
		}
		for _, rule := range owner.rules {
			if c.patterns != nil && rule.Kind.IsTime() {
				dated := *rule
				dated.Patterns, rule = c.patterns, &dated
			}
			if t.rules[rule.Column] == nil {
				t.Rules, t.rules[rule.Column] = append(t.Rules, rule), rule
			}
		}
		for i := range owner.Constraints {
			t.Demands = append(t.Demands, owner.Constraints[i].Demands()...)
		}
		for i := range owner.Indexes {
			ix := owner.resolveIndex(&owner.Indexes[i])
			t.AllIndexes, t.Demands = append(t.AllIndexes, ix), append(t.Demands, ix.Demands()...)
		}
	}
	return t
}

// Is reports whether the type is, or extends, another.
func (t *Type) Is(other TypeID) bool { return slices.Contains(t.Lineage, other) }

// Alone returns the type without its subtypes, for counting and reading its own records.
func (t *Type) Alone() *Type {
	alone := *t
	alone.Family, alone.Buckets = t.Family[:1], slices.Sorted(slices.Values(append([]int32{t.ID}, t.Guests...)))
	return &alone
}

// Rule returns the rule of a declared property, or nil.
func (t *Type) Rule(name value.Name) *Rule {
	if len(t.Rules) > 8 {
		return t.rules[name]
	}
	for _, rule := range t.Rules {
		if rule.Column == name {
			return rule
		}
	}
	return nil
}

// EdgeBuckets returns the buckets of all edge types.
func (c *Catalog) EdgeBuckets() []int32 {
	c.link()
	return c.edges
}

// KindOf returns the kind of the records in a bucket. Only vertices change type, so a bucket that outlives its own
// type holds vertices.
func (c *Catalog) KindOf(bucket int32) Kind {
	if d := c.definition(bucket); d != nil {
		return d.Kind
	}
	return Vertex
}

// HasBucket reports whether any type may have records in a bucket.
func (c *Catalog) HasBucket(bucket int32) bool {
	return c.definition(bucket) != nil || len(c.TypesIn(bucket)) > 0
}

// TypesIn returns the types that may have records in a bucket.
func (c *Catalog) TypesIn(bucket int32) []TypeID {
	c.link()
	if c.definition(bucket) == nil {
		return c.guests[bucket]
	}
	return append([]TypeID{bucket}, c.guests[bucket]...)
}

// IndexesOf returns the key indexes that a bucket holds entries for.
func (c *Catalog) IndexesOf(bucket int32) (indexes []*Index) {
	for _, id := range c.TypesIn(bucket) {
		for _, ix := range c.Type(id).AllIndexes {
			if !slices.ContainsFunc(indexes, func(known *Index) bool { return known.ID == ix.ID }) {
				indexes = append(indexes, ix)
			}
		}
	}
	return indexes
}

// SpecsOf returns every index of a bucket, adjacency included.
func (c *Catalog) SpecsOf(bucket int32) (specs []index.Spec) {
	if c.KindOf(bucket) == Edge {
		if specs = append(specs, index.Adjacency...); c.definition(bucket).OneWay {
			specs = specs[:1]
		}
	}
	for _, ix := range c.IndexesOf(bucket) {
		specs = append(specs, ix.Spec)
	}
	return specs
}

// FindIndex returns the index with a name, or nil.
func (c *Catalog) FindIndex(name string) *Index {
	for _, d := range c.definitions {
		for i := 0; d != nil && i < len(d.Indexes); i++ {
			if d.Indexes[i].Name == name {
				return c.Type(d.ID).AllIndexes[i] // a type's own come first
			}
		}
	}
	return nil
}

// IndexName returns the name of an index that was not given one.
func IndexName(typeName string, properties []string) string {
	return typeName + "[" + strings.Join(properties, ",") + "]"
}
