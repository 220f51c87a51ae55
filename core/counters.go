package core

import "arcadedb/core/catalog"

// Counter is one of the things that a transaction counts of its writes.
type Counter int

// The counters. Documents count as nodes, and a unique index as a constraint.
const (
	NodesCreated Counter = iota
	NodesDeleted
	RelationshipsCreated
	RelationshipsDeleted
	PropertiesSet
	LabelsAdded
	LabelsRemoved
	IndexesAdded
	IndexesRemoved
	ConstraintsAdded
	ConstraintsRemoved
	counterCount
)

// Counters has a number for each Counter.
type Counters [counterCount]int64

// Since returns what has been counted after an earlier reading.
func (c Counters) Since(before Counters) Counters {
	for i := range c {
		c[i] -= before[i]
	}
	return c
}

// Counters returns what the transaction has written so far, less what was undone.
func (tx *Tx) Counters() Counters { return tx.counters }

func (c *Counters) created(t *catalog.Type, records, properties int) {
	c[PropertiesSet] += int64(properties)
	if t.Kind == catalog.Edge {
		c[RelationshipsCreated] += int64(records)
		return
	}
	c[NodesCreated] += int64(records)
	c[LabelsAdded] += int64(records * len(t.Labels))
}

func (c *Counters) deleted(t *catalog.Type, records int) {
	if t.Kind == catalog.Edge {
		c[RelationshipsDeleted] += int64(records)
	} else {
		c[NodesDeleted] += int64(records)
	}
}

func (c *Counters) indexed(ix *catalog.Index, plain, unique Counter) {
	if ix.Unique {
		c[unique]++
	} else {
		c[plain]++
	}
}
