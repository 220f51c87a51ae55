package catalog

import "strings"

// NoLabel is the type of the nodes that have no label. A node with several has a type that extends each, named by
// joining them with LabelSeparator.
const (
	NoLabel        = "~NO_LABEL~"
	LabelSeparator = "~"
)

// Labels returns a type's Cypher labels: its name and its ancestors', but those made up for no label or several.
func (c *Catalog) Labels(t *Type) (labels []string) {
	for _, id := range t.Lineage {
		if ancestor := c.Type(id); ancestor.Name != NoLabel && !isComposite(c, ancestor) {
			labels = append(labels, ancestor.Name)
		}
	}
	return labels
}

func isComposite(c *Catalog, t *Type) bool {
	names := make([]string, len(t.Parents))
	for i, id := range t.Parents {
		names[i] = c.Type(id).Name
	}
	return len(names) > 1 && t.Name == strings.Join(names, LabelSeparator)
}
