package query

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

const referenceHead = `# SQL functions and methods

<!-- Generated from query/functions/sql_reference.txt by: go test ./query -run FunctionReference -rewrite -->

Names ignore case. A method is called on a value, as in ` + "`name.trim()`" + `, and most are null for null. [Cypher](cypher.md)
can call the functions whose names it lacks. Each example follows ` + "`SELECT`" + `, and runs on this data:

`

// TestFunctionReference runs the examples of the reference, which must describe every registered name, and no other.
func TestFunctionReference(t *testing.T) {
	const page = "../docs/sql-functions.md"
	source, err := os.ReadFile("functions/sql_reference.txt")
	must(t, err)
	undescribed := map[string]bool{}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(functions.SQL.Functions)), slices.Collect(maps.Keys(functions.SQL.Aggregates))) {
		undescribed[name] = true
	}
	for name := range functions.SQL.Methods {
		undescribed["."+name] = true
	}
	f, inTable := newFixture(t, core.Options{}), false
	var data, body strings.Builder
	for line := range strings.SplitSeq(strings.TrimSpace(string(source)), "\n") {
		switch mark, rest, _ := strings.Cut(line, " "); mark {
		case "--":
		case "+":
			f.rows("sql", rest)
			data.WriteString(rest + ";\n")
		case "##":
			body.WriteString("\n" + line + "\n")
			inTable = false
		case ">":
			body.WriteString("\n" + rest + "\n")
		default:
			entry := strings.Split(line, " | ")
			name, _, _ := strings.Cut(strings.ToLower(line), "(")
			if len(entry) != 3 || !undescribed[name] || !strings.Contains(strings.ToLower(entry[2]), strings.TrimPrefix(name, ".")+"(") {
				t.Fatalf("not the one description of a registered name, with an example that calls it: %s", line)
			} else if !inTable {
				body.WriteString("\n| Form | Gives | Example | Result |\n|---|---|---|---|\n")
			}
			delete(undescribed, name)
			fmt.Fprintf(&body, "| `%s` | %s | `%s` | `%s` |\n", entry[0], entry[1], entry[2], f.exampleResult(entry[2]))
			inTable = true
		}
	}
	if len(undescribed) > 0 {
		t.Errorf("functions/sql_reference.txt lacks %v", slices.Sorted(maps.Keys(undescribed)))
	}
	text := referenceHead + "```sql\n" + data.String() + "```\n" + body.String()
	if *rewrite {
		must(t, os.WriteFile(page, []byte(text), 0o644))
	} else if written, err := os.ReadFile(page); err != nil || string(written) != text {
		t.Errorf("%s is stale, or an example has a new result: run this test with -rewrite, and read the difference", page)
	}
}

func (f *fixture) exampleResult(example string) string {
	rows := f.rows("sql", "SELECT "+example)
	if len(rows) != 1 || len(rows[0].Map()) != 1 {
		f.t.Fatalf("%s must give one value, and gives %s", example, show(rows, nil))
	}
	return literal(rows[0].Map()[0].Value)
}

// Each of SQL's functions gets every pair of awkward values, as its first argument and as the others, and may fail only by design.
func TestSQLFunctionsTakeAnyArguments(t *testing.T) {
	f := newFixture(t, core.Options{})
	samples := f.rows("cypher", `CREATE (a:A {k: 1})-[r:R {k: -1}]->(b) RETURN [null, 0, -1, 2, 9223372036854775807, -9223372036854775807, 1.5, 0.0 / 0.0,
		true, '', 'é,', '%', 'k', 'day', '%5.2f%<tY', [], [null], [1, 'a', [2]], [{k: 1}], {}, {k: {k: 1}}, a, b, r, [r], cypherRID(99999999999999),
		date('2024-02-29'), datetime('2024-02-29T10:00+02:00'), localtime('10:00'), duration('P1M1DT1S'), decode('/w', 'base64')] AS all`)[0].Get("all").List()
	samples = append(samples, f.rows("sql", "SELECT '1e30'.asDecimal() AS d")[0].Get("d"))
	all := []*functions.Function{functions.Subscript, functions.Slice, functions.PropertyType}
	for _, registry := range []functions.Registry{functions.SQL.Functions, functions.SQL.Methods, functions.SQL.Operators} {
		all = slices.AppendSeq(all, maps.Values(registry))
	}
	must(t, f.DB().Read(func(view *core.View) {
		env := &functions.Env{Context: t.Context(), View: view, Clock: &functions.Clock{}, Spare: func() int64 { return 1 << 20 }, Warn: quietEnv.Warn}
		for _, fn := range all {
			for i := range len(samples) * len(samples) {
				for count := fn.Least; count <= max(fn.Least+1, fn.Most) && (fn.Most < 0 || count <= fn.Most); count++ {
					args := make([]value.Value, count)
					for at := range args {
						args[at] = samples[[]int{i / len(samples), i % len(samples)}[min(at, 1)]]
					}
					if err := fault.Try(func() { fn.Call(env, args) }); errors.Is(err, fault.Internal) {
						t.Fatalf("%s%s: %v", fn.Name, literal(value.OfList(args)), err)
					}
				}
			}
		}
	}))
}
