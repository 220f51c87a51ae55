"""The vertices and edges that are anywhere in some rows."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ._native import READ_ONLY
from .exceptions import RecordNotFoundError
from .graph import Document, Edge, Vertex, wrap
from .rid import LINK, RID, rid_text

if TYPE_CHECKING:
    from .core import Database
    from .row import Result

_LOOKUP_RIDS = 10_000


@dataclass
class Subgraph:
    """Records by their RIDs, in the order they were met. Both ends of every edge are among the vertices."""

    vertices: dict[str, Vertex] = field(default_factory=dict)
    edges: dict[str, Edge] = field(default_factory=dict)
    complete: bool = True


def ends_of(edge: Edge) -> tuple[str, str]:
    """Returns the RIDs of an edge's source and target, without reading either."""
    assert edge._identity is not None
    return rid_text(edge._identity[3]), rid_text(edge._identity[4])


def collect(rows: Iterable[Result], database: Database, most: int | None = None) -> Subgraph:
    """Gathers up to ``most`` records, vertices and edges together. It reads no row after the one that overflows."""
    graph, room = Subgraph(), sys.maxsize if most is None else most
    vertices: dict[int, Vertex | None] = {}  # None for an end that no row has had
    for record in _records(rows, database):
        assert record._identity is not None
        number, _, _, source, target = record._identity
        is_edge = isinstance(record, Edge)
        wanted: dict[int, None] = dict.fromkeys((source, target) if is_edge else (number,))
        new = {end: None for end in wanted if end not in vertices}
        room -= len(new) + (is_edge and rid_text(number) not in graph.edges)
        if room < 0:
            graph.complete = False
            break
        vertices.update(new)
        if isinstance(record, Edge):
            graph.edges[rid_text(number)] = record
        else:
            vertices[number] = record
    unread = [number for number, vertex in vertices.items() if vertex is None]
    vertices.update((vertex._number(), vertex) for vertex in _read(unread, database) if isinstance(vertex, Vertex))
    graph.vertices = {rid_text(number): vertex for number, vertex in vertices.items() if vertex is not None}
    if len(graph.vertices) < len(vertices):  # an end has been deleted since the query ran, and its edges with it
        graph.edges = {rid: e for rid, e in graph.edges.items() if all(end in graph.vertices for end in ends_of(e))}
    return graph


def _read(numbers: list[int], database: Database) -> Iterator[Document]:
    """Yields those of the records that still exist."""
    for start in range(0, len(numbers), _LOOKUP_RIDS):
        links = [(LINK, number) for number in numbers[start : start + _LOOKUP_RIDS]]
        for identity, properties in database._records("SELECT FROM :rids", ({"rids": links},), READ_ONLY):
            yield wrap(database, identity, properties)


def _records(rows: Iterable[Result], database: Database) -> Iterator[Vertex | Edge]:
    """A RID that was selected stands for its record, but one in a record's own properties is not followed."""
    followed: set[int] = set()
    for row in rows:
        try:
            element = row.get_element()
        except RecordNotFoundError:
            element = None
        cells = row.to_dict()
        is_record = element is not None and "@rid" not in cells and element not in _documents(cells)
        links = []
        for found in (element, *(() if is_record else _leaves(cells))):
            if isinstance(found, (Vertex, Edge)):
                followed.add(found._number())
                yield found
            elif isinstance(found, RID) and found._number >= 0 and found._number not in followed:
                followed.add(found._number)
                links.append(found._number)
        yield from (record for record in _read(links, database) if isinstance(record, (Vertex, Edge)))


def _documents(cells: dict[str, Any]) -> list[Document]:
    return [cell for cell in cells.values() if isinstance(cell, Document)]


def _leaves(cells: dict[str, Any]) -> Iterator[Any]:
    pending: list[Any] = [cells]
    while pending:
        value = pending.pop()
        if isinstance(value, (dict, list, set)):
            pending += reversed([*(value.values() if isinstance(value, dict) else value)])
        else:
            yield value
