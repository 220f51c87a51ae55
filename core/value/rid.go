package value

import (
	"strconv"
	"strings"
)

// RID identifies a record for good: a bucket in the high bits, a position in the low 40. RIDs order as integers.
type RID int64

const (
	positionBits = 40
	// MaxBucket is the highest bucket number. Buckets start at 1, so no record has the RID 0.
	MaxBucket = 1<<23 - 1
	// MaxPosition is the highest position in a bucket.
	MaxPosition = 1<<positionBits - 1
	// NoRID is written #-1:-1 and is less than every record's RID.
	NoRID RID = -1
)

// NewRID joins a bucket and a position.
func NewRID(bucket int32, position int64) RID { return RID(int64(bucket)<<positionBits | position) }

// Bucket returns the number of the record's table.
func (r RID) Bucket() int32 { return int32(r >> positionBits) }

// Position returns the record's place in its table.
func (r RID) Position() int64 { return int64(r) & MaxPosition }

// Append appends the RID as #bucket:position.
func (r RID) Append(dst []byte) []byte {
	if r < 0 {
		return append(dst, "#-1:-1"...)
	}
	dst = strconv.AppendInt(append(dst, '#'), int64(r.Bucket()), 10)
	return strconv.AppendInt(append(dst, ':'), r.Position(), 10)
}

func (r RID) String() string { return string(r.Append(nil)) }

// ParseRID reads #bucket:position. A position of -1 stands just before the bucket's first record.
func ParseRID(text string) (RID, bool) {
	text, marked := strings.CutPrefix(text, "#")
	left, right, _ := strings.Cut(text, ":")
	bucket, badBucket := strconv.Atoi(left)
	position, badPosition := strconv.Atoi(right)
	if !marked || badBucket != nil || badPosition != nil ||
		bucket < -1 || bucket > MaxBucket || position < -1 || position > MaxPosition {
		return 0, false
	}
	return max(NewRID(int32(bucket), 0)+RID(position), NoRID), true
}

// AsRID returns the RID that a value names, for places that require one: only there does text become a RID.
func (v Value) AsRID() (RID, bool) {
	if v.kind == String {
		return ParseRID(v.Text())
	}
	return v.RID(), v.kind.IsRID()
}
