"""Python's datetime, time and timedelta with three more digits, for the values that have them."""

from __future__ import annotations

import operator
from collections.abc import Callable
from datetime import datetime, time, timedelta
from typing import Any, cast

from .temporal import Duration, split

_MICROSECOND = timedelta(microseconds=1)
_NANOS_PER_DAY = 86_400_000_000_000


def nanosecond_of(value: object) -> int:
    """Returns what follows the microseconds, also of pandas' Timestamp and Timedelta."""
    return getattr(value, "nanosecond", 0) or getattr(value, "nanoseconds", 0)


def with_nanoseconds(value: Any, count: int) -> Any:
    """Returns the value, cut to microseconds, plus `count`. It is of Python's own type if that can hold it."""
    carry, count = divmod(count, 1000)
    if isinstance(value, timedelta):
        span = (value.days, value.seconds, value.microseconds + carry)
        return NanoTimedelta(*span, nanosecond=count) if count else timedelta(*span)
    if carry:
        value = with_nanoseconds(value, 0) + carry * _MICROSECOND
    fields = [value.hour, value.minute, value.second, value.microsecond, value.tzinfo]
    kind: Any = NanoTime
    if isinstance(value, datetime):
        kind, fields = NanoDatetime, [value.year, value.month, value.day, *fields]
    return kind(*fields, fold=value.fold, nanosecond=count) if count else kind._base(*fields, fold=value.fold)


def as_duration(value: timedelta) -> Duration:
    days, nanos = split(value // _MICROSECOND * 1000 + nanosecond_of(value), _NANOS_PER_DAY)
    return Duration(days=days, nanoseconds=nanos)


def _comparison(test: Callable[[int, int], bool]) -> Any:
    def compare(self: _Nano, other: object) -> Any:
        if self._base.__eq__(self, other) is True:
            return test(self.nanosecond, nanosecond_of(other))
        return getattr(self._base, f"__{test.__name__}__")(self, other)

    return compare


def _sum(name: str, own_sign: int, other_sign: int) -> Any:
    def calculate(self: _Nano, other: object) -> Any:
        result = getattr(self._base, name)(self, other)
        if result is NotImplemented:
            return result
        return with_nanoseconds(result, own_sign * self.nanosecond + other_sign * nanosecond_of(other))

    return calculate


def _keeping(name: str) -> Any:
    def change(self: _Nano, *args: Any, **kwargs: Any) -> Any:
        count = _checked(kwargs.pop("nanosecond", self.nanosecond))
        return with_nanoseconds(getattr(self._base, name)(self, *args, **kwargs), count)

    return change


def _checked(nanosecond: int) -> int:
    if not 0 <= operator.index(nanosecond) <= 999:
        raise ValueError("nanosecond must be in 0..999")
    return operator.index(nanosecond)


class _Nano:
    _base: Any
    _nanosecond = 0

    def __new__(cls, *args: Any, nanosecond: int = 0, **kwargs: Any) -> Any:
        self = cls._base.__new__(cls, *args, **kwargs)
        self._nanosecond = _checked(nanosecond)
        return self

    @property
    def nanosecond(self) -> int:
        """What follows the microseconds: from 0 to 999."""
        return self._nanosecond

    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    def __hash__(self) -> int:
        return int(self._base.__hash__(self))

    def __repr__(self) -> str:
        return f"{self._base.__repr__(self)[:-1]}, nanosecond={self.nanosecond})"

    def __reduce_ex__(self, protocol: Any) -> Any:
        return with_nanoseconds, (with_nanoseconds(self, 0), self.nanosecond)

    def _iso(self, timespec: str, end: int, *args: str) -> str:
        """`end` is where the microseconds end in the text."""
        if timespec not in ("auto", "nanoseconds"):
            return str(self._base.isoformat(self, *args, timespec))
        text = self._base.isoformat(self, *args, "microseconds")
        return f"{text[:end]}{self.nanosecond:03}{text[end:]}"


class NanoDatetime(_Nano, datetime):
    """A datetime with a `nanosecond`."""

    _base = datetime
    __add__ = __radd__ = _sum("__add__", 1, 1)
    __sub__, __rsub__ = _sum("__sub__", 1, -1), _sum("__rsub__", -1, 1)
    replace, astimezone, time, timetz = map(_keeping, ("replace", "astimezone", "time", "timetz"))

    def isoformat(self, sep: str = "T", timespec: str = "auto") -> str:
        return self._iso(timespec, 26, sep)


class NanoTime(_Nano, time):
    """A time with a `nanosecond`."""

    _base = time
    replace = _keeping("replace")

    def isoformat(self, timespec: str = "auto") -> str:
        return self._iso(timespec, 15)


class NanoTimedelta(_Nano, timedelta):
    """A timedelta with a `nanosecond`, which like its microseconds is added and never negative."""

    _base = timedelta
    __add__ = __radd__ = _sum("__add__", 1, 1)
    __sub__, __rsub__ = _sum("__sub__", 1, -1), _sum("__rsub__", -1, 1)

    def __neg__(self) -> timedelta:
        return cast(timedelta, timedelta() - self)

    def __abs__(self) -> timedelta:
        return -self if self.days < 0 else self

    def __bool__(self) -> bool:
        return bool(self != timedelta())

    def __str__(self) -> str:
        return f"{timedelta.__str__(self)}{'' if self.microseconds else '.000000'}{self.nanosecond:03}"

    def isoformat(self) -> str:
        """Returns the duration as Cypher's toString() does."""
        return str(as_duration(self))
