package library

import (
	"cmp"
	"errors"
	"slices"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

func refactorProcedures() []*functions.Procedure {
	const outcome = " input ANY, output ANY, error STRING"
	redraw := func(signature, description string, change func(d *drawing, a []val)) *functions.Procedure {
		return writing(signature+outcome, description, func(c *functions.Call, a []val, yield emit) {
			d := drawingOf(c.Tx.Live(), a[0])
			change(&d, a)
			c.Tx.Delete(a[0].RID())
			yield(value.OfInt(a[0].RID()), d.draw(c.Tx), value.Nil)
		})
	}
	return []*functions.Procedure{
		writing("refactor.mergeNodes(nodes LIST?, config MAP={}) node NODE", "Merges nodes into the first, with their labels, properties and relationships.", mergeNodes),
		writing("refactor.cloneNodes(nodes LIST?, withRelationships BOOLEAN=false, skipProperties LIST=[])"+outcome, "Copies nodes.",
			func(c *functions.Call, a []val, yield emit) { cloneNodes(c, a[0], a[1].IsTrue(), texts(a[2]), yield) }),
		writing("refactor.cloneNodesWithRelationships(nodes LIST?, config MAP={})"+outcome, "Copies nodes and their relationships.",
			func(c *functions.Call, a []val, yield emit) {
				checkKeys(a[1], "skipProperties")
				cloneNodes(c, a[0], true, texts(a[1].Get("skipProperties")), yield)
			}),
		redraw("refactor.setType(rel RELATIONSHIP, type STRING)", "Replaces a relationship by one of another type.", func(d *drawing, a []val) { d.typeName = a[1].Text() }),
		redraw("refactor.from(rel RELATIONSHIP, node NODE)", "Replaces a relationship by one from another node.", func(d *drawing, a []val) { d.from = a[1].RID() }),
		redraw("refactor.to(rel RELATIONSHIP, node NODE)", "Replaces a relationship by one to another node.", func(d *drawing, a []val) { d.to = a[1].RID() }),
		redraw("refactor.invert(rel RELATIONSHIP)", "Replaces a relationship by one the other way.", func(d *drawing, _ []val) { d.from, d.to = d.to, d.from }),
	}
}

// drawing is an edge apart from its record. The ends of a record never change, so an edge is moved by drawing it anew.
type drawing struct {
	link
	properties val
}

type link struct {
	from, to value.RID
	typeName string
}

func drawingOf(view *core.View, edge val) drawing {
	from, to := endsOf(view, edge.RID())
	return drawing{link{from, to, typeOf(view, edge).Label()}, propertiesOf(view, edge.RID())}
}

func (d drawing) draw(tx *core.Tx) val { return createEdge(tx, d.from, d.typeName, d.properties, d.to) }

// edgesAt returns the edges that touch any of some nodes, each once.
func edgesAt(c *functions.Call, nodes []val) (edges []val) {
	var cursor table.Cursor
	var rids []int64
	for _, node := range nodes {
		rids = c.Tx.Live().Edges(rids, &cursor, node.RID())
		checkItems(c.Env, len(rids))
	}
	slices.Sort(rids)
	for _, rid := range slices.Compact(rids) {
		edges = append(edges, value.OfRecord(value.RID(rid)))
	}
	return edges
}

// cloneNodes reports a node that a constraint will not let it copy in that node's row.
func cloneNodes(c *functions.Call, given val, withEdges bool, skipped []string, yield emit) {
	view, clones := c.Tx.Live(), map[value.RID]value.RID{}
	var cloned []val
	for _, node := range records(view, given, catalog.Vertex) {
		cells := slices.DeleteFunc(view.Row(node.RID()), func(cell value.Field) bool {
			return cell.Name.IsHidden() || slices.Contains(skipped, cell.Name.String())
		})
		var clone value.RID
		err := c.Tx.Run(c.Context, func() { clone = c.Tx.Insert(typeOf(view, node), cells) })
		if errors.Is(err, fault.Validation) || errors.Is(err, fault.DuplicateKey) {
			yield(node, value.Nil, str(err.Error()))
			continue
		}
		fault.Check(err)
		clones[node.RID()], cloned = clone, append(cloned, node)
		yield(node, value.OfRecord(clone), value.Nil)
	}
	if !withEdges {
		return
	}
	for _, edge := range edgesAt(c, cloned) {
		fault.Check(c.Context.Err())
		d := drawingOf(view, edge)
		d.from, d.to = cmp.Or(clones[d.from], d.from), cmp.Or(clones[d.to], d.to)
		d.draw(c.Tx)
	}
}

func mergeNodes(c *functions.Call, a []val, yield emit) {
	checkKeys(a[1], "properties", "mergeRels", "produceSelfRel")
	view, policy := c.Tx.Live(), a[1].Get("properties")
	checkPolicy(policy)
	nodes := records(view, a[0], catalog.Vertex)
	if len(nodes) == 0 {
		return
	}
	survivor, moved, absorbed := nodes[0].RID(), nodes[1:], map[value.RID]value.RID{}
	labels, properties := typeOf(view, nodes[0]).Labels, propertiesOf(view, survivor)
	for _, node := range nodes[1:] {
		absorbed[node.RID()], labels = survivor, slices.Concat(labels, typeOf(view, node).Labels)
		properties = reconcile(properties, propertiesOf(view, node.RID()), policy)
	}
	mergesEdges, keepsLoops := settings{a[1]}.flag("mergeRels", false), settings{a[1]}.flag("produceSelfRel", true)
	if mergesEdges {
		moved = nodes
	}
	var drawings []drawing
	places := map[link]int{}
	for _, edge := range edgesAt(c, moved) {
		fault.Check(c.Context.Err())
		d := drawingOf(view, edge)
		wasLoop := d.from == d.to
		d.from, d.to = cmp.Or(absorbed[d.from], d.from), cmp.Or(absorbed[d.to], d.to)
		if at, known := places[d.link]; known && mergesEdges {
			drawings[at].properties = reconcile(drawings[at].properties, d.properties, policy)
		} else if keepsLoops || wasLoop || d.from != d.to {
			places[d.link], drawings = len(drawings), append(drawings, d)
		}
		c.Tx.Delete(edge.RID())
	}
	for _, node := range nodes[1:] { // first, so that their unique keys are free
		c.Tx.Delete(node.RID())
	}
	update(c.Tx, nodes[0], properties)
	relabel(c.Tx, nodes[0], labels)
	for _, d := range drawings {
		d.draw(c.Tx)
	}
	yield(nodes[0])
}

// checkPolicy takes one rule for all properties, or a map from their names, or patterns of them, to rules.
func checkPolicy(policy val) {
	rules := functions.Items(policy)
	if policy.Kind() == value.Map {
		rules = mapValues(nil, []val{policy, value.Nil}).List()
	}
	for _, rule := range rules {
		if policy.Kind() == value.List || !slices.Contains([]string{"overwrite", "override", "discard", "combine"}, rule.Text()) {
			invalid("the rule for properties is overwrite, discard or combine, not %s", policy.Quoted())
		}
	}
}

func ruleFor(policy val, key string) string {
	if rule := policy.Get(key); !rule.IsNull() {
		return rule.Text()
	}
	for _, entry := range policy.Map() {
		if functions.Regexp("^(?:" + entry.Key + ")$").MatchString(key) {
			return entry.Value.Text()
		}
	}
	return policy.Text()
}

func reconcile(kept, added, policy val) val {
	merged := copyOf(kept)
	for _, entry := range added.Map() {
		switch old, rule := merged.get(entry.Key), ruleFor(policy, entry.Key); {
		case old.IsNull() || rule != "discard" && rule != "combine":
			merged.put(entry.Key, entry.Value)
		case rule == "combine" && !entry.Value.IsNull() && !value.Equal(old, entry.Value):
			merged.put(entry.Key, distinct(slices.Concat(functions.Items(old), functions.Items(entry.Value))))
		}
	}
	return merged.done()
}
