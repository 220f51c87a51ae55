package restore

import (
	"slices"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format/dump"
)

// schema brings an export's types into a database that may have some of them.
//
// Records may be older than a property's default or its being mandatory, and a read-only link may have to be set
// late. So a new type gets those three constraints only after its records, as it does its indexes.
type schema struct {
	tx      *core.Tx
	types   []dump.Type
	objects []dump.Object
	relaxed []dump.Type
}

func isStrict(p catalog.Property) bool { return p.Mandatory || p.ReadOnly || p.HasDefault() }

func (s *schema) begin() {
	before := s.tx.Catalog()
	for _, t := range s.types {
		if known := before.Find(t.Name); known != nil {
			core.RequireKind(known, t.Kind)
			continue
		}
		var parents []catalog.TypeID
		for _, name := range t.Parents {
			parents = append(parents, s.tx.Catalog().Named(name).ID)
		}
		s.describe(s.tx.CreateType(t.Name, t.Kind, parents...), t)
	}
	for _, t := range slices.Backward(s.types) { // since a property cannot be declared where it is inherited
		relax := before.Find(t.Name) == nil && slices.ContainsFunc(t.Properties, isStrict)
		if relax {
			s.relaxed = append(s.relaxed, t)
		}
		for _, p := range t.Properties {
			if relax {
				p.Mandatory, p.ReadOnly, p.Default, p.Formula = false, false, nil, ""
			}
			s.declare(t.Name, p)
		}
	}
}

func (s *schema) describe(made *catalog.Type, t dump.Type) {
	if t.OneWay {
		s.tx.MakeOneWay(made)
	}
	if t.Buckets != nil {
		s.tx.SetBuckets(made, t.Buckets)
	}
	s.tx.Annotate(made, func(d *catalog.Definition) {
		d.Lightweight, d.Aliases, d.Custom, d.Selection = t.Lightweight, t.Aliases, t.Custom, t.Selection
	})
}

func (s *schema) declare(typeName string, p catalog.Property) {
	t := s.tx.Catalog().Named(typeName)
	if rule := t.Rule(value.NameOf(p.Name)); rule == nil {
		s.tx.CreateProperty(t, p)
	} else if rule.Type != p.Type {
		fault.Raise(fault.Schema, "property %s is %s in the database, and %s in the file", rule, rule.Type, p.Type)
	}
}

func (s *schema) finish() {
	for _, t := range s.relaxed {
		for _, p := range t.Properties {
			if own := s.tx.Catalog().Named(t.Name); slices.ContainsFunc(own.Properties, func(known catalog.Property) bool { return known.Name == p.Name }) {
				s.tx.Redeclare(own, p.Name, p)
			}
		}
	}
	s.addObjects()
	for _, t := range s.types {
		for _, c := range t.Constraints { // first, since they bring their own indexes
			if own := s.tx.Catalog().Named(t.Name); !slices.ContainsFunc(own.AllConstraints(), func(known catalog.Constraint) bool { return known.Same(&c) }) {
				s.tx.CreateConstraint(own, c)
			}
		}
		had := s.tx.Catalog().Named(t.Name).Indexes
		for _, def := range t.Indexes {
			if !slices.ContainsFunc(had, func(known catalog.IndexDef) bool { return known.Same(&def) }) {
				s.tx.CreateIndex(s.tx.Catalog().Named(t.Name), def)
			}
		}
	}
}

// addObjects comes after the records, so that no trigger fires for them. The database keeps those that it has.
func (s *schema) addObjects() {
	for _, o := range s.objects {
		if _, taken := s.tx.Catalog().FindBucket(o.Name); o.Kind == catalog.BucketKind && !taken {
			s.tx.CreateBucket(o.Name)
		} else if o.Kind != catalog.BucketKind && s.tx.Catalog().Object(o.Kind, o.Name) == nil {
			s.tx.PutObject(o.For(s.tx.Catalog()))
		}
	}
}
