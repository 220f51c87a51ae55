// Package sizes is the one home of the engine's tuning sizes and stated limits.
// The build tag "tiny" shrinks the sizes, for tests.
package sizes

// GroupRows is the positions in a row group.
const GroupRows = 1 << GroupShift

// Input past these limits is refused.
const (
	// MaxNesting bounds the depth of statements and values; Go cannot recover from a stack overflow.
	MaxNesting = 500
	// MaxStatementBytes bounds the text of one statement or script.
	MaxStatementBytes = 64 << 20
	// MaxValueBytes bounds one stored value.
	MaxValueBytes = 256 << 20
)
