package source

import (
	"os"
	"sync/atomic"

	"arcadedb/core/progress"
)

// gauge counts a file's stored bytes towards its import's progress. A new reading starts the count again.
type gauge struct {
	stage *progress.Stage
	size  int64 // or progress.Unknown
	read  atomic.Int64
}

func (s *Scope) newGauge(size int64) *gauge {
	if s.stage == nil {
		s.stage = progress.Begin(s.ctx, "importing", "B", 0)
	}
	s.stage.Extend(size)
	return &gauge{stage: s.stage, size: size}
}

func sizeOf(path string) int64 {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return info.Size()
	}
	return progress.Unknown
}

// gauged is stored bytes whose reading moves a gauge.
type gauged struct {
	stored
	*gauge
}

func (g *gauge) restart(bytes stored) stored {
	if g == nil {
		return bytes
	}
	g.stage.Advance(-g.read.Swap(0))
	return gauged{bytes, g}
}

func (g gauged) ReadAt(p []byte, at int64) (int, error) {
	n, err := g.stored.ReadAt(p, at)
	counted := int64(n)
	if read := g.read.Add(counted); g.size != progress.Unknown && read > g.size { // some parts are read twice
		excess := min(read-g.size, counted)
		g.read.Add(-excess)
		counted -= excess
	}
	g.stage.Advance(counted)
	return n, err
}
