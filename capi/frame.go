package main

import (
	"context"
	"encoding/binary"
	"sync"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	frames "arcadedb/importer/format/arrow"
)

// rowsTag marks, in a request, the rows that arcade_frame_rows holds.
const rowsTag = 100

// frame is Arrow batches that the caller has handed over.
type frame struct {
	mu       sync.Mutex
	producer producer
	failure  error // why no more can be read
}

// heldRows are a frame's rows, for use as a parameter.
type heldRows struct{ list value.Value }

func newFrame(rows, schema unsafe.Pointer) *frame {
	f := &frame{}
	f.failure = fault.Try(func() { f.producer.open(rows, schema) })
	return f
}

func (f *frame) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.failure = fault.New(fault.Closed, "the frame is closed")
	f.producer.close()
}

// use runs fn unless the frame has failed. A stream that has reported an error may not be asked again.
func (f *frame) use(fn func()) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.failure == nil {
		f.failure = fault.Try(fn)
	}
	return f.failure
}

// pulledFrame asks for each batch on the caller's thread: a producer in Python may hold things that belong to that one.
type pulledFrame struct {
	*frame
	session *session
}

func (p pulledFrame) Schema() *arrow.Schema { return p.producer.schema }

func (p pulledFrame) Next(ctx context.Context) arrow.RecordBatch {
	type outcome struct {
		batch arrow.RecordBatch
		err   error
	}
	pulled := make(chan outcome)
	errand := func() {
		var o outcome
		o.err = p.use(func() { o.batch = p.producer.next() })
		select {
		case pulled <- o:
		case <-ctx.Done():
			if o.batch != nil {
				o.batch.Release()
			}
		}
	}
	for errands := p.session.errands; ; errands = nil {
		select {
		case errands <- errand:
		case o := <-pulled:
			fault.Check(o.err)
			return o.batch
		case <-ctx.Done():
			fault.Check(ctx.Err())
		}
	}
}

// openFrame reads [frame, whether it is inserted, the rows before it, its rows].
func (s *session) openFrame(given value.Value) *frames.Table {
	parts := items(given, 4)
	f := find[frame](int32(intOf(parts[0])))
	if f == nil {
		malformed()
	}
	fault.Check(f.use(func() {}))
	return frames.Open(pulledFrame{f, s}, frames.Settings{Insert: parts[1].IsTrue(), RowsBefore: intOf(parts[2]), RowCount: intOf(parts[3]),
		Decode: func(cell []byte) value.Value { return (&decoder{cell}).value() }})
}

func frameRows(s *session, request *decoder) work {
	request.tuple(1)
	table := s.openFrame(request.value())
	return func(ctx context.Context) { s.reply.int(int64(register(&heldRows{table.Rows(ctx)}))) }
}

func rowsOf(handle string) value.Value {
	var rows *heldRows
	if len(handle) == 4 {
		rows = find[heldRows](int32(binary.LittleEndian.Uint32([]byte(handle))))
	}
	if rows == nil {
		malformed()
	}
	return rows.list
}
