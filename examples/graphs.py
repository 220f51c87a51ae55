"""Compare a whole database with the graph that it should hold: every node, property and relationship."""

from collections import Counter
from typing import Any

import arcadedb_embedded as arcadedb

NODES = "MATCH (n) RETURN elementId(n) AS id, labels(n) AS labels, properties(n) AS properties"
RELATIONSHIPS = """MATCH (a)-[r]->(b)
    RETURN elementId(a) AS source, type(r) AS type, properties(r) AS properties, elementId(b) AS target"""


class Graph:
    """A line of text for each node and relationship. To add one again changes nothing, as with MERGE."""

    def __init__(self) -> None:
        self.nodes: set[str] = set()
        self.relationships: set[str] = set()

    def node(self, label: str, **properties: Any) -> str:
        self.nodes.add(node := _node([label], properties))
        return node

    def link(self, source: str, kind: str, target: str) -> None:
        self.relationships.add(_relationship(source, kind, {}, target))

    def check(self, db: arcadedb.Database) -> None:
        """Exit if the database lacks anything, has anything else, or has anything twice."""
        nodes = {row["id"]: _node(row["labels"], row["properties"]) for row in db.query("opencypher", NODES).to_list()}
        found = Counter(nodes.values())
        found.update(
            _relationship(nodes[row["source"]], row["type"], row["properties"], nodes[row["target"]])
            for row in db.query("opencypher", RELATIONSHIPS).to_list()
        )
        right = Counter(self.nodes | self.relationships)
        if found != right:
            raise SystemExit(f"Missing: {sorted(right - found)[:5]}\nUnexpected: {sorted(found - right)[:5]}")
        print(f"  ok: {len(self.nodes):,} nodes and {len(self.relationships):,} relationships")


# repr tells 1 from 1.0, True and "1".
def _node(labels: list[str], properties: dict[str, Any]) -> str:
    return f"({':'.join(sorted(labels))} {sorted(properties.items())!r})"


def _relationship(source: str, kind: str, properties: dict[str, Any], target: str) -> str:
    return f"{source}-[{kind} {sorted(properties.items())!r}]->{target}"
