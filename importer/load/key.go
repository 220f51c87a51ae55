package load

import (
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
)

// Key is a property, or several, that identifies a type's records.
type Key struct {
	Property string
	// Also has the other properties of a key of several.
	Also []string
	// Type is declared for each that has none; "" stands for the one that its values have.
	Type value.DataType
	// Shared lets several records have one key.
	Shared bool
}

func (k Key) properties() []string {
	if k.Property == "" {
		return nil
	}
	return append([]string{k.Property}, k.Also...)
}

// declareKey declares a key and indexes it, unless that is done, or must wait for values to tell its type.
func (l *Loader) declareKey(id catalog.TypeID, key Key) *catalog.Type {
	properties, declared := key.properties(), true
	for _, property := range properties {
		switch t := l.Tx.Catalog().Type(id); {
		case t.Rule(value.NameOf(property)) != nil:
		case key.Type != "":
			l.Tx.CreateProperty(t, catalog.Property{Name: property, Type: key.Type})
		case !l.Tx.InferProperty(t, property):
			l.requireNoValues(t, property)
			declared = false
		}
	}
	t := l.Tx.Catalog().Type(id)
	if ix := indexOn(t, properties); declared && (ix == nil || !ix.Unique && !key.Shared) {
		def := catalog.IndexDef{Kind: catalog.Hash, Unique: !key.Shared, Properties: properties}
		if def.Name = catalog.IndexName(t.Name, def.Properties); l.Tx.Catalog().FindIndex(def.Name) != nil {
			def.Name += "_key"
		}
		l.Tx.CreateIndex(t, def)
	}
	return l.Tx.Catalog().Type(id)
}

func (l *Loader) requireNoValues(t *catalog.Type, property string) {
	l.eachKey(l.Tx.View(), t, []value.Name{value.NameOf(property)}, func(value.Value, int64) {
		fault.Raise(fault.Schema, "%s.%s cannot be a key while its values differ in type; declare it with CREATE PROPERTY",
			t.Name, property)
	})
}

// indexOn returns an index that finds records by some properties, a unique one if there is any, or nil.
func indexOn(t *catalog.Type, properties []string) (found *catalog.Index) {
	for _, ix := range t.AllIndexes {
		if ix.IsPlain() && slices.Equal(ix.Properties, properties) && (found == nil || ix.Unique) {
			found = ix
		}
	}
	return found
}
