package catalog

import (
	"cmp"
	"slices"
	"strconv"

	"arcadedb/core/fault"
)

// BucketKind is the kind of the objects that stand for the buckets that are not a type's first.
const BucketKind = "bucket"

// NamedBucket is a bucket as SQL sees it. A type stores all its records together, so one that is not the type's first
// is only a mark on those that were put in it, in value.BucketColumn.
type NamedBucket struct {
	ID   int32
	Name string
	// Owner is 0 while no type has the bucket.
	Owner TypeID
}

// IsFirst reports whether the bucket has the records of its type that are in no other.
func (b NamedBucket) IsFirst() bool { return b.ID == b.Owner }

// Object returns the form in which the catalog keeps a bucket that is not the first.
func (b NamedBucket) Object() Object {
	return Object{Kind: BucketKind, Name: b.Name, Settings: map[string]string{"id": strconv.Itoa(int(b.ID)), "owner": strconv.Itoa(int(b.Owner))}}
}

func (d *Definition) firstBucket() NamedBucket {
	return NamedBucket{d.ID, cmp.Or(d.FirstBucket, d.Name+"_0"), d.ID}
}

func (c *Catalog) furtherBuckets() (buckets []NamedBucket) {
	for _, o := range c.Objects(BucketKind) {
		id, _ := strconv.ParseInt(o.Settings["id"], 10, 32)
		owner, _ := strconv.ParseInt(o.Settings["owner"], 10, 32)
		buckets = append(buckets, NamedBucket{int32(id), o.Name, TypeID(owner)})
	}
	slices.SortFunc(buckets, func(a, b NamedBucket) int { return cmp.Compare(a.ID, b.ID) })
	return buckets
}

// NamedBuckets returns all that there are.
func (c *Catalog) NamedBuckets() (buckets []NamedBucket) {
	for _, d := range c.definitions {
		if d != nil {
			buckets = append(buckets, d.firstBucket())
		}
	}
	return append(buckets, c.furtherBuckets()...)
}

// BucketsOf returns those of a type, the first first.
func (c *Catalog) BucketsOf(t *Type) []NamedBucket {
	further := slices.DeleteFunc(c.furtherBuckets(), func(b NamedBucket) bool { return b.Owner != t.ID })
	return slices.Insert(further, 0, t.firstBucket())
}

// FindBucket returns the bucket with a name or a number.
func (c *Catalog) FindBucket(name string) (NamedBucket, bool) {
	for _, b := range c.NamedBuckets() {
		if b.Name == name || strconv.Itoa(int(b.ID)) == name {
			return b, true
		}
	}
	return NamedBucket{}, false
}

// Bucket is FindBucket, but raises an error that suggests the nearest.
func (c *Catalog) Bucket(name string) NamedBucket {
	b, found := c.FindBucket(name)
	if !found {
		var names []string
		for _, known := range c.NamedBuckets() {
			names = append(names, known.Name)
		}
		fault.Raise(fault.Schema, "bucket %q does not exist%s", name, fault.Suggest(name, names))
	}
	return b
}

// WithBucket adds a bucket that is not a type's first, or changes its owner.
func (c *Catalog) WithBucket(b NamedBucket) *Catalog {
	if known, found := c.FindBucket(b.Name); found && known.ID != b.ID {
		fault.Raise(fault.Schema, "bucket %q already exists", b.Name)
	} else if found && known.Owner != 0 && b.Owner != 0 && known.Owner != b.Owner {
		fault.Raise(fault.Schema, "bucket %q belongs to type %q", b.Name, c.Type(known.Owner).Name)
	}
	if b.Owner != 0 {
		c.existing(b.Owner)
	}
	return c.WithObject(b.Object())
}
