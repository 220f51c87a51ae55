package exec

import (
	"slices"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// A statement that names what the database lacks is not wrong, and gives nothing. That is seldom meant, so it warns.

// checkMentions looks again only for the names that it has not found under this catalog.
func (p *Program) checkMentions() {
	view := p.run.view
	if p.checkedIn != view.Catalog() {
		p.checkedIn, p.unknown = view.Catalog(), append(p.unknown[:0], p.run.statement.Mentions...)
	}
	p.unknown = slices.DeleteFunc(p.unknown, func(m plan.Mention) bool {
		if m.Property == "" {
			return p.run.checkType(view.Catalog(), m)
		}
		return p.run.checkProperty(view, m)
	})
}

func kindOf(m plan.Mention) (_ catalog.Kind, record, name string) {
	if m.Edge {
		return catalog.Edge, "relationship", "type"
	}
	return catalog.Vertex, "node", "label"
}

func (r *run) checkType(c *catalog.Catalog, m plan.Mention) (known bool) {
	kind, record, name := kindOf(m)
	if t := c.FindAs(m.Type, kind); t != nil && t.Kind == catalog.Document {
		r.warn("%s is a type of documents, which Cypher does not match; query it in SQL, or import it as vertices", m.Type)
		return false
	} else if t != nil && t.Kind == kind || m.Either && c.Find(m.Type) != nil {
		return true
	}
	var names []string
	for t := range c.Types() {
		if t.Kind == kind || m.Either {
			names = append(names, t.Name)
		}
	}
	r.warn("no %s has the %s %s%s", record, name, m.Type, fault.Suggest(m.Type, names))
	return false
}

func (r *run) checkProperty(view *core.View, m plan.Mention) (known bool) {
	kind, record, _ := kindOf(m)
	var names []string
	records := int64(0)
	for t := range view.Catalog().Types() {
		if t.Kind != kind || m.Type != "" && t.Label() != m.Type {
			continue
		}
		for _, member := range t.Family {
			names = append(names, view.Catalog().Type(member).PropertyNames()...)
		}
		view.EachKind(t.Buckets, func(name value.Name, _ value.Kind) { names = append(names, name.String()) })
		if records += view.Count(t); slices.Contains(names, m.Property) {
			return true
		}
	}
	if m.Type != "" {
		record = m.Type + " " + record
	}
	if records > 0 {
		r.warn("no %s has the property %s%s", record, m.Property, fault.Suggest(m.Property, names))
	}
	return false
}

var conversions = map[functions.Type]string{
	functions.Integer: "toInteger()", functions.Float: "toFloat()", functions.String: "toString()", functions.Boolean: "toBoolean()",
	functions.Temporal: "date() or datetime()",
}

// checkKinds warns if a property's values can never compare with the given ones, and reports whether they can.
func (f *frame) checkKinds(property string, stored, given value.Kind) bool {
	if min(stored, given) <= value.Null || max(stored, given) == column.Mixed || value.Comparable(stored, given) {
		return true
	}
	advice := ""
	if conversion := conversions[functions.TypeOfKind(stored)]; conversion != "" {
		advice = "; convert that with " + conversion
	}
	f.warn("the property %s holds %s values, which never match the %s that it is compared with%s", property, stored, given, advice)
	return false
}

func (f *frame) checkCell(name string, given value.Kind) {
	if conversion := conversions[functions.TypeOfKind(given)]; conversion != "" && given != value.String {
		f.warn("the file's column %s holds strings, which never match the %s that it is compared with; convert it with %s", name, given, conversion)
	}
}

// kindCheck returns what checks the loaded arguments where Cypher compares a property or a cell, and nil for any other call.
func (f *frame) kindCheck(e *plan.Expr, args []*expr) func() {
	at := slices.IndexFunc(e.Args, func(arg *plan.Expr) bool { return arg.Op == plan.Property })
	if at < 0 {
		at = slices.IndexFunc(e.Args, func(arg *plan.Expr) bool { return arg.Op == plan.Column && arg.Name != "" })
	}
	if in := e.Function == functions.CypherIn; !f.statement.Strict || !e.Function.IsComparison() && !in || at < 0 || in && at > 0 {
		return nil
	}
	for scan := range f.scans { // which has checked the key against all labels, where a batch shows only one
		hinted := slices.ContainsFunc(scan.Hints, func(hint plan.Hint) bool { return hint.Name == e.Args[at].Name })
		if scan.Type == "" && hinted && e.Args[at].Op == plan.Property && e.Args[at].Args[0].Reads(scan.Slot) {
			return nil
		}
	}
	return func() {
		other := args[1-at]
		given := other.value.Kind()
		if e.Function == functions.CypherIn {
			given = kindOfItems(other.at(0))
		} else if other.loaded != nil {
			given = other.loaded.Kind
		}
		if e.Args[at].Op == plan.Column {
			f.checkCell(e.Args[at].Name, given)
		} else if stored := args[at].loaded; stored != nil {
			f.checkKinds(e.Args[at].Name, stored.Kind, given)
		}
	}
}

// kindOfItems goes by a list's ends.
func kindOfItems(list value.Value) value.Kind {
	if items := list.List(); len(items) > 0 && items[0].Kind() == items[len(items)-1].Kind() {
		return items[0].Kind()
	}
	return value.Absent
}
