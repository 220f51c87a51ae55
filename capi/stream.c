#include <stdlib.h>

#include "arcadedb.h"

/* As Arrow's C stream interface defines it, less the types of the members that are not used here. */
struct ArrowArrayStream {
	void *get_schema, *get_next, *get_last_error;
	void (*release)(struct ArrowArrayStream *);
	void *private_data;
};

static arcade_unwrap unwrap_capsule;

void arcade_free_stream(void *memory) {
	struct ArrowArrayStream *stream = memory;
	if (stream && stream->release) {
		stream->release(stream);
	}
	free(stream);
}

static void free_capsule(void *capsule) { arcade_free_stream(unwrap_capsule(capsule, "arrow_array_stream")); }

arcade_destructor arcade_capsule_destructor(arcade_unwrap unwrap) {
	unwrap_capsule = unwrap;
	return free_capsule;
}
