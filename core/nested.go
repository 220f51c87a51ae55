package core

import (
	"arcadedb/core/fault"
)

// This file has what a statement needs to run others inside itself, as a procedure does.

// Savepoint is a state that a running statement can go back to. While one is open, CommitBatch does nothing.
type Savepoint struct {
	tx       *Tx
	view     *View
	changes  int
	counters Counters
	batches  bool
}

// Savepoint opens one. They must be ended in the opposite order, before their statement ends.
func (tx *Tx) Savepoint() *Savepoint {
	s := &Savepoint{tx: tx, view: tx.View(), changes: len(tx.changes), counters: tx.counters, batches: tx.batches}
	tx.batches = false
	return s
}

// Release ends the savepoint and keeps what was written since. After a failure it may come late, or twice.
func (s *Savepoint) Release() { s.tx.batches = s.tx.batches || s.batches }

// Commit is Release and then CommitBatch. If that fails, it is Rollback.
func (s *Savepoint) Commit() error {
	s.Release()
	err := fault.Try(func() { s.tx.CommitBatch() })
	if err != nil {
		s.Rollback()
		if len(s.tx.changes) == 0 && len(s.tx.live.own) == 0 { // another attempt must see the commit that it lost to
			_ = fault.Try(func() { s.tx.CommitBatch() }) // the first error is the one to tell
		}
	}
	return err
}

// Rollback ends the savepoint and undoes what was written since.
func (s *Savepoint) Rollback() {
	s.Release()
	s.tx.restore(s.view)
	s.tx.changes, s.tx.counters, s.tx.suspects = s.tx.changes[:s.changes], s.counters, s.tx.suspects[:0]
}

// Precedes reports whether a view of the transaction shows later writes, and so must not be read after a Rollback.
func (s *Savepoint) Precedes(v *View) bool { return v.stamp > s.view.stamp }

// Pin keeps the views taken since the last CommitBatch readable after the next, until it is released.
type Pin struct{ keeper *Tx }

// Pin returns a pin. It does not replace Retain.
func (tx *Tx) Pin() Pin {
	if tx.keeper == nil {
		tx.keeper = tx.db.beginAt(tx.live.root)
	}
	tx.keeper.Retain()
	return Pin{tx.keeper}
}

// Release ends the pin, if it has not ended. Any goroutine may call it.
func (p *Pin) Release() {
	if p.keeper != nil {
		p.keeper.Release()
		p.keeper = nil
	}
}

// endBatch lets go of the chunks and the memory of a committed batch, or leaves that to the last of its pins.
func (tx *Tx) endBatch() {
	pin := tx.Pin()
	pin.keeper.writer, pin.keeper.charged = tx.writer, tx.charged
	tx.writer, tx.charged = nil, 0
	tx.dropKeeper()
	pin.Release()
}

func (tx *Tx) dropKeeper() {
	if tx.keeper != nil {
		tx.keeper.Release()
		tx.keeper = nil
	}
}

// Reader returns a transaction that sees a view of another, and refuses to write for the given reason. It shares no
// state with that one, so any goroutine may use it while the view is valid. It must end in Rollback.
func (db *DB) Reader(view *View, refusal string) *Tx {
	tx := db.beginAt(view.root)
	tx.live.catalog, tx.live.own, tx.live.stamp, tx.view, tx.refusal = view.catalog, view.own, view.stamp, view, refusal
	return tx
}
