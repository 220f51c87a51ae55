package catalog

import "strings"

// NoLabel is the type of the nodes that have no label. A node with several has a type that extends each, named by
// joining them with LabelSeparator.
const (
	NoLabel        = "~NO_LABEL~"
	LabelSeparator = "~"
)

func (c *Catalog) isLabel(d *Definition) bool {
	names := make([]string, len(d.Parents))
	for i, id := range d.Parents {
		names[i] = c.definitions[id].Name
	}
	return d.Name != NoLabel && (len(names) < 2 || d.Name != strings.Join(names, LabelSeparator))
}
