package load

import (
	"maps"
	"slices"
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
)

// plan is what is wanted of each column of a table.
type plan struct {
	settings *Settings
	header   []string
	names    []string // of each column's property
	columns  []format.Column
}

// newPlan picks and renames the columns. bind completes it.
func (l *Loader) newPlan(header []string) *plan {
	p := &plan{settings: &l.settings, header: header, names: slices.Clone(header), columns: make([]format.Column, len(header))}
	if len(header) == 0 {
		return p
	}
	for _, heading := range slices.Sorted(maps.Keys(p.settings.Rename)) {
		p.names[p.require(heading, findName(header, heading))] = p.settings.Rename[heading]
	}
	for i, name := range p.names {
		p.columns[i] = format.Column{Name: value.NameOf(name), Omit: p.settings.Include != nil || p.isAttribute(name)}
	}
	for _, heading := range p.settings.Include {
		p.columns[p.require(heading, findName(header, heading))].Omit = false
	}
	return p
}

// isAttribute tells the columns that a result's frame has for what its records were. A new record has its own.
func (p *plan) isAttribute(name string) bool {
	return p.settings.Path == format.FramePath && slices.Contains([]string{"@rid", "@type", "@out", "@in"}, name)
}

// bind gives the columns the rules of a type. A declared property may differ from its column in case.
func (p *plan) bind(t *catalog.Type) {
	for i := range p.columns {
		p.columns[i].Rule = t.Rule(p.columns[i].Name)
	}
	for _, rule := range t.Rules {
		if at := findName(p.names, rule.Name); at >= 0 && p.columns[at].Rule == nil {
			p.columns[at].Name, p.columns[at].Rule = rule.Column, rule
		}
	}
}

// findName returns where a name is, or else the only one that differs from it in case, or else -1.
func findName(names []string, name string) int {
	if at := slices.Index(names, name); at >= 0 {
		return at
	}
	alike := func(other string) bool { return strings.EqualFold(other, name) }
	if at := slices.IndexFunc(names, alike); at >= 0 && !slices.ContainsFunc(names[at+1:], alike) {
		return at
	}
	return -1
}

// find returns the column that is renamed to a name, or else the one that has it in the file, or else -1.
func (p *plan) find(name string) int {
	for at, renamed := range p.names {
		if renamed == name && renamed != p.header[at] {
			return at
		}
	}
	return findName(p.header, name)
}

func (p *plan) named(name string) int { return p.require(name, p.find(name)) }

func (p *plan) require(name string, at int) int {
	if at < 0 {
		fault.Raise(fault.Import, "%s has no column %q, only %s%s", p.settings.Path, name,
			value.OfStrings(p.header).Quoted(), fault.Suggest(name, p.header))
	}
	return at
}

// property returns what a column is renamed to, or else the name as it was given.
func (p *plan) property(name string) string {
	if at := p.find(name); at >= 0 && p.names[at] != p.header[at] {
		return p.names[at]
	}
	return name
}

// typeOf returns the type that the settings give a column, or "".
func (p *plan) typeOf(name string) value.DataType {
	for _, declared := range p.settings.Types {
		if at := p.find(name); at >= 0 && at == p.find(declared.Name) {
			return declared.Type
		}
	}
	return ""
}

// undeclared returns the properties that the settings ask for and a type lacks, but those of some columns.
func (p *plan) undeclared(t *catalog.Type, but ...int) (lacking []catalog.Property) {
	for _, wanted := range p.settings.Types {
		at := p.named(wanted.Name)
		wanted.Name = spelledAs(t, p.names[at])
		switch rule := t.Rule(value.NameOf(wanted.Name)); {
		case slices.Contains(but, at):
		case rule == nil:
			lacking = append(lacking, wanted)
		case rule.Type != wanted.Type:
			fault.Raise(fault.Schema, "types asks for %s, but %s is declared as %s", wanted.Type, rule, rule.Type)
		}
	}
	return lacking
}

func (l *Loader) declareTypes(p *plan, t *catalog.Type, but ...int) *catalog.Type {
	for _, property := range p.undeclared(t, but...) {
		l.Tx.CreateProperty(l.Tx.Catalog().Type(t.ID), property)
	}
	return l.Tx.Catalog().Type(t.ID)
}

// place returns where a column is in the batches, which lack the omitted ones.
func (p *plan) place(at int) (place int) {
	for _, c := range p.columns[:at] {
		if !c.Omit {
			place++
		}
	}
	return place
}

// spelledAs returns the name of a declared property that differs from name in case at most, or else name.
func spelledAs(t *catalog.Type, name string) string {
	if names := t.PropertyNames(); findName(names, name) >= 0 {
		return names[findName(names, name)]
	}
	return name
}
