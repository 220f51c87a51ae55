"""Compare a query's rows with the right answer, in constant memory."""

from collections.abc import Iterable, Sequence
from math import isclose
from typing import Any, NamedTuple
from zlib import crc32

from .queries import Query

Row = Sequence[Any]

# Results up to this long are compared value by value, longer ones by checksum.
SHORT = 10


class Answer(NamedTuple):
    """A result in brief. In a right answer to a top-N query, `head` also has the rows that tie for the last place."""

    size: int
    checksum: int
    head: Sequence[Row]
    in_order: bool = True


def summarize(rows: Iterable[tuple[Any, ...]], query: Query | None = None) -> Answer:
    """Read `rows` once. The checksum ignores their order; the order that `query` asks for is checked on its own."""
    key = query.columns.index(query.order_by) if query and query.order_by else None
    sign = -1 if query and query.descending else 1
    head: list[Row] = []
    size = checksum = 0
    previous, in_order = float("-inf"), True
    for size, row in enumerate(rows, 1):
        checksum += crc32(repr(row).encode())
        if size <= SHORT:
            head.append(row)
        if key is None:
            continue
        if row[key] is None or sign * row[key] < previous:
            in_order = False
        else:
            previous = sign * row[key]
    return Answer(size, checksum, head, in_order)


def mismatch(query: Query, got: Answer, right: Answer) -> str | None:
    """Say what is wrong with `got`, if anything is."""
    if got.size != right.size:
        return f"{got.size:,} rows instead of {right.size:,}"
    if not got.in_order:
        return f"rows are not sorted by {query.order_by}"
    if right.size > SHORT:
        return None if got.checksum == right.checksum else "the right number of rows, but with other values"
    unseen = list(right.head)
    for row in got.head:
        twin = next((other for other in unseen if all(map(_same, row, other))), None)
        if twin is None:
            return f"{tuple(row)} is not among {[tuple(other) for other in unseen[:SHORT]]}"
        unseen.remove(twin)
    if unseen:
        key = query.columns.index(query.order_by)
        if better := [row for row in unseen if row[key] > got.head[-1][key]]:
            return f"{tuple(better[0])} is missing"
    return None


def _same(a: object, b: object) -> bool:
    # The mean of a FLOAT property may be taken in single precision.
    return isclose(a, b, rel_tol=1e-5) if isinstance(a, float) and isinstance(b, float) else a == b
