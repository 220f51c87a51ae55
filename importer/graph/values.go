package graph

import (
	"encoding/base64"
	"math"

	"arcadedb/core/value"
)

// OfMillis returns milliseconds since 1970, which is how Java writes a time, as a datetime, and anything else as it is.
func OfMillis(v value.Value) value.Value {
	if n := v.Word(); v.Kind() == value.Int && n > math.MinInt64/1000 && n < math.MaxInt64/1000 {
		return value.OfWord(value.DateTime, n*1000)
	}
	return v
}

// OfBase64 returns text in Base64 as bytes, and anything else as it is.
func OfBase64(v value.Value) value.Value {
	if bytes, err := base64.StdEncoding.DecodeString(v.Text()); err == nil && v.Kind() == value.String {
		return value.OfText(value.Bytes, string(bytes))
	}
	return v
}
