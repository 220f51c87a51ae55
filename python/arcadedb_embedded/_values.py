"""Turns Python values into what marshal carries to the engine, and back. Other kinds travel as tagged tuples."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from itertools import chain
from typing import TYPE_CHECKING, Any

from ._arguments import text
from .exceptions import ArgumentError, QueryError
from .graph import Document, wrap
from .rid import RID

if TYPE_CHECKING:
    from .core import Database

DATE, DATETIME, LINK, RECORD, DECIMAL, ZONED = 6, 7, 8, 9, 12, 13

# Exactly these types go as they are. marshal would take a NumPy number for bytes, so the test is not left to it.
PLAIN = frozenset({type(None), bool, int, float, str, bytes})
are_plain = PLAIN.issuperset
_are_texts = frozenset({str}).issuperset

_EPOCH = datetime(1970, 1, 1)
_MICROSECOND = timedelta(microseconds=1)


def encode_all(values: Iterable[Any]) -> list[Any]:
    """Returns copies, which do not follow later changes of the values."""
    try:
        return [v if (kind := type(v)) in PLAIN else (LINK, v._number) if kind is RID else _encode(v) for v in values]
    except RecursionError:
        raise ArgumentError("a value is nested too deeply, or contains itself") from None


def _encode(value: Any) -> Any:
    kind = type(value)
    if kind in PLAIN:
        return value
    if isinstance(value, Document):
        return (LINK, value._saved_rid()._number)
    if kind is dict and _are_texts(map(type, value)) and are_plain(map(type, value.values())):
        return value.copy()
    if kind is list and are_plain(map(type, value)):
        return value.copy()
    if kind is list and _are_plain_dicts(value):
        return list(map(dict.copy, value))
    if isinstance(value, RID):
        return (LINK, value._number)
    # Plain loops, since map() takes two levels of the recursion limit for each level of a value.
    if isinstance(value, (list, tuple, set, frozenset, range)):
        items = []
        for item in value:
            items.append(_encode(item))
        return items
    if isinstance(value, Mapping):
        entries = {}
        for key, item in value.items():
            entries[text("a key of a dict", key)] = _encode(item)
        return entries
    return _encode_scalar(value)


def _are_plain_dicts(rows: list[Any]) -> bool:
    return (
        {dict}.issuperset(map(type, rows))
        and _are_texts(map(type, chain.from_iterable(rows)))
        and are_plain(map(type, chain.from_iterable(map(dict.values, rows))))
    )


def _encode_scalar(value: Any) -> Any:
    if isinstance(value, datetime):
        if value != value:  # pandas' NaT
            return None
        local, offset = (value.replace(tzinfo=None) - _EPOCH) // _MICROSECOND, value.utcoffset()
        if offset is None:
            return (DATETIME, local)
        return (ZONED, local - offset // _MICROSECOND, int(offset.total_seconds()))
    if isinstance(value, date):
        return (DATE, (value - _EPOCH.date()).days)
    if isinstance(value, Decimal):
        return (DECIMAL, str(value))
    if isinstance(value, (bytes, bytearray, memoryview)):
        return bytes(value)
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, float):
        return float(value)
    if isinstance(value, int):
        return operator.index(value) + 0
    dtype = getattr(value, "dtype", None)
    kind = getattr(dtype, "kind", "")
    # NumPy's scalars and arrays, and array.array. A timedelta64 would come out as a number without its unit.
    if hasattr(value, "tolist") and kind not in ("m", "c"):
        if kind == "M" and dtype != "datetime64[D]":  # so would nanoseconds
            value = value.astype("datetime64[us]")
        return _encode((value.astype(float) if kind == "f" else value).tolist())
    raise ArgumentError(f"a value of type {type(value).__name__} cannot be stored or passed as a parameter")


def decode(value: Any, database: Database) -> Any:
    kind = type(value)
    if kind is list:
        value[:] = map(decode, value, [database] * len(value))
    elif kind is dict:
        for key, item in value.items():
            value[key] = decode(item, database)
    elif kind is tuple:
        if value[0] == LINK:
            return RID(value[1])
        if value[0] == RECORD:
            return wrap(database, value[1], decode(value[2], database))
        return Decimal(value[1]) if value[0] == DECIMAL else _decode_time(*value)
    return value


def _decode_time(tag: int, count: int, offset: int = 0) -> date:
    try:
        if tag == DATE:
            return _EPOCH.date() + timedelta(days=count)
        local = _EPOCH + timedelta(seconds=offset, microseconds=count)
    except OverflowError:
        raise QueryError("a date is outside the years 1 to 9999, which Python can hold") from None
    return local.replace(tzinfo=timezone(timedelta(seconds=offset))) if tag == ZONED else local


def decode_columns(rows: list[dict[str, Any]], keys: tuple[str, ...], database: Database) -> None:
    for key in keys:
        for row in rows:
            value = row.get(key)
            if type(value) is tuple and value[0] == LINK:
                row[key] = RID(value[1])
            elif value is not None:
                row[key] = decode(value, database)


def to_json_value(value: object) -> Any:
    """Gives the JSON that ArcadeDB does for a value that JSON has no type for."""
    if isinstance(value, Document):
        return value.get_rid()
    if isinstance(value, date):
        tag, count, *_ = _encode_scalar(value)
        return count * 86_400_000 if tag == DATE else count // 1000
    if isinstance(value, Decimal):
        return float(value) if Decimal(str(float(value))) == value else str(value)
    return memoryview(value).cast("b").tolist() if isinstance(value, bytes) else str(value)
