package csv

import (
	standard "encoding/csv"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"arcadedb/core/catalog"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/source"
)

const fuzzColumns = 3

func parseAll(d *dialect, text string, rule *catalog.Rule) *parser {
	settings := Defaults()
	names := []string{"a", "b", "c"}
	t := &Table{dialect: d, settings: settings, names: names, header: topRow{cells: names}}
	p, block := t.newParser(slices.Repeat([]format.Column{{Rule: rule}}, fuzzColumns)), padded([]byte(text))
	p.known = make([]evidence, fuzzColumns)
	p.parse(block, source.Lines(block))
	return p
}

var asText = &catalog.Rule{Converter: value.TypeString.Converter("")}

func (p *parser) rows() (rows [][fuzzColumns]string) {
	for row := range p.batch.Rows {
		rows = append(rows, [fuzzColumns]string{})
		for i, vector := range p.batch.Columns {
			rows[row][i] = vector.At(row).Text()
		}
	}
	return rows
}

// FuzzTokenizer checks that the framer cuts only where the parser ends a row, that both agree with encoding/csv on
// what that accepts, and that an inferred number is the one its text spells.
func FuzzTokenizer(f *testing.F) {
	for i, seed := range []string{"a,b,c\n1,2.5,\"x\"\n", "\"a\nb\",\"\"\"\",\r\n5\" pipe, \"q\n\" ,z\r\"open\n", "a:::\"x\n\"::\"\n\"\n",
		"12345678,-123456789012345,0.000000001\n123456789012345678,-0,1234567.12345678\n", "1,-0.5,007\n2,1e5,\n,,\n3,4,5,6\n", "\"a\" \"b\n\",c"} {
		for mode := range uint8(4) {
			f.Add(seed, mode, uint(7*i+9))
		}
	}
	f.Fuzz(func(t *testing.T, text string, mode uint8, cut uint) {
		if !utf8.ValidString(text) {
			return
		}
		d := newDialect([]string{",", "::"}[mode&1], '"', mode&2 != 0)
		whole := parseAll(d, text, asText)
		checkCut(t, whole, text, int(cut%uint(len(text)+1)))
		checkNumbers(t, whole, parseAll(d, text, nil))
		if mode&3 == 0 && !strings.Contains(text, "\r") {
			checkAgainstStandard(t, whole, text)
		}
	})
}

func checkCut(t *testing.T, whole *parser, text string, length int) {
	n := (&framer{dialect: whole.dialect}).whole(padded([]byte(text))[:length])
	head, tail := parseAll(whole.dialect, text[:n], asText), parseAll(whole.dialect, text[n:], asText)
	if head.leftOpen || !slices.Equal(append(head.rows(), tail.rows()...), whole.rows()) {
		t.Fatalf("cut at %d: %q and %q, but %q in one piece", n, head.rows(), tail.rows(), whole.rows())
	}
	if lines := source.Lines(padded([]byte(text))); whole.fatal == nil && int(whole.lines) != lines {
		t.Fatalf("counted %d lines of %d", whole.lines, lines)
	}
}

func checkNumbers(t *testing.T, texts, inferred *parser) {
	if !slices.Equal(texts.batch.Lines, inferred.batch.Lines) {
		t.Fatalf("rows at %v as text, and at %v with inferred types", texts.batch.Lines, inferred.batch.Lines)
	}
	for row, cells := range texts.rows() {
		for i, cell := range cells {
			v := inferred.batch.Columns[i].At(row)
			same := strings.EqualFold(v.String(), cell) || v.IsNull() && cell == ""
			if v.Kind() == value.Float {
				x, err := strconv.ParseFloat(cell, 64)
				same = err == nil && value.OfFloat(x).Word() == v.Word()
			}
			if !same {
				t.Fatalf("%q became %s", cell, v.Quoted())
			}
		}
	}
}

func checkAgainstStandard(t *testing.T, whole *parser, text string) {
	reader := standard.NewReader(strings.NewReader(text))
	reader.FieldsPerRecord = fuzzColumns
	records, err := reader.ReadAll()
	if err != nil {
		return
	}
	var want [][fuzzColumns]string
	for _, record := range records {
		want = append(want, [fuzzColumns]string(record))
	}
	blank := func(row [fuzzColumns]string) bool { return row == [fuzzColumns]string{} }
	if got := slices.DeleteFunc(whole.rows(), blank); !slices.Equal(got, slices.DeleteFunc(want, blank)) {
		t.Fatalf("got %q, and encoding/csv %q", got, records)
	}
}
