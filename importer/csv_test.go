package importer_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	json "github.com/goccy/go-json"
	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer"
	"arcadedb/importer/source"
)

// manyRows of a dozen bytes fill several blocks.
const manyRows = source.BlockBytes / 4

func zipped(t *testing.T, text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(text))
	must(t, errors.Join(err, w.Close()))
	return packed.String()
}

func TestAColumnTakesTheNarrowestKindThatChangesNoValue(t *testing.T) {
	b := newBase(t)
	for cells, want := range map[string]string{
		`1|-20|0`:                           `1|-20|0`,
		`1|2.5|-0.25|.5`:                    `1.0|2.5|-0.25|0.5`,
		`007|120`:                           `"007"|"120"`,
		`12e4567|3e10`:                      `"12e4567"|"3e10"`,
		`3e10|1`:                            `"3e10"|"1"`,
		`3e2|1.5|1e-05|NaN|-inf`:            `300.0|1.5|0.00001|NaN|-Infinity`,
		`40000000000000000001|1`:            `"40000000000000000001"|"1"`,
		`9223372036854775807|1`:             `9223372036854775807|1`,
		`9007199254740993|0.5`:              `"9007199254740993"|"0.5"`,
		`0.1|37.17093115042939`:             `0.1|37.17093115042939`,
		`1.000000000000000056e-01`:          `0.1`,
		`0.12345678901234567890123`:         `"0.12345678901234567890123"`,
		`1.0e-400|1.5`:                      `"1.0e-400"|"1.5"`,
		`+4930123|12_03_4|0x1F|1.|-`:        `"+4930123"|"12_03_4"|"0x1F"|"1."|"-"`,
		`true|FALSE|`:                       `true|false|null`,
		`true|1`:                            `"true"|"1"`,
		`|""|x| y |" z "`:                   `null|""|"x"|"y"|" z "`,
		`""|"4"| 5 `:                        `null|4|5`,
		`""|`:                               `""|null`,
		`2031-05-06`:                        `"2031-05-06"`,
		`"D:\tmp\"|5" pipe|"a ""b"", c"`:    `"D:\\tmp\\"|"5\" pipe"|"a \"b\", c"`,
		"\"one\r\ntwo\"|\"\n\"|tab\there|é": `"one\r\ntwo"|"\n"|"tab\there"|"é"`,
	} {
		b.ok(b.documents("v,k\n" + strings.ReplaceAll(cells, "|", ",1\n") + ",1\n"))
		equal(t, b.records("D"), "v="+strings.ReplaceAll(want, "|", " k=1; v=")+" k=1")
		b.update(func(tx *core.Tx) {
			equal(t, len(tx.Catalog().Named("D").Rules), 0)
			tx.DropType(tx.Catalog().Named("D"))
		})
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "id,name,x\n1,é a,2.5\n2,b,\n"
	utf16, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	must(t, err)
	for name, file := range map[string][]string{
		"clean": {clean}, "gzip": {zipped(t, clean)}, "mark": {"\ufeff" + clean}, "utf-16": {utf16},
		"no last break":      {strings.TrimSpace(clean)},
		"crlf":               {strings.ReplaceAll(clean, "\n", "\r\n")},
		"cr":                 {strings.ReplaceAll(clean, "\n", "\r")},
		"semicolons":         {strings.ReplaceAll(clean, ",", ";")},
		"tabs":               {strings.ReplaceAll(clean, ",", "\t")},
		"bars":               {strings.ReplaceAll(clean, ",", "|")},
		"sep line":           {"sep=^\n" + strings.ReplaceAll(clean, ",", "^")},
		"two characters":     {strings.ReplaceAll(clean, ",", "::"), "delimiter", "::"},
		"blank rows":         {"\n,,\n" + strings.ReplaceAll(clean, "\n", "\n\n , ,\n")},
		"trailing separator": {strings.ReplaceAll(clean, "\n", ",\n")},
		"margin":             {",id,name,x\n,1,é a,2.5\n,2,b,\n"},
		"spaces":             {" id , name,x \n 1, \"é a\" , 2.5\n2 ,b, \n"},
		"all quoted":         {"\"id\",\"name\",\"x\"\n\"1\",\"é a\",\"2.5\"\n\"2\",\"b\",\"\"\n"},
		"short row":          {"id,name,x\n1,é a,2.5\n2,b\n"},
		"comments":           {"# made by hand\n// twice\n" + clean},
		"title":              {"Sales,,\n\n" + clean, "skipEntries", "2"},
		"header is skipped":  {clean, "documentsSkipEntries", "1"},
		"header given":       {"1;é a;2.5\n2;b;\n", "header", "id,name,x"},
		"header replaced":    {"a,b,c\n1,é a,2.5\n2,b,\n", "header", "id,name,x", "skipEntries", "1"},
		"decimal comma":      {"id;name;x\n1;é a;2,5\n2;b;\n", "decimalSeparator", ","},
		"comma for both":     {"id,name,x\n1,é a,\"2,5\"\n2,b,\n", "decimalSeparator", ","},
		"latin":              {strings.ReplaceAll(clean, "é", "\xe9"), "encoding", "windows-1252"},
		"some columns":       {"id,no,name,x\n1,0,é a,2.5\n2,\"\n\",b,\n", "propertiesInclude", "id, NAME,x"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBase(t)
			report := b.ok(b.documents(file[0], file[1:]...))
			equal(t, b.records("D"), `id=1 name="é a" x=2.5; id=2 name="b" x=null`)
			equal(t, len(report.Warnings), 0)
		})
	}
}

func TestFaultsNameTheirPlaceAndRemedy(t *testing.T) {
	b := newBase(t)
	many := "a,b\n" + repeat(manyRows, "{n},\"up\ndown\"\n")
	for _, c := range []struct {
		file     string
		settings []string
		message  []string
	}{
		{"a,b\n1,2\n3,4,5\n", nil, []string{"data.csv line 3", "3 cells"}},
		{many + "1,2,3\n" + many, nil, []string{fmt.Sprint("line ", 2*manyRows+2, ":")}},
		{many + "1,caf\xe9\n", []string{"onRowError", "skip"}, []string{fmt.Sprint("line ", 2*manyRows+2, ":"), "encoding"}},
		{"a,b\n1,\"x\n2,y\n", []string{"onRowError", "skip"}, []string{"line 2", `column "b"`, "never closed"}},
		{"a,b\r1,x\r2,\"y\"z\r", nil, []string{"line 3", "closing quote"}},
		{"Sales\na,b\n1,2\n", nil, []string{"line 1", "skipEntries = 1"}},
		{"#a,b\n1,2\n", nil, []string{"line 1", "comment"}},
		{"a,a\n1,2\n", nil, []string{"line 1", `named "a"`}},
		{"a\x00,\x00b\x00\n\x00", nil, []string{"line 1", "encoding"}},
		{"a\nabcdef\n", []string{"maxPropertySize", "5"}, []string{"line 2", "maxPropertySize"}},
		{"a,b\n", []string{"maxProperties", "1"}, []string{"maxProperties"}},
		{zipped(t, many)[:200], nil, []string{"cut short"}},
		{"PK\x03\x04", nil, []string{"zip"}},
		{"a\n", []string{"propertiesInclude", "A,b"}, []string{`no column "b"`}},
		{"a\n", []string{"delimeter", ";"}, []string{`did you mean "delimiter"`}},
		{"a\n", []string{"vectorType", "float"}, []string{"does not begin as word vectors do"}},
		{"a\n", []string{"parallel", "many"}, []string{"parallel must be a whole number"}},
		{"a\n", []string{"onRowError", "ignore"}, []string{`"abort" or "skip"`}},
		{"a\n", []string{"documentType", "X"}, []string{"IMPORT DATABASE"}},
	} {
		_, err := b.documents(c.file, c.settings...)
		mentions(t, err, c.message...)
		equal(t, b.records("D"), "")
	}
	for location, message := range map[string]string{t.TempDir(): "not a file", "file:///no/such.csv": "does not exist",
		"ftp://user:secret@example.invalid/a.csv": "ftp:// URLs are not supported; give a path, or a file, http, https or classpath URL"} {
		_, err := b.database(location)
		equal(t, strings.HasSuffix(fmt.Sprint(err), message), true)
	}
}

func TestDeclaredTypes(t *testing.T) {
	b := newBase(t)
	b.declare("D", catalog.Document, catalog.Property{Name: "bin", Type: value.TypeShort, Min: "0"},
		catalog.Property{Name: "f", Type: value.TypeFloat}, catalog.Property{Name: "due", Type: value.TypeDate},
		catalog.Property{Name: "at", Type: value.TypeDateTime}, catalog.Property{Name: "sum", Type: value.TypeDecimal},
		catalog.Property{Name: "s", Type: value.TypeString}, catalog.Property{Name: "l", Type: value.TypeList})
	b.ok(b.documents("BIN,f,due,at,sum,s,l\n007,4.1,06/05/2031,2031-05-06T07:08:09+02:00,1.50,12,\"[1,\"\"a\"\"]\"\n3.0,2,2031-05-07,,,,\n",
		"dateFormat", "dd/MM/yyyy"))
	const loaded = `bin=7 f=4.1 due=2031-05-06 at=2031-05-06T07:08:09+02:00 sum=1.50 s="12" l=[1, a]; ` +
		`bin=3 f=2.0 due=2031-05-07 at=null sum=null s=null l=null`
	equal(t, b.records("D"), loaded)

	good := repeat(manyRows, "1,2031-05-06\n")
	for row, message := range map[string]string{"32768,": `column "bin"`, "1.5,": "SHORT", "-1,": "below the minimum",
		"1,2031-02-30": `column "due"`, "1,03/04/2020": "dateFormat"} {
		_, err := b.documents("bin,due\n" + good + "\n" + row + "\n")
		mentions(t, err, fmt.Sprint("line ", manyRows+3), message)
		equal(t, errors.Is(err, fault.Validation), true)
	}
	report := b.ok(b.documents("bin,new\n32768,x\n-1,\n5,6,7\n2,8\n", "onRowError", "skip"))
	equal(t, b.records("D"), loaded+"; bin=2 new=8") // a rejected row has no say in a column's type
	equal(t, [2]int64{report.Errors, report.ParsedRecords()}, [2]int64{3, 5})
	mentions(t, report.Warnings, "line 2", "line 3", "line 4")
}

func TestALateChangeRetypesTheWholeColumn(t *testing.T) {
	file := "id,dose,size,late\n" + repeat(manyRows, "{n},2.50,1,\n") + "0,2.5b,1,\n" + repeat(manyRows, "{n},2.50,1,\n") + "0,1,0.5,7\n"
	var results []string
	for _, threads := range []string{"1", "4"} {
		b := newBase(t)
		report := b.ok(b.documents(file, "parallel", threads))
		equal(t, report.CreatedDocuments, 2*manyRows+2)
		equal(t, len(report.Warnings), 1)
		mentions(t, report.Warnings, fmt.Sprint("line ", manyRows+2), `"dose"`, "2.5b")
		results = append(results, b.records("D"))
	}
	same := repeat(manyRows, `id={n} dose="2.50" size=1.0 late=null; `)
	equal(t, results[0], same+`id=0 dose="2.5b" size=1.0 late=null; `+same+`id=0 dose="1" size=0.5 late=7`)
	equal(t, results[1], results[0])
}

func TestACellMayBeLongerThanABlock(t *testing.T) {
	b, long := newBase(t), strings.Repeat("0,\"up\"\n", source.BlockBytes/2)
	b.ok(b.documents("id,text\n1,\"" + strings.ReplaceAll(long, `"`, `""`) + "\"\n2,short\n"))
	must(t, b.Read(func(view *core.View) {
		first := value.NewRID(view.Catalog().Named("D").ID, 0)
		equal(t, view.Get(first, value.NameOf("text")).Text(), long)
		equal(t, show(view, first+1), `id=2 text="short"`)
	}))
}

func TestAQuoteLeftOpenOnTheLastLineIsAWarning(t *testing.T) {
	b := newBase(t)
	mentions(t, b.ok(b.documents("a,b\r\n1,\"x, y\r\n")).Warnings, "line 2", "cut short")
	equal(t, b.records("D"), `a=1 b="x, y"`)
}

func TestNumbersWithCommasStayTextWithAWarning(t *testing.T) {
	b := newBase(t)
	report := b.ok(b.documents("a;b;c\n2,5;1.234,5;1,234.5\n"))
	equal(t, b.records("D"), `a="2,5" b="1.234,5" c="1,234.5"`)
	equal(t, len(report.Warnings), 3)
	mentions(t, report.Warnings[0], "line 2", "decimalSeparator")
}

func TestAnEmptyFileIsValid(t *testing.T) {
	b := newBase(t)
	equal(t, b.ok(b.documents("")).ParsedRecords(), 0)
	equal(t, b.ok(b.documents("a,b\n")).ParsedRecords(), 1)
}

func TestMemoryIsReservedAndGivenBack(t *testing.T) {
	b := newBaseWith(t, core.Options{MemoryLimit: 24 << 20})
	spare := b.Budget().Spare()
	_, err := b.documents("a,b\n1,\"" + strings.Repeat("x\n", 10<<20))
	equal(t, errors.Is(err, fault.MemoryLimit), true)
	mentions(t, err, "quote left open")
	equal(t, b.Budget().Spare(), spare)
}

func TestCancellation(t *testing.T) {
	b, path := newBase(t), write(t, "a\n1\n")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := b.load(func(tx *core.Tx) *importer.Report { return importer.Documents(ctx, tx, path, "D", importer.Options{}) })
	equal(t, errors.Is(err, fault.Interrupted), true)
}

func TestSharedSamplesHaveTheirRows(t *testing.T) {
	folder := shared(t, "formats/csv")
	text, err := os.ReadFile(filepath.Join(folder, "expected.json"))
	must(t, err)
	var samples map[string]struct{ Records any }
	must(t, json.Unmarshal(text, &samples))
	for name, sample := range samples {
		if rows, single := sample.Records.(float64); single {
			b := newBase(t)
			equal(t, b.ok(b.database(filepath.Join(folder, name))).CreatedDocuments, int64(rows))
		}
	}
}
