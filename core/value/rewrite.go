package value

import "slices"

// Rewrite returns a value with fn applied to everything in it that is neither a list nor a map.
func Rewrite(v Value, fn func(Value) Value) Value {
	switch v.Kind() {
	case List:
		items := slices.Clone(v.List())
		for i := range items {
			items[i] = Rewrite(items[i], fn)
		}
		return OfList(items)
	case Map:
		entries := slices.Clone(v.Map())
		for i := range entries {
			entries[i].Value = Rewrite(entries[i].Value, fn)
		}
		return OfMap(entries)
	}
	return fn(v)
}
