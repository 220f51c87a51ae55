package parquet

import (
	"github.com/apache/arrow-go/v18/arrow/memory"
	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"

	"arcadedb/core/sizes"
	"arcadedb/importer/pipeline"
)

// group is a row group that is being read. It is also the library's allocator, so that pages count against the budget.
type group struct {
	leaves    []*leaf // by column; nil for those that are not wanted
	left      int64   // the rows that no piece has taken
	pieceRows int
	// turns has, for each wanted field, a channel that is closed when the last piece taken is done with the field.
	turns  []chan struct{}
	memory pipeline.Memory
}

const (
	pieceBytes  = 2 << 20
	cellBytes   = 32
	levelBytes  = 96       // an entry of a map, with room for its slice's growth
	bufferBytes = 16 << 10 // serves the pages' headers; their bodies bypass it
	longestPage = 2 * sizes.MaxValueBytes
	readingWork = "reading a Parquet file"
)

func (r *reading) openGroup(number int) *group {
	g := &group{leaves: make([]*leaf, r.metadata.Schema.NumColumns()), memory: pipeline.Memory{Budget: r.job.Memory.Budget}}
	r.opening.Lock()
	r.open[g] = true
	r.opening.Unlock()
	settings := pq.NewReaderProperties(g)
	settings.BufferedStreamEnabled, settings.BufferSize = true, bufferBytes
	settings.MaxCompressedPageSize, settings.MaxUncompressedPageSize = longestPage, longestPage
	reader := must(file.NewParquetReader(r.data, file.WithMetadata(r.metadata), file.WithReadProps(settings)))
	rows := reader.RowGroup(number)
	if g.left = rows.NumRows(); g.left <= 0 {
		return g
	}
	rowBytes := 1.0
	for _, w := range r.wanted {
		field, valueBytes := r.fields[w.At], 8.0
		if field.shape != scalar {
			valueBytes = levelBytes / 2
		}
		field.eachLeaf(func(n *node) {
			chunk, described := must(rows.MetaData().ColumnChunk(n.first)), r.metadata.Schema.Column(n.first)
			rowBytes += max(float64(chunk.TotalUncompressedSize())+valueBytes*float64(chunk.NumValues()), 0) / float64(g.left)
			g.memory.Reserve(bufferBytes, readingWork)
			p := &pages{PageReader: must(rows.GetColumnPageReader(n.first)), column: described}
			values := file.NewColumnReader(described, p, g, reader.BufferPool()) //nolint:staticcheck // no other way shows the pages
			g.leaves[n.first] = &leaf{scalarType: n.scalar, pages: p, present: described.MaxDefinitionLevel(), cutNanos: &r.cutNanos,
				reader: values}
		})
	}
	g.pieceRows = min(max(int(pieceBytes/rowBytes), 1), sizes.GroupRows)
	return g
}

// Allocate implements memory.Allocator.
func (g *group) Allocate(size int) []byte {
	g.memory.Reserve(max(size, 0), readingWork)
	return memory.DefaultAllocator.Allocate(size)
}

// Reallocate implements memory.Allocator.
func (g *group) Reallocate(size int, old []byte) []byte {
	data := g.Allocate(size)
	copy(data, old)
	g.memory.Reserve(-len(old), readingWork)
	return data
}

// Free implements memory.Allocator. It does nothing, since a finalizer may call it after the group has been released.
func (g *group) Free([]byte) {}
