"""Each engine on its fastest documented route, with its default settings.

Every query ends with the same thing in hand, a list of one dict per row, made in the quickest way the engine offers.
"""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from environments import DUCKDB, JVM, KUZU, LADYBUG, OURS
from movielens.queries import Query

CLASSES = {
    OURS: ("arcade", "Arcade"),
    JVM: ("arcade", "Arcade"),
    KUZU: ("kuzu_family", "Kuzu"),
    LADYBUG: ("kuzu_family", "Ladybug"),
    DUCKDB: ("duck", "DuckDB"),
}


class Engine:
    """A database in a folder, created if it is not there. `data` is a folder of MovieLens files."""

    def __init__(self, folder: Path) -> None:
        raise NotImplementedError

    def load_graph(self, data: Path) -> None:
        """Load users, movies and ratings."""
        raise NotImplementedError

    def load_tags(self, data: Path) -> None:
        raise NotImplementedError

    def load_documents(self, data: Path) -> None:
        """Load ratings alone, as Rating."""
        raise NotImplementedError

    def degrees(self) -> tuple[int, int]:
        """Count the ratings by user 1, and the ratings of one of that user's movies."""
        raise NotImplementedError

    def phrasings(self, query: Query) -> list[str]:
        raise NotImplementedError

    def fetch(self, query: Query, text: str) -> list[dict[str, Any]]:
        raise NotImplementedError

    def cypher(self, text: str, parameters: dict[str, Any] | None = None) -> list[list[Any]]:
        raise NotImplementedError

    def declare_questions(self) -> None:
        """Give questions, users and tags their unique keys."""
        raise NotImplementedError

    def merge_questions(self, way: str, file: Path) -> None:
        """`way` is one of merging.WAYS."""
        raise NotImplementedError

    def close(self) -> None:
        """Return once everything is on disk."""
        raise NotImplementedError


def as_dicts(query: Query, rows: Callable[[], list[Any]], arrow: Callable[[], Any]) -> list[dict[str, Any]]:
    """Fetch a peer's result. Arrow takes half the time for the queries with many rows, and longer for the others."""
    if query.name in ("Q6", "Q7", "Q10"):
        return arrow().rename_columns(query.columns).to_pylist()
    return [dict(zip(query.columns, row, strict=True)) for row in rows()]


def engine_class(name: str) -> type[Engine]:
    """Import only the engine asked for, since no environment has them all."""
    module, attribute = CLASSES[name]
    found: type[Engine] = getattr(import_module(f"{__name__}.{module}"), attribute)
    return found
