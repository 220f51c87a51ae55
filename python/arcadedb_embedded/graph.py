"""Records as objects: documents, vertices and edges."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NoReturn, TypeVar, cast

from ._arguments import about_type, text, wrong
from ._native import READ_ONLY
from .exceptions import ArgumentError, unsupported
from .rid import LINK, RID

if TYPE_CHECKING:
    from .core import Database

_ATTRIBUTES = frozenset({"@rid", "@type", "@cat", "@in", "@out", "@this"})
_Self = TypeVar("_Self", bound="Document")


class Document:
    """A record as it was when it was read, with any changes that are yet to be saved."""

    __slots__ = ("_changes", "_database", "_hash", "_identity", "_properties", "_type_name")
    _hash: int
    _INSERT = "INSERT INTO {} CONTENT ?"
    _KIND = "document"

    def __init__(
        self, database: Database, type_name: str, properties: dict[str, Any], identity: tuple[Any, ...] | None = None
    ) -> None:
        self._database = database
        self._type_name = type_name
        self._properties = properties
        self._identity = identity
        self._changes: dict[str, Any] | None = None  # of a stored record

    def __repr__(self) -> str:
        return f"<{type(self).__name__} rid={self.get_rid()} type={self._type_name}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Document) or self._identity is None or other._identity is None:
            return self is other
        return self._database is other._database and self._identity[0] == other._identity[0]

    def __hash__(self) -> int:
        if not hasattr(self, "_hash"):  # kept, so that a set still finds the record once it is saved
            self._hash = id(self) if self._identity is None else self._identity[0]
        return self._hash

    def get(self, name: str, convert_types: bool = True) -> Any:
        """Returns a property, or None if the record lacks it."""
        return self._properties.get(name)

    def get_raw(self, name: str) -> Any:
        """Is ``get``."""
        return self._properties.get(name)

    @staticmethod
    def wrap(java_record: Document, database: Database | None = None) -> Document:
        """Returns the record itself: one that is found in a row is a Document already."""
        if not isinstance(java_record, Document):
            raise wrong("java_record", "a record", java_record)
        return java_record

    def get_java_document(self) -> NoReturn:
        """Raises an error: there are no Java objects."""
        unsupported("get_java_document", "Java objects")

    def has_property(self, name: str) -> bool:
        """Reports whether the record has a property, even one that is null."""
        return name in self._properties

    def get_property_names(self) -> list[str]:
        """Returns the names of the record's properties."""
        return list(self._properties)

    def to_dict(self, convert_types: bool = True) -> dict[str, Any]:
        """Returns the properties as a new dict."""
        return dict(self._properties)

    def get_type_name(self) -> str:
        """Returns the name of the record's type."""
        return self._type_name

    def get_identity(self) -> RID | None:
        """Returns the RID, or None before the first save."""
        return None if self._identity is None else RID(self._identity[0])

    def get_rid(self) -> str:
        """Returns the RID as text."""
        return str(self.get_identity())

    # ArcadeDB leaves a record that is nested in a row as a Java object, so scripts call these on it.
    getIdentity, getTypeName, getPropertyNames = get_identity, get_type_name, get_property_names
    has, toMap = has_property, to_dict

    def _number(self) -> int:
        if self._identity is None:
            raise ArgumentError(f"this {self._type_name} has no RID yet; call save() on it first")
        number: int = self._identity[0]
        return number

    def modify(self: _Self) -> _Self:
        """Returns the record itself: any record can be changed."""
        return self

    def set(self: _Self, name: str, value: Any) -> _Self:
        """Sets a property, which is stored by save()."""
        if type(name) is not str:
            name = text("the name of a property", name)
        if name in _ATTRIBUTES:
            raise ArgumentError(f"{name} is an attribute of the record, and cannot be set")
        self._properties[name] = value
        if self._identity is not None:
            self._changes = self._changes or {}
            self._changes[name] = value
        return self

    def save(self: _Self) -> _Self:
        """Stores a new record, or the properties that were set on a stored one."""
        if self._identity is None:
            stored = self._database._write(about_type(self._INSERT, self._type_name), (), self._properties)
        elif self._changes:
            stored = self._database._write("UPDATE ? MERGE ? RETURN AFTER", ((LINK, self._identity[0]),), self._changes)
        else:
            return self
        (self._identity, self._properties), self._changes = stored, None
        return self

    def delete(self) -> None:
        """Deletes the record, and a vertex's edges with it."""
        self._database.command("sql", "DELETE FROM ?", self)


class Vertex(Document):
    """A record that edges can join."""

    __slots__ = ()
    _INSERT = "CREATE VERTEX {} CONTENT ?"
    _KIND = "vertex"

    def new_edge(self, label: str, target: Vertex | RID | str, **kwargs: Any) -> Edge:
        """Stores an edge from this vertex to another, with the given properties."""
        return self._database._new_edge(self, label, target, kwargs)

    def _edges(self, statement: str, labels: tuple[str, ...]) -> list[Edge]:
        database, edges = self._database, []
        names = [*labels]
        for label in labels:
            if type(label) is not str:
                names = [text("a label", label) for label in labels]
        for identity, properties in database._records(statement, (names, (LINK, self._number())), READ_ONLY):
            edges.append(Edge(database, identity[1], properties, identity))
        return edges

    def get_out_edges(self, *labels: str) -> list[Edge]:
        """Returns the edges that start here: those of the given types, or all."""
        return self._edges("SELECT expand(outE(?)) FROM ?", labels)

    def get_in_edges(self, *labels: str) -> list[Edge]:
        """Returns the edges that end here: those of the given types, or all."""
        return self._edges("SELECT expand(inE(?)) FROM ?", labels)

    def get_both_edges(self, *labels: str) -> list[Edge]:
        """Returns the edges that start or end here: those of the given types, or all."""
        return self._edges("SELECT expand(bothE(?)) FROM ?", labels)


class Edge(Document):
    """A record that leads from one vertex to another."""

    __slots__ = ()

    def _end(self, at: int) -> Vertex:
        return cast(Vertex, self._database.lookup_by_rid(RID(cast(tuple[Any, ...], self._identity)[at])))

    def get_out(self) -> Vertex:
        """Returns the vertex that the edge starts at."""
        return self._end(3)

    def get_in(self) -> Vertex:
        """Returns the vertex that the edge ends at."""
        return self._end(4)


class Path(list[Document]):
    """A walk through the graph: its vertices and edges in turn, from the first vertex to the last."""

    __slots__ = ()

    @property
    def nodes(self) -> list[Vertex]:
        """The vertices, in order."""
        return cast(list[Vertex], self[::2])

    @property
    def relationships(self) -> list[Edge]:
        """The edges, in order."""
        return cast(list[Edge], self[1::2])


CLASSES: dict[str, type[Document]] = {"d": Document, "v": Vertex, "e": Edge}


def wrap(database: Database, identity: tuple[Any, ...], properties: dict[str, Any]) -> Document:
    """Returns the object for a stored record, given its identity as the engine sends it."""
    return CLASSES[identity[2]](database, identity[1], properties, identity)
