"""Opening a database, and everything that is done with an open one."""

from __future__ import annotations

import os
import threading
import warnings
import weakref
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from typing import Any, cast

from ._native import Handle, Session, is_forked
from ._values import PLAIN, encode_all
from .async_executor import AsyncExecutor
from .exceptions import ArcadeDBWarning, ArgumentError, ClosedError, RecordNotFoundError, SchemaError
from .exporter import export_database
from .graph import Document, Vertex, quoted
from .graph_batch import GraphBatch
from .importer import ImportResult
from .results import ResultSet
from .rid import RID
from .transactions import TransactionContext

Path = str | os.PathLike[str]

_READ_ONLY = 1
_open_databases: weakref.WeakSet[Database] = weakref.WeakSet()
default_memory_limit = 0  # which leaves it to the engine


def create_database(
    path: Path,
    jvm_kwargs: Mapping[str, Any] | None = None,
    *,
    memory_limit: int | str | None = None,
    threads: int | None = None,
) -> Database:
    """Creates a database in a folder, and opens it. It never overwrites one. The options are ``open_database``'s."""
    return _open(path, True, memory_limit or (jvm_kwargs or {}).get("heap_size"), threads)


def open_database(
    path: Path,
    jvm_kwargs: Mapping[str, Any] | None = None,
    *,
    memory_limit: int | str | None = None,
    threads: int | None = None,
) -> Database:
    """Opens a database, recovering it if it was not closed.

    ``memory_limit`` is in bytes or text such as ``"512MB"``; the default is a quarter of the machine's memory.
    ``threads`` bounds those of one statement or import; the default is one for each core.
    """
    return _open(path, False, memory_limit or (jvm_kwargs or {}).get("heap_size"), threads)


def database_exists(path: Path) -> bool:
    """Reports whether a folder holds a database."""
    return bool(Session().call("exists", (_path_text(path),)))


def _open(path: Path, create: bool, memory_limit: int | str | None, threads: int | None) -> Database:
    if threads is not None and (not isinstance(threads, int) or threads < 1):
        raise ArgumentError(f"threads must be a whole number of at least 1, not {threads!r}")
    limit = default_memory_limit if memory_limit is None else parse_size(memory_limit)
    return Database(*Session().call("open", (_path_text(path), create, limit, threads or 0)))


def _path_text(path: Path) -> str:
    if not isinstance(path, (str, os.PathLike)):
        raise ArgumentError(f"expected a path, but got a value of type {type(path).__name__}")
    return os.path.expanduser(path)


def parse_size(size: int | str) -> int:
    """Reads a number of bytes, or text such as "8g" or "512MB", in powers of 1024."""
    text = str(size).strip().lower().removesuffix("ib").removesuffix("b")
    scale = 1024 ** ("kmgt".find(text[-1:] or " ") + 1)
    try:
        count = int(float(text[:-1] if scale > 1 else text) * scale)
    except (ValueError, OverflowError):
        count = 0
    if not 16 << 20 <= count < 1 << 60:
        raise ArgumentError(f"{size!r} is not a memory limit; give 16 MB or more, as in '512MB' or '8g'")
    return count


def close_all() -> None:
    with ExitStack() as stack:  # which goes on past a failure
        for database in list(_open_databases):
            stack.callback(database.close)


def _close(handle: int, sessions: weakref.WeakSet[Session], drop: bool = False) -> None:
    if is_forked():  # the database is the parent's
        return
    closing = Session(handle)
    for session in list(sessions):
        session.release()
    closing.call("close", (drop,))


class Database:
    """An open database. Threads may share it; each has its own transactions. It closes when it is forgotten."""

    def __init__(self, handle: int, path: str) -> None:
        self._handle = handle
        self._path = path
        self._local = threading.local()
        self._sessions: weakref.WeakSet[Session] = weakref.WeakSet()
        self._executor: AsyncExecutor | None = None
        self._read_your_writes = True
        self._finalizer = weakref.finalize(self, _close, handle, self._sessions)
        _open_databases.add(self)

    def __repr__(self) -> str:
        return f"<Database {self._path!r}{'' if self.is_open() else ' closed'}>"

    def __enter__(self) -> Database:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Waits for background commands, rolls back open transactions, and closes. A second call does nothing."""
        try:
            if self._executor is not None and not is_forked():
                self._executor.close()
        finally:
            self._finalizer()

    def drop(self) -> None:
        """Closes the database and deletes its files."""
        if self._finalizer.detach() is None:
            raise ClosedError("the database is closed; open it to drop it")
        _close(self._handle, self._sessions, drop=True)

    def is_open(self) -> bool:
        return self._finalizer.alive

    def get_name(self) -> str:
        return os.path.basename(self._path)

    def get_database_path(self) -> str:
        return self._path

    def _session(self) -> Session:
        session: Session | None = getattr(self._local, "session", None)
        if session is None:
            session = self._local.session = Session(self._handle)
            self._sessions.add(session)
        return session

    # Statements

    def query(self, language: str, command: str, *args: Any, timeout: float | None = None) -> ResultSet:
        """Runs a statement that only reads, in "sql", "sqlscript" or "opencypher".

        ``args`` fill each ``?`` in turn, or are one dict for ``:name`` and ``$name``. ``timeout`` is in seconds.
        """
        for arg in args:  # which beats any built-in on a few items
            if type(arg) not in PLAIN:
                args = tuple(encode_all(args))
                break
        return self._send(language, command, args, _READ_ONLY, timeout)

    def command(self, language: str, command: str, *args: Any, timeout: float | None = None) -> ResultSet:
        """Runs any statement, as ``query`` does. Outside a transaction it commits by itself."""
        for arg in args:  # which beats any built-in on a few items
            if type(arg) not in PLAIN:
                args = tuple(encode_all(args))
                break
        return self._send(language, command, args, 0, timeout)

    def _send(self, language: str, text: str, args: tuple[Any, ...], flags: int, timeout: float | None) -> ResultSet:
        try:
            session = self._local.session
        except AttributeError:
            session = self._session()
        results = ResultSet()
        page = results._page = session.call("execute", (language, text, args, flags, timeout))
        results._database = self
        results._at = 0
        results._cursor = Handle(page[3]) if page[3] else None
        return results

    # Transactions

    def _transaction(self, action: str) -> int:
        return int(self._session().call("transaction", (action,)))

    def transaction(self) -> TransactionContext:
        """Returns a context manager that commits at the end of its block, or rolls back if that raises."""
        return TransactionContext(self)

    def begin(self) -> None:
        """Begins a transaction on this thread. One begun inside another is independent of it."""
        self._transaction("begin")

    def commit(self) -> None:
        self._transaction("commit")

    def rollback(self) -> None:
        self._transaction("rollback")

    def is_transaction_active(self) -> bool:
        return self._transaction("depth") > 0

    def set_wal_flush(self, mode: str) -> None:
        """With "no", commits do not wait for the disk: they survive the end of the process, but not a power cut."""
        if mode not in ("no", "yes_nometadata", "yes_full"):
            raise ArgumentError(f"the mode must be 'no', 'yes_nometadata' or 'yes_full', not {mode!r}")
        self._transaction("sync off" if mode == "no" else "sync on")

    def set_read_your_writes(self, enabled: bool) -> None:
        """Has no effect: a transaction always sees its own writes, at no cost."""
        self._read_your_writes = enabled

    def is_read_your_writes(self) -> bool:
        return self._read_your_writes

    # Records

    def new_document(self, type_name: str) -> Document:
        """Returns a document that is stored by its ``save``."""
        return Document(self, type_name, {})

    def new_vertex(self, type_name: str) -> Vertex:
        """Returns a vertex that is stored by its ``save``."""
        return Vertex(self, type_name, {})

    def lookup_by_rid(self, rid: RID | str) -> Document:
        """Returns the record with a RID, as a Document, Vertex or Edge."""
        result = self.query("sql", "SELECT FROM ?", rid).first()
        if result is None:
            raise RecordNotFoundError(f"record {rid} does not exist")
        return cast(Document, result.get_element())

    def count_type(self, type_name: str) -> int:
        """Returns the number of records of a type and its subtypes, and 0 if there is no such type."""
        try:
            return int(self.query("sql", f"SELECT count(*) AS n FROM {quoted(type_name)}").one().get("n"))
        except SchemaError:
            return 0

    def graph_batch(
        self,
        *,
        batch_size: int | None = None,
        expected_edge_count: int | None = None,
        edge_list_initial_size: int | None = None,
        light_edges: bool | None = None,
        bidirectional: bool | None = None,
        commit_every: int | None = None,
        use_wal: bool | None = None,
        wal_flush: str | None = None,
        pre_allocate_edge_chunks: bool | None = None,
        parallel_flush: bool | None = None,
        commit_retries: int | None = None,
        commit_retry_delay_ms: int | None = None,
        chunk_cache_capacity: int | None = None,
        max_deferred_incoming_edges: int | None = None,
    ) -> GraphBatch:
        """Returns a batch that flushes every ``batch_size`` edges. The other options have nothing to tune here."""
        return GraphBatch(self, batch_size)

    def async_executor(self) -> AsyncExecutor:
        """Returns the database's executor of background commands, or a new one if that was closed."""
        if not self.is_open():
            raise ClosedError("the database is closed")
        if self._executor is None or self._executor.is_closed():
            self._executor = AsyncExecutor(self)
        return self._executor

    # Files

    def import_documents(self, source: Path, document_type: str = "Document", **options: Any) -> ImportResult:
        """Loads a CSV file as documents: in parallel, and all or nothing.

        Cells convert to the type's declared properties, and the other columns' types are inferred. An empty cell is
        null. ``options`` are the importer's settings in snake case, such as ``delimiter`` or ``on_row_error``.
        """
        return self._import("document", source, document_type, [], options)

    def import_vertices(self, source: Path, vertex_type: str, key: str | None = None, **options: Any) -> ImportResult:
        """Loads a CSV file as vertices, as ``import_documents`` does. The column ``key`` gets a unique index."""
        return self._import("vertex", source, vertex_type, [key or ""], options)

    def import_edges(
        self,
        source: Path,
        edge_type: str,
        from_: tuple[str, ...],
        to: tuple[str, ...],
        on_missing: str = "error",
        **options: Any,
    ) -> ImportResult:
        """Loads a CSV file as edges, as ``import_documents`` does.

        An end is ``(type, column)``, or ``(type, column, key_property)`` if the vertices' key has another name.
        ``on_missing`` says what a key that no vertex has leads to: "error", "skip" or "create".
        """
        return self._import("edge", source, edge_type, [_end("from_", from_), _end("to", to), on_missing], options)

    def _import(
        self, kind: str, source: Path, type_name: str, details: list[Any], options: dict[str, Any]
    ) -> ImportResult:
        path, settings = _path_text(source), dict(options.pop("extra_settings", None) or {})
        settings.update((name.replace("_", ""), setting) for name, setting in options.items())
        report = self._session().call("import", (kind, path, type_name, *encode_all([settings, details])))
        for warning in report.get("warnings", ()):
            warnings.warn(warning, ArcadeDBWarning, stacklevel=3)
        return ImportResult("OK", "import " + {"vertex": "vertices"}.get(kind, kind + "s"), path, report)

    def export_database(
        self,
        file_path: Path,
        format: str = "jsonl",
        overwrite: bool = False,
        include_types: Iterable[str] | None = None,
        exclude_types: Iterable[str] | None = None,
        verbose: int = 1,
    ) -> dict[str, Any]:
        """Writes the database in ArcadeDB's JSONL format. A relative path is taken to be under ``exports/``."""
        return export_database(self, _path_text(file_path), format, overwrite, include_types, exclude_types, verbose)


def _end(argument: str, end: tuple[str, ...]) -> list[str]:
    if not isinstance(end, (tuple, list)) or len(end) not in (2, 3) or not all(isinstance(part, str) for part in end):
        raise ArgumentError(f"{argument} must be (type, column) or (type, column, key_property), not {end!r}")
    return [*end, ""][:3]
