package sql

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

const mostBuckets = 1024

func (b *binder) createType(t *newType) (plan.Node, plan.Output) {
	kind, count := catalog.Kind(strings.ToLower(t.Kind)), plan.Constant(value.OfInt(1))
	var all typeOption
	var buckets []string
	traits := map[string]bool{}
	for _, o := range t.Options {
		all.IfNew, all.Parents, all.Custom = all.IfNew || o.IfNew, append(all.Parents, o.Parents...), append(all.Custom, o.Custom...)
		if traits[strings.ToUpper(o.Trait)] = true; o.Trait != "" && kind != catalog.Edge {
			fault.RaiseAt(t.Name.At, fault.Query, "only an edge type can be %s", o.Trait)
		} else if o.Count != nil {
			count = b.Expr(o.Count.Expr)
		}
		for _, bucket := range o.Buckets {
			buckets = append(buckets, b.label(bucket))
		}
	}
	return b.command("create "+string(kind)+" type", t.Name.At, func(_ context.Context, tx *core.Tx, args []value.Value) report {
		r := report{}.text("typeName", t.Name.Text)
		if all.IfNew && tx.Catalog().Find(t.Name.Text) != nil {
			return r.flag("created", false)
		}
		var parents []catalog.TypeID
		for _, parent := range all.Parents {
			if id := tx.Catalog().Named(parent.Text).ID; !slices.Contains(parents, id) {
				parents = append(parents, id)
			}
		}
		made := tx.CreateType(t.Name.Text, kind, parents...)
		giveBuckets(tx, made, buckets, functions.IntOf(args[0]))
		giveTraits(tx, made, traits)
		if r = r.flag("created", true); all.Custom != nil {
			customize(tx, made, args[1])
			r = r.with("custom", args[1])
		}
		return r
	}, count, b.settings(all.Custom))
}

func giveBuckets(tx *core.Tx, t *catalog.Type, names []string, count int64) {
	if count < 1 || count > mostBuckets {
		fault.Raise(fault.Schema, "a type has from 1 to %d buckets, not %d", mostBuckets, count)
	}
	for i := int64(1); names == nil && i < count; i++ {
		tx.AddBucket(t, fmt.Sprint(t.Name, "_", i))
	}
	if names != nil {
		tx.SetBuckets(t, names)
	}
}

func giveTraits(tx *core.Tx, t *catalog.Type, traits map[string]bool) {
	if traits["UNIDIRECTIONAL"] {
		tx.MakeOneWay(t)
	}
	if traits["LIGHTWEIGHT"] {
		tx.Annotate(t, func(d *catalog.Definition) { d.Lightweight = true })
	}
	if traits["UNIQUE"] {
		setUniqueEnds(tx, t, true)
	}
}

func setUniqueEnds(tx *core.Tx, t *catalog.Type, unique bool) {
	core.RequireKind(t, catalog.Edge)
	if at := t.UniqueEnds(); at < 0 && unique {
		tx.CreateIndex(t, catalog.IndexDef{Kind: catalog.Ordered, Unique: true, Properties: catalog.EdgeEnds})
	} else if at >= 0 && !unique {
		tx.DropIndex(t.Indexes[at].Name)
	}
}

func customize(tx *core.Tx, t *catalog.Type, entries value.Value) {
	entries = value.Storable(entries)
	tx.Annotate(t, func(d *catalog.Definition) { d.Custom = d.Custom.With(entries.Map()...) })
}

// typeChange makes one change to a type, and describes it.
type typeChange func(tx *core.Tx, t *catalog.Type) report

func (b *binder) alterType(a *alterType) (plan.Node, plan.Output) {
	change := b.typeChange(a)
	return b.command("ALTER TYPE", a.Name.At, func(_ context.Context, tx *core.Tx, args []value.Value) report {
		t := tx.Catalog().Named(a.Name.Text)
		r := change(tx, t)
		for _, entry := range args[0].Map() {
			customize(tx, t, value.OfMap([]value.Entry{entry}))
			r = value.Put(r, "custom", value.OfString(entry.Key+"="+entry.Value.OrNull().String()))
		}
		for _, entry := range args[1].Map() {
			switch flag := flagOf(entry.Value, entry.Key); strings.ToLower(entry.Key) {
			case "unique":
				setUniqueEnds(tx, tx.Catalog().Type(t.ID), flag)
			case "repartition": // no record lies where its key says
			default:
				fault.Raise(fault.Query, "ALTER TYPE has no setting %s; it has unique and repartition", entry.Key)
			}
			r = append(r, entry)
		}
		return r.text("typeName", a.Name.Text).text("result", "OK")
	}, b.settings(a.Custom), b.settings(a.With))
}

func (b *binder) typeChange(a *alterType) typeChange {
	switch {
	case a.NewName != nil:
		return func(tx *core.Tx, t *catalog.Type) report {
			tx.RenameType(t, a.NewName.Text)
			return report{}.text("name", a.NewName.Text)
		}
	case a.Parents != nil:
		return b.changeParents(a.Parents)
	case a.Buckets != nil:
		return b.changeBuckets(a.Buckets)
	case a.Aliases != nil:
		aliases := b.labels(slices.DeleteFunc(a.Aliases, b.isNull))
		return func(tx *core.Tx, t *catalog.Type) report {
			tx.Annotate(t, func(d *catalog.Definition) { d.Aliases = aliases })
			return report{}.texts("aliases", aliases)
		}
	case a.Selection != nil:
		selection := b.label(*a.Selection)
		if name, _, _ := strings.Cut(strings.ToLower(selection), "("); name != "round-robin" && name != "thread" && name != "partitioned" {
			fault.RaiseAt(a.Name.At, fault.Schema, "a bucket selection strategy is round-robin, thread or partitioned(…), not %s", selection)
		}
		return func(tx *core.Tx, t *catalog.Type) report {
			tx.Annotate(t, func(d *catalog.Definition) { d.Selection = selection })
			return report{}.text("bucketSelectionStrategy", selection)
		}
	case a.Custom == nil && a.With == nil:
		fault.RaiseAt(a.Name.At+1, fault.Syntax, "expected NAME, SUPERTYPE, BUCKET, ALIASES, BUCKETSELECTIONSTRATEGY or CUSTOM")
	}
	return func(*core.Tx, *catalog.Type) report { return nil }
}

func (b *binder) labels(labels []label) (texts []string) {
	for _, l := range labels {
		texts = append(texts, b.label(l))
	}
	return texts
}

func (b *binder) signedNames(all []signed) (names []string) {
	for _, s := range all {
		names = append(names, b.label(s.Name))
	}
	return names
}

func (b *binder) changeParents(changes []signed) typeChange {
	names, none := b.signedNames(changes), len(changes) == 1 && b.isNull(changes[0].Name)
	return func(tx *core.Tx, t *catalog.Type) report {
		var parents []catalog.TypeID
		if !none {
			parents = slices.Clone(t.Parents)
		}
		for i := 0; !none && i < len(changes); i++ {
			if id := tx.Catalog().Named(names[i]).ID; changes[i].Removed {
				parents = slices.DeleteFunc(parents, func(parent catalog.TypeID) bool { return parent == id })
			} else if !slices.Contains(parents, id) {
				parents = append(parents, id)
			}
		}
		tx.SetParents(t, parents)
		return report{}.texts("supertype", tx.Catalog().NamesOf(parents))
	}
}

func (b *binder) changeBuckets(changes []signed) typeChange {
	names := b.signedNames(changes)
	return func(tx *core.Tx, t *catalog.Type) (r report) {
		for i, name := range names {
			if changes[i].Removed {
				tx.RemoveBucket(t, tx.Catalog().Bucket(name))
				r = value.Put(r, "removeBucket", value.OfString(name))
			} else {
				tx.AddBucket(t, name)
				r = value.Put(r, "addBucket", value.OfString(name))
			}
		}
		return r
	}
}

func guardGraph(t *catalog.Type, records int64, unsafe bool) {
	if t.Kind != catalog.Document && !unsafe && records > 0 {
		fault.Raise(fault.Schema, "type %q still has records of the graph; delete them first, or add UNSAFE", t.Name)
	}
}

func (b *binder) dropType(d *dropType) (plan.Node, plan.Output) {
	return b.command("drop type", d.Name.At, func(_ context.Context, tx *core.Tx, _ []value.Value) report {
		exists := !d.IfExists || tx.Catalog().Find(d.Name.Text) != nil
		if exists {
			t := tx.Catalog().Named(d.Name.Text)
			guardGraph(t, tx.Live().Count(t.Alone()), d.Unsafe)
			tx.DropType(t)
		}
		return report{}.text("typeName", d.Name.Text).flag("dropped", exists)
	})
}

func typeOrFamily(tx *core.Tx, name string, polymorphic bool) *catalog.Type {
	if polymorphic {
		return tx.Catalog().Named(name)
	}
	return tx.Catalog().Named(name).Alone()
}

func (b *binder) truncate(s *truncation) (plan.Node, plan.Output) {
	if s.Type != nil {
		return b.command("truncate type", s.Type.At, func(_ context.Context, tx *core.Tx, _ []value.Value) report {
			t := typeOrFamily(tx, s.Type.Text, s.Polymorphic)
			guardGraph(t, tx.Live().Count(t), s.Unsafe)
			tx.Truncate(t)
			return report{}.text("typeName", s.Type.Text).flag("transactional", !tx.IsImplicit())
		})
	}
	name := b.label(*s.Bucket)
	return b.command("truncate bucket", 0, func(_ context.Context, tx *core.Tx, _ []value.Value) report {
		bucket := tx.Catalog().Bucket(name)
		if t := tx.Catalog().Type(bucket.Owner); t != nil {
			guardGraph(t, tx.Live().CountBucket(bucket), s.Unsafe)
		}
		tx.TruncateBucket(bucket)
		return describeBucket(bucket).flag("transactional", !tx.IsImplicit())
	})
}

// rebuildType has nothing to do: a record's form never lags behind its type.
func (b *binder) rebuildType(s *rebuildType) (plan.Node, plan.Output) {
	return b.command("rebuild type", s.Name.At, func(_ context.Context, tx *core.Tx, args []value.Value) report {
		return report{}.text("typeName", s.Name.Text).flag("polymorphic", s.Polymorphic).flag("repartition", args[0].Get("repartition").IsTrue()).
			number("recordsRebuilt", tx.Live().Count(typeOrFamily(tx, s.Name.Text, s.Polymorphic)))
	}, b.settings(s.With))
}

func describeBucket(b catalog.NamedBucket) report {
	return report{}.text("bucketName", b.Name).number("bucketId", int64(b.ID))
}

func (b *binder) createBucket(s *newBucket) (plan.Node, plan.Output) {
	if s.ID != nil {
		fault.RaiseAt(s.ID.At, fault.Query, "a bucket's number cannot be chosen")
	}
	name := b.label(s.Name)
	return b.command("create bucket", 0, func(_ context.Context, tx *core.Tx, _ []value.Value) report {
		if known, found := tx.Catalog().FindBucket(name); found && s.IfNew {
			return describeBucket(known).flag("created", false)
		}
		return describeBucket(tx.CreateBucket(name)).flag("created", true)
	})
}

func (b *binder) dropBucket(s *dropBucket) (plan.Node, plan.Output) {
	name := b.label(s.Name)
	return b.command("drop bucket", 0, func(_ context.Context, tx *core.Tx, _ []value.Value) report {
		if _, found := tx.Catalog().FindBucket(name); !found && s.IfExists {
			return report{}.text("bucketName", name).flag("dropped", false)
		}
		bucket := tx.Catalog().Bucket(name)
		if t := tx.Catalog().Type(bucket.Owner); t != nil {
			fault.Raise(fault.Schema, "bucket %q belongs to type %q; take it away with ALTER TYPE first", bucket.Name, t.Name)
		}
		tx.DropObject(catalog.BucketKind, bucket.Name)
		return describeBucket(bucket).flag("dropped", true)
	})
}
