// Package core is the storage engine: a database of typed records and edges, with transactions.
//
// Four types make up its API:
//
//   - A [DB] is an open folder. It is safe for concurrent use.
//   - A [Tx] is a transaction, for one goroutine at a time. It sees the database as of Begin, and its own writes.
//   - A [View] is what a transaction saw at one moment. It never changes, so any number of goroutines may read it.
//   - An [Appender] adds batches of records, much faster than Insert does.
//
// Methods that return no error raise one instead (see package fault). Call them inside [Tx.Run], [DB.Update] or
// [DB.Read], which catch it and undo what the function wrote:
//
//	err := db.Update(ctx, func(tx *core.Tx) {
//		person := tx.CreateType("Person", catalog.Vertex)
//		tx.Insert(person, value.Row{{Name: value.NameOf("name"), Value: value.OfString("Ida")}})
//	})
//
// Invariants:
//  1. A commit is wholly visible or wholly absent, after a crash too, and is on disk before it becomes visible.
//  2. Both ends of a visible edge are visible vertices, and the edge is found from either.
//  3. A RID is final from the moment Insert returns it, and is never another committed record's.
//  4. Locks are taken in the order checkpointing, committing, mu.
package core
