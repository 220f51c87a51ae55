"""The commands that take a database as a whole."""

from __future__ import annotations

import os
from argparse import Namespace
from time import perf_counter

from ..core import restore_database
from ..exceptions import ArgumentError
from .databases import opened, resources
from .reports import print_report


def export(options: Namespace) -> None:
    extensions = os.path.basename(options.file).lower().split(".")[1:]
    if options.file == "-" or (not options.format and "csv" in extensions):
        raise ArgumentError("an export is a file or folder of the whole database; for rows, use arcadedb query")
    named = next((name for name in extensions if name in ("graphml", "graphson", "parquet")), "jsonl")
    path, start = os.path.abspath(os.path.expanduser(options.file)), perf_counter()
    with opened(options.database, options, read_only=True) as db:
        types = options.include_types, options.exclude_types
        report = db.export_database(path, options.format or named, options.overwrite, *types)
    if not options.json:
        report.pop("elapsedInSecs", None)
    print_report(f"Exported to {options.file}", report, perf_counter() - start, options.json)


def check(options: Namespace) -> None:
    start = perf_counter()
    with opened(options.database, options, read_only=True) as db:
        report = db.command("sql", "CHECK DATABASE").one().to_dict()
    if not options.json:
        report = {kind: report[f"totalActive{kind.title()}"] for kind in ("documents", "vertices", "edges")}
    print_report("OK: checked", report, perf_counter() - start, options.json)


def backup(options: Namespace) -> None:
    start, given = perf_counter(), [os.path.abspath(os.path.expanduser(options.file))] if options.file else []
    with opened(options.database, options, read_only=True) as db:
        report = db.command("sql", "BACKUP DATABASE" + " ?" * len(given), *given).one().to_dict()
    print_report(f"Backed up to {options.file or report['backupFile']}", report, perf_counter() - start, options.json)


def restore(options: Namespace) -> None:
    start = perf_counter()
    restore_database(options.file, options.database, **resources(options)).close()
    print_report(f"Restored {options.database}", {"result": "OK"}, perf_counter() - start, options.json)
