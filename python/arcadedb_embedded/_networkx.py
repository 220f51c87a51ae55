"""Graphs of NetworkX, out and in."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from ._arguments import quoted, text, wrong
from ._columns import optional
from ._subgraph import collect, ends_of
from ._values import PLAIN, are_plain_dicts, encode_all
from .exceptions import ArgumentError
from .graph import Document
from .rid import LINK

if TYPE_CHECKING:
    from .core import Database
    from .results import ResultSet

_CALL_RECORDS = 100_000


def to_networkx(results: ResultSet) -> Any:
    graph, found = optional("networkx").MultiDiGraph(), collect(results, results._database)
    graph.add_nodes_from((rid, _attributes(rid, vertex)) for rid, vertex in found.vertices.items())
    graph.add_edges_from((*ends_of(edge), rid, _attributes(rid, edge)) for rid, edge in found.edges.items())
    return graph


def _attributes(rid: str, record: Document) -> dict[str, Any]:
    return record.to_dict() | {"@rid": rid, "@type": record.get_type_name()}


class _Records:
    """The vertices or the edges of a graph, by type."""

    def __init__(self, kind: str, default_type: str, type_attribute: str, key_argument: str, key: str | None) -> None:
        self._kind, self._default = kind, text(f"{kind}_type", default_type)
        self._type_attribute, self._key_argument = text(f"{kind}_type_attribute", type_attribute), key_argument
        self._key = None if key is None else text(key_argument, key)
        self.groups: dict[str, tuple[list[Any], list[dict[str, Any]]]] = {}

    def add(self, place: Any, key: Any, attributes: Mapping[Any, Any]) -> None:
        """``place`` is the node, or the edge's two. ``key`` is None for an edge that has none."""
        properties = {str(name): item for name, item in attributes.items()}
        type_name = properties.pop(self._type_attribute, None)
        properties.pop("@type", None)
        # A key that is the RID comes from to_networkx, and says nothing of the new record.
        if properties.pop("@rid", None) != key and key is not None and self._key is not None:
            stored = key if type(key) in PLAIN else _storable(key)
            if properties.setdefault(self._key, stored) not in (stored, key):
                raise ArgumentError(
                    f"the {self._kind} {place!r:.80} has an attribute {self._key!r} that is not its key; "
                    f"pass another name as {self._key_argument}, or None"
                )
        places, rows = self.groups.setdefault(self._default if type_name is None else str(type_name), ([], []))
        places.append(place)
        rows.append(properties)

    def parts(self, db: Database) -> Iterator[tuple[str, list[Any], list[Any]]]:
        """Creates the types that are missing, and yields a type, places and encoded properties for each call."""
        for name, (places, rows) in self.groups.items():
            db.command("sql", f"CREATE {self._kind} TYPE {quoted(name)} IF NOT EXISTS")
            for at in range(0, len(rows), _CALL_RECORDS):
                some = rows[at : at + _CALL_RECORDS]
                yield name, places[at : at + _CALL_RECORDS], some if are_plain_dicts(some) else encode_all(some)


def _storable(key: Any) -> Any:
    try:
        encode_all([key])
    except ArgumentError:
        return str(key)
    return key


def import_networkx(
    db: Database, graph: Any, types: tuple[str, str], attributes: tuple[str, str], keys: tuple[str | None, str | None]
) -> dict[str, int]:
    """Each pair has the vertices' setting and then the edges'. Returns the counters."""
    if not isinstance(graph, optional("networkx").Graph):
        raise wrong("graph", "a graph of NetworkX", graph)
    vertices = _Records("vertex", types[0], attributes[0], "key", keys[0])
    edges = _Records("edge", types[1], attributes[1], "edge_key", keys[1])
    for node, data in graph.nodes(data=True):
        vertices.add(node, node, data)
    if graph.is_multigraph():
        for source, target, key, data in graph.edges(keys=True, data=True):
            edges.add((source, target), key, data)
    else:
        for source, target, data in graph.edges(data=True):
            edges.add((source, target), None, data)
    links: dict[Any, tuple[int, int]] = {}
    with nullcontext() if db.is_transaction_active() else db.transaction():
        for name, nodes, rows in vertices.parts(db):
            [first] = db._session().call("append", ([[name, "vertex", rows, [], []]],))
            links.update((node, (LINK, number)) for number, node in enumerate(nodes, first))
        for name, pairs, rows in edges.parts(db):
            ends = [[links[pair[end]] for pair in pairs] for end in (0, 1)]
            db._session().call("append", ([[name, "edge", rows, *ends]],))
    created = {"createdVertices": len(links), "createdEdges": graph.number_of_edges()}
    return {"parsedRecords": sum(created.values()), **created}
