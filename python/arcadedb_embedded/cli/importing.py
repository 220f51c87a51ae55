"""The ``import`` command."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any

from ..core import Database, database_exists
from ..exceptions import ArcadeDBError, ArgumentError
from ..importer import ImportResult
from .databases import SCRATCH, opened
from .messages import tell
from .reports import import_counters, print_report


def load(options: Namespace) -> None:
    if options.preview:
        with _sources(options) as sources, opened(SCRATCH, options) as db:
            _show(db.preview_import(sources, **_settings(options)), options.json)
        return
    is_new = not database_exists(options.database)
    if getattr(options, "wants_new", False) and not is_new:
        raise ArgumentError(f"an import never replaces a database; remove {options.database}, or name another folder")
    with _sources(options) as sources, opened(options.database, options, create=True) as db:
        start = perf_counter()
        try:
            report = _import(db, sources, options)
        except BaseException:
            if is_new and not db.query("sql", "SELECT FROM schema:types WHERE records > 0").count():
                db.drop()
            raise
    shown = report.statistics if options.json else import_counters(report.statistics)
    print_report("Imported", shown, perf_counter() - start, options.json)


@contextmanager
def _sources(options: Namespace) -> Iterator[list[str]]:
    """Puts standard input in a file, since the importer may have to read it twice."""
    if "-" not in options.sources:
        yield options.sources
        return
    from shutil import copyfileobj
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="arcadedb-") as folder:
        with open(path := os.path.join(folder, "stdin"), "wb") as file:
            copyfileobj(sys.stdin.buffer, file, 1 << 20)
        try:
            yield [path if source == "-" else source for source in options.sources]
        except ArcadeDBError as error:
            raise type(error)(str(error).replace(path, "standard input")) from None


def _given(options: Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(options, name) for name in names if getattr(options, name)}


def _settings(options: Namespace) -> dict[str, Any]:
    settings = {
        name: "\t" if name.lower().endswith("delimiter") and given in ("\\t", "TAB") else given
        for name, given in options.settings.items()
    }
    return {"extra_settings": settings, **_given(options, "key", "on_existing", "columns", "types")}


def _import(db: Database, sources: list[str], options: Namespace) -> ImportResult:
    if options.nodes or options.relationships:
        flags = ("array_delimiter", "id_type", "skip_bad_relationships", "skip_duplicate_nodes", "report_file")
        return db.import_graph(options.nodes, options.relationships, **options.settings, **_given(options, *flags))
    missing, settings = _given(options, "on_missing"), _settings(options)
    if options.pgx_vertices or options.pgx_edges:
        return db.read_graph_files(options.pgx_vertices, options.pgx_edges, **missing)
    if options.from_:
        return db.import_edges(sources, options.edge_type, options.from_, options.to, **missing, **settings)
    types = _given(options, "document_type", "vertex_type", "edge_type")
    if len(sources) > 1 or (sources and "*" in sources[0] and "://" not in sources[0]):  # one table, in several files
        if options.edge_type:
            raise ArgumentError("edges from several files need --from and --to")
        if options.vertex_type:
            return db.import_vertices(sources, options.vertex_type, **settings)
        return db.import_documents(sources, **types, **settings)
    return db.import_database(sources[0] if sources else None, **types, **settings)


def _show(preview: dict[str, Any], as_json: bool) -> None:
    from ..display.cells import cell_text
    from .output import print_table

    for warning in preview.get("warnings", ()):
        tell(f"warning: {warning}")
    if as_json:
        print_report("", preview, 0, as_json)
        return
    print(f"Format: {preview['format']} {cell_text(preview['dialect']) if preview.get('dialect') else ''}".strip())
    if columns := preview.get("columns"):
        print_table([{"column": name, "type": data_type} for name, data_type in columns.items()])
        print_table(preview["rows"], list(columns))
