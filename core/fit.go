package core

import (
	"math"
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
)

// EmbeddedType is the key under which a map names the type that it is an embedded document of.
const EmbeddedType = "@type"

// occasion is why a value is fitted to its property.
type occasion uint8

const (
	inserting occasion = iota
	updating
	// loading is lenient with data from elsewhere, where "@type" may mean something else and links are not yet final.
	loading
)

// set applies changes to a row, in place, converting and checking each.
func (tx *Tx) set(t *catalog.Type, row, changes value.Row, when occasion) value.Row {
	for _, change := range changes {
		rule := t.Rule(change.Name)
		if rule == nil {
			checkColumnName(change.Name)
		}
		v := tx.fit(rule, change.Value, when)
		if v.Kind() != value.Absent {
			checkNotLightweight(t)
			v = value.Storable(v)
		}
		row = append(row, value.Field{Name: change.Name, Value: v})
	}
	return row.Merged()
}

func checkNotLightweight(t *catalog.Type) {
	if t.Lightweight {
		fault.Raise(fault.Validation, "edge type %q is LIGHTWEIGHT, so its edges cannot have properties", t.Name)
	}
}

func checkColumnName(name value.Name) {
	if text := name.String(); text == "" || name.IsHidden() {
		catalog.CheckName("property", text)
	}
}

// complete gives a new row its defaults, and checks that it has what is mandatory.
func complete(t *catalog.Type, row value.Row) value.Row {
	for _, rule := range t.Rules {
		if (rule.Mandatory || rule.HasDefault()) && row.Get(rule.Column).Kind() == value.Absent {
			if v := rule.Initial(value.Value{}); v.Kind() != value.Absent {
				row = row.With(rule.Column, value.Storable(v))
			}
		}
	}
	return row
}

// fit returns a value as a property stores it. rule is nil for one that is not declared.
func (tx *Tx) fit(rule *catalog.Rule, v value.Value, when occasion) value.Value {
	switch {
	case rule == nil && v.Kind() == value.Map && v.Get("@rid").IsNull(): // with a RID, it describes a record that is elsewhere
		return tx.embed(nil, v, when)
	case rule == nil:
		return v
	case v.Kind() == value.Null && when == inserting:
		return rule.Initial(v)
	case v.IsNull():
	case rule.Kind == value.List && when != loading && v.Kind() != value.List && rule.Type == value.TypeList:
		v = value.OfList([]value.Value{v})
	}
	if v = rule.Apply(v); rule.Kind < value.Link || v.IsNull() || !rule.Nests() {
		return v
	}
	switch rule.Type {
	case value.TypeList:
		items := slices.Clone(v.List())
		for i, item := range items {
			items[i] = tx.nest(rule, item, when)
		}
		return value.OfList(items)
	case value.TypeMap:
		entries := slices.Clone(v.Map())
		for i, entry := range entries {
			entries[i].Value = tx.nest(rule, entry.Value, when)
		}
		return value.OfMap(entries)
	}
	return tx.nest(rule, v, when)
}

// nest fits one document or link to the type that its property is OF.
func (tx *Tx) nest(rule *catalog.Rule, v value.Value, when occasion) value.Value {
	of := tx.Catalog().Find(string(rule.Of))
	switch {
	case v.Kind() == value.Map:
		return tx.embed(rule, v, when)
	case v.IsNull() || of == nil || when == loading || rule.Kind == value.String:
		return v
	}
	rid, isLink := v.AsRID()
	if !isLink {
		fault.Raise(fault.Validation, "the %s %s does not fit %s, which is %s OF %s", v.Kind(), v.Quoted(), rule, rule.Type, rule.Of)
	} else if t := tx.live.TypeOf(rid); t != nil && !t.Is(of.ID) {
		fault.Raise(fault.Validation, "%s links to records of type %q, but %s is of type %q", rule, of.Name, rid, t.Name)
	}
	return value.OfLink(rid)
}

// embed applies to a map the rules of the type that it names, or else of the one that its property is OF.
func (tx *Tx) embed(rule *catalog.Rule, v value.Value, when occasion) value.Value {
	c, name := tx.Catalog(), v.Get(EmbeddedType).Text()
	t := c.Find(name)
	var of *catalog.Type
	if rule != nil {
		of = c.Find(string(rule.Of))
	}
	switch demanded := when == inserting || when == updating && rule != nil; {
	case name == "" && of != nil:
		t = of
	case name == "" && rule != nil && rule.Of == "" && demanded:
		fault.Raise(fault.Validation, `%s is EMBEDDED, so its value must name a document type in "@type"; a MAP takes any map`, rule)
	case name == "" || !demanded && (t == nil || t.Kind != catalog.Document):
		return v
	case t == nil:
		panic(c.Unknown(name))
	case of != nil && !t.Is(of.ID):
		fault.Raise(fault.Validation, "%s holds documents of type %q, not of type %q", rule, of.Name, t.Name)
	}
	RequireKind(t, catalog.Document)
	var fields value.Row
	for _, entry := range value.Storable(v).Map() { // which bounds the depth
		if entry.Key != EmbeddedType {
			fields = append(fields, value.Field{Name: value.NameOf(entry.Key), Value: entry.Value})
		}
	}
	entries := complete(t, tx.set(t, nil, fields, when)).Properties()
	return value.OfMap(append(entries, value.Entry{Key: EmbeddedType, Value: value.OfString(t.Name)}))
}

// conforms reports whether a rule would leave every row of a vector as it is.
func conforms(rule *catalog.Rule, vector *column.Vector) bool {
	vector.DropEmptyStates()
	switch {
	case rule.Constrains() || rule.Nests() || len(vector.States) > 0 && (rule.Mandatory || rule.HasDefault()):
		return false
	case vector.Kind == value.Int && rule.Kind == value.Int:
		lo, hi := column.Bounds(vector.Words)
		return lo >= rule.Least && hi <= rule.Greatest
	}
	return rule.Keeps(vector.Kind) || vector.Kind == value.Absent
}

// toFloats converts numbers for a rule that only asks for a kind of float. It reports false for any other case.
func toFloats(dst, src *column.Vector, rule *catalog.Rule) bool {
	if rule == nil || !rule.Kind.IsFloat() || rule.Constrains() || len(src.States) > 0 || src.Kind != value.Int && !src.Kind.IsFloat() {
		return false
	}
	dst.Reset(rule.Kind, src.Len())
	floats := dst.Floats()
	for i, word := range src.Words {
		if floats[i] = float64(word); src.Kind != value.Int {
			floats[i] = math.Float64frombits(uint64(word))
		}
		if rule.Kind == value.Float32 && math.Abs(floats[i]) > math.MaxFloat32 {
			return false
		} else if rule.Kind == value.Float32 {
			floats[i] = float64(float32(floats[i]))
		}
	}
	return true
}

// fitAll sets dst to a column as its property stores it. After an error, dst has the rows before the one at fault.
func (tx *Tx) fitAll(dst, src *column.Vector, rule *catalog.Rule, when occasion) {
	if toFloats(dst, src, rule) {
		return
	}
	dst.Clear()
	for i := range src.Len() {
		v := src.At(i)
		if rule != nil && v.IsNull() && when == loading {
			v = rule.Initial(v)
		} else if v = tx.fit(rule, v, when); rule != nil && when == updating {
			rule.Require(v)
		}
		if kind := v.Kind(); when == updating || kind == value.Record || kind == value.List || kind == value.Map || kind == value.Path {
			v = value.Storable(v)
		}
		dst.Append(v)
	}
}
