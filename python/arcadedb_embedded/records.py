"""Making and finding single records."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ._arguments import about_type, listed, quoted, text, wrong
from ._native import READ_ONLY, RECORDS
from ._values import PLAIN, decode, encode_all
from .exceptions import RecordNotFoundError, SchemaError, warn
from .graph import CLASSES, Document, Edge, Vertex
from .rid import LINK, RID, rid_number


class Records:
    """The methods of Database that deal with one record. Their ``self`` is that, where a cast would cost a call."""

    # What the schema allowed once. A stale entry only puts an error off until the statement runs.
    _known_types: set[tuple[str, str]]
    _key_queries: dict[tuple[str, ...], str]

    def _records(self: Any, statement: str, args: tuple[Any, ...], flags: int) -> list[tuple[Any, ...]]:
        """Runs SQL with encoded arguments, and returns the identity and properties of each record."""
        try:
            session = self._local.session
        except AttributeError:
            session = self._session()
        records: list[tuple[Any, ...]]
        records, tagged, notes = session.call("execute", ("sql", statement, args, flags | RECORDS, None))
        if tagged:
            for _, properties in records:
                decode(properties, self)
        if notes:
            warn(notes[0])
        return records

    def _write(self: Any, statement: str, ends: tuple[Any, ...], content: dict[str, Any], flags: int = 0) -> Any:
        """Runs SQL that stores one record, and returns its identity and properties. The keys must be plain strings."""
        for value in content.values():  # which beats any built-in on a few items
            if type(value) not in PLAIN:
                [content] = encode_all((content,))
                break
        for stored in self._records(statement, (*ends, content), flags):
            return stored
        which = f"record {RID(ends[0][1])} does not exist any more, or " if ends else ""
        raise RecordNotFoundError(f"nothing was stored: {which}a trigger has refused it")

    def _require_type(self: Any, type_name: str, kind: str) -> str:
        name = type_name if type(type_name) is str else text("the name of a type", type_name)
        if (name, kind) not in self._known_types:
            found = self.query("sql", "SELECT type FROM schema:types WHERE name = ?", name).first()
            if found is None:  # the engine says what may have been meant, or knows the name as an alias
                self.query("sql", f"SELECT FROM {quoted(name)} LIMIT 0")
            elif found.get("type") != kind:
                raise SchemaError(f'the type "{name}" holds {found.get("type")} records, not {kind} records')
            self._known_types.add((name, kind))
        return name

    def new_document(self: Any, type_name: str) -> Document:
        """Returns a document that is stored by its ``save``."""
        return Document(self, self._require_type(type_name, "document"), {})

    def new_vertex(self: Any, type_name: str) -> Vertex:
        """Returns a vertex that is stored by its ``save``."""
        return Vertex(self, self._require_type(type_name, "vertex"), {})

    def _new_edge(self: Any, source: object, label: str, target: object, properties: dict[str, Any]) -> Edge:
        if type(source) is Vertex and type(target) is Vertex and source._identity and target._identity:
            ends = (LINK, source._identity[0]), (LINK, target._identity[0])
        else:
            ends = _link("the source", source), _link("the target", target)
        identity, stored = self._write(about_type("CREATE EDGE {} FROM ? TO ? CONTENT ?", label), ends, properties)
        return Edge(self, identity[1], stored, identity)

    def to_java_rid(self: Any, value: Document | RID | str) -> RID:
        """Returns the RID of a record, or the one that some text spells."""
        return RID(_link("a RID", value)[1])

    def lookup_by_rid(self: Any, rid: RID | str) -> Document:
        """Returns the record with a RID, as a Document, Vertex or Edge."""
        # The engine reads text quicker, but would take any other for the name of a type.
        target = rid if type(rid) is str and rid[:1] == "#" and rid[-1].isdigit() else _link("a RID", rid)
        for identity, properties in self._records("SELECT FROM ?", (target,), READ_ONLY):
            return CLASSES[identity[2]](self, identity[1], properties, identity)
        raise RecordNotFoundError(f"record {rid} does not exist")

    def lookup_by_key(self: Any, type_name: str, keys: Sequence[str], values: Sequence[Any]) -> Document | None:
        """Returns the first record whose indexed properties ``keys`` have ``values``, or None."""
        try:
            statement = self._key_queries[(type_name, *keys)]
        except (KeyError, TypeError):
            statement = self._key_query(type_name, listed("keys", keys))
        args = tuple(values if type(values) is list else listed("values", values))
        if len(args) != len(keys):
            raise wrong("values", f"one for each of {keys}", values)
        for value in args:
            if type(value) not in PLAIN:
                args = (encode_all(args),)
                break
        for identity, properties in self._records(statement, args, READ_ONLY):
            return CLASSES[identity[2]](self, identity[1], properties, identity)
        return None

    def _key_query(self: Any, type_name: str, keys: list[str]) -> str:
        condition = " AND ".join(f"{quoted(key)} = ?" for key in keys)
        described = self.schema._require(type_name)
        if described.getPolymorphicIndexByProperties(keys) is None:
            raise SchemaError(f'the type "{type_name}" has no index on {keys}; create one, or use a query')
        statement = self._key_queries[(type_name, *keys)] = f"SELECT FROM {quoted(type_name)} WHERE {condition} LIMIT 1"
        return statement

    def count_type(self: Any, type_name: str) -> int:
        """Returns the number of records of a type and its subtypes, and 0 if there is no such type."""
        try:
            return int(self.query("sql", f"SELECT count(*) AS n FROM {quoted(type_name)}").one().get("n"))
        except SchemaError:
            return 0


def _link(name: str, end: object) -> tuple[int, int]:
    if isinstance(end, Document):
        return LINK, end._number()
    return LINK, end._number if isinstance(end, RID) else rid_number(text(name, end))
