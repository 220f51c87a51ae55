package sql

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/value"
	"arcadedb/core/vector"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

var (
	indexKinds = map[string]catalog.IndexDef{
		"UNIQUE": {Kind: catalog.Ordered, Unique: true}, "NOTUNIQUE": {Kind: catalog.Ordered},
		"UNIQUE_HASH": {Kind: catalog.Hash, Unique: true}, "NOTUNIQUE_HASH": {Kind: catalog.Hash},
		"FULL_TEXT": {Kind: catalog.FullText}, "LSM_VECTOR": {Kind: catalog.Vector},
	}
	absentIndexKinds = syntax.Words("LSMVECTORINDEX,LSM_SPARSE_VECTOR,HNSW,GEOSPATIAL")
)

func (s *newIndex) definition() catalog.IndexDef {
	kind := strings.ToUpper(s.Kind.Text)
	def, known := indexKinds[kind]
	if kinds := slices.Sorted(maps.Keys(indexKinds)); absentIndexKinds[kind] {
		fault.RaiseAt(s.Kind.At, fault.Unsupported, "%s indexes are not supported", kind)
	} else if !known {
		fault.RaiseAt(s.Kind.At, fault.Query, "an index is one of %s, but not %s%s", strings.Join(kinds, ", "), s.Kind.Text, fault.Suggest(kind, kinds))
	}
	if !strings.EqualFold(s.Nulls, "SKIP") {
		def.Nulls = catalog.NullStrategy(strings.ToUpper(s.Nulls))
	}
	return def
}

func (c indexColumn) addTo(def *catalog.IndexDef, t *catalog.Type) {
	spelling := strings.Join(syntax.Texts(c.Path), ".")
	if c.By != "" {
		spelling += " by " + strings.ToLower(c.By)
	}
	def.AddSpelled(spelling, strings.EqualFold(c.Collation, "CI"), func(name string) bool {
		return t.Rule(value.NameOf(name)) != nil || len(c.Path) > 1 && name == c.Path[0].Text
	})
}

// requireIndexable checks a column. Its property is declared here if its values are of one kind.
func requireIndexable(tx *core.Tx, t *catalog.Type, property string, part index.Part, at int) {
	if t.ColumnOf(property).IsHidden() {
		return
	} else if t.Rule(value.NameOf(property)) == nil && !tx.InferProperty(t, property) {
		fault.RaiseAt(at, fault.Schema, "%s.%s must be declared with CREATE PROPERTY before it is indexed%s",
			t.Name, property, fault.Suggest(property, t.PropertyNames()))
	}
	rule, wanted := tx.Catalog().Type(t.ID).Rule(value.NameOf(property)), value.Map
	if part.By == index.ByItem {
		wanted = value.List
	}
	if len(part.Path) > 0 && rule.Kind != value.List && rule.Kind != value.Map {
		fault.RaiseAt(at, fault.Schema, "%s is %s, and has no parts to index", rule, rule.Type)
	} else if len(part.Path) == 0 && part.By != "" && rule.Kind != wanted {
		fault.RaiseAt(at, fault.Schema, "%s is %s, and only a %s can be indexed by %s", rule, rule.Type, wanted, part.By)
	}
}

// rivalOf returns the index that has the name of a new one or, on its type, the same key. It is nil if there is none.
func rivalOf(c *catalog.Catalog, t *catalog.Type, def *catalog.IndexDef) *catalog.Index {
	for _, ix := range t.AllIndexes[:len(t.Indexes)] {
		if slices.Equal(ix.Properties, def.Properties) && slices.EqualFunc(ix.Parts, def.Parts, index.Part.Same) &&
			(ix.Kind == catalog.FullText) == (def.Kind == catalog.FullText) && (ix.Kind == catalog.Vector) == (def.Kind == catalog.Vector) {
			return cmp.Or(c.FindIndex(def.Name), ix)
		}
	}
	return c.FindIndex(def.Name)
}

func (b *binder) createIndex(s *newIndex) (plan.Node, plan.Output) {
	unnamed := s.definition()
	if unnamed.Kind == catalog.FullText {
		unnamed.Analysis = b.textSettings(s.Metadata)
	}
	return b.command("create index", s.Type.At, func(_ context.Context, tx *core.Tx, args []value.Value) report {
		t, def, indexed := tx.Catalog().Named(s.Type.Text), unnamed, int64(0)
		if def.Kind == catalog.Vector {
			def.Vector = vector.FromMetadata(args[0].Map())
		}
		for _, c := range s.Columns {
			c.addTo(&def, t)
		}
		if def.Name = def.DefaultName(t.Name); s.Name != nil {
			def.Name = s.Name.Text
		}
		known := rivalOf(tx.Catalog(), t, &def)
		create := known == nil
		if !create && !s.IfNew {
			fault.Raise(fault.Schema, "index %s already exists", known.Name)
		} else if !create && def.Unique && !known.Unique {
			fault.Raise(fault.Schema, "index %s already exists, and is not unique; drop it first", known.Name)
		}
		if create {
			for i, property := range def.Sources() {
				requireIndexable(tx, tx.Catalog().Type(t.ID), property, def.Part(i), s.Columns[i].Path[0].At)
				requireText(tx.Catalog().Type(t.ID), &def, i)
			}
			tx.CreateIndex(tx.Catalog().Type(t.ID), def)
			indexed = tx.Live().Count(t)
		}
		return report{}.text("name", def.Name).text("type", string(def.Kind)).flag("created", create).number("totalIndexed", indexed)
	}, b.vectorMetadata(s, unnamed.Kind))
}

func (b *binder) vectorMetadata(s *newIndex, kind catalog.IndexKind) *plan.Expr {
	if kind != catalog.Vector || s.Metadata == nil {
		return plan.Constant(value.Nil)
	}
	return b.Expr(s.Metadata.Expr)
}

// indexName returns "*" for all.
func (b *binder) indexName(n indexName) string {
	if n.All {
		return "*"
	} else if n.Columns == nil {
		return b.label(n.Name)
	}
	return catalog.IndexName(b.label(n.Name), syntax.Texts(n.Columns))
}

func indexesNamed(c *catalog.Catalog, name string) (names []string) {
	if name != "*" {
		return []string{c.Index(name).Name}
	}
	for t := range c.Types() {
		for _, ix := range t.Indexes {
			names = append(names, ix.Name)
		}
	}
	return names
}

func (b *binder) dropIndex(s *dropIndex) (plan.Node, plan.Output) {
	name := b.indexName(s.Index)
	return b.command("drop index", 0, func(_ context.Context, tx *core.Tx, _ []value.Value) report {
		if !s.IfExists || s.Index.All || tx.Catalog().FindIndex(name) != nil {
			for _, each := range indexesNamed(tx.Catalog(), name) {
				tx.DropIndex(each)
			}
		}
		return report{}.text("indexName", name)
	})
}

func (b *binder) rebuildIndex(s *indexUpkeep) (plan.Node, plan.Output) {
	name := b.indexName(s.Index)
	return b.command("rebuild index", 0, func(_ context.Context, tx *core.Tx, _ []value.Value) report {
		names, indexed := indexesNamed(tx.Catalog(), name), int64(0)
		for _, each := range names {
			tx.RebuildIndex(each)
			indexed += tx.Live().Count(tx.Catalog().Type(tx.Catalog().Index(each).Owner))
		}
		return report{}.texts("indexes", names).number("totalIndexed", indexed).number("recordsMisplaced", 0)
	})
}

// compactIndex has nothing to do: every checkpoint compacts.
func (b *binder) compactIndex(s *indexUpkeep) (plan.Node, plan.Output) {
	name := b.indexName(s.Index)
	return b.command("compact index", 0, func(_ context.Context, tx *core.Tx, _ []value.Value) report {
		return report{}.texts("indexes", indexesNamed(tx.Catalog(), name)).flag("compacted", false)
	})
}

// indexTarget binds INDEX:name and INDEXVALUES[ASC|DESC]:name. kind is that prefix, in upper case.
func (b *binder) indexTarget(kind string, target *name) (plan.Node, plan.Output) {
	node := &plan.Command{Slot: b.Slot(target.Text), Label: "list index " + target.Text, At: target.At}
	node.Read = func(ctx context.Context, view *core.View) []value.Value {
		entries := indexEntries(ctx, view, view.Catalog().Index(target.Text))
		if kind == "INDEXVALUESDESC" {
			slices.Reverse(entries)
		}
		rows := make([]value.Value, len(entries))
		for i, entry := range entries {
			if rows[i] = value.OfRecord(entry.rid); kind == "INDEX" {
				rows[i] = value.OfMap(report{{Key: "key", Value: entry.key}, {Key: "rid", Value: value.OfLink(entry.rid)}})
			}
		}
		return rows
	}
	return node, plan.Output{Element: node.Slot}
}

type indexEntry struct {
	key value.Value
	rid value.RID
}

// indexEntries lists an index in the order of its keys. They are taken from the records, since it stores only images.
func indexEntries(ctx context.Context, view *core.View, ix *catalog.Index) (entries []indexEntry) {
	const mostEntries = 5_000_000
	t, values := view.Catalog().Type(ix.Owner), make([]value.Value, len(ix.Properties))
	view.Each(t, func(rids []int64) {
		if fault.Check(ctx.Err()); max(view.Count(t), int64(len(entries))) > mostEntries {
			fault.Raise(fault.Query, "index %s has more than %d entries to list; select from %s with ORDER BY", ix.Name, mostEntries, t.Name)
		}
		for _, rid := range rids {
			for i, column := range ix.Spec.Columns {
				values[i] = view.Get(value.RID(rid), column)
			}
			before := len(entries)
			add := func(_ index.Key, parts []value.Value) {
				key := make([]value.Value, len(parts))
				for i, part := range parts {
					key[i] = ix.Spec.Folded(i, part).OrNull()
				}
				if entries = append(entries, indexEntry{value.OfList(key), value.RID(rid)}); len(key) == 1 {
					entries[len(entries)-1].key = key[0]
				}
			}
			if ix.Spec.Keys(values, add); len(entries) == before && ix.Nulls == catalog.NullsIndexed {
				add(index.Key{}, values)
			}
		}
	})
	slices.SortStableFunc(entries, func(a, b indexEntry) int { return value.Order(a.key, b.key) })
	return slices.CompactFunc(entries, func(a, b indexEntry) bool { return a.rid == b.rid && value.Equal(a.key, b.key) })
}
