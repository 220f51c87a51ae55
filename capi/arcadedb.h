/*
 * The C interface of arcadedb-embedded-go. Build the library with
 *
 *     go build -buildmode=c-shared -o libarcadedb.so ./capi
 *
 * Handles
 *   Databases, sessions, results, tables and frames are opaque numbers, never 0. A stale handle gives ARCADE_CLOSED, never a crash.
 *   A session belongs to one thread at a time, and holds that thread's transactions. arcade_release may be called
 *   from any thread. The library cannot be used in the child of a fork.
 *
 * Calls
 *   A call takes a request and leaves a reply in the session's buffer. Both are one encoded value. The library
 *   copies the request, and writes to the buffer only during a call on its session. A call returns
 *
 *     n >= 0          the size of the reply. If that is more than the buffer holds, fetch it with arcade_copy_reply.
 *     ARCADE_PENDING  the work goes on in the background. Call arcade_wait until it returns anything else, and make
 *                     no other call on the session meanwhile but arcade_cancel and arcade_progress.
 *     ARCADE_CALLBACK the pending work needs one of the caller's routines; see arcade_register. Serve it, and go on
 *                     with arcade_wait.
 *     -code           an error, one of arcade_error. The reply is (message, openCypher's name for it or "").
 *
 * Values
 *   A value is a tag and a payload; numbers are little-endian. This is a subset of the format of CPython's marshal
 *   module (requests: version 2; replies: version 3), so that Python encodes and decodes it at the speed of C.
 *
 *     'N' 'T' 'F'   null, true, false
 *     'i'           int32
 *     'l'           int32 n, then |n| uint16 digits in base 2^15, least significant first; n has the sign
 *     'g'           double
 *     'u' 's'       int32 length, then UTF-8 text, or bytes
 *     '['           int32 count, then the items of a list
 *     '{'           keys (text) and values in turn, then '0'
 *     '('           int32 count, then the items of a tuple, written (a, b) below
 *     'r'           in replies only: int32 n, standing for the nth value, from 0, whose tag had 0x80 added
 *
 *   Where a database value stands, a tuple is one of
 *
 *     (6, days)  (7, microseconds)  (13, microseconds, offset)   a date, or a datetime without or with an offset in
 *                                                                seconds; all count from 1970-01-01 UTC
 *     (8, rid)                                                   a RID, as bucket << 40 | position
 *     (5, bytes)                                                 only in a request: a list of 32-bit floats, little-endian
 *     (12, text)                                                 a decimal
 *     (9, (rid, type name, kind, source, target), properties)    a record; in replies only
 *     (14, items)                                                a set; in replies only
 *     (16, records)                                              a path: vertices and edges in turn; in replies only
 *     (17, seconds, nanoseconds, "")                             a datetime that 7 cannot hold
 *     (18, seconds, nanoseconds, offset, zone)                   one that 13 cannot; zone is an IANA name or ""
 *     (19, nanoseconds, "")  (20, nanoseconds, offset, "")       a time of day, as its clock shows it
 *     (21, months, days, seconds, nanoseconds, "")               a duration
 *     (100, bytes)                                               only in a request: arcade_frame_rows' handle, as an int32
 *
 *   where kind is "d", "v" or "e", and source and target are the RIDs of an edge's ends, or 0. Nanoseconds that follow
 *   seconds are from 0 to 999,999,999.
 *
 * Pages
 *   Rows come as (rows, tagged, identities, counters, notes, result). rows is a list of maps. tagged lists the keys
 *   under which any row has a tuple or bytes, at any depth; with no rows, it lists the columns that were selected.
 *   identities is null, or (bytes, ((type name, kind), ...)), where the bytes have
 *   four int64 for each row: the RID of the record that it stands for or 0, the number of its type in that list, its
 *   source and its target. With no rows, it may name the one type that they would have had, with "" for its kind.
 *   result is 0 if there are no more rows, and otherwise a handle for arcade_fetch, which the caller must release
 *   unless it reads to the end.
 *
 *   counters is null if the statement wrote nothing, or else bytes with an int64 for each of: nodes created and deleted,
 *   relationships created and deleted, properties set, and labels, indexes and constraints added and removed.
 *   notes is null, or ([warnings that are new], the text of a PROFILE or "").
 */
#ifndef ARCADEDB_H
#define ARCADEDB_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t arcade_handle;
typedef const char arcade_bytes;

enum { ARCADE_PENDING = -1000, ARCADE_CALLBACK = -1001 };

enum arcade_error {
	ARCADE_INTERNAL = 1,
	ARCADE_SYNTAX,
	ARCADE_QUERY,
	ARCADE_SCHEMA,
	ARCADE_VALIDATION,
	ARCADE_DUPLICATE_KEY,
	ARCADE_NOT_FOUND,
	ARCADE_CONFLICT,
	ARCADE_TRANSACTION,
	ARCADE_STORAGE,
	ARCADE_CORRUPTION,
	ARCADE_LOCKED,
	ARCADE_CLOSED,
	ARCADE_MEMORY_LIMIT,
	ARCADE_INTERRUPTED,
	ARCADE_TIMEOUT,
	ARCADE_IMPORT,
	ARCADE_ARGUMENT,
	ARCADE_UNSUPPORTED,
	ARCADE_TYPE
};

/* Starts a session on a database, or with 0 one that can only call arcade_open, arcade_exists and
 * arcade_restore. The buffer, of at least 4096 bytes, stays the caller's and must outlive the session. Returns 0 if the
 * database is closed. */
arcade_handle arcade_session(arcade_handle database, char *buffer, int32_t capacity);

/* Frees a result, a table, a frame or its rows, a session, which rolls back its transactions, or a database, which closes it
 * as arcade_close does but reports nothing. A stale handle is ignored. */
void arcade_release(arcade_handle handle);

/* Waits up to the given time for pending work, and returns as a call does. */
int32_t arcade_wait(arcade_handle session, int32_t milliseconds);

/* Asks pending work to stop. arcade_wait then gives ARCADE_INTERRUPTED, with the statement undone, unless it had
 * finished already. */
void arcade_cancel(arcade_handle session);

/* Replies with (stage, done, total or -1, unit) of pending work, where the stage is "" while nothing can be counted.
 * After the work has ended, it tells of the stage that came first. */
int32_t arcade_progress(arcade_handle session);

/* Copies the last reply, which was too large for the buffer, to memory of its size. Returns 0, or -code. */
int32_t arcade_copy_reply(arcade_handle session, char *destination, int32_t size);

/* (path, mode, memory limit in bytes, threads[, allow local URLs[, import folder]]) -> (database, absolute path).
 * mode is "create", "write" or "read". A 0 asks for the default. Local URLs are those whose address is not public.
 * Relative paths and file URLs are looked for in the import folder first. */
int32_t arcade_open(arcade_handle session, arcade_bytes *request, int32_t size);

/* (path) -> whether the folder holds a database */
int32_t arcade_exists(arcade_handle session, arcade_bytes *request, int32_t size);

/* (file, path) -> null. Makes a database from the file of a BACKUP DATABASE, and leaves it closed. It runs to its end
 * even if it is cancelled. */
int32_t arcade_restore(arcade_handle session, arcade_bytes *request, int32_t size);

/* (drop) -> null. Closes the session's database, or deletes it. That stops the work of all its sessions, rolls back
 * their transactions and ends its results. The sessions must still be released. */
int32_t arcade_close(arcade_handle session, arcade_bytes *request, int32_t size);

/* (language, text, (arguments), flags, timeout in seconds or null) -> the first page.
 * Flags: 1 refuses a statement that writes; 2 leaves the wait for the disk to a later "sync"; 4 asks, in place of a
 * page, for ([(identity, properties) of each row that is a record], whether any property has a tuple, notes).
 * With 8, the only page of a write may come as bytes that hold its encoding, if it has no notes: few callers read it.
 * One map among the arguments names the parameters; otherwise they fill each ? in turn. */
int32_t arcade_execute(arcade_handle session, arcade_bytes *request, int32_t size);

/* ([[language, text, [arguments]], ...]) -> ([[place, error, message, openCypher's name for it or ""], ...], [warnings]).
 * Runs statements in turn and drops their rows. One that fails is listed, and the others go on. */
int32_t arcade_execute_all(arcade_handle session, arcade_bytes *request, int32_t size);

/* (result, count only[, moments apart]) -> the next page, or (the number of rows that were left, notes), which ends the
 * result. With moments apart, the reply is (page, [(key, 6 or 7, present, packed), ...]), and the page has null for the dates
 * and datetimes in that list. present has a byte for each row, up to some row, that is 1 if it has one. Each is packed
 * as Python pickles it: year (2 bytes), month, day, and for a datetime hour, minute, second, microsecond (3), big-endian.
 * Such a fetch promises that the result is read to its end in the same way, and the next page is made meanwhile.
 * Any session of the result's database may be used. An error ends the result too. */
int32_t arcade_fetch(arcade_handle session, arcade_bytes *request, int32_t size);

/* ([rows, as maps], result or 0, [columns that exist even if no row has them], [the only columns, or none for all],
 * the most rows of a batch, whether vertices and edges get @rid, @type, @out and @in, a type whose columns exist too or "")
 * -> (table, [its columns], [those that Arrow gets as text, in part or whole, since no one type holds them]).
 * Holds as columns the given rows and those left in the result. The caller releases both the result and the table. */
int32_t arcade_gather(arcade_handle session, arcade_bytes *request, int32_t size);

/* (table, the number of a column) -> (form, cells, nulls, time zone or ""). If form is "" or "decimal", cells is a list,
 * and nulls says whether that has any tuple. Otherwise form is a NumPy data type, cells has 8 bytes for each row, even
 * for "bool", and nulls has a byte for each row that is 1 for a null, or is empty. */
int32_t arcade_column(arcade_handle session, arcade_bytes *request, int32_t size);

/* Returns a struct ArrowArrayStream over a table, which it outlives, or NULL for a stale handle. The caller releases the
 * stream, and frees the struct with free. only_plain keeps to the columns that need no converting: those of floats, texts
 * or naive datetimes alone, and those of integers with no null. */
void *arcade_stream(arcade_handle table, int32_t only_plain);

/* Given PyCapsule_GetPointer, returns a destructor that frees the stream in a capsule. One written in Python could not
 * run while an exception is being raised. */
typedef void *(*arcade_unwrap)(void *capsule, const char *name);
typedef void (*arcade_destructor)(void *capsule);
arcade_destructor arcade_capsule_destructor(arcade_unwrap unwrap);

/* Takes over a struct ArrowArrayStream if schema is NULL, and otherwise a struct ArrowArray with its struct ArrowSchema. The
 * rows are structs. Returns a frame, which one call may read and the caller then releases; a fault is reported by that call.
 * A request names it as [frame, whether the rules of insert_arrow apply, the rows before it, its rows or 0], where the
 * last two serve messages and progress. The stream's get_next runs on the caller's thread, inside that call or arcade_wait.
 * A batch may be released on any thread. In a large binary column of the extension type "arcadedb.value", each cell is
 * an encoded value. */
arcade_handle arcade_frame(void *rows, void *schema);

/* (a frame, as above) -> a handle on its rows as a list of maps, for later requests. It needs no database. */
int32_t arcade_frame_rows(arcade_handle session, arcade_bytes *request, int32_t size);

/* (action) -> the number of transactions open in the session afterwards. The actions are "begin", "commit",
 * "rollback", "depth", "sync" (wait for the disk), and "sync on" and "sync off" (whether commits do). */
int32_t arcade_transaction(arcade_handle session, arcade_bytes *request, int32_t size);

/* ([[type, kind, [properties], [sources], [targets]], ...]) -> the RID of each group's first record, as a number.
 * Adds all the records as one statement. kind is "document", "vertex" or "edge". {property: [cells]} may stand for the
 * list of properties, and bytes that hold its encoding for a group. Cells or ends that are all strings may be given as
 * one, with a NUL after each. */
int32_t arcade_append(arcade_handle session, arcade_bytes *request, int32_t size);

/* (type, {property: [form, cells, nulls]}) -> null. Adds documents as one statement. A column is as arcade_column gives
 * it, in one of the forms "", "int64", "float64", "bool", "datetime64[D]" and "datetime64[us]". */
int32_t arcade_append_columns(arcade_handle session, arcade_bytes *request, int32_t size);

/* (kind, [locations], type, settings, details) -> the report, as a map, with the first location under "source", less
 * any credentials. {"frame": a frame} may stand for the locations of a table. The kinds, and their details:
 *   "document", "vertex"  []
 *   "edge"                [[type, column, property] of the source, the same of the target, on missing]
 *   "database"            [], for IMPORT DATABASE of one location, which may be ""
 *   "preview"             [rows]; the reply has the format, dialect, columns and rows
 *   "class path"          []; the locations are the folders where classpath:// looks from now on, and the reply is None */
int32_t arcade_import(arcade_handle session, arcade_bytes *request, int32_t size);

/* (headers, [vertex entries], [edge entries], settings) -> the report, as a map. For "pgx" headers the settings are
 * [on missing]; for "neo4j", [delimiter, array delimiter, quote, id type, skip bad relationships, skip duplicate
 * nodes, report file], where "" stands for a default. */
int32_t arcade_import_graph(arcade_handle session, arcade_bytes *request, int32_t size);

/* ("database", path, [format, overwrite, [types to include], [types to exclude]]) -> statistics, as a map.
 * ("rows", path, [[rows, as maps], result or 0, [columns], escape formulas]) -> the number of rows. Writes CSV: the
 * given rows, then those left in the result, which the caller still releases. Without a result it needs no database.
 * ("text", path or "", [result, "csv", "json" or "jsonl", [columns to pick], escape formulas]) -> (bytes, whether there
 * are more, rows so far, cells escaped so far). Writes the rows to the file or, without a path, returns their next part. */
int32_t arcade_export(arcade_handle session, arcade_bytes *request, int32_t size);

/* (language, text, whether that is a location or null to guess, {parameters}, timeout in seconds or null)
 * -> (the number of statements, counters, [warnings], {what :param set}). Runs a script, committing each statement. */
int32_t arcade_script(arcade_handle session, arcade_bytes *request, int32_t size);

/* (action, language, text, details) serves a console. The first three need no database, and places count characters.
 *   "first"      whether the text has ended -> (language, start, end) of its first statement. The language "" is told
 *                from the statement, and the end is 0 while more text is needed.
 *   "tokens"     null -> [blanks and comments, token, ..., blanks and comments, what cannot be scanned]
 *   "parameters" null -> [the names that the text has as $name in Cypher, or as :name in SQL]
 *   "functions"  null -> [the names of the language's functions and procedures]
 *   "set"        a value -> null. Gives the parameter that the text names to each later "run" of the session.
 *   "writes"     null -> whether the statement needs a database that is open to write
 *   "run"        [file, line or 0, column, timeout, sync later, drop the rows of a write] -> null for a command such as
 *                BEGIN or :param, or else (whether it may write, a page of no rows). Variables last for the session. */
int32_t arcade_shell(arcade_handle session, arcade_bytes *request, int32_t size);

/* (kind, name, number, description, signature) -> null. Registers a routine that the caller runs and knows by its
 * number. For the kind "function" the signature is [least, most or -1] arguments. For a procedure, "read" or "write",
 * it is [{"name": ..., "default": ...}, ...], with no default where one is required, or null for any arguments. */
int32_t arcade_register(arcade_handle session, arcade_bytes *request, int32_t size);

/* (the session that gave ARCADE_CALLBACK) -> the request, or null if its work has been stopped. It is called on a second
 * session, which then works inside the calling statement until it answers, and serves only callbacks from then on.
 *   ("apply", number, rows, [[an argument of each row], ...], tagged)   wants [a result for each row]
 *   ("pull", number, [call, most rows], [arguments], tagged)            wants [[rows, as maps], whether they have ended]
 * The arguments are null after a call's first pull. tagged says whether any value is a tuple. */
int32_t arcade_take_callback(arcade_handle session, arcade_bytes *request, int32_t size);

/* (0, "", what was wanted) or (error, openCypher's name for it or "", message) -> [the calls that will not be pulled
 * again, though their rows had not ended]. No call is pulled after its statement's arcade_execute has returned.
 * A record is given as (9, rid). */
int32_t arcade_answer_callback(arcade_handle session, arcade_bytes *request, int32_t size);

#ifdef __cplusplus
}
#endif

#endif
