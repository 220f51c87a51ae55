"""Types, properties and indexes, without writing SQL. Each call runs a statement."""

from __future__ import annotations

from enum import Enum
from typing import TYPE_CHECKING, Any, cast

from ._arguments import listed, quoted, text, whole_number, wrong
from .exceptions import SchemaError
from .schema_objects import DocumentType, Index, Property
from .vector import VectorIndex

if TYPE_CHECKING:
    from .core import Database
    from .display.drawing import Drawing


class IndexType(Enum):
    LSM_TREE = "LSM_TREE"
    FULL_TEXT = "FULL_TEXT"
    LSM_VECTOR = "LSM_VECTOR"
    GEOSPATIAL = "GEOSPATIAL"
    HASH = "HASH"


class PropertyType(Enum):
    BOOLEAN = "BOOLEAN"
    BYTE = "BYTE"
    SHORT = "SHORT"
    INTEGER = "INTEGER"
    LONG = "LONG"
    FLOAT = "FLOAT"
    DOUBLE = "DOUBLE"
    DECIMAL = "DECIMAL"
    STRING = "STRING"
    BINARY = "BINARY"
    DATE = "DATE"
    DATETIME = "DATETIME"
    EMBEDDED = "EMBEDDED"
    LIST = "LIST"
    MAP = "MAP"
    LINK = "LINK"
    ARRAY_OF_FLOATS = "ARRAY_OF_FLOATS"


def _spelled(name: str, value: str | Enum) -> str:
    return text(name, value.value if isinstance(value, Enum) else value)


class Schema:
    """A database's types, properties and indexes."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def _run(self, statement: str, *args: Any) -> None:
        self._database.command("sql", statement, *args)

    def _describe(self, what: str, name: str | None = None) -> list[dict[str, Any]]:
        if name is None:
            return self._database.query("sql", f"SELECT FROM schema:{what}").to_list()
        return self._database.query("sql", f"SELECT FROM schema:{what} WHERE name = ?", text("a name", name)).to_list()

    def _require(self, name: str) -> DocumentType:
        found = self.get_type(name)
        if found is None:
            self._database.query("sql", f"SELECT FROM {quoted(name)} LIMIT 0")  # which says what may have been meant
            raise SchemaError(f'there is no type "{name}"')
        return found

    def draw(self, *, limit: int = 100, height: int = 420) -> Drawing:
        """Returns a picture of up to ``limit`` types, and as many arrows for the edges that join them, with counts."""
        from .display.drawing import Drawing
        from .display.schema_scene import schema_scene

        return Drawing(schema_scene(self._database, whole_number("limit", limit, 1)), height)

    # Types

    def _create_type(self, kind: str, name: str, buckets: int | None) -> DocumentType:
        count = "" if buckets is None else f" BUCKETS {whole_number('buckets', buckets, 1)}"
        self._run(f"CREATE {kind} TYPE {quoted(name)}{count}")
        return DocumentType(self, name)

    def _ensure_type(self, kind: str, name: str, buckets: int | None) -> DocumentType:
        if not self.exists_type(name):
            return self._create_type(kind, name, buckets)
        if self._require(name)._row()["type"] != kind:
            raise SchemaError(f'the type "{name}" exists, and is not a {kind} type')
        return self._require(name)

    def create_document_type(self, name: str, buckets: int | None = None) -> DocumentType:
        """Creates a document type, whose name must be new."""
        return self._create_type("document", name, buckets)

    def create_vertex_type(self, name: str, buckets: int | None = None) -> DocumentType:
        """Creates a vertex type, whose name must be new."""
        return self._create_type("vertex", name, buckets)

    def create_edge_type(self, name: str, buckets: int | None = None) -> DocumentType:
        """Creates an edge type, whose name must be new."""
        return self._create_type("edge", name, buckets)

    def get_or_create_document_type(self, name: str, buckets: int | None = None) -> DocumentType:
        """Returns a document type, which is created if it is missing."""
        return self._ensure_type("document", name, buckets)

    def get_or_create_vertex_type(self, name: str, buckets: int | None = None) -> DocumentType:
        """Returns a vertex type, which is created if it is missing."""
        return self._ensure_type("vertex", name, buckets)

    def get_or_create_edge_type(self, name: str, buckets: int | None = None) -> DocumentType:
        """Returns an edge type, which is created if it is missing."""
        return self._ensure_type("edge", name, buckets)

    def drop_type(self, name: str) -> None:
        """Drops a type with all its records."""
        self._run(f"DROP TYPE {quoted(name)} UNSAFE")

    def get_type(self, name: str) -> DocumentType | None:
        """Returns the type with a name, or None."""
        return DocumentType(self, name) if self.exists_type(name) else None

    def exists_type(self, name: str) -> bool:
        """Reports whether there is a type with a name."""
        return bool(self._describe("types", text("the name of a type", name)))

    def get_types(self) -> list[DocumentType]:
        """Returns all the types."""
        return [DocumentType(self, row["name"]) for row in self._describe("types")]

    # Properties

    def create_property(
        self,
        type_name: str,
        property_name: str,
        property_type: str | PropertyType,
        of_type: str | PropertyType | None = None,
    ) -> Property:
        """Declares a property. ``of_type`` is that of a list's items, a map's values, or what is linked or embedded."""
        of = "" if of_type is None else f" OF {quoted(_spelled('of_type', of_type))}"
        data_type = quoted(_spelled("property_type", property_type))
        self._run(f"CREATE PROPERTY {quoted(type_name)}.{quoted(property_name)} {data_type}{of}")
        return Property(DocumentType(self, type_name), property_name)

    def get_or_create_property(
        self,
        type_name: str,
        property_name: str,
        property_type: str | PropertyType,
        of_type: str | PropertyType | None = None,
    ) -> Property:
        """Returns a property, which is declared if it is new and converted if it has another data type."""
        found = self._require(type_name).getPolymorphicPropertyIfExists(property_name)
        if found is None:
            return self.create_property(type_name, property_name, property_type, of_type)
        data_type = _spelled("property_type", property_type).upper()
        if found.getType() != data_type:
            found._alter(f"TYPE {quoted(data_type)}")
        return found

    def drop_property(self, type_name: str, property_name: str) -> None:
        """Drops a declaration, if there is one. The records keep their values."""
        if self._require(type_name).existsProperty(property_name):
            self._run(f"DROP PROPERTY {quoted(type_name)}.{quoted(property_name)}")

    # Indexes

    def create_index(
        self,
        type_name: str,
        property_names: list[str],
        unique: bool = False,
        index_type: str | IndexType = IndexType.LSM_TREE,
    ) -> Index:
        """Indexes one or more properties of a type, in the records that it has and in later ones."""
        names, kind = listed("property_names", property_names), _spelled("index_type", index_type).upper()
        if kind not in IndexType.__members__:
            raise wrong("index_type", f"one of {', '.join(IndexType.__members__)}", index_type)
        if kind in ("LSM_TREE", "HASH"):
            kind = ("UNIQUE" if unique else "NOTUNIQUE") + ("_HASH" if kind == "HASH" else "")
        self._run(f"CREATE INDEX ON {quoted(type_name)} ({', '.join(map(quoted, names))}) {kind}")
        return cast(Index, self._require(type_name)._indexes(False, names)[-1])

    def get_or_create_index(
        self,
        type_name: str,
        property_names: list[str],
        unique: bool = False,
        index_type: str | IndexType = IndexType.LSM_TREE,
    ) -> Index:
        """Returns the index on some properties, which is made if there is none. It must be unique if that is asked."""
        found = self._require(type_name).getPolymorphicIndexByProperties(listed("property_names", property_names))
        if found is not None and (found.isUnique() or not unique):
            return found
        return self.create_index(type_name, property_names, unique, index_type)

    def drop_index(self, index_name: str, force: bool = False) -> None:
        """With ``force``, it is no error that there is no such index."""
        self._run(f"DROP INDEX {quoted(index_name)}{' IF EXISTS' if force else ''}")

    def get_indexes(self) -> list[Index]:
        """Returns the indexes of all types."""
        return [Index(self, row) for row in self._describe("indexes")]

    def exists_index(self, index_name: str) -> bool:
        """Reports whether there is an index with a name."""
        return self.get_index_by_name(index_name) is not None

    def get_index_by_name(self, index_name: str) -> Index | None:
        """Returns the index with a name, or None."""
        return next((Index(self, row) for row in self._describe("indexes", text("index_name", index_name))), None)

    def get_vector_index(self, vertex_type: str, vector_property: str) -> VectorIndex | None:
        """Returns the vector index on a property, which may be that of a supertype."""
        found = self.get_type(vertex_type)
        for index in found._indexes(True, [vector_property]) if found else ():
            if index.getType() == IndexType.LSM_VECTOR.value:
                return VectorIndex(self._database, vertex_type, vector_property, index.getName())
        return None

    def list_vector_indexes(self) -> list[str]:
        """Returns the names of the vector indexes."""
        return [index.getName() for index in self.get_indexes() if index.getType() == IndexType.LSM_VECTOR.value]
