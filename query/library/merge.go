package library

import (
	"slices"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/query/code"
	"arcadedb/query/functions"
)

func mergeProcedures() []*functions.Procedure {
	const (
		node = "(labels LIST?, key MAP, onCreate MAP={}, onMatch MAP={}) node NODE"
		edge = "(from NODE, type STRING, key MAP?, onCreate MAP?, to NODE, onMatch MAP={}) rel RELATIONSHIP"
	)
	return []*functions.Procedure{
		writing("merge.node"+node, "Finds the nodes with some labels and a key, or creates one.", mergeNode),
		writing("merge.node.eager"+node, "Is merge.node.", mergeNode),
		writing("merge.relationship"+edge, "Finds the relationships with a type and a key between two nodes, or creates one.", mergeEdge),
		writing("merge.relationship.eager"+edge, "Is merge.relationship.", mergeEdge),
	}
}

// keyFor returns a key as records of a type would store it.
func keyFor(t *catalog.Type, key val) value.Row {
	row := cellsOf(key)
	for i, cell := range row {
		if cell.Value.IsNull() {
			code.MergeReadOwnWrites.Raise("cannot merge by the property %s, whose value is null", cell.Name)
		} else if rule := t.Rule(cell.Name); rule != nil {
			row[i].Value = rule.Apply(cell.Value)
		}
	}
	return row
}

func hasKey(view *core.View, rid int64, key value.Row) bool {
	return !slices.ContainsFunc(key, func(cell value.Field) bool { return !value.Equal(view.Get(value.RID(rid), cell.Name), cell.Value) })
}

func mergeNode(c *functions.Call, a []val, yield emit) {
	if len(a[1].Map()) == 0 {
		invalid("merge.node needs at least one property to merge by")
	}
	labels, view := texts(a[0]), c.Tx.Live()
	t := c.Tx.TypeOfLabels(labels)
	key, found := keyFor(t, a[1]), false
	for _, rid := range candidates(c, t, key) {
		node := value.OfRecord(value.RID(rid))
		has := typeOf(view, node).Labels
		if hasKey(view, rid, key) && !slices.ContainsFunc(labels, func(label string) bool { return !slices.Contains(has, label) }) {
			update(c.Tx, node, a[3])
			yield(node)
			found = true
		}
	}
	if !found {
		yield(createNode(c.Tx, labels, copyOf(a[1]).putAll(a[2].Map()).done()))
	}
}

// candidates returns the nodes that may have a key and the labels of a type.
func candidates(c *functions.Call, t *catalog.Type, key value.Row) []int64 {
	view := c.Tx.Live()
	var best *catalog.Index
	for _, ix := range t.AllIndexes {
		covered := !slices.ContainsFunc(ix.Spec.Values(nil, key), val.IsNull)
		if covered && ix.IsPlain() && (best == nil || ix.Unique) {
			best = ix
		}
	}
	if best != nil {
		keys := best.Spec.Probe(best.Spec.Values(nil, key))
		return view.Candidates(nil, new(table.Cursor), view.Catalog().Type(best.Owner), best, &keys)
	}
	return unindexed(c, t.Labels, key)
}

// unindexed is candidates where the user has made no index.
func unindexed(c *functions.Call, labels []string, key value.Row) []int64 {
	view := c.Tx.Live()
	var buckets []int32
	var label *catalog.Type
	if len(labels) > 0 {
		label = view.Catalog().FindAs(labels[0], catalog.Vertex)
		buckets = label.Buckets
	} else {
		for _, t := range typesOfKind(view, catalog.Vertex) {
			buckets = append(buckets, t.Buckets...)
		}
		slices.Sort(buckets)
		buckets = slices.Compact(buckets)
	}
	var keys core.KeyIndex
	for most := 16; ; most <<= 2 { // so that the property that tells nodes apart best is found cheaply
		for _, cell := range key {
			keys.Open(c.Context, c.DB, view, label, buckets, cell.Name)
			if rids, few := keys.Candidates(nil, cell.Value, most); few {
				return rids
			}
		}
	}
}

func mergeEdge(c *functions.Call, a []val, yield emit) {
	t, view := c.Tx.EnsureLabel(a[1].Text(), catalog.Edge), c.Tx.Live()
	key, from, to := keyFor(t, a[2]), a[0].RID(), a[4].RID()
	var cursor table.Cursor
	var found []val
	for _, bucket := range t.Buckets {
		r, near, far := route{bucket, functions.Out}, from, to
		// The end with fewer edges is found in the time that those take.
		for most := 16; !view.Catalog().Type(bucket).OneWay && r.seek(view, &cursor, near, most) > most; most *= 2 {
			r.side, near, far = r.side.Reversed(), far, near
		}
		routes{r}.each(view, &cursor, near, func(edge, other value.RID) {
			if other == far && hasKey(view, int64(edge), key) {
				found = append(found, value.OfRecord(edge))
			}
		})
	}
	for _, edge := range found {
		update(c.Tx, edge, a[5])
		yield(edge)
	}
	if found == nil {
		yield(createEdge(c.Tx, from, t.Label(), copyOf(a[2]).putAll(a[3].Map()).done(), to))
	}
}
