package sql

import (
	"context"
	"maps"
	"slices"
	"strings"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

// report is a row that a command gives back.
type report []value.Entry

func (r report) with(key string, v value.Value) report {
	return append(r, value.Entry{Key: key, Value: v})
}

func (r report) text(key, text string) report { return r.with(key, value.OfString(text)) }

func (r report) flag(key string, flag bool) report { return r.with(key, value.OfBool(flag)) }

type action func(ctx context.Context, tx *core.Tx, args []value.Value) report

// command plans an action that gives one row, which starts with the operation's name.
func (b *binder) command(operation string, at int, run action, args ...*plan.Expr) (plan.Node, plan.Output) {
	node := &plan.Command{Slot: b.Slot("report"), Label: operation, At: at, Args: args}
	node.Run = func(ctx context.Context, tx *core.Tx, args []value.Value) []value.Value {
		return []value.Value{value.OfMap(append(report{}.text("operation", operation), run(ctx, tx, args)...))}
	}
	return node, plan.Output{Element: node.Slot}
}

func (b *binder) schemaCommand(s *schemaCommand) *plan.Statement {
	bound := &plan.Statement{Writes: !s.Check}
	switch {
	case s.Type != nil:
		bound.Root, bound.Output = b.createType(s.Type)
	case s.Property != nil:
		bound.Root, bound.Output = b.createProperty(s.Property)
	case s.Index != nil:
		bound.Root, bound.Output = b.createIndex(s.Index)
	case s.Drop != nil:
		bound.Root, bound.Output = b.drop(s.Drop)
	default:
		bound.Root, bound.Output = b.checkDatabase()
	}
	return bound
}

func (b *binder) createType(t *newType) (plan.Node, plan.Output) {
	kind := catalog.Kind(strings.ToLower(t.Kind))
	return b.command("create "+string(kind)+" type", t.Name.At, func(_ context.Context, tx *core.Tx, _ []value.Value) report {
		create := !t.IfNew || tx.Catalog().Find(t.Name.Text) == nil
		if create {
			var parents []catalog.TypeID
			for _, parent := range t.Parents {
				parents = append(parents, tx.Catalog().Named(parent.Text).ID)
			}
			tx.CreateType(t.Name.Text, kind, parents...)
		}
		return report{}.text("typeName", t.Name.Text).flag("created", create)
	})
}

func (b *binder) createProperty(p *newProperty) (plan.Node, plan.Output) {
	property := catalog.Property{Name: propertyName(p.Name), Type: value.DataType(strings.ToUpper(p.Type.Text))}
	if p.Of != nil {
		if property.Of = value.DataType(strings.ToUpper(p.Of.Text)); !slices.Contains(value.DataTypeNames(), string(property.Of)) {
			property.Of = value.DataType(p.Of.Text) // a type's name
		}
	}
	for _, a := range p.Attributes {
		b.attribute(&property, a)
	}
	return b.command("create property", p.Owner.At, func(_ context.Context, tx *core.Tx, _ []value.Value) report {
		t := tx.Catalog().Named(p.Owner.Text)
		create := !p.IfNew || t.Rule(value.NameOf(property.Name)) == nil
		if create {
			tx.CreateProperty(t, property)
		}
		return report{}.text("typeName", t.Name).text("propertyName", property.Name).flag("created", create)
	})
}

func (b *binder) attribute(p *catalog.Property, a *attribute) {
	setting := value.OfBool(true)
	if a.Value != nil {
		setting = b.Constant(a.Value.Expr)
	}
	text := setting.String()
	switch strings.ToLower(a.Name.Text) {
	case "mandatory":
		p.Mandatory = setting.IsTrue()
	case "notnull":
		p.NotNull = setting.IsTrue()
	case "readonly":
		p.ReadOnly = setting.IsTrue()
	case "min":
		p.Min = text
	case "max":
		p.Max = text
	case "regexp":
		p.Regexp = text
	case "default":
		if !setting.IsNull() {
			p.Default = &text
		}
	default:
		fault.RaiseAt(a.Name.At, fault.Query, "a property has no attribute %s%s", a.Name.Text,
			fault.Suggest(a.Name.Text, []string{"mandatory", "notnull", "readonly", "min", "max", "regexp", "default"}))
	}
}

var indexKinds = map[string]catalog.IndexDef{
	"UNIQUE": {Kind: catalog.Ordered, Unique: true}, "NOTUNIQUE": {Kind: catalog.Ordered},
	"UNIQUE_HASH": {Kind: catalog.Hash, Unique: true}, "NOTUNIQUE_HASH": {Kind: catalog.Hash},
	"FULL_TEXT": {Kind: catalog.FullText},
}

func (b *binder) createIndex(ix *newIndex) (plan.Node, plan.Output) {
	def, known := indexKinds[strings.ToUpper(ix.Kind.Text)]
	if kinds := slices.Sorted(maps.Keys(indexKinds)); !known {
		fault.RaiseAt(ix.Kind.At, fault.Unsupported, "an index is one of %s, but not %s%s",
			strings.Join(kinds, ", "), ix.Kind.Text, fault.Suggest(ix.Kind.Text, kinds))
	}
	def.Properties = syntax.Texts(ix.Properties)
	if def.Name = catalog.IndexName(ix.Type.Text, def.Properties); ix.Name != nil {
		def.Name = ix.Name.Text
	}
	return b.command("create index", ix.Type.At, func(_ context.Context, tx *core.Tx, _ []value.Value) report {
		t, indexed := tx.Catalog().Named(ix.Type.Text), int64(0)
		create := !ix.IfNew || tx.Catalog().FindIndex(def.Name) == nil &&
			!slices.ContainsFunc(t.Indexes, func(other catalog.IndexDef) bool { return other.Same(&def) })
		for i := 0; create && i < len(ix.Properties); i++ {
			if p := ix.Properties[i]; t.Rule(value.NameOf(p.Text)) == nil && !tx.InferProperty(t, p.Text) {
				fault.RaiseAt(p.At, fault.Schema, "%s.%s must be declared with CREATE PROPERTY before it is indexed%s",
					t.Name, p.Text, fault.Suggest(p.Text, t.PropertyNames()))
			}
			t = tx.Catalog().Type(t.ID)
		}
		if create {
			tx.CreateIndex(t, def)
			indexed = tx.Live().Count(t)
		}
		return report{}.text("name", def.Name).text("type", string(def.Kind)).flag("created", create).with("totalIndexed", value.OfInt(indexed))
	})
}

func (b *binder) drop(d *drop) (plan.Node, plan.Output) {
	switch {
	case d.Type != nil:
		return b.command("drop type", d.Type.At, func(_ context.Context, tx *core.Tx, _ []value.Value) report {
			exists := !d.IfExists || tx.Catalog().Find(d.Type.Text) != nil
			if exists {
				t := tx.Catalog().Named(d.Type.Text)
				if t.Kind != catalog.Document && !d.Unsafe && tx.Live().Count(t) > 0 {
					fault.Raise(fault.Schema, "type %q still has records of the graph; delete them first, or add UNSAFE", t.Name)
				}
				tx.DropType(t)
			}
			return report{}.text("typeName", d.Type.Text).flag("dropped", exists)
		})
	case d.Property != nil:
		return b.command("drop property", d.Owner.At, func(_ context.Context, tx *core.Tx, _ []value.Value) report {
			t := tx.Catalog().Named(d.Owner.Text)
			exists := !d.IfExists || t.Rule(value.NameOf(d.Property.Text)) != nil
			if exists {
				tx.DropProperty(t, d.Property.Text)
			}
			return report{}.text("typeName", t.Name).text("propertyName", d.Property.Text).flag("dropped", exists)
		})
	}
	name := d.Index.Text
	if d.Columns != nil {
		name = catalog.IndexName(name, syntax.Texts(d.Columns))
	}
	return b.command("drop index", d.Index.At, func(_ context.Context, tx *core.Tx, _ []value.Value) report {
		exists := !d.IfExists || tx.Catalog().FindIndex(name) != nil
		if exists {
			tx.DropIndex(name)
		}
		return report{}.text("indexName", name).flag("dropped", exists)
	})
}

func (b *binder) checkDatabase() (plan.Node, plan.Output) {
	node := &plan.Command{Slot: b.Slot("report"), Label: "check database"}
	node.Read = func(ctx context.Context, view *core.View) []value.Value {
		checked := report{}.text("operation", node.Label).with("totalRecords", value.OfInt(view.Check(ctx)))
		return []value.Value{value.OfMap(checked.text("result", "OK"))}
	}
	return node, plan.Output{Element: node.Slot}
}
