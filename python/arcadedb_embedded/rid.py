"""Record identities."""

from __future__ import annotations

import re
from functools import total_ordering

from ._arguments import wrong

_POSITION_BITS = 40


def rid_text(number: int) -> str:
    """Spells the number that the engine keeps a RID as."""
    return f"#{number >> _POSITION_BITS}:{number & ((1 << _POSITION_BITS) - 1)}" if number >= 0 else "#-1:-1"


def _parse(text: object) -> int:
    parts = re.fullmatch(r"#?([0-9]{1,7}):([0-9]{1,13})", text) if isinstance(text, str) else None
    if parts is None or int(parts[1]) >> (63 - _POSITION_BITS) or int(parts[2]) >> _POSITION_BITS:
        raise wrong("a RID", "text such as '#12:345'", text)
    return int(parts[1]) << _POSITION_BITS | int(parts[2])


@total_ordering
class RID:
    """A record's identity, which never changes. It prints as ``#12:345``, and can be passed as a parameter."""

    __slots__ = ("_number",)

    def __init__(self, rid: str | int) -> None:
        self._number = rid if type(rid) is int else _parse(rid)

    def __str__(self) -> str:
        return rid_text(self._number)

    __repr__ = __str__
    toString = __str__

    def __eq__(self, other: object) -> bool:
        return self._number == other._number if isinstance(other, RID) else NotImplemented

    def __lt__(self, other: RID) -> bool:
        return self._number < other._number if isinstance(other, RID) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._number)
