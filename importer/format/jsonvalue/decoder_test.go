package jsonvalue

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"arcadedb/core/fault"
	"arcadedb/core/value"
)

func same(got value.Value, want any) bool {
	switch want := want.(type) {
	case []any:
		ok := got.Kind() == value.List && len(got.List()) == len(want)
		for i := 0; ok && i < len(want); i++ {
			ok = same(got.List()[i], want[i])
		}
		return ok
	case map[string]any:
		ok := got.Kind() == value.Map && len(got.Map()) == len(want)
		for name, v := range want {
			ok = ok && same(got.Get(name), v)
		}
		return ok
	case json.Number:
		if n, err := want.Int64(); err == nil {
			return got.Kind() == value.Int && got.Word() == n
		}
		f, _ := want.Float64()
		return got.Kind() == value.Decimal || math.Float64bits(got.Float()) == math.Float64bits(f)
	case string:
		return got.Kind() == value.String && got.Text() == want
	case bool:
		return got.Kind() == value.Bool && got.IsTrue() == want
	}
	return got.Kind() == value.Null
}

// FuzzParse compares with the standard library, which is more forgiving in some ways and knows no NaN.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-0.0,2.5e-3,0.1,9223372036854775807,null,true],"\u00e9":{"b":"\ud83d\ude00\\ !#é and more"}}`,
		`[01]`, `[1,]`, `{"a" 1}`, `"\`, `-`, `1.`, `[}`, "\"a\tb and more\"", `{"a":1,"a":2}`, `[[],{}] `} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		got, err := Parse(text)
		var want any
		reference := json.NewDecoder(bytes.NewReader(text))
		reference.UseNumber()
		switch valid := json.Valid(text) && reference.Decode(&want) == nil; {
		case err != nil && fault.From(err).Kind == fault.Internal:
			t.Fatal(err)
		case valid && err != nil:
			for _, reason := range []string{"twice", "surrogate", "UTF-8", "too large", "nested"} {
				if strings.Contains(err.Error(), reason) {
					return
				}
			}
			t.Fatal(err)
		case valid:
			if trimmed := bytes.TrimSpace(text); !same(got, want) || Length(append(bytes.Clone(trimmed), ' ')) != len(trimmed) {
				t.Fatalf("read %s", got.Quoted())
			}
		case err == nil && !bytes.Contains(text, []byte("NaN")) && !bytes.Contains(text, []byte("Infinity")):
			t.Fatalf("accepted as %s", got.Quoted())
		}
	})
}

// Records that share a layout, in whole or in part, must read as each does alone.
func TestRecordsReadAsTheyDoAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(usual string, others ...string) string {
		if random.IntN(8) > 0 {
			return usual
		}
		return others[random.IntN(len(others))]
	}
	var d Decoder
	var layout Layout
	for range 20_000 {
		text := pick("{", " {", "{ ", "[", "{,")
		for i := range random.IntN(5) {
			number := strconv.FormatUint(random.Uint64()>>random.IntN(64), 10)
			text += strings.Repeat(pick(",", " ,", ", ", "", ",,"), min(i, 1)) +
				`"` + pick("k", "kk", `\u006b`, `\"`) + strconv.Itoa(i) + pick(`":`, `" : `, `"`) +
				pick(number, "-"+number, number+".25", number+"e2", "0"+number, `"x"`, `{"k0":[1]}`, "")
		}
		text += pick("}", " }", ",}", "")
		want, wrong := Parse([]byte(text))
		var entries []value.Entry
		err := fault.Try(func() {
			followed := []byte(text + "1234567890123456789")
			d.Reset(followed[:len(text)])
			d.onward = followed
			d.Record(&layout, func(name string) { entries = append(entries, value.Entry{Key: name, Value: d.Value(value.Absent)}) })
			d.End()
		})
		var standard any
		reference := json.NewDecoder(strings.NewReader(text))
		reference.UseNumber()
		if got := value.OfMap(entries); (err != nil) != (wrong != nil || want.Kind() != value.Map) {
			t.Fatalf("%s gives %v, and alone %v", text, err, wrong)
		} else if err == nil && (reference.Decode(&standard) != nil || !same(got, standard)) {
			t.Fatalf("%s reads as %s", text, got.Quoted())
		}
	}
}
