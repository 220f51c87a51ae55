"""The two ArcadeDB packages and this one, which share an API."""

from collections.abc import Callable, Sequence
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import merging
from workloads import STRING_KEYS, UNDECLARED, Question, Table

from . import Engine, Row


class Calls(NamedTuple):
    language: str
    insert: str
    link: str
    lookup: str
    scan: str


IN_SQL = Calls(
    "sql",
    "INSERT INTO Item SET id = ?, name = ?",
    "CREATE EDGE Link FROM (SELECT FROM Item WHERE id = ?) TO (SELECT FROM Item WHERE id = ?)",
    "SELECT name FROM Item WHERE id = ?",
    "SELECT id, name FROM Item",
)
IN_CYPHER = Calls(
    "opencypher",
    "CREATE (:Item {id: $a, name: $b})",
    "MATCH (a:Item {id: $a}), (b:Item {id: $b}) CREATE (a)-[:Link]->(b)",
    "MATCH (i:Item {id: $a}) RETURN i.name AS name",
    "MATCH (i:Item) RETURN i.id AS id, i.name AS name",
)


class Arcade(Engine):
    package = "arcadedb_embedded"
    calls, item = IN_SQL, Table("Item", "", {"id": "LONG", "name": "STRING"}, "id")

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
                        made = batch.create_vertices(
                            table.type, [dict(zip(table.columns, r, strict=True)) for r in part]
                        )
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
        self.declare(self.item)
        self.db.command("sql", "CREATE EDGE TYPE Link")

    def _each(self, text: str, pairs: Sequence[tuple[Any, Any]]) -> None:
        command = self.db.command
        if self.calls is IN_SQL:
            for a, b in pairs:
                command("sql", text, a, b)
        else:
            for a, b in pairs:
                command("opencypher", text, {"a": a, "b": b})

    def insert_items(self, items: Sequence[tuple[int, str]]) -> None:
        with self.db.transaction():
            self._each(self.calls.insert, items)

    def link_items(self, pairs: Sequence[tuple[int, int]]) -> None:
        with self.db.transaction():
            self._each(self.calls.link, pairs)

    def look_up_names(self, keys: Sequence[int]) -> list[str]:
        query, text = self.db.query, self.calls.lookup
        if self.calls is IN_SQL:
            return [query("sql", text, key).first().get("name") for key in keys]
        return [query("opencypher", text, {"a": key}).first().get("name") for key in keys]

    def sum_name_lengths(self) -> int:
        return sum(len(row["name"]) for row in self.db.query(self.calls.language, self.calls.scan).iter_dicts())

    def count_links(self) -> int:
        return self.db.count_type("Link")

    def commit_items(self, items: Sequence[tuple[int, str]]) -> None:
        self.db.set_wal_flush("yes_nometadata")
        for item in items:
            self.insert_items([item])
        self.db.set_wal_flush("no")


class Native(Arcade):
    package = "arcadedb"

    def sum_name_lengths(self) -> int:
        return sum(len(row.get("name")) for row in self.db.query("sql", "SELECT id, name FROM Item"))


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

    def adopt(self, manner: str) -> Callable[[int], Any]:
        """Makes the single calls in another way, and returns how that spells a key."""
        if manner == "Cypher":
            self.calls = IN_CYPHER
        elif manner == STRING_KEYS:
            self.item = self.item._replace(columns={"id": "STRING", "name": "STRING"})
        elif manner == UNDECLARED:
            self.declare(self.item, properties=False)
            self.cypher("CREATE CONSTRAINT FOR (i:Item) REQUIRE i.id IS UNIQUE")
        return "key {}".format if manner == STRING_KEYS else int

    def commit_items(self, items: Sequence[tuple[int, str]]) -> None:
        self._each(self.calls.insert, items)

    def cypher(self, text: str, parameters: Row | None = None) -> list[list[Any]]:
        return [list(row.values()) for row in self.db.command("opencypher", text, parameters or {}).to_list()]

    def declare_questions(self) -> None:
        for statement in merging.CONSTRAINTS:
            self.cypher(statement)

    def merge_questions(self, way: str, file: Path) -> None:
        merging.merge(self.cypher, way, file)
