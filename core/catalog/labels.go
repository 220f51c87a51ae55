package catalog

import "strings"

// NoLabel is the type of the nodes that have no label. A node with several has a type that extends each, named by
// joining them with LabelSeparator.
const (
	NoLabel        = "~NO_LABEL~"
	LabelSeparator = "~"
)

func (c *Catalog) isLabel(d *Definition) bool {
	return d.Name != NoLabel && (len(d.Parents) < 2 || d.Name != c.joinedName(d.Parents))
}

func (c *Catalog) joinedName(types []TypeID) string {
	return strings.Join(c.NamesOf(types), LabelSeparator)
}

// NamesOf returns the names of some types.
func (c *Catalog) NamesOf(types []TypeID) (names []string) {
	for _, id := range types {
		names = append(names, c.definitions[id].Name)
	}
	return names
}

// StoredName returns the name of the type for a label or a relationship's type. In Cypher those two may be the same
// word, so the one that comes second has its kind after a LabelSeparator.
func (c *Catalog) StoredName(name string, kind Kind) string {
	t := c.Find(name)
	if t != nil && (t.Kind == kind || t.Kind == Document) {
		return name
	}
	if namesake := name + LabelSeparator + string(kind); t != nil || c.Find(namesake) != nil {
		return namesake
	}
	return name
}

// FindAs is Find for a label or a relationship's type.
func (c *Catalog) FindAs(name string, kind Kind) *Type { return c.Find(c.StoredName(name, kind)) }

// Label undoes StoredName.
func (d *Definition) Label() string {
	if name, cut := strings.CutSuffix(d.Name, string(d.Kind)); cut && len(name) > 1 && strings.HasSuffix(name, LabelSeparator) {
		return strings.TrimSuffix(name, LabelSeparator)
	}
	return d.Name
}
