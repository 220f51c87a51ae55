"""Importing a file, and the report of that."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Any, cast

from ._arguments import Frame, Path, Sources, is_frame, mapping, path_text, path_texts, text, whole_number, wrong
from ._values import decode, encode_all
from .exceptions import ArgumentError, warn
from .progress import watching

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

    def __init__(
        self, result: str, operation: str, source_url: str | None = None, statistics: dict[str, Any] | None = None
    ) -> None:
        self.result = result
        self.operation = operation
        self.source_url = source_url
        self.statistics = {} if statistics is None else statistics

    def to_dict(self) -> dict[str, Any]:
        """Returns the outcome, the source and the counters in one dict."""
        return {"result": self.result, "operation": self.operation, "source_url": self.source_url, **self.statistics}

    def get(self, key: str, default: Any = None) -> Any:
        """Returns an entry of ``to_dict``, or ``default``."""
        return self.to_dict().get(key, default)

    def __getitem__(self, key: str) -> Any:
        return self.to_dict()[key]

    def __repr__(self) -> str:
        fields = ("result", "operation", "source_url", "statistics")
        return f"ImportResult({', '.join(f'{name}={getattr(self, name)!r}' for name in fields)})"

    def __eq__(self, other: object) -> bool:
        return self.to_dict() == other.to_dict() if isinstance(other, ImportResult) else NotImplemented


def import_file(
    db: Database, kind: str, source: Sources | Frame | None, type_name: str, details: list[Any], options: dict[str, Any]
) -> ImportResult:
    report = send(db, kind, source, type_name, details, options)
    warn(report.get("warnings", ()))
    path = report.pop("source")
    operation = "import " + {"vertex": "vertices", "database": "database"}.get(kind, kind + "s")
    return ImportResult("OK", operation, None if is_frame(source) else path and normalize_import_source(path), report)


def send(
    db: Database, kind: str, source: Sources | Frame | None, type_name: str, details: list[Any], options: dict[str, Any]
) -> dict[str, Any]:
    progress = options.pop("progress", None)
    settings = mapping("extra_settings", options.pop("extra_settings", None))
    settings.update((name.replace("_", ""), setting) for name, setting in options.items() if setting is not None)
    for name, setting in settings.items():
        if isinstance(setting, os.PathLike):
            settings[name] = path_text(name, setting)
        elif name == "types" and isinstance(setting, Mapping):
            settings[name] = {k: _DATA_TYPES.get(t, t) if isinstance(t, type) else t for k, t in setting.items()}
    rest = (text("the name of a type", type_name), *encode_all([settings, details]))
    if is_frame(source) or type(source).__name__ == "Series":  # which speaks Arrow only from pandas 3 on
        from ._frames import opened, session_apart

        with watching(db, progress), session_apart(db) as session, opened(source) as frame:
            return dict(decode(session.call("import", (kind, {"frame": frame}, *rest)), db))
    try:
        locations = [""] if source is None and kind == "database" else path_texts("source", source)
    except ArgumentError:
        raise wrong("source", "a path, a list of paths or a DataFrame", source) from None
    share_class_path(db)
    with watching(db, progress):
        return dict(decode(db._session().call("import", (kind, locations, *rest)), db))


def share_class_path(db: Database) -> None:
    """Tells the engine where classpath:// looks. A name that is not valid text would fail the call."""
    folders = [folder or os.curdir for folder in sys.path if type(folder) is str and folder.isprintable()]
    db._session().call("import", ("class path", folders, "", {}, []))


def edge_end(argument: str, end: tuple[str, ...]) -> list[str]:
    if not isinstance(end, (tuple, list)) or len(end) not in (2, 3) or not all(isinstance(part, str) for part in end):
        raise wrong(argument, "(type, column) or (type, column, key_property)", end)
    return [*end, ""][:3]


def normalize_import_source(source: Path) -> str:
    """Returns a URL as it is, and a path as a file URL."""
    location = path_text("source", source)
    return location if "://" in location else "file://" + os.path.abspath(location)


def import_documents(java_database: Database, source: Sources, *, document_type: str, **options: Any) -> ImportResult:
    """Is ``Database.import_documents``."""
    return java_database.import_documents(source, document_type, **options)


class Imports:
    """The methods of Database that read tables from files and frames."""

    def import_documents(
        self,
        source: Sources | Frame,
        document_type: str = "Document",
        *,
        file_type: str | None = None,
        delimiter: str | None = None,
        header: str | None = None,
        skip_entries: int | None = None,
        properties_include: str | None = None,
        commit_every: int | None = None,
        parallel: int | None = None,
        wal: bool | None = None,
        verbose_level: int | None = None,
        probe_only: bool | None = None,
        force_database_create: bool | None = None,
        trim_text: bool | None = None,
        on_row_error: str | None = None,
        extra_settings: Mapping[str, Any] | None = None,
        key: str | Sequence[str] | None = None,
        on_existing: str = "error",
        **options: Any,
    ) -> ImportResult:
        """Loads a table as documents: in parallel, and all or nothing.

        ``source`` is a path, a URL, a pattern such as ``"part-*.csv"``, or a list of those, in any tabular format.
        It may also be a pandas or Polars DataFrame, or anything else that gives an Arrow stream.
        Cells convert to the type's declared properties, and the other columns' types are inferred.

        ``key`` names the column, or columns, to give a unique index. ``on_existing`` says what a row whose key is taken
        leads to: "error", "skip", "update" (which sets the file's columns) or "replace".

        The rest are the importer's settings in snake case, such as ``columns={"Title": "title"}``, which picks and
        renames, ``types={"zip": str}``, ``delimiter`` and ``on_row_error``. ``progress`` overrides ``open_database``'s.
        """
        options.update(
            file_type=file_type,
            delimiter=delimiter,
            header=header,
            skip_entries=skip_entries,
            properties_include=properties_include,
            commit_every=commit_every,
            parallel=parallel,
            wal=wal,
            verbose_level=verbose_level,
            probe_only=probe_only,
            force_database_create=force_database_create,
            trim_text=trim_text,
            on_row_error=on_row_error,
            extra_settings=extra_settings,
        )
        return import_file(
            cast("Database", self), "document", source, document_type, [], options | _keyed(key, on_existing)
        )

    def import_vertices(
        self,
        source: Sources | Frame,
        vertex_type: str,
        key: str | Sequence[str] | None = None,
        *,
        on_existing: str = "error",
        **options: Any,
    ) -> ImportResult:
        """Loads a table as vertices, as ``import_documents`` does."""
        return import_file(
            cast("Database", self), "vertex", source, vertex_type, [], options | _keyed(key, on_existing)
        )

    def import_edges(
        self,
        source: Sources | Frame,
        edge_type: str,
        from_: tuple[str, ...],
        to: tuple[str, ...],
        on_missing: str = "error",
        *,
        key: str | Sequence[str] | None = None,
        on_existing: str | None = None,
        **options: Any,
    ) -> ImportResult:
        """Loads a table as edges, as ``import_documents`` does.

        An end is ``(type, column)``, or ``(type, column, key_property)`` if the vertices' key has another name.
        ``on_missing`` says what a key that no vertex has leads to: "error", "skip" or "create".

        With ``key`` or ``on_existing``, an edge is identified by its two ends and the columns in ``key``.
        With neither, every row is a new edge.
        """
        details = [edge_end("from_", from_), edge_end("to", to), text("on_missing", on_missing)]
        return import_file(
            cast("Database", self), "edge", source, edge_type, details, options | _keyed(key, on_existing)
        )

    def import_networkx(
        self,
        graph: Any,
        vertex_type: str = "Node",
        edge_type: str = "Relationship",
        *,
        key: str | None = "id",
        edge_key: str | None = "key",
        vertex_type_attribute: str = "@type",
        edge_type_attribute: str = "@type",
    ) -> ImportResult:
        """Loads a NetworkX graph: a new vertex for each node, and an edge for each edge, with their attributes.

        ``key`` is the property that gets the node itself, and ``edge_key`` the one for a multigraph's edge keys.
        A record's type is the value of its type attribute, or else ``vertex_type`` or ``edge_type``.
        """
        from ._networkx import import_networkx

        settings = (vertex_type, edge_type), (vertex_type_attribute, edge_type_attribute), (key, edge_key)
        return ImportResult("OK", "import networkx", None, import_networkx(cast("Database", self), graph, *settings))

    def import_database(self, url: Path | None = None, **settings: Any) -> ImportResult:
        """Runs ``IMPORT DATABASE``, on a file in any format. The settings may be in snake case."""
        return import_file(
            cast("Database", self), "database", None if url is None else path_text("url", url), "", [], settings
        )

    def preview_import(self, url: Sources | Frame, *, rows: int = 10, **settings: Any) -> dict[str, Any]:
        """Returns how a file would be read, and stores nothing.

        The keys are "format", "dialect", "columns" (each with its data type), "rows" (the first), "source" and, if
        there are any, "warnings" and "rejects". The types come from all rows, or from ``parsing_limit_entries``.
        """
        return send(cast("Database", self), "preview", url, "", [whole_number("rows", rows, 0)], settings)


def _keyed(key: str | Sequence[str] | None, on_existing: str | None) -> dict[str, Any]:
    return {"key": key, "on_existing": on_existing}
