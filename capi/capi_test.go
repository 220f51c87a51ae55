package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"testing"

	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
)

func encoded(v value.Value) []byte {
	var e encoder
	e.value(v)
	return e.data
}

func decoded(data []byte) (v value.Value, err error) {
	err = fault.Try(func() { v = (&decoder{Data: data}).value() })
	return v, err
}

// FuzzDecode holds that any bytes are either refused as the caller's mistake, or are a value that survives a round trip.
func FuzzDecode(f *testing.F) {
	decimal, _ := value.ParseDecimal("-1.50")
	samples := []value.Value{
		value.Nil, value.OfBool(true), value.OfInt(7), value.OfInt(math.MinInt64), value.OfInt(math.MaxInt64),
		value.OfFloat(math.NaN()), value.OfString("é\x00"), value.OfText(value.Bytes, "\xff"), decimal,
		value.OfWord(value.Date, -1), value.OfZoned(1<<50, -3600), value.OfLink(1 << 40),
	}
	for kind, numbers := range map[value.Kind][]int64{value.FineDateTime: {-1, 1}, value.FineZoned: {1 << 50, 1, 60},
		value.LocalTime: {1}, value.ZonedTime: {1, -60}, value.Duration: {1, -2, 3, 4}} {
		v, _ := value.OfParts(kind, value.Parts{Numbers: numbers})
		samples = append(samples, v)
	}
	for _, v := range append(samples, value.OfMap([]value.Entry{{Key: "all", Value: value.OfList(samples)}})) {
		data := encoded(v)
		f.Add(data)
		f.Add(data[:len(data)-1])
	}
	f.Add(bytes.Repeat([]byte("[\x01\x00\x00\x00"), 2*sizes.MaxNesting))
	f.Add([]byte("l\x00\x00\x00\x80"))
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := decoded(data)
		if errors.Is(err, fault.Argument) || errors.Is(err, fault.Validation) {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		again, err := decoded(encoded(v))
		if err != nil || !bytes.Equal(encoded(again), encoded(v)) {
			t.Fatalf("%s came back as %s, %v", v.Quoted(), again.Quoted(), err)
		}
	})
}

func request(parts ...value.Value) []byte {
	var e encoder
	e.tuple(len(parts))
	for _, part := range parts {
		e.value(part)
	}
	return e.data
}

func openSession(t *testing.T) (handle int32, s *session) {
	t.Helper()
	buffer := make([]byte, leastBuffer)
	opener := newSession(0, buffer)
	defer release(opener)
	zero := value.OfInt(0)
	if status := call(opener, request(value.OfString(t.TempDir()), value.OfString("create"), zero, zero), openDatabase); status < 0 {
		t.Fatalf("status %d", status)
	}
	reply := decoder{Data: buffer}
	reply.tuple(2)
	database := int32(reply.int())
	handle = newSession(database, buffer)
	t.Cleanup(func() {
		release(handle)
		release(database)
	})
	return handle, find[session](handle)
}

func TestMalformedRequestsAreArgumentErrors(t *testing.T) {
	handle, _ := openSession(t)
	operations := []operation{
		openDatabase, databaseExists, restoreDatabase, closeDatabase, execute, fetch, transact, appendRecords, importFile, exportFile,
		registerRoutine, takeCallback, answerCallback, runScript,
	}
	for i, op := range operations {
		for _, data := range [][]byte{nil, []byte("N"), request(), []byte("(\xff\xff\xff\x7f")} {
			status := call(handle, data, op)
			for status == statusPending {
				status = wait(handle, firstWait)
			}
			if status != -int32(fault.Argument) {
				t.Errorf("operation %d gave status %d for %q", i, status, data)
			}
		}
	}
}

// endsWhen is a context that is cancelled once a condition holds.
type endsWhen struct {
	context.Context
	condition func() bool
}

func (c endsWhen) Err() error {
	if c.condition() {
		return context.Canceled
	}
	return nil
}

// execute repeats a quick statement that was interrupted, which would write twice if that could follow its commit.
func TestNothingInterruptsAStatementAfterItsCommit(t *testing.T) {
	_, s := openSession(t)
	observer := s.database.engine.NewSession()
	committed := func() bool {
		result, err := observer.Query(t.Context(), "opencypher", "MATCH (n:N) RETURN n")
		fault.Check(err)
		count, err := result.Count(t.Context())
		fault.Check(err)
		return count > 0
	}
	statement, err := s.queries.Prepare("opencypher", "CREATE (n:N {a: 1}) RETURN n")
	if err == nil {
		err = s.run(endsWhen{t.Context(), committed}, statement, 0, 0)
	}
	if err != nil || !committed() {
		t.Fatalf("error %v, committed %t", err, committed())
	}
}

// A page is made ahead while its session writes, and the result is then read to its end or dropped.
func TestPagesMadeAheadAreThoseOfThePlainWay(t *testing.T) {
	handle, s := openSession(t)
	send := func(op operation, data []byte) []byte {
		status := call(handle, data, op)
		for status == statusPending {
			status = wait(handle, firstWait)
		}
		if status < 0 {
			t.Fatalf("status %d: %q", status, s.reply.data)
		}
		return bytes.Clone(s.reply.data)
	}
	run := func(text string) []byte {
		var e encoder
		e.tuple(5)
		e.text("opencypher")
		e.text(text)
		e.tuple(0)
		e.int(0)
		e.value(value.Nil)
		return send(execute, e.data)
	}
	lastInt := func(data []byte) value.Value { return (&decoder{Data: data[len(data)-5:]}).value() }
	send(transact, request(value.OfString("begin")))
	run(fmt.Sprintf("UNWIND range(1, %d) AS i CREATE (:N {i: i, s: toString(i %% 7)})", 5*laterPageRows))
	const read = "MATCH (n:N) RETURN n.i AS i, n.s AS s"
	plain, ahead, dropped := lastInt(run(read)), lastInt(run(read)), lastInt(run(read))
	no, yes := value.OfBool(false), value.OfBool(true)
	send(fetch, request(dropped, no, yes))
	release(int32(dropped.Word()))
	for pages := 1; ; pages++ {
		want, got := send(fetch, request(plain, no)), send(fetch, request(ahead, no, yes))
		run("CREATE (:N {i: 0})")
		if got = got[5 : len(got)-5]; !bytes.Equal(got[:len(got)-5], want[:len(want)-5]) { // but for the moments and the handle
			t.Fatalf("page %d differs", pages)
		}
		if lastInt(want).Word() == 0 {
			if pages < 4 || lastInt(got).Word() != 0 {
				t.Fatalf("after %d pages, the handle is %s", pages, lastInt(got).Quoted())
			}
			return
		}
	}
}
