"""Writing out a database, or the rows of a query."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, cast

from ._arguments import Path, listed, path_text, text, wrong
from ._native import Session
from ._values import encode_all, sent_back
from .progress import Setting, watching
from .results import ResultSet
from .row import Result

if TYPE_CHECKING:
    from .core import Database


def export_database(
    db: Database,
    file_path: Path,
    export_format: str = "jsonl",
    overwrite: bool = False,
    include_types: Iterable[str] | None = None,
    exclude_types: Iterable[str] | None = None,
    verbose: int = 1,
    *,
    progress: Setting = None,
) -> dict[str, Any]:
    """Writes one snapshot as "jsonl", "graphml", "graphson" or a folder of "parquet" files, and returns the counts.

    As with ArcadeDB, a relative path is taken to be under ``exports/``.
    """
    path = os.path.abspath(os.path.join("exports", path_text("file_path", file_path)))
    types = [_names("include_types", include_types), _names("exclude_types", exclude_types)]
    details = [text("the export format", export_format), bool(overwrite), *types]
    with watching(db, progress):
        statistics: dict[str, Any] = db._session().call("export", ("database", path, details))
    return {**statistics, "path": path}


def export_to_csv(
    results: ResultSet | Iterable[Mapping[str, Any] | Result],
    file_path: Path,
    fieldnames: Iterable[str] | None = None,
    escape_formulas: bool = True,
) -> int:
    """Writes the rows that are left of a result, or some dicts, in place of any file there, and returns how many.

    ``fieldnames`` orders the columns and must name them all; without it, the first rows give the header.
    ``escape_formulas`` puts an apostrophe before text that a spreadsheet would run.
    """
    path = os.path.abspath(path_text("file_path", file_path))
    options = [_names("fieldnames", fieldnames), bool(escape_formulas)]

    def write(session: Session, rows: list[Any], cursor: int) -> int:
        return int(session.call("export", ("rows", path, [rows, cursor, *options])))

    if not isinstance(results, ResultSet):
        return write(Session(), encode_all(map(_cells, listed("results", results))), 0)
    with results._rest() as cursor:
        return write(results._database._session(), sent_back(results._page[0][results._at :]), cursor)


def _cells(row: object) -> Mapping[str, Any]:
    if isinstance(row, Result):
        return row.to_dict()
    if not isinstance(row, Mapping):
        raise wrong("each of results", "a dict", row)
    return row


def _names(argument: str, types: Iterable[str] | None) -> list[str]:
    names = [] if types is None else [types] if isinstance(types, str) else listed(argument, types)
    return [text(f"each of {argument}", name) for name in names]


class Exports:
    """The methods of Database that write files."""

    def export_database(
        self,
        file_path: Path,
        format: str = "jsonl",
        overwrite: bool = False,
        include_types: Iterable[str] | None = None,
        exclude_types: Iterable[str] | None = None,
        verbose: int = 1,
        *,
        progress: Setting = None,
    ) -> dict[str, Any]:
        """Writes "jsonl", "graphml", "graphson" or "parquet". A relative path is taken to be under ``exports/``."""
        return export_database(
            cast("Database", self),
            file_path,
            format,
            overwrite,
            include_types,
            exclude_types,
            verbose,
            progress=progress,
        )

    def export_to_csv(
        self,
        query: str,
        file_path: Path,
        language: str = "sql",
        fieldnames: Iterable[str] | None = None,
        escape_formulas: bool = True,
        *,
        progress: Setting = None,
    ) -> int:
        """Runs a query and writes its rows, as the function of this name does."""
        results = cast("Database", self).query(language, query, progress=progress)
        return export_to_csv(results, file_path, fieldnames, escape_formulas)
