package library

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

const iterateName, commitName = "apoc.periodic.iterate", "apoc.periodic.commit"

func periodicProcedures() []*functions.Procedure {
	return []*functions.Procedure{
		writing(iterateName+"(cypherIterate STRING, cypherAction STRING, config MAP={}) batches INTEGER, total INTEGER, timeTaken INTEGER, "+
			"committedOperations INTEGER, failedOperations INTEGER, failedBatches INTEGER, retries INTEGER, errorMessages MAP, batch MAP, "+
			"operations MAP, wasTerminated BOOLEAN, failedParams MAP, updateStatistics MAP",
			"Runs a statement for the rows of another, and commits them in batches.", runIterate),
		writing(commitName+"(statement STRING, params MAP={}) updates INTEGER, executions INTEGER, runtime INTEGER, batches INTEGER, "+
			"failedBatches INTEGER, batchErrors MAP, failedCommits INTEGER, commitErrors MAP, wasTerminated BOOLEAN",
			"Runs and commits a statement again and again, until it returns 0.", runUntilZero),
	}
}

// batcher commits batches, and keeps count of those that fail.
type batcher struct {
	*functions.Call
	procedure       string
	session         functions.Statements
	started         time.Time
	batches, failed int64
	errors          []value.Entry // how often each message came
}

func newBatcher(call *functions.Call, procedure string) *batcher {
	return &batcher{Call: call, procedure: procedure, session: call.Statements(procedure), started: time.Now()}
}

func (b *batcher) seconds() value.Value { return value.OfInt(int64(time.Since(b.started).Seconds())) }

// run runs a statement to its end, and returns its first row.
func (b *batcher) run(statement string, params []value.Entry) (first value.Value) {
	rows := b.session.Rows(b.Context, b.Warn, statement, params)
	defer rows.Close()
	first, more := rows.Next(b.Context)
	for more {
		_, more = rows.Next(b.Context)
	}
	return first
}

// attempt commits what work writes, or undoes it and returns why. What no batch could survive is raised.
func (b *batcher) attempt(work func()) error {
	fault.Check(b.Context.Err())
	b.session.Begin()
	err := fault.Try(work)
	if err == nil {
		err = b.session.Commit()
	} else {
		b.session.Rollback()
	}
	if errors.Is(err, fault.Syntax) || err != nil && !fault.IsAboutData(err) {
		panic(within(b.procedure, err))
	}
	return err
}

func (b *batcher) noteFailure(err error) {
	const mostMessages = 100
	if count := value.OfMap(b.errors).Get(err.Error()); !count.IsNull() || len(b.errors) < mostMessages {
		b.errors = value.Put(b.errors, err.Error(), value.OfInt(count.Word()+1))
	}
	b.failed++
}

func (b *batcher) warnOfFailures() {
	if b.failed > 0 {
		b.Warn("%s: %d of %d batches failed and were rolled back; the first: %s", b.procedure, b.failed, b.batches, b.errors[0].Key)
	}
}

func (b *batcher) summary(total, failed int64) value.Value {
	return value.OfMap([]value.Entry{{Key: "total", Value: value.OfInt(total)}, {Key: "committed", Value: value.OfInt(total - failed)},
		{Key: "failed", Value: value.OfInt(failed)}, {Key: "errors", Value: value.OfMap(b.errors)}})
}

func runUntilZero(call *functions.Call, args []value.Value, yield emit) {
	statement, params := args[0].Text(), args[1].Map()
	if !strings.Contains(strings.ToUpper(statement), "LIMIT") {
		fault.Raise(fault.Argument, "the statement of %s needs a LIMIT, which sets the size of a batch", commitName)
	}
	b := newBatcher(call, commitName)
	defer b.session.Close()
	var updates, executions int64
	for {
		var count int64
		b.batches++
		if err := b.attempt(func() {
			if row := b.run(statement, params).Map(); len(row) > 0 {
				count = functions.IntOf(row[0].Value)
			}
		}); err != nil {
			b.noteFailure(err)
			break
		} else if count <= 0 {
			break
		}
		updates, executions = updates+count, executions+1
	}
	b.warnOfFailures()
	yield(value.OfInt(updates), value.OfInt(executions), b.seconds(), value.OfInt(b.batches), value.OfInt(b.failed),
		value.OfMap(b.errors), value.OfInt(0), value.OfMap(nil), value.OfBool(false))
}

// iteration is one call of apoc.periodic.iterate.
type iteration struct {
	*batcher
	action, mode               string
	params                     []value.Entry
	mostRetries, listedRows    int64
	total, failedRows, retries int64
	failedParams               []value.Entry
}

func runIterate(call *functions.Call, args []value.Value, yield emit) {
	config := settingsOf(call, iterateName, args[2],
		"batchSize", "params", "iterateList", "batchMode", "retries", "failedParams", "parallel", "concurrency", "planner")
	it := &iteration{action: args[1].Text(), mode: modeOf(config), params: config.entries("params"),
		mostRetries: config.number("retries", 0, 0), listedRows: config.number("failedParams", -1, -1)}
	source, size, before := args[0].Text(), config.number("batchSize", 1, 10_000), call.Tx.Counters()
	it.batcher = newBatcher(call, iterateName)
	defer it.session.Close()
	var rows functions.Rows
	if err := fault.Try(func() { rows = it.session.Rows(call.Context, call.Warn, source, it.params) }); err != nil {
		panic(within(iterateName, err))
	}
	defer rows.Close()
	for it.runNext(rows, size) { //nolint:revive // it does the work
	}
	it.warnOfFailures()
	yield(value.OfInt(it.batches), value.OfInt(it.total), it.seconds(), value.OfInt(it.total-it.failedRows),
		value.OfInt(it.failedRows), value.OfInt(it.failed), value.OfInt(it.retries), value.OfMap(it.errors), it.summary(it.batches, it.failed),
		it.summary(it.total, it.failedRows), value.OfBool(false), value.OfMap(it.failedParams), statistics(call.Tx.Counters().Since(before)))
}

func modeOf(config settings) string {
	mode := "BATCH"
	if !config.flag("iterateList", true) {
		mode = "SINGLE"
	}
	if mode = strings.ToUpper(config.text("batchMode", mode)); !slices.Contains([]string{"BATCH", "SINGLE", "BATCH_SINGLE"}, mode) {
		fault.Raise(fault.Argument, "batchMode must be BATCH, SINGLE or BATCH_SINGLE, not %q", mode)
	}
	return mode
}

// runNext runs a batch, and reports whether there may be another.
func (it *iteration) runNext(rows functions.Rows, size int64) (more bool) {
	var batch []value.Value
	var bytes, reserved int64
	defer func() { it.DB.Budget().Release(reserved) }()
	for int64(len(batch)) < size {
		var row value.Value
		if row, more = rows.Next(it.Context); !more {
			break
		}
		const step = 1 << 20
		if batch, bytes = append(batch, row), bytes+int64(row.Size()); bytes > reserved+step {
			it.DB.Budget().Reserve(bytes-reserved, "a batch of "+it.procedure+" (a smaller batchSize needs less)")
			reserved = bytes
		}
	}
	if len(batch) > 0 {
		it.commit(batch)
	}
	return more
}

func (it *iteration) commit(batch []value.Value) {
	work := func() { it.apply(batch) }
	err := it.attempt(work)
	for left := it.mostRetries; err != nil && left > 0; left-- {
		it.retries++
		err = it.attempt(work)
	}
	if it.batches, it.total = it.batches+1, it.total+int64(len(batch)); err == nil {
		return
	}
	it.noteFailure(err)
	if it.failedRows += int64(len(batch)); it.listedRows >= 0 {
		listed := slices.Clone(batch[:min(int64(len(batch)), it.listedRows)])
		it.failedParams = append(it.failedParams, value.Entry{Key: value.OfInt(it.batches - 1).String(), Value: value.OfList(listed)})
	}
}

func (it *iteration) apply(batch []value.Value) {
	params := append([]value.Entry{{Key: "_batch", Value: value.OfList(batch)}, {Key: "_count", Value: value.OfInt(it.total)}}, it.params...)
	switch unwinds, _ := regexp.MatchString(`(?i)^\s*UNWIND\s+\$_batch\b`, it.action); {
	case it.mode == "SINGLE":
		for _, row := range batch {
			it.run(binding(row.Map(), "$_row.")+it.action, slices.Concat([]value.Entry{{Key: "_row", Value: row}}, row.Map(), params))
		}
	case it.mode == "BATCH_SINGLE" || unwinds:
		it.run(it.action, params)
	default:
		it.run("UNWIND $_batch AS _row "+binding(batch[0].Map(), "_row.")+it.action, params)
	}
}

func statistics(c core.Counters) value.Value {
	var entries []value.Entry
	for counter, name := range [...]string{
		core.NodesCreated: "nodesCreated", core.NodesDeleted: "nodesDeleted", core.RelationshipsCreated: "relationshipsCreated",
		core.RelationshipsDeleted: "relationshipsDeleted", core.PropertiesSet: "propertiesSet", core.LabelsAdded: "labelsAdded",
		core.LabelsRemoved: "labelsRemoved",
	} {
		entries = append(entries, value.Entry{Key: name, Value: value.OfInt(c[counter])})
	}
	return value.OfMap(entries)
}
