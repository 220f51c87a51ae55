package core

import (
	"context"
	"slices"
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/table"
	"arcadedb/core/value"
)

// suspectKey is a unique key that two rows had in the middle of a statement.
type suspectKey struct {
	index *catalog.Index
	key   index.Key
}

// watch checks a row that was just written: its constraints, and its unique keys but those that it had before.
func (tx *Tx) watch(t *catalog.Type, rid value.RID, row, old value.Row) {
	for _, demand := range t.Demands {
		tx.watchDemand(demand, rid, row.Get(demand.Column))
	}
	for _, ix := range t.AllIndexes {
		if !ix.Unique || len(ix.Properties) > 1 && ix.Exempts(row) {
			continue
		}
		if old != nil && sameValues(ix, row, old) {
			continue
		}
		var buffer [1]index.Key
		for _, key := range ix.Spec.AppendKeys(buffer[:0], row) {
			if tx.rids = tx.live.holders(tx.rids[:0], tx.scratchCursor(), ix, key); len(tx.rids) < 2 {
				continue
			}
			if old == nil { // no later write of the statement makes room for a new row
				fault.Check(tx.live.duplicateAmong(tx.rids, ix))
			}
			tx.suspects = append(tx.suspects, suspectKey{ix, key})
		}
	}
}

func sameValues(ix *catalog.Index, a, b value.Row) bool {
	for _, name := range ix.Spec.Columns {
		if !value.Equal(a.Get(name), b.Get(name)) {
			return false
		}
	}
	return true
}

func (tx *Tx) checkSuspects() {
	for _, suspect := range tx.suspects {
		fault.Check(tx.live.duplicateOf(tx.scratchCursor(), suspect.index, suspect.key))
	}
	tx.suspects = tx.suspects[:0]
	tx.checkIncomplete()
}

// holders appends the records that may have a key.
func (v *View) holders(dst []int64, cursor *table.Cursor, ix *catalog.Index, key index.Key) []int64 {
	keys := index.Exactly(key)
	return v.Candidates(dst, cursor, v.catalog.Type(ix.Owner), ix, &keys)
}

// duplicateOf returns an error if two records have a key of a unique index.
func (v *View) duplicateOf(cursor *table.Cursor, ix *catalog.Index, key index.Key) error {
	var buffer [2]int64
	return v.duplicateAmong(v.holders(buffer[:0], cursor, ix, key), ix)
}

func (v *View) duplicateAmong(rids []int64, ix *catalog.Index) (err error) {
	if len(rids) < 2 {
		return nil
	}
	seen := map[string]int64{}
	for i := 0; err == nil && i < len(rids); i++ {
		row := v.Row(value.RID(rids[i]))
		if ix.Exempts(row) {
			continue
		}
		ix.Spec.Keys(ix.Spec.Values(nil, row), func(_ index.Key, parts []value.Value) {
			if slices.ContainsFunc(parts, func(part value.Value) bool { return value.Equal(part, index.Beyond) }) {
				return
			}
			var exact []byte
			for column, part := range parts {
				exact = value.AppendKey(exact, ix.Spec.Folded(column, part))
			}
			if first, taken := seen[string(exact)]; taken && first != rids[i] {
				err = duplicate(ix, parts, first, rids[i])
			}
			seen[string(exact)] = rids[i]
		})
	}
	return err
}

func duplicate(ix *catalog.Index, key []value.Value, first, second int64) error {
	shown := make([]string, len(key))
	for i, v := range key {
		shown[i] = ix.Properties[i] + "=" + v.Quoted()
	}
	err := fault.New(fault.DuplicateKey, "duplicate key %s in the unique index %s: record %s has it already",
		strings.Join(shown, ", "), ix.Name, value.RID(first))
	err.RID = second
	return err
}

// checkRuns raises an error if a key in the runs is taken twice. alone says that they are one run that covers every
// record of the index, so that a key with one entry needs no look-up. Of several faults it reports the earliest row's.
func (v *View) checkRuns(ctx context.Context, ix *catalog.Index, runs []*index.Run, alone bool) {
	var cursor table.Cursor
	var earliest *fault.Error
	const enough = 10_000 // a file full of duplicates need not be searched to its end
	faults := 0
	for _, run := range runs {
		run.EachKey(func(key index.Key, entries int) {
			if alone && entries == 1 || faults > enough {
				return
			}
			fault.Check(ctx.Err())
			if err := v.duplicateOf(&cursor, ix, key); err != nil {
				if faults++; earliest == nil || fault.From(err).RID < earliest.RID {
					earliest = fault.From(err)
				}
			}
		})
	}
	if earliest != nil {
		panic(earliest)
	}
}
