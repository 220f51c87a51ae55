"""Packs new records as the groups of the call "append"."""

from __future__ import annotations

from marshal import dumps
from operator import countOf, itemgetter
from typing import Any

from ._native import MARSHAL_VERSION
from ._values import encode_all, encode_list

# So many rows stay in the processor's cache through the several passes over them.
GROUP_ROWS = 2048
_FEWEST_BY_COLUMN = 16


def pack(
    name: str, kind: str, rows: list[Any], sources: list[Any] | None = None, targets: list[Any] | None = None
) -> list[bytes]:
    """Returns the groups, which do not follow later changes of the rows. Each row is a mapping, or None."""
    groups = []
    for at in range(0, len(rows), GROUP_ROWS):
        some, *ends = (items[at : at + GROUP_ROWS] for items in (rows, sources or [], targets or []))
        group = [name, kind, _columns(some) or encode_all([some])[0], *map(_column, ends)]
        groups.append(dumps(group, MARSHAL_VERSION))
    return groups


def _columns(rows: list[Any]) -> dict[str, list[Any] | str] | None:
    """Turns dicts that all have the same keys into columns, in which each key is checked and sent only once."""
    first = rows[0]
    if len(rows) < _FEWEST_BY_COLUMN or countOf(map(type, rows), dict) < len(rows):
        return None
    if countOf(map(type, first), str) < len(first) or sum(map(len, rows)) != len(first) * len(rows):
        return None
    try:
        columns = [list(map(itemgetter(key), rows)) for key in first]
    except KeyError:
        return None
    return dict(zip(first, map(_column, columns), strict=True))


def _column(values: list[Any]) -> list[Any] | str:
    """Sends strings as one, with a NUL after each, which is ten times as quick as marshal is with each."""
    if values and type(values[0]) is str:
        try:
            joined = "\0".join(values) + "\0"
        except TypeError:
            return encode_list(values)
        if joined.count("\0") == len(values):
            return joined
    return encode_list(values)
