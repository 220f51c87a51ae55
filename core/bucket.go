package core

import (
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
)

// CreateBucket adds a named bucket that no type has yet.
func (tx *Tx) CreateBucket(name string) catalog.NamedBucket {
	if _, found := tx.Catalog().FindBucket(name); found {
		fault.Raise(fault.Schema, "bucket %q already exists", name)
	}
	b := catalog.NamedBucket{ID: tx.db.ids.bucketID(), Name: name}
	tx.putBucket(b)
	return b
}

func (tx *Tx) putBucket(b catalog.NamedBucket) {
	tx.changeSchema(func(c *catalog.Catalog) *catalog.Catalog { return c.WithBucket(b) })
}

// AddBucket gives a type a named bucket, which is created if need be.
func (tx *Tx) AddBucket(t *catalog.Type, name string) {
	b, found := tx.Catalog().FindBucket(name)
	if !found {
		b = tx.CreateBucket(name)
	}
	if b.Owner != t.ID {
		b.Owner = t.ID
		tx.putBucket(b)
	}
}

// RemoveBucket takes an empty bucket from its type. If that was the first, the next takes its place.
func (tx *Tx) RemoveBucket(t *catalog.Type, b catalog.NamedBucket) {
	all := tx.Catalog().BucketsOf(tx.Catalog().Type(t.ID))
	switch {
	case b.Owner != t.ID:
		fault.Raise(fault.Schema, "bucket %q does not belong to type %q", b.Name, t.Name)
	case len(all) == 1:
		fault.Raise(fault.Schema, "bucket %q is the only one of type %q", b.Name, t.Name)
	case tx.Live().CountBucket(b) > 0:
		fault.Raise(fault.Schema, "bucket %q still has records, which would have no type; delete them first", b.Name)
	case b.IsFirst():
		tx.DropObject(catalog.BucketKind, all[1].Name)
		tx.Annotate(t, func(d *catalog.Definition) { d.FirstBucket = all[1].Name })
		tx.CreateBucket(b.Name)
	default:
		tx.putBucket(catalog.NamedBucket{ID: b.ID, Name: b.Name})
	}
}

// SetBuckets gives a new type some named buckets in place of its own.
func (tx *Tx) SetBuckets(t *catalog.Type, names []string) {
	first := tx.Catalog().BucketsOf(t)[0]
	for _, name := range names {
		tx.AddBucket(t, name)
	}
	if !slices.Contains(names, first.Name) {
		next := tx.Catalog().Bucket(names[0])
		tx.DropObject(catalog.BucketKind, next.Name)
		tx.Annotate(t, func(d *catalog.Definition) { d.FirstBucket = next.Name })
	}
}

// Place puts a record in one of its type's named buckets.
func (tx *Tx) Place(rid value.RID, b catalog.NamedBucket) {
	if row, t := tx.existing(rid); b.Owner != t.ID {
		fault.Raise(fault.Schema, "bucket %q does not belong to type %q", b.Name, t.Name)
	} else if !b.IsFirst() {
		tx.put(rid, row.With(value.BucketColumn, value.OfInt(b.ID)), t.ID)
	}
}

// CountBucket returns the number of records in a named bucket.
func (v *View) CountBucket(b catalog.NamedBucket) (count int64) {
	t := v.catalog.Type(b.Owner)
	if t == nil {
		return 0
	} else if len(v.catalog.BucketsOf(t)) == 1 {
		return v.Count(t.Alone())
	}
	keep := v.Keeper(b)
	v.Each(t.Alone(), func(rids []int64) { count += int64(len(keep(rids))) })
	return count
}

// TruncateBucket deletes the records in a named bucket.
func (tx *Tx) TruncateBucket(b catalog.NamedBucket) {
	if t := tx.Catalog().Type(b.Owner); t != nil {
		tx.deleteAll(t.Alone(), tx.View().Keeper(b))
	}
}

// Keeper returns a function that removes, in place, those of its owner's RIDs that are not in a named bucket.
func (v *View) Keeper(b catalog.NamedBucket) func(rids []int64) []int64 {
	further := v.catalog.BucketsOf(v.catalog.Type(b.Owner))[1:]
	if len(further) == 0 {
		return func(rids []int64) []int64 { return rids }
	}
	return func(rids []int64) []int64 {
		return slices.DeleteFunc(rids, func(rid int64) bool {
			mark := int32(v.Get(value.RID(rid), value.BucketColumn).Word())
			if b.IsFirst() {
				return slices.ContainsFunc(further, func(other catalog.NamedBucket) bool { return other.ID == mark })
			}
			return mark != b.ID
		})
	}
}
