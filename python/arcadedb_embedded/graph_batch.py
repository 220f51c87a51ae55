"""Building a graph many records at a time."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ._arguments import about_type, listed, text, whole_number
from ._groups import GROUP_ROWS, pack
from ._native import SYNC_LATER
from ._values import are_plain, encode_all
from .exceptions import ArcadeDBWarning, ArgumentError, ClosedError
from .graph import Vertex
from .rid import RID, rid_texts

if TYPE_CHECKING:
    from .core import Database

End = Vertex | RID | str


class GraphBatch:
    """Stores vertices at once, and edges when enough have gathered, on ``flush`` and on ``close``.

    Each flush is all or nothing. Inside a transaction, the batch's writes are part of it.
    Leaving a ``with`` block by an exception drops the edges that were not flushed.
    """

    def __init__(self, database: Database, batch_size: int | None = None) -> None:
        self._database = database
        # By type, the groups for the engine. They are encoded as they come, since the caller may change them.
        self._edges: dict[str, list[Any]] = {}
        self._buffered = 0
        self._batch_size = 250_000 if batch_size is None else whole_number("batch_size", batch_size, 1)
        self._created = 0
        self._closed = False

    @classmethod
    def create(cls, java_database: Database, **options: Any) -> GraphBatch:
        """Is ``Database.graph_batch``."""
        return java_database.graph_batch(**options)

    def __del__(self) -> None:
        if self._buffered:
            message = f"a graph batch was never closed, so its last {self._buffered} edges were not stored"
            warnings.warn(message, ArcadeDBWarning, stacklevel=1)

    def __enter__(self) -> GraphBatch:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type is not None:
            self._edges, self._buffered = {}, 0
            self._closed = self._closed or not self._database.is_open()  # a flush would hide the exception
        self.close()

    def _check_open(self) -> None:
        if self._closed:
            raise ClosedError("the graph batch is closed")

    def new_vertex(self, type_name: str) -> Vertex:
        """Returns a vertex that is stored by its ``save``."""
        self._check_open()
        return self._database.new_vertex(type_name)

    def create_vertex(self, type_name: str, **properties: Any) -> Vertex:
        """Stores one vertex. The wait for the disk is left to the next flush."""
        self._check_open()
        identity, stored = self._database._write(about_type(Vertex._INSERT, type_name), (), properties, SYNC_LATER)
        return Vertex(self._database, identity[1], stored, identity)

    def create_vertices(
        self, type_name: str, count_or_properties: int | Iterable[Mapping[str, Any] | None]
    ) -> list[str]:
        """Stores a vertex for each dict, or a number of them without properties, and returns their RIDs in order."""
        self._check_open()
        if isinstance(count_or_properties, Iterable):
            rows = listed("the properties", count_or_properties)
        else:
            rows = [None] * whole_number("the count", count_or_properties, 0)
        name, rids = text("the name of a type", type_name), list[str]()
        for first in self._append(pack(name, "vertex", rows) or [[name, "vertex", [], [], []]]):
            rids += rid_texts(first, min(GROUP_ROWS, len(rows) - len(rids)))
        return rids

    def _append(self, groups: list[Any]) -> list[int]:
        firsts: list[int] = self._database._session().call("append", (groups,))
        return firsts

    def _groups(self, edge_type: str) -> tuple[str, list[Any]]:
        self._check_open()
        name = text("the name of a type", edge_type)
        return name, self._edges.setdefault(name, [])

    def _count(self, added: int) -> GraphBatch:
        self._buffered += added
        return self.flush() if self._buffered >= self._batch_size else self

    def new_edge(
        self, source_vertex_or_rid: End, edge_type: str, destination_vertex_or_rid: End, **properties: Any
    ) -> GraphBatch:
        """Buffers one edge."""
        source, target = source_vertex_or_rid, destination_vertex_or_rid
        if type(source) is not str or type(target) is not str:
            source, target = encode_all((source, target))
        if not are_plain(map(type, properties.values())):
            [properties] = encode_all((properties,))
        groups = self._edges.get(edge_type) if type(edge_type) is str else None
        if not groups or type(groups[-1]) is bytes:
            name, groups = self._groups(edge_type)
            if not groups or type(groups[-1]) is bytes:
                groups.append([name, "edge", [], [], []])
        _, _, rows, sources, targets = groups[-1]
        rows.append(properties)
        sources.append(source)
        targets.append(target)
        return self._count(1)

    def new_edges(
        self,
        source_rids: Iterable[End],
        edge_type: str,
        destination_rids: Iterable[End],
        properties: Iterable[Mapping[str, Any] | None] | None = None,
    ) -> GraphBatch:
        """Buffers an edge for each source, to the destination and with the properties at the same place."""
        sources, targets = _list("source_rids", source_rids), _list("destination_rids", destination_rids)
        rows: list[Any] = [None] * len(sources) if properties is None else _list("properties", properties)
        if not len(sources) == len(targets) == len(rows):
            raise ArgumentError(
                f"{len(sources)} sources, {len(targets)} destinations and {len(rows)} sets of properties "
                "are given; they must be as many"
            )
        name, groups = self._groups(edge_type)
        groups += pack(name, "edge", rows, sources, targets)
        return self._count(len(sources))

    def flush(self) -> GraphBatch:
        """Stores the buffered edges. If that fails, none is stored and the buffer is empty."""
        self._check_open()
        edges, count, self._edges, self._buffered = self._edges, self._buffered, {}, 0
        if count:
            self._append([group for groups in edges.values() for group in groups])
            self._created += count
        self._database._transaction("sync")
        return self

    def close(self) -> None:
        """Flushes and ends the batch."""
        if not self._closed:
            try:
                self.flush()
            finally:
                self._closed = True

    def get_total_edges_created(self) -> int:
        """Returns the number of edges that have been flushed."""
        return self._created

    def get_buffered_edge_count(self) -> int:
        """Returns the number of edges that wait for a flush."""
        return self._buffered

    def get_deferred_incoming_edge_count(self) -> int:
        """Returns 0: an edge is stored with both of its directions."""
        return 0


def _list(name: str, items: Iterable[Any]) -> list[Any]:
    """Spares a list its copy, which would cost a cache miss for each item."""
    return items if type(items) is list else listed(name, items)
