package importer

import (
	stdcsv "encoding/csv"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"arcadedb/core"
	"arcadedb/importer/format/csv"
)

func TestCellsAgreeWithTheStandardLibrary(t *testing.T) {
	db, err := core.Create(t.TempDir(), core.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	random, parts := rand.New(rand.NewPCG(1, 2)), []string{"a", "é", " ", ",", ";", `"`, "\n", `\`, "12"}
	var text strings.Builder
	var want [][]string
	var lines []int64
	writer := stdcsv.NewWriter(&text)
	for line := int64(1); len(want) < 50_000; {
		row := make([]string, 2+random.IntN(4))
		for i := range row {
			for range random.IntN(5) {
				row[i] += parts[random.IntN(len(parts))]
			}
		}
		want, lines = append(want, row), append(lines, line)
		line += 1 + int64(strings.Count(strings.Join(row, ""), "\n"))
	}
	path, spare := filepath.Join(t.TempDir(), "random.csv"), db.Budget().Spare()
	if writer.WriteAll(want) != nil || os.WriteFile(path, []byte(text.String()), 0o600) != nil {
		t.Fatal("the file cannot be written")
	}
	feed := ReadCSV(t.Context(), db, path, csv.Request{Delimiter: ",", Whole: true, Columns: []csv.Wanted{{Index: -1}}})
	for batch, ok := feed.Next(t.Context()); ok; batch, ok = feed.Next(t.Context()) {
		for i, line := range batch.Lines {
			var got []string
			for _, cell := range batch.Whole.At(i).List() {
				got = append(got, cell.Text())
			}
			if last := batch.Columns[0].At(i).Text(); !slices.Equal(got, want[0]) || line != lines[0] || last != got[len(got)-1] {
				t.Fatalf("line %d has %q ending in %q; want line %d with %q", line, got, last, lines[0], want[0])
			}
			want, lines = want[1:], lines[1:]
		}
	}
	if feed.Close(); len(want) > 0 || db.Budget().Spare() != spare {
		t.Fatalf("%d rows are missing, and %d bytes are still reserved", len(want), spare-db.Budget().Spare())
	}
}
