"""Text as a terminal shows it: what may be printed, and how many cells it takes."""

from __future__ import annotations

from collections.abc import Iterator
from unicodedata import category, east_asian_width

_JOINER, _NON_JOINER, _AS_EMOJI = "\u200d", "\u200c", "\ufe0f"
_UNSAFE = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})


def printable(text: str) -> str:
    """Spells out what would act on a terminal or reorder a line: escapes, line breaks and invisible controls."""
    return text if text.isprintable() else "".join(map(_spelled, text))


def _spelled(character: str) -> str:
    # Emoji and several scripts need the joiners, which are harmless.
    safe = category(character) not in _UNSAFE or character in (_JOINER, _NON_JOINER)
    return character if safe else character.encode("unicode_escape").decode()


def _steps(text: str) -> Iterator[int]:
    """Yields the cells that each character adds. One that modifies the glyph before it adds none."""
    before, glyph = "", 0
    for character in text:
        kind = category(character)
        joins_emoji = (before == _JOINER and kind == "So") or "\U0001f3fb" <= character <= "\U0001f3ff"
        if character == _AS_EMOJI and glyph == 1:
            glyph = 2
            yield 1
        elif kind in ("Mn", "Me", "Cf") or "\u1160" <= character <= "\u11ff" or (joins_emoji and glyph == 2):
            yield 0
        else:
            glyph = 2 if east_asian_width(character) in "WF" else 1
            yield glyph
        before = character


def width_of(text: str) -> int:
    """Returns the cells that printable text takes."""
    return len(text) if text.isascii() else sum(_steps(text))


def cut(text: str, width: int) -> str:
    """Shortens printable text to a width, with an ellipsis if anything is lost."""
    if width_of(text) <= width:
        return text
    used = 1
    for at, step in enumerate(_steps(text)):
        if (used := used + step) > width:
            return text[:at] + "…"
    return text
