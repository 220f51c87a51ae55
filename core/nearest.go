package core

import (
	"context"
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/core/vector"
)

// VectorQuery asks a vector index for the K records of a type that are nearest to a vector.
type VectorQuery struct {
	Index *catalog.Index
	// Type is the index's own, or one that extends it.
	Type   *catalog.Type
	Vector value.Value
	K      int
	// EfSearch is the width of the beam, or 0 for the index's.
	EfSearch int
	// Among, unless it is nil, lists in order the only records that may be found.
	Among []value.RID
	// Memory is the bytes that the search may hold.
	Memory int64
}

// Nearest answers a query, nearest first.
func (v *View) Nearest(ctx context.Context, q VectorQuery) []vector.Hit {
	settings := q.Index.Vector
	floats, flaw := settings.Read(q.Vector)
	if flaw != "" {
		fault.Raise(fault.Query, "index %s is searched with a vector of %d finite numbers, not with %s", q.Index.Name, settings.Dimensions, flaw)
	} else if !settings.Ranks(floats) {
		fault.Raise(fault.Query, "index %s compares by cosine, which a vector of zeros does not have", q.Index.Name)
	}
	records := v.Count(q.Type)
	if q.K = min(q.K, int(records)); q.K <= 0 {
		return nil
	}
	search := vector.NewSearch(ctx, settings, floats, q.K, q.EfSearch)
	search.Memory = q.Memory
	isOfType := func(rid value.RID) bool { t := v.TypeOf(rid); return t != nil && t.Is(q.Type.ID) }
	if q.Among != nil {
		if search.Share = min(1, float64(len(q.Among))/float64(records)); search.PrefersExact(len(q.Among)) {
			search.Allows = isOfType
			for _, rid := range q.Among {
				fault.Check(ctx.Err())
				search.Offer(rid, v.Get(rid, q.Index.Spec.Columns[0]))
			}
			return search.Hits()
		}
	}
	var rows table.Rows
	for _, bucket := range q.Type.Buckets {
		ofType, all := v.CountIn(bucket, q.Type)
		if search.Allows = nil; q.Among != nil || ofType < all {
			search.Allows = func(rid value.RID) bool {
				_, listed := slices.BinarySearch(q.Among, rid)
				return (listed || q.Among == nil) && (ofType == all || isOfType(rid))
			}
		}
		if ofType > 0 {
			v.Rows(&rows, bucket).Nearest(&q.Index.Spec, search)
		}
	}
	return search.Hits()
}

// requireVector raises an error if a record's value is neither null nor a vector that an index can hold.
func requireVector(d catalog.Demand, rid value.RID, cell value.Value) {
	if cell.IsNull() {
		return
	} else if _, flaw := d.Vector.Read(cell); flaw != "" {
		raiseAbout(rid, fault.New(fault.Validation, "index %s requires %s to be a vector of %d finite numbers, and record %s has %s",
			d.Name, d.Column, d.Vector.Dimensions, rid, flaw))
	}
}

// vectorSettings checks a new vector index, and returns its settings with their defaults.
func vectorSettings(t *catalog.Type, def *catalog.IndexDef) *vector.Settings {
	if len(def.Properties) != 1 || def.Parts != nil || def.Unique || def.Vector == nil || t.ColumnOf(def.Properties[0]).IsHidden() {
		fault.Raise(fault.Schema, "a vector index covers one whole property, has dimensions, and is not unique")
	} else if rule := t.Rule(value.NameOf(def.Properties[0])); rule != nil && rule.Kind != value.List {
		fault.Raise(fault.Schema, "%s is %s, and a vector index needs ARRAY_OF_FLOATS or another list", rule, rule.Type)
	}
	return def.Vector.Complete()
}
