package exec

import (
	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// impliedIndex stands in for one that the user did not create, once a scan has been asked for enough keys.
type impliedIndex struct {
	core.KeyIndex
	view *core.View // that it is open on
	hint int
	// scans counts those in one execution, and ever those in all, since the last that it failed.
	scans, ever int
	epoch       uint64
}

// count notes one more key that the scan is asked for.
func (ix *impliedIndex) count(epoch uint64) {
	if ix.epoch != epoch {
		ix.epoch, ix.scans = epoch, 0
	}
	ix.scans, ix.ever = ix.scans+1, ix.ever+1
}

// findInsteadOfIndex hashes a key that has an index too, once a statement has sought so many that this is cheaper than
// searching its sorted runs.
func (o *scan) findInsteadOfIndex() bool {
	const worthwhile, share = 2 * sizes.Batch, 8
	ix := &o.implied
	if ix.count(o.f.epoch); ix.scans < worthwhile || int64(ix.scans) < o.records/share {
		return false
	}
	return o.f.Tx.DB().CanHash(o.records) && len(o.access.equal) == 1 && !o.access.ranged && !o.access.isWidened(o.access.equal[0]) &&
		!o.node.Hints[o.access.equal[0]].AnyOf && o.findByHash(o.access.equal[0], o.hints[o.access.equal[0]].at(o.row))
}

func (o *scan) findWithoutIndex() bool {
	// A few scans cost about what hashing does. One in each statement is not slow, so those must be many more.
	const worthwhile, worthwhileApart, fewRecords = 4, 128, 32
	ix, keys := &o.implied, make([]int, 0, 4)
	for i := range o.node.Hints {
		if hint := &o.node.Hints[i]; !o.access.isWidened(i) && (hint.Accepts == functions.Same || hint.AnyOf && o.listsFew(i)) {
			keys = append(keys, i)
		}
	}
	ix.count(o.f.epoch)
	if len(keys) == 0 || o.records < fewRecords {
		return false
	}
	hint := keys[ix.hint%len(keys)]
	// A map that is there already is used at once by a write or a join, unless it has failed this scan before.
	wanted := ix.scans >= worthwhile || o.rows-o.row >= worthwhile && ix.hint == 0 ||
		ix.ever >= worthwhileApart && (o.t == nil || o.t.Kind != catalog.Edge) ||
		ix.hint == 0 && (o.f.statement.Writes || ix.scans > 1) && o.f.Tx.DB().HasHashed(o.buckets, o.names[hint])
	if !wanted {
		return false
	} else if !o.node.Hints[hint].AnyOf {
		return o.findByHash(hint, o.hints[hint].at(o.row))
	}
	for _, item := range o.hints[hint].at(o.row).List() {
		if !o.findByHash(hint, item) {
			return false
		}
	}
	o.sortListed()
	return true
}

func (o *scan) listsFew(hint int) bool {
	list := o.hints[hint].at(o.row)
	return list.Kind() == value.List && len(list.List()) <= o.mostCandidates()
}

// findByHash lists the candidates for a hint's key. Where that fails, it is a while before the scan tries again.
func (o *scan) findByHash(hint int, key value.Value) bool {
	ix := &o.implied
	v, ok := o.probe(key, hint)
	if !ok || v.IsNull() {
		return ok
	}
	if ix.view != o.view {
		ix.Open(o.f.ctx, o.f.Tx.DB(), o.view, o.t, o.buckets, o.names[hint])
		ix.view = o.view
	}
	if o.listed, ok = ix.Candidates(o.listed, v, o.mostCandidates()); !ok { // another property may tell records apart better
		ix.view, ix.hint, ix.scans, ix.ever, o.listed = nil, ix.hint+1, 0, 0, o.listed[:0]
	}
	return ok
}
