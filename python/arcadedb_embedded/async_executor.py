"""Work that runs in the background."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any, NoReturn, cast

from ._arguments import duration, flush_mode, function, listed, quoted, whole_number, wrong
from ._native import READ_ONLY
from ._values import are_plain, decode, encode_all
from ._worker import Callback, Outcome, Worker, run_alone, run_calls, run_compound, run_statements
from .exceptions import ArcadeDBError, ArgumentError, RecordNotFoundError, unsupported
from .graph import Document, Edge, Vertex
from .rid import RID

if TYPE_CHECKING:
    from .core import Database
    from .row import Result

Arguments = Sequence[Any] | Mapping[str, Any] | None
OnError = Callable[[Exception], object] | None
OnEdge = Callable[[Edge, bool, bool], object] | None


class AsyncExecutor:
    """Runs work in order on a thread of its own, several jobs to a transaction. Callbacks run after the commit.

    A job that fails leaves nothing, and the others go on. Its error goes to its ``error_callback`` and to that of
    ``on_error``. With neither, it is raised by the next ``wait_completion`` or ``close``.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._worker = Worker(database)
        self._parallel_level, self._back_pressure, self._use_wal, self._sync = 1, 0, True, "no"

    def __enter__(self) -> AsyncExecutor:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def set_commit_every(self, count: int) -> AsyncExecutor:
        """Sets how many jobs share a transaction at most."""
        self._worker.commit_every = whole_number("commit_every", count, 1)
        return self

    def get_commit_every(self) -> int:
        """Returns how many jobs share a transaction at most."""
        return self._worker.commit_every

    def set_parallel_level(self, level: int) -> AsyncExecutor:
        """Has no effect: jobs run in the order they were given, and each uses as many threads as it needs."""
        self._parallel_level = whole_number("the parallel level", level, 1)
        return self

    def get_parallel_level(self) -> int:
        """Returns the setting of ``set_parallel_level``."""
        return self._parallel_level

    get_thread_count = get_parallel_level

    def set_back_pressure(self, percentage: int) -> AsyncExecutor:
        """Has no effect: a caller waits when the queue is full."""
        if whole_number("the percentage", percentage, 0) > 100:
            raise wrong("the percentage", "from 0 to 100", percentage)
        self._back_pressure = percentage
        return self

    def get_back_pressure(self) -> int:
        """Returns the setting of ``set_back_pressure``."""
        return self._back_pressure

    def set_transaction_use_wal(self, use_wal: bool) -> AsyncExecutor:
        """Has no effect: every commit is logged."""
        self._use_wal = use_wal
        return self

    def is_transaction_use_wal(self) -> bool:
        """Returns the setting of ``set_transaction_use_wal``."""
        return self._use_wal

    def set_transaction_sync(self, sync_mode: str) -> AsyncExecutor:
        """Has no effect: these commits wait for the disk if the database's others do."""
        self._sync = flush_mode("sync_mode", sync_mode)
        return self

    def get_transaction_sync(self) -> str:
        """Returns the setting of ``set_transaction_sync``."""
        return self._sync

    def on_ok(self, callback: Callable[[], object]) -> AsyncExecutor:
        """Sets a function to call after each commit."""
        self._worker.on_ok = function("callback", callback)
        return self

    def on_error(self, callback: Callable[[Exception], object]) -> AsyncExecutor:
        """Sets a function to call with the error of each job that fails."""
        self._worker.on_error = function("callback", callback)
        return self

    def _submit(self, run: Any, work: Any, callback: Callback, error_callback: Callback = None) -> None:
        if callback is not None:
            function("callback", callback)
        if error_callback is not None:
            function("error_callback", error_callback)
        self._worker.submit((run, work, callback, error_callback))

    def command(
        self,
        language: str,
        command_text: str,
        callback: Callable[[Result], object] | None = None,
        args: Arguments = None,
        error_callback: OnError = None,
        **params: Any,
    ) -> None:
        """Queues a command, with ``args`` for each ``?`` or named ``params``. ``callback`` is given each row."""
        values = _encoded(args, params)
        if callback is None:
            self._submit(run_statements, [language, command_text, values], None, error_callback)
        else:
            self._submit(run_calls, self._rows_of(language, command_text, values, 0), callback, error_callback)

    def query(
        self,
        language: str,
        query_text: str,
        callback: Callable[[Result], object],
        args: Arguments = None,
        error_callback: OnError = None,
        **params: Any,
    ) -> None:
        """Queues a statement that only reads, as ``command`` does."""
        work = self._rows_of(language, query_text, _encoded(args, params), READ_ONLY)
        self._submit(run_calls, work, callback, error_callback)

    def _rows_of(self, language: str, source: str, values: list[Any], flags: int) -> Callable[[], Outcome]:
        database = self._database
        return lambda: zip(database._send(language, source, tuple(values), flags, None))

    def create_record(
        self, document: Document, callback: Callable[[Document], object] | None = None, error_callback: OnError = None
    ) -> None:
        """Queues a new document or vertex, which has its RID once it is committed."""
        if not isinstance(document, Document) or document._identity is not None:
            raise wrong("document", "a record that has not been saved", document)
        self._submit(_create_records, (document, *encode_all([document._properties])), callback, error_callback)

    def new_edge(
        self,
        source_vertex: Vertex,
        edge_type: str,
        destination_vertex_or_rid: Vertex | RID | str,
        light: bool = False,
        callback: OnEdge = None,
        **properties: Any,
    ) -> None:
        """Queues an edge. ``callback`` is given it, and False for each end, since neither is new."""
        database, content = self._database, _copied(properties, self._database)

        def work() -> Outcome:
            return [(database._new_edge(source_vertex, edge_type, destination_vertex_or_rid, content), False, False)]

        self._submit(run_calls, work, callback)

    def new_edge_by_keys(
        self,
        source_vertex_type: str,
        source_key_names: str | Sequence[str],
        source_key_values: Any,
        destination_vertex_type: str,
        destination_key_names: str | Sequence[str],
        destination_key_values: Any,
        create_vertex_if_not_exist: bool,
        edge_type: str,
        bidirectional: bool,
        light: bool,
        callback: OnEdge = None,
        **properties: Any,
    ) -> None:
        """Queues an edge between the vertices with some keys. ``callback`` is given it, and whether each end is new."""
        database, content = self._database, _copied(properties, self._database)
        source = source_vertex_type, _key(source_key_names, source_key_values)
        destination = destination_vertex_type, _key(destination_key_names, destination_key_values)

        def end(type_name: str, key: dict[str, Any]) -> tuple[Document, bool]:
            if (found := database.lookup_by_key(type_name, list(key), list(key.values()))) is not None:
                return found, False
            if not create_vertex_if_not_exist:
                raise RecordNotFoundError(f"no {type_name} has the key {key}")
            return Vertex(database, type_name, dict(key)).save(), True

        def work() -> Outcome:
            (start, new_start), (stop, new_stop) = end(*source), end(*destination)
            return [(database._new_edge(start, edge_type, stop, content), new_start, new_stop)]

        self._submit(run_compound, work, callback)

    def transaction(
        self,
        tx_block: Callable[[], object],
        retries: int | None = None,
        ok_callback: Callable[[], object] | None = None,
        error_callback: OnError = None,
        slot: int | None = None,
    ) -> None:
        """Queues a function to run in a transaction of its own, as ``Database.run_in_transaction`` does."""
        database, block = self._database, function("tx_block", tx_block)
        limit = {} if retries is None else {"retries": whole_number("retries", retries, 0)}

        def work() -> Outcome:
            database.run_in_transaction(block, **limit)
            return [()]

        self._submit(run_alone, work, ok_callback, error_callback)

    def scan_type(
        self,
        type_name: str,
        callback: Callable[[Document], object],
        polymorphic: bool = True,
        error_callback: Callable[[RID, Exception], object] | None = None,
    ) -> None:
        """Waits for the queue, and then gives each record to ``callback`` until that returns False."""
        function("callback", callback)
        self._worker.check_open()
        self._worker.wait(None)
        for row in self._database.query("sql", f"SELECT FROM {quoted(type_name)}"):
            record = cast(Document, row.get_element())
            try:
                if (polymorphic or record.get_type_name() == type_name) and callback(record) is False:
                    return
            except Exception as error:
                if error_callback is None:
                    raise
                if error_callback(RID(record._number()), error) is False:
                    return

    def append_samples(
        self, type_name: str, timestamps: Sequence[int], *column_values: Sequence[Any], primitive: bool = False
    ) -> NoReturn:
        """Raises an error: there are no time series."""
        unsupported("append_samples", "time series")

    def is_pending(self) -> bool:
        """Reports whether any job is queued or running."""
        return self._worker.unfinished > 0

    is_processing = is_pending

    def is_closed(self) -> bool:
        """Reports whether the executor has stopped taking jobs."""
        return self._worker.closed

    def wait_completion(self, timeout_ms: int | None = None) -> None:
        """Returns once every job has been committed, and raises the first error since the last call."""
        self._worker.wait(None if timeout_ms is None else duration("timeout_ms", timeout_ms))
        self._worker.raise_errors()

    def kill(self) -> None:
        """Drops the jobs that have not started."""
        self._worker.discard()

    def close(self) -> None:
        """Waits as ``wait_completion`` does, and takes no more jobs."""
        try:
            self.wait_completion()
        finally:
            self._worker.closed = True


def _encoded(args: Arguments, params: dict[str, Any]) -> list[Any]:
    if args is not None and params:
        raise ArgumentError("pass either args or named parameters, not both")
    if type(args) is tuple or type(args) is list:
        return list(args) if are_plain(map(type, args)) else encode_all(args)
    if params or isinstance(args, Mapping):
        return encode_all([params or args])
    return [] if args is None else encode_all(listed("args", args))


def _copied(properties: dict[str, Any], database: Database) -> dict[str, Any]:
    """The caller may change a list before the job runs."""
    return dict(decode(encode_all([properties])[0], database))


def _key(names: str | Sequence[str], values: Any) -> dict[str, Any]:
    keys = [names] if isinstance(names, str) else listed("the key's names", names)
    cells = values if isinstance(values, (list, tuple)) else [values]
    if len(keys) != len(cells):
        raise wrong("the key's values", f"one for each of {keys}", values)
    return dict(zip(keys, cells, strict=True))


def _create_records(database: Database, records: list[tuple[Document, dict[str, Any]]]) -> list[Outcome]:
    """Appends them together or, if one fails, each half by itself."""
    runs = [list(same) for _, same in groupby(records, lambda record: (record[0]._type_name, type(record[0])))]
    groups = [[run[0][0]._type_name, run[0][0]._KIND, [record[1] for record in run], [], []] for run in runs]
    try:
        firsts = database._session().call("append", (groups,))
    except ArcadeDBError as error:
        half = len(records) // 2
        if not half:
            return [error]
        return _create_records(database, records[:half]) + _create_records(database, records[half:])
    return [
        _created(document, number)
        for first, run in zip(firsts, runs, strict=True)
        for number, (document, _) in enumerate(run, first)
    ]


def _created(document: Document, number: int) -> Iterator[tuple[Document]]:
    """A generator, so that the record gets its RID only after the commit."""
    document._identity = (number, document._type_name, document._KIND[0], 0, 0)
    yield (document,)
