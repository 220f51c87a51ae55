"""Opening a database, and everything that is done with an open one."""

from __future__ import annotations

import atexit
import os
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, NoReturn

from ._arguments import Path, flag, flush_mode, mapping, memory_size, path_text, whole_number, wrong
from ._native import PACKED, READ_ONLY, Handle, Session, check_process, is_forked
from ._values import PLAIN, encode_all, encode_arguments
from .async_executor import AsyncExecutor
from .bulk import GraphImports
from .exceptions import ClosedError, unsupported, warn
from .exporter import Exports
from .graph_batch import GraphBatch
from .importer import Imports, share_class_path
from .inserts import Inserts
from .progress import Setting, Watch, checked, watching
from .records import Records
from .results import PackedResultSet, ResultSet
from .routines import Callbacks, Routine, Routines
from .schema import Schema
from .scripts import Scripts
from .transactions import T, TransactionContext, run_with_retries
from .vector import Vectors

_open_databases: weakref.WeakValueDictionary[int, Database] = weakref.WeakValueDictionary()
default_memory_limit = 0  # which leaves it to the engine


def create_database(
    path: Path,
    jvm_kwargs: Mapping[str, Any] | None = None,
    *,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    allow_local_urls: bool = False,
    import_dir: Path | None = None,
    progress: Setting = None,
) -> Database:
    """Creates a database in a folder, and opens it. It never overwrites one. The options are ``open_database``'s."""
    limits, access = _limits(jvm_kwargs, memory_limit, threads), _access(allow_local_urls, import_dir)
    return _open(path, "create", limits, access, checked(progress))


def open_database(
    path: Path,
    jvm_kwargs: Mapping[str, Any] | None = None,
    *,
    read_only: bool = False,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    allow_local_urls: bool = False,
    import_dir: Path | None = None,
    progress: Setting = None,
) -> Database:
    """Opens a database, recovering it if it was not closed.

    With ``read_only`` it refuses writes, and several processes can have it open at once.
    ``memory_limit`` is in bytes or text such as ``"512MB"``; the default is a quarter of the machine's memory.
    ``threads`` bounds those of one statement or import; the default is one for each core.
    ``allow_local_urls`` lets imports download from loopback, link-local and private addresses.
    ``import_dir`` is a folder in which relative paths and ``file:///`` URLs are looked for first.
    ``progress`` is False for no progress bars, True for bars at once and anywhere, or a function to call instead.
    """
    limits, access = _limits(jvm_kwargs, memory_limit, threads), _access(allow_local_urls, import_dir)
    return _open(path, "read" if read_only else "write", limits, access, checked(progress))


def restore_database(
    file: Path,
    path: Path,
    *,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    allow_local_urls: bool = False,
    import_dir: Path | None = None,
    progress: Setting = None,
) -> Database:
    """Makes a database from the file that ``BACKUP DATABASE`` wrote, and opens it. It never overwrites one."""
    limits, access = _limits(None, memory_limit, threads), _access(allow_local_urls, import_dir)
    checked(progress)
    Session().call("restore", (path_text("file", file).removeprefix("file://"), path_text("path", path)))
    return _open(path, "write", limits, access, progress)


def database_exists(path: Path) -> bool:
    """Reports whether a folder holds a database."""
    return bool(Session().call("exists", (path_text("path", path),)))


def _limits(jvm_kwargs: Mapping[str, Any] | None, memory: int | str | None, threads: int | None) -> tuple[int, int]:
    heap_size = mapping("jvm_kwargs", jvm_kwargs).get("heap_size")
    memory = heap_size if memory is None else memory
    return (
        default_memory_limit if memory is None else memory_size(memory),
        0 if threads is None else whole_number("threads", threads, 1),
    )


def _access(allow_local_urls: bool, import_dir: Path | None) -> tuple[bool, str]:
    folder = "" if import_dir is None else os.path.abspath(path_text("import_dir", import_dir))
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise wrong("import_dir", "a folder", import_dir)
    return flag("allow_local_urls", allow_local_urls), folder


def _open(path: Path, mode: str, limits: tuple[int, int], access: tuple[bool, str], progress: Setting) -> Database:
    given = path_text("path", path)
    handle, absolute = Session().call("open", (given, mode, *limits, *access))
    return Database(handle, absolute, given, progress)


def _may_import(command: object) -> bool:
    return type(command) is str and ("import" in command.lower() or "classpath:" in command)


class DatabaseFactory:
    """Creates or opens the database in a folder."""

    def __init__(self, path: Path, jvm_kwargs: Mapping[str, Any] | None = None) -> None:
        self._path, self._jvm_kwargs = path, jvm_kwargs

    def create(self) -> Database:
        return create_database(self._path, self._jvm_kwargs)

    def open(self) -> Database:
        return open_database(self._path, self._jvm_kwargs)

    def exists(self) -> bool:
        return database_exists(self._path)


# Registered on import, so that it runs after the exit handlers of the code that uses a database.
@atexit.register
def close_all() -> None:
    with ExitStack() as stack:  # which goes on past a failure
        for reference in _open_databases.valuerefs():  # a copy, which other threads cannot disturb
            if (database := reference()) is not None:
                stack.callback(database.close)


class Database(Exports, GraphImports, Imports, Inserts, Records, Routines, Scripts, Vectors):
    """An open database. Threads may share it; each has its own transactions. It closes when it is forgotten."""

    def __init__(self, handle: int, path: str, given_path: str, progress: Setting) -> None:
        self._handle, self._progress = Handle(handle), progress
        self._path, self._given_path = path, given_path
        self._known_types, self._key_queries = set(), {}
        self._local = threading.local()
        self._executor: AsyncExecutor | None = None
        self._executor_lock = threading.Lock()
        self._read_your_writes = True
        self._imports_nothing = ""  # the last such command, which a loop need not search again
        self._routines: dict[int, Routine] = {}
        _open_databases[handle] = self

    def __repr__(self) -> str:
        return f"<Database {self._path!r}{'' if self.is_open() else ' closed'}>"

    def __enter__(self) -> Database:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Waits for background commands, rolls back open transactions, and closes. A second call does nothing."""
        self._close(drop=False)

    def drop(self) -> None:
        """Closes the database and deletes its files."""
        self._check_open()
        self._close(drop=True)

    def _close(self, drop: bool) -> None:
        if is_forked():  # the database is the parent's
            self._handle.release()
            return
        try:
            if self._executor is not None:
                self._executor.close()
        finally:
            # Marked first, for the threads that the closing interrupts.
            handle, self._handle = self._handle, Handle(0)
            Session(handle.number).call("close", (drop,))

    def is_open(self) -> bool:
        """Reports whether the database can still be used."""
        return self._handle.number != 0

    def _check_open(self) -> None:
        check_process()
        if not self.is_open():
            raise ClosedError("the database is closed")

    def get_name(self) -> str:
        """Returns the name of the database's folder."""
        return os.path.basename(self._path)

    def get_database_path(self) -> str:
        """Returns the path as it was given."""
        return self._given_path

    def _session(self) -> Session:
        session: Session | None = getattr(self._local, "session", None)
        if session is None:
            session = self._local.session = self._new_session()
        return session

    def _new_session(self) -> Session:
        # By a weak reference, or the database would not close when it is forgotten.
        weakly = weakref.ref(self)
        return Session(self._handle.number, partial(Callbacks, weakly), partial(Watch, weakly))

    @contextmanager
    def _using(self, session: Session) -> Iterator[None]:
        """Sends this thread's calls in a block through another session."""
        before, self._local.session = self._session(), session
        try:
            yield
        finally:
            self._local.session = before

    # Statements

    def query(
        self, language: str, command: str, *args: Any, timeout: float | None = None, progress: Setting = None
    ) -> ResultSet:
        """Runs a statement that only reads, in "sql", "sqlscript" or "opencypher".

        ``args`` fill each ``?`` in turn, or are one dict for ``:name`` and ``$name``. ``timeout`` is in seconds.
        ``progress`` overrides ``open_database``'s.
        """
        for arg in args:  # which beats any built-in on a few items
            if type(arg) not in PLAIN:
                args = encode_arguments(args)
                break
        if type(command) is str and "classpath:" in command:
            share_class_path(self)
        return self._send(language, command, args, READ_ONLY, timeout, progress)

    def command(
        self, language: str, command: str, *args: Any, timeout: float | None = None, progress: Setting = None
    ) -> ResultSet:
        """Runs any statement, as ``query`` does. Outside a transaction it commits by itself."""
        for arg in args:  # which beats any built-in on a few items
            if type(arg) not in PLAIN:
                args = encode_arguments(args)
                break
        if command is self._imports_nothing or not _may_import(command):
            self._imports_nothing = command
            return self._send(language, command, args, PACKED, timeout, progress)
        share_class_path(self)  # a wrong guess costs only a call
        results = self._send(language, command, args, 0, timeout, progress)
        rows = results._page[0]
        if rows and "warnings" in rows[0] and rows[0].get("operation") == "import database":
            warn(rows[0]["warnings"])
        return results

    def _send(
        self,
        language: str,
        source: str,
        args: tuple[Any, ...],
        flags: int,
        timeout: float | None,
        progress: Setting = None,
    ) -> ResultSet:
        if progress is not None:
            with watching(self, progress):
                results = self._send(language, source, args, flags, timeout)
            results._progress = progress
            return results
        try:
            session = self._local.session
        except AttributeError:
            session = self._session()
        if timeout is not None:
            [timeout] = encode_all([timeout])
        page = session.call("execute", (language, source, args, flags, timeout))
        if type(page) is bytes:
            results = PackedResultSet()
            results._database = self
            results._packed = page
            return results
        results = ResultSet()
        results._database = self
        results._page = page
        results._at = 0
        results._cursor = Handle(page[5]) if page[5] else None
        if page[4]:
            warn(page[4][0])
        return results

    # Transactions

    def _transaction(self, action: str) -> int:
        return int(self._session().call("transaction", (action,)))

    def transaction(self) -> TransactionContext:
        """Returns a context manager that commits at the end of its block, or rolls back if that raises."""
        return TransactionContext(self)

    def run_in_transaction(self, fn: Callable[[], T], retries: int = 12, backoff_s: float = 0.005) -> T:
        """Calls ``fn`` in a transaction, commits, and returns what ``fn`` did.

        After a ConflictError it starts again, up to ``retries`` times, and waits about ``backoff_s`` seconds longer
        each time. A DuplicateKeyError is retried once.
        """
        return run_with_retries(self, fn, retries, backoff_s)

    def begin(self) -> None:
        """Begins a transaction on this thread. One begun inside another is independent of it."""
        self._transaction("begin")

    def commit(self) -> None:
        """Commits this thread's latest transaction."""
        self._transaction("commit")

    def rollback(self) -> None:
        """Undoes this thread's latest transaction."""
        self._transaction("rollback")

    def is_transaction_active(self) -> bool:
        """Reports whether this thread has a transaction open."""
        return self._transaction("depth") > 0

    def set_wal_flush(self, mode: str) -> None:
        """With "no", commits do not wait for the disk: they survive the end of the process, but not a power cut."""
        self._transaction("sync off" if flush_mode("the mode", mode) == "no" else "sync on")

    def set_read_your_writes(self, enabled: bool) -> None:
        """Has no effect: a transaction always sees its own writes, at no cost."""
        self._read_your_writes = enabled

    def is_read_your_writes(self) -> bool:
        """Returns what ``set_read_your_writes`` was last given."""
        return self._read_your_writes

    def set_auto_transaction(self, enabled: bool) -> None:
        """Has no effect: a write outside a transaction always commits by itself."""
        self._check_open()

    # Helpers

    @property
    def schema(self) -> Schema:
        """The types, properties and indexes."""
        self._check_open()
        return Schema(self)

    def get_java_database(self) -> NoReturn:
        """Raises an error: there are no Java objects."""
        unsupported("get_java_database", "Java objects")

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
        self._check_open()
        if wal_flush is not None:
            flush_mode("wal_flush", wal_flush)
        return GraphBatch(self, batch_size)

    def async_executor(self) -> AsyncExecutor:
        """Returns the database's executor of background commands, or a new one if that was closed."""
        self._check_open()
        with self._executor_lock:
            if self._executor is None or self._executor.is_closed():
                self._executor = AsyncExecutor(self)
            return self._executor
