"""Record identities."""

from __future__ import annotations

from functools import total_ordering

from ._arguments import wrong

LINK = 8  # the tag with which a RID travels
_POSITION_BITS = 40


def rid_text(number: int) -> str:
    """Spells the number that the engine keeps a RID as."""
    return f"#{number >> _POSITION_BITS}:{number & ((1 << _POSITION_BITS) - 1)}" if number >= 0 else "#-1:-1"


def rid_texts(first: int, count: int) -> list[str]:
    """Spells RIDs that follow each other."""
    bucket, start = f"#{first >> _POSITION_BITS}:", first & ((1 << _POSITION_BITS) - 1)
    return [f"{bucket}{position}" for position in range(start, start + count)]


def rid_number(text: object) -> int:
    bucket, _, position = (
        text.removeprefix("#").partition(":") if isinstance(text, str) and text.isascii() else ("", "", "")
    )
    if bucket.isdigit() and position.isdigit() and len(bucket) + len(position) <= 20:
        high, low = int(bucket), int(position)
        if not high >> (63 - _POSITION_BITS) and not low >> _POSITION_BITS:
            return high << _POSITION_BITS | low
    raise wrong("a RID", "text such as '#12:345'", text)


@total_ordering
class RID:
    """A record's identity, which never changes. It prints as ``#12:345``, and can be passed as a parameter."""

    __slots__ = ("_number",)

    def __init__(self, rid: str | int) -> None:
        self._number = rid if type(rid) is int else rid_number(rid)

    def __str__(self) -> str:
        """Returns the RID as text."""
        return rid_text(self._number)

    __repr__ = __str__
    toString = __str__

    def getBucketId(self) -> int:
        """Returns the number before the colon."""
        return self._number >> _POSITION_BITS

    def getPosition(self) -> int:
        """Returns the number after the colon."""
        return self._number & ((1 << _POSITION_BITS) - 1)

    def __eq__(self, other: object) -> bool:
        return self._number == other._number if isinstance(other, RID) else NotImplemented

    def __lt__(self, other: RID) -> bool:
        return self._number < other._number if isinstance(other, RID) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._number)
