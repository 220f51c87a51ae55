"""What is shown of a result: its first rows, and notes on the rest."""

from __future__ import annotations

import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from ..graph import Document
from ..results import _DROPPED, FailedCursor, ResultSet
from ..rid import RID
from ..row import Result
from .cells import counted
from .characters import printable
from .lookahead import fetch_ahead, in_hand, peek
from .text import text_table

ROWS = 20
_COUNTED_ROWS = 1000  # a result of fewer is fetched whole, so that its size can be told
_PLURALS = {"properties": "property", "indexes": "index"}
_ATTRIBUTES = ("@rid", "@type", "@out", "@in")


@dataclass
class Preview:
    """``plan`` and ``notes`` are lines of printable text."""

    columns: list[str] = field(default_factory=list)
    rows: list[dict[str, Any]] = field(default_factory=list)
    plan: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def preview(results: ResultSet, most: int = ROWS) -> Preview:
    """Raises no error of the statement's: that is told in the notes, and kept for whoever reads the rows."""
    with suppress(Exception):
        fetch_ahead(results, max(most + 1, _COUNTED_ROWS))
    rows = [shown_row(row) for row in islice(peek(results), min(most, in_hand(results)))]
    names = dict.fromkeys(name for row in rows for name in row)
    if not results._page[0] and not was_read(results):
        names = dict.fromkeys(results._page[1])
    elif any(isinstance(row.get("@rid"), _Own) for row in rows):
        names = dict.fromkeys(name for name in _ATTRIBUTES if name in names) | names
    if list(names) == ["executionPlanAsString", "executionPlan"] and len(rows) == 1:
        return Preview(plan=_lines(str(rows[0]["executionPlanAsString"])))
    changes = what_changed(results.stats)
    extent = _extent(results, len(rows)) if names or not changes else []
    return Preview(list(names), rows, _lines(results.profile or ""), extent + ([changes] if changes else []))


def result_text(results: ResultSet, rows: int = ROWS, width: int | None = None) -> str:
    shown = preview(results, rows)
    table = text_table(shown.columns, shown.rows, width=width or shutil.get_terminal_size((120, 0)).columns)
    return "\n".join(filter(None, [table, *shown.notes, *shown.plan]))


class _Own(RID):
    """A RID that was added to a row, and not selected."""


def shown_row(row: Result) -> dict[str, Any]:
    """Returns a row's values and, if they are the properties of a record, what says which."""
    values, identity = row.to_dict(), row._identity
    if identity is None or "@rid" in values or any(isinstance(value, Document) for value in values.values()):
        return values
    number, type_name, category, source, target = identity
    ends = {"@out": RID(source), "@in": RID(target)} if category == "e" else {}
    return {"@rid": _Own(number), "@type": type_name, **ends, **values}


def what_changed(stats: Mapping[str, int]) -> str:
    """Spells counters, as in "2 nodes created, 1 property set"."""
    parts = ((count, name.split("_")) for name, count in stats.items() if count)
    return ", ".join(f"{counted(n, _PLURALS.get(nouns, nouns[:-1]), nouns)} {verb}" for n, (nouns, verb) in parts)


def was_read(results: ResultSet) -> bool:
    return results._at > 0 or hasattr(results, "_begun")


def _extent(results: ResultSet, shown: int) -> list[str]:
    cursor, known = results._cursor, in_hand(results)
    if cursor is _DROPPED:
        return ["the result is closed"]
    if cursor is None and not known and was_read(results):
        return ["all rows have been read; run the statement again to see them"]
    size = counted(known, "unread row" if was_read(results) else "row")
    if cursor is not None and cursor.number:
        size = f"at least {size}"
    lines = [size if shown == known else f"first {shown:,} of {size}; show(rows=…) shows more"]
    if isinstance(cursor, FailedCursor):
        lines += _lines(f"the rest cannot be read: {cursor.error}")
    elif cursor is not None and not cursor.number:
        lines.append("the result ended in an error")
    return lines


def _lines(text: str) -> list[str]:
    return [printable(line) for line in text.split("\n") if line]
