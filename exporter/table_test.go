package exporter_test

import (
	"fmt"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/array"
	arrowmemory "github.com/apache/arrow-go/v18/arrow/memory"

	"arcadedb/core/column"
	"arcadedb/core/memory"
	"arcadedb/core/value"
	"arcadedb/exporter"
)

func TestReadersOutliveTheTableAndFreeItsBuffers(t *testing.T) {
	const pages, pageRows = 100, 1000
	allocator := arrowmemory.NewCheckedAllocator(arrowmemory.DefaultAllocator)
	defer allocator.AssertSize(t, 0)
	table := exporter.NewTable(memory.NewBudget(1<<30), exporter.TableOptions{BatchRows: 7001, Allocator: allocator})
	for page := range pages {
		numbers, texts := &column.Vector{}, &column.Vector{}
		for row := page * pageRows; row < (page+1)*pageRows; row++ {
			if texts.Append(value.OfString(fmt.Sprint("the row ", row))); row == pages*pageRows-1 {
				numbers.Append(value.OfFloat(float64(row))) // which thaws the parts before it
			} else {
				numbers.Append(value.OfInt(row))
			}
		}
		table.Add(&column.Batch{Rows: pageRows, Names: []value.Name{value.NameOf("n"), value.NameOf("text")},
			Columns: []*column.Vector{numbers, texts}}, nil, nil)
	}
	columns := table.Finish()
	read, unread := exporter.Arrow(columns, allocator), exporter.Arrow(columns, allocator)
	table.Close()
	unread.Release()
	defer read.Release()
	seen := 0
	for read.Next() {
		numbers, texts := read.RecordBatch().Column(0).(*array.Float64), read.RecordBatch().Column(1).(*array.String)
		for row := range numbers.Len() {
			if numbers.Value(row) != float64(seen) || texts.Value(row) != fmt.Sprint("the row ", seen) {
				t.Fatalf("row %d has %v and %q", seen, numbers.Value(row), texts.Value(row))
			}
			seen++
		}
	}
	if seen != pages*pageRows || read.Err() != nil {
		t.Fatalf("%d rows were read: %v", seen, read.Err())
	}
}
