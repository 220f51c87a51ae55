"""Transactions as context managers."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .core import Database


class TransactionContext:
    """Begins a transaction, and commits it at the end of the block, or rolls it back if the block raises."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._depth = 0

    def __enter__(self) -> TransactionContext:
        self._depth = self._database._transaction("begin")
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type is not None and not self._database.is_open():
            return
        # The block may have ended its transaction itself, which must not end an outer one; or left others open.
        depth = self._database._transaction("depth")
        try:
            while error_type is None and depth >= self._depth:
                depth -= 1
                self._database.commit()
        finally:
            while depth >= self._depth:
                depth = self._database._transaction("rollback")
