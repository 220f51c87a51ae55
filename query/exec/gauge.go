package exec

import "arcadedb/core/progress"

// gauge measures a statement by the scan that drives it: the first large one that no other is running beside.
// A batch counts once the scan is asked for the next, since the work that it leads to is done by then.
type gauge struct {
	stage *progress.Stage // shared with the scans that are assigned its pieces
	owns  bool
	total int64
	given int64
}

func (g *gauge) begin(f *frame, total int64) {
	const fewRows = 128
	if last := f.stage.Load(); total >= fewRows && !last.Running() {
		*g = gauge{stage: progress.Begin(f.ctx, "querying", "rows", total), owns: true, total: total}
		f.stage.Store(g.stage)
	}
}

// skipAllBut takes from the total what is in none of the pieces.
func (g *gauge) skipAllBut(pieces []work) {
	skipped := g.total
	for _, piece := range pieces {
		skipped -= piece.size()
	}
	g.stage.Shorten(skipped)
}

func (g *gauge) settle() {
	g.stage.Advance(g.given)
	g.given = 0
}

func (g *gauge) leave() {
	if g.owns {
		g.stage.End()
	}
	*g = gauge{}
}
