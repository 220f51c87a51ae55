// Package vector finds nearest neighbours: distance kernels, and HNSW graphs that are held in chunks.
//
// Invariants:
//  1. A Graph never changes. Adding to one makes another.
//  2. A graph gives candidates. The reader checks that the row still has the vector, and measures it exactly.
//  3. A graph has one node at most for a position and a vector. Nodes are never removed: a graph is built anew when
//     many are stale.
package vector

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/value"
)

// Similarity is how an index compares vectors, by its name in ArcadeDB's schema.
type Similarity string

// The similarities.
const (
	Cosine     Similarity = "COSINE"
	Euclidean  Similarity = "EUCLIDEAN"
	DotProduct Similarity = "DOT_PRODUCT"
)

// MaxDimensions keeps the product of two vectors' codes within 32 bits.
const MaxDimensions = 1 << 16

// Settings describe an index. Only Dimensions must be given; Complete fills in the rest.
type Settings struct {
	Dimensions int        `json:"dimensions"`
	Similarity Similarity `json:"similarity"`
	// Quantization is NONE, or one of INT8, BINARY and PRODUCT, which all mean a byte for each dimension.
	Quantization string `json:"quantization"`
	// MaxConnections is the most links that a node has in the lowest layer: twice the M of the HNSW paper.
	MaxConnections int `json:"maxConnections"`
	// BeamWidth and EfSearch are how many candidates are kept while a node is linked, and while a query runs.
	BeamWidth int `json:"beamWidth"`
	EfSearch  int `json:"efSearch"`
	// IDProperty is the property by which a search may name a record in place of a vector.
	IDProperty string `json:"idPropertyName"`
	// Hints holds ArcadeDB's settings that change nothing here.
	Hints map[string]string `json:"hints,omitempty"`
}

// Complete returns the settings with their defaults, or raises an error for one that is out of range.
func (s Settings) Complete() *Settings {
	s.Similarity = Similarity(oneOf("similarity", string(s.Similarity), string(Cosine), string(Euclidean), string(DotProduct)))
	s.Quantization = oneOf("quantization", s.Quantization, "NONE", "INT8", "BINARY", "PRODUCT")
	s.Dimensions = within("dimensions", s.Dimensions, MaxDimensions)
	s.MaxConnections = within("maxConnections", cmp.Or(s.MaxConnections, 32), 1024)
	s.BeamWidth = within("beamWidth", cmp.Or(s.BeamWidth, 100), 10_000)
	s.EfSearch = within("efSearch", cmp.Or(s.EfSearch, 100), math.MaxInt32)
	s.IDProperty = cmp.Or(s.IDProperty, "id")
	return &s
}

func oneOf(setting, given string, choices ...string) string {
	choice := cmp.Or(strings.ToUpper(given), choices[0])
	if !slices.Contains(choices, choice) {
		fault.Raise(fault.Schema, "a vector index's %s is one of %s, but not %q%s", setting, strings.Join(choices, ", "), given, fault.Suggest(choice, choices))
	}
	return choice
}

func within(setting string, n, most int) int {
	if n < 1 || n > most {
		fault.Raise(fault.Schema, "a vector index's %s must be from 1 to %d, but is %d", setting, most, n)
	}
	return n
}

// Read returns a value as a vector of the index, or else what it is instead.
func (s *Settings) Read(v value.Value) (floats []float32, flaw string) {
	floats, ok := v.Floats()
	switch {
	case !ok && v.Kind() == value.List:
		return nil, "a list with an item that is not a number"
	case !ok:
		return nil, "a value of type " + v.Kind().String()
	case len(floats) != s.Dimensions:
		return nil, fmt.Sprintf("a vector of %d dimensions", len(floats))
	case !(Dot(floats, floats) <= math.MaxFloat32/4): // so that no distance overflows
		return nil, "a vector with NaN, infinity or a number too large to square"
	}
	return floats, ""
}

// Ranks reports whether a vector has a distance from others. One of no length has no cosine.
func (s *Settings) Ranks(v []float32) bool { return s.Similarity != Cosine || Dot(v, v) > 0 }

// Ranked returns a value as a vector that searches can find, or nil.
func (s *Settings) Ranked(v value.Value) []float32 {
	if v.IsNull() {
		return nil
	} else if floats, flaw := s.Read(v); flaw == "" && s.Ranks(floats) {
		return floats
	}
	return nil
}

// DistanceFrom returns the measure that ArcadeDB reports: 1 - cosine, the squared distance, or -(1 + product) / 2.
func (s *Settings) DistanceFrom(query []float32) func(v []float32) float32 {
	switch s.Similarity {
	case Euclidean:
		return func(v []float32) float32 { return SquaredDistance(query, v) }
	case DotProduct:
		return func(v []float32) float32 { return -(1 + Dot(query, v)) / 2 }
	}
	square := float64(Dot(query, query))
	return func(v []float32) float32 {
		if squares := square * float64(Dot(v, v)); squares > 0 {
			return max(0, 1-float32(float64(Dot(query, v))/math.Sqrt(squares)))
		}
		return float32(math.NaN())
	}
}
