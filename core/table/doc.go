// Package table stores the rows of one bucket, by position.
//
// A table, as one reader sees it, is a stack of layers (Rows). A layer is a Tail, which holds recent rows in memory,
// or a Frozen, which holds rows in column chunks. A layer shadows the positions beneath it that it changed or deleted.
//
//	a transaction's own writes   Tail
//	what it has spilled          Frozen
//	recent commits               Tail
//	the checkpoint under way     Tail
//	the last checkpoint          Frozen
//
// Three operations move rows down: Seal turns a Tail into a Frozen, Stack joins two Frozens, and Compact merges a
// Frozen's small pieces. Checkpoints, spills and bulk loads are all made of them.
//
// Invariants:
//  1. A position is never reused, and a row never moves to another.
//  2. A Frozen never changes, so readers share it without locks. A Tail only gains versions with later stamps.
//  3. Within a Frozen, a position is live in one segment at most.
//  4. Seal, Stack and Compact change no reader's answers.
package table
