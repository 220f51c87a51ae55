/*
 * Builds a small graph through the C interface, and queries it. arcadedb.h describes the calls and their encoding.
 *
 *     go build -buildmode=c-shared -o libarcadedb.so ./capi
 *     cc -Icapi examples/c/main.c libarcadedb.so -Wl,-rpath,. -o friends && ./friends FOLDER
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arcadedb.h"

static char request[8192], reply[4096];
static int32_t written;
static const char *unread;

static void put_bytes(const void *bytes, size_t size) {
	if (size > sizeof request - written) {
		fputs("the request is too long\n", stderr);
		exit(1);
	}
	memcpy(request + written, bytes, size);
	written += (int32_t)size;
}

/* An integer, or the start of a tuple or a text. This assumes a little-endian machine. */
static void put(char tag, int32_t number) {
	put_bytes(&tag, 1);
	put_bytes(&number, 4);
}

static void put_text(const char *text) {
	put('u', (int32_t)strlen(text));
	put_bytes(text, strlen(text));
}

static int32_t take(void) {
	int32_t number;
	memcpy(&number, unread + 1, 4);
	unread += 5;
	return number;
}

static void print_text(FILE *file) {
	int32_t size = take();
	fprintf(file, "%.*s\n", (int)size, unread);
	unread += size;
}

/* Sends the request, waits for the reply, and ends the program on an error. */
static void call(int32_t (*function)(arcade_handle, arcade_bytes *, int32_t), arcade_handle session) {
	int32_t status = function(session, request, written);
	while (status == ARCADE_PENDING) status = arcade_wait(session, 50);
	written = 0, unread = reply;
	if (status < 0) {
		take(); /* (message, name) */
		print_text(stderr);
		exit(1);
	}
}

static void execute(arcade_handle session, const char *language, const char *text, const char *argument) {
	put('(', 5), put_text(language), put_text(text);
	put('(', argument != NULL);
	if (argument) put_text(argument);
	put('i', 0), put_bytes("N", 1); /* no flags, and no timeout */
	call(arcade_execute, session);
}

int main(int count, char **arguments) {
	if (count != 2) return fputs("give the folder of a new database\n", stderr), 2;

	arcade_handle opener = arcade_session(0, reply, sizeof reply);
	put('(', 4), put_text(arguments[1]), put_text("create"), put('i', 0), put('i', 0);
	call(arcade_open, opener);
	take(); /* (database, path) */
	arcade_handle session = arcade_session(take(), reply, sizeof reply);

	execute(session, "opencypher",
		"CREATE (p:Person {name: 'Ida'}), (p)-[:KNOWS]->(:Person {name: 'Noor'}), (p)-[:KNOWS]->(:Person {name: 'Wen'})", NULL);
	execute(session, "sql", "SELECT name FROM (SELECT expand(out('KNOWS')) FROM Person WHERE name = ?) ORDER BY name", "Ida");
	take(); /* a page, which starts with its rows */
	for (int32_t rows = take(); rows > 0; rows--) {
		unread++; /* '{' */
		int spelled = *unread != 'r'; /* later rows refer to the first one's key */
		int32_t size = take();
		if (spelled) unread += size;
		printf("Ida knows ");
		print_text(stdout);
		unread++; /* '0' */
	}

	put('(', 1), put_bytes("F", 1); /* without dropping it */
	call(arcade_close, session);
	arcade_release(session);
	arcade_release(opener);
	return 0;
}
