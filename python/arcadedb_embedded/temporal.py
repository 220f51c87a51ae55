"""Durations that `timedelta` cannot hold."""

from __future__ import annotations

from operator import index

_NANOS = 1_000_000_000


class Duration:
    """An amount of time in months, days and seconds, which are kept apart because their lengths vary."""

    __slots__ = ("_parts",)

    def __init__(self, months: int = 0, days: int = 0, seconds: int = 0, nanoseconds: int = 0) -> None:
        self._parts = (index(months), index(days), *divmod(index(seconds) * _NANOS + index(nanoseconds), _NANOS))

    @property
    def months(self) -> int:
        return self._parts[0]

    @property
    def days(self) -> int:
        return self._parts[1]

    @property
    def seconds(self) -> int:
        return self._parts[2]

    @property
    def nanoseconds(self) -> int:
        """What is added to the seconds: from 0 to 999,999,999."""
        return self._parts[3]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Duration) and self._parts == other._parts

    def __hash__(self) -> int:
        return hash(self._parts)

    def __repr__(self) -> str:
        return "Duration(months={}, days={}, seconds={}, nanoseconds={})".format(*self._parts)

    def __str__(self) -> str:
        """Returns the duration in ISO 8601, as Cypher's toString() does."""
        years, months = split(self.months, 12)
        hours, nanos = split(self.seconds * _NANOS + self.nanoseconds, 3600 * _NANOS)
        minutes, nanos = split(nanos, 60 * _NANOS)
        calendar = _spelled("YMD", years, months, self.days)
        clock = _spelled("HM", hours, minutes)
        if nanos:
            seconds = "{}.{:09}".format(*divmod(abs(nanos), _NANOS)).rstrip("0").rstrip(".")
            clock += f"{'-' if nanos < 0 else ''}{seconds}S"
        return f"P{calendar}T{clock}" if clock else f"P{calendar or 'T0S'}"


def split(count: int, unit: int) -> tuple[int, int]:
    """Is divmod, but that both results have the sign of the count."""
    whole, rest = divmod(abs(count), unit)
    return (-whole, -rest) if count < 0 else (whole, rest)


def _spelled(letters: str, *counts: int) -> str:
    return "".join(f"{count}{letter}" for count, letter in zip(counts, letters, strict=True) if count)
