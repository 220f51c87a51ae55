"""Writing a database out."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, cast

from ._arguments import Path, listed, path_text, text
from .exceptions import UnsupportedError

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
) -> dict[str, Any]:
    """Writes schema and records in ArcadeDB's JSONL format, and returns the counts.

    As with ArcadeDB, a relative path is taken to be under ``exports/``.
    """
    if text("the export format", export_format).lower() != "jsonl":
        raise UnsupportedError(f"the export format {export_format!r} is not supported; use 'jsonl'")
    path = os.path.abspath(os.path.join("exports", path_text("file_path", file_path)))
    request = (path, bool(overwrite), _names("include_types", include_types), _names("exclude_types", exclude_types))
    statistics: dict[str, Any] = db._session().call("export", request)
    return {**statistics, "path": path}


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
    ) -> dict[str, Any]:
        """Writes the database in ArcadeDB's JSONL format. A relative path is taken to be under ``exports/``."""
        return export_database(
            cast("Database", self), file_path, format, overwrite, include_types, exclude_types, verbose
        )
