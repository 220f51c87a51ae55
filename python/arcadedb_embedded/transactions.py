"""Transactions that end by themselves: as a context manager, or around a function that is retried."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from ._arguments import duration, function, whole_number
from .exceptions import ConflictError, DuplicateKeyError

if TYPE_CHECKING:
    from .core import Database

T = TypeVar("T")


class TransactionContext:
    """Begins a transaction, and commits it at the end of the block, or rolls it back if the block raises."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.started = False
        self._depth = 0

    def __enter__(self) -> TransactionContext:
        self._depth = self.database._transaction("begin")
        self.started = True
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type is not None and not self.database.is_open():
            return
        # The block may have ended its transaction itself, which must not end an outer one; or left others open.
        depth = self.database._transaction("depth")
        try:
            while error_type is None and depth >= self._depth:
                depth -= 1
                self.database.commit()
        finally:
            while depth >= self._depth:
                depth = self.database._transaction("rollback")


def run_with_retries(database: Database, fn: Callable[[], T], retries: int, backoff_s: float) -> T:
    function("fn", fn)
    retries, backoff_s = whole_number("retries", retries, 0), duration("backoff_s", backoff_s)
    failures = duplicates = 0
    while True:
        try:
            with TransactionContext(database):
                return fn()
        except (ConflictError, DuplicateKeyError) as error:
            # The next attempt sees a key that a rival took. If it is a duplicate again, it always will be.
            failures, duplicates = failures + 1, duplicates + isinstance(error, DuplicateKeyError)
            if failures > retries or duplicates > 1:
                raise
        # Rivals must not wake together; and the random module's sequence is the user's, who may have seeded it.
        time.sleep(backoff_s * failures * (0.5 + os.urandom(1)[0] / 255))
