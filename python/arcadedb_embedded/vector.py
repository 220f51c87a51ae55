"""Vector indexes, and the conversions that ArcadeDB's scripts use to hand arrays to Java."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from ._arguments import listed, quoted, text, whole_number

if TYPE_CHECKING:
    from .core import Database
    from .graph import Document
    from .rid import RID

_NEAREST = "CALL vector.neighbors($index, $query, $k, {efSearch: $ef, filter: $among}) YIELD record, distance"
# get_metadata's name for each setting, and what ArcadeDB reports where it was not given.
_SETTINGS = {
    "dimensions": ("dimensions", None),
    "similarity": ("similarity_function", None),
    "idPropertyName": ("id_property", None),
    "quantization": ("quantization", None),
    "maxConnections": ("max_connections", None),
    "beamWidth": ("beam_width", None),
    "efSearch": ("ef_search", None),
    "graphBuildCacheSize": ("graph_build_cache_size", -1),
    "mutationsBeforeRebuild": ("mutations_before_rebuild", -1),
    "storeVectorsInGraph": ("store_vectors_in_graph", False),
    "addHierarchy": ("add_hierarchy", False),
    "pqSubspaces": ("pq_subspaces", -1),
    "pqClusters": ("pq_clusters", 256),
    "pqCenterGlobally": ("pq_center_globally", True),
    "pqTrainingLimit": ("pq_training_limit", 128000),
}


def _items(vector: Any) -> Any:
    return vector.tolist() if hasattr(vector, "tolist") else list(vector)


def to_java_float_array(vector: Iterable[float]) -> array[float]:
    """Returns an array of 32-bit floats."""
    return array("f", _items(vector))


def to_java_int_array(vector: Iterable[int]) -> array[int]:
    """Returns an array of 32-bit integers."""
    return array("i", _items(vector))


def to_java_byte_array(vector: Iterable[int]) -> array[int]:
    """Returns an array of signed bytes, in which 255 is -1."""
    return array("b", [item - 256 if 127 < item < 256 else item for item in _items(vector)])


def to_python_array(java_vector: Iterable[float], use_numpy: bool = True) -> Any:
    """Returns a NumPy array of 32-bit floats, or a list if NumPy is not wanted or not installed."""
    if use_numpy:
        with suppress(ImportError):
            import numpy

            return numpy.array(_items(java_vector), dtype="float32")
    return list(_items(java_vector))


class VectorIndex:
    """An HNSW index, from ``Database.create_vector_index`` or ``Schema.get_vector_index``."""

    def __init__(self, database: Database, type_name: str, vector_property: str, name: str) -> None:
        self._database, self._type_name, self._property, self._name = database, type_name, vector_property, name
        self._target = f"{type_name}[{vector_property}]"  # which keeps a subtype's searches to its own records

    def __repr__(self) -> str:
        return f"<VectorIndex {self._name}>"

    def find_nearest(
        self,
        query_vector: Iterable[float],
        k: int = 10,
        ef_search: int | None = None,
        allowed_rids: Iterable[RID | str] | None = None,
    ) -> list[tuple[Document, float]]:
        """Returns the ``k`` nearest records with their distances, nearest first.

        A larger ``ef_search`` misses fewer and takes longer. As in ArcadeDB, an empty ``allowed_rids`` allows all.
        """
        query = query_vector if hasattr(query_vector, "tolist") else listed("query_vector", query_vector)
        return self._search(query, k, ef_search, allowed_rids)

    def find_nearest_by_key(
        self, key: Any, k: int = 10, ef_search: int | None = None, allowed_rids: Iterable[RID | str] | None = None
    ) -> list[tuple[Document, float]]:
        """Is ``find_nearest`` for the vector of the record that has ``key`` in the index's id property."""
        return self._search(key, k, ef_search, allowed_rids)

    def find_nearest_approximate(
        self, query_vector: Iterable[float], k: int = 10, allowed_rids: Iterable[RID | str] | None = None
    ) -> list[tuple[Document, float]]:
        """Is ``find_nearest``, whatever the quantization."""
        return self.find_nearest(query_vector, k, None, allowed_rids)

    def _search(
        self, query: Any, k: int, ef_search: int | None, allowed_rids: Iterable[RID | str] | None
    ) -> list[tuple[Document, float]]:
        among = None if allowed_rids is None else listed("allowed_rids", allowed_rids) or None
        given = {"index": self._target, "query": query, "k": whole_number("k", k, 0), "ef": ef_search, "among": among}
        return [(row.get("record"), row.get("distance")) for row in self._database.query("opencypher", _NEAREST, given)]

    def get_size(self) -> int:
        """Returns the number of records that have a vector."""
        statement = f"SELECT count(*) AS n FROM {quoted(self._type_name)} WHERE {quoted(self._property)} IS NOT NULL"
        return int(self._database.query("sql", statement).one().get("n"))

    def get_metadata(self) -> dict[str, Any]:
        """Returns the index's names and settings."""
        given = self._database.query("sql", "SELECT vector.indexSettings(?) AS s", self._name).one().get("s")
        return {
            "index_name": self._name,
            "bucket_index_name": self._name,
            "type_name": self._type_name,
            "vector_property": self._property,
            "build_state": "READY",
        } | {name: given.get(key, fallback) for key, (name, fallback) in _SETTINGS.items()}

    def get_stats(self) -> dict[str, Any]:
        """Returns those of ArcadeDB's statistics that have a meaning here."""
        size, settings = self.get_size(), self.get_metadata()
        return {
            "totalVectors": size,
            "activeVectors": size,
            "dimensions": settings["dimensions"],
            "maxConnections": settings["max_connections"],
            "beamWidth": settings["beam_width"],
        }

    def get_quantization(self) -> str:
        """Returns the name of the index's quantization."""
        return str(self.get_metadata()["quantization"])

    def warm_up(self) -> None:
        """Reads the index into the cache, as far as the memory limit lets it."""
        self.find_nearest([1.0] * self.get_metadata()["dimensions"], 1, ef_search=2**31 - 1)

    def build_graph_now(self) -> None:
        """Builds the index anew, with the latest records in its graph. No search needs that to be right."""
        self._database.command("sql", f"REBUILD INDEX {quoted(self._name)}")


class Vectors:
    """The method of Database that makes a vector index."""

    def create_vector_index(
        self: Any,
        vertex_type: str,
        vector_property: str,
        dimensions: int,
        id_property: str | None = None,
        distance_function: str = "cosine",
        max_connections: int = 32,
        beam_width: int = 100,
        quantization: str | None = "INT8",
        encoding: str | None = None,
        location_cache_size: int | None = None,
        graph_build_cache_size: int | None = None,
        mutations_before_rebuild: int | None = None,
        store_vectors_in_graph: bool = False,
        add_hierarchy: bool | None = True,
        pq_subspaces: int | None = None,
        pq_clusters: int | None = None,
        pq_center_globally: bool | None = None,
        pq_training_limit: int | None = None,
        build_graph_now: bool = True,
    ) -> VectorIndex:
        """Indexes a property's vectors by "cosine", "euclidean" or "dot_product".

        The arguments after ``encoding`` tune ArcadeDB's graph library. They are recorded, and change nothing here.
        """
        similarity = text("distance_function", distance_function).upper().replace("INNER_", "DOT_")
        metadata = {
            "dimensions": dimensions,
            "idPropertyName": id_property,
            "similarity": similarity,
            "maxConnections": max_connections,
            "beamWidth": beam_width,
            "quantization": quantization,
            "encoding": encoding,
            "locationCacheSize": location_cache_size,
            "graphBuildCacheSize": graph_build_cache_size,
            "mutationsBeforeRebuild": mutations_before_rebuild,
            "storeVectorsInGraph": store_vectors_in_graph,
            "addHierarchy": add_hierarchy,
            "pqSubspaces": pq_subspaces,
            "pqClusters": pq_clusters,
            "pqCenterGlobally": pq_center_globally,
            "pqTrainingLimit": pq_training_limit,
            "buildGraphNow": build_graph_now,
        }
        statement = f"CREATE INDEX ON {quoted(vertex_type)} ({quoted(vector_property)}) LSM_VECTOR METADATA :metadata"
        self.command("sql", statement, {"metadata": metadata})
        index: VectorIndex = self.schema.get_vector_index(vertex_type, vector_property)
        return index
