"""Making and finding single records."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

from ._arguments import listed, quoted, text, wrong
from ._native import READ_ONLY
from ._values import LINK, are_plain, encode_all
from .exceptions import RecordNotFoundError, SchemaError
from .graph import Document, Edge, Vertex
from .rid import RID, rid_number

if TYPE_CHECKING:
    from .results import ResultSet


class Records:
    """The methods of Database that deal with one record."""

    # What the schema allowed once. A stale entry only puts an error off until the statement runs.
    _known_types: set[tuple[str, str]]
    _key_queries: dict[tuple[str, ...], str]

    if TYPE_CHECKING:

        def query(self, language: str, command: str, *args: Any) -> ResultSet: ...

        def _send(self, language: str, source: str, args: tuple[Any, ...], flags: int, timeout: None) -> ResultSet: ...

    def _require_type(self, type_name: str, kind: str) -> str:
        name = type_name if type(type_name) is str else text("the name of a type", type_name)
        if (name, kind) not in self._known_types:
            found = self.query("sql", "SELECT type FROM schema:types WHERE name = ?", name).first()
            if found is None:  # the engine says what may have been meant, or knows the name as an alias
                self.query("sql", f"SELECT FROM {quoted(name)} LIMIT 0")
            elif found.get("type") != kind:
                raise SchemaError(f'the type "{name}" holds {found.get("type")} records, not {kind} records')
            self._known_types.add((name, kind))
        return name

    def new_document(self, type_name: str) -> Document:
        """Returns a document that is stored by its ``save``."""
        return Document(cast(Any, self), self._require_type(type_name, "document"), {})

    def new_vertex(self, type_name: str) -> Vertex:
        """Returns a vertex that is stored by its ``save``."""
        return Vertex(cast(Any, self), self._require_type(type_name, "vertex"), {})

    def _write(self, statement: str, *args: Any) -> ResultSet:
        return self._send("sql", statement, tuple(encode_all(args)), 0, None)

    def _new_edge(self, source: object, label: str, target: object, properties: dict[str, Any]) -> Edge:
        args = (_link("the source", source), _link("the target", target), *encode_all((properties,)))
        results = self._send("sql", f"CREATE EDGE {quoted(label)} FROM ? TO ? CONTENT ?", args, 0, None)
        return cast(Edge, results._record())

    def to_java_rid(self, value: Document | RID | str) -> RID:
        """Returns the RID of a record, or the one that some text spells."""
        return RID(_link("a RID", value)[1])

    def lookup_by_rid(self, rid: RID | str) -> Document:
        """Returns the record with a RID, as a Document, Vertex or Edge."""
        record = self._send("sql", "SELECT FROM ?", (_link("a RID", rid),), READ_ONLY, None)._record()
        if record is None:
            raise RecordNotFoundError(f"record {rid} does not exist")
        return record

    def lookup_by_key(self, type_name: str, keys: Sequence[str], values: Sequence[Any]) -> Document | None:
        """Returns the first record whose indexed properties ``keys`` have ``values``, or None."""
        try:
            statement = self._key_queries[(type_name, *keys)]
        except (KeyError, TypeError):
            statement = self._key_query(type_name, listed("keys", keys))
        args = tuple(values if type(values) is list else listed("values", values))
        if len(args) != len(keys):
            raise wrong("values", f"one for each of {keys}", values)
        if not are_plain(map(type, args)):
            args = (encode_all(args),)
        return self._send("sql", statement, args, READ_ONLY, None)._record()

    def _key_query(self, type_name: str, keys: list[str]) -> str:
        condition = " AND ".join(f"{quoted(key)} = ?" for key in keys)
        described = cast(Any, self).schema._require(type_name)
        if described.getPolymorphicIndexByProperties(keys) is None:
            raise SchemaError(f'the type "{type_name}" has no index on {keys}; create one, or use a query')
        statement = self._key_queries[(type_name, *keys)] = f"SELECT FROM {quoted(type_name)} WHERE {condition} LIMIT 1"
        return statement

    def count_type(self, type_name: str) -> int:
        """Returns the number of records of a type and its subtypes, and 0 if there is no such type."""
        try:
            return int(self.query("sql", f"SELECT count(*) AS n FROM {quoted(type_name)}").one().get("n"))
        except SchemaError:
            return 0


def _link(name: str, end: object) -> tuple[int, int]:
    if isinstance(end, Document):
        end = end._saved_rid()
    return LINK, end._number if isinstance(end, RID) else rid_number(text(name, end))
