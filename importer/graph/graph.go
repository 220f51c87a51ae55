// Package graph loads a file whose records name their own types, and whose edges name their ends by ids of the file.
//
// Edges are stored as they come until one names a vertex that has not been seen. From there on they wait for the end
// of the file: in memory while they are few, and otherwise for a second reading. Either way they keep their order.
package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/rows"
	"arcadedb/importer/format/scan"
	"arcadedb/importer/load"
	"arcadedb/importer/source"
)

// Settings hold for any format.
type Settings struct {
	rows.Settings
	// VertexType and EdgeType are for records without a label.
	VertexType, EdgeType string
}

// Reading is one way through a file.
type Reading = scan.Reading[*Batch]

type loader struct {
	*load.Loader
	settings Settings
	ids      *load.IDs
	writers  map[groupType]*writer
	links    []link

	waitFrom int // the piece from which edges wait, or -1
	waiting  []*group
	room     int64 // for more of them; below 0 they have been let go
	held     int
}

type writer struct {
	*load.Writer
	t *catalog.Type
}

// Load loads a file. start is called for each reading of it.
func Load(l *load.Loader, file source.File, settings Settings, start func(*scan.Buffer) Reading) {
	g := &loader{Loader: l, settings: settings, ids: load.NewIDs(l.Memory), writers: map[groupType]*writer{},
		waitFrom: -1, room: l.Memory.Budget.Spare() / 8}
	g.read(file, start, g.deliver)
	g.storeEdges(g.waiting)
	if g.room < 0 {
		g.read(file, start, func(b *Batch, piece int) {
			edges, others := split(b.groups)
			if release(others); piece >= g.waitFrom {
				g.storeEdges(edges)
			} else {
				release(edges)
			}
		})
	}
	l.FinishWriters()
	g.setLinks()
}

func (g *loader) read(file source.File, start func(*scan.Buffer) Reading, deliver func(b *Batch, piece int)) {
	buffer := scan.Open(file, g.Memory)
	defer buffer.Close()
	pieces := 0
	start(buffer).Run(&g.Job, func() (*Batch, func(*scan.Piece), func(*scan.Piece)) {
		b := &Batch{settings: &g.settings, memory: g.Memory, byType: map[groupType]*group{}}
		prepare := func(p *scan.Piece) {
			for _, each := range b.groups {
				each.rows = each.Batch(p.FirstLine)
			}
		}
		return b, prepare, func(p *scan.Piece) {
			b.firstLine = p.FirstLine
			deliver(b, pieces)
			pieces++
			clear(b.byType)
			b.groups, b.rejects, b.links, b.Skipped, b.LeftOut = nil, nil, nil, 0, ""
		}
	})
}

func split(groups []*group) (edges, others []*group) {
	for _, each := range groups {
		if each.kind == catalog.Edge {
			edges = append(edges, each)
		} else {
			others = append(others, each)
		}
	}
	return edges, others
}

func release(groups []*group) {
	for _, each := range groups {
		each.Release()
	}
}

func (g *loader) deliver(b *Batch, piece int) {
	const linkBytes = 128
	g.Settle(&format.Batch{FirstLine: b.firstLine, Rejects: b.rejects})
	g.Memory.Reserve(linkBytes*len(b.links), "keeping track of links")
	g.Skipped, g.links = g.Skipped+b.Skipped, append(g.links, b.links...)
	if warning := b.LeftOut + " were left out"; b.LeftOut != "" && !slices.Contains(g.Warnings, warning) {
		g.Warnings = append(g.Warnings, warning)
	}
	edges, others := split(b.groups)
	for _, each := range others {
		g.store(each)
	}
	if g.waitFrom < 0 && !slices.ContainsFunc(edges, g.lacksEnds) {
		g.storeEdges(edges)
		return
	}
	if g.waitFrom < 0 {
		g.waitFrom = piece
	}
	release(edges)
	for _, each := range edges {
		for _, cells := range each.rows.Columns {
			size := 2 * cells.Size(0, each.rows.Rows) // with the room that it grew by
			g.Memory.Reserve(size, "holding edges until their vertices are there")
			g.room, g.held = g.room-int64(size), g.held+size
		}
	}
	if g.waiting = append(g.waiting, edges...); g.room < 0 {
		g.Memory.Reserve(-g.held, "")
		g.waiting, g.held = nil, 0
	}
}

// ends returns the vertices at one end of some edges, with 0 for an unknown one.
func (g *loader) ends(b *format.Batch, end int) *column.Vector {
	found := &column.Vector{}
	if words := found.Reset(value.Link, b.Rows); b.Rows > 0 {
		g.ids.GetAll(words, b.Columns[1+end])
	}
	return found
}

func (g *loader) lacksEnds(edges *group) bool {
	edges.ends = [2]*column.Vector{g.ends(edges.rows, 0), g.ends(edges.rows, 1)}
	return slices.Contains(edges.ends[0].Words, 0) || slices.Contains(edges.ends[1].Words, 0)
}

func (g *loader) storeEdges(groups []*group) {
	for _, edges := range groups {
		b := edges.rows
		if edges.ends[0] == nil || g.waitFrom >= 0 {
			g.lacksEnds(edges)
		}
		b.Names, b.Columns = append(b.Names, value.OutColumn, value.InColumn), append(b.Columns, edges.ends[:]...)
		var dropped []int
		for row := range b.Rows {
			if end := slices.IndexFunc(edges.ends[:], func(v *column.Vector) bool { return v.Words[row] == 0 }); end >= 0 {
				dropped = append(dropped, row)
				g.SkipEdge(b.FirstLine+int64(b.Lines[row]), "", func() *fault.Error {
					return fault.New(fault.Import, "no vertex with the id %s was loaded", b.Columns[1+end].At(row).Quoted())
				})
			}
		}
		b.Drop(dropped)
		g.store(edges)
	}
}

func (g *loader) store(records *group) {
	defer records.Release()
	b := records.rows
	if b.Rows == 0 {
		g.Settle(b)
		return
	}
	w := g.writerOf(records)
	g.Screen(w.t, b)
	w.DropDuplicates(b)
	g.claimIDs(b)
	g.Settle(b)
	hidden := []int{0}
	if records.kind == catalog.Edge {
		hidden = []int{0, 1, 2}
	}
	first := w.Add(b, hidden...)
	for row := range b.Rows {
		if ids := b.Columns[0]; !ids.IsNull(row) {
			g.ids.Put(ids.At(row), first+value.RID(row))
		}
	}
	if len(g.links) == 0 { // a record is not whole until its links are set, at the end
		g.Stored(b.Rows)
	}
}

// claimIDs rejects the records whose ids are taken.
func (g *loader) claimIDs(b *format.Batch) {
	const claimed = 1 // until the record has its RID
	var dropped []int
	for row := range b.Rows {
		id := b.Columns[0].At(row)
		if id.IsNull() {
			continue
		}
		if owner := g.ids.Put(id, claimed); owner != 0 {
			g.ids.Put(id, owner)
			dropped = append(dropped, row)
			b.Rejects = append(b.Rejects, format.Reject{Line: b.Lines[row],
				Cause: fault.New(fault.DuplicateKey, "the id %s is taken already", id.Quoted())})
		}
	}
	b.Drop(dropped)
}

func (g *loader) writerOf(records *group) *writer {
	if w := g.writers[records.groupType]; w != nil {
		return w
	}
	var t *catalog.Type
	err := fault.Try(func() {
		if records.kind == catalog.Vertex {
			t = g.Tx.TypeOfLabels(labelsOf(cmp.Or(records.name, g.settings.VertexType)))
		} else {
			t = g.Tx.EnsureType(cmp.Or(records.name, g.settings.EdgeType), records.kind)
		}
	})
	if err != nil {
		panic(g.Locate(records.rows.FirstLine+int64(records.rows.Lines[0]), "", fault.From(err)))
	}
	g.writers[records.groupType] = &writer{g.WriterOf(t), t}
	return g.writers[records.groupType]
}

// labelsOf also takes apart the name of a type of several labels, which is how an export gives them.
func labelsOf(joined string) []string {
	labels := strings.Split(joined, catalog.LabelSeparator)
	if slices.Contains(labels, "") {
		return []string{joined}
	}
	return labels
}

func (g *loader) setLinks() {
	dangling := 0
	for _, each := range g.links {
		fault.Check(g.Context.Err())
		if rid := g.ids.Get(each.id); rid != 0 {
			g.Tx.Update(rid, value.Row{{Name: each.name, Value: value.Rewrite(each.target, func(v value.Value) value.Value {
				if v.Kind() != value.Link {
					return v
				}
				if target := g.ids.Get(value.OfInt(v.Word())); target != 0 {
					return value.OfLink(target)
				}
				dangling++
				return value.Nil
			})}})
		}
	}
	if dangling > 0 {
		g.Warnings = append(g.Warnings, fmt.Sprintf("links to records that were not loaded were set to null: %d", dangling))
	}
}
