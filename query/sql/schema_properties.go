package sql

import (
	"context"
	"slices"
	"strings"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

// attributeNames are in the order that messages list them.
var attributeNames = []string{"mandatory", "notnull", "readonly", "hidden", "min", "max", "regexp", "default", "external", "compression"}

// boundAttribute is an attribute but for its value, which is one of its command's arguments.
type boundAttribute struct {
	name string
	// computed says that the value is the text of a default's expression.
	computed bool
}

func (b *binder) attribute(a *attribute) (boundAttribute, *plan.Expr) {
	bound := boundAttribute{name: strings.ToLower(a.Name.Text)}
	switch {
	case !slices.Contains(attributeNames, bound.name):
		fault.RaiseAt(a.Name.At, fault.Query, "a property has no attribute %s%s", a.Name.Text, fault.Suggest(a.Name.Text, attributeNames))
	case a.Value == nil && flagIn(&catalog.Property{}, bound.name) == nil:
		fault.RaiseAt(a.Name.At, fault.Syntax, "%s needs a value", a.Name.Text)
	case a.Value == nil:
		return bound, plan.Constant(value.OfBool(true))
	case a.Value.Form == syntax.Name && bound.name == "compression":
		return bound, text(a.Value.Name)
	}
	b.refuseNames(a.Value.Expr)
	if bound.name != "default" || isPlainValue(a.Value.Expr) {
		return bound, b.Expr(a.Value.Expr)
	}
	b.Pin(a.Value.Expr)
	bound.computed = true
	return bound, text(b.Source.Spaced(a.Value.Expr))
}

func isPlainValue(e *syntax.Expr) bool {
	return e.Form == syntax.Literal || e.Form == syntax.Constant || e.Form == syntax.Parameter || e.Name == "NEGATE" && isPlainValue(e.Args[0])
}

func flagIn(p *catalog.Property, attribute string) *bool {
	return map[string]*bool{"mandatory": &p.Mandatory, "notnull": &p.NotNull, "readonly": &p.ReadOnly, "hidden": &p.Hidden, "external": &p.External}[attribute]
}

func textIn(p *catalog.Property, attribute string) *string {
	return map[string]*string{"min": &p.Min, "max": &p.Max, "regexp": &p.Regexp, "compression": &p.Compression}[attribute]
}

// attributeOf returns an attribute as the schema shows it, which is null if it is not set.
func attributeOf(p *catalog.Property, attribute string) value.Value {
	if flag := flagIn(p, attribute); flag != nil {
		return value.OfBool(*flag)
	}
	text := p.DefaultText()
	if attribute != "default" {
		text = *textIn(p, attribute)
	}
	if text == "" {
		return value.Nil
	}
	return value.OfString(text)
}

func (a boundAttribute) set(p *catalog.Property, v value.Value) {
	text := ""
	if !v.IsNull() {
		text = v.String()
	}
	switch flag := flagIn(p, a.name); {
	case flag != nil:
		*flag = flagOf(v, a.name)
	case a.name == "compression" && !slices.Contains([]string{"", "none", "lz4", "auto", "fast", "max"}, strings.ToLower(text)):
		fault.Raise(fault.Schema, "compression is none, lz4 or auto, not %s", text)
	case a.name != "default":
		*textIn(p, a.name) = text
	case a.computed:
		p.Default, p.Formula = nil, text
	case v.IsNull():
		p.Default, p.Formula = nil, ""
	case v.Kind() == value.Int && p.Type.Converter("").Kind.IsTime(): // milliseconds, which as text are no date
		p.Default, p.Formula = nil, text
	default:
		p.Default, p.Formula = &text, ""
	}
}

func (t *dataType) applyTo(p *catalog.Property) {
	if p.Type, p.Of = value.DataType(strings.ToUpper(t.Name.Text)), ""; t.Of == nil {
		return
	}
	if p.Of = value.DataType(strings.ToUpper(t.Of.Text)); !p.Of.IsKnown() {
		p.Of = value.DataType(t.Of.Text) // a type's name
	}
}

// tryOut finds the faults of a new declaration that would otherwise show only in the first insert.
func tryOut(tx *core.Tx, t *catalog.Type, p *catalog.Property, retyped bool) {
	if retyped && p.Of != "" && !p.Of.IsKnown() {
		tx.Catalog().Named(string(p.Of))
	}
	if p.Formula != "" {
		tx.Catalog().Type(t.ID).Rule(value.NameOf(p.Name)).Apply(compileFormula(p.Formula)())
	}
}

func (b *binder) createProperty(s *newProperty) (plan.Node, plan.Output) {
	attributes, args := make([]boundAttribute, len(s.Attributes)), make([]*plan.Expr, len(s.Attributes))
	for i, a := range s.Attributes {
		attributes[i], args[i] = b.attribute(a)
	}
	return b.command("create property", s.Owner.At, func(_ context.Context, tx *core.Tx, args []value.Value) report {
		t, p, custom := tx.Catalog().Named(s.Owner.Text), catalog.Property{Name: s.Name.Text}, args[len(attributes)]
		if !t.ColumnOf(p.Name).IsHidden() { // an edge's ends are declared in order to be indexed
			propertyName(s.Name)
		}
		r := report{}.text("typeName", t.Name).text("propertyName", p.Name)
		if s.IfNew && t.Rule(value.NameOf(p.Name)) != nil {
			return r.flag("created", false)
		} else if s.Type.applyTo(&p); s.Type.Of != nil {
			r = r.text("of", s.Type.Of.Text)
		}
		r = r.flag("created", true)
		for i, a := range attributes {
			if a.set(&p, args[i]); a.name == "default" {
				args[i] = attributeOf(&p, a.name)
			}
			r = value.Put(r, a.name, args[i])
		}
		if p.Custom = p.Custom.With(custom.Map()...); s.Custom != nil {
			r = r.with("custom", custom)
		}
		tx.CreateProperty(t, p)
		tryOut(tx, t, &p, true)
		return r
	}, append(args, b.settings(s.Custom))...)
}

func (b *binder) alterProperty(s *alterProperty) (plan.Node, plan.Output) {
	operation, changed, given := "alter property", boundAttribute{}, plan.Constant(value.Nil)
	switch {
	case s.Attribute != nil:
		changed, given = b.attribute(s.Attribute)
	case s.NewName != nil || s.Type != nil:
	case s.Custom != nil:
		operation = "alter property custom"
	default:
		fault.RaiseAt(s.Name.At+1, fault.Syntax, "expected NAME, TYPE, CUSTOM or an attribute")
	}
	return b.command(operation, s.Owner.At, func(_ context.Context, tx *core.Tx, args []value.Value) report {
		t := tx.Catalog().Named(s.Owner.Text)
		was := t.Properties[t.Declared(s.Name.Text)]
		p, r := was, report{}.text("type", t.Name).text("property", was.Name)
		p.Custom = p.Custom.With(args[1].Map()...)
		switch {
		case s.NewName != nil:
			p.Name = propertyName(*s.NewName)
			r = r.text("attribute", "name").text("oldValue", was.Name).text("newValue", p.Name)
		case s.Type != nil:
			s.Type.applyTo(&p)
			r = r.text("attribute", "type").text("oldValue", string(was.Type)).text("newValue", string(p.Type))
		case s.Attribute != nil:
			if changed.set(&p, args[0]); changed.name == "default" {
				args[0] = attributeOf(&p, changed.name)
			}
			r = r.text("attribute", changed.name).with("oldValue", attributeOf(&was, changed.name)).with("newValue", args[0])
		default:
			entry := args[1].Map()[0]
			r = r.text("customAttribute", entry.Key).with("oldValue", was.Custom.Map().Get(entry.Key).OrNull()).with("newValue", entry.Value)
		}
		tx.AlterProperty(t, was.Name, p)
		tryOut(tx, t, &p, s.Type != nil)
		return r
	}, given, b.settings(s.Custom))
}

func (b *binder) dropProperty(s *dropProperty) (plan.Node, plan.Output) {
	node := &plan.Command{Slot: b.Slot("report"), Label: "drop property", At: s.Owner.At}
	node.Run = func(_ context.Context, tx *core.Tx, _ []value.Value) (rows []value.Value) {
		t := tx.Catalog().Named(s.Owner.Text)
		exists := !s.IfExists || t.Rule(value.NameOf(s.Name.Text)) != nil
		for i := 0; exists && s.Force && i < len(t.Family); i++ {
			for _, ix := range tx.Catalog().Type(t.Family[i]).Indexes {
				if slices.Contains(ix.Sources(), s.Name.Text) {
					tx.DropIndex(ix.Name)
					rows = append(rows, value.OfMap(report{}.text("operation", "cascade drop index").text("indexName", ix.Name)))
				}
			}
		}
		if exists {
			tx.DropProperty(t, s.Name.Text)
		}
		return append(rows, value.OfMap(report{}.text("operation", node.Label).text("typeName", t.Name).
			text("propertyName", s.Name.Text).flag("dropped", exists)))
	}
	return node, plan.Output{Element: node.Slot}
}
