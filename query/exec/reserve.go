package exec

import "arcadedb/core/sizes"

// reservation is an operator's share of the memory budget. It is given back when the execution stops.
type reservation struct {
	epoch uint64
	bytes int
}

// shortfall returns how much more a reservation needs to cover a size, with some to spare.
func (f *frame) shortfall(r *reservation, bytes int) int64 {
	if r.epoch != f.epoch {
		r.epoch, r.bytes = f.epoch, sizes.FreeOperatorBytes
	}
	if bytes <= r.bytes {
		return 0
	}
	return int64(bytes + bytes/8 - r.bytes)
}

func (f *frame) note(r *reservation, more int64) {
	f.reserved.Add(more)
	f.everReserved.Add(max(more, 0))
	r.bytes += int(more)
}

// cover makes a reservation at least the given size, or raises a MemoryLimit error.
func (f *frame) cover(r *reservation, bytes int, work string) {
	if more := f.shortfall(r, bytes); more > 0 {
		f.Tx.DB().Budget().Reserve(more, work)
		f.note(r, more)
	}
}

// tryCover is cover for an operator that can spill. It reports false once that should, which leaves room for the
// plan's other operators and for the cache. The first few megabytes are always given, so that the work goes on.
func (f *frame) tryCover(r *reservation, bytes int) bool {
	more := f.shortfall(r, bytes)
	if more == 0 {
		return true
	}
	switch budget := f.Tx.DB().Budget(); {
	case bytes <= sizes.LeastOperatorBytes:
		budget.Charge(more)
	case int64(bytes) > shareOf(budget.Limit()) || !budget.TryReserve(more):
		return false
	}
	f.note(r, more)
	return true
}

// shareOf returns how much of a budget one operator may take. The cache needs a smaller part of a large one.
func shareOf(limit int64) int64 {
	const small = 1 << 30
	return min(max(limit/6, (limit-small)/3), sizes.MostOperatorBytes)
}

// uncover gives a reservation back early.
func (f *frame) uncover(r *reservation) {
	if held := int64(r.bytes - sizes.FreeOperatorBytes); r.epoch == f.epoch && held > 0 {
		f.Tx.DB().Budget().Release(held)
		f.note(r, -held)
	}
}
