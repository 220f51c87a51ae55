package parquet_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/memory"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/parquet"
	"arcadedb/importer/pipeline"
	"arcadedb/importer/source"
)

// contents is a sink that keeps everything.
type contents struct {
	columns           map[string][]value.Value
	rejects, warnings []string
}

func (c *contents) Prepare(*format.Batch) {}

func (c *contents) Store(b *format.Batch) {
	for i, name := range b.Names {
		for row := range b.Rows {
			c.columns[name.String()] = append(c.columns[name.String()], b.Columns[i].At(row))
		}
	}
	for _, reject := range b.Rejects {
		c.rejects = append(c.rejects, fmt.Sprint(b.FirstLine+int64(reject.Line), " ", reject.Column))
	}
}

func read(t *testing.T, path string, limit int64, adjust func(*format.Column)) (*contents, error) {
	c, budget := &contents{columns: map[string][]value.Value{}}, memory.NewBudget(limit)
	spare := budget.Spare()
	job := &format.Job{Context: t.Context(), Threads: 3, Memory: &pipeline.Memory{Budget: budget}, NewSink: func() format.Sink { return c }}
	err := fault.Try(func() {
		table := parquet.Open(source.File{Path: path})
		columns := make([]format.Column, len(table.Header()))
		for i, name := range table.Header() {
			if columns[i].Name = value.NameOf(name); adjust != nil {
				adjust(&columns[i])
			}
		}
		table.Read(job, columns)
	})
	if job.Memory.Release(); budget.Spare() != spare {
		t.Errorf("%d bytes were not given back", spare-budget.Spare())
	}
	c.warnings = job.Warnings
	return c, err
}

func sample(t *testing.T, name string, adjust func(*format.Column)) *contents {
	c, err := read(t, filepath.Join("testdata", name+".parquet"), 1<<30, adjust)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func (c *contents) expect(t *testing.T, name, want string) {
	t.Helper()
	if got := fmt.Sprint(c.columns[name][0].Kind(), " ", value.OfList(c.columns[name])); got != want {
		t.Errorf("%s is %s, not %s", name, got, want)
	}
}

func TestEveryUsualType(t *testing.T) {
	c := sample(t, "types", nil)
	for name, want := range map[string]string{
		"bool": "boolean [true, null, false]", "int8": "integer [-128, null, 127]", "uint32": "integer [4294967295, null, 0]",
		"uint64": "integer [1, null, 18446744073709551615]", "float": "float [4.1, null, -0.5]", "double": "float [0.1, null, 1e+300]",
		"text": "string [東京, null, ]", "binary": "binary [00ff, null, 61]", "uuid": "string [00000000-0000-0000-0000-0000000000ff, null, null]",
		"decimal": "decimal [-1.50, null, 12345678901234567890.01]", "date": "date [0001-01-01, null, 2031-05-06]",
		"time": "string [07:08:09.00001, null, 00:00:00]", "naive": "datetime [1969-12-31T23:59:59.5, null, null]",
		"zoned": "datetime [1969-12-31T23:59:59.5Z, null, null]", "nothing": "null [null, null, null]",
		"nanos": "datetime [1969-12-31T23:59:59.999999, null, 1970-01-01T00:00:00.000001]",
		"lists": "list [[[1, null], [], null], null, []]", "map": "map [{1: a, 2: null}, null, {}]",
		"points": "list [[{x: 1, tags: [a, b]}, null, {x: null, tags: []}], null, [{x: 2, tags: null}]]",
	} {
		c.expect(t, name, want)
	}
	if len(c.warnings) != 1 || !strings.Contains(c.warnings[0], "nanoseconds") {
		t.Errorf("the warnings are %q", c.warnings)
	}
	sample(t, "spark", nil).expect(t, "naive", "datetime [1969-12-31T23:59:59.5, null, null]")
}

func TestRowsStayInOrderAcrossPagesAndGroups(t *testing.T) {
	c := sample(t, "many", nil)
	for n := range 3000 {
		text := fmt.Sprint("t", n%500)
		if n%7 == 0 {
			text = "null"
		}
		want := fmt.Sprint(n, text, value.OfList(slices.Repeat([]value.Value{value.OfInt(n)}, n%4)))
		if got := fmt.Sprint(c.columns["n"][n].Word(), c.columns["text"][n].String(), c.columns["list"][n]); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
}

func TestFlawedRowsAreRejected(t *testing.T) {
	c := sample(t, "flawed", func(c *format.Column) {
		if c.Name.String() == "n" {
			c.Rule = &catalog.Rule{Property: &catalog.Property{Type: value.TypeByte}, Converter: value.TypeByte.Converter("")}
		}
	})
	if c.expect(t, "n", "integer [1]"); !slices.Equal(c.rejects, []string{"2 day", "3 n", "4 text"}) {
		t.Errorf("the rejects are %q", c.rejects)
	}
}

func TestColumnsOfOneKeyGetOneType(t *testing.T) {
	keys := map[string]int{"int8": 1, "text": 1, "uint32": 2}
	c := sample(t, "types", func(c *format.Column) { c.Key, c.Omit = keys[c.Name.String()], keys[c.Name.String()] == 0 })
	c.expect(t, "int8", "string [-128, null, 127]")
	if c.expect(t, "uint32", "integer [4294967295, null, 0]"); len(c.columns) != len(keys) {
		t.Errorf("%d columns were read", len(c.columns))
	}
}

func TestPagesCountAgainstTheBudget(t *testing.T) {
	if _, err := read(t, "testdata/types.parquet", 100<<10, nil); err == nil || fault.From(err).Kind != fault.MemoryLimit {
		t.Fatalf("got %v", err)
	}
}

func TestDamageIsAnErrorAndNeverACrash(t *testing.T) {
	random, path := rand.New(rand.NewPCG(1, 2)), filepath.Join(t.TempDir(), "damaged.parquet")
	for _, name := range []string{"types", "many"} {
		whole, err := os.ReadFile(filepath.Join("testdata", name+".parquet"))
		for round := 0; round < 200 && err == nil; round++ {
			data, cut := slices.Clone(whole), round%20 == 0
			for range 1 + round%3 {
				data[random.IntN(len(data))] = byte(random.Uint32())
			}
			if cut {
				data = data[:random.IntN(len(data))]
			}
			err = os.WriteFile(path, data, 0o600)
			if _, failure := read(t, path, 256<<20, nil); failure == nil && cut || failure != nil && fault.From(failure).Kind == fault.Internal {
				t.Fatalf("round %d of %s: %v", round, name, failure)
			}
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestAHugeCountAnywhereAllocatesLittle(t *testing.T) {
	path := filepath.Join(t.TempDir(), "damaged.parquet")
	for _, name := range []string{"deltas", "snappy"} {
		sample(t, name, nil).expect(t, "text", "string [abc, null, abd, b]")
		whole, err := os.ReadFile(filepath.Join("testdata", name+".parquet"))
		for at := 0; at < len(whole) && err == nil; at++ {
			data := slices.Clone(whole)
			copy(data[at:], "\x80\x80\x80\x80\x02")
			err = os.WriteFile(path, data, 0o600)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, failure := read(t, path, 64<<20, nil)
			if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 64<<20 {
				t.Fatalf("byte %d of %s cost %d bytes: %v", at, name, after.TotalAlloc-before.TotalAlloc, failure)
			}
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}
