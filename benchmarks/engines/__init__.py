"""Each engine on its fastest documented route, with its default settings."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from environments import DUCKDB, GRAFEO, JVM, KUZU, LADYBUG, NATIVE, OURS, SQLITE
from workloads import CYPHER, KUZU_CYPHER, RELATIONAL, SQL, Question, Table

CLASSES = {
    OURS: ("arcade", "Ours"),
    JVM: ("arcade", "Arcade"),
    NATIVE: ("arcade", "Native"),
    KUZU: ("kuzu_family", "Kuzu"),
    LADYBUG: ("kuzu_family", "Ladybug"),
    GRAFEO: ("grafeo", "Grafeo"),
    DUCKDB: ("duck", "DuckDB"),
    SQLITE: ("sqlite", "SQLite"),
}
DIALECTS = {
    **dict.fromkeys((OURS, JVM, NATIVE), (SQL, CYPHER)),
    **dict.fromkeys((KUZU, LADYBUG), (KUZU_CYPHER,)),
    **dict.fromkeys((DUCKDB, SQLITE), (RELATIONAL,)),
    GRAFEO: (CYPHER,),
}

Row = dict[str, Any]


class Engine:
    """A database in a folder, created if it is not there."""

    syncs = True  # whether it can make a commit wait for the disk

    def __init__(self, folder: Path) -> None:
        raise NotImplementedError

    def load(self, tables: Sequence[Table], data: Path) -> None:
        """Load files of a folder, and leave edges walkable both ways."""
        raise NotImplementedError

    def run(self, dialect: str, text: str) -> None:
        """Run a statement that writes, and commit it."""
        raise NotImplementedError

    def fetch(self, question: Question, dialect: str, text: str) -> list[Row]:
        """Every engine ends with the same thing in hand, made in the quickest way that it offers."""
        raise NotImplementedError

    def arrow(self, dialect: str, text: str) -> Any:
        raise NotImplementedError

    def close(self) -> None:
        """Return once everything is on disk."""
        raise NotImplementedError

    # One call at a time, on a type Item (id, name) with a unique id, and a type Link between two.

    def declare_items(self) -> None:
        raise NotImplementedError

    def insert_items(self, items: Sequence[tuple[int, str]]) -> None:
        """In one transaction."""
        raise NotImplementedError

    def link_items(self, pairs: Sequence[tuple[int, int]]) -> None:
        """In one transaction."""
        raise NotImplementedError

    def look_up_names(self, keys: Sequence[int]) -> list[str]:
        raise NotImplementedError

    def sum_name_lengths(self) -> int:
        """Read each item as a row."""
        raise NotImplementedError

    def count_links(self) -> int:
        raise NotImplementedError

    def commit_items(self, items: Sequence[tuple[int, str]]) -> None:
        """Each in a transaction of its own, which waits for the disk."""
        raise NotImplementedError

    # For the case merge.

    def cypher(self, text: str, parameters: Row | None = None) -> list[list[Any]]:
        raise NotImplementedError

    def declare_questions(self) -> None:
        """Give questions, users and tags their unique keys."""
        raise NotImplementedError

    def merge_questions(self, way: str, file: Path) -> None:
        """`way` is one of merging.WAYS."""
        raise NotImplementedError


def as_dicts(question: Question, rows: Any) -> list[Row]:
    return [dict(zip(question.columns, row, strict=True)) for row in rows]


def engine_class(name: str) -> type[Engine]:
    """Import only the engine asked for, since no environment has them all."""
    module, attribute = CLASSES[name]
    found: type[Engine] = getattr(import_module(f"{__name__}.{module}"), attribute)
    return found
