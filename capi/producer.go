package main

/*
#include <stdlib.h>
#include "arrow.h"

static int get_schema(struct ArrowArrayStream *s, struct ArrowSchema *out) { return s->get_schema(s, out); }
static int get_next(struct ArrowArrayStream *s, struct ArrowArray *out) { return s->get_next(s, out); }
static const char *get_last_error(struct ArrowArrayStream *s) { return s->get_last_error(s); }
*/
import "C"

import (
	"strings"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/cdata"

	"arcadedb/core/fault"
)

// producer is the far side of Arrow's C interface. arrow-go's own reader is not used, since a batch has to be mended
// before that sees it.
type producer struct {
	schema *arrow.Schema
	stream *C.struct_ArrowArrayStream // nil if there is only one array
	array  *C.struct_ArrowArray       // the batch that is yet to be imported, if its release is set
}

func allocated[T any]() *T {
	var zero T
	return (*T)(C.calloc(1, C.size_t(unsafe.Sizeof(zero))))
}

// open takes over a stream, or an array and its schema. The producer must be closed even if this fails.
func (p *producer) open(rows, described unsafe.Pointer) {
	stream, array, schema := (*C.struct_ArrowArrayStream)(rows), (*C.struct_ArrowArray)(rows), (*C.struct_ArrowSchema)(described)
	switch p.array = allocated[C.struct_ArrowArray](); {
	case rows == nil || schema == nil && stream.release == nil || schema != nil && (schema.release == nil || array.release == nil):
		fault.Raise(fault.Argument, "the frame has been read already")
	case schema != nil:
		*p.array, array.release = *array, nil
	default:
		p.stream, schema = allocated[C.struct_ArrowArrayStream](), allocated[C.struct_ArrowSchema]()
		defer C.free(unsafe.Pointer(schema))
		*p.stream, stream.release = *stream, nil
		p.check(C.get_schema(p.stream, schema))
	}
	var err error
	if p.schema, err = cdata.ImportCArrowSchema((*cdata.CArrowSchema)(unsafe.Pointer(schema))); err != nil {
		fault.Raise(fault.Argument, "the frame is not a table with columns of Arrow's standard types: %v", err)
	}
}

// check raises the stream's failure. Of a Python traceback it keeps the last line.
func (p *producer) check(status C.int) {
	if status == 0 {
		return
	}
	message := strings.TrimSpace(C.GoString(C.get_last_error(p.stream)))
	if _, traceback, found := strings.Cut(message, "Python exception: "); found {
		message = traceback[strings.LastIndexByte(traceback, '\n')+1:]
	}
	fault.Raise(fault.Import, "the frame cannot be read: %s", message)
}

// next returns a batch, which the caller releases, or nil at the end.
func (p *producer) next() arrow.RecordBatch {
	if p.stream != nil {
		p.check(C.get_next(p.stream, p.array))
	}
	if p.array.release == nil {
		return nil
	}
	mend(p.array, arrow.StructOf(p.schema.Fields()...))
	batch, err := cdata.ImportCRecordBatchWithSchema((*cdata.CArrowArray)(unsafe.Pointer(p.array)), p.schema)
	if err != nil {
		fault.Raise(fault.Import, "the frame is not valid Arrow data (%v)", err)
	}
	return batch
}

// mend deals with two habits of producers that arrow-go refuses: Polars gives a column of nulls a buffer, and an array
// that has no bitmap may leave its nulls uncounted.
func mend(a *C.struct_ArrowArray, t arrow.DataType) {
	if a == nil {
		return
	} else if t.ID() == arrow.NULL {
		a.n_buffers = 0
	} else if a.null_count < 0 && a.n_buffers > 0 && a.buffers != nil && *a.buffers == nil {
		a.null_count = 0
	}
	switch t := t.(type) {
	case *arrow.DictionaryType:
		mend(a.dictionary, t.ValueType)
	case arrow.NestedType:
		if fields := t.Fields(); a.children != nil && int(a.n_children) == len(fields) {
			for i, child := range unsafe.Slice(a.children, len(fields)) {
				mend(child, fields[i].Type)
			}
		}
	}
}

func (p *producer) close() {
	cdata.ReleaseCArrowArray((*cdata.CArrowArray)(unsafe.Pointer(p.array)))
	if p.stream != nil {
		cdata.ReleaseCArrowArrayStream((*cdata.CArrowArrayStream)(unsafe.Pointer(p.stream)))
	}
	C.free(unsafe.Pointer(p.array))
	C.free(unsafe.Pointer(p.stream))
}
