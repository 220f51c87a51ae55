package catalog

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"unicode/utf8"

	"arcadedb/core/fault"
)

// Object is a named definition that the catalog keeps for the layers above, such as a trigger or a view.
// One that a catalog returns must not be changed; it is the same pointer for as long as it is not replaced.
type Object struct {
	Kind     string            `json:"kind"`
	Name     string            `json:"name"`
	Settings map[string]string `json:"settings,omitempty"`
}

func byObjectName(o *Object, name string) int { return cmp.Compare(o.Name, name) }

// Objects returns those of a kind, in the order of their names.
func (c *Catalog) Objects(kind string) []*Object { return c.objects[kind] }

// Object returns the one of a kind with a name, or nil.
func (c *Catalog) Object(kind, name string) *Object {
	if at, found := slices.BinarySearchFunc(c.objects[kind], name, byObjectName); found {
		return c.objects[kind][at]
	}
	return nil
}

// AllObjects yields those of every kind, in order.
func (c *Catalog) AllObjects() iter.Seq[*Object] {
	var all []*Object
	for _, kind := range slices.Sorted(maps.Keys(c.objects)) {
		all = append(all, c.objects[kind]...)
	}
	return slices.Values(all)
}

// WithObject adds an object, or replaces the one of its kind and name.
func (c *Catalog) WithObject(o Object) *Catalog {
	CheckName(o.Kind, o.Name)
	for key, text := range o.Settings {
		if !utf8.ValidString(key) || !utf8.ValidString(text) {
			fault.Raise(fault.Schema, "the definition of %s %s is not valid UTF-8", o.Kind, o.Name)
		}
	}
	if known := c.Object(o.Kind, o.Name); known != nil && maps.Equal(known.Settings, o.Settings) {
		return c
	}
	o.Settings = maps.Clone(o.Settings)
	others := c.objectsBut(o.Kind, o.Name)
	at, _ := slices.BinarySearchFunc(others, o.Name, byObjectName)
	return c.withObjects(o.Kind, slices.Insert(others, at, &o))
}

// WithoutObject drops an object, if it is there.
func (c *Catalog) WithoutObject(kind, name string) *Catalog {
	if c.Object(kind, name) == nil {
		return c
	}
	return c.withObjects(kind, c.objectsBut(kind, name))
}

func (c *Catalog) objectsBut(kind, name string) []*Object {
	return slices.DeleteFunc(slices.Clone(c.objects[kind]), func(o *Object) bool { return o.Name == name })
}

func (c *Catalog) withObjects(kind string, objects []*Object) *Catalog {
	next := c.with()
	next.objects = map[string][]*Object{}
	maps.Copy(next.objects, c.objects)
	if next.objects[kind] = objects; len(objects) == 0 {
		delete(next.objects, kind)
	}
	return next
}
