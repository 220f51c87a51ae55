"""Rows as a table for a terminal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .cells import cell_text, counted, is_number
from .characters import cut, printable, width_of

__all__ = ["printable", "text_table"]

_NARROWEST = 16  # a column is left out rather than cut to less
_PADDING = 3  # a rule and two spaces


def holds_numbers(name: str, rows: Sequence[Mapping[str, Any]]) -> bool:
    values = [row[name] for row in rows if row.get(name) is not None]
    return bool(values) and all(map(is_number, values))


def column_texts(name: str, rows: Sequence[Mapping[str, Any]], width: int | None) -> list[str]:
    """Spells a column. A row that lacks it has a blank."""
    cells = [cell_text(row[name], width) if name in row else "" for row in rows]
    return _on_the_point(cells) if holds_numbers(name, rows) else cells


def text_table(columns: Sequence[str], rows: Sequence[Mapping[str, Any]], *, width: int | None) -> str:
    """Draws every row, in lines of at most ``width`` cells: long values are cut, and then the last columns left out.

    With None it cuts nothing. There is no line break at the end, and no text at all without columns.
    """
    if not columns:
        return ""
    candidates = columns if width is None else columns[: max(width // (_PADDING + 1), 1)]
    numeric = [holds_numbers(name, rows) for name in candidates]
    texts = [[printable(name), *column_texts(name, rows, width)] for name in candidates]
    widths = [max(map(width_of, column)) for column in texts]
    if width is not None:
        widths = _fitted(widths, numeric, width)
    padded = [[_padded(cell, size, numeric[at]) for cell in texts[at]] for at, size in enumerate(widths)]
    header, *body = (f"│ {' │ '.join(line)} │" for line in zip(*padded, strict=True))

    def rule(left: str, joint: str, right: str) -> str:
        return left + joint.join("─" * (size + 2) for size in widths) + right

    lines = [rule(*"┌┬┐"), header, *([rule(*"├┼┤"), *body] if body else []), rule(*"└┴┘")]
    if width is not None and (hidden := columns[len(widths) :]):
        lines.append(cut(left_out(hidden), width))
    return "\n".join(lines)


def left_out(columns: Sequence[str]) -> str:
    return f"{counted(len(columns), 'more column')}: {printable(', '.join(columns))}"


def _on_the_point(cells: list[str]) -> list[str]:
    """Pads numbers on the right, so that their decimal points line up when they are set flush right."""
    tails = [len(cell) - cell.index(".") if "." in cell else 0 for cell in cells]
    longest = max(tails)
    return [cell + " " * (longest - tail) for cell, tail in zip(cells, tails, strict=True)]


def _fitted(widths: list[int], numeric: list[bool], width: int) -> list[int]:
    """Returns the widths of the first columns that fit. Numbers stay whole, since a part of one misleads."""
    least = [size if whole else min(size, _NARROWEST) for size, whole in zip(widths, numeric, strict=True)]
    while len(least) > 1 and sum(least) + _PADDING * len(least) >= width:
        least.pop()
    room = width - 1 - _PADDING * len(least)
    if sum(least) > room:
        return [max(room, 1)]
    for _ in range(room - sum(least)):
        wanting = [at for at, size in enumerate(least) if size < widths[at]]
        if not wanting:
            break
        least[min(wanting, key=least.__getitem__)] += 1
    return least


def _padded(text: str, width: int, flush_right: bool) -> str:
    text = cut(text, width)
    space = " " * (width - width_of(text))
    return space + text if flush_right else text + space
