package core

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/store"
	"arcadedb/core/table"
	"arcadedb/core/value"
)

// Tx is a transaction with snapshot isolation. It holds its own writes apart until Commit, and has no size limit:
// past a threshold it writes them out as chunks that nothing else refers to yet.
type Tx struct {
	db        *DB
	live      View  // sees every write so far
	view      *View // the last one taken, while nothing has been written since
	stamp     uint64
	ctx       context.Context // of the statement that is running
	changes   []schemaChange
	leases    []lease
	suspects  []suspectKey
	loading   []*Appender
	batches   bool
	committed *View  // as the last CommitBatch left it
	keeper    *Tx    // holds the batch's snapshot for its pins
	refusal   string // why a Reader does not write
	ended     bool
	syncLater bool
	clock     time.Time
	// counters is what has been written, and committedCounters what had been at the last CommitBatch.
	counters, committedCounters Counters
	// incomplete lists the records that lacked what a constraint requires, in the middle of the statement.
	incomplete []value.RID
	// Blame, if not nil, adds to the error about such a record where it came from. It lasts until they are checked.
	Blame func(*fault.Error) *fault.Error

	firing, vetoes int // of triggers

	deltaBytes int
	charged    int64
	writer     *store.Writer
	garbage    bool // it has dropped a type, or written chunks that it has not committed
	cursor     *table.Cursor
	rids       []int64

	holders    atomic.Int32
	prev, next *Tx
}

// schemaChange is kept so that it can be applied again, to the schema that other transactions have left.
type schemaChange func(*catalog.Catalog) *catalog.Catalog

// Begin starts a transaction, which must end in Commit or Rollback.
func (db *DB) Begin() *Tx { return db.beginAt(nil) }

// beginAt starts from a root that another transaction holds, or for nil from the last commit.
func (db *DB) beginAt(at *root) *Tx {
	tx := &Tx{db: db, stamp: 1, ctx: context.Background()}
	tx.holders.Store(1)
	db.mu.Lock()
	defer db.mu.Unlock()
	if at == nil {
		at = db.visible
	}
	tx.live = View{root: at, catalog: at.catalog, stamp: table.Latest}
	if tx.next = db.pinned; tx.next != nil {
		tx.next.prev = tx
	}
	db.pinned = tx
	return tx
}

// Clock returns the time of its first call, which spares Begin a look at the system's, and whether this is that.
func (tx *Tx) Clock() (began time.Time, first bool) {
	if first = tx.clock.IsZero(); first {
		tx.clock = time.Now()
	}
	return tx.clock, first
}

// DB returns the transaction's database.
func (tx *Tx) DB() *DB { return tx.db }

// Catalog returns the schema, with the transaction's own changes.
func (tx *Tx) Catalog() *catalog.Catalog { return tx.live.catalog }

// Live returns a view that follows the transaction's writes. Only the writing goroutine may use it.
func (tx *Tx) Live() *View { return &tx.live }

// View returns the database as the transaction sees it now. Later writes do not show in it.
func (tx *Tx) View() *View {
	if tx.view == nil {
		tx.view = &View{root: tx.live.root, catalog: tx.live.catalog, own: slices.Clone(tx.live.own), stamp: tx.stamp}
		tx.stamp++
	}
	return tx.view
}

// Retain keeps the transaction's views readable after it ends, until a matching Release.
func (tx *Tx) Retain() { tx.holders.Add(1) }

// Release undoes one Retain. Any goroutine may call it.
func (tx *Tx) Release() {
	if tx.holders.Add(-1) > 0 {
		return
	}
	if tx.writer != nil {
		tx.writer.Close()
	}
	if tx.garbage { // the disk should not stay full until the next checkpoint happens to come
		defer tx.db.checkpointSoon(false)
	}
	tx.db.budget.Release(tx.charged)
	tx.db.mu.Lock()
	defer tx.db.mu.Unlock()
	if tx.prev != nil {
		tx.prev.next = tx.next
	} else {
		tx.db.pinned = tx.next
	}
	if tx.next != nil {
		tx.next.prev = tx.prev
	}
	tx.prev, tx.next = nil, nil
}

// Rollback discards the transaction's writes. After Commit, or a second time, it does nothing.
func (tx *Tx) Rollback() {
	if tx.ended {
		return
	}
	tx.ended = true
	tx.dropKeeper()
	for i := range tx.leases {
		tx.db.ids.giveBack(&tx.leases[i])
	}
	tx.Release()
}

func (tx *Tx) checkActive() {
	tx.db.checkOpen()
	if tx.ended {
		fault.Raise(fault.Transaction, "the transaction has already ended")
	}
}

// CheckWritable raises an error if the transaction may not write.
func (tx *Tx) CheckWritable() { tx.checkWritable() }

func (tx *Tx) checkWritable() {
	if tx.db.readOnly {
		fault.Raise(fault.Transaction, "the database was opened read-only")
	} else if tx.refusal != "" {
		fault.Raise(fault.Transaction, "%s", tx.refusal)
	}
}

// Run runs fn as one statement: if it raises an error, all that it wrote is undone and the transaction goes on.
// Unique keys are checked at its end, so a statement may swap them. Calls may nest.
func (tx *Tx) Run(ctx context.Context, fn func()) (err error) {
	before, changes, appenders, outer := tx.View(), len(tx.changes), len(tx.loading), tx.ctx
	committed, counters := tx.committed, tx.counters
	defer func() {
		for _, appender := range tx.loading[appenders:] {
			appender.abandon()
		}
		tx.ctx, tx.loading, tx.suspects, tx.incomplete, tx.Blame = outer, tx.loading[:appenders], tx.suspects[:0], nil, nil
		if tx.committed != committed {
			before, changes, counters = tx.committed, 0, tx.committedCounters
		}
		if err != nil && !tx.ended && tx.refusal == "" {
			tx.restore(before)
			tx.changes, tx.counters = tx.changes[:changes], counters
		}
	}()
	defer fault.Catch(&err)
	tx.checkActive()
	tx.checkSuspects() // those of an outer statement, which must not be lost if this one fails
	tx.ctx = ctx
	fn()
	tx.checkSuspects()
	return nil
}

// restore goes back to a view. A spill since then left the old deltas whole, so they only need cutting.
func (tx *Tx) restore(before *View) {
	tx.live.catalog, tx.live.own, tx.view, tx.deltaBytes = before.catalog, slices.Clone(before.own), before, 0
	for _, own := range before.own {
		if own.delta != nil {
			own.delta.Truncate(own.versions)
			tx.deltaBytes += own.delta.Bytes()
		}
	}
}

// edit returns the transaction's writes to a bucket, for the caller to add to.
func (tx *Tx) edit(bucket int32) *ownTable {
	tx.checkWritable()
	tx.view = nil
	if own := tx.live.ownTable(bucket); own != nil {
		return own
	}
	tx.live.own = append(tx.live.own, ownTable{bucket: bucket})
	return &tx.live.own[len(tx.live.own)-1]
}

// takePositions returns the RID of the first of n new rows.
func (tx *Tx) takePositions(bucket int32, n int) value.RID {
	at := slices.IndexFunc(tx.leases, func(l lease) bool { return l.bucket == bucket })
	if at < 0 {
		at, tx.leases = len(tx.leases), append(tx.leases, lease{bucket: bucket})
	}
	return value.NewRID(bucket, tx.db.ids.take(&tx.leases[at], int64(n)))
}

// put writes a version of a row. was is its type until now, and 0 for a new row; a nil row deletes it.
func (tx *Tx) put(rid value.RID, row value.Row, was catalog.TypeID) {
	own := tx.edit(rid.Bucket())
	if own.delta == nil {
		own.delta = &table.Tail{}
	}
	tx.deltaBytes += own.delta.Put(rid.Position(), row, was == 0, tx.stamp)
	own.versions++
	own.shadows = own.shadows || was != 0
	if is := catalog.TypeID(row.Get(value.TypeColumn).Word()); is != was {
		if was != 0 {
			own.counts = own.counts.add(was, -1)
		}
		if is != 0 {
			own.counts = own.counts.add(is, 1)
		}
	}
	const step = 256 << 10 // the budget is shared between threads, so it is not told of every row
	if int64(tx.deltaBytes) > tx.charged+step {
		tx.db.budget.Charge(int64(tx.deltaBytes) - tx.charged)
		tx.charged = int64(tx.deltaBytes)
	}
	if int64(tx.deltaBytes) > min(sizes.DeltaBytes, tx.db.budget.Limit()/16) {
		tx.spill()
	}
}

func (tx *Tx) freezer(bucket int32) *table.Freezer {
	if tx.writer == nil {
		tx.checkWritable()
		tx.writer, tx.garbage = tx.db.chunks.NewWriter(), true
	}
	return tx.db.freezer(tx.ctx, tx.writer, tx.live.catalog, bucket)
}

// spill turns the transaction's rows in memory into chunks.
func (tx *Tx) spill() {
	tx.view = nil
	for i := range tx.live.own {
		if own := &tx.live.own[i]; own.delta != nil {
			z := tx.freezer(own.bucket)
			own.spilled = z.Compact(table.Stack(own.spilled, z.Seal(own.delta)), false)
			own.delta, own.versions = nil, 0
		}
	}
	tx.db.budget.Release(tx.charged)
	tx.deltaBytes, tx.charged = 0, 0
}

func (tx *Tx) scratchCursor() *table.Cursor {
	if tx.cursor == nil {
		tx.cursor = &table.Cursor{}
	}
	return tx.cursor
}
