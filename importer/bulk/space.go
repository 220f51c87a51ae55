package bulk

import (
	"slices"
	"strconv"
	"strings"

	"arcadedb/core"
	"arcadedb/core/catalog"
	vector "arcadedb/core/column"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/importer/load"
)

// space is ids that are distinct from each other.
type space struct {
	name string
	ids  *load.IDs
	// key and t are the property and the type of the space's first vertices. One that an edge implies gets them too.
	key string
	t   *catalog.Type
}

func (j *job) space(name string) *space {
	if j.spaces[name] == nil {
		j.spaces[name] = &space{name: name, ids: load.NewIDs(&j.memory)}
	}
	return j.spaces[name]
}

// mapKey returns an id as the maps hold it. Text that spells an integer in the one usual way is held as that, which
// takes an eighth of the memory; "007" and "7" stay apart.
func mapKey(id value.Value) value.Value {
	if digits := strings.TrimPrefix(id.Text(), "-"); digits != "" && digits[0]-'1' < 9 || id.Text() == "0" {
		if n, ok := integerOf(id.Text(), digits); ok {
			return value.OfInt(n)
		}
	}
	return id
}

// integerOf looks at the digits itself first, since strconv allocates for each text that is not a number.
func integerOf(text, digits string) (int64, bool) {
	for i := range len(digits) {
		if digits[i]-'0' > 9 {
			return 0, false
		}
	}
	n, err := strconv.ParseInt(text, 10, 64)
	return n, err == nil
}

// mapKeys is mapKey for a vector. It returns either ids or scratch.
func mapKeys(scratch, ids *vector.Vector) *vector.Vector {
	if ids.Kind != value.String || !slices.ContainsFunc(ids.Texts, func(text string) bool { return mapKey(value.OfString(text)).Kind() == value.Int }) {
		return ids
	}
	scratch.Clear()
	for row := range ids.Len() {
		scratch.Append(mapKey(ids.At(row)))
	}
	return scratch
}

// stored returns the vertex that had an id before the load, or 0. It needs the space to be named after a type that
// has a unique index on key, or on any one property if key is "".
func (s *space) stored(view *core.View, key string, id value.Value) value.RID {
	t := view.Catalog().Find(s.name)
	if t == nil || t.Kind != catalog.Vertex {
		return 0
	}
	at := slices.IndexFunc(t.AllIndexes, func(ix *catalog.Index) bool {
		return ix.Unique && len(ix.Properties) == 1 && (key == "" || key == ix.Properties[0])
	})
	if at < 0 {
		return 0
	}
	ix, fits := t.AllIndexes[at], true
	if rule := t.Rule(ix.Spec.Columns[0]); rule != nil {
		id, fits = rule.Convert(id)
	}
	keys := ix.Spec.Probe([]value.Value{id})
	for _, rid := range view.Candidates(nil, &table.Cursor{}, t, ix, &keys) {
		if fits && value.Equal(view.Get(value.RID(rid), ix.Spec.Columns[0]), id) {
			return value.RID(rid)
		}
	}
	return 0
}
