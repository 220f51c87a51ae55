"""The two ArcadeDB packages and this one, which share an API."""

from collections.abc import Sequence
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any

import merging
from workloads import Question, Table

from . import Engine, Row

INSERT = "INSERT INTO Item SET id = ?, name = ?"
LINK = "CREATE EDGE Link FROM (SELECT FROM Item WHERE id = ?) TO (SELECT FROM Item WHERE id = ?)"


class Arcade(Engine):
    package = "arcadedb_embedded"

    def __init__(self, folder: Path) -> None:
        module, path = import_module(self.package), str(folder / "db")
        self.db = module.open_database(path) if module.database_exists(path) else module.create_database(path)

    def declare(self, table: Table, properties: bool = True) -> None:
        if self.db.schema.exists_type(table.type) or (table.redundant and table.ends):
            return
        kind = "EDGE" if table.ends else "VERTEX" if table.key else "DOCUMENT"
        self.db.command("sql", f"CREATE {kind} TYPE {table.type}" + f" EXTENDS {table.parent}" * bool(table.parent))
        if properties and not table.parent:
            for name, data_type in table.properties.items():
                self.db.command("sql", f"CREATE PROPERTY {table.type}.{name} {data_type}")
            if table.key:
                self.db.command("sql", f"CREATE INDEX ON {table.type} ({table.key}) UNIQUE_HASH")

    def load(self, tables: Sequence[Table], data: Path) -> None:
        rids: dict[str, dict[Any, Any]] = {}
        supertypes = {table.parent for table in tables}
        for table in tables:
            self.declare(table)
        with self.db.graph_batch() as batch:
            for table in (t for t in tables if t.name not in supertypes and not (t.redundant and t.ends)):
                rows, known = table.rows(data), rids.setdefault(table.name, {})
                while part := list(islice(rows, 100_000)):
                    if table.ends:
                        ends = [[rids[end[0]][row[at]] for row in part] for at, end in enumerate(table.ends)]
                        values = [dict(zip(table.properties, row[2:], strict=True)) for row in part]
                        batch.new_edges(ends[0], table.type, ends[1], values)
                    else:
                        made = batch.create_vertices(table.type, [dict(zip(table.columns, r, strict=True)) for r in part])
                        known.update(zip((row[0] for row in part), made, strict=True))

    def run(self, dialect: str, text: str) -> None:
        with self.db.transaction():
            self.db.command(dialect, text)

    def fetch(self, question: Question, dialect: str, text: str) -> list[Row]:
        return self.db.query(dialect, text).to_list()

    def arrow(self, dialect: str, text: str) -> Any:
        return self.db.query(dialect, text).to_arrow()

    def close(self) -> None:
        self.db.close()

    def declare_items(self) -> None:
        self.declare(Table("Item", "", {"id": "LONG", "name": "STRING"}, "id"))
        self.db.command("sql", "CREATE EDGE TYPE Link")

    def insert_items(self, items: Sequence[tuple[int, str]]) -> None:
        with self.db.transaction():
            for key, name in items:
                self.db.command("sql", INSERT, key, name)

    def link_items(self, pairs: Sequence[tuple[int, int]]) -> None:
        with self.db.transaction():
            for source, target in pairs:
                self.db.command("sql", LINK, source, target)

    def look_up_names(self, keys: Sequence[int]) -> list[str]:
        return [self.db.query("sql", "SELECT name FROM Item WHERE id = ?", key).first().get("name") for key in keys]

    def sum_ids(self) -> int:
        return sum(row["id"] for row in self.db.query("sql", "SELECT id, name FROM Item").iter_dicts())

    def count_links(self) -> int:
        return self.db.count_type("Link")

    def commit_items(self, items: Sequence[tuple[int, str]]) -> None:
        self.db.set_wal_flush("yes_nometadata")
        for item in items:
            self.insert_items([item])
        self.db.set_wal_flush("no")


class Native(Arcade):
    package = "arcadedb"

    def sum_ids(self) -> int:
        return sum(row.get("id") for row in self.db.query("sql", "SELECT id, name FROM Item"))


class Ours(Arcade):
    def load(self, tables: Sequence[Table], data: Path, declared: bool = True, commit_every: int | None = None) -> None:
        """A rating brings its user into being, and subtypes make a file of all messages needless."""
        keys = {table.name: table.key for table in tables}
        for table in tables:
            self.declare(table, declared)
            file, options = data / table.file, {"commit_every": commit_every}
            if table.redundant:
                continue
            if table.ends:
                ends = [(name, column, keys[name]) for name, column in table.ends]
                self.db.import_edges(file, table.type, *ends, on_missing="create", **options)
            elif table.key:
                self.db.import_vertices(file, table.type, table.key, **options)
            else:
                self.db.import_documents(file, table.type, **options)

    def commit_items(self, items: Sequence[tuple[int, str]]) -> None:
        for key, name in items:
            self.db.command("sql", INSERT, key, name)

    def cypher(self, text: str, parameters: Row | None = None) -> list[list[Any]]:
        return [list(row.values()) for row in self.db.command("opencypher", text, parameters or {}).to_list()]

    def declare_questions(self) -> None:
        for statement in merging.CONSTRAINTS:
            self.cypher(statement)

    def merge_questions(self, way: str, file: Path) -> None:
        merging.merge(self.cypher, way, file)
