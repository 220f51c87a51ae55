"""Loading a whole graph from CSV files whose headers say what each column is."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, cast

from ._arguments import Path, listed, path_text, text
from .exceptions import warn
from .importer import ImportResult, share_class_path
from .progress import Setting, watching

if TYPE_CHECKING:
    from .core import Database

Files = Path | Iterable[Path] | None


class GraphImports:
    """The methods of Database that read Neo4j's and PGX's headers."""

    def import_graph(
        self,
        nodes: Files = None,
        relationships: Files = None,
        delimiter: str | None = None,
        array_delimiter: str = ";",
        quote: str = '"',
        id_type: str = "string",
        skip_bad_relationships: bool = False,
        skip_duplicate_nodes: bool = False,
        report_file: Path | None = None,
        *,
        progress: Setting = None,
    ) -> ImportResult:
        """Loads Neo4j's bulk format, all or nothing. An entry is spelled ``"Movie:Film=header.csv,part-.*.csv"``."""
        settings = [
            "" if delimiter is None else text("delimiter", delimiter),
            text("array_delimiter", array_delimiter),
            text("quote", quote),
            text("id_type", id_type),
            bool(skip_bad_relationships),
            bool(skip_duplicate_nodes),
            "" if report_file is None else path_text("report_file", report_file),
        ]
        vertices, edges = _files("nodes", nodes), _files("relationships", relationships)
        return self._load_graph("neo4j", vertices, edges, settings, progress)

    def read_graph_files(
        self,
        vertex_file_paths: Files,
        edge_file_paths: Files = None,
        graph_name: str | None = None,
        on_missing: str = "error",
        *,
        progress: Setting = None,
    ) -> ImportResult:
        """Loads files with PGX's headers, all or nothing. ``on_missing`` may also be ``"skip"`` or ``"create"``."""
        name = None if graph_name is None else text("graph_name", graph_name)
        vertices, edges = _files("vertex_file_paths", vertex_file_paths), _files("edge_file_paths", edge_file_paths)
        report = self._load_graph("pgx", vertices, edges, [text("on_missing", on_missing)], progress)
        report.statistics["graph_name"] = name
        return report

    def _load_graph(
        self, headers: str, vertices: list[str], edges: list[str], settings: list[Any], progress: Setting
    ) -> ImportResult:
        db = cast("Database", self)
        share_class_path(db)
        with watching(db, progress):
            report = db._session().call("import_graph", (headers, vertices, edges, settings))
        warn(report.get("warnings", ()))
        # An entry is no URL, and may hold one's password.
        return ImportResult("OK", "import graph", "", report)


def _files(argument: str, files: Files) -> list[str]:
    entries = [] if files is None else [files] if isinstance(files, (str, os.PathLike)) else listed(argument, files)
    return [path_text(f"each of {argument}", entry) for entry in entries]
