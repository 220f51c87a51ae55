//go:build !tiny

package sizes

const (
	// GroupShift sets the positions in a row group: 64 Ki rows make chunks of about 128 KiB, which Badger's value
	// log writes at full speed. It is part of the disk format.
	GroupShift = 16
	// Batch is the rows that operators pass at a time. A few vectors of this length stay in the L1 and L2 caches.
	Batch = 2048
	// PageEntries is the entries in one page of an index run.
	PageEntries = 1 << 16
	// SortEntries is the index entries sorted at a time; their arrays stay in the L3 cache.
	SortEntries = 1 << 19
	// BulkRows is the size from which appended rows go straight to chunks. Fewer are cheaper through the log.
	BulkRows = 1 << 13
	// TailBytes is the memory that committed rows take before a checkpoint folds them into chunks.
	TailBytes = 16 << 20
	// DeltaBytes is the memory that a transaction's own rows take before they are written out as chunks.
	DeltaBytes = 32 << 20
	// CachedWriteBytes is how much of what one transaction writes stays in the cache, so that a large load neither
	// pushes out what is being read nor grows to the whole budget.
	CachedWriteBytes = 512 << 20
	// LeastOperatorBytes is the memory that a sort or grouping has, whatever the budget.
	LeastOperatorBytes = 2 << 20
	// MostOperatorBytes is where one spills whatever the budget, which keeps its row numbers within 31 bits.
	MostOperatorBytes = 16 << 30
	// FreeOperatorBytes is what an operator may hold without telling the budget.
	FreeOperatorBytes = 64 << 10
	// GraphPageBytes bounds a page of a vector index's nodes. It is part of the disk format.
	GraphPageBytes = 512 << 10
	// LinkedNodes is the size from which such nodes are linked. Fewer are scanned as quickly.
	LinkedNodes = 1 << 10
	// SegmentBytes bounds the decoded size of a segment, for rows too wide to fill a group.
	SegmentBytes = 16 << 20
)
