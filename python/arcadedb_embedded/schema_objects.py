"""What Schema returns. The methods have the names of ArcadeDB's Java objects, and the same in snake case."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ._arguments import quoted, text
from .exceptions import SchemaError

if TYPE_CHECKING:
    from .schema import IndexType, PropertyType, Schema


class Constant(str):
    """The name of a data type or of a kind of index, which also answers as a Java constant does."""

    def name(self) -> str:
        return str(self)

    toString = name


class Items(list[Any]):
    """A list that also answers as a Java collection does."""

    def size(self) -> int:
        return len(self)

    def isEmpty(self) -> bool:
        return not self

    def contains(self, item: object) -> bool:
        return item in self

    def get(self, at: int) -> Any:
        return self[at]


class _Named:
    _schema: Schema
    _name: str

    def __init_subclass__(cls) -> None:
        for name in dir(cls):
            snake = "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in name)
            if name[0] != "_" and snake != name:
                setattr(cls, snake, getattr(cls, name))

    def getName(self) -> str:
        return self._name

    def toString(self) -> str:
        return self._name

    __str__ = toString

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._subject()}>"

    def _subject(self) -> str:
        return quoted(self._name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Named) and (self._schema._database, repr(self)) == (
            other._schema._database,
            repr(other),
        )

    def __hash__(self) -> int:
        return hash(repr(self))


class _Alterable(_Named):
    """It keeps only its name, so it always shows the schema as it is now."""

    _KEYWORD: str

    def _row(self) -> dict[str, Any]:
        raise NotImplementedError

    def _alter(self, change: str, *values: Any) -> Any:
        self._schema._run(f"ALTER {self._KEYWORD} {self._subject()} {change}", list(values))
        return self

    def getCustomKeys(self) -> Items:
        return Items(self._row().get("custom") or ())

    def getCustomValue(self, key: str) -> Any:
        return (self._row().get("custom") or {}).get(key)

    def setCustomValue(self, key: str, value: Any) -> Any:
        """Sets a value, or with None removes it, and returns the one before."""
        before = self.getCustomValue(key)
        self._alter(f"CUSTOM {quoted(key)} = ?", value)
        return before

    def rename(self, name: str) -> None:
        self._alter(f"NAME {quoted(name)}")
        self._name = name


def _names(given: tuple[Any, ...]) -> list[str]:
    """Takes names one by one, or as one list."""
    several: Iterable[Any] = given[0] if len(given) == 1 and isinstance(given[0], (list, tuple)) else given
    return [text("the name of a property", name) for name in several]


class DocumentType(_Alterable):
    """A type of documents, vertices or edges."""

    _KEYWORD = "TYPE"

    def __init__(self, schema: Schema, name: str) -> None:
        self._schema, self._name = schema, name

    def _row(self) -> dict[str, Any]:
        for row in self._schema._describe("types", self._name):
            return row
        raise SchemaError(f'the type "{self._name}" does not exist any more')

    def getType(self) -> int:
        """Returns 0 for documents, 1 for vertices and 2 for edges."""
        return ("document", "vertex", "edge").index(self._row()["type"])

    def getBuckets(self, polymorphic: bool = False) -> Items:
        own = Items(Bucket(self._schema, name) for name in self._row()["buckets"])
        return Items(own + [b for child in self.getSubTypes() for b in child.getBuckets(True)]) if polymorphic else own

    def getSuperTypes(self) -> Items:
        return Items(DocumentType(self._schema, name) for name in self._row()["parentTypes"])

    def getSubTypes(self) -> Items:
        rows = self._schema._describe("types")
        return Items(DocumentType(self._schema, row["name"]) for row in rows if self._name in row["parentTypes"])

    def _lineage(self) -> list[DocumentType]:
        return list(dict.fromkeys([self, *(above for parent in self.getSuperTypes() for above in parent._lineage())]))

    def isSubTypeOf(self, name: str) -> bool:
        return str(name) in map(str, self._lineage())

    instanceOf = isSubTypeOf

    def isSuperTypeOf(self, name: str) -> bool:
        return self._schema.exists_type(str(name)) and self._schema._require(str(name)).isSubTypeOf(self._name)

    def addSuperType(self, parent: DocumentType | str) -> DocumentType:
        self._alter(f"SUPERTYPE +{quoted(str(parent))}")
        return self

    def removeSuperType(self, parent: DocumentType | str) -> DocumentType:
        self._alter(f"SUPERTYPE -{quoted(str(parent))}")
        return self

    def getPropertyNames(self) -> Items:
        return Items(row["name"] for row in self._row()["properties"])

    def getProperties(self) -> Items:
        return Items(Property(self, name) for name in self.getPropertyNames())

    def existsProperty(self, name: str) -> bool:
        return name in self.getPropertyNames()

    def getPropertyIfExists(self, name: str) -> Property | None:
        return Property(self, name) if self.existsProperty(name) else None

    def getProperty(self, name: str) -> Property:
        found = Property(self, name)
        found._row()
        return found

    def getPolymorphicProperties(self) -> Items:
        return Items(found for owner in self._lineage() for found in owner.getProperties())

    def getPolymorphicPropertyNames(self) -> Items:
        return Items(map(str, self.getPolymorphicProperties()))

    def existsPolymorphicProperty(self, name: str) -> bool:
        return name in self.getPolymorphicPropertyNames()

    def getPolymorphicPropertyIfExists(self, name: str) -> Property | None:
        return next((found for found in self.getPolymorphicProperties() if found.getName() == name), None)

    def getPolymorphicProperty(self, name: str) -> Property:
        return self.getPolymorphicPropertyIfExists(name) or self.getProperty(name)

    def createProperty(self, name: str, data_type: str | PropertyType, of_type: str | None = None) -> Property:
        return self._schema.create_property(self._name, name, data_type, of_type)

    def getOrCreateProperty(self, name: str, data_type: str | PropertyType, of_type: str | None = None) -> Property:
        return self._schema.get_or_create_property(self._name, name, data_type, of_type)

    def dropProperty(self, name: str) -> None:
        self._schema.drop_property(self._name, name)

    def _indexes(self, polymorphic: bool, names: list[str] | None = None) -> Items:
        owners = [str(owner) for owner in (self._lineage() if polymorphic else [self])]
        indexes = (index for index in self._schema.get_indexes() if index.getTypeName() in owners)
        return Items(index for index in indexes if names is None or index.getPropertyNames() == names)

    def getAllIndexes(self, polymorphic: bool = True) -> Items:
        return self._indexes(polymorphic)

    def getIndexesByProperties(self, *names: Any) -> Items:
        wanted = set(_names(names))
        return Items(index for index in self._indexes(False) if wanted.intersection(index.getPropertyNames()))

    def getIndexByProperties(self, *names: Any) -> Index | None:
        return next(iter(self._indexes(False, _names(names))), None)

    def getPolymorphicIndexByProperties(self, *names: Any) -> Index | None:
        return next(iter(self._indexes(True, _names(names))), None)

    def createTypeIndex(self, index_type: str | IndexType, unique: bool, *names: Any) -> Index:
        return self._schema.create_index(self._name, _names(names), unique, index_type)

    def getOrCreateTypeIndex(self, index_type: str | IndexType, unique: bool, *names: Any) -> Index:
        return self._schema.get_or_create_index(self._name, _names(names), unique, index_type)


class Bucket(_Named):
    def __init__(self, schema: Schema, name: str) -> None:
        self._schema, self._name = schema, name


class Property(_Alterable):
    """A declared property. Each setter returns it."""

    _KEYWORD = "PROPERTY"

    def __init__(self, owner: DocumentType, name: str) -> None:
        self._schema, self._owner, self._name = owner._schema, owner, name

    def _subject(self) -> str:
        return f"{self._owner._subject()}.{quoted(self._name)}"

    def _row(self) -> dict[str, Any]:
        for row in self._owner._row()["properties"]:
            if row["name"] == self._name:
                return dict(row)
        raise SchemaError(f'the type "{self._owner}" has no property "{self._name}"')

    def _set(self, attribute: str, value: Any) -> Property:
        self._alter(f"{attribute} ?", value)
        return self

    def _text(self, attribute: str) -> str | None:
        value = self._row().get(attribute)
        return None if value is None else str(value)

    def getType(self) -> Constant:
        return Constant(self._row()["type"])

    def getOfType(self) -> str | None:
        return self._text("ofType")

    def isMandatory(self) -> bool:
        return bool(self._row().get("mandatory"))

    def setMandatory(self, mandatory: bool) -> Property:
        return self._set("MANDATORY", bool(mandatory))

    def isNotNull(self) -> bool:
        return bool(self._row().get("notNull"))

    def setNotNull(self, not_null: bool) -> Property:
        return self._set("NOTNULL", bool(not_null))

    def isReadonly(self) -> bool:
        return bool(self._row().get("readOnly"))

    def setReadonly(self, readonly: bool) -> Property:
        return self._set("READONLY", bool(readonly))

    def isHidden(self) -> bool:
        return bool(self._row().get("hidden"))

    def setHidden(self, hidden: bool) -> Property:
        return self._set("HIDDEN", bool(hidden))

    def getMin(self) -> str | None:
        return self._text("min")

    def setMin(self, least: Any) -> Property:
        return self._set("MIN", least)

    def getMax(self) -> str | None:
        return self._text("max")

    def setMax(self, most: Any) -> Property:
        return self._set("MAX", most)

    def getRegexp(self) -> str | None:
        return self._text("regexp")

    def setRegexp(self, pattern: str | None) -> Property:
        return self._set("REGEXP", pattern)

    def getDefaultValue(self) -> Any:
        """Returns what the default gives now, or None."""
        default = self._row().get("default")
        if not isinstance(default, str):  # the schema shows text as an expression
            return default
        return self._schema._database.query("sql", f"SELECT {default} AS v").one().get("v")

    def setDefaultValue(self, default: Any) -> Property:
        """As in ArcadeDB, a string is an SQL expression, such as "'text'" or "sysdate()"."""
        if not isinstance(default, str):
            return self._set("DEFAULT", default)
        self._alter(f"DEFAULT {default}")
        return self

    def createIndex(self, index_type: str | IndexType, unique: bool) -> Index:
        return self._owner.createTypeIndex(index_type, unique, self._name)

    def getOrCreateIndex(self, index_type: str | IndexType, unique: bool) -> Index:
        return self._owner.getOrCreateTypeIndex(index_type, unique, self._name)


class Index(_Named):
    """An index, as it was when it was asked for."""

    def __init__(self, schema: Schema, row: dict[str, Any]) -> None:
        self._schema, self._name, self._row = schema, row["name"], row

    def getType(self) -> Constant:
        return Constant(self._row["indexType"])

    def getTypeName(self) -> str:
        return str(self._row["typeName"])

    def getPropertyNames(self) -> Items:
        return Items(self._row["properties"][0])

    def getKeyTypes(self) -> Items:
        return Items(map(Constant, self._row["keyTypes"]))

    def getNullStrategy(self) -> Constant:
        return Constant(self._row["nullStrategy"])

    def isUnique(self) -> bool:
        return bool(self._row["unique"])

    def isAutomatic(self) -> bool:
        return bool(self._row["automatic"])

    def supportsOrderedIterations(self) -> bool:
        return bool(self._row["supportsOrderedIterations"])

    def countEntries(self) -> int:
        """Returns the number of records that have a key."""
        keyed = " OR ".join(f"{quoted(name)} IS NOT NULL" for name in self.getPropertyNames())
        where = "" if self.getNullStrategy() == "INDEX" else f" WHERE {keyed}"
        statement = f"SELECT count(*) AS n FROM {quoted(self.getTypeName())}{where}"
        return int(self._schema._database.query("sql", statement).one().get("n"))

    def drop(self) -> None:
        self._schema.drop_index(self._name)
