package query

import (
	"context"
	"errors"
	"testing"
	"time"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/library"
)

func TestLibraryFunctionsStayWithinTheMemoryLimit(t *testing.T) {
	f := newFixture(t, core.Options{MemoryLimit: 64 << 20})
	for _, call := range []string{
		"coll.fill(1, 10000000000)", "coll.combinations(range(1, 100), 50)", "coll.flatten(coll.fill(coll.fill(1, 100000), 100000))",
		"text.split(text.repeat('a', 5000000), '')", "text.regexGroups(text.repeat('a', 5000000), '(a)')",
		"util.decompress(util.compress(text.repeat('a', 30000000)))",
	} {
		f.refuses(fault.MemoryLimit, "RETURN size("+call+") AS n")
	}
}

func TestSleepHeedsItsContext(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := newFixture(t, core.Options{}).try(ctx, "cypher", "RETURN util.sleep(9223372036854775807) AS r"); !errors.Is(err, fault.Timeout) {
		t.Errorf("got %v", err)
	}
}

// Each function gets every pair of awkward values, as its first argument and as the others, and may fail only by design.
func TestLibraryFunctionsTakeAnyArguments(t *testing.T) {
	f := newFixture(t, core.Options{})
	samples := f.rows("cypher", `CREATE (a:A {k: 1})-[r:R]->(b) RETURN [null, 0, -1, 2, 9223372036854775807, -9223372036854775807, 1.5, 0.0 / 0.0,
		true, '', 'é,', '%', [], [null], [1, 'a', [2]], ['k'], [{k: 1}], {}, {k: {k: 1}}, a, r, [r], path.create(a, [r])] AS all`)[0].Get("all").List()
	must(t, f.DB().Read(func(view *core.View) {
		env := &functions.Env{Context: t.Context(), View: view, Clock: &functions.Clock{}, Spare: func() int64 { return 1 << 20 }, Warn: func(string, ...any) {}}
		for _, fn := range library.Builtin().Functions {
			if fn.Description == "" {
				t.Errorf("%s has no description", fn.Name)
			}
			for i := 0; fn.Name != "util.sleep" && i < len(samples)*len(samples); i++ {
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
