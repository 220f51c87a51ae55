"""Importing a file, and the report of that."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ._arguments import Path, mapping, path_text, text, wrong
from ._values import encode_all
from .exceptions import ArcadeDBWarning

if TYPE_CHECKING:
    from .core import Database


class ImportResult:
    """What an import did. Counters such as ``createdVertices`` are read with ``get`` or ``[]``."""

    __slots__ = ("operation", "result", "source_url", "statistics")

    def __init__(self, result: str, operation: str, source_url: str, statistics: dict[str, Any]) -> None:
        self.result = result
        self.operation = operation
        self.source_url = source_url
        self.statistics = statistics

    def to_dict(self) -> dict[str, Any]:
        return {"result": self.result, "operation": self.operation, "source_url": self.source_url, **self.statistics}

    def get(self, key: str, default: Any = None) -> Any:
        return self.to_dict().get(key, default)

    def __getitem__(self, key: str) -> Any:
        return self.to_dict()[key]

    def __repr__(self) -> str:
        return f"ImportResult({self.to_dict()!r})"


def import_file(
    db: Database, kind: str, source: Path, type_name: str, details: list[Any], options: dict[str, Any]
) -> ImportResult:
    path, settings = path_text("source", source), mapping("extra_settings", options.pop("extra_settings", None))
    settings.update((name.replace("_", ""), setting) for name, setting in options.items())
    request = (kind, path, text("the name of a type", type_name), *encode_all([settings, details]))
    report = db._session().call("import", request)
    warn_of(report, stacklevel=4)
    operation = "import vertices" if kind == "vertex" else f"import {kind}s"
    return ImportResult("OK", operation, path if "://" in path else "file://" + os.path.abspath(path), report)


def edge_end(argument: str, end: tuple[str, ...]) -> list[str]:
    if not isinstance(end, (tuple, list)) or len(end) not in (2, 3) or not all(isinstance(part, str) for part in end):
        raise wrong(argument, "(type, column) or (type, column, key_property)", end)
    return [*end, ""][:3]


def warn_of(report: Mapping[str, Any], stacklevel: int) -> None:
    for warning in report.get("warnings", ()):
        warnings.warn(warning, ArcadeDBWarning, stacklevel=stacklevel)
