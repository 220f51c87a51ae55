package library

import (
	"slices"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

func createProcedures() []*functions.Procedure {
	onNodes := func(signature, description string, change func(tx *core.Tx, node val, a []val)) *functions.Procedure {
		return writing(signature+" node NODE", description, changeEach(catalog.Vertex, change))
	}
	onEdges := func(signature, description string, change func(tx *core.Tx, edge val, a []val)) *functions.Procedure {
		return writing(signature+" rel RELATIONSHIP", description, changeEach(catalog.Edge, change))
	}
	setOne := func(tx *core.Tx, record val, a []val) { update(tx, record, object().put(a[1].Text(), a[2]).done()) }
	setSome := func(tx *core.Tx, record val, a []val) { update(tx, record, fromLists(nil, a[1:])) }
	remove := func(tx *core.Tx, record val, a []val) { update(tx, record, putPairs(object(), zip(a[1].List(), nil))) }
	return []*functions.Procedure{
		writing("create.node(labels LIST?, properties MAP?) node NODE", "Creates a node with some labels.",
			func(c *functions.Call, a []val, yield emit) { yield(createNode(c.Tx, texts(a[0]), a[1])) }),
		writing("create.nodes(labels LIST?, properties LIST) node NODE", "Creates a node for each map of properties.", func(c *functions.Call, a []val, yield emit) {
			for _, properties := range a[1].List() {
				yield(createNode(c.Tx, texts(a[0]), value.OfMap(functions.Entries(c.Env, properties))))
			}
		}),
		writing("create.relationship(from NODE, type STRING, properties MAP?, to NODE) rel RELATIONSHIP", "Creates a relationship of a type.",
			func(c *functions.Call, a []val, yield emit) {
				yield(createEdge(c.Tx, a[0].RID(), a[1].Text(), a[2], a[3].RID()))
			}),
		onNodes("create.addLabels(nodes ANY?, labels LIST)", "Adds labels to nodes.", func(tx *core.Tx, node val, a []val) {
			relabel(tx, node, slices.Concat(typeOf(tx.Live(), node).Labels, texts(a[1])))
		}),
		onNodes("create.setLabels(nodes ANY?, labels LIST)", "Replaces the labels of nodes.", func(tx *core.Tx, node val, a []val) { relabel(tx, node, texts(a[1])) }),
		onNodes("create.removeLabels(nodes ANY?, labels LIST)", "Removes labels from nodes.", func(tx *core.Tx, node val, a []val) {
			relabel(tx, node, texts(list(among(value.OfStrings(typeOf(tx.Live(), node).Labels).List(), a[1].List(), false)...)))
		}),
		onNodes("create.setProperty(nodes ANY?, key STRING, value ANY?)", "Sets a property of nodes.", setOne),
		onNodes("create.setProperties(nodes ANY?, keys LIST, values LIST)", "Sets properties of nodes.", setSome),
		onNodes("create.removeProperties(nodes ANY?, keys LIST)", "Removes properties from nodes.", remove),
		onEdges("create.setRelProperty(rels ANY?, key STRING, value ANY?)", "Sets a property of relationships.", setOne),
		onEdges("create.setRelProperties(rels ANY?, keys LIST, values LIST)", "Sets properties of relationships.", setSome),
		onEdges("create.removeRelProperties(rels ANY?, keys LIST)", "Removes properties from relationships.", remove),
	}
}

func changeEach(kind catalog.Kind, change func(tx *core.Tx, record val, a []val)) func(*functions.Call, []val, emit) {
	return func(c *functions.Call, a []val, yield emit) {
		for _, record := range records(c.Tx.Live(), a[0], kind) {
			change(c.Tx, record, a)
			yield(record)
		}
	}
}

// cellsOf returns a map as changes to a row, in which null removes a property, as it does in Cypher.
func cellsOf(properties val) value.Row {
	row := make(value.Row, len(properties.Map()))
	for i, entry := range properties.Map() {
		if row[i].Name = value.NameOf(entry.Key); !entry.Value.IsNull() {
			row[i].Value = entry.Value
		}
	}
	return row
}

func propertiesOf(view *core.View, rid value.RID) val { return value.OfMap(view.Row(rid).Properties()) }

func createNode(tx *core.Tx, labels []string, properties val) val {
	return value.OfRecord(tx.Insert(tx.TypeOfLabels(labels), cellsOf(properties)))
}

func createEdge(tx *core.Tx, from value.RID, typeName string, properties val, to value.RID) val {
	return value.OfRecord(tx.InsertEdge(tx.EnsureLabel(typeName, catalog.Edge), from, to, cellsOf(properties)))
}

func update(tx *core.Tx, record, properties val) {
	if len(properties.Map()) > 0 {
		tx.Update(record.RID(), cellsOf(properties))
	}
}

func relabel(tx *core.Tx, node val, labels []string) {
	if t := tx.TypeOfLabels(labels); t.ID != typeOf(tx.Live(), node).ID {
		tx.SetType(node.RID(), t)
	}
}
