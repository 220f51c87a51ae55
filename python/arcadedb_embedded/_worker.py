"""The thread that runs an executor's jobs in order, many to a transaction."""

from __future__ import annotations

import threading
import warnings
import weakref
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import partial
from itertools import chain, groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from ._native import check_process, error_of
from .exceptions import ArcadeDBError, ArcadeDBWarning, ArgumentError, ClosedError, QueryTimeoutError, warn

if TYPE_CHECKING:
    from .core import Database

Callback = Callable[..., object] | None
# A job that succeeded leaves None, or the arguments for each call of its callback, to be read after the commit.
Outcome = Iterable[tuple[Any, ...]] | Exception | None
# A runner takes the work of neighbouring jobs together.
Runner = Callable[["Database", list[Any]], list[Outcome]]
Job = tuple[Runner, Any, Callback, Callback]  # with its work, callback and error callback

_MOST_QUEUED = 100_000
_LINGER_SECONDS = 0.05
_FEW = 4


def run_calls(_: Database, calls: list[Callable[[], Outcome]]) -> list[Outcome]:
    outcomes = []
    for call in calls:
        try:
            outcomes.append(call())
        except BaseException as error:  # also a warning that is made an error, or a function's SystemExit
            outcomes.append(error if isinstance(error, Exception) else ArcadeDBError(f"the command raised {error!r}"))
    return outcomes


def run_alone(database: Database, calls: list[Callable[[], Outcome]]) -> list[Outcome]:
    """Runs calls that have transactions of their own."""
    return run_calls(database, calls)


def run_compound(database: Database, calls: list[Callable[[], Outcome]]) -> list[Outcome]:
    """Runs calls of several statements each. A failure undoes the transaction, so that no call is left half done."""
    with nullcontext() if database.is_transaction_active() else database.transaction():
        return [call() for call in calls]


def run_statements(database: Database, statements: list[list[Any]]) -> list[Outcome]:
    """Runs those whose rows nobody wants, in one call."""
    outcomes: list[Outcome] = [None] * len(statements)
    failures, notes = database._session().call("execute_all", (statements,))
    for at, *failure in failures:
        outcomes[at] = error_of(*failure)
    warn(notes)
    return outcomes


class Worker:
    def __init__(self, database: Database) -> None:
        self.commit_every = 10_240
        self.on_ok: Callback = None
        self.on_error: Callback = None
        self.closed = False
        self.unfinished = 0
        self._database = database
        self._lock = threading.RLock()
        self._changed = threading.Condition(self._lock)
        self._queue: deque[Job] = deque()
        self._waiting = 0
        self._thread: threading.Thread | None = None
        self._errors: list[BaseException] = []
        weakref.finalize(self, _warn_of, self._errors)

    def submit(self, job: Job) -> None:
        check_process()
        with self._lock:
            while len(self._queue) >= _MOST_QUEUED and threading.current_thread() is not self._thread:
                self._changed.wait()
            self.check_open()
            self._queue.append(job)
            self.unfinished += 1
            if self._thread is None:  # it ends when it has nothing to do, so the process can exit
                self._thread = threading.Thread(target=self._work, name="arcadedb-async", daemon=False)
                self._thread.start()
            elif len(self._queue) in (self.commit_every, _MOST_QUEUED):
                self._changed.notify_all()

    def check_open(self) -> None:
        if self.closed:
            raise ClosedError("the executor is closed; async_executor() gives a new one")

    def discard(self) -> None:
        with self._lock:
            self.unfinished -= len(self._queue)
            self._queue.clear()
            self._changed.notify_all()

    def _take(self) -> list[Job]:
        with self._lock:
            full = min(self.commit_every, _MOST_QUEUED)
            self._changed.wait_for(lambda: len(self._queue) >= full or self._waiting, _LINGER_SECONDS)
            batch = [self._queue.popleft() for _ in range(min(len(self._queue), full))]
            if not batch:
                self._thread = None
            return batch

    def _work(self) -> None:
        while batch := self._take():
            try:
                for jobs in _transactions(batch):
                    self._report_all(jobs, self._run(jobs))
            finally:
                with self._lock:
                    self.unfinished -= len(batch)
                    self._changed.notify_all()

    def _run(self, jobs: list[Job]) -> list[Outcome]:
        if jobs[0][0] is not run_alone:
            try:
                with self._database.transaction():
                    runs = groupby(jobs, itemgetter(0))
                    return [*chain.from_iterable(run(self._database, [job[1] for job in same]) for run, same in runs)]
            except BaseException:  # such as a failed commit; alone, only the jobs at fault will fail
                if len(jobs) > _FEW:
                    return self._run(jobs[: len(jobs) // 2]) + self._run(jobs[len(jobs) // 2 :])
        return run_calls(self._database, [partial(self._run_one, job) for job in jobs])

    def _run_one(self, job: Job) -> Outcome:
        return job[0](self._database, [job[1]])[0]

    def _report_all(self, jobs: list[Job], outcomes: list[Outcome]) -> None:
        for job, outcome in zip(jobs, outcomes, strict=True):
            if outcome is not None:
                self._report(job[2], job[3], outcome)
        if self.on_ok is not None and not all(isinstance(outcome, Exception) for outcome in outcomes):
            self._call(self.on_ok)

    def _report(self, callback: Callback, error_callback: Callback, outcome: Any) -> None:
        try:
            if isinstance(outcome, Exception):
                raise outcome
            for arguments in outcome:  # a late row may fail
                if callback is not None:
                    self._call(callback, *arguments)
        except BaseException as error:
            handlers = [handler for handler in (error_callback, self.on_error) if handler is not None]
            for handler in handlers or [self._errors.append]:
                self._call(handler, error)

    def _call(self, callback: Callable[..., object], *arguments: Any) -> None:
        try:
            callback(*arguments)
        except BaseException as error:  # even a SystemExit, which would end the thread and leave the queue stuck
            self._errors.append(error)

    def wait(self, timeout_ms: float | None) -> None:
        check_process()
        with self._lock:
            if threading.current_thread() is self._thread:
                raise ArgumentError("a callback cannot wait for the executor that is running it")
            self._waiting += 1
            self._changed.notify_all()
            try:
                if not self._changed.wait_for(lambda: self.unfinished == 0, timeout_ms and timeout_ms / 1000):
                    raise QueryTimeoutError(f"{self.unfinished} commands are still pending after {timeout_ms:g} ms")
            finally:
                self._waiting -= 1

    def raise_errors(self) -> None:
        with self._lock:
            errors = self._errors[:]
            del self._errors[: len(errors)]
        if len(errors) > 1 and isinstance(errors[0], ArcadeDBError):
            raise type(errors[0])(f"{len(errors)} commands failed; the first: {errors[0]}") from errors[0]
        if errors:
            raise errors[0]


def _transactions(batch: list[Job]) -> Iterable[list[Job]]:
    """Keeps the jobs whose failure undoes a transaction apart from the rest, which would have to run again."""
    if {run_alone, run_compound}.isdisjoint(map(itemgetter(0), batch)):
        return [batch]
    runs = groupby(batch, lambda job: id(job) if job[0] is run_alone else job[0] is run_compound)
    return [list(jobs) for _, jobs in runs]


def _warn_of(errors: list[BaseException]) -> None:
    if errors:
        message = f"{len(errors)} background commands failed, and nothing waited for them; the first: {errors[0]}"
        errors.clear()
        warnings.warn(message, ArcadeDBWarning, stacklevel=1)
