"""Commands that run in the background."""

from __future__ import annotations

import threading
import warnings
import weakref
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ._arguments import duration, function, listed, whole_number
from ._native import check_process
from ._values import are_plain, encode_all
from .exceptions import ArcadeDBError, ArcadeDBWarning, ArgumentError, ClosedError, QueryTimeoutError

if TYPE_CHECKING:
    from .core import Database
    from .results import ResultSet

_MOST_QUEUED = 100_000
_LINGER_SECONDS = 0.05


class _Command(NamedTuple):
    language: str
    text: str
    args: tuple[Any, ...]  # encoded
    callback: Callable[[ResultSet], object] | None
    error_callback: Callable[[Exception], object] | None


class AsyncExecutor:
    """Runs commands in order on a thread of its own, several to a transaction.

    A command that fails leaves nothing, and the others go on. Its error goes to its ``error_callback`` or else is
    raised by the next ``wait_completion`` or ``close``.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._commit_every = 10_000
        self._parallel_level = 1
        self._use_wal = True
        self._changed = threading.Condition()
        self._queue: deque[_Command] = deque()
        self._unfinished = 0
        self._waiting = 0
        self._worker: threading.Thread | None = None
        self._closed = False
        self._errors: list[BaseException] = []
        weakref.finalize(self, _warn_of, self._errors)

    def __enter__(self) -> AsyncExecutor:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def set_commit_every(self, count: int) -> AsyncExecutor:
        """Sets how many commands share a transaction at most."""
        self._commit_every = whole_number("commit_every", count, 1)
        return self

    def get_commit_every(self) -> int:
        return self._commit_every

    def set_parallel_level(self, level: int) -> AsyncExecutor:
        """Has no effect: commands run in the order they were given, and each uses as many threads as it needs."""
        self._parallel_level = whole_number("the parallel level", level, 1)
        return self

    def get_parallel_level(self) -> int:
        return self._parallel_level

    def set_transaction_use_wal(self, use_wal: bool) -> AsyncExecutor:
        """Has no effect: every commit is logged."""
        self._use_wal = use_wal
        return self

    def is_transaction_use_wal(self) -> bool:
        return self._use_wal

    def is_pending(self) -> bool:
        return self._unfinished > 0

    def is_closed(self) -> bool:
        return self._closed

    def command(
        self,
        language: str,
        command_text: str,
        callback: Callable[[ResultSet], object] | None = None,
        args: Sequence[Any] | Mapping[str, Any] | None = None,
        error_callback: Callable[[Exception], object] | None = None,
        **params: Any,
    ) -> None:
        """Queues a command, with ``args`` for each ``?`` or named ``params``. ``callback`` runs after its commit."""
        if args is not None and params:
            raise ArgumentError("pass either args or named parameters, not both")
        if callback is not None:
            function("callback", callback)
        if error_callback is not None:
            function("error_callback", error_callback)
        if type(args) is not tuple:
            named = params or isinstance(args, Mapping)
            args = (params or args,) if named else () if args is None else tuple(listed("args", args))
        values = args if are_plain(map(type, args)) else tuple(encode_all(args))
        check_process()
        with self._changed:
            while len(self._queue) >= _MOST_QUEUED and threading.current_thread() is not self._worker:
                self._changed.wait()
            if self._closed:
                raise ClosedError("the executor is closed; async_executor() gives a new one")
            self._queue.append(_Command(language, command_text, values, callback, error_callback))
            self._unfinished += 1
            if self._worker is None:  # it ends when it has nothing to do, so the process can exit
                self._worker = threading.Thread(target=self._work, name="arcadedb-async", daemon=False)
                self._worker.start()
            elif len(self._queue) == min(self._commit_every, _MOST_QUEUED):
                self._changed.notify_all()

    def _take(self) -> list[_Command]:
        with self._changed:
            full = min(self._commit_every, _MOST_QUEUED)
            self._changed.wait_for(lambda: len(self._queue) >= full or self._waiting, _LINGER_SECONDS)
            batch = [self._queue.popleft() for _ in range(min(len(self._queue), full))]
            if not batch:
                self._worker = None
            return batch

    def _work(self) -> None:
        while batch := self._take():
            try:
                for command, outcome in zip(batch, self._run(batch), strict=True):
                    self._report(command, outcome)
            finally:
                with self._changed:
                    self._unfinished -= len(batch)
                    self._changed.notify_all()

    def _run(self, batch: list[_Command]) -> list[ResultSet | Exception]:
        try:
            with self._database.transaction():
                return list(map(self._attempt, batch))
        except ArcadeDBError:  # the commit failed; alone, only the commands at fault will
            return list(map(self._attempt, batch))

    def _attempt(self, command: _Command) -> ResultSet | Exception:
        try:
            return self._database._send(command.language, command.text, command.args, 0, None)
        except BaseException as error:  # also a warning that is made an error, or a function's SystemExit
            return error if isinstance(error, Exception) else ArcadeDBError(f"the command raised {error!r}")

    def _report(self, command: _Command, outcome: ResultSet | Exception) -> None:
        try:
            if not isinstance(outcome, Exception):
                if command.callback is not None:
                    command.callback(outcome)
            elif command.error_callback is not None:
                command.error_callback(outcome)
            else:
                self._errors.append(outcome)
        except BaseException as error:  # even a SystemExit, which would end the thread and leave the queue stuck
            self._errors.append(error)

    def wait_completion(self, timeout_ms: int | None = None) -> None:
        """Returns once every command has been committed, and raises the first error since the last call."""
        timeout = None if timeout_ms is None else duration("timeout_ms", timeout_ms) / 1000
        check_process()
        with self._changed:
            if threading.current_thread() is self._worker:
                raise ArgumentError("a callback cannot wait for the executor that is running it")
            self._waiting += 1
            self._changed.notify_all()
            try:
                if not self._changed.wait_for(lambda: self._unfinished == 0, timeout):
                    raise QueryTimeoutError(f"{self._unfinished} commands are still pending after {timeout_ms} ms")
            finally:
                self._waiting -= 1
            errors = self._errors[:]
            self._errors.clear()
        if len(errors) > 1 and isinstance(errors[0], ArcadeDBError):
            raise type(errors[0])(f"{len(errors)} commands failed; the first: {errors[0]}") from errors[0]
        if errors:
            raise errors[0]

    def close(self) -> None:
        """Waits as ``wait_completion`` does, and takes no more commands."""
        try:
            self.wait_completion()
        finally:
            self._closed = True


def _warn_of(errors: list[BaseException]) -> None:
    if errors:
        message = f"{len(errors)} background commands failed, and nothing waited for them; the first: {errors[0]}"
        errors.clear()
        warnings.warn(message, ArcadeDBWarning, stacklevel=1)
