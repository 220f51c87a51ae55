package parquet

import (
	"encoding/binary"
	"errors"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"
)

// pages checks the pages of a column before the library decodes them. It makes room for whatever counts they claim,
// and Go cannot recover from an allocation that fails.
type pages struct {
	file.PageReader
	column         *schema.Column
	usesDictionary bool
}

var errCounts = errors.New("a page claims more values than it can have")

// Next implements file.PageReader.
func (p *pages) Next() bool {
	if !p.PageReader.Next() {
		return false
	}
	page := p.Page()
	if dictionary, is := page.(*file.DictionaryPage); is && int(dictionary.NumValues()) > len(dictionary.Data()) {
		panic(errCounts)
	}
	encoding := pq.Encoding(page.Encoding())
	p.usesDictionary = encoding == pq.Encodings.RLEDict || encoding == pq.Encodings.PlainDict
	switch encoding {
	case pq.Encodings.DeltaBinaryPacked, pq.Encodings.DeltaLengthByteArray:
		skipDeltas(p.values(page), page.NumValues())
	case pq.Encodings.DeltaByteArray: // the lengths of the prefixes, and then those of the rest
		skipDeltas(skipDeltas(p.values(page), page.NumValues()), page.NumValues())
	}
	return true
}

// values returns a data page without its levels.
func (p *pages) values(page file.Page) []byte {
	data := page.Data()
	if second, is := page.(*file.DataPageV2); is {
		return data[second.RepetitionLevelByteLen()+second.DefinitionLevelByteLen():]
	}
	for _, most := range []int16{p.column.MaxRepetitionLevel(), p.column.MaxDefinitionLevel()} {
		if most > 0 {
			data = data[4+int(binary.LittleEndian.Uint32(data)):]
		}
	}
	return data
}

// skipDeltas checks the header of a run of delta-packed integers, and returns what follows the run.
func skipDeltas(data []byte, most int32) []byte {
	const longestBlock, longestRun = 1 << 20, 1 << 26 // writers use a few hundred, and some thousands
	skip := func(n uint64) { data = data[min(n, uint64(len(data))):] }
	number := func() uint64 {
		n, length := binary.Uvarint(data)
		data = data[length:]
		return n
	}
	if len(data) == 0 { // a page of nulls
		return nil
	}
	block, parts, total, _ := number(), number(), number(), number()
	if block > longestBlock || parts == 0 || parts > block || total > uint64(min(max(most, 0), longestRun)) {
		panic(errCounts)
	}
	for done := uint64(1); done < total; {
		number()
		widths := data[:parts:len(data)]
		skip(parts)
		for i := 0; i < len(widths) && done < total; i, done = i+1, done+block/parts {
			skip(uint64(widths[i]) * (block / parts) / 8)
		}
	}
	return data
}
