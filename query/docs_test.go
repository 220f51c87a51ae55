package query

import (
	"os"
	"regexp"
	"testing"

	"arcadedb/core"
)

// The last line of each example is a comment with its one row.
func TestTheExamplesOfScriptsRun(t *testing.T) {
	page, err := os.ReadFile("../docs/sql-scripts.md")
	must(t, err)
	f, examples := newFixture(t, core.Options{}), regexp.MustCompile("(?s)```sql\n(.*?)\n-- gives (.*?)\n```").FindAllStringSubmatch(string(page), -1)
	if len(examples) == 0 {
		t.Fatal("the page has no examples")
	}
	for _, example := range examples {
		if rows := f.rows("sqlscript", example[1]); len(rows) != 1 || rows[0].Quoted() != example[2] {
			t.Errorf("%s\ngot %v, want %s", example[1], rows, example[2])
		}
	}
}
