package column

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"arcadedb/core/fault"
	"arcadedb/core/value"
)

// generators has a source of values for each encoding, and for each width of packing.
func generators(random *rand.Rand) (all []func(row int) value.Value) {
	for width := range 65 {
		all = append(all,
			func(int) value.Value { return value.OfInt(int64(random.Uint64()>>(64-width)) - 5) },
			func(int) value.Value { return value.OfFloat(float64(random.IntN(4*width+1)) / 3) })
	}
	odd := []value.Value{value.OfFloat(math.NaN()), value.OfInt(math.MinInt64), value.OfString("é"), value.OfText(value.Bytes, "\x00"),
		value.OfZoned(1, -3600), value.OfList([]value.Value{value.Nil, value.OfMap([]value.Entry{{Key: "k", Value: value.OfBool(true)}})})}
	return append(all,
		func(row int) value.Value { return value.OfLink(value.NewRID(3, int64(row))) },
		func(int) value.Value { return value.OfString("abc"[:random.IntN(4)]) },
		func(int) value.Value { return value.OfString(value.OfInt(random.Int()).String()) },
		func(int) value.Value { return value.Nil },
		func(int) value.Value { return odd[random.IntN(len(odd))] })
}

func same(a, b value.Value) bool { return a.Kind() == b.Kind() && value.Equal(a, b) }

func TestChunksGiveBackWhatWasEncoded(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var encoder Encoder
	for number, generate := range generators(random) {
		for _, rows := range []int{1, 7, 1100} {
			var vector Vector
			want, gaps := make([]value.Value, rows), random.IntN(2) == 0
			for row := range want {
				if want[row] = generate(row); gaps && random.IntN(4) == 0 {
					want[row] = []value.Value{{}, value.Nil}[random.IntN(2)]
				}
				vector.Append(want[row])
			}
			data, stats := encoder.Encode(&vector)
			chunk, from := ParseChunk(data), random.IntN(rows)
			var ids []int64
			for _, row := range random.Perm(rows) {
				ids = append(ids, int64(row)+100)
			}
			var ranged, picked Vector
			chunk.AppendRange(&ranged, from, rows-from)
			chunk.AppendRows(&picked, ids, 100)
			for row, v := range want {
				if !same(chunk.At(row), v) || row >= from && !same(ranged.At(row-from), v) || !same(picked.At(row), want[ids[row]-100]) {
					t.Fatalf("generator %d, row %d of %d: got %v, want %v", number, row, rows, chunk.At(row), v)
				}
				if stats.Kind.IsWord() && !v.IsNull() && !v.IsNaN() &&
					(value.Order(v, value.OfWord(stats.Kind, stats.Min)) < 0 || value.Order(v, value.OfWord(stats.Kind, stats.Max)) > 0) {
					t.Fatalf("generator %d: %v is outside the chunk's bounds", number, v)
				}
			}
		}
	}
}

func TestConstantsAndSequencesTakeNoSpace(t *testing.T) {
	words := make([]int64, 1<<16)
	for step := range int64(2) {
		if FillSequence(words, 1<<50, step); len(EncodeInts(words)) > 24 {
			t.Errorf("with step %d they take %d bytes", step, len(EncodeInts(words)))
		}
	}
}

func TestSearchAndRadixAgreeWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	var radix Radix
	for width := 1; width <= 64; width++ {
		words, want := make([]int64, 300), make([]int32, 300)
		for i := range words {
			words[i], want[i] = int64(random.Uint64()>>(64-width)), int32(i)
		}
		if slices.SortStableFunc(want, func(a, b int32) int { return cmp.Compare(words[a], words[b]) }); !slices.Equal(radix.Order(words), want) {
			t.Fatalf("words of %d bits are not in stable order", width)
		}
		keys := slices.Compact(slices.Sorted(slices.Values(words)))
		packed := ParseChunk(EncodeInts(keys)).Items
		for _, word := range append(words, words[0]-1, words[1]+1, math.MinInt64, math.MaxInt64) {
			if at, _ := slices.BinarySearch(keys, word); packed.Search(word) != at {
				t.Fatalf("%d is found at %d, want %d", word, packed.Search(word), at)
			}
		}
	}
}

// Chunks are read through unchecked pointers, so one that parses must not lead outside its bytes.
// Run with -race, which checks those pointers.
func FuzzChunk(f *testing.F) {
	var encoder Encoder
	for _, generate := range generators(rand.New(rand.NewPCG(3, 3))) {
		var vector Vector
		for row := range 40 {
			vector.Append(generate(row))
		}
		data, _ := encoder.Encode(&vector)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var out Vector
		var chunk *Chunk
		if fault.Try(func() { chunk = ParseChunk(data); chunk.AppendRange(&out, 0, min(chunk.Rows, 5000)) }) != nil {
			return
		}
		for row := range out.Len() {
			if err := fault.Try(func() { _ = chunk.At(row) }); err == nil && out.At(row).IsNull() != chunk.At(row).IsNull() {
				t.Fatalf("row %d reads differently alone and in a range", row)
			}
		}
	})
}
