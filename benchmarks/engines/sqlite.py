"""SQLite, with a write-ahead log and an index on each end of an edge. DuckDB takes the same statements."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from workloads import Question, Table

from . import Engine, Row, as_dicts


class SQLite(Engine):
    connection: Any

    def __init__(self, folder: Path) -> None:
        self.connection = sqlite3.connect(folder / "db", isolation_level=None)
        self.connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")

    def load(self, tables: Sequence[Table], data: Path) -> None:
        run = self.connection.execute
        run("BEGIN")
        for table in tables:
            kinds = {"STRING": "TEXT", "LONG": "INTEGER"}
            columns = [f"{c} {kinds.get(t, t)}" + " PRIMARY KEY" * (c == table.key) for c, t in table.columns.items()]
            run(f"CREATE TABLE {table.name} ({', '.join(columns)})")
            places = ", ".join("?" * len(columns))
            self.connection.executemany(f"INSERT INTO {table.name} VALUES ({places})", table.rows(data))
            for _, end in table.ends:  # which cover the other columns, so that a walk reads no rows
                covered = ", ".join(sorted(table.columns, key=lambda column, end=end: column != end))
                run(f"CREATE INDEX {table.name}_{end} ON {table.name} ({covered})")
        run("COMMIT")
        run("ANALYZE")

    def run(self, dialect: str, text: str) -> None:
        self.connection.execute(text)

    def fetch(self, question: Question, dialect: str, text: str) -> list[Row]:
        return as_dicts(question, self.connection.execute(text).fetchall())

    def arrow(self, dialect: str, text: str) -> Any:
        import pyarrow

        rows = self.connection.execute(text)
        return pyarrow.table(list(map(list, zip(*rows, strict=True))), [column[0] for column in rows.description])

    def close(self) -> None:
        self.connection.close()

    def declare_items(self) -> None:
        self.connection.execute("CREATE TABLE Item (id INTEGER PRIMARY KEY, name TEXT)")
        self.connection.execute("CREATE TABLE Link (src INTEGER, dst INTEGER)")
        for end in ("src", "dst"):
            self.connection.execute(f"CREATE INDEX Link_{end} ON Link ({end})")

    def _each(self, text: str, arguments: Sequence[Any]) -> None:
        run = self.connection.execute
        run("BEGIN")
        for each in arguments:
            run(text, each)
        run("COMMIT")

    def insert_items(self, items: Sequence[tuple[int, str]]) -> None:
        self._each("INSERT INTO Item VALUES (?, ?)", items)

    def link_items(self, pairs: Sequence[tuple[int, int]]) -> None:
        self._each("INSERT INTO Link SELECT a.id, b.id FROM Item a, Item b WHERE a.id = ? AND b.id = ?", pairs)

    def look_up_names(self, keys: Sequence[int]) -> list[str]:
        return [self.connection.execute("SELECT name FROM Item WHERE id = ?", (key,)).fetchone()[0] for key in keys]

    def sum_name_lengths(self) -> int:
        return sum(len(row[1]) for row in self.connection.execute("SELECT id, name FROM Item").fetchall())

    def count_links(self) -> int:
        return self.connection.execute("SELECT count(*) FROM Link").fetchone()[0]

    def commit_items(self, items: Sequence[tuple[int, str]]) -> None:
        for item in items:
            self.connection.execute("INSERT INTO Item VALUES (?, ?)", item)
