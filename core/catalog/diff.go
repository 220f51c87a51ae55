package catalog

import (
	json "github.com/goccy/go-json"

	"arcadedb/core/fault"
)

// difference is what turns one catalog into another, as it is stored.
type difference struct {
	Types   []*Definition `json:"types,omitempty"`
	Objects []*Object     `json:"objects,omitempty"`
	Dropped []*Object     `json:"dropped,omitempty"`
}

// Diff returns, as JSON, what turns an older catalog into this one. It is empty if they are the same.
func (c *Catalog) Diff(older *Catalog) []byte {
	if c == older {
		return nil
	}
	var diff difference
	for id, d := range c.definitions {
		switch {
		case d == older.definition(TypeID(id)):
		case d == nil:
			diff.Types = append(diff.Types, &Definition{ID: TypeID(id)})
		default:
			diff.Types = append(diff.Types, d)
		}
	}
	for o := range c.AllObjects() {
		if older.Object(o.Kind, o.Name) != o {
			diff.Objects = append(diff.Objects, o)
		}
	}
	for o := range older.AllObjects() {
		if c.Object(o.Kind, o.Name) == nil {
			diff.Dropped = append(diff.Dropped, &Object{Kind: o.Kind, Name: o.Name})
		}
	}
	if diff.Types == nil && diff.Objects == nil && diff.Dropped == nil {
		return nil
	}
	data, err := json.Marshal(diff)
	fault.Check(err)
	return data
}

// Patch applies a Diff.
func (c *Catalog) Patch(data []byte) *Catalog {
	if len(data) == 0 {
		return c
	}
	var diff difference
	if err := json.Unmarshal(data, &diff); err != nil {
		fault.Raise(fault.Corruption, "the stored schema cannot be read: %v", err)
	}
	for _, o := range diff.Objects {
		c = c.WithObject(*o)
	}
	for _, o := range diff.Dropped {
		c = c.WithoutObject(o.Kind, o.Name)
	}
	for _, d := range diff.Types {
		d.compile()
	}
	return c.with(diff.Types...)
}
