"""Opening a database as the command line asks."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..core import Database, create_database, database_exists, open_database

SCRATCH = ":memory:"


def resources(options: Namespace) -> dict[str, Any]:
    return {name: getattr(options, name) for name in ("memory_limit", "threads", "allow_local_urls", "import_dir")}


@contextmanager
def opened(path: str, options: Namespace, *, create: bool = False, read_only: bool = False) -> Iterator[Database]:
    """Opens a database, or with ``create`` makes one that is missing. SCRATCH is one that is deleted afterwards."""
    settings = {**resources(options), "progress": False if options.no_progress else None}
    if path == SCRATCH:
        from tempfile import TemporaryDirectory

        with TemporaryDirectory(prefix="arcadedb-") as folder, create_database(f"{folder}/scratch", **settings) as db:
            yield db
    elif create and not database_exists(path):
        with create_database(path, **settings) as db:
            yield db
    else:
        with open_database(path, read_only=read_only, **settings) as db:
            yield db
