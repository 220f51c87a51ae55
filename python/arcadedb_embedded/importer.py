"""Importing a file, and the report of that."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from datetime import date, datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from ._arguments import Sources, mapping, path_text, path_texts, text, wrong
from ._values import decode, encode_all
from .exceptions import warn

if TYPE_CHECKING:
    from .core import Database

_DATA_TYPES: dict[type, str] = {
    bool: "BOOLEAN",
    int: "LONG",
    float: "DOUBLE",
    Decimal: "DECIMAL",
    str: "STRING",
    bytes: "BINARY",
    date: "DATE",
    datetime: "DATETIME",
    list: "LIST",
    dict: "MAP",
}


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
    db: Database, kind: str, source: Sources | None, type_name: str, details: list[Any], options: dict[str, Any]
) -> ImportResult:
    report = send(db, kind, source, type_name, details, options)
    warn(report.get("warnings", ()))
    path = report.pop("source")
    operation = "import " + {"vertex": "vertices", "database": "database"}.get(kind, kind + "s")
    return ImportResult(
        "OK", operation, path if "://" in path or not path else "file://" + os.path.abspath(path), report
    )


def send(
    db: Database, kind: str, source: Sources | None, type_name: str, details: list[Any], options: dict[str, Any]
) -> dict[str, Any]:
    locations = [""] if source is None and kind == "database" else path_texts("source", source)
    settings = mapping("extra_settings", options.pop("extra_settings", None))
    settings.update((name.replace("_", ""), setting) for name, setting in options.items() if setting is not None)
    for name, setting in settings.items():
        if isinstance(setting, os.PathLike):
            settings[name] = path_text(name, setting)
        elif name == "types" and isinstance(setting, Mapping):
            settings[name] = {k: _DATA_TYPES.get(t, t) if isinstance(t, type) else t for k, t in setting.items()}
    share_class_path(db)
    request = (kind, locations, text("the name of a type", type_name), *encode_all([settings, details]))
    return dict(decode(db._session().call("import", request), db))


def share_class_path(db: Database) -> None:
    """Tells the engine where classpath:// looks. A name that is not valid text would fail the call."""
    folders = [folder or os.curdir for folder in sys.path if type(folder) is str and folder.isprintable()]
    db._session().call("import", ("class path", folders, "", {}, []))


def edge_end(argument: str, end: tuple[str, ...]) -> list[str]:
    if not isinstance(end, (tuple, list)) or len(end) not in (2, 3) or not all(isinstance(part, str) for part in end):
        raise wrong(argument, "(type, column) or (type, column, key_property)", end)
    return [*end, ""][:3]
