"""Writing a database out."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from .exceptions import UnsupportedError

if TYPE_CHECKING:
    from .core import Database


def export_database(
    db: Database,
    file_path: str | os.PathLike[str],
    export_format: str = "jsonl",
    overwrite: bool = False,
    include_types: Iterable[str] | None = None,
    exclude_types: Iterable[str] | None = None,
    verbose: int = 1,
) -> dict[str, Any]:
    """Writes schema and records in ArcadeDB's JSONL format, and returns the counts.

    As with ArcadeDB, a relative path is taken to be under ``exports/``.
    """
    if export_format.lower() != "jsonl":
        raise UnsupportedError(f"the export format {export_format!r} is not supported; use 'jsonl'")
    path = os.path.abspath(os.path.join("exports", file_path))
    request = (path, bool(overwrite), _names(include_types), _names(exclude_types))
    statistics: dict[str, Any] = db._session().call("export", request)
    return {**statistics, "path": path}


def _names(types: Iterable[str] | None) -> list[str]:
    return [types] if isinstance(types, str) else list(types or ())
