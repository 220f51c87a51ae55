package cypher

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/code"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

// schemaAction changes the schema. name is "" if the command gives none.
type schemaAction func(tx *core.Tx, name string)

// schemaCommand binds a source for which isSchemaCommand holds.
func (b *binder) schemaCommand() *plan.Statement {
	s, node := schemaCommands.Parse(b.Source), &plan.Command{Slot: b.Slot("report"), At: 1}
	var act schemaAction
	var named *schemaName
	switch {
	case s.Index != nil:
		node.Label, named, act = "create index", s.Index.Name, s.Index.action(b)
	case s.Constraint != nil:
		node.Label, named, act = "create constraint", s.Constraint.Name, s.Constraint.action()
	case s.DropIndex != nil:
		node.Label, named, act = "drop index", s.DropIndex.Name, s.DropIndex.run
	default:
		node.Label, named, act = "drop constraint", s.DropConstraint.Name, s.DropConstraint.action()
	}
	if named != nil && named.isParameter {
		node.Args = []*plan.Expr{{Op: plan.Parameter, Name: named.Text, At: named.At}}
	} else if named != nil {
		node.Args = []*plan.Expr{plan.Constant(value.OfString(named.Text))}
	}
	node.Run = func(_ context.Context, tx *core.Tx, args []value.Value) []value.Value {
		name := ""
		if named != nil {
			name = strings.Clone(functions.TextOf(args[0]))
			catalog.CheckName("constraint or index", name)
		}
		act(tx, name)
		return nil
	}
	if s.Explain {
		return b.Finish(&plan.Statement{Root: node, Control: plan.Explain})
	}
	return b.Finish(&plan.Statement{Root: node, Writes: true})
}

// schemaTarget is what an index or a constraint covers.
type schemaTarget struct {
	kind       catalog.Kind
	labels     []string
	properties []string
}

func (s *schemaSubject) target(keys *schemaKeys, severalLabels bool) schemaTarget {
	element := cmp.Or(s.Node, s.Edge)
	target := schemaTarget{kind: catalog.Vertex, labels: syntax.Texts(element.Labels)}
	if s.Edge != nil {
		target.kind = catalog.Edge
	}
	if len(target.labels) == 0 || len(target.labels) > 1 && !severalLabels {
		code.UnexpectedSyntax.RaiseAt(element.Variable.At, "one label or relationship type is needed here")
	}
	const mostProperties = 64
	for i, key := range keys.Keys {
		switch {
		case key.Variable.Text != element.Variable.Text:
			code.UndefinedVariable.RaiseAt(key.Variable.At, "the variable %s is not defined; did you mean %s?", key.Variable.Text, element.Variable.Text)
		case slices.Contains(target.properties, key.Property.Text):
			code.UnexpectedSyntax.RaiseAt(key.Property.At, "the property %s is listed twice", key.Property.Text)
		case i == mostProperties:
			code.UnexpectedSyntax.RaiseAt(key.Property.At, "more than %d properties are listed", mostProperties)
		}
		target.properties = append(target.properties, key.Property.Text)
	}
	return target
}

func (o *olderIndex) target() schemaTarget {
	subject, keys := schemaSubject{Node: &schemaElement{Labels: []syntax.Identifier{o.Label}}}, schemaKeys{}
	for _, property := range o.Properties {
		keys.Keys = append(keys.Keys, schemaKey{Property: property})
	}
	return subject.target(&keys, false)
}

// freeName returns a name for what was given none.
func (t schemaTarget) freeName(c *catalog.Catalog, suffix string) string {
	base := catalog.IndexName(t.labels[0], t.properties) + suffix
	name := base
	for n := 2; c.IsTaken(name); n++ {
		name = fmt.Sprint(base, "_", n)
	}
	return name
}

// isNew reports whether a CREATE has anything to do, given the name of its equal if there is one. Unless it may do
// nothing, it raises an error instead of reporting false.
func isNew(c *catalog.Catalog, name, equal string, mayExist bool) bool {
	taken := name != "" && c.IsTaken(name)
	switch {
	case mayExist:
	case taken:
		fault.Raise(fault.Schema, "an index or a constraint named %s already exists; add IF NOT EXISTS to leave it at that", name)
	case equal != "":
		fault.Raise(fault.Schema, "%s already does the same; add IF NOT EXISTS to leave it at that", equal)
	}
	return !taken && equal == ""
}

// analysis returns the settings of a full-text index. Neo4j's default analyzer has a longer name than ours.
func (o *schemaOptions) analysis(b *binder) (settings map[string]string) {
	if o == nil {
		return nil
	}
	o.Walk(func(e *syntax.Expr) {
		for i := 0; e.Form == syntax.Map && i < len(e.Args); i += 2 {
			if b.Constant(e.Args[i]).Text() == "fulltext.analyzer" {
				settings = map[string]string{"analyzer": strings.TrimSuffix(b.Constant(e.Args[i+1]).String(), "-no-stop-words")}
			}
		}
	})
	return settings
}

func (c *indexCommand) action(b *binder) schemaAction {
	form, def := strings.ToUpper(c.Form), catalog.IndexDef{Kind: catalog.Ordered}
	var target schemaTarget
	switch {
	case c.Tokens != (form == "LOOKUP"):
		code.UnexpectedSyntax.RaiseAt(1, "a LOOKUP index, and no other, is ON EACH labels(n) or ON EACH type(r)")
	case c.Tokens:
		return func(*core.Tx, string) {} // records are stored by label, which is all that it would add
	case c.Older != nil:
		target = c.Older.target()
	default:
		target = c.Subject.target(c.Keys, form == "FULLTEXT")
	}
	suffix := "_" + strings.ToLower(form)
	switch def.Properties = target.properties; form {
	case "FULLTEXT":
		def.Kind, def.Also, def.Analysis = catalog.FullText, target.labels[1:], c.Options.analysis(b)
	case "TEXT", "POINT":
		def.Form = form
	case "VECTOR":
		def.Kind, def.Vector = catalog.Vector, c.Options.vectorSettings(b)
	default:
		suffix = ""
	}
	return func(tx *core.Tx, name string) {
		equal := ""
		if t := tx.Catalog().FindAs(target.labels[0], target.kind); t != nil {
			for _, known := range t.Indexes {
				if known.Unique = false; known.Same(&def) { // a constraint's index serves as well
					equal = known.Name
				}
			}
		}
		// Neo4j 3, whose spelling the older is, had no IF NOT EXISTS and needed none.
		if isNew(tx.Catalog(), name, equal, c.IfNew || c.Older != nil && name == "") {
			named := def
			named.Name = cmp.Or(name, target.freeName(tx.Catalog(), suffix))
			tx.CreateIndex(tx.EnsureLabel(target.labels[0], target.kind), named)
		}
	}
}

func (d *indexDrop) run(tx *core.Tx, name string) {
	if d.Older != nil {
		name = d.Older.find(tx.Catalog())
	}
	ix := tx.Catalog().FindIndex(name)
	switch {
	case ix == nil && d.IfExists:
	case ix == nil && d.Older != nil:
		fault.Raise(fault.Schema, "there is no index on :%s(%s)", d.Older.Label.Text, strings.Join(syntax.Texts(d.Older.Properties), ", "))
	case ix != nil && ix.Owned:
		fault.Raise(fault.Schema, "index %s belongs to a constraint; drop both with DROP CONSTRAINT %s", name, syntax.Quote(name))
	default:
		tx.DropIndex(name)
	}
}

// find returns the name of the index, by choice one that is not unique, or "".
func (o *olderIndex) find(c *catalog.Catalog) (name string) {
	if t := c.FindAs(o.Label.Text, catalog.Vertex); t != nil {
		for _, ix := range t.Indexes {
			if ix.Kind != catalog.FullText && slices.Equal(ix.Properties, syntax.Texts(o.Properties)) && (name == "" || !ix.Unique) {
				name = ix.Name
			}
		}
	}
	return name
}

func (r *constraintRule) constraint() (schemaTarget, catalog.Constraint) {
	keys := cmp.Or(r.Exists, r.Keys)
	target, at := r.Subject.target(keys, false), keys.Keys[0].Variable.At
	c := catalog.Constraint{Kind: catalog.Exists, Properties: target.properties}
	if t := cmp.Or(r.Type, r.Short); t != nil {
		c.Kind, c.Type = catalog.Typed, &t.ValueType
	} else if kind := catalog.ConstraintKind(strings.ToLower(r.Word)); kind == catalog.Unique || kind == catalog.Key {
		c.Kind = kind
	}
	switch {
	case r.Entity != "" && strings.EqualFold(r.Entity, "NODE") != (target.kind == catalog.Vertex):
		code.UnexpectedSyntax.RaiseAt(at, "a %s constraint does not fit this pattern", strings.ToUpper(r.Entity))
	case !c.HasIndex() && len(c.Properties) > 1:
		code.UnexpectedSyntax.RaiseAt(at, "only UNIQUE and KEY take several properties; write a constraint for each")
	case c.Type != nil && !c.Type.Matches(nil, value.Nil):
		code.UnexpectedSyntax.RaiseAt(at, "the type of a constraint must allow null; require a value with a second one, IS NOT NULL")
	}
	return target, c
}

// findConstraint returns the name of a constraint on the target's type that passes a test, or "".
func (t schemaTarget) findConstraint(c *catalog.Catalog, test func(*catalog.Constraint) bool) string {
	if owner := c.FindAs(t.labels[0], t.kind); owner != nil && owner.Kind == t.kind {
		for _, known := range owner.AllConstraints() {
			if test(&known) {
				return known.Name
			}
		}
	}
	return ""
}

func (c *constraintCommand) action() schemaAction {
	target, wanted := c.Rule.constraint()
	suffix := "_" + string(wanted.Kind)
	if wanted.HasIndex() {
		suffix = ""
	}
	return func(tx *core.Tx, name string) {
		if !isNew(tx.Catalog(), name, target.findConstraint(tx.Catalog(), wanted.Same), c.IfNew || c.Rule.Older && name == "") {
			return
		}
		if other := target.findConstraint(tx.Catalog(), func(known *catalog.Constraint) bool {
			return wanted.Type != nil && known.Type != nil && slices.Equal(known.Properties, wanted.Properties)
		}); other != "" {
			fault.Raise(fault.Schema, "constraint %s already requires another type of %s; drop that first", other, wanted.Properties[0])
		}
		named := wanted
		named.Name = cmp.Or(name, target.freeName(tx.Catalog(), suffix))
		tx.CreateConstraint(tx.EnsureLabel(target.labels[0], target.kind), named)
	}
}

func (d *constraintDrop) action() schemaAction {
	if d.Rule == nil {
		return func(tx *core.Tx, name string) {
			if known, _ := tx.Catalog().FindConstraint(name); known != nil || !d.IfExists {
				tx.DropConstraint(name)
			}
		}
	}
	target, wanted := d.Rule.constraint()
	return func(tx *core.Tx, _ string) {
		if name := target.findConstraint(tx.Catalog(), wanted.Same); name != "" {
			tx.DropConstraint(name)
		} else if !d.IfExists {
			fault.Raise(fault.Schema, "%s has no such constraint; SHOW CONSTRAINTS lists those that there are", target.labels[0])
		}
	}
}
