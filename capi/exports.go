// Command capi is the C shared library. arcadedb.h documents it. It holds handles and encoding, and no database logic.
package main

// #include <stdlib.h>
// #include "arcadedb.h"
import "C"

import (
	"time"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow/cdata"
)

func main() {}

func bytesAt[T any](pointer *T, size C.int32_t) []byte {
	if pointer == nil || size < 0 {
		return nil
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(pointer)), size)
}

func dispatch(handle C.arcade_handle, request *C.arcade_bytes, size C.int32_t, op operation) C.int32_t {
	return C.int32_t(call(int32(handle), bytesAt(request, size), op))
}

//export arcade_session
func arcade_session(database C.arcade_handle, buffer *C.char, capacity C.int32_t) C.arcade_handle {
	return C.arcade_handle(newSession(int32(database), bytesAt(buffer, capacity)))
}

//export arcade_release
func arcade_release(handle C.arcade_handle) { release(int32(handle)) }

//export arcade_wait
func arcade_wait(handle C.arcade_handle, milliseconds C.int32_t) C.int32_t {
	return C.int32_t(wait(int32(handle), time.Duration(milliseconds)*time.Millisecond))
}

//export arcade_cancel
func arcade_cancel(handle C.arcade_handle) { cancel(int32(handle)) }

//export arcade_progress
func arcade_progress(handle C.arcade_handle) C.int32_t { return C.int32_t(readProgress(int32(handle))) }

//export arcade_copy_reply
func arcade_copy_reply(handle C.arcade_handle, destination *C.char, size C.int32_t) C.int32_t {
	return C.int32_t(copyReply(int32(handle), bytesAt(destination, size)))
}

//export arcade_open
func arcade_open(handle C.arcade_handle, request *C.arcade_bytes, size C.int32_t) C.int32_t {
	return dispatch(handle, request, size, openDatabase)
}

//export arcade_exists
func arcade_exists(handle C.arcade_handle, request *C.arcade_bytes, size C.int32_t) C.int32_t {
	return dispatch(handle, request, size, databaseExists)
}

//export arcade_restore
func arcade_restore(handle C.arcade_handle, request *C.arcade_bytes, size C.int32_t) C.int32_t {
	return dispatch(handle, request, size, restoreDatabase)
}

//export arcade_close
func arcade_close(handle C.arcade_handle, request *C.arcade_bytes, size C.int32_t) C.int32_t {
	return dispatch(handle, request, size, closeDatabase)
}

//export arcade_execute
func arcade_execute(handle C.arcade_handle, request *C.arcade_bytes, size C.int32_t) C.int32_t {
	return dispatch(handle, request, size, execute)
}

//export arcade_fetch
func arcade_fetch(handle C.arcade_handle, request *C.arcade_bytes, size C.int32_t) C.int32_t {
	return dispatch(handle, request, size, fetch)
}

//export arcade_transaction
func arcade_transaction(handle C.arcade_handle, request *C.arcade_bytes, size C.int32_t) C.int32_t {
	return dispatch(handle, request, size, transact)
}

//export arcade_append
func arcade_append(handle C.arcade_handle, request *C.arcade_bytes, size C.int32_t) C.int32_t {
	return dispatch(handle, request, size, appendRecords)
}

//export arcade_import
func arcade_import(handle C.arcade_handle, request *C.arcade_bytes, size C.int32_t) C.int32_t {
	return dispatch(handle, request, size, importFile)
}

//export arcade_export
func arcade_export(handle C.arcade_handle, request *C.arcade_bytes, size C.int32_t) C.int32_t {
	return dispatch(handle, request, size, exportFile)
}

//export arcade_import_graph
func arcade_import_graph(handle C.arcade_handle, request *C.arcade_bytes, size C.int32_t) C.int32_t {
	return dispatch(handle, request, size, importGraph)
}

//export arcade_register
func arcade_register(handle C.arcade_handle, request *C.arcade_bytes, size C.int32_t) C.int32_t {
	return dispatch(handle, request, size, registerRoutine)
}

//export arcade_take_callback
func arcade_take_callback(handle C.arcade_handle, request *C.arcade_bytes, size C.int32_t) C.int32_t {
	return dispatch(handle, request, size, takeCallback)
}

//export arcade_answer_callback
func arcade_answer_callback(handle C.arcade_handle, request *C.arcade_bytes, size C.int32_t) C.int32_t {
	return dispatch(handle, request, size, answerCallback)
}

//export arcade_shell
func arcade_shell(handle C.arcade_handle, request *C.arcade_bytes, size C.int32_t) C.int32_t {
	return dispatch(handle, request, size, shell)
}

//export arcade_script
func arcade_script(handle C.arcade_handle, request *C.arcade_bytes, size C.int32_t) C.int32_t {
	return dispatch(handle, request, size, runScript)
}

//export arcade_execute_all
func arcade_execute_all(handle C.arcade_handle, request *C.arcade_bytes, size C.int32_t) C.int32_t {
	return dispatch(handle, request, size, executeAll)
}

//export arcade_append_columns
func arcade_append_columns(handle C.arcade_handle, request *C.arcade_bytes, size C.int32_t) C.int32_t {
	return dispatch(handle, request, size, appendColumns)
}

//export arcade_gather
func arcade_gather(handle C.arcade_handle, request *C.arcade_bytes, size C.int32_t) C.int32_t {
	return dispatch(handle, request, size, gather)
}

//export arcade_column
func arcade_column(handle C.arcade_handle, request *C.arcade_bytes, size C.int32_t) C.int32_t {
	return dispatch(handle, request, size, readColumn)
}

//export arcade_stream
func arcade_stream(handle C.arcade_handle, onlyPlain C.int32_t) unsafe.Pointer {
	held := find[heldTable](int32(handle))
	if held == nil {
		return nil
	}
	stream := (*cdata.CArrowArrayStream)(C.malloc(C.size_t(unsafe.Sizeof(cdata.CArrowArrayStream{}))))
	*stream = cdata.CArrowArrayStream{}
	reader := held.reader(onlyPlain != 0)
	defer reader.Release()
	cdata.ExportRecordReader(reader, stream)
	return unsafe.Pointer(stream)
}

//export arcade_frame
func arcade_frame(rows unsafe.Pointer, schema unsafe.Pointer) C.arcade_handle {
	return C.arcade_handle(register(newFrame(rows, schema)))
}

//export arcade_frame_rows
func arcade_frame_rows(handle C.arcade_handle, request *C.arcade_bytes, size C.int32_t) C.int32_t {
	return dispatch(handle, request, size, frameRows)
}
