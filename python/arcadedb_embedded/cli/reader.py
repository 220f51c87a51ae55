"""Cutting the text of a script, or of what is typed, into statements."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from .shell_commands import command_at

if TYPE_CHECKING:
    from .shell import Shell

_WINDOW = 1024  # the characters in which a statement is first looked for
_MOST_TRIES = 32


class Statement(NamedTuple):
    """A statement, or with no language a command of the console, and where it starts."""

    language: str
    text: str
    line: int
    column: int


class Reader:
    """Cuts text, as it arrives, into statements. The engine says where each ends."""

    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._text, self._at = "", 0
        self._line = self._column = 1

    @property
    def pending(self) -> str:
        """The start of a statement that has not ended."""
        return self._text[self._at :]

    def read(self, lines: Iterable[str]) -> Iterator[Statement]:
        """Yields each statement as soon as it is whole. The last needs no semicolon."""
        waiting, size, unfinished, tries = [], 0, 0, 0
        for line in lines:
            waiting.append(line)
            size += len(line)
            # A statement with many semicolons inside is looked at again only once it has doubled.
            if not unfinished or (";" in line and (tries < _MOST_TRIES or size >= unfinished)):
                yield from self.feed("".join(waiting))
                tries = 0 if self._at else tries + 1
                waiting, size, unfinished = [], 0, len(self.pending)
        yield from self.feed("".join(waiting), ended=True)

    def feed(self, text: str, ended: bool = False) -> Iterator[Statement]:
        text.encode()  # the engine would count the characters of broken text otherwise
        self._text, self._at, size = self.pending + text, 0, _WINDOW
        while window := self._text[self._at : self._at + size]:
            is_all = self._at + size >= len(self._text)
            request = ("first", self._shell.language, window, ended and is_all)
            language, start, end = self._shell.scanner.call("shell", request)
            if command := command_at(self._text, self._at + start):
                language, end = "", start + len(command)
            if not is_all and (start == len(window) or end in (0, len(window))):
                size *= 4
                continue
            self._take(start)
            if not end:
                return
            line, column, size = self._line, self._column, _WINDOW
            yield Statement(language, self._take(end - start), line, column)

    def _take(self, length: int) -> str:
        taken, self._at = self._text[self._at : self._at + length], self._at + length
        self._line += taken.count("\n")
        self._column = length - taken.rindex("\n") if "\n" in taken else self._column + length
        return taken
