//go:build tiny

package sizes

// With these, a few hundred rows cross every boundary in the engine.
const (
	GroupShift         = 7
	Batch              = 64
	PageEntries        = 8
	SortEntries        = 32
	BulkRows           = 16
	TailBytes          = 8 << 10
	DeltaBytes         = 8 << 10
	CachedWriteBytes   = 16 << 10
	LeastOperatorBytes = 4 << 10
	MostOperatorBytes  = 8 << 10
	FreeOperatorBytes  = 2 << 10
	GraphPageBytes     = 4 << 10
	LinkedNodes        = 32
	SegmentBytes       = 4 << 10
)
