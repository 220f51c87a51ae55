package orientdb

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/load"
)

// systemClasses, and those that extend OShape, are left out. OUser holds the hashes of passwords.
var systemClasses = []string{"OUser", "ORole", "OIdentity", "OSecurityPolicy", "ORestricted", "OFunction", "OSchedule",
	"OSequence", "OTriggered", "ORIDs", "OShape", "_studio"}

// dataTypes lacks the types that are left undeclared.
var dataTypes = map[string]value.DataType{"BOOLEAN": value.TypeBoolean, "BYTE": value.TypeByte, "SHORT": value.TypeShort,
	"INTEGER": value.TypeInteger, "LONG": value.TypeLong, "FLOAT": value.TypeFloat, "DOUBLE": value.TypeDouble,
	"DECIMAL": value.TypeDecimal, "STRING": value.TypeString, "BINARY": value.TypeBinary, "DATE": value.TypeDate,
	"DATETIME": value.TypeDateTime, "LINK": value.TypeLink, "EMBEDDEDLIST": value.TypeList, "EMBEDDEDSET": value.TypeList,
	"LINKLIST": value.TypeList, "LINKSET": value.TypeList, "EMBEDDEDMAP": value.TypeMap, "LINKMAP": value.TypeMap}

type class struct {
	name     string
	declared value.Value
	kind     catalog.Kind // "" until it is created
	system   bool
	types    map[string]string // of the properties, inherited ones included
}

type schema struct {
	*load.Loader
	classes        map[string]*class
	vertexClusters map[int64]bool
}

func (s *schema) create(declared value.Value) {
	for _, c := range declared.Get("classes").List() {
		s.classes[c.Get("name").Text()] = &class{name: c.Get("name").Text(), declared: c}
	}
	for _, c := range declared.Get("classes").List() {
		s.createClass(s.classes[c.Get("name").Text()], 0)
	}
}

func (s *schema) createClass(c *class, depth int) {
	if value.CheckDepth(depth); c.kind != "" {
		return
	}
	kind := map[string]catalog.Kind{"V": catalog.Vertex, "E": catalog.Edge}[c.name]
	c.system, c.types = slices.Contains(systemClasses, c.name), map[string]string{}
	var parents []*class
	for _, name := range append(slices.Clone(c.declared.Get("super-classes").List()), c.declared.Get("super-class")) {
		if parent := s.classes[name.Text()]; parent != nil && !slices.Contains(parents, parent) {
			if s.createClass(parent, depth+1); parent.kind != catalog.Document {
				kind = parent.kind
			}
			c.system, parents = c.system || parent.name == "OShape" || parent.name == "OUser", append(parents, parent)
			maps.Copy(c.types, parent.types)
		}
	}
	if c.kind = cmp.Or(kind, catalog.Document); c.system {
		return
	}
	for _, cluster := range c.declared.Get("cluster-ids").List() {
		s.vertexClusters[cluster.Word()] = c.kind == catalog.Vertex
	}
	var ids []catalog.TypeID
	for _, parent := range parents {
		if !parent.system && parent.kind == c.kind {
			ids = append(ids, s.Tx.Catalog().Named(parent.name).ID)
		}
	}
	if s.Tx.Catalog().Find(c.name) == nil {
		s.Tx.CreateType(c.name, c.kind, ids...)
	}
	s.Tx.EnsureType(c.name, c.kind)
	for _, p := range c.declared.Get("properties").List() {
		name, typeName, t := p.Get("name").Text(), p.Get("type").Text(), s.Tx.Catalog().Named(c.name)
		isEnd := c.kind == catalog.Edge && (name == "in" || name == "out") || c.kind == catalog.Vertex && namesBag(name) && strings.HasPrefix(typeName, "LINK")
		if c.types[name] = typeName; dataTypes[typeName] != "" && !isEnd && t.Rule(value.NameOf(name)) == nil {
			s.Tx.CreateProperty(t, catalog.Property{Name: name, Type: dataTypes[typeName]})
		}
	}
}

func namesBag(name string) bool {
	return strings.HasPrefix(name, "out_") || strings.HasPrefix(name, "in_")
}

// createIndex warns of an index that cannot be made, since the records are all there without it.
func (s *schema) createIndex(declared value.Value) {
	definition, kind := declared.Get("definition").Get("stream"), declared.Get("type").Text()
	c := s.classes[definition.Get("className").Text()]
	if c == nil || c.system {
		return
	}
	def := catalog.IndexDef{Kind: catalog.Ordered, Unique: strings.HasPrefix(kind, "UNIQUE")}
	for _, part := range append(slices.Clone(definition.Get("indexDefinitions").List()), definition) {
		if field := part.Get("field").Text(); field != "" {
			def.Properties = append(def.Properties, field)
		}
	}
	if strings.HasPrefix(kind, "FULLTEXT") {
		def.Kind = catalog.FullText
	}
	t := s.Tx.Catalog().Named(c.name)
	if slices.ContainsFunc(t.Indexes, func(known catalog.IndexDef) bool { return known.Same(&def) }) {
		return
	}
	err := s.Tx.Run(s.Context, func() {
		if def.Kind != catalog.FullText && !strings.Contains(kind, "UNIQUE") {
			fault.Raise(fault.Unsupported, "its type is %s", kind)
		}
		s.Tx.CreateIndex(t, def)
	})
	if fault.Check(s.Context.Err()); err != nil {
		s.Warnings = append(s.Warnings, fmt.Sprintf("the index %s was left out: %v", declared.Get("name").Quoted(), err))
	}
}
