package exec

import (
	"slices"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// creation makes one record for each row. Once it has had many rows it appends them a column at a time, and they are not
// visible until finish.
type creation struct {
	f                       *frame
	record                  *plan.NewRecord
	source, target, dynamic *expr
	properties              *assignments
	origin                  plan.Slot
	catalog                 *catalog.Catalog
	t                       *catalog.Type
	bucket                  catalog.NamedBucket
	out                     column.Vector

	columnar bool // whether every row has the same type and properties
	made     int
	appender *core.Appender
	batch    column.Batch
	columns  []column.Vector
	origins  []appendedOrigins
}

// appendedOrigins has the origin of each record of a batch, for a duplicate that is found only at the end.
type appendedOrigins struct {
	first   value.RID
	origins []int64
}

func (f *frame) newCreation(r *plan.NewRecord) *creation {
	c := &creation{f: f, record: r, source: f.compile(r.Source), target: f.compile(r.Target), dynamic: f.compile(r.Dynamic),
		properties: f.newAssignments(r.Properties, r.Labels), origin: f.origin, columnar: r.Dynamic == nil && r.Bucket == ""}
	var names value.Places
	for i, p := range r.Properties {
		_, added := names.Of(c.properties.names[i])
		c.columnar = c.columnar && added && p.Name != "" && p.Value != nil
	}
	return c
}

func (f *frame) newCreate(n *plan.Create) writer {
	const fewRecords = 8 // each appender has buffers of its own
	_, own := n.Parts()
	made := plan.Slots(nil).With(own...)
	creations, readsNew, inBulk := make([]*creation, len(n.Records)), make([]bool, len(n.Records)), len(n.Records) <= fewRecords
	for i := range n.Records {
		r := &n.Records[i]
		creations[i], readsNew[i] = f.newCreation(r), i > 0 && slices.ContainsFunc(r.Properties, func(p plan.Assignment) bool {
			return p.Value != nil && (slices.ContainsFunc(plan.Uses(p.Value), made.Has) || p.Value.Any(func(e *plan.Expr) bool { return e.Op == plan.Subquery }))
		})
		inBulk = inBulk && creations[i].columnar && !readsNew[i]
	}
	forAll := func(fn func(*creation)) func() {
		return func() {
			for _, c := range creations {
				fn(c)
			}
		}
	}
	return writer{begin: forAll((*creation).begin), finish: forAll((*creation).finish), write: func(rows int) {
		before := f.view
		for i, c := range creations {
			if readsNew[i] {
				f.view = f.Tx.View()
			}
			c.create(rows, inBulk)
		}
		f.view = before
	}}
}

func (c *creation) begin() { c.made, c.appender, c.origins = 0, nil, nil }

// create makes records for the frame's n rows, and puts their RIDs in their slot.
func (c *creation) create(n int, mayAppend bool) []int64 {
	defer blame(c.record.At)
	c.properties.load(n)
	for _, e := range [...]*expr{c.source, c.target, c.dynamic} {
		if e != nil {
			e.load(n)
		}
	}
	if c.dynamic == nil && c.catalog != c.f.Tx.Catalog() {
		c.t = c.resolveType(c.record.Types)
		c.catalog = c.f.Tx.Catalog()
	}
	rids := c.out.Reset(value.Record, n)
	if c.made += n; c.made >= sizes.Batch && mayAppend && c.columnar && !c.f.Tx.HasTriggers() && (c.source != nil || c.t.Kind != catalog.Edge) {
		column.FillSequence(rids, int64(c.appendAll(n)), 1)
	} else {
		c.insertEach(rids)
	}
	if c.origin != 0 && len(c.t.Demands) > 0 {
		c.f.noteOrigins(rids, c.f.vectors[c.origin].Words)
	}
	c.f.vectors[c.record.Slot] = &c.out
	return rids
}

func (c *creation) insertEach(rids []int64) {
	row, tx := 0, c.f.Tx
	defer c.f.blameRow(c.origin, &row)
	for ; row < len(rids); row++ {
		if c.dynamic != nil {
			c.t = c.resolveType(slices.Concat(c.record.Types, labelsOf(c.dynamic.at(row))))
		}
		vetoes := tx.Vetoes()
		if cells := c.properties.at(row, 0); c.source == nil {
			rids[row] = int64(tx.Insert(c.t, cells))
		} else {
			rids[row] = int64(tx.InsertEdge(c.t, endAt(c.source, row), endAt(c.target, row), cells))
		}
		if c.f.noteVeto(row, vetoes); c.record.Bucket != "" && tx.Vetoes() == vetoes {
			tx.Place(value.RID(rids[row]), c.bucket)
		}
	}
}

func endAt(end *expr, row int) value.RID {
	if end.at(row).IsNull() {
		fault.Raise(fault.Query, "a relationship cannot be made, since one of its ends is null; leave such rows out with WHERE")
	}
	return functions.RIDOf(end.at(row))
}

func labelsOf(list value.Value) (labels []string) {
	for _, label := range list.List() {
		labels = append(labels, label.Text())
	}
	return labels
}

func (c *creation) resolveType(names []string) *catalog.Type {
	switch r := c.record; {
	case r.Labels && r.Source != nil && len(names) != 1:
		fault.Raise(fault.Query, "a relationship to create needs exactly one type, but is given %q", names)
	case r.Labels && r.Source != nil:
		return c.f.Tx.EnsureLabel(names[0], catalog.Edge)
	case r.Labels:
		return c.f.Tx.TypeOfLabels(names)
	}
	if schema := c.f.Tx.Catalog(); c.record.Bucket != "" {
		if c.bucket = schema.Bucket(c.record.Bucket); c.bucket.Owner == 0 {
			fault.Raise(fault.Schema, "bucket %q belongs to no type; give it to one with ALTER TYPE", c.bucket.Name)
		}
		names = slices.Concat(names, []string{schema.Type(c.bucket.Owner).Name})
	}
	t := c.f.Tx.Catalog().Named(names[0])
	if c.record.VertexOnly {
		core.RequireKind(t, catalog.Vertex)
	} else if c.source != nil {
		core.RequireKind(t, catalog.Edge)
	}
	return t
}

// appendAll returns the RID of the first row's record.
func (c *creation) appendAll(n int) (first value.RID) {
	if c.appender == nil {
		c.appender, c.columns = c.f.Tx.Append(c.t), resize(c.columns, len(c.properties.exprs)+2)
	}
	c.fillBatch(n)
	if c.origin != 0 {
		c.origins = append(c.origins, appendedOrigins{origins: slices.Clone(c.f.vectors[c.origin].Words)})
	}
	defer c.blameRecord()
	return c.appender.AddNoting(&c.batch, func(first value.RID) {
		if c.origin != 0 {
			c.origins[len(c.origins)-1].first = first
		}
	})
}

func (c *creation) fillBatch(n int) {
	row := 0
	defer c.f.blameRow(c.origin, &row)
	c.batch = column.Batch{Rows: n, Names: append(c.batch.Names[:0], c.properties.names...), Columns: c.batch.Columns[:0]}
	missing := map[bool]column.State{true: column.IsAbsent, false: column.IsNull}[c.record.Labels]
	for i, e := range c.properties.exprs {
		v := &c.columns[i]
		if e.loaded == nil {
			v.Fill(e.value, n)
		} else {
			v.Clear()
			v.AppendRange(e.loaded, 0, n)
		}
		for j, state := range v.States {
			if state != column.HasValue {
				v.States[j] = missing
			}
		}
		for row = 0; v.Kind == column.Mixed && c.record.Labels && row < n; row++ {
			checkProperty(c.properties.names[i], v.At(row))
		}
		c.batch.Columns = append(c.batch.Columns, v)
	}
	for i := 0; c.source != nil && i < 2; i++ {
		v := &c.columns[len(c.properties.exprs)+i]
		v.Reset(value.Link, n)
		for row = 0; row < n; row++ {
			v.Words[row] = int64(endAt([...]*expr{c.source, c.target}[i], row))
		}
		c.batch.Names, c.batch.Columns = append(c.batch.Names, [...]value.Name{value.OutColumn, value.InColumn}[i]), append(c.batch.Columns, v)
	}
}

func (c *creation) finish() {
	if c.appender != nil {
		defer c.blameRecord()
		c.appender.Finish()
		c.appender, c.origins = nil, nil
	}
}

// blameRecord, when deferred, names the file and line of the appended record that an error is about.
func (c *creation) blameRecord() {
	cause := recover()
	for _, batch := range c.origins {
		if err, ok := cause.(*fault.Error); ok && uint64(err.RID-int64(batch.first)) < uint64(len(batch.origins)) {
			cause = c.f.withOrigin(err, batch.origins[err.RID-int64(batch.first)])
		}
	}
	if cause != nil {
		panic(cause)
	}
}
