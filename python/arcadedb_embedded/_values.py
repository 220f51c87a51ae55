"""Turns Python values into what marshal carries to the engine, and back. Other kinds travel as tagged tuples."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from itertools import chain, compress, repeat, starmap
from struct import iter_unpack
from typing import TYPE_CHECKING, Any

from ._arguments import is_frame, text
from .exceptions import ArgumentError
from .graph import Document, Path, wrap
from .nanoseconds import as_duration, nanosecond_of, with_nanoseconds
from .rid import LINK, RID
from .temporal import Duration, split

if TYPE_CHECKING:
    from .core import Database

FLOATS, DATE, DATETIME, RECORD, DECIMAL, ZONED, SET = 5, 6, 7, 9, 12, 13, 14
PATH, FINE_DATETIME, FINE_ZONED, LOCAL_TIME, ZONED_TIME, DURATION = range(16, 22)
ROWS = 100

# Exactly these types go as they are. marshal would take a NumPy number for bytes, so the test is not left to it.
PLAIN = frozenset({type(None), bool, int, float, str, bytes})
are_plain = PLAIN.issuperset
_are_texts = frozenset({str}).issuperset

_EPOCH = datetime(1970, 1, 1)
_MICROSECOND = timedelta(microseconds=1)
_DAYS_IN_400_YEARS = 146_097


def encode_all(values: Iterable[Any]) -> list[Any]:
    """Returns copies, which do not follow later changes of the values."""
    try:
        return [v if (kind := type(v)) in PLAIN else (LINK, v._number) if kind is RID else _encode(v) for v in values]
    except RecursionError:
        raise ArgumentError("a value is nested too deeply, or contains itself") from None


def encode_list(values: list[Any]) -> list[Any]:
    """Is encode_all, but may return the list itself."""
    return values if are_plain(map(type, values)) else encode_all(values)


def encode_arguments(args: tuple[Any, ...]) -> tuple[Any, ...]:
    """A lone list holds a statement's arguments, but a lone set, array or frame is one of them."""
    if len(args) > 1:
        given = []
        for arg in args:  # plain loops beat any built-in on a few items
            kind = type(arg)
            given.append(arg if kind in PLAIN else (LINK, arg._number) if kind is RID else encode_all((arg,))[0])
        return tuple(given)
    if type(named := args[0]) is dict:
        for key in named:
            if type(key) is not str or type(named[key]) not in PLAIN:
                break
        else:
            return args
    encoded = encode_all(args)
    lone = not isinstance(args[0], (list, tuple))
    lone = lone and (type(first := encoded[0]) is list or (type(first) is tuple and first[0] in (FLOATS, ROWS)))
    return (encoded,) if lone else tuple(encoded)


def _encode(value: Any) -> Any:
    kind = type(value)
    if kind in PLAIN:
        return value
    if kind is datetime and value.tzinfo is None:  # the usual ones are spared the tests below
        return (DATETIME, (value - _EPOCH) // _MICROSECOND)
    if kind is date:
        return _encode_scalar(value)
    if kind is dict and _are_texts(map(type, value)) and are_plain(map(type, value.values())):
        return value.copy()
    if isinstance(value, Document):
        return (LINK, value._number())
    if kind is list and are_plain(map(type, value)):
        return value.copy()
    if kind is list and are_plain_dicts(value):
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


def are_plain_dicts(rows: list[Any]) -> bool:
    return (
        {dict}.issuperset(map(type, rows))
        and _are_texts(map(type, chain.from_iterable(rows)))
        and are_plain(map(type, chain.from_iterable(map(dict.values, rows))))
    )


def _encode_scalar(value: Any) -> Any:
    if isinstance(value, datetime):
        return None if value != value else _encode_datetime(value)  # pandas' NaT differs from itself
    if isinstance(value, date):
        return (DATE, (value - _EPOCH.date()).days)
    if isinstance(value, time):
        return _encode_time(value)
    if isinstance(value, (timedelta, Duration)):
        return (DURATION, *(value if isinstance(value, Duration) else as_duration(value))._parts, "")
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
    return _encode_foreign(value)


def _encode_foreign(value: Any) -> Any:
    """Serves NumPy, pandas, Polars, pyarrow and array.array, without importing any."""
    cls = type(value)
    if is_frame(value):
        for method in ("to_list", "tolist", "to_pylist"):
            if hasattr(cls, method) and not hasattr(cls, "columns") and not hasattr(cls, "schema"):
                return _encode(getattr(value, method)())  # one column, or a result
        from ._frames import encode_frame

        return encode_frame(value)
    if cls.__name__ == "NAType":
        return None
    if hasattr(cls, "as_py"):
        return _encode(value.as_py())
    dtype = getattr(value, "dtype", None)
    kind = "" if hasattr(cls, "isna") else getattr(dtype, "kind", "")  # pandas' own tolist loses nothing
    is_vector = kind == "f" and cls.__name__ == "ndarray" and dtype == "<f4" and value.ndim == 1
    if is_vector or getattr(value, "typecode", "") == "f":
        return (FLOATS, value.tobytes())
    if kind in ("m", "M") and not hasattr(cls, "mask"):
        return [_encode_foreign(item) for item in value] if value.ndim else _encode_numpy_time(value, kind)
    if kind in ("m", "M"):  # a masked array, whose masked items are of another type
        return _encode_foreign(value.filled(value.dtype.type("NaT")))
    if hasattr(value, "tolist") and kind != "c":
        return _encode((value.astype(float) if kind == "f" else value).tolist())
    raise ArgumentError(f"a value of type {cls.__name__} cannot be stored or passed as a parameter")


def _encode_numpy_time(value: Any, kind: str) -> Any:
    """NumPy's own ``item`` gives a bare number for what Python's types cannot hold."""
    if value != value:
        return None
    unit, count = value.dtype.name.partition("[")[2].strip("0123456789]"), int(value.astype("int64"))
    if kind == "M" and unit == "D":
        return (DATE, int(value.astype("datetime64[D]").astype("int64")))
    if kind == "m" and unit in ("Y", "M"):
        return _encode_scalar(Duration(months=int(value.astype("timedelta64[M]").astype("int64"))))
    if kind == "m" and not unit:
        raise ArgumentError(f"the timedelta64 of {count} has no unit")
    is_fine = unit in ("ns", "ps", "fs", "as")
    nanos = int(value.astype(f"{kind}8[{'ns' if is_fine else 'us'}]").astype("int64")) * (1 if is_fine else 1000)
    if kind == "m":
        days, nanos = split(nanos, 86_400 * 10**9)
        return _encode_scalar(Duration(days=days, nanoseconds=nanos))
    return (FINE_DATETIME, *divmod(nanos, 10**9), "") if nanos % 1000 else (DATETIME, nanos // 1000)


def _encode_datetime(value: datetime) -> tuple[Any, ...]:
    local, offset = (value.replace(tzinfo=None) - _EPOCH) // _MICROSECOND, value.utcoffset()
    extra = 0 if type(value) is datetime else nanosecond_of(value)
    if offset is None:
        return (FINE_DATETIME, *divmod(local * 1000 + extra, 10**9), "") if extra else (DATETIME, local)
    instant, seconds = local - offset // _MICROSECOND, int(offset.total_seconds())
    name = getattr(value.tzinfo, "key", None) or getattr(value.tzinfo, "zone", None)  # as zoneinfo and pytz have it
    if isinstance(name, str) or extra:
        return (FINE_ZONED, *divmod(instant * 1000 + extra, 10**9), seconds, name if isinstance(name, str) else "")
    return (ZONED, instant, seconds)


def _encode_time(value: time) -> tuple[Any, ...]:
    nanos = (datetime.combine(_EPOCH, value, None) - _EPOCH) // _MICROSECOND * 1000 + nanosecond_of(value)
    if value.tzinfo is None:
        return (LOCAL_TIME, nanos, "")
    offset = value.utcoffset()
    if offset is None:
        raise ArgumentError(f"a time without a date needs a fixed offset, and that of {value.tzinfo} varies")
    return (ZONED_TIME, nanos, int(offset.total_seconds()), "")


def decode(value: Any, database: Database) -> Any:
    kind = type(value)
    if kind is list:
        if not PLAIN.issuperset(map(type, value)):  # which spares a vector a call for each number
            value[:] = map(decode, value, [database] * len(value))
    elif kind is dict:
        for key, item in value.items():
            value[key] = decode(item, database)
    elif kind is tuple:
        if value[0] == LINK:
            return RID(value[1])
        if value[0] == RECORD:
            return wrap(database, value[1], decode(value[2], database))
        if value[0] == SET:
            return _as_set(decode(value[1], database))
        if value[0] == PATH:
            return Path(decode(value[1], database))
        try:
            return _DECODERS[value[0]](*value[1:])
        except OverflowError:
            return _distant_text(*value)
    return value


def _as_set(items: list[Any]) -> set[Any] | list[Any]:
    """Keeps a list where Python's set cannot hold the items, or would take True and 1 for the same."""
    try:
        unique = set(items)
    except TypeError:
        return items
    return unique if len(unique) == len(items) else items


def _distant_text(tag: int, count: int, *rest: Any) -> str:
    """Spells, as toString() does, a date or datetime whose year Python cannot hold."""
    offset, name = None, ""
    if tag == DATE:
        nanos = count * 86_400 * 10**9
    elif tag in (DATETIME, ZONED):
        nanos, offset = count * 1000, rest[0] if rest else None
    else:
        nanos, offset, name = count * 10**9 + rest[0], rest[1] if tag == FINE_ZONED else None, rest[-1]
    seconds, nanos = divmod(nanos, 10**9)
    # The calendar repeats every 400 years.
    cycles, seconds = divmod(seconds + (offset or 0), _DAYS_IN_400_YEARS * 86_400)
    twin = _EPOCH + timedelta(seconds=seconds)
    year = twin.year + 400 * cycles
    day = format(year, "04" if 0 <= year <= 9999 else "+05") + f"{twin:-%m-%d}"
    if tag == DATE:
        return day
    zone = "" if offset is None else time(tzinfo=_fixed(offset)).isoformat()[8:] if offset else "Z"
    fraction = f".{nanos:09}".removesuffix("000").removesuffix("000").removesuffix(".000")
    return f"{day}T{twin:%H:%M}" + f":{twin:%S}{fraction}".removesuffix(":00") + zone + (name and f"[{name}]")


def _decode_zoned(micros: int, offset: int, name: str = "") -> datetime:
    value = (_EPOCH + timedelta(seconds=offset, microseconds=micros)).replace(tzinfo=_fixed(offset))
    if not name:
        return value
    from zoneinfo import ZoneInfo  # slow to import, and seldom needed

    try:
        return value.astimezone(ZoneInfo(name))
    except OverflowError:  # only in UTC is the year out of range
        return value.replace(tzinfo=ZoneInfo(name))
    except (KeyError, ValueError, OSError):  # this Python does not know the zone
        return value


def _fixed(offset: int) -> timezone:
    return timezone(timedelta(seconds=offset))


def _refined(value: Any, nanos: int) -> Any:
    return with_nanoseconds(value, nanos % 1000) if nanos % 1000 else value


def _decode_time(nanos: int, zone: timezone | None = None) -> Any:
    return _refined((_EPOCH + timedelta(microseconds=nanos // 1000)).time().replace(tzinfo=zone), nanos)


def _decode_duration(months: int, days: int, seconds: int, nanos: int, _: str) -> Any:
    if months or abs(days + seconds // 86_400) >= timedelta.max.days:
        return Duration(months, days, seconds, nanos)
    return _refined(timedelta(days, seconds, nanos // 1000), nanos)


_DECODERS: dict[int, Callable[..., Any]] = {
    DECIMAL: Decimal,
    FLOATS: lambda data: memoryview(data).cast("f").tolist(),
    DATE: lambda days: _EPOCH.date() + timedelta(days),
    DATETIME: lambda micros: _EPOCH + timedelta(0, 0, micros),
    ZONED: _decode_zoned,
    FINE_DATETIME: lambda seconds, nanos, _: _refined(_EPOCH + timedelta(0, seconds, nanos // 1000), nanos),
    FINE_ZONED: lambda seconds, nanos, offset, name: _refined(
        _decode_zoned(seconds * 1_000_000 + nanos // 1000, offset, name), nanos
    ),
    LOCAL_TIME: lambda nanos, _: _decode_time(nanos),
    ZONED_TIME: lambda nanos, offset, _: _decode_time(nanos, _fixed(offset)),
    DURATION: _decode_duration,
}


def decode_columns(rows: list[dict[str, Any]], keys: tuple[str, ...], database: Database) -> None:
    for key in keys:
        for row in rows:
            value = row.get(key)
            if type(value) is tuple and value[0] == LINK:
                row[key] = RID(value[1])
            elif value is not None:
                row[key] = decode(value, database)


def put_moments(rows: list[dict[str, Any]], moments: list[tuple[str, int, bytes, bytes]]) -> None:
    """Puts back the dates and datetimes that a page has apart. No step runs Python for each row."""
    for key, tag, present, packed in moments:
        made = (
            starmap(date, iter_unpack("4s", packed)) if tag == DATE else starmap(datetime, iter_unpack("10s", packed))
        )
        any(map(operator.setitem, compress(rows, present), repeat(key), made))


def sent_back(value: Any, as_record: Callable[[Any, Any], Any] | None = None) -> Any:
    """Turns a value of a reply into one of a request without decoding it, which would turn 24 hours into a day.

    A record becomes its RID, or what ``as_record`` makes of its identity and properties.
    """
    kind = type(value)
    if kind is list:
        return list(map(sent_back, value, repeat(as_record)))
    if kind is dict:
        return dict(zip(value, map(sent_back, value.values(), repeat(as_record)), strict=True))
    if kind is tuple and value[0] == RECORD:
        return (LINK, value[1][0]) if as_record is None else as_record(value[1], sent_back(value[2], as_record))
    return sent_back(value[1], as_record) if kind is tuple and value[0] in (PATH, SET) else value


def json_native(value: Any, database: Database) -> Any:
    """Turns a value of a reply into one that JSON has a type for. A record becomes its properties."""
    kind = type(value)
    if kind is list:
        return list(map(json_native, value, repeat(database)))
    if kind is dict:
        return dict(zip(value, map(json_native, value.values(), repeat(database)), strict=True))
    if kind is not tuple:
        return to_json_value(value) if kind is bytes else value
    if value[0] in (RECORD, PATH, SET):
        return json_native(value[-1], database)
    if value[0] in (DATE, DATETIME):
        return value[1] * 86_400_000 if value[0] == DATE else value[1] // 1000
    return to_json_value(decode(value, database))


def to_json_value(value: object) -> Any:
    """Gives the JSON that ArcadeDB does for a value that JSON has no type for."""
    if isinstance(value, Document):
        return value.get_rid()
    if isinstance(value, datetime):
        return (value.replace(tzinfo=None) - _EPOCH - (value.utcoffset() or timedelta())) // _MICROSECOND // 1000
    if isinstance(value, date):
        return (value - _EPOCH.date()).days * 86_400_000
    if isinstance(value, set):
        return list(value)
    if isinstance(value, timedelta):
        return str(as_duration(value))
    if isinstance(value, Decimal):
        return float(value) if Decimal(str(float(value))) == value else str(value)
    return memoryview(value).cast("b").tolist() if isinstance(value, bytes) else str(value)
