#include <stdlib.h>

#include "arcadedb.h"
#include "arrow.h"

static arcade_unwrap unwrap_capsule;

static void free_capsule(void *capsule) {
	struct ArrowArrayStream *stream = unwrap_capsule(capsule, "arrow_array_stream");
	if (stream && stream->release) {
		stream->release(stream);
	}
	free(stream);
}

arcade_destructor arcade_capsule_destructor(arcade_unwrap unwrap) {
	unwrap_capsule = unwrap;
	return free_capsule;
}
