"""Grafeo, loaded through its batch calls and queried in Cypher."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import grafeo
from workloads import Question, Table

from . import Engine, Row


class Grafeo(Engine):
    syncs = False

    def __init__(self, folder: Path) -> None:
        self.db = grafeo.GrafeoDB(str(folder / "db"))

    def load(self, tables: Sequence[Table], data: Path) -> None:
        ids: dict[str, dict[Any, int]] = {}
        supertypes = {table.parent for table in tables}
        for table in (t for t in tables if t.name not in supertypes and not (t.redundant and t.ends)):
            rows, known = table.rows(data), ids.setdefault(table.name, {})
            while part := list(islice(rows, 100_000)):
                if table.ends:
                    sources, targets = (ids[name] for name, _ in table.ends)
                    self.db.batch_create_edges(
                        [
                            (
                                sources[source],
                                targets[target],
                                table.type,
                                dict(zip(table.properties, rest, strict=True)),
                            )
                            for source, target, *rest in part
                        ]
                    )
                else:
                    labels = list(filter(None, (table.type, table.parent)))
                    values = [dict(zip(table.columns, row, strict=True)) for row in part]
                    made = self.db.batch_create_nodes_with_props(labels, values)
                    known.update(zip((row[0] for row in part), made, strict=True))
        for key in {table.key for table in tables} - {""}:
            self.db.create_property_index(key)
        self.db.compact()

    def run(self, dialect: str, text: str) -> None:
        self.db.execute_cypher(text)

    def fetch(self, question: Question, dialect: str, text: str) -> list[Row]:
        return self.db.execute_cypher(text).to_list()

    def arrow(self, dialect: str, text: str) -> Any:
        return self.db.execute_cypher(text).to_arrow()

    def close(self) -> None:
        self.db.close()

    def declare_items(self) -> None:
        self.db.create_property_index("id")

    def insert_items(self, items: Sequence[tuple[int, str]]) -> None:
        with self.db.begin_transaction() as tx:
            for key, name in items:
                tx.execute("INSERT (:Item {id: $id, name: $name})", {"id": key, "name": name})
            tx.commit()

    def link_items(self, pairs: Sequence[tuple[int, int]]) -> None:
        text = "MATCH (a:Item {id: $a}), (b:Item {id: $b}) INSERT (a)-[:Link]->(b)"
        with self.db.begin_transaction() as tx:
            for source, target in pairs:
                tx.execute(text, {"a": source, "b": target})
            tx.commit()

    def look_up_names(self, keys: Sequence[int]) -> list[str]:
        return [self.db.execute("MATCH (i:Item {id: $id}) RETURN i.name", {"id": key}).scalar() for key in keys]

    def sum_name_lengths(self) -> int:
        return sum(len(row["name"]) for row in self.db.execute("MATCH (i:Item) RETURN i.id AS id, i.name AS name"))

    def count_links(self) -> int:
        return self.db.edge_count
