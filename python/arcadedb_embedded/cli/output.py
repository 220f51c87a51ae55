"""Printing the rows of a result."""

from __future__ import annotations

import os
import re
import sys
from argparse import Namespace
from collections.abc import Mapping, Sequence
from itertools import chain, islice
from typing import Any

from ..display.cells import cell_text, counted
from ..display.characters import printable, width_of
from ..display.preview import shown_row
from ..display.text import text_table
from ..exceptions import ArgumentError, StorageError
from ..results import ResultSet
from .arguments import FORMATS
from .messages import printable_lines, tell

_TERMINAL_ROWS = 40
_TABLE_ROWS = 10_000  # more are printed as several tables, so that memory stays bounded

Row = Mapping[str, Any]


def terminal_width() -> int | None:
    return (os.get_terminal_size(sys.stdout.fileno()).columns or 80) if sys.stdout.isatty() else None


def print_table(rows: Sequence[Row], columns: Sequence[str] | None = None, width: int | None = None) -> None:
    if table := text_table(columns or _columns(rows), rows, width=width or terminal_width()):
        print(table)


def _columns(rows: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(rows)))


class Output:
    """How rows are shown. The console's SET changes it."""

    def __init__(self, options: Namespace) -> None:
        self.file: str | None = getattr(options, "output", None)
        self.format: str = options.format or (_format_of(self.file) if self.file else "table")
        self.max_rows: int = _TERMINAL_ROWS * sys.stdout.isatty() if options.max_rows is None else options.max_rows
        self.width = 0  # for the terminal's
        self._columns: list[str] | None = options.columns
        self._escape_formulas = not options.no_escape_formulas
        if self.file and self.is_for_people:
            raise ArgumentError("--output writes csv, json or jsonl; name the file so, or give --format")
        if self.file and os.path.lexists(self.file) and not options.overwrite:
            raise StorageError(f"{self.file} already exists; pass --overwrite to replace it")

    @property
    def is_for_people(self) -> bool:
        return self.format in FORMATS[:2]

    def show(self, results: ResultSet) -> str:
        """Prints a result of which no row has been fetched, and returns how many rows that was, in words."""
        if not self.is_for_people:
            return counted(self._write_text(results), "row")
        selected, shown = list(results._page[1]), 0
        if selected[:1] == ["executionPlanAsString"]:
            print(printable_lines(results.one().get(selected[0])))
            return ""
        left = islice(results, self.max_rows if self.max_rows > 0 else None)
        while rows := list(map(shown_row, islice(left, _TABLE_ROWS))):
            if self.format == "lines":
                self._print_lines(rows, shown)
            else:
                print_table(rows, self._columns, self.width)
            shown += len(rows)
        if not shown and self.format == "table":
            print_table([], self._columns or selected, self.width)
        sys.stdout.flush()  # counting the rest may take long
        rest = results.count()
        return counted(shown + rest, "row") + (f", of which the first {shown:,} are shown" if rest else "")

    def _print_lines(self, rows: Sequence[Row], before: int) -> None:
        labels = {name: printable(name) for name in self._columns or _columns(rows)}
        width = max(map(width_of, labels.values()), default=0)
        labels = {name: " " * (width - width_of(label)) + label for name, label in labels.items()}
        for at, row in enumerate(rows, before):
            lines = (f"{label} = {cell_text(row[name])}" for name, label in labels.items() if name in row)
            print("\n" * (at > 0) + "\n".join(lines))

    def _write_text(self, results: ResultSet) -> int:
        assert results._cursor is not None
        details = [results._cursor.number, self.format, self._columns or [], self._escape_formulas]
        request, more = ("text", os.path.abspath(self.file) if self.file else "", details), True
        sys.stdout.flush()
        while more:
            text, more, rows, escaped = results._database._session().call("export", request)
            unwritten = memoryview(self._harmless(text) if sys.stdout.isatty() else text)
            while unwritten:  # under python -u, a write may take only a part
                unwritten = unwritten[sys.stdout.buffer.write(unwritten) :]
            sys.stdout.buffer.flush()
        results.count()  # which gives the warnings
        if escaped:
            cells = counted(escaped, "cell")
            tell(
                f"warning: a ' was put before {cells} that a spreadsheet would run; --no-escape-formulas leaves it out"
            )
        return int(rows)

    def _harmless(self, data: bytes) -> bytes:
        """Spells out what would act on a terminal: in JSON, as an escape that means the same."""
        text = data.decode(errors="replace")
        if self.format == "csv":
            return printable_lines(text).encode()
        import json

        return re.sub(r"[^\n -~]", lambda c: c[0] if printable(c[0]) == c[0] else json.dumps(c[0])[1:-1], text).encode()


def _format_of(file: str) -> str:
    extension = file.lower().removesuffix(".gz").rpartition(".")[2]
    return "jsonl" if extension == "ndjson" else extension if extension in FORMATS else "table"
