package query

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

func (f *fixture) expect(text, want string) {
	f.t.Helper()
	if got := value.OfList(f.rows("cypher", text)).Quoted(); got != want {
		f.t.Fatalf("%s gave %s, want %s", text, got, want)
	}
}

func times(factor int64) *functions.Function {
	return functions.Unary("my.times", func(v value.Value) value.Value { return value.OfInt(factor * functions.IntOf(v)) })
}

func TestARegisteredFunctionReplacesTheLastWhileOthersPlan(t *testing.T) {
	f := newFixture(t, core.Options{})
	must(t, f.engine.RegisterFunction(times(0)))
	ctx, stop := context.WithCancel(t.Context())
	var planners sync.WaitGroup
	defer planners.Wait()
	defer stop()
	planners.Go(func() {
		for session := f.engine.NewSession(); ctx.Err() == nil; {
			if _, err := session.Prepare("cypher", "RETURN my.times(3) AS x"); err != nil {
				t.Error(err)
			}
		}
	})
	for factor := range int64(200) {
		must(t, f.engine.RegisterFunction(times(factor)))
		f.expect("RETURN my.times(3) AS x", fmt.Sprintf("[{x: %d}]", 3*factor))
	}
	if err := f.engine.RegisterFunction(&functions.Function{Name: "Size"}); !errors.Is(err, fault.Argument) {
		t.Fatalf("replacing size() gave %v", err)
	}
}

// endless yields its argument for ever, and counts the streams that are open.
type endless struct {
	row  value.Value
	open *int
}

func (e endless) Next(context.Context) (value.Value, bool) { return e.row, true }

func (e endless) Close() { *e.open-- }

func TestAProcedureGetsItsTypesAndIsAlwaysClosed(t *testing.T) {
	f, open := newFixture(t, core.Options{}), 0
	must(t, f.engine.RegisterProcedure(&functions.Procedure{
		Name: "my.repeat", Params: []functions.Field{{Name: "x", Type: functions.Float}}, Outputs: []functions.Field{{Name: "x"}},
		Run: func(_ *functions.Call, args []value.Value) functions.Rows {
			open++
			return endless{value.OfMap([]value.Entry{{Key: "x", Value: args[0]}}), &open}
		},
	}))
	f.expect("CALL my.repeat(1) YIELD x RETURN x / 2 AS x LIMIT 2", "[{x: 0.5}, {x: 0.5}]")
	f.expect("UNWIND [1, 3] AS i CALL (i) { CALL my.repeat(i) YIELD x RETURN x LIMIT 1 } RETURN x / 2 AS x", "[{x: 0.5}, {x: 1.5}]")
	for text, want := range map[string]string{
		"UNWIND [1, 'a'] AS i WITH i SKIP 1 CALL my.repeat(i) YIELD x RETURN x": "must be of type FLOAT",
		"CALL my.repeat(0) YIELD x RETURN 1 / toInteger(x)":                     "zero",
	} {
		if _, err := f.try(t.Context(), "cypher", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", text, err)
		}
	}
	if open != 0 {
		t.Fatalf("%d streams are open", open)
	}
}

func TestAProcedureCommitsBatchesOnlyOutsideATransaction(t *testing.T) {
	f := newFixture(t, core.Options{})
	must(t, f.engine.RegisterProcedure(&functions.Procedure{Name: "my.load", Writes: true, Run: func(call *functions.Call, _ []value.Value) functions.Rows {
		session := call.Statements("my.load")
		defer session.Close()
		for range 2 {
			session.Begin()
			session.Rows(call.Context, call.Warn, "CREATE (:N)", nil).Close()
			fault.Check(session.Commit())
		}
		session.Rows(call.Context, call.Warn, "CREATE (:N)", nil).Close()
		panic(fault.New(fault.Import, "a bad row"))
	}}))
	for range 2 {
		if _, err := f.try(t.Context(), "cypher", "CALL my.load()"); !errors.Is(err, fault.Import) {
			t.Fatal(err)
		}
		f.expect("MATCH (n:N) RETURN count(*) AS n", "[{n: 2}]")
		f.Begin()
	}
}
