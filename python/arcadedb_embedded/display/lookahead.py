"""Looking at a result's rows without using them up.

Pages that are fetched early are joined to the one in hand. So a result stays what every reader expects, a page and a
cursor, and none of them needs to know about this.
"""

from __future__ import annotations

from collections.abc import Iterator
from marshal import dumps, loads
from typing import Any

from ..exceptions import warn
from ..results import FailedCursor, ResultSet
from ..row import IDENTITY, Page, Result


def in_hand(results: ResultSet) -> int:
    """Returns how many unread rows have arrived."""
    return len(results._page[0]) - results._at


def fetch_ahead(results: ResultSet, rows: int) -> None:
    """Gets at least so many unread rows in hand, or all. An error is raised again for the reader who comes to it."""
    while in_hand(results) < rows and results._cursor is not None:
        results._check_readable()
        try:
            page = results._fetch(False)
        except Exception as error:
            results._cursor = FailedCursor(error)
            raise
        results._page = _joined(results._page, page)
        if not page[5]:
            results._cursor = None
        if page[4]:
            warn(page[4][0])


def peek(results: ResultSet) -> Iterator[Result]:
    """Yields copies of the unread rows, since decoding a row changes it, and fetches them as they are asked for."""
    ahead = 0
    while True:
        fetch_ahead(results, ahead + 1)
        if ahead >= in_hand(results):
            return
        row = Result()
        row._database, row._page, row._at = results._database, results._page, results._at + ahead
        row._row, row._tagged = loads(dumps(row._page[0][row._at])), row._page[1]
        yield row
        ahead += 1


def _joined(first: Page, second: Page) -> Page:
    if not second[0]:  # whose keys are the columns, and not those with tagged values
        return (first[0], first[1], first[2], *second[3:])
    tagged = tuple(dict.fromkeys(first[1] + second[1]))
    return (first[0] + second[0], tagged, _joined_identities(first, second), *second[3:])


def _joined_identities(first: Page, second: Page) -> tuple[bytes, tuple[Any, ...]] | None:
    if first[2] is None and second[2] is None:
        return None
    (before, known), (after, added) = (page[2] or (bytes(IDENTITY.size * len(page[0])), ()) for page in (first, second))
    renumbered = (IDENTITY.pack(rid, kind + len(known), *ends) for rid, kind, *ends in IDENTITY.iter_unpack(after))
    return before + b"".join(renumbered), known + added
