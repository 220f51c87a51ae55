"""A value as one line of printable text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, time, timedelta
from decimal import Decimal
from typing import Any

from .._values import to_json_value
from ..graph import Document, Edge, Path, Vertex
from .characters import cut, printable

_NAMING = ("name", "title", "label", "caption", "displayname", "username")


def is_number(value: object) -> bool:
    return isinstance(value, (int, float, Decimal)) and not isinstance(value, bool)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def cell_text(value: object, width: int | None = None) -> str:
    """Spells a value, and stops once it has passed ``width``. Text is quoted only where it could be misread."""
    # Accents and joined emoji take several characters to a cell.
    most = None if width is None else 8 * width
    if isinstance(value, str) and value and value == value.strip() and value not in ("null", '"null"'):
        text = value[:most]
    else:
        text = ""
        for piece in _pieces(value):
            text += piece[:most]
            if most is not None and len(text) >= most:
                break
    return printable(text) if width is None else cut(printable(text + "…" * (len(text) >= 8 * width)), width)


def naming_key(properties: Mapping[str, Any]) -> str | None:
    """Picks the property that best tells a record from others: a name, else a key, else short text, else any."""

    def rank(key: str) -> int:
        lower, value = key.lower().replace("_", ""), properties[key]
        if lower in _NAMING:
            return _NAMING.index(lower)
        is_key = lower in ("id", "key", "code") or key.endswith(("Id", "ID", "_id"))
        signs = (lower.endswith(_NAMING), is_key, isinstance(value, str) and len(value) <= 40, True)
        return len(_NAMING) + signs.index(True)

    usable = [key for key, value in properties.items() if (isinstance(value, str) and value) or is_number(value)]
    return min(usable, key=rank, default=None)


def _pieces(value: object) -> Iterator[str]:
    if value is None or isinstance(value, bool):
        yield "null" if value is None else str(value).lower()
    elif isinstance(value, str):
        yield '"' + value.replace('"', '\\"') + '"'
    elif isinstance(value, Path):
        yield from _path(value)
    elif isinstance(value, Document):
        yield from _record(value, value._properties, f" {value.get_rid()}")
    elif isinstance(value, Mapping):
        yield from _listed("{", ((f"{key}: ", item) for key, item in value.items()), "}")
    elif isinstance(value, (list, tuple, set)):
        yield from _listed("[", (("", item) for item in (sorted(value, key=str) if type(value) is set else value)), "]")
    elif isinstance(value, bytes):
        yield "0x" + value.hex()
    elif isinstance(value, datetime):
        zone = getattr(value.tzinfo, "key", None)
        yield value.isoformat(" ") + (f"[{zone}]" if zone else "")
    elif isinstance(value, time):
        yield value.isoformat()
    else:
        yield to_json_value(value) if isinstance(value, timedelta) else str(value)


def _listed(opening: str, items: Iterable[tuple[str, object]], closing: str) -> Iterator[str]:
    yield opening
    for at, (label, item) in enumerate(items):
        yield f", {label}" if at else label
        yield from _pieces(item)
    yield closing


def _record(record: Document, properties: Mapping[str, Any], rid: str = "") -> Iterator[str]:
    """Spells a record as a pattern would, with its name first, since a narrow column shows only the start."""
    brackets = "[]" if isinstance(record, Edge) else "()" if isinstance(record, Vertex) else "<>"
    yield f"{brackets[0]}:{record.get_type_name()}{rid}"
    if properties:
        first = naming_key(properties)
        yield " "
        yield from _pieces(properties if first is None else {first: None, **properties})
    yield brackets[1]


def _path(path: Path) -> Iterator[str]:
    for at, step in enumerate(path):
        if isinstance(step, Edge) and step._identity is not None:
            forward = step._identity[3] == path[at - 1]._number()
            yield f"-[:{step.get_type_name()}]->" if forward else f"<-[:{step.get_type_name()}]-"
        elif (key := naming_key(step._properties)) is not None:
            yield from _record(step, {key: step.get(key)})
        else:
            yield from _record(step, {}, f" {step.get_rid()}")
