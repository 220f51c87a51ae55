package importer

import (
	"bytes"
	"context"
	"unicode/utf8"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/csv"
	"arcadedb/importer/format/json"
	"arcadedb/importer/format/xml"
	"arcadedb/importer/pipeline"
	"arcadedb/importer/source"
)

// Feed is a file that a query pulls in batches, which another goroutine reads a little ahead. It must be closed.
type Feed[T any] struct {
	batches chan T
	stop    context.CancelFunc
	failure error // set before batches is closed
}

// newFeed takes only the access from ctx: a result may be read on under other contexts.
func newFeed[T any](ctx context.Context, db *core.DB, location string, read func(source.File, *format.Job, func(T))) *Feed[T] {
	const ahead = 2
	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	f := &Feed[T]{batches: make(chan T, ahead), stop: stop}
	go func() {
		defer close(f.batches)
		f.failure = fault.Try(func() {
			scope, job := source.NewScope(ctx, db.ScratchDir()), &format.Job{Context: ctx, Threads: 1, Memory: &pipeline.Memory{Budget: db.Budget()}}
			defer scope.Close()
			defer job.Memory.Release()
			read(scope.Locate(location), job, func(batch T) {
				fault.Check(ctx.Err())
				f.batches <- batch
			})
		})
	}()
	return f
}

// Next returns a batch, which is the caller's, or false at the end. It raises a fault of the file in its turn.
func (f *Feed[T]) Next(ctx context.Context) (batch T, ok bool) {
	fault.Check(ctx.Err())
	select {
	case batch, ok = <-f.batches:
		if !ok {
			fault.Check(f.failure)
		}
	case <-ctx.Done():
		fault.Check(ctx.Err())
	}
	return batch, ok
}

// Close stops the reading, and waits until the file is closed.
func (f *Feed[T]) Close() {
	f.stop()
	for range f.batches { //nolint:revive // they are dropped
	}
}

// ReadCSV starts to read delimited text.
func ReadCSV(ctx context.Context, db *core.DB, location string, request csv.Request) *Feed[*csv.Cells] {
	return newFeed(ctx, db, location, func(file source.File, job *format.Job, deliver func(*csv.Cells)) {
		csv.ReadCells(file, request, job, deliver)
	})
}

// ReadJSON starts to read the values that a path selects, as json.ReadValues does.
func ReadJSON(ctx context.Context, db *core.DB, location, path string) *Feed[[]value.Value] {
	return newFeed(ctx, db, location, func(file source.File, job *format.Job, deliver func([]value.Value)) {
		json.ReadValues(file, path, job, deliver)
	})
}

// ReadXML starts to read the elements that a path selects, as xml.ReadValues does.
func ReadXML(ctx context.Context, db *core.DB, location, path string, simple bool) *Feed[[]value.Value] {
	return newFeed(ctx, db, location, func(file source.File, job *format.Job, deliver func([]value.Value)) {
		xml.ReadValues(file, path, simple, job, deliver)
	})
}

// ReadText starts to read a file as text, in blocks that are cut between any two characters.
func ReadText(ctx context.Context, db *core.DB, location string) *Feed[string] {
	return newFeed(ctx, db, location, func(file source.File, job *format.Job, deliver func(string)) {
		text, line := file.Open(), 1
		defer text.Close()
		for block := text.Next(nil, job.Memory, wholeCharacters); len(block) > 0; block = text.Next(block, job.Memory, wholeCharacters) {
			if lines := text.Invalid(block); lines >= 0 {
				fault.Raise(fault.Import, "%s line %d: the text is not valid UTF-8; save the file as UTF-8", file.Path, line+lines)
			}
			line += bytes.Count(block, []byte{'\n'})
			deliver(string(block))
		}
	})
}

func wholeCharacters(text []byte) int {
	n := len(text) - 1
	for n > max(len(text)-utf8.UTFMax, 0) && !utf8.RuneStart(text[n]) {
		n--
	}
	return n
}
