"""Kuzu and its fork Ladybug, which share an API and a dialect."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from merging import SEVERAL
from workloads import Question, Table

from . import Engine, Row, as_dicts

TYPES = {"INTEGER": "INT32", "LONG": "INT64"}
INSERT = "CREATE (:Item {id: $a, name: $b})"
QUESTION_TABLES = [
    "NODE TABLE Question (id INT64 PRIMARY KEY, title STRING, score INT64, created INT64)",
    "NODE TABLE User (id INT64 PRIMARY KEY, name STRING)",
    "NODE TABLE Tag (name STRING PRIMARY KEY)",
    "REL TABLE ASKED (FROM User TO Question)",
    "REL TABLE TAGGED (FROM Question TO Tag)",
]
COLUMNS = "question_id INT64, title STRING, score INT64, made INT64, owner_id INT64, owner_name STRING, tags STRING"
EACH_TAG = "UNWIND list_distinct(string_split(tags, ';')) AS name"
# What follows LOAD FROM. As one statement, Ladybug fails with "Cannot evaluate expression with type VARIABLE".
# It joins the two patterns of one MATCH in quadratic time, and loses edges if MERGE finds the tags.
MERGES = {
    SEVERAL: [
        "MERGE (q:Question {id: question_id}) ON CREATE SET q.title = title, q.score = score, q.created = made",
        "WHERE owner_id IS NOT NULL MERGE (u:User {id: owner_id}) ON CREATE SET u.name = owner_name",
        f"{EACH_TAG} WITH DISTINCT name MERGE (:Tag {{name: name}})",
        "WHERE owner_id IS NOT NULL MATCH (q:Question {id: question_id}) "
        "MATCH (u:User {id: owner_id}) MERGE (u)-[:ASKED]->(q)",
        f"{EACH_TAG} MATCH (q:Question {{id: question_id}}) MATCH (t:Tag {{name: name}}) MERGE (q)-[:TAGGED]->(t)",
    ],
}


class Kuzu(Engine):
    package = "kuzu"

    def __init__(self, folder: Path) -> None:
        module = import_module(self.package)
        self.database = module.Database(str(folder / "db"))
        self.connection = module.Connection(self.database)

    def load(self, tables: Sequence[Table], data: Path) -> None:
        for table in tables:
            parts = [f"FROM {table.ends[0][0]} TO {table.ends[1][0]}"] if table.ends else []
            parts += [f"{c} {TYPES.get(t, t)}" + " PRIMARY KEY" * (c == table.key) for c, t in table.properties.items()]
            self.connection.execute(f"CREATE {'REL' if table.ends else 'NODE'} TABLE {table.name} ({', '.join(parts)})")
            options = "header = true, auto_detect = false, escape = '\"'"
            self.connection.execute(f"COPY {table.name} FROM {str(data / table.file)!r} ({options})")

    def run(self, dialect: str, text: str) -> None:
        self.connection.execute(text)

    def fetch(self, question: Question, dialect: str, text: str) -> list[Row]:
        if question.many:
            return self.arrow(dialect, text).rename_columns(question.columns).to_pylist()
        return as_dicts(question, self.connection.execute(text).get_all())

    def arrow(self, dialect: str, text: str) -> Any:
        return self.connection.execute(text).get_as_arrow()

    def declare_items(self) -> None:
        self.cypher("CREATE NODE TABLE Item (id INT64 PRIMARY KEY, name STRING)")
        self.cypher("CREATE REL TABLE Link (FROM Item TO Item)")

    def _each(self, text: str, pairs: Sequence[tuple[Any, Any]]) -> None:
        prepared, run = self.connection.prepare(text), self.connection.execute
        for a, b in pairs:
            run(prepared, {"a": a, "b": b})

    def insert_items(self, items: Sequence[tuple[int, str]]) -> None:
        self.cypher("BEGIN TRANSACTION")
        self._each(INSERT, items)
        self.cypher("COMMIT")

    def link_items(self, pairs: Sequence[tuple[int, int]]) -> None:
        self.cypher("BEGIN TRANSACTION")
        self._each("MATCH (a:Item {id: $a}), (b:Item {id: $b}) CREATE (a)-[:Link]->(b)", pairs)
        self.cypher("COMMIT")

    def look_up_names(self, keys: Sequence[int]) -> list[str]:
        prepared = self.connection.prepare("MATCH (i:Item {id: $id}) RETURN i.name")
        return [self.connection.execute(prepared, {"id": key}).get_next()[0] for key in keys]

    def sum_name_lengths(self) -> int:
        return sum(len(row[1]) for row in self.connection.execute("MATCH (i:Item) RETURN i.id, i.name"))

    def count_links(self) -> int:
        return self.cypher("MATCH ()-[l:Link]->() RETURN count(*)")[0][0]

    def commit_items(self, items: Sequence[tuple[int, str]]) -> None:
        self._each(INSERT, items)

    def cypher(self, text: str, parameters: dict[str, Any] | None = None) -> list[list[Any]]:
        return self.connection.execute(text, parameters).get_all()

    def declare_questions(self) -> None:
        for table in QUESTION_TABLES:
            self.cypher(f"CREATE {table}")

    def merge_questions(self, way: str, file: Path) -> None:
        # The parallel reader refuses line breaks in quotes.
        options = "header = true, auto_detect = false, parallel = false, escape = '\"'"
        for rest in MERGES[way]:
            self.cypher(f"LOAD WITH HEADERS ({COLUMNS}) FROM {str(file)!r} ({options}) {rest}")

    def close(self) -> None:
        self.connection.close()
        self.database.close()


class Ladybug(Kuzu):
    package = "ladybug"
